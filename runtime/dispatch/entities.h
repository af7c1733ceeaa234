/* An entity's life: spawning, destruction and teardown. */
#ifndef NTL_DISPATCH_ENTITIES_H
#define NTL_DISPATCH_ENTITIES_H

#include "dispatch/context.h"

/* ntl_body_spawn under a handle that the host already holds, which a failure makes stale. */
ntl_status ntl_spawn_as(ntl_context *context, ntl_entity entity, ntl_id prototype,
                        const ntl_initializer *initializers, size_t count);

/* Makes an entity with its prototype's values, but without its children, and runs no handler. */
ntl_status ntl_make_entity(ntl_context *context, ntl_id prototype, ntl_entity *entity);

/* The same under a handle whose slot exists and is reserved. A failure makes it stale. */
ntl_status ntl_make_entity_as(ntl_context *context, ntl_id prototype, ntl_entity entity);

/* Takes back the newest entity of ntl_make_entity, which no handler may have seen. */
void ntl_unmake_entity(ntl_context *context, ntl_entity entity);

/* Destroys the entity if need be, runs its last handlers and its children's, and frees them all.
 * Rows move, so no handler may be running. Harmless if it is torn down already. */
void ntl_tear_down(ntl_context *context, ntl_entity entity);

#endif
