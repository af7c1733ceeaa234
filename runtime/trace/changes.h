/* What a handler changed in its component or its message, found by comparing with a copy. */
#ifndef NTL_TRACE_CHANGES_H
#define NTL_TRACE_CHANGES_H

#include "trace/records.h"

enum {
    /* Of a field that points to more, the copy has only a hash, which tells that it changed. */
    NTL_MAX_COMPARED_BYTES = 256 * 1024
};

/* The size of such a copy of a struct, a multiple of eight, without what it points to. */
size_t ntl_compared_room(const ntl_type *type);

/* Makes the copy. What it points to goes from `outside` up to `end` at most. Returns where that
 * stops. */
unsigned char *ntl_copy_to_compare(const ntl_schema *schema, const ntl_type *type,
                                   const void *value, unsigned char *copy, unsigned char *outside,
                                   const unsigned char *end);

/* Adds a record like `change`, which has its owner, for each of the first few differences. */
void ntl_record_changes(const ntl_schema *schema, ntl_trace_ring *records, ntl_trace_record change,
                        const unsigned char *copy, const void *value);

#endif
