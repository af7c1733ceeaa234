/* Copies of values for a trace's records, which outlast the values and have a bounded size.
 *
 * An abridged value has its first NTL_MAX_TRACED_BYTES, and only the fields that lie within them
 * may be read. A list, map or string that grows has its true count, but points only to its first
 * few items. A stored message for which there was no room has a NULL value. */
#ifndef NTL_TRACE_ABRIDGE_H
#define NTL_TRACE_ABRIDGE_H

#include "trace/records.h"

/* How many items or bytes it points to. */
static inline uint32_t ntl_abridged_count(const void *growing)
{
    return ((const ntl_growing *)growing)->capacity;
}

/* The most that ntl_abridge writes, a multiple of eight. */
size_t ntl_abridged_room(const ntl_type *type);

/* Writes the copy at the start of `room`, which is aligned to eight, and returns a like end. */
unsigned char *ntl_abridge(const ntl_schema *schema, const ntl_type *type, const void *value,
                           unsigned char *room);

#endif
