#include "collections.h"

#include "schema/opened.h"

#include <ntl/body_growing.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Makes `to` the place of `count` values that lie outside. False if there are none, or no room. */
static bool go_outside(scene_reader *reader, scene_target *to, const ntl_type *type, size_t count)
{
    bool had_room = reader->outside_bytes <= NTL_SCENE_MAX_FIELD_BYTES;
    reader->outside_bytes += had_room ? (uint64_t)count * type->size : 0;
    if (reader->outside_bytes > NTL_SCENE_MAX_FIELD_BYTES) {
        if (had_room) {
            ntl_scene_report(reader->report, NTL_LIMIT,
                             ": a scene's lists, maps and messages take up to %d bytes",
                             NTL_SCENE_MAX_FIELD_BYTES);
        }
        return false;
    }
    to->bytes = count ? ntl_scene_allocate(&reader->arena, count * type->size) : NULL;
    to->is_outside = true;
    return to->bytes != NULL;
}

static void read_items(scene_reader *reader, scene_target to, const ntl_type *type,
                       const json_t *array)
{
    bool is_list = type->kind == NTL_KIND_LIST;
    size_t count = json_array_size(array);
    if (!json_is_array(array)) {
        ntl_scene_expect(reader, to.place, "an array", array);
    } else if (type->kind == NTL_KIND_GROWING_LIST) {
        ntl_growing *list = (void *)to.bytes;
        count = go_outside(reader, &to, type->element, count) ? count : 0;
        *list = (ntl_growing){(uint32_t)count, .items = count ? to.bytes : NULL};
    } else if (is_list ? count > type->count : count != type->count) {
        ntl_scene_error_at(reader, to.place, "%s holds %s %" PRIu32 " item%s, not %zu", type->name,
                           is_list ? "up to" : "exactly", type->count, type->count == 1 ? "" : "s",
                           count);
        count = count < type->count ? count : type->count;
    }
    if (is_list) {
        *(uint32_t *)to.bytes = (uint32_t)count;
    }
    for (size_t i = 0; i < count; i++) {
        scene_place place = {to.place, .index = i};
        ntl_scene_read_value(
            reader, ntl_scene_inside(to, &place, type->items_offset + i * type->element->size),
            type->element, json_array_get(array, i));
    }
}

/* The bytes are zero. */
static void set_default(const ntl_type *type, unsigned char *bytes)
{
    if (type->kind == NTL_KIND_STRUCT) {
        memcpy(bytes, type->defaults, type->size);
    } else if (type->kind == NTL_KIND_ENUM) {
        memcpy(bytes, &type->members[0].value, type->size);
    }
    for (size_t i = 0; type->kind == NTL_KIND_ARRAY && i < type->count; i++) {
        set_default(type->element, bytes + i * type->element->size);
    }
}

/* Members that are left out get the default of the items' type. */
static void read_by_members(scene_reader *reader, scene_target to, const ntl_type *type,
                            json_t *object)
{
    const ntl_type *element = type->element;
    bool *is_given = ntl_scene_allocate(&reader->arena, type->count * sizeof(bool));
    if (!json_is_object(object)) {
        ntl_scene_error_at(reader, to.place, "expected an object, as in {\"%s\": ...}, not %s",
                           type->members[0].name, ntl_scene_describe(object));
    }
    if (!is_given) {
        return;
    }
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        scene_place place = {to.place, .key = key};
        int32_t member = 0;
        size_t errors = reader->report->count;
        ntl_scene_read_key(reader, (scene_target){&place, .bytes = (void *)&member}, type->index);
        size_t i = 0;
        while (i < type->count && type->members[i].value != member) {
            i++;
        }
        if (errors != reader->report->count || i == type->count) {
            continue;
        }
        if (is_given[i]) {
            ntl_scene_error_at(reader, &place, "an earlier key names %s too",
                               type->members[i].name);
            continue;
        }
        is_given[i] = true;
        ntl_scene_read_value(reader, ntl_scene_inside(to, &place, i * element->size), element,
                             value);
    }
    for (size_t i = 0; i < type->count; i++) {
        if (!is_given[i]) {
            set_default(element, to.bytes + i * element->size);
        }
    }
}

typedef struct spelled_key {
    uint64_t bits;
    size_t position;
    const char *text;
} spelled_key;

static int compare_keys(const void *left, const void *right)
{
    const spelled_key *a = left;
    const spelled_key *b = right;
    if (a->bits != b->bits) {
        return a->bits < b->bits ? -1 : 1;
    }
    return (a->position > b->position) - (a->position < b->position);
}

