#include "lowering.h"

/* Whether they are numbers that C's own comparison gets right. Rounding an integer to a double
 * cannot carry it past a small one. */
static bool compare_plainly(struct operand left, struct operand right)
{
    uint32_t kinds = left.type.kinds | right.type.kinds;
    return kinds == KIND_INTEGER || kinds == KIND_FLOAT ||
           (kinds == KINDS_NUMBER && (is_small(left) || is_small(right)));
}

static struct operand compare_numbers(struct function *function, struct operand left,
                                      const char *sign, struct operand right)
{
    bool are_integers = (left.type.kinds | right.type.kinds) == KIND_INTEGER;
    return computed_truth(format(function, "(%s %s %s)",
                                 are_integers ? left.code : as_real(function, left), sign,
                                 are_integers ? right.code : as_real(function, right)));
}

static uint32_t comparable_kinds(struct operand operand)
{
    return operand.type.kinds | (operand.type.kinds & KINDS_NUMBER ? KINDS_NUMBER : 0);
}

struct operand lower_equal(struct function *function, struct operand left, struct operand right)
{
    uint32_t shared = comparable_kinds(left) & comparable_kinds(right);
    enum form form = form_of(left.type);
    if (((left.type.kinds | right.type.kinds) & KIND_CHOICE) && left.type.kinds != KIND_NIL &&
        right.type.kinds != KIND_NIL) {
        give_up(function, "it compares functions that are chosen at run time");
    }
    if (!shared) {
        return boolean_operand(false);
    }
    if (form == FORM_STATIC && form_of(right.type) == FORM_STATIC) {
        return boolean_operand(left.type.detail.any == right.type.detail.any);
    }
    if (left.type.kinds == KIND_NIL || right.type.kinds == KIND_NIL) {
        return test_kind(function, left.type.kinds == KIND_NIL ? right : left, KIND_NIL);
    }
    if (compare_plainly(left, right)) {
        return compare_numbers(function, left, "==", right);
    }
    if ((shared & KINDS_DETAILED) && left.type.type != right.type.type) {
        give_up(function, "it compares references to different types");
    }
    if (form == form_of(right.type) && form != FORM_VALUE && shared != KIND_NIL) {
        const char *spelling = form == FORM_TEXT     ? "ntl_text_equal(%s, %s)"
                               : form == FORM_VECTOR ? format(function, "ntl_vec%u_equal(%%s, %%s)",
                                                              (unsigned)vector_size(shared))
                                                     : "(%s == %s)";
        return computed_truth(format(function, spelling, left.code, right.code));
    }
    return computed_truth(
        format(function, "ntl_value_equal(%s, %s)", boxed(function, left), boxed(function, right)));
}

uint32_t ordered_kinds(struct operand left, struct operand right)
{
    return comparable_kinds(left) & comparable_kinds(right) & (KINDS_NUMBER | KIND_STRING);
}

static void refuse_order_if(struct function *function, const char *condition, struct operand left,
                            struct operand right)
{
    refuse_if(function, condition,
              format(function, "ntl_body_refuse_order(context, %s, %s)", kind_of(function, left),
                     kind_of(function, right)));
}

/* For two that may both be strings, or both be numbers. */
static struct operand less_by_kind(struct function *function, struct operand left,
                                   struct operand right, bool or_equal)
{
    left = reuse(function, left);
    right = reuse(function, right);
    const char *are_strings =
        format(function, "(%s && %s)", test_kind(function, left, KIND_STRING).code,
               test_kind(function, right, KIND_STRING).code);
    refuse_order_if(function,
                    format(function, "!%s && !(%s && %s)", are_strings,
                           test_kind(function, left, KINDS_NUMBER).code,
                           test_kind(function, right, KINDS_NUMBER).code),
                    left, right);
    struct operand as_strings = lower_less(function, narrow(function, left, KIND_STRING),
                                           narrow(function, right, KIND_STRING), or_equal);
    struct operand as_numbers = lower_less(function, narrow(function, left, KINDS_NUMBER),
                                           narrow(function, right, KINDS_NUMBER), or_equal);
    return choose(function, are_strings, as_strings, as_numbers);
}

struct operand lower_less(struct function *function, struct operand left, struct operand right,
                          bool or_equal)
{
    const char *sign = or_equal ? "<=" : "<";
    uint32_t kinds = ordered_kinds(left, right);
    if (!kinds) {
        give_up_on_type(function, inferred_of(0));
    }
    if (kinds == (KINDS_NUMBER | KIND_STRING)) {
        return less_by_kind(function, left, right, or_equal);
    }
    if ((left.type.kinds | right.type.kinds) & ~kinds) {
        left = reuse(function, left);
        right = reuse(function, right);
        refuse_order_if(function,
                        format(function, "%s || %s", test_kind(function, left, ~kinds).code,
                               test_kind(function, right, ~kinds).code),
                        left, right);
        left = narrow(function, left, kinds);
        right = narrow(function, right, kinds);
    }
    if (kinds == KIND_STRING) {
        return computed_truth(
            format(function, "(ntl_text_order(%s, %s) %s 0)", left.code, right.code, sign));
    }
    if (compare_plainly(left, right)) {
        return compare_numbers(function, left, sign, right);
    }
    return computed_truth(format(function, "ntl_number_less%s(%s, %s)", or_equal ? "_or_equal" : "",
                                 boxed(function, left), boxed(function, right)));
}
