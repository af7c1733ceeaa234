/* Makes a row of tiles as smooth as one long box.
 *
 * A body rests a little way into the skin of its floor, so it meets the side of the next tile. That
 * side lies against a neighbor, and nothing can really touch it. Such a contact is moved to the
 * face that the two tiles have in line. Nothing is remembered, so tiles may come and go. */
#include "engine_state.hpp"

namespace ntl_physics
{

namespace
{

/* A neighbor may be so far away, since the skins of the two still meet. */
const float widest_gap = 2 * b2_polygonRadius;
/* And so much out of line. Any more is a step. */
const float unevenness = b2_linearSlop;
/* A normal that leans less towards a face only does so by rounding. */
const float least_lean = 1e-6f;
const float nowhere = -b2_maxFloat;

struct Span {
    float low, high;
};

Span span_of(const b2Shape *shape, const b2Transform &place, b2Vec2 axis)
{
    if (shape->GetType() == b2Shape::e_circle) {
        float center = b2Dot(axis, b2Mul(place, static_cast<const b2CircleShape *>(shape)->m_p));
        return {center - shape->m_radius, center + shape->m_radius};
    }
    const auto *polygon = static_cast<const b2PolygonShape *>(shape);
    Span span = {b2_maxFloat, -b2_maxFloat};
    for (int32 i = 0; i < polygon->m_count; i++) {
        float along = b2Dot(axis, b2Mul(place, polygon->m_vertices[i]));
        span = {b2Min(span.low, along), b2Max(span.high, along)};
    }
    return span;
}

bool nearly_holds(const b2PolygonShape *polygon, b2Vec2 point)
{
    for (int32 i = 0; i < polygon->m_count; i++) {
        if (b2Dot(polygon->m_normals[i], point - polygon->m_vertices[i]) > unevenness) {
            return false;
        }
    }
    return true;
}

/* Static tiles, or kinematic ones that travel together. */
bool move_as_one(const ntl_solid *a, const ntl_solid *b)
{
    return !b->form.dynamic && a->start.velocity.x == b->start.velocity.x &&
           a->start.velocity.y == b->start.velocity.y && a->start.spin == 0 && b->start.spin == 0;
}

/* A contact between a tile and a dynamic visitor, in the tile's own axes. Face number i runs from
 * vertex i to the next. */
struct Meeting {
    const b2World &world;
    b2Fixture *tile, *visitor;
    const b2PolygonShape *polygon;
    b2Transform place; /* of the visitor */

    int32 next(int32 index) const
    {
        return (index + 1) % polygon->m_count;
    }

    b2Vec2 tangent(int32 face) const
    {
        return b2Cross(1.0f, polygon->m_normals[face]);
    }

    float height_over(int32 face, b2Vec2 point) const
    {
        return b2Dot(polygon->m_normals[face], point - polygon->m_vertices[face]);
    }

    float separation(int32 face) const
    {
        b2Vec2 normal = polygon->m_normals[face];
        return span_of(visitor->GetShape(), place, normal).low -
               b2Dot(normal, polygon->m_vertices[face]);
    }

    b2Vec2 visitor_center() const
    {
        const b2Shape *shape = visitor->GetShape();
        return b2Mul(place, shape->GetType() == b2Shape::e_circle
                                ? static_cast<const b2CircleShape *>(shape)->m_p
                                : static_cast<const b2PolygonShape *>(shape)->m_centroid);
    }

    /* How far out from the face the neighbors reach that lie against this point of it. In the midst
     * of a step Box2D has bodies at different times, so tiles are compared as they were before. */
    float cover_at(int32 face, b2Vec2 point, bool by_one_way) const
    {
        const ntl_solid *ours = solid_of(tile->GetBody());
        b2Vec2 normal = polygon->m_normals[face];
        b2Vec2 probe = b2Mul(start_of(ours), point + widest_gap * normal);
        float reach = nowhere;
        for_each_near(world, {probe, probe}, [&](b2Fixture *other) {
            const ntl_solid *theirs = solid_of(other->GetBody());
            if (other != tile && other->GetType() == b2Shape::e_polygon &&
                move_as_one(ours, theirs) && may_collide(other, visitor) &&
                (by_one_way || !is_one_way(other)) &&
                nearly_holds(static_cast<const b2PolygonShape *>(other->GetShape()),
                             b2MulT(start_of(theirs), probe))) {
                b2Transform beside = b2MulT(start_of(ours), start_of(theirs));
                reach = b2Max(reach, span_of(other->GetShape(), beside, normal).high -
                                         b2Dot(normal, point));
            }
        });
        return reach;
    }

    /* Whether the part of the face that is nearest to the visitor is covered at both ends. */
    bool is_hidden(int32 face, bool by_one_way) const
    {
        b2Vec2 from = polygon->m_vertices[face];
        b2Vec2 along = tangent(face);
        float length = b2Dot(along, polygon->m_vertices[next(face)] - from);
        Span span = span_of(visitor->GetShape(), place, along);
        float low = b2Clamp(span.low - b2Dot(along, from), 0.0f, length);
        float high = b2Clamp(span.high - b2Dot(along, from), 0.0f, length);
        return cover_at(face, from + low * along, by_one_way) != nowhere &&
               (high == low || cover_at(face, from + high * along, by_one_way) != nowhere);
    }

