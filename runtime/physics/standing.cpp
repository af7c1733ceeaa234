/* What holds a body up: one-way shapes, and the contacts that its footing is read from.
 *
 * A one-way shape takes hold of a body that has only just met it from above, and keeps hold while
 * they touch. A contact that does not hold is left without points, which is all that is remembered.
 */
#include "engine_state.hpp"

#include <box2d/b2_time_of_impact.h>

#include <tuple>

namespace ntl_physics
{

namespace
{

/* The cosine of the steepest face that holds. */
const float least_lean = 0.5f;
/* In meters a second. What leaves faster is jumping through, and has not landed. */
const float leaving_speed = 0.5f;
/* A body that is partly on firm ground does not fall, and must not do so much later. */
const float longest_drop = 0.5f;
/* Contacts are from the start of the step. A body that is further off by now has left. */
const float widest_gap = 2 * b2_linearSlop;

float separation_of(const b2WorldManifold &where, int32 points)
{
    return b2Min(where.separations[0], where.separations[points - 1]);
}

/* Else a body that is half way through would hang by its head. A shape that is mostly through
 * overlaps only a little, but from below. */
bool has_other_shape_within(b2Fixture *ledge, b2Fixture *visitor, float depth)
{
    b2Body *body = visitor->GetBody();
    for (b2Fixture *other = body->GetFixtureList(); other; other = other->GetNext()) {
        b2WorldManifold where;
        int32 points = 0;
        if (other != visitor && may_collide(ledge, other) &&
            collide(ledge->GetShape(), ledge->GetBody()->GetTransform(), other->GetShape(),
                    body->GetTransform(), &where, &points) &&
            (separation_of(where, points) < -depth ||
             b2Dot(where.normal, up_of(ledge)) < -least_lean)) {
            return true;
        }
    }
    return false;
}

/* The normal goes from the ledge to the visitor. */
bool has_landed(b2Fixture *ledge, b2Fixture *visitor, const b2WorldManifold &where, int32 points,
                float seconds)
{
    b2Vec2 point = where.points[0];
    float closing = b2Dot(ledge->GetBody()->GetLinearVelocityFromWorldPoint(point) -
                              visitor->GetBody()->GetLinearVelocityFromWorldPoint(point),
                          where.normal);
    // Between dynamic bodies, Box2D finds a contact only after they have overlapped.
    float depth = landing_depth + b2Max(0.0f, closing) * seconds;
    return closing > -leaving_speed && separation_of(where, points) >= -depth &&
           !has_other_shape_within(ledge, visitor, depth);
}

bool lets_through(b2Contact *contact, b2Fixture *ledge, b2Fixture *visitor, bool held,
                  float seconds)
{
    ntl_solid *solid = solid_of(visitor->GetBody());
    if (!is_one_way(ledge) || !solid->form.dynamic) {
        return false;
    }
    b2WorldManifold where;
    contact->GetWorldManifold(&where);
    where.normal = ledge == contact->GetFixtureA() ? where.normal : -where.normal;
    if (b2Dot(where.normal, up_of(ledge)) < least_lean ||
        !(held || has_landed(ledge, visitor, where, contact->GetManifold()->pointCount, seconds))) {
        return true;
    }
    solid->still_dropping = solid->dropping > 0;
    return solid->still_dropping;
}

b2Sweep sweep_of(const b2Body *body, b2Vec2 way)
{
    b2Sweep sweep;
    sweep.localCenter.SetZero();
    sweep.c0 = body->GetPosition();
    sweep.c = sweep.c0 + way;
    sweep.a0 = sweep.a = body->GetAngle();
    sweep.alpha0 = 0;
    return sweep;
}

/* The first thing that a body would meet on a way. */
struct Landing {
    b2Fixture *own, *ground;
    float share; /* of the way */
    b2Vec2 point, normal;

