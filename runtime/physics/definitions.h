/* Finds the declarations of std/physics.ntl in a game's schema.
 *
 * The structs come from the reference header. Its ids and typed calls belong to the reference
 * schema, and mean nothing in a game's world: use these ids. */
#ifndef NTL_PHYSICS_DEFINITIONS_H
#define NTL_PHYSICS_DEFINITIONS_H

#include "ntl_physics_reference.h"

typedef struct ntl_physics_ids {
    ntl_id transform, world, body, box, circle, sensor, debug;
    ntl_id began, ended, push, fault, step;
} ntl_physics_ids;

/* The game's id for a component or message of the reference, or zero if its fields differ. */
ntl_id ntl_physics_find(const ntl_schema *schema, ntl_id reference);

/* Returns NULL, or the name of a declaration that is missing or differs. */
const char *ntl_physics_find_all(const ntl_schema *schema, ntl_physics_ids *ids);

#endif
