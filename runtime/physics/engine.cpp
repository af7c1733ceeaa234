/* Bodies, steps and queries, on Box2D. */
#include "engine_state.hpp"

#include <box2d/b2_distance.h>
#include <box2d/b2_joint.h>

#include <algorithm>
#include <cmath>
#include <new>

static_assert(NTL_ENGINE_METERS_PER_STEP == b2_maxTranslation, "Box2D has another speed limit");
static_assert(NTL_ENGINE_RADIANS_PER_STEP == b2_maxRotation, "Box2D has another spin limit");

using namespace ntl_physics;

namespace
{

/* Box2D takes sines from the C library. glibc's differ between processors from 17 radians on, so
 * whole turns are kept apart from an angle that is past this. */
const float widest_angle = 8;

/* Box2D fills a global table at its first contact, and two workers could get there together. */
struct ContactTable : b2Contact {
    static bool fill()
    {
        if (!s_initialized) {
            InitializeRegisters();
            s_initialized = true;
        }
        return true;
    }
};

float spare_turns(float angle)
{
    return std::fabs(angle) > widest_angle ? static_cast<float>(std::round(angle / whole_turn)) : 0;
}

float turned(float angle, float turns)
{
    return static_cast<float>(angle + turns * whole_turn);
}

/* Box2D would turn a static body's negative zero into zero at some time, and a save leaves out
 * where it has such a body. Adding zero does so at once. */
Pose take_pose(const ntl_engine *engine, ntl_solid *solid, const ntl_motion &motion)
{
    solid->turns = spare_turns(motion.angle);
    return {engine->meters(motion.position) + b2Vec2(0, 0),
            turned(motion.angle, -solid->turns) + 0.0f};
}

/* A sleeper notices neither that its support has left nor that something has appeared in it. */
void disturb_around(ntl_engine *engine, b2Body *body)
{
    body->SetAwake(true);
    for (b2JointEdge *edge = body->GetJointList(); edge; edge = edge->next) {
        edge->other->SetAwake(true);
    }
    for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
        if (!fixture->IsSensor()) {
            engine->disturbed.push_back(bounds_of(fixture->GetShape(), body->GetTransform()));
            solid_of(body)->displaced = true;
        }
    }
}

/* Each body asks whether any place is near it. Asking the other way round would take a time of n
 * squared for n bodies that were spawned in one spot. */
void wake_disturbed(ntl_engine *engine)
{
    struct Search {
        bool found;
        bool QueryCallback(int32)
        {
            found = true;
            return false;
        }
    };
    b2DynamicTree places;
    for (b2Body *body = engine->world.GetBodyList(); body; body = body->GetNext()) {
        if (!solid_of(body)->form.moves || solid_of(body)->displaced) {
            continue;
        }
        for (const b2AABB &place : engine->disturbed) {
            places.CreateProxy(place, nullptr);
        }
        engine->disturbed.clear();
        Search search = {false};
        for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
            places.Query(&search, bounds_of(fixture->GetShape(), body->GetTransform()));
        }
        if (search.found) {
            body->SetAwake(true);
        }
    }
    engine->disturbed.clear();
}

/* Every contact has a dynamic body, so if those are fewer, they look in the place of the rest. */
void pair_displaced(b2World &world)
{
    size_t displaced = 0, dynamic = 0;
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext()) {
        displaced += solid_of(body)->displaced;
        dynamic += solid_of(body)->form.dynamic;
    }
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext()) {
        ntl_solid *solid = solid_of(body);
        if (dynamic < displaced ? solid->form.dynamic : solid->displaced) {
            note_move(body);
        }
        solid->displaced = false;
    }
    find_contacts(world);
}

/* Only once all solids have their filters, which may all have changed and still mean the same. */
void settle_filters(ntl_engine *engine)
{
    b2World &world = engine->world;
    drop_filtered(world);
    if (!engine->disturbed.empty()) {
        wake_disturbed(engine);
    }
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext()) {
        ntl_solid *solid = solid_of(body);
        solid->displaced = solid->displaced || solid->refiltered;
        solid->refiltered = false;
    }
    engine->refiltered = false;
    const b2Contact *known = world.GetContactList();
    pair_displaced(world);
    // Box2D does not look at a contact between sleepers.
    for (b2Contact *contact = world.GetContactList(); contact != known;
         contact = contact->GetNext()) {
        contact->GetFixtureA()->GetBody()->SetAwake(true);
        contact->GetFixtureB()->GetBody()->SetAwake(true);
    }
}

