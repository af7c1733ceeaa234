/* Making a typed value of a Lua value, in memory that no reference holds a part of. The cell is
 * owned or all zero, and stays owned if an error leaves it half made. Tables are read raw, so no
 * Lua code runs meanwhile and no address goes stale. Indexes are absolute. */
#ifndef NTL_SCRIPT_BUILD_H
#define NTL_SCRIPT_BUILD_H

#include "script/scalars.h"

void ntl_vm_build(lua_State *lua, int index, const ntl_vm_cell *cell);

/* Stores what the table at `index` names in a new struct, in the order of declaration. Marks those
 * fields in `named`, unless that is NULL. */
void ntl_vm_store_fields(lua_State *lua, int index, const ntl_vm_cell *cell, bool *named);

_Noreturn void ntl_vm_raise_length(lua_State *lua, const ntl_vm_cell *list, uint64_t length);

#endif
