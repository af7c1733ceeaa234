#include "pipes.h"

#include "order.h"

#include <stdlib.h>

const char *const state_names[] = {"pre", "impl", "post", NULL};
const char *const priority_names[] = {"systemhigh", "superhigh", "high",      "normal",
                                      "low",        "superlow",  "systemlow", NULL};

struct step {
    struct handler *handler;
    size_t installed; /* Counts up in install order. */
};

static int compare_steps(const void *first, const void *second)
{
    const struct step *left = first;
    const struct step *right = second;
    int order = COMPARE(left->handler->message->declaration.index,
                        right->handler->message->declaration.index);
    order = order ? order : COMPARE(left->handler->state, right->handler->state);
    order = order ? order : COMPARE(left->handler->priority, right->handler->priority);
    return order ? order : COMPARE(right->installed, left->installed);
}

handler_list prototype_handlers(struct arena *arena, const struct prototype *prototype)
{
    ARRAY(struct step) steps = {0};
    for (size_t i = 0; i < prototype->components.count; i++) {
        const handler_list *handlers = &prototype->components.items[i].component->handlers;
        for (size_t j = 0; j < handlers->count; j++) {
            struct step step = {handlers->items[j], steps.count};
            ARRAY_PUSH(arena, &steps, step);
        }
    }
    if (steps.count) {
        qsort(steps.items, steps.count, sizeof *steps.items, compare_steps);
    }
    handler_list ordered = {0};
    for (size_t i = 0; i < steps.count; i++) {
        ARRAY_PUSH(arena, &ordered, steps.items[i].handler);
    }
    return ordered;
}

bool share_pipe(const struct handler *first, const struct handler *second)
{
    return first->message == second->message &&
           (first->message->declaration.index != MESSAGE_TICK || first->state == second->state);
}
