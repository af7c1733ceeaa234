/* A map's tilesets, with their tiles' animations and collision shapes. */
#include "reader.h"

#include <math.h>
#include <stdlib.h>

enum {
    ELLIPSE_CORNERS = 16,
    MOST_FRAME_MILLISECONDS = 1 << 30
};

static ntl_list_vec2 corners_of(ntl_tiled_reader *reader, const Std_MapPlacement *object)
{
    bool is_round = object->Kind == Std_MapObjectKind_Ellipse;
    uint32_t count = is_round ? ELLIPSE_CORNERS : 4;
    ntl_vec2 *points = ntl_tiled_allocate(reader, count, sizeof *points);
    for (uint32_t i = 0; points && i < count; i++) {
        ntl_vec2 unit = {i == 1 || i == 2 ? 1.0F : -1.0F, i >= 2 ? 1.0F : -1.0F};
        if (is_round) {
            unit = ntl_turned((ntl_vec2){1, 0}, (float)(2 * NTL_HALF_TURN * i / count));
        }
        points[i] =
            (ntl_vec2){(unit.x + 1) * object->Size.x / 2, (unit.y + 1) * object->Size.y / 2};
    }
    return (ntl_list_vec2){.count = points ? count : 0, .items = points};
}

static void read_shape(ntl_tiled_reader *reader, const json_t *json, Std_MapTile *tile)
{
    Std_MapPlacement object = {0};
    if (json_object_get(json, "template")) {
        ntl_tiled_fail(reader, "a template as a collision shape is not supported; detach it");
    }
    ntl_tiled_read_geometry(reader, json, &object);
    ntl_tiled_read_properties(reader, json, &object.Properties);
    if (object.Kind == Std_MapObjectKind_Rectangle || object.Kind == Std_MapObjectKind_Ellipse) {
        object.Points = corners_of(reader, &object);
    }
    if (object.Points.count < 2 || !ntl_tiled_flag(reader, &object.Properties, "Solid", true)) {
        return;
    }
    for (size_t i = 0; i < object.Points.count; i++) {
        ntl_vec2 point = ntl_turned(object.Points.items[i], object.Angle);
        object.Points.items[i] =
            (ntl_vec2){object.Position.x + point.x, object.Position.y + point.y};
    }
    Std_MapTileShape *shape = ntl_tiled_append(reader, &tile->Shapes, sizeof *shape);
    if (shape) {
        shape->Points = object.Points;
        shape->Closed = object.Kind != Std_MapObjectKind_Polyline;
        shape->OneWay = ntl_tiled_flag(reader, &object.Properties, "OneWay", tile->OneWay);
    }
}

static void read_frames(ntl_tiled_reader *reader, const json_t *json, int32_t first,
                        Std_MapTile *tile)
{
    const json_t *frames = ntl_tiled_objects(reader, json, "animation");
    int32_t time = 0;
    for (size_t i = 0; i < json_array_size(frames) && !reader->failed; i++) {
        const json_t *frame = json_array_get(frames, i);
        int32_t id = ntl_tiled_integer(reader, frame, "tileid", 0, NTL_TILE_ID_BITS - first);
        time += ntl_tiled_integer(reader, frame, "duration", 0, MOST_FRAME_MILLISECONDS - time);
        Std_MapTileFrame *own = ntl_tiled_append(reader, &tile->Frames, sizeof *own);
        if (own) {
            *own = (Std_MapTileFrame){.Tile = first + id, .Until = time};
        }
    }
}

static void read_own_image(ntl_tiled_reader *reader, const json_t *json, Std_MapTile *tile)
{
    tile->Image = ntl_tiled_path(reader, ntl_tiled_string(reader, json, "image"));
    if (!tile->Image.count) {
        return;
    }
    bool is_part = json_object_get(json, "width") != NULL;
    const int32_t most = NTL_TILEMAP_MAX_TILE_SIZE;
    tile->Region.x = (float)ntl_tiled_integer(reader, json, "x", 0, most);
    tile->Region.y = (float)ntl_tiled_integer(reader, json, "y", 0, most);
    tile->Region.z =
        (float)ntl_tiled_integer(reader, json, is_part ? "width" : "imagewidth", 1, most);
    tile->Region.w =
        (float)ntl_tiled_integer(reader, json, is_part ? "height" : "imageheight", 1, most);
}

