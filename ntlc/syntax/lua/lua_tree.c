#include "lua_tree.h"

const char *lua_operator_text(enum lua_operator operation)
{
    static const char *const texts[] = {
        "or", "and", "<", ">", "<=", ">=", "~=", "==", "|",   "~", "&", "<<", ">>",
        "..", "+",   "-", "*", "/",  "//", "%",  "^",  "not", "#", "-", "~",
    };
    _Static_assert(COUNT_OF(texts) == LUA_OPERATOR_BIT_NOT + 1, "one text for each operator");
    return texts[operation];
}

bool lua_may_be_constant(const struct lua_expression *expression)
{
    switch (expression->kind) {
    case LUA_EXPRESSION_NIL:
    case LUA_EXPRESSION_TRUE:
    case LUA_EXPRESSION_FALSE:
    case LUA_EXPRESSION_INTEGER:
    case LUA_EXPRESSION_FLOAT:
    case LUA_EXPRESSION_STRING:
        return true;
    case LUA_EXPRESSION_NAME:
        return expression->as.name.local &&
               expression->as.name.local->attribute == LUA_ATTRIBUTE_CONST;
    case LUA_EXPRESSION_PARENTHESES:
        return lua_may_be_constant(expression->as.inner);
    case LUA_EXPRESSION_UNARY:
        return lua_may_be_constant(expression->as.unary.operand);
    case LUA_EXPRESSION_BINARY:
        return lua_may_be_constant(expression->as.binary.right) &&
               lua_may_be_constant(expression->as.binary.left);
    default:
        return false;
    }
}

bool lua_is_multivalued(const struct lua_expression *expression)
{
    return expression->kind == LUA_EXPRESSION_CALL ||
           expression->kind == LUA_EXPRESSION_METHOD_CALL ||
           expression->kind == LUA_EXPRESSION_VARARG;
}

static void visit_expression(const struct lua_visitor *visitor,
                             const struct lua_expression *expression)
{
    if (expression) {
        (visitor->expression ? visitor->expression : lua_visit_expression_children)(visitor,
                                                                                    expression);
    }
}

static void visit_expressions(const struct lua_visitor *visitor, const lua_expression_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        visit_expression(visitor, list->items[i]);
    }
}

static void visit_block(const struct lua_visitor *visitor, const struct lua_block *block)
{
    if (block) {
        (visitor->block ? visitor->block : lua_visit_block_children)(visitor, block);
    }
}

void lua_visit_expression_children(const struct lua_visitor *visitor,
                                   const struct lua_expression *expression)
{
    switch (expression->kind) {
    case LUA_EXPRESSION_FIELD:
        visit_expression(visitor, expression->as.field.object);
        break;
    case LUA_EXPRESSION_INDEX:
        visit_expression(visitor, expression->as.index.object);
        visit_expression(visitor, expression->as.index.key);
        break;
    case LUA_EXPRESSION_CALL:
    case LUA_EXPRESSION_METHOD_CALL:
        visit_expression(visitor, expression->as.call.callee);
        visit_expressions(visitor, &expression->as.call.arguments);
        break;
    case LUA_EXPRESSION_FUNCTION:
        visit_block(visitor, expression->as.function->body);
        break;
    case LUA_EXPRESSION_TABLE:
        for (size_t i = 0; i < expression->as.table.count; i++) {
            visit_expression(visitor, expression->as.table.items[i].key);
            visit_expression(visitor, expression->as.table.items[i].value);
        }
        break;
    case LUA_EXPRESSION_UNARY:
        visit_expression(visitor, expression->as.unary.operand);
        break;
    case LUA_EXPRESSION_BINARY:
        visit_expression(visitor, expression->as.binary.left);
        visit_expression(visitor, expression->as.binary.right);
        break;
    case LUA_EXPRESSION_PARENTHESES:
        visit_expression(visitor, expression->as.inner);
        break;
    default:
        break;
    }
}

void lua_visit_statement_children(const struct lua_visitor *visitor,
                                  const struct lua_statement *statement)
{
    switch (statement->kind) {
    case LUA_STATEMENT_LOCAL:
    case LUA_STATEMENT_LOCAL_FUNCTION:
        visit_expressions(visitor, &statement->as.local.values);
        break;
    case LUA_STATEMENT_ASSIGN:
    case LUA_STATEMENT_FUNCTION:
        visit_expressions(visitor, &statement->as.assign.targets);
        visit_expressions(visitor, &statement->as.assign.values);
        break;
    case LUA_STATEMENT_CALL:
        visit_expression(visitor, statement->as.call);
        break;
    case LUA_STATEMENT_DO:
        visit_block(visitor, statement->as.block);
        break;
    case LUA_STATEMENT_IF:
        for (size_t i = 0; i < statement->as.conditional.branches.count; i++) {
            visit_expression(visitor, statement->as.conditional.branches.items[i].condition);
            visit_block(visitor, statement->as.conditional.branches.items[i].body);
        }
        visit_block(visitor, statement->as.conditional.otherwise);
        break;
    case LUA_STATEMENT_WHILE:
        visit_expression(visitor, statement->as.loop.condition);
        visit_block(visitor, statement->as.loop.body);
        break;
    case LUA_STATEMENT_REPEAT:
        visit_block(visitor, statement->as.loop.body);
        visit_expression(visitor, statement->as.loop.condition);
        break;
    case LUA_STATEMENT_NUMERIC_FOR:
        visit_expression(visitor, statement->as.numeric_for.start);
        visit_expression(visitor, statement->as.numeric_for.limit);
        visit_expression(visitor, statement->as.numeric_for.step);
        visit_block(visitor, statement->as.numeric_for.body);
        break;
    case LUA_STATEMENT_GENERIC_FOR:
        visit_expressions(visitor, &statement->as.generic_for.values);
        visit_block(visitor, statement->as.generic_for.body);
        break;
    case LUA_STATEMENT_RETURN:
        visit_expressions(visitor, &statement->as.results);
        break;
    case LUA_STATEMENT_BREAK:
    case LUA_STATEMENT_GOTO:
    case LUA_STATEMENT_LABEL:
        break;
    }
}

void lua_visit_block_children(const struct lua_visitor *visitor, const struct lua_block *block)
{
    for (size_t i = 0; i < block->statements.count; i++) {
        (visitor->statement ? visitor->statement
                            : lua_visit_statement_children)(visitor, block->statements.items[i]);
    }
}
