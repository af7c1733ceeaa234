/* The only file that knows Box2D, and the only C++.
 *
 * Box2D's own sensors miss whatever is not dynamic, let a bullet skip over them, and give no point
 * or normal. So it is told that sensors touch nothing, and they are tested here after each step. */
#include "engine.h"

#include <box2d/b2_distance.h>
#include <box2d/b2_time_of_impact.h>
#include <box2d/box2d.h>

#include <new>

static_assert(NTL_ENGINE_METERS_PER_STEP == b2_maxTranslation, "Box2D has another speed limit");
static_assert(NTL_ENGINE_RADIANS_PER_STEP == b2_maxRotation, "Box2D has another spin limit");

namespace
{

ntl_solid *solid_of(b2Body *body)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Box2D keeps its user's pointers as integers.
    return reinterpret_cast<ntl_solid *>(body->GetUserData().pointer);
}

b2Body *body_of(const ntl_solid *solid)
{
    return static_cast<b2Body *>(solid->body);
}

bool may_touch(const ntl_form &a, const ntl_form &b)
{
    return !(a.ignores & b.families) && !(b.ignores & a.families) &&
           (a.group == 0 || a.group != b.group);
}

/* The normal goes from `a` to `b`. */
bool collide(const b2Shape *a, const b2Transform &at_a, const b2Shape *b, const b2Transform &at_b,
             b2WorldManifold *where, int32 *points)
{
    bool round_a = a->GetType() == b2Shape::e_circle;
    bool round_b = b->GetType() == b2Shape::e_circle;
    if (round_a && !round_b) {
        bool touching = collide(b, at_b, a, at_a, where, points);
        if (touching) {
            where->normal = -where->normal;
        }
        return touching;
    }
    b2Manifold manifold;
    if (round_a) {
        b2CollideCircles(&manifold, static_cast<const b2CircleShape *>(a), at_a,
                         static_cast<const b2CircleShape *>(b), at_b);
    } else if (round_b) {
        b2CollidePolygonAndCircle(&manifold, static_cast<const b2PolygonShape *>(a), at_a,
                                  static_cast<const b2CircleShape *>(b), at_b);
    } else {
        b2CollidePolygons(&manifold, static_cast<const b2PolygonShape *>(a), at_a,
                          static_cast<const b2PolygonShape *>(b), at_b);
    }
    where->Initialize(&manifold, at_a, a->m_radius, at_b, b->m_radius);
    *points = manifold.pointCount;
    return manifold.pointCount > 0;
}

/* The straight way from where the body was before the step to where it is. */
b2Sweep sweep_of(b2Body *body)
{
    const ntl_motion &start = solid_of(body)->start;
    b2Sweep sweep;
    sweep.localCenter.SetZero();
    sweep.c0.Set(start.position.x, start.position.y);
    sweep.c = body->GetPosition();
    sweep.a0 = start.angle;
    sweep.a = body->GetAngle();
    sweep.alpha0 = 0;
    return sweep;
}

b2AABB bounds_of(const b2Shape *shape, const b2Transform &place)
{
    b2AABB bounds;
    shape->ComputeAABB(&bounds, place, 0);
    return bounds;
}

template <typename Visit>
void for_each_near(const b2World &world, const b2AABB &bounds, Visit visit)
{
    struct Query : b2QueryCallback {
        Visit *visit = nullptr;
        bool ReportFixture(b2Fixture *fixture) override
        {
            (*visit)(fixture);
            return true;
        }
    } query;
    query.visit = &visit;
    world.QueryAABB(&query, bounds);
}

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

} // namespace

struct ntl_engine final : b2ContactListener, b2ContactFilter {
    b2World world{b2Vec2(0, 0)};
    float scale = 1;
    float bounce_threshold = 1;
    const ntl_engine_step *step = nullptr;

    b2Vec2 meters(ntl_vec2 value) const
    {
        return {value.x / scale, value.y / scale};
    }

    ntl_vec2 units(b2Vec2 value) const
    {
        return {value.x * scale, value.y * scale};
    }

    bool ShouldCollide(b2Fixture *a, b2Fixture *b) override
    {
        return !a->IsSensor() && !b->IsSensor() &&
               may_touch(solid_of(a->GetBody())->form, solid_of(b->GetBody())->form);
    }

    void BeginContact(b2Contact *contact) override
    {
        report(contact, false);
    }

