#ifndef NTL_SDL_APP_INTERNAL_H
#define NTL_SDL_APP_INTERNAL_H

#include "canvas.h"
#include "content.h"
#include "input.h"
#include "parts.h"
#include "window.h"

#include <ntl/replay.h>

#include <stdatomic.h>

/* What the command line says and a descriptor cannot. */
typedef struct ntl_launch {
    bool has_seed;        /* even if it is zero */
    const char *bindings; /* from the working folder */
    ntl_prepare_function *prepare;
    void *data; /* for that */
} ntl_launch;

typedef struct ntl_watcher {
    struct ntl_watcher *next;
    ntl_watch file;
    ntl_watch_function *changed;
    void *user;
} ntl_watcher;

/* How the worker is getting on with the ticks. Times are SDL's performance counts. */
typedef struct ntl_tick_meter {
    uint64_t submitted;
    uint64_t began; /* the worker's own */
    _Atomic uint64_t finished;
    _Atomic uint64_t latest_length;
} ntl_tick_meter;

struct ntl_app {
    ntl_app_desc desc; /* with its defaults filled in */
    ntl_notices notices;
    ntl_window window;
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_canvas canvas;
    ntl_content content;
    ntl_input input;
    ntl_parts parts;
    ntl_watcher *watchers;
    ntl_playback *playback;
    void *reloader;      /* its state */
    const char *mistake; /* the reloader's, or NULL */
    uint64_t reloads;    /* the world's count of them when the kit looked its types up */
    char *folder;        /* the descriptor's, if it is beside the program */
    const char **mods;   /* the names of the world's, in one block with their texts */
    char *path;          /* the latest from ntl_app_path */

    bool has_reloader;
    bool initialized;
    bool paused;
    bool quitting;
    bool failed;
    bool picture_is_stale;

    uint64_t turns;
    uint64_t steps;
    uint64_t playbacks; /* the world's count of them at the last tick */
    double turn_began;  /* in real time */
    double owed;        /* real time for which no step has run yet */
    double next_lookup; /* at the watched files */
    ntl_tick_meter ticks;
    ntl_app_timing timing;
};

ntl_app *ntl_app_open(const ntl_app_desc *desc, const ntl_launch *launch);

/* Gives the picture another logical size. A failure is logged, and ends the app. */
bool ntl_app_resize(ntl_app *app, int32_t width, int32_t height);

/* Waits for the worker, hands the game the events that are left, and draws what was skipped. */
void ntl_app_finish(ntl_app *app);

/* assets.c */

void ntl_app_note_mods(ntl_app *app, const ntl_schema *schema);

/* tracing.c */

bool ntl_app_start_trace(ntl_app *app);
void ntl_app_print_trace(ntl_app *app);

/* reloading.c */

bool ntl_app_open_reloader(ntl_app *app);
void ntl_app_poll_reloader(ntl_app *app);
void ntl_app_close_reloader(ntl_app *app);
void ntl_app_draw_mistake(ntl_app *app);

/* After any of the game's code, which may have reloaded the world. It waits only if so. */
void ntl_app_notice_reload(ntl_app *app);

#endif
