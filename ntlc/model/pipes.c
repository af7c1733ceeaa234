#include "pipes.h"

#include "order.h"

#include <stdlib.h>

const char *const state_names[] = {"pre", "impl", "post", NULL};
const char *const priority_names[] = {"systemhigh", "superhigh", "high",      "normal",
                                      "low",        "superlow",  "systemlow", NULL};

struct step {
    struct pipe_step step;
    size_t found; /* Counts up in install order, and then in the order of the children. */
};

typedef ARRAY(struct step) step_list;

/* Among equals the joined ones run first, the later declared first, and then in visiting order. */
static int compare_equals(const struct step *left, const struct step *right)
{
    const struct child *first = left->step.child;
    const struct child *second = right->step.child;
    if (!first || !second) {
        return first || second ? COMPARE(!first, !second) : COMPARE(right->found, left->found);
    }
    int order = COMPARE(right->step.handler->index, left->step.handler->index);
    order =
        order ? order
              : COMPARE(first->prototype->declaration.index, second->prototype->declaration.index);
    return order ? order : COMPARE(left->found, right->found);
}

static int compare_steps(const void *first, const void *second)
{
    const struct handler *left = ((const struct step *)first)->step.handler;
    const struct handler *right = ((const struct step *)second)->step.handler;
    int order = COMPARE(left->message->declaration.index, right->message->declaration.index);
    order = order ? order : COMPARE(left->state, right->state);
    order = order ? order : COMPARE(left->priority, right->priority);
    return order ? order : compare_equals(first, second);
}

static void add_steps(struct arena *arena, step_list *steps, const struct record *component,
                      const struct child *child)
{
    for (size_t i = 0; i < component->handlers.count; i++) {
        struct step step = {{component->handlers.items[i], child}, steps->count};
        if (child ? step.step.handler->on && !step.step.handler->on_field
                  : !step.step.handler->on) {
            ARRAY_PUSH(arena, steps, step);
        }
    }
}

static void add_child_component(struct arena *arena, step_list *steps, struct map *seen,
                                const struct record *component, const struct child *child)
{
    if (!map_add(arena, seen, component->declaration.name, (void *)component)) {
        add_steps(arena, steps, component, child);
    }
}

/* An override may add a component, which brings its requirements. */
static void add_child(struct arena *arena, step_list *steps, const struct child *child)
{
    struct map seen = {0};
    const initializer_list *own = &child->prototype->components;
    for (size_t i = 0; i < own->count; i++) {
        add_child_component(arena, steps, &seen, own->items[i].component, child);
    }
    for (size_t i = 0; i < child->overrides.count; i++) {
        const struct record *component = child->overrides.items[i].component;
        add_child_component(arena, steps, &seen, component, child);
        for (size_t j = 0; j < component->requirements.count; j++) {
            add_child_component(arena, steps, &seen, component->requirements.items[j], child);
        }
    }
}

static step_list sorted_steps(struct arena *arena, const struct prototype *prototype,
                              size_t child_count)
{
    step_list steps = {0};
    for (size_t i = 0; i < prototype->components.count; i++) {
        add_steps(arena, &steps, prototype->components.items[i].component, NULL);
    }
    for (size_t i = 0; i < child_count; i++) {
        add_child(arena, &steps, &prototype->children.items[i]);
    }
    if (steps.count) {
        qsort(steps.items, steps.count, sizeof *steps.items, compare_steps);
    }
    return steps;
}

handler_list prototype_handlers(struct arena *arena, const struct prototype *prototype)
{
    step_list steps = sorted_steps(arena, prototype, 0);
    handler_list ordered = {0};
    for (size_t i = 0; i < steps.count; i++) {
        ARRAY_PUSH(arena, &ordered, steps.items[i].step.handler);
    }
    return ordered;
}

pipe_step_list prototype_steps(struct arena *arena, const struct prototype *prototype)
{
    step_list steps = sorted_steps(arena, prototype, prototype->children.count);
    pipe_step_list ordered = {0};
    for (size_t i = 0; i < steps.count; i++) {
        ARRAY_PUSH(arena, &ordered, steps.items[i].step);
    }
    return ordered;
}

bool share_pipe(const struct handler *first, const struct handler *second)
{
    return first->message == second->message &&
           (first->message->declaration.index != MESSAGE_TICK || first->state == second->state);
}
