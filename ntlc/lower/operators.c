/* Arithmetic on numbers and vectors, bits, lengths and concatenation. */
#include "lowering.h"

static const char no_integer[] = "number has no integer representation";

/* How each operator is written for integers, floats and vectors. NULL is not at all. */
static const struct {
    const char *integer;
    const char *real;
    const char *vector;
    const char *event; /* Its metamethod, for messages. */
} spellings[] = {
    [LUA_OPERATOR_BIT_OR] = {"(%s | %s)", NULL, NULL, NULL},
    [LUA_OPERATOR_BIT_XOR] = {"(%s ^ %s)", NULL, NULL, NULL},
    [LUA_OPERATOR_BIT_AND] = {"(%s & %s)", NULL, NULL, NULL},
    [LUA_OPERATOR_SHIFT_LEFT] = {"ntl_shift_left(%s, %s)", NULL, NULL, NULL},
    [LUA_OPERATOR_SHIFT_RIGHT] = {"ntl_shift_right(%s, %s)", NULL, NULL, NULL},
    [LUA_OPERATOR_ADD] = {"ntl_plus(%s, %s)", "(%s + %s)", "add", "add"},
    [LUA_OPERATOR_SUBTRACT] = {"ntl_minus(%s, %s)", "(%s - %s)", "subtract", "sub"},
    [LUA_OPERATOR_MULTIPLY] = {"ntl_times(%s, %s)", "(%s * %s)", "multiply", "mul"},
    [LUA_OPERATOR_DIVIDE] = {NULL, "(%s / %s)", "divide", "div"},
    [LUA_OPERATOR_FLOOR_DIVIDE] = {"ntl_quotient(%s, %s)", "floor(%s / %s)", NULL, "idiv"},
    [LUA_OPERATOR_MODULO] = {"ntl_modulo(%s, %s)", "ntl_real_modulo(%s, %s)", NULL, "mod"},
    [LUA_OPERATOR_POWER] = {NULL, "ntl_power(%s, %s)", NULL, "pow"},
};

struct operand coerce(struct function *function, struct operand operand)
{
    if (!(operand.type.kinds & KIND_STRING)) {
        return operand;
    }
    if (!(operand.type.kinds & KINDS_NUMBER) || operand.type.length > MAX_ATTRIBUTE_LENGTH) {
        give_up(function, "it does arithmetic on a string");
    }
    operand = reuse(function, operand);
    struct inferred type = operand.type;
    type.kinds |= KINDS_NUMBER;
    const char *value = boxed(function, operand);
    struct operand number =
        temporary(function, type,
                  format(function, "%s ? ntl_body_coerce(context, %s) : %s",
                         test_kind(function, operand, KIND_STRING).code, value, value));
    number.name = operand.name;
    return number;
}

/* As in Lua, an operator that meets a string needs both sides to be numbers, or to spell them. */
static void coerce_operands(struct function *function, enum lua_operator operation,
                            struct operand *left, struct operand *right)
{
    bool negates = operation == LUA_OPERATOR_NEGATE;
    bool takes_vectors = negates || spellings[operation].vector;
    uint32_t kinds = left->type.kinds | right->type.kinds;
    if (!(kinds & KIND_STRING) ||
        (kinds & ~(uint32_t)(KINDS_PLAIN | (takes_vectors ? KINDS_VECTOR : 0)))) {
        return;
    }
    struct operand first = reuse(function, *left);
    struct operand second = negates ? first : reuse(function, *right);
    *left = coerce(function, first);
    *right = negates ? *left : coerce(function, second);
    refuse_if(function,
              format(function, "(%s || %s) && !(%s && %s)",
                     test_kind(function, first, KIND_STRING).code,
                     test_kind(function, second, KIND_STRING).code,
                     test_kind(function, *left, KINDS_NUMBER).code,
                     test_kind(function, *right, KINDS_NUMBER).code),
              format(function, "ntl_body_refuse_coercion(context, \"%s\", \"%s\", %s, %s)",
                     lua_operator_text(operation), negates ? "unm" : spellings[operation].event,
                     kind_of(function, first), kind_of(function, second)));
    *left = narrow(function, *left, ~(uint32_t)KIND_STRING);
    *right = narrow(function, *right, ~(uint32_t)KIND_STRING);
}

