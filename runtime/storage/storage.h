/* Where entities and all that belongs to them are kept. This layer runs no handler, and sees
 * nothing of a context but its head and its storage. */
#ifndef NTL_STORAGE_STORAGE_H
#define NTL_STORAGE_STORAGE_H

#include "base/bits.h"
#include "base/log.h"
#include "schema/opened.h"
#include "storage/blocks.h"
#include "storage/hierarchy.h"
#include "storage/names.h"
#include "storage/pending.h"
#include "storage/pools.h"
#include "storage/routing.h"
#include "storage/shapes.h"

#include <stdatomic.h>

/* More flags of a slot, beside those of <ntl/body.h> and storage/routing.h. */
enum {
    NTL_SLOT_TIMED = 4, /* has had a timer */
    NTL_SLOT_TEARDOWN_BEGUN = 8,
    NTL_SLOT_CLOSED = 16,      /* its children are torn down */
    NTL_SLOT_PINNED = 32,      /* being torn down with its parent, which it must not leave */
    NTL_SLOT_NAMED = 64,       /* has a name as a child */
    NTL_SLOT_ATTRIBUTED = 128, /* has attributes */
    NTL_SLOT_HOLDER = 256,     /* has had a handler joined to another pipe */
    NTL_SLOT_FLAGS = (1 << NTL_SHAPE_SHIFT) - 1
};

/* What a load replaces. Nothing points into this struct, so an assignment moves it. */
typedef struct ntl_storage {
    ntl_storage_head head;
    const ntl_schema *schema;
    ntl_allocator allocator;
    uint64_t entity_count;
    uint64_t ticks;
    uint64_t random[4];
    uint32_t route_count;
    /* A load is filling it, so a map keeps a key whose entity is yet to come. */
    bool is_being_filled;
    ntl_blocks *blocks; /* the world's */

    uint32_t free_slot;
    uint32_t fresh_slot; /* the worker's own run of slots that were never used */
    uint32_t fresh_slot_end;
    size_t slot_capacity;
    _Atomic uint64_t *unused_slot; /* the world's one counter, which hosts' threads share */
    /* By slot, the last generation that was given out before a load took the slot back to an
     * earlier one. None unless a load did. */
    uint32_t *spent;
    size_t spent_count;

    ntl_pool *pools; /* by prototype */
    size_t chunk_count;
    size_t chunk_capacity;
    uint64_t visit; /* the latest broadcast or query in this outermost delivery */
    ntl_mark *marks;
    size_t mark_count;
    size_t mark_capacity;
    uint64_t rows_looked_at; /* by ntl_skip_to, in vain; for tests */

    struct ntl_side_pool *side_pools; /* by component */
    ntl_slab side_pages;
    struct ntl_side *removed_sides;
    struct ntl_attributes *attributes;             /* NULL until an entity has one */
    struct ntl_prototype_tables *prototype_tables; /* NULL until a search needs them */
    struct ntl_indexes *indexes;                   /* NULL unless the schema has an indexed field */
    ntl_shapes shapes;
    ntl_posts posts;
    struct ntl_runs *runs; /* NULL unless some handler waits */
    ntl_names names;
    ntl_hierarchy hierarchy;
    ntl_routing routing;
    struct ntl_joins *joins; /* NULL unless a handler says `.on` */
} ntl_storage;

NTL_INLINE_ALWAYS ntl_context_head *ntl_head_of(const ntl_context *context)
{
    return (ntl_context_head *)context;
}

NTL_INLINE_ALWAYS ntl_storage *ntl_storage_of(const ntl_context *context)
{
    return (ntl_storage *)ntl_body_storage(context);
}

/* This is for zeroed storage with its schema, allocator, `unused_slot`, `shapes.bind_pipes` and
 * `routing.run` set. Release it whether or not it opened. */
bool ntl_storage_open(ntl_context *context);
void ntl_storage_release(ntl_context *context);

