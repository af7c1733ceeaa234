#include "operators.h"

#include "containers.h"
#include "expressions.h"
#include "guards.h"
#include "habits.h"
#include "nils.h"
#include "queries.h"
#include "reports.h"
#include "stores.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A string that Lua could convert to a number is no mistake, but "hello" + 1 is. */
static bool is_non_numeric_string(const struct lua_expression *expression)
{
    return expression->kind == LUA_EXPRESSION_STRING &&
           !strpbrk(expression->as.string.bytes, "0123456789");
}

static bool check_operand(struct checker *checker, enum lua_operator operation,
                          const struct lua_expression *operand, uint32_t kinds)
{
    struct value_type type = type_of(checker, operand);
    check_not_nil(checker, operand);
    bool is_text_expected =
        operation == LUA_OPERATOR_CONCATENATE || operation == LUA_OPERATOR_LENGTH;
    if (!is_never(type, kinds, operand) && (is_text_expected || !is_non_numeric_string(operand))) {
        return true;
    }
    struct diagnostic *diagnostic =
        diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, operand->span, "cannot apply '%s' to %s",
                      lua_operator_text(operation), describe(checker, type));
    if (operation == LUA_OPERATOR_ADD && (type.kinds & IS_STRING)) {
        diagnostic_hint(diagnostic, "Lua joins strings with '..'");
    } else if (operation == LUA_OPERATOR_CONCATENATE) {
        diagnostic_hint(diagnostic, "convert it with tostring()");
    }
    return false;
}

uint8_t check_unary(struct checker *checker, const struct lua_expression *expression)
{
    const struct lua_expression *operand = expression->as.unary.operand;
    enum lua_operator operation = expression->as.unary.operation;
    if (operation == LUA_OPERATOR_NOT) {
        check_test(checker, operand);
        check_tested_bits(checker, operand);
        return 0;
    }
    uint8_t marks = check_expression(checker, operand);
    check_called(checker, operand, DIAGNOSTIC_TYPE_MISMATCH);
    if (operation == LUA_OPERATOR_LENGTH && !check_not_search_loop(checker, operand)) {
        return IS_INDIRECT;
    }
    const struct type *referent = type_of(checker, operand).referent;
    bool has_length = !referent || is_sequence(referent) || is_map(referent);
    uint32_t kinds = operation == LUA_OPERATOR_NEGATE    ? IS_NUMBER | IS_VECTOR
                     : operation == LUA_OPERATOR_BIT_NOT ? IS_NUMBER
                     : !has_length                       ? IS_TABLE
                                                         : IS_TABLE | IS_REFERENCE;
    if (!check_operand(checker, operation, operand, kinds | IS_STRING)) {
        return IS_INDIRECT;
    }
    return marks & IS_FRESH_ARRAY ? 0 : marks;
}

static uint8_t check_logic(struct checker *checker, const struct lua_expression *expression)
{
    struct frame *frame = &checker->frame;
    bool is_tested = frame->tested == expression;
    uint8_t marks = check_test(checker, expression->as.binary.left);
    enum guard guard = frame->guard;
    bool had_branched = frame->has_branched;
    frame->has_branched = true;
    enter_branch(frame);
    /* Of its left side, `and` gives only nil or false. */
    marks = expression->as.binary.operation == LUA_OPERATOR_AND ? 0 : marks;
    marks |= (is_tested ? check_test : check_expression)(checker, expression->as.binary.right);
    frame->guard = guard;
    frame->has_branched = had_branched;
    return marks;
}

static void check_order(struct checker *checker, const struct lua_expression *expression)
{
    const struct lua_expression *sides[] = {expression->as.binary.left,
                                            expression->as.binary.right};
    bool may_be_numbers = true;
    bool may_be_strings = true;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        check_not_nil(checker, sides[i]);
        may_be_numbers &= !is_never(type_of(checker, sides[i]), IS_NUMBER, sides[i]);
        may_be_strings &= !is_never(type_of(checker, sides[i]), IS_STRING, sides[i]);
    }
    if (!may_be_numbers && !may_be_strings) {
        diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, expression->span,
                      "cannot compare %s with %s", describe(checker, type_of(checker, sides[0])),
                      describe(checker, type_of(checker, sides[1])));
    }
}

/* Whether it is a number that is written out, and that a C float would round. */
static bool is_inexact_literal(const struct lua_expression *expression)
{
    expression = without_parentheses(expression);
    if (expression->kind == LUA_EXPRESSION_UNARY) {
        return expression->as.unary.operation == LUA_OPERATOR_NEGATE &&
               is_inexact_literal(expression->as.unary.operand);
    }
    if (expression->kind == LUA_EXPRESSION_INTEGER) {
        uint64_t bits = (uint64_t)expression->as.integer;
        bits = expression->as.integer < 0 ? 0 - bits : bits;
        return bits != 0 && bits / (bits & (0 - bits)) >> FLT_MANT_DIG != 0;
    }
    double real = expression->kind == LUA_EXPRESSION_FLOAT ? expression->as.real : 0;
    return isfinite(real) && (real > FLT_MAX || (float)real != real);
}

static void check_float_literal(struct checker *checker, const struct lua_expression *field,
                                const struct lua_expression *literal)
{
    const struct type *type =
        is_inexact_literal(literal) ? written_type(checker, without_parentheses(field)) : NULL;
    if (type && type->kind == TYPE_FLOAT) {
        const char *text = span_text(checker->arena, literal->span);
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_FLOAT_LITERAL, literal->span,
                                      "'%s' is a float, and no float equals %s",
                                      span_text(checker->arena, field->span), text),
                        "compare with a '.const float' of %s, which is rounded as the field is, "
                        "or make the field a double",
                        text);
    }
}

