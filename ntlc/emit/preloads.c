/* A body is followed in written order, up to the first thing that could run other code or jump
 * back. Until then it holds no table with a metatable, so only its own assignments change fields.
 */
#include "preloads.h"

#include "characters.h"
#include "lua_queries.h"

#include <string.h>

enum {
    /* self and msg, which `entity` follows. */
    RECORD_COUNT = 2,
    /* Lua allows 200 locals, and a body that comes near needs them all for itself. */
    MANY_LOCALS = 150,
    /* Locals that each name the one before twice would take for ever to follow. */
    MOST_NODES = 64
};

struct finder {
    struct lua_visitor visitor;
    struct arena *arena;
    const struct schema *schema;
    const struct handler *handler;
    struct preloads result;
    size_t uses[RECORD_COUNT]; /* Other than by a preloaded read. */
    bool has_results;          /* Some `return` of the body's own has values. */
    unsigned depth;            /* Of functions. */
    bool has_stopped;
    struct map assigned; /* The keys so far, whatever they were keys of. */
    /* An operand whose name Lua would put in an error, were it a number. */
    const struct lua_expression *blamed;
};

/* Zero for self, one for msg, and RECORD_COUNT for anything else. */
static size_t record_number(const struct finder *finder, const struct lua_expression *expression)
{
    size_t number = expression->kind == LUA_EXPRESSION_NAME ? 0 : RECORD_COUNT;
    while (number < RECORD_COUNT &&
           expression->as.name.local != finder->handler->chunk->parameters.items[number]) {
        number++;
    }
    return number;
}

static bool is_number(const struct type *type)
{
    return type_is_integer(type) || type->kind == TYPE_ENUM || type->kind == TYPE_FLOAT ||
           type->kind == TYPE_DOUBLE;
}

/* Returns false if there are too many. */
static bool add_parameter(struct finder *finder, const char *name)
{
    string_list *parameters = &finder->result.parameters;
    for (size_t i = 0; i < parameters->count; i++) {
        if (strcmp(parameters->items[i], name) == 0) {
            return true;
        }
    }
    if (parameters->count == MAX_PRELOADS) {
        return false;
    }
    ARRAY_PUSH(finder->arena, parameters, name);
    return true;
}

/* Whether it is `self.X` or `msg.X` for a number X, on one line. */
static bool is_number_field(const struct finder *finder, const struct lua_expression *access)
{
    size_t number = access->kind == LUA_EXPRESSION_FIELD
                        ? record_number(finder, access->as.field.object)
                        : RECORD_COUNT;
    if (number == RECORD_COUNT || access->as.field.object->as.name.local->is_assigned) {
        return false;
    }
    const struct field *field =
        record_find_field(number == 0 ? finder->handler->component : finder->handler->message,
                          access->as.field.name.text);
    struct span span = access->span;
    return field && is_number(field->type) &&
           !memchr(span.source->text + span.start, '\n', span.end - span.start);
}

static bool preload(struct finder *finder, const struct lua_expression *read)
{
    const char *name = read->as.field.name.text;
    if (finder->has_stopped || read == finder->blamed || !is_number_field(finder, read) ||
        map_get(&finder->assigned, name)) {
        return false;
    }
    const struct lua_local *local = read->as.field.object->as.name.local;
    const char *parameter = arena_format(finder->arena, "__ntl_%s_%s", local->name, name);
    if (!add_parameter(finder, parameter)) {
        return false;
    }
    ARRAY_PUSH(finder->arena, &finder->result.reads, (struct preloaded_read){read, parameter});
    return true;
}

static const char *global_name(const struct lua_expression *expression)
{
    return is_global(expression) ? expression->as.name.text : "";
}

/* Whether a call of it only computes a value. */
static bool is_harmless(const struct finder *finder, const struct lua_expression *callee)
{
    if (callee->kind == LUA_EXPRESSION_FIELD) {
        return strcmp(global_name(callee->as.field.object), "math") == 0;
    }
    return is_among(global_name(callee), "vec2 vec3 vec4 ") ||
           as_record(schema_find(finder->schema, global_name(callee)));
}

