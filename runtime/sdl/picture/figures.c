/* A shape of one color has the canvas's smooth edges, and one with a gradient is triangles. */
#include "figures.h"

#include <ntl/vector.h>

#include <string.h>

enum {
    ARC_STEPS = 8, /* in a quarter turn */
    FARTHEST = 1 << 20
};

static const float QUARTER_TURN = 1.5707964F;

/* The points of a figure, from its position and before it turns. */
typedef struct outline {
    ntl_vec2 points[NTL_MOST_SHAPE_POINTS];
    size_t count;
} outline;

/* `inset` draws it in, for a stroke that must lie inside. */
static void outline_box(outline *rim, ntl_rect box, float rounding, float inset, int steps)
{
    float radius = fminf(fmaxf(rounding, inset), fminf(box.width, box.height) / 2);
    steps = radius > inset ? steps : 0;
    rim->count = 0;
    for (int corner = 0; corner < 4; corner++) {
        ntl_vec2 center = {corner == 0 || corner == 3 ? box.x + box.width - radius : box.x + radius,
                           corner < 2 ? box.y + box.height - radius : box.y + radius};
        for (int step = 0; step <= steps; step++) {
            float angle = QUARTER_TURN * ((float)corner + (float)step / (float)SDL_max(steps, 1));
            ntl_vec2 arm = ntl_vec2_rotated((ntl_vec2){fmaxf(radius - inset, 0), 0}, angle);
            rim->points[rim->count++] = ntl_vec2_add(center, arm);
        }
    }
}

static ntl_vec2 in_picture(const ntl_spot *spot, ntl_vec2 point)
{
    point = spot->angle != 0 ? ntl_vec2_rotated(point, (float)spot->angle) : point;
    return (ntl_vec2){(float)(spot->x + point.x * spot->zoom),
                      (float)(spot->y + point.y * spot->zoom)};
}

static SDL_Vertex vertex_at(const ntl_figure *figure, const ntl_spot *spot, ntl_vec2 point,
                            float share)
{
    ntl_color color = ntl_color_mix(spot->color, figure->end_color, share);
    if (spot->blend == NTL_BLEND_MULTIPLY) {
        color = ntl_color_mix(NTL_WHITE, color, (float)color.a / 255);
    }
    ntl_vec2 at = in_picture(spot, point);
    at.x = fminf(fmaxf(at.x, -FARTHEST), FARTHEST);
    at.y = fminf(fmaxf(at.y, -FARTHEST), FARTHEST);
    return (SDL_Vertex){.position = {at.x, at.y}, .color = {color.r, color.g, color.b, color.a}};
}

static void draw_triangle(ntl_canvas *canvas, SDL_Vertex a, SDL_Vertex b, SDL_Vertex c)
{
    SDL_RenderGeometry(canvas->renderer, NULL, (const SDL_Vertex[]){a, b, c}, 3, NULL, 0);
}

static float share_at(const ntl_figure *figure, ntl_rect bounds, ntl_vec2 point)
{
    switch (figure->gradient) {
    case NTL_GRADIENT_DOWN:
        return (point.y - bounds.y) / bounds.height;
    case NTL_GRADIENT_ACROSS:
        return (point.x - bounds.x) / bounds.width;
    default:
        return 1;
    }
}

/* A fan from the middle of its points. */
static void shade_area(ntl_canvas *canvas, const ntl_figure *figure, const outline *rim,
                       const ntl_spot *spot)
{
    ntl_vec2 least = rim->points[0];
    ntl_vec2 most = least;
    ntl_vec2 middle = {0};
    for (size_t i = 0; i < rim->count; i++) {
        ntl_vec2 point = rim->points[i];
        least = (ntl_vec2){fminf(least.x, point.x), fminf(least.y, point.y)};
        most = (ntl_vec2){fmaxf(most.x, point.x), fmaxf(most.y, point.y)};
        middle.x += point.x / (float)rim->count;
        middle.y += point.y / (float)rim->count;
    }
    const ntl_rect bounds = {least.x, least.y, most.x - least.x, most.y - least.y};
    bool is_outward = figure->gradient == NTL_GRADIENT_OUTWARD;
    SDL_Vertex hub =
        vertex_at(figure, spot, middle, is_outward ? 0 : share_at(figure, bounds, middle));
    ntl_vec2 last = rim->points[rim->count - 1];
    SDL_Vertex from = vertex_at(figure, spot, last, share_at(figure, bounds, last));
    for (size_t i = 0; i < rim->count; i++) {
        ntl_vec2 point = rim->points[i];
        SDL_Vertex to = vertex_at(figure, spot, point, share_at(figure, bounds, point));
        draw_triangle(canvas, hub, from, to);
        from = to;
    }
}

