#include "schema/types.h"

#include "schema/layout.h"
#include "schema/values.h"

#define SIMPLE(spelling, of_kind, c_type, is_constrained) \
    {                                                     \
        {.name = (spelling),                              \
         .kind = (of_kind),                               \
         .size = sizeof(c_type),                          \
         .constrained = (is_constrained)},                \
            _Alignof(c_type), 0                           \
    }

static const ntl_laid_type simple_types[] = {
    SIMPLE("bool", NTL_KIND_BOOL, bool, true),
    SIMPLE("int8", NTL_KIND_INT8, int8_t, false),
    SIMPLE("int16", NTL_KIND_INT16, int16_t, false),
    SIMPLE("int32", NTL_KIND_INT32, int32_t, false),
    SIMPLE("int64", NTL_KIND_INT64, int64_t, false),
    SIMPLE("uint8", NTL_KIND_UINT8, uint8_t, false),
    SIMPLE("uint16", NTL_KIND_UINT16, uint16_t, false),
    SIMPLE("uint32", NTL_KIND_UINT32, uint32_t, false),
    SIMPLE("uint64", NTL_KIND_UINT64, uint64_t, false),
    SIMPLE("float", NTL_KIND_FLOAT, float, false),
    SIMPLE("double", NTL_KIND_DOUBLE, double, false),
    SIMPLE("vec2", NTL_KIND_VEC2, ntl_vec2, false),
    SIMPLE("vec3", NTL_KIND_VEC3, ntl_vec3, false),
    SIMPLE("vec4", NTL_KIND_VEC4, ntl_vec4, false),
    SIMPLE("entity", NTL_KIND_ENTITY, ntl_entity, false),
    SIMPLE("prototype", NTL_KIND_PROTOTYPE, ntl_id, true),
};

/* A game may have a type of this name too, so a description calls it "$families". */
static const ntl_laid_type families_type = SIMPLE("families", NTL_KIND_UINT64, ntl_families, false);

#define GROWING(spelling, of_kind)    \
    {                                 \
        {.name = (spelling),          \
         .kind = (of_kind),           \
         .size = sizeof(ntl_growing), \
         .constrained = true,         \
         .grows = true},              \
            _Alignof(ntl_growing), 0  \
    }

static const ntl_laid_type text_type = GROWING("string(..)", NTL_KIND_GROWING_STRING);
/* Likewise "$message". */
static const ntl_laid_type message_type = GROWING("message", NTL_KIND_MESSAGE);

static void know_as(lua_State *lua, const char *name, const ntl_type *type)
{
    lua_pushlightuserdata(lua, (void *)type);
    lua_setfield(lua, NTL_KNOWN_TYPES, name);
}

void ntl_know_simple_types(ntl_schema_reader *reader)
{
    for (size_t i = 0; i < sizeof simple_types / sizeof *simple_types; i++) {
        know_as(reader->lua, simple_types[i].type.name, &simple_types[i].type);
    }
    know_as(reader->lua, "$families", &families_type.type);
    know_as(reader->lua, text_type.type.name, &text_type.type);
    know_as(reader->lua, "$message", &message_type.type);
}

void ntl_know_type(ntl_schema_reader *reader, const ntl_type *type)
{
    lua_State *lua = reader->lua;
    ntl_reader_expect(reader, lua_getfield(lua, NTL_KNOWN_TYPES, type->name) == LUA_TNIL);
    lua_pop(lua, 1);
    know_as(lua, type->name, type);
    if (type->kind == NTL_KIND_ENUM) {
        lua_newtable(lua);
        for (uint32_t i = 0; i < type->count; i++) {
            lua_pushinteger(lua, type->members[i].value);
            lua_setfield(lua, -2, type->members[i].name);
        }
        lua_rawsetp(lua, NTL_KNOWN_MEMBERS, type);
    }
}

static const ntl_type *take_type(ntl_schema_reader *reader, uint32_t depth);

/* A member of the table at hand, or NULL if it is left out. */
static const ntl_type *optional_type(ntl_schema_reader *reader, const char *key, uint32_t depth)
{
    if (ntl_reader_push(reader, key) != LUA_TNIL) {
        return take_type(reader, depth + 1);
    }
    lua_pop(reader->lua, 1);
    return NULL;
}

