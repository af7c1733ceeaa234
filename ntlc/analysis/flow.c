#include "flow.h"

#include "callables.h"
#include "calls.h"
#include "constants.h"
#include "keyed.h"
#include "layouts.h"
#include "members.h"
#include "operators.h"
#include "ranges.h"
#include "readers.h"
#include "solver.h"
#include "tables.h"
#include "unknowns.h"

static struct value_type analyze_upvalue(struct analysis *analysis, const struct ir_value *value)
{
    struct callable *callable = analysis->current->callable;
    struct value_type *type = &callable->upvalues[value->as.index];
    if (callable->frozen && !type->kinds) {
        *type = type_of_frozen(analysis, &callable->frozen->upvalues[value->as.index]);
        if (callable->function->is_shared[value->as.index]) {
            struct cell *cell = ARENA_NEW(analysis->arena, struct cell);
            *cell = (struct cell){.type = *type, .is_frozen = true};
            *type = (struct value_type){.kinds = IS_CELL, .cell = cell};
        }
    }
    note_reader(analysis, &callable->readers);
    return *type;
}

static void store_in_cell(struct analysis *analysis, struct cell *cell, struct value_type type)
{
    if (!cell->is_frozen && widen_type(analysis, &cell->type, type)) {
        alert_readers(analysis, &cell->readers);
    }
}

static struct value_type analyze_closure(struct analysis *analysis, const struct ir_value *value,
                                         struct value_fact *fact)
{
    if (!fact->made.callable) {
        fact->made.callable = new_callable(analysis, value->as.function);
    }
    struct callable *callable = fact->made.callable;
    for (size_t i = 0; i < value->operands.count; i++) {
        if (widen_type(analysis, &callable->upvalues[i], operand_type(analysis, value, i))) {
            alert_readers(analysis, &callable->readers);
        }
    }
    return type_of_callable(callable);
}

static struct layout *begin_layout(struct analysis *analysis, const struct ir_value *value)
{
    const struct ir_table *table = &value->as.table;
    struct layout *layout = new_layout(analysis, value->span);
    for (size_t i = 0; i < table->keyed + table->fields.count; i++) {
        const struct ir_value *key = i < table->keyed ? value->operands.items[2 * i] : NULL;
        const char *name = !key ? table->fields.items[i - table->keyed]
                           : key->op == IR_CONSTANT
                               ? constant_name(operand_type(analysis, value, 2 * i))
                               : NULL;
        if (name && !map_get(&layout->fields_by_name, name)) {
            add_early_field(analysis, layout, name);
        }
    }
    layout->metatable_count = table->gets_metatable;
    return layout;
}

static struct value_type analyze_table(struct analysis *analysis, const struct ir_value *value,
                                       struct value_fact *fact)
{
    fact->made.layout = fact->made.layout ? fact->made.layout : begin_layout(analysis, value);
    size_t keyed = value->as.table.keyed;
    for (size_t i = 0; i < keyed; i++) {
        write_table(analysis, fact->made.layout, operand_type(analysis, value, 2 * i),
                    operand_type(analysis, value, 2 * i + 1));
    }
    gather_operands(analysis, value, 2 * keyed, fact->list);
    struct value_type items = list_items(analysis, fact->list, 0);
    if (items.kinds) {
        write_table(analysis, fact->made.layout, type_of_kinds(IS_INTEGER), items);
    }
    return (struct value_type){.kinds = IS_TABLE, .layout = fact->made.layout};
}

static struct value_type analyze_item(struct analysis *analysis, const struct ir_value *value)
{
    const struct list_type *list = fact_in(analysis->current, value->operands.items[0])->list;
    bool is_there = value->is_loop_item && value->as.index < list->least_with_first &&
                    value->as.index < list->items.count;
    return is_there ? list->items.items[value->as.index] : list_item(list, value->as.index);
}

