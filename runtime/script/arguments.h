/* The arguments and results of the calls that reach the world. Each check raises an error that
 * names `who` was called. */
#ifndef NTL_SCRIPT_ARGUMENTS_H
#define NTL_SCRIPT_ARGUMENTS_H

#include "script/machine.h"

typedef struct ntl_vm_message {
    ntl_id id;
    const void *value;
} ntl_vm_message;

enum {
    /* Calls that name more fields than this are rare enough to allocate. */
    NTL_VM_USUAL_INITIALIZERS = 16
};

typedef struct ntl_vm_initializers {
    ntl_initializer *items;
    size_t count;
    ntl_initializer usual[NTL_VM_USUAL_INITIALIZERS];
} ntl_vm_initializers;

/* A message value, or a bare name for its defaults. Refuses the built-in messages. */
ntl_vm_message ntl_vm_check_message(lua_State *lua, int index, const char *who);

/* A bare component. */
ntl_id ntl_vm_check_component(lua_State *lua, int index, const char *who);

/* A number with an integer value. */
lua_Integer ntl_vm_check_integer(lua_State *lua, int index, const char *who, const char *wanted);

/* Reads the arguments from `first` on. The result points into them, and into a userdata that this
 * may push. */
void ntl_vm_check_initializers(lua_State *lua, int first, const char *who,
                               ntl_vm_initializers *result);

/* Raises in a runaway, and for a status other than those that are a call's ordinary answers. */
ntl_status ntl_vm_check_status(lua_State *lua, ntl_status status);

#endif
