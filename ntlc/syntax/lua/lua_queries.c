#include "lua_queries.h"

#include "characters.h"

#include <string.h>

bool is_global(const struct lua_expression *expression)
{
    return expression->kind == LUA_EXPRESSION_NAME && !expression->as.name.local;
}

const struct lua_expression *without_parentheses(const struct lua_expression *expression)
{
    while (expression->kind == LUA_EXPRESSION_PARENTHESES) {
        expression = expression->as.inner;
    }
    return expression;
}

const struct lua_expression *initial_value(const struct lua_expression *expression)
{
    const struct lua_local *local =
        expression->kind == LUA_EXPRESSION_NAME ? expression->as.name.local : NULL;
    const struct lua_statement *statement = local ? local->declaration : NULL;
    if (!statement || statement->kind != LUA_STATEMENT_LOCAL) {
        return NULL;
    }
    size_t index = local->index - statement->as.local.variables.items[0]->index;
    return index < statement->as.local.values.count ? statement->as.local.values.items[index]
                                                    : NULL;
}

const struct lua_expression *indexed_object(const struct lua_expression *expression)
{
    switch (expression->kind) {
    case LUA_EXPRESSION_FIELD:
        return expression->as.field.object;
    case LUA_EXPRESSION_INDEX:
        return expression->as.index.object;
    default:
        return NULL;
    }
}

const struct lua_expression *indexed_root(const struct lua_expression *expression)
{
    const struct lua_expression *object = indexed_object(expression);
    return object ? indexed_root(object) : expression;
}

const char *constant_key(const struct lua_expression *expression)
{
    if (expression->kind == LUA_EXPRESSION_FIELD) {
        return expression->as.field.name.text;
    }
    const struct lua_expression *key = expression->as.index.key;
    bool is_name =
        key->kind == LUA_EXPRESSION_STRING && strlen(key->as.string.bytes) == key->as.string.length;
    return is_name ? key->as.string.bytes : NULL;
}

struct span key_span(const struct lua_expression *expression)
{
    return expression->kind == LUA_EXPRESSION_FIELD ? expression->as.field.name.span
                                                    : expression->as.index.key->span;
}

const struct lua_expression *argument_source(const struct lua_expression *call, size_t index)
{
    return index < call->as.call.arguments.count ? call->as.call.arguments.items[index] : NULL;
}

bool is_bitwise(enum lua_operator operation)
{
    return operation >= LUA_OPERATOR_BIT_OR && operation <= LUA_OPERATOR_SHIFT_RIGHT;
}

bool has_receiver(const struct lua_function *chunk)
{
    return chunk->parameters.count > 3 && strcmp(chunk->parameters.items[3]->name, "receiver") == 0;
}

bool is_handler_parameter(const struct lua_local *local)
{
    return local->is_implicit && !local->function->parent && !local->function->is_module;
}

bool is_module_global(const struct lua_expression *expression)
{
    if (expression->kind != LUA_EXPRESSION_FIELD) {
        return false;
    }
    const struct lua_expression *object = expression->as.field.object;
    return object->kind == LUA_EXPRESSION_NAME && object->span.start == object->span.end &&
           strcmp(object->as.name.text, "_ENV") == 0;
}

/* Whether it is that global, or a local that only stands for it. */
static bool stands_for(const struct lua_expression *expression, const char *name)
{
    while (initial_value(expression) && !expression->as.name.local->is_assigned) {
        expression = initial_value(expression);
    }
    if (expression->kind != LUA_EXPRESSION_FIELD) {
        return is_global(expression) && strcmp(expression->as.name.text, name) == 0;
    }
    const struct lua_expression *object = expression->as.field.object;
    bool is_in_globals =
        is_module_global(expression) ||
        (is_module_global(object) && strcmp(object->as.field.name.text, "_G") == 0);
    return is_in_globals && strcmp(expression->as.field.name.text, name) == 0;
}

struct requirement_search {
    struct arena *arena;
    struct lua_function *chunk;
};

static void find_requirement(const struct lua_visitor *visitor,
                             const struct lua_expression *expression)
{
    const struct requirement_search *search = visitor->user;
    const lua_expression_list *arguments = &expression->as.call.arguments;
    size_t count = expression->kind == LUA_EXPRESSION_CALL ? arguments->count : 0;
    if (count && arguments->items[count - 1]->kind == LUA_EXPRESSION_STRING) {
        const struct lua_expression *callee = expression->as.call.callee;
        if ((count == 1 && stands_for(callee, "require")) ||
            (count == 2 && stands_for(callee, "pcall") &&
             stands_for(arguments->items[0], "require") &&
             !is_among(arguments->items[1]->as.string.bytes, LUA_ABSENT_TABLES))) {
            ARRAY_PUSH(search->arena, &search->chunk->requirements, arguments->items[count - 1]);
        }
    }
    lua_visit_expression_children(visitor, expression);
}

void lua_find_requirements(struct arena *arena, struct lua_function *chunk)
{
    struct requirement_search search = {arena, chunk};
    lua_visit_block_children(&(struct lua_visitor){.expression = find_requirement, .user = &search},
                             chunk->body);
}

const struct lua_function *chunk_of(const struct lua_function *function)
{
    while (function->parent) {
        function = function->parent;
    }
    return function;
}
