/* Loops over `e:children()`. Lua visits the children that there were when the loop began. */
#include "lowering.h"

static const char *lower_parent(struct function *function, const struct lua_expression *call)
{
    struct operand parent =
        require_for(function, lower_value(function, call->as.call.callee), KIND_ENTITY, "index");
    if (call->as.call.arguments.count) {
        give_up_on_type(function, inferred_of(0));
    }
    touch_world(function);
    return parent.code;
}

const char *find_children(struct function *function, const struct lua_expression *call)
{
    const char *parent = lower_parent(function, call);
    const char *children = new_name(function, "children");
    text_line(function->code, "ntl_children %s = ntl_held_children(context, %s);", children,
              parent);
    return children;
}

static const char *take_snapshot(struct function *function, const struct lua_expression *call)
{
    const char *parent = lower_parent(function, call);
    const char *children = new_name(function, "children");
    text_line(function->code, "ntl_snapshot %s;", children);
    refuse_if(
        function,
        format(function, "ntl_snapshot_children(context, %s, &%s) != NTL_OK", parent, children),
        NULL);
    return children;
}

static bool is_family_table(struct inferred type)
{
    return type.kinds == KIND_BUILTIN && type.detail.builtin->members == SCOPE_FAMILY;
}

/* Whether it is an integer that is the same in every turn, and can be had without an effect. */
static bool is_fixed(const struct function *function, const struct lua_expression *families)
{
    if (fact_at(function, families)->type.kinds != KIND_INTEGER) {
        return false;
    }
    const struct lua_expression *object;
    switch (families->kind) {
    case LUA_EXPRESSION_NAME:
        return !families->as.name.local || !families->as.name.local->is_assigned;
    case LUA_EXPRESSION_FIELD:
        object = families->as.field.object;
        return object->kind == LUA_EXPRESSION_NAME &&
               is_family_table(fact_at(function, object)->type);
    case LUA_EXPRESSION_BINARY:
        return families->as.binary.operation == LUA_OPERATOR_BIT_OR &&
               is_fixed(function, families->as.binary.left) &&
               is_fixed(function, families->as.binary.right);
    default:
        return false;
    }
}

/* If all of the body is `if child:is(families) and ... then ... end`, those families; or NULL. */
static const struct lua_expression *find_filter(const struct function *function,
                                                const struct lua_statement *loop)
{
    const struct lua_local *child = loop->as.generic_for.variables.items[0];
    const lua_statement_list *body = &loop->as.generic_for.body->statements;
    const struct lua_statement *only = body->count == 1 ? body->items[0] : NULL;
    if (!only || only->kind != LUA_STATEMENT_IF || only->as.conditional.branches.count != 1 ||
        only->as.conditional.otherwise || loop->as.generic_for.variables.count != 1) {
        return NULL;
    }
    const struct lua_expression *test = only->as.conditional.branches.items[0].condition;
    while (test->kind == LUA_EXPRESSION_BINARY && test->as.binary.operation == LUA_OPERATOR_AND) {
        test = test->as.binary.left;
    }
    const struct builtin *builtin = fact_at(function, test)->builtin;
    if (test->kind != LUA_EXPRESSION_METHOD_CALL || !builtin || builtin->id != BUILTIN_IS ||
        test->as.call.arguments.count != 1 || test->as.call.callee->kind != LUA_EXPRESSION_NAME ||
        test->as.call.callee->as.name.local != child) {
        return NULL;
    }
    const struct lua_expression *families = test->as.call.arguments.items[0];
    return is_fixed(function, families) ? families : NULL;
}

static void charge_turns(struct function *function, const char *children)
{
    refuse_if(function, format(function, "!ntl_body_step(context, %s.count)", children), NULL);
}

/* Without `families`, it visits all. With them, the body must still make its own test, since a
 * sieve lets some others through. */
static struct operand open_in_place(struct function *function, const struct lua_expression *call,
                                    const struct lua_expression *families)
{
    const char *arguments = lower_parent(function, call);
    if (families) {
        struct span span = function->span;
        arguments = format(function, "%s, (ntl_families)%s", arguments,
                           lower_value(function, families).code);
        function->span = span;
    }
    const char *kind = families ? "sieve" : "walk";
    const char *cursor = new_name(function, kind);
    const char *child = new_name(function, "child");
    text_line(function->code, "ntl_%s %s = ntl_%s_children(context, %s);", kind, cursor, kind,
              arguments);
    charge_turns(function, cursor);
    text_open(function->code, "for (ntl_entity %s; (%s = ntl_%s_next(&%s)) != 0;) {", child, child,
              kind, cursor);
    return computed(inferred_of(KIND_ENTITY), child);
}

struct child_loop open_children(struct function *function, const struct lua_statement *loop,
                                const struct lua_expression *call, bool is_indexed)
{
    enum disturbance disturbance = disturbance_of(function, loop);
    if (disturbance == UNDISTURBED && !is_indexed) {
        return (struct child_loop){.child =
                                       open_in_place(function, call, find_filter(function, loop))};
    }
    bool needs_snapshot = disturbance == MAY_RESTRUCTURE;
    const char *children = (needs_snapshot ? take_snapshot : find_children)(function, call);
    charge_turns(function, children);
    struct operand index = open_indexes(function, format(function, "%s.count", children));
    const char *child = format(
        function, needs_snapshot ? "ntl_snapshot_at(context, %s, %s)" : "%s.entities[%s - 1]",
        children, index.code);
    return (struct child_loop){computed(inferred_of(KIND_ENTITY), child), index,
                               needs_snapshot ? children : NULL};
}
