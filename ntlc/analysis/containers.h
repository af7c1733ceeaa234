/* The types that Lua holds by reference, and how each is indexed. */
#ifndef NTLC_ANALYSIS_CONTAINERS_H
#define NTLC_ANALYSIS_CONTAINERS_H

#include "model.h"

static inline bool is_reference_type(const struct type *type)
{
    return type->record || type->element || type->kind == TYPE_MESSAGE;
}

/* The rest take NULL too. */

/* What a `message` field gives, until `typeof` has told which message it is. */
static inline bool is_any_message(const struct type *type)
{
    return type && type->kind == TYPE_MESSAGE;
}

static inline bool is_map(const struct type *type)
{
    return type && type->kind == TYPE_MAP;
}

/* Of a map or an array by enum; otherwise NULL. */
static inline const struct type *key_type_of(const struct type *type)
{
    return is_map(type) ? type_key_field(type)->type : type ? type->index_enum : NULL;
}

/* An array or a list whose items count from one. */
static inline bool is_sequence(const struct type *type)
{
    return type && type->element && !key_type_of(type);
}

/* The items of an array or a list, or the values of a map; otherwise NULL. */
static inline const struct type *item_type_of(const struct type *type)
{
    return is_map(type) ? type_value_field(type)->type : type ? type->element : NULL;
}

/* Whether an array by enum has an item for each value from its first to its last, in order. */
static inline bool counts_up(const struct type *array)
{
    uint32_t count = 1;
    while (count < array->length &&
           array->members[count]->value == (int64_t)array->members[0]->value + count) {
        count++;
    }
    return count == array->length;
}

#endif
