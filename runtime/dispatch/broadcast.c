#include "dispatch/broadcast.h"

#include "dispatch/budget.h"
#include "dispatch/growing.h"
#include "dispatch/rooms.h"
#include "storage/prefetch.h"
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
} broadcast;

/* What a pool's regular rows need. Irregular rows are looked at one by one. */
typedef enum treatment {
    SKIP,
    WALK,
    BATCH
} treatment;

static bool reaches(const broadcast *message, uint32_t shape)
{
    const ntl_context *context = message->context;
    return ntl_shape_handles(context->storage.shapes.table[shape], message->route) &&
           (!message->families || (message->families & context->storage.head.families[shape]));
}

static treatment choose_treatment(const broadcast *message, uint32_t number)
{
    const ntl_shape *shape = message->context->storage.shapes.table[number];
    if (!reaches(message, number)) {
        return SKIP;
    }
    for (const ntl_step *step = ntl_shape_pipe(shape, message->route); step->function; step++) {
        const ntl_handler *handler = step->handler;
        if (!handler->batch) {
            return WALK;
        }
        for (uint32_t i = 0; i < handler->sibling_count; i++) {
            if (!ntl_place_in(message->context, number, handler->siblings[i])) {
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

/* `pipe` is that of the regular rows, or NULL if all of these are irregular. Returns the row to go
 * on from, which may lie anywhere from `end` to the chunk's `count`. */
NTL_INLINE_ALWAYS uint32_t walk(const broadcast *message, ntl_chunk *chunk, uint32_t row,
                                uint32_t end, uint32_t count, const ntl_step *pipe)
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
            ntl_copy(message->copy, message->value, message->size);
            if (NTL_UNLIKELY(message->growing)) {
                run_on_owned_copy(message, entity, own, slot->location);
            } else {
                own->run(context, entity, own, message->copy, slot->location);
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

static void visit_pool(const broadcast *message, uint32_t number, uint32_t end)
{
    ntl_context *context = message->context;
    const ntl_pool *pool = &context->storage.pools[number];
    const ntl_shape *shape = context->storage.shapes.table[pool->shape];
    treatment regular = choose_treatment(message, pool->shape);
    bool all_alive = !context->dispatch.destroyed_count && !context->dispatch.tearing_down;
    /* Components that come and go but ignore this message need not break a batch into short runs.
     */
    bool alike = regular == BATCH && !message->families && all_alive &&
                 !ntl_bits_has(ntl_pools_altering(context, message->route), shape->rank);
    uint32_t rows = UINT32_C(1) << pool->row_bits;
    for (uint32_t first = 0; first < end && !context->dispatch.runaway; first += rows) {
        if (regular == SKIP && !pool->irregular_chunks) {
            return;
        }
        ntl_chunk *chunk = ntl_chunk_at(context, ntl_pool_location(pool, first));
        uint32_t count = end - first < rows ? end - first : rows;
        if (regular == WALK) {
            walk(message, chunk, 0, count, count, ntl_shape_pipe(shape, message->route));
            continue;
        }
        for (uint32_t row = 0; row < count && !context->dispatch.runaway;) {
            uint32_t irregular = alike || !chunk->irregular_count
                                     ? count
                                     : ntl_bits_next(chunk->irregular, row, count);
            if (regular == BATCH && row < irregular) {
                run_batch(message, shape, (unsigned char *)chunk, row, irregular);
            } else {
                ntl_charge_passing(context, irregular - row);
            }
            row = irregular < count ? walk(message, chunk, irregular, irregular + 1, count, NULL)
                                    : count;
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
    visit_pools((broadcast){.context = context,
                            .route = message - NTL_FIRST_MESSAGE,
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
