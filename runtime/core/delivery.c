#include "core/delivery.h"

bool ntl_may_nest(ntl_context *context)
{
    if (context->nesting < NTL_MAX_NESTING) {
        return true;
    }
    ntl_run_away(context, "deliveries are nested more than %d deep", NTL_MAX_NESTING);
    return false;
}

static void run_if_present(ntl_context *context, const ntl_step *step, uint64_t began,
                           void *message)
{
    ntl_delivery *delivery = context->delivery;
    ntl_id component = step->handler->component;
    if (ntl_has_had_since(context, delivery->entity, component, began)) {
        delivery->step = step;
        step->function(context, delivery->entity,
                       ntl_body_get(context, delivery->entity, component, step->size), message);
    }
}

/* A Lua body reports a runaway at its own line. This names a native handler that did not. */
static void report_runaway(ntl_context *context)
{
    if (context->runaway) {
        ntl_body_fault(context, NULL, 0, context->runaway_reason);
    }
}

void ntl_deliver_carefully(ntl_context *context, const ntl_step *step, uint64_t began,
                           void *message)
{
    for (; step->function && !context->delivery->cancelled && !context->runaway; step++) {
        run_if_present(context, step, began, message);
    }
    report_runaway(context);
}

void ntl_announce(ntl_context *context, ntl_entity entity, uint32_t route, ntl_id component)
{
    const ntl_shape *shape = ntl_shape_of(context, &context->head.slots[(uint32_t)entity]);
    ntl_delivery delivery = {.outer = context->delivery, .entity = entity};
    uint64_t began = context->changes;
    for (const ntl_step *step = ntl_shape_pipe(shape, route); step->function; step++) {
        if (component && step->handler->component != component) {
            continue;
        }
        bool may_run = ntl_may_nest(context) && !context->runaway;
        if (may_run || step->handler->native) {
            ntl_empty_message message = {0};
            delivery.step = step;
            context->delivery = &delivery;
            context->nesting++;
            run_if_present(context, step, began, &message);
            if (may_run) {
                report_runaway(context);
            }
            context->nesting--;
            context->delivery = delivery.outer;
        }
    }
}

ntl_status ntl_body_send(ntl_context *context, ntl_entity entity, ntl_id message, void *value)
{
    if (NTL_UNLIKELY(!ntl_charge(context) ||
                     (context->nesting >= NTL_MAX_NESTING && !ntl_may_nest(context)))) {
        return NTL_RUNAWAY;
    }
    const ntl_slot *slot = ntl_body_slot(context, entity);
    if (NTL_UNLIKELY(!slot || !(slot->state & NTL_SLOT_ALIVE))) {
        context->counters.dropped_messages++;
        return ntl_gone(context);
    }
    const ntl_step *pipe = ntl_shape_pipe(ntl_shape_of(context, slot), message - NTL_FIRST_MESSAGE);
    bool completed = ntl_deliver(context, entity, slot->location, pipe, value);
    if (NTL_UNLIKELY(context->runaway)) {
        return ntl_still_running_away(context);
    }
    return completed ? NTL_OK : NTL_CANCELLED;
}

void ntl_context_cancel(ntl_context *context)
{
    if (context->delivery) {
        context->delivery->cancelled = true;
        context->changes++;
    }
}

void ntl_body_emit(ntl_context *context, ntl_id message, const void *value)
{
    context->outlet.emit(context->outlet.target, message, value,
                         ntl_message_of(context, message)->size, context->counters.ticks);
}
