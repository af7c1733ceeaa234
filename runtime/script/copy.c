/* `copy`, which shares nothing with its original. */
#include "script/budget.h"
#include "script/freeze.h"
#include "script/reference.h"

/* The stack of copy. */
enum {
    COPIES = 2, /* by original, so that what was shared or cyclic stays so */
    UNFILLED    /* the tables whose copies are still empty */
};

/* Replaces the value on top with its copy. */
static void replace_with_copy(lua_State *lua, lua_Integer *unfilled)
{
    int original = lua_gettop(lua);
    bool is_table = lua_istable(lua, original);
    if (!is_table && !ntl_vm_to(lua, original, NTL_VM_REFERENCE)) {
        return;
    }
    lua_pushvalue(lua, original);
    if (lua_rawget(lua, COPIES) == LUA_TNIL) {
        lua_pop(lua, 1);
        if (is_table) {
            lua_pushvalue(lua, original);
            lua_rawseti(lua, UNFILLED, ++*unfilled);
            lua_newtable(lua);
        } else {
            ntl_vm_push_clone(lua, original);
        }
        lua_pushvalue(lua, original);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, COPIES);
    }
    lua_replace(lua, original);
}

/* Keys and metatables are shared with the original. */
static void fill_copy(lua_State *lua, int original, lua_Integer *unfilled)
{
    int contents = ntl_vm_push_contents(lua, original);
    int copy = contents + 1;
    lua_pushvalue(lua, original);
    lua_rawget(lua, COPIES);
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, contents); count++) {
        replace_with_copy(lua, unfilled);
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, copy);
    }
    ntl_vm_pay(lua, (uint64_t)count / NTL_VM_ITEMS_PER_STEP);
    if (ntl_vm_push_own_metatable(lua, original)) {
        lua_setmetatable(lua, copy);
    }
}

static int copy_value(lua_State *lua)
{
    luaL_checkany(lua, 1);
    lua_settop(lua, 1);
    if (!lua_istable(lua, 1)) {
        if (ntl_vm_to(lua, 1, NTL_VM_REFERENCE)) {
            ntl_vm_push_clone(lua, 1);
        }
        return 1;
    }
    lua_newtable(lua);
    lua_newtable(lua);
    lua_Integer unfilled = 0;
    lua_pushvalue(lua, 1);
    replace_with_copy(lua, &unfilled);
    int result = lua_gettop(lua);
    while (unfilled) {
        lua_rawgeti(lua, UNFILLED, unfilled--);
        fill_copy(lua, result + 1, &unfilled);
        lua_settop(lua, result);
    }
    return 1;
}

void ntl_vm_open_copy(lua_State *lua)
{
    lua_pushcfunction(lua, copy_value);
    lua_setfield(lua, -2, "copy");
}
