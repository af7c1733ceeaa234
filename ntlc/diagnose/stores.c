#include "stores.h"

#include "containers.h"
#include "keys.h"
#include "lookups.h"
#include "nils.h"
#include "queries.h"
#include "reports.h"

#include <string.h>

void check_writable(struct checker *checker, struct value_type object, struct span span)
{
    if (truthy_kinds(object) == IS_TABLE && !(checker->frame.entry.exemptions & IN_LIBRARY)) {
        diagnostic_hint(
            diagnose_here(checker, DIAGNOSTIC_READ_ONLY, span,
                          "cannot change a table that belongs to a library"),
            "a library is frozen once it has run; keep state in fields, or change a copy(...)");
    }
    if (object.origins != MAY_BE_READ_ONLY) {
        return;
    }
    if (object.referent == checker->schema->messages.items[MESSAGE_TICK]->type) {
        diagnose_here(checker, DIAGNOSTIC_READ_ONLY, span,
                      "cannot change Tick, which is read-only");
    } else {
        const struct record *record = record_of(object);
        bool is_component = record && record->declaration.kind == DECLARATION_COMPONENT;
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_READ_ONLY, span, "cannot change a %s",
                                      is_component ? "prototype's values" : "constant"),
                        "copy(...) gives a value that can be changed");
    }
}

const struct type *written_type(const struct checker *checker,
                                const struct lua_expression *expression)
{
    const struct lua_expression *source = indexed_object(expression);
    struct value_type object = source ? type_of(checker, source) : (struct value_type){0};
    if (truthy_kinds(object) != IS_REFERENCE || !source) {
        return NULL;
    }
    const char *name = constant_key(expression);
    const struct field *field =
        name && record_of(object) ? record_find_field(record_of(object), name) : NULL;
    return field                              ? field->type
           : name && !is_map(object.referent) ? NULL
                                              : item_type_of(object.referent);
}

const struct enumeration *written_enum(const struct checker *checker,
                                       const struct lua_expression *expression)
{
    if (!expression || expression->kind != LUA_EXPRESSION_FIELD) {
        return NULL;
    }
    const struct type *type = written_type(checker, expression);
    return type ? type->enumeration
                : as_enum(declaration_of(checker->schema,
                                         type_of(checker, expression->as.field.object)));
}

void note_destination(struct checker *checker, const struct lua_expression *source,
                      const struct type *type)
{
    if (source) {
        checker->frame.entry.instance->checked->function->destinations[source->index] = type;
    }
}

void check_field_store(struct checker *checker, const struct record *record,
                       const struct field *field, struct value_type value,
                       const struct lua_expression *source, struct span span)
{
    const char *parts[] = {record->declaration.name, ".", field->declaration.name};
    size_t lengths[] = {strlen(parts[0]), 1, strlen(parts[2])};
    check_store(checker, field->type, arena_join(checker->arena, parts, lengths, COUNT_OF(parts)),
                value, source, span);
}

static void check_item(struct checker *checker, const struct type *type, const char *place,
                       const struct lua_expression *source)
{
    check_store(checker, type, place, type_of(checker, source), source, source->span);
}

void check_record_table(struct checker *checker, const struct record *record,
                        const struct lua_expression *table)
{
    for (size_t i = 0; i < table->as.table.count; i++) {
        const struct lua_item *item = &table->as.table.items[i];
        const struct field *field = NULL;
        if (item->kind == LUA_ITEM_NAMED) {
            field = find_field(checker, record, item->name.text, item->name.span);
        } else if (item->kind == LUA_ITEM_POSITIONAL && !lua_is_multivalued(item->value)) {
            struct diagnostic *diagnostic = diagnose_here(
                checker, DIAGNOSTIC_UNKNOWN_FIELD, item->value->span,
                "a value for '%s' needs the name of its field", record->declaration.name);
            if (record->fields.count) {
                diagnostic_hint(diagnostic, "as in '{ %s = ... }'",
                                record->fields.items[0]->declaration.name);
            }
        }
        /* A nil leaves the field out of the table. */
        if (field && item->value->kind != LUA_EXPRESSION_NIL) {
            check_field_store(checker, record, field, type_of(checker, item->value), item->value,
                              item->value->span);
        }
    }
}

