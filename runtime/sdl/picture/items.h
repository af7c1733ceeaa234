/* What one tick shows, as a list that the worker fills and the app's thread draws. */
#ifndef NTL_SDL_PICTURE_ITEMS_H
#define NTL_SDL_PICTURE_ITEMS_H

#include "components.h"
#include "images.h"

#include <ntl/sdl/draw.h>

typedef struct ntl_pose {
    ntl_vec2 position;
    float angle;
} ntl_pose;

typedef struct ntl_quad {
    ntl_image *image;   /* NULL is a plain square of one pixel */
    ntl_rect region;    /* of the image; all of it if it is empty */
    ntl_vec2 cell_size; /* unless it is zero, the region is a grid and `cell` is shown */
    int32_t cell;
    ntl_vec2 size;  /* of the frame that the region was trimmed from; zero is the region's */
    ntl_vec2 inset; /* where the region lies in that frame */
    ntl_vec2 scale;
    ntl_vec2 pivot;      /* in sizes, from the top left corner */
    bool scale_is_width; /* in pixels, whatever the image's own is */
    bool flip_x, flip_y; /* about the pivot */
    bool repeat_x, repeat_y;
} ntl_quad;

enum {
    NTL_MOST_SHAPE_POINTS = 1024
};

/* In these two, `points`, `text` and `font` are places in the list's bytes. */
typedef struct ntl_figure {
    int32_t kind;
    int32_t gradient;
    ntl_vec2 size, pivot;
    float rounding, radius, thickness;
    ntl_color end_color;
    uint32_t points, point_count;
} ntl_figure;

typedef struct ntl_caption {
    uint32_t text, font;
    float size, wrap;
    int32_t align, anchor;
    ntl_color shadow;
} ntl_caption;

typedef enum ntl_item_kind {
    NTL_ITEM_QUAD,
    NTL_ITEM_FIGURE,
    NTL_ITEM_CAPTION
} ntl_item_kind;

typedef struct ntl_item {
    ntl_item_kind kind;
    ntl_blend blend;
    bool on_screen;
    int32_t layer;
    float order; /* within the layer; equals stay in the order in which they were added */
    ntl_vec2 parallax;
    ntl_pose from, to; /* at the tick's start and end */
    ntl_color color;
    union {
        ntl_quad quad;
        ntl_figure figure;
        ntl_caption caption;
    };
} ntl_item;

typedef struct ntl_viewpoint {
    ntl_vec2 center;
    float zoom;
} ntl_viewpoint;

typedef struct ntl_item_key {
    int32_t plane, layer;
    float order;
    uint32_t index;
} ntl_item_key;

/* All zero is an empty one. */
typedef struct ntl_item_list {
    bool has_window, has_camera;
    ntl_window_fields window;
    ntl_viewpoint from, to;

    ntl_item *items;
    ntl_item_key *keys; /* once it is sorted, from the back to the front */
    size_t count, capacity;
    char *bytes;
    size_t byte_count, byte_capacity;
    bool is_incomplete; /* memory ran out */
} ntl_item_list;

void ntl_items_clear(ntl_item_list *list);
void ntl_items_free(ntl_item_list *list);

void ntl_items_add(ntl_item_list *list, const ntl_item *item);

/* Copies the bytes, with a zero after them, to a place that suits a float. False without memory. */
bool ntl_items_keep(ntl_item_list *list, const void *bytes, size_t size, uint32_t *place);

void ntl_items_sort(ntl_item_list *list);

/* The point of the world that things of this parallax have in the middle of the picture. */
static inline ntl_vec2 ntl_parallax_center(ntl_vec2 center, ntl_vec2 parallax, ntl_vec2 size)
{
    return (ntl_vec2){size.x / 2 + (center.x - size.x / 2) * parallax.x,
                      size.y / 2 + (center.y - size.y / 2) * parallax.y};
}

#endif
