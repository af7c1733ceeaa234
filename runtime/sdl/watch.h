/* Noticing that a file has changed, by looking at it now and then. */
#ifndef NTL_SDL_WATCH_H
#define NTL_SDL_WATCH_H

#include <stdbool.h>
#include <stdint.h>

/* All zero watches nothing. */
typedef struct ntl_watch {
    char *path;
    uint64_t accepted_stamp;
    uint64_t latest_stamp;
} ntl_watch;

/* Call this before reading the file, so that a write in between is not missed. False without
 * memory. */
bool ntl_watch_open(ntl_watch *watch, const char *folder, const char *name);

void ntl_watch_close(ntl_watch *watch);

/* True once for each change, when two looks in a row agree: an editor may still be writing. */
bool ntl_watch_look(ntl_watch *watch);

#endif
