/* The calls on the world that take compiled code's values, or are too large or too rare to inline.
 */
#include "dispatch/context.h"
#include "storage/attributes.h"
#include "storage/random.h"
#include "value/visit.h"

#include <ntl/compiled.h>

/* A longer name can be cut to one byte over the limit: it is refused, or not found, all the same.
 */
enum {
    NAME_BYTES = NTL_MAX_NAME_BYTES + 2
};

int64_t ntl_body_random_up_to(ntl_context *context, int64_t high)
{
    return high ? ntl_context_random_between(context, 1, high) : (int64_t)ntl_random_bits(context);
}

static const char *terminate(const ntl_string *name, char *terminated)
{
    size_t length = name->length < NAME_BYTES - 1 ? name->length : NAME_BYTES - 1;
    terminated[length] = '\0';
    return memcpy(terminated, name->bytes, length);
}

ntl_entity ntl_body_child(ntl_context *context, ntl_entity entity, const ntl_string *name)
{
    char terminated[NAME_BYTES];
    return ntl_context_child(context, entity, terminate(name, terminated));
}

bool ntl_body_attach(ntl_context *context, ntl_entity entity, ntl_entity parent,
                     const ntl_string *name)
{
    char terminated[NAME_BYTES];
    if (name && ntl_string_has_zero(name)) {
        ntl_fail(context, "the name of a child cannot hold a zero byte");
        return false;
    }
    return ntl_context_attach(context, entity, parent, name ? terminate(name, terminated) : NULL) ==
           NTL_OK;
}

ntl_value ntl_body_attribute(const ntl_context *context, ntl_entity entity, const ntl_string *name,
                             ntl_string *room)
{
    const ntl_attribute *found = ntl_attributes_find(context, entity, name->bytes, name->length);
    switch (found ? found->kind : NTL_ATTRIBUTE_NONE) {
    case NTL_ATTRIBUTE_INTEGER:
        return ntl_box_integer(found->as.integer);
    case NTL_ATTRIBUTE_FLOAT:
        return ntl_box_real(found->as.real);
    case NTL_ATTRIBUTE_STRING:
        *room = (ntl_string){(uint32_t)strlen(found->as.string), 0, found->as.string};
        return ntl_box_pointer(NTL_STRING, room);
    case NTL_ATTRIBUTE_BOOL:
        return ntl_box_kind(found->as.boolean ? NTL_TRUE : NTL_FALSE);
    default:
        return ntl_box_kind(NTL_NIL);
    }
}

ntl_status ntl_snapshot_children(ntl_context *context, ntl_entity entity, ntl_snapshot *snapshot)
{
    ntl_children children = ntl_held_children(context, entity);
    size_t count = (size_t)children.count;
    *snapshot = (ntl_snapshot){context->dispatch.snapshot_count, context->dispatch.snapshot_count,
                               children.count};
    if (!NTL_RESERVE(&context->allocator, context->dispatch.snapshots,
                     context->dispatch.snapshot_capacity, snapshot->first + count)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    for (size_t i = 0; i < count; i++) {
        context->dispatch.snapshots[snapshot->first + i] = children.entities[i];
    }
    context->dispatch.snapshot_count += count;
    context->head.unsettled = true;
    return NTL_OK;
}

ntl_entity ntl_snapshot_next(const ntl_context *context, ntl_snapshot *snapshot)
{
    return snapshot->next < snapshot->first + (size_t)snapshot->count
               ? context->dispatch.snapshots[snapshot->next++]
               : 0;
}

void ntl_snapshot_end(ntl_context *context, const ntl_snapshot *snapshot)
{
    if (snapshot->count) {
        context->dispatch.snapshot_count = snapshot->first;
    }
}

size_t ntl_add_initializer(ntl_initializer *initializers, size_t count,
                           const ntl_reference *component)
{
    const ntl_referent *referent = &component->referent;
    const unsigned char *value = component->part.address;
    const bool *named = referent->is_initializer ? (bool *)(value + referent->type->size) : NULL;
    return count +
           ntl_list_initializers(referent->id, referent->type, value, named, initializers + count);
}
