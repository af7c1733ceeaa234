/* An entity's row and slot, from its spawn until it is freed. */
#ifndef NTL_STORAGE_ROWS_H
#define NTL_STORAGE_ROWS_H

#include "storage/attributes.h"
#include "storage/sides.h"
#include "storage/slots.h"

/* The rest of ntl_row_add, in a pool that has large columns or is indexed. */
void ntl_row_finish(ntl_context *context, const ntl_pool *pool, ntl_chunk *chunk, size_t row);

/* Gives a new row of a pool that grows its own copies of the prototype's values. After a failure
 * the row is fit only to be freed. */
ntl_status ntl_row_own(ntl_context *context, ntl_entity entity);

/* The part of ntl_row_free for what grows. */
void ntl_row_free_growing(ntl_context *context, ntl_entity entity);

/* Frees what grows in the components of every entity, as the storage ends. */
void ntl_rows_release_growing(ntl_context *context);

/* Makes a live entity with its prototype's values, borrowed, in a pool that is prepared. */
NTL_INLINE_ALWAYS void ntl_row_add(ntl_context *context, ntl_entity entity, ntl_pool *pool)
{
    uint32_t location = ntl_pool_location(pool, pool->count++);
    ntl_chunk *chunk = ntl_chunk_at(context, location);
    size_t row = location & NTL_ROW_MASK;
    chunk->slots[row] = (uint32_t)entity;
    *ntl_slot_of(context, entity) =
        (ntl_slot){.generation = (uint32_t)(entity >> 32),
                   .location = location,
                   .state = pool->shape << NTL_SHAPE_SHIFT | NTL_SLOT_ALIVE};
    ntl_storage_of(context)->entity_count++;
    const ntl_column *end = pool->columns + pool->column_count;
    bool needs_finishing = pool->rows_need_finishing;
    for (const ntl_column *column = pool->columns; column < end; column++) {
        memcpy((unsigned char *)chunk + column->place + row * column->size, column->padded,
               sizeof column->padded);
    }
    if (needs_finishing) {
        ntl_row_finish(context, pool, chunk, row);
    }
}

/* The rest of ntl_row_stop. */
void ntl_row_stop_fully(ntl_context *context, uint32_t index);

/* The entity is no longer alive, but can still be read. */
static inline void ntl_row_stop(ntl_context *context, ntl_entity entity)
{
    ntl_slot *slot = ntl_slot_of(context, entity);
    slot->state &= ~(uint32_t)NTL_SLOT_ALIVE;
    ntl_mark_irregular(context, slot->location, true);
    if (slot->state & (NTL_SLOT_TIMED | NTL_SLOT_HOLDER)) {
        ntl_row_stop_fully(context, (uint32_t)entity);
    }
}

/* For a stopped entity without a parent or a child. The pool's last row moves to its place. */
NTL_INLINE_ALWAYS void ntl_row_free(ntl_context *context, ntl_entity entity)
{
    const ntl_slot *slot = ntl_slot_of(context, entity);
    if (NTL_UNLIKELY(ntl_storage_of(context)->blocks->used_bytes)) {
        ntl_row_free_growing(context, entity);
    }
    if (!ntl_shape_of(context, slot)->is_own) {
        ntl_sides_drop(context, entity);
    }
    if (NTL_UNLIKELY(slot->state & NTL_SLOT_ATTRIBUTED)) {
        ntl_attributes_drop(context, entity);
    }
    ntl_pool_remove(context, slot->location);
    ntl_slots_give(context, entity);
    ntl_storage_of(context)->entity_count--;
}

#endif
