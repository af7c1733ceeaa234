/* Looking things up in a map's contents. A save or a handler may have stored anything there, so no
 * caller may trust one list to agree with another.
 *
 * The structs come from the reference header. Its ids and typed calls belong to the reference
 * schema, and mean nothing in a game's world. */
#ifndef NTL_TILEMAP_CONTENTS_H
#define NTL_TILEMAP_CONTENTS_H

#include "ntl_tilemap_reference.h"

#include <ntl/tilemap.h>

enum {
    NTL_CHUNK_SIDE = 16,
    NTL_TILE_ID_BITS = 0x0FFFFFFF,
    NTL_TILE_FLIP_SHIFT = 29
};

#define NTL_HALF_TURN 3.14159265358979323846

typedef struct ntl_tile {
    const Std_MapTileset *tileset; /* NULL if the map has no such tile */
    const Std_MapTile *details;    /* may be NULL */
    const char *image;
    ntl_vec4 region;
} ntl_tile;

ntl_tile ntl_tile_of(const Std_MapContents *contents, uint32_t id);

/* The x, y, width and height of a tile's image, flipped, from its cell's top left corner. */
ntl_vec4 ntl_tile_box(const Std_MapContents *contents, const ntl_tile *tile, uint32_t flips);

/* The place of the first chunk that is not before that one. */
size_t ntl_chunk_search(const Std_MapLayer *layer, int32_t x, int32_t y);

/* The chunk's coordinate for a cell's. */
static inline int32_t ntl_chunk_of(int32_t cell)
{
    return (cell - (cell & (NTL_CHUNK_SIDE - 1))) / NTL_CHUNK_SIDE;
}

/* With the same result everywhere. */
ntl_vec2 ntl_turned(ntl_vec2 point, float angle);

static inline int ntl_order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

#endif
