/* The temporaries that own blocks of the world's memory, and the end of each. */
#ifndef NTL_COMPILED_OWNERS_H
#define NTL_COMPILED_OWNERS_H

#include "compiled/collector.h"

/* Zeroed memory for an owned value, with `extra` bytes after it. */
void *ntl_new_owner(ntl_context *context, const ntl_type *type, size_t extra);

/* The same, with a copy of the value and of those bytes; NULL after an error. */
void *ntl_copy_to_heap(ntl_context *context, const char *place, const ntl_type *type,
                       const void *value, size_t extra);

/* Collects, if the temporaries that are garbage may have come to own much. */
void ntl_pace_owners(ntl_context *context);

/* Before a jump to the heap's `escape`: ends those on the stack that it leaves. */
void ntl_end_skipped_locals(ntl_heap *heap);

/* Lists the blocks of all owners in the heap, by address. False if there is no memory. */
bool ntl_list_owned_blocks(ntl_context *context);

/* Whether the address lies in a block of an owner in the heap. The latest are looked at first. */
bool ntl_is_in_owned_block(const ntl_context *context, const void *address);

/* Releases the owners for which `keeps` is false, or all for NULL. */
void ntl_filter_owners(ntl_context *context, bool (*keeps)(void *user, const void *value),
                       void *user);

#endif
