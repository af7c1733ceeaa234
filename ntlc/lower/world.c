/* The entity API and the host's functions. */
#include "lowering.h"

#include <string.h>

const char *component_id(struct function *function, struct operand name)
{
    const struct record *component = inferred_named_record(name.type, DECLARATION_COMPONENT);
    if (!component) {
        give_up_on_type(function, inferred_of(0));
    }
    return c_name(function->arena, &component->declaration, C_ID);
}

struct message {
    const struct record *record;
    const char *id;
    struct operand value;
};

static struct message message_argument(struct invocation *call)
{
    struct function *function = call->function;
    struct operand value = argument(call, 0, KIND_REFERENCE | KIND_DECLARATION, "a message");
    const struct record *record = inferred_message(value.type);
    if (!record || record->declaration.index < BUILTIN_MESSAGE_COUNT) {
        give_up_on_type(function, inferred_of(0));
    }
    if (value.type.kinds == KIND_DECLARATION) {
        value = construct(function, record, &(struct operand_list){0});
    }
    return (struct message){record, c_name(function->arena, &record->declaration, C_ID), value};
}

/* Makes a call that returns a status, and raises its error if it is one. */
static const char *checked(struct function *function, const char *call)
{
    const char *status = new_name(function, "status");
    text_line(function->code, "ntl_status %s = %s;", status, call);
    refuse_if(function, format(function, "ntl_is_error(%s)", status), NULL);
    return status;
}

static struct operand_list lower_send(struct invocation *call)
{
    struct function *function = call->function;
    struct message message = message_argument(call);
    struct operand copy = message.value;
    if (!copy.is_fresh) {
        copy = free_value(function, message.record->type,
                          new_free_storage(function, message.record->type));
        text_line(function->code, "%s = %s;", copy.object, target_of(function, message.value));
    }
    const char *status = checked(function, format(function, "ntl_body_send(context, %s, %s, %s)",
                                                  call->receiver.code, message.id, copy.code));
    const char *is_gone = format(function, "(%s == NTL_GONE)", status);
    struct operand_list results =
        one_result(function, choose(function, is_gone, nil_operand(), copy));
    struct operand has_completed =
        choose(function, is_gone, nil_operand(),
               computed_truth(format(function, "(%s == NTL_OK)", status)));
    ARRAY_PUSH(function->arena, &results.values, has_completed);
    results.varies = true;
    return results;
}

static struct operand lower_post(struct invocation *call)
{
    struct function *function = call->function;
    struct message message = message_argument(call);
    struct operand seconds =
        reuse(function, argument(call, 1, KINDS_NUMBER | KIND_NIL, "a number of seconds"));
    struct operand timer = temporary(function, inferred_of(KIND_INTEGER), "0");
    const char *common = format(function, "context, %s, %s, %s", call->receiver.code, message.id,
                                message.value.code);
    const char *code = format(function, "ntl_body_post(%s, &%s)", common, timer.code);
    if (seconds.type.kinds != KIND_NIL) {
        const char *delay =
            format(function, "ntl_body_delay(%s, %s, &%s)", common,
                   as_real(function, narrow(function, seconds, KINDS_NUMBER)), timer.code);
        code = seconds.type.kinds & KIND_NIL
                   ? format(function, "%s ? %s : %s", test_kind(function, seconds, KIND_NIL).code,
                            code, delay)
                   : delay;
    }
    checked(function, code);
    return choose(function, format(function, "(%s != 0)", timer.code), timer, nil_operand());
}

/* An integer argument for which nil means zero. */
static const char *integer_or_zero(struct invocation *call, size_t index, const char *wanted)
{
    default_argument(call, index, operand_of_known(call->function, known_integer(0)));
    return whole_argument(call, index, argument(call, index, KINDS_NUMBER, wanted)).code;
}

