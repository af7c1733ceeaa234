/* The objects of a map's layers, with what they inherit from templates and tiles. */
#include "reader.h"

#include <stdlib.h>
#include <string.h>

static void read_points(ntl_tiled_reader *reader, const json_t *list, Std_MapPlacement *object)
{
    size_t count = json_array_size(list);
    ntl_vec2 *points = ntl_tiled_allocate(reader, count, sizeof *points);
    for (size_t i = 0; points && i < count; i++) {
        points[i] = ntl_tiled_pair(reader, json_array_get(list, i), "x", "y", 0);
    }
    object->Points = (ntl_list_vec2){.count = points ? (uint32_t)count : 0, .items = points};
}

void ntl_tiled_read_geometry(ntl_tiled_reader *reader, const json_t *json, Std_MapPlacement *object)
{
    object->Position = ntl_tiled_pair(reader, json, "x", "y", 0);
    object->Size = ntl_tiled_pair(reader, json, "width", "height", 0);
    object->Angle = (float)(ntl_tiled_real(reader, json, "rotation", 0) * (NTL_HALF_TURN / 180));
    const json_t *polygon = ntl_tiled_objects(reader, json, "polygon");
    const json_t *polyline = ntl_tiled_objects(reader, json, "polyline");
    if (ntl_tiled_bool(reader, json, "capsule", false)) {
        ntl_tiled_fail(reader, "a capsule is not supported; use a rectangle or a polygon");
    } else if (polygon || polyline) {
        object->Kind = polygon ? Std_MapObjectKind_Polygon : Std_MapObjectKind_Polyline;
        read_points(reader, polygon ? polygon : polyline, object);
    } else if (json_object_get(json, "gid")) {
        object->Kind = Std_MapObjectKind_Tile;
    } else if (ntl_tiled_object(reader, json, "text")) {
        object->Kind = Std_MapObjectKind_Text;
    } else if (ntl_tiled_bool(reader, json, "point", false) ||
               (object->Size.x == 0 && object->Size.y == 0)) {
        object->Kind = Std_MapObjectKind_Point;
    } else {
        object->Kind = ntl_tiled_bool(reader, json, "ellipse", false) ? Std_MapObjectKind_Ellipse
                                                                      : Std_MapObjectKind_Rectangle;
    }
}

static uint32_t read_tile_id(ntl_tiled_reader *reader, const json_t *json)
{
    const json_t *value = json_object_get(json, "gid");
    double number = json_number_value(value);
    if (value && (number < 1 || number > UINT32_MAX || number != (double)(uint32_t)number)) {
        ntl_tiled_fail(reader, "\"gid\" is not a tile's id");
        return 0;
    }
    return (uint32_t)number;
}

/* A template counts its tile from a tileset of its own. */
static uint32_t read_template_tile(ntl_tiled_reader *reader, const json_t *template)
{
    uint32_t tile = read_tile_id(reader, ntl_tiled_object(reader, template, "object"));
    if (!tile) {
        return 0;
    }
    const json_t *tileset = ntl_tiled_object(reader, template, "tileset");
    int32_t theirs = ntl_tiled_integer(reader, tileset, "firstgid", 1, NTL_TILE_ID_BITS);
    ntl_text source = ntl_tiled_path(reader, ntl_tiled_string(reader, tileset, "source"));
    json_int_t ours = json_integer_value(json_object_get(reader->first_ids, source.bytes));
    if (!ours) {
        ntl_tiled_fail(reader, "the map does not have its tileset '%s'", source.bytes);
    }
    return tile - (uint32_t)theirs + (uint32_t)ours;
}

/* Returns a new object: the instance, with the template's values where it has none. */
static json_t *apply_template(ntl_tiled_reader *reader, json_t *json, Std_MapPlacement *object)
{
    static const char *const keys[] = {"name",    "type",     "class",   "width",    "height",
                                       "visible", "rotation", "ellipse", "point",    "capsule",
                                       "text",    "gid",      "polygon", "polyline", NULL};
    ntl_text file = ntl_tiled_path(reader, ntl_tiled_string(reader, json, "template"));
    if (!file.count) {
        return json_incref(json);
    }
    const char *map = reader->file;
    const json_t *template = ntl_tiled_open(reader, file.bytes, "template");
    const json_t *base = ntl_tiled_object(reader, template, "object");
    object->Tile = read_template_tile(reader, template);
    ntl_tiled_read_properties(reader, base, &object->Properties);
    reader->file = map;
    json_t *whole = json_copy(json);
    for (const char *const *key = keys; *key; key++) {
        json_t *value = json_object_get(base, *key);
        if (!whole ||
            (value && !json_object_get(json, *key) && json_object_set(whole, *key, value))) {
            ntl_tiled_fail(reader, "out of memory");
        }
    }
    return whole;
}

