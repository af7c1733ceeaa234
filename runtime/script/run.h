/* Entering Lua, and what becomes of an error on its way out. */
#ifndef NTL_SCRIPT_RUN_H
#define NTL_SCRIPT_RUN_H

#include "script/machine.h"

/* Runs delivery->step->handler; this is the context's run_script. */
void ntl_vm_run_handler(ntl_context *context, ntl_entity entity, void *self, void *message);

/* Calls `function` under protection, with `argument` as a light userdata. Logs a failure as a
 * fault, and returns false. No Lua may be running. `test`, unless it is NULL, is the place of a
 * failure that has no line. */
bool ntl_vm_run(ntl_script *script, ntl_vm_mode mode, lua_CFunction function, void *argument,
                const ntl_test *test);

/* Finds the innermost line of Lua that is running; false if there is none. */
bool ntl_vm_find_line(lua_State *lua, lua_Debug *place);

/* Lua's two, except that they do not catch a runaway. */
int ntl_vm_pcall(lua_State *lua);
int ntl_vm_xpcall(lua_State *lua);

#endif
