#include "dispatch/delivery.h"

#include "dispatch/routed.h"
#include "storage/sides.h"

enum {
    EMITTED_BYTES_PER_STEP = 256
};

NTL_INLINE_ALWAYS void run_if_present(ntl_context *context, const ntl_step *step)
{
    ntl_delivery *delivery = context->head.delivery;
    ntl_id component = step->handler->component;
    if (!ntl_delivery_is_disturbed(context, delivery) ||
        ntl_has_had_since(context, delivery->entity, component, delivery->began)) {
        delivery->step = step;
        step->function(context, delivery->entity,
                       ntl_held_get(context, delivery->entity, component, step->size),
                       delivery->message);
    }
}

void ntl_finish_handler(ntl_context *context)
{
    if (context->dispatch.runaway) {
        ntl_body_fault(context, NULL, 0, context->dispatch.runaway_reason);
        ntl_end_cut_chain(context);
    }
}

ntl_status ntl_delivery_finish(ntl_context *context)
{
    const ntl_delivery *delivery = context->head.delivery;
    ntl_finish_handler(context);
    for (const ntl_step *step = delivery->step + 1;
         step->function && !delivery->cancelled && !context->dispatch.runaway; step++) {
        run_if_present(context, step);
        ntl_finish_handler(context);
    }
    ntl_delivery_end(context, delivery);
    if (context->dispatch.runaway) {
        return ntl_still_running_away(context);
    }
    return delivery->cancelled ? NTL_CANCELLED : NTL_OK;
}

/* In a delivery that is not disturbed. */
NTL_INLINE_ALWAYS void run_step(ntl_context *context, ntl_delivery *delivery, const ntl_step *step,
                                unsigned char *chunk, uint32_t location)
{
    void *self = ntl_delivery_enter(delivery, step, chunk, location, step->size);
    if (step->place == NTL_PLACE_SIDE) {
        self = ntl_body_side(context, delivery->entity, step->handler->component);
    }
    step->function(context, delivery->entity, self, delivery->message);
}

ntl_status ntl_walk_pipe(ntl_context *context, ntl_entity entity, const ntl_step *pipe,
                         void *message, uint32_t location)
{
    ntl_delivery delivery;
    ntl_delivery_begin(context, &delivery, entity, message);
    unsigned char *chunk = ntl_delivery_chunk(context, location);
    for (const ntl_step *step = pipe; step->function; step++) {
        run_step(context, &delivery, step, chunk, location);
        if (ntl_delivery_is_disturbed(context, &delivery)) {
            return ntl_delivery_finish(context);
        }
    }
    return ntl_delivery_end(context, &delivery);
}

/* The rest of an announcement, from `step` on, looking again before each handler. */
NTL_INLINE_NEVER void announce_carefully(ntl_context *context, const ntl_step *step,
                                         ntl_id component)
{
    for (; step->function; step++) {
        if (component && step->handler->component != component) {
            continue;
        }
        bool may_run =
            !context->dispatch.runaway && ntl_may_nest(context, context->head.nesting - 1);
        if (may_run || step->handler->native) {
            context->head.delivery->step = step;
            run_if_present(context, step);
        }
        if (may_run) {
            ntl_finish_handler(context);
        }
    }
}

void ntl_announce_along(ntl_context *context, ntl_entity entity, const ntl_step *pipe,
                        ntl_id component)
{
    ntl_empty_message message = {0};
    ntl_delivery delivery = {.step = pipe};
    ntl_delivery_begin(context, &delivery, entity, &message);
    if (NTL_UNLIKELY(context->head.nesting > NTL_USUAL_NESTING || context->dispatch.runaway)) {
        announce_carefully(context, pipe, component);
    } else {
        uint32_t location = ntl_held_slot(context, entity)->location;
        unsigned char *chunk = ntl_delivery_chunk(context, location);
        for (const ntl_step *step = pipe; step->function; step++) {
            if (component && step->handler->component != component) {
                continue;
            }
            run_step(context, &delivery, step, chunk, location);
            if (ntl_delivery_is_disturbed(context, &delivery)) {
                ntl_finish_handler(context);
                announce_carefully(context, step + 1, component);
                break;
            }
        }
    }
    ntl_delivery_end(context, &delivery);
}

ntl_status ntl_deliver_plainly(ntl_context *context, ntl_entity entity, ntl_id message, void *value)
{
    if (!ntl_body_step(context, 0) || !ntl_may_nest(context, context->head.nesting)) {
        return NTL_RUNAWAY;
    }
    const ntl_slot *slot = ntl_body_live_slot(context, entity);
    if (!slot) {
        context->dispatch.dropped_messages++;
        return ntl_gone(context);
    }
    uint32_t route = message - NTL_FIRST_MESSAGE;
    if (ntl_is_slow_route(&context->storage.routing, route)) {
        return ntl_deliver_routed(context, entity, route, value);
    }
    const ntl_step *pipe = ntl_shape_pipe(ntl_shape_of(context, slot), route);
    return ntl_walk_pipe(context, entity, pipe, value, slot->location);
}

ntl_status ntl_deliver_slowly(ntl_context *context, ntl_entity entity, ntl_id message, void *value)
{
    return (context->hooks.trace ? context->hooks.trace->send
                                 : ntl_deliver_plainly)(context, entity, message, value);
}

ntl_status ntl_body_send(ntl_context *context, ntl_entity entity, ntl_id message, void *value)
{
    return ntl_deliver(context, entity, message, value);
}

void ntl_context_cancel(ntl_context *context)
{
    if (context->head.delivery) {
        context->head.delivery->cancelled = true;
        context->head.changes++;
    }
}

void ntl_body_emit(ntl_context *context, ntl_id message, const void *value)
{
    uint32_t size = ntl_message_of(context, message)->size;
    /* The handler's next step notices if this spends the budget. */
    if (NTL_UNLIKELY(size >= EMITTED_BYTES_PER_STEP) && context->head.nesting) {
        context->head.steps -= size / EMITTED_BYTES_PER_STEP;
    }
    context->hooks.event_sink.emit(context->hooks.event_sink.target, message, value, size,
                                   context->storage.ticks);
}
