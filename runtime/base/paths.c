#include "paths.h"

#include "platform/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *ntl_path_from(const char *folder, const char *name)
{
    if (!folder || ntl_path_is_absolute(name)) {
        folder = "";
    }
    size_t length = strlen(folder);
    bool needs_slash = length && !strchr(NTL_PATH_SEPARATORS, folder[length - 1]);
    size_t size = length + strlen(name) + 2;
    char *path = malloc(size);
    if (path) {
        snprintf(path, size, "%s%s%s", folder, needs_slash ? "/" : "", name);
    }
    return path;
}
