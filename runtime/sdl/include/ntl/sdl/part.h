/* A part of an app follows the world for one file of std/: it draws its frames, or acts on its
 * events. A game names its parts in ntl_app_desc.parts, and may write its own.
 *
 * Thread: the app's. */
#ifndef NTL_SDL_PART_H
#define NTL_SDL_PART_H

#include <ntl/schema.h>
#include <ntl/sdl/app.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It must outlive the app. Each call may be NULL, and comes before the game's callback of its kind.
 * `state` is the app's: `size` bytes that begin as zeros and never move. */
struct ntl_app_part {
    size_t size;
    /* Before `initialize`. Returning false ends the app: say why with ntl_app_fail. */
    bool (*open)(ntl_app *app, void *state);
    /* After `initialize`, and before the first turn. */
    void (*start)(ntl_app *app, void *state);
    /* After `open`, and before a frame or an event of another schema than the last. The schema may
     * lack the part's declarations. Use pointers into it only in calls with a frame or an event. */
    void (*adopt)(ntl_app *app, void *state, const ntl_schema *schema);
    /* Once in each turn, drawn or not. The frame may be the last turn's, or after a load older. */
    void (*frame)(ntl_app *app, void *state, const ntl_frame *frame);
    void (*draw)(ntl_app *app, void *state, ntl_canvas *canvas, const ntl_frame *frame);
    /* In a replay too, where it must leave the world alone. */
    void (*event)(ntl_app *app, void *state, const ntl_event *event);
    /* Ten times a second, to look for files that have changed. */
    void (*refresh)(ntl_app *app, void *state);
    /* After a reset of the graphics device. */
    void (*restore)(ntl_app *app, void *state);
    /* If `open` succeeded: after `destroy`, last part first, and while the world still exists. */
    void (*close)(ntl_app *app, void *state);
    /* Whether the world waits for its answers. Events are then also handed over before each step,
     * so that no tick comes between a request and its answer. */
    bool (*is_urgent)(const void *state);
    /* After each tick has been sent or replayed. What it gives ntl_observe sees the world as that
     * tick leaves it. */
    void (*tick)(ntl_app *app, void *state);
    uint64_t reserved[5]; /* must be zero */
};

/* The state of one of the app's parts, or NULL if it has not opened that one. */
NTL_API void *ntl_app_part_state(ntl_app *app, const ntl_app_part *part);

#ifdef __cplusplus
}
#endif

#endif
