#include "fields.h"

#include "base/spelling.h"
#include "reader.h"
#include "json/json.h"

#include <ntl/prototypes.h>

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_BYTES = 256
};

void ntl_tiled_values_free(ntl_tiled_values *values)
{
    for (size_t i = 0; i < values->count; i++) {
        free((void *)values->initializers[i].value);
    }
    free(values->initializers);
}

void ntl_tiled_values_fail(ntl_tiled_values *values, const char *format, ...)
{
    if (!values->failed) {
        values->failed = true;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(values->error, sizeof values->error, format, arguments);
        va_end(arguments);
    }
}

ntl_id ntl_tiled_component(const ntl_schema *schema, const char *name)
{
    for (uint32_t i = 0; i < schema->component_count; i++) {
        if (strcmp(schema->components[i].type->name, name) == 0) {
            return ntl_find_id(schema, name);
        }
    }
    return 0;
}

/* Returns the new initializer's zeroed bytes, or NULL. */
static void *reserve(ntl_tiled_values *values, ntl_id component, size_t offset, size_t size)
{
    if (values->count == values->capacity) {
        size_t capacity = values->capacity ? 2 * values->capacity : 16;
        ntl_initializer *more = realloc(values->initializers, capacity * sizeof *more);
        values->initializers = more ? more : values->initializers;
        values->capacity = more ? capacity : values->capacity;
    }
    void *bytes = values->count < values->capacity ? calloc(1, size + 1) : NULL;
    if (bytes) {
        values->initializers[values->count++] =
            (ntl_initializer){component, (uint32_t)offset, (uint32_t)size, bytes};
    } else {
        ntl_tiled_values_fail(values, "out of memory");
    }
    return bytes;
}

void ntl_tiled_put(ntl_tiled_values *values, ntl_id component, size_t offset, const void *value,
                   size_t size)
{
    void *bytes = reserve(values, component, offset, size);
    if (bytes && size) {
        memcpy(bytes, value, size);
    }
}

void ntl_tiled_set(ntl_tiled_values *values, const char *component, const char *field,
                   ntl_kind kind, const void *value)
{
    ntl_id id = ntl_tiled_component(values->schema, component);
    const ntl_field *found = field ? ntl_find_field(ntl_type_of(values->schema, id), field) : NULL;
    if (!id || (field && (!found || found->type->kind != kind))) {
        ntl_tiled_values_fail(values, "it needs the %s of std/shapes.ntl; include that", component);
    } else {
        ntl_tiled_put(values, id, found ? found->offset : 0, value, found ? found->type->size : 0);
    }
}

void ntl_tiled_make_static(ntl_tiled_values *values)
{
    const ntl_schema *schema = values->schema;
    const ntl_field *kind =
        ntl_find_field(ntl_type_of(schema, ntl_find_id(schema, "RigidBody")), "Kind");
    int32_t value = 0;
    for (uint32_t i = 0; kind && kind->type->kind == NTL_KIND_ENUM && i < kind->type->count; i++) {
        if (strcmp(kind->type->members[i].name, "Static") == 0) {
            value = kind->type->members[i].value;
        }
    }
    ntl_tiled_set(values, "RigidBody", "Kind", NTL_KIND_ENUM, &value);
}

/* Copies the text before any of `ends`, and returns the rest. */
static const char *take_name(const char *text, const char *ends, char name[NAME_BYTES])
{
    size_t length = strcspn(text, ends);
    snprintf(name, NAME_BYTES, "%.*s", (int)(length < NAME_BYTES ? length : NAME_BYTES - 1), text);
    return text + length;
}

static size_t lanes_of(const ntl_type *type)
{
    return type && type->kind >= NTL_KIND_VEC2 && type->kind <= NTL_KIND_VEC4
               ? type->size / sizeof(float)
               : 0;
}

static bool step_into(ntl_tiled_field *field, const char *name)
{
    static const char lanes[] = "xyzw";
    const char *lane = name[0] && !name[1] ? memchr(lanes, name[0], lanes_of(field->type)) : NULL;
    const ntl_field *member = ntl_find_field(field->type, name);
    if (lane || member) {
        field->offset +=
            member ? member->offset : (uint32_t)((size_t)(lane - lanes) * sizeof(float));
        field->families = member && member->families;
        field->type = member ? member->type : NULL;
    }
    return lane || member;
}

