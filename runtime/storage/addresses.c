#include "storage/addresses.h"

#include "storage/indexes.h"
#include "storage/sides.h"

/* A column of a chunk, or a block of a side pool. Neither is freed before the storage. */
typedef struct ntl_known_range {
    const unsigned char *begin;
    size_t bytes;
    const uint32_t *slots; /* the chunk's; NULL for a block */
    uint32_t stride;
    ntl_id component;
} ntl_known_range;

static bool holds(const ntl_known_range *range, const void *address)
{
    return (uintptr_t)address - (uintptr_t)range->begin < range->bytes;
}

/* How many ranges begin at the address or below it. */
static size_t count_below(const ntl_indexes *indexes, const void *address)
{
    size_t low = 0;
    for (size_t high = indexes->range_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)indexes->ranges[middle].begin <= (uintptr_t)address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static const ntl_known_range *find_range(ntl_indexes *indexes, const void *address)
{
    if (!indexes->range_count || !holds(&indexes->ranges[indexes->latest_range], address)) {
        size_t below = count_below(indexes, address);
        if (!below || !holds(&indexes->ranges[below - 1], address)) {
            return NULL;
        }
        indexes->latest_range = below - 1;
    }
    return &indexes->ranges[indexes->latest_range];
}

static ntl_known_range range_around(const ntl_context *context, uint32_t slot, ntl_id component)
{
    const ntl_slot *own = ntl_slot_of(context, slot);
    const ntl_side_pool *sides = ntl_side_pool_of(context, component);
    uint32_t place = ntl_place_in(context, own->state >> NTL_SHAPE_SHIFT, component);
    ntl_known_range range = {.component = component};
    if (place == NTL_PLACE_SIDE) {
        range.stride = (uint32_t)ntl_round_up(ntl_side_bytes(sides), sizeof(uint64_t));
        range.begin = ntl_slab_block_around(&sides->records, ntl_side_of(context, slot, component),
                                            &range.bytes);
        return range;
    }
    const ntl_chunk *chunk = ntl_chunk_at(context, own->location);
    range.begin = (const unsigned char *)chunk + place;
    range.bytes = (size_t)sides->size << ntl_storage_of(context)->pools[chunk->pool].row_bits;
    range.slots = chunk->slots;
    range.stride = sides->size;
    return range;
}

bool ntl_addresses_learn(ntl_context *context, uint32_t slot, ntl_id component)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_indexes *indexes = storage->indexes;
    const void *address =
        ntl_held_get(context, slot, component, ntl_side_pool_of(context, component)->size);
    if (find_range(indexes, address)) {
        return true;
    }
    if (!NTL_RESERVE(&storage->allocator, indexes->ranges, indexes->range_capacity,
                     indexes->range_count + 1)) {
        return false;
    }
    size_t position = count_below(indexes, address);
    ntl_known_range *range = &indexes->ranges[position];
    memmove(range + 1, range, (indexes->range_count++ - position) * sizeof *range);
    *range = range_around(context, slot, component);
    return true;
}

void ntl_body_note_rows(ntl_context *context, const void *address, size_t size, size_t count)
{
    ntl_indexes *indexes = ntl_storage_of(context)->indexes;
    const ntl_known_range *range = find_range(indexes, address);
    if (!range) {
        return;
    }
    uint32_t distance = (uint32_t)((const unsigned char *)address - range->begin);
    uint32_t row = distance / range->stride;
    size_t offset = distance % range->stride;
    const uint32_t *slots;
    if (range->slots) {
        slots = range->slots + row;
    } else {
        slots = &((const ntl_side *)(const void *)(range->begin + distance - offset))->slot;
        offset -= offsetof(ntl_side, value);
    }
    const uint32_t *first = &indexes->firsts[range->component - NTL_FIRST_COMPONENT];
    for (uint32_t i = first[0]; i < first[1]; i++) {
        ntl_index *index = &indexes->items[i];
        if (offset < index->offset + index->size && index->offset < offset + size) {
            ntl_index_note_rows(context, index, slots, count);
        }
    }
}

void ntl_addresses_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    NTL_RELEASE_ARRAY(&storage->allocator, storage->indexes->ranges,
                      storage->indexes->range_capacity);
}
