/* A C host gets std/app.ntl by a field of its descriptor. */
#include "game.h"

#include <ntl/player.h>

#include <stdio.h>

static void saved(ntl_app *app, void *user)
{
    (void)app;
    (void)user;
    fputs("the folder has changed\n", stderr);
}

int main(int argument_count, char **arguments)
{
    const ntl_app_desc desc = {.world.schema = &Flow_schema,
                               .folder = "flow",
                               .bindings = "bindings.json",
                               .main = "Main",
                               .parts = {ntl_flow_part()},
                               .saved = saved};
    return ntl_app_main(&desc, argument_count, arguments);
}