static bool is_key_type(const ntl_type *type)
{
    return (type->kind >= NTL_KIND_INT8 && type->kind <= NTL_KIND_UINT64) ||
           type->kind == NTL_KIND_STRING || type->kind == NTL_KIND_GROWING_STRING ||
           type->kind == NTL_KIND_ENUM || type->kind == NTL_KIND_ENTITY ||
           type->kind == NTL_KIND_PROTOTYPE;
}

static const ntl_type *make_entry(ntl_schema_reader *reader, const ntl_type *key,
                                  const ntl_type *value, bool holds_families)
{
    ntl_reader_expect(reader, is_key_type(key));
    ntl_field *fields = ntl_reader_allocate(reader, 2, sizeof *fields);
    fields[0] = (ntl_field){.name = "key", .type = key};
    fields[1] = (ntl_field){.name = "value", .type = value, .families = holds_families};
    ntl_laid_type *laid = ntl_reader_allocate(reader, 1, sizeof *laid);
    lua_pushfstring(reader->lua, "entry<%s, %s>", key->name, value->name);
    laid->type = (ntl_type){.name = ntl_reader_take_string(reader),
                            .kind = NTL_KIND_STRUCT,
                            .count = 2,
                            .fields = fields};
    ntl_lay_out_struct(reader, laid, fields, NULL, NULL);
    return &laid->type;
}

