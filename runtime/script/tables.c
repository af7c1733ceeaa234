#include "script/tables.h"

#include "script/assign.h"
#include "script/budget.h"
#include "script/keyed.h"
#include "script/sort.h"

#include <ntl/body_growing.h>

#include <lualib.h>

/* Pays for visiting the items from `first` to `last`. */
static void pay_for_range(lua_State *lua, lua_Integer first, lua_Integer last)
{
    if (last > first && (uint64_t)last - (uint64_t)first >= NTL_ITEMS_PER_STEP) {
        ntl_vm_pay(lua, ((uint64_t)last - (uint64_t)first) / NTL_ITEMS_PER_STEP);
    }
}

/* Whether the first argument is a table without a metatable, where raw access is all the same. */
static bool is_plain(lua_State *lua)
{
    if (!lua_istable(lua, 1)) {
        return false;
    }
    if (lua_getmetatable(lua, 1)) {
        lua_pop(lua, 1);
        return false;
    }
    return true;
}

/* Pays for shifting a table's items from the position in the second argument. */
static void pay_for_shift(lua_State *lua)
{
    lua_Integer position = lua_tointeger(lua, 2);
    if (lua_istable(lua, 1) && position > 0) {
        pay_for_range(lua, position, luaL_len(lua, 1));
    }
}

static ntl_vm_cell check_list(lua_State *lua, const ntl_vm_reference *sequence, const char *who)
{
    ntl_vm_cell cell = ntl_vm_resolve_writable(lua, sequence);
    if (cell.type->kind == NTL_KIND_ARRAY) {
        ntl_vm_raise(lua, "%s needs a list, but %s is %s, whose length is fixed", who,
                     ntl_vm_push_place(lua, &cell), cell.type->name);
    }
    return cell;
}

static int table_insert(lua_State *lua)
{
    int count = lua_gettop(lua);
    if (count == 2 && is_plain(lua)) {
        lua_rawseti(lua, 1, (lua_Integer)(lua_rawlen(lua, 1) + 1));
        return 0;
    }
    const ntl_vm_reference *sequence = ntl_vm_to_sequence(lua, 1);
    if (!sequence) {
        ntl_vm_refuse_keyed(lua, "table.insert");
        if (count == 3) {
            pay_for_shift(lua);
        }
        return ntl_vm_call_stock(lua);
    }
    if (count != 2 && count != 3) {
        ntl_vm_raise(lua, "wrong number of arguments to 'insert'");
    }
    ntl_vm_cell list = check_list(lua, sequence, "table.insert");
    uint32_t length = ntl_vm_length(&list);
    lua_Integer end = (lua_Integer)length + 1;
    lua_Integer position = count == 3 ? luaL_checkinteger(lua, 2) : end;
    if (position < 1 || position > end) {
        ntl_vm_raise_index(lua, &list, position, length);
    }
    ntl_vm_insert(lua, count, &list, (uint32_t)(position - 1));
    return 0;
}

static int table_remove(lua_State *lua)
{
    if (lua_gettop(lua) == 1 && is_plain(lua)) {
        lua_Integer last = (lua_Integer)lua_rawlen(lua, 1);
        lua_rawgeti(lua, 1, last);
        lua_pushnil(lua);
        lua_rawseti(lua, 1, last);
        return 1;
    }
    const ntl_vm_reference *sequence = ntl_vm_to_sequence(lua, 1);
    if (!sequence) {
        ntl_vm_refuse_keyed(lua, "table.remove");
        pay_for_shift(lua);
        return ntl_vm_call_stock(lua);
    }
    ntl_vm_cell list = check_list(lua, sequence, "table.remove");
    uint32_t length = ntl_vm_length(&list);
    lua_Integer position = luaL_optinteger(lua, 2, length);
    /* Lua allows these two positions of no item. */
    if (position == (lua_Integer)length + 1 || (position == 0 && length == 0)) {
        lua_pushnil(lua);
        return 1;
    }
    if (position < 1 || position > length) {
        ntl_vm_raise_index(lua, &list, position, length);
    }
    pay_for_range(lua, position, length);
    ntl_vm_cell item = ntl_vm_item_cell(&list, (size_t)position - 1);
    ntl_vm_push_part(lua, 1, &item);
    if (!ntl_body_remove_item(ntl_vm_of(lua)->context, list.type, list.address,
                              (uint32_t)position - 1)) {
        ntl_vm_check_runaway(lua);
    }
    return 1;
}

static int table_move(lua_State *lua)
{
    pay_for_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
    return ntl_vm_call_stock(lua);
}

/* Pays for the range that two optional arguments give. */
static void pay_for_arguments(lua_State *lua, int first)
{
    if (lua_istable(lua, 1) || ntl_vm_to_sequence(lua, 1)) {
        pay_for_range(lua, luaL_optinteger(lua, first, 1),
                      luaL_opt(lua, luaL_checkinteger, first + 1, luaL_len(lua, 1)));
    }
}

static int table_concat(lua_State *lua)
{
    if (lua_gettop(lua) <= 2 && is_plain(lua)) {
        pay_for_range(lua, 1, (lua_Integer)lua_rawlen(lua, 1));
    } else {
        ntl_vm_refuse_keyed(lua, "table.concat");
        pay_for_arguments(lua, 3);
    }
    return ntl_vm_call_stock(lua);
}

static int table_unpack(lua_State *lua)
{
    ntl_vm_refuse_keyed(lua, "table.unpack");
    int count = ntl_vm_call_stock(lua);
    if (count > NTL_ITEMS_PER_STEP) {
        pay_for_range(lua, 0, count);
    }
    return count;
}

void ntl_vm_open_tables(lua_State *lua)
{
    static const luaL_Reg wrappers[] = {{"insert", table_insert},
                                        {"remove", table_remove},
                                        {"move", table_move},
                                        {"concat", table_concat},
                                        {"unpack", table_unpack},
                                        {"sort", ntl_vm_table_sort},
                                        {NULL, NULL}};
    lua_pushcfunction(lua, luaopen_table);
    lua_call(lua, 0, 1);
    ntl_vm_wrap(lua, wrappers);
    lua_setfield(lua, -2, "table");
}