/* The object's own come later, and so override the tile's. */
static void inherit_from_tile(ntl_tiled_reader *reader, const Std_MapTile *tile,
                              Std_MapPlacement *object)
{
    if (!object->Class.count) {
        object->Class = ntl_tiled_text(reader, ntl_text_of(&tile->Class));
    }
    const ntl_list_Std_MapProperty lists[] = {tile->Properties, object->Properties};
    object->Properties = (ntl_list_Std_MapProperty){0};
    for (size_t i = 0; i < 2; i++) {
        for (size_t j = 0; j < lists[i].count && !reader->failed; j++) {
            const Std_MapProperty *from = &lists[i].items[j];
            Std_MapProperty *to = ntl_tiled_append(reader, &object->Properties, sizeof *to);
            if (to && ntl_tiled_spend(reader, 1, (size_t)from->Name.count + from->Text.count)) {
                *to = *from;
            }
        }
    }
}

/* Returns its middle, from the position that the file has. */
static ntl_vec2 take_tile(ntl_tiled_reader *reader, Std_MapPlacement *object)
{
    ntl_tile tile = ntl_tile_of(&reader->result.Contents, object->Tile);
    if (!tile.tileset) {
        ntl_tiled_fail(reader, "its tile %u is in no tileset",
                       (unsigned)(object->Tile & NTL_TILE_ID_BITS));
        return (ntl_vec2){0};
    }
    if (tile.details) {
        inherit_from_tile(reader, tile.details, object);
    }
    if (object->Size.x == 0 && object->Size.y == 0) {
        object->Size = (ntl_vec2){tile.region.z, tile.region.w};
    }
    ntl_vec2 anchor = tile.tileset->Anchor;
    ntl_vec2 offset = tile.tileset->Offset;
    return (ntl_vec2){(0.5F - anchor.x + offset.x / tile.region.z) * object->Size.x,
                      (0.5F - anchor.y + offset.y / tile.region.w) * object->Size.y};
}

static void add_property(ntl_tiled_reader *reader, Std_MapPlacement *object, const char *name,
                         const char *text, float number)
{
    Std_MapProperty *property = ntl_tiled_append(reader, &object->Properties, sizeof *property);
    if (property) {
        property->Name = ntl_tiled_text(reader, name);
        property->Text = ntl_tiled_text(reader, text ? text : "");
        property->Number = number;
        property->Kind = text ? Std_MapValueKind_Text : Std_MapValueKind_Real;
    }
}

/* Returns the point at which its Label is anchored. */
static ntl_vec2 take_text(ntl_tiled_reader *reader, const json_t *text, Std_MapPlacement *object)
{
    static const char *const across[] = {"left", "center", "right", NULL};
    static const char *const down[] = {"top", "center", "bottom", NULL};
    static const char *const aligns[] = {"Left", "Center", "Right"};
    static const char *const anchors[] = {"Top", "Middle", "Bottom"};
    int column = ntl_tiled_choice(reader, text, "halign", across);
    int row = ntl_tiled_choice(reader, text, "valign", down);
    const char *color = ntl_tiled_string(reader, text, "color");
    float wrap = ntl_tiled_bool(reader, text, "wrap", false) ? object->Size.x : 0;
    add_property(reader, object, "Label.Text", ntl_tiled_string(reader, text, "text"), 0);
    add_property(reader, object, "Label.Size", NULL, ntl_tiled_real(reader, text, "pixelsize", 16));
    add_property(reader, object, "Label.Color", *color ? color : "#000000", 0);
    add_property(reader, object, "Label.Wrap", NULL, wrap);
    add_property(reader, object, "Label.Align", aligns[column], 0);
    add_property(reader, object, "Label.Anchor", anchors[row], 0);
    return (ntl_vec2){object->Size.x * (float)column / 2, object->Size.y * (float)row / 2};
}

