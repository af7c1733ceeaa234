/* Makes Box2D's shapes for a solid, on its own body or on that of which it is a part. */
#include "engine_state.hpp"
#include "mass.h"

#include <cmath>

static_assert(NTL_MAX_PIECE_CORNERS <= b2_maxPolygonVertices, "Box2D has smaller polygons");

namespace ntl_physics
{

namespace
{

b2Vec2 right_of(ntl_vec2 from, ntl_vec2 to)
{
    double x = static_cast<double>(to.x) - from.x;
    double y = static_cast<double>(to.y) - from.y;
    double length = std::sqrt(x * x + y * y);
    return {static_cast<float>(y / length), static_cast<float>(-x / length)};
}

struct Maker {
    const ntl_engine *engine;
    ntl_solid *solid;
    b2Transform place; /* of the solid, in its body's axes */
    b2Vec2 up;
    uint32_t made;

    b2Vec2 at(ntl_vec2 point) const
    {
        return b2Mul(place, engine->meters(point));
    }

    void add(const b2Shape &shape, b2Vec2 holds)
    {
        b2FixtureDef definition;
        definition.shape = &shape;
        definition.friction = solid->form.friction;
        definition.restitution = solid->form.bounciness;
        definition.restitutionThreshold = engine->bounce_threshold;
        definition.isSensor = solid->form.sensor;
        definition.userData.pointer = reinterpret_cast<uintptr_t>(new Piece{solid, made++, holds});
        body_of(solid)->CreateFixture(&definition);
    }

    void add_box(ntl_vec2 center, b2Vec2 half)
    {
        b2PolygonShape box;
        box.SetAsBox(half.x, half.y, at(center), solid->form.angle);
        add(box, up);
    }

    void add_circle(ntl_vec2 center, float radius)
    {
        b2CircleShape circle;
        circle.m_radius = radius / engine->scale;
        circle.m_p = at(center);
        add(circle, up);
    }

    /* The box is narrower by its skin, which a circle lacks, so that the three are flush. */
    void add_capsule(const ntl_figure &capsule, ntl_vec2 center)
    {
        float reach = capsule.height / 2 - capsule.radius;
        add_circle({center.x, center.y + reach}, capsule.radius);
        if (reach / engine->scale > b2_linearSlop) {
            float radius = capsule.radius / engine->scale;
            add_circle({center.x, center.y - reach}, capsule.radius);
            add_box(center, {b2Max(radius - b2_polygonRadius, radius / 2), reach / engine->scale});
        }
    }

    /* Not by b2PolygonShape::Set, which merges corners that are close and asserts an area. */
    static void add_convex(void *user, const ntl_vec2 *corners, uint32_t count)
    {
        Maker &maker = *static_cast<Maker *>(user);
        b2PolygonShape polygon;
        polygon.m_count = static_cast<int32>(count);
        for (uint32_t i = 0; i < count; i++) {
            polygon.m_vertices[i] = maker.at(corners[i]);
            polygon.m_normals[i] =
                b2Mul(maker.place.q, right_of(corners[i], corners[(i + 1) % count]));
            polygon.m_centroid += 1 / static_cast<float>(count) * polygon.m_vertices[i];
        }
        maker.add(polygon, maker.up);
    }

