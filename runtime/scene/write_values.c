#include "write_values.h"

#include <ntl/growing.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_COLUMNS = 100,
    NUMBER_BYTES = 40
};

/* Beyond this, a tool that keeps every number as a double would change it. */
#define LAST_EXACT (UINT64_C(1) << 53)

static void put_string(scene_writer *writer, const char *text)
{
    ntl_json_string(&writer->json, NULL, text);
}

static void put_unsigned(scene_writer *writer, const char *sign, uint64_t magnitude)
{
    char digits[NUMBER_BYTES];
    snprintf(digits, sizeof digits, "%s%" PRIu64, sign, magnitude);
    (magnitude > LAST_EXACT ? ntl_json_string : ntl_json_literal)(&writer->json, NULL, digits);
}

static void put_signed(scene_writer *writer, int64_t number)
{
    put_unsigned(writer, number < 0 ? "-" : "",
                 number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

/* With no more digits than it takes to read the same value back. */
static void put_real(scene_writer *writer, double real, bool is_single)
{
    if (!isfinite(real)) {
        put_string(writer, isnan(real) ? "nan" : real < 0 ? "-inf" : "inf");
        return;
    }
    char digits[NUMBER_BYTES];
    for (int count = is_single ? FLT_DIG : DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, real);
        double back = strtod(digits, NULL);
        if (is_single ? (float)back == (float)real : back == real) {
            break;
        }
    }
    if (!strpbrk(digits, ".e")) {
        memcpy(digits + strlen(digits), ".0", sizeof ".0");
    }
    ntl_json_literal(&writer->json, NULL, digits);
}

void ntl_scene_put_ordinal(scene_writer *writer, size_t ordinal)
{
    char digits[NUMBER_BYTES];
    snprintf(digits, sizeof digits, "#%zu", ordinal);
    ntl_json_piece(&writer->json, digits, SIZE_MAX);
}

void ntl_scene_put_key(scene_writer *writer, const scene_item *item)
{
    ntl_json_piece(&writer->json,
                   item->ordinal ? ntl_name_of(writer->schema, item->prototype) : item->name,
                   SIZE_MAX);
    if (item->ordinal) {
        ntl_scene_put_ordinal(writer, item->ordinal);
    }
}

static void put_path(scene_writer *writer, const scene_item *item)
{
    if (item->parent) {
        put_path(writer, ntl_scene_item(writer, item->parent));
        ntl_json_piece(&writer->json, "/", 1);
    }
    ntl_scene_put_key(writer, item);
}

static void put_entity(scene_writer *writer, ntl_entity entity)
{
    uint32_t number = ntl_scene_number_of(&writer->numbers, entity);
    if (number) {
        ntl_json_begin_string(&writer->json, NULL);
        put_path(writer, ntl_scene_item(writer, number));
        ntl_json_end_string(&writer->json);
    } else {
        put_string(writer, entity && entity == writer->desc->parent ? "/" : NULL);
    }
}

static void put_vector(scene_writer *writer, const float *lanes, size_t count)
{
    ntl_json_begin(&writer->json, NULL, '[', NTL_JSON_FLAT);
    for (size_t i = 0; i < count; i++) {
        put_real(writer, lanes[i], true);
    }
    ntl_json_end(&writer->json, ']');
}

static void put_scalar(scene_writer *writer, const ntl_type *type, const void *value)
{
    switch (type->kind) {
    case NTL_KIND_BOOL:
        ntl_json_boolean(&writer->json, NULL, *(const unsigned char *)value);
        break;
    case NTL_KIND_INT8:
        put_signed(writer, *(const int8_t *)value);
        break;
    case NTL_KIND_INT16:
        put_signed(writer, *(const int16_t *)value);
        break;
    case NTL_KIND_INT32:
        put_signed(writer, *(const int32_t *)value);
        break;
    case NTL_KIND_INT64:
        put_signed(writer, *(const int64_t *)value);
        break;
    case NTL_KIND_UINT8:
        put_signed(writer, *(const uint8_t *)value);
        break;
    case NTL_KIND_UINT16:
        put_signed(writer, *(const uint16_t *)value);
        break;
    case NTL_KIND_UINT32:
        put_signed(writer, *(const uint32_t *)value);
        break;
    case NTL_KIND_UINT64:
        put_unsigned(writer, "", *(const uint64_t *)value);
        break;
    case NTL_KIND_FLOAT:
        put_real(writer, *(const float *)value, true);
        break;
    case NTL_KIND_DOUBLE:
        put_real(writer, *(const double *)value, false);
        break;
    case NTL_KIND_STRING:
        ntl_json_begin_string(&writer->json, NULL);
        ntl_json_piece(&writer->json, value, type->count);
        ntl_json_end_string(&writer->json);
        break;
    case NTL_KIND_GROWING_STRING:
        put_string(writer, ntl_text_of(value));
        break;
    case NTL_KIND_ENTITY:
        put_entity(writer, *(const ntl_entity *)value);
        break;
    case NTL_KIND_PROTOTYPE:
        put_string(writer, ntl_name_of(writer->schema, *(const ntl_id *)value));
        break;
    case NTL_KIND_ENUM:
        /* Only C code can store what is no member, and whoever reads this will want to see it. */
        if (ntl_member_name(type, *(const int32_t *)value)) {
            put_string(writer, ntl_member_name(type, *(const int32_t *)value));
        } else {
            put_signed(writer, *(const int32_t *)value);
        }
        break;
    default:
        put_vector(writer, value, type->size / sizeof(float));
        break;
    }
}

/* As a handler reads it. */
static uint64_t bits_of(const ntl_type *type, const void *value)
{
    uint64_t top = UINT64_C(1) << (8 * type->size - 1);
    uint64_t bits = type->size == 1   ? *(const uint8_t *)value
                    : type->size == 2 ? *(const uint16_t *)value
                    : type->size == 4 ? *(const uint32_t *)value
                                      : *(const uint64_t *)value;
    return type->kind <= NTL_KIND_INT64 ? (bits ^ top) - top : bits;
}

static void put_families(scene_writer *writer, const ntl_type *type, const void *value)
{
    const ntl_schema *schema = writer->schema;
    uint64_t span = type->kind <= NTL_KIND_INT64 ? UINT64_MAX : UINT64_MAX >> (64 - 8 * type->size);
    uint64_t unnamed = schema->family_count < 64 ? span & UINT64_MAX << schema->family_count : 0;
    uint64_t bits = bits_of(type, value);
    /* A negative number has more bits than its field, so it is always written by what it lacks. */
    bool is_complement =
        (unnamed && (bits & unnamed) == unnamed) || (type->kind < NTL_KIND_INT64 && bits >> 63);
    bits = is_complement ? ~bits & span : bits;
    if (is_complement) {
        ntl_json_begin(&writer->json, NULL, '{', NTL_JSON_FLAT);
    }
    ntl_json_begin(&writer->json, is_complement ? "except" : NULL, '[', NTL_JSON_FLAT);
    for (uint32_t i = 0; i < schema->family_count; i++) {
        if (bits >> i & 1) {
            put_string(writer, schema->families[i]);
        }
    }
    if (bits & unnamed) {
        put_unsigned(writer, "", bits & unnamed);
    }
    ntl_json_end(&writer->json, ']');
    if (is_complement) {
        ntl_json_end(&writer->json, '}');
    }
}

static void put_value(scene_writer *writer, const ntl_type *type, const void *value,
                      bool is_families);

/* Anything but an entity. */
static void put_key_text(scene_writer *writer, const ntl_type *type, const void *key)
{
    char digits[NUMBER_BYTES];
    const char *text = digits;
    if (type->kind == NTL_KIND_STRING || type->kind == NTL_KIND_GROWING_STRING) {
        text = type->grows ? ntl_text_of(key) : key;
    } else if (type->kind == NTL_KIND_PROTOTYPE) {
        text = ntl_name_of(writer->schema, *(const ntl_id *)key);
    } else if (type->kind == NTL_KIND_ENUM) {
        text = ntl_member_name(type, *(const int32_t *)key);
    } else if (type->kind <= NTL_KIND_INT64) {
        snprintf(digits, sizeof digits, "%" PRId64, (int64_t)bits_of(type, key));
    } else {
        snprintf(digits, sizeof digits, "%" PRIu64, bits_of(type, key));
    }
    ntl_json_piece(&writer->json, text ? text : "", SIZE_MAX);
}

/* False, with nothing written, for an entity that the scene does not have. */
static bool put_map_key(scene_writer *writer, const ntl_type *type, const void *key)
{
    bool is_entity = type->kind == NTL_KIND_ENTITY;
    uint32_t number =
        is_entity ? ntl_scene_number_of(&writer->numbers, *(const ntl_entity *)key) : 0;
    if (is_entity && !number && *(const ntl_entity *)key != writer->desc->parent) {
        return false;
    }
    ntl_json_begin_string(&writer->json, NULL);
    if (number) {
        put_path(writer, ntl_scene_item(writer, number));
    } else if (is_entity) {
        ntl_json_piece(&writer->json, "/", 1);
    } else {
        put_key_text(writer, type, key);
    }
    ntl_json_end_key(&writer->json);
    return true;
}

static bool is_compound(const ntl_type *type)
{
    return type->kind == NTL_KIND_STRUCT || type->kind == NTL_KIND_MESSAGE || type->element;
}

static bool is_written_as_array(const ntl_type *type)
{
    return type->element && !type->index && type->kind != NTL_KIND_MAP;
}

static void put_compound(scene_writer *writer, const ntl_type *type, const unsigned char *value,
                         bool is_families, bool is_one_line);

static void put_inner(scene_writer *writer, const ntl_type *type, const void *value,
                      bool is_families, bool is_one_line)
{
    if (is_one_line && is_compound(type)) {
        put_compound(writer, type, value, is_families, true);
    } else {
        put_value(writer, type, value, is_families);
    }
}

static void put_message(scene_writer *writer, const ntl_message *stored, bool is_one_line)
{
    const ntl_type *type = ntl_type_of(writer->schema, stored->id);
    if (!type) {
        put_string(writer, NULL);
        return;
    }
    ntl_json_begin(&writer->json, NULL, '{', NTL_JSON_FLAT);
    ntl_json_string(&writer->json, "type", type->name);
    if (type->count) {
        ntl_json_key(&writer->json, "value");
        put_inner(writer, type, stored->value, false, is_one_line);
    }
    ntl_json_end(&writer->json, '}');
}

static void put_items(scene_writer *writer, const ntl_type *type, const unsigned char *value,
                      bool is_families, bool is_one_line)
{
    uint32_t count = type->kind == NTL_KIND_ARRAY ? type->count : *(const uint32_t *)value;
    const unsigned char *item = value + type->items_offset;
    if (type->kind == NTL_KIND_GROWING_LIST || type->kind == NTL_KIND_MAP) {
        item = ((const ntl_growing *)(const void *)value)->items;
    } else if (count > type->count) {
        count = type->count;
    }
    const ntl_field *entry = type->element->fields;
    for (uint32_t i = 0; i < count && writer->status == NTL_OK; i++, item += type->element->size) {
        if (type->index) {
            ntl_json_key(&writer->json, type->members[i].name);
        }
        if (type->kind != NTL_KIND_MAP) {
            put_inner(writer, type->element, item, is_families, is_one_line);
        } else if (put_map_key(writer, entry->type, item)) {
            put_inner(writer, entry[1].type, item + entry[1].offset,
                      is_families || entry[1].families, is_one_line);
        }
    }
}

static void put_compound(scene_writer *writer, const ntl_type *type, const unsigned char *value,
                         bool is_families, bool is_one_line)
{
    if (type->kind == NTL_KIND_MESSAGE) {
        put_message(writer, (const void *)value, is_one_line);
        return;
    }
    ntl_json_begin(&writer->json, NULL, is_written_as_array(type) ? '[' : '{',
                   is_one_line ? NTL_JSON_FLAT : NTL_JSON_SPREAD);
    if (type->kind != NTL_KIND_STRUCT) {
        put_items(writer, type, value, is_families, is_one_line);
    }
    for (uint32_t i = 0; type->kind == NTL_KIND_STRUCT && i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        if (!field->transient) {
            ntl_json_key(&writer->json, field->name);
            put_inner(writer, field->type, value + field->offset, field->families, is_one_line);
        }
    }
    ntl_json_end(&writer->json, is_written_as_array(type) ? ']' : '}');
}

/* On one line if it fits there, or is a row of plain items. */
static void put_value(scene_writer *writer, const ntl_type *type, const void *value,
                      bool is_families)
{
    if (!is_compound(type)) {
        (is_families ? put_families : put_scalar)(writer, type, value);
        return;
    }
    size_t start = writer->text.size;
    ntl_json_writer before = writer->json;
    put_compound(writer, type, value, is_families, true);
    if (writer->status == NTL_OK && writer->text.size - writer->line_start >= LINE_COLUMNS &&
        (!is_written_as_array(type) || is_compound(type->element))) {
        writer->text.size = start;
        writer->json = before;
        put_compound(writer, type, value, is_families, false);
    }
}

void ntl_scene_put_value(scene_writer *writer, const ntl_type *type, const void *value)
{
    put_value(writer, type, value, false);
}

void ntl_scene_put_attribute(scene_writer *writer, const ntl_attribute *attribute)
{
    switch (attribute->kind) {
    case NTL_ATTRIBUTE_INTEGER:
        put_signed(writer, attribute->as.integer);
        break;
    case NTL_ATTRIBUTE_FLOAT:
        put_real(writer, attribute->as.real, false);
        break;
    case NTL_ATTRIBUTE_STRING:
        put_string(writer, attribute->as.string);
        break;
    default:
        ntl_json_boolean(&writer->json, NULL, attribute->as.boolean);
        break;
    }
}
