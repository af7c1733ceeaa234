/* The host's calls that read from the world: most ask the worker and wait for its answer. */
#include "gateway/refusals.h"
#include "gateway/requests.h"
#include "script/script.h"
#include "value/slices.h"

typedef struct question {
    ntl_gateway *gateway;
    ntl_entity entity;
    ntl_id component;
    void *answer;
    size_t capacity;
    size_t count;
    ntl_status status;
} question;

static ntl_status ask(ntl_gateway *gateway, const char *call, ntl_host_function *answer,
                      question *asked)
{
    ntl_status status = ntl_admit(gateway, call);
    if (status != NTL_OK) {
        return status;
    }
    if (asked->capacity && !asked->answer) {
        return ntl_reject(gateway, call, "the result is NULL");
    }
    asked->gateway = gateway;
    status = ntl_ask(gateway, call, answer, asked);
    if (status == NTL_OK && asked->status == NTL_MISMATCH) {
        return ntl_refuse_as_noted(gateway, call, NTL_MISMATCH);
    }
    return status == NTL_OK ? asked->status : status;
}

static bool is_kept(ntl_context *context, question *asked)
{
    if (ntl_check_kept(asked->gateway->host, context, asked->component, asked->capacity)) {
        return true;
    }
    memcpy(asked->gateway->error, context->error, NTL_ERROR_BYTES);
    asked->status = NTL_MISMATCH;
    return false;
}

static void answer_with(ntl_context *context, question *asked, const ntl_type *type, void *value)
{
    ntl_slice slice = {type, 0, asked->capacity, value};
    ntl_scratch *outside = &asked->gateway->answer;
    if (type->grows && !ntl_scratch_reserve(outside, &context->allocator,
                                            ntl_slice_outside_bytes(context->schema, slice))) {
        asked->status = NTL_NO_MEMORY;
        return;
    }
    slice.bytes = memcpy(asked->answer, value, asked->capacity);
    ntl_flatten_slice(context->schema, slice, outside->bytes);
}

static void answer_component(ntl_context *context, void *data)
{
    question *asked = data;
    if (!is_kept(context, asked)) {
        return;
    }
    void *component = (void *)ntl_context_peek(context, asked->entity, asked->component);
    if (component) {
        answer_with(context, asked, ntl_component_of(context, asked->component)->type, component);
    } else {
        asked->status = ntl_context_exists(context, asked->entity) ? NTL_MISSING : NTL_GONE;
    }
}

ntl_status ntl_read(ntl_gateway *gateway, ntl_entity entity, ntl_id component, void *value,
                    size_t size)
{
    ntl_status status = ntl_admit(gateway, __func__);
    if (status != NTL_OK) {
        return status;
    }
    if (!ntl_check_id(gateway->schema, component, NTL_FIRST_COMPONENT, gateway->error) ||
        !ntl_check_either_size(ntl_type_of(gateway->schema, component), size, gateway->error)) {
        return ntl_refuse_call(gateway, __func__, NTL_INVALID);
    }
    question asked = {.entity = entity, .component = component, .answer = value, .capacity = size};
    return ask(gateway, __func__, answer_component, &asked);
}

static void answer_globals(ntl_context *context, void *data)
{
    question *asked = data;
    if (is_kept(context, asked)) {
        answer_with(context, asked, context->schema->globals, context->head.globals);
    }
}

ntl_status ntl_read_globals(ntl_gateway *gateway, void *value, size_t size)
{
    ntl_status status = ntl_admit(gateway, __func__);
    if (status != NTL_OK) {
        return status;
    }
    if (!ntl_check_either_size(gateway->schema->globals, size, gateway->error)) {
        return ntl_refuse_call(gateway, __func__, NTL_INVALID);
    }
    return ask(gateway, __func__, answer_globals, &(question){.answer = value, .capacity = size});
}

static void answer_prototype(ntl_context *context, void *data)
{
    question *asked = data;
    ntl_id prototype = ntl_context_prototype(context, asked->entity);
    *(ntl_id *)asked->answer = prototype;
    asked->status = prototype ? NTL_OK : NTL_GONE;
}

ntl_status ntl_read_prototype(ntl_gateway *gateway, ntl_entity entity, ntl_id *prototype)
{
    return ask(gateway, __func__, answer_prototype,
               &(question){.entity = entity, .answer = prototype, .capacity = 1});
}

