/* The runs of handlers that wait, for a game's C and for inspectors: see docs/waiting.md.
 *
 * Thread and ownership are as in <ntl/context.h>. From a host's thread, use them in a function that
 * ntl_run runs. */
#ifndef NTL_WAITING_H
#define NTL_WAITING_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Its strings are good until the next reload. */
typedef struct ntl_run_info {
    ntl_id component;
    ntl_id message; /* that began it */
    ntl_id awaited; /* zero in a `wait` */
    uint32_t depth; /* how many functions are under way, the handler included */
    double due;     /* the clock's time at which it goes on anyway, or INFINITY */
    /* The `wait` or `await` itself, and the handler's own line that leads to it. */
    const char *file;
    const char *handler_file;
    uint32_t line;
    uint32_t handler_line;
    uint64_t reserved[4];
} ntl_run_info;

/* Returns how many runs of the entity's handlers are waiting, and describes as many as there is
 * room for, from the one that has waited longest. `runs` may be NULL if `capacity` is zero. */
NTL_API size_t ntl_context_runs(const ntl_context *context, ntl_entity entity, ntl_run_info *runs,
                                size_t capacity);

/* How many runs are waiting in the whole world. */
NTL_API size_t ntl_context_run_count(const ntl_context *context);

/* As `e:stop(Message)`: ends the waiting runs of the entity's handlers for that message, or for
 * zero all of them. Returns how many there were. */
NTL_API size_t ntl_context_stop(ntl_context *context, ntl_entity entity, ntl_id message);

#ifdef __cplusplus
}
#endif

#endif
