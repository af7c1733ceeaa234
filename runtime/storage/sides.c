#include "storage/sides.h"

#include "storage/indexes.h"
#include "storage/joins.h"
#include "storage/owned.h"
#include "storage/skips.h"

#include <assert.h>

enum {
    PAGE_BYTES = NTL_SIDES_PER_PAGE * sizeof(void *)
};

/* `changes` starts at one, so this orders a prototype's own components before all added ones. */
uint64_t ntl_instance_of(const ntl_context *context, ntl_entity entity, ntl_id component)
{
    const ntl_slot *slot = ntl_body_slot(context, entity);
    uint32_t place = slot ? ntl_place_in(context, slot->state >> NTL_SHAPE_SHIFT, component) : 0;
    return place == NTL_PLACE_SIDE ? ntl_side_of(context, entity, component)->born : place != 0;
}

void *ntl_body_get_unlisted(const ntl_context *context, ntl_entity entity, ntl_id component)
{
    const ntl_slot *slot = ntl_slot_of(context, entity);
    uint32_t place = ntl_shape_place(ntl_shape_of(context, slot), component);
    if (place <= NTL_PLACE_SIDE) {
        return place == NTL_PLACE_SIDE ? ntl_body_side(context, entity, component) : NULL;
    }
    return ntl_delivery_chunk(context, slot->location) + place +
           (size_t)(slot->location & NTL_ROW_MASK) * ntl_side_pool_of(context, component)->size;
}

void ntl_reshape(ntl_context *context, ntl_slot *slot, uint32_t shape)
{
    uint32_t state = slot->state;
    if (NTL_UNLIKELY(state & NTL_SLOT_HOLDER)) {
        ntl_joins_note_change(context, (uint32_t)(slot - ntl_storage_of(context)->head.slots));
    }
    const ntl_shape *to = ntl_storage_of(context)->shapes.table[shape];
    slot->state = shape << NTL_SHAPE_SHIFT | (state & NTL_SLOT_FLAGS);
    ntl_mark_irregular(context, slot->location, !to->is_own || !(state & NTL_SLOT_ALIVE));
    ntl_skips_forget(context, slot->location);
    ntl_head_of(context)->changes++;
    if (ntl_storage_of(context)->indexes) {
        ntl_indexes_note_move(context, (uint32_t)(slot - ntl_storage_of(context)->head.slots));
    }
}

/* Slots are reused, so a component keeps meeting new pages long after the world is warm. */
static bool add_page(ntl_storage *storage, ntl_pages *sides, size_t number)
{
    void *page = ntl_pages_reach(sides, &storage->allocator, number)
                     ? ntl_slab_take(&storage->side_pages, &storage->allocator, PAGE_BYTES)
                     : NULL;
    if (page) {
        sides->pages[number] = memset(page, 0, PAGE_BYTES);
    }
    return page != NULL;
}

static ntl_status make_side(ntl_context *context, ntl_entity entity, ntl_id component)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_side_pool *pool = ntl_side_pool_of(context, component);
    ntl_pages *sides = ntl_side_pages_of(context, component);
    bool has_entry = ntl_has_side_page(sides, entity) ||
                     add_page(storage, sides, (uint32_t)entity / NTL_SIDES_PER_PAGE);
    ntl_side *side =
        has_entry ? ntl_slab_take(&pool->records, &storage->allocator, ntl_side_bytes(pool)) : NULL;
    if (!side) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    const ntl_type *type = ntl_component_of(context, component)->type;
    memcpy(side->value, type->defaults, pool->size);
    ntl_status status = pool->grows ? ntl_own(context, type->name, type, side->value) : NTL_OK;
    if (status != NTL_OK) {
        ntl_slab_give(&pool->records, side);
        return status;
    }
    *ntl_side_entry(sides, entity) = side->value;
    side->born = ntl_head_of(context)->changes + 1;
    side->component = component;
    side->slot = (uint32_t)entity;
    return NTL_OK;
}