/* It finds no contacts and wakes nothing. */
void make_body(ntl_engine *engine, ntl_solid *solid)
{
    const ntl_form &form = solid->form;
    b2BodyDef definition;
    definition.type = form.dynamic ? b2_dynamicBody : form.moves ? b2_kinematicBody : b2_staticBody;
    Pose pose = take_pose(engine, solid, solid->motion);
    definition.position = pose.position;
    definition.angle = pose.angle;
    definition.fixedRotation = form.fixed_rotation;
    definition.userData.pointer = reinterpret_cast<uintptr_t>(solid);
    b2Body *body = engine->world.CreateBody(&definition);
    solid->body = body;
    make_fixtures(engine, solid);
    weigh(engine, body);
    body->SetLinearVelocity(engine->meters(solid->motion.velocity));
    body->SetAngularVelocity(solid->motion.spin);
    forget_moves(engine->world);
}

void note_start(b2Body *body)
{
    ntl_solid *solid = solid_of(body);
    if (solid->form.moves) {
        b2Sweep &sweep = sweep_in(body);
        sweep.alpha0 = 0;
        float turns = spare_turns(sweep.a);
        if (turns != 0) {
            sweep.a = turned(sweep.a, -turns);
            sweep.a0 = turned(sweep.a0, -turns);
            solid->turns += turns;
        }
    }
    const b2Transform &place = body->GetTransform();
    const b2Vec2 &velocity = body->GetLinearVelocity();
    solid->start = {{place.p.x, place.p.y},
                    {velocity.x, velocity.y},
                    body->GetAngle(),
                    body->GetAngularVelocity()};
    solid->start_facing = {place.q.c, place.q.s};
}

void read_motion(const ntl_engine *engine, b2Body *body)
{
    ntl_solid *solid = solid_of(body);
    solid->asleep = solid->form.moves && !body->IsAwake();
    if (!solid->form.moves) {
        return;
    }
    auto read = [engine](float before, float after, float *value) {
        if (after != before) {
            *value = after * engine->scale;
        }
    };
    const ntl_motion &start = solid->start;
    read(start.position.x, body->GetPosition().x, &solid->motion.position.x);
    read(start.position.y, body->GetPosition().y, &solid->motion.position.y);
    read(start.velocity.x, body->GetLinearVelocity().x, &solid->motion.velocity.x);
    read(start.velocity.y, body->GetLinearVelocity().y, &solid->motion.velocity.y);
    if (body->GetAngle() != start.angle) {
        solid->motion.angle = turned(body->GetAngle(), solid->turns);
    }
    solid->motion.spin = body->GetAngularVelocity();
}

void report_contact(const ntl_engine *engine, b2Contact *contact, bool lasting)
{
    int32 points = contact->GetManifold()->pointCount;
    if (points > 0) {
        b2WorldManifold where;
        contact->GetWorldManifold(&where);
        engine->report(contact->GetFixtureA(), contact->GetFixtureB(), where, points, lasting);
    }
}

} // namespace

bool ntl_engine::ShouldCollide(b2Fixture *a, b2Fixture *b)
{
    return may_collide(a, b) && !add_pairs_in_order(this);
}

void ntl_engine::PreSolve(b2Contact *contact, const b2Manifold *before)
{
    smooth_seam(world, contact, *before);
    pass_one_way(contact, *before, step->seconds);
    if (before->pointCount == 0) {
        report_contact(this, contact, false);
    }
}

void ntl_engine::PostSolve(b2Contact *contact, const b2ContactImpulse *)
{
    for (b2Body *body : {contact->GetFixtureA()->GetBody(), contact->GetFixtureB()->GetBody()}) {
        if (body->IsBullet() && sweep_in(body).alpha0 > 0) {
            const b2Sweep &sweep = sweep_in(body);
            b2Vec2 position = sweep.c0 - b2Mul(b2Rot(sweep.a0), sweep.localCenter);
            impacts.push_back({solid_of(body)->serial, sweep.alpha0, {position, sweep.a0}});
        }
    }
}

void ntl_engine::report(b2Fixture *a, b2Fixture *b, const b2WorldManifold &where, int32 points,
                        bool lasting) const
{
    b2Vec2 point = 0.5f * (where.points[0] + where.points[points - 1]);
    b2Vec2 closing = a->GetBody()->GetLinearVelocityFromWorldPoint(point) -
                     b->GetBody()->GetLinearVelocityFromWorldPoint(point);
    float speed = b2Max(0.0f, b2Dot(closing, where.normal)) * scale;
    ntl_vec2 normal = {where.normal.x, where.normal.y};
    ntl_touch touch = {piece_of(a).solid, piece_of(b).solid, units(point), normal, speed, lasting};
    step->touched(step->user, &touch);
}

