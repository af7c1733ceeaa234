#include "instructions.h"

#include "calls.h"
#include "debugging.h"
#include "lists.h"
#include "loops.h"
#include "members.h"
#include "messages.h"
#include "operands.h"
#include "operators.h"
#include "tables.h"

/* A value that is already somewhere needs no variable, unless it must follow what it refers to. */
static void alias(struct writer *writer, struct operand operand)
{
    const struct value_fact *fact = fact_at_hand(writer);
    if (fact->is_disturbed && operand.form == FORM_ADDRESS) {
        give(writer, operand);
        return;
    }
    bool is_constant = form_of(writer->unit, fact->type, IN_VARIABLE) == FORM_CONSTANT;
    writer->operands[writer->value->index] =
        (struct operand){fact->type, is_constant ? FORM_CONSTANT : operand.form, operand.code};
    if (!is_constant && operand.form == FORM_CONSTANT) {
        writer->operands[writer->value->index] = operand;
    }
}

static void write_narrowing(struct writer *writer)
{
    struct value_type type = fact_at_hand(writer)->type;
    struct operand value = narrowed(operand_at(writer, 0), type.kinds);
    if (value.type.referent == type.referent) {
        alias(writer, value);
    } else {
        give(writer, as_known_message(writer, value, type));
    }
}

static void hold_list(struct writer *writer)
{
    struct operands *list = &writer->lists[writer->value->index];
    for (size_t i = 0; fact_at_hand(writer)->is_disturbed && i < list->items.count; i++) {
        struct operand *item = &list->items.items[i];
        if (item->form == FORM_ADDRESS && (item->type.origins & MAY_BE_PART)) {
            *item = kept(writer, (struct operand){item->type, FORM_REFERENCE,
                                                  in_form(writer, *item, FORM_REFERENCE)});
        }
    }
}

static const char *upvalue_member(struct writer *writer, const struct ir_function *function,
                                  size_t index)
{
    return spell(writer, "up%zu_%s", index, function->source->upvalues.items[index]->name);
}

static void write_closure(struct writer *writer)
{
    const struct value_fact *fact = fact_at_hand(writer);
    struct callable *callable = fact->made.callable;
    if (is_static_callable(writer->unit, callable)) {
        declare_result(writer, writer->value);
        return;
    }
    size_t count = writer->value->operands.count;
    const char *closure = new_storage(writer, closure_type(writer->unit, callable),
                                      16 * (1 + count), fact->is_local, true);
    if (closure[0] != '(') {
        add_remark(
            writer,
            "a closure is allocated, since it has upvalues and may outlast this call or turn");
    }
    writer->written->behavior.allocates |= callable->is_compared;
    put(writer, "%s->object = (ntl_object){%u, %s};", closure,
        (unsigned)callable_number(writer->unit, callable),
        callable->is_compared ? "ntl_next_serial(context)" : "0");
    for (size_t i = 0; i < count; i++) {
        if (form_of(writer->unit, callable->upvalues[i], IN_CLOSURE) != FORM_CONSTANT) {
            put(writer, "%s->%s = %s;", closure, upvalue_member(writer, callable->function, i),
                in_home(writer, operand_at(writer, i), callable->upvalues[i], IN_CLOSURE));
        }
    }
    give(writer,
         (struct operand){fact->type, FORM_FUNCTION, spell(writer, "&%s->object", closure)});
}

static void write_cell(struct writer *writer)
{
    const struct ir_value *value = writer->value;
    const struct value_fact *fact = fact_at_hand(writer);
    const struct cell *cell =
        value->op == IR_CELL ? fact->made.cell : operand_at(writer, 0).type.cell;
    struct operand held = operand_of(writer->unit, cell->type, IN_CLOSURE, NULL);
    if (value->op == IR_CELL) {
        give(writer,
             (struct operand){fact->type, FORM_CELL,
                              new_storage(writer, c_type_of(writer->unit, held.type, held.form), 16,
                                          fact->is_local, true)});
    }
    held.code = spell(writer, "(*%s)",
                      value->op == IR_CELL ? writer->operands[value->index].code
                                           : operand_at(writer, 0).code);
    if (value->op == IR_LOAD && !cell->type.kinds) {
        fail_with_text(writer, NULL,
                       "this run cannot go on: the code before its wait always fails");
    } else if (value->op == IR_LOAD) {
        give(writer, held);
    } else if (value->operands.count == 0) {
        put(writer, "%s = %s;", held.code, zero_of(writer->unit, held.type, held.form));
    } else if (cell->is_frozen) {
        fail_with_text(writer,
                       spell(writer, "!ntl_value_is_same(%s, %s)", lent(writer, held),
                             lent(writer, operand_at(writer, 1))),
                       spell(writer,
                             "the local '%.200s' is frozen: a library cannot change once it has "
                             "loaded, so keep state in fields",
                             value->as.local->name));
    } else {
        assign(writer, held, operand_at(writer, value->operands.count - 1));
    }
}

