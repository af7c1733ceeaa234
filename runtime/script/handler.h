/* A handler's Lua function and its arguments.
 *
 * The function takes those of self, msg, entity and receiver that it needs, and then a parameter
 * such as
 * `__ntl_self_X` or `__ntl_msg_Dt` for each number that it wants in advance. Last comes one such as
 * `__ntl_result0_41_self_X` for each result, which is stored as line 41 would have
 * stored it. It returns all of its results or none. ntlc/emit/preloads.c chooses these. The text of
 * a replay log may also have
 * `__ntl_unused`. */
#ifndef NTL_SCRIPT_HANDLER_H
#define NTL_SCRIPT_HANDLER_H

#include "script/assign.h"

enum {
    NTL_VM_MOST_PRELOADS = 12,
    NTL_VM_MOST_RESULTS = 6,
    NTL_VM_MOST_ARGUMENTS = 4 + NTL_VM_MOST_PRELOADS
};

/* The two records that a handler is given. */
enum {
    NTL_VM_SELF,
    NTL_VM_MESSAGE,
    NTL_VM_RECORD_COUNT
};

typedef enum ntl_vm_passing {
    NTL_VM_PASS_NUMBER,
    NTL_VM_PASS_RECORD,
    NTL_VM_PASS_ENTITY,
    NTL_VM_PASS_RECEIVER,
    NTL_VM_PASS_NIL
} ntl_vm_passing;

typedef struct ntl_vm_argument {
    uint32_t offset; /* of a number */
    uint8_t passing;
    uint8_t record;
    uint8_t kind; /* of a number */
} ntl_vm_argument;

typedef struct ntl_vm_result {
    const ntl_field *field;
    uint32_t line;
    uint8_t record;
} ntl_vm_result;

typedef struct ntl_vm_handler {
    int slot; /* of the function */
    int argument_count;
    int result_count;
    const char *file;
    uint32_t reference_count; /* the records that it uses */
    ntl_id ids[NTL_VM_RECORD_COUNT];
    ntl_vm_argument arguments[NTL_VM_MOST_ARGUMENTS];
    ntl_vm_result results[NTL_VM_MOST_RESULTS];
} ntl_vm_handler;

typedef struct ntl_vm_call {
    const ntl_vm_handler *handler;
    ntl_entity entity;
    unsigned char *records[NTL_VM_RECORD_COUNT];
} ntl_vm_call;

/* Makes script->handlers from the table at `index`, which has functions by the schema's indexes. */
void ntl_vm_bind_handlers(lua_State *lua, int index);

/* Pushes the arguments and returns their number. Cannot fail if the stack has room, and the pool
 * has a reference made and unused for each record that is used. */
NTL_INLINE_ALWAYS int ntl_vm_push_arguments(lua_State *lua, const ntl_vm_call *call)
{
    const ntl_vm_handler *handler = call->handler;
    int count = handler->argument_count;
    for (const ntl_vm_argument *next = handler->arguments; next < handler->arguments + count;
         next++) {
        unsigned char *record = call->records[next->record];
        if (next->passing == NTL_VM_PASS_NUMBER) {
            ntl_vm_push_number(lua, (ntl_kind)next->kind, record + next->offset);
        } else if (next->passing == NTL_VM_PASS_RECORD) {
            ntl_vm_push_whole(lua, handler->ids[next->record], record);
        } else if (next->passing == NTL_VM_PASS_ENTITY) {
            ntl_vm_push_entity(lua, call->entity);
        } else {
            ntl_vm_push_entity(lua, next->passing == NTL_VM_PASS_RECEIVER
                                        ? ntl_delivery_receiver(ntl_vm_of(lua)->context)
                                        : 0);
        }
    }
    return count;
}

static inline unsigned char *ntl_vm_result_address(const ntl_vm_call *call,
                                                   const ntl_vm_result *result)
{
    return call->records[result->record] + result->field->offset;
}

/* Raises the error for a result that does not fit. Takes the call, its number and its value. */
int ntl_vm_refuse_result(lua_State *lua);

#endif
