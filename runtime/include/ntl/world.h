/* Creating and destroying worlds. A process may hold many; they share nothing. */
#ifndef NTL_WORLD_H
#define NTL_WORLD_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ntl_threading {
    NTL_THREADED, /* actions run on a worker thread */
    NTL_INLINE    /* an action runs on the caller's thread before the call returns */
} ntl_threading;

/* Works like realloc, and like free when `new_size` is zero. `old_size` is exact, and zero for a
 * NULL block. The worker and the threads that use gateways may call it at the same time. */
typedef struct ntl_allocator {
    void *(*reallocate)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} ntl_allocator;

typedef enum ntl_log_level {
    NTL_LOG_NOTE,    /* how often a report was repeated */
    NTL_LOG_WARNING, /* an action did nothing */
    NTL_LOG_ERROR,   /* a call or an action was refused */
    NTL_LOG_FAULT    /* a handler or a test failed */
} ntl_log_level;

/* Valid only during the callback. What does not apply is NULL or zero. */
typedef struct ntl_log_entry {
    ntl_log_level level;
    const char *summary; /* all of the below but the traceback, as one line without a newline */
    const char *text;
    const char *file;
    uint32_t line;
    const char *component;
    const char *message;
    const char *prototype;
    ntl_entity entity;
    /* The calls and then the sends that led to a fault, innermost first: indented lines, each with
     * its newline, to print after the summary. NULL if there were none. */
    const char *traceback;
} ntl_log_entry;

/* Zero means the default. */
typedef struct ntl_limits {
    /* Steps in one action; no limit. A loop iteration or a call of a Lua function is one step, or
     * more if it is long, and a delivery, post or spawn that a handler makes is four. Counting them
     * slows down the Lua VM. */
    uint64_t steps;
    size_t lua_bytes;     /* the Lua heap; 256 MiB */
    size_t event_bytes;   /* events that the host has yet to poll; 64 MiB */
    size_t gateway_bytes; /* each gateway's queue; 1 MiB */
    size_t post_bytes;    /* posts and timers that are pending; 512 MiB */
    uint32_t entities;    /* entities at once; 16,777,216 */
    /* How much of its caller's stack an inline world's handlers may use; 4 MiB. On a
     * thread with a small stack, give half of it. */
    uint32_t stack_bytes;
    /* The processor time of one action; 5, or no limit if `steps` is set. INFINITY is no limit.
     * With a limit, even an inline world has a thread that watches the time. */
    double seconds;
    uint64_t field_bytes;   /* all that fields which grow point to; 1 GiB */
    uint64_t waiting_bytes; /* the runs of handlers that wait; 512 MiB */
    uint64_t reserved[5];
} ntl_limits;

/* Zero means the default, so start from a zeroed one. */
typedef struct ntl_world_desc {
    const ntl_schema *schema; /* required; must outlive the world */
    uint64_t seed;
    ntl_threading threading;
    ntl_allocator allocator; /* default: the C library's */
    /* Called on the worker, and on a caller's thread when its call is refused, perhaps at the same
     * time. Must not call into the world. Default: lines on stderr. */
    void (*log)(void *user, const ntl_log_entry *entry);
    /* Gets each line that Lua prints, without its newline, on the worker. Default: stdout. */
    void (*print)(void *user, const char *line, size_t length);
    void *user; /* for log, print and ntl_context_user */
    ntl_limits limits;
    void *log_user; /* for log, in place of `user` */
    /* Room for later releases, so that the size never changes. Must be zero. */
    uint64_t reserved[15];
} ntl_world_desc;

/* Any thread. Copies `desc`, runs the schema's libraries and starts the worker. Returns NULL, and
 * logs why, if the descriptor is invalid, the schema is from another release of ntlc, a library
 * fails, or memory or threads run out. */
NTL_API ntl_world *ntl_world_create(const ntl_world_desc *desc);

/* Any thread but the worker, once no other thread uses the world. Runs what is queued, destroys
 * every entity, joins the worker and frees the world with its gateways, events and frames. NULL is
 * ignored. From inside a handler it logs an error and does nothing. */
NTL_API void ntl_world_destroy(ntl_world *world);

/* Any thread. The main gateway, which the world owns: the only one with events and frames. */
NTL_API ntl_gateway *ntl_world_gateway(ntl_world *world);

/* Any thread. The schema that the world was created with. */
NTL_API const ntl_schema *ntl_world_schema(const ntl_world *world);

/* Any thread but the worker. Opens a further gateway, for another thread's actions. Returns NULL
 * if memory runs out. */
NTL_API ntl_gateway *ntl_gateway_open(ntl_world *world);

/* The gateway's thread. Waits for its actions, then gives it up. NULL and the main gateway are
 * ignored. */
NTL_API void ntl_gateway_close(ntl_gateway *gateway);

#ifdef __cplusplus
}
#endif

#endif
