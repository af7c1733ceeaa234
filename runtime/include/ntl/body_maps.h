/* A map's memory, and its quick paths. Games use <ntl/growing.h> instead.
 *
 * A map that the world owns is one block: a header, the entries in the order of their insertion, a
 * hash index and a serial number for each entry. A removed entry leaves a gap until the block is
 * rebuilt, so nothing moves while a loop removes. Any other map has a capacity of zero and only its
 * entries. */
#ifndef NTL_BODY_MAPS_H
#define NTL_BODY_MAPS_H

#include <ntl/body.h>

/* In a word of the index and in a serial number. */
#define NTL_MAP_REMOVED UINT32_C(0x80000000)

typedef struct ntl_map_header {
    /* The count in the field is right only for C, since a teardown cannot reach it. */
    uint32_t count;
    uint32_t end;   /* of the entries, with the gaps */
    uint32_t first; /* there are only gaps before it */
    uint32_t next_serial;
    uint32_t insertions; /* ever, so that a loop notices one */
    uint32_t capacity;
    uint32_t entry_size;
    bool has_entity_keys;
    bool is_beside; /* its keys are those of a load that is under way */
} ntl_map_header;

/* A key that is a number is its bits, without those of its sign that its type lacks. */
typedef struct ntl_map_key {
    uint64_t bits;    /* or the length of the text */
    const char *text; /* NULL for a number */
} ntl_map_key;

NTL_INLINE_ALWAYS ntl_map_header *ntl_map_header_of(const ntl_growing *map)
{
    return (ntl_map_header *)map->items - 1;
}

NTL_INLINE_ALWAYS uint32_t ntl_map_count(const ntl_growing *map)
{
    return map->capacity ? ntl_map_header_of(map)->count : map->count;
}

/* Twice as many words as the capacity, each zero or an entry's position from one. */
NTL_INLINE_ALWAYS uint32_t *ntl_map_index(const ntl_growing *map, size_t entry_size)
{
    return (uint32_t *)(void *)((char *)map->items + map->capacity * entry_size);
}

NTL_INLINE_ALWAYS uint32_t *ntl_map_serials(const ntl_growing *map, size_t entry_size)
{
    return ntl_map_index(map, entry_size) + (size_t)2 * map->capacity;
}

NTL_INLINE_ALWAYS uint32_t ntl_map_home(const ntl_growing *map, uint64_t bits)
{
    return (uint32_t)((bits * UINT64_C(0x9E3779B97F4A7C15) >> 32) * map->capacity >> 31);
}

NTL_INLINE_ALWAYS uint64_t ntl_map_key_bits(const void *key, size_t key_size)
{
    return key_size == 1   ? *(const uint8_t *)key
           : key_size == 2 ? *(const uint16_t *)key
           : key_size == 4 ? *(const uint32_t *)key
                           : *(const uint64_t *)key;
}

NTL_INLINE_ALWAYS void ntl_map_write_key(void *key, size_t key_size, uint64_t bits)
{
    if (key_size == 1) {
        *(uint8_t *)key = (uint8_t)bits;
    } else if (key_size == 2) {
        *(uint16_t *)key = (uint16_t)bits;
    } else if (key_size == 4) {
        *(uint32_t *)key = (uint32_t)bits;
    } else {
        *(uint64_t *)key = bits;
    }
}

/* The entry that a word of the index names, even if it is removed. */
NTL_INLINE_ALWAYS unsigned char *ntl_map_entry_of(const ntl_growing *map, size_t entry_size,
                                                  uint32_t word)
{
    return (unsigned char *)map->items + ((word & ~NTL_MAP_REMOVED) - 1) * entry_size;
}

/* In a map with a capacity, the word of the index where a number is, was, or belongs. */
NTL_INLINE_ALWAYS uint32_t *ntl_map_probe(const ntl_growing *map, size_t entry_size,
                                          size_t key_size, uint64_t bits)
{
    uint32_t *index = ntl_map_index(map, entry_size);
    uint32_t at = ntl_map_home(map, bits);
    while (index[at] &&
           ntl_map_key_bits(ntl_map_entry_of(map, entry_size, index[at]), key_size) != bits) {
        at = (at + 1) & (2 * map->capacity - 1);
    }
    return &index[at];
}

NTL_INLINE_ALWAYS bool ntl_map_is_present(uint32_t word)
{
    return (int32_t)word > 0;
}

