#include "form.h"

#include "ranges.h"

#include <float.h>
#include <math.h>

static const double pi = 3.14159265358979323846;

static const void *peek(ntl_context *context, ntl_entity entity, ntl_id id)
{
    return id ? ntl_context_peek(context, entity, id) : NULL;
}

bool ntl_body_fields_get(ntl_context *context, const ntl_physics_ids *ids, ntl_entity entity,
                         ntl_body_fields *fields)
{
    *fields = (ntl_body_fields){
        .transform = ntl_context_get(context, entity, ids->transform),
        .body = ntl_context_get(context, entity, ids->body),
        .box = ntl_context_peek(context, entity, ids->box),
        .circle = ntl_context_peek(context, entity, ids->circle),
        .polygon = peek(context, entity, ids->polygon),
        .capsule = peek(context, entity, ids->capsule),
        .chain = peek(context, entity, ids->chain),
        .terrain = peek(context, entity, ids->terrain),
        .one_way = peek(context, entity, ids->one_way),
        .part = peek(context, entity, ids->part),
        .footing = ids->footing ? ntl_context_get(context, entity, ids->footing) : NULL,
        .sensor = ntl_context_peek(context, entity, ids->sensor) != NULL,
        .families = ntl_context_families(context, entity),
    };
    return fields->transform && fields->body && ntl_context_alive(context, entity);
}

bool ntl_form_check(const ntl_body_fields *fields, float units_per_meter, Std_PhysicsFault *fault)
{
    float least = NTL_PHYSICS_SMALLEST * units_per_meter;
    float most = NTL_PHYSICS_LARGEST * units_per_meter;
    const Std_BoxShape *box = fields->box;
    if (box && !(ntl_vector_within(fault, "BoxShape.Size", box->Size, least, most) &&
                 ntl_vector_within(fault, "BoxShape.Offset", box->Offset, -most, most))) {
        return false;
    }
    const Std_CircleShape *circle = fields->circle;
    if (circle && !(ntl_number_within(fault, "CircleShape.Radius", circle->Radius, least, most) &&
                    ntl_vector_within(fault, "CircleShape.Offset", circle->Offset, -most, most))) {
        return false;
    }
    if (fields->one_way && !ntl_direction_check(fault, "OneWay.Up", fields->one_way->Up)) {
        return false;
    }
    const Std_Footing *footing = fields->footing;
    if (footing && !(ntl_direction_check(fault, "Footing.Up", footing->Up) &&
                     ntl_number_within(fault, "Footing.MaxSlope", footing->MaxSlope, 0, 1.5708f) &&
                     ntl_number_within(fault, "Footing.Snap", footing->Snap, 0,
                                       NTL_ENGINE_METERS_PER_STEP * units_per_meter))) {
        return false;
    }
    const Std_RigidBody *body = fields->body;
    return (body->Kind != Std_BodyKind_Dynamic || fields->part ||
            ntl_number_within(fault, "RigidBody.Mass", body->Mass, 1e-4f, 1e6f)) &&
           ntl_number_within(fault, "RigidBody.Friction", body->Friction, 0, 1000) &&
           ntl_number_within(fault, "RigidBody.Bounciness", body->Bounciness, 0, 10);
}

bool ntl_body_fields_check(const ntl_body_fields *fields, float units_per_meter,
                           Std_PhysicsFault *fault)
{
    const Std_Transform *transform = fields->transform;
    const Std_RigidBody *body = fields->body;
    float reach = NTL_PHYSICS_FARTHEST * units_per_meter;
    float speed = NTL_PHYSICS_FASTEST * units_per_meter;
    float spin = NTL_PHYSICS_FASTEST;
    float force = NTL_PHYSICS_STRONGEST * units_per_meter;
    float torque = force * units_per_meter;
    return ntl_form_check(fields, units_per_meter, fault) &&
           ntl_vector_within(fault, "Transform.Position", transform->Position, -reach, reach) &&
           ntl_number_within(fault, "Transform.Angle", transform->Angle, -FLT_MAX, FLT_MAX) &&
           ntl_vector_within(fault, "RigidBody.Velocity", body->Velocity, -speed, speed) &&
           ntl_number_within(fault, "RigidBody.Spin", body->Spin, -spin, spin) &&
           ntl_vector_within(fault, "RigidBody.Force", body->Force, -force, force) &&
           ntl_number_within(fault, "RigidBody.Torque", body->Torque, -torque, torque) &&
           ntl_number_within(fault, "RigidBody.Damping", body->Damping, 0, 1e6f) &&
           ntl_number_within(fault, "RigidBody.SpinDamping", body->SpinDamping, 0, 1e6f) &&
           ntl_number_within(fault, "RigidBody.GravityScale", body->GravityScale, -1000, 1000);
}

