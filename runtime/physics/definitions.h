/* Finds the declarations of std/physics.ntl, shapes.ntl and joints.ntl in a game's schema.
 *
 * The structs come from the reference header. Its ids and typed calls belong to the reference
 * schema, and mean nothing in a game's world: use these ids. */
#ifndef NTL_PHYSICS_DEFINITIONS_H
#define NTL_PHYSICS_DEFINITIONS_H

#include "ntl_physics_reference.h"

typedef struct ntl_physics_ids {
    ntl_id transform, world, body, box, circle, sensor, debug;
    ntl_id began, ended, push, fault, step;
    /* Zero in a game that does not include their file. */
    ntl_id polygon, capsule, chain, terrain, one_way, part, footing;
    ntl_id joints[4], joint_ended; /* by JointKind */
} ntl_physics_ids;

/* The game's id for a component or message of the reference, or zero unless it has all of the
 * reference's fields in their places. It may have more, so its size is the schema's to tell. */
ntl_id ntl_physics_find(const ntl_schema *schema, ntl_id reference);

/* Returns NULL, or the name of a declaration that is missing or differs. */
const char *ntl_physics_find_all(const ntl_schema *schema, ntl_physics_ids *ids);

/* The same ids, but with zero for each of those further components that no entity has now. Each
 * body then need not be asked for it. */
ntl_physics_ids ntl_physics_find_used(ntl_context *context, const ntl_physics_ids *ids);

/* Send or post `value`, which is the reference's struct, as the game's `message`. Fields that the
 * game has added get their defaults. To post only defaults, give NULL. */
ntl_status ntl_physics_send(ntl_context *context, ntl_entity entity, ntl_id message,
                            ntl_id reference, void *value);
ntl_timer ntl_physics_post(ntl_context *context, ntl_entity entity, ntl_id message,
                           ntl_id reference, void *value);

#endif
