/* Maps and arrays by enum: the indexes of constant ones, and loops over those of any type. */
#include "compiled/collector.h"
#include "compiled/convert.h"
#include "compiled/heap.h"
#include "value/growing.h"
#include "value/value.h"

#include <stdio.h>

enum {
    MOST_SEARCHED_ENTRIES = 4,
    LEAST_INDEXES = 16
};

static uint32_t hash_of(ntl_map_key key)
{
    return key.text ? ntl_hash_bytes(key.text, (size_t)key.bits) : ntl_hash_bits(key.bits);
}

static ntl_constant_index *place_of(ntl_constant_index *all, size_t capacity, const void *entries)
{
    size_t at = ntl_hash_bits((uintptr_t)entries) & (capacity - 1);
    while (all[at].entries && all[at].entries != entries) {
        at = (at + 1) & (capacity - 1);
    }
    return &all[at];
}

static bool make_room(ntl_context *context, ntl_heap *heap)
{
    if (2 * heap->index_count < heap->index_capacity) {
        return true;
    }
    size_t capacity = heap->index_capacity ? 2 * heap->index_capacity : LEAST_INDEXES;
    ntl_constant_index *all = ntl_allocate_zeroed(&context->allocator, capacity * sizeof *all);
    if (!all) {
        return false;
    }
    for (size_t i = 0; i < heap->index_capacity; i++) {
        if (heap->indexes[i].entries) {
            *place_of(all, capacity, heap->indexes[i].entries) = heap->indexes[i];
        }
    }
    ntl_release(&context->allocator, heap->indexes, heap->index_capacity * sizeof *all);
    heap->indexes = all;
    heap->index_capacity = capacity;
    return true;
}

/* NULL if there is no memory for it. */
NTL_INLINE_NEVER const ntl_constant_index *add_index(ntl_context *context, const ntl_type *type,
                                                     const ntl_growing *map)
{
    ntl_heap *heap = ntl_heap_open(context);
    uint32_t mask = UINT32_MAX >> __builtin_clz(2 * map->count - 1);
    uint32_t *words =
        heap && make_room(context, heap)
            ? ntl_allocate_zeroed(&context->allocator, ((size_t)mask + 1) * sizeof *words)
            : NULL;
    if (!words) {
        return NULL;
    }
    for (uint32_t i = 0; i < map->count; i++) {
        uint32_t at = hash_of(ntl_key_at(ntl_key_type(type), ntl_item_of(type, map, i))) & mask;
        while (words[at]) {
            at = (at + 1) & mask;
        }
        words[at] = i + 1;
    }
    ntl_constant_index *index = place_of(heap->indexes, heap->index_capacity, map->items);
    *index = (ntl_constant_index){map->items, words, mask, map->count};
    heap->index_count++;
    return index;
}

void *ntl_find_read_only(ntl_context *context, const ntl_type *type, const void *address,
                         ntl_map_key key)
{
    const ntl_growing *map = address;
    const ntl_heap *heap = ntl_heap_of(context);
    if (map->capacity || map->count <= MOST_SEARCHED_ENTRIES) {
        return ntl_map_entry(type, map, key);
    }
    const ntl_constant_index *index =
        heap && heap->indexes ? place_of(heap->indexes, heap->index_capacity, map->items) : NULL;
    index = index && index->entries ? index : add_index(context, type, map);
    if (!index || index->count != map->count) {
        return ntl_map_entry(type, map, key);
    }
    for (uint32_t at = hash_of(key) & index->mask; index->words[at]; at = (at + 1) & index->mask) {
        unsigned char *entry = ntl_item_of(type, map, index->words[at] - 1);
        const ntl_type *key_type = ntl_key_type(type);
        if (ntl_map_has_key(entry, key.text ? key_type->count : key_type->size, key)) {
            return entry;
        }
    }
    return NULL;
}

bool ntl_is_keyed(const ntl_reference *reference)
{
    return reference->part.type->kind == NTL_KIND_MAP || reference->part.type->index;
}

bool ntl_keyed_seek(const ntl_reference *keyed, ntl_cursor *cursor, ntl_value key)
{
    const ntl_type *type = keyed->part.type;
    const ntl_growing *map = (const void *)keyed->part.address;
    if (type->index) {
        key = ntl_as_key(key);
        cursor->position =
            key.kind == NTL_INTEGER ? (int64_t)ntl_position_of_member(type, key.as.integer) + 1 : 0;
        return key.kind == NTL_NIL || (key.kind == NTL_INTEGER && cursor->position <= type->count);
    }
    ntl_map_key found;
    cursor->in_map = ntl_map_begin(map);
    return key.kind == NTL_NIL ||
           (ntl_to_key(type, key, &found) && ntl_map_seek(type, map, found, &cursor->in_map));
}

bool ntl_still_has(ntl_value value, ntl_value key)
{
    if (value.kind != NTL_REFERENCE) {
        return false;
    }
    const ntl_part_ref *part = &((const ntl_reference *)value.as.pointer)->part;
    ntl_map_key found;
    if (part->type->kind == NTL_KIND_MAP) {
        return ntl_to_key(part->type, key, &found) &&
               ntl_map_entry(part->type, (void *)part->address, found);
    }
    return !ntl_is_sequence(part->type) || part->type->index ||
           key.as.integer <= ntl_item_count(part->type, part->address);
}

bool ntl_keyed_check(ntl_context *context, const ntl_reference *keyed, const ntl_cursor *cursor)
{
    const ntl_referent *referent = &keyed->referent;
    if (referent->type->index ||
        !ntl_map_has_grown((const void *)keyed->part.address, &cursor->in_map)) {
        return true;
    }
    char place[NTL_ERROR_BYTES];
    snprintf(place, sizeof place, "%s%s%s", referent->owner, referent->field ? "." : "",
             referent->field ? referent->field : "");
    ntl_body_refuse_insertion(context, place);
    return false;
}

bool ntl_keyed_advance(const ntl_reference *keyed, ntl_cursor *cursor)
{
    const ntl_type *type = keyed->part.type;
    if (type->index) {
        return ++cursor->position <= type->count;
    }
    cursor->entry =
        ntl_map_next((const void *)keyed->part.address, type->element->size, &cursor->in_map);
    return cursor->entry != NULL;
}

ntl_value ntl_keyed_read(ntl_context *context, const ntl_reference *keyed, const ntl_cursor *cursor,
                         bool is_key)
{
    const ntl_type *type = keyed->part.type;
    if (type->index) {
        size_t position = (size_t)cursor->position - 1;
        return is_key ? ntl_box_integer(type->members[position].value)
                      : ntl_read_part(context, keyed, NULL, type->element,
                                      ntl_item_of(type, keyed->part.address, position));
    }
    const ntl_field *field = &type->element->fields[!is_key];
    return ntl_read_part(context, keyed, NULL, field->type,
                         (const unsigned char *)cursor->entry + field->offset);
}
