/* Tables by their layouts, and which integer keys are kept in the array. */
#include "compiled/tables.h"

#include <ntl/compiled_strings.h>

enum {
    /* A key below this always gets a place in the array. */
    SMALL_KEYS = 16,
    MOST_QUADRUPLED = 64,
    MOST_KEY_BITS = 28,
    /* An array of which one item in so many is used takes no more memory than a map. */
    SPARSENESS = 4
};

static ntl_value item_at(ntl_table_parts parts, int64_t key)
{
    return ntl_array_get(parts.array, parts.map, parts.layout->items, key);
}

static void put_in_map(ntl_context *context, ntl_map **map, int64_t key, ntl_value value)
{
    while (!ntl_map_try_integer(context, *map, key, value)) {
        ntl_map_rebuild(context, map, 1);
    }
}

/* Items move between the array and the map as the capacity demands. */
static void resize_array(ntl_context *context, ntl_table_parts parts, uint32_t capacity)
{
    uint32_t holds = parts.layout->items;
    size_t size = ntl_item_size(holds);
    bool is_number = holds == NTL_INTEGER || holds == NTL_FLOAT;
    ntl_array old = *parts.array;
    uint32_t kept = old.capacity < capacity ? old.capacity : capacity;
    for (uint32_t i = kept; i < old.capacity; i++) {
        put_in_map(context, parts.map, i, ntl_item_at(old.items, i, holds));
    }
    void *items =
        ntl_allocate_object(context, capacity * size, !is_number && holds != NTL_ANY_BOOLEAN);
    if (kept) {
        memcpy(items, old.items, kept * size);
    }
    for (uint32_t i = kept; is_number && i < capacity; i++) {
        ((int64_t *)items)[i] = NTL_MISSING_BITS;
    }
    parts.array->items = items;
    parts.array->capacity = capacity;
    ntl_heap_discard(context, old.items, old.capacity * size);
    ntl_map *map = *parts.map;
    for (size_t i = 0; capacity > kept && map && map->has_integers && i <= map->mask; i++) {
        ntl_map_node *node = &map->nodes[i];
        if (node->value_kind && node->key_kind == NTL_INTEGER &&
            (uint64_t)node->key.integer < capacity) {
            ntl_put_item(items, (size_t)node->key.integer, holds, ntl_node_value(node));
            node->value_kind = NTL_NIL;
            node->value = (ntl_payload){0};
            map->count--;
        }
    }
}

void ntl_table_drop_array(ntl_context *context, const void *table)
{
    ntl_table_parts parts = ntl_parts_of_sequence(context, table);
    resize_array(context, parts, 0);
    ntl_map_rebuild(context, parts.map, 1);
    (*parts.map)->keeps_integers = true;
}

static void count_key(uint32_t *counts, int64_t key)
{
    if ((uint64_t)key >> MOST_KEY_BITS == 0) {
        counts[key ? 64 - __builtin_clzll((uint64_t)key) : 0]++;
    }
}

/* The largest power of two below which enough of the keys are in use, with one that is to come. */
static uint32_t best_capacity(ntl_table_parts parts, int64_t key)
{
    uint32_t counts[MOST_KEY_BITS + 1] = {0};
    count_key(counts, key);
    for (uint32_t i = 0; i < parts.array->capacity; i++) {
        if (ntl_item_at(parts.array->items, i, parts.layout->items).kind) {
            count_key(counts, i);
        }
    }
    const ntl_map *map = *parts.map;
    for (size_t i = 0; map && i <= map->mask; i++) {
        if (map->nodes[i].value_kind && map->nodes[i].key_kind == NTL_INTEGER) {
            count_key(counts, map->nodes[i].key.integer);
        }
    }
    uint32_t best = 0;
    size_t total = 0;
    for (int bits = 0; bits <= MOST_KEY_BITS; bits++) {
        total += counts[bits];
        best = counts[bits] && total * SPARSENESS >= (size_t)1 << bits ? UINT32_C(1) << bits : best;
    }
    return best;
}

