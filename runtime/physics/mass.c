#include "mass.h"

#include <ntl/vector.h>

static const double pi = 3.14159265358979323846;

typedef struct region {
    double area;
    double x, y;   /* its center */
    double spread; /* the mean square of the distance from there */
} region;

/* Nothing is taken about the origin, where a small shape far out would be lost in rounding. */
static void add_region(region *sum, region more)
{
    if (more.area <= 0) {
        return;
    }
    double share = more.area / (sum->area + more.area);
    double dx = more.x - sum->x;
    double dy = more.y - sum->y;
    sum->area += more.area;
    sum->x += share * dx;
    sum->y += share * dy;
    sum->spread =
        (1 - share) * sum->spread + share * more.spread + share * (1 - share) * (dx * dx + dy * dy);
}

static region box_region(ntl_vec2 center, double width, double height)
{
    return (region){width * height, center.x, center.y, (width * width + height * height) / 12};
}

static double square_between(ntl_vec2 a, ntl_vec2 b)
{
    double dx = (double)a.x - b.x;
    double dy = (double)a.y - b.y;
    return dx * dx + dy * dy;
}

static void add_piece(void *sum, const ntl_vec2 *corners, uint32_t count)
{
    for (uint32_t i = 2; i < count; i++) {
        ntl_vec2 a = corners[0], b = corners[i - 1], c = corners[i];
        double sides = square_between(a, b) + square_between(b, c) + square_between(c, a);
        add_region(sum, (region){ntl_turn_of(a, b, c) / 2, ((double)a.x + b.x + c.x) / 3,
                                 ((double)a.y + b.y + c.y) / 3, sides / 36});
    }
}

static void add_capsule(region *sum, const ntl_figure *capsule, ntl_vec2 center)
{
    double radius = capsule->radius;
    double straight = capsule->height - 2 * radius;
    add_region(sum, box_region(center, 2 * radius, straight));
    /* From the middle of a half disc's flat side to its center. */
    double depth = 4 * radius / (3 * pi);
    for (int side = -1; side <= 1; side += 2) {
        add_region(sum, (region){pi * radius * radius / 2, center.x,
                                 center.y + side * (straight / 2 + depth),
                                 radius * radius / 2 - depth * depth});
    }
}

static region region_of(const ntl_form *form, const ntl_figures *figures)
{
    region sum = {0};
    double radius = form->radius;
    add_region(&sum, box_region(form->box_offset, form->box_size.x, form->box_size.y));
    add_region(&sum, (region){pi * radius * radius, form->circle_offset.x, form->circle_offset.y,
                              radius * radius / 2});
    const ntl_vec2 *points = figures->points;
    for (size_t i = 0; i < figures->count; points += figures->items[i++].count) {
        if (figures->items[i].kind == NTL_FIGURE_POLYGON) {
            ntl_polygon_cut(points, figures->items[i].count, add_piece, &sum);
        } else if (figures->items[i].kind == NTL_FIGURE_CAPSULE) {
            add_capsule(&sum, &figures->items[i], *points);
        }
    }
    return sum;
}

ntl_mass ntl_mass_of(const ntl_form *form, const ntl_figures *figures, const ntl_solid *parts)
{
    region sum = region_of(form, figures);
    for (const ntl_solid *part = parts; part; part = part->next_part) {
        /* A sensor on a solid body must not tip it over. */
        if (part->form.sensor == form->sensor) {
            region own = region_of(&part->form, &part->figures);
            ntl_vec2 center = ntl_form_to_body(&part->form, (ntl_vec2){(float)own.x, (float)own.y});
            add_region(&sum, (region){own.area, center.x, center.y, own.spread});
        }
    }
    return (ntl_mass){{(float)sum.x, (float)sum.y}, (float)(form->mass * sum.spread)};
}
