#include "operators.h"

#include "containers.h"
#include "instance_calls.h"
#include "interpret.h"
#include "lists.h"
#include "members.h"
#include "operands.h"

static struct operand condition_of(const char *code)
{
    return plain_operand(IS_BOOLEAN, FORM_BOOL, code);
}

static const char *script_of(struct writer *writer, enum lua_operator operation)
{
    const char *sign = lua_operator_text(operation);
    return operation >= LUA_OPERATOR_NOT
               ? spell(writer, "local _1 = ... return %s _1", sign)
               : spell(writer, "local _1, _2 = ... return _1 %s _2", sign);
}

static struct operands pair_of(struct writer *writer, struct operand left, struct operand right)
{
    struct operands pair = one_operand(writer, left);
    ARRAY_PUSH(writer->arena, &pair.items, right);
    pair.least = 2;
    return pair;
}

/* Whether each integer that it can be is exactly a float. */
static bool is_exact_as_real(struct value_type type)
{
    return type.integers.low >= -(INT64_C(1) << 53) && type.integers.high <= INT64_C(1) << 53;
}

static const char *compare_numbers(struct writer *writer, enum lua_operator operation,
                                   struct operand left, struct operand right)
{
    const char *sign = lua_operator_text(operation);
    uint32_t kinds = left.type.kinds | right.type.kinds;
    if (kinds == IS_INTEGER) {
        return spell(writer, "(%s %s %s)", in_form(writer, left, FORM_INTEGER), sign,
                     in_form(writer, right, FORM_INTEGER));
    }
    /* An integer that is rounded stays on its side of a small constant. */
    bool is_small = (is_constant_integer(left.type) &&
                     left.type.integers.low == (int32_t)left.type.integers.low) ||
                    (is_constant_integer(right.type) &&
                     right.type.integers.low == (int32_t)right.type.integers.low);
    bool has_float_side = left.type.kinds == IS_FLOAT || right.type.kinds == IS_FLOAT;
    if (!(kinds & IS_EMPTY) && ((is_exact_as_real(left.type) && is_exact_as_real(right.type)) ||
                                (is_small && has_float_side))) {
        return spell(writer, "(%s %s %s)", as_real(writer, left), sign, as_real(writer, right));
    }
    const char *name = operation == LUA_OPERATOR_EQUAL  ? "equal"
                       : operation == LUA_OPERATOR_LESS ? "less"
                                                        : "less_or_equal";
    return spell(writer, "ntl_number_%s(%s, %s)", name, in_form(writer, left, FORM_NUMBER),
                 in_form(writer, right, FORM_NUMBER));
}

static const char *equals_text(struct writer *writer, struct operand value, struct lua_string text)
{
    const char *test = spell(writer, "ntl_string_is(%s, %s, %zu)",
                             in_form(writer, narrowed(value, IS_STRING | IS_NIL), FORM_STRING),
                             c_quote_bytes(writer->arena, text.bytes, text.length), text.length);
    return value.type.kinds & ~(uint32_t)(IS_STRING | IS_NIL)
               ? spell(writer, "(%s && %s)", has_kind(writer, value, IS_STRING), test)
               : test;
}

static const char *equality(struct writer *writer, struct operand left, struct operand right)
{
    uint32_t kinds = left.type.kinds | right.type.kinds;
    for (int i = 0; i < 2; i++) {
        struct operand known = i ? left : right;
        struct operand other = i ? right : left;
        const struct lua_string *text =
            known.type.kinds == IS_STRING ? constant_string(known.type) : NULL;
        if (is_one_kind(known.type.kinds) && (known.type.kinds & IS_EMPTY)) {
            return spell(writer, "(%s)", has_kind(writer, other, known.type.kinds));
        }
        if (text && text->length <= C_MAX_STRING_LENGTH) {
            return equals_text(writer, other, *text);
        }
    }
    if (!(kinds & ~(uint32_t)(IS_EMPTY | IS_NUMBER))) {
        return compare_numbers(writer, LUA_OPERATOR_EQUAL, left, right);
    }
    enum form form = form_of(writer->unit, type_of_kinds(kinds), IN_VARIABLE);
    const struct type *referent = left.type.referent;
    if (form == FORM_REFERENCE && referent && referent == right.type.referent &&
        !is_any_message(referent)) {
        form = FORM_ADDRESS;
    }
    if (form == FORM_VALUE || form == FORM_REFERENCE) {
        return spell(writer, "ntl_value_equal(%s, %s)", lent(writer, left), lent(writer, right));
    }
    const char *a = in_form(writer, left, form);
    const char *b = in_form(writer, right, form);
    return form == FORM_STRING ? spell(writer, "ntl_string_equal(%s, %s)", a, b)
           : kinds & IS_VECTOR
               ? spell(writer, "ntl_vec%u_equal(%s, %s)", (unsigned)size_of_vector(kinds), a, b)
           : form >= FORM_STRING ? spell(writer, "((const void *)%s == (const void *)%s)", a, b)
                                 : spell(writer, "(%s == %s)", a, b);
}

