/* From the shape components of std/shapes.ntl to figures that the engine can take. */
#ifndef NTL_PHYSICS_SHAPES_H
#define NTL_PHYSICS_SHAPES_H

#include "form.h"

/* Replaces `figures` with the entity's. False if memory runs out. */
bool ntl_figures_gather(const ntl_body_fields *fields, ntl_figures *figures);

/* Returns false, and says why in `fault`, if the engine cannot take one. */
bool ntl_figures_check(const ntl_figures *figures, bool dynamic, float units_per_meter,
                       Std_PhysicsFault *fault);

#endif
