/* Bonfire: hold the clearing until dawn. The game is in rules/, and the level in clearing.json. */
#include "game.h"

int main(int argument_count, char **arguments)
{
    bonfire game = default_game();
    const ntl_option options[] = {
        {"--watch", "take up edits of the rules while playing", .flag = &game.watches},
        {"--rules", "for --watch, a copy of rules/bonfire.ntl", .text = &game.rules,
         .value_name = "FILE"},
        {"--level", "play another level", .text = &game.level, .value_name = "FILE"},
        {"--save-file", "where to save and load; bonfire.sav", .text = &game.save_file,
         .value_name = "FILE"},
    };
    ntl_app_desc desc = describe_game(&game);
    desc.options = options;
    desc.option_count = sizeof options / sizeof *options;
    return ntl_app_main(&desc, argument_count, arguments);
}
