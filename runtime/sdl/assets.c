/* Finding the files that a game's rules name, in its folder, those of its mods and the
 * user's folder for its saves. */

#include "assets.h"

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
    size_t count = schema->mod_count;
    size_t size = count * sizeof *app->mods;
    for (size_t i = 0; i < count; i++) {
        size += strlen(schema->mods[i]) + 1;
    }
    free(app->mods);
    app->mods = count ? malloc(size) : NULL;
    app->content.folders.mods = app->mods;
    app->content.folders.mod_count = app->mods ? count : 0;
    for (size_t i = 0, used = count * sizeof *app->mods; app->mods && i < count; i++) {
        size_t length = strlen(schema->mods[i]) + 1;
        app->mods[i] = memcpy((char *)app->mods + used, schema->mods[i], length);
        used += length;
    }
}

static char *path_of_mod(const ntl_asset_folders *folders, size_t index)
{
    char mod[NTL_PATH_BYTES];
    snprintf(mod, sizeof mod, "mods/%s", folders->mods[index]);
    return ntl_path_from(folders->game, mod);
}

static char *path_in_mods(const ntl_asset_folders *folders, const char *name)
{
    for (size_t i = folders->mod_count; i-- > 0;) {
        char *folder = path_of_mod(folders, i);
        char *path = folder ? ntl_path_from(folder, name) : NULL;
        free(folder);
        if (path && ntl_file_stamp(path)) {
            return path;
        }
        free(path);
    }
    return NULL;
}

/* Frees `folder`, which may be NULL. */
static bool lies_in(const char *real_path, char *folder)
{
    char real[NTL_PATH_BYTES];
    bool is_known = folder && ntl_path_resolve(folder, real) == 0;
    free(folder);
    size_t length = is_known ? strlen(real) : 0;
    return length && strncmp(real_path, real, length) == 0 &&
           (real_path[length] == '/' || real[length - 1] == '/');
}

/* A game may link to what it likes, but a link in a mod must stay in the game or its mods. */
static bool is_linked_out(const ntl_asset_folders *folders, const char *path)
{
    char real[NTL_PATH_BYTES];
    if (ntl_path_resolve(path, real) != 0 || lies_in(real, ntl_path_from(folders->game, "."))) {
        return false;
    }
    for (size_t i = 0; i < folders->mod_count; i++) {
        if (lies_in(real, path_of_mod(folders, i))) {
            return false;
        }
    }
    return true;
}

char *ntl_find_asset(const ntl_asset_folders *folders, const char *name, const char **refusal)
{
    if (!stays_inside(name)) {
        *refusal = "is not in the game's folder: name a file from there, with slashes";
        return NULL;
    }
    char *in_mod = path_in_mods(folders, name);
    char *path = in_mod ? in_mod : ntl_path_from(folders->game, name);
    *refusal = "cannot be found: out of memory";
    if (path && (in_mod || strstr(name, "mods/")) && is_linked_out(folders, path)) {
        *refusal = "is a link that leads out of the game's folder";
        free(path);
        return NULL;
    }
    return path;
}

const char *ntl_app_asset(ntl_app *app, const char *name)
{
    if (!name || !*name) {
        ntl_app_log(app, NTL_LOG_ERROR, "the name of a file is empty");
        return NULL;
    }
    const char *refusal;
    char *path = ntl_find_asset(&app->content.folders, name, &refusal);
    if (!path) {
        ntl_app_log(app, NTL_LOG_ERROR, "'%s' %s", name, refusal);
        return NULL;
    }
    free(app->path);
    app->path = path;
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
