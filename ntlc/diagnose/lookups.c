#include "lookups.h"

#include "containers.h"
#include "mod_names.h"
#include "queries.h"
#include "reports.h"
#include "vocabulary.h"

#include "characters.h"

#include <string.h>

static void offer_builtins(struct suggestion *suggestion, enum builtin_scope scope)
{
    for (size_t i = 0; suggestion->is_wanted && builtin_at(i); i++) {
        if (builtin_at(i)->scope == scope) {
            suggestion_offer(suggestion, builtin_at(i)->name);
        }
    }
}

/* A mod may pass a record of its own to the game's code, which then reads that record's fields. */
static void check_member_visible(struct checker *checker, const struct declaration *owner,
                                 const struct declaration *member, struct span span)
{
    if (!owner || owner->kind == DECLARATION_GLOBALS || is_visible_at(owner, span)) {
        check_visible(checker->diagnostics, member, span);
    }
}

const struct field *find_field(struct checker *checker, const struct record *record,
                               const char *name, struct span span)
{
    const struct field *field = record_find_field(record, name);
    if (field) {
        check_member_visible(checker, &record->declaration, &field->declaration, span);
        return field;
    }
    const struct schema *schema = checker->schema;
    struct suggestion suggestion =
        diagnose_name(checker, DIAGNOSTIC_UNKNOWN_FIELD, span, name,
                      arena_format(checker->arena, "'%s' has no field", record->declaration.name));
    OFFER_ALL(&suggestion, record->fields)
    if (record == schema->globals) {
        OFFER_ALL(&suggestion, schema->functions)
    }
    const struct declaration *other = schema_find(schema, name);
    if (other && other->kind == DECLARATION_COMPONENT) {
        diagnostic_hint(suggestion.diagnostic, "components belong to entities: 'entity.%s'", name);
    }
    return NULL;
}

/* For `for e in ipairs(list) do`, where `e` is the index. */
void hint_for_index(struct diagnostic *diagnostic, const struct lua_expression *name,
                    struct value_type type)
{
    const struct lua_local *local = name->kind == LUA_EXPRESSION_NAME ? name->as.name.local : NULL;
    const struct lua_statement *loop = local ? local->declaration : NULL;
    if (loop && loop->kind == LUA_STATEMENT_GENERIC_FOR &&
        loop->as.generic_for.variables.count == 1 && type.kinds == IS_INTEGER) {
        diagnostic_hint(diagnostic, "ipairs gives the index first: write 'for _, %s in'",
                        local->name);
    }
}

const struct builtin *find_method(struct checker *checker, struct value_type receiver,
                                  const struct lua_expression *call)
{
    struct lua_word method = call->as.call.method;
    uint32_t kinds = truthy_kinds(receiver);
    enum builtin_scope scope = scope_of(receiver);
    if (kinds == IS_TABLE && scope != SCOPE_GLOBAL) {
        const char *name = builtin_of(receiver)->name;
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_UNKNOWN_METHOD, method.span,
                                      "'%s' has no methods, and ':' would pass it as an argument",
                                      name),
                        "write '%s.%s'", name, method.text);
        return NULL;
    }
    if (scope >= SCOPE_ENTITY && builtin_find(scope, method.text) &&
        declared_member(checker->schema, receiver, method.text)) {
        diagnose_here(checker, DIAGNOSTIC_UNKNOWN_METHOD, method.span,
                      "the component %s hides the method of that name", method.text);
        return NULL;
    }
    bool has_methods = scope != SCOPE_GLOBAL;
    const struct builtin *builtin = has_methods ? builtin_find(scope, method.text) : NULL;
    if (builtin && builtin_suits(builtin, kinds)) {
        return builtin;
    }
    if (has_methods ||
        is_never(receiver, IS_ENTITY | IS_PROTOTYPE | IS_STRING | IS_VECTOR | IS_TABLE, NULL)) {
        struct suggestion suggestion = diagnose_name(
            checker, DIAGNOSTIC_UNKNOWN_METHOD, method.span, method.text,
            arena_format(checker->arena, "%s has no method", describe(checker, receiver)));
        if (scope == SCOPE_ENTITY && builtin_find(SCOPE_PROTOTYPE, method.text)) {
            diagnostic_hint(suggestion.diagnostic,
                            "it is a method of prototypes: 'entity:prototype():%s()'", method.text);
        } else if (scope == SCOPE_ENTITY &&
                   is_among(method.text, "get get_component getComponent GetComponent ")) {
            diagnostic_hint(suggestion.diagnostic,
                            "a component is read by its name, as in 'entity.Health'");
        } else if (scope == SCOPE_ENTITY && strcmp(method.text, "await") == 0) {
            diagnostic_hint(
                suggestion.diagnostic,
                "await(Message) hears only the handler's own entity; have the other send to it");
        } else if (kinds == IS_REFERENCE && receiver.referent && is_sequence(receiver.referent) &&
                   builtin_find(SCOPE_TABLE, method.text)) {
            diagnostic_hint(suggestion.diagnostic, "write 'table.%s(%s, ...)'", method.text,
                            span_text(checker->arena, call->as.call.callee->span));
        } else if (has_methods && !builtin &&
                   (scope != SCOPE_PROTOTYPE || !builtin_find(SCOPE_ENTITY, method.text))) {
            offer_builtins(&suggestion, scope);
        } else if (kinds == IS_INTEGER) {
            hint_for_index(suggestion.diagnostic, call->as.call.callee, receiver);
        } else if (builtin_find(SCOPE_ENTITY, method.text)) {
            diagnostic_hint(suggestion.diagnostic, "it is a method of entities: 'entity:%s(...)'",
                            method.text);
        }
    }
    return NULL;
}

