#include "storage/pipes.h"

static uint32_t route_of(const ntl_schema *schema, const ntl_handler *handler)
{
    uint32_t state = handler->order / NTL_ORDERS_PER_STATE;
    if (handler->message == NTL_MESSAGE_TICK && state != 1) {
        return schema->message_count + state / 2;
    }
    return handler->message - NTL_FIRST_MESSAGE;
}

/* Handlers arrive in install order, and the later of two equals goes first. */
static void insert_step(ntl_step *pipe, ntl_step step)
{
    size_t at = 0;
    while (pipe[at].handler) {
        at++;
    }
    for (; at > 0 && pipe[at - 1].handler->order >= step.handler->order; at--) {
        pipe[at] = pipe[at - 1];
    }
    pipe[at] = step;
}

ntl_status ntl_run_empty_pipe(ntl_context *context, ntl_entity entity, const ntl_step *pipe,
                              void *message, uint32_t location)
{
    (void)context, (void)entity, (void)pipe, (void)message, (void)location;
    return NTL_OK;
}

static ntl_step *listed_pipe(const ntl_shape *shape, uint32_t route)
{
    uint32_t first = ntl_sparse_at(shape->first_steps, route + 1)->value;
    return first ? &shape->steps[first - 1] : NULL;
}

const ntl_step *ntl_shape_find_pipe(const ntl_shape *shape, uint32_t route)
{
    const ntl_step *pipe = listed_pipe(shape, route);
    return pipe ? pipe : shape->own->pipe_table[route];
}

bool ntl_pipes_open(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    const ntl_allocator *allocator = &storage->allocator;
    size_t routes = storage->route_count;
    shapes->handlers =
        ntl_allocate(allocator, storage->schema->handler_count * sizeof(ntl_handler));
    shapes->finders = ntl_allocate(allocator, routes * sizeof(ntl_step));
    shapes->unlisted_pipes = ntl_allocate(allocator, routes * sizeof(ntl_step *));
    shapes->planned_routes = ntl_allocate(allocator, routes * sizeof(uint32_t));
    shapes->planned_steps = ntl_allocate_zeroed(allocator, routes * sizeof(uint32_t));
    if (!shapes->handlers || !shapes->finders || !shapes->unlisted_pipes ||
        !shapes->planned_routes || !shapes->planned_steps) {
        return false;
    }
    for (size_t route = 0; route < routes; route++) {
        shapes->unlisted_pipes[route] = &shapes->finders[route];
    }
    return true;
}

void ntl_pipes_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    const ntl_allocator *allocator = &storage->allocator;
    NTL_RELEASE_ARRAY(allocator, shapes->handlers, storage->schema->handler_count);
    NTL_RELEASE_ARRAY(allocator, shapes->finders, storage->route_count);
    ntl_release(allocator, shapes->unlisted_pipes, storage->route_count * sizeof(ntl_step *));
    NTL_RELEASE_ARRAY(allocator, shapes->planned_routes, storage->route_count);
    NTL_RELEASE_ARRAY(allocator, shapes->planned_steps, storage->route_count);
}

/* Plans a pipe for each of the component's routes, so far with only the step that ends it. */
static void plan_routes(ntl_context *context, ntl_id id)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    const ntl_schema *schema = storage->schema;
    const ntl_component *component = ntl_component_of(context, id);
    for (uint32_t i = 0; i < component->handler_count; i++) {
        const ntl_handler *handler = &schema->handlers[component->first_handler + i];
        uint32_t route = route_of(schema, handler);
        if (!handler->on && !shapes->planned_steps[route]) {
            shapes->planned_steps[route] = 1;
            shapes->planned_routes[shapes->planned_count++] = route;
        }
    }
}

