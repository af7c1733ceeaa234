/* The slow route of storage/routing.h, which runs an entity's own pipe merged with the handlers
 * that are joined to it. */
#ifndef NTL_DISPATCH_ROUTED_H
#define NTL_DISPATCH_ROUTED_H

#include "dispatch/context.h"

/* Every delivery of a slow message to a marked entity comes through these two, once it is paid for.
 * The entity is alive, and need not be marked. The second is the `run` of a router. */
ntl_status ntl_deliver_routed(ntl_context *context, ntl_entity entity, uint32_t route,
                              void *message);
ntl_pipe_function ntl_run_router;

/* The `run` of the last step of a list. */
ntl_joined_function ntl_run_own_pipe;

/* Tells an entity, and those that are joined to it, that its teardown begins. */
void ntl_announce_destroyed(ntl_context *context, ntl_entity entity);

/* Whether a delivery to the live entity would now run any handler. */
bool ntl_is_handled(ntl_context *context, ntl_entity entity, uint32_t route);

/* Sets the marks that are missing. If memory runs out, the action runs away and this is false. */
bool ntl_update_marks(ntl_context *context);

#endif
