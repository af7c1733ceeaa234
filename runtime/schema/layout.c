#include "schema/layout.h"

#include "base/memory.h"
#include "schema/versions.h"

static void contain(ntl_schema_reader *reader, ntl_laid_type *whole, const ntl_type *type)
{
    const ntl_laid_type *part = (const ntl_laid_type *)type;
    whole->type.constrained |= type->constrained;
    whole->type.grows |= type->grows;
    whole->alignment = part->alignment > whole->alignment ? part->alignment : whole->alignment;
    whole->depth = part->depth >= whole->depth ? part->depth + 1 : whole->depth;
    ntl_reader_expect(reader, whole->depth <= NTL_MOST_TYPE_DEPTH);
}

static uint32_t rounded(ntl_schema_reader *reader, uint64_t size, uint32_t alignment)
{
    /* Twice ntlc's limit, since removed fields keep their room. */
    ntl_reader_expect(reader, size <= 2 * NTL_MOST_TYPE_BYTES);
    return (uint32_t)ntl_round_up((size_t)size, alignment);
}

void ntl_lay_out_sequence(ntl_schema_reader *reader, ntl_laid_type *laid)
{
    ntl_type *type = &laid->type;
    laid->alignment = type->kind == NTL_KIND_LIST ? _Alignof(uint32_t) : 1;
    type->constrained = type->kind != NTL_KIND_ARRAY;
    if (type->kind == NTL_KIND_STRING) {
        type->size = rounded(reader, (uint64_t)type->count + 1, 1);
        return;
    }
    contain(reader, laid, type->element);
    if (type->kind == NTL_KIND_GROWING_LIST || type->kind == NTL_KIND_MAP) {
        laid->alignment = _Alignof(ntl_growing);
        type->size = sizeof(ntl_growing);
        type->grows = true;
        return;
    }
    type->items_offset = type->kind == NTL_KIND_LIST ? laid->alignment : 0;
    type->size = rounded(reader, type->items_offset + (uint64_t)type->count * type->element->size,
                         laid->alignment);
}

/* The host's own field that this one is, even after several renames; or NULL. */
static const ntl_field *find_built(const ntl_type *built, const ntl_type *previous,
                                   const ntl_field *field, uint32_t hint)
{
    const ntl_field *was = previous ? ntl_find_predecessor(previous, field, hint) : NULL;
    return was ? ntl_find_field_at(built, was->offset, hint)
               : ntl_find_predecessor(built, field, hint);
}

static void object_to_change(ntl_schema_reader *reader, const ntl_type *owner,
                             const ntl_field *field, const ntl_type *old)
{
    const ntl_type *type = field->type;
    if (strcmp(old->name, type->name) != 0) {
        ntl_reader_object(reader, "the field %s.%s changed from %s to %s", owner->name, field->name,
                          old->name, type->name);
        return;
    }
    while (type->element && old->kind == type->kind) {
        if (type->index && !ntl_keeps_positions(old, type)) {
            ntl_reader_object(reader, "the field %s.%s has an item for each %s, which has changed",
                              owner->name, field->name, type->index->name);
            return;
        }
        uint32_t part =
            type->kind == NTL_KIND_MAP &&
            ntl_keeps_layout(old->element->fields[0].type, type->element->fields[0].type);
        old = old->kind == NTL_KIND_MAP ? old->element->fields[part].type : old->element;
        type = type->kind == NTL_KIND_MAP ? type->element->fields[part].type : type->element;
    }
    ntl_reader_object(reader,
                      type->kind == NTL_KIND_ENUM
                          ? "the field %s.%s holds %s, whose members have other numbers now"
                          : "the field %s.%s holds %s, whose layout has changed",
                      owner->name, field->name, type->name);
}

void ntl_lay_out_struct(ntl_schema_reader *reader, ntl_laid_type *laid, ntl_field *fields,
                        const ntl_type *built, const ntl_type *previous)
{
    ntl_type *type = &laid->type;
    bool *is_taken = built ? ntl_reader_allocate(reader, built->count, sizeof *is_taken) : NULL;
    uint64_t end = built ? built->size : 0;
    laid->alignment = 1;
    for (uint32_t i = 0; i < type->count; i++) {
        ntl_field *field = &fields[i];
        const ntl_field *kept = built ? find_built(built, previous, field, i) : NULL;
        contain(reader, laid, field->type);
        if (kept && !is_taken[kept - built->fields]) {
            is_taken[kept - built->fields] = true;
            if (ntl_keeps_layout(kept->type, field->type)) {
                field->offset = kept->offset;
                continue;
            }
            object_to_change(reader, type, field, kept->type);
        }
        field->offset = rounded(reader, end, ((const ntl_laid_type *)field->type)->alignment);
        end = (uint64_t)field->offset + field->type->size;
    }
    /* The host's C would go on following its pointer, which nothing keeps right any more. */
    for (uint32_t i = 0; built && i < built->count; i++) {
        if (!is_taken[i] && built->fields[i].type->grows) {
            ntl_reader_object(reader, "the field %s.%s, which grows, was removed", type->name,
                              built->fields[i].name);
        }
    }
    /* A removed field may have been what the host's struct is aligned for. */
    uint32_t multiple = laid->alignment;
    while (built && multiple < _Alignof(uint64_t) && built->size % (2 * multiple) == 0) {
        multiple *= 2;
    }
    type->size = rounded(reader, end ? end : 1, built && end == built->size ? 1 : multiple);
    type->has_built_layout = built != NULL;
    type->built_size = built && type->size != built->size ? built->size : 0;
}
