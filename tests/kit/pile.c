/* Records a game whose bodies are there before the recording starts, and replays it. A replay that
 * differs fails. */
#include "pile.h"

#include <ntl/sdl.h>

static bool initialize(ntl_app *app, void *user)
{
    (void)user;
    ntl_gateway *gateway = ntl_app_gateway(app);
    return Pile_send_Built(gateway, ntl_spawn(gateway, Pile_Ground_id), NULL) == NTL_OK;
}

int main(void)
{
    const ntl_app_desc game = {
        .world.schema = &Pile_schema, .initialize = initialize, .frames = 90, .drawn_frames = 1};
    ntl_app_desc recording = game;
    ntl_app_desc replay = game;
    recording.record = replay.replay = "pile.log";
    return ntl_app_main(&recording, 0, NULL) || ntl_app_main(&replay, 0, NULL);
}
