#include "schema/values.h"

#include <ntl/body_growing.h>

static void store_integer(const ntl_type *type, void *place, uint64_t bits)
{
    const uint8_t byte = (uint8_t)bits;
    const uint16_t half = (uint16_t)bits;
    const uint32_t word = (uint32_t)bits;
    const void *const by_size[] = {[1] = &byte, [2] = &half, [4] = &word, [8] = &bits};
    memcpy(place, by_size[type->size], type->size);
}

static double take_real(ntl_schema_reader *reader)
{
    ntl_reader_expect(reader, lua_type(reader->lua, -1) == LUA_TNUMBER);
    double real = lua_tonumber(reader->lua, -1);
    lua_pop(reader->lua, 1);
    return real;
}

static void read_string(ntl_schema_reader *reader, const ntl_type *type, char *place)
{
    size_t length = 0;
    const char *text =
        lua_type(reader->lua, -1) == LUA_TSTRING ? lua_tolstring(reader->lua, -1, &length) : NULL;
    ntl_reader_expect(reader, text && length <= type->count && strlen(text) == length);
    memcpy(place, text, length);
}

/* In {1, 2, repeats = {[2] = 50}} the second item stands for fifty. */
static void read_items(ntl_schema_reader *reader, const ntl_type *type, unsigned char *place)
{
    lua_State *lua = reader->lua;
    bool has_repeats = ntl_reader_push(reader, "repeats") == LUA_TTABLE;
    lua_insert(lua, -2);
    uint32_t count = 0;
    for (uint32_t i = 0; i < lua_rawlen(lua, -1); i++) {
        uint32_t copies = 1;
        if (has_repeats && lua_rawgeti(lua, -2, (lua_Integer)i + 1) == LUA_TNIL) {
            lua_pop(lua, 1);
        } else if (has_repeats) {
            copies = (uint32_t)ntl_reader_take_integer(reader, 1, type->count);
        }
        ntl_reader_expect(reader, copies <= type->count - count);
        unsigned char *item = place + type->items_offset + (size_t)count * type->element->size;
        ntl_reader_push_item(reader, i);
        ntl_take_value(reader, type->element, item);
        ntl_fill_in(item, &(ntl_fill){.size = type->element->size, .count = copies}, 1);
        count += copies;
    }
    if (type->kind == NTL_KIND_LIST) {
        memcpy(place, &count, sizeof count);
    }
    lua_remove(lua, -2);
}

static void read_fields(ntl_schema_reader *reader, const ntl_type *type, unsigned char *place)
{
    for (const ntl_field *field = type->fields; field < type->fields + type->count; field++) {
        if (ntl_reader_push(reader, field->name) != LUA_TNIL) {
            memset(place + field->offset, 0, field->type->size);
        }
        ntl_take_value(reader, field->type, place + field->offset);
    }
}

static void read_text(ntl_schema_reader *reader, ntl_text *text)
{
    size_t length = lua_rawlen(reader->lua, -1);
    lua_pushvalue(reader->lua, -1);
    const char *bytes = ntl_reader_take_string(reader);
    ntl_reader_expect(reader, strlen(bytes) == length);
    *text = (ntl_text){.count = (uint32_t)length, .bytes = length ? bytes : NULL};
}

/* A map is spelled as a list of its entries. */
static void read_growing(ntl_schema_reader *reader, const ntl_type *type, ntl_growing *growing)
{
    const ntl_type *item = type->element;
    bool has_prototype_keys =
        type->kind == NTL_KIND_MAP && item->fields[0].type->kind == NTL_KIND_PROTOTYPE;
    lua_Unsigned count = lua_rawlen(reader->lua, -1);
    ntl_reader_expect(reader, lua_istable(reader->lua, -1) && count <= reader->values_left);
    unsigned char *items = count ? ntl_reader_allocate(reader, (size_t)count, item->size) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_push_item(reader, i);
        void *place = items + (size_t)i * item->size;
        ntl_take_value(reader, item, place);
        ntl_reader_expect(reader, !has_prototype_keys || *(const ntl_id *)place != 0);
    }
    *growing = (ntl_growing){.count = (uint32_t)count, .items = items};
}