static void note_overhang(Std_MapContents *contents, const Std_MapTileset *tileset, float width,
                          float height)
{
    ntl_tile tile = {.tileset = tileset, .region = {0, 0, width, height}};
    for (uint32_t flips = 0; flips <= Std_TileFlip_Diagonal; flips++) {
        ntl_vec4 box = ntl_tile_box(contents, &tile, flips);
        float after =
            fmaxf(box.x + box.z - contents->TileSize.x, box.y + box.w - contents->TileSize.y);
        contents->Overhang = fmaxf(contents->Overhang, fmaxf(after, -fminf(box.x, box.y)));
    }
}

static void read_tile(ntl_tiled_reader *reader, const json_t *json, Std_MapTileset *tileset)
{
    Std_MapContents *contents = &reader->result.Contents;
    int32_t id = ntl_tiled_integer(reader, json, "id", 0, NTL_TILE_ID_BITS - tileset->First);
    /* Tiled keeps what it knew of tiles that a smaller image no longer has. */
    if (tileset->Image.count && id >= tileset->Count) {
        return;
    }
    ntl_tiled_enter(reader, "tile %d of '%s'", (int)id, ntl_text_of(&tileset->Name));
    Std_MapTile *tile = ntl_tiled_append(reader, &contents->Tiles, sizeof *tile);
    if (!tile) {
        return;
    }
    tile->Id = tileset->First + id;
    tile->Class = ntl_tiled_text(reader, ntl_tiled_class(reader, json));
    read_own_image(reader, json, tile);
    if (tile->Image.count) {
        note_overhang(contents, tileset, tile->Region.z, tile->Region.w);
    }
    /* The ids of a collection may have gaps. */
    tileset->Count = id < tileset->Count ? tileset->Count : id + 1;
    read_frames(reader, json, tileset->First, tile);
    ntl_tiled_read_properties(reader, json, &tile->Properties);
    tile->OneWay = ntl_tiled_flag(reader, &tile->Properties, "OneWay", false);
    const json_t *shapes =
        ntl_tiled_objects(reader, ntl_tiled_object(reader, json, "objectgroup"), "objects");
    for (size_t i = 0; i < json_array_size(shapes) && !reader->failed; i++) {
        read_shape(reader, json_array_get(shapes, i), tile);
    }
    tile->Solid =
        ntl_tiled_flag(reader, &tile->Properties, "Solid", tile->OneWay || tile->Shapes.count);
}

static ntl_vec2 read_anchor(ntl_tiled_reader *reader, const json_t *json)
{
    static const char *const names[] = {"unspecified", "topleft",     "top",   "topright",
                                        "left",        "center",      "right", "bottomleft",
                                        "bottom",      "bottomright", NULL};
    int choice = ntl_tiled_choice(reader, json, "objectalignment", names);
    int column = choice ? (choice - 1) % 3 : 0;
    int row = choice ? (choice - 1) / 3 : 2;
    return (ntl_vec2){(float)column / 2, (float)row / 2};
}

static void read_sheet(ntl_tiled_reader *reader, const json_t *json, Std_MapTileset *tileset)
{
    const int32_t most = NTL_TILEMAP_MAX_TILE_SIZE;
    tileset->TileSize.x = (float)ntl_tiled_integer(reader, json, "tilewidth", 1, most);
    tileset->TileSize.y = (float)ntl_tiled_integer(reader, json, "tileheight", 1, most);
    tileset->Margin = ntl_tiled_integer(reader, json, "margin", 0, most);
    tileset->Spacing = ntl_tiled_integer(reader, json, "spacing", 0, most);
    tileset->Columns = ntl_tiled_integer(reader, json, "columns", 1, NTL_TILEMAP_MAX_PIXELS);
    tileset->Count =
        ntl_tiled_integer(reader, json, "tilecount", 1, NTL_TILE_ID_BITS - tileset->First + 1);
    note_overhang(&reader->result.Contents, tileset, tileset->TileSize.x, tileset->TileSize.y);
}

