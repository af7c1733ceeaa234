/* The forms that values take in C, and the way from one to another. */
#include "lowering.h"
#include "number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum form form_of(struct inferred type)
{
    uint32_t kinds = type.kinds;
    if (kinds == KIND_NIL || kinds == KIND_DECLARATION || kinds == KIND_BUILTIN ||
        kinds == KIND_FUNCTION) {
        return FORM_STATIC;
    }
    if ((kinds & ~(uint32_t)KIND_NIL) == KIND_CHOICE) {
        return FORM_HANDLE;
    }
    if (!kinds || (kinds & (KINDS_CALLABLE | KIND_UNKNOWN))) {
        return FORM_IMPOSSIBLE;
    }
    if (!(kinds & ~(uint32_t)KINDS_BOOLEAN)) {
        return FORM_BOOLEAN;
    }
    if (kinds == KIND_INTEGER || kinds == KIND_FLOAT) {
        return kinds == KIND_INTEGER ? FORM_INTEGER : FORM_REAL;
    }
    switch (kinds & ~(uint32_t)KIND_NIL) {
    case KIND_ENTITY:
    case KIND_PROTOTYPE:
    case KIND_TABLE:
        return FORM_HANDLE;
    case KIND_REFERENCE:
    case KIND_INITIALIZER:
        return FORM_POINTER;
    case KIND_STRING:
        return FORM_TEXT;
    default:
        return vector_size(kinds) ? FORM_VECTOR : FORM_VALUE;
    }
}

const char *declare_as(struct function *function, struct inferred type, const char *declarator)
{
    const char *name = "ntl_value";
    switch (form_of(type)) {
    case FORM_BOOLEAN:
        name = "bool";
        break;
    case FORM_INTEGER:
        name = "int64_t";
        break;
    case FORM_REAL:
        name = "double";
        break;
    case FORM_VECTOR:
        name = format(function, "ntl_vec%u", (unsigned)vector_size(type.kinds));
        break;
    case FORM_HANDLE:
        name = type.kinds & KIND_ENTITY      ? "ntl_entity"
               : type.kinds & KIND_PROTOTYPE ? "ntl_id"
                                             : "uint32_t";
        break;
    case FORM_POINTER:
        declarator = format(function, "*%s", declarator);
        if (type.kinds & KIND_REFERENCE) {
            return c_declaration(function->arena, type.type, declarator);
        }
        name = "ntl_initializer";
        break;
    case FORM_TEXT:
        name = "ntl_text";
        break;
    case FORM_VALUE:
        break;
    default:
        give_up_on_type(function, type);
    }
    return *declarator ? format(function, "%s %s", name, declarator) : name;
}

struct operand computed(struct inferred type, const char *code)
{
    return (struct operand){.type = type, .code = code};
}

struct operand computed_truth(const char *code)
{
    return computed(inferred_of(KINDS_BOOLEAN), code);
}

struct operand nil_operand(void)
{
    return (struct operand){.type = inferred_of(KIND_NIL), .is_stable = true};
}

struct operand boolean_operand(bool truth)
{
    return (struct operand){.type = inferred_of(truth ? KIND_TRUE : KIND_FALSE),
                            .code = truth ? "true" : "false",
                            .is_stable = true};
}

static const char *spell_integer(struct function *function, int64_t integer)
{
    if (integer == INT64_MIN) {
        return "INT64_MIN";
    }
    if (integer < -INT32_MAX || integer > INT32_MAX) {
        return format(function, integer < 0 ? "(-INT64_C(%" PRId64 "))" : "INT64_C(%" PRId64 ")",
                      integer < 0 ? -integer : integer);
    }
    return format(function, integer < 0 ? "(%" PRId64 ")" : "%" PRId64, integer);
}

static const char *spell_real(struct function *function, double real)
{
    const char *digits = isnan(real)   ? "(double)NAN"
                         : isinf(real) ? "HUGE_VAL"
                                       : number_format_double(function->arena, fabs(real));
    return signbit(real) || isnan(real) ? format(function, signbit(real) ? "(-%s)" : "(%s)", digits)
                                        : digits;
}

static const char *spell_vector(struct function *function, const struct known *known)
{
    uint32_t size = vector_size(known->type.kinds);
    struct text code = {.arena = function->arena};
    text_print(&code, "((ntl_vec%u){", (unsigned)size);
    for (uint32_t i = 0; i < size; i++) {
        text_print(&code, "%s(float)%s", i ? ", " : "", spell_real(function, known->as.vector[i]));
    }
    text_append(&code, "})");
    return text_string(&code);
}

