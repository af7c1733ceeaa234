#include "storage/runs.h"

#include "storage/owned.h"
#include "storage/routing.h"

#include <math.h>

static size_t bytes_of_class(uint32_t size_class)
{
    return size_class <= 16 ? 32 * (size_t)size_class : (size_t)1 << (size_class - 7);
}

static void *take_block(ntl_storage *storage, size_t bytes)
{
    uint32_t size_class = ntl_run_class_of(bytes);
    return size_class < NTL_RUN_CLASSES
               ? ntl_slab_take(&storage->runs->slabs[size_class], &storage->allocator,
                               bytes_of_class(size_class))
               : NULL;
}

static size_t places_bytes(const ntl_schema *schema)
{
    return schema->component_count * sizeof(uint32_t);
}

bool ntl_runs_open(ntl_context *context)
{
    return !ntl_storage_of(context)->schema->wait_count || ntl_runs_create(context);
}

bool ntl_runs_create(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    const ntl_schema *schema = storage->schema;
    ntl_runs *runs = storage->runs = ntl_allocate_zeroed(&storage->allocator, sizeof *runs);
    if (!runs) {
        return false;
    }
    for (uint32_t i = 0; i < schema->message_count; i++) {
        if (schema->messages[i]->size > runs->no_message_size) {
            runs->no_message_size = schema->messages[i]->size;
        }
    }
    runs->no_message = ntl_allocate_zeroed(&storage->allocator, runs->no_message_size);
    runs->no_places = ntl_allocate_zeroed(&storage->allocator, places_bytes(schema));
    return runs->no_message && runs->no_places;
}

void ntl_runs_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    const ntl_allocator *allocator = &storage->allocator;
    ntl_runs *runs = storage->runs;
    if (!runs) {
        return;
    }
    for (uint32_t slot = 1; runs->count && slot < storage->head.slot_count; slot++) {
        for (ntl_waiting_run *run = ntl_first_run(context, ntl_handle_of(context, slot)); run;
             run = run->next) {
            ntl_kept_state state = ntl_state_of(run);
            ntl_kept_release(context, &state);
        }
    }
    for (size_t i = 0; i < NTL_RUN_CLASSES; i++) {
        ntl_slab_release(&runs->slabs[i], allocator);
    }
    ntl_keeping *keeping = &runs->keeping;
    NTL_RELEASE_ARRAY(allocator, keeping->state.stack, keeping->stack_capacity);
    NTL_RELEASE_ARRAY(allocator, keeping->state.objects, keeping->object_capacity);
    NTL_RELEASE_ARRAY(allocator, keeping->state.data, keeping->data_capacity);
    NTL_RELEASE_ARRAY(allocator, keeping->numbers, keeping->number_capacity);
    NTL_RELEASE_ARRAY(allocator, runs->interruptions, runs->interruption_capacity);
    ntl_pages_release(&runs->by_slot, allocator, sizeof(ntl_waiting_run *));
    ntl_release(allocator, runs->no_message, runs->no_message_size);
    ntl_release(allocator, runs->no_places, places_bytes(storage->schema));
    ntl_release(allocator, runs, sizeof *runs);
}

void ntl_kept_release(ntl_context *context, const ntl_kept_state *state)
{
    for (size_t i = 0; i < state->object_count; i++) {
        const ntl_kept_object *object = &state->objects[i];
        if (object->class == NTL_OBJECT_RECORD && object->type->grows) {
            ntl_free_owned(context, object->type, state->data + object->offset);
        }
    }
}

static void link_first(ntl_runs *runs, ntl_waiting_run *run)
{
    run->link = ntl_pages_at(&runs->by_slot, (uint32_t)run->entity, sizeof run);
    run->next = *run->link;
    if (run->next) {
        run->next->link = &run->next;
    }
    *run->link = run;
}

static void unlink_run(const ntl_waiting_run *run)
{
    *run->link = run->next;
    if (run->next) {
        run->next->link = run->link;
    }
}

/* A slot with NTL_SLOT_TIMED has a page of timers too. */
static bool make_room(ntl_context *context, uint32_t slot)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_runs *runs = storage->runs;
    ntl_posts *posts = &storage->posts;
    if (runs->count == posts->run_room && !ntl_pending_make_run_room(context)) {
        return false;
    }
    return ntl_pages_make(&runs->by_slot, &storage->allocator, slot, sizeof(ntl_waiting_run *)) &&
           ntl_pages_make(&posts->timers, &storage->allocator, slot, sizeof(ntl_pending *));
}

