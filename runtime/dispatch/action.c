#include "dispatch/action.h"

#include "dispatch/binding.h"
#include "dispatch/broadcast.h"
#include "dispatch/entities.h"
#include "dispatch/posts.h"
#include "dispatch/runaways.h"
#include "storage/sides.h"

#include <assert.h>

enum {
    TEARDOWNS_AHEAD = 8
};

/* The entities that a runaway destroyed get one more budget for their last handlers. If those run
 * away too, the rest is torn down without Lua. */
static void recover(ntl_context *context)
{
    ntl_body_fault(context, NULL, 0, context->dispatch.runaway_reason);
    ntl_posts_drop_undelayed(context);
    if (!context->dispatch.has_recovered) {
        context->dispatch.has_recovered = true;
        context->dispatch.runaway = false;
        ntl_budget_start(context);
    }
}

/* A teardown writes the pool's last row over the entity's. Rows that follow each other are fetched
 * by the processor itself. */
NTL_INLINE_ALWAYS void prefetch_row(const ntl_context *context, const ntl_entity *destroyed)
{
    const ntl_slot *slot = ntl_held_slot(context, *destroyed);
    uint32_t distance = slot->location - ntl_held_slot(context, destroyed[-1])->location;
    if (distance + 1 <= 2 || !slot->state) {
        return;
    }
    const ntl_chunk *chunk = ntl_chunk_at(context, slot->location);
    const ntl_pool *pool = &context->storage.pools[chunk->pool];
    size_t row = slot->location & NTL_ROW_MASK;
    NTL_PREFETCH(&chunk->slots[row]);
    for (uint32_t i = 0; i < pool->column_count; i++) {
        NTL_PREFETCH((const char *)chunk + pool->columns[i].place + row * pool->columns[i].size);
    }
}

static void tear_down_destroyed(ntl_context *context)
{
    for (size_t next = 0; next < context->dispatch.destroyed_count || context->dispatch.runaway;
         next++) {
        if (context->dispatch.runaway) {
            recover(context);
            if (next >= context->dispatch.destroyed_count) {
                break;
            }
        }
        if (next + TEARDOWNS_AHEAD < context->dispatch.destroyed_count) {
            prefetch_row(context, &context->dispatch.destroyed[next + TEARDOWNS_AHEAD]);
        }
        ntl_tear_down(context, context->dispatch.destroyed[next]);
    }
    context->dispatch.destroyed_count = 0;
}

static void free_removed_components(ntl_context *context)
{
    for (ntl_side *side = context->storage.removed_sides; side && ntl_body_holds_parts(context);
         side = side->next_removed) {
        ntl_parts_relocate(context, ntl_component_of(context, side->component)->type, side->value,
                           NULL);
    }
    ntl_sides_free_removed(context);
}

void ntl_settle(ntl_context *context)
{
    context->dispatch.settling = true;
    while (context->head.unsettled) {
        tear_down_destroyed(context);
        if (context->storage.removed_sides) {
            free_removed_components(context);
        }
        ntl_pools_forget_visits(context);
        ntl_shapes_sweep(context);
        context->dispatch.snapshot_count = 0;
        context->head.epoch++;
        if (!ntl_list_first(&context->dispatch.undelayed)) {
            break;
        }
        ntl_posts_deliver_next(context);
    }
    context->dispatch.settling = false;
    context->head.unsettled = context->dispatch.runaway || context->dispatch.has_runaways_to_review;
}

static bool has_run_away(const ntl_context *context)
{
    return context->dispatch.runaway || context->dispatch.has_recovered;
}

void ntl_action_settle(ntl_context *context)
{
    ntl_settle(context);
    if (context->dispatch.has_runaways_to_review) {
        ntl_runaways_review(context, has_run_away(context));
        ntl_rebind_pipes(context);
    }
    context->dispatch.runaway = false;
    context->head.unsettled = false;
}

void ntl_advance(ntl_context *context, double seconds)
{
    assert(!context->head.nesting);
    ntl_settle(context);
    context->storage.ticks++;
    double previous_tick = context->storage.head.now;
    context->storage.head.now += seconds;
    context->storage.posts.origin = context->storage.head.now;
    ntl_posts_collect_due(context);
    while (ntl_list_first(&context->dispatch.due) && !has_run_away(context)) {
        ntl_posts_fire(context, previous_tick);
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

/* Begins with the last row, so that none moves. Each tree gets a budget of its own, until there is
 * a second runaway. */
static void empty_pool(ntl_context *context, const ntl_pool *pool)
{
    while (pool->count) {
        ntl_entity root = ntl_entity_at(context, pool, pool->count - 1);
        while (ntl_context_parent(context, root)) {
            root = ntl_context_parent(context, root);
        }
        ntl_renew_budget(context, 0);
        ntl_tear_down(context, root);
        ntl_settle(context);
    }
}

void ntl_shut_down(ntl_context *context)
{
    context->dispatch.shutting_down = true;
    ntl_action_begin(context);
    for (uint32_t rank = context->schema->prototype_count; rank--;) {
        uint32_t number = ntl_prototype_at_rank(context->schema, rank);
        empty_pool(context, &context->storage.pools[number]);
    }
    ntl_action_end(context);
}

void ntl_clear_away(ntl_context *context)
{
    context->dispatch.shutting_down = true;
    context->dispatch.replacing = true;
    /* A handler may give an entity that was passed over a component that listens too. */
    for (bool any = true; any;) {
        any = false;
        for (uint32_t rank = context->schema->prototype_count; rank--;) {
            uint32_t number = ntl_prototype_at_rank(context->schema, rank);
            if (context->storage.pools[number].count &&
                ntl_pool_handles(context, number, NTL_ROUTE_UNINSTALLED)) {
                empty_pool(context, &context->storage.pools[number]);
                any = true;
            }
        }
    }
    ntl_action_end(context);
    context->dispatch.shutting_down = false;
    context->dispatch.replacing = false;
}