bool ntl_tiled_find_field(ntl_tiled_values *values, const char *path, ntl_tiled_field *field)
{
    const ntl_schema *schema = values->schema;
    char name[NAME_BYTES];
    const char *rest = take_name(path, ".", name);
    *field = (ntl_tiled_field){.component = ntl_tiled_component(schema, name)};
    field->type = ntl_type_of(schema, field->component);
    if (!field->type) {
        ntl_spelling spelling = ntl_spelling_start(name, SIZE_MAX);
        for (uint32_t i = 0; i < schema->component_count; i++) {
            ntl_spelling_offer(&spelling, schema->components[i].type->name);
        }
        ntl_tiled_values_fail(values, "'%s': there is no component '%s'%s", path, name,
                              ntl_spelling_suggest(&spelling, "").text);
        return false;
    }
    while (*rest) {
        rest = take_name(rest + 1, ".", name);
        const ntl_type *type = field->type;
        if (!step_into(field, name)) {
            ntl_spelling spelling = ntl_spelling_start(name, SIZE_MAX);
            for (uint32_t i = 0; type && type->kind == NTL_KIND_STRUCT && i < type->count; i++) {
                ntl_spelling_offer(&spelling, type->fields[i].name);
            }
            ntl_tiled_values_fail(values, "'%s': %s has no field '%s'%s", path,
                                  type ? type->name : "float", name,
                                  ntl_spelling_advice(&spelling).text);
            return false;
        }
    }
    return true;
}

static bool is_path(const ntl_type *type)
{
    return type->kind == NTL_KIND_GROWING_LIST && type->element->kind == NTL_KIND_VEC2;
}

bool ntl_tiled_refers(const ntl_tiled_field *field, const Std_MapProperty *property)
{
    /* In a class, a reference is a plain number. */
    const ntl_type *type = field->type;
    bool is_object = property->Kind == Std_MapValueKind_Object;
    return type && property->Kind != Std_MapValueKind_Text &&
           property->Kind != Std_MapValueKind_Bool &&
           (type->kind == NTL_KIND_ENTITY || is_path(type) ||
            (is_object && type->kind == NTL_KIND_VEC2));
}

static bool store_integer(const ntl_type *type, double number, void *to)
{
    bool is_signed = type->kind <= NTL_KIND_INT64;
    double end = ldexp(1, 8 * (int)type->size - is_signed);
    if (number != floor(number) || number >= end || number < (is_signed ? -end : 0)) {
        return false;
    }
    uint64_t bits = is_signed ? (uint64_t)(int64_t)number : (uint64_t)number;
    switch (type->size) {
    case 1:
        *(uint8_t *)to = (uint8_t)bits;
        break;
    case 2:
        *(uint16_t *)to = (uint16_t)bits;
        break;
    case 4:
        *(uint32_t *)to = (uint32_t)bits;
        break;
    default:
        *(uint64_t *)to = bits;
    }
    return true;
}

static bool store_number(const ntl_type *type, double number, void *to)
{
    if (!type || type->kind == NTL_KIND_FLOAT) {
        *(float *)to = fabs(number) <= FLT_MAX ? (float)number : 0;
        return fabs(number) <= FLT_MAX;
    }
    if (type->kind == NTL_KIND_DOUBLE) {
        *(double *)to = number;
        return true;
    }
    if (type->kind == NTL_KIND_ENUM) {
        const ntl_type plain = {.kind = NTL_KIND_INT32, .size = sizeof(int32_t)};
        return store_integer(&plain, number, to) && ntl_member_name(type, *(int32_t *)to);
    }
    return type->kind >= NTL_KIND_INT8 && type->kind <= NTL_KIND_UINT64 &&
           store_integer(type, number, to);
}

/* From "1, 2" or "(1, 2)", or from a color. */
static bool store_vector(size_t lanes, const char *text, float *to)
{
    ntl_vec4 color;
    if (lanes >= 3 && *text == '#' && ntl_tiled_parse_color(text, &color)) {
        memcpy(to, &color, lanes * sizeof *to);
        return true;
    }
    char list[NAME_BYTES];
    size_t length = strlen(text);
    size_t bracket = length >= 2 && *text == '(' && text[length - 1] == ')';
    if (length + 3 > sizeof list) {
        return false;
    }
    snprintf(list, sizeof list, "[%.*s]", (int)(length - 2 * bracket), text + bracket);
    ntl_json json;
    ntl_json_open(&json, NULL, list, strlen(list), &(ntl_json_advice){0});
    bool fits = json_array_size(json.value) == lanes;
    for (size_t i = 0; fits && i < lanes; i++) {
        const json_t *lane = json_array_get(json.value, i);
        fits = json_is_number(lane) && store_number(NULL, json_number_value(lane), &to[i]);
    }
    ntl_json_close(&json);
    return fits;
}

