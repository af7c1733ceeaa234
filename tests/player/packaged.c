/* A game as it is packaged. NTL_TEST_FORM leaves out its compiler, or its generated C too. */
#include "game.h"

#include <ntl/compiler.h>
#include <ntl/player.h>

#include <stdlib.h>
#include <string.h>

int main(int argument_count, char **arguments)
{
    const char *form = getenv("NTL_TEST_FORM");
    ntl_player_desc desc = {.app.folder = "built", .compiler = form ? NULL : ntl_player_compiler()};
    if (form && strcmp(form, "script") == 0) {
        desc.script = "game.lua";
    } else {
        desc.app.world.schema = &Built_schema;
    }
    return ntl_player_main(&desc, argument_count, arguments);
}
