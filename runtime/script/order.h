/* Orders that are the same in every run: of traversals, and of sorts. */
#ifndef NTL_SCRIPT_ORDER_H
#define NTL_SCRIPT_ORDER_H

#include "script/machine.h"

/* Whether the item at one position, from zero, belongs before that at another. It may raise. */
typedef bool ntl_vm_before(void *items, uint32_t first, uint32_t second);

/* Sorts stably, and ends whatever `before` answers. Returns the items' positions in sorted order,
 * in a userdata that it pushes. */
const uint32_t *ntl_vm_sort(lua_State *lua, uint32_t count, ntl_vm_before *before, void *items);

/* Lua's three, in sorted order and for references too. The last is a wrapper. */
int ntl_vm_next(lua_State *lua);
int ntl_vm_pairs(lua_State *lua);
int ntl_vm_ipairs(lua_State *lua);

#endif
