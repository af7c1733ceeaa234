#include "world.h"

#include "c_files.h"
#include "lists.h"
#include "maps.h"
#include "members.h"
#include "messages.h"
#include "natives.h"
#include "operands.h"
#include "owners.h"
#include "sequences.h"
#include "stores.h"

#include <string.h>

struct stored stored_argument(const struct writer *writer, const struct native_call *call,
                              size_t index)
{
    const struct ir_value *value = writer->value;
    return (struct stored){call->taken.items[index], index + 1 < ir_fixed_count(value)
                                                         ? value->operands.items[index + 1]
                                                         : NULL};
}

/* The constructor whose result the value is, if nothing else can have seen or changed that. */
static const struct ir_value *own_constructor(const struct writer *writer,
                                              const struct ir_value *value)
{
    const struct ir_value *call = value && value->op == IR_ITEM ? value->operands.items[0] : NULL;
    const struct call_target *target =
        call && call->op == IR_CALL ? direct_target(fact_in(writer->instance, call)) : NULL;
    return target && !target->callable && value->users.count == 1 &&
                   value->block == writer->value->block
               ? call
               : NULL;
}

static struct operand copy_of(struct writer *writer, const char *address, struct value_type type)
{
    bool is_local = fact_at_hand(writer)->is_local;
    const char *owner = begin_temporary(writer, type.referent, is_local);
    const char *copy = new_record(writer, type.referent, is_local);
    put(writer, "memcpy(%s, %s, sizeof *%s);", copy, address, copy);
    finish_temporary(writer, type.referent, owner, place_of(type), copy);
    return (struct operand){narrow_type(type, IS_REFERENCE), FORM_ADDRESS, copy};
}

/* Returns the status. */
static const char *send_known_message(struct writer *writer, const struct native_call *call,
                                      struct operand *answer)
{
    struct operand message = call->taken.items[1];
    struct value_type type = list_item(&call->target->results, 0);
    bool is_own = fact_at_hand(writer)->is_local &&
                  own_constructor(writer, stored_argument(writer, call, 1).source);
    const char *copy = is_own ? message_address(writer, message)
                              : copy_of(writer, message_address(writer, message), type).code;
    *answer = (struct operand){type, FORM_ADDRESS, copy};
    return spell(writer, "ntl_body_send(context, %s, %s, %s)",
                 in_form(writer, call->taken.items[0], FORM_ENTITY), message_id(writer, message),
                 copy);
}

static struct operands write_send(struct writer *writer, const struct native_call *call)
{
    struct operand answer;
    bool is_known = sent_message(call->taken.items[1].type);
    const char *status =
        put_variable(writer, "ntl_status",
                     (is_known ? send_known_message : send_any_message)(writer, call, &answer));
    fail_if(writer, spell(writer, "ntl_is_error(%s)", status), NULL);
    answer.code = spell(writer, "(%s == NTL_GONE ? NULL : %s)", status, answer.code);
    struct operands results = one_operand(writer, answer);
    struct operand is_whole =
        plain_operand(IS_BOOLEAN, FORM_BOOL, spell(writer, "(%s == NTL_OK)", status));
    ARRAY_PUSH(writer->arena, &results.items, is_whole);
    results.count = spell(writer, "(%s == NTL_GONE ? 1 : 2)", status);
    return results;
}

/* What cannot change is copied first. Returns the status. */
static const char *forward_whole_message(struct writer *writer, const struct native_call *call)
{
    struct operand message = call->taken.items[1];
    const char *address = message_address(writer, message);
    if (message.type.origins != MAY_BE_WRITABLE) {
        address = copy_of(writer, address, type_of_whole(sent_message(message.type)->type)).code;
    }
    return spell(writer, "ntl_body_forward(context, %s, %s, %s)",
                 in_form(writer, call->taken.items[0], FORM_ENTITY), message_id(writer, message),
                 address);
}

static struct operands write_forward(struct writer *writer, const struct native_call *call)
{
    struct value_type type = call->taken.items[1].type;
    bool is_whole = sent_message(type) && !(type.origins & MAY_BE_PART);
    const char *status =
        put_variable(writer, "ntl_status",
                     (is_whole ? forward_whole_message : forward_any_message)(writer, call));
    fail_if(writer, spell(writer, "ntl_is_error(%s)", status), NULL);
    return one_operand(writer, plain_operand(IS_BOOLEAN, FORM_BOOL,
                                             spell(writer, "(%s != NTL_CANCELLED)", status)));
}