ntl_pipe_plan ntl_pipes_plan(ntl_context *context, const ntl_shape *own, const ntl_member *members,
                             uint32_t member_count)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    const ntl_schema *schema = storage->schema;
    while (shapes->planned_count) {
        shapes->planned_steps[shapes->planned_routes[--shapes->planned_count]] = 0;
    }
    /* The prototype's components that are left come first, and in its order. */
    uint32_t kept = 0;
    for (uint32_t i = 0; own && i < own->member_count; i++) {
        if (kept < member_count && members[kept].place == own->members[i].place) {
            kept++;
        } else {
            plan_routes(context, own->members[i].component);
        }
    }
    for (uint32_t i = kept; i < member_count; i++) {
        plan_routes(context, members[i].component);
    }
    ntl_pipe_plan plan = {shapes->planned_count, shapes->planned_count};
    for (uint32_t i = 0; plan.pipe_count && i < member_count; i++) {
        const ntl_component *component = ntl_component_of(context, members[i].component);
        for (uint32_t j = 0; j < component->handler_count; j++) {
            const ntl_handler *handler = &schema->handlers[component->first_handler + j];
            uint32_t route = route_of(schema, handler);
            if (!handler->on && shapes->planned_steps[route]) {
                shapes->planned_steps[route]++;
                plan.step_count++;
            }
        }
    }
    return plan;
}

static void place_pipes(ntl_context *context, ntl_shape *shape)
{
    ntl_storage *storage = ntl_storage_of(context);
    static const ntl_step empty = {.run = ntl_run_empty_pipe};
    const ntl_shapes *shapes = &storage->shapes;
    for (uint32_t route = 0; shape->pipe_table && route < storage->route_count; route++) {
        shape->pipe_table[route] = shape->own ? shape->own->pipe_table[route] : &empty;
    }
    for (uint32_t i = 0, next = 0; i < shapes->planned_count; i++) {
        uint32_t route = shapes->planned_routes[i];
        *ntl_sparse_at(shape->first_steps, route + 1) = (ntl_sparse_entry){route + 1, next + 1};
        if (shape->pipe_table) {
            shape->pipe_table[route] = &shape->steps[next];
        }
        next += shapes->planned_steps[route];
        ntl_bits_add(ntl_pools_handling(context, route), shape->rank);
        if (shape->own) {
            ntl_bits_add(ntl_pools_altering(context, route), shape->rank);
        }
    }
}

/* A batch over the prototype's own shape is wrong too for one that has lost a handler's sibling. */
static void note_moved_siblings(ntl_context *context, const ntl_shape *shape)
{
    const ntl_shape *own = shape->own;
    for (const ntl_step *step = own->steps; step < own->steps + own->step_count; step++) {
        for (uint32_t i = 0; step->function && i < step->handler->sibling_count; i++) {
            ntl_id sibling = step->handler->siblings[i];
            if (ntl_shape_place(own, sibling) != ntl_shape_place(shape, sibling)) {
                ntl_bits_add(ntl_pools_altering(
                                 context, route_of(ntl_storage_of(context)->schema, step->handler)),
                             shape->rank);
            }
        }
    }
}

void ntl_pipes_build(ntl_context *context, ntl_shape *shape)
{
    ntl_storage *storage = ntl_storage_of(context);
    place_pipes(context, shape);
    for (uint32_t i = 0; shape->step_count && i < shape->member_count; i++) {
        ntl_member member = shape->members[i];
        const ntl_component *component = ntl_component_of(context, member.component);
        for (uint32_t j = 0; j < component->handler_count; j++) {
            const ntl_handler *handler = &storage->shapes.handlers[component->first_handler + j];
            ntl_step *pipe = listed_pipe(shape, route_of(storage->schema, handler));
            if (pipe && !handler->on) {
                insert_step(pipe,
                            (ntl_step){NULL, NULL, member.place, component->type->size, handler});
            }
        }
    }
    storage->shapes.bind_pipes(context, shape);
    if (shape->own) {
        note_moved_siblings(context, shape);
    }
}
