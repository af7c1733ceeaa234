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

bool may_restructure(const struct function *function, const struct lua_block *block)
{
    struct search search = {.instance = function->instance, .is_for_hierarchy = true};
    lua_visit_block_children(
        &(struct lua_visitor){.expression = search_expression, .user = &search}, block);
    return search.is_found;
}
