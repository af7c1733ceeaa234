/* The selectors of `each` and its kin, as Lua gives them. */
#ifndef NTL_SCRIPT_SELECTORS_H
#define NTL_SCRIPT_SELECTORS_H

#include "script/machine.h"

/* Reads the arguments from `first` to `last`. Its errors name neither the function nor the place,
 * so that compiled code can have them worded for one value. */
void ntl_vm_check_selectors(lua_State *lua, int first, int last, ntl_selection *result);

/* `without(A, B)`, which gives the plain table { without = A, more = without(B) }. */
int ntl_vm_without(lua_State *lua);

#endif
