#include "storage/pools.h"

#include "storage/indexes.h"
#include "storage/joins.h"
#include "storage/skips.h"

enum {
    /* Columns must be tens of kilobytes long for the processor to stream them at full speed. A
     * prototype with few entities touches only the first page of each. */
    CHUNK_BYTES = 256 * 1024,
    MAX_CHUNKS = 1 << (32 - NTL_ROW_BITS)
};

/* Columns are a cache line further apart than they need be, so that the columns of one row do not
 * all compete for one set of the cache. That also leaves room for a padded last row. */
static size_t column_bytes(size_t rows, size_t size)
{
    return ntl_round_up(rows * size, NTL_CACHE_LINE) + NTL_CACHE_LINE;
}

static ntl_status lay_out(ntl_context *context, uint32_t number)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_pool *pool = &storage->pools[number];
    const ntl_prototype *prototype = &storage->schema->prototypes[number];
    size_t row_bytes = sizeof(uint32_t);
    for (uint32_t i = 0; i < prototype->part_count; i++) {
        row_bytes += ntl_component_of(context, prototype->parts[i].component)->type->size;
    }
    if (row_bytes > INT32_MAX) {
        return ntl_refuse(context, NTL_LIMIT, "a %s is larger than 2 GiB", prototype->name);
    }
    pool->columns = ntl_allocate(&storage->allocator, prototype->part_count * sizeof(ntl_column));
    if (!pool->columns) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    pool->column_count = prototype->part_count;
    pool->row_bits = NTL_ROW_BITS;
    while (pool->row_bits && row_bytes << pool->row_bits > CHUNK_BYTES) {
        pool->row_bits--;
    }
    size_t rows = (size_t)1 << pool->row_bits;
    size_t place = column_bytes(1, sizeof(ntl_chunk) + rows * sizeof(uint32_t));
    for (uint32_t i = 0; i < prototype->part_count; i++) {
        const ntl_part *part = &prototype->parts[i];
        uint32_t size = ntl_component_of(context, part->component)->type->size;
        pool->columns[i] = (ntl_column){(uint32_t)place, size, part->value, {0}};
        pool->grows |= ntl_component_of(context, part->component)->type->grows;
        if (size <= NTL_SMALL_COLUMN_BYTES) {
            memcpy(pool->columns[i].padded, part->value, size);
        } else {
            pool->rows_need_finishing = true;
        }
        place += column_bytes(rows, size);
    }
    pool->chunk_bytes = place + NTL_CACHE_LINE;
    return NTL_OK;
}

static ntl_status add_chunk(ntl_context *context, uint32_t number)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_pool *pool = &storage->pools[number];
    const ntl_allocator *allocator = &storage->allocator;
    size_t ordinal = pool->capacity >> pool->row_bits;
    if (storage->chunk_count == MAX_CHUNKS) {
        return ntl_refuse(context, NTL_LIMIT, "the pools have reached their %d chunks", MAX_CHUNKS);
    }
    unsigned char *block = NULL;
    if (NTL_RESERVE(allocator, pool->chunks, pool->chunk_capacity, ordinal + 1) &&
        NTL_RESERVE(allocator, storage->head.chunks, storage->chunk_capacity,
                    storage->chunk_count + 1)) {
        block = ntl_allocate(allocator, pool->chunk_bytes);
    }
    if (!block) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    unsigned char *aligned = block + (0 - (uintptr_t)block) % NTL_CACHE_LINE;
    *(ntl_chunk *)aligned =
        (ntl_chunk){.block = block, .pool = number, .first_row = pool->capacity};
    pool->chunks[ordinal] = (uint32_t)storage->chunk_count;
    storage->head.chunks[storage->chunk_count++] = aligned;
    pool->capacity += UINT32_C(1) << pool->row_bits;
    return NTL_OK;
}

static ntl_status mark_end(ntl_context *context, uint32_t number)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_pool *pool = &storage->pools[number];
    if (!NTL_RESERVE(&storage->allocator, storage->marks, storage->mark_capacity,
                     storage->mark_count + 1)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    storage->marks[storage->mark_count++] = (ntl_mark){.visit = storage->visit,
                                                       .earlier = pool->latest_mark,
                                                       .pool = number,
                                                       .count = pool->count};
    pool->latest_mark = storage->mark_count;
    pool->marked_visit = storage->visit;
    return NTL_OK;
}

ntl_status ntl_pool_prepare(ntl_context *context, uint32_t number)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_pool *pool = &storage->pools[number];
    ntl_status status = pool->columns ? NTL_OK : lay_out(context, number);
    if (status == NTL_OK && !pool->shape) {
        pool->shape = ntl_shape_of_pool(context, number);
        status = pool->shape ? NTL_OK : ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    if (status == NTL_OK && pool->count == pool->capacity) {
        status = add_chunk(context, number);
    }
    if (status == NTL_OK && pool->marked_visit != storage->visit) {
        status = mark_end(context, number);
    }
    return status;
}

