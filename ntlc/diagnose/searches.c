#include "searches.h"

#include "field_names.h"
#include "lookups.h"
#include "mod_names.h"
#include "queries.h"
#include "reports.h"

#include <string.h>

bool check_field_name(struct checker *checker, struct value_type object, const char *name,
                      struct span span)
{
    const struct field *field = object.kinds == IS_DECLARATION
                                    ? searchable_field(constant_declaration(object), name)
                                    : NULL;
    if (field) {
        ((struct field *)field)->is_indexed = true;
        check_visible(checker->diagnostics, &field->declaration, span);
    }
    return field != NULL;
}

bool is_field_name(const struct checker *checker, struct value_type value)
{
    return value.kinds == IS_STRING &&
           field_of_text(checker->arena, checker->schema, constant_name(value));
}

static bool check_field(struct checker *checker, const struct builtin *builtin, const char *text,
                        struct span span)
{
    const struct field *field = field_of_text(checker->arena, checker->schema, text);
    bool follows_links = builtin_parameter(builtin, 1) == 'e';
    if (!field) {
        diagnose_here(checker, DIAGNOSTIC_WRONG_KIND, span,
                      "%s needs a component's field here, not a string", builtin->name);
        return false;
    }
    if ((follows_links ? type_holds_links : type_is_position)(field->type)) {
        ((struct field *)field)->is_indexed = true;
        return true;
    }
    struct diagnostic *diagnostic = diagnose_here(
        checker, DIAGNOSTIC_TYPE_MISMATCH, span, "%s needs a field that %s, but %s is %s",
        builtin->name, follows_links ? "holds entities" : "is a vec2 or a vec3", text,
        field->type->name);
    if (follows_links && type_holds_kind(field->type, TYPE_ENTITY)) {
        diagnostic_hint(diagnostic,
                        "it takes an entity, an array or a list of them, or a map whose "
                        "keys they are");
    }
    return false;
}

bool check_unsearchable(struct checker *checker, const struct lua_expression *call,
                        const struct lua_expression *argument)
{
    const struct lua_expression *callee = call->as.call.callee;
    const struct lua_expression *object = argument->as.field.object;
    const struct schema *schema = checker->schema;
    if (call->kind != LUA_EXPRESSION_CALL || !is_global(callee) || !is_global(object) ||
        call->as.call.arguments.items[0] != argument || schema_find(schema, callee->as.name.text)) {
        return false;
    }
    const struct builtin *builtin = builtin_find(SCOPE_GLOBAL, callee->as.name.text);
    const struct record *component = schema_find_component(schema, object->as.name.text);
    if (!builtin || !builtin->parameters || *builtin->parameters != 'f' || !component) {
        return false;
    }
    const char *name = argument->as.field.name.text;
    return !find_field(checker, component, name, argument->as.field.name.span) ||
           !check_field(checker, builtin,
                        arena_format(checker->arena, "%s.%s", object->as.name.text, name),
                        argument->span);
}

void check_search(struct checker *checker, const struct builtin *builtin,
                  const struct lua_expression *call)
{
    const lua_expression_list *values = &call->as.call.arguments;
    const char *text = constant_name(type_at(checker, values, 0));
    const struct lua_expression *source = argument_source(call, 0);
    if (!text || !check_field(checker, builtin, text, source ? source->span : call->span)) {
        return;
    }
    const struct type *type = field_of_text(checker->arena, checker->schema, text)->type;
    for (size_t i = 1; i < values->count && strchr("oP", builtin_parameter(builtin, i)); i++) {
        struct value_type value = type_at(checker, values, i);
        if (is_never(value, IS_ENTITY | kind_of_vector(type_vector_size(type)), values->items[i])) {
            diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, values->items[i]->span,
                          "%s needs a %s for %s, not %s", builtin->name, type->name, text,
                          describe(checker, value));
        }
    }
}
