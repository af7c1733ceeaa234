/* The host's calls that check their arguments and queue an action. */
#include "gateway/enqueue.h"
#include "gateway/refusals.h"
#include "value/slices.h"

static const char BROADCAST[] = "ntl_broadcast";

static inline ntl_status submit(ntl_gateway *gateway, const char *call, ntl_action action,
                                const void *payload, size_t size)
{
    void *target = ntl_queue_begin(gateway, action, size);
    if (NTL_UNLIKELY(!target)) {
        return ntl_refuse_call(gateway, call, NTL_NO_MEMORY);
    }
    if (size) {
        memcpy(target, payload, size);
    }
    return ntl_queue_commit(gateway);
}

static ntl_status submit_plain(ntl_gateway *gateway, const char *call, ntl_action action)
{
    ntl_status status = ntl_admit(gateway, call);
    return status == NTL_OK ? submit(gateway, call, action, NULL, 0) : status;
}

static ntl_status admit_id(ntl_gateway *gateway, const char *call, ntl_id id, ntl_id first)
{
    ntl_status status = ntl_admit(gateway, call);
    if (status == NTL_OK && !ntl_check_id(gateway->schema, id, first, gateway->error)) {
        return ntl_refuse_call(gateway, call, NTL_INVALID);
    }
    return status;
}

static ntl_status admit_message(ntl_gateway *gateway, const char *call, ntl_id message,
                                const void *value, size_t size)
{
    ntl_status status = ntl_admit(gateway, call);
    if (status == NTL_OK &&
        !ntl_check_message(gateway->schema, message, value, size, gateway->error)) {
        return ntl_refuse_call(gateway, call, NTL_INVALID);
    }
    return status;
}

/* ntl_queue_begin, and then writes the message and all that it points to from `start` on. */
static void *begin_message(ntl_gateway *gateway, ntl_action action, size_t start, const void *value,
                           size_t size)
{
    const ntl_schema *schema = gateway->schema;
    const ntl_type *type = schema->messages[action.id - NTL_FIRST_MESSAGE];
    size_t given = value ? size : 0;
    size_t outside = 0;
    if (type->grows) {
        outside =
            ntl_slice_outside_bytes(schema, (ntl_slice){type, 0, given, (void *)value}) +
            ntl_slice_outside_bytes(schema, (ntl_slice){type, given, type->size - given,
                                                        (unsigned char *)type->defaults + given});
    }
    unsigned char *payload = ntl_queue_begin(gateway, action, start + type->size + outside);
    if (payload) {
        ntl_complete_message(payload + start, type, value, size);
    }
    if (payload && type->grows) {
        ntl_flatten(schema, type, payload + start, payload + start + type->size);
    }
    return payload;
}

NTL_INLINE_NEVER ntl_status submit_with_checks(ntl_gateway *gateway, uint64_t target,
                                               ntl_id message, const void *value, size_t size,
                                               const char *call)
{
    ntl_status status = admit_message(gateway, call, message, value, size);
    if (status != NTL_OK) {
        return status;
    }
    ntl_action action = {.kind = call == BROADCAST ? NTL_ACTION_BROADCAST : NTL_ACTION_SEND,
                         .id = message,
                         .target = target};
    return begin_message(gateway, action, 0, value, size)
               ? ntl_queue_commit(gateway)
               : ntl_refuse_call(gateway, call, NTL_NO_MEMORY);
}

/* Every way out is a jump, so that it needs no frame of its own. */
NTL_INLINE_ALWAYS ntl_status submit_message(ntl_gateway *gateway, const char *call,
                                            ntl_action action, const void *value, size_t size)
{
    void *payload = NULL;
    if (gateway && value && size <= NTL_SMALL_COPY_BYTES && !ntl_is_inside(gateway->world) &&
        ntl_is_plain_message(gateway->plain, action.id, size)) {
        payload = ntl_queue_begin_quickly(gateway, action, size);
    }
    if (NTL_UNLIKELY(!payload)) {
        return submit_with_checks(gateway, action.target, action.id, value, size, call);
    }
    ntl_copy(payload, value, size);
    return ntl_queue_commit(gateway);
}

ntl_status ntl_send(ntl_gateway *gateway, ntl_entity entity, ntl_id message, const void *value,
                    size_t size)
{
    ntl_action action = {.kind = NTL_ACTION_SEND, .id = message, .target = entity};
    return submit_message(gateway, __func__, action, value, size);
}

ntl_status ntl_post(ntl_gateway *gateway, ntl_entity entity, ntl_id message, const void *value,
                    size_t size)
{
    ntl_action action = {.kind = NTL_ACTION_SEND, .id = message, .target = entity};
    return submit_message(gateway, __func__, action, value, size);
}

