/* Finding and going through the items of maps and of arrays by enum. Indexes are absolute. */
#ifndef NTL_SCRIPT_KEYED_H
#define NTL_SCRIPT_KEYED_H

#include "script/cell.h"

/* The item of the key at `key`. False if there is none. */
bool ntl_vm_find_keyed(lua_State *lua, const ntl_vm_cell *cell, int key, ntl_vm_cell *item);

/* The item of an array by enum that an assignment writes. Raises if there is none. */
ntl_vm_cell ntl_vm_target_member(lua_State *lua, const ntl_vm_cell *array, int key);

/* Lua's `next`, once the first argument is known to be a reference to one. */
int ntl_vm_next_keyed(lua_State *lua);

/* Pushes the function that `pairs` gives for the map that is the first argument. */
void ntl_vm_push_map_iterator(lua_State *lua);

/* Raises if the first argument of `who`, which works by positions, is one of them. */
void ntl_vm_refuse_keyed(lua_State *lua, const char *who);

#endif
