#include "value/visit.h"

#include "schema/opened.h"
#include "value/growing.h"

#include <math.h>

enum {
    /* Types nest 33 deep at most, and a size has 32 bits. */
    DEPTH_BITS = 6,
    SUBVALUE_BITS = 32 + DEPTH_BITS
};

bool ntl_is_removed_field(const ntl_field *field)
{
    return field->transient && ntl_is_removed_name(field->name);
}

const ntl_field *ntl_field_at_rank(const ntl_schema *schema, const ntl_type *type, uint32_t rank)
{
    const uint32_t *order = schema->opened ? schema->opened->globals_order : NULL;
    return &type->fields[order && type == schema->globals ? order[rank] : rank];
}

/* `start` is the parent's offset. */
static ntl_subvalue child_of(const ntl_type *parent, uint32_t start, uint32_t index)
{
    if (parent->element) {
        return (ntl_subvalue){parent->element, parent, NULL, index,
                              start + parent->items_offset + index * parent->element->size};
    }
    const ntl_field *field = &parent->fields[index];
    return (ntl_subvalue){field->type, parent, field, index, start + field->offset};
}

ntl_subvalue ntl_subvalue_at(const ntl_type *type, size_t offset)
{
    if (type->element && offset >= type->items_offset) {
        size_t index = (offset - type->items_offset) / type->element->size;
        return index < type->count ? child_of(type, 0, (uint32_t)index) : (ntl_subvalue){0};
    }
    for (uint32_t i = 0; type->kind == NTL_KIND_STRUCT && i < type->count; i++) {
        if (offset - type->fields[i].offset < type->fields[i].type->size) {
            return child_of(type, 0, i);
        }
    }
    return (ntl_subvalue){0};
}

typedef struct byte_range {
    size_t start;
    size_t end;
    ntl_visitor *visit;
    void *user;
} byte_range;

static bool visit_range(const byte_range *range, const ntl_type *type, uint32_t start)
{
    size_t items = (size_t)start + type->items_offset;
    size_t first =
        type->element && range->start > items ? (range->start - items) / type->element->size : 0;
    for (size_t i = first; ntl_is_aggregate(type) && i < type->count; i++) {
        ntl_subvalue child = child_of(type, start, (uint32_t)i);
        if (child.offset >= range->end && type->element) {
            break;
        }
        if (child.offset >= range->end || child.offset + child.type->size <= range->start) {
            continue;
        }
        ntl_visit_step step = range->visit(range->user, &child);
        if (step == NTL_VISIT_STOP ||
            (step == NTL_VISIT_INSIDE && !visit_range(range, child.type, child.offset))) {
            return false;
        }
    }
    return true;
}

bool ntl_visit_bytes(const ntl_type *type, size_t offset, size_t size, ntl_visitor *visit,
                     void *user)
{
    return !size || visit_range(&(byte_range){offset, offset + size, visit, user}, type, 0);
}

/* For a value of a growing kind. */
static bool is_same_outside(const ntl_schema *schema, const ntl_type *type, const ntl_growing *a,
                            const ntl_growing *b)
{
    if (type->kind == NTL_KIND_MAP ? ntl_map_count(a) != ntl_map_count(b) : a->count != b->count) {
        return false;
    }
    if (type->kind == NTL_KIND_GROWING_STRING) {
        return !a->count || memcmp(a->items, b->items, a->count) == 0;
    }
    ntl_inner other = ntl_inner_of(schema, type, b);
    for (ntl_inner own = ntl_inner_of(schema, type, a);
         ntl_next_inner(&own) && ntl_next_inner(&other);) {
        if (!ntl_same_value(schema, own.type, own.value, other.value)) {
            return false;
        }
    }
    return true;
}

typedef struct comparison {
    const ntl_schema *schema;
    const char *a;
    const char *b;
    ntl_visitor *visit;
    void *user;
} comparison;

static bool compare(const comparison *job, const ntl_subvalue *subvalue)
{
    const ntl_type *type = subvalue->type;
    const char *a = job->a + subvalue->offset;
    const char *b = job->b + subvalue->offset;
    if (memcmp(a, b, type->size) == 0 ||
        (type->kind == NTL_KIND_STRING && strncmp(a, b, type->count) == 0) ||
        (subvalue->field && ntl_is_removed_field(subvalue->field))) {
        return true;
    }
    if (ntl_is_growing_kind(type)) {
        return is_same_outside(job->schema, type, (const void *)a, (const void *)b) ||
               job->visit(job->user, subvalue) != NTL_VISIT_STOP;
    }
    if (!ntl_is_aggregate(type) ||
        (type->kind == NTL_KIND_LIST && memcmp(a, b, sizeof(uint32_t)) != 0)) {
        return job->visit(job->user, subvalue) != NTL_VISIT_STOP;
    }
    uint32_t count = type->element ? ntl_item_count(type, a) : type->count;
    for (uint32_t i = 0; i < count; i++) {
        ntl_subvalue child = child_of(type, subvalue->offset, i);
        if (!compare(job, &child)) {
            return false;
        }
    }
    return true;
}

bool ntl_visit_differences(const ntl_schema *schema, const ntl_type *type, const void *a,
                           const void *b, ntl_visitor *visit, void *user)
{
    return compare(&(comparison){schema, a, b, visit, user}, &(ntl_subvalue){.type = type});
}

static ntl_visit_step stop(void *user, const ntl_subvalue *subvalue)
{
    (void)user;
    (void)subvalue;
    return NTL_VISIT_STOP;
}

