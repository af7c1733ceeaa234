#include "dispatch/routed.h"

#include "dispatch/delivery.h"
#include "dispatch/waiting.h"
#include "storage/joins.h"
#include "storage/sides.h"

enum {
    /* Without optimization, each speculative step is a call within the one before. */
    MOST_SPECULATIVE_STEPS = 16
};

NTL_COLD NTL_INLINE_NEVER bool run_out_of_memory(ntl_context *context)
{
    ntl_run_away(context, "there is no memory for the links of joined handlers");
    return false;
}

bool ntl_update_marks(ntl_context *context)
{
    return !context->storage.routing.is_stale || ntl_joins_update(context) ||
           run_out_of_memory(context);
}

/* The entity's tidy list. NULL if it has none, and if memory runs out. */
NTL_INLINE_NEVER ntl_joined_list *find_list(ntl_context *context, const ntl_router *router,
                                            ntl_entity entity)
{
    if (!ntl_update_marks(context) || !ntl_joined_list_of(router, entity)) {
        return NULL;
    }
    if (!ntl_joins_tidy(context, router, entity)) {
        run_out_of_memory(context);
        return NULL;
    }
    return ntl_joined_list_of(router, entity);
}

NTL_INLINE_ALWAYS const ntl_step *own_pipe(const ntl_context *context, ntl_entity entity,
                                           uint32_t route)
{
    return ntl_shape_pipe(ntl_shape_of(context, ntl_held_slot(context, entity)), route);
}

bool ntl_is_handled(ntl_context *context, ntl_entity entity, uint32_t route)
{
    const ntl_routing *routing = &context->storage.routing;
    return own_pipe(context, entity, route)->function ||
           (ntl_is_slow_route(routing, route) &&
            find_list(context, &routing->routers[route], entity));
}

/* The end of a pipe comes after every step. */
NTL_INLINE_ALWAYS uint32_t order_of(const ntl_step *own)
{
    return own->function ? own->handler->order : UINT32_MAX;
}

/* Among equals, a joined handler runs first. */
NTL_INLINE_ALWAYS bool goes_before(const ntl_step *own, const ntl_joined_step *joined)
{
    return own->function && (!joined->holder || own->handler->order < joined->join->order);
}

static bool is_still_joined(const ntl_context *context, const ntl_joined_step *step,
                            ntl_entity receiver)
{
    return ntl_body_alive(context, step->holder) &&
           ntl_join_target(context, step->join, step->holder) == receiver;
}

/* The rest of the innermost delivery, looking again before each handler. `Destroyed` cannot be
 * cancelled, and reaches native handlers even in a runaway. */
NTL_INLINE_NEVER ntl_status run_carefully(ntl_context *context, const ntl_step *own,
                                          const ntl_joined_step *next, bool is_announcement)
{
    ntl_delivery *delivery = context->head.delivery;
    ntl_entity receiver = ((const ntl_joined_delivery *)delivery)->receiver;
    while ((own->function || next->holder) &&
           (is_announcement || !(delivery->cancelled || context->dispatch.runaway))) {
        const ntl_joined_step *joined = goes_before(own, next) ? NULL : next++;
        const ntl_step *step = joined ? &joined->join->step : own++;
        ntl_entity holder = joined ? joined->holder : receiver;
        ntl_id component = step->handler->component;
        bool may_run = !context->dispatch.runaway;
        if ((may_run || step->handler->native) &&
            (!joined || is_still_joined(context, joined, receiver)) &&
            ntl_has_had_since(context, holder, component, delivery->began)) {
            delivery->step = step;
            delivery->entity = holder;
            step->function(context, holder, ntl_held_get(context, holder, component, step->size),
                           delivery->message);
            if (may_run) {
                ntl_finish_handler(context);
            }
        }
    }
    if (context->dispatch.runaway) {
        return ntl_still_running_away(context);
    }
    return delivery->cancelled ? NTL_CANCELLED : NTL_OK;
}

NTL_INLINE_ALWAYS void run_own(ntl_context *context, ntl_delivery *delivery, ntl_entity receiver,
                               const ntl_step *step)
{
    uint32_t location = ntl_held_slot(context, receiver)->location;
    void *self = ntl_delivery_enter(delivery, step, ntl_delivery_chunk(context, location), location,
                                    step->size);
    if (step->place == NTL_PLACE_SIDE) {
        self = ntl_body_side(context, receiver, step->handler->component);
    }
    delivery->entity = receiver;
    step->function(context, receiver, self, delivery->message);
}

NTL_INLINE_ALWAYS ntl_status run_steps(ntl_context *context, ntl_delivery *delivery,
                                       ntl_entity receiver, const ntl_step *own,
                                       const ntl_joined_step *next)
{
    do {
        if (goes_before(own, next)) {
            run_own(context, delivery, receiver, own++);
        } else if (next->holder) {
            delivery->step = &next->join->step;
            delivery->entity = next->holder;
            next->join->step.function(context, next->holder, next->self, delivery->message);
            next++;
        } else {
            return NTL_OK;
        }
    } while (!ntl_delivery_is_disturbed(context, delivery));
    ntl_finish_handler(context);
    return run_carefully(context, own, next, false);
}

