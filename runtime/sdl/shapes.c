/* Shapes with smooth edges, which SDL's renderers lack. Triangles with a fading rim would not do:
 * the software renderer, which takes the headless screenshots, puts their corners on whole pixels.
 *
 * A shape is a function that gives a point's distance to its edge, negative inside. Near the edge
 * that is how much of a pixel is covered; elsewhere it is how many pixels of the row can be passed
 * over. So the work grows with the outline, not with the area. */

#include "canvas.h"

enum {
    /* Degrees of coverage, each of which is one batch of rectangles. */
    SHADES = 16
};

typedef struct shape shape;

struct shape {
    double (*distance)(const shape *self, double x, double y);
    const ntl_vec2 *points;
    size_t count;
    double radius;    /* by which the points are grown */
    double thickness; /* of a ring */
    double opacity;
    bool is_closed; /* a path */
};

static double length_of(double x, double y)
{
    return sqrt(x * x + y * y);
}

static double distance_to_segment(ntl_vec2 from, ntl_vec2 to, double x, double y)
{
    double along_x = (double)to.x - from.x;
    double along_y = (double)to.y - from.y;
    double squared = along_x * along_x + along_y * along_y;
    x -= from.x;
    y -= from.y;
    double share = squared > 0 ? SDL_clamp((x * along_x + y * along_y) / squared, 0, 1) : 0;
    return length_of(x - along_x * share, y - along_y * share);
}

static double distance_to_path(const shape *path, double x, double y)
{
    const ntl_vec2 *points = path->points;
    double nearest =
        path->is_closed ? distance_to_segment(points[path->count - 1], points[0], x, y) : INFINITY;
    for (size_t i = 1; i < path->count; i++) {
        nearest = fmin(nearest, distance_to_segment(points[i - 1], points[i], x, y));
    }
    return nearest - path->radius;
}

static double distance_to_disc(const shape *disc, double x, double y)
{
    return length_of(x - disc->points->x, y - disc->points->y) - disc->radius;
}

static double distance_to_ring(const shape *ring, double x, double y)
{
    double outer = distance_to_disc(ring, x, y);
    return SDL_max(outer, -outer - ring->thickness);
}

/* The points are the centres of the top left and the bottom right corner. */
static double distance_to_box(const shape *box, double x, double y)
{
    double beyond_x = SDL_max(box->points[0].x - x, x - box->points[1].x);
    double beyond_y = SDL_max(box->points[0].y - y, y - box->points[1].y);
    double inside = SDL_max(beyond_x, beyond_y);
    return (inside < 0 ? inside : length_of(SDL_max(beyond_x, 0), SDL_max(beyond_y, 0))) -
           box->radius;
}

static double distance_to_polygon(const shape *polygon, double x, double y)
{
    double nearest = INFINITY;
    bool inside = false;
    ntl_vec2 from = polygon->points[polygon->count - 1];
    for (size_t i = 0; i < polygon->count; from = polygon->points[i++]) {
        ntl_vec2 to = polygon->points[i];
        nearest = fmin(nearest, distance_to_segment(from, to, x, y));
        if ((from.y > y) != (to.y > y) &&
            x < from.x + (y - from.y) * ((double)to.x - from.x) / ((double)to.y - from.y)) {
            inside = !inside;
        }
    }
    return inside ? -nearest : nearest;
}

/* The pixels of the canvas that the shape may touch; false if there are none. */
static bool bound(const ntl_canvas *canvas, const shape *figure, SDL_Rect *area)
{
    ntl_vec2 least = figure->points[0];
    ntl_vec2 most = least;
    for (size_t i = 0; i < figure->count; i++) {
        ntl_vec2 point = figure->points[i];
        if (!isfinite(point.x) || !isfinite(point.y)) {
            return false;
        }
        least = (ntl_vec2){SDL_min(least.x, point.x), SDL_min(least.y, point.y)};
        most = (ntl_vec2){SDL_max(most.x, point.x), SDL_max(most.y, point.y)};
    }
    double margin = figure->radius + 1;
    SDL_Rect all = {.x = ntl_snap(least.x - margin - canvas->camera.x),
                    .y = ntl_snap(least.y - margin - canvas->camera.y)};
    all.w = ntl_snap(most.x + margin - canvas->camera.x) - all.x;
    all.h = ntl_snap(most.y + margin - canvas->camera.y) - all.y;
    return SDL_IntersectRect(&all, &(SDL_Rect){0, 0, canvas->width, canvas->height}, area);
}