bool ntl_same_value(const ntl_schema *schema, const ntl_type *type, const void *a, const void *b)
{
    return ntl_visit_differences(schema, type, a, b, stop, NULL);
}

bool ntl_lanes_are_before(const float *a, const float *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (a[i] != b[i] && !(isnan(a[i]) && isnan(b[i]))) {
            return a[i] < b[i] || isnan(b[i]);
        }
    }
    return false;
}

static uint64_t rank_within(const ntl_schema *schema, const ntl_type *whole, size_t offset,
                            const ntl_type *type)
{
    uint64_t rank = 0;
    for (ntl_subvalue child; (offset || !ntl_same_type(whole, type)) &&
                             (child = ntl_subvalue_at(whole, offset)).type;) {
        uint64_t bytes_before = child.field ? 0 : child.offset;
        for (uint32_t i = 0; child.field && ntl_field_at_rank(schema, whole, i) != child.field;
             i++) {
            bytes_before += ntl_field_at_rank(schema, whole, i)->type->size;
        }
        rank += (bytes_before << DEPTH_BITS) + 1;
        offset -= child.offset;
        whole = child.type;
    }
    return rank;
}

static const ntl_type *type_of_whole(const ntl_schema *schema, ntl_id component)
{
    return component ? ntl_type_of(schema, component) : schema->globals;
}

static uint64_t rank_of_whole(const ntl_schema *schema, ntl_id component)
{
    return component ? (uint64_t)ntl_rank_of(schema, component) << SUBVALUE_BITS : 0;
}

/* From the top: the component, the offset if all fields lay in order, and the depth. */
uint64_t ntl_rank_in_world(const ntl_schema *schema, ntl_id component, size_t offset,
                           const ntl_type *type)
{
    return rank_of_whole(schema, component) +
           rank_within(schema, type_of_whole(schema, component), offset, type);
}

/* A search that ranks a part as if each block followed the count and pointer that lead to it. */
typedef struct part_search {
    const ntl_schema *schema;
    const unsigned char *address;
    const ntl_type *type;
    uint64_t rank; /* until it is found, what the blocks that it has passed take */
} part_search;

static bool find_part(part_search *search, const ntl_type *type, const unsigned char *value,
                      uint64_t rank);

static bool find_in_items(part_search *search, const ntl_type *type, const unsigned char *first,
                          size_t count, uint64_t rank)
{
    size_t position = ((uintptr_t)search->address - (uintptr_t)first) / type->size;
    for (size_t i = type->grows ? 0 : position; i < count && (type->grows || i == position); i++) {
        if (find_part(search, type, first + i * type->size,
                      rank + ((uint64_t)i * type->size << DEPTH_BITS))) {
            return true;
        }
    }
    return false;
}

static bool find_in_block(part_search *search, const ntl_type *type, const ntl_growing *growing,
                          uint64_t rank)
{
    if (!growing->capacity || type->kind == NTL_KIND_GROWING_STRING) {
        return false;
    }
    bool is_message = type->kind == NTL_KIND_MESSAGE;
    const ntl_type *item =
        is_message ? ntl_stored_type(search->schema, (const void *)growing) : type->element;
    size_t count = type->kind == NTL_KIND_MAP ? ntl_map_header_of(growing)->end : growing->count;
    /* The depth begins anew in each block. */
    uint64_t start = ((rank >> DEPTH_BITS) + type->size) << DEPTH_BITS;
    if (find_in_items(search, item, growing->items, is_message ? 1 : count, start)) {
        return true;
    }
    search->rank += (uint64_t)(is_message ? 1 : growing->capacity) * item->size << DEPTH_BITS;
    return false;
}

static bool find_part(part_search *search, const ntl_type *type, const unsigned char *value,
                      uint64_t rank)
{
    size_t offset = (uintptr_t)search->address - (uintptr_t)value;
    if (type->grows ? !offset && ntl_same_type(type, search->type) : offset < type->size) {
        search->rank += rank + rank_within(search->schema, type, offset, search->type);
        return true;
    }
    if (ntl_is_growing_kind(type)) {
        return find_in_block(search, type, (const void *)value, rank);
    }
    if (type->grows && type->element) {
        return find_in_items(search, type->element, ntl_item_of(type, value, 0),
                             ntl_item_count(type, value), rank + 1);
    }
    for (uint32_t i = 0; type->grows && i < type->count; i++) {
        const ntl_field *field = ntl_field_at_rank(search->schema, type, i);
        if (find_part(search, field->type, value + field->offset, rank + 1)) {
            return true;
        }
        rank += (uint64_t)field->type->size << DEPTH_BITS;
    }
    return false;
}

bool ntl_rank_of_part(const ntl_schema *schema, ntl_id component, const void *whole,
                      const void *address, const ntl_type *type, uint64_t *rank)
{
    const uint64_t last = (UINT64_C(1) << SUBVALUE_BITS) - 1;
    part_search search = {schema, address, type, 0};
    bool is_found = find_part(&search, type_of_whole(schema, component), whole, 0);
    *rank = rank_of_whole(schema, component) + (search.rank < last ? search.rank : last);
    return is_found;
}

int ntl_depth_at_start(const ntl_type *type)
{
    int depth = 0;
    for (; type && ntl_is_aggregate(type); depth++) {
        type = ntl_subvalue_at(type, 0).type;
    }
    return depth;
}
