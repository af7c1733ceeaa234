#include "analysis.h"

#include <string.h>

/* A string that Lua could convert to a number is no mistake, but "hello" + 1 is. */
static bool is_wordy(const struct lua_expression *expression)
{
    return expression->kind == LUA_EXPRESSION_STRING &&
           !strpbrk(expression->as.string.bytes, "0123456789");
}

static bool check_operand(struct analysis *analysis, enum lua_operator operation,
                          const struct lua_expression *operand, uint32_t kinds)
{
    struct inferred type = fact_of(analysis, operand)->type;
    check_not_nil(analysis, operand);
    bool is_text_expected =
        operation == LUA_OPERATOR_CONCATENATE || operation == LUA_OPERATOR_LENGTH;
    if (!is_never(type, kinds, operand) && (is_text_expected || !is_wordy(operand))) {
        return true;
    }
    struct diagnostic *diagnostic =
        complain(analysis, DIAGNOSTIC_TYPE_MISMATCH, operand->span, "cannot apply '%s' to %s",
                 lua_operator_text(operation), describe(analysis, type));
    if (operation == LUA_OPERATOR_ADD && (type.kinds & KIND_STRING)) {
        diagnostic_hint(diagnostic, "Lua joins strings with '..'");
    } else if (operation == LUA_OPERATOR_CONCATENATE) {
        diagnostic_hint(diagnostic, "convert it with tostring()");
    }
    return false;
}

static struct inferred analyze_length(struct analysis *analysis,
                                      const struct lua_expression *operand, struct inferred type)
{
    const struct builtin *maker = fact_of(analysis, operand)->builtin;
    bool is_record = (type.kinds & KIND_REFERENCE) && type.type->record;
    uint32_t kinds = KIND_STRING | KIND_TABLE | (is_record ? 0 : KIND_REFERENCE);
    if (maker && maker->id == BUILTIN_CHILDREN) {
        return inferred_of(KIND_INTEGER);
    }
    if (!check_operand(analysis, LUA_OPERATOR_LENGTH, operand, kinds | KINDS_CALLABLE) ||
        (type.kinds & (KIND_UNKNOWN | KINDS_CALLABLE))) {
        return inferred_unknown();
    }
    return inferred_of(type.kinds & kinds ? KIND_INTEGER : 0);
}

/* Of a value that is a number or a string, such as an attribute, arithmetic sees only numbers. */
static struct inferred coerced(struct inferred value)
{
    if ((value.kinds & KIND_STRING) && (value.kinds & KINDS_NUMBER)) {
        value = inferred_only(value, ~(uint32_t)KIND_STRING);
        value.kinds |= KINDS_NUMBER;
    }
    return value;
}

struct inferred analyze_unary(struct analysis *analysis, const struct lua_expression *expression)
{
    const struct lua_expression *operand = expression->as.unary.operand;
    enum lua_operator operation = expression->as.unary.operation;
    if (operation == LUA_OPERATOR_NOT) {
        struct inferred type = analyze_test(analysis, operand);
        return inferred_of((inferred_truthy(type).kinds ? KIND_FALSE : 0) |
                           (inferred_falsy(type).kinds ? KIND_TRUE : 0));
    }
    struct inferred type = analyze_value(analysis, operand);
    check_called(analysis, operand, DIAGNOSTIC_TYPE_MISMATCH);
    if (operation == LUA_OPERATOR_LENGTH) {
        return analyze_length(analysis, operand, type);
    }
    uint32_t kinds = KINDS_NUMBER | (operation == LUA_OPERATOR_NEGATE ? KINDS_VECTOR : 0);
    type = coerced(type);
    if (!check_operand(analysis, operation, operand, kinds | KIND_STRING) ||
        (type.kinds & (KIND_UNKNOWN | KIND_STRING))) {
        return inferred_unknown();
    }
    type = inferred_only(type, kinds);
    return operation == LUA_OPERATOR_NEGATE || !type.kinds ? type : inferred_of(KIND_INTEGER);
}

