#include "names.h"

#include "characters.h"
#include "lookups.h"
#include "lua_syntax.h"
#include "mod_names.h"
#include "queries.h"
#include "reports.h"
#include "searches.h"

#include <string.h>

struct name_check {
    struct checker *checker;
    const struct lua_function *chunk;
    const struct handler *handler; /* Or NULL. */
    lua_local_list scope;
    const struct lua_expression *user; /* Of the expression at hand; NULL for a statement. */
    bool is_user_kept;                 /* For a statement: whether it keeps its values. */
};

static const struct {
    const char *name;
    const char *hint;
} absent_names[] = {
    {"io", "bodies have no files; ask the host through a .function or an emitted message"},
    {"os", "bodies have no 'os'; the world's clock is now()"},
    {"load", "bodies cannot load code"},
    {"dofile", "shared code goes in a .library, or in a module for 'require'"},
    {"debug", "bodies have no 'debug'"},
    {"coroutine", "bodies have no coroutines; a handler can wait(seconds) or await(Message)"},
    {"sleep", "a handler pauses with wait(seconds)"},
    {"_G", "bodies have no globals; state lives in fields"},
    {"unpack", "Lua 5.4 spells it 'table.unpack'"},
    {"null", "Lua spells it 'nil'"},
    {"NULL", "Lua spells it 'nil'"},
    {"this", "the handler's component is 'self'"},
    {"message", "the message being handled is 'msg'"},
    {"self", "only a handler has 'self'; pass it as an argument"},
    {"msg", "only a handler has 'msg'; pass it as an argument"},
    {"entity", "only a handler has 'entity'; pass it as an argument"},
    {"receiver", "only a handler with '.on' has 'receiver'"},
    {"tick", "only a .test has 'tick'; pass it as an argument"},
    {"emitted", "only a .test has 'emitted'; pass it as an argument"},
};

static void explain_absence(struct diagnostic *diagnostic, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(absent_names); i++) {
        if (strcmp(name, absent_names[i].name) == 0) {
            diagnostic_hint(diagnostic, "%s", absent_names[i].hint);
        }
    }
}

bool check_absent_name(struct checker *checker, const struct lua_expression *expression)
{
    const struct lua_expression *origin = expression;
    while (initial_value(origin) && !origin->as.name.local->is_assigned) {
        origin = initial_value(origin);
    }
    const char *name = is_module_global(origin) ? origin->as.field.name.text
                       : is_global(origin)      ? origin->as.name.text
                                                : NULL;
    if (!name || (is_global(origin) && schema_find(checker->schema, name))) {
        return false;
    }
    if (is_wanted_at_run_time(checker)) {
        explain_absence(diagnose_here(checker, DIAGNOSTIC_UNKNOWN_NAME, expression->span,
                                      "unknown name '%s'", name),
                        name);
    }
    return true;
}

bool is_known_name(const struct checker *checker, const char *name)
{
    const struct declaration *declaration = schema_find(checker->schema, name);
    return (declaration && declaration->kind != DECLARATION_VIEW) || strcmp(name, "globals") == 0 ||
           builtin_find(SCOPE_GLOBAL, name) ||
           (checker->is_in_test && builtin_find(SCOPE_TEST, name));
}

/* `Points` for `self.Points`, and `dt` for `msg.Dt`. */
static void suggest_fields(const struct name_check *check, struct diagnostic *diagnostic,
                           const char *name)
{
    const lua_local_list *parameters = &check->chunk->parameters;
    for (size_t i = 0; check->handler && i < parameters->count; i++) {
        const struct type *type = handler_parameter(check->handler, i).referent;
        for (size_t j = 0; type && j < type->record->fields.count; j++) {
            const char *field = type->record->fields.items[j]->declaration.name;
            if (ascii_lower(field[0]) == ascii_lower(name[0]) && strcmp(field + 1, name + 1) == 0) {
                diagnostic_hint(diagnostic, "did you mean '%s.%s'?", parameters->items[i]->name,
                                field);
            }
        }
    }
}

/* One word after `//`. */
static bool looks_like_comment(struct span span)
{
    const char *text = span.source->text;
    uint32_t end = span.start;
    while (end > 0 && text[end - 1] == ' ') {
        end--;
    }
    return end >= 2 && starts_with(text + end - 2, "//") && strspn(text + span.end, ".:[(") == 0;
}

