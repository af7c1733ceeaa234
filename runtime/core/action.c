#include "core/action.h"

#include "core/components.h"
#include "core/delivery.h"
#include "core/entities.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

ntl_status ntl_still_running_away(ntl_context *context)
{
    context->head.steps = -1;
    return ntl_refuse(context, NTL_RUNAWAY, "%s", context->runaway_reason);
}

ntl_status ntl_run_away(ntl_context *context, const char *format, ...)
{
    if (!context->runaway) {
        char reason[NTL_ERROR_BYTES / 2];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reason, sizeof reason, format, arguments);
        va_end(arguments);
        snprintf(context->runaway_reason, sizeof context->runaway_reason, "runaway action: %s",
                 reason);
        context->runaway = true;
        context->runaway_logged = false;
        context->unsettled = true;
        context->head.changes++;
    }
    return ntl_still_running_away(context);
}

void ntl_body_exhaust(ntl_context *context)
{
    ntl_run_away(context, "it used up its budget of %" PRIu64 " steps", context->limits.steps);
}

/* What a runaway destroyed still deserves its handlers, so they get one more budget. If they run
 * away too, the rest is torn down without Lua. */
static void recover(ntl_context *context)
{
    ntl_body_fault(context, NULL, 0, context->runaway_reason);
    ntl_posts_drop_undelayed(context);
    if (!context->runaway_forgiven) {
        context->runaway_forgiven = true;
        context->runaway = false;
        context->head.steps = (int64_t)context->limits.steps;
    }
}

static void tear_down_doomed(ntl_context *context)
{
    for (size_t next = 0; next < context->doomed_count || context->runaway; next++) {
        if (context->runaway) {
            recover(context);
            if (next >= context->doomed_count) {
                break;
            }
        }
        ntl_tear_down(context, context->doomed[next]);
    }
    context->doomed_count = 0;
}

void ntl_settle(ntl_context *context)
{
    while (context->unsettled) {
        tear_down_doomed(context);
        ntl_components_free_removed(context);
        ntl_pools_forget_visits(context);
        ntl_shapes_sweep(context);
        context->snapshot_count = 0;
        context->epoch++;
        if (!ntl_list_first(&context->posts.undelayed)) {
            break;
        }
        ntl_posts_deliver_next(context);
    }
    context->unsettled = context->runaway;
}

static bool has_run_away(const ntl_context *context)
{
    return context->runaway || context->runaway_forgiven;
}

void ntl_advance(ntl_context *context, double seconds)
{
    ntl_settle(context);
    context->counters.ticks++;
    context->head.now += seconds;
    context->posts.origin = context->head.now;
    ntl_posts_collect_due(context);
    while (ntl_list_first(&context->posts.due) && !has_run_away(context)) {
        ntl_posts_fire(context);
        ntl_settle(context);
    }
    ntl_posts_restore_due(context);

    uint32_t first_wave = context->schema->message_count;
    const uint32_t waves[] = {first_wave, NTL_ROUTE_TICK, first_wave + 1};
    for (size_t i = 0; i < sizeof waves / sizeof *waves && !has_run_away(context); i++) {
        ntl_broadcast_tick(context, waves[i], (ntl_tick_message){(float)seconds});
        ntl_settle(context);
    }
}

/* Begins with the last row, so that none moves. Every tree gets a budget of its own, but one
 * runaway is all that is forgiven. */
static void empty_pool(ntl_context *context, const ntl_pool *pool)
{
    while (pool->count) {
        ntl_entity root = ntl_entity_at(context, pool, pool->count - 1);
        while (ntl_context_parent(context, root)) {
            root = ntl_context_parent(context, root);
        }
        context->head.steps = context->runaway ? -1 : (int64_t)context->limits.steps;
        ntl_tear_down(context, root);
        ntl_settle(context);
    }
}

void ntl_shut_down(ntl_context *context)
{
    context->shutting_down = true;
    ntl_action_begin(context);
    for (uint32_t number = context->schema->prototype_count; number--;) {
        empty_pool(context, &context->pools[number]);
    }
    ntl_action_end(context);
}

void ntl_clear_away(ntl_context *context)
{
    context->shutting_down = true;
    context->replacing = true;
    /* A handler may give an entity that was passed over a component that listens too. */
    for (bool any = true; any;) {
        any = false;
        for (uint32_t number = context->schema->prototype_count; number--;) {
            if (context->pools[number].count &&
                ntl_bits_has(ntl_pools_handling(context, NTL_ROUTE_UNINSTALLED), number)) {
                empty_pool(context, &context->pools[number]);
                any = true;
            }
        }
    }
    ntl_action_end(context);
    context->shutting_down = false;
    context->replacing = false;
}
