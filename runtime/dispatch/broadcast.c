#include "dispatch/broadcast.h"

#include "dispatch/budget.h"
#include "dispatch/growing.h"
#include "dispatch/rooms.h"
#include "dispatch/routed.h"
#include "storage/prefetch.h"
#include "storage/sides.h"
#include "storage/skips.h"

enum {
    ROWS_PREFETCHED = 16
};

typedef struct broadcast {
    ntl_context *context;
    uint32_t route;
    ntl_families families;
    const void *value;
    size_t size;
    void *copy;
    const ntl_type *growing; /* the message's type, if it grows */
    ntl_tick_run *run;       /* for Tick, which is read-only and so needs no copy for each entity */
    uint64_t news;           /* the routing's, when the next marked row was looked for */
} broadcast;

/* What a pool's regular rows need. Irregular rows are looked at one by one. */
typedef enum treatment {
    SKIP,
    WALK,
    BATCH
} treatment;

/* How the regular rows of a pool get a message. */
typedef struct plan {
    treatment regular;
    const ntl_shape *shape;
    /* Components that come and go but ignore this message need not break a batch into short runs.
     */
    bool are_all_alike;
} plan;

static bool has_news(const broadcast *message)
{
    return message->news != message->context->storage.routing.news;
}

static bool reaches(const broadcast *message, uint32_t shape)
{
    const ntl_context *context = message->context;
    return ntl_shape_handles(context->storage.shapes.table[shape], message->route) &&
           (!message->families || (message->families & context->storage.head.families[shape]));
}

/* A link that one row makes must be there when the message reaches a later row. */
static bool may_make_links(const broadcast *message, ntl_id component)
{
    return ntl_side_pool_of(message->context, component)->holds_link &&
           ntl_is_slow_route(&message->context->storage.routing, message->route);
}

static treatment choose_treatment(const broadcast *message, uint32_t number)
{
    const ntl_shape *shape = message->context->storage.shapes.table[number];
    if (!reaches(message, number)) {
        return SKIP;
    }
    for (const ntl_step *step = ntl_shape_pipe(shape, message->route); step->function; step++) {
        const ntl_handler *handler = step->handler;
        if (!handler->batch || may_make_links(message, handler->component)) {
            return WALK;
        }
        for (uint32_t i = 0; i < handler->sibling_count; i++) {
            if (!ntl_place_in(message->context, number, handler->siblings[i]) ||
                may_make_links(message, handler->siblings[i])) {
                return WALK;
            }
        }
    }
    return BATCH;
}

static bool visits_parent(const ntl_step *step)
{
    while (step->function && !step->handler->visits_parent) {
        step++;
    }
    return step->function != NULL;
}

/* No row waits for another here, so their misses overlap. */
NTL_INLINE_ALWAYS void prefetch(const ntl_context *context, const ntl_chunk *chunk, uint32_t row,
                                uint32_t end)
{
    for (; row < end; row++) {
        ntl_prefetch_siblings(context, chunk->slots[row]);
    }
}

/* The row after one that gets no message, or a later one if those between lack the same. */
NTL_INLINE_NEVER uint32_t pass_over(const broadcast *message, ntl_chunk *chunk, uint32_t row,
                                    uint32_t count)
{
    ntl_context *context = message->context;
    uint32_t shape = context->storage.head.slots[chunk->slots[row]].state >> NTL_SHAPE_SHIFT;
    uint32_t next = row + 1;
    if (!reaches(message, shape)) {
        ntl_trait lacking = ntl_shape_handles(context->storage.shapes.table[shape], message->route)
                                ? (ntl_trait){NTL_HAS_ANY_FAMILY, message->families}
                                : (ntl_trait){NTL_HANDLES_ROUTE, message->route};
        next = ntl_skip_to(context, chunk, next, count, lacking);
    }
    ntl_charge_passing(context, next - row);
    return next;
}

NTL_INLINE_NEVER void run_on_owned_copy(const broadcast *message, ntl_entity entity,
                                        const ntl_step *pipe, uint32_t location)
{
    ntl_context *context = message->context;
    if (!ntl_body_own(context, message->growing->name, message->growing, message->copy)) {
        ntl_run_away(context, "there is no memory left for the copies of a broadcast of %s",
                     message->growing->name);
        return;
    }
    pipe->run(context, entity, pipe, message->copy, location);
    ntl_body_release(context, message->growing, message->copy);
}

NTL_INLINE_ALWAYS void run_on_copy(const broadcast *message, ntl_entity entity,
                                   const ntl_step *pipe, uint32_t location)
{
    ntl_copy(message->copy, message->value, message->size);
    if (NTL_UNLIKELY(message->growing)) {
        run_on_owned_copy(message, entity, pipe, location);
    } else {
        pipe->run(message->context, entity, pipe, message->copy, location);
    }
}

