/* `wait`, `await`, and what the functions that ntlc has rewritten call: see <ntl/body_waiting.h>.
 */
#ifndef NTL_SCRIPT_WAITING_H
#define NTL_SCRIPT_WAITING_H

#include "script/machine.h"

/* Adds `wait` and `await` to the table on top. */
void ntl_vm_open_waiting(lua_State *lua);

/* Returns the helpers, in the order in which ntlc/emit/script.c names them. */
int ntl_vm_waiting_helpers(lua_State *lua);

/* The id of the message at `index`, built in or not. */
ntl_id ntl_vm_check_any_message(lua_State *lua, int index, const char *who);

#endif
