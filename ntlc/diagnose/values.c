#include "values.h"
#include "field_names.h"

#include "containers.h"

#include <string.h>

struct value_type plain_type(struct value_type type)
{
    uint32_t detailed = type.kinds & (IS_DECLARATION | IS_REFERENCE | IS_TABLE | IS_FUNCTION);
    bool is_vague =
        (type.kinds & IS_UNKNOWN) || (detailed && !is_one_kind(detailed)) ||
        (detailed == IS_REFERENCE && (!type.referent || is_any_message(type.referent))) ||
        (detailed == IS_DECLARATION && !type.constant);
    return is_vague ? type_of_kinds(IS_UNKNOWN) : type;
}

struct value_type expression_type(const struct function_instance *instance,
                                  const struct lua_expression *expression)
{
    const struct ir_value *value = instance->function->expressions[expression->index];
    const struct value_fact *fact = value ? fact_in(instance, value) : NULL;
    if (!fact || !fact->is_reached) {
        return (struct value_type){0};
    }
    if (value->op == IR_SET) {
        return plain_type(type_in(instance, value, 2));
    }
    return plain_type(value->op == IR_CALL ? list_item(fact->list, 0) : fact->type);
}

const struct value_fact *call_fact(const struct function_instance *instance,
                                   const struct lua_expression *call)
{
    const struct ir_value *value = instance->function->expressions[call->index];
    value = value && value->op == IR_ITEM ? value->operands.items[0] : value;
    return value && value->op == IR_CALL && fact_in(instance, value)->is_reached
               ? fact_in(instance, value)
               : NULL;
}

const struct record *record_of(struct value_type value)
{
    return value.referent ? value.referent->record : NULL;
}

const struct record *message_of(struct value_type value)
{
    const struct record *record = value.referent ? record_of(value) : named_record(value);
    return record && record->declaration.kind == DECLARATION_MESSAGE ? record : NULL;
}

static const struct callable *only_callable(struct value_type value)
{
    bool is_one = truthy_kinds(value) == IS_FUNCTION && value.callables->members.count == 1;
    return is_one ? value.callables->members.items[0] : NULL;
}

/* An enum, `Family`, or a table such as `math`. No library has made it, so it has no serial. */
static const struct frozen_table *given_table(struct value_type value)
{
    bool is_constant = truthy_kinds(value) == IS_TABLE && value.constant;
    return is_constant && value.constant->as.table->serial == 0 ? value.constant->as.table : NULL;
}

/* The name of an enum's table or of `Family`, which its metatable holds. */
static const char *strict_name(const struct frozen_table *table)
{
    const struct frozen_table *metatable = table ? table->metatable : NULL;
    return metatable ? metatable->entries.items[1].value.as.string.bytes : NULL;
}

const struct declaration *declaration_of(const struct schema *schema, struct value_type value)
{
    const char *name = strict_name(given_table(value));
    if (name) {
        return as_enum(schema_find(schema, name)) ? schema_find(schema, name) : NULL;
    }
    if (only_callable(value) && only_callable(value)->host) {
        return &only_callable(value)->host->declaration;
    }
    return truthy_kinds(value) == IS_DECLARATION ? constant_declaration(value) : NULL;
}

const struct builtin *builtin_of(struct value_type value)
{
    const struct frozen_table *table = given_table(value);
    if (strict_name(table)) {
        return strcmp(strict_name(table), "Family") == 0 ? builtin_titled("Family") : NULL;
    }
    if (table) {
        return builtin_owner(table->entries.items[0].value.as.builtin);
    }
    const struct callable *callable = only_callable(value);
    return callable && callable->builtin ? builtin_titled(callable->builtin) : NULL;
}

enum builtin_scope scope_of(struct value_type value)
{
    uint32_t kinds = truthy_kinds(value);
    const struct builtin *table = kinds == IS_TABLE ? builtin_of(value) : NULL;
    return table                   ? table->members
           : kinds == IS_ENTITY    ? SCOPE_ENTITY
           : kinds == IS_PROTOTYPE ? SCOPE_PROTOTYPE
           : kinds == IS_STRING    ? SCOPE_STRING
           : size_of_vector(kinds) ? SCOPE_VECTOR
                                   : SCOPE_GLOBAL;
}

/* Each kind of declaration starts with its `struct declaration`. */
const struct declaration *declared_member(const struct schema *schema, struct value_type object,
                                          const char *name)
{
    const struct record *record = record_of(object);
    if (record == schema->globals && schema_find_function(schema, name)) {
        return (const struct declaration *)schema_find_function(schema, name);
    }
    if (record) {
        return (const struct declaration *)record_find_field(record, name);
    }
    if (as_enum(declaration_of(schema, object))) {
        return (const struct declaration *)enum_find_member(as_enum(declaration_of(schema, object)),
                                                            name);
    }
    if (scope_of(object) == SCOPE_FAMILY) {
        return (const struct declaration *)schema_find_family(schema, name);
    }
    return object.kinds & (IS_ENTITY | IS_PROTOTYPE)
               ? (const struct declaration *)schema_find_component(schema, name)
               : NULL;
}

struct value_type type_of_declared(struct value_type object, const struct declaration *member)
{
    if (member && member->kind == DECLARATION_FIELD) {
        return type_of_field(((const struct field *)member)->type, object.origins, NULL);
    }
    if (!as_record(member)) {
        return type_of_kinds(IS_UNKNOWN);
    }
    struct value_type component = type_of_whole(as_record(member)->type);
    component.origins = object.kinds & IS_ENTITY ? component.origins : MAY_BE_READ_ONLY;
    return component;
}

const char *describe_value(struct arena *arena, const struct schema *schema,
                           struct value_type value)
{
    static const struct {
        uint32_t kinds;
        const char *text;
    } plain[] = {
        {IS_TRUE, "a boolean"},      {IS_NUMBER, "a number"},       {IS_STRING, "a string"},
        {IS_VEC2, "a vec2"},         {IS_VEC3, "a vec3"},           {IS_VEC4, "a vec4"},
        {IS_ENTITY, "an entity"},    {IS_PROTOTYPE, "a prototype"}, {IS_TABLE, "a table"},
        {IS_FUNCTION, "a function"}, {IS_UNKNOWN, "a value"},       {IS_FALSE, "a boolean"},
    };
    const struct record *record = record_of(value);
    const struct declaration *declaration =
        record ? &record->declaration : declaration_of(schema, value);
    if (declaration && declaration->kind == DECLARATION_GLOBALS) {
        return "the globals";
    }
    if (declaration) {
        return arena_format(arena, "the %s %s", declaration_kind_name(declaration->kind),
                            declaration->name);
    }
    if (value.kinds == IS_STRING && field_of_text(arena, schema, constant_name(value))) {
        return arena_format(arena, "the name of the field %s", constant_name(value));
    }
    if (value.referent) {
        return arena_format(arena, is_map(value.referent) ? "a %s" : "the array %s",
                            value.referent->name);
    }
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        if (value.kinds & plain[i].kinds) {
            return plain[i].text;
        }
    }
    return "nil";
}
