/* The changes of owned values that take blocks. Each frees Lua's garbage before it gives up at
 * limits.field_bytes, and then raises an error that names the cell. */
#ifndef NTL_SCRIPT_OWNING_H
#define NTL_SCRIPT_OWNING_H

#include "script/cell.h"

/* Makes a cell that owns nothing a copy of any value of its type. */
void ntl_vm_copy_into(lua_State *lua, const ntl_vm_cell *cell, const void *value);

/* For a `string(..)`. */
void ntl_vm_set_text(lua_State *lua, const ntl_vm_cell *cell, const char *text, size_t length);

/* Gives a `T[..]` room for `count` items. */
void ntl_vm_reserve(lua_State *lua, const ntl_vm_cell *list, uint64_t count);

/* The cell of the value under a valid key. That of a new entry is all zero. */
ntl_vm_cell ntl_vm_enter_key(lua_State *lua, const ntl_vm_cell *map, ntl_map_key key);

#endif
