/* How a body's mass lies. It is spread evenly over its shapes and those of its parts. */
#ifndef NTL_PHYSICS_MASS_H
#define NTL_PHYSICS_MASS_H

#include "engine.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ntl_mass {
    ntl_vec2 center; /* in the body's axes */
    float inertia;   /* about the center */
} ntl_mass;

/* Of a dynamic body. `parts` is the first of its parts, or NULL. */
ntl_mass ntl_mass_of(const ntl_form *form, const ntl_figures *figures, const ntl_solid *parts);

#ifdef __cplusplus
}
#endif

#endif
