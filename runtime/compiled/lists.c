/* Inserting into, removing from and sorting the lists and arrays that fields hold. */
#include "compiled/tables.h"
#include "value/value.h"

#include <ntl/body_growing.h>
#include <ntl/compiled.h>

void *ntl_list_open(ntl_context *context, const ntl_type *list, void *address, uint32_t position)
{
    context->head.steps -= (ntl_item_count(list, address) - position) / NTL_ITEMS_PER_STEP;
    return ntl_parts_insert_item(context, list, address, position);
}

bool ntl_list_insert(ntl_context *context, const char *place, const ntl_type *type, void *list,
                     uint32_t position, void *owned)
{
    context->head.steps -= (ntl_item_count(type, list) - position) / NTL_ITEMS_PER_STEP;
    return ntl_body_insert_item(context, place, type, list, position, owned);
}

bool ntl_list_close(ntl_context *context, const ntl_type *list, void *address, uint32_t position)
{
    context->head.steps -= (ntl_item_count(list, address) - position - 1) / NTL_ITEMS_PER_STEP;
    return ntl_body_remove_item(context, list, address, position);
}

bool ntl_reference_check_writable(ntl_context *context, const ntl_reference *sequence)
{
    if (sequence->referent.is_read_only) {
        ntl_value value = ntl_box_pointer(NTL_REFERENCE, sequence);
        ntl_fail_in_vm(context, "table.sort(...)", (ntl_values){&value, 1});
    }
    return !sequence->referent.is_read_only;
}

bool ntl_reference_rearrange(ntl_context *context, const ntl_reference *sequence,
                             const ntl_reference *original, const void *order)
{
    const ntl_type *type = sequence->part.type;
    const ntl_referent *referent = &sequence->referent;
    uint32_t count = ntl_item_count(type, original->part.address);
    if (ntl_item_count(type, sequence->part.address) != count) {
        ntl_refuse(context, NTL_FAILED, "%s%s%s changed its length while it was being sorted",
                   referent->owner, referent->field ? "." : "",
                   referent->field ? referent->field : "");
        return false;
    }
    ntl_table_parts parts = ntl_parts_of_sequence(context, order);
    uint32_t *positions = ntl_allocate_object(context, count * sizeof *positions, false);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] =
            (uint32_t)ntl_array_get(parts.array, parts.map, parts.layout->items, i + 1).as.integer -
            1;
    }
    size_t size = type->element->size;
    unsigned char *items = count ? ntl_item_of(type, sequence->part.address, 0) : NULL;
    const unsigned char *sources = count ? ntl_item_of(type, original->part.address, 0) : NULL;
    if (count && (ntl_is_aggregate(type->element) || type->element->grows)) {
        /* The comparisons were given the items themselves, and may have changed them. */
        sources = memcpy(ntl_allocate_object(context, count * size, false), items, count * size);
        ntl_body_permute(context, type, sequence->part.address, positions, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        memcpy(items + i * size, sources + positions[i] * size, size);
    }
    ntl_body_note_items(context, type, sequence->part.address, 0, count);
    return true;
}
