/* Pong's wiring. The game itself is in rules/, and the court in court.json. */
#include "picture.h"

#include <ntl/scene.h>

#include <stdio.h>

typedef struct pong {
    const char *court;
    art images;
    bool is_away;
} pong;

static bool initialize(ntl_app *app, void *user)
{
    pong *game = user;
    ntl_gateway *gateway = ntl_app_gateway(app);
    if (ntl_scene_load(gateway, game->court, NULL, NULL) != NTL_OK) {
        return ntl_app_fail(app, "cannot play without a court");
    }
    ntl_content *content = ntl_app_content(app);
    game->images = (art){.court = ntl_content_load(content, "art/court.svg"),
                         .logo = ntl_content_load(content, "art/logo.svg"),
                         .digits = ntl_content_load(content, "art/digits.svg")};
    if (ntl_app_is_demo(app)) {
        Pong_broadcast_NewMatch(gateway, 0, &Pong_NewMatch_default);
    } else {
        Pong_broadcast_Turn(gateway, 0, &(Pong_Turn){Pong_Page_Title});
    }
    return true;
}

static void update(ntl_app *app, void *user, double seconds)
{
    (void)seconds;
    pong *game = user;
    bool is_away = !ntl_input_has_focus(ntl_app_input(app));
    if (is_away && !game->is_away) {
        Pong_broadcast_FocusLost(ntl_app_gateway(app), 0, NULL);
    }
    game->is_away = is_away;
}

static void draw(ntl_app *app, void *user, ntl_canvas *canvas, const ntl_frame *frame)
{
    const pong *game = user;
    draw_court(canvas, &game->images, frame);
    draw_board(canvas, &game->images, frame, ntl_app_time(app));
}

static void comment(const ntl_event *event)
{
    const Pong_Served *served = Pong_as_Served(event);
    const Pong_Scored *scored = Pong_as_Scored(event);
    const Pong_Won *won = Pong_as_Won(event);
    if (served) {
        printf("%s serves at %d degrees\n", Pong_name_of_Side(served->Side),
               (int)(served->Angle * 57.3f));
    } else if (scored) {
        printf("%s scores after %d returns, at speed %d: %d-%d\n", Pong_name_of_Side(scored->Side),
               scored->Rally, (int)scored->Speed, scored->Score[0], scored->Score[1]);
    } else if (won) {
        printf("%s wins\n", Pong_name_of_Side(won->Side));
    }
}

static void handle(ntl_app *app, void *user, const ntl_event *event)
{
    (void)user;
    if (Pong_as_MenuOpened(event)) {
        ntl_input_push(ntl_app_input(app), "menu");
    } else if (Pong_as_MenuClosed(event)) {
        ntl_input_pop(ntl_app_input(app));
    } else if (Pong_as_QuitChosen(event)) {
        ntl_app_quit(app);
    } else if (ntl_app_is_demo(app)) {
        comment(event);
    }
}

int main(int argument_count, char **arguments)
{
    pong game = {.court = PONG_FOLDER "/court.json"};
    const ntl_option court = {.name = "--court",
                              .help = "play on another court",
                              .text = &game.court,
                              .value_name = "FILE"};
    const ntl_app_desc desc = {
        .title = "Pong",
        .width = WIDTH,
        .height = HEIGHT,
        .background = ntl_rgb(NIGHT),
        .world.schema = &Pong_schema,
        .folder = PONG_FOLDER,
        .bindings = "bindings.json",
        .parts = {ntl_audio_part()},
        .user = &game,
        .initialize = initialize,
        .update = update,
        .draw = draw,
        .event = handle,
        .options = &court,
        .option_count = 1,
    };
    return ntl_app_main(&desc, argument_count, arguments);
}
