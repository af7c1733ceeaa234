/* Finding prototypes by a name or by an ancestor. The tables are made when they are first needed,
 * and only save time: without memory for them, a search finds the same. */
#ifndef NTL_STORAGE_PROTOTYPES_H
#define NTL_STORAGE_PROTOTYPES_H

#include "storage/storage.h"

/* ntl_find_prototype, for a name that need not be terminated. */
ntl_id ntl_prototype_named(ntl_context *context, const char *name, size_t length);

/* The first rank from `rank` on that may be that of `base` or of one that derives from it; or the
 * number of prototypes. */
uint32_t ntl_next_descendant(const ntl_context *context, ntl_id base, uint32_t rank);

void ntl_prototypes_release(ntl_context *context);

#endif
