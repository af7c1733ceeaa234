#include "disturbances.h"

#include "natives.h"

void begin_disturbance_walk(struct disturbance_walk *walk, struct function_instance *instance)
{
    size_t count = instance->function->blocks.count;
    walk->instance = instance;
    walk->block_marks = ARENA_NEW_ARRAY(walk->arena, uint32_t, count);
    walk->block_effects = ARENA_NEW_ARRAY(walk->arena, uint8_t, count);
    for (size_t next = 0; next < instance->reached.count; next++) {
        const struct ir_value *value = instance->reached.items[next];
        walk->block_effects[value->block->index] |= fact_in(instance, value)->effects;
    }
}

/* Looks at the instructions of a block that lie between two indexes. */
static bool disturbs_between(const struct disturbance_walk *walk, const struct ir_block *block,
                             size_t after, size_t before, const struct ir_value *value,
                             uint8_t effects)
{
    if (!(walk->block_effects[block->index] & effects)) {
        return false;
    }
    const struct type *held = fact_in(walk->instance, value)->type.referent;
    size_t first = block->values.items[0]->index;
    for (size_t i = after > first ? after - first : 0;
         i < block->values.count && first + i < before; i++) {
        const struct value_fact *fact = fact_in(walk->instance, block->values.items[i]);
        bool is_elsewhere = effects == MOVES_PARTS && fact->moved && held &&
                            !type_contains(fact->moved, held) &&
                            !type_holds_kind(fact->moved, TYPE_MESSAGE);
        if (fact->is_reached && (fact->effects & effects) && !is_elsewhere) {
            return true;
        }
    }
    return false;
}

/* Walks back from a use, at `before` in its block, to the definition. */
static bool is_disturbed_before(struct disturbance_walk *walk, const struct ir_value *value,
                                const struct ir_block *block, size_t before, uint8_t effects)
{
    walk->blocks.count = 0;
    for (;; before = SIZE_MAX) {
        bool is_home = block == value->block;
        if (disturbs_between(walk, block, is_home ? value->index + 1 : 0, before, value, effects)) {
            return true;
        }
        /* An error may come to a handler from anywhere. */
        if (!is_home && block->predecessors.count == 0) {
            return true;
        }
        for (size_t i = 0; !is_home && i < block->predecessors.count; i++) {
            const struct ir_block *from = block->predecessors.items[i];
            if (walk->block_marks[from->index] != walk->mark &&
                fact_in(walk->instance, ir_terminator(from))->is_reached) {
                walk->block_marks[from->index] = walk->mark;
                ARRAY_PUSH(walk->arena, &walk->blocks, from);
            }
        }
        if (walk->blocks.count == 0) {
            return false;
        }
        block = walk->blocks.items[--walk->blocks.count];
    }
}

bool is_disturbed(struct disturbance_walk *walk, const struct ir_value *value, uint8_t effects)
{
    walk->mark++;
    for (size_t i = 0; (walk->instance->effects & effects) && i < value->users.count; i++) {
        const struct ir_value *user = value->users.items[i];
        while (fact_in(walk->instance, user)->is_unbuilt) {
            user = user->users.items[0];
        }
        const struct value_fact *fact = fact_in(walk->instance, user);
        bool ends_cursor = user->op == IR_CALL && direct_target(fact) &&
                           direct_target(fact)->native &&
                           direct_target(fact)->native->id == NATIVE_END_CHILDREN;
        if (!fact->is_reached || user->op == IR_NAME || ends_cursor) {
            continue;
        }
        if (user->op != IR_PHI &&
            is_disturbed_before(walk, value, user->block, user->index, effects)) {
            return true;
        }
        for (size_t j = 0; user->op == IR_PHI && j < user->operands.count; j++) {
            if (user->operands.items[j] == value &&
                is_disturbed_before(walk, value, user->block->predecessors.items[j], SIZE_MAX,
                                    effects)) {
                return true;
            }
        }
    }
    return false;
}
