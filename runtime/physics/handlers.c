/* The native handlers of RigidBody and PhysicsWorld. */
#include "ranges.h"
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

NTL_API void Std_physics_body_push(ntl_context *context, ntl_entity entity, Std_RigidBody *self,
                                   Std_Push *message)
{
    ntl_space *space = ntl_space_of(context);
    ntl_body_fields fields;
    if (!space || self->Kind != Std_BodyKind_Dynamic ||
        !ntl_body_fields_get(context, &space->ids, entity, &fields)) {
        return;
    }
    float scale = space->settings.UnitsPerMeter;
    float impulse = NTL_PHYSICS_STRONGEST * scale;
    float reach = NTL_PHYSICS_LARGEST * scale;
    Std_PhysicsFault fault;
    if (!ntl_vector_within(&fault, "Push.Impulse", message->Impulse, -impulse, impulse) ||
        !ntl_vector_within(&fault, "Push.Offset", message->Offset, -reach, reach) ||
        !ntl_form_check(&fields, scale, &fault)) {
        ntl_space_report(context, space, entity, &fault);
        return;
    }
    ntl_form form = ntl_form_of(&fields);
    ntl_form_weigh(&form);
    self->Velocity.x += message->Impulse.x / form.mass;
    self->Velocity.y += message->Impulse.y / form.mass;
    if (!form.fixed_rotation && form.inertia > 0) {
        self->Spin += ntl_vec2_cross(message->Offset, message->Impulse) / form.inertia;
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
