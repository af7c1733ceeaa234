/* How Lua reaches C memory. A component, message, struct, array, list or map is a userdata that
 * refers to it; everything else is read and stored by value. A reference to a part of something
 * writable follows that part, as held.h describes, so its cell's address may change whenever Lua
 * code runs.
 */
#ifndef NTL_SCRIPT_REFERENCE_H
#define NTL_SCRIPT_REFERENCE_H

#include "script/cell.h"

/* Where the reference's memory is now; good until Lua code next runs. Raises if it is gone. */
ntl_vm_cell ntl_vm_resolve(lua_State *lua, const ntl_vm_reference *reference);

/* The same, and raises if it is read-only. */
ntl_vm_cell ntl_vm_resolve_writable(lua_State *lua, const ntl_vm_reference *reference);

/* Nil for null. */
static inline void ntl_vm_push_entity(lua_State *lua, ntl_entity entity)
{
    if (!entity) {
        lua_pushnil(lua);
        return;
    }
    void *bits;
    memcpy(&bits, &entity, sizeof bits);
    lua_pushlightuserdata(lua, bits);
}

static inline bool ntl_vm_is_number(ntl_kind kind)
{
    return (kind >= NTL_KIND_INT8 && kind <= NTL_KIND_DOUBLE) || kind == NTL_KIND_ENUM;
}

static inline void ntl_vm_push_number(lua_State *lua, ntl_kind kind, const void *address)
{
    if (kind == NTL_KIND_FLOAT) {
        ntl_vm_push_real(lua, *(const float *)address);
    } else if (kind == NTL_KIND_DOUBLE) {
        ntl_vm_push_real(lua, *(const double *)address);
    } else {
        lua_pushinteger(lua, ntl_read_integer(kind, address));
    }
}

/* Pushes a part of the reference at `parent`: its value, or a reference if it is an aggregate. */
void ntl_vm_push_part(lua_State *lua, int parent, const ntl_vm_cell *part);

/* Pushes a copy of what is at `address`: its value, or a free value if it is an aggregate. */
void ntl_vm_push_copy(lua_State *lua, const ntl_type *type, const void *address);

/* Pushes a free value: a copy of `value`, or zeroes for NULL. An initializer names no field yet. */
ntl_vm_reference *ntl_vm_push_free(lua_State *lua, const ntl_type *type, ntl_id id,
                                   const void *value, bool initializer);

/* Pushes a free copy of the reference at `index`. */
ntl_vm_reference *ntl_vm_push_clone(lua_State *lua, int index);

/* Pushes a handler's component or message. Cannot fail while the pool has one made and unused. */
void ntl_vm_push_whole(lua_State *lua, ntl_id id, void *address);

/* Pushes a read-only component that outlasts the VM. `order` takes the place of a serial number. */
void ntl_vm_push_lasting(lua_State *lua, ntl_id component, const void *address, uint64_t order);

/* Pushes an entity's component, or nil. */
void ntl_vm_push_component(lua_State *lua, ntl_entity entity, ntl_id component);

/* Gives back the pooled references past `mark`. */
void ntl_vm_release_references(ntl_script *script, uint32_t mark);

#endif
