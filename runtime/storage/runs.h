/* The records of the runs that wait. One that waits for a time is in the timers' schedule, and one
 * that a message has woken is among the posts. */
#ifndef NTL_STORAGE_RUNS_H
#define NTL_STORAGE_RUNS_H

#include "storage/kept.h"
#include "storage/storage.h"

typedef enum ntl_run_phase {
    NTL_RUN_WAITING,
    NTL_RUN_WOKEN,
    NTL_RUN_GOING, /* a later stretch of it is running */
    NTL_RUN_ENDED  /* meanwhile, so that it is in no list */
} ntl_run_phase;

/* It begins as an ntl_pending does, so that what looks ahead among timers can read either. */
typedef struct ntl_waiting_run {
    ntl_waiter waiter;
    void *reply; /* once it is woken: an owned copy of the message */
    uint32_t handler;
    ntl_id awaited;
    ntl_entity entity;
    /* The entity's list of them. Of those that await, the latest to begin is first. */
    struct ntl_waiting_run **link;
    struct ntl_waiting_run *next;
    ntl_id no_message; /* zero, which tells it from a post */
    uint32_t stack_count;
    uint32_t object_count;
    uint32_t data_size;
    uint8_t phase;
    uint8_t size_class;
    bool is_timed;
    bool has_passed;  /* no handler cancelled the reply */
    ntl_kept stack[]; /* and then the objects and the data */
} ntl_waiting_run;

enum {
    NTL_RUN_CLASSES = 40
};

/* A state that is being gathered. */
typedef struct ntl_keeping {
    ntl_kept_state state;
    size_t stack_capacity;
    size_t object_capacity;
    size_t data_capacity;
    uint32_t *numbers; /* a hash table of the objects by their sources, counted from one */
    size_t number_capacity;
    size_t number_count; /* how much of it is in use: zero or a power of two */
    size_t filled;       /* the objects before this have their entries */
    ntl_status failure;
    /* For a reference of compiled code, which does not know its entity. */
    bool (*is_in_temporary)(const ntl_context *context, const void *address);
    ntl_entity latest_found; /* by a search of the whole world */
    uint64_t world_searches;
} ntl_keeping;

typedef struct ntl_interruption {
    ntl_entity entity;
    ntl_id component;
} ntl_interruption;

typedef struct ntl_runs {
    /* The wait that is beginning. */
    const ntl_delivery *suspending; /* or NULL */
    ntl_id awaited;
    bool is_timed;
    double seconds;
    ntl_keeping keeping;

    /* The run that goes on. Only an outermost delivery is one. */
    ntl_waiting_run *going;
    ntl_kept *heading; /* of the next frame to be entered, or NULL */
    const ntl_kept *next_value;
    const ntl_kept *end_of_values;
    bool has_made_objects;

    size_t count;
    uint64_t bytes;
    ntl_pages by_slot; /* the entity's first */
    ntl_slab slabs[NTL_RUN_CLASSES];
    void *no_message; /* zeros, as the `msg` of a later stretch, which restores its own */
    size_t no_message_size;
    uint32_t *no_places; /* those of shape zero: see ntl_restored_entity */

    /* The runs that a load has ended, until their components are told. */
    ntl_interruption *interruptions;
    size_t interruption_count;
    size_t interruption_capacity;
} ntl_runs;

_Static_assert(offsetof(ntl_waiting_run, no_message) == offsetof(ntl_pending, message) &&
                   offsetof(ntl_waiting_run, entity) == offsetof(ntl_pending, entity),
               "a run can stand among posts");

static inline bool ntl_is_run(const void *waiter)
{
    ntl_id message;
    memcpy(&message, (const char *)waiter + offsetof(ntl_pending, message), sizeof message);
    return !message;
}

