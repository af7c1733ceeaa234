/* After each tick, the worker lists what the camera sees. Nothing else is copied from the world.
 *
 * Thread: the worker's, inside a function that only reads the world. */
#ifndef NTL_SDL_PICTURE_GATHER_H
#define NTL_SDL_PICTURE_GATHER_H

#include "items.h"

#include <ntl/context.h>

typedef struct ntl_gather ntl_gather;

/* Adds the items of a component from elsewhere, before those of std/draw.ntl. */
typedef void ntl_gather_source(ntl_gather *gather, ntl_context *context, void *user);

/* The app's thread, from a part's `start` at the latest. `user` must outlive the app's last tick.
 * False if the app has no drawing, or no room for another source. */
struct ntl_app;
bool ntl_draw_add_source(struct ntl_app *app, ntl_gather_source *source, void *user);

/* All that may come into the picture during this tick, for something so placed. */
ntl_rect ntl_gather_view(const ntl_gather *gather, const ntl_placing *placing);

/* The image of an asset's name, or NULL without memory. It lasts as long as the app. */
ntl_image *ntl_gather_image(ntl_gather *gather, const char *name);

/* A white quad at the placing's offset from the transform. It comes from where the item of that
 * entity and `component` was after the last tick, unless it is new or has been teleported. Call it
 * once in a tick for each such pair, and copy the result for further items. */
ntl_item ntl_gather_place(ntl_gather *gather, ntl_entity entity, ntl_id component,
                          const ntl_placing *placing, const ntl_transform_fields *transform);

void ntl_gather_add(ntl_gather *gather, const ntl_item *item);

/* From lanes of 0 to 1. */
ntl_color ntl_color_of(ntl_vec4 lanes);

#endif
