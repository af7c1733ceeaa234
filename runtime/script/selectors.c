#include "script/selectors.h"

#include "script/declaration.h"
#include "script/freeze.h"
#include "script/text.h"

static void add_selector(lua_State *lua, int index, bool without, ntl_selection *selection)
{
    ntl_selector selector = {ntl_vm_to_id(lua, index, NTL_FIRST_COMPONENT) |
                                 ntl_vm_to_id(lua, index, NTL_FIRST_PROTOTYPE),
                             .without = without};
    bool is_number = lua_type(lua, index) == LUA_TNUMBER;
    int is_whole = 0;
    if (is_number) {
        selector.families = (ntl_families)lua_tointegerx(lua, index, &is_whole);
    }
    if (!selector.id && !is_whole) {
        ntl_vm_raise(lua, "a selector is the name of a component, a prototype or families, not %s",
                     is_number ? "a fraction" : ntl_vm_push_kind(lua, index));
    }
    if (selection->count == NTL_MAX_SELECTORS) {
        ntl_vm_raise(lua, "a search takes at most %d selectors", NTL_MAX_SELECTORS);
    }
    selection->items[selection->count++] = selector;
}

static int push_member(lua_State *lua, int table, const char *name)
{
    lua_pushstring(lua, name);
    return lua_rawget(lua, table);
}

static void add_left_out(lua_State *lua, int index, ntl_selection *selection)
{
    int link = lua_gettop(lua) + 1;
    lua_pushvalue(lua, index);
    while (lua_istable(lua, link)) {
        int contents = ntl_vm_push_contents(lua, link);
        bool is_link = push_member(lua, contents, "without") != LUA_TNIL;
        add_selector(lua, is_link ? lua_gettop(lua) : link, true, selection);
        push_member(lua, contents, "more");
        lua_replace(lua, link);
        lua_settop(lua, link);
    }
    lua_pop(lua, 1);
}

void ntl_vm_check_selectors(lua_State *lua, int first, int last, ntl_selection *result)
{
    result->count = 0;
    for (int i = first; i <= last; i++) {
        if (lua_istable(lua, i)) {
            add_left_out(lua, i, result);
        } else {
            add_selector(lua, i, false, result);
        }
    }
}

int ntl_vm_without(lua_State *lua)
{
    int count = lua_gettop(lua) ? lua_gettop(lua) : 1;
    lua_settop(lua, count);
    ntl_selection checked;
    checked.count = 0;
    for (int i = 1; i <= count; i++) {
        add_selector(lua, i, true, &checked);
    }
    lua_pushnil(lua);
    for (int i = count; i > 0; i--) {
        lua_createtable(lua, 0, 2);
        lua_insert(lua, -2);
        lua_setfield(lua, -2, "more");
        lua_pushvalue(lua, i);
        lua_setfield(lua, -2, "without");
    }
    return 1;
}
