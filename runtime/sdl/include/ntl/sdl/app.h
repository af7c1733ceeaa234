/* An application: a window, a world, and the loop that joins them.
 *
 * Each turn of the loop takes input, runs the steps that are due (`update`, then a tick), draws the
 * newest frame while the worker ticks, and then hands over the world's events.
 *
 * Thread: the app's own, for every call and callback, unless it says otherwise.
 * Ownership: the app owns all that it returns. Only a descriptor's pointers and `user` are kept.
 * Failures: each is logged, and a call that names none has none. */
#ifndef NTL_SDL_APP_H
#define NTL_SDL_APP_H

#include <ntl/gateway.h>
#include <ntl/reloader.h>
#include <ntl/sdl/content.h>
#include <ntl/sdl/draw.h>
#include <ntl/sdl/input.h>
#include <ntl/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ntl_app ntl_app;
typedef struct ntl_app_part ntl_app_part; /* <ntl/sdl/part.h> */

enum {
    NTL_MAX_APP_PARTS = 6
};

/* A command-line option of the game's own. Set exactly one of the four pointers; what it points at
 * is left alone unless the option is given. It hides an option of the kit that has its name. */
typedef struct ntl_option {
    /* With its dashes: "--watch". A `text` without any takes the one argument that is no option. */
    const char *name;
    const char *help;
    bool *flag;
    int64_t *integer;
    double *number;
    const char **text;
    const char *value_name; /* for --help: "FILE" */
    int64_t least, most;    /* of an integer or a number; any if both are zero */
    uint64_t reserved[3];   /* must be zero */
} ntl_option;

/* Zero means the default, and only world.schema is required. Strings must outlive the app. */
typedef struct ntl_app_desc {
    const char *title; /* default: the schema's assembly */
    /* The logical resolution, in which all drawing is done; 640 by 360. */
    int32_t width, height;
    int32_t scale;        /* of the window at first; the largest that leaves room on the display */
    ntl_color background; /* black */
    double tick_rate;     /* ticks in a second; 60 */
    /* The log goes to the screen as well as to `log`. A seed of zero is taken from the clock,
     * unless `frames` is set or the command line gave it. */
    ntl_world_desc world;

    const char *folder;   /* where relative names of images and bindings start; the working one */
    bool beside_program;  /* `folder` starts at the program's own, not at the working one */
    const char *bindings; /* a JSON file; its first context is pushed */

    void *user; /* for the callbacks, each of which may be NULL */
    /* Once, when all else is ready. Returning false ends the app: say why with ntl_app_fail. */
    bool (*initialize)(ntl_app *app, void *user);
    /* For each change of an intent, after its message has gone to the world. */
    void (*input)(ntl_app *app, void *user, const ntl_intent *intent);
    /* Before each tick, and at the same rate while paused. */
    void (*update)(ntl_app *app, void *user, double seconds);
    /* After the parts. Do not call ntl_latest_frame here: it would end the life of `frame`. */
    void (*draw)(ntl_app *app, void *user, ntl_canvas *canvas, const ntl_frame *frame);
    /* For each message that the world has emitted, after drawing. */
    void (*event)(ntl_app *app, void *user, const ntl_event *event);
    /* Once, if `initialize` succeeded, after the last tick and before the world is destroyed. */
    void (*destroy)(ntl_app *app, void *user);

    const ntl_option *options;
    size_t option_count;

    /* The command line can set these seven. */
    bool demo; /* only a wish, which the game reads with ntl_app_is_demo */
    bool fullscreen;
    /* Ends after so many turns, each of exactly one step, so that every run is the same. Without a
     * display they do not wait for real time. */
    uint64_t frames;
    uint64_t drawn_frames;  /* of those, only so many at the end are drawn; all */
    const char *screenshot; /* a PNG file for the last picture */
    /* A file for ntl_record, which starts after `initialize`. */
    const char *record;
    /* Such a file, which then takes the place of the devices, `input` and `update`. The app ends
     * with it, and fails if the world diverges. */
    const char *replay;

    bool hide_log; /* keeps the log off the screen; see ntl_app_log_line and ntl_app_mistake */
    /* Takes up edits of the rules: ntl_live_reloader makes one. A replay does without it. */
    ntl_reloader reloader;
    /* What draws, sounds and acts for the files of std/. NULL is passed over. */
    const ntl_app_part *parts[NTL_MAX_APP_PARTS];
    const char *main; /* the name of a prototype to spawn before `initialize` */
    /* The name of a message, whose deliveries are printed with their causes and effects. It needs a
     * schema with `.debug true`. --trace sets it. */
    const char *trace;
    /* Where App.save writes; the user's folder for this assembly. --saves sets it. */
    const char *save_folder;
    /* After App.save has changed that folder, for a system that must be told to keep it. */
    void (*saved)(ntl_app *app, void *user);
    /* As `draw`, but before the parts, which then cover what it has drawn. */
    void (*draw_under)(ntl_app *app, void *user, ntl_canvas *canvas, const ntl_frame *frame);
    uint64_t reserved[3]; /* must be zero */
} ntl_app_desc;

/* Reads the command line, then creates the app, runs it and destroys it. Returns the exit status:
 * 0, 1 after a failure, or 2 for a wrong command line. */
NTL_API int ntl_app_main(const ntl_app_desc *desc, int argument_count, char **arguments);

/* Changes the descriptor once the command line and `beside_program` have been applied to it, and
 * before anything is made. To give up, it says why and returns false. */
