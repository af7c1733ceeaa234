#include "script/build.h"

#include "script/budget.h"
#include "script/declaration.h"
#include "script/fields.h"
#include "script/freeze.h"
#include "script/next.h"
#include "script/owning.h"
#include "storage/owned.h"

enum {
    /* What one level of a nested value needs of Lua's stack. */
    LEVEL_STACK = 12
};

void ntl_vm_raise_length(lua_State *lua, const ntl_vm_cell *list, uint64_t length)
{
    ntl_body_refuse_length(ntl_vm_of(lua)->context, ntl_vm_push_place(lua, list), length,
                           list->type->count);
    ntl_vm_raise_refusal(lua);
}

/* Of several unknown keys it names the first in sorted order, so that every run says the same. */
static void reject_unknown_keys(lua_State *lua, int table, const ntl_type *type)
{
    const char *unknown = NULL;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING) {
            ntl_vm_raise(lua, "a table for %s must name its fields, as in { %s = ... }", type->name,
                         type->count ? type->fields[0].name : "Name");
        }
        const char *key = lua_tostring(lua, -2);
        if (!ntl_vm_find_field(lua, type, -2) && (!unknown || strcmp(key, unknown) < 0)) {
            unknown = key;
        }
    }
    if (unknown) {
        lua_pushstring(lua, unknown);
        ntl_vm_raise_no_field(lua, type, -1);
    }
}