ntl_engine *ntl_engine_open(float units_per_meter, float bounce_threshold)
{
    static const bool filled = ContactTable::fill();
    static_cast<void>(filled);

    ntl_engine *engine = new (std::nothrow) ntl_engine;
    if (engine) {
        engine->scale = units_per_meter;
        engine->bounce_threshold = bounce_threshold;
        engine->world.SetContactListener(engine);
        engine->world.SetContactFilter(engine);
        engine->world.SetDestructionListener(engine);
        make_body(engine, &engine->ground);
    }
    return engine;
}

void ntl_engine_close(ntl_engine *engine)
{
    delete engine;
}

void ntl_engine_show(ntl_engine *engine, ntl_solid *solid)
{
    if (solid->presence == NTL_WAITING && !solid->body) {
        make_body(engine, solid);
    }
}

void ntl_engine_add(ntl_engine *engine, ntl_solid *solid, const ntl_solid *older)
{
    make_body(engine, solid);
    place_after(body_of(solid), body_of(older ? older : &engine->ground));
    solid->presence = NTL_INSIDE;
    disturb_around(engine, body_of(solid));
}

void ntl_engine_attach(ntl_engine *engine, ntl_solid *part, ntl_solid *host)
{
    make_part(engine, part, host);
    disturb_around(engine, body_of(host));
}

void ntl_engine_restore(ntl_engine *engine, ntl_solid *solid, ntl_solid *host)
{
    if (host) {
        make_part(engine, solid, host);
    } else {
        make_body(engine, solid);
        solid->presence = NTL_INSIDE;
    }
}

void ntl_engine_place_part(const ntl_engine *engine, ntl_solid *part)
{
    const ntl_motion &whole = part->host->motion;
    ntl_vec2 arm = ntl_vec2_rotated(part->form.offset, whole.angle);
    b2Vec2 velocity =
        body_of(part)->GetLinearVelocityFromLocalPoint(engine->meters(part->form.offset));
    part->motion = {ntl_vec2_add(whole.position, arm), engine->units(velocity),
                    whole.angle + part->form.angle, body_of(part)->GetAngularVelocity()};
    part->asleep = part->host->asleep;
}

void ntl_engine_remove(ntl_engine *engine, ntl_solid *solid)
{
    if (solid->host) {
        destroy_part(engine, solid);
    } else if (solid->body) {
        destroy_body(engine->world, solid);
    }
    solid->host = nullptr;
    solid->body = nullptr;
    solid->presence = NTL_OUTSIDE;
}

void ntl_engine_move(ntl_engine *engine, ntl_solid *solid, const ntl_motion *motion)
{
    b2Body *body = body_of(solid);
    const ntl_motion &old = solid->motion;
    if (motion->position.x != old.position.x || motion->position.y != old.position.y ||
        motion->angle != old.angle) {
        Pose pose = take_pose(engine, solid, *motion);
        disturb_around(engine, body);
        body->SetTransform(pose.position, pose.angle);
        forget_moves(engine->world);
        disturb_around(engine, body);
    }
    if (motion->velocity.x != old.velocity.x || motion->velocity.y != old.velocity.y) {
        body->SetLinearVelocity(engine->meters(motion->velocity));
    }
    if (motion->spin != old.spin) {
        body->SetAngularVelocity(motion->spin);
    }
    solid->motion = *motion;
}

void ntl_engine_refilter(ntl_engine *engine, ntl_solid *solid, const ntl_form *form)
{
    solid->form.families = form->families;
    solid->form.ignores = form->ignores;
    solid->form.group = form->group;
    solid_of(body_of(solid))->refiltered = engine->refiltered = true;
}

void ntl_engine_settle(ntl_engine *engine)
{
    if (engine->refiltered) {
        settle_filters(engine);
        return;
    }
    if (!engine->disturbed.empty()) {
        wake_disturbed(engine);
        pair_displaced(engine->world);
    }
}

