/* Some of a struct's bytes, apart from the rest: what an initializer sets, or a host knows. */
#ifndef NTL_VALUE_SLICES_H
#define NTL_VALUE_SLICES_H

#include "value/growing.h"

/* It holds all or nothing of each field that grows. */
typedef struct ntl_slice {
    const ntl_type *type;
    size_t offset;
    size_t size;
    unsigned char *bytes; /* those from `offset` on, aligned as in the struct */
} ntl_slice;

/* The room for one, a multiple of eight; and where its bytes go in that room. */
static inline size_t ntl_slice_room(size_t offset, size_t size)
{
    return (offset % 8 + size + 7) / 8 * 8;
}

static inline unsigned char *ntl_slice_start(unsigned char *room, size_t offset)
{
    return room + offset % 8;
}

/* Visits the outermost fields in it that grow. False if the visitor stopped. */
bool ntl_visit_growing(ntl_slice slice, ntl_value_visitor *visit, void *user);

/* ntl_outside_bytes and ntl_flatten for those fields. */
size_t ntl_slice_outside_bytes(const ntl_schema *schema, ntl_slice slice);
unsigned char *ntl_flatten_slice(const ntl_schema *schema, ntl_slice slice, unsigned char *room);

#endif
