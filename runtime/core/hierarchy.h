/* Parents and children. Only entities that have either pay for them. */
#ifndef NTL_CORE_HIERARCHY_H
#define NTL_CORE_HIERARCHY_H

#include "core/memory.h"

#include <ntl/body.h>

typedef struct ntl_hierarchy {
    ntl_pages nodes;   /* by slot */
    ntl_slab names;    /* copies of the names given at run time */
    uint32_t *buckets; /* named children, by parent and name */
    size_t bucket_count;
    size_t named_count;
} ntl_hierarchy;

/* ntl_context_attach for a name that outlives the world, which is then not copied. */
ntl_status ntl_hierarchy_adopt(ntl_context *context, ntl_entity entity, ntl_entity parent,
                               const char *name);

ntl_entity ntl_hierarchy_last_child(const ntl_context *context, ntl_entity entity);
void ntl_hierarchy_release(ntl_context *context);

#endif
