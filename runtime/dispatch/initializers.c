#include "dispatch/initializers.h"

#include "dispatch/growing.h"
#include "value/slices.h"

static ntl_slice slice_of(const ntl_context *context, const ntl_initializer *given,
                          unsigned char **next)
{
    ntl_slice slice = {ntl_component_of(context, given->component)->type, given->offset,
                       given->size, ntl_slice_start(*next, given->offset)};
    *next += ntl_slice_room(given->offset, given->size);
    return slice;
}

typedef struct owning {
    ntl_context *context;
    const char *place;
    ntl_status status;
} owning;

/* After a failure it goes on, to empty what is still borrowed. */
static bool own(void *user, const ntl_type *type, void *value)
{
    owning *job = user;
    if (job->status == NTL_OK) {
        job->status = ntl_own(job->context, job->place, type, value);
    } else {
        ntl_disown(type, value);
    }
    return true;
}

static bool release(void *context, const ntl_type *type, void *value)
{
    ntl_free_owned(context, type, value);
    return true;
}

ntl_status ntl_initializers_copy(ntl_context *context, const ntl_initializer *given, size_t count,
                                 ntl_copied_initializers *copied)
{
    *copied = (ntl_copied_initializers){.given = given, .count = count};
    for (size_t i = 0; i < count; i++) {
        copied->block_bytes += ntl_slice_room(given[i].offset, given[i].size);
    }
    copied->block = ntl_take_block(context->storage.blocks, copied->block_bytes);
    if (!copied->block) {
        return ntl_refuse_block(context, ntl_name_of(context->schema, given->component));
    }
    owning job = {.context = context};
    unsigned char *next = copied->block;
    for (size_t i = 0; i < count; i++) {
        ntl_slice slice = slice_of(context, &given[i], &next);
        ntl_copy(slice.bytes, given[i].value, slice.size);
        job.place = slice.type->name;
        ntl_visit_growing(slice, own, &job);
    }
    if (job.status != NTL_OK) {
        ntl_initializers_drop(context, copied);
    }
    return job.status;
}

ntl_status ntl_initializers_store(ntl_context *context, ntl_entity entity,
                                  const ntl_copied_initializers *copied)
{
    ntl_status status = NTL_OK;
    unsigned char *next = copied->block;
    for (const ntl_initializer *given = copied->given; given < copied->given + copied->count;
         given++) {
        ntl_slice slice = slice_of(context, given, &next);
        unsigned char *component =
            ntl_held_get(context, entity, given->component, slice.type->size);
        bool stores = status == NTL_OK && slice.size && component + slice.offset != given->value;
        if (stores &&
            !ntl_parts_overwrite(context, slice.type, component, slice.offset, slice.size)) {
            status = NTL_RUNAWAY;
        }
        if (stores && status == NTL_OK) {
            ntl_copy(component + slice.offset, slice.bytes, slice.size);
            ntl_body_note_store(context, component + slice.offset, slice.size);
        } else {
            ntl_visit_growing(slice, release, context);
        }
    }
    ntl_give_block(context->storage.blocks, copied->block, copied->block_bytes);
    return status;
}

void ntl_initializers_drop(ntl_context *context, const ntl_copied_initializers *copied)
{
    unsigned char *next = copied->block;
    for (size_t i = 0; i < copied->count; i++) {
        ntl_visit_growing(slice_of(context, &copied->given[i], &next), release, context);
    }
    ntl_give_block(context->storage.blocks, copied->block, copied->block_bytes);
}
