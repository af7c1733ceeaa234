#include "value/slices.h"

#include "value/visit.h"

typedef struct slice_visit {
    ntl_slice slice;
    ntl_value_visitor *visit;
    void *user;
} slice_visit;

static ntl_visit_step visit_if_growing(void *user, const ntl_subvalue *field)
{
    const slice_visit *job = user;
    if (!field->type->grows) {
        return NTL_VISIT_NEXT;
    }
    if (!ntl_is_covered(field, job->slice.offset, job->slice.size)) {
        return NTL_VISIT_INSIDE;
    }
    return job->visit(job->user, field->type,
                      job->slice.bytes + (field->offset - job->slice.offset))
               ? NTL_VISIT_NEXT
               : NTL_VISIT_STOP;
}

bool ntl_visit_growing(ntl_slice slice, ntl_value_visitor *visit, void *user)
{
    return !slice.type->grows ||
           ntl_visit_bytes(slice.type, slice.offset, slice.size, visit_if_growing,
                           &(slice_visit){slice, visit, user});
}

typedef struct flattening {
    const ntl_schema *schema;
    size_t bytes;
    unsigned char *room;
} flattening;

static bool measure(void *user, const ntl_type *type, void *value)
{
    flattening *job = user;
    job->bytes += ntl_outside_bytes(job->schema, type, value);
    return true;
}

size_t ntl_slice_outside_bytes(const ntl_schema *schema, ntl_slice slice)
{
    flattening job = {.schema = schema};
    ntl_visit_growing(slice, measure, &job);
    return job.bytes;
}

static bool flatten(void *user, const ntl_type *type, void *value)
{
    flattening *job = user;
    job->room = ntl_flatten(job->schema, type, value, job->room);
    return true;
}

unsigned char *ntl_flatten_slice(const ntl_schema *schema, ntl_slice slice, unsigned char *room)
{
    flattening job = {.schema = schema};
    job.room = room;
    ntl_visit_growing(slice, flatten, &job);
    return job.room;
}
