/* The drawing of std/draw.ntl. A host names ntl_draw_part() in its descriptor's `parts`, and may
 * draw over it in `draw` and under it in `draw_under`.
 *
 * Thread: the app's, unless it says otherwise. */
#ifndef NTL_SDL_PICTURE_H
#define NTL_SDL_PICTURE_H

#include <ntl/description.h>
#include <ntl/sdl/app.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any thread. It does nothing for a game that does not include std/draw.ntl. */
NTL_API const ntl_app_part *ntl_draw_part(void);

/* Any thread. The functions that std/draw.ntl declares, for the `natives` of an ntl_schema_desc.
 * The array lasts as long as the program. */
NTL_API const ntl_native *ntl_draw_natives(size_t *count);

/* A point p of the world lies at (p - corner) * zoom in the picture. */
typedef struct ntl_draw_view {
    ntl_vec2 corner;
    float zoom;
} ntl_draw_view;

/* The camera of this turn's picture, for a host that draws in the world. */
NTL_API ntl_draw_view ntl_draw_read_view(ntl_app *app);

typedef struct ntl_draw_counts {
    uint64_t listed;  /* things near enough to the view to be copied from the world */
    uint64_t quads;   /* rectangles drawn: sprites, tiles, particles, labels and plain boxes */
    uint64_t batches; /* in which those went to the renderer */
    uint64_t texts;   /* turned into images, since the app began */
    uint64_t reserved[4];
} ntl_draw_counts;

/* Of the latest picture. All zero without the part. */
NTL_API ntl_draw_counts ntl_draw_read_counts(ntl_app *app);

#ifdef __cplusplus
}
#endif

#endif
