#include "builtins.h"

#include "interpret.h"
#include "lists.h"
#include "messages.h"
#include "natives.h"
#include "operands.h"
#include "operators.h"
#include "tables.h"
#include "waits.h"
#include "world.h"

#include <string.h>

static const char *script_of(struct writer *writer, const struct native *native)
{
    const char *colon = strchr(native->name, ':');
    if (native->script) {
        return native->script;
    }
    /* The name in an error is that of the call, and a method does not count its receiver. */
    if (colon || (writer->value->is_method && starts_with(native->name, "string."))) {
        return spell(writer, "local _1 = ... return _1:%s(select(2, ...))",
                     colon ? colon + 1 : strchr(native->name, '.') + 1);
    }
    return spell(writer, "return %s(...)", native->name);
}

static const char *present_argument(struct writer *writer, const struct native *native, char letter,
                                    struct operand argument)
{
    switch (letter) {
    case 'n':
        return as_real(writer, argument);
    case 'f':
        return spell(writer, "(float)%s", as_real(writer, argument));
    case 'N':
        return in_form(writer, argument, FORM_NUMBER);
    case 'b':
        return spell(writer, "(%s)", has_kind(writer, argument, IS_TRUTHY));
    case 'v':
        return native->flags & ALLOCATES ? in_form(writer, argument, FORM_VALUE)
                                         : lent(writer, argument);
    case 'm':
        return spell(writer, "%s, %s", message_id(writer, argument),
                     message_address(writer, argument));
    default:
        return in_form(writer, argument,
                       form_of(writer->unit, type_of_kinds(argument.type.kinds), IN_VARIABLE));
    }
}

static const char *argument_code(struct writer *writer, const struct native_call *call,
                                 size_t index)
{
    const struct native *native = call->target->native;
    struct native_parameter parameter = native_parameter(native, index);
    struct operand argument = call->taken.items[index];
    if (!parameter.fallback || !(argument.type.kinds & IS_NIL)) {
        return present_argument(writer, native, parameter.letter, argument);
    }
    const char *fallback = spell(writer, "%.*s", parameter.fallback_length, parameter.fallback);
    return argument.type.kinds == IS_NIL
               ? fallback
               : spell(writer, "(%s ? %s : %s)", has_kind(writer, argument, IS_NIL), fallback,
                       present_argument(writer, native, parameter.letter,
                                        narrowed(argument, ~(uint32_t)IS_NIL)));
}

static const char *expand(struct writer *writer, const struct native_call *call,
                          const char *pattern)
{
    const struct native *native = call->target->native;
    struct text code = {.arena = writer->arena};
    for (; *pattern; pattern++) {
        if (*pattern != '$') {
            text_append_byte(&code, *pattern);
        } else if (*++pattern == '*') {
            struct operands rest = operands_after(writer, call->arguments, call->taken.count);
            text_append(&code, values_code(writer, &rest, false));
        } else if (*pattern == 'V') {
            text_print(&code, "vec%u", (unsigned)size_of_vector(call->taken.items[0].type.kinds));
        } else if (*pattern == '@') {
            size_t size = strcmp(native->state, "ntl_string") == 0   ? 16
                          : strcmp(native->state, "ntl_cursor") == 0 ? 192
                                                                     : 512;
            text_append(&code, new_storage(writer, native->state, size,
                                           fact_at_hand(writer)->is_local, true));
        } else {
            text_append(&code, argument_code(writer, call, (size_t)(*pattern - '1')));
        }
    }
    return text_string(&code);
}

