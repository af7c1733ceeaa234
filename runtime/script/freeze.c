#include "script/freeze.h"

#include "script/cell.h"
#include "script/watch.h"

enum {
    /* Where a facade's metatable keeps the one that the table had. */
    OWN_METATABLE = 1
};

/* Pushes what the table in that slot of the registry has for the value at `index`. */
static int look_up(lua_State *lua, int slot, int index)
{
    index = lua_absindex(lua, index);
    ntl_vm_push_slot(lua, slot);
    lua_pushvalue(lua, index);
    int kind = lua_rawget(lua, -2);
    lua_remove(lua, -2);
    return kind;
}

static void record(lua_State *lua, int slot, int key, int value)
{
    ntl_vm_push_slot(lua, slot);
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, value);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

/* Replaces the value on top with what that slot has for it, if anything. */
static void translate(lua_State *lua, int slot)
{
    lua_remove(lua, look_up(lua, slot, -1) == LUA_TNIL ? -1 : -2);
}

static bool is_frozen(lua_State *lua, int index)
{
    bool frozen = look_up(lua, NTL_VM_CONTENTS, index) != LUA_TNIL;
    lua_pop(lua, 1);
    return frozen;
}

bool ntl_vm_is_frozen_contents(lua_State *lua, int index)
{
    bool found = look_up(lua, NTL_VM_FACADES, index) != LUA_TNIL;
    lua_pop(lua, 1);
    return found;
}

int ntl_vm_push_contents(lua_State *lua, int index)
{
    lua_pushvalue(lua, index);
    if (lua_getmetatable(lua, -1)) {
        lua_pop(lua, 1);
        translate(lua, NTL_VM_CONTENTS);
    }
    return lua_gettop(lua);
}

static int refuse_change(lua_State *lua)
{
    ntl_vm_raise(lua, "this table is frozen: libraries and built-ins cannot change, so keep state "
                      "in fields, or change a copy()");
}

void ntl_vm_check_unfrozen(lua_State *lua, int index)
{
    if (lua_istable(lua, index) && lua_getmetatable(lua, index)) {
        lua_pop(lua, 1);
        if (is_frozen(lua, index)) {
            refuse_change(lua);
        }
    }
}

static int frozen_length(lua_State *lua)
{
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, ntl_vm_push_contents(lua, 1)));
    return 1;
}

/* For a table with an __index of its own that is no table. The upvalues are its contents and that.
 */
static int frozen_index(lua_State *lua)
{
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
        return 1;
    }
    lua_settop(lua, 2);
    if (lua_isfunction(lua, lua_upvalueindex(2))) {
        lua_pushvalue(lua, lua_upvalueindex(2));
        lua_insert(lua, 1);
        lua_call(lua, 2, 1);
    } else {
        lua_gettable(lua, lua_upvalueindex(2));
    }
    return 1;
}

static void copy_pairs(lua_State *lua, int source, int target)
{
    for (lua_pushnil(lua); lua_next(lua, source);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, target);
    }
}

void ntl_vm_copy_metamethods(lua_State *lua, int source, int target)
{
    for (lua_pushnil(lua); lua_next(lua, source); lua_pop(lua, 1)) {
        const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
        if (strncmp(name, "__", 2) == 0 && strcmp(name, "__gc") != 0) {
            lua_pushvalue(lua, -1);
            lua_setfield(lua, target, name);
        }
    }
}

/* Pushes a facade's metatable: the table's own metamethods, but for reading and writing. */
static void push_facade_metatable(lua_State *lua, int table, int contents)
{
    lua_newtable(lua);
    int metatable = lua_gettop(lua);
    lua_pushcfunction(lua, frozen_length);
    lua_setfield(lua, metatable, "__len");
    if (lua_getmetatable(lua, table)) {
        ntl_vm_copy_metamethods(lua, ntl_vm_push_contents(lua, -1), metatable);
        lua_pop(lua, 1);
        lua_rawseti(lua, metatable, OWN_METATABLE);
    }
    lua_pushvalue(lua, contents);
    int kind = lua_getfield(lua, metatable, "__index");
    if (kind == LUA_TNIL) {
        lua_pop(lua, 1);
    } else if (kind == LUA_TTABLE) {
        /* The contents inherit, so Lua finds a base class's method without a call. */
        lua_createtable(lua, 0, 1);
        lua_insert(lua, -2);
        lua_setfield(lua, -2, "__index");
        lua_setmetatable(lua, contents);
    } else {
        lua_pushcclosure(lua, frozen_index, 2);
    }
    lua_setfield(lua, metatable, "__index");
    lua_pushcfunction(lua, refuse_change);
    lua_setfield(lua, metatable, "__newindex");
}

