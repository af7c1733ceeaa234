/* The checks that need no types. */
#include "analysis.h"
#include "suggestion.h"

#include <string.h>

struct name_check {
    struct analysis *analysis;
    lua_local_list scope;
};

static const struct {
    const char *name;
    const char *hint;
} absent_names[] = {
    {"io", "bodies have no files; ask the host through a .function or an emitted message"},
    {"os", "bodies have no 'os'; the world's clock is now()"},
    {"require", "shared code goes in a .library, which every body sees by its name"},
    {"load", "bodies cannot load code"},
    {"dofile", "shared code goes in a .library, which every body sees by its name"},
    {"debug", "bodies have no 'debug'"},
    {"coroutine", "bodies have no coroutines; e:post(message, seconds) continues later"},
    {"_G", "bodies have no globals; state lives in fields"},
    {"unpack", "Lua 5.4 spells it 'table.unpack'"},
    {"null", "Lua spells it 'nil'"},
    {"NULL", "Lua spells it 'nil'"},
    {"this", "the handler's component is 'self'"},
    {"message", "the message being handled is 'msg'"},
    {"self", "only a handler has 'self'; pass it as an argument"},
    {"msg", "only a handler has 'msg'; pass it as an argument"},
    {"entity", "only a handler has 'entity'; pass it as an argument"},
    {"tick", "only a .test has 'tick'"},
    {"emitted", "only a .test has 'emitted'"},
};

static bool is_known(const struct analysis *analysis, const char *name)
{
    struct known value;
    return inference_find_global(analysis->inference, name, &value) ||
           builtin_find(SCOPE_GLOBAL, name) ||
           (analysis->is_in_test && builtin_find(SCOPE_TEST, name));
}

#define OFFER_ALL(suggestion, list)                                        \
    for (size_t i = 0; (suggestion)->is_wanted && i < (list).count; i++) { \
        suggestion_offer(suggestion, (list).items[i]->declaration.name);   \
    }

static void suggest_name(const struct name_check *check, struct diagnostic *diagnostic,
                         const char *name)
{
    const struct schema *schema = check->analysis->schema;
    struct suggestion suggestion = suggestion_start(diagnostic, name);
    for (size_t i = check->scope.count; i-- > 0;) {
        suggestion_offer(&suggestion, check->scope.items[i]->name);
    }
    OFFER_ALL(&suggestion, schema->components)
    OFFER_ALL(&suggestion, schema->messages)
    OFFER_ALL(&suggestion, schema->prototypes)
    OFFER_ALL(&suggestion, schema->constants)
    OFFER_ALL(&suggestion, schema->enums)
    OFFER_ALL(&suggestion, schema->structs)
    OFFER_ALL(&suggestion, schema->libraries)
    suggestion_offer(&suggestion, "globals");
    for (size_t i = 0; builtin_at(i); i++) {
        if (builtin_at(i)->scope == SCOPE_GLOBAL) {
            suggestion_offer(&suggestion, builtin_at(i)->name);
        }
    }
    if (schema_find_family(schema, name)) {
        diagnostic_hint(diagnostic, "did you mean 'Family.%s'?", name);
    }
    for (size_t i = 0; suggestion.is_wanted && i < schema->enums.count; i++) {
        if (enum_find_member(schema->enums.items[i], name)) {
            diagnostic_hint(diagnostic, "did you mean '%s.%s'?",
                            schema->enums.items[i]->declaration.name, name);
        }
    }
    for (size_t i = 0; i < COUNT_OF(absent_names); i++) {
        if (strcmp(name, absent_names[i].name) == 0) {
            diagnostic_hint(diagnostic, "%s", absent_names[i].hint);
        }
    }
}

static bool is_protected_call(const struct lua_expression *expression)
{
    if (expression->kind != LUA_EXPRESSION_CALL || !is_global(expression->as.call.callee)) {
        return false;
    }
    const struct builtin *callee =
        builtin_find(SCOPE_GLOBAL, expression->as.call.callee->as.name.text);
    return callee && callee->id == BUILTIN_PCALL;
}

static void enter_scope(struct name_check *check, const lua_local_list *locals)
{
    for (size_t i = 0; i < locals->count; i++) {
        ARRAY_PUSH(check->analysis->arena, &check->scope, locals->items[i]);
    }
}

