/* From an entity to its siblings is a chain of four loads, each of which may miss the cache. Where
 * the order of deliveries is known, each link is fetched one delivery before the next is needed. */
#ifndef NTL_CORE_FORESIGHT_H
#define NTL_CORE_FORESIGHT_H

#include "core/state.h"

/* Three deliveries ahead. These take the slot of an entity that is not torn down. */
NTL_INLINE_ALWAYS void ntl_foresee_node(const ntl_context *context, uint32_t slot)
{
    NTL_PREFETCH(&context->head.slots[slot]);
    if (ntl_pages_has(&context->head.nodes, slot)) {
        NTL_PREFETCH(ntl_pages_at(&context->head.nodes, slot, sizeof(ntl_node)));
    }
}

/* Two ahead. */
NTL_INLINE_ALWAYS void ntl_foresee_parent(const ntl_context *context, uint32_t slot)
{
    const ntl_node *node = ntl_held_node(context, slot);
    if (node && node->parent) {
        NTL_PREFETCH(ntl_pages_at(&context->head.nodes, node->parent, sizeof *node));
    }
}

/* One ahead. */
NTL_INLINE_ALWAYS void ntl_foresee_siblings(const ntl_context *context, uint32_t slot)
{
    const ntl_node *node = ntl_held_node(context, slot);
    if (node && node->parent) {
        const ntl_node *above = ntl_pages_at(&context->head.nodes, node->parent, sizeof *node);
        NTL_PREFETCH(&context->head.slots[node->parent]);
        NTL_PREFETCH(above->brood);
        NTL_PREFETCH((const char *)above->brood + NTL_CACHE_LINE);
    }
}

#endif
