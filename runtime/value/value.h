/* Reading, copying and resetting a value by its type. Nothing here knows a context, so any thread
 * may use it. A value is aligned for its type, unless it is only copied. */
#ifndef NTL_VALUE_VALUE_H
#define NTL_VALUE_VALUE_H

#include <ntl/growing.h>

#include <assert.h>
#include <string.h>

static inline bool ntl_is_sequence(const ntl_type *type)
{
    return type->kind >= NTL_KIND_ARRAY && type->kind <= NTL_KIND_GROWING_LIST;
}

/* What Lua holds by reference. */
static inline bool ntl_is_aggregate(const ntl_type *type)
{
    return type->kind == NTL_KIND_STRUCT || ntl_is_sequence(type) || type->kind == NTL_KIND_MAP;
}

/* Whether it is itself a count and a pointer. */
static inline bool ntl_is_growing_kind(const ntl_type *type)
{
    return type->kind >= NTL_KIND_GROWING_LIST;
}

/* The rest of ntl_same_type. */
bool ntl_same_type_by_name(const ntl_type *a, const ntl_type *b);

/* Compiled code has its own copies of the schema's types, so addresses cannot tell two types apart,
 * nor go into a hash. */
static inline bool ntl_same_type(const ntl_type *a, const ntl_type *b)
{
    return a == b || (a->size == b->size && ntl_same_type_by_name(a, b));
}

/* An integer or an enum. A uint64 wraps. */
static inline int64_t ntl_read_integer(ntl_kind kind, const void *value)
{
    switch (kind) {
    case NTL_KIND_INT8:
        return *(const int8_t *)value;
    case NTL_KIND_INT16:
        return *(const int16_t *)value;
    case NTL_KIND_UINT8:
        return *(const uint8_t *)value;
    case NTL_KIND_UINT16:
        return *(const uint16_t *)value;
    case NTL_KIND_UINT32:
        return *(const uint32_t *)value;
    case NTL_KIND_INT64:
    case NTL_KIND_UINT64:
        return *(const int64_t *)value;
    default:
        return *(const int32_t *)value;
    }
}

/* Keeps the bits that fit. */
static inline void ntl_write_integer(const ntl_type *type, void *value, int64_t integer)
{
    switch (type->size) {
    case sizeof(uint8_t):
        *(uint8_t *)value = (uint8_t)integer;
        break;
    case sizeof(uint16_t):
        *(uint16_t *)value = (uint16_t)integer;
        break;
    case sizeof(uint32_t):
        *(uint32_t *)value = (uint32_t)integer;
        break;
    default:
        *(uint64_t *)value = (uint64_t)integer;
    }
}

/* C code may have left a string unterminated, or a list with any count. These stay in bounds. */
static inline size_t ntl_text_length(const ntl_type *string, const void *value)
{
    const char *end = memchr(value, 0, string->count);
    return end ? (size_t)(end - (const char *)value) : string->count;
}

static inline uint32_t ntl_item_count(const ntl_type *sequence, const void *value)
{
    uint32_t count = sequence->count;
    if (sequence->kind != NTL_KIND_ARRAY) {
        memcpy(&count, value, sizeof count);
    }
    return count < sequence->count || ntl_is_growing_kind(sequence) ? count : sequence->count;
}

/* Here and below, a position counts from zero. */
static inline unsigned char *ntl_item_of(const ntl_type *sequence, const void *value,
                                         size_t position)
{
    unsigned char *first = ntl_is_growing_kind(sequence)
                               ? ((const ntl_growing *)value)->items
                               : (unsigned char *)value + sequence->items_offset;
    return first + position * sequence->element->size;
}

/* The two must not overlap. If the type grows, the copy is borrowed: see <ntl/body_growing.h>. */
static inline void ntl_copy_value(const ntl_type *type, void *to, const void *from)
{
    memcpy(to, from, type->size);
}

/* Gives it the default of its type, borrowed likewise. */
void ntl_reset_value(const ntl_type *type, void *value);

/* Zeroes an array or a `T[..N]`, and gives the list `count` items. They must fit. */
static inline void ntl_clear_items(const ntl_type *sequence, void *value, uint32_t count)
{
    assert(count <= sequence->count);
    memset(value, 0, sequence->size);
    if (sequence->kind == NTL_KIND_LIST) {
        memcpy(value, &count, sizeof count);
    }
}

/* Makes room in a list that is not full, and returns the new item for the caller to fill. */
static inline void *ntl_insert_item(const ntl_type *list, void *value, uint32_t position)
{
    uint32_t count = ntl_item_count(list, value);
    size_t size = list->element->size;
    unsigned char *item = ntl_item_of(list, value, position);
    assert(position <= count);
    assert(count < (list->count ? list->count : ((ntl_growing *)value)->capacity));
    *(uint32_t *)value = count + 1;
    if (position < count) {
        memmove(item + size, item, (count - position) * size);
    }
    return item;
}

static inline void ntl_remove_item(const ntl_type *list, void *value, uint32_t position)
{
    uint32_t count = ntl_item_count(list, value);
    size_t size = list->element->size;
    unsigned char *item = ntl_item_of(list, value, position);
    assert(position < count);
    size_t later_bytes = (count - position - 1) * size;
    *(uint32_t *)value = count - 1;
    if (later_bytes) {
        memmove(item, item + size, later_bytes);
    }
    memset(item + later_bytes, 0, size);
}

/* Sets each item `i` to the item `order[i]` of `original`, a sequence with plain copies of them. */
void ntl_permute_items(const ntl_type *sequence, void *value, const void *original,
                       const uint32_t *order);

#endif
