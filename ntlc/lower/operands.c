#include "operands.h"

#include "constants.h"
#include "containers.h"

#include <string.h>

struct operand operand_of(struct unit *unit, struct value_type type, enum home home,
                          const char *code)
{
    return (struct operand){type, form_of(unit, type, home), code};
}

struct operand tagged(struct value_type type, const char *code)
{
    return (struct operand){type, FORM_VALUE, code};
}

struct operand plain_operand(uint32_t kinds, enum form form, const char *code)
{
    return (struct operand){type_of_kinds(kinds), form, code};
}

struct operand narrowed(struct operand operand, uint32_t kinds)
{
    operand.type = narrow_type(operand.type, kinds);
    return operand;
}

static uint32_t lowest_kind(uint32_t kinds)
{
    return (uint32_t)__builtin_ctz(kinds);
}

const char *kind_code(struct writer *writer, struct operand operand)
{
    uint32_t kinds = operand.type.kinds;
    if (!(kinds & (kinds - 1))) {
        return kind_name(kinds ? lowest_kind(kinds) : NTL_NIL);
    }
    switch (operand.form) {
    case FORM_BOOL:
        return spell(writer, "(uint32_t)(NTL_FALSE + %s)", operand.code);
    case FORM_KIND:
        return operand.code;
    case FORM_NUMBER:
    case FORM_VALUE:
        return spell(writer, "%s.kind", operand.code);
    default:
        return spell(writer, "(uint32_t)(%s ? %s : NTL_NIL)", operand.code,
                     kind_name(lowest_kind(kinds & ~(uint32_t)IS_NIL)));
    }
}

const char *has_kind(struct writer *writer, struct operand operand, uint32_t kinds)
{
    uint32_t yes = operand.type.kinds & kinds;
    uint32_t no = operand.type.kinds & ~kinds;
    if (!yes || !no) {
        return yes ? "true" : "false";
    }
    if (operand.form != FORM_KIND && operand.form != FORM_NUMBER && operand.form != FORM_VALUE) {
        return yes & IS_FALSY ? spell(writer, "!%s", operand.code)
                              : spell(writer, "%s != 0", operand.code);
    }
    const char *kind = kind_code(writer, operand);
    if (is_one_kind(yes) || is_one_kind(no)) {
        return spell(writer, "%s %s %s", kind, is_one_kind(yes) ? "==" : "!=",
                     kind_name(lowest_kind(is_one_kind(yes) ? yes : no)));
    }
    if (yes < (no & -no) || no < (yes & -yes)) {
        return spell(writer, "%s %s %s", kind,
                     yes < no ? "<" : ">=", kind_name(lowest_kind(yes < no ? no : yes)));
    }
    return spell(writer, "(0x%xu >> %s & 1)", (unsigned)yes, kind);
}

static const char *referent_of(struct writer *writer, struct value_type type)
{
    return referent_constant(writer->unit, type.referent, type.place, type.origins);
}

static const char *as_reference(struct writer *writer, struct operand operand, bool may_lend)
{
    if (operand.form != FORM_ADDRESS) {
        return operand.code;
    }
    writer->written->behavior.allocates |= !may_lend;
    if (is_any_message(operand.type.referent)) {
        return spell(writer,
                     may_lend ? "ntl_lend_message(context, &(ntl_reference){0}, %s, %s)"
                              : "ntl_hold_message(context, %s, %s)",
                     operand.code, operand.type.origins & MAY_BE_READ_ONLY ? "true" : "false");
    }
    if (may_lend) {
        return spell(writer, "ntl_lend(&(ntl_reference){0}, %s, %s)", operand.code,
                     referent_of(writer, operand.type));
    }
    return spell(writer, "ntl_hold(context, %s, %s)", operand.code,
                 referent_of(writer, operand.type));
}

static const char *address_in(struct writer *writer, struct value_type type, const char *reference)
{
    if (is_any_message(type.referent)) {
        writer->written->behavior.allocates = true;
        return spell(writer, "ntl_message_header_of(context, %s)", reference);
    }
    return spell(writer, "((%s)ntl_address_of(%s))", c_type_of(writer->unit, type, FORM_ADDRESS),
                 reference);
}

static const char *box_vector(struct writer *writer, struct operand operand, bool may_lend)
{
    const char *kind = kind_code(writer, operand);
    const char *lanes = operand.form == FORM_VEC3
                            ? spell(writer, "ntl_widen_vec3(%s)", operand.code)
                            : operand.code;
    if (may_lend) {
        return spell(writer, "ntl_box_pointer(%s, (ntl_vec4[]){%s})", kind, lanes);
    }
    writer->written->behavior.allocates = true;
    return spell(writer, "ntl_box_vector(context, %s, %s)", kind, lanes);
}