static struct operand require_arithmetic(struct function *function, struct operand operand,
                                         bool takes_vectors)
{
    if (operand.type.kinds & KIND_STRING) {
        give_up(function, "it does arithmetic on a string");
    }
    operand = require_for(function, operand, KINDS_NUMBER | (takes_vectors ? KINDS_VECTOR : 0),
                          "perform arithmetic on");
    if ((operand.type.kinds & KINDS_VECTOR) && !vector_size(operand.type.kinds)) {
        give_up(function, "which kind of number or vector this is, is known only at run time");
    }
    return operand;
}

static struct operand require_bits(struct function *function, struct operand operand)
{
    if (operand.type.kinds & KIND_STRING) {
        give_up(function, "it does arithmetic on a string");
    }
    return require_for(function, operand, KINDS_NUMBER, "perform bitwise operation on");
}

static const char *splat(struct function *function, struct operand number, uint32_t size)
{
    return format(function, "ntl_vec%u_splat((float)%s)", (unsigned)size,
                  as_real(function, number));
}

static struct operand vector_arithmetic(struct function *function, enum lua_operator operation,
                                        struct operand left, struct operand right)
{
    uint32_t left_size = vector_size(left.type.kinds);
    uint32_t right_size = vector_size(right.type.kinds);
    uint32_t size = left_size ? left_size : right_size;
    bool scales = operation == LUA_OPERATOR_MULTIPLY || operation == LUA_OPERATOR_DIVIDE;
    if (left_size != right_size && !(scales && (!left_size || !right_size))) {
        give_up_on_type(function, inferred_of(0));
    }
    return computed(inferred_of(vector_kind(size)),
                    format(function, "ntl_vec%u_%s(%s, %s)", (unsigned)size,
                           spellings[operation].vector,
                           left_size ? left.code : splat(function, left, size),
                           right_size ? right.code : splat(function, right, size)));
}

static struct operand real_arithmetic(struct function *function, enum lua_operator operation,
                                      struct operand left, struct operand right)
{
    return computed(inferred_of(KIND_FLOAT),
                    format(function, spellings[operation].real, as_real(function, left),
                           as_real(function, right)));
}

static struct operand number_arithmetic(struct function *function, enum lua_operator operation,
                                        struct operand left, struct operand right)
{
    if (!spellings[operation].integer || !(left.type.kinds & right.type.kinds & KIND_INTEGER)) {
        return real_arithmetic(function, operation, left, right);
    }
    const char *are_integers = NULL;
    if ((left.type.kinds | right.type.kinds) & KIND_FLOAT) {
        left = reuse(function, left);
        right = reuse(function, right);
        struct operand first = test_kind(function, left, KIND_INTEGER);
        struct operand second = test_kind(function, right, KIND_INTEGER);
        are_integers = first.is_stable    ? second.code
                       : second.is_stable ? first.code
                                          : format(function, "(%s && %s)", first.code, second.code);
    }
    bool divides = operation == LUA_OPERATOR_FLOOR_DIVIDE || operation == LUA_OPERATOR_MODULO;
    if (divides && !(right.known && right.known->as.integer)) {
        right = reuse(function, right);
        const char *is_zero =
            format(function, "%s == 0", narrow(function, right, KIND_INTEGER).code);
        raise_if(function,
                 are_integers ? format(function, "%s && %s", are_integers, is_zero) : is_zero,
                 operation == LUA_OPERATOR_MODULO ? "attempt to perform 'n%0'"
                                                  : "attempt to divide by zero");
    }
    struct operand whole =
        computed(inferred_of(KIND_INTEGER), format(function, spellings[operation].integer,
                                                   narrow(function, left, KIND_INTEGER).code,
                                                   narrow(function, right, KIND_INTEGER).code));
    return are_integers ? choose(function, are_integers, whole,
                                 real_arithmetic(function, operation, left, right))
                        : whole;
}