/* A ribbon, whose color goes by the count of its points. */
static void shade_line(ntl_canvas *canvas, const ntl_figure *figure, const outline *path,
                       float thickness, const ntl_spot *spot)
{
    SDL_Vertex before[2] = {0};
    for (size_t i = 0; i < path->count; i++) {
        ntl_vec2 along = ntl_vec2_normalized(ntl_vec2_subtract(
            path->points[SDL_min(i + 1, path->count - 1)], path->points[i ? i - 1 : 0]));
        ntl_vec2 aside = {-along.y * thickness / 2, along.x * thickness / 2};
        float share = (float)i / (float)(path->count - 1);
        const SDL_Vertex here[] = {
            vertex_at(figure, spot, ntl_vec2_add(path->points[i], aside), share),
            vertex_at(figure, spot, ntl_vec2_subtract(path->points[i], aside), share)};
        if (i) {
            draw_triangle(canvas, before[0], before[1], here[0]);
            draw_triangle(canvas, before[1], here[1], here[0]);
        }
        memcpy(before, here, sizeof before);
    }
}

static void draw_outline(ntl_canvas *canvas, const ntl_figure *figure, outline *rim,
                         const ntl_spot *spot)
{
    bool is_line = figure->kind == NTL_SHAPE_LINE;
    float thickness = figure->thickness > 0 ? figure->thickness : (float)is_line;
    if (rim->count < (is_line ? 2U : 3U)) {
        return;
    }
    if (figure->gradient != NTL_GRADIENT_NONE && (is_line || thickness == 0)) {
        SDL_SetRenderDrawBlendMode(canvas->renderer, ntl_blend_mode_of(spot->blend));
        if (is_line) {
            shade_line(canvas, figure, rim, thickness, spot);
        } else {
            shade_area(canvas, figure, rim, spot);
        }
        return;
    }
    for (size_t i = 0; i < rim->count; i++) {
        rim->points[i] = in_picture(spot, rim->points[i]);
    }
    if (thickness > 0) {
        ntl_draw_path(canvas, rim->points, rim->count, !is_line, thickness * (float)spot->zoom,
                      spot->color);
    } else {
        ntl_draw_polygon(canvas, rim->points, rim->count, spot->color);
    }
}

static void draw_box(ntl_canvas *canvas, const ntl_figure *figure, const ntl_spot *spot)
{
    ntl_vec2 size = figure->size;
    const ntl_rect box = {-figure->pivot.x * size.x, -figure->pivot.y * size.y, size.x, size.y};
    float zoom = (float)spot->zoom;
    ntl_vec2 corner = in_picture(spot, (ntl_vec2){box.x, box.y});
    const ntl_rect upright = {corner.x, corner.y, size.x * zoom, size.y * zoom};
    bool is_stroked = figure->thickness > 0;
    if (spot->angle == 0 && is_stroked && !(figure->rounding > 0)) {
        ntl_draw_rect_outline(canvas, upright, fmaxf(figure->thickness * zoom, 1), spot->color);
    } else if (spot->angle == 0 && !is_stroked && figure->gradient == NTL_GRADIENT_NONE) {
        ntl_draw_rounded_rect(canvas, upright, figure->rounding * zoom, spot->color);
    } else {
        outline rim;
        outline_box(&rim, box, figure->rounding, is_stroked ? figure->thickness / 2 : 0, ARC_STEPS);
        draw_outline(canvas, figure, &rim, spot);
    }
}

static void draw_circle(ntl_canvas *canvas, const ntl_figure *figure, const ntl_spot *spot)
{
    ntl_vec2 center = {(float)spot->x, (float)spot->y};
    float radius = figure->radius;
    float zoom = (float)spot->zoom;
    if (figure->thickness > 0) {
        ntl_draw_circle_outline(canvas, center, radius * zoom, figure->thickness * zoom,
                                spot->color);
    } else if (figure->gradient == NTL_GRADIENT_NONE) {
        ntl_draw_circle(canvas, center, radius * zoom, spot->color);
    } else if (radius > 0) {
        outline rim;
        outline_box(&rim, (ntl_rect){-radius, -radius, 2 * radius, 2 * radius}, radius, 0,
                    2 * ARC_STEPS);
        draw_outline(canvas, figure, &rim, spot);
    }
}

void ntl_draw_figure(ntl_batch *batch, const ntl_quad_texture *white, const ntl_figure *figure,
                     const ntl_vec2 *points, const ntl_spot *spot)
{
    bool is_box = figure->kind == NTL_SHAPE_BOX;
    if (!isfinite(spot->angle) || (is_box && !(figure->size.x > 0 && figure->size.y > 0))) {
        return;
    }
    if (is_box && spot->angle == 0 && spot->blend != NTL_BLEND_MULTIPLY &&
        figure->gradient == NTL_GRADIENT_NONE && !(figure->rounding > 0) &&
        !(figure->thickness > 0)) {
        ntl_batch_quad(batch, white, &(ntl_quad){.scale = figure->size, .pivot = figure->pivot},
                       spot);
        return;
    }
    ntl_batch_finish(batch);
    ntl_canvas *canvas = batch->canvas;
    ntl_canvas_set_blend(canvas, spot->blend);
    if (is_box) {
        draw_box(canvas, figure, spot);
    } else if (figure->kind == NTL_SHAPE_CIRCLE) {
        draw_circle(canvas, figure, spot);
    } else {
        outline rim;
        rim.count = figure->point_count;
        memcpy(rim.points, points, rim.count * sizeof *points);
        draw_outline(canvas, figure, &rim, spot);
    }
}