static struct operand order(struct writer *writer, enum lua_operator operation, struct operand left,
                            struct operand right)
{
    struct text is_wrong = {.arena = writer->arena};
    struct operands pair = pair_of(writer, left, right);
    add_condition(&is_wrong, has_kind(writer, left, IS_EMPTY));
    add_condition(&is_wrong, has_kind(writer, right, IS_EMPTY));
    if (is_wrong.length) {
        fail_if(writer, text_string(&is_wrong),
                spell(writer, "ntl_fail_to_order(context, %s, %s)",
                      kind_code(writer, pair.items.items[0]),
                      kind_code(writer, pair.items.items[1])));
    }
    left = narrowed(left, ~(uint32_t)IS_EMPTY);
    right = narrowed(right, ~(uint32_t)IS_EMPTY);
    if (left.type.kinds != IS_STRING) {
        return condition_of(compare_numbers(writer, operation, left, right));
    }
    return condition_of(spell(writer, "(ntl_string_order(%s, %s) %s 0)",
                              in_form(writer, left, FORM_STRING),
                              in_form(writer, right, FORM_STRING), lua_operator_text(operation)));
}

static const char *integer_arithmetic(struct writer *writer, enum lua_operator operation,
                                      struct operand left, struct operand right)
{
    static const char *const functions[] = {[LUA_OPERATOR_SHIFT_LEFT] = "shift_left",
                                            [LUA_OPERATOR_SHIFT_RIGHT] = "shift_right",
                                            [LUA_OPERATOR_ADD] = "plus",
                                            [LUA_OPERATOR_SUBTRACT] = "minus",
                                            [LUA_OPERATOR_MULTIPLY] = "times",
                                            [LUA_OPERATOR_FLOOR_DIVIDE] = "quotient",
                                            [LUA_OPERATOR_MODULO] = "modulo"};
    const char *a = in_form(writer, left, FORM_INTEGER);
    const char *b = in_form(writer, right, FORM_INTEGER);
    struct integer_range divisor = right.type.integers;
    switch (operation) {
    case LUA_OPERATOR_NEGATE:
        return spell(writer, "ntl_minus(0, %s)", a);
    case LUA_OPERATOR_BIT_NOT:
        return spell(writer, "~(int64_t)%s", a);
    case LUA_OPERATOR_BIT_OR:
    case LUA_OPERATOR_BIT_XOR:
    case LUA_OPERATOR_BIT_AND:
        return spell(writer, "((int64_t)%s %s %s)", a,
                     operation == LUA_OPERATOR_BIT_XOR ? "^" : lua_operator_text(operation), b);
    case LUA_OPERATOR_FLOOR_DIVIDE:
    case LUA_OPERATOR_MODULO:
        if (divisor.low <= 0 && divisor.high >= 0) {
            fail_with_text(writer, spell(writer, "%s == 0", b),
                           operation == LUA_OPERATOR_MODULO ? "attempt to perform 'n%0'"
                                                            : "attempt to divide by zero");
        }
        if (left.type.integers.low >= 0 && divisor.low >= 0) {
            return spell(writer, "ntl_natural_%s(%s, %s)", functions[operation], a, b);
        }
        break;
    default:
        break;
    }
    return spell(writer, "ntl_%s(%s, %s)", functions[operation], a, b);
}

static const char *real_arithmetic(struct writer *writer, enum lua_operator operation,
                                   struct operand left, struct operand right)
{
    const char *a = as_real(writer, left);
    const char *b = as_real(writer, right);
    switch (operation) {
    case LUA_OPERATOR_NEGATE:
        return spell(writer, "-%s", a);
    case LUA_OPERATOR_FLOOR_DIVIDE:
        return spell(writer, "floor(%s / %s)", a, b);
    case LUA_OPERATOR_MODULO:
        return spell(writer, "ntl_real_modulo(%s, %s)", a, b);
    case LUA_OPERATOR_POWER:
        return spell(writer, "ntl_power(%s, %s)", a, b);
    default:
        return spell(writer, "(%s %s %s)", a, lua_operator_text(operation), b);
    }
}