/* `pipe` is that of the regular rows, or NULL if all of these are irregular. Returns the row to go
 * on from, which may lie anywhere from `end` to `count`, or earlier if it stops for news. */
NTL_INLINE_ALWAYS uint32_t walk(const broadcast *message, ntl_chunk *chunk, uint32_t row,
                                uint32_t end, uint32_t count, const ntl_step *pipe,
                                bool stops_for_news)
{
    ntl_context *context = message->context;
    int64_t cost = context->head.nesting ? NTL_DELIVERY_STEPS : 0;
    uint32_t prefetched = pipe && visits_parent(pipe) ? row : end;
    for (; row < end; row++) {
        if (row >= prefetched) {
            prefetched = end - row < ROWS_PREFETCHED ? end : row + ROWS_PREFETCHED;
            prefetch(context, chunk, row, prefetched);
        }
        uint32_t index = chunk->slots[row];
        const ntl_slot *slot = &context->storage.head.slots[index];
        const ntl_step *own = pipe;
        if (!pipe || ntl_bits_has(chunk->irregular, row)) {
            if (!(slot->state & NTL_SLOT_ALIVE) ||
                !reaches(message, slot->state >> NTL_SHAPE_SHIFT)) {
                row = pass_over(message, chunk, row, count) - 1;
                continue;
            }
            own = ntl_shape_pipe(ntl_shape_of(context, slot), message->route);
        }
        if (!ntl_body_step(context, cost)) {
            return end;
        }
        ntl_entity entity = (ntl_entity)slot->generation << 32 | index;
        ntl_tick_run *run = message->run;
        if (run) {
            run->latest = &chunk->slots[row];
            run->end = &chunk->slots[prefetched];
            own->run(context, entity, own, run, slot->location);
            row = (uint32_t)(run->latest - chunk->slots);
        } else {
            run_on_copy(message, entity, own, slot->location);
            if (stops_for_news && NTL_UNLIKELY(has_news(message))) {
                return row + 1;
            }
        }
    }
    return row;
}

/* Each handler touches only its own entity, so nobody can tell that one runs for all these rows
 * before the next runs for any. */
static void run_batch(const broadcast *message, const ntl_shape *shape, unsigned char *chunk,
                      uint32_t row, uint32_t end)
{
    ntl_context *context = message->context;
    if (!ntl_body_step(context,
                       context->head.nesting ? (int64_t)(end - row) * NTL_DELIVERY_STEPS : 0)) {
        return;
    }
    for (const ntl_step *step = ntl_shape_pipe(shape, message->route); step->function; step++) {
        const ntl_handler *handler = step->handler;
        void *columns[1 + NTL_MAX_BATCH_COLUMNS];
        columns[0] = chunk + step->place + (size_t)row * step->size;
        for (uint32_t i = 0; i < handler->sibling_count; i++) {
            ntl_id sibling = handler->siblings[i];
            columns[1 + i] = chunk + ntl_shape_place(shape, sibling) +
                             (size_t)row * ntl_component_of(context, sibling)->type->size;
        }
        handler->batch(context, columns, end - row, message->value);
    }
}

static plan make_plan(const broadcast *message, const ntl_pool *pool)
{
    const ntl_context *context = message->context;
    const ntl_shape *shape = context->storage.shapes.table[pool->shape];
    treatment regular = choose_treatment(message, pool->shape);
    bool all_alive = !context->dispatch.destroyed_count && !context->dispatch.tearing_down;
    return (plan){regular, shape,
                  regular == BATCH && !message->families && all_alive &&
                      !ntl_bits_has(ntl_pools_altering(context, message->route), shape->rank)};
}

/* Returns the row to go on from, which is `end` unless it stops for news or a runaway. */
NTL_INLINE_ALWAYS uint32_t visit_rows(const broadcast *message, plan way, ntl_chunk *chunk,
                                      uint32_t row, uint32_t end, bool stops_for_news)
{
    ntl_context *context = message->context;
    if (way.regular == WALK) {
        return walk(message, chunk, row, end, end, ntl_shape_pipe(way.shape, message->route),
                    stops_for_news);
    }
    while (row < end && !context->dispatch.runaway && !(stops_for_news && has_news(message))) {
        uint32_t irregular = way.are_all_alike || !chunk->irregular_count
                                 ? end
                                 : ntl_bits_next(chunk->irregular, row, end);
        if (way.regular == BATCH && row < irregular) {
            run_batch(message, way.shape, (unsigned char *)chunk, row, irregular);
        } else {
            ntl_charge_passing(context, irregular - row);
        }
        row = irregular < end
                  ? walk(message, chunk, irregular, irregular + 1, end, NULL, stops_for_news)
                  : end;
    }
    return row;
}

