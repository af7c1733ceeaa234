#include "waits.h"

#include "constants.h"
#include "interpret.h"
#include "kept.h"
#include "lists.h"
#include "natives.h"
#include "operands.h"

#include <string.h>

enum {
    PLAIN_KINDS = IS_EMPTY | IS_NUMBER | IS_ENTITY | IS_PROTOTYPE | IS_VEC2
};

struct type_writer {
    struct unit *unit;
    string_list addresses;
    ARRAY(struct sized_node {
        uint32_t node;
        const struct written_layout *layout;
    })
    layouts;
};

static uint64_t add_address(struct node_builder *builder, struct kept_constant *constant)
{
    struct type_writer *self = builder->user;
    enum form form;
    const char *code =
        constant_code(self->unit, type_of_frozen(builder->analysis, &constant->value), &form);
    ARRAY_PUSH(builder->arena, &self->addresses, code);
    return self->addresses.count - 1;
}

static uint64_t add_layout(struct node_builder *builder, struct layout *layout, uint32_t node)
{
    struct type_writer *self = builder->user;
    const struct written_layout *written = written_layout_of(self->unit, layout);
    ARRAY_PUSH(builder->arena, &self->layouts, (struct sized_node){node, written});
    return written->index;
}

/* The address of an ntl_kept_type. */
static const char *kept_type_constant(struct unit *unit, struct value_type type)
{
    struct type_writer self = {.unit = unit};
    struct node_builder builder = {unit->arena, unit->analysis, add_address, add_layout,
                                   .user = &self};
    ARRAY_PUSH(unit->arena, &builder.nodes, (struct wait_node){0});
    describe_kept_type(&builder, 0, type);
    struct text code = {.arena = unit->arena};
    text_append(&code, "{\n    (const ntl_wait_node[]){");
    for (uint32_t i = 0; i < builder.nodes.count; i++) {
        struct wait_node node = builder.nodes.items[i];
        text_print(&code, "\n        {0x%jx, 0x%jx", (uintmax_t)node.key, (uintmax_t)node.bits);
        for (size_t j = 0; j < self.layouts.count; j++) {
            if (self.layouts.items[j].node == i) {
                text_print(&code, " | (uint64_t)sizeof(%s) << 32",
                           self.layouts.items[j].layout->name);
            }
        }
        text_print(&code, ", %u, %u},", (unsigned)node.first, (unsigned)node.count);
    }
    text_print(&code, "},\n    (const void *const[]){%s", self.addresses.count ? "" : "NULL");
    for (size_t i = 0; i < self.addresses.count; i++) {
        text_print(&code, "\n        %s,", self.addresses.items[i]);
    }
    text_append(&code, "}}");
    bool is_new;
    const char *name = unique_name(unit, "ntlc_kept", text_string(&code), &is_new);
    if (is_new) {
        text_line(&unit->data, "static const ntl_kept_type %s = %s;\n", name, text_string(&code));
    }
    return arena_format(unit->arena, "&%s", name);
}

static struct operand argument_at(struct writer *writer, const struct native_call *call,
                                  size_t index)
{
    return item_of(writer, call->arguments, index, list_item(call->types, index));
}

static const char *integer_at(struct writer *writer, const struct native_call *call, size_t index)
{
    return in_form(writer, argument_at(writer, call, index), FORM_INTEGER);
}

static struct operands write_enter(struct writer *writer, const struct native_call *call)
{
    const char *site = put_variable(
        writer, "int64_t",
        spell(writer, "ntl_body_enter(context, (uint64_t)%s)", integer_at(writer, call, 0)));
    fail_if(writer, spell(writer, "%s < 0", site), NULL);
    return one_operand(writer, plain_operand(IS_INTEGER, FORM_INTEGER, site));
}

static const char *seconds_code(struct writer *writer, struct operand seconds)
{
    if (seconds.type.kinds & ~(uint32_t)(IS_NIL | IS_NUMBER)) {
        fail_with_text(writer, has_kind(writer, seconds, ~(uint32_t)(IS_NIL | IS_NUMBER)),
                       "the time of a wait must be a number of seconds");
    }
    return seconds.type.kinds & IS_NUMBER
               ? spell(writer, "%s ? %s : 0.0", has_kind(writer, seconds, IS_NUMBER),
                       as_real(writer, narrowed(seconds, IS_NUMBER)))
               : "0.0";
}

