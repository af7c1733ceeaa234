/* Parents and children. Only entities that have either pay for them. */
#ifndef NTL_CORE_HIERARCHY_H
#define NTL_CORE_HIERARCHY_H

#include "core/memory.h"

#include <ntl/body.h>

/* A list of children has room for a power of two of them. */
enum {
    NTL_BROOD_SIZES = 32
};

typedef struct ntl_hierarchy {
    ntl_slab broods[NTL_BROOD_SIZES];
} ntl_hierarchy;

/* Attaches a new entity as the one of the parent's `.children` with that index. */
ntl_status ntl_hierarchy_adopt(ntl_context *context, ntl_entity entity, ntl_entity parent,
                               uint32_t index);

/* Takes a child from its parent. */
void ntl_hierarchy_leave(ntl_context *context, ntl_entity entity);

/* Of an entity that is not torn down; zero if it has none. */
static inline ntl_entity ntl_hierarchy_last_child(const ntl_context *context, ntl_entity entity)
{
    const ntl_node *node = ntl_held_node(context, entity);
    return node && node->brood ? node->brood->children[node->brood->end - 1] : 0;
}

void ntl_hierarchy_release(ntl_context *context);

#endif
