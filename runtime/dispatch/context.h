/* Everything that a world's worker owns. This layer knows nothing of Lua or of threads: those above
 * plug in through `hooks`. */
#ifndef NTL_DISPATCH_CONTEXT_H
#define NTL_DISPATCH_CONTEXT_H

#include "dispatch/parts.h"
#include "dispatch/values.h"
#include "storage/storage.h"

enum {
    NTL_MAX_NESTING = 1000,
    /* Up to this depth a delivery needs no look at the stack, and has room for its message. */
    NTL_USUAL_NESTING = 64
};

/* Where emitted messages go. */
typedef struct ntl_event_sink {
    void (*emit)(void *target, ntl_id message, const void *value, uint32_t size, uint64_t tick);
    void *target;
} ntl_event_sink;

/* Whose code runs while no handler does. */
typedef enum ntl_caller {
    NTL_CALLER_RUNTIME,
    NTL_CALLER_HOST, /* a host function */
    NTL_CALLER_LUA   /* a test or a library */
} ntl_caller;

/* See dispatch/budget.h. */
typedef struct ntl_budget {
    int64_t first_steps;     /* those of the first half */
    _Atomic uint64_t number; /* grows with each fresh budget */
    /* Each of these four is the number of the latest budget that got so far. */
    _Atomic uint64_t half_used; /* its time */
    _Atomic uint64_t used_up;
    uint64_t halved; /* was given the second half of its steps */
    uint64_t marked; /* has noted the next two */
    uint64_t changes_at_half;
    const ntl_handler *handler_at_half;
    ntl_caller caller;
    uintptr_t stack_floor; /* no delivery nests below this address */
    bool is_chain_cut;     /* the runaway is only a chain of deliveries that grew too deep */
    int64_t steps_at_cut;
} ntl_budget;

/* An error on its way out of compiled code. */
typedef struct ntl_unwinding {
    bool has_begun;
    bool has_value;  /* the heap holds it; otherwise it is the context's error */
    bool is_handled; /* by the function of an xpcall */
    bool is_resumed; /* the next line that it passes has it already */
    int64_t level;   /* how many more lines it passes before the one that it names */
    ntl_place origin;
    size_t line_count;
    ntl_place lines[1 + NTL_MOST_CALLERS];
} ntl_unwinding;

/* Room for a message at each level of nesting. */
typedef struct ntl_rooms {
    unsigned char *usual; /* one after another, up to NTL_USUAL_NESTING */
    unsigned char **deep; /* for each further level that has needed one */
    size_t size;
} ntl_rooms;

/* A call of ntl_context_run_as that is under way. */
typedef struct ntl_library_work {
    const struct ntl_library_work *outer;
    const ntl_delivery *delivery; /* of the handler that made it */
    const char *name;
} ntl_library_work;

/* What running handlers takes. */
typedef struct ntl_dispatch {
    bool settling;     /* the work that the outermost delivery left is being done */
    bool tearing_down; /* a dead entity's last handlers are running */
    bool shutting_down;
    bool replacing; /* a load is clearing the old entities away, which is not their death */
    bool may_have_stored_globals; /* anywhere in them, since the latest frame */

    /* A send that is nested less deep needs no second look. A trace makes it zero. */
    size_t quick_nesting;

    /* These four follow the schema. */
    bool *grown_globals; /* by offset in words: a global that grows may have changed */
    ntl_plain_sizes plain;
    ntl_rooms rooms;
    uint8_t *handler_states; /* by handler; see dispatch/runaways.h */

    /* The next two are read as one word. They lie apart from the flags above, since that read would
     * wait for a recent store to any of its bytes. */
    bool runaway;
    bool has_recovered;
    bool runaway_logged;
    bool has_runaways_to_review;
    uint32_t unpaid_looks;
    ntl_budget budget;
    uint64_t dropped_messages;

    /* The rest is empty between actions. */
    ntl_link undelayed;    /* the posts that wait for the outermost delivery to end */
    ntl_link due;          /* the timers that this tick has yet to fire */
    ntl_entity *destroyed; /* in the order of destruction */
    size_t destroyed_count;
    size_t destroyed_capacity;
    struct ntl_lifecycle_frame *lifecycle;
    struct ntl_pending_installs *pending_installs; /* NULL unless a tree is being spawned */
    struct ntl_clones *clones;                     /* NULL until an entity has been cloned */
    struct ntl_function_call *function_call;
    const struct ntl_library_work *library_work; /* the innermost, or NULL */
    ntl_entity *snapshots; /* of the children that compiled loops are visiting */
    size_t snapshot_count;
    size_t snapshot_capacity;
    ntl_scratch *answers; /* by nesting: what the latest message that C sent there points to */
    size_t answer_capacity;
    char runaway_reason[NTL_ERROR_BYTES];
} ntl_dispatch;

