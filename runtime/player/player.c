/* Playing a game's folder, and testing it. */

#include "kit.h"
#include "platform/files.h"
#include "rules.h"

#include <ntl/test.h>

#include <stdlib.h>
#include <string.h>

typedef struct player {
    ntl_player_desc desc;
    ntl_rules rules;
    const char *place; /* from the command line */
    bool stays_in_vm;
    bool ignores_edits;
} player;

static const char *program_of(int count, char **arguments)
{
    const char *name = count > 0 ? arguments[0] : "game";
    for (const char *slash; (slash = strpbrk(name, NTL_PATH_SEPARATORS)) != NULL;) {
        name = slash + 1;
    }
    return name;
}

static bool prepare(ntl_app_desc *app, void *data)
{
    player *self = data;
    ntl_rules *rules = &self->rules;
    rules->sources.debug = app->trace != NULL;
    rules->sources.watch = !self->ignores_edits;
    rules->sources.native = !self->stays_in_vm;
    if (!ntl_rules_open(rules, &self->desc, app->folder, self->place)) {
        return false;
    }
    app->world.schema = rules->schema;
    app->folder = rules->folder;
    app->main = app->main ? app->main : "Main";
    if (!app->bindings && ntl_rules_have_file(rules, "bindings.json")) {
        app->bindings = "bindings.json";
    }
    if (self->desc.live) {
        app->reloader = (ntl_reloader){&self->desc.compiler->reloader, &rules->sources};
    }
    return ntl_kit_add_parts(app) || ntl_rules_refuse(rules, "the descriptor has too many parts");
}

int ntl_player_main(const ntl_player_desc *desc, int argument_count, char **arguments)
{
    player self = {0};
    self.desc = desc ? *desc : self.desc;
    self.rules.program = program_of(argument_count, arguments);
    const ntl_option live[] = {
        {"GAME", "A folder with a game.ntl, or an .ntl file; the working folder",
         .text = &self.place},
        {"--lossy", "Take edits that lose live data", .flag = &self.rules.sources.lossy},
        {"--no-watch", "Do not take up edits of the rules", .flag = &self.ignores_edits},
        {"--no-compile", "Keep handlers in the Lua VM", .flag = &self.stays_in_vm},
    };
    ntl_app_desc app = self.desc.app;
    size_t own = app.options ? app.option_count : 0;
    ntl_option *options = malloc(own * sizeof *options + sizeof live);
    if (!options) {
        ntl_rules_refuse(&self.rules, "out of memory");
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < own; i++) {
        options[i] = app.options[i];
    }
    memcpy(options + own, live, sizeof live);
    app.options = options;
    app.option_count = own + (self.desc.live ? sizeof live / sizeof *live : 0);
    int status = ntl_app_main_with(&app, prepare, &self, argument_count, arguments);
    ntl_rules_close(&self.rules);
    free(options);
    return status;
}

static bool names_a_game(const char *argument, bool has_game_here)
{
    size_t length = strlen(argument);
    ntl_file_facts facts;
    if (!has_game_here || (length > 4 && strcmp(argument + length - 4, ".ntl") == 0)) {
        return true;
    }
    /* A folder such as `art` may just as well be a word of a test's name. */
    char *root = ntl_new_text("%s/game.ntl", argument);
    bool has_root = root && ntl_path_examine(root, &facts) == 0;
    free(root);
    return has_root;
}

/* The index of the argument that names the game, or zero. */
static int find_place(int count, char **arguments)
{
    ntl_file_facts facts;
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--seed") == 0) {
            i++;
        } else if (arguments[i][0] != '-') {
            return names_a_game(arguments[i], ntl_path_examine("game.ntl", &facts) == 0) ? i : 0;
        }
    }
    return 0;
}

static int run_tests(const ntl_rules *rules, int count, char **arguments, int left_out)
{
    char **rest = calloc((size_t)count + 1, sizeof *rest);
    if (!rest || (*rules->folder && ntl_folder_enter(rules->folder) != 0)) {
        ntl_rules_refuse(rules, "cannot enter the folder %s", rules->folder);
        free(rest);
        return EXIT_FAILURE;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (!left_out || i != left_out) {
            rest[kept++] = arguments[i];
        }
    }
    int status = ntl_test_main(&rules->schema, 1, kept, rest);
    free(rest);
    if (status == EXIT_SUCCESS && rules->lacks_mods) {
        ntl_rules_refuse(rules, "a mod was left out, so its tests did not run");
        return EXIT_FAILURE;
    }
    return status;
}

int ntl_player_test(const ntl_player_desc *desc, int argument_count, char **arguments)
{
    for (int i = 1; i < argument_count; i++) {
        if (strcmp(arguments[i], "--help") == 0) {
            return ntl_test_main(NULL, 0, argument_count, arguments);
        }
    }
    static const ntl_player_desc nothing;
    const ntl_player_desc chosen = desc ? *desc : nothing;
    ntl_rules rules = {.program = program_of(argument_count, arguments)};
    int place = chosen.live ? find_place(argument_count, arguments) : 0;
    int status = ntl_rules_open(&rules, &chosen, chosen.app.folder, place ? arguments[place] : NULL)
                     ? run_tests(&rules, argument_count, arguments, place)
                     : EXIT_FAILURE;
    ntl_rules_close(&rules);
    return status;
}
