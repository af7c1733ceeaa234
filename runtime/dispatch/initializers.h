/* Applying initializers of which some set fields that grow. */
#ifndef NTL_DISPATCH_INITIALIZERS_H
#define NTL_DISPATCH_INITIALIZERS_H

#include "dispatch/context.h"

/* Owned copies of their values, made first so that a failure changes nothing. */
typedef struct ntl_copied_initializers {
    const ntl_initializer *given;
    size_t count;
    unsigned char *block;
    size_t block_bytes;
} ntl_copied_initializers;

/* Unless it fails, follow it with one of the other two. */
ntl_status ntl_initializers_copy(ntl_context *context, const ntl_initializer *given, size_t count,
                                 ntl_copied_initializers *copied);

/* For an entity that has all of the components. */
ntl_status ntl_initializers_store(ntl_context *context, ntl_entity entity,
                                  const ntl_copied_initializers *copied);

void ntl_initializers_drop(ntl_context *context, const ntl_copied_initializers *copied);

#endif