static void read_tileset(ntl_tiled_reader *reader, const json_t *json, Std_MapTileset *tileset)
{
    static const char *const sizes[] = {"tile", "grid", NULL};
    static const char *const fills[] = {"stretch", NULL};
    tileset->Name = ntl_tiled_text(reader, ntl_tiled_string(reader, json, "name"));
    ntl_tiled_enter(reader, "tileset '%s'", tileset->Name.bytes);
    if (json_object_get(json, "transparentcolor")) {
        ntl_tiled_fail(reader,
                       "a transparent color is not supported; give the image an alpha channel");
    }
    tileset->FitsGrid = ntl_tiled_choice(reader, json, "tilerendersize", sizes) == 1;
    ntl_tiled_choice(reader, json, "fillmode", fills);
    tileset->Anchor = read_anchor(reader, json);
    tileset->Offset =
        ntl_tiled_pair(reader, ntl_tiled_object(reader, json, "tileoffset"), "x", "y", 0);
    tileset->Image = ntl_tiled_path(reader, ntl_tiled_string(reader, json, "image"));
    if (tileset->Image.count) {
        read_sheet(reader, json, tileset);
    }
    const json_t *tiles = ntl_tiled_objects(reader, json, "tiles");
    for (size_t i = 0; i < json_array_size(tiles) && !reader->failed; i++) {
        read_tile(reader, json_array_get(tiles, i), tileset);
    }
}

static int compare_tiles(const void *a, const void *b)
{
    return ntl_order_of(((const Std_MapTile *)a)->Id, ((const Std_MapTile *)b)->Id);
}

/* A tileset may have grown since the map was saved. The next one's ids then hide its last tiles. */
static void end_tileset(ntl_tiled_reader *reader, Std_MapTileset *tileset, size_t first_tile,
                        int32_t end)
{
    ntl_list_Std_MapTile *tiles = &reader->result.Contents.Tiles;
    if (tiles->count > first_tile) {
        qsort(tiles->items + first_tile, tiles->count - first_tile, sizeof *tiles->items,
              compare_tiles);
    }
    while (tiles->count > first_tile && tiles->items[tiles->count - 1].Id >= end) {
        tiles->items[--tiles->count] = (Std_MapTile){0};
    }
    for (size_t i = first_tile + 1; i < tiles->count; i++) {
        if (tiles->items[i].Id == tiles->items[i - 1].Id) {
            ntl_tiled_enter(reader, "tileset '%s'", ntl_text_of(&tileset->Name));
            ntl_tiled_fail(reader, "two tiles have the id %d",
                           (int)(tiles->items[i].Id - tileset->First));
        }
    }
    if (tileset->Count > end - tileset->First) {
        tileset->Count = end - tileset->First;
    }
}

void ntl_tiled_read_tilesets(ntl_tiled_reader *reader, const json_t *map)
{
    Std_MapContents *contents = &reader->result.Contents;
    const char *file = reader->file;
    const json_t *list = ntl_tiled_objects(reader, map, "tilesets");
    size_t count = json_array_size(list);
    if (count > NTL_TILEMAP_MAX_FILES) {
        ntl_tiled_fail(reader, "a map may have %d tilesets at most", NTL_TILEMAP_MAX_FILES);
    }
    for (size_t i = 0; i < count && !reader->failed; i++) {
        const json_t *json = json_array_get(list, i);
        ntl_tiled_enter(reader, "tileset %zu", i + 1);
        int32_t first = ntl_tiled_integer(reader, json, "firstgid", 1, NTL_TILE_ID_BITS);
        ntl_tiled_enter(reader, "tileset %zu", i + 2);
        int32_t end = i + 1 == count ? NTL_TILE_ID_BITS + 1
                                     : ntl_tiled_integer(reader, json_array_get(list, i + 1),
                                                         "firstgid", first, NTL_TILE_ID_BITS);
        ntl_tiled_enter(reader, "tileset %zu", i + 1);
        ntl_text source = ntl_tiled_path(reader, ntl_tiled_string(reader, json, "source"));
        if (source.count) {
            json = ntl_tiled_open(reader, source.bytes, "tileset");
            if (json && json_object_set_new(reader->first_ids, source.bytes, json_integer(first))) {
                ntl_tiled_fail(reader, "out of memory");
            }
        }
        Std_MapTileset *tileset = ntl_tiled_append(reader, &contents->Tilesets, sizeof *tileset);
        if (tileset && !reader->failed) {
            size_t first_tile = contents->Tiles.count;
            tileset->First = first;
            read_tileset(reader, json, tileset);
            end_tileset(reader, tileset, first_tile, end);
        }
        reader->file = file;
    }
}