    /* Whether `side` is a seam in `surface`, which it meets at `corner`. A visitor that has sunk in
     * still leaves by the shorter way. */
    bool is_seam(int32 side, int32 surface, int32 corner) const
    {
        if (height_over(surface, visitor_center()) <= 0) {
            return false;
        }
        // A one-way neighbor covers nothing for a visitor that is passing through it.
        bool on_top = separation(surface) > -landing_depth;
        float reach = cover_at(side, polygon->m_vertices[corner], on_top);
        return reach != nowhere && separation(surface) > separation(side) - reach &&
               is_hidden(side, on_top) && !is_hidden(surface, false);
    }

    /* The face that should take a contact with this normal, or -1 if it is right as it is. */
    int32 surface_for(b2Vec2 normal) const
    {
        for (int32 face = 0; face < polygon->m_count; face++) {
            int32 following = next(face);
            if (b2Dot(normal, polygon->m_normals[face]) > least_lean &&
                is_seam(face, following, following)) {
                return following;
            }
            if (b2Dot(normal, polygon->m_normals[following]) > least_lean &&
                is_seam(following, face, following)) {
                return face;
            }
        }
        return -1;
    }

    /* The ends of the visitor's edge that is turned to the face. Their ids are those that Box2D
     * gives them, so that their impulses carry over to and from its own contacts. */
    void find_edge(int32 face, b2ClipVertex ends[2]) const
    {
        const auto *shape = static_cast<const b2PolygonShape *>(visitor->GetShape());
        b2Vec2 normal = b2MulT(place.q, polygon->m_normals[face]);
        int32 edge = 0;
        for (int32 i = 1; i < shape->m_count; i++) {
            if (b2Dot(normal, shape->m_normals[i]) < b2Dot(normal, shape->m_normals[edge])) {
                edge = i;
            }
        }
        for (int32 i = 0; i < 2; i++) {
            int32 vertex = (edge + i) % shape->m_count;
            ends[i].v = b2Mul(place, shape->m_vertices[vertex]);
            ends[i].id.cf = {static_cast<uint8>(face), static_cast<uint8>(vertex),
                             b2ContactFeature::e_face, b2ContactFeature::e_vertex};
        }
    }

    void find_points(int32 face, b2Manifold *manifold) const
    {
        float skin = polygon->m_radius + visitor->GetShape()->m_radius;
        b2Vec2 along = tangent(face);
        float from = b2Dot(along, polygon->m_vertices[face]) - skin;
        float to = b2Dot(along, polygon->m_vertices[next(face)]) + skin;
        b2ClipVertex ends[2], cut[2];
        find_edge(face, ends);
        manifold->pointCount = 0;
        if (b2ClipSegmentToLine(cut, ends, -along, -from, face) < 2 ||
            b2ClipSegmentToLine(ends, cut, along, to, next(face)) < 2) {
            return;
        }
        for (const b2ClipVertex &end : ends) {
            if (height_over(face, end.v) <= skin) {
                manifold->points[manifold->pointCount++] = {b2MulT(place, end.v), 0, 0, end.id};
            }
        }
    }
};

void carry_impulses(const b2Manifold &before, b2Manifold *manifold)
{
    for (int32 i = 0; i < manifold->pointCount; i++) {
        for (int32 j = 0; j < before.pointCount; j++) {
            if (before.points[j].id.key == manifold->points[i].id.key) {
                manifold->points[i].normalImpulse = before.points[j].normalImpulse;
                manifold->points[i].tangentImpulse = before.points[j].tangentImpulse;
            }
        }
    }
}

} // namespace

void smooth_seam(const b2World &world, b2Contact *contact, const b2Manifold &before)
{
    b2Fixture *tile = contact->GetFixtureA();
    b2Fixture *visitor = contact->GetFixtureB();
    if (tile->GetBody()->GetType() == b2_dynamicBody || tile->GetType() != b2Shape::e_polygon) {
        return;
    }
    const Meeting meeting = {
        world, tile, visitor, static_cast<const b2PolygonShape *>(tile->GetShape()),
        b2MulT(tile->GetBody()->GetTransform(), visitor->GetBody()->GetTransform())};
    b2Manifold *manifold = contact->GetManifold();
    int32 face = meeting.surface_for(manifold->type == b2Manifold::e_faceB
                                         ? -b2Mul(meeting.place.q, manifold->localNormal)
                                         : manifold->localNormal);
    if (face < 0) {
        return;
    }
    manifold->type = b2Manifold::e_faceA;
    manifold->localNormal = meeting.polygon->m_normals[face];
    manifold->localPoint = meeting.polygon->m_vertices[face];
    /* A circle's one point is its center, whichever the face. */
    if (visitor->GetType() == b2Shape::e_polygon) {
        meeting.find_points(face, manifold);
        carry_impulses(before, manifold);
        contact->SetEnabled(manifold->pointCount > 0);
    }
}

} // namespace ntl_physics