/* The first member of each value. */
static const ntl_enum_member *list_members(ntl_schema_reader *reader, const ntl_type *array)
{
    lua_State *lua = reader->lua;
    const ntl_type *index = array->index;
    ntl_reader_expect(reader, array->kind == NTL_KIND_ARRAY && index->kind == NTL_KIND_ENUM);
    ntl_enum_member *members = ntl_reader_allocate(reader, index->count, sizeof *members);
    uint32_t count = 0;
    lua_newtable(lua);
    for (uint32_t i = 0; i < index->count; i++) {
        if (lua_rawgeti(lua, -1, index->members[i].value) == LUA_TNIL) {
            members[count++] = index->members[i];
        }
        lua_pushboolean(lua, true);
        lua_rawseti(lua, -3, index->members[i].value);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    ntl_reader_expect(reader, count == array->count);
    return members;
}

/* A string, an array, a list or a map. Its name alone would not tell the two `families` apart. */
static const ntl_type *read_sequence(ntl_schema_reader *reader, uint32_t depth)
{
    lua_State *lua = reader->lua;
    uint32_t capacity = (uint32_t)ntl_reader_integer(reader, "capacity", 0, NTL_MOST_TYPE_BYTES);
    uint32_t count =
        capacity ? capacity : (uint32_t)ntl_reader_integer(reader, "count", 0, NTL_MOST_TYPE_BYTES);
    const ntl_type *element = optional_type(reader, "of", depth);
    const ntl_type *key = optional_type(reader, "key", depth);
    const ntl_type *index = optional_type(reader, "by", depth);
    ntl_reader_expect(reader, count ? !key : element != NULL);
    ntl_kind kind = !element   ? NTL_KIND_STRING
                    : capacity ? NTL_KIND_LIST
                    : count    ? NTL_KIND_ARRAY
                    : key      ? NTL_KIND_MAP
                               : NTL_KIND_GROWING_LIST;
    bool holds_families = ntl_reader_flag(reader, "families");
    const char *identity =
        lua_pushfstring(lua, "%p %p %p %d %d", (const void *)element, (const void *)key,
                        (const void *)index, (int)kind, (int)count);
    lua_getfield(lua, NTL_KNOWN_TYPES, identity);
    ntl_laid_type *laid = lua_touserdata(lua, -1);
    if (!laid) {
        laid = ntl_reader_allocate(reader, 1, sizeof *laid);
        lua_rawgeti(lua, -3, 1);
        laid->type = (ntl_type){
            .name = ntl_reader_take_string(reader), .kind = kind, .count = count, .index = index};
        laid->type.element = key ? make_entry(reader, key, element, holds_families) : element;
        laid->type.members = index ? list_members(reader, &laid->type) : NULL;
        ntl_lay_out_sequence(reader, laid);
        know_as(lua, identity, &laid->type);
    }
    lua_pop(lua, 2);
    return &laid->type;
}

static bool is_sequence(ntl_schema_reader *reader)
{
    return ntl_reader_flag(reader, "count") || ntl_reader_flag(reader, "capacity") ||
           ntl_reader_flag(reader, "of");
}

static const ntl_type *take_type(ntl_schema_reader *reader, uint32_t depth)
{
    lua_State *lua = reader->lua;
    ntl_reader_expect(reader, depth <= NTL_MOST_TYPE_DEPTH);
    const ntl_type *type;
    if (lua_istable(lua, -1) && is_sequence(reader)) {
        type = read_sequence(reader, depth);
    } else {
        /* The first format has even a plain name in a table. */
        if (lua_istable(lua, -1)) {
            ntl_reader_push_item(reader, 0);
            lua_remove(lua, -2);
        }
        lua_rawget(lua, NTL_KNOWN_TYPES);
        type = lua_touserdata(lua, -1);
        ntl_reader_expect(reader, type != NULL);
    }
    lua_pop(lua, 1);
    return type;
}

const ntl_type *ntl_take_type(ntl_schema_reader *reader)
{
    return take_type(reader, 0);
}

static ntl_laid_type *begin_type(ntl_schema_reader *reader, ntl_kind kind)
{
    ntl_laid_type *laid = ntl_reader_allocate(reader, 1, sizeof *laid);
    laid->type.kind = kind;
    laid->type.name = ntl_reader_name(reader);
    laid->type.former_names = ntl_reader_former_names(reader);
    return laid;
}

const ntl_type *ntl_read_enum(ntl_schema_reader *reader)
{
    ntl_laid_type *laid = begin_type(reader, NTL_KIND_ENUM);
    uint32_t count = ntl_reader_enter_list(reader, "members");
    ntl_reader_expect(reader, count > 0);
    ntl_enum_member *members = ntl_reader_allocate(reader, count, sizeof *members);
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_enter_item(reader, i);
        members[i].name = ntl_reader_name(reader);
        members[i].former_names = ntl_reader_former_names(reader);
        members[i].value = (int32_t)ntl_reader_integer(reader, "value", INT32_MIN, INT32_MAX);
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    laid->type.count = count;
    laid->type.members = members;
    laid->type.size = sizeof(int32_t);
    laid->type.constrained = true;
    laid->alignment = _Alignof(int32_t);
    return &laid->type;
}

/* What the host's C has of a removed field keeps its old default. */
void ntl_read_defaults(ntl_schema_reader *reader, ntl_type *type, const ntl_type *built)
{
    ntl_reader_enter_list(reader, "fields");
    unsigned char *defaults = ntl_reader_allocate(reader, 1, type->size);
    if (built) {
        memcpy(defaults, built->defaults, built->size);
    }
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        if (built) {
            memset(defaults + field->offset, 0, field->type->size);
        }
        ntl_reader_enter_item(reader, i);
        ntl_reader_push(reader, "default");
        ntl_take_value(reader, field->type, defaults + field->offset);
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    type->defaults = defaults;
}

ntl_type *ntl_read_record(ntl_schema_reader *reader, const ntl_type *built,
                          const ntl_type *previous)
{
    ntl_laid_type *laid = begin_type(reader, NTL_KIND_STRUCT);
    ntl_type *type = &laid->type;
    type->count = ntl_reader_enter_list(reader, "fields");
    ntl_field *fields = ntl_reader_allocate(reader, type->count, sizeof *fields);
    for (uint32_t i = 0; i < type->count; i++) {
        ntl_reader_enter_item(reader, i);
        fields[i].name = ntl_reader_name(reader);
        fields[i].former_names = ntl_reader_former_names(reader);
        fields[i].transient = ntl_reader_flag(reader, "transient");
        fields[i].families = ntl_reader_flag(reader, "families");
        ntl_reader_push(reader, "type");
        fields[i].type = ntl_take_type(reader);
        ntl_reader_leave(reader);
    }
    type->fields = type->count ? fields : NULL;
    ntl_lay_out_struct(reader, laid, fields, built, previous);
    ntl_reader_leave(reader);
    return type;
}

const ntl_type *ntl_empty_record(ntl_schema_reader *reader, const char *name)
{
    ntl_type *type = ntl_reader_allocate(reader, 1, sizeof *type);
    *type = (ntl_type){.name = name, .kind = NTL_KIND_STRUCT, .size = 1, .defaults = ""};
    return type;
}
