/* Swarm: 100,000 entities steered by Lua that ntlc has compiled to C. The rules are in swarm.ntl.
 */
#include "picture.h"

#include <ntl/scene.h>

#include <inttypes.h>
#include <stdio.h>

typedef struct game {
    int64_t motes;
    const char *level;
    picture look;
} game;

static bool initialize(ntl_app *app, void *user)
{
    game *self = user;
    ntl_gateway *gateway = ntl_app_gateway(app);
    Swarm_set_global_Population(gateway, (int32_t)self->motes);
    ntl_scene *scene;
    const char *level = self->level ? self->level : ntl_app_path(app, "level.json");
    if (ntl_scene_load(gateway, level, NULL, &scene) != NTL_OK) {
        return false;
    }
    if (ntl_app_is_demo(app)) {
        Swarm_add_Autopilot(gateway, ntl_scene_find(scene, "Player"), NULL);
    }
    ntl_scene_free(scene);
    return true;
}

static void take_intent(ntl_app *app, void *user, const ntl_intent *intent)
{
    (void)user;
    if (intent->intent == Swarm_Intent_Quit) {
        ntl_app_quit(app);
    } else if (intent->intent == Swarm_Intent_Pause && ntl_app_is_paused(app)) {
        ntl_input_pop(ntl_app_input(app));
        ntl_app_set_paused(app, false);
    } else if (intent->intent == Swarm_Intent_Pause) {
        ntl_app_set_paused(app, ntl_input_push(ntl_app_input(app), "paused") == NTL_OK);
    }
}

static void draw(ntl_app *app, void *user, ntl_canvas *canvas, const ntl_frame *frame)
{
    picture_draw(&((game *)user)->look, app, canvas, frame);
}

static void take_event(ntl_app *app, void *user, const ntl_event *event)
{
    (void)app;
    (void)user;
    const Swarm_RoundWon *won = Swarm_as_RoundWon(event);
    if (won) {
        printf("tick %" PRIu64 ": round %d won in %.1f s\n", event->tick, (int)won->Round,
               won->Seconds);
    } else if (Swarm_as_BeaconLit(event)) {
        printf("tick %" PRIu64 ": a beacon is lit\n", event->tick);
    }
}

static void finish(ntl_app *app, void *user)
{
    const ntl_frame *frame = ntl_latest_frame(ntl_app_gateway(app));
    size_t count;
    size_t kindled = 0;
    double speeds = 0;
    const Swarm_Motes *motes = Swarm_view_Motes(frame, &count);
    for (size_t i = 0; i < count; i++) {
        kindled += motes[i].Mote.Fire > 0;
        speeds += ntl_vec2_length(motes[i].Mote.Velocity);
    }
    printf("seed %" PRIu64 ", %" PRIu64 " ticks: %zu motes, %zu kindled, mean speed %.3f\n",
           ntl_app_seed(app), frame->number, count, kindled, count ? speeds / (double)count : 0);
    ntl_app_timing timing = ntl_app_read_timing(app);
    printf("lately %.2f ms a tick, %.2f ms a drawing\n", timing.tick * 1000, timing.draw * 1000);
    picture_close(&((game *)user)->look);
}

int main(int argument_count, char **arguments)
{
    game self = {.motes = Swarm_globals_default.Population};
    const ntl_option options[] = {
        {"--motes", "How many motes there are", .integer = &self.motes, .least = 100,
         .most = 2000000},
        {"--level", "Play another scene file", .text = &self.level, .value_name = "FILE"},
    };
    const ntl_app_desc desc = {
        .title = "Swarm",
        .width = Swarm_Width,
        .height = Swarm_Height,
        .world = {.schema = &Swarm_schema},
        .folder = SWARM_FOLDER,
        .bindings = "bindings.json",
        .parts = {ntl_audio_part()},
        .user = &self,
        .initialize = initialize,
        .input = take_intent,
        .draw = draw,
        .event = take_event,
        .destroy = finish,
        .options = options,
        .option_count = sizeof options / sizeof *options,
    };
    return ntl_app_main(&desc, argument_count, arguments);
}