    /* Each side knows its neighbors, so nothing catches between them. An open end is told that the
     * chain turns back there, which makes it round. */
    void add_chain(const ntl_figure &chain, const ntl_vec2 *points)
    {
        uint32_t count = chain.count;
        for (uint32_t from = 0; from + !chain.loop < count; from++) {
            uint32_t to = (from + 1) % count;
            uint32_t before = from > 0 || chain.loop ? (from + count - 1) % count : to;
            uint32_t after = to + 1 < count || chain.loop ? (to + 1) % count : from;
            b2EdgeShape edge;
            edge.SetOneSided(at(points[before]), at(points[from]), at(points[to]),
                             at(points[after]));
            add(edge, chain.one_way ? b2Mul(place.q, right_of(points[from], points[to])) : up);
        }
    }
};

/* Box2D would change the velocity as the center moves, but the field says what it is. */
void weigh_keeping_speed(const ntl_engine *engine, b2Body *body, b2Vec2 velocity)
{
    weigh(engine, body);
    body->SetLinearVelocity(velocity);
}

} // namespace

void make_fixtures(const ntl_engine *engine, ntl_solid *solid)
{
    const ntl_form &form = solid->form;
    b2Transform place(engine->meters(form.offset), b2Rot(form.angle));
    Maker maker = {engine, solid, place, b2Mul(place.q, b2Vec2(form.up.x, form.up.y)), 0};
    if (form.box_size.x > 0) {
        maker.add_box(form.box_offset, 0.5f * engine->meters(form.box_size));
    }
    if (form.radius > 0) {
        maker.add_circle(form.circle_offset, form.radius);
    }
    const ntl_figures &figures = solid->figures;
    const ntl_vec2 *points = figures.points;
    for (size_t i = 0; i < figures.count; points += figures.items[i++].count) {
        const ntl_figure &figure = figures.items[i];
        if (figure.kind == NTL_FIGURE_POLYGON) {
            ntl_polygon_cut(points, figure.count, Maker::add_convex, &maker);
        } else if (figure.kind == NTL_FIGURE_CAPSULE) {
            maker.add_capsule(figure, *points);
        } else {
            maker.add_chain(figure, points);
        }
    }
}

void weigh(const ntl_engine *engine, b2Body *body)
{
    const ntl_solid *solid = solid_of(body);
    if (!solid->form.dynamic) {
        return;
    }
    ntl_mass own = ntl_mass_of(&solid->form, &solid->figures, solid->parts);
    // Box2D wants the inertia about the origin, and asserts that rounding leaves some of its own.
    b2MassData mass;
    mass.mass = solid->form.mass;
    mass.center = engine->meters(own.center);
    float shift = mass.mass * mass.center.LengthSquared();
    mass.I = shift + b2Max(own.inertia / (engine->scale * engine->scale), 1e-5f * shift);
    body->SetMassData(&mass);
}

void make_part(ntl_engine *engine, ntl_solid *part, ntl_solid *host)
{
    // From the newest, so that the sum of their masses does not depend on when they came.
    ntl_solid **link = &host->parts;
    while (*link && (*link)->serial > part->serial) {
        link = &(*link)->next_part;
    }
    part->next_part = *link;
    *link = part;
    part->host = host;
    part->body = host->body;
    part->presence = NTL_INSIDE;
    make_fixtures(engine, part);
    weigh_keeping_speed(engine, body_of(host), body_of(host)->GetLinearVelocity());
    forget_moves(engine->world);
}

void destroy_part(const ntl_engine *engine, ntl_solid *part)
{
    ntl_solid **link = &part->host->parts;
    while (*link != part) {
        link = &(*link)->next_part;
    }
    *link = part->next_part;
    b2Body *body = body_of(part);
    b2Vec2 velocity = body->GetLinearVelocity();
    for (b2Fixture *fixture = body->GetFixtureList(), *next; fixture; fixture = next) {
        next = fixture->GetNext();
        const Piece *piece = &piece_of(fixture);
        if (piece->solid == part) {
            body->DestroyFixture(fixture);
            delete piece;
        }
    }
    weigh_keeping_speed(engine, body, velocity);
    body->SetAwake(true);
}

void destroy_body(b2World &world, ntl_solid *solid)
{
    for (b2Fixture *fixture = body_of(solid)->GetFixtureList(); fixture;
         fixture = fixture->GetNext()) {
        delete &piece_of(fixture);
    }
    world.DestroyBody(body_of(solid));
    for (ntl_solid *part = solid->parts; part; part = part->next_part) {
        part->host = nullptr;
        part->body = nullptr;
        part->presence = NTL_OUTSIDE;
    }
    solid->parts = nullptr;
}

} // namespace ntl_physics
