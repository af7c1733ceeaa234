#include "rules.h"

#include "kit.h"
#include "platform/files.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool ntl_rules_refuse(const ntl_rules *rules, const char *format, ...)
{
    fprintf(stderr, "%s: error: ", rules->program);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}

static bool is_of_kind(const char *path, ntl_file_kind kind)
{
    ntl_file_facts facts;
    return path && ntl_path_examine(path, &facts) == 0 && facts.kind == kind;
}

static char *path_of(const ntl_rules *rules, const char *name)
{
    return ntl_new_text("%s%s", ntl_path_is_absolute(name) ? "" : rules->folder, name);
}

bool ntl_rules_have_file(const ntl_rules *rules, const char *name)
{
    char *path = path_of(rules, name);
    bool is_there = is_of_kind(path, NTL_FILE_KIND_PLAIN);
    free(path);
    return is_there;
}

static char *as_folder(const char *path)
{
    if (!path || !*path || strcmp(path, ".") == 0) {
        return ntl_new_text("%s", "");
    }
    return ntl_new_text("%s%s", path,
                        strchr(NTL_PATH_SEPARATORS, path[strlen(path) - 1]) ? "" : "/");
}

static bool locate(ntl_rules *rules, const ntl_player_desc *desc, const char *folder,
                   const char *place)
{
    const char *name = desc->sources ? desc->sources : "game.ntl";
    if (!place || is_of_kind(place, NTL_FILE_KIND_FOLDER)) {
        rules->folder = as_folder(place ? place : folder);
    } else if (is_of_kind(place, NTL_FILE_KIND_PLAIN)) {
        name = place;
        for (const char *slash; (slash = strpbrk(name, NTL_PATH_SEPARATORS)) != NULL;) {
            name = slash + 1;
        }
        rules->folder = ntl_new_text("%.*s", (int)(name - place), place);
    } else {
        return ntl_rules_refuse(rules, "there is no folder or file '%s'", place);
    }
    rules->root = rules->folder ? path_of(rules, name) : NULL;
    return rules->root || ntl_rules_refuse(rules, "out of memory");
}

static bool list_folders(const char *path, ntl_strings *names)
{
    ntl_folder *folder = ntl_folder_open(path);
    bool fits = true;
    bool is_folder;
    /* A link to a folder is a mod too, so `is_folder` does not decide. */
    for (const char *name; fits && folder && (name = ntl_folder_next(folder, &is_folder));) {
        fits = name[0] == '.' || ntl_strings_take(names, ntl_new_text("%s", name));
    }
    if (folder) {
        ntl_folder_close(folder);
    }
    ntl_strings_sort(names);
    return fits;
}

static bool find_mods(ntl_rules *rules)
{
    ntl_strings names = {0};
    char *home = path_of(rules, "mods");
    bool fits = home && list_folders(home, &names);
    for (size_t i = 0; fits && i < names.count; i++) {
        char *root = ntl_new_text("%s/%s/mod.ntl", home, names.items[i]);
        if (!root || is_of_kind(root, NTL_FILE_KIND_PLAIN)) {
            fits = ntl_strings_take(&rules->mods, root);
        } else {
            free(root);
        }
    }
    ntl_strings_free(&names);
    free(home);
    return fits || ntl_rules_refuse(rules, "out of memory");
}

static void tell_refusal(void *user, const ntl_log_entry *entry)
{
    /* Without the name of a call that the user has not made. */
    const char *reason = strstr(entry->text, "cannot open the text: ");
    ntl_rules_refuse(user, "%s%s", reason ? "cannot open the rules" : "",
                     reason ? strchr(reason, ':') : entry->text);
}

static bool open_schema(ntl_rules *rules, const ntl_player_desc *desc, ntl_schema_desc text)
{
    free(rules->natives);
    rules->natives = ntl_kit_list_natives(desc, &text.native_count);
    if (!rules->natives) {
        return ntl_rules_refuse(rules, "out of memory");
    }
    text.natives = rules->natives;
    text.compiled = desc->app.world.schema;
    text.allocator = desc->app.world.allocator;
    text.log = tell_refusal;
    text.user = rules;
    return ntl_schema_open(&text, &rules->schema) == NTL_OK;
}

static bool compile(ntl_rules *rules, const ntl_player_desc *desc)
{
    if (!is_of_kind(rules->root, NTL_FILE_KIND_PLAIN)) {
        return ntl_rules_refuse(rules, "there is no %s%s", rules->root,
                                desc->live ? "; `ntl new FOLDER` makes a game" : "");
    }
    rules->sources.path = rules->root;
    rules->sources.mods = (const char *const *)rules->mods.items;
    ntl_compiled_game game = desc->compiler->compile(&rules->sources);
    fputs(game.report, stderr);
    rules->lacks_mods = game.lacks_mods;
    bool is_open =
        game.script &&
        open_schema(rules, desc, (ntl_schema_desc){.data = game.script, .size = game.script_size});
    desc->compiler->release(&game);
    return is_open;
}

static bool open_as_built(ntl_rules *rules, const ntl_player_desc *desc)
{
    for (size_t i = 0; i < rules->mods.count; i++) {
        fprintf(stderr, "%s: warning: %s is left out%s\n", rules->program, rules->mods.items[i],
                desc->compiler ? "" : ": this program cannot compile mods");
        rules->lacks_mods = true;
    }
    rules->schema = desc->app.world.schema;
    if (rules->schema) {
        return true;
    }
    char *path = path_of(rules, desc->script);
    bool is_open = path ? open_schema(rules, desc, (ntl_schema_desc){.path = path})
                        : ntl_rules_refuse(rules, "out of memory");
    free(path);
    return is_open;
}

bool ntl_rules_open(ntl_rules *rules, const ntl_player_desc *desc, const char *folder,
                    const char *place)
{
    bool is_built = desc->app.world.schema || desc->script;
    if (memcmp(desc->reserved, (ntl_player_desc){0}.reserved, sizeof desc->reserved) != 0) {
        return ntl_rules_refuse(rules, "`reserved` is not zero in the player's descriptor");
    }
    if (!desc->compiler && (desc->live || !is_built)) {
        return ntl_rules_refuse(rules, "the player's descriptor needs a compiler");
    }
    if (!locate(rules, desc, folder, place) || !find_mods(rules)) {
        return false;
    }
    if (!is_built || desc->live) {
        return compile(rules, desc);
    }
    bool wants_sources = desc->compiler && (rules->mods.count || rules->sources.debug);
    return (wants_sources && compile(rules, desc)) || open_as_built(rules, desc);
}

void ntl_rules_close(ntl_rules *rules)
{
    ntl_schema_close(rules->schema);
    ntl_strings_free(&rules->mods);
    free(rules->natives);
    free(rules->root);
    free(rules->folder);
}
