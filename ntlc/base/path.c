#include "path.h"

#include "platform.h"
#include "text.h"

#include <string.h>

const char *path_with_slashes(struct arena *arena, const char *path)
{
    char *copy = arena_copy(arena, path, strlen(path));
    for (char *found = strchr(copy, '\\'); found; found = strchr(found, '\\')) {
        *found = '/';
    }
    return copy;
}

bool path_is_absolute(const char *path)
{
    return path[0] == '/' || (path[0] != '\0' && path[1] == ':' && path[2] == '/');
}

const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_directory(struct arena *arena, const char *path)
{
    return arena_copy(arena, path, (size_t)(path_file_name(path) - path));
}

const char *path_stem(struct arena *arena, const char *path)
{
    const char *name = path_file_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? arena_copy(arena, name, (size_t)(dot - name)) : name;
}

const char *path_join(struct arena *arena, const char *directory, const char *path)
{
    if (*directory == '\0' || path_is_absolute(path)) {
        return path;
    }
    bool has_slash = *path_file_name(directory) == '\0';
    return arena_format(arena, "%s%s%s", directory, has_slash ? "" : "/", path);
}

const char *path_normalize(struct arena *arena, const char *path)
{
    struct text joined = {.arena = arena};
    if (*path == '/') {
        text_append(&joined, PLATFORM_HAS_SHARES && path[1] == '/' ? "//" : "/");
    }
    string_list parts = {0};
    while (*path) {
        size_t length = strcspn(path, "/");
        const char *part = arena_copy(arena, path, length);
        path += length + (path[length] == '/');
        if (strcmp(part, "..") == 0 && parts.count > 0 &&
            strcmp(parts.items[parts.count - 1], "..") != 0) {
            parts.count--;
        } else if (length > 0 && strcmp(part, ".") != 0) {
            ARRAY_PUSH(arena, &parts, part);
        }
    }
    for (size_t i = 0; i < parts.count; i++) {
        text_print(&joined, "%s%s", i == 0 ? "" : "/", parts.items[i]);
    }
    return text_string(&joined);
}
