/* Work is added up along each path, and paid for in installments, so that a branch which is not
 * taken costs next to nothing. */
#include "lua_steps.h"

enum {
    /* A field, an index or a call takes the VM many times as long as an operator does. */
    ACCESS_WORK = 4,
    WORK_PER_STEP = 32,
    /* Large enough that paying takes little of the time. */
    INSTALLMENT = 4 * WORK_PER_STEP,
};

struct path {
    uint32_t work;  /* Since the last payment. */
    bool may_recur; /* Code that runs once for each delivery is paid for by the delivery. */
};

static void follow_block(struct path *path, const struct lua_block *block);

/* The turn, the call or the jump has a step of its own. */
static uint32_t further_steps(uint32_t work)
{
    return work < WORK_PER_STEP ? 0 : work / WORK_PER_STEP - 1;
}

static void follow_body(struct lua_block *body, uint32_t work)
{
    struct path path = {work, .may_recur = true};
    follow_block(&path, body);
    body->steps = further_steps(path.work);
}

static void add_expression(const struct lua_visitor *visitor,
                           const struct lua_expression *expression)
{
    uint32_t *work = visitor->user;
    switch (expression->kind) {
    case LUA_EXPRESSION_FUNCTION:
        follow_body(expression->as.function->body, 0);
        *work += ACCESS_WORK;
        return;
    case LUA_EXPRESSION_FIELD:
    case LUA_EXPRESSION_INDEX:
    case LUA_EXPRESSION_CALL:
    case LUA_EXPRESSION_METHOD_CALL:
        *work += ACCESS_WORK;
        break;
    default:
        *work += 1;
    }
    lua_visit_expression_children(visitor, expression);
}

static void skip_block(const struct lua_visitor *visitor, const struct lua_block *block)
{
    (void)visitor;
    (void)block;
}

static uint32_t work_of_expression(const struct lua_expression *expression)
{
    uint32_t work = 0;
    add_expression(&(struct lua_visitor){.expression = add_expression, .user = &work}, expression);
    return work;
}

/* Without the statement's blocks. */
static uint32_t work_of_statement(const struct lua_statement *statement)
{
    uint32_t work = 0;
    struct lua_visitor visitor = {.expression = add_expression, .block = skip_block, .user = &work};
    lua_visit_statement_children(&visitor, statement);
    return work;
}

/* The path goes on with the most that any branch leaves unpaid. */
static void follow_branches(struct path *path, const struct lua_statement *statement)
{
    uint32_t most = 0;
    for (size_t i = 0; i < statement->as.conditional.branches.count; i++) {
        const struct lua_branch *branch = &statement->as.conditional.branches.items[i];
        path->work += work_of_expression(branch->condition);
        struct path taken = *path;
        follow_block(&taken, branch->body);
        most = taken.work > most ? taken.work : most;
    }
    if (statement->as.conditional.otherwise) {
        follow_block(path, statement->as.conditional.otherwise);
    }
    path->work = most > path->work ? most : path->work;
}

static void follow_statement(struct path *path, struct lua_statement *statement)
{
    switch (statement->kind) {
    case LUA_STATEMENT_LABEL:
        path->may_recur = true;
        return;
    case LUA_STATEMENT_DO:
        follow_block(path, statement->as.block);
        return;
    case LUA_STATEMENT_IF:
        follow_branches(path, statement);
        return;
    case LUA_STATEMENT_WHILE:
    case LUA_STATEMENT_REPEAT:
        follow_body(statement->as.loop.body, work_of_statement(statement));
        return;
    case LUA_STATEMENT_NUMERIC_FOR:
        follow_body(statement->as.numeric_for.body, 0);
        break;
    case LUA_STATEMENT_GENERIC_FOR:
        follow_body(statement->as.generic_for.body, 0);
        break;
    default:
        break;
    }
    path->work += work_of_statement(statement);
    bool leaves = statement->kind == LUA_STATEMENT_GOTO || statement->kind == LUA_STATEMENT_RETURN;
    if (!path->may_recur) {
        path->work = 0;
    } else if (leaves || path->work >= INSTALLMENT) {
        statement->steps = leaves ? further_steps(path->work) : path->work / WORK_PER_STEP;
        path->work = 0;
    }
}

static void follow_block(struct path *path, const struct lua_block *block)
{
    for (size_t i = 0; i < block->statements.count; i++) {
        follow_statement(path, block->statements.items[i]);
    }
}

void lua_assign_steps(struct lua_function *chunk)
{
    follow_block(&(struct path){0}, chunk->body);
}