static const char *box(struct writer *writer, struct operand operand, bool may_lend)
{
    uint32_t kinds = operand.type.kinds;
    if (operand.form == FORM_VALUE) {
        return operand.code;
    }
    if (!(kinds & ~(uint32_t)IS_EMPTY)) {
        return spell(writer, "ntl_box_kind(%s)", kind_code(writer, operand));
    }
    if (kinds == IS_INTEGER || kinds == IS_FLOAT) {
        return spell(writer, "ntl_box_%s(%s)", kinds == IS_FLOAT ? "real" : "integer",
                     in_form(writer, operand, kinds == IS_FLOAT ? FORM_FLOAT : FORM_INTEGER));
    }
    const char *kind = kind_name(lowest_kind(kinds & ~(uint32_t)IS_NIL));
    const char *code =
        operand.form == FORM_ADDRESS ? as_reference(writer, operand, may_lend) : operand.code;
    switch (operand.form) {
    case FORM_NUMBER:
        return spell(writer, "ntl_box_number(%s)", code);
    case FORM_VEC2:
        return spell(writer, "ntl_box_vec2(%s)", code);
    case FORM_VEC3:
    case FORM_VEC4:
        return box_vector(writer, operand, may_lend);
    case FORM_ENTITY:
    case FORM_ID:
        return spell(writer,
                     kinds & IS_NIL ? "ntl_box_handle(%s, %s)" : "((ntl_value){%s, {(int64_t)%s}})",
                     kind, code);
    default:
        return spell(writer, kinds & IS_NIL ? "ntl_box_pointer(%s, %s)" : "ntl_box_object(%s, %s)",
                     kind, code);
    }
}

static const char *unbox(struct writer *writer, struct operand operand, enum form form)
{
    const char *code = operand.code;
    uint32_t kinds = operand.type.kinds;
    switch (form) {
    case FORM_INTEGER:
        return spell(writer, "%s.as.integer", code);
    case FORM_FLOAT:
        return spell(writer, "%s.as.real", code);
    case FORM_NUMBER:
        return spell(writer, "ntl_unbox_%s(%s)",
                     !(kinds & IS_FLOAT)     ? "integer"
                     : !(kinds & IS_INTEGER) ? "real"
                                             : "number",
                     code);
    case FORM_VEC2:
        return spell(writer, "%s.as.vec2", code);
    case FORM_VEC3:
    case FORM_VEC4:
        return spell(writer, "ntl_unbox_vec%d(%s)", form == FORM_VEC3 ? 3 : 4, code);
    case FORM_ENTITY:
    case FORM_ID:
        return spell(writer, "((%s)%s.as.integer)", c_type_of(writer->unit, operand.type, form),
                     code);
    case FORM_ADDRESS:
        return address_in(writer, operand.type, spell(writer, "%s.as.pointer", code));
    default:
        return spell(writer, "((%s)%s.as.pointer)", c_type_of(writer->unit, operand.type, form),
                     code);
    }
}

/* A constant has code only once it is needed. */
static struct operand materialized(struct writer *writer, struct operand operand)
{
    if (operand.form == FORM_CONSTANT && operand.type.kinds) {
        operand.code = constant_code(writer->unit, operand.type, &operand.form);
    }
    return operand;
}

const char *in_form(struct writer *writer, struct operand operand, enum form form)
{
    uint32_t kinds = operand.type.kinds;
    if (form == FORM_CONSTANT || !kinds || (kinds == IS_NIL && holds_nil(form))) {
        return zero_of(writer->unit, operand.type, form);
    }
    operand = materialized(writer, operand);
    if (operand.form == form) {
        return operand.code;
    }
    switch (form) {
    case FORM_VALUE:
        return box(writer, operand, false);
    case FORM_BOOL:
        return spell(writer, "(%s)", has_kind(writer, operand, IS_TRUE));
    case FORM_KIND:
        return spell(writer, "(uint8_t)%s", kind_code(writer, operand));
    default:
        break;
    }
    if (operand.form == FORM_VALUE) {
        return unbox(writer, operand, form);
    }
    switch (form) {
    case FORM_INTEGER:
    case FORM_FLOAT:
        return spell(writer, "%s.%s", operand.code, form == FORM_FLOAT ? "real" : "integer");
    case FORM_NUMBER:
        return kinds & IS_NUMBER
                   ? spell(writer, "ntl_%s(%s)", kinds == IS_FLOAT ? "real" : "integer",
                           operand.code)
                   : spell(writer, "((ntl_number){%s, 0, 0})", kind_code(writer, operand));
    case FORM_REFERENCE:
        return as_reference(writer, operand, false);
    default:
        return address_in(writer, operand.type, operand.code);
    }
}