static bool store_families(const ntl_schema *schema, const char *text, ntl_families *to)
{
    const char *const between = ",| ";
    while (*(text += strspn(text, between))) {
        char name[NAME_BYTES];
        text = take_name(text, between, name);
        ntl_families family = ntl_find_family(schema, name);
        if (!family) {
            return false;
        }
        *to |= family;
    }
    return true;
}

static bool store_text(const ntl_schema *schema, const ntl_tiled_field *field, ntl_text text,
                       void *to)
{
    const ntl_type *type = field->type;
    const char *bytes = ntl_text_of(&text);
    switch (type->kind) {
    case NTL_KIND_STRING:
        return text.count <= type->count && memcpy(to, bytes, text.count);
    case NTL_KIND_GROWING_STRING:
        *(ntl_text *)to = (ntl_text){.count = text.count, .bytes = bytes};
        return true;
    case NTL_KIND_PROTOTYPE:
        *(ntl_id *)to = ntl_find_prototype(schema, bytes);
        return *(ntl_id *)to || !*bytes;
    case NTL_KIND_ENUM:
        for (uint32_t i = 0; i < type->count; i++) {
            if (strcmp(type->members[i].name, bytes) == 0) {
                *(int32_t *)to = type->members[i].value;
                return true;
            }
        }
        return false;
    case NTL_KIND_UINT64:
        return field->families && store_families(schema, bytes, to);
    default:
        return lanes_of(type) && store_vector(lanes_of(type), bytes, to);
    }
}

static void refuse(ntl_tiled_values *values, const ntl_type *type, const Std_MapProperty *property)
{
    char value[96];
    const char *text = ntl_text_of(&property->Text);
    ntl_spelling spelling = ntl_spelling_start(text, SIZE_MAX);
    if (property->Kind == Std_MapValueKind_Text) {
        snprintf(value, sizeof value, property->Text.count <= 80 ? "'%.80s'" : "so long a text",
                 text);
    } else if (property->Kind == Std_MapValueKind_Bool) {
        snprintf(value, sizeof value, "a bool");
    } else {
        snprintf(value, sizeof value,
                 property->Kind == Std_MapValueKind_Object ? "the object %g" : "%g",
                 property->Number);
    }
    for (uint32_t i = 0; type && type->kind == NTL_KIND_ENUM && i < type->count; i++) {
        ntl_spelling_offer(&spelling, type->members[i].name);
    }
    ntl_tiled_values_fail(values, "'%s' has the type %s, and cannot hold %s%s",
                          ntl_text_of(&property->Name), type ? type->name : "float", value,
                          spelling.count ? ntl_spelling_advice(&spelling).text : "");
}

void ntl_tiled_convert(ntl_tiled_values *values, const ntl_tiled_field *field,
                       const Std_MapProperty *property, const ntl_tiled_target *target)
{
    const ntl_type *type = field->type;
    bool is_text = property->Kind == Std_MapValueKind_Text;
    /* That is how Tiled writes a color that was not chosen. */
    if (is_text && !property->Text.count && lanes_of(type)) {
        ntl_tiled_put(values, field->component, 0, NULL, 0);
        return;
    }
    void *to = reserve(values, field->component, field->offset, type ? type->size : sizeof(float));
    bool fits = true;
    if (!to) {
        return;
    }
    if (type && ntl_tiled_refers(field, property)) {
        const void *from = is_path(type)                 ? (const void *)&target->points
                           : type->kind == NTL_KIND_VEC2 ? (const void *)&target->position
                                                         : (const void *)&target->entity;
        memcpy(to, from, type->size);
    } else if (is_text) {
        fits = type && store_text(values->schema, field, property->Text, to);
    } else if (property->Kind == Std_MapValueKind_Bool) {
        fits = type && type->kind == NTL_KIND_BOOL;
        *(bool *)to = property->Number != 0;
    } else {
        fits =
            property->Kind != Std_MapValueKind_Object && store_number(type, property->Number, to);
    }
    if (!fits) {
        refuse(values, type, property);
    }
}
