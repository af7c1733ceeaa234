/* How long libraries may run in rehearsal. One that takes longer is left to the VM. */
#ifndef NTLC_ALLOWANCE_H
#define NTLC_ALLOWANCE_H

#include <lua.h>

/* Makes the stock `string` and `table` libraries pay for the work that no hook can interrupt. */
void allowance_open(lua_State *lua);

/* Gives the library about to run its share of what is left. */
void allowance_renew(lua_State *lua);

#endif