/* For the entity in the slot `moved`, whose row is about to take the place of that at `location`.
 */
NTL_INLINE_NEVER void note_move(ntl_context *context, uint32_t location, uint32_t moved)
{
    const ntl_chunk *hole = ntl_chunk_at(context, location);
    if (ntl_storage_of(context)->pools[hole->pool].is_indexed) {
        ntl_indexes_note_move(context, hole->slots[location & NTL_ROW_MASK]);
        ntl_indexes_note_move(context, moved);
    }
    if (ntl_slot_of(context, moved)->state & NTL_SLOT_ROUTED) {
        ntl_routing_follow(context, location);
    }
    if (ntl_slot_of(context, moved)->state & NTL_SLOT_HOLDER) {
        ntl_joins_note_change(context, moved);
    }
}

void ntl_pool_remove(ntl_context *context, uint32_t location)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_chunk *hole = ntl_chunk_at(context, location);
    ntl_pool *pool = &storage->pools[hole->pool];
    uint32_t last_location = ntl_pool_location(pool, --pool->count);
    ntl_chunk *last = ntl_chunk_at(context, last_location);
    size_t hole_row = location & NTL_ROW_MASK;
    size_t last_row = last_location & NTL_ROW_MASK;
    if (NTL_UNLIKELY(pool->is_indexed || pool->has_links)) {
        note_move(context, location, last->slots[last_row]);
    }

    /* If the last row is irregular too, the hole keeps its bit and the last row's is cleared. */
    if (ntl_bits_has(last->irregular, (uint32_t)last_row)) {
        ntl_flip_irregular(context, last_location, false);
        if (location == last_location) {
            return;
        }
        ntl_skips_forget(context, location);
    } else {
        ntl_flip_irregular(context, location, false);
    }
    uint32_t moved = last->slots[last_row];
    hole->slots[hole_row] = moved;
    storage->head.slots[moved].location = location;
    for (const ntl_column *column = pool->columns, *end = column + pool->column_count; column < end;
         column++) {
        unsigned char *to = (unsigned char *)hole + column->place;
        const unsigned char *from = (const unsigned char *)last + column->place;
        size_t size = column->size;
        if (size == 4) {
            memcpy(to + 4 * hole_row, from + 4 * last_row, 4);
        } else if (size == 8) {
            memcpy(to + 8 * hole_row, from + 8 * last_row, 8);
        } else if (size == 1) {
            to[hole_row] = from[last_row];
        } else {
            ntl_copy(to + size * hole_row, from + size * last_row, size);
        }
    }
}

uint32_t ntl_pool_end(const ntl_context *context, const ntl_pool *pool, uint64_t visit)
{
    ntl_storage *storage = ntl_storage_of(context);
    uint32_t end = pool->count;
    for (size_t at = pool->latest_mark; at && storage->marks[at - 1].visit >= visit;
         at = storage->marks[at - 1].earlier) {
        end = storage->marks[at - 1].count;
    }
    return end;
}

void ntl_pools_forget_visits(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    for (size_t i = 0; i < storage->mark_count; i++) {
        ntl_pool *pool = &storage->pools[storage->marks[i].pool];
        pool->marked_visit = 0;
        pool->latest_mark = 0;
    }
    storage->mark_count = 0;
    storage->visit = 0;
}

uint64_t ntl_visit_rank(const ntl_context *context, ntl_entity entity)
{
    const ntl_slot *slot = ntl_body_slot(context, entity);
    if (!slot) {
        return UINT64_MAX;
    }
    const ntl_chunk *chunk = ntl_chunk_at(context, slot->location);
    return (uint64_t)ntl_rank_of_prototype(ntl_storage_of(context)->schema, chunk->pool) << 32 |
           (chunk->first_row + (slot->location & NTL_ROW_MASK));
}

void ntl_pools_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    const ntl_allocator *allocator = &storage->allocator;
    if (!storage->pools) {
        return;
    }
    for (size_t i = 0; i < storage->chunk_count; i++) {
        const ntl_chunk *chunk = (const ntl_chunk *)storage->head.chunks[i];
        ntl_skips_release(context, chunk);
        ntl_release(allocator, chunk->block, storage->pools[chunk->pool].chunk_bytes);
    }
    for (uint32_t i = 0; i < storage->schema->prototype_count; i++) {
        ntl_pool *pool = &storage->pools[i];
        NTL_RELEASE_ARRAY(allocator, pool->columns, pool->column_count);
        NTL_RELEASE_ARRAY(allocator, pool->chunks, pool->chunk_capacity);
    }
    NTL_RELEASE_ARRAY(allocator, storage->pools, storage->schema->prototype_count);
    NTL_RELEASE_ARRAY(allocator, storage->head.chunks, storage->chunk_capacity);
    NTL_RELEASE_ARRAY(allocator, storage->marks, storage->mark_capacity);
}
