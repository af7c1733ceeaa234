/* The host's side of a world: actions go in, events and frames come out.
 *
 * Thread: one at a time for each gateway, and never from inside a handler or host function of the
 * same world, which gets NTL_WRONG_THREAD.
 * Ownership: a call copies what it is given, and keeps no pointer.
 * Failures: a wrong id, size or value gives NTL_INVALID at once, and a line in the log. What goes
 * wrong only when the action runs is logged; a message to an entity that is gone is just counted.
 * A call that returns a handle or a timer returns zero in place of a status.
 * Waiting: any call waits while the gateway is full. Those marked "waits" also wait until all of
 * the gateway's actions so far have run.
 *
 * `size` is always the size of the struct, as a check. A NULL `value` is the message's default. */
#ifndef NTL_GATEWAY_H
#define NTL_GATEWAY_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The reason for this gateway's latest refusal, as the log has it. Valid until the next call; never
 * NULL. */
NTL_API const char *ntl_gateway_error(const ntl_gateway *gateway);

/* Returns the new entity's handle at once. Another gateway's actions may overtake this one, so
 * flush before giving the handle to another thread. */
NTL_API ntl_entity ntl_spawn(ntl_gateway *gateway, ntl_id prototype);

/* The same, with values that are set before Installed runs. Adds the components that the prototype
 * lacks. */
NTL_API ntl_entity ntl_spawn_with(ntl_gateway *gateway, ntl_id prototype,
                                  const ntl_initializer *initializers, size_t count);

/* Destroys the entity and its children. Harmless if it is gone. */
NTL_API ntl_status ntl_destroy(ntl_gateway *gateway, ntl_entity entity);

/* Adds the components that the entity lacks, with what they require, and sets the given fields. */
NTL_API ntl_status ntl_add(ntl_gateway *gateway, ntl_entity entity,
                           const ntl_initializer *initializers, size_t count);

/* Sets the given fields. Sets none if the entity lacks one of the components. */
NTL_API ntl_status ntl_set(ntl_gateway *gateway, ntl_entity entity,
                           const ntl_initializer *initializers, size_t count);

/* Removes a component, unless another requires it. */
NTL_API ntl_status ntl_remove(ntl_gateway *gateway, ntl_entity entity, ntl_id component);

/* Makes `entity` the last child of `parent`. `name` may be NULL. */
NTL_API ntl_status ntl_attach(ntl_gateway *gateway, ntl_entity entity, ntl_entity parent,
                              const char *name);

/* Takes `entity` from its parent, if it has one. */
NTL_API ntl_status ntl_detach(ntl_gateway *gateway, ntl_entity entity);

/* Delivers a message to one entity. */
NTL_API ntl_status ntl_send(ntl_gateway *gateway, ntl_entity entity, ntl_id message,
                            const void *value, size_t size);

/* Delivers a copy to each entity with any of `families`, or to every entity for zero. */
NTL_API ntl_status ntl_broadcast(ntl_gateway *gateway, ntl_families families, ntl_id message,
                                 const void *value, size_t size);

/* Posts without a delay. No delivery is under way between actions, so this delivers as ntl_send
 * does. */
NTL_API ntl_status ntl_post(ntl_gateway *gateway, ntl_entity entity, ntl_id message,
                            const void *value, size_t size);

/* Posts with a delay, zero or more: the first tick that reaches the due time delivers it. */
NTL_API ntl_timer ntl_delay(ntl_gateway *gateway, ntl_entity entity, ntl_id message,
                            const void *value, size_t size, double seconds);

/* Takes back a timer. Harmless if it has fired. */
NTL_API ntl_status ntl_unpost(ntl_gateway *gateway, ntl_timer timer);

/* Sets the field of the globals with that index. For a string, `value` and `size` are its bytes,
 * without a terminator; for a list, its items. */
NTL_API ntl_status ntl_set_global(ntl_gateway *gateway, uint32_t field, const void *value,
                                  size_t size);

/* Advances the clock by zero or more seconds, fires the timers that are due, sends Tick, and
 * publishes the frame. */
NTL_API ntl_status ntl_tick(ntl_gateway *gateway, double seconds);

/* Publishes a frame without a tick, so that a paused game can show what its messages have changed.
 * The frame has the number and the time of the last. */
NTL_API ntl_status ntl_publish_frame(ntl_gateway *gateway);

/* Runs on the worker, with all the powers of a handler: see <ntl/context.h>. What it destroys is
 * torn down, and what it posts is delivered, when it returns. */
typedef void ntl_host_function(ntl_context *context, void *data);

