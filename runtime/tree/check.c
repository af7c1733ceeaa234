/* What can be told of a tree from its bytes and the schema alone. */
#include "dispatch/values.h"
#include "storage/names.h"
#include "tree/encoding.h"
#include "tree/targets.h"
#include "value/visit.h"

#include <inttypes.h>

typedef struct checker {
    const ntl_schema *schema;
    uint32_t entity_count;
    uint32_t entities_seen;
    uint32_t deepest_allowed;
    bool has_targets;
    char reason[NTL_ERROR_BYTES];
} checker;

static bool reject(checker *check, const char *reason)
{
    ntl_note(check->reason, NTL_INVALID, "%s", reason);
    return false;
}

/* Whether an entity field begins at `offset` in a value of the type. */
static bool is_entity_at(const ntl_type *type, uint32_t offset)
{
    for (ntl_subvalue inner; (inner = ntl_subvalue_at(type, offset)).type; type = inner.type) {
        offset -= inner.offset;
    }
    return type->kind == NTL_KIND_ENTITY && offset == 0;
}

static bool check_target(void *user, const ntl_type *type, void *value)
{
    (void)type;
    checker *check = user;
    ntl_entity entity = ntl_peek(value, sizeof entity);
    check->has_targets |= entity != 0;
    return !(uint32_t)entity && entity <= ntl_tree_target(check->entity_count);
}

/* The struct that a record is about, or NULL. */
static const ntl_type *owner_of(checker *check, ntl_id component)
{
    if (check->entities_seen) {
        return ntl_check_id(check->schema, component, NTL_FIRST_COMPONENT, check->reason)
                   ? ntl_type_of(check->schema, component)
                   : NULL;
    }
    return !component || reject(check, "their component must be zero") ? check->schema->globals
                                                                       : NULL;
}

static bool check_global(checker *check, const ntl_initializer *given)
{
    const ntl_type *globals = check->schema->globals;
    for (uint32_t i = 0; i < globals->count; i++) {
        const ntl_field *field = &globals->fields[i];
        if (field->offset == given->offset && field->type->size == given->size) {
            return ntl_check_value(check->schema, field->type, given->value, "globals", field->name,
                                   check->reason);
        }
    }
    return reject(check, "an initializer must set one whole field");
}

static bool check_initializer(checker *check, const ntl_initializer *given)
{
    const ntl_type *owner = owner_of(check, given->component);
    return owner &&
           (check->entities_seen ? ntl_check_initializers(check->schema, given, 1, check->reason)
                                 : check_global(check, given)) &&
           (ntl_visit_tree_entities(check->schema, ntl_given_slice(owner, given), check_target,
                                    check) ||
            reject(check, "an initializer holds a handle, where a tree needs a reference"));
}

static bool check_reference(checker *check, const ntl_tree_reference *reference)
{
    const ntl_type *owner = owner_of(check, reference->component);
    return owner &&
           (is_entity_at(owner, reference->offset) ||
            reject(check, "a reference's offset is not that of an entity field")) &&
           (reference->target <= check->entity_count ||
            reject(check, "a reference's target is past the last node"));
}

static bool check_record(checker *check, const ntl_tree_record *record)
{
    switch (record->kind) {
    case NTL_RECORD_ENTITY:
        check->entities_seen++;
        if (record->entity.depth > check->deepest_allowed) {
            return reject(check, "it is too deep to have a parent among the earlier nodes");
        }
        check->deepest_allowed = record->entity.depth + 1;
        return ntl_check_id(check->schema, record->entity.prototype, NTL_FIRST_PROTOTYPE,
                            check->reason) &&
               ntl_check_child_name(record->entity.name, check->reason);
    case NTL_RECORD_INITIALIZER:
        return check_initializer(check, &record->initializer);
    case NTL_RECORD_REFERENCE:
        return check_reference(check, &record->reference);
    default:
        break;
    }
    if (!check->entities_seen) {
        return reject(check, "they have no components or attributes");
    }
    return record->kind == NTL_RECORD_REMOVAL
               ? owner_of(check, record->removal) != NULL
               : ntl_check_attribute(&record->attribute, check->reason);
}

ntl_status ntl_tree_check(const ntl_schema *schema, const void *bytes, size_t size,
                          bool *has_targets, char *error)
{
    ntl_tree_reader reader = ntl_tree_begin(bytes, size);
    checker check = {.schema = schema, .entity_count = reader.entity_count};
    for (ntl_tree_record record; ntl_tree_read(&reader, &record);) {
        if (check_record(&check, &record)) {
            continue;
        }
        return check.entities_seen
                   ? ntl_note(error, NTL_INVALID, "node %" PRIu32 ": %.900s", check.entities_seen,
                              check.reason)
                   : ntl_note(error, NTL_INVALID, "the globals: %.900s", check.reason);
    }
    *has_targets = check.has_targets;
    return reader.bytes.failed || check.entities_seen != check.entity_count
               ? ntl_note(error, NTL_DAMAGED, "a tree's bytes are damaged or cut short")
               : NTL_OK;
}
