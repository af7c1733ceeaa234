#include "storage/maps.h"

enum {
    /* The index then has one group. */
    LEAST_CAPACITY = 4
};

/* These follow the serial numbers, if the keys are entities. */
typedef struct key_link {
    struct key_link *next;
    struct key_link **previous; /* what points at it */
    ntl_map_header *map;
} key_link;

static uint64_t index_bytes(uint32_t capacity)
{
    return (uint64_t)capacity / 4 * sizeof(ntl_map_group);
}

static uint64_t block_bytes(const ntl_map_header *header)
{
    return index_bytes(header->capacity) + sizeof *header +
           (uint64_t)header->capacity * (header->entry_size + sizeof(uint32_t) +
                                         (header->has_entity_keys ? sizeof(key_link) : 0));
}

static void *block_of(const ntl_growing *map)
{
    return ntl_map_group_at(map, map->capacity / 4 - 1);
}

static key_link *links_of(const ntl_growing *map)
{
    uint32_t *serials = ntl_map_serials(map, ntl_map_header_of(map)->entry_size);
    return (key_link *)(void *)(serials + map->capacity);
}

static key_link **chain_of(const ntl_blocks *blocks, uint32_t slot)
{
    return ntl_pages_at(&blocks->keys, slot, sizeof(key_link *));
}

static void link_key(ntl_blocks *blocks, ntl_growing *map, uint32_t position, ntl_entity key)
{
    key_link *link = &links_of(map)[position];
    key_link **first = chain_of(blocks, (uint32_t)key);
    *link = (key_link){*first, first, ntl_map_header_of(map)};
    if (link->next) {
        link->next->previous = &link->next;
    }
    *first = link;
}

static void unlink_key(const key_link *link)
{
    *link->previous = link->next;
    if (link->next) {
        link->next->previous = link->previous;
    }
}

static void unlink_keys(const ntl_growing *map)
{
    const ntl_map_header *header = ntl_map_header_of(map);
    for (uint32_t i = 0; header->has_entity_keys && i < header->end; i++) {
        if (!ntl_map_is_gap(map, i)) {
            unlink_key(&links_of(map)[i]);
        }
    }
}

static void clear_index(ntl_growing *map)
{
    memset(block_of(map), 0, (size_t)index_bytes(map->capacity));
}

bool ntl_map_open(ntl_blocks *blocks, const ntl_type *type, ntl_growing *map, uint64_t count)
{
    assert(count <= NTL_MAX_GROWING_COUNT);
    ntl_map_header header = {.capacity = LEAST_CAPACITY,
                             .entry_size = type->element->size,
                             .has_entity_keys = ntl_key_type(type)->kind == NTL_KIND_ENTITY};
    while (header.capacity < count) {
        header.capacity *= 2;
    }
    unsigned char *block = ntl_take_block(blocks, block_bytes(&header));
    if (block) {
        *map =
            (ntl_growing){0, header.capacity, block + index_bytes(header.capacity) + sizeof header};
        *ntl_map_header_of(map) = header;
        clear_index(map);
    }
    return block != NULL;
}

void ntl_map_close(ntl_blocks *blocks, ntl_growing *map)
{
    unlink_keys(map);
    ntl_give_block(blocks, block_of(map), (size_t)block_bytes(ntl_map_header_of(map)));
    *map = (ntl_growing){0};
}

bool ntl_map_prepare_key(ntl_context *context, const ntl_type *type, ntl_map_key key)
{
    ntl_blocks *blocks = ntl_storage_of(context)->blocks;
    blocks->was_at_limit = false;
    return ntl_key_type(type)->kind != NTL_KIND_ENTITY ||
           ntl_pages_make(&blocks->keys, &blocks->allocator, (uint32_t)key.bits,
                          sizeof(key_link *));
}

unsigned char *ntl_map_add(ntl_context *context, ntl_growing *map, ntl_map_place place,
                           ntl_map_key key)
{
    ntl_map_header *header = ntl_map_header_of(map);
    if (header->has_entity_keys) {
        header->is_beside = ntl_storage_of(context)->is_being_filled;
        link_key(ntl_storage_of(context)->blocks, map, header->end, key.bits);
    }
    return ntl_map_append(map, header->entry_size, place,
                          key.text ? ntl_hash_of_key(key) : key.bits);
}

unsigned char *ntl_body_add_entity(ntl_context *context, ntl_growing *map, ntl_map_place place,
                                   ntl_entity key)
{
    ntl_blocks *blocks = ntl_storage_of(context)->blocks;
    return ntl_pages_has(&blocks->keys, (uint32_t)key)
               ? ntl_map_add(context, map, place, (ntl_map_key){key, NULL})
               : NULL;
}

void ntl_body_remove_entity(ntl_growing *map, ntl_map_place place)
{
    ntl_map_remove(map, place);
}