static struct operand lower_arithmetic(struct function *function, enum lua_operator operation,
                                       struct operand left, struct operand right)
{
    if (!spellings[operation].real) {
        left = require_bits(function, left);
        right = require_bits(function, right);
        left = as_integer(function, left, no_integer);
        return number_arithmetic(function, operation, left,
                                 as_integer(function, right, no_integer));
    }
    coerce_operands(function, operation, &left, &right);
    uint32_t kinds = left.type.kinds | right.type.kinds;
    uint32_t others = kinds & ~(uint32_t)(KINDS_NUMBER | KINDS_VECTOR | KIND_STRING);
    if (others && (kinds & KINDS_VECTOR) && spellings[operation].vector &&
        (left.type.kinds & ~others) && (right.type.kinds & ~others)) {
        left = reuse(function, left);
        right = reuse(function, right);
        refuse_if(function,
                  format(function, "%s || %s", test_kind(function, left, others).code,
                         test_kind(function, right, others).code),
                  format(function, "ntl_body_refuse_arithmetic(context, \"%s\", %s, %s)",
                         lua_operator_text(operation), kind_of(function, left),
                         kind_of(function, right)));
        left = narrow(function, left, ~others);
        right = narrow(function, right, ~others);
    }
    left = require_arithmetic(function, left, spellings[operation].vector != NULL);
    right = require_arithmetic(function, right, spellings[operation].vector != NULL);
    bool has_vector = ((left.type.kinds | right.type.kinds) & KINDS_VECTOR) != 0;
    return (has_vector ? vector_arithmetic : number_arithmetic)(function, operation, left, right);
}

struct operand spell(struct function *function, const struct operand_list *pieces)
{
    struct inferred type = {.kinds = KIND_STRING, .is_borrowed = true};
    struct text values = {.arena = function->arena};
    for (size_t i = 0; i < pieces->values.count; i++) {
        struct operand piece = operand_at(function, pieces, i);
        if (piece.type.kinds & ~(uint32_t)KINDS_PLAIN) {
            give_up(function, "it turns %s into text",
                    inferred_describe(function->arena,
                                      inferred_only(piece.type, ~(uint32_t)KINDS_PLAIN)));
        }
        type = inferred_concatenation(type, piece.type);
        text_print(&values, "%s%s", i ? ", " : "", boxed(function, piece));
    }
    struct operand text =
        temporary(function, type,
                  format(function, "ntl_body_spell(%s, (ntl_value[]){%s}, %zu)",
                         new_buffer(function, type), text_string(&values), pieces->values.count));
    text.is_stable = true;
    return text;
}

/* Lua evaluates a whole chain of `..` before it joins any of it. */
static struct operand lower_concatenation(struct function *function,
                                          const struct lua_expression *expression)
{
    struct operand_list pieces = {0};
    struct span span = expression->as.binary.operator_span;
    while (expression->kind == LUA_EXPRESSION_BINARY &&
           expression->as.binary.operation == LUA_OPERATOR_CONCATENATE) {
        struct operand piece = lower_value(function, expression->as.binary.left);
        expression = expression->as.binary.right;
        piece = has_effects(function, expression) ? hold(function, piece) : piece;
        ARRAY_PUSH(function->arena, &pieces.values, piece);
    }
    struct operand last = lower_value(function, expression);
    ARRAY_PUSH(function->arena, &pieces.values, last);
    function->span = span;
    /* It joins from the right, and of the first pair blames the left. */
    for (size_t i = 0, count = pieces.values.count; i < count; i++) {
        size_t next = i < 2 ? count - 2 + i : count - 1 - i;
        pieces.values.items[next] = require_for(function, pieces.values.items[next],
                                                KINDS_NUMBER | KIND_STRING, "concatenate");
    }
    return spell(function, &pieces);
}

/* Lua reads a function's own local from its register only when it applies the operator. */
static bool is_register(const struct function *function, const struct lua_expression *expression)
{
    expression = without_parentheses(expression);
    return expression->kind == LUA_EXPRESSION_NAME && expression->as.name.local &&
           expression->as.name.local->function == function->instance->closure->function;
}

/* Lua may fold `true and x` to `x`, and then reads that register late too. */
static void check_folded_register(struct function *function, const struct lua_expression *left)
{
    for (left = without_parentheses(left); left->kind == LUA_EXPRESSION_BINARY &&
                                           left->as.binary.operation <= LUA_OPERATOR_AND &&
                                           lua_may_be_constant(left->as.binary.left);) {
        left = without_parentheses(left->as.binary.right);
        if (is_register(function, left) && left->as.name.local->is_assigned_by_inner) {
            give_up(function, "a call in this statement may assign to '%s'", left->as.name.text);
        }
    }
}