static void suggest_name(const struct name_check *check, struct diagnostic *diagnostic,
                         const char *name)
{
    const struct schema *schema = check->checker->schema;
    struct suggestion suggestion = suggestion_start(diagnostic, name);
    /* A comment of one word reads as a division, and only a local or a constant is a divisor. */
    bool may_be_comment = looks_like_comment(diagnostic->span);
    for (size_t i = check->scope.count; i-- > 0;) {
        suggestion_offer(&suggestion, check->scope.items[i]->name);
    }
    OFFER_ALL(&suggestion, schema->constants)
    if (may_be_comment && !diagnostic->hint) {
        diagnostic->hint = LUA_COMMENT_HINT;
        suggestion.is_wanted = false;
    }
    OFFER_ALL(&suggestion, schema->components)
    OFFER_ALL(&suggestion, schema->messages)
    OFFER_ALL(&suggestion, schema->prototypes)
    OFFER_ALL(&suggestion, schema->enums)
    OFFER_ALL(&suggestion, schema->structs)
    for (size_t i = schema->module_count; suggestion.is_wanted && i < schema->libraries.count;
         i++) {
        suggestion_offer(&suggestion, schema->libraries.items[i]->declaration.name);
    }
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
    if (suggestion.is_wanted) {
        suggest_fields(check, diagnostic, name);
    }
    explain_absence(diagnostic, name);
}

static bool is_protected_call(const struct schema *schema, const struct lua_expression *call)
{
    const struct lua_expression *callee =
        call->kind == LUA_EXPRESSION_CALL ? call->as.call.callee : NULL;
    return callee && is_global(callee) && is_among(callee->as.name.text, "pcall xpcall ") &&
           !schema_find(schema, callee->as.name.text);
}

static void enter_scope(struct name_check *check, const lua_local_list *locals)
{
    for (size_t i = 0; i < locals->count; i++) {
        ARRAY_PUSH(check->checker->arena, &check->scope, locals->items[i]);
    }
}

static void check_constructor(struct checker *checker, const struct lua_expression *call,
                              const lua_item_list *items)
{
    const struct record *record =
        as_record(schema_find(checker->schema, call->as.call.callee->as.name.text));
    for (size_t i = 0; i < items->count; i++) {
        if (items->items[i].kind == LUA_ITEM_NAMED) {
            find_field(checker, record, items->items[i].name.text, items->items[i].name.span);
        }
    }
}

static void search_expression(const struct lua_visitor *visitor,
                              const struct lua_expression *expression);

/* Checks an expression, and gives its type if it is a path from a global or from a handler's
 * parameter, such as `entity.Health.Points`. */
static struct value_type check_path(const struct lua_visitor *visitor,
                                    const struct lua_expression *expression)
{
    const struct name_check *check = visitor->user;
    struct checker *checker = check->checker;
    if (expression->kind == LUA_EXPRESSION_FIELD) {
        struct value_type object = check_path(visitor, expression->as.field.object);
        const char *name = expression->as.field.name.text;
        const struct declaration *member = declared_member(checker->schema, object, name);
        /* Members of `math` and its like are checked with types, since this code may only run as a
         * library loads. */
        if (object.kinds != IS_TABLE || scope_of(object) == SCOPE_GLOBAL ||
            scope_of(object) == SCOPE_FAMILY) {
            check_named_member(checker, object, name, key_span(expression));
        }
        return type_of_declared(object, member);
    }
    search_expression(visitor, expression);
    if (is_global(expression) && is_known_name(checker, expression->as.name.text)) {
        return lenient_global(checker->findings->lenient, expression->as.name.text);
    }
    const struct lua_local *local =
        expression->kind == LUA_EXPRESSION_NAME ? expression->as.name.local : NULL;
    bool is_given = check->handler && local && is_handler_parameter(local) && !local->is_assigned;
    return is_given ? handler_parameter(check->handler, local->index) : type_of_kinds(IS_UNKNOWN);
}

