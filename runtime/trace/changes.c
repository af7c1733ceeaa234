/* Finding the fields that a handler has changed. */
#include "trace/tracer.h"

enum {
    /* A handler that fills a map must not fill the trace. */
    MOST_CHANGES = 16
};

typedef struct comparison {
    ntl_trace_ring *records;
    ntl_trace_record change;
    const unsigned char *before;
    const unsigned char *after;
    int count;
} comparison;

static void add_change(comparison *job, const ntl_type *type, uint32_t offset)
{
    size_t size = type->size <= NTL_MAX_TRACED_BYTES ? type->size : 0;
    if (++job->count > MOST_CHANGES) {
        job->change.kind = NTL_TRACED_MORE_CHANGES;
        size = 0;
    }
    job->change.as.change.type = type;
    job->change.as.change.offset = offset;
    uint64_t position;
    ntl_trace_record *added = ntl_trace_ring_add(job->records, &job->change, 2 * size, &position);
    memcpy(ntl_payload_of(added), job->before + offset, size);
    memcpy((unsigned char *)ntl_payload_of(added) + size, job->after + offset, size);
}

static void compare(comparison *job, const ntl_type *type, uint32_t offset)
{
    const unsigned char *before = job->before + offset;
    const unsigned char *after = job->after + offset;
    if (job->count > MOST_CHANGES || memcmp(before, after, type->size) == 0) {
        return;
    }
    uint32_t count = type->count;
    if (type->kind == NTL_KIND_STRUCT) {
        for (uint32_t i = 0; i < count; i++) {
            compare(job, type->fields[i].type, offset + type->fields[i].offset);
        }
    } else if (type->kind == NTL_KIND_ARRAY ||
               (type->kind == NTL_KIND_LIST && memcmp(before, after, sizeof count) == 0)) {
        if (type->kind == NTL_KIND_LIST) {
            memcpy(&count, after, sizeof count);
        }
        for (uint32_t i = 0; i < count && i < type->count; i++) {
            compare(job, type->element, offset + type->items_offset + i * type->element->size);
        }
    } else if (type->kind != NTL_KIND_STRING ||
               strncmp((const char *)before, (const char *)after, count) != 0) {
        add_change(job, type, offset);
    }
}

void ntl_trace_changes(ntl_trace_ring *records, ntl_trace_record change, const void *before,
                       const void *after)
{
    compare(&(comparison){records, change, before, after, 0}, change.as.change.owner, 0);
}
