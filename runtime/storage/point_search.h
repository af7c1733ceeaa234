/* The questions that a point tree answers. Every test of a point is exact and is here, so the
 * answer is the same whatever shape the tree has, and without one. */
#ifndef NTL_STORAGE_POINT_SEARCH_H
#define NTL_STORAGE_POINT_SEARCH_H

#include "storage/point_tree.h"

#include <ntl/body_find.h>

/* A box, or all that is near enough to a center. */
typedef struct ntl_area {
    bool is_box;
    ntl_bounds box;
    float center[3];
    float most_squared;
} ntl_area;

/* Of the points whose `distance` from the center is at most the radius. */
ntl_area ntl_area_around(const float *center, double radius);

bool ntl_area_holds(const ntl_area *area, const float *at);

/* The selected entities in the area, destroyed ones too, in visiting order. They last until the
 * next search. NULL if memory runs out. */
const ntl_ranked_slot *ntl_points_within(ntl_context *context, ntl_point_tree *tree,
                                         const ntl_area *area, const ntl_selection *selection,
                                         size_t *count);

/* The first few live and selected entities that come after `after`, by distance and then rank. */
typedef struct ntl_nearest_points {
    const ntl_selection *selection;
    const float *center;
    double radius;
    uint32_t left_out; /* a slot, or zero */
    ntl_candidate after;
    ntl_candidate *found;
    size_t count; /* zero at first */
    size_t wanted;
} ntl_nearest_points;

void ntl_points_nearest(ntl_context *context, ntl_point_tree *tree, ntl_nearest_points *nearest);

/* The same for one point. False if that is near enough but not selected. */
bool ntl_nearest_offer(const ntl_context *context, ntl_nearest_points *nearest,
                       const ntl_point *point);

#endif