/* Fills in call->taken, and returns the condition on which that is wrong. */
static const char *take_arguments(struct writer *writer, struct native_call *call)
{
    const struct native *native = call->target->native;
    struct text misfit = {.arena = writer->arena};
    struct native_parameter parameter;
    for (size_t i = 0; (parameter = native_parameter(native, i)).letter; i++) {
        if (parameter.repeats && (parameter.letter == 'v' || i >= call->types->items.count)) {
            break;
        }
        struct value_type type = list_item(call->types, i);
        struct operand argument = item_of(writer, call->arguments, i, type);
        uint32_t kinds = accepted_kinds(parameter, type, list_item(call->types, 0));
        add_condition(&misfit, has_kind(writer, argument, ~kinds));
        argument = parameter.letter == 'm' ? take_message(writer, argument, &misfit)
                                           : narrowed(argument, kinds);
        if (parameter.letter == 'v' && i >= call->types->least) {
            add_condition(&misfit,
                          spell(writer, "%s <= %zu", count_code(writer, call->arguments), i));
        }
        if (parameter.letter == 'i' && (argument.type.kinds & IS_FLOAT)) {
            struct operand whole =
                kept(writer, plain_operand(IS_INTEGER | IS_NIL, FORM_NUMBER,
                                           spell(writer, "ntl_whole_number(%s)",
                                                 in_form(writer, argument, FORM_NUMBER))));
            add_condition(&misfit, spell(writer, "(%s && %s.kind == NTL_NIL)",
                                         has_kind(writer, argument, IS_NUMBER), whole.code));
            argument = narrowed(whole, IS_INTEGER | (argument.type.kinds & IS_NIL));
        }
        ARRAY_PUSH(writer->arena, &call->taken, argument);
    }
    return misfit.length ? text_string(&misfit) : NULL;
}

static struct operands give_one(struct writer *writer, struct operand result)
{
    return one_operand(writer, kept(writer, result));
}

/* What its code gives, in the form that its result's kinds have. */
static struct operand result_of_code(struct writer *writer, const struct native_call *call,
                                     const char *code)
{
    const struct native *native = call->target->native;
    struct value_type type = list_item(&call->target->results, 0);
    uint32_t kinds = native->result == IS_VECTOR ? call->taken.items[0].type.kinds : native->result;
    enum form form = form_of(writer->unit, type_of_kinds(kinds), IN_VARIABLE);
    return (struct operand){form == FORM_VALUE ? type : type_of_kinds(kinds), form, code};
}

static struct operands write_code(struct writer *writer, const struct native_call *call)
{
    const struct native *native = call->target->native;
    const char *code = expand(writer, call, native->code);
    if (native->flags & GIVES_STATUS) {
        const char *status = put_variable(writer, "ntl_status", code);
        fail_if(writer, spell(writer, "ntl_is_error(%s)", status), NULL);
        return native->result
                   ? one_operand(writer, plain_operand(IS_BOOLEAN, FORM_BOOL,
                                                       spell(writer, "(%s == NTL_OK)", status)))
                   : (struct operands){0};
    }
    if (!native->result) {
        if (native->flags & MAY_RAISE) {
            fail_if(writer, spell(writer, "!%s", code), NULL);
        } else {
            put(writer, "%s;", code);
        }
        return (struct operands){0};
    }
    if (native->flags & GIVES_MANY) {
        return (struct operands){.rest = put_variable(writer, "ntl_values", code)};
    }
    struct operands results = give_one(writer, result_of_code(writer, call, code));
    const char *is_null = spell(writer, "!%s", results.items.items[0].code);
    if (native->flags & MAY_DECLINE) {
        refuse_if(writer, is_null, script_of(writer, native), call->arguments);
    } else if (native->flags & MAY_RAISE) {
        fail_if(writer, is_null, NULL);
    }
    return results;
}

static struct operand kept_result(struct writer *writer, const struct native_call *call)
{
    return kept(writer,
                result_of_code(writer, call, expand(writer, call, call->target->native->code)));
}

/* Past the end of the string there is no result at all. */
static struct operands write_byte(struct writer *writer, const struct native_call *call)
{
    struct operand byte = kept_result(writer, call);
    struct operands results = one_operand(writer, byte);
    results.least = 0;
    results.count = spell(writer, "(%s.kind != NTL_NIL)", byte.code);
    return results;
}

