/* Making and freeing owned values: see <ntl/body_growing.h>. Nothing here knows what Lua holds. */
#ifndef NTL_STORAGE_OWNED_H
#define NTL_STORAGE_OWNED_H

#include "storage/storage.h"
#include "value/growing.h"

/* ntl_body_own, with the reason as a status. */
ntl_status ntl_own(ntl_context *context, const char *place, const ntl_type *type, void *value);

void ntl_free_owned(ntl_context *context, const ntl_type *type, void *value);

/* Empties all that grows in a value that is borrowed, or whose blocks another has taken. */
void ntl_disown(const ntl_type *type, void *value);

/* Words why the latest request for a block failed. */
NTL_COLD ntl_status ntl_refuse_block(ntl_context *context, const char *place);

/* The items of a list, or the entries of a map with its gaps. Zero for any other kind. */
static inline uint32_t ntl_used_places(const ntl_type *type, const void *value)
{
    const ntl_growing *map = value;
    if (type->kind == NTL_KIND_MAP) {
        return map->capacity ? ntl_map_header_of(map)->end : map->count;
    }
    return ntl_is_sequence(type) ? ntl_item_count(type, value) : 0;
}

typedef void ntl_block_visitor(void *user, const void *start, size_t size);

/* Visits the memory outside an owned value that a pointer to a part of it may lie in. */
void ntl_visit_blocks(const ntl_schema *schema, const ntl_type *type, const void *value,
                      ntl_block_visitor *visit, void *user);

#endif