static struct inferred analyze_logic(struct analysis *analysis,
                                     const struct lua_expression *expression)
{
    bool is_tested = analysis->frame.tested == expression;
    bool is_and = expression->as.binary.operation == LUA_OPERATOR_AND;
    struct inferred left = analyze_test(analysis, expression->as.binary.left);
    struct inferred kept = is_and ? inferred_falsy(left) : inferred_truthy(left);
    if (!(is_and ? inferred_truthy(left) : inferred_falsy(left)).kinds) {
        return kept;
    }
    enum guard guard = analysis->frame.guard;
    bool had_branched = analysis->frame.has_branched;
    analysis->frame.has_branched = true;
    enter_branch(&analysis->frame);
    const struct lua_expression *right = expression->as.binary.right;
    struct inferred other =
        is_tested ? analyze_test(analysis, right) : analyze_value(analysis, right);
    analysis->frame.guard = guard;
    analysis->frame.has_branched = had_branched;
    return join(analysis, kept, other);
}

static struct inferred analyze_order(struct analysis *analysis,
                                     const struct lua_expression *expression, struct inferred left,
                                     struct inferred right)
{
    const struct lua_expression *left_source = expression->as.binary.left;
    const struct lua_expression *right_source = expression->as.binary.right;
    bool may_be_numbers =
        !is_never(left, KINDS_NUMBER, left_source) && !is_never(right, KINDS_NUMBER, right_source);
    bool may_be_strings =
        !is_never(left, KIND_STRING, left_source) && !is_never(right, KIND_STRING, right_source);
    if ((left.kinds | right.kinds) & KIND_UNKNOWN) {
        return inferred_of(KINDS_BOOLEAN);
    }
    check_not_nil(analysis, left_source);
    check_not_nil(analysis, right_source);
    if (!may_be_numbers && !may_be_strings) {
        complain(analysis, DIAGNOSTIC_TYPE_MISMATCH, expression->span, "cannot compare %s with %s",
                 describe(analysis, left), describe(analysis, right));
    }
    return inferred_of(KINDS_BOOLEAN);
}

static struct inferred analyze_equality(struct analysis *analysis,
                                        const struct lua_expression *expression)
{
    const struct lua_expression *sides[] = {expression->as.binary.left,
                                            expression->as.binary.right};
    struct inferred types[COUNT_OF(sides)];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        types[i] = (sides[1 - i]->kind == LUA_EXPRESSION_NIL ? analyze_test
                                                             : analyze_value)(analysis, sides[i]);
        check_called(analysis, sides[i], DIAGNOSTIC_UNCALLED_METHOD);
        note_comparison(analysis, sides[i], sides[1 - i]);
    }
    const struct enumeration *left = written_enum(analysis, sides[0]);
    const struct enumeration *right = written_enum(analysis, sides[1]);
    if (left && right && left != right) {
        complain(analysis, DIAGNOSTIC_WRONG_ENUM, expression->span,
                 "this compares the enum %s with the enum %s", left->declaration.name,
                 right->declaration.name);
    } else if (left && sides[1]->kind == LUA_EXPRESSION_STRING) {
        diagnostic_hint(complain(analysis, DIAGNOSTIC_WRONG_ENUM, sides[1]->span,
                                 "the enum %s is a number, and never equals a string",
                                 left->declaration.name),
                        "name a member, as in '%s.%s'", left->declaration.name,
                        left->members.items[0]->declaration.name);
    }
    return inferred_of(types[0].kinds && types[1].kinds ? KINDS_BOOLEAN : 0);
}

static uint32_t vector_result(enum lua_operator operation, uint32_t left, uint32_t right)
{
    uint32_t kinds = left & right & KINDS_VECTOR;
    if (operation == LUA_OPERATOR_MULTIPLY || operation == LUA_OPERATOR_DIVIDE) {
        return kinds | (left & KINDS_NUMBER ? right & KINDS_VECTOR : 0) |
               (right & KINDS_NUMBER ? left & KINDS_VECTOR : 0);
    }
    return operation == LUA_OPERATOR_ADD || operation == LUA_OPERATOR_SUBTRACT ? kinds : 0;
}

static struct inferred arithmetic(enum lua_operator operation, struct inferred left,
                                  struct inferred right)
{
    struct inferred result = {.kinds = vector_result(operation, left.kinds, right.kinds)};
    if (!(left.kinds & KINDS_NUMBER) || !(right.kinds & KINDS_NUMBER)) {
        return result;
    }
    if (is_bitwise(operation)) {
        result.kinds |= KIND_INTEGER;
    } else if (operation == LUA_OPERATOR_DIVIDE || operation == LUA_OPERATOR_POWER) {
        result.kinds |= KIND_FLOAT;
    } else {
        result.kinds |=
            (left.kinds & right.kinds & KIND_INTEGER) | ((left.kinds | right.kinds) & KIND_FLOAT);
    }
    result.may_be_fraction =
        (result.kinds & KIND_FLOAT) && operation != LUA_OPERATOR_FLOOR_DIVIDE &&
        (operation == LUA_OPERATOR_DIVIDE || left.may_be_fraction || right.may_be_fraction);
    return result;
}

