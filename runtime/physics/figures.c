#include "figures.h"

#include <stdlib.h>
#include <string.h>

/* Returns the array, which may have moved, or NULL. */
static void *reserve(void *items, size_t *capacity, size_t wanted, size_t size)
{
    if (items && wanted <= *capacity) {
        return items;
    }
    size_t more = wanted > 2 * *capacity ? wanted : 2 * *capacity + 1;
    void *moved = more <= SIZE_MAX / size ? realloc(items, more * size) : NULL;
    *capacity = moved ? more : *capacity;
    return moved;
}

bool ntl_figures_append(ntl_figures *figures, ntl_figure figure, const ntl_vec2 *points)
{
    ntl_figure *items =
        reserve(figures->items, &figures->capacity, figures->count + 1, sizeof *items);
    if (!items) {
        return false;
    }
    figures->items = items;
    ntl_vec2 *all = reserve(figures->points, &figures->point_capacity,
                            figures->point_count + figure.count, sizeof *all);
    if (!all) {
        return false;
    }
    figures->points = all;
    if (points) {
        memcpy(all + figures->point_count, points, figure.count * sizeof *all);
    }
    figures->point_count += figure.count;
    items[figures->count++] = figure;
    return true;
}

bool ntl_figures_copy(ntl_figures *to, const ntl_figures *from)
{
    to->count = to->point_count = 0;
    for (size_t i = 0; i < from->count; i++) {
        if (!ntl_figures_append(to, from->items[i], from->points + to->point_count)) {
            return false;
        }
    }
    return true;
}

bool ntl_figures_equal(const ntl_figures *a, const ntl_figures *b)
{
    if (a->count != b->count) {
        return false;
    }
    for (size_t i = 0; i < a->count; i++) {
        const ntl_figure *x = &a->items[i];
        const ntl_figure *y = &b->items[i];
        if (x->kind != y->kind || x->count != y->count || x->radius != y->radius ||
            x->height != y->height || x->loop != y->loop || x->one_way != y->one_way) {
            return false;
        }
    }
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): another zero only makes the body anew.
    return !a->count || memcmp(a->points, b->points, a->point_count * sizeof *a->points) == 0;
}

void ntl_figures_free(ntl_figures *figures)
{
    free(figures->items);
    free(figures->points);
    *figures = (ntl_figures){0};
}

double ntl_polygon_turn(const ntl_vec2 *points, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 2; i < count; i++) {
        sum += ntl_turn_of(points[0], points[i - 1], points[i]);
    }
    return sum;
}

/* What is left of a polygon that is being cut. */
typedef struct ring {
    ntl_vec2 corners[NTL_MAX_CORNERS];
    uint32_t next[NTL_MAX_CORNERS];
    uint32_t count;
} ring;

/* Whether the corner after `from` can be cut off: it is convex, and holds no other. */
static bool is_ear(const ring *rest, uint32_t from)
{
    uint32_t tip = rest->next[from];
    uint32_t to = rest->next[tip];
    ntl_vec2 a = rest->corners[from], b = rest->corners[tip], c = rest->corners[to];
    if (rest->count < 3 || ntl_turn_of(a, b, c) <= 0) {
        return false;
    }
    for (uint32_t i = rest->next[to]; i != from; i = rest->next[i]) {
        ntl_vec2 point = rest->corners[i];
        if (ntl_turn_of(a, b, point) >= 0 && ntl_turn_of(b, c, point) >= 0 &&
            ntl_turn_of(c, a, point) >= 0) {
            return false;
        }
    }
    return true;
}

/* Cuts off ears next to one corner for as long as they make one convex piece. */
static uint32_t cut_fan(ring *rest, uint32_t from, ntl_vec2 *piece)
{
    piece[0] = rest->corners[from];
    piece[1] = rest->corners[rest->next[from]];
    uint32_t count = 2;
    while (count < NTL_MAX_PIECE_CORNERS && is_ear(rest, from)) {
        uint32_t to = rest->next[rest->next[from]];
        ntl_vec2 corner = rest->corners[to];
        if (ntl_turn_of(piece[count - 2], piece[count - 1], corner) <= 0 ||
            ntl_turn_of(piece[0], piece[1], corner) <= 0) {
            break;
        }
        piece[count++] = corner;
        rest->next[from] = to;
        rest->count--;
    }
    return count;
}

void ntl_polygon_cut(const ntl_vec2 *points, uint32_t count, ntl_piece_callback *piece, void *user)
{
    ring rest = {.count = count};
    bool reversed = ntl_polygon_turn(points, count) < 0;
    for (uint32_t i = 0; i < count; i++) {
        rest.corners[i] = points[reversed ? count - 1 - i : i];
        rest.next[i] = (i + 1) % count;
    }
    /* A whole round without an ear leaves only what has no area. */
    for (uint32_t from = 0, misses = 0; misses < rest.count; from = rest.next[from]) {
        ntl_vec2 corners[NTL_MAX_PIECE_CORNERS];
        uint32_t size = cut_fan(&rest, from, corners);
        misses = size < 3 ? misses + 1 : 0;
        if (size >= 3) {
            piece(user, corners, size);
        }
    }
}