/* JSON's keys differ, but two paths may lead to one entity, and two names to one member. */
static void check_keys(scene_reader *reader, const scene_place *map, spelled_key *keys,
                       size_t count)
{
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < count; i++) {
        if (keys[i].bits == keys[i - 1].bits) {
            ntl_scene_error_at(reader, &(scene_place){map, .key = keys[i].text},
                               "this key is also given as '%s'",
                               ntl_scene_quote(keys[i - 1].text, SIZE_MAX).text);
        }
    }
}

static void read_map(scene_reader *reader, scene_target to, const ntl_type *type, json_t *object)
{
    const ntl_field *fields = type->element->fields;
    const ntl_type *key_type = fields[0].type;
    ntl_growing *map = (void *)to.bytes;
    size_t count = json_object_size(object);
    if (!json_is_object(object)) {
        ntl_scene_expect(reader, to.place, "an object", object);
    }
    spelled_key *keys = count ? ntl_scene_allocate(&reader->arena, count * sizeof *keys) : NULL;
    if (!keys || !go_outside(reader, &to, type->element, count)) {
        return;
    }
    map->items = to.bytes;
    bool is_text = key_type->kind == NTL_KIND_STRING || key_type->grows;
    size_t key_count = 0;
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        scene_place place = {to.place, .key = key};
        scene_target entry =
            ntl_scene_inside(to, &place, (size_t)map->count++ * type->element->size);
        size_t errors = reader->report->count;
        ntl_scene_read_key(reader, entry, key_type);
        if (!is_text && errors == reader->report->count) {
            keys[key_count++] =
                (spelled_key){ntl_map_key_bits(entry.bytes, key_type->size), map->count, key};
        }
        entry.is_families = to.is_families || fields[1].families;
        ntl_scene_read_value(reader, ntl_scene_inside(entry, &place, fields[1].offset),
                             fields[1].type, value);
    }
    check_keys(reader, to.place, keys, key_count);
}

static ntl_id find_message(scene_reader *reader, const scene_place *place, const char *name)
{
    const ntl_type *type;
    for (ntl_id id = NTL_FIRST_DECLARED_MESSAGE; (type = ntl_type_of(reader->schema, id)); id++) {
        const char *const *former = type->former_names;
        for (const char *own = type->name; own; own = former ? *former++ : NULL) {
            if (strcmp(own, name) == 0 && !ntl_is_removed_name(type->name)) {
                return id;
            }
        }
    }
    ntl_spelling guess = ntl_scene_guess(reader->report, name, SIZE_MAX);
    ntl_scene_offer_all(&guess, reader->schema, NTL_FIRST_DECLARED_MESSAGE);
    ntl_scene_error_at(reader, place, "the game declares no message '%s'%s",
                       ntl_scene_quote(name, SIZE_MAX).text, ntl_spelling_suggest(&guess, "").text);
    return 0;
}

static void read_message(scene_reader *reader, scene_target to, json_t *object)
{
    const char *name = json_string_value(json_object_get(object, "type"));
    json_t *fields = json_object_get(object, "value");
    if (!name || json_object_size(object) != 1 + (size_t)(fields != NULL)) {
        ntl_scene_error_at(
            reader, to.place,
            "expected null or a message, as in {\"type\": \"Name\", \"value\": {...}}");
        return;
    }
    if (to.message_depth++ == NTL_MAX_MESSAGE_DEPTH) {
        ntl_scene_error_at(reader, to.place, "messages lie up to %d deep in each other",
                           NTL_MAX_MESSAGE_DEPTH);
        return;
    }
    ntl_message *stored = (void *)to.bytes;
    stored->id = find_message(reader, to.place, name);
    const ntl_type *type = ntl_type_of(reader->schema, stored->id);
    if (type && fields && go_outside(reader, &to, type, 1)) {
        /* The capacity tells it from the shorter struct of a host that was built earlier. */
        *stored = (ntl_message){stored->id, type->size, to.bytes};
        ntl_scene_read_value(reader, to, type, fields);
    }
}

void ntl_scene_read_collection(scene_reader *reader, scene_target to, const ntl_type *type,
                               json_t *value)
{
    if (type->kind == NTL_KIND_MAP) {
        read_map(reader, to, type, value);
    } else if (type->index && !json_is_array(value)) {
        read_by_members(reader, to, type, value);
    } else if (type->element) {
        read_items(reader, to, type, value);
    } else if (!json_is_null(value)) {
        read_message(reader, to, value);
    }
}
