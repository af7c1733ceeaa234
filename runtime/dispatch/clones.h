/* Cloning an entity with its descendants. */
#ifndef NTL_DISPATCH_CLONES_H
#define NTL_DISPATCH_CLONES_H

#include "dispatch/context.h"

typedef struct ntl_cloned {
    ntl_entity original;
    ntl_entity copy;
    size_t parent; /* its place in the list */
    /* From when its tree is complete until its Installed handlers begin: the context's `changes` at
     * the former. Otherwise zero. */
    uint64_t waits_since;
} ntl_cloned;

/* Where a slot's entity was last put in the list. The entry tells whether that still holds. */
typedef struct ntl_clone_places {
    size_t as_original;
    size_t as_copy;
} ntl_clone_places;

/* The context keeps it from its first clone on, so that the next needs no memory. */
typedef struct ntl_clones {
    /* The trees that are being cloned, the innermost last. In each, a parent comes first. */
    ntl_cloned *list;
    size_t count;
    size_t capacity;
    ntl_pages places; /* by slot, for all but the root of a tree */
    ntl_scratch flattened;
} ntl_clones;

/* NULL or stale for an entity that is in no tree below its root. */
static inline const ntl_clone_places *ntl_clone_places_of(const ntl_clones *clones,
                                                          ntl_entity entity)
{
    return clones && ntl_pages_has(&clones->places, (uint32_t)entity)
               ? ntl_pages_at(&clones->places, (uint32_t)entity, sizeof(ntl_clone_places))
               : NULL;
}

/* The `waits_since` of a copy; zero for any other entity. */
static inline uint64_t ntl_clone_waits_since(const ntl_context *context, ntl_entity entity)
{
    const ntl_clones *clones = context->dispatch.clones;
    const ntl_clone_places *places = ntl_clone_places_of(clones, entity);
    return places && places->as_copy < clones->count && clones->list[places->as_copy].copy == entity
               ? clones->list[places->as_copy].waits_since
               : 0;
}

/* ntl_body_clone under a handle that the host already holds, which a failure makes stale. */
ntl_status ntl_clone_as(ntl_context *context, ntl_entity entity, ntl_entity original,
                        const ntl_initializer *initializers, size_t count);

void ntl_clones_release(ntl_context *context);

#endif
