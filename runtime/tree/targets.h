/* The entities in a tree's initializers, each of which is null or an ntl_tree_target. */
#ifndef NTL_TREE_TARGETS_H
#define NTL_TREE_TARGETS_H

#include "dispatch/context.h"
#include "value/slices.h"

static inline ntl_slice ntl_given_slice(const ntl_type *owner, const ntl_initializer *given)
{
    return (ntl_slice){owner, given->offset, given->size, (void *)given->value};
}

/* Visits them at any depth; they may be unaligned. False if the visitor stopped, or if the slice
 * has only a part of one, and that is not zero. */
bool ntl_visit_tree_entities(const ntl_schema *schema, ntl_slice slice, ntl_value_visitor *visit,
                             void *user);

/* Points a checked initializer at a copy in `scratch`, which has entities for its targets. False if
 * memory runs out. */
bool ntl_resolve_targets(const ntl_context *context, ntl_entity parent, const ntl_entity *entities,
                         ntl_initializer *given, ntl_scratch *scratch);

#endif
