/* What long loops and functions pay beyond their one step for each turn or call. The VM and
 * compiled code both take these figures from the tree, so they count alike. */
#ifndef NTLC_LUA_STEPS_H
#define NTLC_LUA_STEPS_H

#include "lua_tree.h"

/* Sets `steps` in the chunk's blocks and statements. */
void lua_assign_steps(struct lua_function *chunk);

#endif
