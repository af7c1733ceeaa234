#include "tree/targets.h"

#include "value/visit.h"

typedef struct entity_visit {
    const ntl_schema *schema;
    ntl_slice slice;
    ntl_value_visitor *visit;
    void *user;
} entity_visit;

static ntl_visit_step visit_field(void *user, const ntl_subvalue *field)
{
    const entity_visit *job = user;
    const ntl_slice *slice = &job->slice;
    if (field->type->size < sizeof(ntl_entity)) {
        return NTL_VISIT_NEXT;
    }
    bool is_entity = field->type->kind == NTL_KIND_ENTITY;
    if ((is_entity || field->type->grows) && ntl_is_covered(field, slice->offset, slice->size)) {
        return ntl_visit_kind(job->schema, field->type,
                              slice->bytes + (field->offset - slice->offset), NTL_KIND_ENTITY,
                              job->visit, job->user)
                   ? NTL_VISIT_NEXT
                   : NTL_VISIT_STOP;
    }
    for (size_t i = 0; is_entity && i < sizeof(ntl_entity); i++) {
        size_t at = field->offset + i - slice->offset;
        if (at < slice->size && slice->bytes[at]) {
            return NTL_VISIT_STOP;
        }
    }
    return NTL_VISIT_INSIDE;
}

bool ntl_visit_tree_entities(const ntl_schema *schema, ntl_slice slice, ntl_value_visitor *visit,
                             void *user)
{
    return ntl_visit_bytes(slice.type, slice.offset, slice.size, visit_field,
                           &(entity_visit){schema, slice, visit, user});
}

typedef struct resolution {
    ntl_entity parent;
    const ntl_entity *entities;
} resolution;

static bool resolve(void *user, const ntl_type *type, void *value)
{
    (void)type;
    const resolution *job = user;
    ntl_entity *entity = value;
    if (*entity >= ntl_tree_target(1)) {
        *entity = job->entities[(*entity - ntl_tree_target(1)) >> 32];
    } else if (*entity) {
        *entity = job->parent;
    }
    return true;
}

bool ntl_resolve_targets(const ntl_context *context, ntl_entity parent, const ntl_entity *entities,
                         ntl_initializer *given, ntl_scratch *scratch)
{
    const ntl_schema *schema = context->schema;
    if (given->size < sizeof(ntl_entity)) {
        return true;
    }
    ntl_slice slice = ntl_given_slice(
        given->component ? ntl_type_of(schema, given->component) : schema->globals, given);
    size_t room = ntl_slice_room(slice.offset, slice.size);
    if (!ntl_scratch_reserve(scratch, &context->allocator,
                             room + ntl_slice_outside_bytes(schema, slice))) {
        return false;
    }
    slice.bytes = memcpy(ntl_slice_start(scratch->bytes, slice.offset), given->value, slice.size);
    ntl_flatten_slice(schema, slice, scratch->bytes + room);
    ntl_visit_tree_entities(schema, slice, resolve, &(resolution){parent, entities});
    given->value = slice.bytes;
    return true;
}
