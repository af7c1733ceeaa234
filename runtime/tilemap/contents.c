#include "contents.h"

#include <ntl/math.h>

static const Std_MapTile *find_details(const Std_MapContents *contents, int32_t id)
{
    size_t low = 0;
    size_t high = contents->Tiles.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const Std_MapTile *tile = &contents->Tiles.items[middle];
        if (tile->Id == id) {
            return tile;
        }
        if (tile->Id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

static const Std_MapTileset *find_tileset(const Std_MapContents *contents, int32_t id)
{
    size_t low = 0;
    size_t high = contents->Tilesets.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (contents->Tilesets.items[middle].First <= id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const Std_MapTileset *tileset = low ? &contents->Tilesets.items[low - 1] : NULL;
    return tileset && (int64_t)id - tileset->First < tileset->Count ? tileset : NULL;
}

ntl_tile ntl_tile_of(const Std_MapContents *contents, uint32_t id)
{
    int32_t plain = (int32_t)(id & NTL_TILE_ID_BITS);
    const Std_MapTileset *tileset = plain ? find_tileset(contents, plain) : NULL;
    if (!tileset) {
        return (ntl_tile){0};
    }
    const Std_MapTile *details = find_details(contents, plain);
    if (details && details->Image.count) {
        return (ntl_tile){tileset, details, details->Image.bytes, details->Region};
    }
    if (!tileset->Image.count || tileset->Columns <= 0) {
        return (ntl_tile){0};
    }
    int64_t index = (int64_t)plain - tileset->First;
    int64_t column = index % tileset->Columns;
    int64_t row = index / tileset->Columns;
    ntl_vec2 size = tileset->TileSize;
    float margin = (float)tileset->Margin;
    float spacing = (float)tileset->Spacing;
    ntl_vec4 region = {margin + (float)column * (size.x + spacing),
                       margin + (float)row * (size.y + spacing), size.x, size.y};
    return (ntl_tile){tileset, details, tileset->Image.bytes, region};
}

ntl_vec4 ntl_tile_box(const Std_MapContents *contents, const ntl_tile *tile, uint32_t flips)
{
    ntl_vec2 size = {tile->region.z, tile->region.w};
    ntl_vec2 offset = tile->tileset->Offset;
    if (tile->tileset->FitsGrid) {
        offset.x *= contents->TileSize.x / size.x;
        offset.y *= contents->TileSize.y / size.y;
        size = contents->TileSize;
    }
    if (flips & Std_TileFlip_Diagonal) {
        size = (ntl_vec2){size.y, size.x};
    }
    /* It stands on the cell's bottom left corner. */
    return (ntl_vec4){offset.x, offset.y + contents->TileSize.y - size.y, size.x, size.y};
}

size_t ntl_chunk_search(const Std_MapLayer *layer, int32_t x, int32_t y)
{
    size_t low = 0;
    size_t high = layer->Chunks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const Std_MapChunk *chunk = &layer->Chunks.items[middle];
        if (chunk->Y < y || (chunk->Y == y && chunk->X < x)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

ntl_vec2 ntl_turned(ntl_vec2 point, float angle)
{
    if (angle == 0) {
        return point;
    }
    double sine = ntl_math_sin(angle);
    double cosine = ntl_math_cos(angle);
    return (ntl_vec2){(float)(point.x * cosine - point.y * sine),
                      (float)(point.x * sine + point.y * cosine)};
}
