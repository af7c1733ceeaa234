/* Expressions in general, lists of them, and `and` and `or`. */
#include "lowering.h"

#include <string.h>

/* Longer C expressions are hard to read, and C compilers limit how deep parentheses nest. */
enum {
    MAX_CODE_LENGTH = 240
};

const struct fact *fact_at(const struct function *function, const struct lua_expression *expression)
{
    return &function->instance->facts[expression->index];
}

struct operand_list one_result(struct function *function, struct operand operand)
{
    struct operand_list list = {0};
    ARRAY_PUSH(function->arena, &list.values, operand);
    return list;
}

static _Noreturn void give_up_on_table(struct function *function,
                                       const struct lua_expression *table)
{
    function->span = table->span;
    give_up(function, "it builds a table at run time");
}

struct operand operand_at(struct function *function, const struct operand_list *list, size_t index)
{
    if (index >= list->values.count) {
        return nil_operand();
    }
    if (list->values.items[index].table) {
        give_up_on_table(function, list->values.items[index].table);
    }
    return list->values.items[index];
}

static struct operand lower_table(struct function *function,
                                  const struct lua_expression *expression);

/* `spreads` says whether a last call gives all its results. */
static struct operand_list lower_all(struct function *function, const lua_expression_list *list,
                                     bool spreads)
{
    size_t last_effect = 0;
    for (size_t i = 1; i < list->count; i++) {
        last_effect = has_effects(function, list->items[i]) ? i : last_effect;
    }
    struct operand_list result = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct lua_expression *expression = list->items[i];
        if (!spreads || i + 1 < list->count || !lua_is_multivalued(expression) ||
            expression->kind == LUA_EXPRESSION_VARARG) {
            struct operand value = expression->kind == LUA_EXPRESSION_TABLE
                                       ? lower_table(function, expression)
                                       : lower_any(function, expression);
            if (!value.type.kinds) {
                return (struct operand_list){.is_never = true};
            }
            value = i < last_effect ? hold(function, value) : value;
            ARRAY_PUSH(function->arena, &result.values, value);
            continue;
        }
        struct operand_list rest = lower_call(function, expression);
        for (size_t j = 0; j < rest.values.count; j++) {
            ARRAY_PUSH(function->arena, &result.values, rest.values.items[j]);
        }
        result.varies = rest.varies;
        result.is_never = rest.is_never;
    }
    return result;
}

struct operand_list lower_list(struct function *function, const lua_expression_list *list)
{
    return lower_all(function, list, true);
}

static struct operand lower_table(struct function *function,
                                  const struct lua_expression *expression)
{
    const lua_item_list *items = &expression->as.table;
    lua_expression_list values = {0};
    for (size_t i = 0; i < items->count; i++) {
        if (items->items[i].kind == LUA_ITEM_KEYED ||
            items->items[i].kind != items->items[0].kind) {
            give_up_on_table(function, expression);
        }
        ARRAY_PUSH(function->arena, &values, items->items[i].value);
    }
    struct operand table = {.type = inferred_unknown(), .table = expression};
    table.items = ARENA_NEW(function->arena, struct operand_list);
    *table.items =
        lower_all(function, &values, items->count && items->items[0].kind == LUA_ITEM_POSITIONAL);
    if (table.items->is_never) {
        give_up_on_type(function, inferred_of(0));
    }
    return table;
}

/* One way of a choice: the statements that it needs, and then its value. */
struct branch {
    const char *statements;
    struct operand value;
};

static struct branch lower_aside(struct function *function, const struct lua_expression *expression,
                                 bool is_condition)
{
    struct text *outer = begin_aside(function);
    struct operand value = (is_condition ? lower_condition : lower_any)(function, expression);
    return (struct branch){end_aside(function, outer), value};
}

static void write_branch(struct function *function, struct branch branch, struct operand result)
{
    text_append(function->code, branch.statements);
    if (branch.value.type.kinds && result.code) {
        text_line(function->code, "%s = %s;", result.code,
                  convert(function, branch.value, result.type));
    }
}

static struct operand select_branch(struct function *function, struct operand condition,
                                    struct branch taken, struct branch other)
{
    if (!*taken.statements && !*other.statements) {
        return choose(function, condition.code, taken.value, other.value);
    }
    struct operand result = computed(joined(function, taken.value.type, other.value.type), NULL);
    if (form_of(result.type) != FORM_STATIC) {
        result.code = new_name(function, "t");
        result.is_stable = !result.type.is_borrowed;
        text_line(function->code, "%s;", declare_as(function, result.type, result.code));
    }
    text_open(function->code, "if (%s) {", bare(function, condition.code));
    write_branch(function, taken, result);
    text_close(function->code, "} else {");
    function->code->indentation++;
    write_branch(function, other, result);
    text_close(function->code, "}");
    return result;
}

static bool is_operation(const struct lua_expression *expression, enum lua_operator operation)
{
    return expression->kind == LUA_EXPRESSION_BINARY &&
           expression->as.binary.operation == operation;
}

/* `a and b or c` with a `b` that is never false is C's `?:`, and needs no type for `a and b`. */
static struct operand lower_choice(struct function *function, const struct lua_expression *test,
                                   const struct lua_expression *otherwise)
{
    struct operand condition = lower_condition(function, test->as.binary.left);
    if (condition.type.kinds != KINDS_BOOLEAN) {
        return lower_any(function,
                         condition.type.kinds == KIND_TRUE ? test->as.binary.right : otherwise);
    }
    struct branch taken = lower_aside(function, test->as.binary.right, false);
    return select_branch(function, condition, taken, lower_aside(function, otherwise, false));
}