/* The entry of that key in any map, or NULL. */
NTL_API NTL_PURE unsigned char *ntl_map_entry(const ntl_type *type, const ntl_growing *map,
                                              ntl_map_key key);

/* The same for a number, where the sizes are constants. */
NTL_INLINE_ALWAYS unsigned char *ntl_map_number_entry(const ntl_type *type, const ntl_growing *map,
                                                      size_t entry_size, size_t key_size,
                                                      uint64_t bits)
{
    if (NTL_UNLIKELY(!map->capacity)) {
        return ntl_map_entry(type, map, (ntl_map_key){bits, NULL});
    }
    uint32_t word = *ntl_map_probe(map, entry_size, key_size, bits);
    return ntl_map_is_present(word) ? ntl_map_entry_of(map, entry_size, word) : NULL;
}

NTL_INLINE_ALWAYS bool ntl_map_has_room(const ntl_growing *map)
{
    return ntl_map_header_of(map)->end < map->capacity &&
           ntl_map_header_of(map)->next_serial < NTL_MAP_REMOVED;
}

/* Takes the next entry of a map that has room, for the key that belongs at `word`. The caller
 * writes the key and the value. */
NTL_INLINE_ALWAYS unsigned char *ntl_map_append(ntl_growing *map, size_t entry_size, uint32_t *word)
{
    ntl_map_header *header = ntl_map_header_of(map);
    uint32_t position = header->end++;
    ntl_map_serials(map, entry_size)[position] = header->next_serial++;
    header->count++;
    header->insertions++;
    *word = position + 1;
    return (unsigned char *)map->items + position * entry_size;
}

/* Makes a gap of the entry that is present at `word`. Its value stays until the next rebuild, so
 * this is all that removing takes if the value is flat and the key no entity. */
NTL_INLINE_ALWAYS void ntl_map_make_gap(ntl_growing *map, size_t entry_size, uint32_t *word)
{
    ntl_map_serials(map, entry_size)[*word - 1] |= NTL_MAP_REMOVED;
    ntl_map_header_of(map)->count--;
    *word |= NTL_MAP_REMOVED;
}

/* Where a loop over a map has got to. It stays right through removals and rebuilds. */
typedef struct ntl_map_cursor {
    uint32_t position;   /* of the latest entry, from one */
    uint32_t serial;     /* of that entry */
    uint32_t insertions; /* as the loop began */
} ntl_map_cursor;

NTL_INLINE_ALWAYS ntl_map_cursor ntl_map_begin(const ntl_growing *map)
{
    return (ntl_map_cursor){.insertions = map->capacity ? ntl_map_header_of(map)->insertions : 0};
}

/* Whether a key was added since the loop began, which is an error in `pairs`. */
NTL_INLINE_ALWAYS bool ntl_map_has_grown(const ntl_growing *map, const ntl_map_cursor *cursor)
{
    return map->capacity && ntl_map_header_of(map)->insertions != cursor->insertions;
}

/* The position to go on from, for a cursor that is new or whose entry has moved. */
NTL_API uint32_t ntl_map_resume(const ntl_growing *map, const ntl_map_cursor *cursor);

/* The next entry of any map, or NULL. */
NTL_INLINE_ALWAYS unsigned char *ntl_map_next(const ntl_growing *map, size_t entry_size,
                                              ntl_map_cursor *cursor)
{
    uint32_t position = cursor->position;
    uint32_t end = map->count;
    if (map->capacity) {
        const uint32_t *serials = ntl_map_serials(map, entry_size);
        end = ntl_map_header_of(map)->end;
        if (NTL_UNLIKELY(position - 1 >= end ||
                         (serials[position - 1] & ~NTL_MAP_REMOVED) != cursor->serial)) {
            position = ntl_map_resume(map, cursor);
        }
        while (position < end && (serials[position] & NTL_MAP_REMOVED)) {
            position++;
        }
        if (position < end) {
            cursor->serial = serials[position];
        }
    }
    if (position >= end) {
        return NULL;
    }
    cursor->position = position + 1;
    return (unsigned char *)map->items + position * entry_size;
}

/* For `next`: puts the cursor at the key, which may have been removed since the latest insertion.
 * False if the map knows nothing of it. */
NTL_API bool ntl_map_seek(const ntl_type *type, const ntl_growing *map, ntl_map_key key,
                          ntl_map_cursor *cursor);

#endif
