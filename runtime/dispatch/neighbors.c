#include "dispatch/neighbors.h"

#include "storage/runs.h"
#include "value/growing.h"

enum {
    /* Of the items of one list, and so on. To ask about many costs more than a search of the world.
     */
    MOST_ASKED = 16
};

typedef struct asking {
    ntl_context *context;
    ntl_neighbor_test *test;
    void *user;
} asking;

static bool ask(const asking *self, ntl_entity entity)
{
    return ntl_body_slot(self->context, entity) && self->test(self->user, entity);
}

static bool ask_in_value(const asking *self, const ntl_type *type, const void *value)
{
    if (type->kind == NTL_KIND_ENTITY) {
        return ask(self, *(const ntl_entity *)value);
    }
    const ntl_type *item = type;
    while (ntl_is_sequence(item)) {
        item = item->element;
    }
    if (item->kind != NTL_KIND_ENTITY && item->kind != NTL_KIND_MESSAGE &&
        !ntl_is_aggregate(item)) {
        return false;
    }
    size_t left = type->kind == NTL_KIND_STRUCT ? type->count : MOST_ASKED;
    for (ntl_inner inner = ntl_inner_of(self->context->schema, type, value);
         left > 0 && ntl_next_inner(&inner); left--) {
        if (ask_in_value(self, inner.type, inner.value)) {
            return true;
        }
    }
    return false;
}

static bool ask_in_state(const asking *self, ntl_kept_state state)
{
    for (size_t end = state.stack_count; end > 0; end -= state.stack[end - 1].count + 1) {
        const ntl_kept *heading = &state.stack[end - 1];
        for (const ntl_kept *value = ntl_frame_values(heading); value < heading; value++) {
            if (value->kind == NTL_ENTITY && ask(self, (ntl_entity)value->as.integer)) {
                return true;
            }
        }
    }
    for (size_t i = 0; i < state.object_count && i < MOST_ASKED; i++) {
        if (state.objects[i].class == NTL_OBJECT_IN_COMPONENT &&
            ask(self, state.objects[i].holder)) {
            return true;
        }
    }
    return false;
}

/* In a later stretch, the message and the locals come from what the run kept before. */
static bool ask_in_run(const asking *self, const ntl_waiting_run *run)
{
    ntl_kept_state state = ntl_state_of(run);
    if (ask_in_state(self, state) ||
        (run->reply &&
         ask_in_value(self, ntl_message_of(self->context, run->awaited), run->reply))) {
        return true;
    }
    for (size_t i = 0; i < state.object_count && i < MOST_ASKED; i++) {
        const ntl_kept_object *object = &state.objects[i];
        if (object->class == NTL_OBJECT_RECORD &&
            ask_in_value(self, object->type, state.data + object->offset)) {
            return true;
        }
    }
    return false;
}

static bool ask_around_entity(const asking *self, ntl_entity entity)
{
    ntl_context *context = self->context;
    const ntl_shape *shape = ntl_shape_of(context, ntl_held_slot(context, entity));
    if (ask(self, ntl_context_parent(context, entity))) {
        return true;
    }
    for (uint32_t i = 0; i < shape->member_count; i++) {
        ntl_id component = shape->members[i].component;
        const ntl_type *type = ntl_component_of(context, component)->type;
        if (ask_in_value(self, type, ntl_held_get(context, entity, component, type->size))) {
            return true;
        }
    }
    ntl_entity child = ntl_context_first_child(context, entity);
    for (size_t i = 0; child && i < MOST_ASKED; i++) {
        if (ask(self, child)) {
            return true;
        }
        child = ntl_context_next_sibling(context, child);
    }
    return false;
}

bool ntl_any_neighbor(ntl_context *context, ntl_neighbor_test *test, void *user)
{
    const asking self = {context, test, user};
    const ntl_runs *runs = context->storage.runs;
    const ntl_delivery *delivery = context->head.delivery;
    return ask_in_state(&self, runs->keeping.state) || ask(&self, runs->keeping.latest_found) ||
           (runs->going && ask_in_run(&self, runs->going)) ||
           ask(&self, ntl_context_receiver(context)) ||
           ask_in_value(&self, ntl_message_of(context, delivery->step->handler->message),
                        delivery->message) ||
           ask_around_entity(&self, delivery->entity) ||
           ask_in_value(&self, context->schema->globals, context->head.globals);
}
