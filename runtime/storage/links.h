/* The index of a field that holds entities: for each entity, those whose field holds it. */
#ifndef NTL_STORAGE_LINKS_H
#define NTL_STORAGE_LINKS_H

#include "storage/storage.h"

struct ntl_index;

/* That one entity's field holds another. Edges are numbered from one. */
typedef struct ntl_link_edge {
    ntl_entity holder; /* alive or destroyed, but not torn down */
    ntl_entity target; /* zero once its slot has gone to another entity */
    uint64_t rank;     /* the holder's place in the visiting order */
    uint32_t next;     /* these two are among the target's */
    uint32_t previous;
    uint32_t next_of_holder; /* or the next free one */
} ntl_link_edge;

typedef struct ntl_link_ends {
    uint32_t first_held;
    uint32_t first_referrer;
    bool is_unsorted; /* the referrers are */
} ntl_link_ends;

typedef struct ntl_links {
    ntl_link_ends *ends; /* by slot */
    size_t end_count;
    ntl_link_edge *edges;
    size_t edge_capacity;
    uint32_t edge_count;
    uint32_t free_edge;
} ntl_links;

/* Whether `referrers` can ask about a field of that type. */
bool ntl_holds_links(const ntl_type *type);

/* Calls `visit` for each entity in a value of such a type, until it returns false. */
bool ntl_visit_links(const ntl_type *type, const void *value,
                     bool (*visit)(void *user, ntl_entity target), void *user);

/* Gives the entity in the slot the links of `value`, or none for NULL. False if memory runs out. */
bool ntl_links_set(ntl_context *context, struct ntl_index *index, uint32_t slot,
                   const ntl_type *type, const void *value);

void ntl_links_clear(ntl_context *context, struct ntl_index *index);
void ntl_links_release(ntl_links *links, const ntl_allocator *allocator);

/* What the field of the entity in the slot held at the latest update, or zero. */
static inline ntl_entity ntl_first_target(const ntl_links *links, uint32_t slot)
{
    uint32_t first = slot < links->end_count ? links->ends[slot].first_held : 0;
    return first ? links->edges[first].target : 0;
}

/* The rest of ntl_first_referrer. */
void ntl_links_sort(ntl_links *links, ntl_link_ends *ends);

/* The first link to an entity that exists, in the visiting order of the holders, or NULL. Edges are
 * good until the next update. */
static inline const ntl_link_edge *ntl_first_referrer(ntl_links *links, ntl_entity target)
{
    ntl_link_ends *ends =
        (uint32_t)target < links->end_count ? &links->ends[(uint32_t)target] : NULL;
    if (!ends || !ends->first_referrer || links->edges[ends->first_referrer].target != target) {
        return NULL;
    }
    if (NTL_UNLIKELY(ends->is_unsorted)) {
        ntl_links_sort(links, ends);
    }
    return &links->edges[ends->first_referrer];
}

static inline const ntl_link_edge *ntl_next_referrer(const ntl_links *links,
                                                     const ntl_link_edge *edge)
{
    return edge->next ? &links->edges[edge->next] : NULL;
}

#endif
