/* Going through what a view shows of each map, at a cost that follows the view. */
#include "state.h"

#include <math.h>
#include <stdlib.h>

/* A tile object that can be seen. */
typedef struct shown_object {
    const Std_MapObject *object;
    size_t place; /* in visiting order */
    ntl_tile tile;
    ntl_tilemap_plane plane;
} shown_object;

typedef struct canvas {
    const ntl_tilemap_painter *painter;
    const Std_MapContents *contents;
    double milliseconds;
    size_t cells;
    shown_object *objects;
    size_t count, capacity;
} canvas;

/* Cells, with both ends. */
typedef struct range {
    int32_t first, last;
} range;

static ntl_tile present_frame(const canvas *self, uint32_t id)
{
    ntl_tile tile = ntl_tile_of(self->contents, id);
    size_t count = tile.details ? tile.details->Frames.count : 0;
    const Std_MapTileFrame *frames = count ? tile.details->Frames.items : NULL;
    if (!count) {
        return tile;
    }
    double length = frames[count - 1].Until;
    double time = length > 0 ? fmod(self->milliseconds, length) : -1;
    size_t frame = 0;
    while (frame + 1 < count && frames[frame].Until <= time) {
        frame++;
    }
    return ntl_tile_of(self->contents, (uint32_t)frames[frame].Tile);
}

static void paint_tile(const canvas *self, const ntl_tile *tile, uint32_t flips, ntl_vec4 box)
{
    bool across = flips & Std_TileFlip_X;
    bool down = flips & Std_TileFlip_Y;
    bool turned = flips & Std_TileFlip_Diagonal;
    /* Swapping x and y is a flip of y and then a quarter turn. */
    const ntl_tilemap_quad quad = {.image = tile->image,
                                   .region = tile->region,
                                   .center = {box.x + box.z / 2, box.y + box.w / 2},
                                   .size =
                                       turned ? (ntl_vec2){box.w, box.z} : (ntl_vec2){box.z, box.w},
                                   .flip_x = turned ? down : across,
                                   .flip_y = turned ? !across : down,
                                   .turned = turned};
    self->painter->paint(self->painter->user, &quad);
}

static bool overlaps(ntl_vec4 a, ntl_vec4 b)
{
    return a.x < b.x + b.z && b.x < a.x + a.z && a.y < b.y + b.w && b.y < a.y + a.w;
}

static int32_t cell_at(float position, float size)
{
    const float most = NTL_TILEMAP_MAX_COORDINATE;
    return (int32_t)fminf(fmaxf(floorf(position / size), -most), most);
}

static range cells_in(float start, float length, float size, float overhang)
{
    return (range){cell_at(start - overhang, size), cell_at(start + length + overhang, size)};
}

static range within_chunk(range cells, int32_t chunk)
{
    int32_t first = chunk * NTL_CHUNK_SIDE;
    int32_t last = first + NTL_CHUNK_SIDE - 1;
    return (range){cells.first > first ? cells.first : first,
                   cells.last < last ? cells.last : last};
}

static void paint_row(canvas *self, const Std_MapChunk *chunk, range columns, int32_t y,
                      ntl_vec4 view)
{
    const Std_MapContents *contents = self->contents;
    const int32_t last = NTL_CHUNK_SIDE - 1;
    if (chunk->X < ntl_chunk_of(columns.first) || chunk->X > ntl_chunk_of(columns.last)) {
        return;
    }
    columns = within_chunk(columns, chunk->X);
    for (int32_t i = 0; i <= columns.last - columns.first; i++) {
        int32_t x = contents->DrawsLeftward ? columns.last - i : columns.first + i;
        uint32_t cell = chunk->Cells[(y & last) * NTL_CHUNK_SIDE + (x & last)];
        self->cells++;
        ntl_tile tile = cell ? present_frame(self, cell) : (ntl_tile){0};
        if (tile.tileset) {
            ntl_vec4 box = ntl_tile_box(contents, &tile, cell >> NTL_TILE_FLIP_SHIFT);
            box.x += (float)x * contents->TileSize.x;
            box.y += (float)y * contents->TileSize.y;
            if (overlaps(box, view)) {
                paint_tile(self, &tile, cell >> NTL_TILE_FLIP_SHIFT, box);
            }
        }
    }
}

