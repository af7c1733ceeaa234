/* Finding the files that a game's rules name, in its folder, those of its mods and the
 * user's folder for its saves. */

#include "base/assets.h"

#include "app.h"
#include "base/paths.h"
#include "platform/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
