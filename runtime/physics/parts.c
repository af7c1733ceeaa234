#include "parts.h"

#include "ranges.h"

#include <float.h>
#include <math.h>

/* Goes up through parents that are parts too, and adds up their places in `form`. */
static ntl_space_body *find_host(ntl_context *context, const ntl_space *space, ntl_space_body *body,
                                 ntl_form *form)
{
    const double whole_turn = 6.283185307179586;
    while (body && body->alive && body->fields.part) {
        const Std_BodyPart *place = body->fields.part;
        form->offset = ntl_vec2_add(place->Offset, ntl_vec2_rotated(form->offset, place->Angle));
        form->angle += place->Angle;
        if (fabsf(form->angle) > whole_turn) {
            form->angle = (float)remainder(form->angle, whole_turn);
        }
        body = ntl_space_find(space, ntl_context_parent(context, body->solid.entity));
    }
    return body && body->alive ? body : NULL;
}

static bool check_place(const ntl_space *space, ntl_vec2 offset, float angle,
                        Std_PhysicsFault *fault)
{
    float most = NTL_PHYSICS_LARGEST * space->settings.UnitsPerMeter;
    return ntl_number_within(fault, "BodyPart.Angle", angle, -FLT_MAX, FLT_MAX) &&
           ntl_vector_within(fault, "BodyPart.Offset", offset, -most, most);
}

/* What passes through a body passes through all of it. */
static void inherit(ntl_form *form, const ntl_form *host)
{
    form->families |= host->families;
    form->ignores |= host->ignores;
    form->group = form->group ? form->group : host->group;
    form->sensor = form->sensor || host->sensor;
    form->moves = host->moves;
    form->dynamic = host->dynamic;
    form->fixed_rotation = false;
    form->mass = 0;
    form->part = true;
}

bool ntl_body_part_update(ntl_context *context, ntl_space *space, ntl_space_body *part,
                          Std_PhysicsFault *fault)
{
    ntl_solid *solid = &part->solid;
    const ntl_body_fields *fields = &part->fields;
    ntl_form form = ntl_form_of(fields);
    ntl_space_body *host = find_host(context, space, part, &form);
    bool good = check_place(space, fields->part->Offset, fields->part->Angle, fault) &&
                check_place(space, form.offset, form.angle, fault) &&
                ntl_form_check(fields, space->settings.UnitsPerMeter, fault) &&
                (host || ntl_physics_refuse(fault, "BodyPart", "needs a parent with a RigidBody"));
    /* A host that is outside has a fault of its own. */
    if (!good || !host || host->solid.presence != NTL_INSIDE) {
        ntl_engine_remove(space->engine, solid);
        return good;
    }
    inherit(&form, &host->solid.form);
    if (solid->host != &host->solid) {
        ntl_engine_remove(space->engine, solid);
    }
    if (!ntl_space_take_form(context, space, part, &form, fault)) {
        return false;
    }
    if (solid->presence == NTL_WAITING) {
        ntl_engine_attach(space->engine, solid, &host->solid);
    }
    if (solid->host) {
        ntl_engine_place_part(space->engine, solid);
        fields->transform->Position = solid->motion.position;
        fields->transform->Angle = solid->motion.angle;
    }
    return true;
}
