#include "storage/maps.h"

enum {
    /* The index then begins at a multiple of eight, whatever the size of an entry. */
    LEAST_CAPACITY = 4,
    /* Two of the index, and a serial number. */
    WORDS_PER_ENTRY = 3
};

/* These follow the serial numbers, if the keys are entities. */
typedef struct key_link {
    struct key_link *next;
    struct key_link **previous; /* what points at it */
    ntl_map_header *map;
} key_link;

static uint64_t block_bytes(const ntl_map_header *header)
{
    return sizeof *header +
           (uint64_t)header->capacity * (header->entry_size + WORDS_PER_ENTRY * sizeof(uint32_t) +
                                         (header->has_entity_keys ? sizeof(key_link) : 0));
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

static void clear_index(ntl_growing *map, size_t entry_size)
{
    memset(ntl_map_index(map, entry_size), 0, (size_t)2 * map->capacity * sizeof(uint32_t));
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
    ntl_map_header *block = ntl_take_block(blocks, block_bytes(&header));
    if (block) {
        *block = header;
        *map = (ntl_growing){.capacity = header.capacity, .items = block + 1};
        clear_index(map, header.entry_size);
    }
    return block != NULL;
}

void ntl_map_close(ntl_blocks *blocks, ntl_growing *map)
{
    unlink_keys(map);
    ntl_give_block(blocks, ntl_map_header_of(map), (size_t)block_bytes(ntl_map_header_of(map)));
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

unsigned char *ntl_map_add(ntl_context *context, ntl_growing *map, uint32_t *word, ntl_map_key key)
{
    ntl_map_header *header = ntl_map_header_of(map);
    if (header->has_entity_keys) {
        header->is_beside = ntl_storage_of(context)->is_being_filled;
        link_key(ntl_storage_of(context)->blocks, map, header->end, key.bits);
    }
    return ntl_map_append(map, header->entry_size, word);
}

void ntl_map_remove(ntl_growing *map, uint32_t *word)
{
    const ntl_map_header *header = ntl_map_header_of(map);
    if (header->has_entity_keys) {
        unlink_key(&links_of(map)[*word - 1]);
    }
    ntl_map_make_gap(map, header->entry_size, word);
}

/* The keys differ, so the first free word is the one. */
static uint32_t *free_word(const ntl_type *type, const ntl_growing *map, ntl_map_key key)
{
    if (key.text) {
        return ntl_map_word(type, map, key);
    }
    uint32_t *index = ntl_map_index(map, type->element->size);
    uint32_t at = ntl_map_home(map, key.bits);
    while (index[at]) {
        at = (at + 1) & (2 * map->capacity - 1);
    }
    return &index[at];
}

void ntl_map_pack(ntl_blocks *blocks, const ntl_type *type, ntl_growing *from, ntl_growing *to)
{
    ntl_map_header old = *ntl_map_header_of(from);
    ntl_map_header *header = ntl_map_header_of(to);
    const ntl_type *key_type = ntl_key_type(type);
    size_t size = old.entry_size;
    const uint32_t *old_serials = ntl_map_serials(from, size);
    uint32_t *serials = ntl_map_serials(to, size);
    /* Only an insertion uses them up, and that ends every loop. */
    bool renumbers = old.next_serial == NTL_MAP_REMOVED;
    unlink_keys(from);
    if (from == to) {
        clear_index(to, size);
    }
    uint32_t count = 0;
    for (uint32_t i = old.first; i < old.end; i++) {
        if (old_serials[i] & NTL_MAP_REMOVED) {
            continue;
        }
        unsigned char *entry = (unsigned char *)to->items + count * size;
        ntl_copy(entry, (unsigned char *)from->items + i * size, size);
        ntl_map_key key = ntl_key_at(key_type, entry);
        if (old.has_entity_keys) {
            link_key(blocks, to, count, key.bits);
        }
        serials[count] = renumbers ? count : old_serials[i];
        *free_word(type, to, key) = ++count;
    }
    ntl_map_header_of(from)->end = 0;
    header->count = header->end = to->count = count;
    header->first = 0;
    header->next_serial = renumbers ? count : old.next_serial;
    header->insertions = old.insertions;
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
            ntl_map_remove(&map, ntl_map_probe(&map, size, sizeof key, key));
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