/* The value of an integer that is written out or is a constant, and otherwise zero. */
static int64_t written_integer(const struct analysis *analysis,
                               const struct lua_expression *expression)
{
    struct known value;
    if (is_global(expression) &&
        inference_find_global(analysis->inference, expression->as.name.text, &value)) {
        return value.type.kinds == KIND_INTEGER ? value.as.integer : 0;
    }
    return expression->kind == LUA_EXPRESSION_INTEGER ? expression->as.integer : 0;
}

/* As in `Width / 2`, for a constant that is even. */
static bool divides_evenly(const struct analysis *analysis, const struct lua_expression *division)
{
    int64_t dividend = written_integer(analysis, division->as.binary.left);
    int64_t divisor = written_integer(analysis, division->as.binary.right);
    return dividend != 0 && divisor > 0 && dividend % divisor == 0;
}

struct inferred analyze_binary(struct analysis *analysis, const struct lua_expression *expression)
{
    enum lua_operator operation = expression->as.binary.operation;
    const struct lua_expression *left_source = expression->as.binary.left;
    const struct lua_expression *right_source = expression->as.binary.right;
    if (operation == LUA_OPERATOR_AND || operation == LUA_OPERATOR_OR) {
        return analyze_logic(analysis, expression);
    }
    if (operation == LUA_OPERATOR_EQUAL || operation == LUA_OPERATOR_NOT_EQUAL) {
        return analyze_equality(analysis, expression);
    }
    struct inferred left = analyze_value(analysis, left_source);
    struct inferred right = analyze_value(analysis, right_source);
    if (!left.kinds || !right.kinds) {
        return inferred_of(0);
    }
    /* Only an unknown value could have a metamethod that takes a function. */
    if (!(right.kinds & KIND_UNKNOWN)) {
        check_called(analysis, left_source, DIAGNOSTIC_TYPE_MISMATCH);
    }
    if (!(left.kinds & KIND_UNKNOWN)) {
        check_called(analysis, right_source, DIAGNOSTIC_TYPE_MISMATCH);
    }
    if (operation <= LUA_OPERATOR_GREATER_EQUAL) {
        return analyze_order(analysis, expression, left, right);
    }
    if (operation == LUA_OPERATOR_CONCATENATE) {
        expression->as.binary.left->is_joined_float |= (left.kinds & KIND_FLOAT) != 0;
        expression->as.binary.right->is_joined_float |= (right.kinds & KIND_FLOAT) != 0;
    }
    /* An unknown value may have a metatable, and then anything goes. */
    if ((left.kinds | right.kinds) & KIND_UNKNOWN) {
        return inferred_unknown();
    }
    bool takes_vectors = operation >= LUA_OPERATOR_ADD && operation <= LUA_OPERATOR_DIVIDE;
    uint32_t kinds = KINDS_NUMBER | KIND_STRING | (takes_vectors ? KINDS_VECTOR : 0);
    if (!check_operand(analysis, operation, left_source, kinds) ||
        !check_operand(analysis, operation, right_source, kinds)) {
        return inferred_unknown();
    }
    if (operation == LUA_OPERATOR_CONCATENATE) {
        return inferred_concatenation(left, right);
    }
    left = coerced(left);
    right = coerced(right);
    if ((left.kinds | right.kinds) & KIND_STRING) {
        return inferred_unknown();
    }
    struct inferred result = arithmetic(operation, left, right);
    if (operation == LUA_OPERATOR_DIVIDE && divides_evenly(analysis, expression)) {
        result.may_be_fraction = false;
    }
    if (!result.kinds && inferred_substance(left) && inferred_substance(right)) {
        complain(analysis, DIAGNOSTIC_TYPE_MISMATCH, expression->span,
                 "cannot apply '%s' to %s and %s", lua_operator_text(operation),
                 describe(analysis, left), describe(analysis, right));
        return inferred_unknown();
    }
    return result;
}
