/* Tagged values, and the references among them. */
#include "compiled/heap.h"
#include "compiled/owners.h"
#include "value/value.h"

#include <ntl/compiled.h>

int ntl_break_tie(bool is_first_integer, int64_t integer, double real)
{
    int order =
        !ntl_is_in_integer_range(real) ? -1 : (integer > (int64_t)real) - (integer < (int64_t)real);
    return is_first_integer ? order : -order;
}

bool ntl_values_equal_slowly(ntl_value a, ntl_value b)
{
    const ntl_reference *references[] = {a.as.pointer, b.as.pointer};
    if (a.kind == NTL_INTEGER || a.kind == NTL_FLOAT) {
        return ntl_number_equal(ntl_unbox_number(a), ntl_unbox_number(b));
    }
    switch (a.kind == b.kind ? a.kind : NTL_NIL) {
    case NTL_STRING:
        return ntl_string_equal(a.as.pointer, b.as.pointer);
    case NTL_REFERENCE:
        return references[0]->part.address == references[1]->part.address &&
               ntl_same_type(references[0]->part.type, references[1]->part.type);
    case NTL_VEC2:
        return ntl_vec2_equal(a.as.vec2, b.as.vec2);
    case NTL_VEC3:
    case NTL_VEC4:
        return ntl_vec4_equal(ntl_unbox_vec4(a), ntl_unbox_vec4(b));
    default:
        return false;
    }
}

ntl_values ntl_join_values(ntl_context *context, ntl_values first, ntl_values rest)
{
    ntl_value *items =
        ntl_allocate_object(context, (size_t)(first.count + rest.count) * sizeof *items, true);
    for (int64_t i = 0; i < first.count + rest.count; i++) {
        items[i] = i < first.count ? first.items[i] : rest.items[i - first.count];
    }
    return (ntl_values){items, first.count + rest.count};
}

ntl_reference *ntl_hold(ntl_context *context, const void *address, const ntl_referent *referent)
{
    if (!address) {
        return NULL;
    }
    ntl_parts *set = &context->parts[NTL_PARTS_OF_COMPILED];
    ntl_reference *reference = (ntl_reference *)ntl_parts_find(set, referent->type, address);
    if (!reference) {
        /* What it holds may be replaced, and become a temporary where none can be collected. */
        if (NTL_UNLIKELY(ntl_heap_of(context)->owner_count)) {
            ntl_pace_owners(context);
        }
        reference = ntl_allocate_reference(context);
        reference->part.address = (unsigned char *)address;
        reference->part.type = referent->type;
        reference->serial = ntl_next_serial(context);
        ntl_parts_add(context, set, &reference->part);
    }
    reference->referent = *referent;
    return reference;
}
