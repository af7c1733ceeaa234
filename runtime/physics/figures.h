/* The shapes of std/shapes.ntl in one flat list, which is quick to compare with the last step's. */
#ifndef NTL_PHYSICS_FIGURES_H
#define NTL_PHYSICS_FIGURES_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* Checking a polygon and cutting it up take time by the square of this, or more. */
    NTL_MAX_CORNERS = 256,
    /* Box2D's limit for a convex polygon. */
    NTL_MAX_PIECE_CORNERS = 8
};

/* The numbers are stored. */
typedef enum ntl_figure_kind {
    NTL_FIGURE_POLYGON,
    NTL_FIGURE_CAPSULE,
    NTL_FIGURE_CHAIN,
    NTL_FIGURE_TERRAIN
} ntl_figure_kind;

typedef struct ntl_figure {
    ntl_figure_kind kind;
    uint32_t count; /* of its points; a capsule's one is its center */
    float radius, height;
    bool loop, one_way;
} ntl_figure;

/* All zero is an empty list. Each figure's points follow those of the one before. */
typedef struct ntl_figures {
    ntl_figure *items;
    size_t count, capacity;
    ntl_vec2 *points;
    size_t point_count, point_capacity;
} ntl_figures;

/* Both copy, and return false if memory runs out. `points` may be NULL, to fill them in later. */
bool ntl_figures_append(ntl_figures *figures, ntl_figure figure, const ntl_vec2 *points);
bool ntl_figures_copy(ntl_figures *to, const ntl_figures *from);

bool ntl_figures_equal(const ntl_figures *a, const ntl_figures *b);
void ntl_figures_free(ntl_figures *figures);

/* Twice the area of the triangle. It is positive if the way through the three turns as from the x
 * axis to the y axis. */
static inline double ntl_turn_of(ntl_vec2 a, ntl_vec2 b, ntl_vec2 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

/* Likewise, of a polygon. */
double ntl_polygon_turn(const ntl_vec2 *points, uint32_t count);

/* Cuts a polygon whose sides do not cross into convex pieces that turn positively. */
typedef void ntl_piece_callback(void *user, const ntl_vec2 *corners, uint32_t count);
void ntl_polygon_cut(const ntl_vec2 *points, uint32_t count, ntl_piece_callback *piece, void *user);

#ifdef __cplusplus
}
#endif

#endif