/* Whether the key goes on from items that seem to be without many holes. */
static bool extends_array(ntl_table_parts parts, int64_t key)
{
    const ntl_array *array = parts.array;
    return (uint64_t)key < SMALL_KEYS ||
           (key == array->capacity && key < 1 << MOST_KEY_BITS &&
            ntl_item_at(array->items, array->capacity - 1, parts.layout->items).kind &&
            ntl_item_at(array->items, array->capacity / 2, parts.layout->items).kind);
}

static uint32_t larger_capacity(int64_t key)
{
    return key < 7            ? 8
           : key < SMALL_KEYS ? 2 * SMALL_KEYS
                              : (key < MOST_QUADRUPLED ? 4 : 2) * (uint32_t)key;
}

static void store_item(ntl_context *context, ntl_table_parts parts, int64_t key, ntl_value value)
{
    ntl_array *array = parts.array;
    bool may_grow = value.kind && !(*parts.map && (*parts.map)->keeps_integers);
    if ((uint64_t)key >= array->capacity && may_grow && extends_array(parts, key)) {
        resize_array(context, parts,
                     key < 7            ? 8
                     : key < SMALL_KEYS ? 2 * SMALL_KEYS
                                        : 2 * (uint32_t)key);
    }
    if ((uint64_t)key >= array->capacity && !ntl_map_try_integer(context, *parts.map, key, value)) {
        uint32_t capacity = may_grow ? best_capacity(parts, key) : array->capacity;
        if (capacity != array->capacity) {
            resize_array(context, parts, capacity);
        }
        if ((uint64_t)key >= capacity) {
            /* Leaves room in proportion to the array, so that best_capacity is rarely needed. */
            ntl_map_rebuild(context, parts.map, 1 + capacity / 64);
            put_in_map(context, parts.map, key, value);
        }
    }
    if ((uint64_t)key < array->capacity) {
        ntl_put_item(array->items, (size_t)key, parts.layout->items, value);
    }
}

/* A border between an index that is zero or has an item, and a greater one that has none. */
static uint32_t find_border(ntl_table_parts parts, int64_t present, int64_t absent)
{
    while (absent - present > 1) {
        int64_t middle = (present + absent) / 2;
        *(item_at(parts, middle).kind ? &present : &absent) = middle;
    }
    return (uint32_t)present;
}

static void extend_length(ntl_table_parts parts, int64_t present)
{
    int64_t stride = 1;
    for (; present + stride < INT32_MAX && item_at(parts, present + stride).kind; stride *= 2) {
        present += stride;
    }
    parts.array->length =
        find_border(parts, present, present + stride < INT32_MAX ? present + stride : INT32_MAX);
}

void ntl_table_set_integer(ntl_context *context, void *table, int64_t key, ntl_value value)
{
    ntl_table_parts parts = ntl_parts_of_sequence(context, table);
    ntl_array *array = parts.array;
    /* Mostly a sequence has come to the end of its room. */
    if (!*parts.map && key == (int64_t)array->length + 1 && key + 1 >= array->capacity &&
        key < 1 << MOST_KEY_BITS && value.kind &&
        (key < SMALL_KEYS || item_at(parts, key / 2).kind)) {
        resize_array(context, parts, larger_capacity(key + 1));
        if (ntl_array_set(array, parts.layout->items, key, value)) {
            return;
        }
    }
    if (NTL_UNLIKELY(ntl_looks_missing(parts.layout->items, value))) {
        ntl_table_drop_array(context, table);
    }
    store_item(context, parts, key, value);
    if (value.kind && key == (int64_t)parts.array->length + 1) {
        extend_length(parts, key);
    } else if (!value.kind && key == parts.array->length && key > 0) {
        parts.array->length =
            item_at(parts, key - 1).kind ? (uint32_t)key - 1 : find_border(parts, 0, key - 1);
    }
}

void ntl_table_fill(ntl_context *context, void *table, ntl_values items)
{
    ntl_table_parts parts = ntl_parts_of_sequence(context, table);
    int64_t count = items.count;
    if (count == 0) {
        return;
    }
    if (parts.array->capacity < count + 2 && !(*parts.map && (*parts.map)->keeps_integers)) {
        resize_array(context, parts, (uint32_t)count + 2);
    }
    for (int64_t i = 1; i <= count; i++) {
        if (!ntl_array_set(parts.array, parts.layout->items, i, items.items[i - 1])) {
            ntl_table_set_integer(context, table, i, items.items[i - 1]);
        }
    }
    if (items.items[count - 1].kind) {
        extend_length(parts, count);
    } else {
        parts.array->length = count > 1 && items.items[count - 2].kind
                                  ? (uint32_t)count - 1
                                  : find_border(parts, 0, count);
    }
}

