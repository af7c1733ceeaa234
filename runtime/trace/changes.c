#include "trace/changes.h"

#include "base/memory.h"
#include "trace/abridge.h"
#include "value/growing.h"
#include "value/visit.h"

#include <xxhash.h>

enum {
    /* A handler that fills a map must not fill the trace. */
    MOST_CHANGES = 16
};

/* If the struct grows, a flag follows it for each field: whether that begins with its hash. */
size_t ntl_compared_room(const ntl_type *type)
{
    return ntl_round_up((size_t)type->size + (type->grows ? type->count : 0), sizeof(uint64_t));
}

static uint64_t hash_value(const ntl_schema *schema, const ntl_type *type, const void *value,
                           uint64_t hash)
{
    const ntl_growing *growing = value;
    if (!type->grows) {
        return XXH3_64bits_withSeed(value, type->size, hash);
    }
    if (type->kind == NTL_KIND_GROWING_STRING ||
        (type->kind == NTL_KIND_GROWING_LIST && !type->element->grows)) {
        size_t size = (size_t)growing->count * (type->element ? type->element->size : 1);
        return XXH3_64bits_withSeed(growing->items, size, hash);
    }
    hash += type->kind == NTL_KIND_MESSAGE ? ((const ntl_message *)value)->id : 0;
    for (ntl_inner inner = ntl_inner_of(schema, type, value); ntl_next_inner(&inner);) {
        hash = hash_value(schema, inner.type, inner.value, hash);
    }
    return XXH3_64bits(&hash, sizeof hash);
}

unsigned char *ntl_copy_to_compare(const ntl_schema *schema, const ntl_type *type,
                                   const void *value, unsigned char *copy, unsigned char *outside,
                                   const unsigned char *end)
{
    memcpy(copy, value, type->size);
    for (uint32_t i = 0; type->grows && i < type->count; i++) {
        const ntl_type *own = type->fields[i].type;
        unsigned char *field = copy + type->fields[i].offset;
        size_t bytes = own->grows ? ntl_outside_bytes(schema, own, field) : 0;
        bool is_hashed = bytes > NTL_MAX_COMPARED_BYTES || bytes > (size_t)(end - outside);
        copy[type->size + i] = is_hashed;
        if (is_hashed) {
            memcpy(field, &(uint64_t){hash_value(schema, own, field, 0)}, sizeof(uint64_t));
        } else if (own->grows) {
            outside = ntl_flatten(schema, own, field, outside);
        }
    }
    return outside;
}

typedef struct comparison {
    const ntl_schema *schema;
    ntl_trace_ring *records;
    ntl_trace_record change;
    const unsigned char *before;
    const unsigned char *after;
    uint32_t start; /* of the field that is being compared */
    int count;
} comparison;

static bool goes_on(const comparison *job)
{
    return job->count <= MOST_CHANGES;
}

static const void *keep(const comparison *job, const ntl_type *type, const void *value,
                        unsigned char **next)
{
    if (!value || type->size > NTL_MAX_TRACED_BYTES) {
        return NULL;
    }
    const void *kept = *next;
    *next = ntl_abridge(job->schema, type, value, *next);
    return kept;
}

/* `type` is that of the two values. */
static void add_change(comparison *job, const ntl_type *type, ntl_traced_change values)
{
    if (++job->count > MOST_CHANGES) {
        job->change.kind = NTL_TRACED_MORE_CHANGES;
        values = (ntl_traced_change){0};
    }
    const ntl_type *key_type = values.key ? ntl_key_type(job->change.as.change.type) : NULL;
    size_t head = ntl_round_up(sizeof values, sizeof(uint64_t));
    size_t room = head + 2 * ntl_abridged_room(type) + (key_type ? ntl_abridged_room(key_type) : 0);
    uint64_t position;
    ntl_trace_record *added = ntl_trace_ring_add(job->records, &job->change, room, &position);
    ntl_traced_change *kept = ntl_payload_of(added);
    unsigned char *next = (unsigned char *)kept + head;
    kept->key = key_type ? keep(job, key_type, values.key, &next) : NULL;
    /* Without its key, a value would be taken for the whole map. */
    bool has_place = !values.key || kept->key;
    kept->before = has_place ? keep(job, type, values.before, &next) : NULL;
    kept->after = has_place ? keep(job, type, values.after, &next) : NULL;
    ntl_trace_ring_trim(job->records, added, next);
}

static void compare_item(comparison *job, const ntl_type *list, uint32_t position,
                         const void *before, const void *after)
{
    if (!before || !after || !ntl_same_value(job->schema, list->element, before, after)) {
        job->change.as.change.position = position + 1;
        add_change(job, list->element, (ntl_traced_change){NULL, before, after});
        job->change.as.change.position = 0;
    }
}