/* The values that wait to be frozen. A list, because data may nest deeper than the C stack. */
typedef struct backlog {
    int table;
    lua_Integer count;
} backlog;

static void defer(lua_State *lua, backlog *waiting, int index)
{
    int kind = lua_type(lua, index);
    if (kind == LUA_TTABLE || kind == LUA_TFUNCTION || kind == LUA_TUSERDATA) {
        lua_pushvalue(lua, index);
        lua_rawseti(lua, waiting->table, ++waiting->count);
    }
}

static void freeze_table(lua_State *lua, backlog *waiting, int table)
{
    ntl_vm_unwatch(lua, table);
    if (lua_getmetatable(lua, table)) {
        translate(lua, NTL_VM_FACADES);
        defer(lua, waiting, -1);
    }
    lua_createtable(lua, 0, 0);
    int contents = lua_gettop(lua);
    copy_pairs(lua, table, contents);
    push_facade_metatable(lua, table, contents);
    for (lua_pushnil(lua); lua_next(lua, contents); lua_pop(lua, 1)) {
        defer(lua, waiting, -2);
        defer(lua, waiting, -1);
        lua_pushvalue(lua, -2);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    lua_setmetatable(lua, table);
    record(lua, NTL_VM_CONTENTS, table, contents);
    record(lua, NTL_VM_FACADES, contents, table);
}

static void freeze_function(lua_State *lua, backlog *waiting, int function)
{
    lua_pushboolean(lua, true);
    record(lua, NTL_VM_CONTENTS, function, lua_gettop(lua));
    if (lua_iscfunction(lua, function)) {
        /* The built-ins are frozen first, so this one was made by pairs or gmatch. */
        if (ntl_vm_of(lua)->mode == NTL_VM_LOADING && lua_getupvalue(lua, function, 1)) {
            ntl_vm_raise(lua, "it keeps an iterator, which changes when it is called");
        }
        return;
    }
    for (int i = 1; lua_getupvalue(lua, function, i); i++) {
        translate(lua, NTL_VM_FACADES); /* Its chunk's helpers hold some contents. */
        defer(lua, waiting, -1);
        lua_pop(lua, 1);
    }
}

static void freeze_value(lua_State *lua, backlog *waiting, int index)
{
    ntl_vm_reference *reference = ntl_vm_to(lua, index, NTL_VM_REFERENCE);
    if (reference && reference->lifetime == NTL_VM_FREE) {
        reference->read_only = true;
        reference->is_stored = false;
        lua_getiuservalue(lua, index, 1);
        defer(lua, waiting, -1);
    } else if (lua_istable(lua, index) && !is_frozen(lua, index)) {
        freeze_table(lua, waiting, index);
    } else if (lua_isfunction(lua, index) && !is_frozen(lua, index)) {
        freeze_function(lua, waiting, index);
    }
}

void ntl_vm_freeze(lua_State *lua, int index)
{
    index = lua_absindex(lua, index);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    backlog waiting = {lua_gettop(lua), 0};
    defer(lua, &waiting, index);
    while (waiting.count) {
        lua_rawgeti(lua, waiting.table, waiting.count--);
        freeze_value(lua, &waiting, waiting.table + 1);
        lua_settop(lua, waiting.table);
    }
    lua_pop(lua, 1);
}

void ntl_vm_make_strict(lua_State *lua, int index)
{
    ntl_vm_push_contents(lua, index);
    lua_newtable(lua);
    lua_pushvalue(lua, -3);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 2);
}