/* The first operand, if a number could be wrong there. */
static const struct lua_expression *blamed_by(const struct finder *finder,
                                              const struct lua_expression *expression)
{
    switch (expression->kind) {
    case LUA_EXPRESSION_FIELD:
    case LUA_EXPRESSION_INDEX:
        return indexed_object(expression);
    case LUA_EXPRESSION_CALL:
    case LUA_EXPRESSION_METHOD_CALL:
        return expression->as.call.callee;
    case LUA_EXPRESSION_UNARY:
        return expression->as.unary.operation == LUA_OPERATOR_NEGATE ? NULL
                                                                     : expression->as.unary.operand;
    case LUA_EXPRESSION_PARENTHESES:
        return expression == finder->blamed ? expression->as.inner : NULL;
    default:
        return NULL;
    }
}

static void visit_expression(const struct lua_visitor *visitor,
                             const struct lua_expression *expression)
{
    struct finder *finder = visitor->user;
    if (expression->kind == LUA_EXPRESSION_FIELD && preload(finder, expression)) {
        return;
    }
    if (expression->kind == LUA_EXPRESSION_BINARY) {
        const struct lua_expression *operands[] = {expression->as.binary.left,
                                                   expression->as.binary.right};
        /* An `and` or an `or` hands on one of its operands. */
        enum lua_operator operation = expression->as.binary.operation;
        bool blames = is_bitwise(operation) ||
                      (operation <= LUA_OPERATOR_AND && expression == finder->blamed);
        for (size_t i = 0; i < COUNT_OF(operands); i++) {
            finder->blamed = blames ? operands[i] : NULL;
            visit_expression(visitor, operands[i]);
        }
        return;
    }
    size_t number = record_number(finder, expression);
    if (number < RECORD_COUNT) {
        finder->uses[number]++;
    }
    const struct declaration *named = schema_find(finder->schema, global_name(expression));
    finder->has_stopped |= expression->kind == LUA_EXPRESSION_FUNCTION || expression->module ||
                           (named && named->kind == DECLARATION_LIBRARY);
    finder->blamed = blamed_by(finder, expression);
    finder->depth += expression->kind == LUA_EXPRESSION_FUNCTION;
    lua_visit_expression_children(visitor, expression);
    finder->depth -= expression->kind == LUA_EXPRESSION_FUNCTION;
    finder->has_stopped |= expression->kind == LUA_EXPRESSION_METHOD_CALL ||
                           (expression->kind == LUA_EXPRESSION_CALL &&
                            !is_harmless(finder, expression->as.call.callee));
}

/* Lua works out the targets' objects and all the values before it assigns any. */
static void visit_assignment(struct finder *finder, const struct lua_statement *statement)
{
    const lua_expression_list *targets = &statement->as.assign.targets;
    const lua_expression_list *values = &statement->as.assign.values;
    for (size_t i = 0; i < targets->count; i++) {
        finder->blamed = targets->items[i]; /* It is no read. */
        visit_expression(&finder->visitor, targets->items[i]);
    }
    for (size_t i = 0; i < values->count; i++) {
        visit_expression(&finder->visitor, values->items[i]);
    }
    for (size_t i = 0; i < targets->count; i++) {
        const struct lua_expression *target = targets->items[i];
        if (target->kind == LUA_EXPRESSION_FIELD) {
            map_put(finder->arena, &finder->assigned, target->as.field.name.text, finder);
        }
        finder->has_stopped |= target->kind == LUA_EXPRESSION_INDEX;
    }
}

static void visit_statement(const struct lua_visitor *visitor,
                            const struct lua_statement *statement)
{
    struct finder *finder = visitor->user;
    switch (statement->kind) {
    case LUA_STATEMENT_ASSIGN:
        visit_assignment(finder, statement);
        return;
    case LUA_STATEMENT_RETURN:
        finder->has_results |= !finder->depth && statement->as.results.count;
        break;
    case LUA_STATEMENT_LOCAL:
    case LUA_STATEMENT_CALL:
    case LUA_STATEMENT_DO:
    case LUA_STATEMENT_IF:
        break;
    default:
        finder->has_stopped = true;
        break;
    }
    lua_visit_statement_children(visitor, statement);
}

static bool is_preloaded(const struct finder *finder, const struct lua_expression *expression)
{
    for (size_t i = finder->result.reads.count; i--;) {
        if (finder->result.reads.items[i].expression == expression) {
            return true;
        }
    }
    return false;
}

