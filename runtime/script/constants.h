/* The constants of a reloaded text, which may have values and types that the schema lacks. */
#ifndef NTL_SCRIPT_CONSTANTS_H
#define NTL_SCRIPT_CONSTANTS_H

#include "script/machine.h"

/* Makes script->constants from the list at `index`. They last as long as the VM. */
void ntl_vm_read_constants(lua_State *lua, int index);

#endif
