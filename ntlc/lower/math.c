/* The `math` library, and the methods of vectors. */
#include "lowering.h"

#include <string.h>

static const char *real(struct invocation *call, size_t index)
{
    return as_real(call->function, number_argument(call, index));
}

static struct operand call_of(struct function *function, uint32_t kinds, const char *name,
                              const char *arguments)
{
    return computed(inferred_of(kinds), format(function, "%s(%s)", name, arguments));
}

static struct operand lower_real(struct invocation *call)
{
    struct function *function = call->function;
    const char *name = format(function, "ntl_math_%s", call->builtin->name);
    struct operand first = computed(inferred_of(KIND_FLOAT), real(call, 0));
    if (builtin_most_arguments(call->builtin) == 1) {
        return call_of(function, KIND_FLOAT, name, first.code);
    }
    struct operand is_alone = default_argument(call, 1, operand_of_known(function, known_real(1)));
    first = is_alone.type.kinds == KINDS_BOOLEAN ? reuse(function, first) : first;
    const char *both = format(function, "%s, %s", first.code, real(call, 1));
    if (strcmp(call->builtin->name, "atan") == 0) {
        return call_of(function, KIND_FLOAT, name, both);
    }
    struct operand natural = call_of(function, KIND_FLOAT, name, first.code);
    struct operand to_base = call_of(function, KIND_FLOAT, "ntl_math_log_to_base", both);
    if (is_alone.type.kinds == KINDS_BOOLEAN) {
        return choose(function, is_alone.code, natural, to_base);
    }
    return is_alone.type.kinds == KIND_TRUE ? natural : to_base;
}

/* Applies one function to an integer, or for NULL nothing, and another to a float. */
static struct operand by_kind(struct function *function, struct operand value,
                              const char *for_integer, const char *for_real, uint32_t real_result)
{
    if (value.type.kinds == KIND_FLOAT) {
        return call_of(function, real_result, for_real, value.code);
    }
    if (value.type.kinds == KIND_INTEGER) {
        return for_integer ? call_of(function, KIND_INTEGER, for_integer, value.code)
                           : computed(value.type, value.code);
    }
    value = reuse(function, value);
    return choose(
        function, test_kind(function, value, KIND_INTEGER).code,
        by_kind(function, narrow(function, value, KIND_INTEGER), for_integer, for_real,
                real_result),
        by_kind(function, narrow(function, value, KIND_FLOAT), for_integer, for_real, real_result));
}

/* Lua compares the arguments as they are, so a lone one of any type comes back. */
static struct operand lower_extreme(struct invocation *call)
{
    struct function *function = call->function;
    bool is_max = strcmp(call->builtin->name, "max") == 0;
    struct operand best = operand_at(function, &call->arguments, 0);
    if (call->arguments.values.count == 1 && (best.type.kinds & ~(uint32_t)KINDS_NUMBER)) {
        give_up(function, "it takes the %s of one value that may be no number",
                call->builtin->name);
    }
    for (size_t i = 1; i < call->arguments.values.count; i++) {
        struct operand next = reuse(function, operand_at(function, &call->arguments, i));
        best = reuse(function, best);
        uint32_t kinds = ordered_kinds(best, next);
        struct operand is_better = is_max ? lower_less(function, best, next, false)
                                          : lower_less(function, next, best, false);
        best = choose(function, is_better.code, narrow(function, next, kinds),
                      narrow(function, best, kinds));
    }
    return computed(best.type, best.code);
}

static struct operand lower_fmod(struct invocation *call)
{
    struct function *function = call->function;
    struct operand left = reuse(function, number_argument(call, 0));
    struct operand right = reuse(function, number_argument(call, 1));
    struct operand inexact =
        call_of(function, KIND_FLOAT, "fmod",
                format(function, "%s, %s", as_real(function, left), as_real(function, right)));
    if (!(left.type.kinds & right.type.kinds & KIND_INTEGER)) {
        return inexact;
    }
    const char *are_integers =
        format(function, "(%s && %s)", test_kind(function, left, KIND_INTEGER).code,
               test_kind(function, right, KIND_INTEGER).code);
    const char *divisor = narrow(function, right, KIND_INTEGER).code;
    if (!right.known || !right.known->as.integer) {
        raise_if(function, format(function, "%s && %s == 0", are_integers, divisor),
                 "bad argument #2 to 'fmod' (zero)");
    }
    struct operand exact =
        call_of(function, KIND_INTEGER, "ntl_remainder",
                format(function, "%s, %s", narrow(function, left, KIND_INTEGER).code, divisor));
    return (left.type.kinds | right.type.kinds) & KIND_FLOAT
               ? choose(function, are_integers, exact, inexact)
               : exact;
}