const char *in_home(struct writer *writer, struct operand operand, struct value_type type,
                    enum home home)
{
    return in_form(writer, narrowed(operand, type.kinds), form_of(writer->unit, type, home));
}

const char *lent(struct writer *writer, struct operand operand)
{
    /* An error may call a table by its __name, and the runtime finds layouts through the heap. */
    struct layout *metatables =
        operand.type.layout ? layout_of(operand.type.layout)->metatable.layout : NULL;
    writer->written->behavior.allocates |=
        metatables && map_get(&layout_of(metatables)->fields_by_name, "__name");
    return box(writer, materialized(writer, operand), true);
}

const char *as_real(struct writer *writer, struct operand number)
{
    if (number.type.kinds == IS_INTEGER) {
        return spell(writer, "ntl_real_of(%s)", in_form(writer, number, FORM_INTEGER));
    }
    return number.type.kinds & IS_INTEGER
               ? spell(writer, "%s.real", in_form(writer, number, FORM_NUMBER))
               : in_form(writer, number, FORM_FLOAT);
}

struct operand kept(struct writer *writer, struct operand operand)
{
    if (operand.form != FORM_CONSTANT) {
        operand.code =
            put_variable(writer, c_type_of(writer->unit, operand.type, operand.form), operand.code);
    }
    return operand;
}

static bool can_be_stem(const char *name)
{
    return name[0] >= 'a' && !strchr(name, '_') && !starts_with(name, "ntl");
}

/* The first local that holds it, if C would take that name. */
static const char *stem_of(const struct ir_value *value)
{
    if (value->op == IR_CELL && can_be_stem(value->as.local->name)) {
        return value->as.local->name;
    }
    for (size_t i = 0; i < value->users.count; i++) {
        const struct ir_value *user = value->users.items[i];
        if (user->op == IR_NAME && can_be_stem(user->as.local->name)) {
            return user->as.local->name;
        }
    }
    for (size_t i = 0; value->op == IR_PHI && i < value->operands.count; i++) {
        if (value->operands.items[i]->op != IR_PHI &&
            strcmp(stem_of(value->operands.items[i]), "v") != 0) {
            return stem_of(value->operands.items[i]);
        }
    }
    return "v";
}

struct operand declare_result(struct writer *writer, const struct ir_value *value)
{
    const struct value_fact *fact = fact_in(writer->instance, value);
    struct operand result = operand_of(writer->unit, fact->type,
                                       fact->is_disturbed ? IN_HELD_VARIABLE : IN_VARIABLE, NULL);
    if (result.form != FORM_CONSTANT) {
        result.code =
            new_variable(writer, c_type_of(writer->unit, result.type, result.form), stem_of(value));
    }
    return writer->operands[value->index] = result;
}

void assign(struct writer *writer, struct operand variable, struct operand operand)
{
    if (variable.form != FORM_CONSTANT) {
        put(writer, "%s = %s;", variable.code,
            in_form(writer, narrowed(operand, variable.type.kinds), variable.form));
    }
}

void give(struct writer *writer, struct operand operand)
{
    assign(writer, declare_result(writer, writer->value), operand);
}

struct operand require_kinds(struct writer *writer, struct operand operand, uint32_t kinds,
                             const char *action, const struct lua_expression *source)
{
    uint32_t others = operand.type.kinds & ~kinds;
    if (others == IS_NIL) {
        fail_with_text(
            writer, has_kind(writer, operand, others),
            spell(writer, "attempt to %s a nil value%s", action, variable_name(writer, source)));
    } else if (others) {
        fail_if(writer, has_kind(writer, operand, others),
                spell(writer, "ntl_fail_on_value(context, \"attempt to %s a \", %s, %s)", action,
                      others & IS_TABLE
                          ? lent(writer, operand)
                          : spell(writer, "ntl_box_kind(%s)", kind_code(writer, operand)),
                      c_quote(writer->arena,
                              spell(writer, " value%s", variable_name(writer, source)))));
    }
    return narrowed(operand, kinds);
}

struct operand as_whole_number(struct writer *writer, struct operand number, struct text *failure)
{
    if (!(number.type.kinds & IS_FLOAT)) {
        return number;
    }
    const char *whole =
        put_variable(writer, "ntl_number",
                     spell(writer, "ntl_whole_number(%s)", in_form(writer, number, FORM_NUMBER)));
    add_condition(failure, spell(writer, "%s.kind != NTL_INTEGER", whole));
    return plain_operand(IS_INTEGER, FORM_NUMBER, whole);
}