void ntl_vm_store_fields(lua_State *lua, int index, const ntl_vm_cell *cell, bool *named)
{
    const ntl_type *type = cell->type;
    int table = ntl_vm_push_contents(lua, index);
    reject_unknown_keys(lua, table, type);
    for (uint32_t i = 0; i < type->count; i++) {
        lua_pushstring(lua, type->fields[i].name);
        if (lua_rawget(lua, table) != LUA_TNIL) {
            ntl_vm_cell field = ntl_vm_field_cell(cell, &type->fields[i]);
            ntl_vm_build(lua, table + 1, &field);
            if (named) {
                named[i] = true;
            }
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

/* The greatest index, since `#` is unspecified for a table that holds null entities. */
static uint64_t count_items(lua_State *lua, int table, const ntl_vm_cell *cell)
{
    lua_Integer greatest = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        lua_Integer index = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        if (index < 1) {
            ntl_vm_raise(lua, "%s is %s: a table for it holds only items, from 1",
                         ntl_vm_push_place(lua, cell), cell->type->name);
        }
        greatest = index > greatest ? index : greatest;
    }
    return (uint64_t)greatest;
}

static void begin_sequence(lua_State *lua, const ntl_vm_cell *cell, uint64_t length)
{
    const ntl_type *type = cell->type;
    if (type->kind == NTL_KIND_ARRAY && length != type->count) {
        ntl_vm_raise(lua, "%s holds exactly %lu items, not %llu", ntl_vm_push_place(lua, cell),
                     (unsigned long)type->count, (unsigned long long)length);
    }
    if (type->kind != NTL_KIND_GROWING_LIST) {
        if (length > type->count) {
            ntl_vm_raise_length(lua, cell, length);
        }
        ntl_clear_items(type, cell->address, (uint32_t)length);
    } else if (length) {
        ntl_vm_reserve(lua, cell, length);
        ntl_growing *list = (void *)cell->address;
        memset(list->items, 0, (size_t)length * type->element->size);
        list->count = (uint32_t)length;
    }
    ntl_vm_pay(lua, length / NTL_ITEMS_PER_STEP);
}

static void build_from_table(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    int table = ntl_vm_push_contents(lua, index);
    uint64_t length = count_items(lua, table, cell);
    begin_sequence(lua, cell, length);
    for (uint64_t i = 0; i < length; i++) {
        ntl_vm_cell item = ntl_vm_item_cell(cell, i);
        lua_rawgeti(lua, table, (lua_Integer)i + 1);
        ntl_vm_build(lua, table + 1, &item);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

/* From a part of the reference at `index`, to a cell that owns nothing. */
static void convert(lua_State *lua, int index, const ntl_vm_cell *from, const ntl_vm_cell *to)
{
    if (ntl_same_type(from->type, to->type)) {
        ntl_vm_copy_into(lua, to, from->address);
    } else {
        ntl_vm_push_part(lua, index, from);
        ntl_vm_build(lua, lua_gettop(lua), to);
        lua_pop(lua, 1);
    }
}

static void build_from_sequence(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    ntl_vm_cell source = ntl_vm_resolve(lua, lua_touserdata(lua, index));
    uint32_t length = ntl_vm_length(&source);
    begin_sequence(lua, cell, length);
    for (uint32_t i = 0; i < length; i++) {
        ntl_vm_cell from = ntl_vm_item_cell(&source, i);
        ntl_vm_cell to = ntl_vm_item_cell(cell, i);
        convert(lua, index, &from, &to);
    }
}

/* For a cell that is all zero. */
static void build_default(lua_State *lua, const ntl_vm_cell *cell)
{
    const ntl_type *type = cell->type;
    if (!type->grows) {
        ntl_reset_value(type, cell->address);
    } else if (type->kind == NTL_KIND_STRUCT) {
        ntl_vm_copy_into(lua, cell, type->defaults);
    } else if (type->kind == NTL_KIND_ARRAY) {
        for (uint32_t i = 0; i < type->count; i++) {
            ntl_vm_cell item = ntl_vm_item_cell(cell, i);
            build_default(lua, &item);
        }
    }
}

static void build_members(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    const ntl_type *type = cell->type;
    int table = ntl_vm_push_contents(lua, index);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        if (!lua_isinteger(lua, -2) ||
            ntl_position_of_member(type, lua_tointeger(lua, -2)) == type->count) {
            ntl_vm_raise(lua, "%s is %s: a table for it has only members of %s as keys",
                         ntl_vm_push_place(lua, cell), type->name, type->index->name);
        }
    }
    begin_sequence(lua, cell, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        ntl_vm_cell item = ntl_vm_item_cell(cell, i);
        if (lua_rawgeti(lua, table, type->members[i].value) != LUA_TNIL) {
            ntl_vm_build(lua, table + 1, &item);
        } else {
            build_default(lua, &item);
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

static void build_entries(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    int table = ntl_vm_push_contents(lua, index);
    const ntl_vm_keys *keys = ntl_vm_push_sorted_keys(lua, table, !lua_rawequal(lua, index, table));
    int values = lua_gettop(lua);
    for (uint32_t i = 0; i < keys->end; i++, lua_settop(lua, values)) {
        ntl_vm_push_listed(lua, &keys->keys[i], values);
        ntl_map_key key;
        if (ntl_vm_check_map_key(lua, values + 1, cell, &key)) {
            ntl_vm_cell value = ntl_vm_enter_key(lua, cell, key);
            lua_rawget(lua, table);
            ntl_vm_build(lua, values + 1, &value);
        }
    }
    lua_settop(lua, table - 1);
}

static void build_from_map(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    ntl_vm_cell source = ntl_vm_resolve(lua, lua_touserdata(lua, index));
    const ntl_growing *map = (void *)source.address;
    ntl_vm_pay(lua, ntl_map_count(map));
    ntl_map_cursor cursor = {0};
    for (unsigned char *entry; (entry = ntl_map_next(map, source.type->element->size, &cursor));) {
        ntl_vm_push_copy(lua, ntl_key_type(source.type), entry);
        ntl_map_key key;
        if (ntl_vm_check_map_key(lua, lua_gettop(lua), cell, &key)) {
            ntl_vm_cell from = ntl_vm_value_cell(&source, entry);
            ntl_vm_cell to = ntl_vm_enter_key(lua, cell, key);
            convert(lua, index, &from, &to);
        }
        lua_pop(lua, 1);
    }
}

static void build_message(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    const ntl_vm_reference *source = ntl_vm_to(lua, index, NTL_VM_REFERENCE);
    ntl_id id = source ? source->id : ntl_vm_to_id(lua, index, NTL_FIRST_MESSAGE);
    if (ntl_vm_id_is(id, NTL_FIRST_MESSAGE) && id >= NTL_FIRST_DECLARED_MESSAGE) {
        void *value = source ? ntl_vm_resolve(lua, source).address : NULL;
        ntl_vm_copy_into(lua, cell, &(ntl_message){.id = id, .value = value});
    } else if (!ntl_vm_is_cleared(lua, index)) {
        ntl_vm_expect_kind(lua, index, LUA_TNIL, cell);
    }
}

static void build_from_any_table(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    ntl_vm_expect_kind(lua, index, LUA_TTABLE, cell);
    if (cell->type->kind == NTL_KIND_STRUCT) {
        ntl_vm_copy_into(lua, cell, cell->type->defaults);
        ntl_vm_store_fields(lua, index, cell, NULL);
    } else if (cell->type->kind == NTL_KIND_MAP) {
        build_entries(lua, index, cell);
    } else if (cell->type->index) {
        build_members(lua, index, cell);
    } else {
        build_from_table(lua, index, cell);
    }
}

/* Whether they are both arrays or lists, with positions or by one enum. */
static bool are_indexed_alike(const ntl_type *a, const ntl_type *b)
{
    return ntl_is_sequence(a) && ntl_is_sequence(b) &&
           (a->index && b->index ? ntl_same_type(a->index, b->index) : a->index == b->index);
}

void ntl_vm_build(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    const ntl_type *type = cell->type;
    luaL_checkstack(lua, LEVEL_STACK, NULL);
    if (ntl_vm_is_scalar(type)) {
        ntl_vm_store_scalar(lua, index, cell);
        return;
    }
    if (type->grows) {
        ntl_free_owned(ntl_vm_of(lua)->context, type, cell->address);
    }
    const ntl_vm_reference *source = ntl_vm_to(lua, index, NTL_VM_REFERENCE);
    const ntl_type *given = source ? source->cell.type : NULL;
    if (type->kind == NTL_KIND_MESSAGE) {
        build_message(lua, index, cell);
    } else if (given && (type->kind == NTL_KIND_STRUCT || ntl_is_growing_kind(type)) &&
               ntl_same_type(given, type)) {
        ntl_vm_copy_into(lua, cell, ntl_vm_resolve(lua, source).address);
    } else if (given && are_indexed_alike(given, type)) {
        build_from_sequence(lua, index, cell);
    } else if (given && given->kind == NTL_KIND_MAP && type->kind == NTL_KIND_MAP) {
        build_from_map(lua, index, cell);
    } else {
        build_from_any_table(lua, index, cell);
    }
}
