#include "watch.h"

#include "paths.h"
#include "platform/files.h"

#include <stdlib.h>

/* A number that changes whenever the file does; zero while there is none. */
static uint64_t stamp_of(const char *path)
{
    ntl_file_facts facts;
    if (!ntl_path_examine(path, &facts)) {
        return 0;
    }
    const uint64_t parts[] = {facts.number, facts.size, facts.changed};
    uint64_t stamp = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        stamp = (stamp + parts[i]) * 0x9E3779B97F4A7C15U;
    }
    return stamp ? stamp : 1;
}

bool ntl_watch_open(ntl_watch *watch, const char *folder, const char *name)
{
    char *path = ntl_path_from(folder, name);
    uint64_t stamp = path ? stamp_of(path) : 0;
    *watch = (ntl_watch){path, stamp, stamp};
    return path != NULL;
}

void ntl_watch_close(ntl_watch *watch)
{
    free(watch->path);
    *watch = (ntl_watch){0};
}

bool ntl_watch_look(ntl_watch *watch)
{
    uint64_t stamp = watch->path ? stamp_of(watch->path) : 0;
    bool settled = stamp == watch->latest_stamp;
    watch->latest_stamp = stamp;
    if (!stamp || !settled || stamp == watch->accepted_stamp) {
        return false;
    }
    watch->accepted_stamp = stamp;
    return true;
}