static void diagnose_component(struct checker *checker, const char *name, struct span span)
{
    const record_list *components = &checker->schema->components;
    struct suggestion suggestion =
        diagnose_name(checker, DIAGNOSTIC_UNKNOWN_NAME, span, name, "there is no component");
    for (size_t i = 0; suggestion.is_wanted && i < components->count; i++) {
        const struct record *component = components->items[i];
        suggestion_offer(&suggestion, component->declaration.name);
        if (record_find_field(component, name)) {
            diagnostic_hint(suggestion.diagnostic, "did you mean '%s.%s'?",
                            component->declaration.name, name);
        }
    }
}

/* For an enum, `Family`, or a table of built-ins. */
static void diagnose_namespace(struct checker *checker, struct value_type object, const char *name,
                               struct span span)
{
    const struct enumeration *enumeration = as_enum(declaration_of(checker->schema, object));
    const char *owner = enumeration ? enumeration->declaration.name : builtin_of(object)->name;
    enum builtin_scope scope = scope_of(object);
    /* `math` and its kin are plain tables, so `math.pow or power` is right. */
    if (!enumeration && scope != SCOPE_FAMILY &&
        (is_optional(checker, name) ||
         (!is_wanted_at_run_time(checker) &&
          is_absent_standard_name(arena_format(checker->arena, "%s.%s", owner, name))))) {
        return;
    }
    struct suggestion suggestion =
        diagnose_name(checker, DIAGNOSTIC_UNKNOWN_MEMBER, span, name,
                      arena_format(checker->arena, "'%s' has no member", owner));
    if (enumeration) {
        OFFER_ALL(&suggestion, enumeration->members)
    } else if (scope == SCOPE_FAMILY) {
        OFFER_ALL(&suggestion, checker->schema->families)
    } else {
        offer_builtins(&suggestion, scope);
    }
}

/* Whether the code runs whenever a library loads. */
static bool is_loading_library(const struct frame *frame)
{
    return (frame->entry.exemptions & IN_LIBRARY) && frame->entry.instance &&
           !frame->has_branched && !frame->entry.instance->function->source->parent;
}

bool check_named_member(struct checker *checker, struct value_type object, const char *name,
                        struct span span)
{
    const struct declaration *member = declared_member(checker->schema, object, name);
    if (member && member->kind == DECLARATION_FIELD &&
        record_of(object) == checker->schema->globals && is_loading_library(&checker->frame)) {
        diagnose_here(checker, DIAGNOSTIC_FAILING_LIBRARY, span,
                      "globals cannot be used before there is a world");
    }
    if (member && checker->schema->mods.count > 0) {
        const struct record *record = record_of(object);
        check_member_visible(
            checker, record ? &record->declaration : declaration_of(checker->schema, object),
            member, span);
    }
    uint32_t kinds = truthy_kinds(object);
    uint32_t size = size_of_vector(kinds);
    /* A name is a key like any other, and a stored message may have any field. */
    if (key_type_of(object.referent) || is_any_message(object.referent)) {
        return true;
    }
    if (member || (lane_named(name) >= 0 && (uint32_t)lane_named(name) < size) ||
        (scope_of(object) != SCOPE_GLOBAL && builtin_find(scope_of(object), name))) {
        return true;
    }
    const struct declaration *declaration = declaration_of(checker->schema, object);
    if (kinds == IS_ENTITY || kinds == IS_PROTOTYPE) {
        diagnose_component(checker, name, span);
    } else if (size) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_UNKNOWN_FIELD, span,
                                      "a vec%u has no field '%s'", (unsigned)size, name),
                        "its fields are %.*s", (int)(3 * size - 2), "x, y, z, w");
    } else if (kinds == IS_REFERENCE && record_of(object)) {
        find_field(checker, record_of(object), name, span);
    } else if (kinds == IS_REFERENCE) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_UNKNOWN_FIELD, span,
                                      "%s has no field '%s'", describe(checker, object), name),
                        "its length is '#list', and its items are 'list[1]' and on");
    } else if (kinds == IS_TABLE && (declaration || builtin_of(object))) {
        diagnose_namespace(checker, object, name, span);
    } else if (declaration || builtin_of(object)) {
        struct diagnostic *diagnostic = diagnose_here(checker, DIAGNOSTIC_WRONG_KIND, span,
                                                      "cannot index %s", describe(checker, object));
        if (declaration && declaration->kind == DECLARATION_COMPONENT) {
            diagnostic_hint(diagnostic, "an entity's component is 'entity.%s'", declaration->name);
        }
    } else {
        return true;
    }
    return false;
}

void diagnose_table_member(struct checker *checker, const struct lua_expression *source,
                           const char *name, struct span span)
{
    if (is_optional(checker, name)) {
        return;
    }
    struct suggestion suggestion = suggestion_start(
        diagnose_here(checker, DIAGNOSTIC_UNKNOWN_MEMBER, span, "'%s' has no member '%s'",
                      span_text(checker->arena, source->span), name),
        name);
    const struct layout *layout = layout_of(type_of(checker, source).layout);
    for (size_t i = 0; suggestion.is_wanted && i < layout->fields.count; i++) {
        suggestion_offer(&suggestion, layout->fields.items[i]->name);
    }
}

void check_single(struct checker *checker, const struct lua_expression *object, struct span span)
{
    if (object->kind != LUA_EXPRESSION_NAME && (marks_of(checker, object) & IS_FRESH_ARRAY)) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_UNKNOWN_FIELD, span,
                                      "an array has no member '%s'",
                                      span_text(checker->arena, span)),
                        "its first item is '%s[1]'", span_text(checker->arena, object->span));
    }
}
