/* Writes the Footing of a body. */
#ifndef NTL_PHYSICS_FOOTING_H
#define NTL_PHYSICS_FOOTING_H

#include "form.h"

/* After a step of so many seconds, while the body's fields still hold its velocity from before.
 * A body that is outside the engine stands on nothing. If this moves it, the engine must settle. */
void ntl_footing_write(ntl_context *context, ntl_engine *engine, ntl_solid *solid,
                       const ntl_body_fields *fields, float seconds, float units_per_meter);

#endif
