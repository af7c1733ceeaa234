#include "messages.h"

#include "c_files.h"
#include "containers.h"
#include "interpret.h"
#include "lists.h"
#include "members.h"
#include "operands.h"

static bool has_header(struct operand message)
{
    return message.form == FORM_ADDRESS && is_any_message(message.type.referent);
}

const char *borrowed_message(struct writer *writer, struct operand value)
{
    if (has_header(value)) {
        return value.type.kinds & IS_NIL
                   ? spell(writer, "(%s ? *%s : (ntl_message){0})", value.code, value.code)
                   : spell(writer, "(*%s)", value.code);
    }
    if (!(value.type.kinds & IS_EMPTY) && sent_message(value.type)) {
        return spell(writer, "((ntl_message){%s, 0, (void *)%s})", message_id(writer, value),
                     message_address(writer, value));
    }
    return spell(writer, "ntl_borrow_message(%s)", lent(writer, value));
}

struct operand take_message(struct writer *writer, struct operand argument, struct text *misfit)
{
    struct operand taken = narrowed(argument, ~(uint32_t)IS_EMPTY);
    if (sent_message(argument.type)) {
        return taken;
    }
    const char *message = put_variable(writer, "ntl_message", borrowed_message(writer, argument));
    add_condition(misfit, spell(writer, "!%s.id", message));
    return (struct operand){taken.type, FORM_STATE, message};
}

const char *message_id(struct writer *writer, struct operand message)
{
    return message.form == FORM_STATE ? spell(writer, "%s.id", message.code)
                                      : record_id(writer->unit, sent_message(message.type));
}

const char *message_address(struct writer *writer, struct operand message)
{
    if (message.form == FORM_STATE) {
        return spell(writer, "%s.value", message.code);
    }
    return message.type.kinds == IS_REFERENCE
               ? in_form(writer, message, FORM_ADDRESS)
               : spell(writer, "&%s",
                       c_name(writer->arena, &sent_message(message.type)->declaration, C_DEFAULT));
}

static bool uses_first_result(const struct ir_value *call)
{
    for (size_t i = 0; i < call->users.count; i++) {
        const struct ir_value *user = call->users.items[i];
        if (user->op != IR_ITEM || (user->as.index == 0 && user->users.count > 0)) {
            return true;
        }
    }
    return false;
}

const char *send_any_message(struct writer *writer, const struct native_call *call,
                             struct operand *answer)
{
    const char *arguments =
        spell(writer, "context, %s, %s", in_form(writer, call->taken.items[0], FORM_ENTITY),
              call->taken.items[1].code);
    *answer = (struct operand){list_item(&call->target->results, 0), FORM_REFERENCE,
                               put_variable(writer, "const ntl_reference *", "NULL")};
    if (!uses_first_result(writer->value)) {
        return spell(writer, "ntl_send_copy(%s)", arguments);
    }
    writer->written->behavior.allocates = true;
    return spell(writer, "ntl_send_for_answer(%s, &%s)", arguments, answer->code);
}

const char *forward_any_message(struct writer *writer, const struct native_call *call)
{
    struct operand message = item_of(writer, call->arguments, 1, list_item(call->types, 1));
    return spell(writer, "ntl_forward_held(context, %s, %s)",
                 in_form(writer, call->taken.items[0], FORM_ENTITY),
                 in_form(writer, narrowed(message, IS_REFERENCE), FORM_REFERENCE));
}

void get_common_field(struct writer *writer, struct operand message, struct operand name)
{
    const record_list *messages = &writer->unit->schema->messages;
    const char *header =
        put_variable(writer, "ntl_message *", in_form(writer, message, FORM_ADDRESS));
    const char *address = new_variable(writer, "void *", "t");
    const struct type *type = NULL;
    open_block(writer, "switch (%s->id) {", header);
    for (size_t i = BUILTIN_MESSAGE_COUNT; i < messages->count; i++) {
        const struct record *record = messages->items[i];
        const struct field *field = record_find_field(record, constant_name(name.type));
        if (field) {
            type = field->type;
            put(writer, "case %s: %s = &((%s *)%s->value)->%s; break;",
                record_id(writer->unit, record), address, record->type->c_name, header,
                field->declaration.c_name);
        }
    }
    struct operands operands = one_operand(writer, message);
    ARRAY_PUSH(writer->arena, &operands.items, name);
    put(writer, "default:");
    refuse_if(writer, NULL, "local _1, _2 = ... return _1[_2]", &operands);
    close_block(writer);
    give(writer,
         read_field(writer, type,
                    spell(writer, "(*(%s)%s)", c_declaration(writer->arena, type, "(*)"), address),
                    fact_at_hand(writer)->type));
}

struct operand read_any_message(struct writer *writer, struct operand message, struct operand name)
{
    const char *value = new_variable(writer, "ntl_value", "t");
    add_remark(writer, "a field is found by its name, since messages differ in it and no typeof "
                       "of a local tells which this is");
    writer->written->behavior.allocates = true;
    fail_if(writer,
            spell(writer, "!ntl_read_named_field(context, %s.as.pointer, %s, &%s)",
                  lent(writer, message), in_form(writer, name, FORM_STRING), value),
            NULL);
    return tagged(fact_at_hand(writer)->type, value);
}

struct operand as_known_message(struct writer *writer, struct operand message,
                                struct value_type type)
{
    if (!has_header(message)) {
        return (struct operand){type, message.form, message.code};
    }
    if (!plain_referent(type)) {
        return (struct operand){type, FORM_REFERENCE, in_form(writer, message, FORM_REFERENCE)};
    }
    return (struct operand){
        type, FORM_ADDRESS,
        spell(writer, "((%s *)%s->value)", type.referent->c_name, message.code)};
}

struct operand write_typeof(struct writer *writer, struct operand value, struct value_type type)
{
    struct operand result = operand_of(writer->unit, type, IN_VARIABLE, NULL);
    if (has_header(value)) {
        result.code = spell(writer, "(%s ? %s->id : 0)", value.code, value.code);
    } else if (result.form != FORM_CONSTANT) {
        result.code = spell(writer, "ntl_declaration_of(context, %s)", lent(writer, value));
    }
    return kept(writer, result);
}