void ntl_map_remove(ntl_growing *map, ntl_map_place place)
{
    const ntl_map_header *header = ntl_map_header_of(map);
    if (header->has_entity_keys) {
        unlink_key(&links_of(map)[ntl_map_word_at(place) - 1]);
    }
    ntl_map_make_gap(map, header->entry_size, place);
}

/* The keys differ, so the first free word is the one. */
NTL_INLINE_ALWAYS void index_entry(const ntl_growing *map, uint64_t hash, uint32_t position)
{
    size_t at = ntl_map_first_group(ntl_map_mix(map, hash));
    while (ntl_map_is_full(ntl_map_group_at(map, at))) {
        at = (at + 1) & (map->capacity / 4 - 1);
    }
    ntl_map_set_word(map, ntl_map_free_place(ntl_map_group_at(map, at)), hash, position);
}

static void index_entries(ntl_blocks *blocks, const ntl_type *type, ntl_growing map, uint32_t count)
{
    const ntl_type *key_type = ntl_key_type(type);
    size_t size = type->element->size;
    size_t key_size = key_type->size;
    bool is_text = key_type->kind == NTL_KIND_STRING || key_type->grows;
    const unsigned char *entry = map.items;
    for (uint32_t i = 0; i < count; i++, entry += size) {
        index_entry(&map,
                    is_text ? ntl_hash_of_key(ntl_key_at(key_type, entry))
                            : ntl_map_key_bits(entry, key_size),
                    i);
    }
    for (uint32_t i = 0; key_type->kind == NTL_KIND_ENTITY && i < count; i++) {
        link_key(blocks, &map, i, *(ntl_entity *)(void *)((char *)map.items + i * size));
    }
}

void ntl_map_pack(ntl_blocks *blocks, const ntl_type *type, ntl_growing *from, ntl_growing *to)
{
    ntl_map_header old = *ntl_map_header_of(from);
    ntl_map_header *header = ntl_map_header_of(to);
    size_t size = old.entry_size;
    const uint32_t *old_serials = ntl_map_serials(from, size);
    uint32_t *serials = ntl_map_serials(to, size);
    const unsigned char *old_entries = from->items;
    unsigned char *entries = to->items;
    /* Only an insertion uses them up, and that ends every loop. */
    bool renumbers = old.next_serial == NTL_MAP_REMOVED;
    unlink_keys(from);
    if (from == to) {
        clear_index(to);
    }
    /* From the end, since the gaps are mostly among the oldest. */
    uint32_t first = old.end;
    for (uint32_t found = 0; found < old.count;) {
        found += !(old_serials[--first] & NTL_MAP_REMOVED);
    }
    uint32_t count = 0;
    for (uint32_t i = first; count < old.count; i++) {
        if (!(old_serials[i] & NTL_MAP_REMOVED)) {
            ntl_copy(entries + count * size, old_entries + i * size, size);
            serials[count] = renumbers ? count : old_serials[i];
            count++;
        }
    }
    index_entries(blocks, type, *to, count);
    ntl_map_header_of(from)->end = 0;
    header->count = header->end = to->count = count;
    header->first = 0;
    header->next_serial = renumbers ? count : old.next_serial;
    header->is_beside = old.is_beside;
}

/* With an entity of zero, those keys of the chain that name no entity of the context. */
static void drop_keys(const ntl_context *context, key_link *link, ntl_entity entity)
{
    const ntl_storage *storage = ntl_storage_of(context);
    for (; link; link = link->next) {
        ntl_growing map = {.capacity = link->map->capacity, .items = link->map + 1};
        size_t size = link->map->entry_size;
        uint32_t word = (uint32_t)(link - links_of(&map)) + 1;
        ntl_entity key = ntl_map_key_bits(ntl_map_entry_of(&map, size, word), sizeof key);
        link->map->is_beside = entity && link->map->is_beside;
        if (entity ? key == entity && link->map->is_beside == storage->is_being_filled
                   : !ntl_body_slot(context, key)) {
            ntl_map_remove(&map, ntl_map_search_number(&map, size, sizeof key, key));
            storage->blocks->dropped_keys++;
        }
    }
}

void ntl_drop_key(ntl_context *context, ntl_entity entity)
{
    const ntl_blocks *blocks = ntl_storage_of(context)->blocks;
    if (ntl_pages_has(&blocks->keys, (uint32_t)entity)) {
        drop_keys(context, *chain_of(blocks, (uint32_t)entity), entity);
    }
}

void ntl_drop_absent_keys(ntl_context *context)
{
    const ntl_blocks *blocks = ntl_storage_of(context)->blocks;
    for (size_t page = 0; page < blocks->keys.capacity; page++) {
        for (size_t i = 0; blocks->keys.pages[page] && i < NTL_PAGE_RECORDS; i++) {
            drop_keys(context, *chain_of(blocks, (uint32_t)(page * NTL_PAGE_RECORDS + i)), 0);
        }
    }
}
