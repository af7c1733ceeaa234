/* Finding the files that a game's rules name, in its folder, those of its mods and the
 * user's folder for its saves. */

#include "app.h"
#include "base/stamp.h"
#include "paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* By the rules of every system, so that a name which works on one works on all. */
static bool stays_inside(const char *name)
{
    if (name[0] == '/' || strpbrk(name, "\\:")) {
        return false;
    }
    size_t depth = 0;
    for (const char *at = name; *at;) {
        size_t length = strcspn(at, "/");
        if (length == 2 && strncmp(at, "..", 2) == 0) {
            if (depth-- == 0) {
                return false;
            }
        } else if (length > 1 || (length == 1 && *at != '.')) {
            depth++;
        }
        at += length + (at[length] == '/');
    }
    return true;
}

void ntl_app_note_mods(ntl_app *app, const ntl_schema *schema)
{
    size_t size = 1;
    for (uint32_t i = 0; i < schema->mod_count; i++) {
        size += sizeof "mods/" + strlen(schema->mods[i]);
    }
    free(app->mods);
    app->mods = calloc(1, size);
    size_t used = 0;
    for (uint32_t i = schema->mod_count; app->mods && i-- > 0;) {
        used += (size_t)snprintf(app->mods + used, size - used, "mods/%s", schema->mods[i]) + 1;
    }
}

static char *path_in_mods(const ntl_app *app, const char *name)
{
    for (const char *mod = app->mods; mod && *mod; mod += strlen(mod) + 1) {
        char *folder = ntl_path_from(app->desc.folder, mod);
        char *path = folder ? ntl_path_from(folder, name) : NULL;
        free(folder);
        if (path && ntl_file_stamp(path)) {
            return path;
        }
        free(path);
    }
    return NULL;
}

static bool lies_in(const char *real_path, const char *game, const char *name)
{
    char real[NTL_PATH_BYTES];
    char *folder = ntl_path_from(game, name);
    bool is_known = folder && ntl_path_resolve(folder, real) == 0;
    free(folder);
    size_t length = is_known ? strlen(real) : 0;
    return length && strncmp(real_path, real, length) == 0 &&
           (real_path[length] == '/' || real[length - 1] == '/');
}

/* A game may link to what it likes, but a link in a mod must stay in the game or its mods. */
static bool is_linked_out(const ntl_app *app, const char *path)
{
    char real[NTL_PATH_BYTES];
    if (ntl_path_resolve(path, real) != 0 || lies_in(real, app->desc.folder, ".")) {
        return false;
    }
    for (const char *mod = app->mods; mod && *mod; mod += strlen(mod) + 1) {
        if (lies_in(real, app->desc.folder, mod)) {
            return false;
        }
    }
    return true;
}

const char *ntl_app_asset(ntl_app *app, const char *name)
{
    if (!name || !*name) {
        ntl_app_log(app, NTL_LOG_ERROR, "the name of a file is empty");
        return NULL;
    }
    if (!stays_inside(name)) {
        ntl_app_log(app, NTL_LOG_ERROR,
                    "'%s' is not in the game's folder: name a file from there, with slashes", name);
        return NULL;
    }
    char *in_mod = path_in_mods(app, name);
    if (in_mod) {
        free(app->path);
        app->path = in_mod;
    }
    const char *path = in_mod ? in_mod : ntl_app_path(app, name);
    if (path && (in_mod || strstr(name, "mods/")) && is_linked_out(app, path)) {
        ntl_app_log(app, NTL_LOG_ERROR, "%s is a link that leads out of the game's folder", path);
        return NULL;
    }
    return path;
}

static void create_folders(char *path)
{
    for (char *at = path; *at && (at = strpbrk(at + 1, NTL_PATH_SEPARATORS));) {
        char separator = *at;
        *at = '\0';
        ntl_folder_create(path);
        *at = separator;
    }
}

/* A main file without `.assembly` gives most games the same one, so their folders tell them apart.
 */
static void name_game(const ntl_app *app, char name[NTL_PATH_BYTES])
{
    const char *chosen = app->desc.world.schema->assembly;
    const char *folder = app->desc.folder && *app->desc.folder ? app->desc.folder : ".";
    char real[NTL_PATH_BYTES];
    if (strcmp(chosen, "game") == 0 && ntl_path_resolve(folder, real) == 0) {
        const char *slash = strrchr(real, '/');
        chosen = slash && slash[1] ? slash + 1 : chosen;
    }
    SDL_strlcpy(name, chosen, NTL_PATH_BYTES);
    for (char *at = name; *at; at++) {
        if (strchr("/\\:*?\"<>|.", *at)) {
            *at = '_';
        }
    }
}

const char *ntl_app_save_path(ntl_app *app, const char *name)
{
    char *usual = NULL;
    if (!app->desc.save_folder) {
        char game[NTL_PATH_BYTES];
        name_game(app, game);
        usual = SDL_GetPrefPath("ntl", game);
        if (!usual) {
            ntl_app_log(app, NTL_LOG_ERROR, "there is no folder for saves: %s", SDL_GetError());
            return NULL;
        }
    }
    char *path = ntl_path_from(usual ? usual : app->desc.save_folder, name ? name : "");
    SDL_free(usual);
    if (path) {
        create_folders(path);
    } else {
        ntl_app_log(app, NTL_LOG_ERROR, "out of memory for a path");
    }
    free(app->path);
    app->path = path;
    return path;
}