/* One row of chunks, a row of cells at a time, since tiles may overlap. */
static void paint_band(canvas *self, const Std_MapLayer *layer, int32_t band, range columns,
                       range rows, ntl_vec4 view)
{
    size_t begin = ntl_chunk_search(layer, ntl_chunk_of(columns.first), band);
    size_t end = ntl_chunk_search(layer, ntl_chunk_of(columns.last) + 1, band);
    rows = within_chunk(rows, band);
    for (int32_t i = 0; i <= rows.last - rows.first; i++) {
        int32_t y = self->contents->DrawsUpward ? rows.last - i : rows.first + i;
        for (size_t j = begin; j < end; j++) {
            size_t place = self->contents->DrawsLeftward ? end - 1 - (j - begin) : j;
            paint_row(self, &layer->Chunks.items[place], columns, y, view);
        }
    }
}

static void paint_cells(canvas *self, const Std_MapLayer *layer, ntl_vec4 view)
{
    const Std_MapContents *contents = self->contents;
    range columns = cells_in(view.x, view.z, contents->TileSize.x, contents->Overhang);
    range rows = cells_in(view.y, view.w, contents->TileSize.y, contents->Overhang);
    range bands = {ntl_chunk_of(rows.first), ntl_chunk_of(rows.last)};
    /* It goes only to bands that have chunks, however much the view takes in. */
    while (bands.first <= bands.last) {
        size_t place = contents->DrawsUpward
                           ? ntl_chunk_search(layer, INT32_MIN, bands.last + 1) - 1
                           : ntl_chunk_search(layer, INT32_MIN, bands.first);
        int32_t band = place < layer->Chunks.count ? layer->Chunks.items[place].Y : INT32_MAX;
        if (band < bands.first || band > bands.last) {
            return;
        }
        paint_band(self, layer, band, columns, rows, view);
        bands =
            contents->DrawsUpward ? (range){bands.first, band - 1} : (range){band + 1, bands.last};
    }
}

static ntl_tilemap_plane plane_of(const Std_TileMap *map, const Std_Transform *transform,
                                  const Std_MapLayer *layer)
{
    ntl_vec2 corner = transform->Position;
    ntl_vec2 offset = ntl_turned(layer->Offset, transform->Angle);
    ntl_vec2 origin = ntl_turned(map->Contents.ParallaxOrigin, transform->Angle);
    ntl_vec4 tint = map->Tint;
    return (ntl_tilemap_plane){.layer = (int32_t)((uint32_t)map->Layer + (uint32_t)layer->Layer),
                               .on_screen = map->OnScreen,
                               .order_by_y = layer->OrderByY,
                               .position = {corner.x + offset.x, corner.y + offset.y},
                               .angle = transform->Angle,
                               .parallax = layer->Parallax,
                               .parallax_origin = {corner.x + origin.x, corner.y + origin.y},
                               .tint = {tint.x * layer->Tint.x, tint.y * layer->Tint.y,
                                        tint.z * layer->Tint.z, tint.w * layer->Tint.w}};
}

static ntl_vec4 box_of(const Std_MapObject *object)
{
    return (ntl_vec4){-object->Size.x / 2, -object->Size.y / 2, object->Size.x, object->Size.y};
}

static void paint_layer(canvas *self, const Std_MapLayer *layer, const ntl_tilemap_plane *plane)
{
    const ntl_tilemap_painter *painter = self->painter;
    ntl_vec4 view = painter->view(painter->user, plane);
    painter->begin(painter->user, plane);
    if (layer->Image.count) {
        painter->paint(painter->user, &(ntl_tilemap_quad){.image = layer->Image.bytes,
                                                          .repeat_x = layer->RepeatX,
                                                          .repeat_y = layer->RepeatY});
    } else {
        paint_cells(self, layer, view);
    }
}