static struct operands write_post(struct writer *writer, const struct native_call *call)
{
    struct operand message = call->taken.items[1];
    struct operand delay = call->taken.items[2];
    const char *timer = new_variable(writer, "ntl_timer", "timer");
    const char *arguments =
        spell(writer, "context, %s, %s, %s", in_form(writer, call->taken.items[0], FORM_ENTITY),
              message_id(writer, message), message_address(writer, message));
    const char *post = spell(writer, "ntl_body_post(%s, &%s)", arguments, timer);
    const char *code = post;
    if (delay.type.kinds != IS_NIL) {
        code = spell(writer, "ntl_body_delay(%s, %s, &%s)", arguments,
                     as_real(writer, narrowed(delay, IS_NUMBER)), timer);
        code = delay.type.kinds & IS_NIL
                   ? spell(writer, "%s ? %s : %s", has_kind(writer, delay, IS_NIL), post, code)
                   : code;
    }
    fail_if(writer, spell(writer, "ntl_is_error(%s)", code), NULL);
    return one_operand(
        writer,
        plain_operand(IS_INTEGER | IS_NIL, FORM_NUMBER,
                      spell(writer, "(%s ? ntl_integer(%s) : (ntl_number){0})", timer, timer)));
}

static bool may_name(const struct writer *writer, const struct ir_value *constructor,
                     const struct field *field)
{
    const struct ir_value *table =
        constructor && constructor->operands.count > 1 ? constructor->operands.items[1] : NULL;
    if (!constructor || (table && !fact_in(writer->instance, table)->is_unbuilt)) {
        return true;
    }
    for (size_t i = 0; table && i < table->as.table.keyed; i++) {
        if (strcmp(constant_name(type_in(writer->instance, table, 2 * i)),
                   field->declaration.name) == 0) {
            return true;
        }
    }
    return false;
}

static void add_initializer(struct writer *writer, const char *list, const char *count,
                            struct stored component)
{
    struct operand value = component.operand;
    const struct record *record =
        value.type.kinds == IS_REFERENCE ? value.type.referent->record : named_record(value.type);
    const char *next = spell(writer, "%s[%s++] = (ntl_initializer){%s, ", list, count,
                             record_id(writer->unit, record));
    if (value.type.kinds != IS_REFERENCE) {
        put(writer, "%s0, 0, NULL};", next);
        return;
    }
    if ((value.type.origins & MAY_BE_INITIALIZER) && value.type.origins != MAY_BE_INITIALIZER) {
        put(writer, "%s = ntl_add_initializer(%s, %s, %s);", count, list, count,
            in_form(writer, value, FORM_REFERENCE));
        return;
    }
    const char *address = in_form(writer, value, FORM_ADDRESS);
    bool is_whole = value.type.origins != MAY_BE_INITIALIZER;
    put(writer, "%s0, %s, %s};", next,
        is_whole ? spell(writer, "sizeof(%s)", record->type->c_name) : "0", address);
    for (size_t i = 0; !is_whole && i < record->fields.count; i++) {
        const char *member = record->fields.items[i]->declaration.c_name;
        if (may_name(writer, own_constructor(writer, component.source), record->fields.items[i])) {
            put(writer,
                "if (((const bool *)(%s + 1))[%zu]) { %soffsetof(%s, %s), sizeof %s->%s, &%s->%s}; "
                "}",
                address, i, next, record->type->c_name, member, address, member, address, member);
        }
    }
}

/* Returns the two arguments that pass them. */
static const char *write_initializers(struct writer *writer, const struct native_call *call)
{
    size_t most = 0;
    for (size_t i = 1; i < call->taken.count; i++) {
        struct value_type type = call->taken.items[i].type;
        most++;
        for (size_t j = 0;
             (type.origins & MAY_BE_INITIALIZER) && j < type.referent->record->fields.count; j++) {
            most +=
                may_name(writer, own_constructor(writer, stored_argument(writer, call, i).source),
                         type.referent->record->fields.items[j]);
        }
    }
    if (most == 0) {
        return "NULL, 0";
    }
    const char *list = spell(writer, "initializers_%u", (unsigned)++writer->name_count);
    text_line(&writer->variables, "ntl_initializer %s[%zu];", list, most);
    const char *count = put_variable(writer, "size_t", "0");
    for (size_t i = 1; i < call->taken.count; i++) {
        add_initializer(writer, list, count, stored_argument(writer, call, i));
    }
    return spell(writer, "%s, %s", list, count);
}

/* A clone differs only in that it is made from an entity. */
static struct operands write_spawn(struct writer *writer, const struct native_call *call)
{
    bool is_clone = call->taken.items[0].type.kinds == IS_ENTITY;
    const char *initializers = write_initializers(writer, call);
    const char *entity =
        put_variable(writer, "ntl_entity",
                     spell(writer, "ntl_body_%s(context, %s, %s)", is_clone ? "clone" : "spawn",
                           in_form(writer, call->taken.items[0], is_clone ? FORM_ENTITY : FORM_ID),
                           initializers));
    fail_if(writer, spell(writer, "!%s", entity), NULL);
    return one_operand(writer, plain_operand(IS_ENTITY, FORM_ENTITY, entity));
}

