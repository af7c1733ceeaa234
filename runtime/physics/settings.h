/* Reading the PhysicsWorld component. */
#ifndef NTL_PHYSICS_SETTINGS_H
#define NTL_PHYSICS_SETTINGS_H

#include "space.h"

/* Takes the world's settings, or the defaults, into the space. If they are bad it keeps the old
 * ones, and returns false with their owner and the reason. */
bool ntl_settings_read(ntl_context *context, ntl_space *space, ntl_entity *owner,
                       Std_PhysicsFault *fault);

#endif
