#include "value/value.h"

/* The name of a sequence is not enough: `families[2]` may hold a game's own type of that name. */
bool ntl_same_type_by_name(const ntl_type *a, const ntl_type *b)
{
    if (a->kind != b->kind || !a->element) {
        return a->kind == b->kind && strcmp(a->name, b->name) == 0;
    }
    return a->count == b->count && ntl_same_type(a->element, b->element) &&
           (a->index && b->index ? ntl_same_type(a->index, b->index) : a->index == b->index);
}

void ntl_reset_value(const ntl_type *type, void *value)
{
    if (type->kind == NTL_KIND_STRUCT) {
        ntl_copy_value(type, value, type->defaults);
    } else if (type->kind == NTL_KIND_ENUM) {
        memcpy(value, &type->members[0].value, sizeof(int32_t));
    } else if (type->kind == NTL_KIND_ARRAY) {
        for (size_t i = 0; i < type->count; i++) {
            ntl_reset_value(type->element, ntl_item_of(type, value, i));
        }
    } else {
        memset(value, 0, type->size);
    }
}

void ntl_permute_items(const ntl_type *sequence, void *value, const void *original,
                       const uint32_t *order)
{
    for (uint32_t i = 0, count = ntl_item_count(sequence, original); i < count; i++) {
        memcpy(ntl_item_of(sequence, value, i), ntl_item_of(sequence, original, order[i]),
               sequence->element->size);
    }
}
