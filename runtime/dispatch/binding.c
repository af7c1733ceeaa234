#include "dispatch/binding.h"

#include "dispatch/routed.h"
#include "dispatch/runaways.h"
#include "schema/handlers.h"
#include "storage/indexes.h"
#include "storage/joins.h"
#include "storage/pipes.h"

#include <assert.h>

static bool is_fused_as(const ntl_step *pipe, const ntl_fusion *fusion)
{
    for (uint32_t i = 0; i < fusion->handler_count; i++) {
        if (!pipe[i].handler || pipe[i].place <= NTL_PLACE_SIDE ||
            pipe[i].handler->digest != fusion->digests[i] ||
            pipe[i].function != pipe[i].handler->function) {
            return false;
        }
    }
    return !pipe[fusion->handler_count].handler;
}

static bool is_script_tick(const ntl_context *context, const ntl_step *step)
{
    while (step->handler && step->function == context->hooks.run_script &&
           step->handler->message == NTL_MESSAGE_TICK && step->place > NTL_PLACE_SIDE) {
        step++;
    }
    return !step->handler;
}

static ntl_pipe_function *choose_runner(const ntl_context *context, const ntl_step *pipe)
{
    if (!pipe->handler) {
        return ntl_run_empty_pipe;
    }
    if (context->hooks.trace) {
        return context->hooks.trace->run_pipe;
    }
    for (uint32_t i = 0; i < pipe->handler->fusion_count; i++) {
        if (is_fused_as(pipe, &pipe->handler->fusions[i])) {
            return pipe->handler->fusions[i].run;
        }
    }
    return is_script_tick(context, pipe) ? context->hooks.run_script_ticks : ntl_walk_pipe;
}

static void run_native_with_loans(ntl_context *context, ntl_entity entity, void *self,
                                  void *message)
{
    const ntl_handler *handler = context->head.delivery->step->handler;
    size_t outer = ntl_enter_c(context);
    ntl_lend(context, handler->component, &(uint32_t){(uint32_t)entity}, 1);
    /* So that ntl_context_done_writing leaves `self` alone. */
    size_t own = ntl_enter_c(context);
    ntl_runner_of(context, handler)(context, entity, self, message);
    ntl_leave_c(context, own);
    ntl_leave_c(context, outer);
}

static ntl_handler_function *choose_function(const ntl_context *context, const ntl_handler *handler)
{
    if (handler->native && context->storage.indexes) {
        return run_native_with_loans;
    }
    ntl_handler_function *wrapper = ntl_runaways_wrapper(context, handler);
    return wrapper ? wrapper : ntl_runner_of(context, handler);
}

void ntl_bind_pipes(const ntl_context *context, const ntl_shape *shape)
{
    for (ntl_step *step = shape->steps; step < shape->steps + shape->step_count; step++) {
        ntl_step *pipe = step;
        for (; step->handler; step++) {
            step->function = choose_function(context, step->handler);
        }
        pipe->run = choose_runner(context, pipe);
    }
}

/* So that a send need not ask whether its shape has a full table. */
static ntl_status find_and_run(ntl_context *context, ntl_entity entity, const ntl_step *finder,
                               void *message, uint32_t location)
{
    const ntl_step *pipe =
        ntl_shape_find_pipe(ntl_shape_of(context, ntl_held_slot(context, entity)),
                            (uint32_t)(finder - context->storage.shapes.finders));
    return pipe->run(context, entity, pipe, message, location);
}

static void bind_join(const ntl_context *context, ntl_join *join)
{
    const ntl_handler *handler = join->step.handler;
    join->step.function = choose_function(context, handler);
    join->run = handler->speculative && join->step.function == handler->function
                    ? handler->speculative
                    : ntl_walk_joined;
    context->storage.joins->end.run = ntl_run_own_pipe;
}

void ntl_rebind_pipes(ntl_context *context)
{
    assert(!context->head.nesting);
    ntl_shapes *shapes = &context->storage.shapes;
    for (uint32_t route = 0; route < context->storage.route_count; route++) {
        shapes->finders[route] = (ntl_step){.run = find_and_run};
    }
    ntl_routing_bind(context,
                     context->hooks.trace ? context->hooks.trace->run_router : ntl_run_router);
    context->dispatch.quick_nesting = context->hooks.trace ? 0 : NTL_USUAL_NESTING;
    for (uint32_t i = 0; i < context->schema->handler_count; i++) {
        ntl_handler *handler = &shapes->handlers[i];
        *handler = context->schema->handlers[i];
        if (context->hooks.loaded && context->hooks.loaded[i]) {
            ntl_take_code(handler, context->hooks.loaded[i]);
        }
        if (choose_function(context, handler) != handler->function) {
            handler->batch = NULL;
        }
        if (handler->on) {
            bind_join(context, &context->storage.joins->table[i]);
        }
    }
    for (uint32_t number = 1; number < shapes->count; number++) {
        if (shapes->table[number]) {
            ntl_bind_pipes(context, shapes->table[number]);
        }
    }
}
