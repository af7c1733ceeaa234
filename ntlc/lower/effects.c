/* What a piece of Lua may change, judged by its calls before it is lowered. */
#include "lowering.h"

/* Past this many calls of Lua functions, recursive ones too, the answer is "anything". */
enum {
    MAX_CALLS_FOLLOWED = 32
};

struct search {
    const struct instance *instance;
    bool is_for_hierarchy; /* Changes to variables and fields do not count. */
    size_t calls_followed;
    bool is_found;
    bool lists_children;
};

static bool builtin_counts(const struct search *search, enum builtin_id id)
{
    switch (id) {
    case BUILTIN_INSERT:
    case BUILTIN_REMOVE_ITEM:
    case BUILTIN_DESTROY:
        return !search->is_for_hierarchy;
    /* All but the last two run handlers, which may do anything. */
    case BUILTIN_BROADCAST:
    case BUILTIN_SPAWN:
    case BUILTIN_SEND:
    case BUILTIN_ADD:
    case BUILTIN_REMOVE:
    case BUILTIN_ATTACH:
    case BUILTIN_DETACH:
        return true;
    default:
        return false;
    }
}

static void search_call(const struct lua_visitor *visitor, const struct lua_expression *call)
{
    struct search *search = visitor->user;
    const struct instance *caller = search->instance;
    const struct fact *fact = &caller->facts[call->index];
    struct inferred callee = caller->facts[call->as.call.callee->index].type;
    if (fact->builtin) {
        search->is_found |= builtin_counts(search, fact->builtin->id);
        search->lists_children |= fact->builtin->id == BUILTIN_CHILDREN;
    } else if (fact->callee && search->is_for_hierarchy &&
               search->calls_followed++ < MAX_CALLS_FOLLOWED) {
        search->instance = fact->callee;
        lua_visit_block_children(visitor, fact->callee->closure->function->body);
        search->instance = caller;
    } else {
        search->is_found |=
            callee.kinds != KIND_DECLARATION || !as_record(callee.detail.declaration);
    }
}

static void search_expression(const struct lua_visitor *visitor,
                              const struct lua_expression *expression)
{
    const struct search *search = visitor->user;
    if (expression->kind == LUA_EXPRESSION_CALL || expression->kind == LUA_EXPRESSION_METHOD_CALL) {
        search_call(visitor, expression);
    }
    if (!search->is_found && expression->kind != LUA_EXPRESSION_FUNCTION) {
        lua_visit_expression_children(visitor, expression);
    }
}

bool has_effects(const struct function *function, const struct lua_expression *expression)
{
    struct search search = {.instance = function->instance};
    search_expression(&(struct lua_visitor){.expression = search_expression, .user = &search},
                      expression);
    return search.is_found;
}

static void search_jumps(const struct lua_visitor *visitor, const struct lua_statement *statement)
{
    *(bool *)visitor->user |= statement->kind == LUA_STATEMENT_GOTO;
    lua_visit_statement_children(visitor, statement);
}

/* Whether no turn of the loop follows once the block has begun. */
static bool ends_loop(const struct lua_block *block, const struct lua_statement *loop)
{
    size_t count = block->statements.count;
    const struct lua_statement *last = count ? block->statements.items[count - 1] : NULL;
    if (!last || !(last->kind == LUA_STATEMENT_RETURN ||
                   (last->kind == LUA_STATEMENT_BREAK && last->as.jump.target == loop))) {
        return false;
    }
    bool has_goto = false;
    lua_visit_block_children(&(struct lua_visitor){.statement = search_jumps, .user = &has_goto},
                             block);
    return !has_goto;
}

/* Looks at the block and its branches, but for those that end the loop. A `break` in an inner loop
 * could pass over the end of a block, so all of an inner loop counts. */
static void search_turn(const struct lua_visitor *visitor, const struct lua_block *block,
                        const struct lua_statement *loop)
{
    if (ends_loop(block, loop)) {
        return;
    }
    for (size_t i = 0; i < block->statements.count; i++) {
        const struct lua_statement *statement = block->statements.items[i];
        if (statement->kind != LUA_STATEMENT_IF) {
            lua_visit_statement_children(visitor, statement);
            continue;
        }
        for (size_t j = 0; j < statement->as.conditional.branches.count; j++) {
            const struct lua_branch *branch = &statement->as.conditional.branches.items[j];
            search_expression(visitor, branch->condition);
            search_turn(visitor, branch->body, loop);
        }
        if (statement->as.conditional.otherwise) {
            search_turn(visitor, statement->as.conditional.otherwise, loop);
        }
    }
}

enum disturbance disturbance_of(const struct function *function, const struct lua_statement *loop)
{
    struct search search = {.instance = function->instance, .is_for_hierarchy = true};
    search_turn(&(struct lua_visitor){.expression = search_expression, .user = &search},
                loop->as.generic_for.body, loop);
    return search.is_found ? MAY_RESTRUCTURE : search.lists_children ? MAY_PACK : UNDISTURBED;
}