static void write_caught(struct writer *writer)
{
    const char *error = new_variable(writer, "ntl_value", "error");
    writer->written->behavior.allocates = writer->written->behavior.uses_world = true;
    pass_failure_if(writer, spell(writer, "!ntl_catch(context, &%s)", error));
    give(writer, tagged(fact_at_hand(writer)->type, error));
}

void remark_on_tags(struct writer *writer)
{
    struct operand value = writer->operands[writer->value->index];
    uint32_t kinds = value.type.kinds & ~(uint32_t)IS_EMPTY;
    bool is_mixed =
        kinds && (!is_one_kind(kinds) || (kinds == IS_REFERENCE && !value.type.referent));
    const struct ir_value *source = writer->value;
    if (writer->unit->wants_remarks && is_mixed &&
        (source->op == IR_GET || source->op == IR_LOAD || source->op == IR_ITEM ||
         source->op == IR_PHI)) {
        struct text names = {.arena = writer->arena};
        print_kinds(&names, value.type.kinds);
        add_remark(writer, "a value is tagged, since %s %s",
                   source->op == IR_GET    ? "this entry holds"
                   : source->op == IR_ITEM ? "this call gives"
                                           : "this variable holds",
                   is_one_kind(kinds) ? "references of several types" : text_string(&names));
    }
}

bool write_value(struct writer *writer)
{
    const struct ir_value *value = writer->value;
    const struct value_fact *fact = fact_at_hand(writer);
    switch (value->op) {
    case IR_PARAMETER:
        alias(writer, operand_of(writer->unit, fact->type, IN_CALL,
                                 spell(writer, "parameter_%u", (unsigned)value->as.index + 1)));
        break;
    case IR_VARARGS:
        writer->lists[value->index] =
            operands_in_members(writer, &writer->instance->varargs, "vararg_");
        hold_list(writer);
        break;
    case IR_SELF:
        alias(writer, operand_of(writer->unit, fact->type, IN_CLOSURE, "(&closure->object)"));
        break;
    case IR_UPVALUE:
        alias(writer, operand_of(writer->unit, fact->type, IN_CLOSURE,
                                 spell(writer, "closure->%s",
                                       upvalue_member(writer, writer->instance->function,
                                                      value->as.index))));
        break;
    case IR_NARROW:
        write_narrowing(writer);
        break;
    case IR_ITEM:
        alias(writer, item_of(writer, &writer->lists[value->operands.items[0]->index],
                              value->as.index, fact->type));
        break;
    case IR_NAME:
        show_local(writer);
        break;
    case IR_CELL:
    case IR_LOAD:
    case IR_STORE:
        write_cell(writer);
        break;
    case IR_CLOSURE:
        write_closure(writer);
        break;
    case IR_BEGIN:
        write_serial(writer);
        break;
    case IR_TABLE:
        writer->operands[value->index] = (struct operand){fact->type, FORM_TABLE, "NULL"};
        if (!fact->is_unbuilt) {
            write_new_table(writer);
        }
        break;
    case IR_GET:
        write_get(writer);
        break;
    case IR_SET:
        write_set(writer);
        break;
    case IR_LANE:
        write_lane(writer);
        break;
    case IR_UNARY:
    case IR_BINARY:
        write_operator(writer);
        break;
    case IR_CONCAT:
        write_concat(writer);
        break;
    case IR_CALL:
        if (write_call(writer)) {
            return true;
        }
        hold_list(writer);
        break;
    case IR_FOR:
    case IR_FOR_TEST:
    case IR_FOR_VALUE:
    case IR_FOR_STEP:
        write_for(writer);
        break;
    case IR_CAUGHT:
        write_caught(writer);
        break;
    default:
        declare_result(writer, value);
    }
    remark_on_tags(writer);
    return false;
}
