/* The game's own program. ntlc writes game.h from game.ntl. */
#include "game.h"

#include <ntl/compiler.h>
#include <ntl/player.h>

/* After all that std/draw.ntl draws: a bar that grows with the score. */
static void draw(ntl_app *app, void *user, ntl_canvas *canvas, const ntl_frame *frame)
{
    (void)app;
    (void)user;
    float score = (float)Game_frame_globals(frame)->Score;
    ntl_draw_rect(canvas, (ntl_rect){12, 36, 4 * score, 3}, ntl_rgb(0xFFCC40));
}

int main(int argument_count, char **arguments)
{
    const ntl_live_desc rules = {
        .sources.path = GAME_FOLDER "/game.ntl", .watch = true, .native = true};
    const ntl_app_desc desc = {
        .world.schema = &Game_schema,
        .main = "Main",
        .bindings = "bindings.json",
        .parts = {ntl_flow_part(), ntl_draw_part(), ntl_audio_part()},
        .draw = draw,
        /* For a release, put `.beside_program = true` in the place of these two. */
        .folder = GAME_FOLDER,
        .reloader = ntl_live_reloader(&rules),
    };
    return ntl_app_main(&desc, argument_count, arguments);
}