struct operand lower_binary(struct function *function, const struct lua_expression *expression)
{
    enum lua_operator operation = expression->as.binary.operation;
    if (operation == LUA_OPERATOR_CONCATENATE) {
        return lower_concatenation(function, expression);
    }
    struct operand left = lower_any(function, expression->as.binary.left);
    if (!left.type.kinds) {
        return left;
    }
    if (!is_register(function, expression->as.binary.left) &&
        has_effects(function, expression->as.binary.right)) {
        check_folded_register(function, expression->as.binary.left);
        left = hold(function, left);
    }
    struct operand right = lower_any(function, expression->as.binary.right);
    if (!right.type.kinds) {
        return right;
    }
    function->span = expression->as.binary.operator_span;
    switch (operation) {
    case LUA_OPERATOR_EQUAL:
        return lower_equal(function, left, right);
    case LUA_OPERATOR_NOT_EQUAL:
        return negation(function, lower_equal(function, left, right));
    case LUA_OPERATOR_LESS:
    case LUA_OPERATOR_LESS_EQUAL:
        return lower_less(function, left, right, operation == LUA_OPERATOR_LESS_EQUAL);
    case LUA_OPERATOR_GREATER:
    case LUA_OPERATOR_GREATER_EQUAL:
        return lower_less(function, right, left, operation == LUA_OPERATOR_GREATER_EQUAL);
    default:
        return lower_arithmetic(function, operation, left, right);
    }
}

static struct operand lower_length(struct function *function, const struct lua_expression *source)
{
    const struct builtin *maker = fact_at(function, source)->builtin;
    struct operand length = computed(inferred_of(KIND_INTEGER), NULL);
    length.range = schema_simple_type(function->lowering->schema, TYPE_INT32);
    if (maker && maker->id == BUILTIN_CHILDREN) {
        length.code = format(function, "%s.count", find_children(function, source));
        return length;
    }
    struct operand operand = require_for(function, lower_value(function, source),
                                         KIND_STRING | KINDS_DETAILED, "get length of");
    if (operand.type.kinds == KIND_STRING) {
        length.code = format(function, "((int64_t)%s.length)", operand.code);
    } else if (operand.type.kinds == KIND_TABLE) {
        return table_length(function, operand);
    } else if (operand.type.kinds == KIND_REFERENCE && operand.type.type->element) {
        length.code = length_of(function, operand);
    } else {
        give_up(function, "it takes the length of %s",
                inferred_describe(function->arena, operand.type));
    }
    return length;
}

static struct operand negate(struct function *function, struct operand operand)
{
    uint32_t size = vector_size(operand.type.kinds);
    if (size) {
        return computed(operand.type,
                        format(function, "ntl_vec%u_negate(%s)", (unsigned)size, operand.code));
    }
    if (operand.type.kinds == KINDS_NUMBER) {
        operand = reuse(function, operand);
        return choose(function, test_kind(function, operand, KIND_INTEGER).code,
                      negate(function, narrow(function, operand, KIND_INTEGER)),
                      negate(function, narrow(function, operand, KIND_FLOAT)));
    }
    if (operand.type.kinds == KIND_FLOAT) {
        return computed(operand.type, format(function, "(-%s)", operand.code));
    }
    if (operand.known) {
        return operand_of_known(function,
                                known_integer((int64_t)(0 - (uint64_t)operand.known->as.integer)));
    }
    return computed(operand.type, format(function, "ntl_minus(0, %s)", operand.code));
}

struct operand lower_unary(struct function *function, const struct lua_expression *expression)
{
    const struct lua_expression *source = expression->as.unary.operand;
    if (expression->as.unary.operation == LUA_OPERATOR_NOT) {
        return negation(function, lower_condition(function, source));
    }
    if (expression->as.unary.operation == LUA_OPERATOR_LENGTH) {
        return lower_length(function, source);
    }
    struct operand operand = lower_value(function, source);
    if (expression->as.unary.operation == LUA_OPERATOR_NEGATE) {
        struct operand same = operand;
        coerce_operands(function, LUA_OPERATOR_NEGATE, &operand, &same);
        return negate(function, require_arithmetic(function, operand, true));
    }
    operand = as_integer(function, require_bits(function, operand), no_integer);
    return computed(operand.type, format(function, "(~%s)", operand.code));
}
