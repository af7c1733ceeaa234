#include "assets.h"

#include "paths.h"
#include "stamp.h"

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
