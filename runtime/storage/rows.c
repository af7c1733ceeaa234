#include "storage/rows.h"

#include "storage/joins.h"

#include "storage/indexes.h"
#include "storage/maps.h"
#include "storage/owned.h"

void ntl_row_finish(ntl_context *context, const ntl_pool *pool, ntl_chunk *chunk, size_t row)
{
    if (pool->is_indexed) {
        ntl_indexes_note_move(context, chunk->slots[row]);
    }
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const ntl_column *column = &pool->columns[i];
        if (column->size > sizeof column->padded) {
            memcpy((unsigned char *)chunk + column->place + row * column->size, column->initial,
                   column->size);
        }
    }
}

/* One of the prototype's components in a row, even if it has been removed. */
static void *column_value(const ntl_context *context, uint32_t location, uint32_t index,
                          const ntl_type **type)
{
    const ntl_storage *storage = ntl_storage_of(context);
    ntl_chunk *chunk = ntl_chunk_at(context, location);
    const ntl_column *column = &storage->pools[chunk->pool].columns[index];
    *type =
        ntl_component_of(context, storage->schema->prototypes[chunk->pool].parts[index].component)
            ->type;
    return (char *)chunk + column->place + (size_t)(location & NTL_ROW_MASK) * column->size;
}

static const ntl_pool *pool_at(const ntl_context *context, uint32_t location)
{
    return &ntl_storage_of(context)->pools[ntl_chunk_at(context, location)->pool];
}

ntl_status ntl_row_own(ntl_context *context, ntl_entity entity)
{
    uint32_t location = ntl_slot_of(context, entity)->location;
    ntl_status status = NTL_OK;
    for (uint32_t i = 0; status == NTL_OK && i < pool_at(context, location)->column_count; i++) {
        const ntl_type *type;
        void *value = column_value(context, location, i, &type);
        status = ntl_own(context, type->name, type, value);
    }
    return status;
}

static void free_columns(ntl_context *context, uint32_t location)
{
    const ntl_pool *pool = pool_at(context, location);
    for (uint32_t i = 0; pool->grows && i < pool->column_count; i++) {
        const ntl_type *type;
        void *value = column_value(context, location, i, &type);
        if (type->grows) {
            ntl_free_owned(context, type, value);
        }
    }
}

void ntl_row_free_growing(ntl_context *context, ntl_entity entity)
{
    free_columns(context, ntl_slot_of(context, entity)->location);
    ntl_drop_key(context, entity);
}

void ntl_rows_release_growing(ntl_context *context)
{
    const ntl_storage *storage = ntl_storage_of(context);
    for (uint32_t i = 0; i < storage->schema->prototype_count; i++) {
        const ntl_pool *pool = &storage->pools[i];
        for (uint32_t row = 0; (pool->grows || pool->irregular_chunks) && row < pool->count;
             row++) {
            free_columns(context, ntl_pool_location(pool, row));
            ntl_sides_drop(context, ntl_entity_at(context, pool, row));
        }
    }
    ntl_sides_free_removed(context);
}

void ntl_row_stop_fully(ntl_context *context, uint32_t index)
{
    if (NTL_UNLIKELY(ntl_slot_of(context, index)->state & NTL_SLOT_HOLDER)) {
        ntl_joins_note_change(context, index);
    }
    if (ntl_slot_of(context, index)->state & NTL_SLOT_TIMED) {
        ntl_pending_drop_timers(context, index);
    }
}

bool ntl_context_alive(const ntl_context *context, ntl_entity entity)
{
    return ntl_body_alive(context, entity);
}

bool ntl_context_exists(const ntl_context *context, ntl_entity entity)
{
    return ntl_body_slot(context, entity) != NULL;
}

ntl_id ntl_context_prototype(const ntl_context *context, ntl_entity entity)
{
    const ntl_slot *slot = ntl_body_slot(context, entity);
    return slot ? NTL_FIRST_PROTOTYPE + ntl_shape_of(context, slot)->pool : 0;
}

ntl_families ntl_context_families(const ntl_context *context, ntl_entity entity)
{
    return ntl_body_slot(context, entity) ? ntl_held_families(context, entity) : 0;
}

ntl_id ntl_context_component_at(const ntl_context *context, ntl_entity entity, size_t index)
{
    const ntl_slot *slot = ntl_body_slot(context, entity);
    const ntl_shape *shape = slot ? ntl_shape_of(context, slot) : NULL;
    return shape && index < shape->member_count ? shape->members[index].component : 0;
}