/* The arguments from `first` on, as a pointer and a count. */
static const char *initializer_arguments(struct invocation *call, size_t first)
{
    struct function *function = call->function;
    struct text entries = {.arena = function->arena};
    size_t count = 0;
    for (size_t i = first; i < call->arguments.values.count; i++) {
        struct operand value =
            argument(call, i, KIND_INITIALIZER | KIND_REFERENCE | KIND_DECLARATION, "components");
        const struct record *whole = inferred_record(value.type, DECLARATION_COMPONENT);
        if (value.type.kinds == KIND_INITIALIZER) {
            for (size_t j = 0; j < initializer_count(function, value.type); j++) {
                text_print(&entries, "%s%s[%zu]", count++ ? ", " : "", value.code, j);
            }
        } else if (whole) {
            text_print(&entries, "%s{%s, 0, sizeof(%s), %s}", count++ ? ", " : "",
                       c_name(function->arena, &whole->declaration, C_ID),
                       whole->declaration.c_name, value.code);
        } else {
            text_print(&entries, "%s{.component = %s}", count++ ? ", " : "",
                       component_id(function, value));
        }
    }
    return count ? format(function, "(const ntl_initializer[]){%s}, %zu", text_string(&entries),
                          count)
                 : "NULL, 0";
}

static struct operand lower_spawn(struct invocation *call)
{
    struct function *function = call->function;
    const char *prototype = argument(call, 0, KIND_PROTOTYPE, "a prototype").code;
    const char *initializers = initializer_arguments(call, 1);
    struct operand entity =
        temporary(function, inferred_of(KIND_ENTITY),
                  format(function, "ntl_body_spawn(context, %s, %s)", prototype, initializers));
    refuse_if(function, format(function, "%s == 0", entity.code), NULL);
    return entity;
}

static struct operand lower_add(struct invocation *call)
{
    struct function *function = call->function;
    const char *initializers = initializer_arguments(call, 0);
    struct operand added = temporary(function, inferred_of(KINDS_BOOLEAN), "false");
    checked(function, format(function, "ntl_body_add(context, %s, %s, &%s)", call->receiver.code,
                             initializers, added.code));
    return added;
}

static struct operand lower_child(struct invocation *call)
{
    struct function *function = call->function;
    struct operand name = argument(call, 0, KIND_STRING, "a string as the name");
    struct inferred type = inferred_of(KIND_ENTITY | KIND_NIL);
    if (name.known && strlen(name.known->as.string.bytes) == name.known->as.string.length) {
        return computed(type,
                        format(function, "ntl_context_child(context, %s, %s)", call->receiver.code,
                               c_quote(function->arena, name.known->as.string.bytes)));
    }
    struct operand child = temporary(function, type, "0");
    checked(function, format(function, "ntl_body_child(context, %s, %s, &%s)", call->receiver.code,
                             name.code, child.code));
    return child;
}

static void lower_attach(struct invocation *call)
{
    struct function *function = call->function;
    const char *parent = argument(call, 0, KIND_ENTITY, "an entity as the parent").code;
    const char *name =
        convert(function, argument(call, 1, KIND_STRING | KIND_NIL, "a string as the name"),
                inferred_of(KIND_STRING | KIND_NIL));
    refuse_if(function,
              format(function, "ntl_body_attach(context, %s, %s, %s) != NTL_OK",
                     call->receiver.code, parent, name),
              NULL);
}