static inline ntl_kept_state ntl_state_of(const ntl_waiting_run *run)
{
    ntl_kept *stack = (ntl_kept *)run->stack;
    ntl_kept_object *objects = (ntl_kept_object *)(void *)(stack + run->stack_count);
    return (ntl_kept_state){stack,
                            objects,
                            (unsigned char *)(objects + run->object_count),
                            run->stack_count,
                            run->object_count,
                            run->data_size};
}

static inline size_t ntl_run_bytes(size_t stack_count, size_t object_count, size_t data_size)
{
    return sizeof(ntl_waiting_run) + stack_count * sizeof(ntl_kept) +
           object_count * sizeof(ntl_kept_object) + data_size;
}

static inline size_t ntl_bytes_of_run(const ntl_waiting_run *run)
{
    return ntl_run_bytes(run->stack_count, run->object_count, run->data_size);
}

/* NULL if it has none, or is not alive. */
static inline ntl_waiting_run *ntl_first_run(const ntl_context *context, ntl_entity entity)
{
    const ntl_runs *runs = ntl_storage_of(context)->runs;
    return runs && ntl_body_alive(context, entity) &&
                   ntl_pages_has(&runs->by_slot, (uint32_t)entity)
               ? *(ntl_waiting_run **)ntl_pages_at(&runs->by_slot, (uint32_t)entity,
                                                   sizeof(ntl_waiting_run *))
               : NULL;
}

/* Compiled code does not check the handles that it holds, so one of an entity that has gone must
 * not lead to a slot that is in use. It gets slot zero, whose shape has no component. */
static inline ntl_entity ntl_restored_entity(const ntl_context *context, ntl_entity entity)
{
    if (!NTL_UNLIKELY(!ntl_body_slot(context, entity)) || !(uint32_t)entity) {
        return entity;
    }
    uint32_t number = (uint32_t)entity * UINT32_C(0x9E3779B1) + (uint32_t)(entity >> 32);
    return (ntl_entity)(number ? number : 1) << 32;
}

/* A table's entry goes with the entity that is its key, as a map's does. */
static inline bool ntl_is_gone_key(const ntl_context *context, ntl_kept key)
{
    return key.kind == NTL_ENTITY && !ntl_body_slot(context, (ntl_entity)key.as.integer);
}

/* The first does nothing unless the schema has waits. */
bool ntl_runs_open(ntl_context *context);
bool ntl_runs_create(ntl_context *context);
void ntl_runs_release(ntl_context *context);

/* Makes a run that is in its entity's list and no other, with the state that has been gathered,
 * whose owned values it takes. NULL if memory runs out. */
ntl_waiting_run *ntl_run_create(ntl_context *context, ntl_entity entity, uint32_t handler);

/* Starts its wait. It counts as posted now. False if memory runs out, and then it has ended. */
bool ntl_run_begin_wait(ntl_context *context, ntl_waiting_run *run, ntl_id awaited, bool is_timed,
                        double due);

/* Takes a run that waits or is woken out of the schedule or the posts. */
void ntl_run_unschedule(ntl_context *context, ntl_waiting_run *run);

/* Gives it a copy of the message. */
ntl_status ntl_run_take_reply(ntl_context *context, ntl_waiting_run *run, const void *message);
void ntl_run_drop_reply(ntl_context *context, ntl_waiting_run *run);

/* One that is going is only marked, and freed by a second call when its stretch is over. */
void ntl_run_end(ntl_context *context, ntl_waiting_run *run);

/* Ends the runs in a slot: those of one component's handlers, or for zero all. */
void ntl_runs_end_of(ntl_context *context, uint32_t slot, ntl_id component);

bool ntl_component_waits(const ntl_schema *schema, ntl_id component);

/* Frees the owned values among a state's objects. */
void ntl_kept_release(ntl_context *context, const ntl_kept_state *state);

static inline uint32_t ntl_run_class_of(size_t bytes)
{
    return bytes <= 512 ? (uint32_t)(bytes + 31) / 32
                        : (uint32_t)(71 - __builtin_clzll((uint64_t)bytes - 1));
}

#endif
