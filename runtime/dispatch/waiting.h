/* Putting a handler aside, waking it and going on with it: see <ntl/body_waiting.h>. */
#ifndef NTL_DISPATCH_WAITING_H
#define NTL_DISPATCH_WAITING_H

#include "dispatch/context.h"
#include "storage/runs.h"

/* Runs the next stretch of a run that is due or woken, as an outermost delivery. */
void ntl_run_resume(ntl_context *context, ntl_waiting_run *run);

/* Follows an entity's pipe. Wakes the runs that have awaited the message since before the posts had
 * the serial `since`, which is that of the pipe's beginning. */
void ntl_runs_wake(ntl_context *context, ntl_entity entity, ntl_id message, const void *value,
                   bool has_passed, int64_t since);

/* The next value of the frame that was entered last. Past its end, one that is lost. */
static inline ntl_kept ntl_next_kept(ntl_runs *runs)
{
    return runs->next_value < runs->end_of_values ? *runs->next_value++
                                                  : (ntl_kept){.kind = NTL_KEPT_LOST};
}

/* Whether the innermost delivery is a later stretch of a run. */
static inline bool ntl_is_resumed(const ntl_context *context)
{
    return context->storage.runs && context->storage.runs->going && !context->head.delivery->outer;
}

/* Leaves the error for a kept value that the running code cannot take. */
NTL_COLD void ntl_refuse_kept(ntl_context *context);

/* The built-in Interrupted if the component handles it, or zero. */
ntl_id ntl_interruption_for(const ntl_schema *schema, ntl_id component);

/* Tells the components of the runs that a load has ended. */
void ntl_announce_interruptions(ntl_context *context);

#endif