/* The items that both lists end with are left out, so an insertion or a removal is one change. */
static void compare_lists(comparison *job, const ntl_type *type, const ntl_growing *before,
                          const ntl_growing *after)
{
    uint32_t old_end = before->count;
    uint32_t new_end = after->count;
    uint32_t i = 0;
    while (i < old_end && i < new_end &&
           ntl_same_value(job->schema, type->element, ntl_item_of(type, before, i),
                          ntl_item_of(type, after, i))) {
        i++;
    }
    while (i < old_end && i < new_end &&
           ntl_same_value(job->schema, type->element, ntl_item_of(type, before, old_end - 1),
                          ntl_item_of(type, after, new_end - 1))) {
        old_end--;
        new_end--;
    }
    for (; (i < old_end || i < new_end) && goes_on(job); i++) {
        compare_item(job, type, i, i < old_end ? ntl_item_of(type, before, i) : NULL,
                     i < new_end ? ntl_item_of(type, after, i) : NULL);
    }
}

/* In a map without an index. Entries mostly keep their order, so it goes on from the last find. */
static bool had_key(const comparison *job, const ntl_type *type, const ntl_growing *before,
                    const void *key, uint32_t *next)
{
    for (uint32_t tried = 0; tried < before->count; tried++) {
        uint32_t position = (*next + tried) % before->count;
        if (ntl_same_value(job->schema, ntl_key_type(type), ntl_item_of(type, before, position),
                           key)) {
            *next = position + 1;
            return true;
        }
    }
    return false;
}

static void compare_maps(comparison *job, const ntl_type *type, const ntl_growing *before,
                         const ntl_growing *after)
{
    const ntl_field *value = ntl_value_field(type);
    uint32_t added = ntl_map_count(after);
    for (uint32_t i = 0; i < before->count && goes_on(job); i++) {
        const unsigned char *old = ntl_item_of(type, before, i);
        const unsigned char *now = ntl_map_entry(type, after, ntl_key_at(ntl_key_type(type), old));
        added -= now != NULL;
        now = now ? now + value->offset : NULL;
        if (!now || !ntl_same_value(job->schema, value->type, old + value->offset, now)) {
            add_change(job, value->type, (ntl_traced_change){old, old + value->offset, now});
        }
    }
    uint32_t next = 0;
    for (ntl_inner entry = ntl_inner_of(job->schema, type, after);
         added && goes_on(job) && ntl_next_inner(&entry);) {
        if (!had_key(job, type, before, entry.value, &next)) {
            add_change(job, value->type,
                       (ntl_traced_change){entry.value, NULL, entry.value + value->offset});
            added--;
        }
    }
}

static ntl_visit_step note_difference(void *user, const ntl_subvalue *changed)
{
    comparison *job = user;
    const ntl_type *type = changed->type;
    uint32_t offset = job->start + changed->offset;
    const void *before = job->before + offset;
    const void *after = job->after + offset;
    job->change.as.change.type = type;
    job->change.as.change.offset = offset;
    int count = job->count;
    if (type->kind == NTL_KIND_GROWING_LIST) {
        compare_lists(job, type, before, after);
    } else if (type->kind == NTL_KIND_MAP) {
        compare_maps(job, type, before, after);
    }
    /* A map may have changed only in its order. */
    if (job->count == count) {
        add_change(job, type, (ntl_traced_change){NULL, before, after});
    }
    return goes_on(job) ? NTL_VISIT_NEXT : NTL_VISIT_STOP;
}

void ntl_record_changes(const ntl_schema *schema, ntl_trace_ring *records, ntl_trace_record change,
                        const unsigned char *copy, const void *value)
{
    const ntl_type *type = change.as.change.owner;
    comparison job = {schema, records, change, copy, value, 0, 0};
    if (!type->grows) {
        ntl_visit_differences(schema, type, copy, value, note_difference, &job);
        return;
    }
    for (uint32_t i = 0; i < type->count && goes_on(&job); i++) {
        const ntl_field *field = &type->fields[i];
        const unsigned char *before = copy + field->offset;
        const unsigned char *after = job.after + field->offset;
        job.start = field->offset;
        if (!copy[type->size + i]) {
            ntl_visit_differences(schema, field->type, before, after, note_difference, &job);
        } else if (memcmp(before, &(uint64_t){hash_value(schema, field->type, after, 0)},
                          sizeof(uint64_t)) != 0) {
            job.change.as.change.type = field->type;
            job.change.as.change.offset = field->offset;
            add_change(&job, field->type, (ntl_traced_change){0});
        }
    }
}