/* An operand of the instruction at hand, as it was written. */
static const struct lua_expression *source_of(const struct writer *writer, size_t index)
{
    const struct lua_expression *source = writer->value->source;
    if (source && source->kind == LUA_EXPRESSION_UNARY) {
        return source->as.unary.operand;
    }
    if (!source || source->kind != LUA_EXPRESSION_BINARY) {
        return NULL;
    }
    for (; index > 0; index--) {
        source = source->as.binary.right;
    }
    bool is_last = source->kind != LUA_EXPRESSION_BINARY ||
                   source->as.binary.operation != writer->value->source->as.binary.operation;
    return is_last ? source : source->as.binary.left;
}

static struct operand as_bits(struct writer *writer, struct operand number, size_t index)
{
    struct text has_fraction = {.arena = writer->arena};
    number = as_whole_number(writer, number, &has_fraction);
    if (has_fraction.length) {
        fail_with_text(writer, text_string(&has_fraction),
                       spell(writer, "number%s has no integer representation",
                             variable_name(writer, source_of(writer, index))));
    }
    return number;
}

static struct operand number_arithmetic(struct writer *writer, enum lua_operator operation,
                                        struct operand left, struct operand right,
                                        struct value_type type)
{
    if (operation <= LUA_OPERATOR_SHIFT_RIGHT || operation == LUA_OPERATOR_BIT_NOT) {
        left = as_bits(writer, left, 0);
        right = operation == LUA_OPERATOR_BIT_NOT ? left : as_bits(writer, right, 1);
    }
    if (type.kinds != IS_NUMBER) {
        return type.kinds == IS_FLOAT
                   ? plain_operand(IS_FLOAT, FORM_FLOAT,
                                   real_arithmetic(writer, operation, left, right))
                   : plain_operand(IS_INTEGER, FORM_INTEGER,
                                   integer_arithmetic(writer, operation, left, right));
    }
    struct operand result = {type, FORM_NUMBER, new_variable(writer, "ntl_number", "t")};
    open_block(writer, "if (%s && %s) {", has_kind(writer, left, IS_INTEGER),
               has_kind(writer, right, IS_INTEGER));
    put(writer, "%s = ntl_integer(%s);", result.code,
        integer_arithmetic(writer, operation, narrowed(left, IS_INTEGER),
                           narrowed(right, IS_INTEGER)));
    put_else(writer, NULL);
    put(writer, "%s = ntl_real(%s);", result.code, real_arithmetic(writer, operation, left, right));
    close_block(writer);
    return result;
}

static struct operand vector_arithmetic(struct writer *writer, enum lua_operator operation,
                                        struct operand left, struct operand right,
                                        struct value_type type)
{
    const char *name = operation == LUA_OPERATOR_ADD        ? "add"
                       : operation == LUA_OPERATOR_SUBTRACT ? "subtract"
                       : operation == LUA_OPERATOR_MULTIPLY ? "multiply"
                                                            : "divide";
    struct operand result = operand_of(writer->unit, type, IN_VARIABLE, NULL);
    const char *vector = c_type_of(writer->unit, type, result.form);
    const char *sides[2] = {0};
    for (int i = 0; i < 2; i++) {
        struct operand side = i ? right : left;
        sides[i] = side.type.kinds & IS_NUMBER
                       ? spell(writer, "%s_splat((float)%s)", vector, as_real(writer, side))
                       : in_form(writer, side, result.form);
    }
    result.code = operation == LUA_OPERATOR_NEGATE
                      ? spell(writer, "%s_negate(%s)", vector, sides[0])
                      : spell(writer, "%s_%s(%s, %s)", vector, name, sides[0], sides[1]);
    return result;
}

static struct operand length_of(struct writer *writer, struct operand value)
{
    const char *code = "0";
    if (value.type.kinds == IS_STRING) {
        code = spell(writer, "(int64_t)%s->length", in_form(writer, value, FORM_STRING));
    } else if (value.type.kinds == IS_REFERENCE) {
        code = length_code(writer, value);
    } else if (!value.type.constant &&
               written_layout_of(writer->unit, value.type.layout)->has_array) {
        code = spell(writer, "(int64_t)%s->array.length", in_form(writer, value, FORM_TABLE));
    }
    return plain_operand(IS_INTEGER, FORM_INTEGER, code);
}

