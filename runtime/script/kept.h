/* The VM's values as those that a waiting run keeps, and back: see dispatch/keeping.h. */
#ifndef NTL_SCRIPT_KEPT_H
#define NTL_SCRIPT_KEPT_H

#include "script/machine.h"
#include "storage/kept.h"

/* Once the libraries have loaded, finds those of their tables and functions that a run may keep.
 * The list at `paths` is described in ntlc/waiting/tables.c. */
void ntl_vm_find_constants(lua_State *lua, int paths);

/* Gathers the value at the absolute `index`, with all that it leads to. */
ntl_kept ntl_vm_keep_value(lua_State *lua, int index);

/* For a value of the run that is going on. */
void ntl_vm_push_kept(lua_State *lua, ntl_kept value);

#endif
