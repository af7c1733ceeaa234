/* A map's memory, and its quick paths. Games use <ntl/growing.h> instead.
 *
 * A map that the world owns is one block: a hash index, a header, the entries in the order of their
 * insertion, and a serial number for each entry. A removed entry leaves a gap until the block is
 * rebuilt, so nothing moves while a loop removes. Any other map has a capacity of zero and only its
 * entries. */
#ifndef NTL_BODY_MAPS_H
#define NTL_BODY_MAPS_H

#include <ntl/body.h>

#include <string.h>

/* In a word of the index and in a serial number. */
#define NTL_MAP_REMOVED UINT32_C(0x80000000)

typedef struct ntl_map_header {
    /* The count in the field is right only for C, since a teardown cannot reach it. */
    NTL_ALIGN_POINTER uint32_t count;
    uint32_t end;         /* of the entries, with the gaps */
    uint32_t first;       /* there are only gaps before it */
    uint32_t next_serial; /* by which a loop also notices an insertion */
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

NTL_INLINE_ALWAYS uint32_t *ntl_map_serials(const ntl_growing *map, size_t entry_size)
{
    return (uint32_t *)(void *)((char *)map->items + map->capacity * entry_size);
}

/* The index has one of these for each four entries of the capacity. With the tags, a search rarely
 * looks at another key, and the processor can foresee its branches. */
typedef struct ntl_map_group {
    /* A byte for each word, from the lowest: zero, or the high bit and seven of the key's hash. */
    uint64_t tags;
    uint32_t words[8]; /* zero, or an entry's position from one */
} ntl_map_group;

#define NTL_MAP_LOW_BITS UINT64_C(0x0101010101010101)
#define NTL_MAP_HIGH_BITS UINT64_C(0x8080808080808080)

/* They lie before the header, the first nearest to it. */
NTL_INLINE_ALWAYS ntl_map_group *ntl_map_group_at(const ntl_growing *map, size_t number)
{
    return (ntl_map_group *)(void *)ntl_map_header_of(map) - 1 - number;
}

/* `hash` is a key that is a number, or ntl_hash_bytes of one that is text. The next two take the
 * result. */
NTL_INLINE_ALWAYS uint64_t ntl_map_mix(const ntl_growing *map, uint64_t hash)
{
    return (hash * UINT64_C(0x9E3779B97F4A7C15) >> 32) * map->capacity;
}

NTL_INLINE_ALWAYS size_t ntl_map_first_group(uint64_t mixed)
{
    return (size_t)(mixed >> 34);
}

NTL_INLINE_ALWAYS uint64_t ntl_map_tag(uint64_t mixed)
{
    return (mixed >> 27 & 0xFF) | 0x80;
}

/* The high bit of each byte that has the tag, and perhaps of some after the first of those. */
NTL_INLINE_ALWAYS uint64_t ntl_map_match(const ntl_map_group *group, uint64_t tag)
{
    uint64_t others = group->tags ^ tag * NTL_MAP_LOW_BITS;
    return (others - NTL_MAP_LOW_BITS) & ~others & NTL_MAP_HIGH_BITS;
}

NTL_INLINE_ALWAYS bool ntl_map_is_full(const ntl_map_group *group)
{
    return group->tags >> 63;
}

/* A word of the index: where a key is, was, or belongs. */
typedef struct ntl_map_place {
    ntl_map_group *group;
    size_t number;
} ntl_map_place;

/* The first byte with its high bit. */
NTL_INLINE_ALWAYS ntl_map_place ntl_map_place_in(ntl_map_group *group, uint64_t bits)
{
    return (ntl_map_place){group, (size_t)(unsigned)__builtin_ctzll(bits) / 8};
}

NTL_INLINE_ALWAYS ntl_map_place ntl_map_free_place(ntl_map_group *group)
{
    ntl_map_place place = ntl_map_place_in(group, ~group->tags & NTL_MAP_HIGH_BITS);
    NTL_ASSUME(group->words[place.number] == 0);
    return place;
}

NTL_INLINE_ALWAYS uint32_t ntl_map_word_at(ntl_map_place place)
{
    return place.group->words[place.number];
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
    return (unsigned char *)map->items + ((size_t)(word & ~NTL_MAP_REMOVED) - 1) * entry_size;
}

/* Most strings are so short that calling memcmp would take longer than comparing them. */
static inline bool ntl_bytes_equal(const char *a, const char *b, size_t length)
{
    if (length < 4) {
        return length == 0 || ((a[0] == b[0]) & (a[length / 2] == b[length / 2]) &
                               (a[length - 1] == b[length - 1]));
    }
    if (length <= 8) {
        return memcmp(a, b, 4) == 0 && memcmp(a + length - 4, b + length - 4, 4) == 0;
    }
    return memcmp(a, b, 8) == 0 &&
           (length <= 16 ? memcmp(a + length - 8, b + length - 8, 8) : memcmp(a, b, length)) == 0;
}

/* Whether a key is that text. Its field is a `string(capacity)`, or for zero a `string(..)`. */
NTL_INLINE_ALWAYS bool ntl_map_has_text(const void *key, uint32_t capacity, const char *text,
                                        size_t length)
{
    const char *bytes = capacity ? key : ((const ntl_text *)key)->bytes;
    bool is_as_long = capacity
                          ? length <= capacity && !bytes[length] && (!length || bytes[length - 1])
                          : ((const ntl_text *)key)->count == length;
    return is_as_long && ntl_bytes_equal(bytes, text, length);
}

/* `key_size` is that of a number, or the capacity of text. */
NTL_INLINE_ALWAYS bool ntl_map_has_key(const void *entry, uint32_t key_size, ntl_map_key key)
{
    return key.text ? ntl_map_has_text(entry, key_size, key.text, (size_t)key.bits)
                    : ntl_map_key_bits(entry, key_size) == key.bits;
}

/* The rest of ntl_map_search. */
NTL_API NTL_PURE ntl_map_place ntl_map_search_on(const void *entries, uint32_t key_size,
                                                 ntl_map_key key, uint64_t hash);

/* For a map with a capacity. */
NTL_INLINE_ALWAYS ntl_map_place ntl_map_search(const ntl_growing *map, size_t entry_size,
                                               uint32_t key_size, ntl_map_key key, uint64_t hash)
{
    uint64_t mixed = ntl_map_mix(map, hash);
    ntl_map_group *group = ntl_map_group_at(map, ntl_map_first_group(mixed));
    uint64_t matches = ntl_map_match(group, ntl_map_tag(mixed));
    if (matches) {
        ntl_map_place place = ntl_map_place_in(group, matches);
        const void *entry = ntl_map_entry_of(map, entry_size, ntl_map_word_at(place));
        if (!NTL_UNLIKELY(!ntl_map_has_key(entry, key_size, key))) {
            return place;
        }
    } else if (!NTL_UNLIKELY(ntl_map_is_full(group))) {
        return ntl_map_free_place(group);
    }
    return ntl_map_search_on(map->items, key_size, key, hash);
}

NTL_INLINE_ALWAYS ntl_map_place ntl_map_search_number(const ntl_growing *map, size_t entry_size,
                                                      size_t key_size, uint64_t bits)
{
    return ntl_map_search(map, entry_size, (uint32_t)key_size, (ntl_map_key){bits, NULL}, bits);
}

/* Makes the place name the entry at a position from zero. */
NTL_INLINE_ALWAYS void ntl_map_set_word(const ntl_growing *map, ntl_map_place place, uint64_t hash,
                                        uint32_t position)
{
    place.group->tags |= ntl_map_tag(ntl_map_mix(map, hash)) << place.number * 8;
    place.group->words[place.number] = position + 1;
}

NTL_INLINE_ALWAYS bool ntl_map_is_present(uint32_t word)
{
    return (int32_t)word > 0;
}

/* The entry of that key in any map, or NULL. */
NTL_API NTL_PURE unsigned char *ntl_map_entry(const ntl_type *type, const ntl_growing *map,
                                              ntl_map_key key);

NTL_INLINE_ALWAYS bool ntl_map_has_room(const ntl_growing *map)
{
    return ntl_map_header_of(map)->end < map->capacity &&
           ntl_map_header_of(map)->next_serial < NTL_MAP_REMOVED;
}

/* Takes the next entry of a map that has room, for the key that belongs at `place`. The caller
 * writes the key and the value. */
NTL_INLINE_ALWAYS unsigned char *ntl_map_append(const ntl_growing *map, size_t entry_size,
                                                ntl_map_place place, uint64_t hash)
{
    ntl_map_header *header = ntl_map_header_of(map);
    uint32_t position = header->end++;
    uint32_t serial = header->next_serial++;
    header->count++;
    ntl_map_serials(map, entry_size)[position] = serial;
    ntl_map_set_word(map, place, hash, position);
    return (unsigned char *)map->items + position * entry_size;
}

/* Makes a gap of the entry that is present at `place`. Its value stays until the next rebuild, so
 * this is all that removing takes if the value is flat and the key no entity. */
NTL_INLINE_ALWAYS void ntl_map_make_gap(const ntl_growing *map, size_t entry_size,
                                        ntl_map_place place)
{
    size_t position = (size_t)ntl_map_word_at(place) - 1;
    place.group->words[place.number] |= NTL_MAP_REMOVED;
    ntl_map_header_of(map)->count--;
    ntl_map_serials(map, entry_size)[position] |= NTL_MAP_REMOVED;
}

/* The last two, for a key that is an entity. The first may decline, and return NULL. */
NTL_API unsigned char *ntl_body_add_entity(ntl_context *context, ntl_growing *map,
                                           ntl_map_place place, ntl_entity key);
NTL_API void ntl_body_remove_entity(ntl_growing *map, ntl_map_place place);

/* Where a loop over a map has got to. It stays right through removals and rebuilds. */
typedef struct ntl_map_cursor {
    uint32_t position;   /* of the latest entry, from one */
    uint32_t serial;     /* of that entry */
    uint32_t insertions; /* as the loop began */
} ntl_map_cursor;

NTL_INLINE_ALWAYS ntl_map_cursor ntl_map_begin(const ntl_growing *map)
{
    return (ntl_map_cursor){.insertions = map->capacity ? ntl_map_header_of(map)->next_serial : 0};
}

/* Whether a key was added since the loop began, which is an error in `pairs`. */
NTL_INLINE_ALWAYS bool ntl_map_has_grown(const ntl_growing *map, const ntl_map_cursor *cursor)
{
    return map->capacity && ntl_map_header_of(map)->next_serial != cursor->insertions;
}

/* The position to go on from, for a cursor that is new or whose entry has moved. */
NTL_API uint32_t ntl_map_resume(const ntl_growing *map, uint32_t position, uint32_t serial);

/* The next entry of any map, or NULL. */
NTL_INLINE_ALWAYS unsigned char *ntl_map_next(const ntl_growing *map, size_t entry_size,
                                              ntl_map_cursor *cursor)
{
    uint32_t position = cursor->position;
    uint32_t end = map->count;
    if (map->capacity) {
        const uint32_t *serials = ntl_map_serials(map, entry_size);
        end = ntl_map_header_of(map)->end;
        if (NTL_UNLIKELY(position ? position > end ||
                                        (serials[position - 1] & ~NTL_MAP_REMOVED) != cursor->serial
                                  : ntl_map_header_of(map)->count != end)) {
            position = ntl_map_resume(map, position, cursor->serial);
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
