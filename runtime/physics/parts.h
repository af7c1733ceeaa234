/* Entities with BodyPart, whose shapes belong to the body of an ancestor. */
#ifndef NTL_PHYSICS_PARTS_H
#define NTL_PHYSICS_PARTS_H

#include "space.h"

/* As ntl_space_update, once all whole bodies are up to date. It also writes the Transform. */
bool ntl_body_part_update(ntl_context *context, ntl_space *space, ntl_space_body *part,
                          Std_PhysicsFault *fault);

#endif
