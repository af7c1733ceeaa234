/* Lua values as the numbers, strings, vectors and handles of fields, and as the keys of maps. A
 * value that does not fit raises an error that names the field. Indexes are absolute. */
#ifndef NTL_SCRIPT_SCALARS_H
#define NTL_SCRIPT_SCALARS_H

#include "script/reference.h"

static inline bool ntl_vm_is_scalar(const ntl_type *type)
{
    return !ntl_is_aggregate(type) && type->kind != NTL_KIND_MESSAGE;
}

/* ntlc writes the null entity for a constructor's `nil`. */
static inline bool ntl_vm_is_cleared(lua_State *lua, int index)
{
    return lua_islightuserdata(lua, index) && !lua_touserdata(lua, index);
}

/* Changes nothing if it fails. */
void ntl_vm_store_scalar(lua_State *lua, int index, const ntl_vm_cell *cell);

/* The same for a type that is a number, except that it returns false in the place of raising. */
bool ntl_vm_store_number(lua_State *lua, int index, const ntl_type *type, void *address);

/* The number at `index` as a lane of the vector in `cell`, whose address is not used. */
float ntl_vm_to_lane(lua_State *lua, int index, const ntl_vm_cell *cell);

/* Raises that the cell cannot take the value at `index`, unless it has that type in Lua. */
void ntl_vm_expect_kind(lua_State *lua, int index, int lua_kind, const ntl_vm_cell *cell);

/* A key to look up. False if no map of the type could have it. */
bool ntl_vm_to_map_key(lua_State *lua, int index, const ntl_type *map, ntl_map_key *key);

/* A key to store under. False for an entity that is gone, whose entry would go at once. */
bool ntl_vm_check_map_key(lua_State *lua, int index, const ntl_vm_cell *map, ntl_map_key *key);

#endif