bool ntl_vm_push_own_metatable(lua_State *lua, int index)
{
    bool frozen = is_frozen(lua, index);
    if (!ntl_vm_push_unwatched_metatable(lua, index)) {
        return false;
    }
    if (frozen) {
        bool has_one = lua_rawgeti(lua, -1, OWN_METATABLE) != LUA_TNIL;
        lua_remove(lua, -2);
        if (!has_one) {
            lua_pop(lua, 1);
            return false;
        }
        translate(lua, NTL_VM_CONTENTS);
    }
    return true;
}

int ntl_vm_getmetatable(lua_State *lua)
{
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL) {
        return 1;
    }
    if (lua_istable(lua, 1) && ntl_vm_push_own_metatable(lua, 1)) {
        translate(lua, NTL_VM_FACADES);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

int ntl_vm_setmetatable(lua_State *lua)
{
    bool is_plain = lua_istable(lua, 1) && !lua_getmetatable(lua, 1);
    if (!is_plain) {
        if (lua_istable(lua, 1)) {
            lua_pop(lua, 1);
        }
        ntl_vm_check_unfrozen(lua, 1);
    }
    if (!lua_istable(lua, 2)) {
        return ntl_vm_call_stock(lua);
    }
    if (lua_getmetatable(lua, 2)) {
        /* Lua looks for metamethods raw, and would find none in a facade. */
        ntl_vm_push_slot(lua, NTL_VM_CONTENTS);
        lua_pushvalue(lua, 2);
        if (lua_rawget(lua, -2) != LUA_TNIL) {
            lua_copy(lua, -1, 2);
        }
    }
    ntl_vm_push_slot(lua, NTL_VM_GC_KEY);
    if (lua_rawget(lua, 2) != LUA_TNIL) {
        ntl_vm_raise(lua, "__gc is not available: the garbage collector must not decide a result");
    }
    lua_settop(lua, 2);
    if (!is_plain) {
        return ntl_vm_call_stock(lua);
    }
    lua_setmetatable(lua, 1);
    return 1;
}

int ntl_vm_load_id(lua_State *lua)
{
    lua_pushinteger(lua, ntl_vm_of(lua)->load_id);
    return 1;
}

/* Whether nothing could tell the two plain values apart. */
static bool are_same(lua_State *lua, int first, int second)
{
    switch (lua_type(lua, first)) {
    case LUA_TNUMBER:
        return lua_rawequal(lua, first, second) &&
               lua_isinteger(lua, first) == lua_isinteger(lua, second) &&
               !signbit(lua_tonumber(lua, first)) == !signbit(lua_tonumber(lua, second));
    case LUA_TNIL:
    case LUA_TBOOLEAN:
    case LUA_TSTRING:
        return lua_rawequal(lua, first, second);
    default:
        return false;
    }
}

int ntl_vm_guard(lua_State *lua)
{
    lua_Integer load_id = lua_tointeger(lua, 1);
    if (load_id && load_id != ntl_vm_of(lua)->load_id && !are_same(lua, 3, 4)) {
        ntl_vm_raise(lua,
                     "the local '%s' is frozen: a library cannot change once it has loaded, so "
                     "keep state in fields",
                     luaL_checkstring(lua, 2));
    }
    return 0;
}

/* The collector reads __mode from a metatable whenever it likes, so no check in setmetatable could
 * keep a table from becoming weak. But it knows the key only as one string object, which Lua made
 * at its start and never frees. With other bytes in that, a body's "__mode" is another object, and
 * a key like any other. This must come before all Lua text, which might hold the string. */
static void disable_weak_tables(lua_State *lua)
{
    static const char other_bytes[sizeof "__mode"] = "\xff\x01\xfe\x02\xfd\x03";
    memcpy((char *)lua_pushliteral(lua, "__mode"), other_bytes, sizeof other_bytes);
    ntl_vm_set_slot(lua, NTL_VM_MODE_KEY);
}

void ntl_vm_open_freezing(lua_State *lua)
{
    disable_weak_tables(lua);
    lua_pushliteral(lua, "__gc");
    ntl_vm_set_slot(lua, NTL_VM_GC_KEY);
    lua_newtable(lua);
    ntl_vm_set_slot(lua, NTL_VM_CONTENTS);
    lua_newtable(lua);
    ntl_vm_set_slot(lua, NTL_VM_FACADES);
}
