#include "dispatch/entities.h"

#include "dispatch/components.h"
#include "dispatch/delivery.h"
#include "dispatch/routed.h"
#include "storage/joins.h"
#include "storage/rows.h"

#include <assert.h>
#include <inttypes.h>

/* Takes along what a test holds of a row that moves to `to`, or that ends if that is itself. */
static void relocate_parts(ntl_context *context, uint32_t from, uint32_t to)
{
    uint32_t number = ntl_chunk_at(context, from)->pool;
    const ntl_pool *pool = &context->storage.pools[number];
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const ntl_column *column = &pool->columns[i];
        ntl_id component = context->schema->prototypes[number].parts[i].component;
        unsigned char *source = context->storage.head.chunks[from >> NTL_ROW_BITS] + column->place +
                                (size_t)(from & NTL_ROW_MASK) * column->size;
        unsigned char *target = context->storage.head.chunks[to >> NTL_ROW_BITS] + column->place +
                                (size_t)(to & NTL_ROW_MASK) * column->size;
        ntl_parts_relocate(context, ntl_component_of(context, component)->type, source,
                           from == to ? NULL : target);
    }
}

NTL_COLD NTL_INLINE_NEVER void move_held_parts(ntl_context *context, uint32_t location)
{
    const ntl_pool *pool = &context->storage.pools[ntl_chunk_at(context, location)->pool];
    relocate_parts(context, location, location);
    relocate_parts(context, ntl_pool_location(pool, pool->count - 1), location);
}

NTL_INLINE_ALWAYS void free_entity(ntl_context *context, ntl_entity entity)
{
    if (NTL_UNLIKELY(ntl_body_holds_parts(context))) {
        move_held_parts(context, ntl_slot_of(context, entity)->location);
    }
    if (NTL_UNLIKELY(ntl_slot_of(context, entity)->state & NTL_SLOT_ROUTED)) {
        ntl_joins_drop(context, entity);
        ntl_routing_drop(context, entity);
    }
    ntl_row_free(context, entity);
}

NTL_INLINE_NEVER ntl_status make_room_slowly(ntl_context *context, uint32_t pool)
{
    /* The pool of a removed prototype has no room, so each of its spawns comes here. */
    if (!ntl_check_not_removed(context->schema->prototypes[pool].name, context->error)) {
        return NTL_INVALID;
    }
    if (context->dispatch.shutting_down) {
        return ntl_refuse_plainly(context, NTL_SHUTTING_DOWN);
    }
    if (context->storage.entity_count >= context->limits.entities) {
        return ntl_refuse(context, NTL_LIMIT,
                          "cannot spawn: the world has its limit of %" PRIu32 " entities",
                          context->limits.entities);
    }
    return ntl_pool_prepare(context, pool);
}

static inline ntl_status make_room(ntl_context *context, ntl_id prototype)
{
    const ntl_pool *pool = &context->storage.pools[prototype - NTL_FIRST_PROTOTYPE];
    if (!ntl_charge(context)) {
        return NTL_RUNAWAY;
    }
    if (NTL_UNLIKELY(pool->count == pool->capacity ||
                     pool->marked_visit != context->storage.visit ||
                     context->storage.entity_count >= context->limits.entities ||
                     context->dispatch.shutting_down)) {
        return make_room_slowly(context, prototype - NTL_FIRST_PROTOTYPE);
    }
    return NTL_OK;
}

/* ntl_components_apply for a new entity, which need not be left as it was if that fails. */
NTL_INLINE_ALWAYS ntl_status initialize(ntl_context *context, ntl_entity entity,
                                        const ntl_initializer *initializers, size_t count)
{
    const ntl_slot *slot = ntl_slot_of(context, entity);
    /* Its shape is the prototype's own, which has a full table. */
    const uint32_t *places = context->storage.head.place_tables[slot->state >> NTL_SHAPE_SHIFT];
    unsigned char *chunk = ntl_delivery_chunk(context, slot->location);
    size_t row = slot->location & NTL_ROW_MASK;
    for (const ntl_initializer *given = initializers; given < initializers + count; given++) {
        uint32_t index = given->component - NTL_FIRST_COMPONENT;
        if (NTL_UNLIKELY(!places[index] || context->storage.side_pools[index].grows)) {
            return ntl_components_apply(context, entity, initializers, count);
        }
        ntl_copy(chunk + places[index] + row * context->storage.side_pools[index].size +
                     given->offset,
                 given->value, given->size);
    }
    return NTL_OK;
}