ntl_status ntl_broadcast(ntl_gateway *gateway, ntl_families families, ntl_id message,
                         const void *value, size_t size)
{
    ntl_action action = {.kind = NTL_ACTION_BROADCAST, .id = message, .target = families};
    return submit_message(gateway, BROADCAST, action, value, size);
}

ntl_timer ntl_delay(ntl_gateway *gateway, ntl_entity entity, ntl_id message, const void *value,
                    size_t size, double seconds)
{
    if (admit_message(gateway, __func__, message, value, size) != NTL_OK) {
        return 0;
    }
    if (!ntl_check_seconds("a delay", seconds, gateway->error)) {
        ntl_refuse_call(gateway, __func__, NTL_INVALID);
        return 0;
    }
    ntl_action action = {.kind = NTL_ACTION_DELAY, .id = message, .target = entity};
    ntl_delay_payload *payload = begin_message(gateway, action, sizeof *payload, value, size);
    if (!payload) {
        ntl_refuse_call(gateway, __func__, NTL_NO_MEMORY);
        return 0;
    }
    int64_t floor = atomic_load_explicit(&gateway->world->timer_floor, memory_order_relaxed);
    gateway->timer_count = gateway->timer_count > floor ? gateway->timer_count : floor;
    ntl_timer timer =
        NTL_FIRST_HOST_TIMER + gateway->number * NTL_TIMERS_PER_GATEWAY + gateway->timer_count++;
    payload->seconds = seconds;
    payload->timer = timer;
    ntl_queue_commit(gateway);
    return timer;
}

ntl_status ntl_unpost(ntl_gateway *gateway, ntl_timer timer)
{
    return submit_plain(gateway, __func__,
                        (ntl_action){.kind = NTL_ACTION_UNPOST, .target = (uint64_t)timer});
}

static ntl_status admit_values(ntl_gateway *gateway, const char *call,
                               const ntl_initializer *initializers, size_t count)
{
    ntl_status status = ntl_admit(gateway, call);
    if (status == NTL_OK &&
        !ntl_check_initializers(gateway->schema, initializers, count, gateway->error)) {
        return ntl_refuse_call(gateway, call, NTL_INVALID);
    }
    return status;
}

static ntl_slice slice_of(const ntl_schema *schema, const ntl_initializer *given)
{
    return (ntl_slice){schema->components[given->component - NTL_FIRST_COMPONENT].type,
                       given->offset, given->size, (void *)given->value};
}

static ntl_status submit_values(ntl_gateway *gateway, const char *call, ntl_action action,
                                ntl_entity original, const ntl_initializer *initializers,
                                size_t count)
{
    size_t start = ntl_round_up(sizeof(ntl_values_payload) + count * sizeof *initializers, 8);
    size_t size = start;
    for (size_t i = 0; i < count; i++) {
        ntl_slice slice = slice_of(gateway->schema, &initializers[i]);
        size += ntl_slice_room(slice.offset, slice.size) +
                (slice.type->grows ? ntl_slice_outside_bytes(gateway->schema, slice) : 0);
    }
    ntl_values_payload *payload = ntl_queue_begin(gateway, action, size);
    if (!payload) {
        return ntl_refuse_call(gateway, call, NTL_NO_MEMORY);
    }
    payload->count = count;
    payload->original = original;
    unsigned char *values = (unsigned char *)payload + start;
    for (size_t i = 0; i < count; i++) {
        payload->initializers[i] = initializers[i];
        ntl_slice slice = slice_of(gateway->schema, &initializers[i]);
        slice.bytes = ntl_slice_start(values, slice.offset);
        ntl_copy(slice.bytes, initializers[i].value, slice.size);
        payload->initializers[i].value = slice.size ? slice.bytes : NULL;
        values += ntl_slice_room(slice.offset, slice.size);
        values = slice.type->grows ? ntl_flatten_slice(gateway->schema, slice, values) : values;
    }
    return ntl_queue_commit(gateway);
}

static ntl_entity spawn(ntl_gateway *gateway, const char *call, ntl_id prototype,
                        const ntl_initializer *initializers, size_t count)
{
    if (admit_id(gateway, call, prototype, NTL_FIRST_PROTOTYPE) != NTL_OK ||
        (count && admit_values(gateway, call, initializers, count) != NTL_OK)) {
        return 0;
    }
    ntl_action action = {.kind = count ? NTL_ACTION_SPAWN_WITH : NTL_ACTION_SPAWN,
                         .id = prototype,
                         .target = ntl_queue_take_handle(gateway)};
    ntl_status status = !action.target ? ntl_refuse_call(gateway, call, NTL_LIMIT)
                        : count ? submit_values(gateway, call, action, 0, initializers, count)
                                : submit(gateway, call, action, NULL, 0);
    return status == NTL_OK ? action.target : 0;
}

