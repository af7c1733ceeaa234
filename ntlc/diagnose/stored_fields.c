#include "stored_fields.h"

#include "characters.h"
#include "containers.h"

#include <string.h>

/* An item or a struct lies in the field that its `place` names, if that is known. */
static void note_part(struct checker *checker, struct value_type part)
{
    struct stores *stores = &checker->stores;
    const char *dot = part.place ? strchr(part.place, '.') : NULL;
    const char *owner =
        dot ? arena_copy(checker->arena, part.place, (size_t)(dot - part.place)) : "";
    const struct record *record = strcmp(owner, "globals") == 0
                                      ? checker->schema->globals
                                      : as_record(schema_find(checker->schema, owner));
    checker->stores.has_message |= !record || record->declaration.kind == DECLARATION_MESSAGE ||
                                   record->declaration.kind == DECLARATION_STRUCT;
    if (record && record->declaration.kind == DECLARATION_MESSAGE) {
        return;
    }
    if (record && record->declaration.kind != DECLARATION_STRUCT) {
        ((struct field *)record_find_field(record, dot + 1))->is_stored = true;
    } else if (part.referent) {
        map_put(checker->arena, &stores->types, part.referent->name, stores);
    } else {
        stores->has_unknown_part = true;
    }
}

static void note_store(struct checker *checker, struct value_type object, const char *name)
{
    const struct record *record = record_of(object);
    if (record && record->declaration.kind == DECLARATION_MESSAGE) {
        checker->stores.has_message |= (object.origins & MAY_BE_PART) != 0;
        return;
    }
    checker->stores.has_message |= !object.referent || is_any_message(object.referent);
    if (record && record->declaration.kind != DECLARATION_STRUCT) {
        struct field *named = name ? (struct field *)record_find_field(record, name) : NULL;
        if (named) {
            named->is_stored = true;
        }
        for (size_t i = 0; !name && i < record->fields.count; i++) {
            record->fields.items[i]->is_stored = true;
        }
    } else if (object.referent || !name) {
        note_part(checker, object);
    } else {
        map_put(checker->arena, &checker->stores.names, name, checker);
    }
}

static bool changes_list(const struct value_fact *call)
{
    bool changes = false;
    for (size_t i = 0; i < call->targets.count; i++) {
        const struct callable *callee = call->targets.items[i].callable;
        changes |= callee && callee->builtin &&
                   is_among(callee->builtin, "table.insert table.move table.remove table.sort ");
    }
    return changes;
}

void note_stored_field(struct checker *checker, const struct function_instance *instance,
                       const struct ir_value *value)
{
    if (value->op == IR_SET && (type_in(instance, value, 0).kinds & (IS_REFERENCE | IS_UNKNOWN))) {
        note_store(checker, type_in(instance, value, 0),
                   constant_name(type_in(instance, value, 1)));
    } else if (value->op == IR_CALL && changes_list(fact_in(instance, value))) {
        /* The fifth argument is where table.move writes, if it is there. */
        size_t list = ir_fixed_count(value) > 5 ? 5 : 1;
        if (ir_fixed_count(value) > list && (type_in(instance, value, list).kinds & IS_REFERENCE)) {
            note_part(checker, type_in(instance, value, list));
        }
    }
}

/* `known` has, by type: zero until it is asked, then one more than the answer. */
static bool has_stored_part(const struct stores *stores, uint8_t *known, const struct type *type)
{
    if (is_any_message(type)) {
        return stores->has_message;
    }
    if (known[type->index] || (!type->element && !type->record)) {
        return known[type->index] > 1;
    }
    bool has = stores->has_unknown_part || map_get(&stores->types, type->name) ||
               (type->element && has_stored_part(stores, known, type->element));
    for (size_t i = 0; !has && type->record && i < type->record->fields.count; i++) {
        const struct field *field = type->record->fields.items[i];
        has = map_get(&stores->names, field->declaration.name) ||
              has_stored_part(stores, known, field->type);
    }
    known[type->index] = 1 + has;
    return has;
}

void mark_stored_fields(struct checker *checker)
{
    const struct schema *schema = checker->schema;
    uint8_t *known = ARENA_NEW_ARRAY(checker->arena, uint8_t, schema->types.count);
    for (size_t i = 0; i <= schema->components.count; i++) {
        const struct record *record =
            i < schema->components.count ? schema->components.items[i] : schema->globals;
        for (size_t j = 0; j < record->fields.count; j++) {
            struct field *field = record->fields.items[j];
            field->is_stored |= map_get(&checker->stores.names, field->declaration.name) ||
                                has_stored_part(&checker->stores, known, field->type);
        }
    }
}
