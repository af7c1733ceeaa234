/* Writes the Footing of a body. */
#ifndef NTL_PHYSICS_FOOTING_H
#define NTL_PHYSICS_FOOTING_H

#include "definitions.h"
#include "engine.h"

/* After a step of so many seconds. A body that is outside the engine stands on nothing. */
void ntl_footing_write(const ntl_engine *engine, const ntl_solid *solid, float seconds,
                       Std_Footing *footing);

#endif