static void visit_pool(const broadcast *message, uint32_t number, uint32_t end)
{
    ntl_context *context = message->context;
    const ntl_pool *pool = &context->storage.pools[number];
    plan way = make_plan(message, pool);
    uint32_t rows = UINT32_C(1) << pool->row_bits;
    for (uint32_t first = 0; first < end && !context->dispatch.runaway; first += rows) {
        if (way.regular == SKIP && !pool->irregular_chunks) {
            return;
        }
        visit_rows(message, way, ntl_chunk_at(context, ntl_pool_location(pool, first)), 0,
                   end - first < rows ? end - first : rows, false);
    }
}

static void visit_marked(const broadcast *message, ntl_entity entity)
{
    ntl_context *context = message->context;
    if (!ntl_held_alive(context, entity) ||
        (message->families && !(message->families & ntl_held_families(context, entity)))) {
        ntl_charge_passing(context, 1);
    } else if (ntl_charge(context)) {
        run_on_copy(message, entity, &context->storage.routing.routers[message->route].step,
                    ntl_held_slot(context, entity)->location);
    }
}

/* The rows between marked ones go as in any broadcast, until a handler may have marked another. */
static void visit_pool_slowly(broadcast *message, uint32_t number, uint32_t end)
{
    ntl_context *context = message->context;
    const ntl_pool *pool = &context->storage.pools[number];
    for (uint32_t row = 0; row < end && !context->dispatch.runaway && ntl_update_marks(context);) {
        message->news = context->storage.routing.news;
        uint32_t marked =
            ntl_next_marked_row(context, number, row, row + ntl_pool_span(pool, row, end));
        if (marked == row) {
            visit_marked(message, ntl_entity_at(context, pool, row++));
            continue;
        }
        ntl_chunk *chunk = ntl_chunk_at(context, ntl_pool_location(pool, row));
        uint32_t first = chunk->first_row;
        row = first + visit_rows(message, make_plan(message, pool), chunk, row - first,
                                 marked - first, true);
    }
}

static void visit_pools_slowly(broadcast message)
{
    ntl_context *context = message.context;
    const uint64_t *handling = ntl_pools_handling(context, message.route);
    uint32_t pool_count = context->schema->prototype_count;
    uint64_t visit = ntl_begin_visit(context);

    for (uint32_t rank = 0; !context->dispatch.runaway && ntl_update_marks(context); rank++) {
        rank = ntl_bits_next(context->storage.routing.marked_pools, rank,
                             ntl_bits_next(handling, rank, pool_count));
        if (rank == pool_count) {
            return;
        }
        uint32_t number = ntl_prototype_at_rank(context->schema, rank);
        const ntl_pool *pool = &context->storage.pools[number];
        if (!message.families || (message.families & pool->families)) {
            visit_pool_slowly(&message, number, ntl_pool_end(context, pool, visit));
        }
    }
}

static void visit_pools(broadcast message)
{
    ntl_context *context = message.context;
    const uint64_t *pools = ntl_pools_handling(context, message.route);
    uint32_t pool_count = context->schema->prototype_count;
    uint64_t visit = ntl_begin_visit(context);

    for (uint32_t rank = ntl_bits_next(pools, 0, pool_count);
         rank < pool_count && !context->dispatch.runaway;
         rank = ntl_bits_next(pools, rank + 1, pool_count)) {
        uint32_t number = ntl_prototype_at_rank(context->schema, rank);
        const ntl_pool *pool = &context->storage.pools[number];
        uint32_t end = ntl_pool_end(context, pool, visit);
        if (end && (!message.families || (message.families & pool->families))) {
            visit_pool(&message, number, end);
        }
    }
}

ntl_status ntl_body_broadcast(ntl_context *context, ntl_families families, ntl_id message,
                              const void *value)
{
    if (!ntl_charge(context) || !ntl_may_nest(context, context->head.nesting)) {
        return NTL_RUNAWAY;
    }
    void *copy = ntl_message_room(context);
    if (!copy) {
        return NTL_NO_MEMORY;
    }
    /* A handler may free what the original points to. */
    const ntl_type *type = ntl_message_of(context, message);
    void *kept = type->grows ? ntl_copy_to_block(context, type->name, type, value) : NULL;
    if (type->grows && !kept) {
        return ntl_growing_failure(context);
    }
    uint32_t route = message - NTL_FIRST_MESSAGE;
    (ntl_is_slow_route(&context->storage.routing, route) ? visit_pools_slowly : visit_pools)(
        (broadcast){.context = context,
                    .route = route,
                    .families = families,
                    .value = kept ? kept : value,
                    .size = type->size,
                    .copy = copy,
                    .growing = kept ? type : NULL});
    if (kept) {
        ntl_release_block(context, type, kept);
    }
    return context->dispatch.runaway ? ntl_still_running_away(context) : NTL_OK;
}

void ntl_broadcast_tick(ntl_context *context, uint32_t route, ntl_tick_message tick)
{
    ntl_tick_run run = {.message = tick};
    visit_pools((broadcast){.context = context, .route = route, .value = &tick, .run = &run});
}
