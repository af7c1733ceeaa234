#include "step.h"

#include "footing.h"
#include "parts.h"
#include "ranges.h"
#include "settings.h"

#include <math.h>

enum {
    /* A tick that asks for more has a wrong unit of time, or follows a breakpoint. */
    MAX_STEPS = 10000
};

/* Box2D divides by the length of a step. */
static const double shortest_step = 1e-6;

static void post_step(ntl_context *context, ntl_space *space, ntl_entity entity)
{
    space->post = ntl_physics_post(context, entity, space->ids.step, Std_PhysicsStep_id, NULL);
    space->carrier = space->post ? entity : 0;
}

void ntl_step_ask(ntl_context *context, ntl_space *space, ntl_entity entity, float seconds)
{
    /* A carrier from an earlier tick has lost its post in a runaway. */
    double now = ntl_context_now(context);
    if (space->carrier && space->asked_at == now) {
        return;
    }
    space->asked_at = now;
    space->seconds = seconds;
    space->requeued = false;
    post_step(context, space, entity);
    if (!space->carrier && ntl_context_alive(context, entity)) {
        ntl_context_fail(context, "physics cannot step: %s", ntl_context_error(context));
    }
}

void ntl_step_hand_over(ntl_context *context, ntl_space *space, ntl_entity entity)
{
    if (space->carrier != entity) {
        return;
    }
    ntl_context_unpost(context, space->post);
    space->carrier = 0;
    /* Teardowns mostly go from old to new, so the newest will seldom have to hand over again. */
    for (ntl_space_body *body = space->newest; body; body = body->older) {
        if (ntl_context_alive(context, body->solid.entity)) {
            post_step(context, space, body->solid.entity);
            return;
        }
    }
}

/* Box2D would slow the body down without a word. */
static bool check_speed(const ntl_space *space, const ntl_motion *motion, float seconds,
                        Std_PhysicsFault *fault)
{
    const float tolerance = 1.01f;
    float speed = ntl_vec2_length(motion->velocity);
    float top_speed = NTL_ENGINE_METERS_PER_STEP * space->settings.UnitsPerMeter / seconds;
    if (speed > top_speed * tolerance) {
        return ntl_physics_refuse(fault, "RigidBody.Velocity",
                                  "is %s long, and is cut to %s: raise PhysicsWorld.UnitsPerMeter "
                                  "or lower PhysicsWorld.MaxStep",
                                  ntl_physics_spell(speed).text, ntl_physics_spell(top_speed).text);
    }
    float top_spin = NTL_ENGINE_RADIANS_PER_STEP / seconds;
    if (fabsf(motion->spin) > top_spin * tolerance) {
        return ntl_physics_refuse(fault, "RigidBody.Spin",
                                  "is %s, and is cut to %s: lower PhysicsWorld.MaxStep",
                                  ntl_physics_spell(motion->spin).text,
                                  ntl_physics_spell(copysignf(top_spin, motion->spin)).text);
    }
    return true;
}

static void note_verdict(ntl_context *context, const ntl_space *space, ntl_space_body *body,
                         bool good, Std_PhysicsFault *fault)
{
    if (!good && !body->refused) {
        ntl_space_report(context, space, body->solid.entity, fault);
    }
    body->refused = !good;
}

static void read_whole_bodies(ntl_context *context, ntl_space *space, float seconds)
{
    const ntl_solid *older = NULL;
    for (ntl_space_body *body = space->oldest; body; body = body->newer) {
        ntl_solid *solid = &body->solid;
        body->alive = ntl_body_fields_get(context, &space->used, solid->entity, &body->fields);
        if (!body->alive || body->fields.part) {
            if (!body->alive || !solid->host) {
                ntl_engine_remove(space->engine, solid);
            }
            continue;
        }
        Std_PhysicsFault fault;
        note_verdict(context, space, body, ntl_space_update(context, space, body, older, &fault),
                     &fault);
        older = solid->body ? solid : older;
        if (!solid->body || !solid->form.moves || seconds == 0) {
            continue;
        }
        /* A bounce or a longer step can also leave it too fast, and that is nobody's mistake. */
        if (body->hurried && !check_speed(space, &solid->motion, seconds, &fault)) {
            ntl_space_report(context, space, solid->entity, &fault);
        }
        body->hurried = false;
        ntl_drive drive = ntl_drive_of(body->fields.body);
        ntl_engine_drive(space->engine, solid, &drive);
    }
}

static void read_fields(ntl_context *context, ntl_space *space, float seconds)
{
    space->used = ntl_physics_find_used(context, &space->ids);
    read_whole_bodies(context, space, seconds);
    for (ntl_space_body *body = space->oldest; space->used.part && body; body = body->newer) {
        if (body->alive && body->fields.part) {
            Std_PhysicsFault fault;
            note_verdict(context, space, body, ntl_body_part_update(context, space, body, &fault),
                         &fault);
        }
    }
    ntl_joint_links_update(context, space);
    space->unshown = NULL;
    if (space->engine) {
        ntl_engine_settle(space->engine);
    }
}