static void paint_map(canvas *self, ntl_entity entity, const Std_TileMap *map,
                      const Std_Transform *transform)
{
    self->contents = &map->Contents;
    size_t next = 0;
    while (next < self->count && self->objects[next].object->Map != entity) {
        next++;
    }
    for (uint32_t i = 0; map->Visible && i < map->Contents.Layers.count; i++) {
        const Std_MapLayer *layer = &map->Contents.Layers.items[i];
        if (layer->Visible && (layer->Chunks.count || layer->Image.count)) {
            ntl_tilemap_plane plane = plane_of(map, transform, layer);
            plane.entity = entity;
            plane.index = i + 1;
            paint_layer(self, layer, &plane);
        }
        for (; next < self->count; next++) {
            const shown_object *own = &self->objects[next];
            if (own->object->Map != entity || (uint32_t)own->object->Layer != i + 1) {
                break;
            }
            self->painter->begin(self->painter->user, &own->plane);
            paint_tile(self, &own->tile, own->object->Flips, box_of(own->object));
        }
    }
}

static void keep_object(canvas *self, const shown_object *own)
{
    if (self->count == self->capacity) {
        size_t capacity = self->capacity ? 2 * self->capacity : 32;
        shown_object *more = realloc(self->objects, capacity * sizeof *more);
        if (!more) {
            return;
        }
        self->objects = more;
        self->capacity = capacity;
    }
    self->objects[self->count++] = *own;
}

static void find_object(canvas *self, ntl_context *context, const ntl_tiled_ids *ids,
                        ntl_entity entity, const Std_MapObject *object)
{
    const Std_TileMap *map = ntl_context_peek(context, object->Map, ids->map);
    if (!map || object->Layer < 1 || (uint32_t)object->Layer > map->Contents.Layers.count ||
        (ids->sprite && ntl_context_peek(context, entity, ids->sprite))) {
        return;
    }
    const Std_MapLayer *layer = &map->Contents.Layers.items[object->Layer - 1];
    const Std_Transform *own = ntl_context_peek(context, entity, ids->transform);
    ntl_tilemap_plane plane =
        plane_of(map, ntl_context_peek(context, object->Map, ids->transform), layer);
    plane.entity = entity;
    plane.position = own->Position;
    plane.angle = own->Angle;
    if (layer->Visible &&
        overlaps(box_of(object), self->painter->view(self->painter->user, &plane))) {
        self->contents = &map->Contents;
        ntl_tile tile = present_frame(self, (uint32_t)object->Tile);
        if (tile.tileset) {
            keep_object(self, &(shown_object){object, self->count, tile, plane});
        }
    }
}

static int compare_objects(const void *a, const void *b)
{
    const shown_object *first = a;
    const shown_object *second = b;
    int order = ntl_order_of((int64_t)first->object->Map, (int64_t)second->object->Map);
    order = order ? order : ntl_order_of(first->object->Layer, second->object->Layer);
    order = order ? order : ntl_order_of(first->object->Order, second->object->Order);
    return order ? order : ntl_order_of((int64_t)first->place, (int64_t)second->place);
}

size_t ntl_tilemap_paint(ntl_context *context, const ntl_tilemap_painter *painter)
{
    const ntl_tiled_state *state = ntl_tiled_state_of(context);
    if (!state || state->mismatch || !painter || !painter->view || !painter->begin ||
        !painter->paint) {
        return 0;
    }
    const ntl_tiled_ids *ids = &state->ids;
    /* A tick's length is rounded, so a frame counts as over a little early. */
    canvas self = {.painter = painter, .milliseconds = ntl_context_now(context) * 1000 + 0.01};
    ntl_query query;
    ntl_query_begin(&query, context, &ids->object, 1);
    for (ntl_entity entity; (entity = ntl_query_next(&query));) {
        const Std_MapObject *object = query.columns[0];
        if (object->Tile && object->Visible) {
            find_object(&self, context, ids, entity, object);
        }
    }
    if (self.count) {
        qsort(self.objects, self.count, sizeof *self.objects, compare_objects);
    }
    ntl_query_begin(&query, context, &ids->map, 1);
    for (ntl_entity entity; (entity = ntl_query_next(&query));) {
        paint_map(&self, entity, query.columns[0],
                  ntl_context_peek(context, entity, ids->transform));
    }
    free(self.objects);
    return self.cells;
}