static void read_object(ntl_tiled_reader *reader, json_t *instance, const Std_MapLayer *layer,
                        Std_MapPlacement *object)
{
    ntl_tiled_enter(reader, "layer '%s'", ntl_text_of(&layer->Path));
    object->Id = ntl_tiled_integer(reader, instance, "id", 1, INT32_MAX);
    ntl_tiled_enter(reader, "object %d", (int)object->Id);
    json_t *json = apply_template(reader, instance, object);
    ntl_tiled_enter(reader, "object %d", (int)object->Id);
    object->Name = ntl_tiled_text(reader, ntl_tiled_string(reader, json, "name"));
    object->Class = ntl_tiled_text(reader, ntl_tiled_class(reader, json));
    object->Visible = ntl_tiled_bool(reader, json, "visible", true);
    object->Layer = (int32_t)reader->result.Contents.Layers.count;
    if (json_object_get(instance, "gid")) {
        object->Tile = read_tile_id(reader, instance);
    }
    ntl_tiled_read_geometry(reader, json, object);
    ntl_vec2 origin = {0};
    if (object->Kind == Std_MapObjectKind_Text) {
        origin = take_text(reader, json_object_get(json, "text"), object);
    }
    ntl_tiled_read_properties(reader, json, &object->Properties);
    if (object->Kind == Std_MapObjectKind_Tile) {
        origin = take_tile(reader, object);
    } else if (object->Kind == Std_MapObjectKind_Rectangle ||
               object->Kind == Std_MapObjectKind_Ellipse) {
        origin = (ntl_vec2){object->Size.x / 2, object->Size.y / 2};
    }
    origin = ntl_turned(origin, object->Angle);
    object->Position.x += layer->Offset.x + origin.x;
    object->Position.y += layer->Offset.y + origin.y;

    bool is_plain = !object->Class.count;
    object->OneWay =
        ntl_tiled_flag(reader, &object->Properties, "OneWay", is_plain && layer->OneWay);
    object->Solid =
        ntl_tiled_flag(reader, &object->Properties, "Solid",
                       object->OneWay || (is_plain && layer->Solidity == Std_MapSolidity_All));
    reader->has_actors |= !is_plain;
    json_decref(json);
}

typedef struct ranked {
    float y;
    uint32_t place;
} ranked;

static int compare_ranks(const void *a, const void *b)
{
    const ranked *first = a;
    const ranked *second = b;
    int order = (first->y > second->y) - (first->y < second->y);
    return order ? order : ntl_order_of(first->place, second->place);
}

void ntl_tiled_read_objects(ntl_tiled_reader *reader, const json_t *json, const Std_MapLayer *layer)
{
    static const char *const orders[] = {"topdown", "index", NULL};
    bool is_by_index = ntl_tiled_choice(reader, json, "draworder", orders) == 1;
    const json_t *list = ntl_tiled_objects(reader, json, "objects");
    ntl_list_Std_MapPlacement *objects = &reader->result.Objects;
    size_t count = json_array_size(list);
    if (count > NTL_TILEMAP_MAX_OBJECTS - objects->count) {
        ntl_tiled_fail(reader, "a map may have %d objects at most", NTL_TILEMAP_MAX_OBJECTS);
    }
    ranked *ranks = ntl_tiled_allocate(reader, count, sizeof *ranks);
    for (size_t i = 0; ranks && i < count && !reader->failed; i++) {
        json_t *item = json_array_get(list, i);
        ranks[i] = (ranked){is_by_index ? 0 : ntl_tiled_real(reader, item, "y", 0), objects->count};
        Std_MapPlacement *object = ntl_tiled_append(reader, objects, sizeof *object);
        if (object) {
            read_object(reader, item, layer, object);
        }
    }
    if (ranks && !reader->failed) {
        qsort(ranks, count, sizeof *ranks, compare_ranks);
        for (size_t i = 0; i < count; i++) {
            objects->items[ranks[i].place].Order = (int32_t)i;
        }
    }
}

static int compare_ids(const void *a, const void *b)
{
    return ntl_order_of(((const Std_MapPlacement *)a)->Id, ((const Std_MapPlacement *)b)->Id);
}

void ntl_tiled_finish_objects(ntl_tiled_reader *reader)
{
    ntl_list_Std_MapPlacement *objects = &reader->result.Objects;
    if (objects->count) {
        qsort(objects->items, objects->count, sizeof *objects->items, compare_ids);
    }
    reader->place[0] = '\0';
    for (size_t i = 1; i < objects->count; i++) {
        if (objects->items[i].Id == objects->items[i - 1].Id) {
            ntl_tiled_fail(reader, "two objects have the id %d", (int)objects->items[i].Id);
        }
    }
}
