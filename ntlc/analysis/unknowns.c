#include "unknowns.h"

#include "callables.h"
#include "calls.h"
#include "characters.h"
#include "constants.h"
#include "layouts.h"
#include "lua_queries.h"
#include "natives.h"
#include "solver.h"
#include "tables.h"

struct value_type lenient_library(struct analysis *analysis, const struct library *library)
{
    const struct frozen *value = &analysis->libraries[library->declaration.index].value;
    return value->kind == FROZEN_UNKNOWN ? type_of_kinds(IS_UNKNOWN)
                                         : type_of_frozen(analysis, value);
}

struct value_type lenient_global(struct analysis *analysis, const char *name)
{
    const struct schema *schema = analysis->schema;
    const struct declaration *declaration = schema_find(schema, name);
    /* Recovery from a syntax error puts in empty names. Of two declarations of one name, either may
     * be meant. */
    if (!*name || map_get(&schema->doubled_names, name) ||
        (as_constant(declaration) && !as_constant(declaration)->value)) {
        return type_of_kinds(IS_UNKNOWN);
    }
    if (as_library(declaration)) {
        return lenient_library(analysis, as_library(declaration));
    }
    if (!declaration && is_among(name, "emitted tick ")) {
        return type_of_callable(name[0] == 't' ? analysis->lenient->tick
                                               : analysis->lenient->emitted);
    }
    struct value_type type = type_of_global(analysis, name);
    bool is_absent = is_absent_standard_name(name) && !schema_may_have_lost(schema, name);
    return type.kinds == IS_NIL && !as_constant(declaration) && !is_absent
               ? type_of_kinds(IS_UNKNOWN)
               : type;
}

struct value_type lenient_entry(struct analysis *analysis, const struct frozen *table,
                                const char *name)
{
    return read_table(analysis, type_of_frozen(analysis, table), type_of_name(analysis, name));
}

static bool is_own_code(const struct ir_function *function)
{
    return !function->is_prelude && !chunk_of(function->source)->is_module;
}

static bool is_comparison(const struct ir_value *value)
{
    return value->op == IR_BINARY && value->as.operation <= LUA_OPERATOR_EQUAL;
}

static void let_operands_escape(struct analysis *analysis, const struct ir_value *value)
{
    for (size_t i = 0; i < value->operands.count; i++) {
        const struct callable_set *set = operand_type(analysis, value, i).callables;
        for (size_t j = 0; set && j < set->members.count; j++) {
            struct callable *callable = set->members.items[j];
            if (callable->function && !callable->function->is_prelude && !callable->frozen) {
                ARRAY_PUSH(analysis->arena, &analysis->lenient->escaped, callable);
            }
        }
    }
}

static void give_unknown(struct analysis *analysis, const struct ir_value *value)
{
    struct value_fact *fact = fact_in(analysis->current, value);
    let_operands_escape(analysis, value);
    fact->type = type_of_kinds(IS_UNKNOWN);
    if (value->op == IR_CALL) {
        clear_list(fact->list);
        append_open(fact->list, type_of_kinds(IS_UNKNOWN));
    }
}

static void give_emitted(struct analysis *analysis, struct value_fact *fact, struct span span)
{
    struct value_type name = list_item(fact->arguments, 0);
    const struct record *message = named_record(name);
    fact->made.layout = fact->made.layout ? fact->made.layout : new_layout(analysis, span);
    write_table(analysis, fact->made.layout, type_of_kinds(IS_INTEGER),
                message ? type_of_whole(message->type) : type_of_kinds(IS_UNKNOWN));
    append_type(analysis, fact->list,
                (struct value_type){.kinds = IS_TABLE, .layout = fact->made.layout});
}

/* Whether the result of the built-in is made from what its arguments are. */
static bool needs_known_arguments(const struct analysis *analysis, const struct callable *callable)
{
    const struct native *native =
        callable->builtin ? map_get(&analysis->natives, callable->builtin) : NULL;
    return native && native->id != NATIVE_DROP &&
           (native->result & (IS_TABLE | IS_REFERENCE | IS_FUNCTION));
}

static bool analyze_unknown_call(struct analysis *analysis, const struct ir_value *call)
{
    const struct lenient_state *lenient = analysis->lenient;
    struct value_fact *fact = fact_in(analysis->current, call);
    struct value_type callee = operand_type(analysis, call, 0);
    gather_operands(analysis, call, 1, fact->arguments);
    uint32_t given = fact->arguments->rest.kinds;
    for (size_t i = 0; i < fact->arguments->items.count; i++) {
        given |= fact->arguments->items.items[i].kinds;
    }
    bool is_unknown = (callee.kinds & IS_UNKNOWN) != 0;
    for (size_t i = 0; callee.callables && i < callee.callables->members.count; i++) {
        const struct callable *callable = callee.callables->members.items[i];
        is_unknown |= callable == lenient->tick || callable == lenient->emitted ||
                      ((given & IS_UNKNOWN) && needs_known_arguments(analysis, callable));
    }
    if (!is_unknown) {
        return false;
    }
    fact->targets.count = 0;
    clear_list(fact->list);
    if (callee.callables == lenient->emitted->alone) {
        give_emitted(analysis, fact, call->span);
    } else if (callee.callables != lenient->tick->alone) {
        give_unknown(analysis, call);
    }
    return true;
}

static bool has_unknown_operand(const struct analysis *analysis, const struct ir_value *value)
{
    uint32_t kinds = 0;
    for (size_t i = 0; i < value->operands.count; i++) {
        kinds |= operand_type(analysis, value, i).kinds;
    }
    return (kinds & IS_UNKNOWN) != 0;
}

