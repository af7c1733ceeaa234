#include "game.h"

#include <ntl/save.h>
#include <ntl/scene.h>

/* The level that is running stays if the file has a mistake. */
static bool begin_night(ntl_app *app, const bonfire *game, Bonfire_Mode mode)
{
    ntl_gateway *gateway = ntl_app_gateway(app);
    const ntl_scene_load_desc trial = {.check_only = true};
    if (ntl_scene_load(gateway, game->level, &trial, NULL) != NTL_OK) {
        return false;
    }
    Bonfire_broadcast_Clear(gateway, 0, NULL);
    return ntl_scene_load(gateway, game->level, NULL, NULL) == NTL_OK &&
           Bonfire_broadcast_Begin(gateway, 0, &(Bonfire_Begin){mode}) == NTL_OK;
}

static bool initialize(ntl_app *app, void *user)
{
    bonfire *game = user;
    if (!begin_night(app, game, ntl_app_is_demo(app) ? Bonfire_Mode_Demo : Bonfire_Mode_Title)) {
        return ntl_app_fail(app, "cannot play without a level");
    }
    load_art(&game->images, ntl_app_content(app));
    game->light = create_light_map(ntl_app_content(app));
    return game->light || ntl_app_fail(app, "out of memory");
}

static void toggle_pause(ntl_app *app)
{
    ntl_app_set_paused(app, !ntl_app_is_paused(app));
    if (ntl_app_is_paused(app)) {
        ntl_input_push(ntl_app_input(app), "pause");
    } else {
        ntl_input_pop(ntl_app_input(app));
    }
}

/* Here and in `handle`, the runtime puts the reason for a failure on the screen. */
static void take_intent(ntl_app *app, void *user, const ntl_intent *intent)
{
    const bonfire *game = user;
    if (intent->intent == Bonfire_Intent_Pause) {
        toggle_pause(app);
    } else if (intent->intent == Bonfire_Intent_Quit) {
        ntl_app_quit(app);
    } else if (intent->intent == Bonfire_Intent_Load &&
               ntl_load(ntl_app_gateway(app), game->save_file) == NTL_OK) {
        ntl_app_log(app, NTL_LOG_NOTE, "loaded %s", game->save_file);
    }
}

static void handle(ntl_app *app, void *user, const ntl_event *event)
{
    const bonfire *game = user;
    const Bonfire_LevelWanted *wanted = Bonfire_as_LevelWanted(event);
    if (ntl_app_is_demo(app)) {
        comment_on(event);
    }
    if (ntl_app_is_replay(app)) {
        return;
    }
    if (wanted) {
        begin_night(app, game, wanted->Mode);
    } else if (Bonfire_as_SaveWanted(event) &&
               ntl_save(ntl_app_gateway(app), game->save_file) == NTL_OK) {
        ntl_app_log(app, NTL_LOG_NOTE, "saved %s", game->save_file);
    }
}

static void draw(ntl_app *app, void *user, ntl_canvas *canvas, const ntl_frame *frame)
{
    const bonfire *game = user;
    draw_clearing(canvas, &game->images, game->light, frame);
    draw_overlay(canvas, &game->images, frame, ntl_app_is_paused(app));
}

static void destroy(ntl_app *app, void *user)
{
    (void)app;
    bonfire *game = user;
    destroy_light_map(game->light);
}

bonfire default_game(void)
{
    return (bonfire){
        .level = BONFIRE_FOLDER "/clearing.json",
        .save_file = "bonfire.sav",
        .rules = {.sources.path = BONFIRE_FOLDER "/rules/bonfire.ntl", .native = true}};
}

ntl_app_desc describe_game(bonfire *game)
{
    return (ntl_app_desc){
        .title = "Bonfire",
        .width = WIDTH,
        .height = HEIGHT,
        .background = ntl_rgb(NIGHT),
        .world.schema = &Bonfire_schema,
        .folder = BONFIRE_FOLDER,
        .bindings = "bindings.json",
        .parts = {ntl_audio_part()},
        .reloader = ntl_live_reloader(&game->rules),
        .user = game,
        .initialize = initialize,
        .input = take_intent,
        .draw = draw,
        .event = handle,
        .destroy = destroy,
    };
}