struct operand apply_operator(struct writer *writer, enum lua_operator operation,
                              struct operand left, struct operand right, struct value_type type)
{
    enum way way = operator_way(operation, left.type, right.type);
    struct operands pair = pair_of(writer, left, right);
    bool is_bitwise = operation <= LUA_OPERATOR_SHIFT_RIGHT || operation == LUA_OPERATOR_BIT_NOT;
    bool is_plain = !((left.type.kinds | right.type.kinds) & ~(uint32_t)(IS_EMPTY | IS_NUMBER));
    if (way == WAY_VM) {
        struct operands results = interpret(writer, script_of(writer, operation), &pair);
        return item_of(writer, &results, 0, type);
    }
    if (way == WAY_REFUSED && (!is_plain || operation <= LUA_OPERATOR_EQUAL)) {
        refuse_if(writer, NULL, script_of(writer, operation), &pair);
        return (struct operand){0};
    }
    if (operation == LUA_OPERATOR_NOT || operation == LUA_OPERATOR_EQUAL) {
        bool is_known = type.kinds != IS_BOOLEAN;
        return is_known ? (struct operand){type, FORM_CONSTANT, NULL}
               : operation == LUA_OPERATOR_NOT
                   ? condition_of(spell(writer, "(%s)", has_kind(writer, left, IS_FALSY)))
                   : condition_of(equality(writer, left, right));
    }
    if (operation <= LUA_OPERATOR_LESS_EQUAL) {
        return order(writer, operation, left, right);
    }
    if (operation == LUA_OPERATOR_LENGTH) {
        left = require_kinds(writer, left, INDEXED_KINDS, "get length of", source_of(writer, 0));
        return left.type.kinds ? length_of(writer, left) : left;
    }
    if (type.kinds & IS_VECTOR) {
        return vector_arithmetic(writer, operation, left, right, type);
    }
    const char *action = is_bitwise ? "perform bitwise operation on" : "perform arithmetic on";
    left = require_kinds(writer, left, IS_NUMBER, action, source_of(writer, 0));
    right = operation >= LUA_OPERATOR_NOT
                ? left
                : require_kinds(writer, right, IS_NUMBER, action, source_of(writer, 1));
    return type.kinds ? number_arithmetic(writer, operation, left, right, type)
                      : (struct operand){0};
}

void write_operator(struct writer *writer)
{
    const struct value_fact *fact = fact_at_hand(writer);
    struct operand left = operand_at(writer, 0);
    struct operand right = operand_at(writer, writer->value->operands.count - 1);
    if (fact->way != WAY_CALL) {
        give(writer, apply_operator(writer, writer->value->as.operation, left, right, fact->type));
        return;
    }
    struct operands arguments =
        pair_of(writer, (struct operand){list_item(fact->arguments, 0), FORM_CONSTANT, NULL}, left);
    ARRAY_PUSH(writer->arena, &arguments.items, right);
    arguments.least++;
    enum lua_operator operation = writer->value->as.operation;
    struct operand numbers[] = {narrowed(left, IS_NUMBER), narrowed(right, IS_NUMBER)};
    if (!numbers[0].type.kinds || !numbers[1].type.kinds || operation == LUA_OPERATOR_LENGTH) {
        give(writer, call_delegate(writer, &arguments));
        return;
    }
    /* What may be a number mostly is, and should not pay for a call. */
    struct operand result = declare_result(writer, writer->value);
    struct value_type type =
        operator_type(writer->unit->analysis, operation, numbers[0].type, numbers[1].type);
    open_block(writer, "if (!NTL_UNLIKELY(!(%s && %s))) {", has_kind(writer, left, IS_NUMBER),
               has_kind(writer, right, IS_NUMBER));
    assign(writer, result, apply_operator(writer, operation, numbers[0], numbers[1], type));
    put_else(writer, NULL);
    assign(writer, result, call_delegate(writer, &arguments));
    close_block(writer);
}

void write_concat(struct writer *writer)
{
    struct operands parts = operands_from(writer, 0);
    size_t count = parts.items.count;
    if (fact_at_hand(writer)->way == WAY_CALL) {
        give(writer, call_delegate(writer, &parts));
        return;
    }
    /* Lua joins from the right, and of two operands blames the left first. */
    for (size_t i = 0; i < count; i++) {
        size_t index = i < 2 ? count - 2 + i : count - 1 - i;
        struct operand *part = &parts.items.items[index];
        if (part->type.kinds & IS_USERDATA) {
            struct operands wrong = one_operand(writer, narrowed(*part, IS_USERDATA));
            refuse_if(writer, has_kind(writer, *part, IS_USERDATA),
                      "local _1 = ... return _1 .. ''", &wrong);
        }
        *part = require_kinds(writer, narrowed(*part, ~(uint32_t)IS_USERDATA),
                              IS_NUMBER | IS_STRING, "concatenate", source_of(writer, index));
    }
    if (fact_at_hand(writer)->type.kinds) {
        writer->written->behavior.allocates = true;
        give(writer, plain_operand(IS_STRING, FORM_STRING,
                                   spell(writer, "ntl_concatenate(context, %s)",
                                         values_code(writer, &parts, false))));
    }
}
