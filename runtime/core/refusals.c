/* The errors of compiled bodies, in the words that the VM has for them. */
#include "core/state.h"
#include "core/values.h"

#include <ntl/compiled.h>

void ntl_body_refuse_operand(ntl_context *context, const char *before, uint32_t kind,
                             const char *after)
{
    ntl_refuse(context, NTL_INVALID, "%s%s%s", before, ntl_type_name(kind).bytes, after);
}

static const char *describe(uint32_t kind)
{
    switch (kind) {
    case NTL_IS_NIL:
        return "nil";
    case NTL_IS_FALSE:
    case NTL_IS_TRUE:
        return "a boolean";
    case NTL_IS_INTEGER:
    case NTL_IS_FLOAT:
        return "a number";
    case NTL_IS_STRING:
        return "a string";
    case NTL_IS_VEC2:
        return "a vec2";
    case NTL_IS_VEC3:
        return "a vec3";
    case NTL_IS_VEC4:
        return "a vec4";
    case NTL_IS_ENTITY:
        return "an entity";
    case NTL_IS_PROTOTYPE:
        return "a prototype";
    case NTL_IS_TABLE:
        return "a table";
    default:
        return "a reference";
    }
}

void ntl_body_refuse_value(ntl_context *context, const char *place, const char *type, uint32_t kind)
{
    ntl_body_refuse_kind(context, place, type, describe(kind));
}

void ntl_body_refuse_argument(ntl_context *context, const char *callee, const char *wanted,
                              uint32_t kind)
{
    ntl_refuse(context, NTL_INVALID, "%s takes %s, not %s", callee, wanted, describe(kind));
}

void ntl_body_refuse_arithmetic(ntl_context *context, const char *sign, uint32_t left,
                                uint32_t right)
{
    if ((left | right) & (NTL_IS_VEC2 | NTL_IS_VEC3 | NTL_IS_VEC4)) {
        ntl_refuse(context, NTL_INVALID, "'%s' does not work on %s and %s", sign, describe(left),
                   describe(right));
    } else {
        ntl_body_refuse_operand(context, "attempt to perform arithmetic on a ",
                                left & NTL_IS_NUMBER ? right : left, " value");
    }
}

void ntl_body_refuse_key(ntl_context *context, const char *place, uint32_t kind, double real)
{
    char digits[sizeof(ntl_number_text)] = "";
    if (kind == NTL_IS_FLOAT) {
        ntl_body_spell(digits, (const ntl_value[]){ntl_real(real)}, 1);
    }
    ntl_refuse(context, NTL_INVALID, "%s is indexed by integers, not by %s", place,
               kind == NTL_IS_FLOAT ? digits : describe(kind));
}

void ntl_body_refuse_count(ntl_context *context, const char *place, uint64_t length, uint32_t count)
{
    ntl_refuse(context, NTL_INVALID, "%s holds exactly %lu items, not %llu", place,
               (unsigned long)count, (unsigned long long)length);
}

void ntl_body_refuse_order(ntl_context *context, uint32_t left, uint32_t right)
{
    const char *first = ntl_type_name(left).bytes;
    const char *second = ntl_type_name(right).bytes;
    if (strcmp(first, second) == 0) {
        ntl_refuse(context, NTL_INVALID, "attempt to compare two %s values", first);
    } else {
        ntl_refuse(context, NTL_INVALID, "attempt to compare %s with %s", first, second);
    }
}

void ntl_body_refuse_with(ntl_context *context, ntl_text reason)
{
    size_t length = reason.length < NTL_ERROR_BYTES ? reason.length : NTL_ERROR_BYTES;
    ntl_refuse(context, NTL_FAILED, "%.*s", (int)length, reason.bytes);
}
