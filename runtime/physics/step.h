/* Steps the world once in each tick, between the `impl` and `post` waves.
 *
 * There is no handler for the world as a whole. So the first body that gets Tick posts itself
 * PhysicsStep, and posts are delivered when the wave is over. That body is the carrier. */
#ifndef NTL_PHYSICS_STEP_H
#define NTL_PHYSICS_STEP_H

#include "space.h"

/* For each body's Tick. */
void ntl_step_ask(ntl_context *context, ntl_space *space, ntl_entity entity, float seconds);

/* For each body that has left: finds another carrier if it was the one. */
void ntl_step_hand_over(ntl_context *context, ntl_space *space, ntl_entity entity);

/* For PhysicsStep. */
void ntl_step_run(ntl_context *context, ntl_space *space, ntl_entity entity);

#endif
