/* The native handlers of RigidBody and PhysicsWorld. */
#include "mass.h"
#include "ranges.h"
#include "shapes.h"
#include "step.h"

NTL_API void Std_physics_body_installed(ntl_context *context, ntl_entity entity,
                                        Std_RigidBody *self, const ntl_empty_message *message)
{
    (void)self;
    (void)message;
    ntl_space *space = ntl_space_of(context);
    if (space) {
        ntl_space_install(context, space, entity);
    }
}

NTL_API void Std_physics_body_uninstalled(ntl_context *context, ntl_entity entity,
                                          Std_RigidBody *self, const ntl_empty_message *message)
{
    (void)self;
    (void)message;
    ntl_space *space = ntl_space_of(context);
    if (space) {
        ntl_space_uninstall(space, entity);
        ntl_step_hand_over(context, space, entity);
        ntl_space_tidy(space);
    }
}

NTL_API void Std_physics_body_tick(ntl_context *context, ntl_entity entity, Std_RigidBody *self,
                                   const ntl_tick_message *message)
{
    (void)self;
    ntl_space *space = ntl_space_of(context);
    if (space) {
        /* It has no body yet if there was no memory for one. */
        ntl_space_install(context, space, entity);
        ntl_step_ask(context, space, entity, message->Dt);
    }
}

NTL_API void Std_physics_body_step(ntl_context *context, ntl_entity entity, Std_RigidBody *self,
                                   Std_PhysicsStep *message)
{
    (void)self;
    (void)message;
    ntl_space *space = ntl_space_of(context);
    if (space) {
        ntl_step_run(context, space, entity);
    }
}

/* The entity whose body it is a part of, or itself. */
static ntl_entity find_whole(ntl_context *context, const ntl_space *space, ntl_entity entity)
{
    while (entity && space->ids.part && ntl_context_peek(context, entity, space->ids.part)) {
        entity = ntl_context_parent(context, entity);
    }
    return entity;
}

NTL_API void Std_physics_body_push(ntl_context *context, ntl_entity entity, Std_RigidBody *self,
                                   Std_Push *message)
{
    (void)self;
    ntl_space *space = ntl_space_of(context);
    ntl_entity whole = space ? find_whole(context, space, entity) : 0;
    ntl_body_fields fields;
    if (!whole || !ntl_body_fields_get(context, &space->ids, whole, &fields) ||
        fields.body->Kind != Std_BodyKind_Dynamic) {
        return;
    }
    if (!ntl_figures_gather(&fields, &space->gathered)) {
        ntl_context_fail(context, "out of memory for a Push");
        return;
    }
    float scale = space->settings.UnitsPerMeter;
    float impulse = NTL_PHYSICS_STRONGEST * scale;
    float reach = NTL_PHYSICS_LARGEST * scale;
    Std_PhysicsFault fault;
    if (!ntl_vector_within(&fault, "Push.Impulse", message->Impulse, -impulse, impulse) ||
        !ntl_vector_within(&fault, "Push.Offset", message->Offset, -reach, reach) ||
        !ntl_form_check(&fields, scale, &fault) ||
        !ntl_figures_check(&space->gathered, true, scale, &fault)) {
        ntl_space_report(context, space, entity, &fault);
        return;
    }
    ntl_form form = ntl_form_of(&fields);
    const ntl_space_body *body = ntl_space_find(space, whole);
    float inertia = ntl_mass_of(&form, &space->gathered, body ? body->solid.parts : NULL).inertia;
    fields.body->Velocity.x += message->Impulse.x / form.mass;
    fields.body->Velocity.y += message->Impulse.y / form.mass;
    if (!form.fixed_rotation && inertia > 0) {
        fields.body->Spin += ntl_vec2_cross(message->Offset, message->Impulse) / inertia;
    }
}

NTL_API void Std_physics_body_drop(ntl_context *context, ntl_entity entity, Std_RigidBody *self,
                                   Std_DropThrough *message)
{
    (void)self;
    (void)message;
    ntl_space *space = ntl_space_of(context);
    ntl_space_body *body = space ? ntl_space_find(space, entity) : NULL;
    if (body) {
        ntl_engine_drop(&body->solid);
    }
}

/* An entity may have both handlers, and one fault is enough. */
static void raise_fault(ntl_context *context, const Std_PhysicsFault *fault)
{
    if (ntl_space_of(context)) {
        ntl_context_fail(context, "%s", fault->Text);
    }
    ntl_context_cancel(context);
}

NTL_API void Std_physics_body_fault(ntl_context *context, ntl_entity entity, Std_RigidBody *self,
                                    Std_PhysicsFault *message)
{
    (void)entity;
    (void)self;
    raise_fault(context, message);
}

NTL_API void Std_physics_world_fault(ntl_context *context, ntl_entity entity,
                                     Std_PhysicsWorld *self, Std_PhysicsFault *message)
{
    (void)entity;
    (void)self;
    raise_fault(context, message);
}
