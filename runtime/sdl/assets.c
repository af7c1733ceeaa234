/* Finding the files that a game's rules name, in its folder and those of its mods. */

#include "app.h"
#include "base/stamp.h"
#include "paths.h"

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

static char *path_in_mods(const ntl_app *app, const char *name)
{
    const char *const *mods = app->desc.mod_folders;
    size_t count = 0;
    while (mods && mods[count]) {
        count++;
    }
    while (count-- > 0) {
        char *folder = ntl_path_from(app->desc.folder, mods[count]);
        char *path = folder ? ntl_path_from(folder, name) : NULL;
        free(folder);
        if (path && ntl_file_stamp(path)) {
            return path;
        }
        free(path);
    }
    return NULL;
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
    char *path = path_in_mods(app, name);
    if (!path) {
        return ntl_app_path(app, name);
    }
    free(app->path);
    app->path = path;
    return path;
}
