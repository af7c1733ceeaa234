#include "platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

uint64_t ntl_file_stamp(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return 0;
    }
    /* Not the time of modification, which a copy or an unpacked archive sets back. */
    const uint64_t parts[] = {(uint64_t)facts.st_ino, (uint64_t)facts.st_size,
                              (uint64_t)facts.st_ctim.tv_sec, (uint64_t)facts.st_ctim.tv_nsec};
    uint64_t stamp = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        stamp = (stamp + parts[i]) * 0x9E3779B97F4A7C15U;
    }
    return stamp ? stamp : 1;
}

char *ntl_path_from(const char *folder, const char *name)
{
    if (!folder || name[0] == '/') {
        folder = "";
    }
    size_t length = strlen(folder);
    size_t size = length + strlen(name) + 2;
    char *path = malloc(size);
    if (path) {
        snprintf(path, size, "%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "",
                 name);
    }
    return path;
}