/* Takes back an entity that no handler has seen. Its row is the last, so no other moves. */
static void abandon(ntl_context *context, ntl_entity entity)
{
    ntl_row_stop(context, entity);
    free_entity(context, entity);
}

NTL_INLINE_ALWAYS ntl_status add_row(ntl_context *context, ntl_entity entity, ntl_id prototype)
{
    ntl_pool *pool = &context->storage.pools[prototype - NTL_FIRST_PROTOTYPE];
    ntl_row_add(context, entity, pool);
    ntl_status status = NTL_UNLIKELY(pool->grows) ? ntl_row_own(context, entity) : NTL_OK;
    if (status != NTL_OK) {
        abandon(context, entity);
    }
    return status;
}

NTL_INLINE_ALWAYS ntl_status make(ntl_context *context, ntl_id prototype, ntl_entity *entity)
{
    ntl_status status = make_room(context, prototype);
    if (status != NTL_OK) {
        return status;
    }
    *entity = ntl_slots_take(context);
    return *entity ? add_row(context, *entity, prototype) : NTL_NO_MEMORY;
}

ntl_status ntl_make_entity(ntl_context *context, ntl_id prototype, ntl_entity *entity)
{
    return make(context, prototype, entity);
}

ntl_status ntl_make_entity_as(ntl_context *context, ntl_id prototype, ntl_entity entity)
{
    ntl_status status = make_room(context, prototype);
    if (status != NTL_OK) {
        ntl_slots_give(context, entity);
        return status;
    }
    return add_row(context, entity, prototype);
}

void ntl_unmake_entity(ntl_context *context, ntl_entity entity)
{
    ntl_context_detach(context, entity);
    abandon(context, entity);
}

static ntl_status run_spawn_handlers(ntl_context *context, ntl_entity entity);

static ntl_status spawn_child(ntl_context *context, ntl_entity parent,
                              const ntl_prototype *prototype, uint32_t index)
{
    const ntl_child *child = &prototype->children[index];
    ntl_entity entity;
    ntl_status status = make(context, child->prototype, &entity);
    if (status != NTL_OK) {
        return status;
    }
    if (child->initializer_count) {
        status = initialize(context, entity, child->initializers, child->initializer_count);
    }
    if (status == NTL_OK) {
        status = ntl_hierarchy_adopt(context, entity, parent, index);
    }
    if (status != NTL_OK) {
        abandon(context, entity);
        return status;
    }
    return ntl_shape_of(context, ntl_slot_of(context, entity))->has_spawn_work
               ? run_spawn_handlers(context, entity)
               : NTL_OK;
}

/* Spawned runs even if Installed destroyed the entity or a child failed, because Destroyed will. */
static ntl_status run_spawn_handlers(ntl_context *context, ntl_entity entity)
{
    const ntl_prototype *prototype =
        &context->schema->prototypes[ntl_shape_of(context, ntl_slot_of(context, entity))->pool];
    ntl_status status = NTL_OK;
    if (ntl_shape_of(context, ntl_slot_of(context, entity))->installing_end) {
        ntl_components_install(context, entity, 0);
    }
    for (uint32_t i = 0; i < prototype->child_count && status == NTL_OK; i++) {
        status = spawn_child(context, entity, prototype, i);
    }
    if (status == NTL_OK || status == NTL_RUNAWAY) {
        ntl_announce(context, entity, NTL_ROUTE_SPAWNED, 0);
        return context->dispatch.runaway ? ntl_still_running_away(context) : NTL_OK;
    }
    char reason[NTL_ERROR_BYTES];
    memcpy(reason, context->error, sizeof reason);
    ntl_announce(context, entity, NTL_ROUTE_SPAWNED, 0);
    ntl_context_destroy(context, entity);
    return ntl_refuse(context, status, "%s", reason);
}

NTL_INLINE_ALWAYS ntl_status spawn(ntl_context *context, ntl_entity entity, ntl_id prototype,
                                   const ntl_initializer *initializers, size_t count)
{
    ntl_status status = add_row(context, entity, prototype);
    if (status != NTL_OK) {
        return status;
    }
    status = count ? initialize(context, entity, initializers, count) : NTL_OK;
    if (NTL_UNLIKELY(status != NTL_OK)) {
        abandon(context, entity);
        return status;
    }
    return ntl_shape_of(context, ntl_slot_of(context, entity))->has_spawn_work
               ? run_spawn_handlers(context, entity)
               : NTL_OK;
}