/* What replaces the functions of this layer while deliveries are traced. */
typedef struct ntl_trace {
    ntl_status (*send)(ntl_context *context, ntl_entity entity, ntl_id message, void *value);
    ntl_pipe_function *run_pipe; /* for a broadcast */
    ntl_handler_function *run_handler;
    void (*note_fault)(ntl_context *context, const ntl_log_entry *entry);
    void (*run_as_library)(ntl_context *context, void (*work)(ntl_context *, void *), void *data);
    void (*follow_reload)(ntl_context *context); /* once the context has another schema */
    ntl_pipe_function *run_router;               /* for a broadcast to a marked entity */
    bool is_forwarding;                          /* the next send is a forward */
    ntl_pipe_function *resume;                   /* for a later stretch of a run that waits */
    bool has_new_storage; /* a load has begun, after which posts have other numbers */
} ntl_trace;

/* What the layers above plug in. */
typedef struct ntl_hooks {
    /* Runs delivery->step->handler in the Lua VM. */
    ntl_handler_function *run_script;
    /* Runs a pipe of Tick whose handlers are all in the VM, and whose components are columns. */
    ntl_pipe_function *run_script_ticks;
    struct ntl_script *script;
    struct ntl_interrupter *interrupter; /* NULL unless the time is watched */
    /* NULL, or by handler: the code that was loaded for it while the world ran, if any. */
    const ntl_handler *const *loaded;
    ntl_event_sink event_sink;
    struct ntl_trace *trace; /* NULL unless deliveries are being traced */
    /* Stands between Lua and the `.function`s while a replay is recorded or played. */
    ntl_status (*intercept)(ntl_context *context, uint32_t function, const void *arguments,
                            void *result);
    void *interceptor;
} ntl_hooks;

/* The reports made so far, so that a handler that fails in every tick is logged once. */
typedef struct ntl_repeats {
    struct ntl_repeat *table;
    size_t capacity;
    size_t count;
} ntl_repeats;

typedef struct ntl_logging {
    ntl_logger logger;
    void (*print)(void *user, const char *line, size_t length);
    ntl_repeats repeats;
    uint64_t faults;
    uint64_t lost_events;
} ntl_logging;

struct ntl_context {
    ntl_context_head head;
    ntl_storage storage;
    const ntl_schema *schema;
    ntl_limits limits; /* with the defaults filled in */
    ntl_allocator allocator;
    void *user;
    ntl_hooks hooks;
    ntl_dispatch dispatch;
    ntl_logging log;
    char error[NTL_ERROR_BYTES];

    /* Hosts' threads write this, to name a new entity without asking the worker. */
    _Atomic uint64_t unused_slot;

    uint64_t revision; /* how many times the schema was replaced */
    /* The schema that the host's C is told of. It changes only with the declarations. A world holds
     * a reference to it, and one to `schema`. */
    const ntl_schema *shown;

    ntl_unwinding unwinding;
    ntl_parts parts[NTL_PARTS_OWNERS];
};

_Static_assert(offsetof(ntl_context, storage) == sizeof(ntl_context_head),
               "ntl_body_storage finds the storage just after the head");

static inline ntl_logger ntl_logger_of(const ntl_world_desc *desc)
{
    return (ntl_logger){desc->log, desc->log_user ? desc->log_user : desc->user};
}

/* Fills in a zeroed context from a valid descriptor. Release it whether or not this succeeds. */
bool ntl_context_open(ntl_context *context, const ntl_world_desc *desc);
void ntl_context_release(ntl_context *context);

/* Opens a second context with the settings of a running one, for the same schema or another. It has
 * no entity and no VM, and is no part of a world. Fill it with saved entities, but run no handler
 * in it; its failures leave their reasons in its own `error`. NULL if memory runs out. */
ntl_context *ntl_beside_open(const ntl_context *running, const ntl_schema *schema);

/* These two cannot fail, and are only for between actions. `beside` gets what the context had, and
 * is fit only to be closed. The first takes the storage, of the same schema. The second also takes
 * the schema, the globals and all else that follows the schema, and no handler counts as having run
 * away. Call ntl_script_take_over before it. */
void ntl_take_storage(ntl_context *context, ntl_context *beside);
void ntl_take_over(ntl_context *context, ntl_context *beside);

/* Close its VM first. Its schema must still be there. NULL is ignored. */
void ntl_beside_close(ntl_context *beside);

static inline size_t ntl_watched_blocks(const ntl_context *context)
{
    return (context->head.watched_bytes + NTL_GLOBALS_BLOCK_BYTES - 1) / NTL_GLOBALS_BLOCK_BYTES;
}

/* What runs a handler: its own function, the VM or the trace. */
static inline ntl_handler_function *ntl_runner_of(const ntl_context *context,
                                                  const ntl_handler *handler)
{
    if (context->hooks.trace) {
        return context->hooks.trace->run_handler;
    }
    return handler->function ? handler->function : context->hooks.run_script;
}

#endif