ntl_status ntl_sides_grow_into(ntl_context *context, ntl_entity entity, uint32_t number,
                               uint32_t first)
{
    ntl_slot *slot = ntl_slot_of(context, entity);
    const ntl_shape *shape = ntl_storage_of(context)->shapes.table[number];
    assert(shape->pool == ntl_shape_of(context, slot)->pool);
    for (uint32_t i = first; i < shape->member_count; i++) {
        ntl_status status = make_side(context, entity, shape->members[i].component);
        if (status != NTL_OK) {
            while (i-- > first) {
                ntl_side_retire(context, entity, shape->members[i].component);
            }
            return status;
        }
    }
    ntl_reshape(context, slot, number);
    ntl_hierarchy_reindex(context, entity);
    if (NTL_UNLIKELY(shape->has_joins)) {
        ntl_joins_note(context, entity);
    }
    return NTL_OK;
}

ntl_status ntl_sides_assume_shape(ntl_context *context, ntl_entity entity, uint32_t shape)
{
    const ntl_shape *assumed = ntl_storage_of(context)->shapes.table[shape];
    uint32_t first = assumed->member_count;
    while (first && assumed->members[first - 1].place == NTL_PLACE_SIDE) {
        first--;
    }
    return ntl_sides_grow_into(context, entity, shape, first);
}

void ntl_sides_drop(ntl_context *context, ntl_entity entity)
{
    const ntl_shape *shape = ntl_shape_of(context, ntl_slot_of(context, entity));
    for (uint32_t i = 0; shape->has_sides && i < shape->member_count; i++) {
        if (shape->members[i].place == NTL_PLACE_SIDE) {
            ntl_side_retire(context, entity, shape->members[i].component);
        }
    }
}

void ntl_sides_free_removed(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    while (storage->removed_sides) {
        ntl_side *side = storage->removed_sides;
        storage->removed_sides = side->next_removed;
        ntl_side_pool *pool = ntl_side_pool_of(context, side->component);
        if (NTL_UNLIKELY(pool->grows)) {
            ntl_free_owned(context, ntl_component_of(context, side->component)->type, side->value);
        }
        ntl_slab_give(&pool->records, side);
    }
}

bool ntl_sides_open(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    const ntl_schema *schema = storage->schema;
    storage->side_pools =
        ntl_allocate_zeroed(&storage->allocator, schema->component_count * sizeof(ntl_side_pool));
    storage->head.sides =
        ntl_allocate_zeroed(&storage->allocator, schema->component_count * sizeof(ntl_pages));
    if (!storage->side_pools || !storage->head.sides) {
        return false;
    }
    for (uint32_t i = 0; i < schema->component_count; i++) {
        const ntl_type *type = schema->components[i].type;
        ntl_side_pool *pool = &storage->side_pools[i];
        pool->size = type->size;
        pool->grows = type->grows;
        if (type->size <= sizeof pool->small_default) {
            memcpy(pool->small_default, type->defaults, type->size);
        }
    }
    for (uint32_t i = 0; i < schema->handler_count; i++) {
        const ntl_handler *handler = &schema->handlers[i];
        ntl_side_pool_of(context, handler->component)->handles_installed |=
            handler->message == NTL_MESSAGE_INSTALLED;
        ntl_side_pool_of(context, handler->component)->has_joins |= handler->on != NULL;
        if (handler->on_component) {
            ntl_side_pool_of(context, handler->on_component)->holds_link = true;
        }
    }
    return true;
}

void ntl_sides_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    uint32_t count = storage->schema->component_count;
    for (uint32_t i = 0; storage->side_pools && storage->head.sides && i < count; i++) {
        ntl_slab_release(&storage->side_pools[i].records, &storage->allocator);
        NTL_RELEASE_ARRAY(&storage->allocator, storage->head.sides[i].pages,
                          storage->head.sides[i].capacity);
    }
    ntl_slab_release(&storage->side_pages, &storage->allocator);
    NTL_RELEASE_ARRAY(&storage->allocator, storage->side_pools, count);
    NTL_RELEASE_ARRAY(&storage->allocator, storage->head.sides, count);
}
