#include "storage/routing.h"

#include "storage/storage.h"

#include <assert.h>

static size_t table_bytes(const ntl_storage *storage)
{
    return storage->route_count * sizeof(ntl_step *);
}

static size_t marked_pools_bytes(const ntl_storage *storage)
{
    return ntl_bits_words(storage->schema->prototype_count) * sizeof(uint64_t);
}

/* A shape's two tables, as they are while no mark is missing. */
static const ntl_step ***usual_tables(const ntl_storage *storage, uint32_t shape)
{
    return (storage->routing.is_stale ? storage->routing.spare_tables
                                      : storage->shapes.pipe_tables) +
           2 * (size_t)shape;
}

static const ntl_step **copy_table(const ntl_storage *storage, const ntl_step **own)
{
    const ntl_step **copy =
        (const ntl_step **)ntl_allocate(&storage->allocator, table_bytes(storage));
    for (uint32_t route = 0; copy && route < storage->route_count; route++) {
        const ntl_step *router = &storage->routing.routers[route].step;
        copy[route] = router->run ? router : own[route];
    }
    return copy;
}

static bool add_second_table(ntl_storage *storage, uint32_t shape, const ntl_step **own)
{
    ntl_routing *routing = &storage->routing;
    size_t first = 2 * (size_t)shape;
    if (!NTL_RESERVE(&storage->allocator, routing->spare_tables, routing->spare_capacity,
                     first + 2)) {
        return false;
    }
    const ntl_step **second =
        own == storage->shapes.unlisted_pipes ? routing->unlisted_pipes : copy_table(storage, own);
    if (second) {
        storage->shapes.pipe_tables[first] = storage->shapes.pipe_tables[first + 1] = second;
        routing->spare_tables[first] = routing->spare_tables[first + 1] = second;
        usual_tables(storage, shape)[0] = own;
    }
    return second != NULL;
}

bool ntl_routing_add_shape(ntl_context *context, uint32_t shape, const ntl_step **own)
{
    ntl_storage *storage = ntl_storage_of(context);
    if (storage->routing.routers) {
        return add_second_table(storage, shape, own);
    }
    usual_tables(storage, shape)[0] = usual_tables(storage, shape)[1] = own;
    return true;
}

void ntl_routing_remove_shape(ntl_context *context, uint32_t shape)
{
    const ntl_storage *storage = ntl_storage_of(context);
    const ntl_step ***tables = usual_tables(storage, shape);
    if (tables[1] != tables[0] && tables[1] != storage->routing.unlisted_pipes) {
        ntl_release(&storage->allocator, (void *)tables[1], table_bytes(storage));
    }
    tables[1] = tables[0];
}

void ntl_routing_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_routing *routing = &storage->routing;
    const ntl_allocator *allocator = &storage->allocator;
    for (uint32_t route = 0; routing->routers && route < storage->route_count; route++) {
        ntl_pages_release(&routing->routers[route].joined, allocator, sizeof(void *));
    }
    for (uint32_t pool = 0; routing->rows && pool < storage->schema->prototype_count; pool++) {
        NTL_RELEASE_ARRAY(allocator, routing->rows[pool].bits, routing->rows[pool].words);
    }
    NTL_RELEASE_ARRAY(allocator, routing->routers, storage->route_count);
    NTL_RELEASE_ARRAY(allocator, routing->rows, storage->schema->prototype_count);
    NTL_RELEASE_ARRAY(allocator, routing->spare_tables, routing->spare_capacity);
    ntl_release(allocator, (void *)routing->unlisted_pipes, table_bytes(storage));
    ntl_release(allocator, routing->marked_pools, marked_pools_bytes(storage));
    ntl_pages_release(&routing->marks, allocator, sizeof(uint32_t));
    *routing = (ntl_routing){.run = routing->run};
}

static bool open_routing(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_routing *routing = &storage->routing;
    const ntl_shapes *shapes = &storage->shapes;
    const ntl_allocator *allocator = &storage->allocator;
    routing->teardown_flags = NTL_SLOT_ROUTED;
    routing->routers = ntl_allocate_zeroed(allocator, storage->route_count * sizeof(ntl_router));
    routing->rows =
        ntl_allocate_zeroed(allocator, storage->schema->prototype_count * sizeof(ntl_marked_rows));
    routing->marked_pools = ntl_allocate_zeroed(allocator, marked_pools_bytes(storage));
    routing->unlisted_pipes = routing->routers ? copy_table(storage, shapes->unlisted_pipes) : NULL;
    bool is_open = routing->unlisted_pipes && routing->rows && routing->marked_pools;
    for (uint32_t shape = 1; is_open && shape < shapes->count; shape++) {
        is_open = !shapes->table[shape] ||
                  add_second_table(storage, shape, usual_tables(storage, shape)[0]);
    }
    if (is_open) {
        return true;
    }
    for (uint32_t shape = 1; shape < shapes->count; shape++) {
        if (shapes->table[shape]) {
            ntl_routing_remove_shape(context, shape);
        }
    }
    ntl_routing_release(context);
    return false;
}

