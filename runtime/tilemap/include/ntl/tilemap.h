/* Maps from Tiled: the optional library ntl::tilemap. docs/maps.md is its manual.
 *
 * A schema includes std/tilemap.ntl, and the program links the library. In the game kit,
 * ntl_tilemap_part does all the rest. This header is for other hosts. */
#ifndef NTL_TILEMAP_H
#define NTL_TILEMAP_H

#include <ntl/context.h>
#include <ntl/description.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NTL_TILEMAP_MAX_FILE_BYTES = 32 * 1024 * 1024, /* of a map, its tilesets and its templates */
    NTL_TILEMAP_MAX_MEMORY = 256 * 1024 * 1024,    /* of what is made of them */
    NTL_TILEMAP_MAX_CELLS = 1 << 24,               /* of all layers, the empty ones too */
    NTL_TILEMAP_MAX_COORDINATE = 1 << 20,          /* of a cell, either way */
    NTL_TILEMAP_MAX_PIXELS = 1 << 24,              /* of any length or position */
    NTL_TILEMAP_MAX_TILE_SIZE = 1 << 14,
    NTL_TILEMAP_MAX_FILES = 1024,
    NTL_TILEMAP_MAX_LAYERS = 1024, /* with the groups */
    NTL_TILEMAP_MAX_OBJECTS = 1 << 18,
    NTL_TILEMAP_MAX_PROPERTIES = 1024, /* of one thing */
    NTL_TILEMAP_MAX_DEPTH = 32         /* of groups, of classes in properties, and of XML */
};

/* Any thread. The handlers and functions that std/tilemap.ntl declares, for the `natives` of an
 * ntl_schema_desc. The array lasts as long as the program. */
NTL_API const ntl_native *ntl_tilemap_natives(size_t *count);

/* The rest is for the worker, in a function given to ntl_observe or ntl_inspect. */

/* The game's folder, which is the working one at first and for NULL. It must outlive the world. The
 * world's mods are searched first, in its `mods`. Fails with NTL_NO_MEMORY. */
NTL_API ntl_status ntl_tilemap_set_folder(ntl_context *context, const char *folder);

/* A map whose files are no longer as it read them, or zero: send it ReloadMap. Call this a few
 * times a second. It reports a file once two calls in a row have found it the same. */
NTL_API ntl_entity ntl_tilemap_find_outdated(ntl_context *context);

/* A layer, or a tile object, that is about to be painted. */
typedef struct ntl_tilemap_plane {
    ntl_entity entity; /* the map, or the object */
    uint32_t index;    /* the layer's in its map, from 1; zero for an object */
    int32_t layer;     /* as Sprite.Layer */
    bool on_screen;
    bool order_by_y;
    ntl_vec2 position; /* of its origin, in the world */
    float angle;
    ntl_vec2 parallax;
    ntl_vec2 parallax_origin; /* with the view centered here, parallax moves nothing */
    ntl_vec4 tint;
    uint64_t reserved[4];
} ntl_tilemap_plane;

/* Flip the image, turn it if it is `turned`, and put it around `center`. */
typedef struct ntl_tilemap_quad {
    const char *image; /* from the game's folder */
    ntl_vec4 region;   /* x, y, width and height; all zero in an image layer */
    ntl_vec2 center;   /* in the plane; in an image layer, its top left corner */
    ntl_vec2 size;     /* before the turn; zero in an image layer */
    bool flip_x, flip_y;
    bool turned;             /* by a quarter, clockwise */
    bool repeat_x, repeat_y; /* only in an image layer */
    uint64_t reserved[2];
} ntl_tilemap_quad;

typedef struct ntl_tilemap_painter {
    /* Returns the x, y, width and height of what can be seen, in the plane's own coordinates. */
    ntl_vec4 (*view)(void *user, const ntl_tilemap_plane *plane);
    /* Then, from the back to the front: a plane, and its images that may reach into its view. */
    void (*begin)(void *user, const ntl_tilemap_plane *plane);
    void (*paint)(void *user, const ntl_tilemap_quad *quad);
    void *user;
    uint64_t reserved[4]; /* must be zero */
} ntl_tilemap_painter;

/* Goes through all visible layers of all maps, with their tile objects. The painter must not
 * change the world, nor keep a pointer. Returns how many cells it looked at. */
NTL_API size_t ntl_tilemap_paint(ntl_context *context, const ntl_tilemap_painter *painter);

#ifdef __cplusplus
}
#endif

#endif