void ntl_engine_drive(ntl_engine *engine, ntl_solid *solid, const ntl_drive *drive)
{
    if (!solid->form.moves) {
        return;
    }
    b2Body *body = body_of(solid);
    b2Vec2 force = engine->meters(drive->force);
    bool forced = force.x != 0 || force.y != 0 || drive->torque != 0;
    // Sleep would stop a kinematic body that creeps.
    bool creeps = !solid->form.dynamic && (body->GetLinearVelocity().LengthSquared() > 0 ||
                                           body->GetAngularVelocity() != 0);
    if (forced || creeps || drive->gravity_scale != body->GetGravityScale()) {
        body->SetAwake(true);
    }
    body->ApplyForceToCenter(force, false);
    body->ApplyTorque(drive->torque / (engine->scale * engine->scale), false);
    body->SetLinearDamping(drive->damping);
    body->SetAngularDamping(drive->spin_damping);
    body->SetGravityScale(drive->gravity_scale);
    body->SetBullet(drive->bullet);
    body->SetSleepingAllowed(drive->can_sleep && !creeps && !forced);
}

void ntl_engine_advance(ntl_engine *engine, const ntl_engine_step *step)
{
    b2World &world = engine->world;
    b2Vec2 gravity = engine->meters(step->gravity);
    bool gravity_changed = gravity != world.GetGravity();
    world.SetGravity(gravity);
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext()) {
        if (gravity_changed) {
            body->SetAwake(true);
        }
        note_start(body);
    }

    tune_joints(engine);
    engine->step = step;
    world.Step(step->seconds, step->velocity_iterations, step->position_iterations);
    for (b2Contact *contact = world.GetContactList(); contact; contact = contact->GetNext()) {
        report_contact(engine, contact, true);
    }
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext()) {
        read_motion(engine, body);
        ntl_solid *solid = solid_of(body);
        solid->dropping = solid->still_dropping ? b2Max(0.0f, solid->dropping - step->seconds) : 0;
        solid->still_dropping = false;
        for (ntl_solid *part = solid->parts; part; part = part->next_part) {
            ntl_engine_place_part(engine, part);
        }
    }
    sense_all(engine);
    engine->step = nullptr;
}

void ntl_engine_cast(ntl_engine *engine, ntl_vec2 from, ntl_vec2 to, ntl_ray_callback *hit,
                     void *user)
{
    struct Ray : b2RayCastCallback {
        ntl_ray_callback *hit = nullptr;
        void *user = nullptr;
        float ReportFixture(b2Fixture *fixture, const b2Vec2 &, const b2Vec2 &normal,
                            float fraction) override
        {
            const float rounding = 1e-3f;
            if (!is_one_way(fixture) || b2Dot(normal, up_of(fixture)) > rounding) {
                hit(user, piece_of(fixture).solid, {normal.x, normal.y}, fraction);
            }
            return 1;
        }
    } ray;
    ray.hit = hit;
    ray.user = user;
    // Box2D asserts that a ray has a length.
    if ((engine->meters(to) - engine->meters(from)).Length() > b2_epsilon) {
        engine->world.RayCast(&ray, engine->meters(from), engine->meters(to));
    }
}

void ntl_engine_overlap(ntl_engine *engine, ntl_vec2 center, ntl_vec2 size, float radius,
                        ntl_overlap_callback *found, void *user)
{
    b2CircleShape circle;
    circle.m_radius = radius / engine->scale;
    b2PolygonShape box;
    box.SetAsBox(engine->meters(size).x / 2, engine->meters(size).y / 2);
    const b2Shape *shape = size.x + size.y > 0 ? static_cast<b2Shape *>(&box) : &circle;
    b2Transform place(engine->meters(center), b2Rot(0));
    b2AABB bounds = bounds_of(shape, place);
    auto overlaps = [&](b2Fixture *fixture) {
        const b2Transform &other = fixture->GetBody()->GetTransform();
        return b2TestOverlap(bounds, bounds_of(fixture->GetShape(), other)) &&
               b2TestOverlap(shape, 0, fixture->GetShape(), 0, place, other);
    };
    std::vector<const ntl_solid *> solids;
    for_each_near(engine->world, bounds, [&](b2Fixture *fixture) {
        if (overlaps(fixture)) {
            solids.push_back(piece_of(fixture).solid);
        }
    });
    std::sort(solids.begin(), solids.end(),
              [](const ntl_solid *a, const ntl_solid *b) { return a->serial < b->serial; });
    std::for_each(solids.begin(), std::unique(solids.begin(), solids.end()),
                  [&](const ntl_solid *solid) { found(user, solid); });
}
