#include "nils.h"

#include "habits.h"
#include "instances.h"
#include "lookups.h"
#include "names.h"
#include "queries.h"
#include "reports.h"

void diagnose_loop_variable(struct checker *checker, const struct lua_local *local,
                            struct span span)
{
    const struct lua_expression *iterator = local->declaration->as.generic_for.values.items[0];
    diagnostic_hint(
        diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, span,
                      "'%s' is always nil, since its loop gives only one value", local->name),
        "write 'for %s in %s do'", local->name, span_text(checker->arena, iterator->span));
}

static void check_loop_variable(struct checker *checker, const struct lua_expression *name)
{
    /* If the entity is never read, the loop itself has been reported. */
    const struct lua_local *local = name->as.name.local;
    const lua_local_list *variables = &local->declaration->as.generic_for.variables;
    const struct lua_expression *iterator = local->declaration->as.generic_for.values.items[0];
    const struct builtin *builtin =
        local->function == checker->frame.entry.instance->function->source
            ? called_builtin_of(checker, iterator)
            : NULL;
    if (builtin && (is_search_loop(checker, iterator) || builtin->id == BUILTIN_CHILDREN) &&
        variables->count == 2 && variables->items[0]->is_read && local == variables->items[1]) {
        diagnose_loop_variable(checker, local, name->span);
    }
}

static void check_result(struct checker *checker, const struct lua_expression *call)
{
    const struct value_fact *fact = call_fact(checker->frame.entry.instance, call);
    if (!fact || fact->list->is_open || fact->list->items.count > 0) {
        return;
    }
    const struct callable *callee =
        fact->targets.count == 1 ? fact->targets.items[0].callable : NULL;
    /* A library's function may be an empty hook whose result an earlier branch has tested. */
    bool may_be_tested = callee && callee->frozen && checker->frame.has_branched;
    struct diagnostic *diagnostic =
        diagnose_here(checker, may_be_tested ? DIAGNOSTIC_DOUBTFUL_CALL : DIAGNOSTIC_TYPE_MISMATCH,
                      call->span, "this call returns nothing");
    if (callee && callee->function && !callee->builtin) {
        diagnostic_note(diagnostic, callee->function->source->span, "the function is defined here");
    }
}

static void check_parameter(struct checker *checker, const struct lua_expression *name)
{
    const struct frame *frame = &checker->frame;
    struct checked_instance *checked = frame->entry.instance->checked;
    if (checked->nil_use || !is_reached(checker, frame->entry.instance, frame->operation)) {
        return;
    }
    if (!frame->has_branched) {
        checked->nil_use = name;
    } else if (frame->guard == GUARD_STATE &&
               frame->block == frame->entry.instance->function->source->body) {
        diagnose_here(checker, DIAGNOSTIC_DOUBTFUL_CALL, name->span,
                      "'%s' is nil, if this call gets here", name->as.name.text);
    }
}

/* Whether a local is nil only because a test has just found it so. */
static bool is_found_nil(const struct function_instance *instance,
                         const struct lua_expression *name)
{
    const struct ir_value *value = instance->function->expressions[name->index];
    return value->op == IR_NARROW && truthy_kinds(fact_in(instance, ir_unnarrowed(value))->type);
}

void check_called(struct checker *checker, const struct lua_expression *expression,
                  enum diagnostic_code code)
{
    const struct builtin *method = expression ? dotted_method(checker, expression) : NULL;
    if (method) {
        diagnostic_hint(diagnose_here(checker, code, expression->span,
                                      "'%s' is a method, and this does not call it", method->name),
                        "write '%s:%s(%s)'",
                        span_text(checker->arena, expression->as.field.object->span), method->name,
                        builtin_most_arguments(method) ? "..." : "");
    }
}

/* A nil may be a placeholder on a path that never runs, so only its sure causes are reported: a
 * test for it, a member that no table has, a call without results, a surplus loop variable, and an
 * argument that was left out. The caller reports the last. */
void check_not_nil(struct checker *checker, const struct lua_expression *expression)
{
    if (!expression || type_of(checker, expression).kinds != IS_NIL ||
        check_absent_name(checker, expression)) {
        return;
    }
    const struct function_instance *instance = checker->frame.entry.instance;
    const struct lua_local *local =
        expression->kind == LUA_EXPRESSION_NAME ? expression->as.name.local : NULL;
    if (expression->kind == LUA_EXPRESSION_FIELD) {
        const struct lua_expression *object = expression->as.field.object;
        if (truthy_kinds(type_of(checker, object)) == IS_TABLE) {
            diagnose_table_member(checker, object, expression->as.field.name.text,
                                  key_span(expression));
        } else if (prototype_before_dot(checker->schema, expression)) {
            diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, expression->span,
                          "this is nil, since the prototype %s has no %s", object->as.name.text,
                          expression->as.field.name.text);
        }
    } else if (lua_is_multivalued(expression)) {
        check_result(checker, expression);
    } else if (local && is_found_nil(instance, expression)) {
        diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, expression->span,
                      "'%s' is nil here, as a test has just found", local->name);
    } else if (local && local->declaration &&
               local->declaration->kind == LUA_STATEMENT_GENERIC_FOR) {
        check_loop_variable(checker, expression);
    } else if (local && !local->declaration && local->function == instance->function->source) {
        check_parameter(checker, expression);
    }
}
