/* Running an entity's pipe for one message. */
#ifndef NTL_CORE_DELIVERY_H
#define NTL_CORE_DELIVERY_H

#include "core/action.h"

/* Whether the entity has the same instance of the component as when `changes` was current. */
static inline bool ntl_has_had_since(const ntl_context *context, ntl_entity entity,
                                     ntl_id component, uint64_t changes)
{
    uint64_t born = ntl_instance_of(context, entity, component);
    return born && born <= changes;
}

/* Makes the action a runaway, and returns false, if one more delivery would nest too deep. */
bool ntl_may_nest(ntl_context *context);

/* Runs the innermost delivery from `step` on, looking again at the entity before each handler.
 * `began` is what `changes` was when the delivery began. */
void ntl_deliver_carefully(ntl_context *context, const ntl_step *step, uint64_t began,
                           void *message);

/* Runs a pipe of the entity at `location`, and returns false if it was cancelled. While nothing
 * changes, finding `self` is an addition and a multiplication. */
NTL_INLINE_ALWAYS bool ntl_deliver(ntl_context *context, ntl_entity entity, uint32_t location,
                                   const ntl_step *step, void *message)
{
    ntl_delivery delivery = {.outer = context->delivery, .step = step, .entity = entity};
    unsigned char *chunk = context->head.chunks[location >> NTL_ROW_BITS];
    size_t row = location & NTL_ROW_MASK;
    uint64_t began = context->changes;
    context->delivery = &delivery;
    context->nesting++;
    for (; step->place > NTL_PLACE_SIDE && context->changes == began; step++) {
        delivery.step = step;
        step->function(context, entity, chunk + step->place + row * step->size, message);
    }
    if (NTL_UNLIKELY(step->function || context->runaway)) {
        ntl_deliver_carefully(context, step, began, message);
    }
    context->nesting--;
    context->delivery = delivery.outer;
    return !delivery.cancelled;
}

/* Delivers a message of the entity's life, to one component or, for zero, to all. It cannot be
 * cancelled, and it reaches native handlers even in a runaway, since they hold resources. */
void ntl_announce(ntl_context *context, ntl_entity entity, uint32_t route, ntl_id component);

/* Sends one wave of Tick to every entity. */
void ntl_broadcast_tick(ntl_context *context, uint32_t route, ntl_tick_message tick);

#endif
