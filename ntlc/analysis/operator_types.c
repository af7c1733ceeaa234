#include "operator_types.h"

#include "containers.h"
#include "ranges.h"
#include "tables.h"

#include <string.h>

static const char *const events[] = {
    [LUA_OPERATOR_LESS] = "__lt",        [LUA_OPERATOR_LESS_EQUAL] = "__le",
    [LUA_OPERATOR_EQUAL] = "__eq",       [LUA_OPERATOR_BIT_OR] = "__bor",
    [LUA_OPERATOR_BIT_XOR] = "__bxor",   [LUA_OPERATOR_BIT_AND] = "__band",
    [LUA_OPERATOR_SHIFT_LEFT] = "__shl", [LUA_OPERATOR_SHIFT_RIGHT] = "__shr",
    [LUA_OPERATOR_ADD] = "__add",        [LUA_OPERATOR_SUBTRACT] = "__sub",
    [LUA_OPERATOR_MULTIPLY] = "__mul",   [LUA_OPERATOR_DIVIDE] = "__div",
    [LUA_OPERATOR_MODULO] = "__mod",     [LUA_OPERATOR_FLOOR_DIVIDE] = "__idiv",
    [LUA_OPERATOR_POWER] = "__pow",      [LUA_OPERATOR_LENGTH] = "__len",
    [LUA_OPERATOR_NEGATE] = "__unm",     [LUA_OPERATOR_BIT_NOT] = "__bnot",
};

const char *event_of_operator(enum lua_operator operation)
{
    return events[operation];
}

enum lua_operator operator_of_event(const char *event)
{
    size_t i = 0;
    while (!events[i] || strcmp(events[i], event) != 0) {
        i++;
    }
    return (enum lua_operator)i;
}

static bool is_only(struct value_type type, uint32_t kinds)
{
    return truthy_kinds(type) && !(truthy_kinds(type) & ~kinds);
}

/* The kind of vector that it gives, or zero. */
static uint32_t vector_result(enum lua_operator operation, uint32_t left, uint32_t right)
{
    if (operation == LUA_OPERATOR_MULTIPLY || operation == LUA_OPERATOR_DIVIDE) {
        left = left & ~(uint32_t)IS_NUMBER ? left : right;
        right = right & ~(uint32_t)IS_NUMBER ? right : left;
    } else if (operation != LUA_OPERATOR_ADD && operation != LUA_OPERATOR_SUBTRACT &&
               operation != LUA_OPERATOR_NEGATE) {
        return 0;
    }
    return left == right && size_of_vector(left) ? left : 0;
}

enum way operator_way(enum lua_operator operation, struct value_type left, struct value_type right)
{
    if (operation == LUA_OPERATOR_EQUAL || operation == LUA_OPERATOR_NOT) {
        return WAY_DIRECT;
    }
    if (operation == LUA_OPERATOR_LENGTH) {
        bool has_count = truthy_kinds(left) == IS_REFERENCE &&
                         (is_sequence(left.referent) || is_map(left.referent));
        return has_count || truthy_kinds(left) == IS_STRING || truthy_kinds(left) == IS_TABLE
                   ? WAY_DIRECT
               : left.kinds & IS_REFERENCE ? WAY_VM
                                           : WAY_REFUSED;
    }
    if (is_only(left, IS_NUMBER) && is_only(right, IS_NUMBER)) {
        return WAY_DIRECT;
    }
    if (operation <= LUA_OPERATOR_LESS_EQUAL) {
        return is_only(left, IS_STRING) && is_only(right, IS_STRING) ? WAY_DIRECT : WAY_REFUSED;
    }
    if (vector_result(operation, left.kinds, right.kinds)) {
        return WAY_DIRECT;
    }
    bool converts =
        (left.kinds & (IS_NUMBER | IS_STRING)) && (right.kinds & (IS_NUMBER | IS_STRING));
    return converts ? WAY_VM : WAY_REFUSED;
}

static struct value_type equality_type(struct value_type left, struct value_type right)
{
    uint32_t kinds = left.kinds | (left.kinds & IS_NUMBER ? IS_NUMBER : 0);
    if (!(kinds & right.kinds)) {
        return type_of_kinds(IS_FALSE);
    }
    if (left.kinds & right.kinds & IS_FUNCTION) {
        note_identity(left);
        note_identity(right);
    }
    bool is_known =
        left.kinds == right.kinds && left.constant && right.constant &&
        (left.kinds == IS_STRING || left.kinds == IS_PROTOTYPE || left.kinds == IS_DECLARATION);
    if (is_known) {
        return type_of_kinds(frozen_equal(left.constant, right.constant) ? IS_TRUE : IS_FALSE);
    }
    return comparison_type(LUA_OPERATOR_EQUAL, left, right);
}

static struct value_type length_type(struct value_type type)
{
    if (constant_string(type)) {
        int64_t length = (int64_t)constant_string(type)->length;
        return type_of_integers(length, length);
    }
    if (truthy_kinds(type) == IS_TABLE && type.constant) {
        return type_of_integers(type.constant->as.table->length, type.constant->as.table->length);
    }
    const struct type *sequence = truthy_kinds(type) == IS_REFERENCE ? type.referent : NULL;
    return is_sequence(sequence) && sequence->length
               ? type_of_integers(sequence->kind == TYPE_ARRAY ? sequence->length : 0,
                                  sequence->length)
               : type_of_integers(0, INT32_MAX);
}

struct value_type operator_type(struct analysis *analysis, enum lua_operator operation,
                                struct value_type left, struct value_type right)
{
    enum way way = operator_way(operation, left, right);
    if (way == WAY_REFUSED) {
        return (struct value_type){0};
    }
    switch (operation) {
    case LUA_OPERATOR_NOT:
        return type_of_kinds((left.kinds & IS_TRUTHY ? IS_FALSE : 0) |
                             (left.kinds & IS_FALSY ? IS_TRUE : 0));
    case LUA_OPERATOR_EQUAL:
        return equality_type(left, right);
    case LUA_OPERATOR_LESS:
    case LUA_OPERATOR_LESS_EQUAL:
        return comparison_type(operation, left, right);
    case LUA_OPERATOR_LENGTH:
        return length_type(left);
    default:
        break;
    }
    if (way == WAY_VM) {
        left = right = type_of_kinds(IS_NUMBER);
        left.may_be_fraction = right.may_be_fraction = false;
    }
    uint32_t vector = vector_result(operation, left.kinds, right.kinds);
    return vector ? type_of_kinds(vector) : arithmetic_type(analysis, operation, left, right);
}
