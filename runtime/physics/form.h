/* From an entity's components to what the engine takes. */
#ifndef NTL_PHYSICS_FORM_H
#define NTL_PHYSICS_FORM_H

#include "definitions.h"
#include "engine.h"

/* An entity's components, until the running handler returns. All but the first two may be NULL. */
typedef struct ntl_body_fields {
    Std_Transform *transform;
    Std_RigidBody *body;
    const Std_BoxShape *box;
    const Std_CircleShape *circle;
    const Std_PolygonShape *polygon;
    const Std_CapsuleShape *capsule;
    const Std_ChainShape *chain;
    const Std_TerrainShape *terrain;
    const Std_OneWay *one_way;
    const Std_BodyPart *part;
    Std_Footing *footing;
    bool sensor;
    ntl_families families;
} ntl_body_fields;

/* False if the entity is not alive, or has no body. */
bool ntl_body_fields_get(ntl_context *context, const ntl_physics_ids *ids, ntl_entity entity,
                         ntl_body_fields *fields);

/* These return false, and say why in `fault`, if the engine cannot take a field. The first checks
 * only what a part needs too. Neither checks figures. */
bool ntl_form_check(const ntl_body_fields *fields, float units_per_meter, Std_PhysicsFault *fault);
bool ntl_body_fields_check(const ntl_body_fields *fields, float units_per_meter,
                           Std_PhysicsFault *fault);

/* As a whole body's, even if it is a part. */
ntl_form ntl_form_of(const ntl_body_fields *fields);

/* The filter is the families, those that it ignores, and the group. The matter is all the rest. */
bool ntl_form_same_filter(const ntl_form *a, const ntl_form *b);
bool ntl_form_same_matter(const ntl_form *a, const ntl_form *b);

/* Whether good fields could have given it. */
bool ntl_form_is_sound(const ntl_form *form, float units_per_meter);

ntl_motion ntl_motion_of(const ntl_body_fields *fields);
ntl_drive ntl_drive_of(const Std_RigidBody *body);

#endif
