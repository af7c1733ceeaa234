/* Box2D's own sensors miss whatever is not dynamic, let a bullet skip over them, and give no point
 * or normal. So it is told that sensors touch nothing, and they are tested here after each step. */
#include "engine_state.hpp"

#include <box2d/b2_distance.h>
#include <box2d/b2_time_of_impact.h>

#include <algorithm>

namespace ntl_physics
{

bool collide(const b2Shape *a, const b2Transform &at_a, const b2Shape *b, const b2Transform &at_b,
             b2WorldManifold *where, int32 *points)
{
    // Box2D wants an edge first, and a circle last.
    bool round_a = a->GetType() == b2Shape::e_circle;
    bool round_b = b->GetType() == b2Shape::e_circle;
    bool edge_a = a->GetType() == b2Shape::e_edge;
    bool edge_b = b->GetType() == b2Shape::e_edge;
    if (edge_a && edge_b) {
        return false;
    }
    if (edge_b || (round_a && !round_b)) {
        bool touching = collide(b, at_b, a, at_a, where, points);
        if (touching) {
            where->normal = -where->normal;
        }
        return touching;
    }
    b2Manifold manifold;
    if (edge_a) {
        b2EdgeShape edge = *static_cast<const b2EdgeShape *>(a);
        edge.m_oneSided = false;
        if (round_b) {
            b2CollideEdgeAndCircle(&manifold, &edge, at_a, static_cast<const b2CircleShape *>(b),
                                   at_b);
        } else {
            b2CollideEdgeAndPolygon(&manifold, &edge, at_a, static_cast<const b2PolygonShape *>(b),
                                    at_b);
        }
    } else if (round_a) {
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

namespace
{

void sense(const ntl_engine *engine, b2Fixture *a, const b2Transform &at_a, b2Fixture *b,
           const b2Transform &at_b, bool lasting)
{
    b2WorldManifold where;
    int32 points = 0;
    if (collide(a->GetShape(), at_a, b->GetShape(), at_b, &where, &points)) {
        engine->report(a, b, where, points, lasting);
    }
}

/* The fixtures within `bounds` that make a sensing pair with this one. Of two of one solid, the
 * first gives the contact its point. */
const std::vector<b2Fixture *> &find_sensed(ntl_engine *engine, b2Fixture *fixture,
                                            const b2AABB &bounds)
{
    const ntl_form &ours = piece_of(fixture).solid->form;
    std::vector<b2Fixture *> &found = engine->sensed;
    found.clear();
    for_each_near(engine->world, bounds, [&](b2Fixture *other) {
        const ntl_form &theirs = piece_of(other).solid->form;
        if (other->GetBody() != fixture->GetBody() && (ours.sensor || theirs.sensor) &&
            (ours.moves || theirs.moves) && may_touch(ours, theirs)) {
            found.push_back(other);
        }
    });
    std::sort(found.begin(), found.end(),
              [](b2Fixture *a, b2Fixture *b) { return piece_of(a).number < piece_of(b).number; });
    return found;
}

/* On the straight way from where the body was before the step to where it is. */
Pose pose_at(b2Body *body, float time)
{
    const ntl_motion &start = solid_of(body)->start;
    b2Vec2 from(start.position.x, start.position.y);
    return {(1 - time) * from + time * body->GetPosition(),
            (1 - time) * start.angle + time * body->GetAngle()};
}

b2Sweep sweep_between(const Pose &from, const Pose &to)
{
    b2Sweep sweep;
    sweep.localCenter.SetZero();
    sweep.c0 = from.position;
    sweep.c = to.position;
    sweep.a0 = from.angle;
    sweep.a = to.angle;
    sweep.alpha0 = 0;
    return sweep;
}

b2Transform place_at(const b2Sweep &sweep, float time)
{
    b2Transform place;
    sweep.GetTransform(&place, time);
    return place;
}

void sense_on_the_way(ntl_engine *engine, b2Fixture *fixture, const Impact &from, const Impact &to)
{
    b2TOIInput input;
    input.proxyA.Set(fixture->GetShape(), 0);
    input.sweepA = sweep_between(from.pose, to.pose);
    input.tMax = 1;
    b2AABB way = bounds_of(fixture->GetShape(), place_at(input.sweepA, 0));
    way.Combine(bounds_of(fixture->GetShape(), place_at(input.sweepA, 1)));
    for (b2Fixture *other : find_sensed(engine, fixture, way)) {
        input.proxyB.Set(other->GetShape(), 0);
        input.sweepB =
            sweep_between(pose_at(other->GetBody(), from.time), pose_at(other->GetBody(), to.time));
        b2TOIOutput output;
        b2TimeOfImpact(&output, &input);
        if (output.state != b2TOIOutput::e_separated) {
            sense(engine, fixture, place_at(input.sweepA, output.t), other,
                  place_at(input.sweepB, output.t), false);
        }
    }
}

bool is_of_older(const Impact &a, const Impact &b)
{
    return a.serial < b.serial;
}

/* Its way is straight from one impact to the next. */
void sense_bullet(ntl_engine *engine, b2Body *body)
{
    Impact from = {solid_of(body)->serial, 0, pose_at(body, 0)};
    auto go_to = [&](const Impact &to) {
        for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
            sense_on_the_way(engine, fixture, from, to);
        }
        from = to;
    };
    auto own = std::equal_range(engine->impacts.begin(), engine->impacts.end(), from, is_of_older);
    std::for_each(own.first, own.second, go_to);
    go_to({from.serial, 1, pose_at(body, 1)});
}

void sense_overlaps(ntl_engine *engine, b2Fixture *fixture)
{
    const b2Transform &place = fixture->GetBody()->GetTransform();
    for (b2Fixture *other : find_sensed(engine, fixture, bounds_of(fixture->GetShape(), place))) {
        sense(engine, fixture, place, other, other->GetBody()->GetTransform(), true);
    }
}

/* Finds what the static sensors would find of this moving shape. */
void meet_static_sensors(ntl_engine *engine, b2Fixture *fixture)
{
    const b2Transform &place = fixture->GetBody()->GetTransform();
    for (b2Fixture *sensor : find_sensed(engine, fixture, bounds_of(fixture->GetShape(), place))) {
        if (!solid_of(sensor->GetBody())->form.moves) {
            sense(engine, sensor, sensor->GetBody()->GetTransform(), fixture, place, true);
        }
    }
}

/* Two static bodies never sense each other, so either side can look for the other. */
bool has_fewer_movers_than_static_sensors(b2World &world)
{
    size_t movers = 0, sensors = 0;
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext()) {
        const ntl_form &form = solid_of(body)->form;
        movers += form.moves;
        sensors += form.sensor && !form.moves;
    }
    return movers < sensors;
}

} // namespace

void sense_all(ntl_engine *engine)
{
    std::stable_sort(engine->impacts.begin(), engine->impacts.end(), is_of_older);
    bool movers_look = has_fewer_movers_than_static_sensors(engine->world);
    for (b2Body *body = engine->world.GetBodyList(); body; body = body->GetNext()) {
        if (body->IsBullet()) {
            sense_bullet(engine, body);
        }
        const ntl_form &form = solid_of(body)->form;
        bool may_sense = form.sensor || solid_of(body)->parts;
        if (movers_look ? !form.moves : !may_sense) {
            continue;
        }
        for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
            if (fixture->IsSensor()) {
                sense_overlaps(engine, fixture);
            } else if (movers_look) {
                meet_static_sensors(engine, fixture);
            }
        }
    }
    engine->impacts.clear();
}

} // namespace ntl_physics