static void check_method_call(const struct lua_visitor *visitor, const struct lua_expression *call)
{
    const struct name_check *check = visitor->user;
    find_method(check->checker, check_path(visitor, call->as.call.callee), call);
    for (size_t i = 0; i < call->as.call.arguments.count; i++) {
        search_expression(visitor, call->as.call.arguments.items[i]);
    }
}

static bool is_argument(const struct lua_expression *user, const struct lua_expression *expression)
{
    return user &&
           (user->kind == LUA_EXPRESSION_CALL || user->kind == LUA_EXPRESSION_METHOD_CALL) &&
           user->as.call.callee != expression;
}

/* Whether the expression at hand is passed, returned or stored as it is. */
static bool is_kept(const struct name_check *check, const struct lua_expression *expression)
{
    const struct lua_expression *user = check->user;
    if (user && user->kind == LUA_EXPRESSION_BINARY) {
        return check->is_user_kept && (user->as.binary.operation == LUA_OPERATOR_OR ||
                                       (user->as.binary.operation == LUA_OPERATOR_AND &&
                                        user->as.binary.right == expression));
    }
    return !user || user->kind == LUA_EXPRESSION_PARENTHESES
               ? check->is_user_kept
               : is_argument(user, expression) || user->kind == LUA_EXPRESSION_TABLE;
}

/* `Transform.Position` names a field where it is kept. Anywhere else, it is a slip for
 * `entity.Transform.Position`. */
static bool names_field(const struct name_check *check, const struct lua_expression *expression)
{
    struct checker *checker = check->checker;
    const struct lua_expression *object = expression->as.field.object;
    if (!is_global(object) || !schema_find_component(checker->schema, object->as.name.text) ||
        !is_kept(check, expression)) {
        return false;
    }
    check_visible(checker->diagnostics, schema_find(checker->schema, object->as.name.text),
                  object->span);
    return (is_argument(check->user, expression) &&
            check_unsearchable(checker, check->user, expression)) ||
           check_field_name(checker,
                            lenient_global(checker->findings->lenient, object->as.name.text),
                            expression->as.field.name.text, key_span(expression));
}

static void search_parts(const struct lua_visitor *visitor, const struct lua_expression *expression)
{
    struct name_check *check = visitor->user;
    struct checker *checker = check->checker;
    if (expression->kind == LUA_EXPRESSION_FIELD) {
        check_path(visitor, expression);
        return;
    }
    if (expression->kind == LUA_EXPRESSION_METHOD_CALL) {
        check_method_call(visitor, expression);
        return;
    }
    const struct lua_expression *table = constructor_table(checker->schema, expression);
    if (table) {
        check_constructor(checker, expression, &table->as.table);
    }
    if (is_global(expression) && checker->schema->mods.count > 0) {
        check_visible(checker->diagnostics, schema_find(checker->schema, expression->as.name.text),
                      expression->span);
    }
    if (is_global(expression) && !is_known_name(checker, expression->as.name.text) &&
        !is_absent_standard_name(expression->as.name.text) &&
        !schema_may_have_lost(checker->schema, expression->as.name.text)) {
        const char *name = expression->as.name.text;
        suggest_name(check,
                     diagnose_here(checker, DIAGNOSTIC_UNKNOWN_NAME, expression->span,
                                   "unknown name '%s'", name),
                     name);
    }
    size_t scope = check->scope.count;
    uint8_t exemptions = checker->frame.entry.exemptions;
    checker->frame.entry.exemptions |=
        is_protected_call(checker->schema, expression) ? IN_PCALL : 0;
    if (expression->kind == LUA_EXPRESSION_FUNCTION) {
        enter_scope(check, &expression->as.function->parameters);
    }
    lua_visit_expression_children(visitor, expression);
    checker->frame.entry.exemptions = exemptions;
    check->scope.count = scope;
}

static void search_expression(const struct lua_visitor *visitor,
                              const struct lua_expression *expression)
{
    struct name_check *check = visitor->user;
    if (expression->kind != LUA_EXPRESSION_FIELD || !names_field(check, expression)) {
        const struct lua_expression *user = check->user;
        bool is_user_kept = check->is_user_kept;
        check->is_user_kept = is_kept(check, expression);
        check->user = expression;
        search_parts(visitor, expression);
        check->user = user;
        check->is_user_kept = is_user_kept;
    }
}