typedef bool ntl_prepare_function(ntl_app_desc *desc, void *data);

/* ntl_app_main for a game whose schema or folder depends on its command line. */
NTL_API int ntl_app_main_with(const ntl_app_desc *desc, ntl_prepare_function *prepare, void *data,
                              int argument_count, char **arguments);

/* For a loop of your own. Copies `desc`. After any failure it logs why, releases what it had made
 * and returns NULL. */
NTL_API ntl_app *ntl_app_create(const ntl_app_desc *desc);

/* Runs one turn of the loop, and returns whether the app goes on. Not from a callback. */
NTL_API bool ntl_app_turn(ntl_app *app);

/* Writes the screenshot if one is wanted, calls `destroy`, and frees the world, the textures and
 * the window. Returns the exit status, which is 1 for NULL. Not from a callback. */
NTL_API int ntl_app_destroy(ntl_app *app);

/* The app owns these, and none is NULL. */
NTL_API ntl_world *ntl_app_world(ntl_app *app);
NTL_API ntl_gateway *ntl_app_gateway(ntl_app *app);
NTL_API ntl_input *ntl_app_input(ntl_app *app);
NTL_API ntl_content *ntl_app_content(ntl_app *app);

/* The path of a file in the app's folder, valid until the next call. Logs and returns NULL if
 * `name` is or memory runs out. */
NTL_API const char *ntl_app_path(ntl_app *app, const char *name);

/* The same for a name that comes from the rules: in mods/NAME for the last of the world's mods
 * that has the file, or else the game's own. Also logs and returns NULL for a name that leads out
 * of the folder. */
NTL_API const char *ntl_app_asset(ntl_app *app, const char *name);

/* The path of a file in the folder for saves, which this makes. Valid as ntl_app_path's is. Logs
 * and returns NULL if the user has no such folder. */
NTL_API const char *ntl_app_save_path(ntl_app *app, const char *name);

/* The descriptor, with its defaults and what the command line has set. */
NTL_API const ntl_app_desc *ntl_app_descriptor(const ntl_app *app);

/* Whether the descriptor or the command line asked for a demo. */
NTL_API bool ntl_app_is_demo(const ntl_app *app);

/* Whether it shows a recording, in which `event` must leave the world and saves alone. */
NTL_API bool ntl_app_is_replay(const ntl_app *app);

/* The world's seed. */
NTL_API uint64_t ntl_app_seed(const ntl_app *app);

/* The length of all steps so far, paused ones too: a clock for animations. */
NTL_API double ntl_app_time(const ntl_app *app);

/* How much of a step has passed since the latest, from 0 to 1, to draw between two frames. It is 1
 * while paused, and with `frames`. */
NTL_API double ntl_app_tick_fraction(const ntl_app *app);

/* Ends the app after this turn. */
NTL_API void ntl_app_quit(ntl_app *app);

/* Logs an error and ends the app with the status 1. Returns false, for `initialize` to return. */
NTL_API bool ntl_app_fail(ntl_app *app, const char *format, ...) NTL_PRINTF(2, 3);

/* A paused app sends no ticks. Input, `update`, drawing and events go on. */
NTL_API void ntl_app_set_paused(ntl_app *app, bool paused);
NTL_API bool ntl_app_is_paused(const ntl_app *app);

/* Writes the latest picture as a PNG of the logical size. Fails with NTL_FILE_ERROR or
 * NTL_NO_MEMORY, and logs why. */
NTL_API ntl_status ntl_app_screenshot(ntl_app *app, const char *path);

/* Real time, in seconds, averaged over the last half second or so. */
typedef struct ntl_app_timing {
    double tick;            /* on the worker, with the copying of the frame */
    double draw;            /* in the `draw` callback and the renderer */
    double frame;           /* from one picture to the next */
    uint64_t skipped_steps; /* so far, because the worker or the drawing could not keep up */
    uint64_t reserved[4];
} ntl_app_timing;

NTL_API ntl_app_timing ntl_app_read_timing(const ntl_app *app);

/* Adds a line to the log, and so to the screen for some seconds. Any thread. */
NTL_API void ntl_app_log(ntl_app *app, ntl_log_level level, const char *format, ...)
    NTL_PRINTF(3, 4);

/* The lines that are on the screen, or would be, from the oldest at 0; NULL past the last. Valid
 * until the next turn. `level` may be NULL. */
NTL_API const char *ntl_app_log_line(const ntl_app *app, size_t index, ntl_log_level *level);

/* Why the world does not run what its sources say, as the reloader tells it, or NULL. Valid until
 * the next turn. */
NTL_API const char *ntl_app_mistake(const ntl_app *app);

/* Takes all lines off the screen. */
NTL_API void ntl_app_clear_log(ntl_app *app);

typedef void ntl_watch_function(ntl_app *app, void *user, const char *path);

/* Calls `changed` a moment after each time that the file is written, replaced or created, paused or
 * not. The lines that name the file, and those that the last call logged, first leave the screen.
 * Copies `path`, which is not relative to `folder`. Fails with NTL_INVALID or NTL_NO_MEMORY. */
NTL_API ntl_status ntl_app_watch(ntl_app *app, const char *path, ntl_watch_function *changed,
                                 void *user);

/* Watches the .lua file that ntlc writes, and gives it to ntl_reload. The log tells the outcome.
 * Fails as ntl_app_watch does. */
NTL_API ntl_status ntl_app_watch_script(ntl_app *app, const char *path);

#ifdef __cplusplus
}
#endif

#endif
