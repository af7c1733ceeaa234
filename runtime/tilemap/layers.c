/* A map and its layers. Groups are dissolved into the layers that they hold. */
#include "reader.h"

#include <math.h>
#include <string.h>

enum {
    GROUP = Std_MapLayerKind_Image + 1,
    MOST_DRAWING_LAYER = 1 << 20,
    AUTOMATIC_LAYER = INT32_MIN
};

static void read_look(ntl_tiled_reader *reader, const json_t *json, const Std_MapLayer *group,
                      Std_MapLayer *layer)
{
    static const char *const modes[] = {"normal", NULL};
    ntl_tiled_choice(reader, json, "mode", modes);
    ntl_vec2 offset = ntl_tiled_pair(reader, json, "offsetx", "offsety", 0);
    ntl_vec2 parallax = ntl_tiled_pair(reader, json, "parallaxx", "parallaxy", 1);
    ntl_vec4 tint = ntl_tiled_color(reader, json, "tintcolor", (ntl_vec4){1, 1, 1, 1});
    float opacity = fminf(fmaxf(ntl_tiled_real(reader, json, "opacity", 1), 0), 1);
    layer->Visible = ntl_tiled_bool(reader, json, "visible", true) && group->Visible;
    layer->Offset = (ntl_vec2){group->Offset.x + offset.x, group->Offset.y + offset.y};
    layer->Parallax = (ntl_vec2){group->Parallax.x * parallax.x, group->Parallax.y * parallax.y};
    layer->Tint = (ntl_vec4){group->Tint.x * tint.x, group->Tint.y * tint.y, group->Tint.z * tint.z,
                             group->Tint.w * tint.w * opacity};
    if (fmaxf(fabsf(layer->Parallax.x), fabsf(layer->Parallax.y)) > NTL_TILEMAP_MAX_PIXELS) {
        ntl_tiled_fail(reader, "with that of its groups, its parallax is out of range");
    }
}

static void read_settings(ntl_tiled_reader *reader, const Std_MapLayer *group, Std_MapLayer *layer)
{
    const ntl_list_Std_MapProperty *list = &layer->Properties;
    const Std_MapProperty *solid = ntl_tiled_setting(reader, list, "Solid", Std_MapValueKind_Bool);
    const Std_MapProperty *number =
        ntl_tiled_setting(reader, list, "Layer", Std_MapValueKind_Integer);
    layer->OrderByY = ntl_tiled_flag(reader, list, "OrderByY", group->OrderByY);
    layer->OneWay = ntl_tiled_flag(reader, list, "OneWay", group->OneWay);
    layer->Solidity = layer->OneWay && !group->OneWay ? Std_MapSolidity_All : group->Solidity;
    if (solid) {
        layer->Solidity = solid->Number != 0 ? Std_MapSolidity_All : Std_MapSolidity_None;
    }
    if (number && fabs(number->Number) > MOST_DRAWING_LAYER) {
        ntl_tiled_fail(reader, "the property 'Layer' must lie within %d of 0", MOST_DRAWING_LAYER);
    } else {
        layer->Layer = number ? (int32_t)number->Number : group->Layer;
    }
}

static void add_layer(ntl_tiled_reader *reader, const json_t *json, const Std_MapLayer *settings)
{
    Std_MapLayer *layer = ntl_tiled_append(reader, &reader->result.Contents.Layers, sizeof *layer);
    if (!layer) {
        return;
    }
    *layer = *settings;
    if (layer->Layer == AUTOMATIC_LAYER) {
        layer->Layer = reader->has_actors && !layer->OrderByY;
    }
    /* What scrolls at another speed is not where its outline would be. */
    if (layer->Solidity == Std_MapSolidity_Marked &&
        (layer->Parallax.x != 1 || layer->Parallax.y != 1)) {
        layer->Solidity = Std_MapSolidity_None;
    }
    if (layer->Kind == Std_MapLayerKind_Tiles) {
        ntl_tiled_read_cells(reader, json, layer);
    } else if (layer->Kind == Std_MapLayerKind_Objects) {
        ntl_tiled_read_objects(reader, json, layer);
    } else if (json_object_get(json, "transparentcolor")) {
        ntl_tiled_fail(reader,
                       "a transparent color is not supported; give the image an alpha channel");
    } else {
        layer->Image = ntl_tiled_path(reader, ntl_tiled_string(reader, json, "image"));
        layer->RepeatX = ntl_tiled_bool(reader, json, "repeatx", false);
        layer->RepeatY = ntl_tiled_bool(reader, json, "repeaty", false);
    }
}

