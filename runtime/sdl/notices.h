/* The log: passed on at once, and kept for some seconds to be shown on the screen. */
#ifndef NTL_SDL_NOTICES_H
#define NTL_SDL_NOTICES_H

#include <ntl/sdl/draw.h>
#include <ntl/world.h>

#include <SDL.h>
#include <stdarg.h>

enum {
    NTL_MOST_NOTICES = 6,
    NTL_NOTICE_BYTES = 512
};

typedef struct ntl_notice {
    ntl_log_level level;
    double expiry;
    const char *file; /* whose change was being dealt with when it arrived, or NULL */
    char text[NTL_NOTICE_BYTES];
} ntl_notice;

/* The oldest comes first, and makes room when the list is full. */
typedef struct ntl_notice_list {
    ntl_notice items[NTL_MOST_NOTICES];
    size_t count;
} ntl_notice_list;

typedef struct ntl_notices {
    void (*log)(void *user, const ntl_log_entry *entry);
    void *user;
    SDL_mutex *lock;
    const char *file;        /* under the lock; for those that arrive now */
    ntl_notice_list arrived; /* under the lock */
    ntl_notice_list shown;   /* the app's thread only */
} ntl_notices;

/* For an error before there are any notices. */
void ntl_log_directly(const ntl_world_desc *world, const char *text);

/* They pass their entries on to the log of `world`. False without memory. */
bool ntl_notices_open(ntl_notices *notices, const ntl_world_desc *world);
void ntl_notices_close(ntl_notices *notices);

/* Any thread. The first is a world's log callback, whose `user` is the notices. */
void ntl_notices_take(void *user, const ntl_log_entry *entry);
void ntl_notices_add_list(ntl_notices *notices, ntl_log_level level, const char *format,
                          va_list arguments) NTL_PRINTF(3, 0);

/* Any thread. Logs an error and returns `status`. */
ntl_status ntl_complain(ntl_notices *notices, ntl_status status, const char *format, ...)
    NTL_PRINTF(3, 4);

/* Shows what has arrived, and drops what has been shown long enough. */
void ntl_notices_refresh(ntl_notices *notices, double now);
void ntl_notices_clear(ntl_notices *notices);

/* Takes the lines about a file off the screen, since it has changed. */
void ntl_notices_withdraw(ntl_notices *notices, const char *path);

/* The same, and the lines that arrive until the end count as about that file, whatever they say.
 * `path` must outlive them. */
void ntl_notices_begin_file(ntl_notices *notices, const char *path);
void ntl_notices_end_file(ntl_notices *notices);

void ntl_notices_draw(const ntl_notices *notices, ntl_canvas *canvas, bool with_notes);

#endif
