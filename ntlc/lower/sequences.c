#include "sequences.h"

#include "c_files.h"
#include "containers.h"
#include "interpret.h"
#include "lists.h"
#include "members.h"
#include "operands.h"
#include "owners.h"
#include "stores.h"

void note_count(struct writer *writer, struct operand list)
{
    note_store(writer, list.type.referent,
               spell(writer, "%s->count", in_form(writer, list, FORM_ADDRESS)));
}

/* For a list that grows or whose items do. A position counts from one, and NULL appends. */
static void insert_growing(struct writer *writer, struct operand list, const char *position,
                           struct stored value)
{
    const struct type *type = list.type.referent;
    const char *place = place_of(list.type);
    const char *owned = stage_owned(writer, type->element, place, value);
    const char *address = in_form(writer, list, FORM_ADDRESS);
    const char *arguments =
        spell(writer, "context, \"%s\", %s, %s", place, type_address(writer->arena, type), address);
    const char *from_zero = position ? spell(writer, "(uint32_t)%s - 1", position)
                                     : spell(writer, "(uint32_t)%s", length_code(writer, list));
    writer->written->behavior.uses_world = true;
    if (type->kind == TYPE_LIST || (position && is_reference_type(type->element))) {
        fail_if(writer, spell(writer, "!ntl_list_insert(%s, %s, %s)", arguments, from_zero, owned),
                NULL);
        return;
    }
    const char *size = spell(writer, "sizeof *%s->items", address);
    fail_if(writer, spell(writer, "!ntl_list_has_room(%s)", arguments),
            type->element->grows ? spell(writer, "ntl_body_release(context, %s, %s)",
                                         type_address(writer->arena, type->element), owned)
                                 : NULL);
    put(writer, "memcpy(ntl_list_open_plainly(context, %s, %s, %s), %s, %s);", address, size,
        from_zero, owned, size);
    if (type->element->grows) {
        put(writer, "memset(%s, 0, %s);", owned, size);
    }
    note_count(writer, list);
}

static void check_index(struct writer *writer, struct operand sequence, struct operand key,
                        const char *is_wrong)
{
    struct operands operands = one_operand(writer, sequence);
    ARRAY_PUSH(writer->arena, &operands.items, key);
    refuse_if(writer, is_wrong, "local _1, _2, _3 = ... _1[_2] = _3", &operands);
}

void set_item(struct writer *writer, struct operand sequence, struct operand key)
{
    const struct type *type = sequence.type.referent;
    struct text is_wrong = {.arena = writer->arena};
    add_condition(&is_wrong, has_kind(writer, key, IS_EMPTY));
    struct operand whole = as_whole_number(writer, narrowed(key, IS_NUMBER), &is_wrong);
    const char *index = in_form(writer, whole, FORM_INTEGER);
    const char *length = length_code(writer, sequence);
    if (type_is_list(type)) {
        length = put_variable(writer, "int64_t", length);
        add_condition(&is_wrong, spell(writer, "!ntl_is_index(%s, %s + %s)", index, length,
                                       type->kind == TYPE_LIST ? spell(writer, "(%s < %u)", length,
                                                                       (unsigned)type->length)
                                                               : "1"));
    } else if (whole.type.integers.low < 1 || whole.type.integers.high > type->length) {
        add_condition(&is_wrong, spell(writer, "!ntl_is_index(%s, %s)", index, length));
    }
    if (is_wrong.length) {
        check_index(writer, sequence, key, text_string(&is_wrong));
    }
    bool appends_apart = type_is_list(type) && type->grows;
    if (appends_apart) {
        open_block(writer, "if (%s > %s) {", index, length);
        insert_growing(writer, sequence, NULL, stored_operand(writer, 2));
        put_else(writer, NULL);
    }
    store_field(writer, type->element, place_of(sequence.type), item_code(writer, sequence, index),
                stored_operand(writer, 2));
    if (type->kind != TYPE_GROWING_LIST) {
        note_store(writer, type, item_code(writer, sequence, index));
    }
    if (type_is_list(type)) {
        note_count(writer, sequence);
    }
    if (appends_apart) {
        close_block(writer);
    } else if (type->kind == TYPE_LIST) {
        put(writer, "if (%s > %s) { %s->count = (uint32_t)%s; }", index, length,
            in_form(writer, sequence, FORM_ADDRESS), index);
    }
}

static void refuse_position_if(struct writer *writer, const char *condition, struct operand list,
                               const char *position, const char *length)
{
    fail_if(writer, condition,
            spell(writer, "ntl_body_refuse_index(context, \"%s\", %s, (uint32_t)%s)",
                  place_of(list.type), position, length));
}