ntl_form ntl_form_of(const ntl_body_fields *fields)
{
    const Std_RigidBody *body = fields->body;
    bool dynamic = body->Kind == Std_BodyKind_Dynamic;
    ntl_form form = {
        .families = fields->families,
        .ignores = body->Ignores,
        .group = body->Group,
        .moves = body->Kind != Std_BodyKind_Static,
        .dynamic = dynamic,
        .sensor = fields->sensor,
        .fixed_rotation = body->FixedRotation,
        .friction = body->Friction,
        .bounciness = body->Bounciness,
        .mass = dynamic ? body->Mass : 0,
    };
    if (fields->box) {
        form.box_size = fields->box->Size;
        form.box_offset = fields->box->Offset;
    }
    if (fields->circle) {
        form.radius = fields->circle->Radius;
        form.circle_offset = fields->circle->Offset;
    }
    if (fields->one_way) {
        form.up = ntl_vec2_normalized(fields->one_way->Up);
    }
    return form;
}

bool ntl_form_same_filter(const ntl_form *a, const ntl_form *b)
{
    return a->families == b->families && a->ignores == b->ignores && a->group == b->group;
}

bool ntl_form_same_matter(const ntl_form *a, const ntl_form *b)
{
    return a->moves == b->moves && a->dynamic == b->dynamic && a->sensor == b->sensor &&
           a->fixed_rotation == b->fixed_rotation && a->friction == b->friction &&
           a->bounciness == b->bounciness && a->mass == b->mass && a->radius == b->radius &&
           ntl_vec2_equal(a->box_size, b->box_size) &&
           ntl_vec2_equal(a->box_offset, b->box_offset) &&
           ntl_vec2_equal(a->circle_offset, b->circle_offset) && ntl_vec2_equal(a->up, b->up) &&
           a->part == b->part &&
           (!a->part || (ntl_vec2_equal(a->offset, b->offset) && a->angle == b->angle));
}

bool ntl_form_is_sound(const ntl_form *form, float units_per_meter)
{
    Std_RigidBody body = {.Kind = form->dynamic ? Std_BodyKind_Dynamic : Std_BodyKind_Static,
                          .Mass = form->mass,
                          .Friction = form->friction,
                          .Bounciness = form->bounciness};
    Std_BoxShape box = {.Size = form->box_size, .Offset = form->box_offset};
    Std_CircleShape circle = {.Radius = form->radius, .Offset = form->circle_offset};
    ntl_vec2 zero = {0, 0};
    bool has_box = !ntl_vec2_equal(box.Size, zero) || !ntl_vec2_equal(box.Offset, zero);
    bool has_circle = circle.Radius != 0 || !ntl_vec2_equal(circle.Offset, zero);
    ntl_body_fields fields = {.body = &body,
                              .box = has_box ? &box : NULL,
                              .circle = has_circle ? &circle : NULL,
                              .part = form->part ? &Std_BodyPart_default : NULL};
    Std_PhysicsFault unreported;
    return (form->dynamic ? form->moves : form->mass == 0) &&
           ntl_form_check(&fields, units_per_meter, &unreported);
}

ntl_motion ntl_motion_of(const ntl_body_fields *fields)
{
    /* A wheel that turned for hours would have too coarse an angle. */
    const float widest_angle = 1000;
    float angle = fields->transform->Angle;
    return (ntl_motion){
        .position = fields->transform->Position,
        .velocity = fields->body->Velocity,
        .angle = fabsf(angle) > widest_angle ? (float)remainder(angle, 2 * pi) : angle,
        .spin = fields->body->Spin,
    };
}

ntl_drive ntl_drive_of(const Std_RigidBody *body)
{
    return (ntl_drive){
        .force = body->Force,
        .torque = body->Torque,
        .damping = body->Damping,
        .spin_damping = body->SpinDamping,
        .gravity_scale = body->GravityScale,
        .bullet = body->Bullet,
        .can_sleep = body->CanSleep,
    };
}
