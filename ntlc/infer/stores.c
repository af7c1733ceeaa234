/* Whether a value can go into a field. Ranges and lengths are left to run time. */
#include "analysis.h"

#include <string.h>

void check_writable(struct analysis *analysis, struct inferred reference, struct span span)
{
    if (inferred_substance(reference) == KIND_TABLE && !analysis->is_in_library) {
        diagnostic_hint(
            complain(analysis, DIAGNOSTIC_READ_ONLY, span,
                     "cannot change a table that belongs to a library"),
            "a library is frozen once it has run; keep state in fields, or change a copy(...)");
    }
    if (reference.origins != ORIGIN_CONSTANT) {
        return;
    }
    if (reference.type == analysis->schema->messages.items[MESSAGE_TICK]->type) {
        complain(analysis, DIAGNOSTIC_READ_ONLY, span, "cannot change Tick, which is read-only");
    } else {
        diagnostic_hint(complain(analysis, DIAGNOSTIC_READ_ONLY, span, "cannot change a constant"),
                        "copy(...) gives a value that can be changed");
    }
}

const struct enumeration *written_enum(const struct analysis *analysis,
                                       const struct lua_expression *expression)
{
    if (!expression || expression->kind != LUA_EXPRESSION_FIELD) {
        return NULL;
    }
    struct inferred object = fact_of(analysis, expression->as.field.object)->type;
    if (inferred_substance(object) == KIND_DECLARATION) {
        return as_enum(object.detail.declaration);
    }
    const struct record *record =
        inferred_substance(object) == KIND_REFERENCE ? object.type->record : NULL;
    const struct field *field =
        record ? record_find_field(record, expression->as.field.name.text) : NULL;
    return field ? field->type->enumeration : NULL;
}

static void check_item(struct analysis *analysis, const struct type *type, const char *place,
                       const struct lua_expression *source)
{
    check_store(analysis, type, place, fact_of(analysis, source)->type, source, source->span);
}

void check_record_table(struct analysis *analysis, const struct record *record,
                        const struct lua_expression *table)
{
    for (size_t i = 0; i < table->as.table.count; i++) {
        const struct lua_item *item = &table->as.table.items[i];
        const struct field *field = NULL;
        if (item->kind == LUA_ITEM_NAMED) {
            field = find_field(analysis, record, item->name.text, item->name.span);
        } else if (item->kind == LUA_ITEM_POSITIONAL && !lua_is_multivalued(item->value)) {
            struct diagnostic *diagnostic =
                complain(analysis, DIAGNOSTIC_UNKNOWN_FIELD, item->value->span,
                         "a value for '%s' needs the name of its field", record->declaration.name);
            if (record->fields.count) {
                diagnostic_hint(diagnostic, "as in '{ %s = ... }'",
                                record->fields.items[0]->declaration.name);
            }
        }
        /* A nil leaves the field out of the table. */
        if (field && item->value->kind != LUA_EXPRESSION_NIL) {
            check_item(analysis, field->type, field_place(analysis->arena, record, item->name.text),
                       item->value);
        }
    }
}

static void check_vector_table(struct analysis *analysis, const struct type *type,
                               const char *place, const struct lua_expression *table)
{
    for (size_t i = 0; i < table->as.table.count; i++) {
        const struct lua_item *item = &table->as.table.items[i];
        if (item->kind == LUA_ITEM_NAMED) {
            member_of(analysis, inferred_of_field(type, 0, NULL), item->name.text, item->name.span);
        }
        if (item->value->kind != LUA_EXPRESSION_NIL) {
            check_item(analysis, schema_simple_type(analysis->schema, TYPE_FLOAT),
                       arena_format(analysis->arena, "a lane of %s", place), item->value);
        }
    }
}

static bool check_table(struct analysis *analysis, const struct type *type, const char *place,
                        const struct lua_expression *table)
{
    if (type->record) {
        check_record_table(analysis, type->record, table);
    } else if (type_vector_size(type)) {
        check_vector_table(analysis, type, place, table);
    }
    for (size_t i = 0; type->element && i < table->as.table.count; i++) {
        const struct lua_item *item = &table->as.table.items[i];
        if (item->kind == LUA_ITEM_NAMED) {
            complain(analysis, DIAGNOSTIC_UNKNOWN_FIELD, item->name.span,
                     "%s is an array, and has no field '%s'", place, item->name.text);
        } else if (item->value->kind != LUA_EXPRESSION_NIL) {
            check_item(analysis, type->element, place, item->value);
        }
    }
    return type->record || type->element || type_vector_size(type);
}

static bool may_fit(const struct type *type, struct inferred value,
                    const struct lua_expression *source)
{
    uint32_t kinds = inferred_of_field(type, 0, NULL).kinds;
    if (kinds & KINDS_NUMBER) {
        kinds = KINDS_NUMBER;
    } else if (kinds & (KINDS_VECTOR | KIND_REFERENCE)) {
        bool is_other = (value.kinds & KIND_REFERENCE) && value.type != type &&
                        !(value.type->element && type->element);
        kinds = KIND_TABLE | (is_other ? 0 : kinds);
    }
    return !is_never(value, kinds, source);
}

void check_store(struct analysis *analysis, const struct type *type, const char *place,
                 struct inferred value, const struct lua_expression *source, struct span span)
{
    if (!analysis->is_reporting) {
        return;
    }
    if (source) {
        span = source->span;
        fact_of(analysis, source)->destination = type;
    }
    check_called(analysis, source, DIAGNOSTIC_TYPE_MISMATCH);
    const struct enumeration *enumeration = written_enum(analysis, source);
    bool is_table = source && source->kind == LUA_EXPRESSION_TABLE;
    if (is_table ? !check_table(analysis, type, place, source) : !may_fit(type, value, source)) {
        struct diagnostic *diagnostic = complain(
            analysis, DIAGNOSTIC_TYPE_MISMATCH, span, "cannot store %s in %s, whose type is %s",
            is_table ? "a table" : describe(analysis, value), place, type->name);
        if (type->kind == TYPE_ENUM) {
            diagnostic_hint(diagnostic, "name a member, as in '%s.%s'", type->name,
                            type->enumeration->members.items[0]->declaration.name);
        }
    } else if (enumeration && type->enumeration && enumeration != type->enumeration) {
        complain(analysis, DIAGNOSTIC_WRONG_ENUM, span,
                 "this is of the enum %s, but the type of %s is %s", enumeration->declaration.name,
                 place, type->name);
    } else if (value.may_be_fraction && (type_is_integer(type) || type->kind == TYPE_ENUM)) {
        diagnostic_hint(complain(analysis, DIAGNOSTIC_FRACTION, span,
                                 "this may be a fraction, which %s (%s) cannot hold", place,
                                 type->name),
                        "round it with math.floor(...), or divide with '//'");
    }
}