struct operands write_insert(struct writer *writer, const struct native_call *call)
{
    struct operand list = call->taken.items[0];
    const struct type *type = list.type.referent;
    const char *place = place_of(list.type);
    const char *length = put_variable(writer, "int64_t", length_code(writer, list));
    const char *position =
        call->taken.count > 2 ? in_form(writer, call->taken.items[1], FORM_INTEGER) : NULL;
    if (position) {
        refuse_position_if(writer, spell(writer, "!ntl_is_index(%s, %s + 1)", position, length),
                           list, position, length);
    }
    if (type->kind == TYPE_LIST) {
        fail_if(writer, spell(writer, "%s == %u", length, (unsigned)type->length),
                spell(writer, "ntl_body_refuse_length(context, \"%s\", %u, %u)", place,
                      (unsigned)type->length + 1, (unsigned)type->length));
    }
    struct stored item = stored_argument(writer, call, call->taken.count - 1);
    note_written_type(writer, type);
    if (type->grows) {
        insert_growing(writer, list, position, item);
        return (struct operands){0};
    }
    const char *value = stage_value(writer, type->element, place, item);
    const char *address = in_form(writer, list, FORM_ADDRESS);
    if (position) {
        may_move_parts(writer);
        put(writer, "memcpy(ntl_list_open(context, %s, %s, (uint32_t)%s - 1), %s, sizeof *%s);",
            type_address(writer->arena, type), address, position, value, value);
    } else {
        put(writer, "memcpy(&%s->items[%s], %s, sizeof *%s);", address, length, value, value);
        put(writer, "%s->count = (uint32_t)%s + 1;", address, length);
        note_store(writer, type, spell(writer, "%s->items[%s]", address, length));
        note_count(writer, list);
    }
    return (struct operands){0};
}

static void close_plainly(struct writer *writer, struct operand list, const char *position)
{
    const char *address = in_form(writer, list, FORM_ADDRESS);
    put(writer, "ntl_list_close_plainly(context, %s, sizeof *%s->items, (uint32_t)%s - 1);",
        address, address, position);
    note_count(writer, list);
}

/* The result is the very item, which its reference follows out of the list. */
static void take_item(struct writer *writer, struct operand list, const char *position,
                      struct operand result)
{
    const struct type *type = list.type.referent;
    struct operand held = operand_of(writer->unit, result.type, IN_HELD_VARIABLE, NULL);
    if (result.form != FORM_CONSTANT) {
        held.code = in_form(
            writer,
            read_field(writer, type->element, item_code(writer, list, position), result.type),
            held.form);
        held = kept(writer, held);
    }
    if (type->kind == TYPE_GROWING_LIST && !type->element->grows &&
        !is_reference_type(type->element)) {
        close_plainly(writer, list, position);
    } else {
        fail_if(writer,
                spell(writer, "!ntl_list_close(context, %s, %s, (uint32_t)%s - 1)",
                      type_address(writer->arena, type), in_form(writer, list, FORM_ADDRESS),
                      position),
                NULL);
    }
    assign(writer, result, held);
}

/* While Lua holds no part at all, the item may as well move to a temporary. */
static void take_record(struct writer *writer, struct operand list, const char *position,
                        struct operand result)
{
    const struct type *type = list.type.referent->element;
    bool is_local = fact_at_hand(writer)->is_local;
    open_block(writer, "if (ntl_body_holds_parts(context)) {");
    take_item(writer, list, position, result);
    put_else(writer, NULL);
    const char *owner = begin_temporary(writer, type, is_local);
    const char *copy = new_record(writer, type, is_local);
    put(writer, "memcpy(%s, &%s, sizeof *%s);", copy, item_code(writer, list, position), copy);
    close_plainly(writer, list, position);
    adopt_value(writer, type, owner, copy);
    assign(writer, result, read_field(writer, type, spell(writer, "(*%s)", copy), result.type));
    close_block(writer);
}

struct operands write_remove(struct writer *writer, const struct native_call *call)
{
    struct operand list = call->taken.items[0];
    const struct type *type = list.type.referent;
    struct value_type item = list_item(&call->target->results, 0);
    const char *length = put_variable(writer, "int64_t", length_code(writer, list));
    const char *position =
        call->taken.count > 1 ? in_form(writer, call->taken.items[1], FORM_INTEGER) : length;
    bool is_record = type->kind == TYPE_GROWING_LIST && is_reference_type(type->element);
    struct operand result =
        writer->value->users.count
            ? operand_of(writer->unit, item, is_record ? IN_VARIABLE : IN_HELD_VARIABLE, NULL)
            : (struct operand){0};
    if (result.form != FORM_CONSTANT) {
        result.code = put_variable(writer, c_type_of(writer->unit, item, result.form),
                                   zero_of(writer->unit, item, result.form));
    }
    note_written_type(writer, type);
    writer->written->behavior.uses_world |= type->grows;
    may_move_parts(writer);
    open_block(writer, "if (%s != %s + 1 && (%s != 0 || %s != 0)) {", position, length, position,
               length);
    refuse_position_if(writer, spell(writer, "!ntl_is_index(%s, %s)", position, length), list,
                       position, length);
    (is_record ? take_record : take_item)(writer, list, position, result);
    close_block(writer);
    return one_operand(writer, result);
}
