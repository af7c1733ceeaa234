/* `.test` blocks. One is an open outermost delivery, which ends before each of its statements. */
#ifndef NTL_SCRIPT_TESTING_H
#define NTL_SCRIPT_TESTING_H

#include "script/machine.h"

/* What ntlc puts before each statement of a test. */
int ntl_vm_settle(lua_State *lua);

#endif
