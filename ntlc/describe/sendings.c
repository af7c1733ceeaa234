#include "sendings.h"

#include <string.h>

struct search {
    struct arena *arena;
    sending_list found;
    ARRAY(const struct instance *) instances; /* Grows while it is gone through. */
    const struct instance *current;
    struct map seen;
};

const char *route_name(enum route route)
{
    static const char *const names[] = {"send", "post", "broadcast", "emit"};
    return names[route];
}

static bool is_new(struct search *search, const void *thing, enum route route)
{
    return !map_add(search->arena, &search->seen,
                    arena_format(search->arena, "%p %d", thing, (int)route), search);
}

static void follow(struct search *search, const struct instance *instance)
{
    if (instance && is_new(search, instance, ROUTE_COUNT)) {
        ARRAY_PUSH(search->arena, &search->instances, instance);
    }
}

static const struct fact *fact_about(const struct search *search,
                                     const struct lua_expression *expression)
{
    return &search->current->facts[expression->index];
}

static void add_messages(struct search *search, const struct lua_expression *argument,
                         enum route route)
{
    argument = without_parentheses(argument);
    /* Two messages have no type in common, so `hit and Hurt or Missed` is taken apart. */
    if (argument->kind == LUA_EXPRESSION_BINARY) {
        if (argument->as.binary.operation == LUA_OPERATOR_OR) {
            add_messages(search, argument->as.binary.left, route);
        }
        add_messages(search, argument->as.binary.right, route);
        return;
    }
    struct inferred type = inferred_truthy(fact_about(search, argument)->type);
    const struct record *message = inferred_message(type);
    if (type.kinds != 0 && is_new(search, message, route)) {
        ARRAY_PUSH(search->arena, &search->found, (struct sending){message, route});
    }
}

/* ROUTE_COUNT for a call that sends nothing. */
static enum route route_of(const struct search *search, const struct lua_expression *call)
{
    static const enum builtin_id builtins[] = {BUILTIN_SEND, BUILTIN_POST, BUILTIN_BROADCAST,
                                               BUILTIN_EMIT};
    const struct builtin *builtin = fact_about(search, call)->builtin;
    bool may_be_entity = call->kind == LUA_EXPRESSION_METHOD_CALL &&
                         fact_about(search, call->as.call.callee)->type.kinds == KIND_UNKNOWN;
    enum route route = 0;
    for (; route < ROUTE_COUNT; route++) {
        if (builtin ? builtin->id == builtins[route]
                    : may_be_entity && route <= ROUTE_POST &&
                          strcmp(call->as.call.method.text, route_name(route)) == 0) {
            break;
        }
    }
    return route;
}

static bool takes_anything(const struct instance *instance)
{
    for (size_t i = 0; i < instance->closure->function->parameters.count; i++) {
        if (instance->arguments[i].kinds != KIND_UNKNOWN) {
            return false;
        }
    }
    return true;
}

static void search_call(struct search *search, const struct lua_expression *call)
{
    const struct fact *fact = fact_about(search, call);
    const lua_expression_list *arguments = &call->as.call.arguments;
    enum route route = route_of(search, call);
    if (route != ROUTE_COUNT && arguments->count > 0) {
        add_messages(search, arguments->items[0], route);
    }
    follow(search, fact->callee);
    struct inferred callee = fact_about(search, call->as.call.callee)->type;
    for (size_t i = 0; fact->choices && i < callee.detail.tables->tables.count; i++) {
        follow(search, fact->choices[i]);
    }
    /* A function that is handed to pcall, or to other code that is not followed, may be called. */
    for (size_t i = 0; !fact->callee && i < arguments->count; i++) {
        struct inferred argument = fact_about(search, arguments->items[i])->type;
        for (size_t j = 0;
             argument.kinds == KIND_FUNCTION && j < argument.detail.closure->instances.count; j++) {
            const struct instance *instance = argument.detail.closure->instances.items[j];
            follow(search, takes_anything(instance) ? instance : NULL);
        }
    }
}

static void search_expression(const struct lua_visitor *visitor,
                              const struct lua_expression *expression)
{
    struct search *search = visitor->user;
    if (expression->kind == LUA_EXPRESSION_FUNCTION) {
        const struct closure *closure = fact_about(search, expression)->closure;
        for (size_t i = 0; closure && i < closure->instances.count; i++) {
            follow(search, closure->instances.items[i]);
        }
        return;
    }
    lua_visit_expression_children(visitor, expression);
    if (expression->kind == LUA_EXPRESSION_CALL || expression->kind == LUA_EXPRESSION_METHOD_CALL) {
        search_call(search, expression);
    }
}

sending_list find_sendings(struct arena *arena, const struct inference *inference,
                           const struct handler *handler)
{
    struct search search = {.arena = arena};
    struct lua_visitor visitor = {.expression = search_expression, .user = &search};
    follow(&search, inference->handlers[handler->index]);
    for (size_t i = 0; i < search.instances.count; i++) {
        search.current = search.instances.items[i];
        lua_visit_block_children(&visitor, search.current->closure->function->body);
    }
    return search.found;
}