static struct operands write_captures(struct writer *writer, const struct native_call *call)
{
    const struct list_type *types = &call->target->results;
    const char *search = argument_code(writer, call, 0);
    if (types->is_open) {
        const char *all = put_variable(
            writer, "ntl_values",
            spell(writer, "ntl_search_captures(%s, %s)", search, argument_code(writer, call, 2)));
        fail_if(writer, spell(writer, "%s.count < 0", all), NULL);
        return (struct operands){.rest = all};
    }
    struct operands captures = {.least = types->items.count};
    for (size_t i = 0; i < types->items.count; i++) {
        struct operand capture =
            kept(writer, tagged(types->items.items[i],
                                spell(writer, "ntl_search_capture(%s, %zu)", search, i)));
        ARRAY_PUSH(writer->arena, &captures.items, capture);
    }
    return captures;
}

static struct operands write_drop(struct writer *writer, const struct native_call *call)
{
    struct operand count = call->taken.items[0];
    if (is_constant_integer(count.type)) {
        return operands_after(writer, call->arguments, 1 + (size_t)count.type.integers.low);
    }
    struct operands all = operands_after(writer, call->arguments, 1);
    const char *rest = spell(writer, "ntl_values_from(%s, %s)", values_code(writer, &all, true),
                             in_form(writer, count, FORM_INTEGER));
    return (struct operands){.rest = put_variable(writer, "ntl_values", rest)};
}

static struct operands write_pick(struct writer *writer, const struct native_call *call)
{
    struct operand index = call->taken.items[0];
    struct value_type type = list_item(&call->target->results, 0);
    struct operands all = operands_after(writer, call->arguments, 1);
    if (is_constant_integer(index.type)) {
        return one_operand(writer, item_of(writer, &all, (size_t)index.type.integers.low, type));
    }
    bool must_last = (type.kinds & (IS_REFERENCE | IS_VECTOR)) != 0;
    return give_one(writer, tagged(type, spell(writer, "ntl_value_at(%s, %s)",
                                               values_code(writer, &all, must_last),
                                               in_form(writer, index, FORM_INTEGER))));
}

static struct operands write_metatable(struct writer *writer, const struct native_call *call)
{
    struct operand table = call->taken.items[0];
    struct operand result =
        operand_of(writer->unit, list_item(&call->target->results, 0), IN_VARIABLE, NULL);
    bool is_read = call->target->native->id == NATIVE_METATABLE;
    if (is_read ? result.form == FORM_CONSTANT
                : !written_layout_of(writer->unit, table.type.layout)->has_metatable) {
        return is_read ? one_operand(writer, result) : (struct operands){0};
    }
    result.code = spell(writer, "%s->metatable", in_form(writer, table, FORM_TABLE));
    if (is_read) {
        return give_one(writer, result);
    }
    put(writer, "%s = %s;", result.code, in_form(writer, call->taken.items[1], FORM_TABLE));
    return (struct operands){0};
}