static struct value_type analyze_lane(struct analysis *analysis, const struct ir_value *value)
{
    uint32_t sizes =
        IS_VECTOR & ~(kind_of_vector(value->as.index < 2 ? 2 : value->as.index + 1) - 1);
    uint32_t vectors = operand_type(analysis, value, 0).kinds;
    return type_of_kinds(operand_type(analysis, value, 1).kinds & IS_NUMBER ? vectors & sizes : 0);
}

static uint32_t kinds_of_narrowing(const struct function_instance *instance,
                                   const struct ir_value *value)
{
    const struct ir_narrowing *narrowing = &value->as.narrowing;
    uint32_t kinds = narrowing->edge_kinds ? 0 : narrowing->kinds;
    for (size_t i = 0; narrowing->edge_kinds && i < value->block->predecessors.count; i++) {
        bool is_taken =
            fact_in(instance, ir_terminator(value->block->predecessors.items[i]))->is_reached;
        kinds |= is_taken ? narrowing->edge_kinds[i] : 0;
    }
    return kinds;
}

static struct value_type analyze_narrowing(const struct analysis *analysis,
                                           const struct ir_value *value)
{
    struct value_type type =
        narrow_type(operand_type(analysis, value, 0), kinds_of_narrowing(analysis->current, value));
    return value->as.narrowing.record ? narrow_to_record(type, value->as.narrowing.record) : type;
}

/* An instruction that gives no value has the type nil, unless it always fails. */
static struct value_type analyze_simple(struct analysis *analysis, const struct ir_value *value,
                                        struct value_fact *fact)
{
    struct function_instance *instance = analysis->current;
    switch (value->op) {
    case IR_CONSTANT:
        return type_of_frozen(analysis, &value->as.constant);
    case IR_GLOBAL:
        return type_of_global(analysis, value->as.name);
    case IR_MODULE:
        return type_of_library(analysis, value->as.library);
    case IR_PARAMETER:
        return instance->parameters[value->as.index];
    case IR_VARARGS:
        clear_list(fact->list);
        append_tail(analysis, fact->list, &instance->varargs, 0);
        return type_of_kinds(IS_NIL);
    case IR_SELF:
        return type_of_callable(instance->callable);
    case IR_UPVALUE:
        return analyze_upvalue(analysis, value);
    case IR_NARROW:
        return analyze_narrowing(analysis, value);
    case IR_CELL:
        fact->made.cell =
            fact->made.cell ? fact->made.cell : ARENA_NEW(analysis->arena, struct cell);
        if (value->operands.count > 0) {
            store_in_cell(analysis, fact->made.cell, operand_type(analysis, value, 0));
        }
        return (struct value_type){.kinds = IS_CELL, .cell = fact->made.cell};
    case IR_LOAD:
        note_reader(analysis, &operand_type(analysis, value, 0).cell->readers);
        return operand_type(analysis, value, 0).cell->type;
    case IR_STORE:
        store_in_cell(analysis, operand_type(analysis, value, 0).cell,
                      operand_type(analysis, value, 1));
        return type_of_kinds(IS_NIL);
    case IR_CLOSURE:
        return analyze_closure(analysis, value, fact);
    case IR_TABLE:
        return analyze_table(analysis, value, fact);
    case IR_LANE:
        return analyze_lane(analysis, value);
    case IR_ITEM:
        return analyze_item(analysis, value);
    case IR_FOR:
        return counter_type(analysis, operand_type(analysis, value, 0),
                            operand_type(analysis, value, 1), operand_type(analysis, value, 2));
    case IR_FOR_TEST:
        return type_of_kinds(IS_BOOLEAN);
    case IR_FOR_VALUE:
        return operand_type(analysis, value, 0);
    case IR_CAUGHT:
        note_reader(analysis, &analysis->error_readers);
        return analysis->errors;
    default:
        return type_of_kinds(IS_NIL);
    }
}

