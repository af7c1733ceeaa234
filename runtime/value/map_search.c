/* Finding keys and places in a map. */
#include "value/growing.h"

#include <ntl/compiled_kinds.h>

ntl_map_key ntl_key_at(const ntl_type *key_type, const void *key)
{
    switch (key_type->kind) {
    case NTL_KIND_STRING:
        return (ntl_map_key){ntl_text_length(key_type, key), key};
    case NTL_KIND_GROWING_STRING:
        return (ntl_map_key){((const ntl_text *)key)->count, ntl_text_of(key)};
    default:
        return (ntl_map_key){ntl_map_key_bits(key, key_type->size), NULL};
    }
}

static uint32_t size_of_key(const ntl_type *map, ntl_map_key key)
{
    return key.text ? ntl_key_type(map)->count : ntl_key_type(map)->size;
}

uint64_t ntl_hash_of_key(ntl_map_key key)
{
    return key.text ? ntl_hash_bytes(key.text, (size_t)key.bits) : key.bits;
}

ntl_map_place ntl_map_search_on(const void *entries, uint32_t key_size, ntl_map_key key,
                                uint64_t hash)
{
    const ntl_map_header *header = (const ntl_map_header *)entries - 1;
    const ntl_growing map = {0, header->capacity, (void *)entries};
    uint64_t mixed = ntl_map_mix(&map, hash);
    for (size_t at = ntl_map_first_group(mixed);; at = (at + 1) & (map.capacity / 4 - 1)) {
        ntl_map_group *group = ntl_map_group_at(&map, at);
        for (uint64_t matches = ntl_map_match(group, ntl_map_tag(mixed)); matches;
             matches &= matches - 1) {
            ntl_map_place place = ntl_map_place_in(group, matches);
            if (ntl_map_has_key(ntl_map_entry_of(&map, header->entry_size, ntl_map_word_at(place)),
                                key_size, key)) {
                return place;
            }
        }
        if (!ntl_map_is_full(group)) {
            return ntl_map_free_place(group);
        }
    }
}

ntl_map_place ntl_map_place_of(const ntl_type *type, const ntl_growing *map, ntl_map_key key)
{
    return ntl_map_search_on(map->items, size_of_key(type, key), key, ntl_hash_of_key(key));
}

/* What a word of the index would say, in any map. */
static uint32_t find(const ntl_type *type, const ntl_growing *map, ntl_map_key key)
{
    if (map->capacity) {
        return ntl_map_word_at(ntl_map_place_of(type, map, key));
    }
    for (uint32_t word = 1; word <= map->count; word++) {
        if (ntl_map_has_key(ntl_map_entry_of(map, type->element->size, word),
                            size_of_key(type, key), key)) {
            return word;
        }
    }
    return 0;
}

unsigned char *ntl_map_entry(const ntl_type *type, const ntl_growing *map, ntl_map_key key)
{
    uint32_t word = find(type, map, key);
    return ntl_map_is_present(word) ? ntl_map_entry_of(map, type->element->size, word) : NULL;
}

bool ntl_map_seek(const ntl_type *type, const ntl_growing *map, ntl_map_key key,
                  ntl_map_cursor *cursor)
{
    *cursor = ntl_map_begin(map);
    cursor->position = find(type, map, key) & ~NTL_MAP_REMOVED;
    if (cursor->position && map->capacity) {
        cursor->serial =
            ntl_map_serials(map, type->element->size)[cursor->position - 1] & ~NTL_MAP_REMOVED;
    }
    return cursor->position != 0;
}

uint32_t ntl_map_resume(const ntl_growing *map, uint32_t position, uint32_t serial)
{
    ntl_map_header *header = ntl_map_header_of(map);
    const uint32_t *serials = ntl_map_serials(map, header->entry_size);
    /* Or draining a map from its start would pass the same gaps again and again. */
    while (header->first < header->end && (serials[header->first] & NTL_MAP_REMOVED)) {
        header->first++;
    }
    uint32_t low = header->first;
    for (uint32_t high = position ? header->end : low; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if ((serials[middle] & ~NTL_MAP_REMOVED) <= serial) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
