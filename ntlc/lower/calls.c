#include "calls.h"

#include "builtins.h"
#include "containers.h"
#include "instance_calls.h"
#include "interpret.h"
#include "lists.h"
#include "loops.h"
#include "lua_queries.h"
#include "members.h"
#include "operands.h"
#include "owners.h"
#include "signatures.h"
#include "stores.h"

#include <string.h>

static struct stored argument_at(struct writer *writer, const struct operands *arguments,
                                 size_t index)
{
    const struct ir_value *call = writer->value;
    return (struct stored){
        item_of(writer, arguments, index, list_item(fact_at_hand(writer)->arguments, index)),
        index + 1 < ir_fixed_count(call) ? call->operands.items[index + 1] : NULL};
}

/* One that grows is a copy, since the function may run handlers that change the original. Returns
 * the owner of each. */
static string_list fill_arguments(struct writer *writer, const struct host_function *function,
                                  const char *packed, const struct operands *arguments)
{
    string_list owners = {0};
    for (size_t i = 0; i < function->parameters.count; i++) {
        const char *owner = begin_temporary(writer, function->parameters.items[i]->type, true);
        ARRAY_PUSH(writer->arena, &owners, owner);
    }
    put(writer, "memset(%s, 0, sizeof *%s);", packed, packed);
    for (size_t i = 0; i < owners.count; i++) {
        const struct parameter *parameter = function->parameters.items[i];
        const char *place =
            spell(writer, "%s.%s", function->declaration.name, parameter->declaration.name);
        const char *lvalue = spell(writer, "%s->%s", packed, parameter->declaration.c_name);
        fill_field(writer, parameter->type, place, lvalue, argument_at(writer, arguments, i));
        own_value(writer, parameter->type, place, spell(writer, "&%s", lvalue));
        adopt_value(writer, parameter->type, owners.items[i], spell(writer, "&%s", lvalue));
    }
    return owners;
}

static struct operand read_result(struct writer *writer, const struct type *type,
                                  const char *address, struct value_type result)
{
    if (!is_any_message(type)) {
        return read_field(writer, type, spell(writer, "(*%s)", address), result);
    }
    /* Without its capacity it does not count as a stored one, and can be changed. */
    writer->written->behavior.allocates = true;
    return (struct operand){
        result, FORM_REFERENCE,
        spell(writer,
              "ntl_hold_message(context, ntl_message_or_nil(&(ntl_message){%s->id, 0, %s->value}), "
              "false)",
              address, address)};
}

static struct operands call_host(struct writer *writer, const struct call_target *target,
                                 const struct operands *arguments)
{
    const struct host_function *function = target->callable->host;
    const char *name = function->declaration.name;
    if (target->way == WAY_VM) {
        return interpret(writer, spell(writer, "return globals.%s(...)", name), arguments);
    }
    size_t size = 0;
    for (size_t i = 0; i < function->parameters.count; i++) {
        size += pinned_size(writer->unit->pinning, function->parameters.items[i]->type);
    }
    const char *packed =
        new_storage(writer, spell(writer, "struct ntlc_arguments_%s", name), size, true, true);
    string_list owners = fill_arguments(writer, function, packed, arguments);
    const struct type *type = function->result;
    bool is_local = type && (!is_reference_type(type) || fact_at_hand(writer)->is_local);
    const char *owner = type ? begin_temporary(writer, type, is_local) : NULL;
    const char *result = type ? new_record(writer, type, is_local) : "NULL";
    writer->written->behavior.uses_world = true;
    fail_if(writer,
            spell(writer, "ntl_is_error(ntl_body_call(context, %u, %s, %s))",
                  (unsigned)pinned_index(writer->unit->pinning, &function->declaration), packed,
                  result),
            NULL);
    for (size_t i = 0; i < owners.count; i++) {
        if (owners.items[i]) {
            put(writer, "ntl_end_local(&%s);", owners.items[i]);
        }
    }
    if (!type) {
        return (struct operands){0};
    }
    adopt_value(writer, type, owner, result);
    return one_operand(
        writer, kept(writer, read_result(writer, type, result, list_item(&target->results, 0))));
}

