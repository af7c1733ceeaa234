/* The blocks of owned maps. Each entry whose key is an entity is in that entity's chain, so that a
 * teardown removes it without a search. */
#ifndef NTL_STORAGE_MAPS_H
#define NTL_STORAGE_MAPS_H

#include "storage/storage.h"
#include "value/growing.h"

/* Makes an empty map with room for `count` entries. False if there is no memory. */
bool ntl_map_open(ntl_blocks *blocks, const ntl_type *type, ntl_growing *map, uint64_t count);

/* Frees only the block. */
void ntl_map_close(ntl_blocks *blocks, ntl_growing *map);

/* Before a key goes into a map. False if there is no memory. */
bool ntl_map_prepare_key(ntl_context *context, const ntl_type *type, ntl_map_key key);

/* ntl_map_append for a prepared key, and ntl_map_make_gap, with the chains. */
unsigned char *ntl_map_add(ntl_context *context, ntl_growing *map, ntl_map_place place,
                           ntl_map_key key);
void ntl_map_remove(ntl_growing *map, ntl_map_place place);

/* Moves the entries to the start of `to`, which is the same map or an open and empty one, and
 * indexes them anew. The gaps must own nothing. */
void ntl_map_pack(ntl_blocks *blocks, const ntl_type *type, ntl_growing *from, ntl_growing *to);

static inline bool ntl_map_is_gap(const ntl_growing *map, uint32_t position)
{
    return ntl_map_serials(map, ntl_map_header_of(map)->entry_size)[position] & NTL_MAP_REMOVED;
}

/* Removes each entry that has the entity as its key, in any map. */
void ntl_drop_key(ntl_context *context, ntl_entity entity);

/* The same for all keys that name no entity of the context, at the end of a load. */
void ntl_drop_absent_keys(ntl_context *context);

#endif
