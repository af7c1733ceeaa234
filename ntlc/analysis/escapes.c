#include "escapes.h"

#include "call_graph.h"
#include "natives.h"

void begin_escape_walk(struct escape_walk *walk, struct function_instance *instance)
{
    walk->instance = instance;
    walk->value_marks = ARENA_NEW_ARRAY(walk->arena, uint32_t, instance->function->value_count);
}

static void derive(struct escape_walk *walk, const struct ir_value *value)
{
    if (walk->value_marks[value->index] != walk->mark) {
        walk->value_marks[value->index] = walk->mark;
        ARRAY_PUSH(walk->arena, &walk->derived, (struct ir_value *)value);
    }
}

/* What a callee does with its parameters from `first` to `last`. `...` counts as one more. */
static uint8_t escape_in(const struct function_instance *callee, size_t first, size_t last)
{
    size_t count = callee->function->source->parameters.count;
    uint8_t escape = callee->escapes ? 0 : IS_KEPT;
    for (size_t i = first < count ? first : count; callee->escapes && i <= last && i <= count;
         i++) {
        escape |= callee->escapes[i];
    }
    return escape;
}

static uint8_t escape_of_upvalue(const struct function_instance *instance, size_t index)
{
    size_t count = instance->function->source->parameters.count;
    return !instance->escapes || instance->escapes[count + 1 + index] ? IS_KEPT : 0;
}

/* Of the called closure itself, which a function that names itself may pass on. */
static uint8_t escape_of_callee(const struct function_instance *callee)
{
    uint8_t escape = 0;
    const ir_value_list *first = &callee->function->blocks.items[0]->values;
    for (size_t i = 0; i < first->count; i++) {
        escape |= first->items[i]->op == IR_SELF
                      ? escape_of_upvalue(callee, first->items[i]->as.index)
                      : 0;
    }
    return escape;
}

static uint8_t escape_in_target(struct escape_walk *walk, const struct ir_value *user,
                                const struct call_target *target, size_t operand)
{
    const struct value_fact *fact = fact_in(walk->instance, user);
    if (target->way != WAY_CALL) {
        enum native_id id = target->native ? target->native->id : NATIVE_PLAIN;
        bool is_derived = id == NATIVE_DROP || id == NATIVE_PICK || id == NATIVE_ITEM ||
                          id == NATIVE_REMOVE || id == NATIVE_ENTRY_VALUE ||
                          (target->native && (target->native->flags & KEEPS_TEXT));
        return target->way != WAY_DIRECT || id == NATIVE_RAISE || id == NATIVE_SEARCH ||
                       id == NATIVE_SWAP_HANDLER || (id == NATIVE_SET_METATABLE && operand > 1)
                   ? IS_KEPT
               : is_derived ? IS_RETURNED
                            : 0;
    }
    if (user->op == IR_UNARY || user->op == IR_BINARY) {
        return escape_in(target->instance, 0, SIZE_MAX);
    }
    size_t skipped = user->op == IR_CALL && fact->way != WAY_CALL;
    const struct ir_value *argument = ir_unnarrowed(user->operands.items[operand]);
    if (is_mutual_tail_call(walk->instance, fact, target)) {
        return IS_KEPT;
    }
    if (operand < skipped) {
        return escape_of_callee(target->instance);
    }
    if (target->instance == walk->instance && argument->op == IR_PARAMETER &&
        argument->as.index == operand - skipped) {
        return IS_RETURNED;
    }
    return escape_in(target->instance, operand - skipped,
                     operand == ir_fixed_count(user) ? SIZE_MAX : operand - skipped);
}

/* IS_RETURNED means that the user's own value may hold the operand. */
static uint8_t escape_in_user(struct escape_walk *walk, const struct ir_value *user, size_t operand,
                              bool is_in_loop)
{
    const struct value_fact *fact = fact_in(walk->instance, user);
    uint8_t escape = 0;
    for (size_t i = 0; i < target_count(fact, user); i++) {
        escape |= escape_in_target(walk, user, &fact->targets.items[i], operand);
    }
    if (target_count(fact, user) > 0 || fact->way == WAY_VM) {
        escape |= fact->way == WAY_VM ? IS_KEPT : 0;
        return escape;
    }
    switch (user->op) {
    case IR_PHI:
        /* The next turn would make its own object in the same place. */
        return is_in_loop && user->block->is_loop_header ? IS_KEPT : IS_RETURNED;
    case IR_NARROW:
    case IR_ITEM:
        return IS_RETURNED;
    case IR_GET:
        return operand == 0 && (type_in(walk->instance, user, 0).kinds & IS_REFERENCE) &&
                       (fact->type.kinds & IS_REFERENCE)
                   ? IS_RETURNED
                   : 0;
    case IR_SET:
        return operand > 0 && (type_in(walk->instance, user, 0).kinds & IS_TABLE) ? IS_KEPT : 0;
    case IR_TABLE:
        return fact->is_unbuilt ? 0 : IS_KEPT;
    case IR_CELL:
        return IS_KEPT;
    case IR_STORE:
        return operand > 0 ? IS_KEPT : 0;
    case IR_CLOSURE:
        for (size_t i = 0; i < fact->made.callable->instances.count; i++) {
            const struct function_instance *inner = fact->made.callable->instances.items[i];
            escape |= inner->is_live ? escape_of_upvalue(inner, operand) : 0;
        }
        return escape | IS_RETURNED;
    default:
        return 0;
    }
}

uint8_t escape_of(struct escape_walk *walk, const struct ir_value *object, bool is_in_loop)
{
    uint8_t escape = 0;
    walk->mark++;
    walk->derived.count = 0;
    derive(walk, object);
    for (size_t next = 0; next < walk->derived.count && !(escape & IS_KEPT); next++) {
        const struct ir_value *value = walk->derived.items[next];
        for (size_t i = 0; i < value->users.count && !(escape & IS_KEPT); i++) {
            const struct ir_value *user = value->users.items[i];
            if (!fact_in(walk->instance, user)->is_reached ||
                (i > 0 && user == value->users.items[i - 1])) {
                continue;
            }
            escape |= user->op == IR_RETURN ? IS_RETURNED : 0;
            for (size_t j = 0; j < user->operands.count && !(escape & IS_KEPT); j++) {
                uint8_t found = user->operands.items[j] == value
                                    ? escape_in_user(walk, user, j, is_in_loop)
                                    : 0;
                escape |= found & IS_KEPT;
                /* An instruction that gives only a number cannot hold the object. */
                bool is_plain = user->op != IR_CALL && user->op != IR_CLOSURE &&
                                !(fact_in(walk->instance, user)->type.kinds &
                                  ~(uint32_t)(IS_EMPTY | IS_NUMBER));
                if ((found & IS_RETURNED) && !is_plain) {
                    derive(walk, user);
                }
            }
        }
    }
    return escape;
}