static void check_target(const struct lua_visitor *visitor, const struct lua_expression *target)
{
    const struct name_check *check = visitor->user;
    struct checker *checker = check->checker;
    const struct lua_expression *root = indexed_root(target);
    const char *name = is_global(root) ? root->as.name.text : NULL;
    if (name && is_known_name(checker, name) && (root == target || strcmp(name, "globals") != 0)) {
        const struct declaration *declaration = schema_find(checker->schema, name);
        struct diagnostic *diagnostic = diagnose_here(
            checker, DIAGNOSTIC_READ_ONLY, target->span, "cannot change the %s '%s'",
            declaration ? declaration_kind_name(declaration->kind) : "built-in", name);
        if (declaration && declaration->kind == DECLARATION_COMPONENT) {
            diagnostic_hint(diagnostic, "an entity's component is 'entity.%s'", name);
        } else if (as_library(declaration)) {
            diagnostic_hint(diagnostic,
                            "a library is frozen once it has run; state lives in fields");
        }
    } else if (name && root == target) {
        struct diagnostic *diagnostic = diagnose_here(checker, DIAGNOSTIC_READ_ONLY, target->span,
                                                      "cannot create the global '%s'", name);
        diagnostic_hint(diagnostic, "declare it with 'local'; lasting state lives in fields");
        struct suggestion suggestion = suggestion_start(diagnostic, name);
        for (size_t i = check->scope.count; i-- > 0;) {
            suggestion_offer(&suggestion, check->scope.items[i]->name);
        }
        if (suggestion.is_wanted) {
            suggest_fields(check, diagnostic, name);
        }
    } else {
        search_expression(visitor, target);
    }
}

static void check_unused(struct checker *checker, const lua_local_list *locals)
{
    for (size_t i = 0; i < locals->count; i++) {
        const struct lua_local *local = locals->items[i];
        if (!local->is_read && local->name[0] != '_' && local->attribute != LUA_ATTRIBUTE_CLOSE) {
            diagnostic_hint(diagnose(checker->diagnostics, DIAGNOSTIC_UNUSED_LOCAL, local->span,
                                     "the local '%s' is never read", local->name),
                            "start its name with '_' if that is intended");
        }
    }
}

static void search_statement(const struct lua_visitor *visitor,
                             const struct lua_statement *statement)
{
    struct name_check *check = visitor->user;
    size_t scope = check->scope.count;
    check->user = NULL;
    check->is_user_kept = statement->kind == LUA_STATEMENT_ASSIGN ||
                          statement->kind == LUA_STATEMENT_LOCAL ||
                          statement->kind == LUA_STATEMENT_RETURN;
    switch (statement->kind) {
    case LUA_STATEMENT_ASSIGN:
    case LUA_STATEMENT_FUNCTION:
        for (size_t i = 0; i < statement->as.assign.targets.count; i++) {
            check_target(visitor, statement->as.assign.targets.items[i]);
        }
        for (size_t i = 0; i < statement->as.assign.values.count; i++) {
            search_expression(visitor, statement->as.assign.values.items[i]);
        }
        return;
    case LUA_STATEMENT_LOCAL:
    case LUA_STATEMENT_LOCAL_FUNCTION:
        lua_visit_statement_children(visitor, statement);
        check_unused(check->checker, &statement->as.local.variables);
        enter_scope(check, &statement->as.local.variables);
        return;
    case LUA_STATEMENT_NUMERIC_FOR:
        ARRAY_PUSH(check->checker->arena, &check->scope, statement->as.numeric_for.variable);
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

static void search_block(const struct lua_visitor *visitor, const struct lua_block *block)
{
    struct name_check *check = visitor->user;
    size_t scope = check->scope.count;
    lua_visit_block_children(visitor, block);
    check->is_user_kept = false;
    check->scope.count = scope;
}

void check_names(struct checker *checker, const struct lua_function *chunk,
                 const struct handler *handler)
{
    struct name_check check = {checker, chunk, .handler = handler};
    struct lua_visitor visitor = {search_expression, search_statement, search_block, &check};
    enter_scope(&check, &chunk->parameters);
    search_block(&visitor, chunk->body);
}
