/* The parts of <ntl/compiled.h> that are too large or too rare to inline. */
#include "core/action.h"
#include "core/values.h"

#include <ntl/compiled.h>

#include <inttypes.h>
#include <stdio.h>

/* Any longer name is refused, or found nowhere, just as one that is a byte too long is. */
enum {
    NAME_BYTES = NTL_MAX_NAME_BYTES + 2
};

bool ntl_body_overflow(ntl_context *context)
{
    ntl_run_away(context, "stack overflow");
    return false;
}

int64_t ntl_body_random_bits(ntl_context *context)
{
    return (int64_t)ntl_random_bits(context);
}

static ntl_text text_of(const char *string)
{
    return (ntl_text){string, strlen(string)};
}

static ntl_text spell(ntl_value value, ntl_number_text *scratch)
{
    switch (value.kind) {
    case NTL_IS_STRING:
        return ntl_to_text(value);
    case NTL_IS_INTEGER:
        snprintf(scratch->digits, sizeof scratch->digits, "%" PRId64, value.integer);
        return text_of(scratch->digits);
    case NTL_IS_FLOAT: {
        *scratch = ntl_spell_number(value.real);
        size_t length = strlen(scratch->digits);
        if (strspn(scratch->digits, "-0123456789") == length) {
            memcpy(scratch->digits + length, ".0", sizeof ".0");
        }
        return text_of(scratch->digits);
    }
    default:
        return text_of(value.kind == NTL_IS_NIL    ? "nil"
                       : value.kind == NTL_IS_TRUE ? "true"
                                                   : "false");
    }
}

ntl_text ntl_body_spell(char *buffer, const ntl_value *values, size_t count)
{
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        ntl_number_text scratch;
        ntl_text piece = spell(values[i], &scratch);
        memcpy(buffer + length, piece.bytes, piece.length);
        length += piece.length;
    }
    return (ntl_text){buffer, length};
}

static ntl_status terminate_name(ntl_context *context, ntl_text name, char *terminated)
{
    if (memchr(name.bytes, 0, name.length)) {
        return ntl_refuse(context, NTL_INVALID, "the name of a child cannot hold a zero byte");
    }
    size_t length = name.length < NAME_BYTES - 1 ? name.length : NAME_BYTES - 1;
    memcpy(terminated, name.bytes, length);
    terminated[length] = '\0';
    return NTL_OK;
}

ntl_status ntl_body_child(ntl_context *context, ntl_entity entity, ntl_text name, ntl_entity *child)
{
    char terminated[NAME_BYTES];
    ntl_status status = terminate_name(context, name, terminated);
    *child = status == NTL_OK ? ntl_context_child(context, entity, terminated) : 0;
    return status;
}

ntl_status ntl_body_attach(ntl_context *context, ntl_entity entity, ntl_entity parent,
                           ntl_text name)
{
    char terminated[NAME_BYTES];
    ntl_status status = name.bytes ? terminate_name(context, name, terminated) : NTL_OK;
    return status == NTL_OK
               ? ntl_context_attach(context, entity, parent, name.bytes ? terminated : NULL)
               : status;
}

ntl_status ntl_snapshot_children(ntl_context *context, ntl_entity entity, ntl_snapshot *snapshot)
{
    ntl_children children = ntl_held_children(context, entity);
    size_t count = (size_t)children.count;
    *snapshot = (ntl_snapshot){context->snapshot_count, children.count};
    if (!NTL_RESERVE(&context->allocator, context->snapshots, context->snapshot_capacity,
                     snapshot->first + count)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    for (size_t i = 0; i < count; i++) {
        context->snapshots[snapshot->first + i] = children.entities[i];
    }
    context->snapshot_count += count;
    context->unsettled = true;
    return NTL_OK;
}

ntl_entity ntl_snapshot_at(const ntl_context *context, ntl_snapshot snapshot, int64_t index)
{
    return context->snapshots[snapshot.first + (size_t)index - 1];
}

void ntl_snapshot_end(ntl_context *context, ntl_snapshot snapshot)
{
    context->snapshot_count = snapshot.first;
}