static void check_vector_table(struct checker *checker, const struct type *type, const char *place,
                               const struct lua_expression *table)
{
    for (size_t i = 0; i < table->as.table.count; i++) {
        const struct lua_item *item = &table->as.table.items[i];
        if (item->kind == LUA_ITEM_NAMED) {
            check_named_member(checker, type_of_field(type, 0, NULL), item->name.text,
                               item->name.span);
        }
        if (item->value->kind != LUA_EXPRESSION_NIL) {
            check_item(checker, schema_simple_type(checker->schema, TYPE_FLOAT),
                       arena_format(checker->arena, "a lane of %s", place), item->value);
        }
    }
}

static bool check_table(struct checker *checker, const struct type *type, const char *place,
                        const struct lua_expression *table)
{
    if (type->record) {
        check_record_table(checker, type->record, table);
    } else if (type_vector_size(type)) {
        check_vector_table(checker, type, place, table);
    }
    if (key_type_of(type)) {
        check_keyed_table(checker, type, place, table);
    }
    for (size_t i = 0; is_sequence(type) && i < table->as.table.count; i++) {
        const struct lua_item *item = &table->as.table.items[i];
        if (item->kind == LUA_ITEM_NAMED) {
            diagnose_here(checker, DIAGNOSTIC_UNKNOWN_FIELD, item->name.span,
                          "%s is an array, and has no field '%s'", place, item->name.text);
        } else if (item->value->kind != LUA_EXPRESSION_NIL) {
            check_item(checker, type->element, place, item->value);
        }
    }
    return type->record || type->element || type_vector_size(type);
}

static bool may_convert(const struct type *from, const struct type *to)
{
    return from == to || (is_sequence(from) && is_sequence(to)) || (is_map(from) && is_map(to)) ||
           (to->index_enum && from->index_enum == to->index_enum);
}

static bool may_fit(const struct type *type, struct value_type value,
                    const struct lua_expression *source)
{
    uint32_t kinds = type_of_field(type, 0, NULL).kinds;
    if (kinds & IS_NUMBER) {
        kinds = IS_NUMBER;
    } else if (is_any_message(type)) {
        kinds = sent_message(narrow_type(value, IS_REFERENCE | IS_DECLARATION))
                    ? IS_REFERENCE | IS_DECLARATION | IS_NIL
                    : IS_NIL;
    } else if (kinds & (IS_VECTOR | IS_REFERENCE)) {
        bool is_other = value.referent && !may_convert(value.referent, type);
        kinds = IS_TABLE | (is_other ? 0 : kinds);
    }
    return !is_never(value, kinds, source);
}

void check_store(struct checker *checker, const struct type *type, const char *place,
                 struct value_type value, const struct lua_expression *source, struct span span)
{
    span = source ? source->span : span;
    note_destination(checker, source, type);
    check_called(checker, source, DIAGNOSTIC_TYPE_MISMATCH);
    const struct enumeration *enumeration = written_enum(checker, source);
    bool is_table = source && source->kind == LUA_EXPRESSION_TABLE;
    if (is_table ? !check_table(checker, type, place, source) : !may_fit(type, value, source)) {
        struct diagnostic *diagnostic = diagnose_here(
            checker, DIAGNOSTIC_TYPE_MISMATCH, span, "cannot store %s in %s, whose type is %s",
            is_table ? "a table" : describe(checker, value), place, type->name);
        if (type->kind == TYPE_ENUM && type->enumeration->members.count) {
            diagnostic_hint(diagnostic, "name a member, as in '%s.%s'", type->name,
                            type->enumeration->members.items[0]->declaration.name);
        }
    } else if (enumeration && type->enumeration && enumeration != type->enumeration) {
        diagnose_here(checker, DIAGNOSTIC_WRONG_ENUM, span,
                      "this is of the enum %s, but the type of %s is %s",
                      enumeration->declaration.name, place, type->name);
    } else if (value.may_be_fraction && (type_is_integer(type) || type->kind == TYPE_ENUM)) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_FRACTION, span,
                                      "this may be a fraction, which %s (%s) cannot hold", place,
                                      type->name),
                        "round it with math.floor(...), or divide with '//'");
    }
}
