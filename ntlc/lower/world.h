/* The built-ins that work on entities and messages, and take more than one expression. */
#ifndef NTLC_LOWER_WORLD_H
#define NTLC_LOWER_WORLD_H

#include "stores.h"

struct native_call {
    const struct call_target *target;
    const struct operands *arguments;
    const struct list_type *types;
    ARRAY(struct operand) taken; /* The arguments that its parameters name, known to suit them. */
};

struct operands write_world_native(struct writer *writer, const struct native_call *call);
struct stored stored_argument(const struct writer *writer, const struct native_call *call,
                              size_t index);

#endif
