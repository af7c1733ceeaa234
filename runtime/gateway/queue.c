#include "gateway/queue.h"

#include "storage/slots.h"

enum {
    LEAST_UNITS = 64,
    MOST_UNITS = 1 << 26
};

_Static_assert(sizeof(ntl_action) == NTL_ACTION_UNIT, "an action is one unit of the ring");

ntl_gateway *ntl_queue_create(ntl_world *world, uint32_t number)
{
    const ntl_allocator *allocator = &world->context.allocator;
    ntl_gateway *gateway = ntl_allocate_zeroed(allocator, sizeof *gateway);
    if (!gateway) {
        return NULL;
    }
    gateway->world = world;
    ntl_gateway_reset_schema(gateway);
    gateway->threaded = world->threaded;
    gateway->number = number;
    gateway->in_use = true;
    gateway->capacity = LEAST_UNITS;
    while (gateway->capacity < MOST_UNITS &&
           gateway->capacity * NTL_ACTION_UNIT < world->context.limits.gateway_bytes) {
        gateway->capacity *= 2;
    }
    gateway->ring =
        ntl_allocate(allocator, (gateway->capacity + NTL_UNITS_AHEAD) * sizeof(ntl_action));
    gateway->handles = ntl_allocate(allocator, gateway->capacity * sizeof *gateway->handles);
    if (!gateway->ring || !gateway->handles) {
        ntl_queue_release(gateway);
        return NULL;
    }
    return gateway;
}

void ntl_queue_release(ntl_gateway *gateway)
{
    const ntl_allocator *allocator = &gateway->world->context.allocator;
    ntl_gateway_reset_schema(gateway);
    NTL_RELEASE_ARRAY(allocator, gateway->ring, gateway->capacity + NTL_UNITS_AHEAD);
    NTL_RELEASE_ARRAY(allocator, gateway->handles, gateway->capacity);
    NTL_RELEASE_ARRAY(allocator, gateway->spill, gateway->spill_capacity);
    ntl_scratch_release(&gateway->answer, allocator);
    ntl_release(allocator, gateway, sizeof *gateway);
}

ntl_entity ntl_queue_take_handle(ntl_gateway *gateway)
{
    uint64_t taken = atomic_load_explicit(&gateway->handles_taken, memory_order_relaxed);
    uint64_t first_valid = atomic_load_explicit(&gateway->first_valid_handle, memory_order_acquire);
    if (taken < first_valid) {
        taken = first_valid;
        atomic_store_explicit(&gateway->handles_taken, taken, memory_order_release);
    }
    if (taken >= gateway->handles_known) {
        gateway->handles_known =
            atomic_load_explicit(&gateway->handles_given, memory_order_acquire);
    }
    if (taken == gateway->handles_known) {
        return ntl_slots_unused(&gateway->world->context.unused_slot);
    }
    ntl_entity entity = gateway->handles[taken & (gateway->capacity - 1)];
    atomic_store_explicit(&gateway->handles_taken, taken + 1, memory_order_release);
    return entity;
}

void ntl_invalidate_reserved_ids(ntl_world *world)
{
    atomic_store(&world->timer_floor, world->context.storage.posts.host_count);
    for (ntl_gateway *gateway = world->gateway; gateway; gateway = atomic_load(&gateway->next)) {
        atomic_store(&gateway->first_valid_handle, atomic_load(&gateway->handles_given));
    }
}

void ntl_queue_restock(ntl_gateway *gateway, ntl_context *context)
{
    uint64_t given = atomic_load_explicit(&gateway->handles_given, memory_order_relaxed);
    uint64_t taken = atomic_load_explicit(&gateway->handles_taken, memory_order_acquire);
    /* Handles that a load made invalid take room in the ring until the host has passed over them.
     */
    uint64_t first_valid = atomic_load_explicit(&gateway->first_valid_handle, memory_order_relaxed);
    uint64_t wanted = gateway->handles_wanted + (first_valid > taken ? first_valid - taken : 0);
    uint64_t full = taken + (wanted < gateway->capacity ? wanted : gateway->capacity);
    for (; given < full && context->storage.free_slot; given++) {
        gateway->handles[given & (gateway->capacity - 1)] = ntl_slots_take_free(context);
    }
    atomic_store_explicit(&gateway->handles_given, given, memory_order_release);
}