bool ntl_route_slowly(ntl_context *context, uint32_t route)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_routing *routing = &storage->routing;
    if (ntl_is_slow_route(routing, route)) {
        return true;
    }
    if (!routing->routers && !open_routing(context)) {
        return false;
    }
    ntl_router *router = &routing->routers[route];
    *router = (ntl_router){.step.run = routing->run, .route = route};
    routing->unlisted_pipes[route] = &router->step;
    for (uint32_t shape = 1; shape < storage->shapes.count; shape++) {
        if (storage->shapes.table[shape]) {
            usual_tables(storage, shape)[1][route] = &router->step;
        }
    }
    routing->news++;
    return true;
}

void ntl_routing_bind(ntl_context *context, ntl_pipe_function *run)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_routing *routing = &storage->routing;
    routing->run = run;
    for (uint32_t route = 0; routing->routers && route < storage->route_count; route++) {
        routing->routers[route].step.run = ntl_is_slow_route(routing, route) ? run : NULL;
    }
}

void ntl_routing_set_stale(ntl_context *context, bool is_stale)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_routing *routing = &storage->routing;
    routing->news += is_stale;
    if (routing->is_stale == is_stale) {
        return;
    }
    const ntl_step ***tables = storage->shapes.pipe_tables;
    size_t capacity = storage->shapes.pipes_capacity;
    storage->shapes.pipe_tables = routing->spare_tables;
    storage->shapes.pipes_capacity = routing->spare_capacity;
    routing->spare_tables = tables;
    routing->spare_capacity = capacity;
    routing->is_stale = is_stale;
    routing->teardown_flags =
        is_stale && ntl_is_slow_route(routing, NTL_ROUTE_DESTROYED) ? UINT32_MAX : NTL_SLOT_ROUTED;
}

static uint32_t row_in_pool(const ntl_context *context, uint32_t location)
{
    return ntl_chunk_at(context, location)->first_row + (location & NTL_ROW_MASK);
}

void ntl_routing_follow(ntl_context *context, uint32_t location)
{
    const ntl_routing *routing = &ntl_storage_of(context)->routing;
    ntl_bits_add(routing->rows[ntl_chunk_at(context, location)->pool].bits,
                 row_in_pool(context, location));
}

static bool reach_row(ntl_storage *storage, ntl_marked_rows *rows, uint32_t row)
{
    size_t before = rows->words;
    if (!NTL_RESERVE(&storage->allocator, rows->bits, rows->words, (size_t)row / 64 + 1)) {
        return false;
    }
    memset(rows->bits + before, 0, (rows->words - before) * sizeof *rows->bits);
    return true;
}

bool ntl_routing_mark(ntl_context *context, ntl_entity entity)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_routing *routing = &storage->routing;
    ntl_slot *slot = ntl_slot_of(context, entity);
    assert(routing->routers && slot->state);
    uint32_t *marks =
        ntl_pages_make(&routing->marks, &storage->allocator, (uint32_t)entity, sizeof *marks);
    if (!marks) {
        return false;
    }
    if (!*marks) {
        const ntl_shape *shape = ntl_shape_of(context, slot);
        if (!reach_row(storage, &routing->rows[shape->pool],
                       row_in_pool(context, slot->location))) {
            return false;
        }
        ntl_routing_follow(context, slot->location);
        ntl_bits_add(routing->marked_pools, shape->rank);
        slot->state |= NTL_SLOT_ROUTED;
        storage->pools[shape->pool].has_links = true;
        routing->news++;
    }
    ++*marks;
    return true;
}

static uint32_t *marks_of(const ntl_context *context, ntl_entity entity)
{
    assert(ntl_slot_of(context, entity)->state & NTL_SLOT_ROUTED);
    return ntl_pages_at(&ntl_storage_of(context)->routing.marks, (uint32_t)entity,
                        sizeof(uint32_t));
}

void ntl_routing_drop(ntl_context *context, ntl_entity entity)
{
    *marks_of(context, entity) = 0;
    ntl_slot_of(context, entity)->state &= ~(uint32_t)NTL_SLOT_ROUTED;
}

void ntl_routing_unmark(ntl_context *context, ntl_entity entity)
{
    if (!--*marks_of(context, entity)) {
        ntl_routing_drop(context, entity);
    }
}

uint32_t ntl_next_marked_row(ntl_context *context, uint32_t pool, uint32_t row, uint32_t end)
{
    const ntl_storage *storage = ntl_storage_of(context);
    const ntl_marked_rows *rows = &storage->routing.rows[pool];
    uint32_t known = rows->words * 64 < end ? (uint32_t)rows->words * 64 : end;
    while ((row = ntl_bits_next(rows->bits, row, known)) < known) {
        ntl_entity entity = ntl_entity_at(context, &storage->pools[pool], row);
        if (ntl_slot_of(context, entity)->state & NTL_SLOT_ROUTED) {
            return row;
        }
        ntl_bits_flip(rows->bits, row);
    }
    return end;
}
