/* The worker's side of a world: for native handlers, `.function`s and host functions.
 *
 * Thread: only inside the call that was given the context.
 * Ownership: a call copies what it is given. A pointer to a component stays valid until the
 * handler or host function returns, whatever it spawns, removes or destroys meanwhile.
 * Failures: a call that fails changes nothing and logs nothing; ntl_context_error says why. After
 * NTL_RUNAWAY, return. A call that returns a handle or a timer returns zero in place of a status.
 *
 * `size` is always the size of the struct, as a check. A NULL `value` is the message's default. */
#ifndef NTL_CONTEXT_H
#define NTL_CONTEXT_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The descriptor's user pointer. */
NTL_API void *ntl_context_user(const ntl_context *context);

/* The schema that the world was created with, until a reload changes a declaration. From then on it
 * is valid until the next reload. */
NTL_API const ntl_schema *ntl_context_schema(const ntl_context *context);

/* The world's clock, in seconds. */
NTL_API double ntl_context_now(const ntl_context *context);

/* The globals, to read and write. The next frame has to compare them all to find what changed. */
NTL_API void *ntl_context_globals(ntl_context *context);

/* The same for one or more of their bytes, and the frame compares only those. Write no others.
 * NULL if they do not lie within the globals. */
NTL_API void *ntl_context_globals_at(ntl_context *context, size_t offset, size_t size);

/* From the world's seeded generator, as math.random(): in [0, 1). */
NTL_API double ntl_context_random(ntl_context *context);

/* As math.random(low, high), with both ends. Returns `low` if `high` is less. */
NTL_API int64_t ntl_context_random_between(ntl_context *context, int64_t low, int64_t high);

/* Prints one line, as Lua's print does. */
NTL_API void ntl_context_print(ntl_context *context, const char *line, size_t length);

/* Why the latest call that failed did so. Valid until the next call. */
NTL_API const char *ntl_context_error(const ntl_context *context);

/* In a `.function`, raises an error in the Lua that called it, once it returns. Elsewhere, logs a
 * fault. It does not jump: return after it. */
NTL_API void ntl_context_fail(ntl_context *context, const char *format, ...) NTL_PRINTF(2, 3);

/* Spawns an entity, usable at once. Adds the named components that the prototype lacks. */
NTL_API ntl_entity ntl_context_spawn(ntl_context *context, ntl_id prototype,
                                     const ntl_initializer *initializers, size_t count);

/* The entity stops being alive now, and is torn down when the outermost delivery ends. NTL_GONE
 * if it was not alive. */
NTL_API ntl_status ntl_context_destroy(ntl_context *context, ntl_entity entity);

/* False from the moment of destruction. */
NTL_API bool ntl_context_alive(const ntl_context *context, ntl_entity entity);

/* False only after teardown: until then the components of a destroyed entity can be read. */
NTL_API bool ntl_context_exists(const ntl_context *context, ntl_entity entity);

/* Zero after teardown. */
NTL_API ntl_id ntl_context_prototype(const ntl_context *context, ntl_entity entity);

/* The flags of its prototype and its present components; zero after teardown. */
NTL_API ntl_families ntl_context_families(const ntl_context *context, ntl_entity entity);

/* The component, to read and write, or NULL. To an index of one of its fields, it counts as changed
 * until the running function returns. So do a native handler's `self` and a query's columns. */
NTL_API void *ntl_context_get(ntl_context *context, ntl_entity entity, ntl_id component);

/* The same, only to read. It counts as no change. */
NTL_API const void *ntl_context_peek(ntl_context *context, ntl_entity entity, ntl_id component);

/* Promises that the running function writes no more through the pointers that it has taken so far,
 * `self` apart. Their components then stop counting as changed. */
NTL_API void ntl_context_done_writing(ntl_context *context);

/* The entity's component at `index` in install order, or zero past the last. */
NTL_API ntl_id ntl_context_component_at(const ntl_context *context, ntl_entity entity,
                                        size_t index);

/* Adds the components that the entity lacks, with what they require, and sets the given fields;
 * then runs Installed. `added`, if not NULL, tells whether any was new. NTL_GONE if the entity is
 * not alive. */
NTL_API ntl_status ntl_context_add(ntl_context *context, ntl_entity entity,
                                   const ntl_initializer *initializers, size_t count, bool *added);

/* Runs Uninstalled and removes the component; or returns NTL_GONE, NTL_MISSING or NTL_REQUIRED. */
NTL_API ntl_status ntl_context_remove(ntl_context *context, ntl_entity entity, ntl_id component);

/* Delivers now and in place: afterwards `value` is as the pipe left it. Returns NTL_OK,
 * NTL_CANCELLED, NTL_GONE or a failure. Its fields that grow then point to copies, which last until
 * the caller's next send or its return. */
NTL_API ntl_status ntl_context_send(ntl_context *context, ntl_entity entity, ntl_id message,
                                    void *value, size_t size);

