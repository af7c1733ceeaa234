#include "shapes.h"

#include "ranges.h"

#include <math.h>
#include <stdio.h>

static bool append_points(ntl_figures *figures, ntl_figure figure, const ntl_list_vec2 *points)
{
    figure.count = points->count;
    return ntl_figures_append(figures, figure, points->items);
}

bool ntl_figures_gather(const ntl_body_fields *fields, ntl_figures *figures)
{
    figures->count = figures->point_count = 0;
    bool fits = true;
    if (fields->polygon && fields->polygon->Points.count) {
        ntl_figure polygon = {.kind = NTL_FIGURE_POLYGON, .loop = true};
        fits = append_points(figures, polygon, &fields->polygon->Points);
    }
    if (fits && fields->capsule) {
        ntl_figure capsule = {.kind = NTL_FIGURE_CAPSULE,
                              .count = 1,
                              .radius = fields->capsule->Radius,
                              .height = fields->capsule->Height};
        fits = ntl_figures_append(figures, capsule, &fields->capsule->Offset);
    }
    if (fits && fields->chain) {
        ntl_figure chain = {.kind = NTL_FIGURE_CHAIN, .loop = fields->chain->Loop};
        fits = append_points(figures, chain, &fields->chain->Points);
    }
    for (uint32_t i = 0; fits && fields->terrain && i < fields->terrain->Chains.count; i++) {
        const Std_TerrainChain *own = &fields->terrain->Chains.items[i];
        ntl_figure chain = {.kind = NTL_FIGURE_TERRAIN, .loop = own->Loop, .one_way = own->OneWay};
        fits = append_points(figures, chain, &own->Points);
    }
    return fits;
}

static bool check_capsule(const ntl_figure *capsule, const ntl_vec2 *center, float scale,
                          Std_PhysicsFault *fault)
{
    float most = NTL_PHYSICS_LARGEST * scale;
    return ntl_number_within(fault, "CapsuleShape.Radius", capsule->radius,
                             NTL_PHYSICS_SMALLEST * scale, most / 2) &&
           ntl_number_within(fault, "CapsuleShape.Height", capsule->height, 2 * capsule->radius,
                             most) &&
           ntl_vector_within(fault, "CapsuleShape.Offset", *center, -most, most);
}

/* Points are counted from 1, as in Lua. */
static bool check_points(const char *field, const ntl_figure *figure, const ntl_vec2 *points,
                         float scale, Std_PhysicsFault *fault)
{
    unsigned count = figure->count;
    unsigned fewest = figure->loop ? 3 : 2;
    if (count && count < fewest) {
        return ntl_physics_refuse(fault, field, "needs at least %u points, but has %u", fewest,
                                  count);
    }
    float most = NTL_PHYSICS_LARGEST * scale;
    for (unsigned i = 0; i < count; i++) {
        if (!(fabsf(points[i].x) <= most && fabsf(points[i].y) <= most)) {
            return ntl_physics_refuse(
                fault, field, "has (%s, %s) as point %u, but x and y must be from %s to %s",
                ntl_physics_spell(points[i].x).text, ntl_physics_spell(points[i].y).text, i + 1,
                ntl_physics_spell(-most).text, ntl_physics_spell(most).text);
        }
    }
    float least = NTL_PHYSICS_SHORTEST_SIDE * scale;
    for (unsigned i = 0; i + !figure->loop < count; i++) {
        unsigned next = (i + 1) % count;
        if (ntl_vec2_distance(points[i], points[next]) < least) {
            return ntl_physics_refuse(fault, field, "has points %u and %u less than %s apart%s",
                                      i + 1, next + 1, ntl_physics_spell(least).text,
                                      next ? "" : ": do not repeat the first point at the end");
        }
    }
    return true;
}

static bool is_on_side(ntl_vec2 from, ntl_vec2 to, ntl_vec2 point)
{
    return ntl_turn_of(from, to, point) == 0 && point.x >= fminf(from.x, to.x) &&
           point.x <= fmaxf(from.x, to.x) && point.y >= fminf(from.y, to.y) &&
           point.y <= fmaxf(from.y, to.y);
}

static bool sides_meet(ntl_vec2 a, ntl_vec2 b, ntl_vec2 c, ntl_vec2 d)
{
    return (ntl_turn_of(a, b, c) * ntl_turn_of(a, b, d) < 0 &&
            ntl_turn_of(c, d, a) * ntl_turn_of(c, d, b) < 0) ||
           is_on_side(a, b, c) || is_on_side(a, b, d) || is_on_side(c, d, a) || is_on_side(c, d, b);
}

static bool check_polygon(const ntl_figure *polygon, const ntl_vec2 *points, float scale,
                          Std_PhysicsFault *fault)
{
    const char *field = "PolygonShape.Points";
    unsigned count = polygon->count;
    if (count > NTL_MAX_CORNERS) {
        return ntl_physics_refuse(fault, field, "may have %d points, but has %u: use a ChainShape",
                                  NTL_MAX_CORNERS, count);
    }
    if (!check_points(field, polygon, points, scale, fault)) {
        return false;
    }
    for (unsigned i = 0; i < count; i++) {
        for (unsigned j = i + 2; j < count - (i == 0); j++) {
            if (sides_meet(points[i], points[i + 1], points[j], points[(j + 1) % count])) {
                return ntl_physics_refuse(fault, field,
                                          "has sides that cross or touch, after points %u and %u",
                                          i + 1, j + 1);
            }
        }
    }
    double least = (double)NTL_PHYSICS_SMALLEST * scale;
    return fabs(ntl_polygon_turn(points, count)) > least * least ||
           ntl_physics_refuse(fault, field, "has all its points in a line");
}

static bool check_chain(const char *field, const ntl_figure *chain, const ntl_vec2 *points,
                        bool dynamic, float scale, Std_PhysicsFault *fault)
{
    if (dynamic && chain->count) {
        return ntl_physics_refuse(fault, field,
                                  "is on a dynamic body: set RigidBody.Kind to Static or "
                                  "Kinematic, or use a PolygonShape");
    }
    return check_points(field, chain, points, scale, fault);
}

bool ntl_figures_check(const ntl_figures *figures, bool dynamic, float units_per_meter,
                       Std_PhysicsFault *fault)
{
    const ntl_vec2 *points = figures->points;
    unsigned terrains = 0;
    bool good = true;
    for (size_t i = 0; good && i < figures->count; points += figures->items[i++].count) {
        const ntl_figure *figure = &figures->items[i];
        if (figure->kind == NTL_FIGURE_POLYGON) {
            good = check_polygon(figure, points, units_per_meter, fault);
        } else if (figure->kind == NTL_FIGURE_CAPSULE) {
            good = check_capsule(figure, points, units_per_meter, fault);
        } else {
            char field[sizeof fault->Field] = "ChainShape.Points";
            if (figure->kind == NTL_FIGURE_TERRAIN) {
                snprintf(field, sizeof field, "TerrainShape.Chains[%u].Points", ++terrains);
            }
            good = check_chain(field, figure, points, dynamic, units_per_meter, fault);
        }
    }
    return good;
}