ntl_entity ntl_spawn(ntl_gateway *gateway, ntl_id prototype)
{
    return spawn(gateway, __func__, prototype, NULL, 0);
}

ntl_entity ntl_spawn_with(ntl_gateway *gateway, ntl_id prototype,
                          const ntl_initializer *initializers, size_t count)
{
    return spawn(gateway, __func__, prototype, initializers, count);
}

/* A log holds whole fields. It would take the rest of one from the original, where references and
 * transient values are not the copy's. */
static bool sets_whole_fields(const ntl_schema *schema, const ntl_initializer *given)
{
    const ntl_type *type = ntl_type_of(schema, given->component);
    for (uint32_t i = 0; given->size && i < type->count; i++) {
        size_t start = type->fields[i].offset;
        size_t end = start + type->fields[i].type->size;
        size_t given_end = (size_t)given->offset + given->size;
        if ((start < given->offset && given->offset < end) ||
            (start < given_end && given_end < end)) {
            return false;
        }
    }
    return true;
}

ntl_entity ntl_clone(ntl_gateway *gateway, ntl_entity original, const ntl_initializer *initializers,
                     size_t count)
{
    if (admit_values(gateway, __func__, initializers, count) != NTL_OK) {
        return 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (!sets_whole_fields(gateway->schema, &initializers[i])) {
            ntl_reject(gateway, __func__, "an initializer sets only a part of a field");
            return 0;
        }
    }
    ntl_action action = {.kind = NTL_ACTION_CLONE, .target = ntl_queue_take_handle(gateway)};
    ntl_status status =
        action.target ? submit_values(gateway, __func__, action, original, initializers, count)
                      : ntl_refuse_call(gateway, __func__, NTL_LIMIT);
    return status == NTL_OK ? action.target : 0;
}

ntl_status ntl_add(ntl_gateway *gateway, ntl_entity entity, const ntl_initializer *initializers,
                   size_t count)
{
    ntl_action action = {.kind = NTL_ACTION_ADD, .target = entity};
    ntl_status status = admit_values(gateway, __func__, initializers, count);
    return status == NTL_OK ? submit_values(gateway, __func__, action, 0, initializers, count)
                            : status;
}

ntl_status ntl_set(ntl_gateway *gateway, ntl_entity entity, const ntl_initializer *initializers,
                   size_t count)
{
    ntl_action action = {.kind = NTL_ACTION_SET, .target = entity};
    ntl_status status = admit_values(gateway, __func__, initializers, count);
    return status == NTL_OK ? submit_values(gateway, __func__, action, 0, initializers, count)
                            : status;
}

ntl_status ntl_remove(ntl_gateway *gateway, ntl_entity entity, ntl_id component)
{
    ntl_action action = {.kind = NTL_ACTION_REMOVE, .id = component, .target = entity};
    ntl_status status = admit_id(gateway, __func__, component, NTL_FIRST_COMPONENT);
    return status == NTL_OK ? submit(gateway, __func__, action, NULL, 0) : status;
}

ntl_status ntl_destroy(ntl_gateway *gateway, ntl_entity entity)
{
    return submit_plain(gateway, __func__,
                        (ntl_action){.kind = NTL_ACTION_DESTROY, .target = entity});
}

ntl_status ntl_attach(ntl_gateway *gateway, ntl_entity entity, ntl_entity parent, const char *name)
{
    ntl_status status = ntl_admit(gateway, __func__);
    if (status != NTL_OK) {
        return status;
    }
    if (!ntl_check_child_name(name, gateway->error)) {
        return ntl_refuse_call(gateway, __func__, NTL_INVALID);
    }
    size_t size = name ? strlen(name) + 1 : 0;
    ntl_action action = {.kind = NTL_ACTION_ATTACH, .target = entity};
    ntl_attach_payload *payload = ntl_queue_begin(gateway, action, sizeof *payload + size);
    if (!payload) {
        return ntl_refuse_call(gateway, __func__, NTL_NO_MEMORY);
    }
    payload->parent = parent;
    payload->named = name != NULL;
    if (name) {
        memcpy(payload->name, name, size);
    }
    return ntl_queue_commit(gateway);
}

ntl_status ntl_detach(ntl_gateway *gateway, ntl_entity entity)
{
    return submit_plain(gateway, __func__,
                        (ntl_action){.kind = NTL_ACTION_DETACH, .target = entity});
}

ntl_status ntl_tick(ntl_gateway *gateway, double seconds)
{
    ntl_status status = ntl_admit(gateway, __func__);
    if (status != NTL_OK) {
        return status;
    }
    if (!ntl_check_seconds("a tick", seconds, gateway->error)) {
        return ntl_refuse_call(gateway, __func__, NTL_INVALID);
    }
    return submit(gateway, __func__, (ntl_action){.kind = NTL_ACTION_TICK}, &seconds,
                  sizeof seconds);
}
