/* Reading values that grow, owned or borrowed: see <ntl/body_growing.h>. Any thread may. */
#ifndef NTL_VALUE_GROWING_H
#define NTL_VALUE_GROWING_H

#include "value/value.h"

#include <ntl/body_growing.h>

static inline const ntl_type *ntl_key_type(const ntl_type *map)
{
    return map->element->fields[0].type;
}

/* The field of an entry that is its value. */
static inline const ntl_field *ntl_value_field(const ntl_type *map)
{
    return &map->element->fields[1];
}

/* The key of an entry, or of any value of the key's type. */
ntl_map_key ntl_key_at(const ntl_type *key_type, const void *key);

/* What ntl_map_mix takes. */
uint64_t ntl_hash_of_key(ntl_map_key key);

/* ntl_map_search by the type. */
ntl_map_place ntl_map_place_of(const ntl_type *type, const ntl_growing *map, ntl_map_key key);

/* A stored message's struct, which must not be none. */
static inline const ntl_type *ntl_stored_type(const ntl_schema *schema, const ntl_message *stored)
{
    return schema->messages[stored->id - NTL_FIRST_MESSAGE];
}

/* The position of an enum's value in a `T[E]`, or its count if it has none. */
uint32_t ntl_position_of_member(const ntl_type *array, int64_t value);

/* Whether it is of that kind or has a field or item that is, stored messages apart. */
bool ntl_type_holds(const ntl_type *type, ntl_kind kind);

/* The fields, items, entries or stored message directly in a value, in their order:
 *
 *     for (ntl_inner inner = ntl_inner_of(schema, type, value); ntl_next_inner(&inner);)
 *
 * An entry is a struct of its key and its value. */
typedef struct ntl_inner {
    const ntl_type *type;
    unsigned char *value;
    const ntl_field *field; /* in a struct */
    /* The rest is private. */
    const ntl_type *outer;
    unsigned char *start;
    uint32_t count;
    ntl_map_cursor cursor;
} ntl_inner;

ntl_inner ntl_inner_of(const ntl_schema *schema, const ntl_type *type, const void *value);
bool ntl_next_inner(ntl_inner *inner);

/* Returns false to stop the visit. */
typedef bool ntl_value_visitor(void *user, const ntl_type *type, void *value);

/* Visits each value of that kind at any depth, keys too, and an outer one before those in it. False
 * if the visitor stopped. Change no key: the map would not find it. */
bool ntl_visit_kind(const ntl_schema *schema, const ntl_type *type, const void *value,
                    ntl_kind kind, ntl_value_visitor *visit, void *user);

/* How much room ntl_flatten needs: a multiple of eight, and zero for a flat value. */
size_t ntl_outside_bytes(const ntl_schema *schema, const ntl_type *type, const void *value);

/* Copies all that the value points to into `room`, which is aligned to eight, and points it there.
 * It is borrowed afterwards, so give it a plain copy of an owned one. Returns the end. */
unsigned char *ntl_flatten(const ntl_schema *schema, const ntl_type *type, void *value,
                           unsigned char *room);

#endif