/* Whether it gives a number without fail, and reads no field. It looks at up to `*nodes`. */
static bool is_plain_number(const struct finder *finder, const struct lua_expression *expression,
                            unsigned *nodes)
{
    if (*nodes == 0) {
        return false;
    }
    --*nodes;
    switch (expression->kind) {
    case LUA_EXPRESSION_INTEGER:
    case LUA_EXPRESSION_FLOAT:
        return true;
    case LUA_EXPRESSION_FIELD:
        return is_preloaded(finder, expression);
    case LUA_EXPRESSION_NAME: {
        const struct constant *constant =
            as_constant(schema_find(finder->schema, global_name(expression)));
        const struct lua_expression *value = initial_value(expression);
        return constant ? is_number(constant->value->type)
                        : value && !expression->as.name.local->is_assigned &&
                              is_plain_number(finder, value, nodes);
    }
    case LUA_EXPRESSION_PARENTHESES:
        return is_plain_number(finder, expression->as.inner, nodes);
    case LUA_EXPRESSION_UNARY:
        return expression->as.unary.operation == LUA_OPERATOR_NEGATE &&
               is_plain_number(finder, expression->as.unary.operand, nodes);
    case LUA_EXPRESSION_BINARY: {
        enum lua_operator operation = expression->as.binary.operation;
        return operation >= LUA_OPERATOR_ADD && operation <= LUA_OPERATOR_DIVIDE &&
               is_plain_number(finder, expression->as.binary.left, nodes) &&
               is_plain_number(finder, expression->as.binary.right, nodes);
    }
    default:
        return false;
    }
}

static bool is_number_store(const struct finder *finder, const struct lua_statement *statement)
{
    if (statement->kind != LUA_STATEMENT_ASSIGN || statement->as.assign.targets.count != 1 ||
        statement->as.assign.values.count != 1) {
        return false;
    }
    const struct lua_expression *target = statement->as.assign.targets.items[0];
    return is_number_field(finder, target) &&
           (record_number(finder, target->as.field.object) == 0 ||
            finder->handler->message->declaration.index >= BUILTIN_MESSAGE_COUNT);
}

static void find_returned_stores(struct finder *finder)
{
    const struct lua_function *chunk = finder->handler->chunk;
    bool may_return = !finder->has_results && chunk->locals.count <= MANY_LOCALS;
    for (size_t i = 0; i < chunk->locals.count; i++) {
        may_return &= chunk->locals.items[i]->attribute != LUA_ATTRIBUTE_CLOSE;
    }
    const lua_statement_list *statements = &chunk->body->statements;
    size_t first = statements->count;
    while (may_return && first > 0 && statements->count - first < MAX_RETURNED_STORES &&
           is_number_store(finder, statements->items[first - 1])) {
        unsigned nodes = MOST_NODES;
        may_return =
            is_plain_number(finder, statements->items[--first]->as.assign.values.items[0], &nodes);
    }
    for (size_t i = first; i < statements->count; i++) {
        const struct lua_statement *statement = statements->items[i];
        const struct lua_expression *target = statement->as.assign.targets.items[0];
        const char *parameter =
            arena_format(finder->arena, "__ntl_result%zu_%u_%s_%s", i - first,
                         (unsigned)span_line(span_after(statement->span)),
                         target->as.field.object->as.name.text, target->as.field.name.text);
        ARRAY_PUSH(finder->arena, &finder->result.parameters, parameter);
        ARRAY_PUSH(finder->arena, &finder->result.stores,
                   (struct returned_store){statement, parameter});
        finder->uses[record_number(finder, target->as.field.object)]--;
    }
}

struct preloads find_preloads(struct arena *arena, const struct schema *schema,
                              const struct handler *handler)
{
    const struct lua_function *chunk = handler->chunk;
    struct finder finder = {
        .visitor = {visit_expression, visit_statement, NULL, &finder},
        .arena = arena,
        .schema = schema,
        .handler = handler,
        .has_stopped = chunk->locals.count > MANY_LOCALS,
    };
    lua_visit_block_children(&finder.visitor, chunk->body);
    find_returned_stores(&finder);
    string_list parameters = {0};
    for (size_t i = 0; i < chunk->parameters.count; i++) {
        const struct lua_local *local = chunk->parameters.items[i];
        if (i < RECORD_COUNT ? finder.uses[i] > 0 : local->is_read || local->is_assigned) {
            ARRAY_PUSH(arena, &parameters, local->name);
        }
    }
    for (size_t i = 0; i < finder.result.parameters.count; i++) {
        ARRAY_PUSH(arena, &parameters, finder.result.parameters.items[i]);
    }
    finder.result.parameters = parameters;
    return finder.result;
}