/* Runs `function` on a copy of `data`, aligned for any type; on NULL if `size` is zero. */
NTL_API ntl_status ntl_run(ntl_gateway *gateway, ntl_host_function *function, const void *data,
                           size_t size);

/* Waits. Runs `function` on `data` itself, so it can hand back results. */
NTL_API ntl_status ntl_call(ntl_gateway *gateway, ntl_host_function *function, void *data);

/* ntl_run for a function that changes nothing, which a recording can then pass over. */
NTL_API ntl_status ntl_observe(ntl_gateway *gateway, ntl_host_function *function, const void *data,
                               size_t size);

/* Waits. ntl_call for a function that changes nothing, which a recording can then pass over. */
NTL_API ntl_status ntl_inspect(ntl_gateway *gateway, ntl_host_function *function, void *data);

/* Waits, and does nothing else. */
NTL_API ntl_status ntl_flush(ntl_gateway *gateway);

/* Waits. Copies a component to `value`, or returns NTL_GONE or NTL_MISSING. What its fields that
 * grow point to is valid until this gateway's next ntl_read or ntl_read_globals. */
NTL_API ntl_status ntl_read(ntl_gateway *gateway, ntl_entity entity, ntl_id component, void *value,
                            size_t size);

/* Waits. Copies the globals to `value`, likewise. */
NTL_API ntl_status ntl_read_globals(ntl_gateway *gateway, void *value, size_t size);

/* Waits. Stores the entity's prototype, or returns NTL_GONE. */
NTL_API ntl_status ntl_read_prototype(ntl_gateway *gateway, ntl_entity entity, ntl_id *prototype);

/* Waits. Whether the entity exists; false too if the call is refused. */
NTL_API bool ntl_alive(ntl_gateway *gateway, ntl_entity entity);

/* Waits. Stores the first `capacity` entities in visiting order, and in `count` how many exist. */
NTL_API ntl_status ntl_list_entities(ntl_gateway *gateway, ntl_entity *entities, size_t capacity,
                                     size_t *count);

/* Waits. Likewise for an entity's components, in install order; or returns NTL_GONE. */
NTL_API ntl_status ntl_list_components(ntl_gateway *gateway, ntl_entity entity, ntl_id *components,
                                       size_t capacity, size_t *count);

typedef struct ntl_counters {
    uint64_t entities; /* now */
    uint64_t timers;   /* now */
    uint64_t ticks;
    uint64_t dropped_messages; /* to entities that were gone */
    uint64_t faults;           /* repeats too */
    uint64_t lost_events;      /* past limits.event_bytes */
    uint64_t lua_bytes;        /* now */
    uint64_t pools;            /* prototypes that have an entity now */
    uint64_t pool_bytes;       /* that all pools hold, in use or not */
    uint64_t gateway_bytes;    /* of actions that were waiting in this gateway at the call */
    uint64_t gateway_peak;     /* the most bytes that the worker has found waiting in any */
    uint64_t field_bytes;      /* now, of the memory that fields which grow point to */
    uint64_t reserved[4];
} ntl_counters;

/* Waits. Fills in all of `counters`. */
NTL_API ntl_status ntl_read_counters(ntl_gateway *gateway, ntl_counters *counters);

/* A message that a handler emitted, or a notice that `lost` events did not fit at this point. */
typedef struct ntl_event {
    const ntl_schema *schema; /* that it was emitted under; valid until the next ntl_poll */
    ntl_id message;           /* zero in a notice */
    uint32_t size;
    const void *value; /* valid until the next ntl_poll, with all that it points to */
    uint64_t tick;     /* how many ticks had begun when it was emitted */
    uint64_t lost;
    uint64_t reserved[3];
} ntl_event;

/* The main gateway only; never waits. Takes the oldest event, or returns false. */
NTL_API bool ntl_poll(ntl_gateway *gateway, ntl_event *event);

typedef struct ntl_frame_view {
    const void *rows; /* in visiting order */
    size_t count;
} ntl_frame_view;

/* The views and globals as one tick left them. */
typedef struct ntl_frame {
    const ntl_schema *schema;
    uint64_t number; /* ticks so far; frame zero has empty views and the default globals */
    double time;
    const void *globals;
    const ntl_frame_view *views; /* as in schema->views */
} ntl_frame;

/* The main gateway only, else NULL; never waits. The newest finished frame, which stays as it is
 * until the next call, with all that it points to. */
NTL_API const ntl_frame *ntl_latest_frame(ntl_gateway *gateway);

#ifdef __cplusplus
}
#endif

#endif
