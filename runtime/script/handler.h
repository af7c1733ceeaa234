/* A handler's Lua function and its arguments.
 *
 * The function takes self, msg and entity, and then a parameter such as `__ntl_self_X` or
 * `__ntl_msg_Dt` for each number that it wants in advance. It has `__ntl_unused` in the place of a
 * self or a msg that it does not need. ntlc/emit/preloads.c chooses these. */
#ifndef NTL_SCRIPT_HANDLER_H
#define NTL_SCRIPT_HANDLER_H

#include "script/machine.h"

enum {
    NTL_VM_MOST_PRELOADS = 12,
    NTL_VM_MOST_ARGUMENTS = 3 + NTL_VM_MOST_PRELOADS
};

/* The two records that a handler is given. */
enum {
    NTL_VM_SELF,
    NTL_VM_MESSAGE,
    NTL_VM_RECORD_COUNT
};

typedef struct ntl_vm_preload {
    uint32_t offset;
    uint8_t record;
    uint8_t kind;
} ntl_vm_preload;

typedef struct ntl_vm_handler {
    int slot; /* of the function */
    int preload_count;
    uint32_t reference_count;        /* the records that it uses */
    ntl_id ids[NTL_VM_RECORD_COUNT]; /* zero for one that is unused */
    ntl_vm_preload preloads[NTL_VM_MOST_PRELOADS];
} ntl_vm_handler;

typedef struct ntl_vm_call {
    const ntl_vm_handler *handler;
    ntl_entity entity;
    unsigned char *records[NTL_VM_RECORD_COUNT];
} ntl_vm_call;

/* Makes script->handlers from the table at `index`, which has functions by the schema's indexes. */
void ntl_vm_adopt_handlers(lua_State *lua, int index);

/* Pushes the arguments and returns their number. Cannot fail if the stack has room, and the pool
 * has a reference made and unused for each record that is used. */
int ntl_vm_push_arguments(lua_State *lua, const ntl_vm_call *call);

#endif