static void fill_row(ntl_canvas *canvas, const shape *figure, SDL_Rect row,
                     ntl_rect_batch batches[SHADES])
{
    int end = row.x + row.w;
    int run_start = row.x;
    int run_shade = 0;
    for (int x = row.x; x < end;) {
        double distance =
            figure->distance(figure, x + 0.5 + canvas->camera.x, row.y + 0.5 + canvas->camera.y);
        int shade = (int)(SDL_clamp(0.5 - distance, 0, 1) * SHADES + 0.5);
        if (shade != run_shade) {
            if (run_shade) {
                ntl_batch_add(canvas, &batches[run_shade - 1],
                              (SDL_Rect){run_start, row.y, x - run_start, 1});
            }
            run_start = x;
            run_shade = shade;
        }
        x += 1 + (int)SDL_clamp(fabs(distance) - 0.5, 0, row.w);
    }
    if (run_shade) {
        ntl_batch_add(canvas, &batches[run_shade - 1],
                      (SDL_Rect){run_start, row.y, end - run_start, 1});
    }
}

static void fill_shape(ntl_canvas *canvas, const shape *figure, ntl_color color)
{
    SDL_Rect area;
    if (!color.a || !isfinite(figure->radius) || !bound(canvas, figure, &area)) {
        return;
    }
    ntl_rect_batch batches[SHADES];
    for (int i = 0; i < SHADES; i++) {
        batches[i].count = 0;
        batches[i].color = color;
        batches[i].color.a = (uint8_t)lround(color.a * figure->opacity * (i + 1) / SHADES);
    }
    for (int y = area.y; y < area.y + area.h; y++) {
        fill_row(canvas, figure, (SDL_Rect){area.x, y, area.w, 1}, batches);
    }
    for (int i = 0; i < SHADES; i++) {
        ntl_batch_flush(canvas, &batches[i]);
    }
}

/* Here and below, what is thinner than a pixel is drawn a pixel wide and fainter. */
void ntl_draw_path(ntl_canvas *canvas, const ntl_vec2 *points, size_t count, bool is_closed,
                   float thickness, ntl_color color)
{
    if (thickness > 0 && count >= 2) {
        shape path = {distance_to_path,
                      points,
                      count,
                      .radius = fmax(thickness, 1) / 2,
                      .opacity = fmin(thickness, 1),
                      .is_closed = is_closed};
        fill_shape(canvas, &path, color);
    }
}

void ntl_draw_line(ntl_canvas *canvas, ntl_vec2 from, ntl_vec2 to, float thickness, ntl_color color)
{
    ntl_draw_path(canvas, (ntl_vec2[]){from, to}, 2, false, thickness, color);
}

void ntl_draw_circle(ntl_canvas *canvas, ntl_vec2 center, float radius, ntl_color color)
{
    if (radius > 0) {
        shape disc = {distance_to_disc, &center, 1, .radius = fmax(radius, 0.5),
                      .opacity = fmin(4.0 * radius * radius, 1)};
        fill_shape(canvas, &disc, color);
    }
}

void ntl_draw_circle_outline(ntl_canvas *canvas, ntl_vec2 center, float radius, float thickness,
                             ntl_color color)
{
    if (thickness >= radius) {
        ntl_draw_circle(canvas, center, radius, color);
    } else if (thickness > 0) {
        shape ring = {distance_to_ring,
                      &center,
                      1,
                      .radius = radius,
                      .thickness = fmax(thickness, 1),
                      .opacity = fmin(thickness, 1)};
        fill_shape(canvas, &ring, color);
    }
}

void ntl_draw_rounded_rect(ntl_canvas *canvas, ntl_rect rect, float radius, ntl_color color)
{
    if (rect.width > 0 && rect.height > 0) {
        float corner = fminf(fmaxf(radius, 0), fminf(rect.width, rect.height) / 2);
        ntl_vec2 centers[] = {{rect.x + corner, rect.y + corner},
                              {rect.x + rect.width - corner, rect.y + rect.height - corner}};
        shape box = {distance_to_box, centers, 2, .radius = corner, .opacity = 1};
        fill_shape(canvas, &box, color);
    }
}

void ntl_draw_polygon(ntl_canvas *canvas, const ntl_vec2 *corners, size_t count, ntl_color color)
{
    if (corners && count >= 3) {
        fill_shape(canvas, &(shape){distance_to_polygon, corners, count, .opacity = 1}, color);
    }
}