static const char *spell_known(struct function *function, const struct known *known)
{
    switch (known->type.kinds) {
    case KIND_FALSE:
    case KIND_TRUE:
        return boolean_operand(known->type.kinds == KIND_TRUE).code;
    case KIND_INTEGER:
        return spell_integer(function, known->as.integer);
    case KIND_FLOAT:
        return spell_real(function, known->as.real);
    case KIND_STRING:
        if (known->as.string.length > C_MAX_STRING_LENGTH) {
            give_up(function, "a string of more than %d bytes is too long for C",
                    C_MAX_STRING_LENGTH);
        }
        return format(
            function, "NTL_TEXT(%s)",
            c_quote_bytes(function->arena, known->as.string.bytes, known->as.string.length));
    case KIND_VEC2:
    case KIND_VEC3:
    case KIND_VEC4:
        return spell_vector(function, known);
    case KIND_PROTOTYPE:
        return c_name(function->arena, &known->as.prototype->declaration, C_ID);
    case KIND_TABLE:
        return format(function, "%uU",
                      (unsigned)known->type.detail.tables->tables.items[0]->number);
    case KIND_REFERENCE:
        return format(function, "((%s)%s)", declare_as(function, known->type, ""),
                      known->type.origins == ORIGIN_CONSTANT
                          ? format(function, "&%s", known->as.constant->declaration.c_name)
                          : "ntl_body_globals(context)");
    case KIND_UNKNOWN:
        give_up_on_type(function, known->type);
    default:
        return NULL;
    }
}

struct operand operand_of_known(struct function *function, struct known known)
{
    struct known *kept = ARENA_NEW(function->arena, struct known);
    *kept = known;
    return (struct operand){
        .type = known.type, .code = spell_known(function, kept), .is_stable = true, .known = kept};
}

struct operand temporary(struct function *function, struct inferred type, const char *code)
{
    const char *name = new_name(function, "t");
    text_line(function->code, "%s = %s;", declare_as(function, type, name), bare(function, code));
    return (struct operand){.type = type, .code = name, .is_stable = !type.is_borrowed};
}

static struct operand move_to_temporary(struct function *function, struct operand operand,
                                        const char *code)
{
    struct operand moved = temporary(function, operand.type, code);
    moved.is_fresh = operand.is_fresh;
    moved.range = operand.range;
    moved.name = operand.name;
    return moved;
}

struct operand reuse(struct function *function, struct operand operand)
{
    if (operand.is_stable || !operand.code || !strpbrk(operand.code, "(>.[")) {
        return operand;
    }
    return move_to_temporary(function, operand, operand.code);
}

const char *keep_in(struct function *function, struct operand operand, const char *buffer)
{
    return format(function, "ntl_keep_%s(%s, %s)",
                  form_of(operand.type) == FORM_TEXT ? "text" : "value", buffer, operand.code);
}

struct operand hold(struct function *function, struct operand operand)
{
    for (size_t i = 0; operand.items && i < operand.items->values.count; i++) {
        operand.items->values.items[i] = hold(function, operand.items->values.items[i]);
    }
    if (operand.is_stable || !operand.code) {
        return operand;
    }
    struct operand held = move_to_temporary(
        function, operand,
        operand.type.is_borrowed ? keep_in(function, operand, new_buffer(function, operand.type))
                                 : operand.code);
    held.is_stable = true;
    return held;
}

static const char *spell_kinds(struct function *function, uint32_t kinds)
{
    static const char *const names[] = {
        "NIL",  "FALSE", "TRUE",   "INTEGER",   "FLOAT",     "STRING",      "VEC2",
        "VEC3", "VEC4",  "ENTITY", "PROTOTYPE", "REFERENCE", "INITIALIZER", "TABLE"};
    struct text code = {.arena = function->arena};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (kinds >> i & 1) {
            text_print(&code, "%sNTL_IS_%s", code.length ? " | " : "", names[i]);
        }
    }
    return kinds & (kinds - 1) ? format(function, "(%s)", text_string(&code)) : text_string(&code);
}

const char *boxed(struct function *function, struct operand operand)
{
    uint32_t kinds = operand.type.kinds;
    const char *code = operand.code;
    switch (kinds & KIND_CHOICE ? FORM_IMPOSSIBLE : form_of(operand.type)) {
    case FORM_BOOLEAN:
        return format(function, "ntl_boolean(%s)", code);
    case FORM_INTEGER:
        return format(function, "ntl_integer(%s)", code);
    case FORM_REAL:
        return format(function, "ntl_real(%s)", code);
    case FORM_VECTOR:
        return format(function, "ntl_of_vec%u(%s)", (unsigned)vector_size(kinds), code);
    case FORM_HANDLE:
    case FORM_POINTER:
        return format(function, "ntl_%s(%s, %s)",
                      form_of(operand.type) == FORM_HANDLE ? "handle" : "pointer",
                      spell_kinds(function, kinds & ~(uint32_t)KIND_NIL), code);
    case FORM_TEXT:
        return format(function, "ntl_string(%s)", code);
    case FORM_VALUE:
        return code;
    default:
        if (kinds != KIND_NIL) {
            give_up_on_type(function, operand.type);
        }
        return "NTL_NIL";
    }
}

