/* Lua's tables, for bodies that ntlc has compiled to C. Games do not include this.
 *
 * A table is a struct that ntlc has laid out: an ntl_object, then such of a metatable, an array, a
 * map and named fields as it needs. Compiled code goes straight to the member. The functions that
 * take the whole table find their way by its layout. All of this is raw. */
#ifndef NTL_COMPILED_TABLES_H
#define NTL_COMPILED_TABLES_H

#include <ntl/body_maps.h>
#include <ntl/compiled_strings.h>

/* The values of the keys from zero up to the capacity, some of which may be nil. */
typedef struct ntl_array {
    void *items;
    uint32_t capacity;
    uint32_t length; /* always a border of the whole table */
} ntl_array;

typedef struct ntl_map_node {
    ntl_payload key;
    ntl_payload value;
    uint32_t hash; /* zero if it is free */
    uint8_t key_kind;
    uint8_t value_kind; /* nil once it has been removed */
} ntl_map_node;

/* Keys in the order of `pairs`. */
typedef struct ntl_keys {
    const ntl_value *items;
    size_t count;
} ntl_keys;

/* All other entries, by linear probing. */
typedef struct ntl_map {
    ntl_map_node *nodes;
    uint32_t mask;
    uint32_t used;   /* with removed ones */
    uint32_t count;  /* without */
    uint32_t cursor; /* where in `sorted` the latest `next` ended */
    bool has_integers;
    bool has_references;
    bool keeps_integers;         /* the array stays empty */
    const ntl_keys *sorted;      /* NULL, or all the keys and perhaps some that were removed */
    struct ntl_key_queue *queue; /* likewise, as a binary heap, for finding the first */
} ntl_map;

typedef struct ntl_table_field {
    const ntl_string *name;
    uint16_t offset;
    uint8_t
        holds; /* a kind, NTL_ANY_BOOLEAN or NTL_ANY_VALUE. An integer or a float is never nil. */
} ntl_table_field;

/* An offset of zero means that its tables lack that member. */
typedef struct ntl_layout {
    uint16_t metatable;
    uint16_t array;
    uint16_t map;
    uint8_t items; /* what the array holds */
    uint32_t field_count;
    const ntl_table_field *fields; /* sorted by name */
} ntl_layout;

NTL_INLINE_SMALL bool ntl_is_frozen(const void *table)
{
    return (((const ntl_object *)table)->index & NTL_FROZEN) != 0;
}

NTL_INLINE_SMALL size_t ntl_item_size(uint32_t holds)
{
    return holds == NTL_ANY_VALUE                      ? sizeof(ntl_value)
           : holds == NTL_ANY_BOOLEAN                  ? 1
           : holds == NTL_STRING || holds >= NTL_TABLE ? sizeof(void *)
                                                       : sizeof(int64_t);
}

/* These take an index below the capacity. `holds` is a constant, and folds them to a few moves. */
NTL_INLINE_SMALL ntl_value ntl_item_at(const void *items, size_t index, uint32_t holds)
{
    switch (holds) {
    case NTL_ANY_VALUE:
        return ((const ntl_value *)items)[index];
    case NTL_ANY_BOOLEAN:
        return ntl_box_kind(((const uint8_t *)items)[index]);
    case NTL_INTEGER:
    case NTL_FLOAT: {
        ntl_value item = {holds, {((const int64_t *)items)[index]}};
        return NTL_RARELY(item.as.integer == NTL_MISSING_BITS) ? ntl_box_kind(NTL_NIL) : item;
    }
    case NTL_ENTITY:
        return ntl_box_handle(holds, ((const uint64_t *)items)[index]);
    default:
        return ntl_box_pointer(holds, ((const void *const *)items)[index]);
    }
}

NTL_INLINE_SMALL void ntl_put_item(void *items, size_t index, uint32_t holds, ntl_value value)
{
    switch (holds) {
    case NTL_ANY_VALUE:
        ((ntl_value *)items)[index] = value;
        break;
    case NTL_ANY_BOOLEAN:
        ((uint8_t *)items)[index] = (uint8_t)value.kind;
        break;
    case NTL_INTEGER:
    case NTL_FLOAT:
        ((int64_t *)items)[index] = value.kind ? value.as.integer : NTL_MISSING_BITS;
        break;
    case NTL_ENTITY:
        ((uint64_t *)items)[index] = (uint64_t)value.as.integer;
        break;
    default:
        ((const void **)items)[index] = value.as.pointer;
    }
}

NTL_INLINE_SMALL bool ntl_looks_missing(uint32_t holds, ntl_value value)
{
    return (holds == NTL_INTEGER || holds == NTL_FLOAT) && value.as.integer == NTL_MISSING_BITS;
}

/* The map may be NULL. */
__attribute__((pure)) NTL_API ntl_value ntl_map_get_integer(const ntl_map *map, int64_t key);
__attribute__((pure)) NTL_API ntl_value ntl_map_get_string(const ntl_map *map,
                                                           const ntl_string *key);
__attribute__((pure)) NTL_API ntl_value ntl_map_get(const ntl_map *map, ntl_value key);

/* The key is no nil and no NaN, and for the first two it equals no integer. */
NTL_API void ntl_map_set_string(ntl_context *context, ntl_map **map, const ntl_string *key,
                                ntl_value value);
NTL_API void ntl_map_set(ntl_context *context, ntl_map **map, ntl_value key, ntl_value value);
NTL_API void ntl_table_set_integer(ntl_context *context, void *table, int64_t key, ntl_value value);