/* For an instruction that has an unknown operand. */
static bool analyze_unknown(struct analysis *analysis, const struct ir_value *value)
{
    struct value_fact *fact = fact_in(analysis->current, value);
    struct value_type first = operand_type(analysis, value, 0);
    switch (value->op) {
    case IR_NARROW:
        fact->type = type_of_kinds(value->as.narrowing.kinds & ~(uint32_t)IS_EMPTY
                                       ? IS_UNKNOWN
                                       : value->as.narrowing.kinds);
        if (value->as.narrowing.record) {
            fact->type = type_of_whole(value->as.narrowing.record->type);
        }
        return true;
    case IR_BRANCH:
        fact->taken = 3;
        for (size_t i = 0; i < 2; i++) {
            analysis->current->is_block_reached[value->block->successors[i]->index] = true;
        }
        return true;
    case IR_SET:
        let_operands_escape(analysis, value);
        if (first.layout && !first.constant && !constant_name(operand_type(analysis, value, 1))) {
            write_table(analysis, first.layout, type_of_kinds(IS_INTEGER | IS_STRING),
                        type_of_kinds(IS_UNKNOWN));
        }
        return !first.layout || !constant_name(operand_type(analysis, value, 1));
    case IR_GET:
        fact->type = type_of_kinds(IS_UNKNOWN);
        return !first.referent || !first.referent->element;
    case IR_UNARY:
    case IR_BINARY:
        fact->type = is_comparison(value) || value->as.operation == LUA_OPERATOR_NOT
                         ? type_of_kinds(IS_BOOLEAN)
                         : type_of_kinds(IS_UNKNOWN);
        return true;
    case IR_CONCAT:
    case IR_LANE:
    case IR_FOR:
        fact->type = type_of_kinds(IS_UNKNOWN);
        return true;
    default:
        return false;
    }
}

bool analyze_leniently(struct analysis *analysis, const struct ir_value *value)
{
    struct value_fact *fact = fact_in(analysis->current, value);
    switch (value->op) {
    case IR_GLOBAL:
        fact->type = lenient_global(analysis, value->as.name);
        return true;
    case IR_MODULE:
        fact->type = lenient_library(analysis, value->as.library);
        return true;
    case IR_CALL:
        return analyze_unknown_call(analysis, value);
    case IR_TABLE:
        if (!analysis->current->function->is_prelude) {
            give_unknown(analysis, value);
        }
        return !analysis->current->function->is_prelude;
    default:
        return has_unknown_operand(analysis, value) && analyze_unknown(analysis, value);
    }
}

/* Whether an instruction that gives nothing is no mistake: a call that is not meant to return, or
 * the side of a translated `e:children()` or `v.x = 1` that is for other kinds of value. */
static bool ends_on_purpose(const struct function_instance *instance, const struct ir_value *value)
{
    const struct value_fact *fact = fact_in(instance, value);
    if (value->op == IR_GET || value->op == IR_SET) {
        return value->operands.items[0]->op == IR_NARROW && !value->operands.items[0]->source;
    }
    if (value->op == IR_CALL && !value->source && type_in(instance, value, 0).kinds == IS_NIL) {
        return true;
    }
    const struct callable *callee =
        value->op == IR_CALL && fact->targets.count ? fact->targets.items[0].callable : NULL;
    return callee && callee->function &&
           (!callee->builtin || is_among(callee->builtin, "assert error "));
}

void recover_leniently(struct analysis *analysis, const struct ir_value *value)
{
    const struct ir_function *function = analysis->current->function;
    struct value_fact *fact = fact_in(analysis->current, value);
    if (function->is_prelude || value->op == IR_NARROW) {
        return;
    }
    if (value->op == IR_CLOSURE && fact->made.callable->instances.count == 0) {
        ARRAY_PUSH(analysis->arena, &analysis->lenient->closures, fact->made.callable);
    } else if (is_comparison(value) && (!fact->type.kinds || is_own_code(function))) {
        fact->type = type_of_kinds(IS_BOOLEAN);
    } else if (value->op == IR_LANE && !fact->type.kinds) {
        fact->type = operand_type(analysis, value, 0);
    } else if (!fact->type.kinds && !ends_on_purpose(analysis->current, value)) {
        give_unknown(analysis, value);
    }
}

/* A test of a parameter is left alone: `if option then` is right for a call that passes none. */
static bool is_decided_by_value(const struct function_instance *instance,
                                const struct ir_value *tested)
{
    if (tested->op == IR_GET) {
        struct value_type object = type_in(instance, tested, 0);
        return object.layout && !object.constant;
    }
    return tested->op == IR_ITEM && fact_in(instance, tested)->type.kinds == IS_NIL;
}

static bool ends_code(const struct function_instance *instance, const struct ir_value *value)
{
    const struct value_fact *fact = fact_in(instance, value);
    if (!fact->type.kinds) {
        return value->op != IR_NARROW && !ends_on_purpose(instance, value);
    }
    bool is_decided =
        value->op == IR_CLOSURE ? fact->made.callable->instances.count == 0
        : value->op == IR_BRANCH
            ? fact->taken != 3 &&
                  is_decided_by_value(instance, ir_unnarrowed(value->operands.items[0]))
            : is_comparison(value) && fact->type.kinds != IS_BOOLEAN;
    return is_decided && is_own_code(instance->function);
}

bool leaves_code_out(const struct function_instance *instance)
{
    const struct ir_function *function = instance->function;
    for (size_t i = 0; !function->is_prelude && i < function->blocks.count; i++) {
        const ir_value_list *values = &function->blocks.items[i]->values;
        for (size_t j = 0; j < values->count && fact_in(instance, values->items[j])->is_reached;
             j++) {
            if (ends_code(instance, values->items[j])) {
                return true;
            }
        }
    }
    return false;
}
