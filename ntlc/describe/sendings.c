#include "sendings.h"

#include <string.h>

struct search {
    struct arena *arena;
    sending_list found;
    struct map seen;
};

const char *route_name(enum route route)
{
    static const char *const names[] = {"send", "forward", "post", "broadcast", "emit"};
    return names[route];
}

static bool is_new(struct search *search, const void *thing, enum route route)
{
    return !map_add(search->arena, &search->seen,
                    arena_format(search->arena, "%p %d", thing, (int)route), search);
}

/* `value` is the instruction that gives the message, or NULL. */
static void add_messages(struct search *search, const struct function_instance *instance,
                         const struct ir_value *value, struct value_type type, enum route route)
{
    value = value ? ir_unnarrowed(value) : NULL;
    /* Two messages have no type in common, so `hit and Hurt or Missed` is taken apart. */
    if (value && value->op == IR_PHI && !message_of(type)) {
        const char *key = arena_format(search->arena, "%p %u %d", (const void *)instance,
                                       (unsigned)value->index, (int)route);
        bool is_first = !map_add(search->arena, &search->seen, key, search);
        for (size_t i = 0; is_first && i < value->operands.count; i++) {
            if (fact_in(instance, ir_terminator(value->block->predecessors.items[i]))->is_reached) {
                add_messages(search, instance, value->operands.items[i],
                             type_in(instance, value, i), route);
            }
        }
    } else if (truthy_kinds(type) && is_new(search, message_of(type), route)) {
        ARRAY_PUSH(search->arena, &search->found, (struct sending){message_of(type), route});
    }
}

static void search_call(struct search *search, const struct function_instance *instance,
                        const struct ir_value *call)
{
    static const char *const builtins[] = {"e:send", "e:forward", "e:post", "broadcast", "emit"};
    const struct value_fact *fact = fact_in(instance, call);
    for (size_t i = 0; i < fact->targets.count; i++) {
        const struct callable *callee = fact->targets.items[i].callable;
        for (enum route route = 0; callee && callee->builtin && route < ROUTE_COUNT; route++) {
            size_t place = route <= ROUTE_POST;
            if (strcmp(callee->builtin, builtins[route]) == 0) {
                add_messages(search, instance,
                             place + 1 < ir_fixed_count(call) ? call->operands.items[place + 1]
                                                              : NULL,
                             list_item(fact->arguments, place), route);
            }
        }
    }
}

static void search_instance(struct search *search, const struct function_instance *instance)
{
    for (const struct ir_value *value = NULL; (value = next_reached(instance, value));) {
        if (value->op == IR_CALL) {
            search_call(search, instance, value);
        }
    }
}

sending_list find_sendings(struct arena *arena, const struct findings *findings,
                           const struct handler *handler)
{
    struct search search = {.arena = arena};
    instance_list instances = {0}; /* Grows while it is gone through. */
    if (findings->handlers[handler->index]) {
        ARRAY_PUSH(arena, &instances, findings->handlers[handler->index]);
    }
    for (size_t i = 0; i < instances.count; i++) {
        search_instance(&search, instances.items[i]);
        instance_list callees = callees_of(arena, instances.items[i]);
        for (size_t j = 0; j < callees.count; j++) {
            if (is_new(&search, callees.items[j], ROUTE_COUNT)) {
                ARRAY_PUSH(arena, &instances, callees.items[j]);
            }
        }
    }
    return search.found;
}
