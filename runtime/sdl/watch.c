#include "watch.h"

#include "base/paths.h"
#include "base/stamp.h"

#include <stdlib.h>

bool ntl_watch_open(ntl_watch *watch, const char *folder, const char *name)
{
    char *path = ntl_path_from(folder, name);
    uint64_t stamp = path ? ntl_file_stamp(path) : 0;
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
    uint64_t stamp = watch->path ? ntl_file_stamp(watch->path) : 0;
    bool settled = stamp == watch->latest_stamp;
    watch->latest_stamp = stamp;
    if (!stamp || !settled || stamp == watch->accepted_stamp) {
        return false;
    }
    watch->accepted_stamp = stamp;
    return true;
}
