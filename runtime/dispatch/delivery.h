/* Running an entity's pipe for one message. */
#ifndef NTL_DISPATCH_DELIVERY_H
#define NTL_DISPATCH_DELIVERY_H

#include "dispatch/budget.h"

/* ntl_body_send or ntl_body_forward. */
typedef ntl_status ntl_send_function(ntl_context *context, ntl_entity entity, ntl_id message,
                                     void *value);

/* The rest of ntl_deliver, for a delivery that is paid for but is refused or traced. */
ntl_status ntl_deliver_slowly(ntl_context *context, ntl_entity entity, ntl_id message, void *value);

/* The same, past the trace. */
ntl_status ntl_deliver_plainly(ntl_context *context, ntl_entity entity, ntl_id message,
                               void *value);

/* ntl_body_send. Every way out is a jump, so that it needs no frame of its own. */
NTL_INLINE_ALWAYS ntl_status ntl_deliver(ntl_context *context, ntl_entity entity, ntl_id message,
                                         void *value)
{
    ntl_context_head *head = &context->head;
    if (head->nesting) {
        head->steps -= NTL_DELIVERY_STEPS;
    }
    if (NTL_UNLIKELY(!ntl_body_has_steps(context, 0) ||
                     head->nesting >= context->dispatch.quick_nesting)) {
        return ntl_deliver_slowly(context, entity, message, value);
    }
    const ntl_slot *slot = ntl_body_live_slot(context, entity);
    if (NTL_UNLIKELY(!slot)) {
        return ntl_deliver_slowly(context, entity, message, value);
    }
    const ntl_step *pipe =
        context->storage.shapes
            .pipe_tables[slot->state >> NTL_TABLE_SHIFT][message - NTL_FIRST_MESSAGE];
    return pipe->run(context, entity, pipe, value, slot->location);
}

/* Follows a handler that has disturbed its delivery. A Lua body reports a runaway at its own line;
 * this names a native handler that did not. */
void ntl_finish_handler(ntl_context *context);

/* Delivers a message of the entity's life, to one component or, for zero, to all. It cannot be
 * cancelled, and it reaches native handlers even in a runaway, since they hold resources. */
void ntl_announce_along(ntl_context *context, ntl_entity entity, const ntl_step *pipe,
                        ntl_id component);

static inline void ntl_announce(ntl_context *context, ntl_entity entity, uint32_t route,
                                ntl_id component)
{
    const ntl_step *pipe =
        ntl_shape_pipe(ntl_shape_of(context, ntl_held_slot(context, entity)), route);
    if (pipe->function) {
        ntl_announce_along(context, entity, pipe, component);
    }
}

#endif
