/* Components that were added after a spawn. They live in side pools, one for each component, so
 * that the entity's row need not move. */
#ifndef NTL_STORAGE_SIDES_H
#define NTL_STORAGE_SIDES_H

#include "storage/storage.h"

typedef struct ntl_side_pool {
    ntl_slab records;
    unsigned char small_default[NTL_SMALL_SIDE_BYTES]; /* padded, to be copied whole */
    uint32_t size;
    bool grows;
    bool handles_installed; /* the component has a handler for it */
    bool has_joins;         /* some handler of the component says `.on` */
    bool holds_link;        /* some `.on` names a field of it */
} ntl_side_pool;

/* One instance of an added component. */
typedef struct ntl_side {
    union {
        uint64_t born; /* the context's `changes`, once it was added */
        struct ntl_side *next_removed;
    };
    ntl_id component;
    uint32_t slot; /* its entity's */
    uint64_t value[];
} ntl_side;

static inline size_t ntl_side_bytes(const ntl_side_pool *pool)
{
    return sizeof(ntl_side) +
           (pool->size > sizeof pool->small_default ? pool->size : sizeof pool->small_default);
}

bool ntl_sides_open(ntl_context *context);
void ntl_sides_release(ntl_context *context);

static inline ntl_side_pool *ntl_side_pool_of(const ntl_context *context, ntl_id component)
{
    return &ntl_storage_of(context)->side_pools[component - NTL_FIRST_COMPONENT];
}

static inline ntl_pages *ntl_side_pages_of(const ntl_context *context, ntl_id component)
{
    return &ntl_storage_of(context)->head.sides[component - NTL_FIRST_COMPONENT];
}

static inline ntl_side *ntl_side_of(const ntl_context *context, ntl_entity entity, ntl_id component)
{
    return (ntl_side *)((char *)ntl_body_side(context, entity, component) -
                        offsetof(ntl_side, value));
}

static inline bool ntl_has_side_page(const ntl_pages *sides, ntl_entity entity)
{
    size_t page = (uint32_t)entity / NTL_SIDES_PER_PAGE;
    return page < sides->capacity && sides->pages[page];
}

/* The memory stays until ntl_sides_free_removed, since a handler may be using it. */
static inline void ntl_side_retire(ntl_context *context, ntl_entity entity, ntl_id component)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_side *side = ntl_side_of(context, entity, component);
    side->next_removed = storage->removed_sides;
    storage->removed_sides = side;
    ntl_head_of(context)->unsettled = true;
}

/* Tells one instance of a component from the next after a remove and an add; zero if absent. */
uint64_t ntl_instance_of(const ntl_context *context, ntl_entity entity, ntl_id component);

/* Whether the entity has the same instance of the component as when `changes` was current. */
static inline bool ntl_has_had_since(const ntl_context *context, ntl_entity entity,
                                     ntl_id component, uint64_t changes)
{
    uint64_t born = ntl_instance_of(context, entity, component);
    return born && born <= changes;
}

/* Gives the entity in the slot another shape of its pool, for which it has the sides. */
void ntl_reshape(ntl_context *context, ntl_slot *slot, uint32_t shape);

/* Gives the entity the shape with that number, whose members from `first` on are new and get their
 * defaults. Changes nothing if it fails. */
ntl_status ntl_sides_grow_into(ntl_context *context, ntl_entity entity, uint32_t number,
                               uint32_t first);

/* Gives an entity that has its prototype's shape another of that pool, with the added components at
 * their defaults. */
ntl_status ntl_sides_assume_shape(ntl_context *context, ntl_entity entity, uint32_t shape);

/* Lets go of the added components of an entity that is being freed. */
void ntl_sides_drop(ntl_context *context, ntl_entity entity);

/* Frees the instances that were removed. Only between deliveries, when nothing points to them. */
void ntl_sides_free_removed(ntl_context *context);

#endif