ntl_values ntl_table_spread(ntl_context *context, const void *table, int64_t first, int64_t last)
{
    ntl_table_parts parts = ntl_parts_of_table(context, table);
    int64_t count = first <= last ? last - first + 1 : 0;
    ntl_value *items = ntl_allocate_object(context, (size_t)count * sizeof *items, true);
    for (int64_t i = 0; parts.array && i < count; i++) {
        items[i] = item_at(parts, first + i);
    }
    return (ntl_values){items, count};
}

bool ntl_table_shift(ntl_context *context, void *table, int64_t from, int64_t to, int64_t count)
{
    ntl_table_parts parts = ntl_parts_of_table(context, table);
    if (ntl_is_frozen(table) || !parts.array || parts.array->length >= parts.array->capacity ||
        (from > to ? from : to) + count - 1 > parts.array->length) {
        return false;
    }
    size_t size = ntl_item_size(parts.layout->items);
    unsigned char *items = parts.array->items;
    memmove(items + (size_t)to * size, items + (size_t)from * size, (size_t)count * size);
    context->head.steps -= count / NTL_ITEMS_PER_STEP;
    if (!item_at(parts, parts.array->length).kind) {
        parts.array->length = find_border(parts, 0, parts.array->length);
    }
    return true;
}

ntl_value ntl_table_get(const ntl_context *context, const void *table, ntl_value key)
{
    ntl_table_parts parts = ntl_parts_of_table(context, table);
    if (key.kind == NTL_INTEGER && parts.array) {
        return ntl_array_get(parts.array, parts.map, parts.layout->items, key.as.integer);
    }
    for (uint32_t i = 0; key.kind == NTL_STRING && i < parts.layout->field_count; i++) {
        if (ntl_string_equal(parts.layout->fields[i].name, key.as.pointer)) {
            return ntl_field_value(table, &parts.layout->fields[i]);
        }
    }
    return ntl_map_get(parts.map ? *parts.map : NULL, key);
}

void ntl_table_visit(const ntl_context *context, const void *table,
                     void (*visit)(void *user, ntl_value key, ntl_value value), void *user)
{
    ntl_table_parts parts = ntl_parts_of_table(context, table);
    ntl_value value;
    for (uint32_t i = 0; parts.array && i < parts.array->capacity; i++) {
        if ((value = item_at(parts, i)).kind) {
            visit(user, ntl_box_integer(i), value);
        }
    }
    for (uint32_t i = 0; i < parts.layout->field_count; i++) {
        if ((value = ntl_field_value(table, &parts.layout->fields[i])).kind) {
            visit(user, ntl_box_pointer(NTL_STRING, parts.layout->fields[i].name), value);
        }
    }
    const ntl_map *map = parts.map ? *parts.map : NULL;
    for (size_t i = 0; map && i <= map->mask; i++) {
        if (map->nodes[i].value_kind) {
            visit(user, ntl_node_key(&map->nodes[i]), ntl_node_value(&map->nodes[i]));
        }
    }
}

static void find_name(void *user, ntl_value key, ntl_value value)
{
    if (key.kind == NTL_STRING && value.kind == NTL_STRING &&
        ntl_string_is(key.as.pointer, "__name", 6)) {
        *(const ntl_string **)user = value.as.pointer;
    }
}

/* ntlc gives a heap to each handler that may meet a table with a metatable. */
const ntl_string *ntl_table_name(const ntl_context *context, const void *table)
{
    uint16_t offset =
        ntl_knows_layouts(context) ? ntl_parts_of_table(context, table).layout->metatable : 0;
    const void *metatable =
        offset ? *(const void *const *)((const unsigned char *)table + offset) : NULL;
    const ntl_string *name = NULL;
    if (metatable) {
        ntl_table_visit(context, metatable, find_name, &name);
    }
    return name;
}