static struct operands write_own_code(struct writer *writer, const struct native_call *call)
{
    const struct native *native = call->target->native;
    const struct operand *taken = call->taken.items;
    struct value_type type = list_item(&call->target->results, 0);
    struct operands results;
    switch (native->id) {
    case NATIVE_ROUND:
        if (type.kinds != IS_INTEGER || taken[0].type.kinds != IS_FLOAT) {
            return write_code(writer, call);
        }
        return give_one(writer, (struct operand){type, FORM_INTEGER,
                                                 spell(writer, "ntl_%s_to_integer(%s)",
                                                       native->name + strlen("math."),
                                                       as_real(writer, taken[0]))});
    case NATIVE_BYTE:
        return native->flags & GIVES_MANY ? write_code(writer, call) : write_byte(writer, call);
    case NATIVE_APPLY:
        return give_one(writer,
                        apply_operator(writer, operator_of_event(constant_name(taken[0].type)),
                                       taken[1], taken[2], type));
    case NATIVE_COUNT:
        return one_operand(
            writer, (struct operand){type, FORM_INTEGER, count_code(writer, call->arguments)});
    case NATIVE_KEY:
        return give_one(writer, out_of_table(writer, taken[0], kept_result(writer, call)));
    case NATIVE_PICK:
        return write_pick(writer, call);
    case NATIVE_DROP:
        return write_drop(writer, call);
    case NATIVE_METATABLE:
    case NATIVE_SET_METATABLE:
        return write_metatable(writer, call);
    case NATIVE_CAPTURES:
        return write_captures(writer, call);
    case NATIVE_RAISE:
        fail_if(writer, NULL, expand(writer, call, native->code));
        return (struct operands){0};
    case NATIVE_REFUSE:
        results = operands_after(writer, call->arguments, 1);
        fail_if(writer, NULL,
                spell(writer, "ntl_fail_in_vm(context, %s->bytes, %s)",
                      argument_code(writer, call, 0), values_code(writer, &results, false)));
        return (struct operands){0};
    case NATIVE_SWAP_HANDLER:
        writer->written->behavior.allocates |= type.kinds != IS_NIL;
        return type.kinds == IS_NIL
                   ? one_operand(writer, (struct operand){type, FORM_CONSTANT, NULL})
                   : give_one(writer,
                              (struct operand){type, FORM_FUNCTION,
                                               spell(writer, "ntl_swap_error_handler(context, %s)",
                                                     in_form(writer, taken[0], FORM_FUNCTION))});
    case NATIVE_WAITING:
        return write_waiting_native(writer, call);
    case NATIVE_PARENT:
        writer->written->behavior.visits_parent = true;
        return write_code(writer, call);
    default:
        return *native->code ? write_code(writer, call) : write_world_native(writer, call);
    }
}

static struct operands write_checked(struct writer *writer, const struct native_call *call)
{
    const struct native *native = call->target->native;
    if (native->refusal) {
        refuse_if(writer, expand(writer, call, native->refusal), script_of(writer, native),
                  call->arguments);
    }
    writer->written->behavior.allocates |= (native->flags & ALLOCATES) != 0;
    writer->written->behavior.uses_world |= (native->flags & USES_WORLD) != 0;
    return write_own_code(writer, call);
}

struct operands write_native(struct writer *writer, const struct call_target *target,
                             const struct operands *arguments, const struct list_type *types)
{
    const struct native *native = target->native;
    const char *script = script_of(writer, native);
    if (target->way == WAY_REFUSED) {
        refuse_if(writer, NULL, script, arguments);
        return (struct operands){0};
    }
    if (target->way == WAY_VM) {
        add_remark(writer, "the VM runs %s%s", native->name,
                   native->code ? ", since the types of its arguments are not the usual ones" : "");
        return interpret(writer, script, arguments);
    }
    struct native_call call = {target, arguments, types, {0}};
    call.taken.capacity = strlen(native->parameters) + types->items.count;
    call.taken.items = ARENA_NEW_ARRAY(writer->arena, struct operand, call.taken.capacity);
    const char *misfit = take_arguments(writer, &call);
    if (target->way == WAY_DIRECT) {
        if (misfit) {
            refuse_if(writer, misfit, script, arguments);
        }
        return write_checked(writer, &call);
    }
    const char *results = new_variable(writer, results_type(writer->unit, &target->results), "t");
    open_block(writer, "if (NTL_RARELY(%s)) {", misfit);
    struct operands list = interpret(writer, script, arguments);
    put(writer, "%s = %s;", results, results_code(writer, &list, &target->results));
    put_else(writer, NULL);
    list = write_checked(writer, &call);
    put(writer, "%s = %s;", results, results_code(writer, &list, &target->results));
    close_block(writer);
    return operands_in_members(writer, &target->results, spell(writer, "%s.value_", results));
}