const char *convert(struct function *function, struct operand operand, struct inferred type)
{
    enum form form = form_of(type);
    if (operand.type.kinds == KIND_FUNCTION && (type.kinds & KIND_CHOICE) && form == FORM_HANDLE) {
        return format(function, "%uU",
                      (unsigned)operand.type.detail.closure->alone->tables.items[0]->number);
    }
    if (form == FORM_IMPOSSIBLE || (operand.type.kinds & ~type.kinds)) {
        give_up_on_type(function,
                        type.kinds & KIND_UNKNOWN ? type : joined(function, type, operand.type));
    }
    if (form == FORM_VALUE) {
        return boxed(function, operand);
    }
    if (operand.type.kinds != KIND_NIL) {
        return operand.code;
    }
    return form == FORM_TEXT ? "((ntl_text){NULL, 0})" : form == FORM_POINTER ? "NULL" : "0U";
}

static const char *unboxed(struct function *function, const char *code, struct inferred type)
{
    switch (form_of(type)) {
    case FORM_BOOLEAN:
        return format(function, "(%s.kind == NTL_IS_TRUE)", code);
    case FORM_INTEGER:
        return format(function, "%s.integer", code);
    case FORM_REAL:
        return format(function, "%s.real", code);
    case FORM_VECTOR:
        return format(function, "ntl_to_vec%u(%s)", (unsigned)vector_size(type.kinds), code);
    case FORM_HANDLE:
    case FORM_POINTER:
        return format(function, "((%s)%s.%s)", declare_as(function, type, ""), code,
                      form_of(type) == FORM_HANDLE ? "integer" : "pointer");
    case FORM_TEXT:
        return format(function, "ntl_to_text(%s)", code);
    default:
        return code;
    }
}

struct operand narrow(struct function *function, struct operand operand, uint32_t kinds)
{
    struct inferred type = inferred_only(operand.type, kinds);
    if (type.kinds == KIND_NIL) {
        return nil_operand();
    }
    if (type.kinds == KIND_FALSE || type.kinds == KIND_TRUE) {
        return boolean_operand(type.kinds == KIND_TRUE);
    }
    if (form_of(operand.type) == FORM_VALUE) {
        operand.code = unboxed(function, operand.code, type);
    }
    operand.type = type;
    return operand;
}

struct operand negation(struct function *function, struct operand truth)
{
    if (truth.type.kinds != KINDS_BOOLEAN) {
        return boolean_operand(truth.type.kinds == KIND_FALSE);
    }
    return computed(truth.type, format(function, "(!%s)", truth.code));
}

struct operand test_kind(struct function *function, struct operand operand, uint32_t kinds)
{
    uint32_t wanted = operand.type.kinds & kinds;
    if (!wanted || wanted == operand.type.kinds) {
        return boolean_operand(wanted != 0);
    }
    const char *sign = wanted == KIND_NIL ? "==" : "!=";
    struct operand truth = computed_truth(operand.code);
    switch (form_of(operand.type)) {
    case FORM_BOOLEAN:
        return wanted == KIND_TRUE ? truth : negation(function, truth);
    case FORM_HANDLE:
        truth.code = format(function, "(%s %s 0)", operand.code, sign);
        return truth;
    case FORM_POINTER:
    case FORM_TEXT:
        truth.code = format(function, "(%s%s %s NULL)", operand.code,
                            form_of(operand.type) == FORM_TEXT ? ".bytes" : "", sign);
        return truth;
    default:
        truth.code =
            format(function, wanted & (wanted - 1) ? "((%s.kind & %s) != 0)" : "(%s.kind == %s)",
                   boxed(function, operand), spell_kinds(function, wanted));
        return truth;
    }
}

const char *kind_of(struct function *function, struct operand operand)
{
    return format(function, "%s.kind", boxed(function, operand));
}

const char *as_real(struct function *function, struct operand number)
{
    if (number.type.kinds == KIND_FLOAT) {
        return number.code;
    }
    if (number.known && number.type.kinds == KIND_INTEGER) {
        return spell_real(function, (double)number.known->as.integer);
    }
    return format(function,
                  number.type.kinds == KIND_INTEGER ? "ntl_real_of(%s)" : "ntl_to_real(%s)",
                  number.code);
}

struct operand as_integer(struct function *function, struct operand number, const char *message)
{
    if (number.type.kinds == KIND_INTEGER) {
        return number;
    }
    struct operand integer = temporary(function, inferred_of(KIND_INTEGER), "0");
    raise_if(function,
             format(function, "!ntl_to_integer(%s, &%s)", boxed(function, number), integer.code),
             message);
    return integer;
}

bool is_small(struct operand operand)
{
    const int64_t exact = INT64_C(1) << 53;
    if (operand.type.kinds != KIND_INTEGER) {
        return false;
    }
    return operand.known ? operand.known->as.integer > -exact && operand.known->as.integer < exact
                         : operand.range && operand.range->size <= sizeof(int32_t);
}

struct inferred joined(struct function *function, struct inferred first, struct inferred second)
{
    return inferred_join(&function->lowering->inference->sets, first, second);
}

struct operand choose(struct function *function, const char *condition, struct operand first,
                      struct operand second)
{
    struct inferred type = joined(function, first.type, second.type);
    if (form_of(type) == FORM_STATIC) {
        return first;
    }
    return computed(type, format(function, "(%s ? %s : %s)", condition,
                                 convert(function, first, type), convert(function, second, type)));
}