/* `type(x) == "number"`. */
static bool is_type_test(const struct lua_expression *call, const struct lua_expression *name)
{
    return call->kind == LUA_EXPRESSION_CALL && is_global(call->as.call.callee) &&
           strcmp(call->as.call.callee->as.name.text, "type") == 0 &&
           name->kind == LUA_EXPRESSION_STRING && kinds_of_type_name(name->as.string.bytes);
}

static void check_equality(struct checker *checker, const struct lua_expression *expression)
{
    const struct lua_expression *sides[] = {expression->as.binary.left,
                                            expression->as.binary.right};
    bool asked_types = checker->frame.asks_types;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        (sides[1 - i]->kind == LUA_EXPRESSION_NIL ? check_test : check_expression)(checker,
                                                                                   sides[i]);
        check_called(checker, sides[i], DIAGNOSTIC_UNCALLED_METHOD);
        note_comparison(checker, sides[i], sides[1 - i]);
        check_float_literal(checker, sides[i], sides[1 - i]);
    }
    /* This very call of `type` excuses nothing. */
    bool asks_types = checker->frame.asks_types;
    checker->frame.asks_types = asked_types;
    check_compared_name(checker, sides[0], sides[1]);
    check_compared_name(checker, sides[1], sides[0]);
    checker->frame.asks_types = asks_types;
    /* The analysis has followed such a test, but other arguments may be meant for other branches.
     */
    if (!checker->frame.is_call_specific && is_type_test(sides[0], sides[1])) {
        checker->frame.asks_types = asked_types;
    }
    const struct enumeration *left = written_enum(checker, sides[0]);
    const struct enumeration *right = written_enum(checker, sides[1]);
    if (left && right && left != right) {
        diagnose_here(checker, DIAGNOSTIC_WRONG_ENUM, expression->span,
                      "this compares the enum %s with the enum %s", left->declaration.name,
                      right->declaration.name);
    } else if (left && left->members.count && sides[1]->kind == LUA_EXPRESSION_STRING) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_WRONG_ENUM, sides[1]->span,
                                      "the enum %s is a number, and never equals a string",
                                      left->declaration.name),
                        "name a member, as in '%s.%s'", left->declaration.name,
                        left->members.items[0]->declaration.name);
    }
}

/* Whether some kind of the one side and some kind of the other go together. */
static bool may_combine(enum lua_operator operation, struct value_type left,
                        struct value_type right)
{
    for (uint32_t a = IS_INTEGER; a <= IS_VEC4; a *= 2) {
        for (uint32_t b = IS_INTEGER; (left.kinds & a) && b <= IS_VEC4; b *= 2) {
            if ((right.kinds & b) &&
                operator_way(operation, type_of_kinds(a), type_of_kinds(b)) != WAY_REFUSED) {
                return true;
            }
        }
    }
    return !truthy_kinds(left) || !truthy_kinds(right) || ((left.kinds | right.kinds) & IS_STRING);
}

uint8_t check_binary(struct checker *checker, const struct lua_expression *expression)
{
    enum lua_operator operation = expression->as.binary.operation;
    const struct lua_expression *left = expression->as.binary.left;
    const struct lua_expression *right = expression->as.binary.right;
    if (operation == LUA_OPERATOR_AND || operation == LUA_OPERATOR_OR) {
        return check_logic(checker, expression);
    }
    if (operation == LUA_OPERATOR_EQUAL || operation == LUA_OPERATOR_NOT_EQUAL) {
        check_equality(checker, expression);
        return 0;
    }
    uint8_t marks = check_expression(checker, left);
    marks |= check_expression(checker, right);
    /* An unknown operand may have a metamethod, which would accept anything. */
    if (!(marks_of(checker, right) & IS_INDIRECT)) {
        check_called(checker, left, DIAGNOSTIC_TYPE_MISMATCH);
    }
    if (!(marks_of(checker, left) & IS_INDIRECT)) {
        check_called(checker, right, DIAGNOSTIC_TYPE_MISMATCH);
    }
    if (marks & IS_INDIRECT) {
        return operation <= LUA_OPERATOR_GREATER_EQUAL ? 0 : IS_INDIRECT;
    }
    if (operation <= LUA_OPERATOR_GREATER_EQUAL) {
        check_order(checker, expression);
        return 0;
    }
    bool takes_vectors = operation >= LUA_OPERATOR_ADD && operation <= LUA_OPERATOR_DIVIDE;
    uint32_t kinds = IS_NUMBER | IS_STRING | (takes_vectors ? IS_VECTOR : 0);
    if (!check_operand(checker, operation, left, kinds) ||
        !check_operand(checker, operation, right, kinds)) {
        return IS_INDIRECT;
    }
    struct value_type types[] = {type_of(checker, left), type_of(checker, right)};
    if (takes_vectors && !may_combine(operation, types[0], types[1])) {
        diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, expression->span,
                      "cannot apply '%s' to %s and %s", lua_operator_text(operation),
                      describe(checker, types[0]), describe(checker, types[1]));
    }
    /* What text converts to is known only at run time. */
    if (operation != LUA_OPERATOR_CONCATENATE &&
        (truthy_kinds(types[0]) == IS_STRING || truthy_kinds(types[1]) == IS_STRING)) {
        return IS_INDIRECT;
    }
    bool has_fraction =
        operation == LUA_OPERATOR_DIVIDE || types[0].may_be_fraction || types[1].may_be_fraction;
    return has_fraction ? 0 : marks;
}