/* The same, and a cancel there cancels the running pipe too. Pass on the message being handled
 * with this, or send a copy. */
NTL_API ntl_status ntl_context_forward(ntl_context *context, ntl_entity entity, ntl_id message,
                                       void *value, size_t size);

/* The entity whose pipe is running, or zero outside any. In a handler with `.on` that is the one
 * to which it is joined, and in any other the handler's own. */
NTL_API ntl_entity ntl_context_receiver(const ntl_context *context);

/* Delivers now, a copy each, to every entity with any of `families`, or to all for zero. */
NTL_API ntl_status ntl_context_broadcast(ntl_context *context, ntl_families families,
                                         ntl_id message, const void *value, size_t size);

/* Delivers when the outermost delivery has ended. Zero too if the entity is not alive. */
NTL_API ntl_timer ntl_context_post(ntl_context *context, ntl_entity entity, ntl_id message,
                                   const void *value, size_t size);

/* Delivers in the first later tick that reaches the due time. Zero too if it is not alive. */
NTL_API ntl_timer ntl_context_delay(ntl_context *context, ntl_entity entity, ntl_id message,
                                    const void *value, size_t size, double seconds);

/* Takes back a post or a timer; false if it was not pending. */
NTL_API bool ntl_context_unpost(ntl_context *context, ntl_timer timer);

/* Hands a copy to the host. Succeeds even if the host's queue is full. */
NTL_API ntl_status ntl_context_emit(ntl_context *context, ntl_id message, const void *value,
                                    size_t size);

/* No later handler of the innermost pipe runs. Does nothing outside a pipe, or in that of a
 * built-in message other than Tick. */
NTL_API void ntl_context_cancel(ntl_context *context);

/* Makes `entity` the last child of `parent`. `name` may be NULL. NTL_INVALID for a cycle or a name
 * that is taken; NTL_GONE if either is torn down, or the parent's children already are. */
NTL_API ntl_status ntl_context_attach(ntl_context *context, ntl_entity entity, ntl_entity parent,
                                      const char *name);

/* Takes the entity from its parent; false if it had none. */
NTL_API bool ntl_context_detach(ntl_context *context, ntl_entity entity);

/* These four return zero if there is none. A destroyed child counts until its teardown. */
NTL_API ntl_entity ntl_context_parent(const ntl_context *context, ntl_entity entity);
NTL_API ntl_entity ntl_context_child(const ntl_context *context, ntl_entity entity,
                                     const char *name);
NTL_API ntl_entity ntl_context_first_child(const ntl_context *context, ntl_entity entity);
NTL_API ntl_entity ntl_context_next_sibling(const ntl_context *context, ntl_entity entity);

/* Its name as a child, or NULL. Valid until it is attached, detached or torn down. */
NTL_API const char *ntl_context_name(const ntl_context *context, ntl_entity entity);

enum {
    NTL_MAX_QUERY_COMPONENTS = 16
};

/* Visits the live entities that have some components, one by one or in runs of adjacent rows:
 *
 *     ntl_query query;
 *     ntl_query_begin(&query, context, (ntl_id[]){Game_Health_id}, 1);
 *     while (ntl_query_next_run(&query)) {
 *         Game_Health *health = query.columns[0];
 *         for (size_t i = 0; i < query.count; i++) { ... }
 *     }
 *
 * Entities spawned meanwhile are not visited. A query holds nothing, so it can be left at any
 * point; it is void once the handler or host function returns. */
typedef struct ntl_query {
    size_t count;
    void *columns[NTL_MAX_QUERY_COMPONENTS];

    /* The rest is private. */
    ntl_context *context;
    ntl_id components[NTL_MAX_QUERY_COMPONENTS];
    uint32_t component_count;
    uint32_t pool;
    uint32_t row;
    uint32_t end;
    bool regular_rows_match;
    bool has_single_rows;
    uint32_t rank;
    uint64_t visit;
    const uint32_t *run_slots;
    const struct ntl_selector *selectors; /* NULL if `components` are all that it asks for */
    uint64_t selector_count;
    uint64_t reserved[2];
} ntl_query;

/* With no components it visits every entity. After a failure it visits none. */
NTL_API ntl_status ntl_query_begin(ntl_query *query, ntl_context *context, const ntl_id *components,
                                   size_t count);

/* Moves to the next entity, as a run of one, and returns it; or returns zero. */
NTL_API ntl_entity ntl_query_next(ntl_query *query);

/* Moves to the next run. Its rows matched when it began; what the caller then does to them is not
 * checked again. */
NTL_API bool ntl_query_next_run(ntl_query *query);

/* The same for columns that are only read, which then count as no change. Step through them by the
 * sizes of the schema's types: a reload or a mod may have enlarged them. */
NTL_API bool ntl_query_read_run(ntl_query *query);

/* The entity of a row of the current run, or zero past its end. */
NTL_API ntl_entity ntl_query_entity(const ntl_query *query, size_t row);

#ifdef __cplusplus
}
#endif

#endif