/* It is {"Damage", {Amount = 3}}, or {} for none. */
static void read_message(ntl_schema_reader *reader, ntl_message *stored)
{
    if (ntl_reader_push_item(reader, 0) == LUA_TNIL) {
        lua_pop(reader->lua, 1);
        return;
    }
    stored->id = ntl_reader_take_id(reader, NTL_FIRST_MESSAGE);
    ntl_reader_expect(reader, stored->id >= NTL_FIRST_DECLARED_MESSAGE &&
                                  ++reader->message_depth <= NTL_MAX_MESSAGE_DEPTH);
    const ntl_type *type = ntl_type_of(reader->schema, stored->id);
    stored->value = ntl_reader_allocate(reader, 1, type->size);
    ntl_reader_push_item(reader, 1);
    ntl_take_value(reader, type, stored->value);
    reader->message_depth--;
}

static void read_parts(ntl_schema_reader *reader, const ntl_type *type, void *place)
{
    if (type->kind == NTL_KIND_STRUCT) {
        read_fields(reader, type, place);
    } else if (type->kind == NTL_KIND_STRING) {
        read_string(reader, type, place);
    } else if (type->kind == NTL_KIND_GROWING_STRING) {
        read_text(reader, place);
    } else if (type->kind == NTL_KIND_GROWING_LIST || type->kind == NTL_KIND_MAP) {
        read_growing(reader, type, place);
    } else if (type->kind == NTL_KIND_MESSAGE) {
        read_message(reader, place);
    } else if (type->element) {
        read_items(reader, type, place);
    } else {
        for (uint32_t i = 0; i < type->size / sizeof(float); i++) {
            ntl_reader_push_item(reader, i);
            ((float *)place)[i] = (float)take_real(reader);
        }
    }
}

void ntl_take_value(ntl_schema_reader *reader, const ntl_type *type, void *place)
{
    lua_State *lua = reader->lua;
    if (!lua_toboolean(lua, -1)) {
        lua_pop(lua, 1);
        return;
    }
    ntl_reader_expect(reader, type->kind != NTL_KIND_ENTITY && reader->values_left-- > 0);
    if (type->kind == NTL_KIND_BOOL) {
        *(bool *)place = true;
        lua_pop(lua, 1);
    } else if (type->kind <= NTL_KIND_UINT64) {
        store_integer(type, place, (uint64_t)ntl_reader_take_integer(reader, INT64_MIN, INT64_MAX));
    } else if (type->kind == NTL_KIND_FLOAT) {
        *(float *)place = (float)take_real(reader);
    } else if (type->kind == NTL_KIND_DOUBLE) {
        *(double *)place = take_real(reader);
    } else if (type->kind == NTL_KIND_PROTOTYPE) {
        *(ntl_id *)place = ntl_reader_take_id(reader, NTL_FIRST_PROTOTYPE);
    } else if (type->kind == NTL_KIND_ENUM) {
        lua_rawgetp(lua, NTL_KNOWN_MEMBERS, type);
        lua_insert(lua, -2);
        ntl_reader_expect(reader, lua_rawget(lua, -2) == LUA_TNUMBER);
        *(int32_t *)place = (int32_t)lua_tointeger(lua, -1);
        lua_pop(lua, 2);
    } else {
        read_parts(reader, type, place);
        lua_pop(lua, 1);
    }
}

const void *ntl_take_changed_fields(ntl_schema_reader *reader, const ntl_type *type)
{
    if (lua_isnil(reader->lua, -1)) {
        lua_pop(reader->lua, 1);
        return type->defaults;
    }
    void *value = memcpy(ntl_reader_allocate(reader, 1, type->size), type->defaults, type->size);
    ntl_take_value(reader, type, value);
    return value;
}
