/* Values as text. No address ever shows, since it would differ from run to run. */
#ifndef NTL_SCRIPT_TEXT_H
#define NTL_SCRIPT_TEXT_H

#include "script/machine.h"

/* Each pushes a string about the value at `index`, and returns it. */

/* As tostring. `length` may be NULL. */
const char *ntl_vm_push_text(lua_State *lua, int index, size_t *length);

/* What it is, for an error: "a string", "nil", "a vec2". */
const char *ntl_vm_push_kind(lua_State *lua, int index);

/* As a key in an error: a string is quoted. */
const char *ntl_vm_push_key(lua_State *lua, int index);

#endif