    /* The order of Box2D's tree must not decide between equals. */
    std::tuple<float, uint64_t, uint32_t, uint64_t, uint32_t> rank() const
    {
        return std::make_tuple(share, piece_of(ground).solid->serial, piece_of(ground).number,
                               piece_of(own).solid->serial, piece_of(own).number);
    }
};

bool faces(b2Fixture *ground, b2Vec2 normal)
{
    if (is_one_way(ground) && b2Dot(normal, up_of(ground)) < least_lean) {
        return false;
    }
    if (ground->GetType() != b2Shape::e_edge) {
        return true;
    }
    const auto *edge = static_cast<const b2EdgeShape *>(ground->GetShape());
    return b2Cross(normal, ground->GetBody()->GetWorldVector(edge->m_vertex2 - edge->m_vertex1)) >
           0;
}

/* What the two overlap already is no landing. */
void try_landing(b2Fixture *own, b2Fixture *ground, b2Vec2 way, Landing *first)
{
    b2TOIInput input;
    input.proxyA.Set(ground->GetShape(), 0);
    input.proxyB.Set(own->GetShape(), 0);
    input.sweepA = sweep_of(ground->GetBody(), {0, 0});
    input.sweepB = sweep_of(own->GetBody(), way);
    input.tMax = 1;
    b2TOIOutput output;
    b2TimeOfImpact(&output, &input);
    b2Transform place = own->GetBody()->GetTransform();
    place.p += output.t * way;
    b2WorldManifold where;
    int32 points = 0;
    if (output.state != b2TOIOutput::e_touching || output.t == 0 ||
        !collide(ground->GetShape(), ground->GetBody()->GetTransform(), own->GetShape(), place,
                 &where, &points) ||
        !faces(ground, where.normal)) {
        return;
    }
    Landing landing = {own, ground, output.t, where.points[0], b2Vec2(0, 0) + where.normal};
    if (!first->ground || landing.rank() < first->rank()) {
        *first = landing;
    }
}

} // namespace

void pass_one_way(b2Contact *contact, const b2Manifold &before, float seconds)
{
    b2Fixture *a = contact->GetFixtureA();
    b2Fixture *b = contact->GetFixtureB();
    bool held = before.pointCount > 0;
    if (contact->GetManifold()->pointCount > 0 && (lets_through(contact, a, b, held, seconds) ||
                                                   lets_through(contact, b, a, held, seconds))) {
        contact->GetManifold()->pointCount = 0;
        contact->SetEnabled(false);
    }
}

} // namespace ntl_physics

using namespace ntl_physics;

void ntl_engine_drop(ntl_solid *solid)
{
    if (solid->presence == NTL_INSIDE && solid->form.dynamic) {
        solid_of(body_of(solid))->dropping = longest_drop;
        body_of(solid)->SetAwake(true);
    }
}

void ntl_engine_supports(const ntl_engine *engine, const ntl_solid *solid,
                         ntl_support_callback *found, void *user)
{
    b2Body *body = body_of(solid);
    for (b2ContactEdge *edge = body->GetContactList(); edge; edge = edge->next) {
        b2Contact *contact = edge->contact;
        int32 points = contact->GetManifold()->pointCount;
        if (points == 0) {
            continue;
        }
        b2WorldManifold where;
        contact->GetWorldManifold(&where);
        if (separation_of(where, points) > widest_gap) {
            continue;
        }
        bool is_first = contact->GetFixtureA()->GetBody() == body;
        b2Vec2 zero(0, 0);
        b2Vec2 normal = is_first ? zero - where.normal : zero + where.normal;
        b2Vec2 point = 0.5f * (where.points[0] + where.points[points - 1]);
        found(user, piece_of(is_first ? contact->GetFixtureB() : contact->GetFixtureA()).solid,
              {normal.x, normal.y},
              engine->units(edge->other->GetLinearVelocityFromWorldPoint(point)));
    }
}

float ntl_engine_look_down(const ntl_engine *engine, const ntl_solid *solid, ntl_vec2 up,
                           float reach, ntl_support_callback *found, void *user)
{
    // A time of impact is so much deeper than a body rests.
    const float overshoot = 2 * b2_linearSlop;
    float length = reach / engine->scale + overshoot;
    b2Vec2 way = -length * b2Vec2(up.x, up.y);
    b2Body *body = body_of(solid);
    Landing first = {};
    for (b2Fixture *own = body->GetFixtureList(); own; own = own->GetNext()) {
        b2AABB bounds = bounds_of(own->GetShape(), body->GetTransform());
        bounds.Combine({bounds.lowerBound + way, bounds.upperBound + way});
        for_each_near(engine->world, bounds, [&](b2Fixture *ground) {
            if (ground->GetBody() != body && may_collide(ground, own) &&
                may_meet(body, ground->GetBody())) {
                try_landing(own, ground, way, &first);
            }
        });
    }
    if (!first.ground) {
        return reach;
    }
    found(user, piece_of(first.ground).solid, {first.normal.x, first.normal.y},
          engine->units(first.ground->GetBody()->GetLinearVelocityFromWorldPoint(first.point)));
    return b2Max(0.0f, first.share * length - overshoot) * engine->scale;
}