static void follow_jump(struct analysis *analysis, const struct ir_block *from)
{
    struct function_instance *instance = analysis->current;
    const struct ir_block *to = from->successors[0];
    bool is_first = !instance->is_block_reached[to->index];
    instance->is_block_reached[to->index] = true;
    for (size_t i = 0; i < to->phis.count; i++) {
        struct value_fact *fact = fact_in(instance, to->phis.items[i]);
        struct value_type type = operand_type(analysis, to->phis.items[i], from->edge);
        fact->is_reached = true;
        if (to->is_loop_header) {
            instance->is_stale |=
                widen_type(analysis, &fact->type, type) && to->index <= from->index;
        } else {
            fact->type = is_first ? type : join_types(analysis, fact->type, type);
        }
    }
}

static void follow_terminator(struct analysis *analysis, const struct ir_value *value,
                              struct value_fact *fact)
{
    struct function_instance *instance = analysis->current;
    if (value->op == IR_JUMP) {
        follow_jump(analysis, value->block);
    } else if (value->op == IR_BRANCH) {
        uint32_t kinds = operand_type(analysis, value, 0).kinds;
        fact->taken =
            (uint8_t)((kinds & value->as.kinds ? 1 : 0) | (kinds & ~value->as.kinds ? 2 : 0));
        for (size_t i = 0; i < 2; i++) {
            instance->is_block_reached[value->block->successors[i]->index] = fact->taken >> i & 1;
        }
    } else {
        gather_operands(analysis, value, 0, fact->list);
        if (widen_list_type(analysis, &instance->results, fact->list)) {
            alert_readers(analysis, &instance->readers);
        }
    }
}

static bool has_list(const struct ir_value *value)
{
    return value->op == IR_CALL || value->op == IR_VARARGS || value->op == IR_TABLE ||
           value->op == IR_CONCAT || value->op == IR_RETURN;
}

/* Returns whether the next instruction can be reached. */
static bool follow_value(struct analysis *analysis, const struct ir_value *value)
{
    struct value_fact *fact = fact_in(analysis->current, value);
    fact->is_reached = true;
    fact->way = WAY_DIRECT;
    if (!fact->list && has_list(value)) {
        fact->list = ARENA_NEW(analysis->arena, struct list_type);
        fact->arguments =
            value->op == IR_CALL ? ARENA_NEW(analysis->arena, struct list_type) : NULL;
    }
    fact->type = type_of_kinds(IS_NIL);
    if (analysis->lenient && analyze_leniently(analysis, value)) {
        return fact->type.kinds != 0;
    }
    switch (value->op) {
    case IR_GET:
        analyze_get(analysis, value);
        break;
    case IR_SET:
        analyze_set(analysis, value);
        break;
    case IR_UNARY:
    case IR_BINARY:
        analyze_operator(analysis, value);
        break;
    case IR_CONCAT:
        analyze_concatenation(analysis, value);
        break;
    case IR_CALL:
        analyze_call_value(analysis, value);
        break;
    case IR_JUMP:
    case IR_BRANCH:
    case IR_RETURN:
        follow_terminator(analysis, value, fact);
        break;
    default:
        fact->type = analyze_simple(analysis, value, fact);
        if (analysis->current->obstacle && !analysis->current->obstacle_span.source) {
            analysis->current->obstacle_span = value->span;
        }
    }
    if (analysis->lenient) {
        recover_leniently(analysis, value);
    }
    return fact->type.kinds != 0;
}

void follow_blocks(struct analysis *analysis)
{
    struct function_instance *instance = analysis->current;
    const struct ir_function *function = instance->function;
    for (size_t i = 0; i < function->value_count; i++) {
        instance->facts[i].is_reached = false;
    }
    for (size_t i = 0; i < function->blocks.count; i++) {
        instance->is_block_reached[i] = i == 0;
    }
    for (size_t i = 0; i < function->blocks.count; i++) {
        const struct ir_block *block = function->blocks.items[i];
        bool goes_on = instance->is_block_reached[i];
        if (goes_on && block->handler) {
            instance->is_block_reached[block->handler->index] = true;
        }
        for (size_t j = 0; goes_on && j < block->values.count; j++) {
            goes_on = follow_value(analysis, block->values.items[j]);
        }
    }
}