/* The node of that very string, or the free one that shows its absence. NULL if that would take a
 * look at the bytes. */
NTL_INLINE_SMALL ntl_map_node *ntl_map_glance(const ntl_map *map, const ntl_string *key)
{
    uint32_t hash = key->hash;
    for (uint32_t i = hash & map->mask; hash > NTL_UNKEPT_HASH; i = (i + 1) & map->mask) {
        ntl_map_node *node = &map->nodes[i];
        if (node->hash == hash) {
            return node->key.pointer == key && node->key_kind == NTL_STRING ? node : NULL;
        }
        if (!node->hash) {
            return node;
        }
    }
    return NULL;
}

static inline ntl_value ntl_map_get_name(const ntl_map *map, const ntl_string *key)
{
    const ntl_map_node *node = map ? ntl_map_glance(map, key) : NULL;
    return node  ? (ntl_value){node->value_kind, node->value}
           : map ? ntl_map_get_string(map, key)
                 : ntl_box_kind(NTL_NIL);
}

static inline void ntl_map_set_name(ntl_context *context, ntl_map **map, const ntl_string *key,
                                    ntl_value value)
{
    ntl_map_node *node = *map && value.kind ? ntl_map_glance(*map, key) : NULL;
    if (node && node->value_kind) {
        node->value_kind = (uint8_t)value.kind;
        node->value = value.as;
    } else {
        ntl_map_set_string(context, map, key, value);
    }
}

/* A whole float is the same key as its integer. */
NTL_INLINE_SMALL ntl_value ntl_as_key(ntl_value key)
{
    ntl_number whole =
        key.kind == NTL_FLOAT ? ntl_whole_number(ntl_real(key.as.real)) : (ntl_number){0};
    return whole.kind ? ntl_box_integer(whole.integer) : key;
}

NTL_INLINE_SMALL ntl_value ntl_array_get(const ntl_array *array, ntl_map *const *map,
                                         uint32_t holds, int64_t key)
{
    if (NTL_RARELY((uint64_t)key >= array->capacity)) {
        return *map ? ntl_map_get_integer(*map, key) : ntl_box_kind(NTL_NIL);
    }
    return ntl_item_at(array->items, (size_t)key, holds);
}

/* False if it takes ntl_table_set_integer. */
NTL_INLINE_SMALL bool ntl_array_set(ntl_array *array, uint32_t holds, int64_t key, ntl_value value)
{
    if (NTL_RARELY((uint64_t)key >= array->capacity || ntl_looks_missing(holds, value))) {
        return false;
    }
    uint32_t index = (uint32_t)key;
    if (value.kind != NTL_NIL && index == array->length + 1) {
        if (NTL_RARELY(index + 1 == array->capacity ||
                       ntl_item_at(array->items, index + 1, holds).kind)) {
            return false;
        }
        array->length = index;
    } else if (value.kind == NTL_NIL && index == array->length && index > 0) {
        if (NTL_RARELY(index > 1 && !ntl_item_at(array->items, index - 1, holds).kind)) {
            return false;
        }
        array->length = index - 1;
    }
    ntl_put_item(array->items, index, holds, value);
    return true;
}

/* Gives a new table `count` + 2 zeroed items, of which the caller fills all but the two ends. */
NTL_INLINE_SMALL void ntl_array_begin(ntl_array *array, uint32_t holds, void *items, uint32_t count)
{
    *array = (ntl_array){items, count + 2, count};
    ntl_put_item(items, 0, holds, ntl_box_kind(NTL_NIL));
    ntl_put_item(items, count + 1, holds, ntl_box_kind(NTL_NIL));
}

/* Gives a new table the items of its constructor, and the length that Lua's would have. */
NTL_API void ntl_table_fill(ntl_context *context, void *table, ntl_values items);

/* The items from `first` to `last`, which are fewer than a million. */
NTL_API ntl_values ntl_table_spread(ntl_context *context, const void *table, int64_t first,
                                    int64_t last);

/* Moves items, all within the length, if they are in the array and the table is not frozen. */
NTL_API bool ntl_table_shift(ntl_context *context, void *table, int64_t from, int64_t to,
                             int64_t count);

/* Goes through the keys that a table had when it began: a run of integers, and then a list. */
typedef struct ntl_cursor {
    int64_t position;
    int64_t first;
    int64_t run;
    ntl_keys rest;
    ntl_value room[8];
    /* For a map in a field. An array by enum needs only the position. */
    ntl_map_cursor in_map;
    void *entry;
} ntl_cursor;

NTL_API void ntl_cursor_begin(ntl_context *context, ntl_cursor *cursor, const void *table);

NTL_INLINE_SMALL void ntl_cursor_rewind(ntl_cursor *cursor)
{
    cursor->position = 0;
    cursor->in_map.position = 0;
}

/* Nil after the last. */
NTL_INLINE_SMALL ntl_value ntl_cursor_next(ntl_cursor *cursor)
{
    int64_t position = cursor->position++;
    return position < cursor->run
               ? ntl_box_integer(cursor->first + position)
               : ntl_value_at((ntl_values){cursor->rest.items, (int64_t)cursor->rest.count},
                              position - cursor->run);
}

/* The first key after that one, or nil. */
NTL_API ntl_value ntl_table_next(ntl_context *context, const void *table, ntl_value key);

#endif