static void check_expression(const struct lua_visitor *visitor,
                             const struct lua_expression *expression)
{
    struct name_check *check = visitor->user;
    struct analysis *analysis = check->analysis;
    if (is_global(expression) && !is_known(analysis, expression->as.name.text)) {
        const char *name = expression->as.name.text;
        suggest_name(check,
                     complain(analysis, DIAGNOSTIC_UNKNOWN_NAME, expression->span,
                              "unknown name '%s'", name),
                     name);
    }
    size_t scope = check->scope.count;
    bool was_protected = analysis->is_protected;
    analysis->is_protected |= is_protected_call(expression);
    if (expression->kind == LUA_EXPRESSION_FUNCTION) {
        enter_scope(check, &expression->as.function->parameters);
    }
    lua_visit_expression_children(visitor, expression);
    analysis->is_protected = was_protected;
    check->scope.count = scope;
}

static void check_target(const struct lua_visitor *visitor, const struct lua_expression *target)
{
    const struct name_check *check = visitor->user;
    struct analysis *analysis = check->analysis;
    const struct lua_expression *root = indexed_root(target);
    const char *name = is_global(root) ? root->as.name.text : NULL;
    if (name && is_known(analysis, name) && (root == target || strcmp(name, "globals") != 0)) {
        const struct declaration *declaration = schema_find(analysis->schema, name);
        struct diagnostic *diagnostic =
            complain(analysis, DIAGNOSTIC_READ_ONLY, target->span, "cannot change the %s '%s'",
                     declaration ? declaration_kind_name(declaration->kind) : "built-in", name);
        if (declaration && declaration->kind == DECLARATION_COMPONENT) {
            diagnostic_hint(diagnostic, "an entity's component is 'entity.%s'", name);
        } else if (as_library(declaration)) {
            diagnostic_hint(diagnostic,
                            "a library is frozen once it has run; state lives in fields");
        }
    } else if (name && root == target) {
        struct diagnostic *diagnostic = complain(analysis, DIAGNOSTIC_READ_ONLY, target->span,
                                                 "cannot create the global '%s'", name);
        diagnostic_hint(diagnostic, "declare it with 'local'; lasting state lives in fields");
        struct suggestion suggestion = suggestion_start(diagnostic, name);
        for (size_t i = check->scope.count; i-- > 0;) {
            suggestion_offer(&suggestion, check->scope.items[i]->name);
        }
    } else {
        check_expression(visitor, target);
    }
}

static void check_unused(struct analysis *analysis, const lua_local_list *locals)
{
    for (size_t i = 0; i < locals->count; i++) {
        const struct lua_local *local = locals->items[i];
        if (!local->is_read && local->name[0] != '_' && local->attribute != LUA_ATTRIBUTE_CLOSE) {
            diagnostic_hint(diagnose(analysis->diagnostics, DIAGNOSTIC_UNUSED_LOCAL, local->span,
                                     "the local '%s' is never read", local->name),
                            "start its name with '_' if that is intended");
        }
    }
}

static void check_statement(const struct lua_visitor *visitor,
                            const struct lua_statement *statement)
{
    struct name_check *check = visitor->user;
    size_t scope = check->scope.count;
    switch (statement->kind) {
    case LUA_STATEMENT_ASSIGN:
    case LUA_STATEMENT_FUNCTION:
        for (size_t i = 0; i < statement->as.assign.targets.count; i++) {
            check_target(visitor, statement->as.assign.targets.items[i]);
        }
        for (size_t i = 0; i < statement->as.assign.values.count; i++) {
            check_expression(visitor, statement->as.assign.values.items[i]);
        }
        return;
    case LUA_STATEMENT_LOCAL:
    case LUA_STATEMENT_LOCAL_FUNCTION:
        lua_visit_statement_children(visitor, statement);
        check_unused(check->analysis, &statement->as.local.variables);
        enter_scope(check, &statement->as.local.variables);
        return;
    case LUA_STATEMENT_NUMERIC_FOR:
        ARRAY_PUSH(check->analysis->arena, &check->scope, statement->as.numeric_for.variable);
        break;
    case LUA_STATEMENT_GENERIC_FOR:
        enter_scope(check, &statement->as.generic_for.variables);
        break;
    default:
        break;
    }
    lua_visit_statement_children(visitor, statement);
    check->scope.count = scope;
}

static void check_block(const struct lua_visitor *visitor, const struct lua_block *block)
{
    struct name_check *check = visitor->user;
    size_t scope = check->scope.count;
    lua_visit_block_children(visitor, block);
    check->scope.count = scope;
}

void check_names(struct analysis *analysis, const struct lua_function *chunk)
{
    struct name_check check = {.analysis = analysis};
    struct lua_visitor visitor = {check_expression, check_statement, check_block, &check};
    enter_scope(&check, &chunk->parameters);
    check_block(&visitor, chunk->body);
}