static struct operand lower_question(struct invocation *call)
{
    struct function *function = call->function;
    const char *entity = call->receiver.code;
    const char *code;
    switch (call->builtin->id) {
    case BUILTIN_SPAWN:
        return lower_spawn(call);
    case BUILTIN_POST:
        return lower_post(call);
    case BUILTIN_ADD:
        return lower_add(call);
    case BUILTIN_CHILD:
        return lower_child(call);
    case BUILTIN_ATTRIBUTE:
        code = format(function, "ntl_body_attribute(context, %s, %s)", entity,
                      argument(call, 0, KIND_STRING, "a string as the name").code);
        return temporary(function, inferred_attribute(), code);
    case BUILTIN_UNPOST:
        code = format(function, "ntl_context_unpost(context, %s)",
                      integer_or_zero(call, 0, "what post returned"));
        return temporary(function, inferred_of(KINDS_BOOLEAN), code);
    case BUILTIN_DETACH:
        code = format(function, "ntl_context_detach(context, %s)", entity);
        return temporary(function, inferred_of(KINDS_BOOLEAN), code);
    case BUILTIN_REMOVE:
        code = format(function, "ntl_body_remove(context, %s, %s)", entity,
                      component_id(function, operand_at(function, &call->arguments, 0)));
        return computed_truth(format(function, "(%s == NTL_OK)", checked(function, code)));
    case BUILTIN_HAS:
        return computed_truth(
            format(function, "ntl_held_has(context, %s, %s)", entity,
                   component_id(function, operand_at(function, &call->arguments, 0))));
    case BUILTIN_IS:
        return computed_truth(
            format(function, "((ntl_held_families(context, %s) & (ntl_families)%s) != 0)", entity,
                   whole_argument(call, 0, argument(call, 0, KINDS_NUMBER, "families")).code));
    case BUILTIN_ALIVE:
        return computed_truth(format(function, "ntl_held_alive(context, %s)", entity));
    case BUILTIN_PARENT:
        function->visits_parent = true;
        code = format(function, "ntl_held_parent(context, %s)", entity);
        return computed(inferred_of(call->builtin->result), code);
    case BUILTIN_PROTOTYPE:
        code = format(function, "ntl_context_prototype(context, %s)", entity);
        return computed(inferred_of(call->builtin->result), code);
    default:
        give_up(function, "it calls %s", builtin_title(function->arena, call->builtin));
    }
}

struct operand_list lower_world_call(struct invocation *call)
{
    struct function *function = call->function;
    struct message message;
    if (call->builtin->id == BUILTIN_NOW) {
        return one_result(function, computed(inferred_of(KIND_FLOAT), "ntl_body_now(context)"));
    }
    touch_world(function);
    switch (call->builtin->id) {
    case BUILTIN_SEND:
        return lower_send(call);
    case BUILTIN_CANCEL:
        text_line(function->code, "ntl_context_cancel(context);");
        break;
    case BUILTIN_EMIT:
        message = message_argument(call);
        text_line(function->code, "ntl_body_emit(context, %s, %s);", message.id,
                  message.value.code);
        break;
    case BUILTIN_BROADCAST:
        message = message_argument(call);
        checked(function,
                format(function, "ntl_body_broadcast(context, (ntl_families)%s, %s, %s)",
                       integer_or_zero(call, 1, "families"), message.id, message.value.code));
        break;
    case BUILTIN_DESTROY:
        checked(function,
                format(function, "ntl_context_destroy(context, %s)", call->receiver.code));
        break;
    case BUILTIN_ATTACH:
        lower_attach(call);
        break;
    default:
        return one_result(function, lower_question(call));
    }
    return (struct operand_list){0};
}

struct operand_list lower_host_call(struct function *function, const struct host_function *callee,
                                    const struct operand_list *arguments)
{
    const char *name = callee->declaration.name;
    if (arguments->varies || arguments->values.count != callee->parameters.count) {
        give_up(function, "how many arguments globals.%s gets is known only at run time", name);
    }
    size_t size = 2;
    for (size_t i = 0; i < callee->parameters.count; i++) {
        size += callee->parameters.items[i]->type->size;
    }
    const char *packed =
        new_array(function, format(function, "struct ntlc_arguments_%s", name), 1, size);
    for (size_t i = 0; i < callee->parameters.count; i++) {
        const struct parameter *parameter = callee->parameters.items[i];
        store(function, format(function, "%s->%s", packed, parameter->declaration.c_name),
              parameter->type, format(function, "%s.%s", name, parameter->declaration.name),
              arguments->values.items[i]);
    }
    const char *result = callee->result ? new_free_storage(function, callee->result) : NULL;
    checked(function, format(function, "ntl_body_call(context, %u, %s, %s%s)",
                             (unsigned)callee->declaration.index, packed, result ? "&" : "",
                             result ? result : "NULL"));
    return result ? one_result(function, free_value(function, callee->result, result))
                  : (struct operand_list){0};
}
