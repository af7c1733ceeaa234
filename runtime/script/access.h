/* What a body does with a reference: reading and assigning its fields and items. */
#ifndef NTL_SCRIPT_ACCESS_H
#define NTL_SCRIPT_ACCESS_H

#include "script/cell.h"

void ntl_vm_open_references(lua_State *lua);

/* The cell of the vector under the key at `index`, for a store in a lane. Raises if there is none.
 */
ntl_vm_cell ntl_vm_target(lua_State *lua, const ntl_vm_reference *reference, int index);

#endif