/* No link is sure while C has a pointer to one. */
NTL_INLINE_ALWAYS ntl_status walk(ntl_context *context, ntl_entity receiver,
                                  const ntl_joined_step *step, void *message, const ntl_step *own,
                                  bool is_announcement)
{
    const ntl_routing *routing = &context->storage.routing;
    ntl_joined_list *list = ntl_joined_list_of(&routing->routers[step->join->route], receiver);
    ntl_joined_delivery merged;
    ntl_delivery_begin(context, &merged.delivery, receiver, message);
    merged.receiver = receiver;
    list->users++;
    ntl_status status = is_announcement || NTL_UNLIKELY(routing->is_stale)
                            ? run_carefully(context, own, step, is_announcement)
                            : run_steps(context, &merged.delivery, receiver, own, step);
    ntl_joined_list_leave(context, list);
    ntl_delivery_end(context, &merged.delivery);
    return status;
}

ntl_status ntl_walk_joined(ntl_context *context, ntl_entity receiver, const ntl_joined_step *step,
                           void *message, const ntl_step *own, uint32_t own_order)
{
    (void)own_order;
    return walk(context, receiver, step, message, own, false);
}

ntl_status ntl_run_own_pipe(ntl_context *context, ntl_entity receiver, const ntl_joined_step *step,
                            void *message, const ntl_step *own, uint32_t own_order)
{
    (void)step;
    if (own_order == UINT32_MAX) {
        return NTL_OK;
    }
    /* A trace has recorded this delivery already. */
    return (context->hooks.trace ? ntl_walk_pipe : own->run)(
        context, receiver, own, message, ntl_held_slot(context, receiver)->location);
}

/* For a list that is long, or may be missing or untidy. */
NTL_INLINE_NEVER ntl_status run_pipes_slowly(ntl_context *context, ntl_entity entity,
                                             const ntl_router *router, void *message)
{
    const ntl_joined_list *list = find_list(context, router, entity);
    if (context->dispatch.runaway) {
        return ntl_still_running_away(context);
    }
    const ntl_step *own = own_pipe(context, entity, router->route);
    if (!list) {
        return ntl_run_own_pipe(context, entity, NULL, message, own, order_of(own));
    }
    /* The next step of the budget notices if this spends it. */
    if (list->count > MOST_SPECULATIVE_STEPS && context->head.nesting) {
        context->head.steps -= list->count;
    }
    return ntl_walk_joined(context, entity, list->steps, message, own, order_of(own));
}

NTL_INLINE_ALWAYS ntl_status run_pipes(ntl_context *context, ntl_entity entity,
                                       const ntl_router *router, void *message)
{
    const ntl_joined_list *list = ntl_joined_list_of(router, entity);
    const ntl_shape *shape = ntl_shape_of(context, ntl_held_slot(context, entity));
    if (NTL_UNLIKELY(context->storage.routing.is_stale || !shape->pipe_table ||
                     (list && (!list->is_tidy || list->count > MOST_SPECULATIVE_STEPS)))) {
        return run_pipes_slowly(context, entity, router, message);
    }
    const ntl_step *own = shape->pipe_table[router->route];
    return list ? list->steps->join->run(context, entity, list->steps, message, own, order_of(own))
                : ntl_run_own_pipe(context, entity, NULL, message, own, order_of(own));
}

NTL_INLINE_NEVER ntl_status run_and_wake(ntl_context *context, ntl_entity entity,
                                         const ntl_router *router, void *message)
{
    int64_t since = context->storage.posts.serial;
    ntl_status status = run_pipes(context, entity, router, message);
    if (status == NTL_OK || status == NTL_CANCELLED) {
        ntl_runs_wake(context, entity, NTL_FIRST_MESSAGE + router->route, message, status == NTL_OK,
                      since);
    }
    return status;
}

ntl_status ntl_run_router(ntl_context *context, ntl_entity entity, const ntl_step *pipe,
                          void *message, uint32_t location)
{
    (void)location;
    const ntl_router *router = (const ntl_router *)pipe;
    return NTL_UNLIKELY(ntl_first_run(context, entity))
               ? run_and_wake(context, entity, router, message)
               : run_pipes(context, entity, router, message);
}

ntl_status ntl_deliver_routed(ntl_context *context, ntl_entity entity, uint32_t route,
                              void *message)
{
    return ntl_run_router(context, entity, &context->storage.routing.routers[route].step, message,
                          0);
}

void ntl_announce_destroyed(ntl_context *context, ntl_entity entity)
{
    const ntl_routing *routing = &context->storage.routing;
    ntl_joined_list *list = ntl_is_slow_route(routing, NTL_ROUTE_DESTROYED)
                                ? find_list(context, &routing->routers[NTL_ROUTE_DESTROYED], entity)
                                : NULL;
    if (list) {
        walk(context, entity, list->steps, &(ntl_empty_message){0},
             own_pipe(context, entity, NTL_ROUTE_DESTROYED), true);
    } else {
        ntl_announce(context, entity, NTL_ROUTE_DESTROYED, 0);
    }
}

ntl_entity ntl_context_receiver(const ntl_context *context)
{
    return context->head.delivery ? ntl_delivery_receiver(context) : 0;
}

ntl_status ntl_body_forward(ntl_context *context, ntl_entity entity, ntl_id message, void *value)
{
    if (context->hooks.trace) {
        context->hooks.trace->is_forwarding = true;
    }
    ntl_status status = ntl_deliver(context, entity, message, value);
    if (status == NTL_CANCELLED) {
        ntl_context_cancel(context);
    }
    return status;
}
