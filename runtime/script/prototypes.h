/* Prototypes as data. None of it needs a world, so it works while a library loads. */
#ifndef NTL_SCRIPT_PROTOTYPES_H
#define NTL_SCRIPT_PROTOTYPES_H

#include "script/machine.h"

/* Each list ends with a nameless entry. */
extern const luaL_Reg ntl_vm_prototype_functions[];
extern const luaL_Reg ntl_vm_prototype_methods[];

/* The prototype at `index`; or it raises an error that names `who` was called. */
ntl_id ntl_vm_check_prototype(lua_State *lua, int index, const char *who);

/* Pushes the __index of prototypes. */
void ntl_vm_push_prototype_index(lua_State *lua);

#endif