static void write_footings(ntl_context *context, ntl_space *space, float seconds)
{
    for (ntl_space_body *body = space->oldest; body; body = body->newer) {
        if (body->alive && body->fields.footing) {
            ntl_footing_write(context, space->engine, &body->solid, &body->fields, seconds,
                              space->settings.UnitsPerMeter);
        }
    }
    if (space->engine) {
        ntl_engine_settle(space->engine);
    }
}

static void write_fields(ntl_space *space)
{
    for (ntl_space_body *body = space->oldest; body; body = body->newer) {
        const ntl_solid *solid = &body->solid;
        if (solid->body) {
            body->fields.transform->Position = solid->motion.position;
            body->fields.transform->Angle = solid->motion.angle;
            body->fields.body->Velocity = solid->motion.velocity;
            body->fields.body->Spin = solid->motion.spin;
            body->fields.body->Asleep = solid->asleep;
        }
    }
}

/* Also while paused, or a steady force would pile up. */
static void clear_forces(ntl_context *context, const ntl_space *space)
{
    ntl_query query;
    ntl_query_begin(&query, context, &space->ids.body, 1);
    /* Bodies with added fields are no array of our struct. */
    const ntl_type *type = ntl_type_of(ntl_context_schema(context), space->ids.body);
    bool in_runs = type->size == sizeof(Std_RigidBody);
    while (in_runs ? ntl_query_next_run(&query) : ntl_query_next(&query) != 0) {
        Std_RigidBody *bodies = query.columns[0];
        for (size_t i = 0; i < query.count; i++) {
            bodies[i].Force = (ntl_vec2){0, 0};
            bodies[i].Torque = 0;
        }
    }
}

static bool take_settings(ntl_context *context, ntl_space *space)
{
    ntl_entity owner;
    Std_PhysicsFault fault;
    bool good = ntl_settings_read(context, space, &owner, &fault);
    if (!good && !space->settings_refused) {
        ntl_space_report(context, space, owner, &fault);
    }
    space->settings_refused = !good;
    return good;
}

static void simulate(ntl_context *context, void *data)
{
    ntl_space *space = data;
    if (!take_settings(context, space)) {
        clear_forces(context, space);
        return;
    }
    const Std_PhysicsWorld settings = space->settings;
    double seconds = (double)space->seconds * settings.TimeScale;
    if (!(seconds >= shortest_step)) {
        read_fields(context, space, 0);
        clear_forces(context, space);
        return;
    }
    /* Both are floats, so a tick of just MaxStep may come out a little longer. */
    double steps = fmax(1, ceil(seconds / settings.MaxStep - 1e-3));
    if (steps > MAX_STEPS) {
        ntl_context_fail(context,
                         "a tick of %s seconds is more than %d steps of PhysicsWorld.MaxStep, and "
                         "the rest of it is left out",
                         ntl_physics_spell(seconds).text, MAX_STEPS);
        steps = MAX_STEPS;
        seconds = steps * settings.MaxStep;
    }
    const ntl_engine_step step = {
        .seconds = (float)(seconds / steps),
        .gravity = settings.Gravity,
        .velocity_iterations = settings.VelocityIterations,
        .position_iterations = settings.PositionIterations,
        .touched = ntl_contacts_note,
        .user = &space->contacts,
    };
    for (int left = (int)steps; left > 0; left--) {
        read_fields(context, space, step.seconds);
        ntl_contacts_prepare(&space->contacts);
        if (space->engine) {
            ntl_engine_advance(space->engine, &step);
        }
        if (space->used.footing) {
            write_footings(context, space, step.seconds);
        }
        write_fields(space);
        if (left == 1) {
            clear_forces(context, space);
        }
        /* Else each question in a contact's handler would read every body again. */
        ntl_context_done_writing(context);
        if (!ntl_contacts_deliver(context, space)) {
            clear_forces(context, space);
            return;
        }
    }
}

void ntl_step_run(ntl_context *context, ntl_space *space, ntl_entity entity)
{
    /* Only the library's own post counts, and that one is no longer pending. */
    if (space->carrier != entity) {
        return;
    }
    if (ntl_context_unpost(context, space->post)) {
        post_step(context, space, entity);
        return;
    }
    /* Going to the back once lets all that the wave has posted, such as a Push, arrive first. */
    if (!space->requeued) {
        space->requeued = true;
        post_step(context, space, entity);
        return;
    }
    space->carrier = 0;
    space->stepping = true;
    ntl_context_run_as(context, "physics", simulate, space);
    space->stepping = false;
    ntl_space_tidy(space);
}
