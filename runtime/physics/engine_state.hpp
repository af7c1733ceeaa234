/* What the engine's C++ files share. They alone know Box2D, and their lengths are in meters. */
#ifndef NTL_PHYSICS_ENGINE_STATE_HPP
#define NTL_PHYSICS_ENGINE_STATE_HPP

#include "engine.h"

/* Not box2d.h: that of a Box2D 3 in /usr/local would be found first. */
#include <box2d/b2_body.h>
#include <box2d/b2_broad_phase.h>
#include <box2d/b2_circle_shape.h>
#include <box2d/b2_contact.h>
#include <box2d/b2_edge_shape.h>
#include <box2d/b2_fixture.h>
#include <box2d/b2_polygon_shape.h>
#include <box2d/b2_world.h>
#include <box2d/b2_world_callbacks.h>

#include <vector>

namespace ntl_physics
{

const double whole_turn = 6.283185307179586;

/* A body that is no deeper in a one-way shape is on top of it. */
const float landing_depth = 10 * b2_linearSlop;

/* What we keep with each of Box2D's fixtures. */
struct Piece {
    ntl_solid *solid; /* the body's own, or one of its parts */
    uint32_t number;  /* counts that solid's from zero, in the order in which they were made */
    b2Vec2 up;        /* in the body's axes; zero unless it is one-way */
};

struct Pose {
    b2Vec2 position;
    float angle;
};

/* Where a bullet hit something, `time` of the way through the step. */
struct Impact {
    uint64_t serial;
    float time;
    Pose pose;
};

inline ntl_solid *solid_of(b2Body *body)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Box2D keeps its user's pointers as integers.
    return reinterpret_cast<ntl_solid *>(body->GetUserData().pointer);
}

inline b2Body *body_of(const ntl_solid *solid)
{
    return static_cast<b2Body *>(solid->body);
}

inline const Piece &piece_of(b2Fixture *fixture)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): likewise.
    return *reinterpret_cast<const Piece *>(fixture->GetUserData().pointer);
}

inline bool is_one_way(b2Fixture *fixture)
{
    return piece_of(fixture).up != b2Vec2(0, 0);
}

inline b2Vec2 up_of(b2Fixture *fixture)
{
    return fixture->GetBody()->GetWorldVector(piece_of(fixture).up);
}

inline bool may_touch(const ntl_form &a, const ntl_form &b)
{
    return !(a.ignores & b.families) && !(b.ignores & a.families) &&
           (a.group == 0 || a.group != b.group);
}

inline bool may_collide(b2Fixture *a, b2Fixture *b)
{
    const ntl_form &first = piece_of(a).solid->form;
    const ntl_form &second = piece_of(b).solid->form;
    return (first.dynamic || second.dynamic) && !first.sensor && !second.sensor &&
           may_touch(first, second);
}

/* Where it was before the step. */
inline b2Transform start_of(const ntl_solid *solid)
{
    b2Transform place;
    place.p.Set(solid->start.position.x, solid->start.position.y);
    place.q.c = solid->start_facing.x;
    place.q.s = solid->start_facing.y;
    return place;
}

inline b2AABB bounds_of(const b2Shape *shape, const b2Transform &place)
{
    b2AABB bounds;
    shape->ComputeAABB(&bounds, place, 0);
    return bounds;
}

/* The order depends on the history of Box2D's tree, which a save does not hold. No result may. */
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

} // namespace ntl_physics

struct ntl_engine final : b2ContactListener, b2ContactFilter, b2DestructionListener {
    b2World world{b2Vec2(0, 0)};
    ntl_solid ground = {}; /* the oldest body, with no shapes, for joints to the world */
    float scale = 1;
    float bounce_threshold = 1;

    std::vector<b2AABB> disturbed; /* where solids have come or gone since ntl_engine_settle */
    bool refiltered = false;       /* a solid has been since then */
    bool pairing = false;          /* Box2D is being given pairs in our own order */

    /* During a step. */
    const ntl_engine_step *step = nullptr;
    std::vector<ntl_physics::Impact> impacts;
    std::vector<b2Fixture *> sensed;

    b2Vec2 meters(ntl_vec2 value) const
    {
        return {value.x / scale, value.y / scale};
    }

    ntl_vec2 units(b2Vec2 value) const
    {
        return {value.x * scale, value.y * scale};
    }

    bool ShouldCollide(b2Fixture *a, b2Fixture *b) override;
    void PreSolve(b2Contact *contact, const b2Manifold *before) override;
    void PostSolve(b2Contact *contact, const b2ContactImpulse *impulse) override;
    void SayGoodbye(b2Joint *made) override;
    void SayGoodbye(b2Fixture *) override
    {
    }
    void report(b2Fixture *a, b2Fixture *b, const b2WorldManifold &where, int32 points,
                bool lasting) const;
};

namespace ntl_physics
{

/* fixtures.cpp. What these make finds no contacts and wakes nothing. */
void make_fixtures(const ntl_engine *engine, ntl_solid *solid);
void weigh(const ntl_engine *engine, b2Body *body);
void make_part(ntl_engine *engine, ntl_solid *part, ntl_solid *host);
void destroy_part(const ntl_engine *engine, ntl_solid *part);
void destroy_body(b2World &world, ntl_solid *solid);

/* joints.cpp. Straight before a step, gives Box2D's joints their numbers. */
void tune_joints(ntl_engine *engine);

/* standing.cpp. Empties a contact with a one-way shape that does not hold. */
void pass_one_way(b2Contact *contact, const b2Manifold &before, float seconds);

/* sensing.cpp. After a step, reports what sensors have met. */
void sense_all(ntl_engine *engine);

/* Whether two shapes touch, on whichever side of a chain. The normal goes from `a` to `b`. */
bool collide(const b2Shape *a, const b2Transform &at_a, const b2Shape *b, const b2Transform &at_b,
             b2WorldManifold *where, int32 *points);

/* seams.cpp. Corrects a contact with a face that lies against a neighboring tile. */
void smooth_seam(const b2World &world, b2Contact *contact, const b2Manifold &before);

/* internals.cpp. */

/* Takes back Box2D's notes to look for the contacts of new and teleported shapes. Destroying any
 * shape would search them all. */
void forget_moves(b2World &world);
void note_move(b2Body *body);
void find_contacts(b2World &world);

/* Whether one is dynamic, and no joint lets them pass through each other. */
bool may_meet(const b2Body *a, const b2Body *b);

/* Destroys the contacts that the filters or joints now forbid, which wakes the bodies that touched.
 */
void drop_filtered(b2World &world);

/* While Box2D turns pairs of shapes into contacts, this does so for it, and returns true. */
bool add_pairs_in_order(ntl_engine *engine);

/* Moves the newest body to just after `older` in Box2D's order. */
void place_after(b2Body *body, b2Body *older);

/* Its way from the latest impact, which was at `alpha0` of the step. */
b2Sweep &sweep_in(b2Body *body);

} // namespace ntl_physics

#endif
