#include "script/machine.h"

#include "storage/owned.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void ntl_vm_wrap(lua_State *lua, const luaL_Reg *wrappers)
{
    for (; wrappers->name; wrappers++) {
        lua_getfield(lua, -1, wrappers->name);
        lua_pushcclosure(lua, wrappers->func, 1);
        lua_setfield(lua, -2, wrappers->name);
    }
}

int ntl_vm_keep(lua_State *lua)
{
    ntl_script *script = ntl_vm_of(lua);
    ntl_vm_set_slot(lua, script->free_slot);
    return script->free_slot++;
}

void ntl_vm_push_metatable(lua_State *lua, const char *name, const luaL_Reg *methods)
{
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__name");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
}

void ntl_vm_push_weak_table(lua_State *lua, const char *mode)
{
    lua_newtable(lua);
    lua_newtable(lua);
    ntl_vm_push_slot(lua, NTL_VM_MODE_KEY);
    lua_pushstring(lua, mode);
    lua_rawset(lua, -3);
    lua_setmetatable(lua, -2);
}

void *ntl_vm_push_object(lua_State *lua, size_t size, int user_values, int metatable)
{
    void *object = lua_newuserdatauv(lua, size, user_values);
    ntl_vm_push_slot(lua, metatable);
    lua_setmetatable(lua, -2);
    return object;
}

void ntl_vm_add_to_pool(lua_State *lua, ntl_vm_pool *pool, void *object)
{
    if (ntl_vm_pool_is_usable(ntl_vm_of(lua), pool)) {
        lua_pushvalue(lua, -1);
        pool->slots[pool->made] = ntl_vm_keep(lua);
        pool->objects[pool->made] = object;
        pool->used = ++pool->made;
    }
}

void ntl_vm_drop_staged(ntl_script *script)
{
    if (script->staged_type) {
        ntl_free_owned(script->context, script->staged_type, script->staged);
        script->staged_type = NULL;
    }
}

void *ntl_vm_scratch(lua_State *lua, size_t size)
{
    ntl_vm_drop_staged(ntl_vm_of(lua));
    ntl_vm_push_slot(lua, NTL_VM_SCRATCH);
    void *scratch = lua_touserdata(lua, -1);
    if (!scratch || lua_rawlen(lua, -1) < size) {
        scratch = lua_newuserdatauv(lua, size, 0);
        ntl_vm_set_slot(lua, NTL_VM_SCRATCH);
    }
    lua_pop(lua, 1);
    return scratch;
}

/* Finds the innermost line of Lua that is running. */
static bool find_line(lua_State *lua, lua_Debug *place)
{
    for (int level = 0; lua_getstack(lua, level, place); level++) {
        if (lua_getinfo(lua, "Sl", place) && place->currentline > 0) {
            return true;
        }
    }
    return false;
}

void ntl_vm_raise(lua_State *lua, const char *format, ...)
{
    char text[NTL_ERROR_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    ntl_vm_drop_staged(ntl_vm_of(lua));
    luaL_checkstack(lua, 2, NULL);
    lua_Debug place;
    if (find_line(lua, &place)) {
        lua_pushfstring(lua, "%s:%d: %s", place.short_src, place.currentline, text);
    } else {
        lua_pushstring(lua, text);
    }
    lua_error(lua);
    abort(); /* Not reached, but Lua's header does not say so. */
}

void ntl_vm_raise_refusal(lua_State *lua)
{
    ntl_vm_raise(lua, "%s", ntl_context_error(ntl_vm_of(lua)->context));
}

ntl_context *ntl_vm_world(lua_State *lua, const char *who)
{
    ntl_script *script = ntl_vm_of(lua);
    if (script->mode == NTL_VM_LOADING) {
        ntl_vm_raise(lua,
                     "%s cannot be used while a library loads, before there is a world; use it "
                     "inside one of the library's functions",
                     who);
    }
    return script->context;
}