static struct operands construct(struct writer *writer, const struct call_target *target,
                                 struct operand callee, const struct operands *arguments)
{
    if (target->way == WAY_VM) {
        struct operands all = operands_from(writer, 0);
        all.items.items[0] = callee;
        add_remark(writer, "the VM makes this, since what it is made of is known only at run time");
        return interpret(writer, "local _1 = ... return _1(select(2, ...))", &all);
    }
    struct stored table = argument_at(writer, arguments, 0);
    return one_operand(writer, construct_record(writer, named_record(callee.type),
                                                arguments->least ? &table : NULL,
                                                list_item(&target->results, 0)));
}

static const char *closure_code(struct writer *writer, const struct call_target *target,
                                struct operand callee)
{
    return target->callable && !is_static_callable(writer->unit, target->callable)
               ? spell(writer, "(const %s *)%s", closure_type(writer->unit, target->callable),
                       in_form(writer, callee, FORM_FUNCTION))
               : NULL;
}

static struct operands call_target(struct writer *writer, const struct call_target *target,
                                   struct operand callee, const struct operands *arguments)
{
    if (target->way == WAY_CALL) {
        return call_compiled(writer, target->instance, closure_code(writer, target, callee),
                             arguments);
    }
    return !target->callable ? construct(writer, target, callee, arguments)
           : target->callable->host
               ? call_host(writer, target, arguments)
               : write_native(writer, target, arguments, fact_at_hand(writer)->arguments);
}

static void loop_back(struct writer *writer, const char *closure, const struct operands *arguments)
{
    string_list values = argument_values(writer, writer->instance, closure, arguments);
    string_list names = parameter_names(writer->unit, writer->instance, false);
    string_list declarations = parameter_names(writer->unit, writer->instance, true);
    for (size_t i = 0; i < values.count; i++) {
        const char *c_type = arena_copy(writer->arena, declarations.items[i],
                                        strlen(declarations.items[i]) - strlen(names.items[i]));
        values.items[i] = put_variable(writer, c_type, values.items[i]);
    }
    for (size_t i = 0; i < values.count; i++) {
        put(writer, "%s = %s;", names.items[i], values.items[i]);
    }
    count_turn(writer, NULL);
    put(writer, "goto block_0;");
}

/* A tail call that the C compiler can make a jump returns at once, and so takes no stack. */
static bool return_at_once(struct writer *writer, const struct call_target *target,
                           struct operand callee, const struct operands *arguments)
{
    const struct value_fact *fact = fact_at_hand(writer);
    if (!fact->is_tail_call || target->way != WAY_CALL || writer->is_speculative ||
        written_instance_of(writer->unit, target->instance)->is_empty) {
        return false;
    }
    if (target->instance == writer->instance && fact->targets.count == 1) {
        loop_back(writer, closure_code(writer, target, callee), arguments);
        return true;
    }
    const struct list_type *own = &writer->instance->results;
    const struct list_type *theirs = &target->instance->results;
    bool is_same =
        leaves_no_trace(writer, target->instance) &&
        (!may_be_deferred(target->instance) ||
         target->instance->cycle == writer->instance->cycle) &&
        own->is_open == theirs->is_open && own->items.count == theirs->items.count &&
        own->least == theirs->least &&
        written_instance_of(writer->unit, target->instance)->results == writer->written->results;
    for (size_t i = 0; is_same && !own->is_open && i < own->items.count; i++) {
        is_same = form_of(writer->unit, own->items.items[i], IN_CALL) ==
                  form_of(writer->unit, theirs->items.items[i], IN_CALL);
    }
    if (is_same) {
        put_return(writer, call_code(writer, target->instance, closure_code(writer, target, callee),
                                     arguments));
    }
    return is_same;
}

/* In the prelude's choice among a great many, each has a C function of its own. Without
 * optimization, one frame would otherwise have room for them all. */
