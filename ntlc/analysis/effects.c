#include "effects.h"

#include "call_graph.h"
#include "containers.h"
#include "natives.h"

static uint8_t effects_of_target(const struct function_instance *instance,
                                 const struct ir_value *call, const struct call_target *target)
{
    if (target->way == WAY_CALL) {
        return target->instance->effects;
    }
    if (!target->native) {
        return target->callable ? RUNS_HANDLERS : 0;
    }
    bool changes_list = target->native->id == NATIVE_INSERT || target->native->id == NATIVE_REMOVE;
    const struct type *list =
        changes_list ? list_item(fact_in(instance, call)->arguments, 0).referent : NULL;
    if (list && target == direct_target(fact_in(instance, call))) {
        fact_in(instance, call)->moved = list->element;
    }
    /* The items of a list that grows move with it. */
    bool moves = changes_list &&
                 (target->way != WAY_DIRECT ||
                  (list && list->kind == TYPE_GROWING_LIST && is_reference_type(list->element)));
    return (uint8_t)((target->native->flags & NATIVE_EFFECTS) | (moves ? MOVES_PARTS : 0));
}

/* Returns whether the instance's have grown. */
static bool grow_effects(struct function_instance *instance)
{
    uint8_t before = instance->effects;
    for (size_t next = 0; next < instance->reached.count; next++) {
        const struct ir_value *value = instance->reached.items[next];
        struct value_fact *fact = fact_in(instance, value);
        for (size_t i = 0; i < target_count(fact, value); i++) {
            fact->effects |= effects_of_target(instance, value, &fact->targets.items[i]);
            if (is_mutual_tail_call(instance, fact, &fact->targets.items[i])) {
                instance->makes_tail_call = fact->targets.items[i].instance->takes_tail_call = true;
            }
        }
        if (value->op == IR_SET && fact->way != WAY_CALL &&
            (type_in(instance, value, 0).kinds & IS_REFERENCE)) {
            fact->moved = stored_type(instance, value);
            bool is_scalar = fact->moved && !is_reference_type(fact->moved);
            fact->effects = CHANGES_FIELDS | (is_scalar ? 0 : MOVES_PARTS);
        }
        instance->effects |= fact->effects;
    }
    return instance->effects != before;
}

void find_effects(instance_list instances)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < instances.count; i++) {
            has_grown |= grow_effects(instances.items[i]) && instances.items[i]->is_recursive;
        }
    }
}