    void report(b2Body *a, b2Body *b, const b2WorldManifold &where, int32 points,
                bool lasting) const
    {
        b2Vec2 point = 0.5f * (where.points[0] + where.points[points - 1]);
        b2Vec2 closing =
            a->GetLinearVelocityFromWorldPoint(point) - b->GetLinearVelocityFromWorldPoint(point);
        float speed = b2Max(0.0f, b2Dot(closing, where.normal)) * scale;
        ntl_vec2 normal = {where.normal.x, where.normal.y};
        ntl_touch touch = {solid_of(a), solid_of(b), units(point), normal, speed, lasting};
        step->touched(step->user, &touch);
    }

    void report(b2Contact *contact, bool lasting) const
    {
        b2WorldManifold where;
        contact->GetWorldManifold(&where);
        report(contact->GetFixtureA()->GetBody(), contact->GetFixtureB()->GetBody(), where,
               contact->GetManifold()->pointCount, lasting);
    }

    void sense(b2Fixture *a, const b2Transform &at_a, b2Fixture *b, const b2Transform &at_b,
               bool lasting) const
    {
        b2WorldManifold where;
        int32 points = 0;
        if (collide(a->GetShape(), at_a, b->GetShape(), at_b, &where, &points)) {
            report(a->GetBody(), b->GetBody(), where, points, lasting);
        }
    }

    void sense_on_the_way(b2Fixture *a, b2Fixture *b) const
    {
        b2TOIInput input;
        input.proxyA.Set(a->GetShape(), 0);
        input.proxyB.Set(b->GetShape(), 0);
        input.sweepA = sweep_of(a->GetBody());
        input.sweepB = sweep_of(b->GetBody());
        input.tMax = 1;
        b2TOIOutput output;
        b2TimeOfImpact(&output, &input);
        if (output.state != b2TOIOutput::e_separated) {
            b2Transform at_a, at_b;
            input.sweepA.GetTransform(&at_a, output.t);
            input.sweepB.GetTransform(&at_b, output.t);
            sense(a, at_a, b, at_b, false);
        }
    }

    /* Calls `visit` for the fixtures within `bounds` that make a sensing pair with this one. */
    template <typename Visit>
    void for_each_sensed(b2Fixture *fixture, const b2AABB &bounds, Visit visit) const
    {
        const ntl_form &ours = solid_of(fixture->GetBody())->form;
        for_each_near(world, bounds, [&](b2Fixture *other) {
            const ntl_form &theirs = solid_of(other->GetBody())->form;
            if (&ours != &theirs && (ours.sensor || theirs.sensor) &&
                (ours.moves || theirs.moves) && may_touch(ours, theirs)) {
                visit(other);
            }
        });
    }

    void sense_bullet(b2Body *body) const
    {
        b2Transform before;
        sweep_of(body).GetTransform(&before, 0);
        for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
            b2AABB way = bounds_of(fixture->GetShape(), before);
            way.Combine(bounds_of(fixture->GetShape(), body->GetTransform()));
            for_each_sensed(fixture, way,
                            [&](b2Fixture *other) { sense_on_the_way(fixture, other); });
        }
    }

    void sense_overlaps(b2Body *body) const
    {
        const b2Transform &place = body->GetTransform();
        for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
            for_each_sensed(fixture, bounds_of(fixture->GetShape(), place), [&](b2Fixture *other) {
                sense(fixture, place, other, other->GetBody()->GetTransform(), true);
            });
        }
    }

    /* A sleeper notices neither that its support has left nor that something has appeared in it. */
    void wake_around(b2Body *body) const
    {
        body->SetAwake(true);
        for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
            if (!fixture->IsSensor()) {
                for_each_near(world, bounds_of(fixture->GetShape(), body->GetTransform()),
                              [](b2Fixture *other) { other->GetBody()->SetAwake(true); });
            }
        }
    }

    void add_shape(b2Body *body, const b2Shape &shape) const
    {
        const ntl_form &form = solid_of(body)->form;
        b2FixtureDef definition;
        definition.shape = &shape;
        definition.friction = form.friction;
        definition.restitution = form.bounciness;
        definition.restitutionThreshold = bounce_threshold;
        definition.isSensor = form.sensor;
        body->CreateFixture(&definition);
    }

    void read_motion(b2Body *body) const
    {
        ntl_solid *solid = solid_of(body);
        auto read = [this](float before, float after, float *value) {
            if (after != before) {
                *value = after * scale;
            }
        };
        const ntl_motion &start = solid->start;
        read(start.position.x, body->GetPosition().x, &solid->motion.position.x);
        read(start.position.y, body->GetPosition().y, &solid->motion.position.y);
        read(start.velocity.x, body->GetLinearVelocity().x, &solid->motion.velocity.x);
        read(start.velocity.y, body->GetLinearVelocity().y, &solid->motion.velocity.y);
        if (solid->form.moves) {
            solid->motion.angle = body->GetAngle();
            solid->motion.spin = body->GetAngularVelocity();
            solid->asleep = !body->IsAwake();
        }
    }
};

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
    }
    return engine;
}