static void call_apart(struct writer *writer, const struct call_target *target,
                       struct operand callee, const struct operands *arguments)
{
    size_t size = writer->written->size;
    struct writer apart = *writer;
    apart.variables = apart.owners = apart.code =
        (struct text){.arena = writer->arena, .indentation = 1};
    apart.line = 0;
    apart.stack_bytes = 0;
    apart.counts_turns = false;
    if (!return_at_once(&apart, target, callee, arguments)) {
        struct operands list = call_target(&apart, target, callee, arguments);
        if (target->results.is_reached) {
            put_return(&apart, results_code(&apart, &list, &writer->instance->results));
        }
    }
    writer->written->size = size;
    const char *name = spell(writer, "%s_%u", writer->written->name,
                             (unsigned)callable_number(writer->unit, target->callable));
    text_print(&writer->unit->functions,
               "static inline %s %s(ntl_context *context%s)\n{\n%s%sfailed: return (%s){0};\n}\n\n",
               writer->written->results, name,
               joined(writer->arena, parameter_names(writer->unit, writer->instance, true)),
               spell(writer, "%s%s", text_string(&apart.variables), text_string(&apart.owners)),
               text_string(&apart.code), writer->written->results);
    put_return(writer, spell(writer, "%s(context%s)", name,
                             joined(writer->arena,
                                    parameter_names(writer->unit, writer->instance, false))));
}

static void choose_target(struct writer *writer, struct operand callee,
                          const struct operands *arguments)
{
    const struct value_fact *fact = fact_at_hand(writer);
    const char *results = new_variable(writer, results_type(writer->unit, fact->list), "t");
    add_remark(writer, "this calls one of %zu functions, chosen at run time", fact->targets.count);
    open_block(writer, "switch (%s->index) {", in_form(writer, callee, FORM_FUNCTION));
    for (size_t i = 0; i < fact->targets.count; i++) {
        const struct call_target *target = &fact->targets.items[i];
        open_block(writer, i + 1 < fact->targets.count ? "case %u:" : "default: /* %u */",
                   (unsigned)callable_number(writer->unit, target->callable));
        if (writer->instance->is_general && fact->is_tail_call && writer->value->is_raw) {
            call_apart(writer, target, callee, arguments);
        } else if (!return_at_once(writer, target, callee, arguments)) {
            struct operands list = call_target(writer, target, callee, arguments);
            if (target->results.is_reached) {
                put(writer, "%s = %s;", results, results_code(writer, &list, fact->list));
            }
            put(writer, "break;");
        }
        writer->code.indentation--;
    }
    close_block(writer);
    writer->lists[writer->value->index] =
        operands_in_members(writer, fact->list, spell(writer, "%s.value_", results));
}

static struct operand callable_operand(struct writer *writer, uint32_t kinds)
{
    const struct ir_value *call = writer->value;
    struct operand callee = operand_at(writer, 0);
    uint32_t objects = IS_USERDATA & ~kinds;
    if (callee.type.kinds & objects) {
        struct operands wrong = one_operand(writer, narrowed(callee, objects));
        refuse_if(writer, has_kind(writer, callee, objects), "local _1 = ... _1()", &wrong);
    }
    const struct lua_expression *source = !call->source     ? NULL
                                          : call->is_method ? call->source
                                                            : call->source->as.call.callee;
    return require_kinds(writer, narrowed(callee, ~objects), kinds, "call", source);
}

bool write_call(struct writer *writer)
{
    const struct value_fact *fact = fact_at_hand(writer);
    bool is_delegated = fact->way == WAY_CALL;
    uint32_t kinds = is_delegated                      ? list_item(fact->arguments, 0).kinds
                     : fact->targets.count == 0        ? 0
                     : fact->targets.items[0].callable ? IS_FUNCTION
                                                       : IS_DECLARATION;
    struct operand callee = callable_operand(writer, kinds);
    struct operands arguments = operands_from(writer, !is_delegated);
    if (is_delegated) {
        arguments.items.items[0] = callee;
    }
    if (fact->targets.count > 1) {
        choose_target(writer, callee, &arguments);
    } else if (fact->targets.count == 1) {
        if (return_at_once(writer, &fact->targets.items[0], callee, &arguments)) {
            return true;
        }
        writer->lists[writer->value->index] =
            call_target(writer, &fact->targets.items[0], callee, &arguments);
    }
    return false;
}
