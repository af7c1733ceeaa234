/* Finding keys and places in a map. */
#include "value/growing.h"

#include <xxhash.h>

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

static inline bool has_key(const ntl_type *key_type, const unsigned char *entry, ntl_map_key key)
{
    if (!key.text) {
        return ntl_map_key_bits(entry, key_type->size) == key.bits;
    }
    ntl_map_key own = ntl_key_at(key_type, entry);
    return own.bits == key.bits && memcmp(own.text, key.text, (size_t)key.bits) == 0;
}

uint32_t *ntl_map_word(const ntl_type *type, const ntl_growing *map, ntl_map_key key)
{
    const ntl_type *key_type = ntl_key_type(type);
    size_t entry_size = type->element->size;
    if (!key.text) {
        return ntl_map_probe(map, entry_size, key_type->size, key.bits);
    }
    uint32_t *index = ntl_map_index(map, entry_size);
    uint32_t at = ntl_map_home(map, XXH3_64bits(key.text, (size_t)key.bits));
    while (index[at] && !has_key(key_type, ntl_map_entry_of(map, entry_size, index[at]), key)) {
        at = (at + 1) & (2 * map->capacity - 1);
    }
    return &index[at];
}

/* What a word of the index would say, in any map. */
static uint32_t find(const ntl_type *type, const ntl_growing *map, ntl_map_key key)
{
    if (map->capacity) {
        return *ntl_map_word(type, map, key);
    }
    for (uint32_t word = 1; word <= map->count; word++) {
        if (has_key(ntl_key_type(type), ntl_map_entry_of(map, type->element->size, word), key)) {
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

uint32_t ntl_map_resume(const ntl_growing *map, const ntl_map_cursor *cursor)
{
    ntl_map_header *header = ntl_map_header_of(map);
    const uint32_t *serials = ntl_map_serials(map, header->entry_size);
    /* Or draining a map from its start would pass the same gaps again and again. */
    while (header->first < header->end && (serials[header->first] & NTL_MAP_REMOVED)) {
        header->first++;
    }
    uint32_t low = header->first;
    for (uint32_t high = cursor->position ? header->end : low; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if ((serials[middle] & ~NTL_MAP_REMOVED) <= cursor->serial) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