static void write_await(struct writer *writer, const struct native_call *call)
{
    struct operand message = argument_at(writer, call, 0);
    struct operand seconds = argument_at(writer, call, 1);
    const char *id =
        put_variable(writer, "ntl_id",
                     message.type.kinds & IS_DECLARATION
                         ? spell(writer, "%s ? %s : 0", has_kind(writer, message, IS_DECLARATION),
                                 in_form(writer, narrowed(message, IS_DECLARATION), FORM_ID))
                         : "0");
    if (message.type.kinds != IS_DECLARATION || !sent_message(message.type)) {
        fail_with_text(
            writer,
            spell(writer, "%s < NTL_FIRST_DECLARED_MESSAGE || %s >= NTL_FIRST_PROTOTYPE", id, id),
            "await needs the name of a message that the game declares");
    }
    fail_if(writer,
            spell(writer, "!ntl_body_await(context, %s, %s, %s)", id,
                  has_kind(writer, seconds, IS_NUMBER), seconds_code(writer, seconds)),
            NULL);
}

static void write_keep(struct writer *writer, const struct native_call *call)
{
    size_t count = call->types->items.count - 2;
    const char *frame =
        put_variable(writer, "ntl_kept *",
                     spell(writer, "ntl_body_keep_frame(context, (uint64_t)%s, (uint32_t)%s, %zu)",
                           integer_at(writer, call, 0), integer_at(writer, call, 1), count));
    fail_if(writer, spell(writer, "!%s", frame), NULL);
    for (size_t i = 0; i < count; i++) {
        struct operand value = argument_at(writer, call, 2 + i);
        if (value.type.kinds & ~(uint32_t)PLAIN_KINDS) {
            writer->written->behavior.allocates = true;
            put(writer, "%s[%zu] = ntl_keep_value(context, %s, %s);", frame, i, lent(writer, value),
                kept_type_constant(writer->unit, value.type));
        } else {
            put(writer, "%s[%zu] = ntl_keep_plain(%s);", frame, i, lent(writer, value));
        }
    }
}

static struct operands give_restored(struct writer *writer, struct value_type type,
                                     const char *code)
{
    const char *value = put_variable(writer, "ntl_value", code);
    fail_if(writer, spell(writer, "%s.kind == NTL_KIND_COUNT", value), NULL);
    return one_operand(writer, tagged(type, value));
}

static struct operands write_restore(struct writer *writer, struct value_type type)
{
    if (!(type.kinds & ~(uint32_t)PLAIN_KINDS)) {
        return give_restored(
            writer, type, spell(writer, "ntl_restore_plain(context, 0x%x)", (unsigned)type.kinds));
    }
    writer->written->behavior.allocates = true;
    return give_restored(
        writer, type,
        spell(writer, "ntl_restore_value(context, %s)", kept_type_constant(writer->unit, type)));
}

static bool is(const struct native_call *call, const char *name)
{
    return strcmp(call->target->native->name, name) == 0;
}

struct operands write_waiting_native(struct writer *writer, const struct native_call *call)
{
    struct value_type result = list_item(&call->target->results, 0);
    if (is(call, "c.enter")) {
        return write_enter(writer, call);
    }
    if (is(call, "c.restore")) {
        return write_restore(writer, result);
    }
    if (is(call, "c.reply")) {
        writer->written->behavior.allocates = true;
        return give_restored(
            writer, result,
            spell(writer, "ntl_restore_reply(context, %s)",
                  result.referent ? record_id(writer->unit, result.referent->record) : "0"));
    }
    if (is(call, "c.wait")) {
        fail_if(writer,
                spell(writer, "!ntl_body_wait(context, %s)",
                      seconds_code(writer, argument_at(writer, call, 0))),
                NULL);
    } else if (is(call, "c.await")) {
        write_await(writer, call);
    } else if (is(call, "c.keep")) {
        write_keep(writer, call);
    } else {
        /* The game's own call of `wait`, where it cannot be rewritten. */
        return interpret(writer, "return wait()", call->arguments);
    }
    return (struct operands){0};
}