static struct operand_list lower_modf(struct invocation *call)
{
    struct function *function = call->function;
    struct operand value = reuse(function, number_argument(call, 0));
    struct operand_list results =
        one_result(function, by_kind(function, value, NULL, "ntl_whole_part", KINDS_NUMBER));
    struct operand fraction =
        call_of(function, KIND_FLOAT, "ntl_fractional_part", as_real(function, value));
    ARRAY_PUSH(function->arena, &results.values, fraction);
    return results;
}

static struct operand lower_random(struct invocation *call)
{
    struct function *function = call->function;
    size_t count = call->arguments.values.count;
    touch_world(function);
    if (count == 0) {
        return temporary(function, inferred_of(KIND_FLOAT), "ntl_context_random(context)");
    }
    struct operand low = count == 2 ? reuse(function, integer_argument(call, 0))
                                    : operand_of_known(function, known_integer(1));
    struct operand high = reuse(function, integer_argument(call, count - 1));
    const char *code =
        format(function, "ntl_context_random_between(context, %s, %s)", low.code, high.code);
    bool is_sure = low.known && high.known && low.known->as.integer <= high.known->as.integer;
    if (!is_sure) {
        raise_if(function, format(function, "%s < %s", high.code, count == 1 ? "0" : low.code),
                 format(function, "bad argument #%zu to 'random' (interval is empty)", count));
    }
    if (!is_sure && count == 1) {
        code = format(function, "%s == 0 ? ntl_body_random_bits(context) : %s", high.code, code);
    }
    return temporary(function, inferred_of(KIND_INTEGER), code);
}

static struct operand lower_tointeger(struct invocation *call)
{
    struct function *function = call->function;
    struct operand value = operand_at(function, &call->arguments, 0);
    if (value.type.kinds & KIND_STRING) {
        give_up(function, "it gives math.tointeger what may be a string");
    }
    if (value.type.kinds == KIND_INTEGER) {
        return computed(value.type, value.code);
    }
    struct operand integer = temporary(function, inferred_of(KIND_INTEGER), "0");
    struct operand is_whole = temporary(
        function, inferred_of(KINDS_BOOLEAN),
        format(function, "ntl_to_integer(%s, &%s)", boxed(function, value), integer.code));
    return choose(function, is_whole.code, integer, nil_operand());
}

static struct operand lower_one(struct invocation *call)
{
    struct function *function = call->function;
    const char *first;
    switch (call->builtin->id) {
    case BUILTIN_ABS:
        return by_kind(function, number_argument(call, 0), "ntl_magnitude", "ntl_real_magnitude",
                       KIND_FLOAT);
    case BUILTIN_ROUND:
        return by_kind(function, number_argument(call, 0), NULL,
                       format(function, "ntl_%s", call->builtin->name), KINDS_NUMBER);
    case BUILTIN_EXTREME:
        return lower_extreme(call);
    case BUILTIN_FMOD:
        return lower_fmod(call);
    case BUILTIN_RANDOM:
        return lower_random(call);
    case BUILTIN_TOINTEGER:
        return lower_tointeger(call);
    case BUILTIN_NUMBER_TYPE:
        return computed(
            (struct inferred){.kinds = KIND_STRING | KIND_NIL, .length = sizeof "integer"},
            format(function, "ntl_number_type(%s)",
                   kind_of(function, operand_at(function, &call->arguments, 0))));
    case BUILTIN_ULT:
        first = integer_argument(call, 0).code;
        return computed_truth(format(function, "((uint64_t)%s < (uint64_t)%s)", first,
                                     integer_argument(call, 1).code));
    default:
        return lower_real(call);
    }
}

struct operand_list lower_math(struct invocation *call)
{
    return call->builtin->id == BUILTIN_MODF ? lower_modf(call)
                                             : one_result(call->function, lower_one(call));
}

struct operand lower_geometry(struct invocation *call)
{
    struct function *function = call->function;
    const struct builtin *builtin = call->builtin;
    uint32_t kind = call->receiver.type.kinds;
    const char *type = format(function, "vec%u", (unsigned)vector_size(kind));
    struct text code = {.arena = function->arena};
    text_print(&code, "ntl_%s_%s(%s", type, builtin->name, call->receiver.code);
    for (size_t i = 0; builtin->parameters[i]; i++) {
        const char *value = builtin->parameters[i] == 'v'
                                ? argument(call, i, kind, format(function, "a %s", type)).code
                                : format(function, "(float)%s", real(call, i));
        text_print(&code, ", %s", value);
    }
    if (builtin->result == KIND_FLOAT || (builtin->id == BUILTIN_CROSS && kind == KIND_VEC2)) {
        return computed(inferred_of(KIND_FLOAT),
                        format(function, "((double)%s))", text_string(&code)));
    }
    return computed(inferred_of(kind), format(function, "%s)", text_string(&code)));
}