static void read_layers(ntl_tiled_reader *reader, const json_t *owner, const Std_MapLayer *group,
                        int depth)
{
    static const char *const kinds[] = {"tilelayer", "objectgroup", "imagelayer", "group", NULL};
    const json_t *list = ntl_tiled_objects(reader, owner, "layers");
    if (depth > NTL_TILEMAP_MAX_DEPTH) {
        ntl_tiled_fail(reader, "groups are more than %d deep", NTL_TILEMAP_MAX_DEPTH);
    }
    for (size_t i = 0; i < json_array_size(list) && !reader->failed; i++) {
        const json_t *json = json_array_get(list, i);
        Std_MapLayer layer = {.Name =
                                  ntl_tiled_text(reader, ntl_tiled_string(reader, json, "name"))};
        layer.Path =
            ntl_tiled_join(reader, ntl_text_of(&group->Path), depth ? "/" : "", layer.Name.bytes);
        ntl_tiled_enter(reader, "layer '%s'", layer.Path.bytes);
        if (++reader->layers > NTL_TILEMAP_MAX_LAYERS) {
            ntl_tiled_fail(reader, "a map may have %d layers at most", NTL_TILEMAP_MAX_LAYERS);
        }
        layer.Id = ntl_tiled_integer(reader, json, "id", 0, INT32_MAX);
        layer.Id = layer.Id ? layer.Id : -(int32_t)reader->layers;
        ntl_tiled_read_properties(reader, json, &layer.Properties);
        read_look(reader, json, group, &layer);
        read_settings(reader, group, &layer);
        int kind = ntl_tiled_choice(reader, json, "type", kinds);
        if (kind == GROUP) {
            read_layers(reader, json, &layer, depth + 1);
        } else {
            layer.Kind = kind;
            add_layer(reader, json, &layer);
        }
    }
}

static ntl_vec4 bounds_of_tiles(const Std_MapContents *contents)
{
    ntl_vec2 size = contents->TileSize;
    ntl_vec2 low = {INFINITY, INFINITY};
    ntl_vec2 high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < contents->Layers.count; i++) {
        const Std_MapLayer *layer = &contents->Layers.items[i];
        for (size_t j = 0; j < layer->Chunks.count; j++) {
            const Std_MapChunk *chunk = &layer->Chunks.items[j];
            for (int32_t cell = 0; cell < NTL_CHUNK_SIDE * NTL_CHUNK_SIDE; cell++) {
                int32_t x = chunk->X * NTL_CHUNK_SIDE + cell % NTL_CHUNK_SIDE;
                int32_t y = chunk->Y * NTL_CHUNK_SIDE + cell / NTL_CHUNK_SIDE;
                if (chunk->Cells[cell]) {
                    low = (ntl_vec2){fminf(low.x, (float)x), fminf(low.y, (float)y)};
                    high = (ntl_vec2){fmaxf(high.x, (float)x + 1), fmaxf(high.y, (float)y + 1)};
                }
            }
        }
    }
    return low.x > high.x ? (ntl_vec4){0}
                          : (ntl_vec4){low.x * size.x, low.y * size.y, (high.x - low.x) * size.x,
                                       (high.y - low.y) * size.y};
}

static void read_map(ntl_tiled_reader *reader, const json_t *map)
{
    static const char *const orientations[] = {"orthogonal", NULL};
    static const char *const orders[] = {"right-down", "right-up", "left-down", "left-up", NULL};
    Std_MapContents *contents = &reader->result.Contents;
    ntl_tiled_choice(reader, map, "orientation", orientations);
    int order = ntl_tiled_choice(reader, map, "renderorder", orders);
    contents->DrawsUpward = order % 2 == 1;
    contents->DrawsLeftward = order >= 2;
    ntl_vec2 *size = &contents->TileSize;
    size->x = (float)ntl_tiled_integer(reader, map, "tilewidth", 1, NTL_TILEMAP_MAX_TILE_SIZE);
    size->y = (float)ntl_tiled_integer(reader, map, "tileheight", 1, NTL_TILEMAP_MAX_TILE_SIZE);
    int32_t width = ntl_tiled_integer(reader, map, "width", 0, NTL_TILEMAP_MAX_COORDINATE);
    int32_t height = ntl_tiled_integer(reader, map, "height", 0, NTL_TILEMAP_MAX_COORDINATE);
    bool is_infinite = ntl_tiled_bool(reader, map, "infinite", false);
    contents->Background = ntl_tiled_color(reader, map, "backgroundcolor", (ntl_vec4){0});
    contents->ParallaxOrigin = ntl_tiled_pair(reader, map, "parallaxoriginx", "parallaxoriginy", 0);
    ntl_tiled_read_properties(reader, map, &contents->Properties);
    ntl_tiled_read_tilesets(reader, map);

    const Std_MapLayer top = {
        .Visible = true, .Layer = AUTOMATIC_LAYER, .Parallax = {1, 1}, .Tint = {1, 1, 1, 1}};
    reader->place[0] = '\0';
    read_layers(reader, map, &top, 0);
    ntl_tiled_finish_objects(reader);
    contents->Bounds = is_infinite
                           ? bounds_of_tiles(contents)
                           : (ntl_vec4){0, 0, (float)width * size->x, (float)height * size->y};
}

void ntl_tiled_read(ntl_tiled_reader *reader, const char *file)
{
    reader->file = "TileMap.File";
    reader->documents = json_object();
    reader->first_ids = json_object();
    const json_t *map =
        *file ? ntl_tiled_open(reader, ntl_tiled_path(reader, file).bytes, "map") : NULL;
    if (map) {
        read_map(reader, map);
    }
    if (reader->failed) {
        reader->result = (Std_MapReading){
            .Error = {.count = (uint32_t)strlen(reader->error), .bytes = reader->error},
            .Sources = reader->result.Sources};
    }
}
