/* The items of what `e:children()` and `emitted(Message)` return. Those are plain tables, so a
 * local that holds one keeps its type only if nothing can put another value in. */
#include "analysis.h"
#include "characters.h"

#include <string.h>

struct inspection {
    const struct analysis *analysis;
    const struct lua_local *local;
    bool may_change;
};

static bool names_local(const struct inspection *inspection, const struct lua_expression *name)
{
    return name && name->kind == LUA_EXPRESSION_NAME && name->as.name.local == inspection->local;
}

static bool keeps_items(const struct analysis *analysis, const struct lua_expression *callee)
{
    const struct builtin *builtin = written_builtin(analysis, callee);
    return builtin && is_among(builtin->name, "ipairs pairs remove sort ");
}

static void inspect_expression(const struct lua_visitor *visitor,
                               const struct lua_expression *expression)
{
    struct inspection *inspection = visitor->user;
    if (expression->kind == LUA_EXPRESSION_INDEX &&
        names_local(inspection, expression->as.index.object)) {
        inspect_expression(visitor, expression->as.index.key);
    } else if (expression->kind == LUA_EXPRESSION_CALL &&
               names_local(inspection, argument_source(expression, 0)) &&
               keeps_items(inspection->analysis, expression->as.call.callee)) {
        for (size_t i = 1; i < expression->as.call.arguments.count; i++) {
            inspect_expression(visitor, expression->as.call.arguments.items[i]);
        }
    } else if (expression->kind != LUA_EXPRESSION_UNARY ||
               !names_local(inspection, expression->as.unary.operand)) {
        inspection->may_change |= names_local(inspection, expression);
        lua_visit_expression_children(visitor, expression);
    }
}

static void inspect_statement(const struct lua_visitor *visitor,
                              const struct lua_statement *statement)
{
    struct inspection *inspection = visitor->user;
    bool assigns = statement->kind == LUA_STATEMENT_ASSIGN;
    for (size_t i = 0; assigns && i < statement->as.assign.targets.count; i++) {
        inspection->may_change |=
            names_local(inspection, indexed_object(statement->as.assign.targets.items[i]));
    }
    lua_visit_statement_children(visitor, statement);
}

static struct inferred item_of_call(const struct analysis *analysis,
                                    const struct lua_expression *call)
{
    const struct builtin *maker = fact_of(analysis, call)->builtin;
    if (maker && maker->id == BUILTIN_CHILDREN) {
        return inferred_of(KIND_ENTITY);
    }
    const struct lua_expression *name =
        maker && strcmp(maker->name, "emitted") == 0 ? argument_source(call, 0) : NULL;
    const struct record *message = name ? inferred_message(fact_of(analysis, name)->type) : NULL;
    return message ? inferred_of_field(message->type, ORIGIN_HERE, NULL) : inferred_unknown();
}

void check_single(struct analysis *analysis, const struct lua_expression *object, struct span span)
{
    if (analysis->is_reporting && item_of_call(analysis, object).kinds != KIND_UNKNOWN) {
        diagnostic_hint(complain(analysis, DIAGNOSTIC_UNKNOWN_FIELD, span,
                                 "an array has no member '%s'", span_text(analysis->arena, span)),
                        "its first item is '%s[1]'", span_text(analysis->arena, object->span));
    }
}

struct inferred item_of_fresh_array(struct analysis *analysis, const struct lua_expression *array)
{
    if (array->kind != LUA_EXPRESSION_NAME) {
        return item_of_call(analysis, array);
    }
    const struct lua_local *local = array->as.name.local;
    const struct lua_expression *call = initial_value(array);
    struct instance *instance = analysis->frame.instance;
    if (!call || local->is_assigned || local->function != instance->closure->function) {
        return inferred_unknown();
    }
    struct inferred item = item_of_call(analysis, call);
    struct variable *variable = &instance->variables[local->index];
    if (item.kinds != KIND_UNKNOWN && !variable->is_inspected) {
        struct inspection inspection = {.analysis = analysis, .local = local};
        lua_visit_block_children(&(struct lua_visitor){.expression = inspect_expression,
                                                       .statement = inspect_statement,
                                                       .user = &inspection},
                                 local->function->body);
        variable->is_inspected = true;
        variable->may_gain_items = inspection.may_change;
    }
    return variable->may_gain_items ? inferred_unknown() : item;
}
