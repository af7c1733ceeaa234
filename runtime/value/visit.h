/* Going through the fields and items of a value, and comparing two values.
 *
 * In a schema that keeps a host's layouts, fields need not ascend by offset, a struct may have
 * gaps, and the globals may have fields that only hold the place of removed ones. */
#ifndef NTL_VALUE_VISIT_H
#define NTL_VALUE_VISIT_H

#include "value/value.h"

/* A field or an item, at any depth. */
typedef struct ntl_subvalue {
    const ntl_type *type;
    const ntl_type *parent;
    const ntl_field *field; /* NULL for an item */
    uint32_t index;         /* in the parent */
    uint32_t offset;        /* from the start of the whole value */
} ntl_subvalue;

typedef enum ntl_visit_step {
    NTL_VISIT_STOP,
    NTL_VISIT_NEXT,
    NTL_VISIT_INSIDE /* its own fields or items, and then the next */
} ntl_visit_step;

typedef ntl_visit_step ntl_visitor(void *user, const ntl_subvalue *subvalue);

/* Whether it only holds the place of a removed global. Nothing may show such a field. */
bool ntl_is_removed_field(const ntl_field *field);

/* The field of a struct that was declared after `rank` others. */
const ntl_field *ntl_field_at_rank(const ntl_schema *schema, const ntl_type *type, uint32_t rank);

/* The value's own field or item that holds the byte at `offset`. Its type is NULL if none does. */
ntl_subvalue ntl_subvalue_at(const ntl_type *type, size_t offset);

/* Visits the fields and items that have any of `size` bytes from `offset`, whatever a list's count
 * is, but not those that lie outside in a block. False if the visitor stopped. */
bool ntl_visit_bytes(const ntl_type *type, size_t offset, size_t size, ntl_visitor *visit,
                     void *user);

/* Whether all of it lies in those bytes. */
static inline bool ntl_is_covered(const ntl_subvalue *subvalue, size_t offset, size_t size)
{
    return subvalue->offset >= offset && subvalue->offset + subvalue->type->size <= offset + size;
}

/* Writes the initializers that set a component's `named` fields to those of `value`, or all of it
 * if that is NULL. Returns their number, which is at most one more than that of the fields. */
static inline size_t ntl_list_initializers(ntl_id component, const ntl_type *type,
                                           const unsigned char *value, const bool *named,
                                           ntl_initializer *initializers)
{
    size_t count = 1;
    initializers[0] = (ntl_initializer){component, 0, named ? 0 : type->size, value};
    for (uint32_t i = 0; named && i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        if (named[i]) {
            initializers[count++] = (ntl_initializer){component, field->offset, field->type->size,
                                                      value + field->offset};
        }
    }
    return count;
}

/* Visits the scalars that differ, and the lists whose lengths do. Numbers are compared by their
 * bits. Gaps, and what lies past the end of a string or a list, do not count. A value of a growing
 * kind is visited whole. False if the visitor stopped. */
bool ntl_visit_differences(const ntl_schema *schema, const ntl_type *type, const void *a,
                           const void *b, ntl_visitor *visit, void *user);

/* Whether there is no such difference. */
bool ntl_same_value(const ntl_schema *schema, const ntl_type *type, const void *a, const void *b);

/* The order of vectors: lane by lane, with NaN last. */
bool ntl_lanes_are_before(const float *a, const float *b, size_t count);

/* A number that orders components and their subvalues as they were declared, each before its own
 * fields or items. A `component` of zero stands for the globals. */
uint64_t ntl_rank_in_world(const ntl_schema *schema, ntl_id component, size_t offset,
                           const ntl_type *type);

/* The same for what lies at `address`, also in a block, where `whole` is the component or the
 * globals. False if it is no part of that. Ranks within a whole that grows are good only until one
 * of its blocks comes or goes, and take a search through the items that grow before it. */
bool ntl_rank_of_part(const ntl_schema *schema, ntl_id component, const void *whole,
                      const void *address, const ntl_type *type, uint64_t *rank);

/* How many aggregates begin where a value of the type does, itself included. Of two values at one
 * address, the one with more holds the other. */
int ntl_depth_at_start(const ntl_type *type);

#endif
