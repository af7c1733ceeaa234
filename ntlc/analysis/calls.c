#include "calls.h"

#include "constants.h"
#include "containers.h"
#include "instances.h"
#include "native_calls.h"
#include "solver.h"
#include "tables.h"

enum {
    /* A choice among more functions is written once, in the prelude, and not at each call. */
    MOST_INLINE_CHOICES = 4
};

void gather_operands(struct analysis *analysis, const struct ir_value *value, size_t first,
                     struct list_type *list)
{
    clear_list(list);
    for (size_t i = first; i < ir_fixed_count(value); i++) {
        append_type(analysis, list, operand_type(analysis, value, i));
    }
    if (value->has_tail) {
        const struct ir_value *tail = value->operands.items[value->operands.count - 1];
        append_tail(analysis, list, fact_in(analysis->current, tail)->list, 0);
    }
}

/* Targets keep their memory, and their instance, from one pass to the next. */
static struct call_target *add_target(struct analysis *analysis, struct value_fact *fact,
                                      struct callable *callable)
{
    if (fact->targets.count == fact->target_room) {
        ARRAY_PUSH(analysis->arena, &fact->targets, (struct call_target){0});
        fact->target_room++;
    } else {
        fact->targets.count++;
    }
    struct call_target *target = &fact->targets.items[fact->targets.count - 1];
    target->callable = callable;
    target->native = NULL;
    target->way = WAY_DIRECT;
    clear_list(&target->results);
    return target;
}

static void call_prelude(struct analysis *analysis, struct value_fact *fact, const char *name)
{
    fact->way = WAY_CALL;
    fact->targets.count = 0;
    struct callable *callable = type_of_builtin(analysis, name).callables->members.items[0];
    call_instance(analysis, add_target(analysis, fact, callable), fact->arguments);
}

void delegate(struct analysis *analysis, const struct ir_value *value, const char *name,
              size_t count, const struct value_type *arguments)
{
    struct value_fact *fact = fact_in(analysis->current, value);
    fact->arguments =
        fact->arguments ? fact->arguments : ARENA_NEW(analysis->arena, struct list_type);
    clear_list(fact->arguments);
    for (size_t i = 0; i < count; i++) {
        append_type(analysis, fact->arguments, arguments[i]);
    }
    call_prelude(analysis, fact, name);
    fact->type = list_item(&fact->targets.items[0].results, 0);
}

static void call_host(struct analysis *analysis, struct call_target *target,
                      const struct list_type *arguments)
{
    const struct host_function *function = target->callable->host;
    size_t count = function->parameters.count;
    bool is_exact =
        arguments->least == count && arguments->items.count == count && !arguments->is_open;
    target->way = is_exact ? WAY_DIRECT : WAY_VM;
    const struct type *result = function->result;
    if (result) {
        append_type(analysis, &target->results,
                    is_any_message(result)      ? with_nil(type_of_whole(NULL))
                    : is_reference_type(result) ? type_of_whole(result)
                                                : type_of_field(result, 0, NULL));
    }
}

static void construct(struct analysis *analysis, struct call_target *target,
                      struct value_type callee, const struct list_type *arguments)
{
    const struct record *record = named_record(callee);
    struct value_type made = type_of_whole(record ? record->type : NULL);
    bool is_plain = arguments->items.count == arguments->least && !arguments->is_open &&
                    (arguments->least == 0 ||
                     (arguments->least == 1 && list_item(arguments, 0).kinds == IS_TABLE));
    target->way = record && is_plain ? WAY_DIRECT : WAY_VM;
    if (!record || record->declaration.kind == DECLARATION_COMPONENT) {
        made.origins = MAY_BE_INITIALIZER | (record ? 0 : MAY_BE_WRITABLE);
    }
    append_type(analysis, &target->results, made);
}

static void call_callable(struct analysis *analysis, const struct ir_value *call,
                          struct call_target *target, const struct list_type *arguments)
{
    struct callable *callable = target->callable;
    /* A raw call in the prelude goes to the native, and not to the prelude's function of that name.
     */
    bool has_prelude =
        callable->function && !(call->is_raw && call->operands.items[0]->op == IR_CONSTANT);
    if (callable->host) {
        call_host(analysis, target, arguments);
    } else if (!callable->builtin || !call_native(analysis, target, arguments, has_prelude)) {
        call_instance(analysis, target, arguments);
    }
}

void analyze_call_value(struct analysis *analysis, const struct ir_value *call)
{
    struct value_fact *fact = fact_in(analysis->current, call);
    struct value_type callee = operand_type(analysis, call, 0);
    callee =
        narrow_type(callee, IS_FUNCTION | IS_DECLARATION | IS_PROTOTYPE |
                                (may_have_metamethod(analysis, callee, "__call") ? IS_TABLE : 0));
    bool is_mixed = callee.kinds && (callee.kinds == IS_TABLE || !is_one_kind(callee.kinds));
    bool is_wide = callee.callables && callee.callables->members.count > MOST_INLINE_CHOICES;
    fact->targets.count = 0;
    if (!call->is_raw && (is_mixed || is_wide)) {
        gather_operands(analysis, call, 0, fact->arguments);
        fact->arguments->items.items[0] = callee;
        call_prelude(analysis, fact, "p.call");
    } else {
        gather_operands(analysis, call, 1, fact->arguments);
        for (size_t i = 0; callee.callables && i < callee.callables->members.count; i++) {
            call_callable(analysis, call,
                          add_target(analysis, fact, callee.callables->members.items[i]),
                          fact->arguments);
        }
        if (callee.kinds == IS_DECLARATION) {
            construct(analysis, add_target(analysis, fact, NULL), callee, fact->arguments);
        }
        fact->way = fact->targets.count ? WAY_DIRECT : WAY_REFUSED;
    }
    clear_list(fact->list);
    fact->list->is_reached = false;
    for (size_t i = 0; i < fact->targets.count; i++) {
        widen_list_type(analysis, fact->list, &fact->targets.items[i].results);
    }
    fact->type = type_of_kinds(fact->list->is_reached ? IS_NIL : 0);
}