static struct operands write_add(struct writer *writer, const struct native_call *call)
{
    const char *initializers = write_initializers(writer, call);
    const char *added = put_variable(writer, "bool", "false");
    fail_if(writer,
            spell(writer, "ntl_is_error(ntl_body_add(context, %s, %s, &%s))",
                  in_form(writer, call->taken.items[0], FORM_ENTITY), initializers, added),
            NULL);
    return one_operand(writer, plain_operand(IS_BOOLEAN, FORM_BOOL, added));
}

/* How a loop goes through the children: "snapshot", "filter" or "walk". See <ntl/compiled.h>. */
static const char *way_through_children(const struct writer *writer, const struct ir_value *begin)
{
    return fact_in(writer->instance, begin->users.items[0])->is_disturbed ? "snapshot"
           : type_in(writer->instance, begin, 2).kinds == IS_INTEGER      ? "filter"
                                                                          : "walk";
}

static struct operands begin_children(struct writer *writer, const struct native_call *call)
{
    const char *way = way_through_children(writer, writer->value);
    struct operand parent = call->taken.items[0];
    const char *entity = in_form(writer, narrowed(parent, IS_ENTITY), FORM_ENTITY);
    const char *cursor =
        put_variable(writer, spell(writer, "ntl_%s", way), spell(writer, "(ntl_%s){0}", way));
    open_block(writer, "if (%s) {", has_kind(writer, parent, IS_ENTITY));
    if (way[1] == 'n') {
        fail_if(writer,
                spell(writer, "ntl_snapshot_children(context, %s, &%s) != NTL_OK", entity, cursor),
                NULL);
    } else {
        put(writer, "%s = ntl_%s_children(context, %s%s);", cursor, way, entity,
            way[0] == 'f' ? spell(writer, ", (ntl_families)%s",
                                  in_form(writer, call->taken.items[1], FORM_INTEGER))
                          : "");
    }
    /* A child filter passes over children in far less than a turn each, but they are steps all the
     * same.
     */
    fail_if(writer, spell(writer, "!ntl_body_step(context, %s.count)", cursor), NULL);
    close_block(writer);
    return one_operand(writer, plain_operand(IS_STATE, FORM_STATE, spell(writer, "(&%s)", cursor)));
}

static struct operands continue_children(struct writer *writer, const struct native_call *call)
{
    const char *way =
        way_through_children(writer, writer->value->operands.items[1]->operands.items[0]);
    const char *cursor = call->taken.items[0].code;
    bool is_snapshot = way[1] == 'n';
    if (call->target->native->id == NATIVE_NEXT_CHILD) {
        return one_operand(
            writer, kept(writer, plain_operand(IS_ENTITY | IS_NIL, FORM_ENTITY,
                                               spell(writer, "ntl_%s_next(%s%s)", way,
                                                     is_snapshot ? "context, " : "", cursor))));
    }
    if (is_snapshot) {
        put(writer, "ntl_snapshot_end(context, %s);", cursor);
    }
    return (struct operands){0};
}

struct operands write_world_native(struct writer *writer, const struct native_call *call)
{
    const struct operand *taken = call->taken.items;
    struct value_type type = list_item(&call->target->results, 0);
    switch (call->target->native->id) {
    case NATIVE_ITEM:
        if (call->taken.count == 1) {
            return one_operand(writer, (struct operand){type, FORM_CONSTANT, NULL});
        }
        return one_operand(writer,
                           kept(writer, read_item(writer, taken[0],
                                                  in_form(writer, taken[1], FORM_INTEGER), type)));
    case NATIVE_INSERT:
        return write_insert(writer, call);
    case NATIVE_REMOVE:
        return write_remove(writer, call);
    case NATIVE_COPY:
        return one_operand(writer, copy_of(writer, in_form(writer, taken[0], FORM_ADDRESS), type));
    case NATIVE_TYPEOF:
        return one_operand(writer, write_typeof(writer, taken[0], type));
    case NATIVE_IS_KEYED:
    case NATIVE_SEEK:
    case NATIVE_ADVANCE:
    case NATIVE_ENTRY_KEY:
    case NATIVE_ENTRY_VALUE:
        return write_keyed_native(writer, call);
    case NATIVE_SEND:
        return write_send(writer, call);
    case NATIVE_FORWARD:
        return write_forward(writer, call);
    case NATIVE_POST:
        return write_post(writer, call);
    case NATIVE_SPAWN:
        return write_spawn(writer, call);
    case NATIVE_ADD:
        return write_add(writer, call);
    case NATIVE_CHILDREN:
        return begin_children(writer, call);
    default:
        return continue_children(writer, call);
    }
}