static struct operand lower_logic(struct function *function,
                                  const struct lua_expression *expression)
{
    const struct lua_expression *first = without_parentheses(expression->as.binary.left);
    const struct lua_expression *second = expression->as.binary.right;
    bool is_and = expression->as.binary.operation == LUA_OPERATOR_AND;
    if (!is_and && is_operation(first, LUA_OPERATOR_AND) &&
        !inferred_falsy(fact_at(function, first->as.binary.right)->type).kinds) {
        return lower_choice(function, first, second);
    }
    uint32_t deciding = is_and ? KINDS_FALSY : ~(uint32_t)KINDS_FALSY;
    struct operand left = reuse(function, lower_value(function, first));
    struct operand decides = test_kind(function, left, deciding);
    if (decides.type.kinds != KINDS_BOOLEAN) {
        return decides.type.kinds == KIND_TRUE ? left : lower_any(function, second);
    }
    struct branch kept = {"", narrow(function, left, deciding)};
    return select_branch(function, decides, kept, lower_aside(function, second, false));
}

static struct operand lower_both(struct function *function, const struct lua_expression *expression)
{
    bool is_and = expression->as.binary.operation == LUA_OPERATOR_AND;
    struct operand left = lower_condition(function, expression->as.binary.left);
    if (left.type.kinds != KINDS_BOOLEAN) {
        bool decides = (left.type.kinds == KIND_FALSE) == is_and;
        return decides ? left : lower_condition(function, expression->as.binary.right);
    }
    struct branch right = lower_aside(function, expression->as.binary.right, true);
    struct inferred type = joined(function, right.value.type, boolean_operand(!is_and).type);
    if (!*right.statements) {
        return computed(type, format(function, "(%s %s %s)", left.code, is_and ? "&&" : "||",
                                     right.value.code));
    }
    struct operand result = temporary(function, left.type, left.code);
    text_open(function->code, "if (%s%s) {", is_and ? "" : "!", result.code);
    write_branch(function, right, result);
    text_close(function->code, "}");
    result.type = type;
    return result;
}

static struct operand shorten(struct function *function, struct operand operand)
{
    bool is_long = operand.code && strlen(operand.code) > MAX_CODE_LENGTH;
    return is_long ? reuse(function, operand) : operand;
}

struct operand lower_condition(struct function *function, const struct lua_expression *expression)
{
    expression = without_parentheses(expression);
    if (is_operation(expression, LUA_OPERATOR_AND) || is_operation(expression, LUA_OPERATOR_OR)) {
        return shorten(function, lower_both(function, expression));
    }
    return test_kind(function, lower_value(function, expression), ~(uint32_t)KINDS_FALSY);
}

static struct operand lower_kind(struct function *function, const struct lua_expression *expression)
{
    struct operand_list results;
    switch (expression->kind) {
    case LUA_EXPRESSION_NIL:
        return nil_operand();
    case LUA_EXPRESSION_TRUE:
    case LUA_EXPRESSION_FALSE:
        return boolean_operand(expression->kind == LUA_EXPRESSION_TRUE);
    case LUA_EXPRESSION_INTEGER:
        return operand_of_known(function, known_integer(expression->as.integer));
    case LUA_EXPRESSION_FLOAT:
        return operand_of_known(function, known_real(expression->as.real));
    case LUA_EXPRESSION_STRING:
        return operand_of_known(function, known_string(expression->as.string));
    case LUA_EXPRESSION_NAME:
        return lower_name(function, expression);
    case LUA_EXPRESSION_FIELD:
    case LUA_EXPRESSION_INDEX:
        return lower_member(function, expression);
    case LUA_EXPRESSION_CALL:
    case LUA_EXPRESSION_METHOD_CALL:
        results = lower_call(function, expression);
        return results.is_never ? computed(inferred_of(0), NULL)
                                : operand_at(function, &results, 0);
    case LUA_EXPRESSION_UNARY:
        return lower_unary(function, expression);
    case LUA_EXPRESSION_BINARY:
        return expression->as.binary.operation <= LUA_OPERATOR_AND
                   ? lower_logic(function, expression)
                   : lower_binary(function, expression);
    case LUA_EXPRESSION_PARENTHESES:
        return lower_any(function, expression->as.inner);
    case LUA_EXPRESSION_TABLE:
        give_up_on_table(function, expression);
    case LUA_EXPRESSION_FUNCTION:
        give_up(function, "it uses a function as a value");
    case LUA_EXPRESSION_VARARG:
        break;
    }
    give_up(function, "it uses '...'");
}

struct operand lower_any(struct function *function, const struct lua_expression *expression)
{
    struct span outer = function->span;
    function->span = expression->span;
    struct operand operand = shorten(function, lower_kind(function, expression));
    if (operand.type.kinds && form_of(operand.type) == FORM_IMPOSSIBLE) {
        give_up_on_type(function, operand.type);
    }
    function->span = outer;
    return operand;
}

struct operand lower_value(struct function *function, const struct lua_expression *expression)
{
    struct operand operand = lower_any(function, expression);
    if (!operand.type.kinds) {
        function->span = expression->span;
        give_up_on_type(function, operand.type);
    }
    return operand;
}
