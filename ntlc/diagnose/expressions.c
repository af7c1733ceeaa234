#include "expressions.h"

#include "calls.h"
#include "functions.h"
#include "guards.h"
#include "instances.h"
#include "members.h"
#include "names.h"
#include "nils.h"
#include "operators.h"
#include "queries.h"

static bool is_told_by_typeof(const struct checker *checker, const struct lua_expression *name)
{
    const struct ir_value *value =
        checker->frame.entry.instance->function->expressions[name->index];
    while (value && value->op == IR_NARROW && !value->as.narrowing.record) {
        value = value->operands.items[0];
    }
    return value && value->op == IR_NARROW;
}

static uint8_t check_name(struct checker *checker, const struct lua_expression *name)
{
    const struct lua_local *local = name->as.name.local;
    if (!local) {
        return is_known_name(checker, name->as.name.text) ||
                       is_absent_standard_name(name->as.name.text)
                   ? 0
                   : IS_INDIRECT;
    }
    if (is_told_by_typeof(checker, name)) {
        return 0;
    }
    struct value_type type = expression_type(checker->frame.entry.instance, name);
    const struct variable *variable = variable_of(checker, local);
    if (!variable) {
        /* A function that made this closure may have made others, with other values. */
        if (local->function->parent) {
            note_call_specific(&checker->frame, type, true);
        }
        return 0;
    }
    /* A later line may put a table of its own there, for the next turn of a loop. */
    bool may_be_made = local->is_assigned && (type.kinds & IS_TABLE) && !type.constant;
    if (variable->is_call_specific) {
        note_call_specific(&checker->frame, type_with_marks(type, variable->marks),
                           variable->may_vary);
    }
    return variable->marks | (may_be_made ? IS_INDIRECT : 0);
}

static void check_table(struct checker *checker, const lua_item_list *items)
{
    for (size_t i = 0; i < items->count; i++) {
        if (items->items[i].key) {
            check_expression(checker, items->items[i].key);
        }
        check_expression(checker, items->items[i].value);
    }
}

static uint8_t check_kind(struct checker *checker, const struct lua_expression *expression)
{
    switch (expression->kind) {
    case LUA_EXPRESSION_NAME:
        return check_name(checker, expression);
    case LUA_EXPRESSION_FIELD:
    case LUA_EXPRESSION_INDEX:
        return check_member(checker, expression);
    case LUA_EXPRESSION_CALL:
    case LUA_EXPRESSION_METHOD_CALL:
        return check_call(checker, expression);
    case LUA_EXPRESSION_TABLE:
        check_table(checker, &expression->as.table);
        return IS_INDIRECT;
    case LUA_EXPRESSION_VARARG:
        return IS_INDIRECT;
    case LUA_EXPRESSION_UNARY:
        return check_unary(checker, expression);
    case LUA_EXPRESSION_BINARY:
        return check_binary(checker, expression);
    case LUA_EXPRESSION_PARENTHESES:
        return (checker->frame.tested == expression ? check_test : check_expression)(
            checker, expression->as.inner);
    default:
        return 0;
    }
}

/* A metatable can give a table any meaning, and a library's record may be in any state. */
static bool is_beyond_checks(const struct checker *checker, struct value_type type)
{
    if (type.layout) {
        bool has_metatable = type.constant ? type.constant->as.table->metatable != NULL
                                           : layout_of(type.layout)->metatable.kinds != 0;
        return has_metatable && !builtin_of(type) && !declaration_of(checker->schema, type);
    }
    return type.kinds == IS_UNKNOWN ||
           (type.referent && type.constant && type.constant->kind == FROZEN_RECORD &&
            !type.constant->as.record->constant);
}

uint8_t check_callee(struct checker *checker, const struct lua_expression *expression)
{
    struct frame *frame = &checker->frame;
    bool could_vary = frame->may_vary;
    struct span operation = frame->operation;
    frame->may_vary = false;
    frame->operation = expression->span;
    checker->nesting++;
    uint8_t marks = check_kind(checker, expression);
    checker->nesting--;
    frame->may_vary |= could_vary;
    frame->operation = operation;
    if (is_beyond_checks(checker, expression_type(frame->entry.instance, expression))) {
        marks |= IS_INDIRECT;
    }
    /* What is never reached, as the table of `given or {}` may be, adds nothing to any value. */
    const struct ir_value *value = frame->entry.instance->function->expressions[expression->index];
    marks = value && !fact_in(frame->entry.instance, value)->is_reached ? 0 : marks;
    frame->entry.instance->checked->marks[expression->index] = marks;
    return marks;
}

uint8_t check_expression(struct checker *checker, const struct lua_expression *expression)
{
    uint8_t marks = check_callee(checker, expression);
    const struct lua_local *local =
        expression->kind == LUA_EXPRESSION_NAME ? expression->as.name.local : NULL;
    if (expression->kind == LUA_EXPRESSION_FUNCTION || (local && local->declaration)) {
        check_escaped(checker, type_of(checker, expression));
    }
    return marks;
}

uint8_t check_test(struct checker *checker, const struct lua_expression *expression)
{
    checker->frame.tested = expression;
    uint8_t marks = check_expression(checker, expression);
    check_called(checker, expression, DIAGNOSTIC_UNCALLED_METHOD);
    return marks;
}

uint8_t check_expressions(struct checker *checker, const lua_expression_list *list)
{
    uint8_t marks = 0;
    for (size_t i = 0; i < list->count; i++) {
        marks |= check_expression(checker, list->items[i]);
    }
    return marks;
}