bool ntl_alive(ntl_gateway *gateway, ntl_entity entity)
{
    ntl_id prototype;
    return ask(gateway, __func__, answer_prototype,
               &(question){.entity = entity, .answer = &prototype, .capacity = 1}) == NTL_OK;
}

static ntl_status ask_for_list(ntl_gateway *gateway, const char *call, ntl_host_function *answer,
                               question asked, size_t *count)
{
    ntl_status status = ask(gateway, call, answer, &asked);
    if (count) {
        *count = asked.count;
    }
    return status;
}

static void answer_entities(ntl_context *context, void *data)
{
    question *asked = data;
    ntl_entity *entities = asked->answer;
    ntl_query query;
    ntl_query_begin(&query, context, NULL, 0);
    asked->count = context->storage.entity_count;
    for (size_t i = 0; i < asked->count && i < asked->capacity; i++) {
        entities[i] = ntl_body_each(&query);
    }
}

ntl_status ntl_list_entities(ntl_gateway *gateway, ntl_entity *entities, size_t capacity,
                             size_t *count)
{
    question asked = {.answer = entities, .capacity = capacity};
    return ask_for_list(gateway, __func__, answer_entities, asked, count);
}

static void answer_components(ntl_context *context, void *data)
{
    question *asked = data;
    ntl_id *components = asked->answer;
    for (; ntl_context_component_at(context, asked->entity, asked->count); asked->count++) {
        if (asked->count < asked->capacity) {
            components[asked->count] =
                ntl_context_component_at(context, asked->entity, asked->count);
        }
    }
    asked->status = ntl_context_exists(context, asked->entity) ? NTL_OK : NTL_GONE;
}

ntl_status ntl_list_components(ntl_gateway *gateway, ntl_entity entity, ntl_id *components,
                               size_t capacity, size_t *count)
{
    question asked = {.entity = entity, .answer = components, .capacity = capacity};
    return ask_for_list(gateway, __func__, answer_components, asked, count);
}

static void answer_counters(ntl_context *context, void *data)
{
    ntl_counters *counters = ((question *)data)->answer;
    *counters = (ntl_counters){.entities = context->storage.entity_count,
                               .timers = context->storage.posts.timer_count,
                               .ticks = context->storage.ticks,
                               .faults = context->log.faults,
                               .dropped_messages = context->dispatch.dropped_messages,
                               .lost_events = context->log.lost_events};
    counters->field_bytes = context->storage.blocks->used_bytes;
    counters->lua_bytes = ntl_script_bytes(context);
    for (uint32_t i = 0; i < context->schema->prototype_count; i++) {
        const ntl_pool *pool = &context->storage.pools[i];
        counters->pools += pool->count != 0;
        counters->pool_bytes += (pool->capacity >> pool->row_bits) * pool->chunk_bytes;
    }
    counters->gateway_peak = ntl_world_of(context)->peak_units * NTL_ACTION_UNIT;
}

ntl_status ntl_read_counters(ntl_gateway *gateway, ntl_counters *counters)
{
    ntl_status status = ntl_admit(gateway, __func__);
    if (status != NTL_OK) {
        return status;
    }
    uint64_t units = gateway->written - atomic_load(&gateway->done);
    status =
        ask(gateway, __func__, answer_counters, &(question){.answer = counters, .capacity = 1});
    if (status == NTL_OK) {
        counters->gateway_bytes = units * NTL_ACTION_UNIT;
    }
    return status;
}

static bool admit_main(ntl_gateway *gateway, const char *call)
{
    if (ntl_admit(gateway, call) != NTL_OK) {
        return false;
    }
    if (gateway->number) {
        ntl_reject(gateway, call, "only the main gateway has events and frames");
    }
    return !gateway->number;
}

bool ntl_poll(ntl_gateway *gateway, ntl_event *event)
{
    return event && admit_main(gateway, __func__) &&
           ntl_events_take(&gateway->world->events, event);
}

const ntl_frame *ntl_latest_frame(ntl_gateway *gateway)
{
    return admit_main(gateway, __func__) ? ntl_frames_latest(&gateway->world->frames) : NULL;
}
