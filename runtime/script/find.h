/* `referrers`, `within`, `within_box` and `nearest`. */
#ifndef NTL_SCRIPT_FIND_H
#define NTL_SCRIPT_FIND_H

#include "script/machine.h"

extern const luaL_Reg ntl_vm_find_functions[];

/* For `Transform.Position`, with the component's name at index 1 and the key at 2. Pushes the
 * string that names the field, or returns false if no search takes such a field. */
bool ntl_vm_push_field_name(lua_State *lua);

#endif