ntl_waiting_run *ntl_run_create(ntl_context *context, ntl_entity entity, uint32_t handler)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_runs *runs = storage->runs;
    const ntl_kept_state *state = &runs->keeping.state;
    size_t bytes = ntl_run_bytes(state->stack_count, state->object_count, state->data_size);
    ntl_waiting_run *run = make_room(context, (uint32_t)entity) ? take_block(storage, bytes) : NULL;
    if (!run) {
        return NULL;
    }
    *run = (ntl_waiting_run){.handler = handler,
                             .entity = entity,
                             .stack_count = (uint32_t)state->stack_count,
                             .object_count = (uint32_t)state->object_count,
                             .data_size = (uint32_t)state->data_size,
                             .size_class = (uint8_t)ntl_run_class_of(bytes)};
    ntl_kept_state own = ntl_state_of(run);
    memcpy(own.stack, state->stack, state->stack_count * sizeof *own.stack);
    if (state->object_count) {
        memcpy(own.objects, state->objects, state->object_count * sizeof *own.objects);
    }
    if (state->data_size) {
        memcpy(own.data, state->data, state->data_size);
    }
    link_first(runs, run);
    ntl_slot_of(context, entity)->state |= NTL_SLOT_TIMED;
    storage->head.place_tables[0] = runs->no_places;
    storage->head.families[0] = 0;
    runs->count++;
    runs->bytes += bytes;
    return run;
}

bool ntl_run_begin_wait(ntl_context *context, ntl_waiting_run *run, ntl_id awaited, bool is_timed,
                        double due)
{
    ntl_storage *storage = ntl_storage_of(context);
    run->phase = NTL_RUN_WAITING;
    run->awaited = 0;
    run->is_timed = false;
    if (awaited) {
        if (!ntl_route_slowly(context, awaited - NTL_FIRST_MESSAGE) ||
            !ntl_routing_mark(context, run->entity)) {
            ntl_run_end(context, run);
            return false;
        }
        run->awaited = awaited;
        unlink_run(run);
        link_first(storage->runs, run);
    }
    run->is_timed = is_timed;
    run->waiter.due = is_timed ? due : INFINITY;
    run->waiter.serial = ++storage->posts.serial;
    if (is_timed) {
        ntl_schedule_add(&storage->posts.schedule, &run->waiter);
    }
    return true;
}

void ntl_run_unschedule(ntl_context *context, ntl_waiting_run *run)
{
    if (run->is_timed || run->phase == NTL_RUN_WOKEN) {
        ntl_schedule_remove(&ntl_storage_of(context)->posts.schedule, &run->waiter);
    }
    if (run->awaited && run->phase == NTL_RUN_WAITING) {
        ntl_routing_unmark(context, run->entity);
    }
}

ntl_status ntl_run_take_reply(ntl_context *context, ntl_waiting_run *run, const void *message)
{
    const ntl_type *type = ntl_message_of(context, run->awaited);
    run->reply = take_block(ntl_storage_of(context), type->size);
    if (!run->reply) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    memcpy(run->reply, message, type->size);
    return type->grows ? ntl_own(context, type->name, type, run->reply) : NTL_OK;
}

void ntl_run_drop_reply(ntl_context *context, ntl_waiting_run *run)
{
    const ntl_type *type = ntl_message_of(context, run->awaited);
    if (type->grows) {
        ntl_free_owned(context, type, run->reply);
    }
    ntl_slab_give(&ntl_storage_of(context)->runs->slabs[ntl_run_class_of(type->size)], run->reply);
    run->reply = NULL;
}

void ntl_run_end(ntl_context *context, ntl_waiting_run *run)
{
    ntl_runs *runs = ntl_storage_of(context)->runs;
    if (run->phase != NTL_RUN_ENDED) {
        unlink_run(run);
        runs->count--;
        runs->bytes -= ntl_bytes_of_run(run);
    }
    if (run->phase == NTL_RUN_GOING) {
        run->phase = NTL_RUN_ENDED;
        return;
    }
    if (run->phase != NTL_RUN_ENDED) {
        ntl_run_unschedule(context, run);
    }
    if (run->reply) {
        ntl_run_drop_reply(context, run);
    }
    ntl_kept_state state = ntl_state_of(run);
    ntl_kept_release(context, &state);
    ntl_slab_give(&runs->slabs[run->size_class], run);
}

void ntl_runs_end_of(ntl_context *context, uint32_t slot, ntl_id component)
{
    ntl_storage *storage = ntl_storage_of(context);
    if (!ntl_pages_has(&storage->runs->by_slot, slot)) {
        return;
    }
    ntl_waiting_run **first = ntl_pages_at(&storage->runs->by_slot, slot, sizeof *first);
    for (ntl_waiting_run *run = *first, *next; run; run = next) {
        next = run->next;
        if (!component || storage->schema->handlers[run->handler].component == component) {
            ntl_run_end(context, run);
        }
    }
}

bool ntl_component_waits(const ntl_schema *schema, ntl_id component)
{
    const ntl_component *own = &schema->components[component - NTL_FIRST_COMPONENT];
    for (uint32_t i = 0; schema->wait_count && i < own->handler_count; i++) {
        if (ntl_function_of_handler(schema, own->first_handler + i)) {
            return true;
        }
    }
    return false;
}