static inline ntl_slot *ntl_slot_of(const ntl_context *context, ntl_entity entity)
{
    return &ntl_storage_of(context)->head.slots[(uint32_t)entity];
}

static inline ntl_shape *ntl_shape_of(const ntl_context *context, const ntl_slot *slot)
{
    return ntl_storage_of(context)->shapes.table[slot->state >> NTL_SHAPE_SHIFT];
}

static inline ntl_chunk *ntl_chunk_at(const ntl_context *context, uint32_t location)
{
    return (ntl_chunk *)ntl_storage_of(context)->head.chunks[location >> NTL_ROW_BITS];
}

/* ntl_mark_irregular, for a row whose mark is known to change. */
NTL_INLINE_ALWAYS void ntl_flip_irregular(ntl_context *context, uint32_t location, bool irregular)
{
    ntl_chunk *chunk = ntl_chunk_at(context, location);
    ntl_bits_flip(chunk->irregular, location & NTL_ROW_MASK);
    if (NTL_UNLIKELY(irregular ? !chunk->irregular_count++ : !--chunk->irregular_count)) {
        ntl_storage_of(context)->pools[chunk->pool].irregular_chunks += irregular ? 1 : UINT32_MAX;
    }
}

static inline void ntl_mark_irregular(ntl_context *context, uint32_t location, bool irregular)
{
    if (ntl_bits_has(ntl_chunk_at(context, location)->irregular, location & NTL_ROW_MASK) !=
        irregular) {
        ntl_flip_irregular(context, location, irregular);
    }
}

static inline ntl_entity ntl_handle_of(const ntl_context *context, uint32_t slot)
{
    return (ntl_entity)ntl_storage_of(context)->head.slots[slot].generation << 32 | slot;
}

static inline ntl_entity ntl_entity_at(const ntl_context *context, const ntl_pool *pool,
                                       uint32_t row)
{
    uint32_t location = ntl_pool_location(pool, row);
    return ntl_handle_of(context, ntl_chunk_at(context, location)->slots[location & NTL_ROW_MASK]);
}

static inline const ntl_component *ntl_component_of(const ntl_context *context, ntl_id component)
{
    return &ntl_storage_of(context)->schema->components[component - NTL_FIRST_COMPONENT];
}

static inline const ntl_type *ntl_message_of(const ntl_context *context, ntl_id message)
{
    return ntl_storage_of(context)->schema->messages[message - NTL_FIRST_MESSAGE];
}

static inline uint64_t *ntl_pools_handling(const ntl_context *context, uint32_t route)
{
    ntl_storage *storage = ntl_storage_of(context);
    return &storage->shapes.pool_sets[route * storage->shapes.pool_set_words];
}

static inline uint64_t *ntl_pools_altering(const ntl_context *context, uint32_t route)
{
    return ntl_pools_handling(context, ntl_storage_of(context)->route_count + route);
}

static inline uint64_t *ntl_pools_holding(const ntl_context *context, ntl_id component)
{
    return ntl_pools_altering(context, ntl_storage_of(context)->route_count +
                                           (component - NTL_FIRST_COMPONENT));
}

/* `family` is the number of its bit. */
static inline uint64_t *ntl_pools_in_family(const ntl_context *context, uint32_t family)
{
    return ntl_pools_holding(
        context, NTL_FIRST_COMPONENT + ntl_storage_of(context)->schema->component_count + family);
}

/* Starts a broadcast or query: what is spawned from now on lies past its end. */
static inline uint64_t ntl_begin_visit(ntl_context *context)
{
    ntl_head_of(context)->unsettled = true;
    return ++ntl_storage_of(context)->visit;
}

/* Whether some shape of the pool with that number handles the route. */
static inline bool ntl_pool_handles(const ntl_context *context, uint32_t number, uint32_t route)
{
    return ntl_bits_has(ntl_pools_handling(context, route),
                        ntl_rank_of_prototype(ntl_storage_of(context)->schema, number));
}

#endif