ntl_entity ntl_body_spawn(ntl_context *context, ntl_id prototype,
                          const ntl_initializer *initializers, size_t count)
{
    ntl_entity entity = make_room(context, prototype) == NTL_OK ? ntl_slots_take(context) : 0;
    return entity && spawn(context, entity, prototype, initializers, count) == NTL_OK ? entity : 0;
}

ntl_status ntl_spawn_as(ntl_context *context, ntl_entity entity, ntl_id prototype,
                        const ntl_initializer *initializers, size_t count)
{
    if (!ntl_slots_reach(context, entity)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_status status = make_room(context, prototype);
    if (status != NTL_OK) {
        ntl_slots_give(context, entity);
        return status;
    }
    if (NTL_UNLIKELY(context->storage.joins)) {
        ntl_joins_note_referrers(context, entity);
    }
    return spawn(context, entity, prototype, initializers, count);
}

ntl_status ntl_context_destroy(ntl_context *context, ntl_entity entity)
{
    if (!ntl_body_alive(context, entity)) {
        return ntl_gone(context);
    }
    if (!NTL_RESERVE(&context->allocator, context->dispatch.destroyed,
                     context->dispatch.destroyed_capacity, context->dispatch.destroyed_count + 1)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    context->dispatch.destroyed[context->dispatch.destroyed_count++] = entity;
    context->head.unsettled = true;
    ntl_row_stop(context, entity);
    return NTL_OK;
}

/* Tears down an entity that has no child and no handler to run, unless Lua may hold a part of it.
 * False for any other. */
NTL_INLINE_ALWAYS bool free_quietly(ntl_context *context, ntl_entity entity)
{
    const ntl_slot *slot = ntl_slot_of(context, entity);
    const ntl_node *node = ntl_held_node(context, entity);
    if (ntl_shape_of(context, slot)->has_teardown_handlers || (node && node->list) ||
        NTL_UNLIKELY(ntl_body_holds_parts(context)) ||
        NTL_UNLIKELY(slot->state & context->storage.routing.teardown_flags)) {
        return false;
    }
    if (slot->state & NTL_SLOT_ALIVE) {
        ntl_row_stop(context, entity);
    }
    if (node && node->parent) {
        ntl_hierarchy_leave(context, entity);
    }
    ntl_row_free(context, entity);
    return true;
}

/* Walks the tree by its links, not by recursion: a chain of children may be of any length. */
NTL_INLINE_NEVER void tear_down_tree(ntl_context *context, ntl_entity root)
{
    assert(!context->head.nesting && !context->dispatch.tearing_down);
    context->dispatch.tearing_down = true;
    for (ntl_entity entity = root; entity;) {
        ntl_slot *slot = ntl_slot_of(context, entity);
        if (!(slot->state & NTL_SLOT_TEARDOWN_BEGUN)) {
            ntl_row_stop(context, entity);
            slot->state |= NTL_SLOT_TEARDOWN_BEGUN | (entity == root ? 0 : NTL_SLOT_PINNED);
            if (!context->dispatch.replacing) {
                ntl_announce_destroyed(context, entity);
            }
        }
        ntl_entity next = ntl_hierarchy_last_child(context, entity);
        while (next && free_quietly(context, next)) {
            next = ntl_hierarchy_last_child(context, entity);
        }
        if (!next) {
            ntl_slot_of(context, entity)->state |= NTL_SLOT_CLOSED;
            if (ntl_shape_handles(ntl_shape_of(context, ntl_slot_of(context, entity)),
                                  NTL_ROUTE_UNINSTALLED)) {
                ntl_components_uninstall(context, entity);
            }
            next = entity == root ? 0 : ntl_held_parent(context, entity);
            ntl_slot_of(context, entity)->state &= ~(uint32_t)NTL_SLOT_PINNED;
            ntl_context_detach(context, entity);
            free_entity(context, entity);
        }
        entity = next;
    }
    context->dispatch.tearing_down = false;
}

void ntl_tear_down(ntl_context *context, ntl_entity entity)
{
    if (ntl_body_slot(context, entity) && !free_quietly(context, entity)) {
        tear_down_tree(context, entity);
    }
}
