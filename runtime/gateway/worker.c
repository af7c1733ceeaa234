#include "gateway/worker.h"

#include "dispatch/action.h"
#include "dispatch/delivery.h"
#include "gateway/adapt.h"
#include "gateway/extensions.h"
#include "gateway/queue.h"

enum {
    /* Looking at a queue takes its cache line from the host. After finding little there, the worker
     * lets it fill for a microsecond or two, unless the host is waiting. */
    WORTHWHILE_UNITS = 1024,
    PAUSES_BETWEEN_LOOKS = 64,
    LOOKS_BEFORE_SLEEP = 32,
    /* The rest of the stack is for native handlers and the Lua VM. */
    USABLE_STACK_BYTES = NTL_WORKER_STACK_BYTES / 4 * 3
};

/* ThreadSanitizer crashes past 65,536 nested calls, and none takes less than 32 bytes. A chain
 * of deliveries has far fewer calls for its bytes. */
#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define UNDER_THREAD_SANITIZER
#endif
#endif
#if defined(__SANITIZE_THREAD__) || defined(UNDER_THREAD_SANITIZER)
static const size_t MOST_STACK_BYTES = 60000 * 32;
#else
static const size_t MOST_STACK_BYTES = SIZE_MAX;
#endif

static ntl_gateway *next_of(const ntl_gateway *gateway)
{
    return atomic_load_explicit(&gateway->next, memory_order_acquire);
}

static void begin_running(ntl_world *world, size_t stack_bytes)
{
    uintptr_t here = ntl_body_stack_position();
    world->context.dispatch.budget.stack_floor = here > stack_bytes ? here - stack_bytes : 0;
    stack_bytes = stack_bytes < MOST_STACK_BYTES ? stack_bytes : MOST_STACK_BYTES;
    world->context.head.stack_floor = here > stack_bytes ? here - stack_bytes : 0;
    world->context.head.tail_floor = here > stack_bytes / 4 ? here - stack_bytes / 4 : 0;
    atomic_store_explicit(&world->runner, ntl_thread_identity(), memory_order_relaxed);
    ntl_watchdog_attend(&world->watchdog);
}

static void execute_indirectly(ntl_gateway *gateway, ntl_action_hook *action_hook, bool must_adapt,
                               ntl_action *action, void *payload)
{
    payload = must_adapt ? ntl_adapt_action(gateway, action, payload) : payload;
    if (payload && action_hook) {
        action_hook->execute(action_hook, gateway, action, payload);
    } else if (payload) {
        ntl_execute(gateway, action, payload);
    }
}

/* Runs some of the waiting actions, and returns how many units they filled. */
static uint64_t serve(ntl_gateway *gateway)
{
    ntl_world *world = gateway->world;
    ntl_context *context = &world->context;
    ntl_action *ring = gateway->ring;
    uint64_t mask = gateway->capacity - 1;
    uint64_t start = atomic_load_explicit(&gateway->done, memory_order_relaxed);
    uint64_t end = atomic_load_explicit(&gateway->published, memory_order_acquire);
    if (start == end) {
        return 0;
    }
    world->peak_units = end - start > world->peak_units ? end - start : world->peak_units;
    /* Both change only in an action that its host waits for, which so is the last one here. */
    ntl_action_hook *action_hook = world->action_hook;
    bool must_adapt = ntl_host_schema_differs(gateway->host, context);
    bool is_direct = !action_hook && !must_adapt;
    /* A part at a time, so that a full ring soon has room and other gateways get their turn. */
    end = end - start > mask / 4 ? start + mask / 4 : end;
    uint64_t position = start;
    while (position < end) {
        ntl_action *action = &ring[position & mask];
        if (position + NTL_UNITS_AHEAD < end) {
            NTL_PREFETCH(action + NTL_UNITS_AHEAD);
        }
        position += action->units;
        ntl_action_begin(context);
        void *payload = NTL_UNLIKELY(action->oversize) ? (void *)gateway->spill : action + 1;
        if (NTL_UNLIKELY(!is_direct)) {
            execute_indirectly(gateway, action_hook, must_adapt, action, payload);
        } else if (action->kind == NTL_ACTION_SEND && !ntl_message_of(context, action->id)->grows) {
            ntl_deliver(context, action->target, action->id, payload);
        } else {
            ntl_execute(gateway, action, payload);
        }
        ntl_action_end(context);
    }
    if (context->storage.free_slot && gateway->handles_wanted) {
        ntl_queue_restock(gateway, context);
    }
    atomic_store(&gateway->done, position);
    if (atomic_load(&gateway->host_state) == NTL_HOST_ASLEEP) {
        ntl_monitor_lock(&world->progress);
        ntl_monitor_unlock(&world->progress);
        /* Not under the lock, or a host on this processor would wake only to wait for that. */
        ntl_monitor_wake_all(&world->progress);
    }
    return position - start;
}