void ntl_engine_close(ntl_engine *engine)
{
    delete engine;
}

void ntl_engine_add(ntl_engine *engine, ntl_solid *solid)
{
    const ntl_form &form = solid->form;
    b2BodyDef definition;
    definition.type = form.dynamic ? b2_dynamicBody : form.moves ? b2_kinematicBody : b2_staticBody;
    definition.position = engine->meters(solid->motion.position);
    definition.angle = solid->motion.angle;
    definition.fixedRotation = form.fixed_rotation;
    definition.userData.pointer = reinterpret_cast<uintptr_t>(solid);
    b2Body *body = engine->world.CreateBody(&definition);
    solid->body = body;
    solid->asleep = false;

    if (form.box_size.x > 0) {
        b2Vec2 half = 0.5f * engine->meters(form.box_size);
        b2PolygonShape box;
        box.SetAsBox(half.x, half.y, engine->meters(form.box_offset), 0);
        engine->add_shape(body, box);
    }
    if (form.radius > 0) {
        b2CircleShape circle;
        circle.m_radius = form.radius / engine->scale;
        circle.m_p = engine->meters(form.circle_offset);
        engine->add_shape(body, circle);
    }

    // Box2D wants the inertia about the origin, and asserts that rounding leaves some of its own.
    b2MassData mass;
    mass.mass = form.mass;
    mass.center = engine->meters(form.center);
    float shift = form.mass * mass.center.LengthSquared();
    mass.I = shift + b2Max(form.inertia / (engine->scale * engine->scale), 1e-5f * shift);
    body->SetMassData(&mass);

    body->SetLinearVelocity(engine->meters(solid->motion.velocity));
    body->SetAngularVelocity(solid->motion.spin);
    engine->wake_around(body);
}

void ntl_engine_remove(ntl_engine *engine, ntl_solid *solid)
{
    if (solid->body) {
        engine->world.DestroyBody(body_of(solid));
        solid->body = nullptr;
    }
}

void ntl_engine_move(ntl_engine *engine, ntl_solid *solid, const ntl_motion *motion)
{
    b2Body *body = body_of(solid);
    const ntl_motion &old = solid->motion;
    if (motion->position.x != old.position.x || motion->position.y != old.position.y ||
        motion->angle != old.angle) {
        engine->wake_around(body);
        body->SetTransform(engine->meters(motion->position), motion->angle);
        engine->wake_around(body);
    }
    if (motion->velocity.x != old.velocity.x || motion->velocity.y != old.velocity.y) {
        body->SetLinearVelocity(engine->meters(motion->velocity));
    }
    if (motion->spin != old.spin) {
        body->SetAngularVelocity(motion->spin);
    }
    solid->motion = *motion;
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
        const b2Vec2 &position = body->GetPosition();
        const b2Vec2 &velocity = body->GetLinearVelocity();
        solid_of(body)->start = {
            {position.x, position.y}, {velocity.x, velocity.y}, body->GetAngle(), 0};
    }

    engine->step = step;
    world.Step(step->seconds, step->velocity_iterations, step->position_iterations);
    for (b2Contact *contact = world.GetContactList(); contact; contact = contact->GetNext()) {
        if (contact->IsTouching()) {
            engine->report(contact, true);
        }
    }
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext()) {
        engine->read_motion(body);
        if (body->IsBullet()) {
            engine->sense_bullet(body);
        }
        if (solid_of(body)->form.sensor) {
            engine->sense_overlaps(body);
        }
    }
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
            hit(user, solid_of(fixture->GetBody()), {normal.x, normal.y}, fraction);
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
    // Where both shapes of a body overlap, the last speaks for it.
    for_each_near(engine->world, bounds, [&](b2Fixture *fixture) {
        if (overlaps(fixture) && !(fixture->GetNext() && overlaps(fixture->GetNext()))) {
            found(user, solid_of(fixture->GetBody()));
        }
    });
}
