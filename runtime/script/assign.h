/* Storing Lua values in owned memory, wholly or not at all, and with the hooks for the references
 * that hold parts of it. A value may overlap the cell that it goes to. */
#ifndef NTL_SCRIPT_ASSIGN_H
#define NTL_SCRIPT_ASSIGN_H

#include "script/build.h"

void ntl_vm_store(lua_State *lua, int index, const ntl_vm_cell *cell);

/* Inserts the value at `index` into a list, before the item at `position` from zero. */
void ntl_vm_insert(lua_State *lua, int index, const ntl_vm_cell *list, uint32_t position);

/* Stores the value at `index` in a map, under the key at `key_index`. Nil removes the entry. */
void ntl_vm_put(lua_State *lua, int key_index, int index, const ntl_vm_cell *map);

_Noreturn void ntl_vm_raise_index(lua_State *lua, const ntl_vm_cell *sequence, lua_Integer index,
                                  uint32_t length);

#endif