static uint64_t serve_all(ntl_world *world)
{
    uint64_t units = 0;
    for (ntl_gateway *gateway = world->gateway; gateway; gateway = next_of(gateway)) {
        units += serve(gateway);
    }
    return units;
}

static bool has_work(ntl_world *world)
{
    for (const ntl_gateway *gateway = world->gateway; gateway; gateway = next_of(gateway)) {
        if (atomic_load(&gateway->published) != atomic_load(&gateway->done)) {
            return true;
        }
    }
    return atomic_load(&world->stopping);
}

static void linger(ntl_world *world)
{
    const ntl_gateway *main = world->gateway;
    world->lingerings++;
    for (int i = 0; i < PAUSES_BETWEEN_LOOKS; i++) {
        if (atomic_load_explicit(&main->host_state, memory_order_relaxed) != NTL_HOST_BUSY &&
            has_work(world)) {
            return;
        }
        ntl_thread_pause();
    }
}

/* A host may commit just as the worker goes to sleep, and neither see the other's store yet. So the
 * first wait is brief, and the worker looks again after it. */
static void sleep_until_needed(ntl_world *world)
{
    ntl_monitor_lock(&world->work);
    atomic_store(&world->unattended, true);
    for (bool settled = false; atomic_load(&world->unattended) && !has_work(world);) {
        if (settled) {
            ntl_monitor_wait(&world->work);
        } else {
            settled = ntl_monitor_wait_for(&world->work, 1);
        }
    }
    atomic_store(&world->unattended, false);
    ntl_monitor_unlock(&world->work);
}

void ntl_worker_wake(ntl_world *world)
{
    ntl_shares_processor(&world->host_processor, &world->worker_processor);
    ntl_monitor_lock(&world->work);
    atomic_store(&world->unattended, false);
    ntl_monitor_unlock(&world->work);
    ntl_monitor_wake_all(&world->work);
}

static void shut_down(ntl_world *world)
{
    if (world->action_hook) {
        world->action_hook->leave(world->action_hook);
    }
    ntl_shut_down(&world->context);
    ntl_extensions_close(world);
}

void *ntl_worker_run(void *argument)
{
    ntl_world *world = argument;
    begin_running(world, USABLE_STACK_BYTES);
    for (int looks = 0;;) {
        /* Read first: what was queued before the stop is then sure to be seen. */
        bool stopping = atomic_load_explicit(&world->stopping, memory_order_acquire);
        uint64_t units = serve_all(world);
        if (!units && stopping) {
            break;
        }
        looks = units ? 0 : looks + 1;
        bool is_in_the_way = ntl_shares_processor(&world->worker_processor, &world->host_processor);
        if (looks >= (is_in_the_way ? 1 : LOOKS_BEFORE_SLEEP)) {
            ntl_watchdog_dismiss(&world->watchdog);
            sleep_until_needed(world);
            ntl_watchdog_attend(&world->watchdog);
            looks = 0;
        } else if (units < WORTHWHILE_UNITS && !is_in_the_way) {
            linger(world);
        }
    }
    shut_down(world);
    return NULL;
}

void ntl_worker_run_inline(ntl_world *world, ntl_gateway *gateway)
{
    size_t stack_bytes = world->context.limits.stack_bytes;
    ntl_monitor_lock(&world->work);
    begin_running(world, stack_bytes ? stack_bytes : NTL_CALLER_STACK_BYTES);
    if (gateway) {
        while (serve(gateway)) {
        }
    } else {
        shut_down(world);
    }
    ntl_watchdog_dismiss(&world->watchdog);
    atomic_store_explicit(&world->runner, 0, memory_order_relaxed);
    ntl_monitor_unlock(&world->work);
}
