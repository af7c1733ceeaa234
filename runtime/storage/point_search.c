#include "storage/point_search.h"

#include "storage/indexes.h"
#include "storage/point_selections.h"
#include "storage/selectors.h"

#include <float.h>
#include <math.h>

/* Each step of `distance` rounds, but none turns a smaller number into a larger result. So the same
 * steps on the nearest or farthest corner of some bounds give exact bounds for its points. */
NTL_INLINE_ALWAYS float sum_of_squares(float x, float y, float z)
{
    return x * x + y * y + z * z;
}

NTL_INLINE_ALWAYS float squared_distance(const float *center, const float *at)
{
    return sum_of_squares(at[0] - center[0], at[1] - center[1], at[2] - center[2]);
}

/* The second, if either is NaN. */
NTL_INLINE_ALWAYS float greater(float a, float b)
{
    return a > b ? a : b;
}

NTL_INLINE_ALWAYS float gap(const float *center, const ntl_bounds *bounds, int axis)
{
    float below = bounds->low[axis] - center[axis];
    float above = center[axis] - bounds->high[axis];
    return greater(greater(below, above), 0);
}

NTL_INLINE_ALWAYS float least_squared(const float *center, const ntl_bounds *bounds)
{
    return sum_of_squares(gap(center, bounds, 0), gap(center, bounds, 1), gap(center, bounds, 2));
}

static float most_distance(const float *center, const ntl_bounds *bounds)
{
    float reach[3];
    for (int i = 0; i < 3; i++) {
        reach[i] = greater(center[i] - bounds->low[i], bounds->high[i] - center[i]);
    }
    return sqrtf(sum_of_squares(reach[0], reach[1], reach[2]));
}

static bool has_nan(const float *at)
{
    return isnan(at[0]) || isnan(at[1]) || isnan(at[2]);
}

/* The float so many places from one that is not negative. */
static float step_float(float value, int32_t places)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits += (uint32_t)places;
    memcpy(&value, &bits, sizeof value);
    return value;
}

ntl_area ntl_area_around(const float *center, double radius)
{
    ntl_area area = {.center = {center[0], center[1], center[2]}, .most_squared = -1};
    if (radius >= 0 && !has_nan(center)) {
        /* The greatest square whose root is in range lies within a few floats of this. */
        float most = radius * radius < FLT_MAX ? (float)(radius * radius) : FLT_MAX;
        while (sqrtf(most) > radius) {
            most = step_float(most, -1);
        }
        while (most < INFINITY && sqrtf(step_float(most, 1)) <= radius) {
            most = step_float(most, 1);
        }
        area.most_squared = most;
    }
    return area;
}

NTL_INLINE_ALWAYS bool overlaps(const ntl_bounds *box, const float *low, const float *high)
{
    bool all = true;
    for (int i = 0; i < 3; i++) {
        all &= (high[i] >= box->low[i]) & (low[i] <= box->high[i]);
    }
    return all;
}

NTL_INLINE_ALWAYS bool holds(const ntl_area *area, bool is_box, const float *at)
{
    return is_box ? overlaps(&area->box, at, at)
                  : squared_distance(area->center, at) <= area->most_squared;
}

NTL_INLINE_ALWAYS bool touches(const ntl_area *area, bool is_box, const ntl_bounds *bounds)
{
    return is_box ? overlaps(&area->box, bounds->low, bounds->high)
                  : least_squared(area->center, bounds) <= area->most_squared;
}

bool ntl_area_holds(const ntl_area *area, const float *at)
{
    return holds(area, area->is_box, at);
}

typedef struct tree_search {
    ntl_context *context;
    ntl_point_tree *tree;
    const ntl_selection *selection;
    uint64_t bit;
    size_t rejections;
    uint64_t work;
} tree_search;

static inline bool may_have_selected(const tree_search *search, uint32_t node)
{
    return !search->bit || ntl_node_has_selected(search->context, search->tree, node,
                                                 search->selection, search->bit);
}

static void note_rejection(tree_search *search)
{
    if (++search->rejections == NTL_PATIENT_REJECTIONS && !search->bit) {
        search->bit = ntl_remember_selection(search->context, search->tree, search->selection);
    }
}

static size_t keep_selected(tree_search *search, ntl_ranked_slot *found, size_t first, size_t end)
{
    const ntl_selection *selection = search->selection;
    size_t kept = first;
    for (size_t i = first; i < end; i++) {
        if (ntl_held_is_selected(search->context, found[i].slot, selection->items,
                                 selection->count)) {
            found[kept++] = found[i];
        } else {
            note_rejection(search);
        }
    }
    return kept;
}

/* Returns how many it has put in the tree's `found`, or SIZE_MAX. A branch on a test of a node or a
 * point would often be mispredicted, so each is written down first, and counted if it passes. */
NTL_INLINE_ALWAYS size_t collect(tree_search *search, ntl_area area, bool is_box)
{
    ntl_point_tree *tree = search->tree;
    const ntl_allocator *allocator = &ntl_storage_of(search->context)->allocator;
    uint32_t waiting[NTL_MOST_TREE_DEPTH + 2];
    waiting[0] = 0;
    size_t count = 0;
    for (size_t depth = touches(&area, is_box, &tree->nodes[0].bounds); depth;) {
        uint32_t number = waiting[--depth];
        const ntl_point_node *node = &tree->nodes[number];
        uint32_t pair = node->children;
        if (!may_have_selected(search, number)) {
            continue;
        }
        if (pair) {
            waiting[depth] = pair + 1;
            depth += touches(&area, is_box, &tree->nodes[pair + 1].bounds);
            waiting[depth] = pair;
            depth += touches(&area, is_box, &tree->nodes[pair].bounds);
            search->work++;
            continue;
        }
        /* Sorting takes as much room again. */
        if (!NTL_RESERVE(allocator, tree->found, tree->found_capacity,
                         2 * (count + NTL_LEAF_POINTS))) {
            return SIZE_MAX;
        }
        const ntl_point_leaf *leaf = &tree->leaves[node->leaf];
        ntl_ranked_slot *found = tree->found;
        size_t first = count;
        for (const ntl_point *point = leaf->points, *end = point + leaf->count; point < end;
             point++) {
            found[count] = (ntl_ranked_slot){point->rank, point->slot};
            count += holds(&area, is_box, point->at);
        }
        search->work += leaf->count;
        count = search->selection->count ? keep_selected(search, found, first, count) : count;
    }
    return count;
}

enum {
    RUN = 16
};

/* Counting those before each takes more comparisons than other sorts, but has no branch on them. */
static void sort_run(const ntl_ranked_slot *from, size_t count, ntl_ranked_slot *to)
{
    for (size_t i = 0; i < count; i++) {
        size_t before = 0;
        for (size_t j = 0; j < count; j++) {
            before += from[j].rank < from[i].rank;
        }
        to[before] = from[i];
    }
}

static void merge(const ntl_ranked_slot *left, const ntl_ranked_slot *middle,
                  const ntl_ranked_slot *end, ntl_ranked_slot *to)
{
    const ntl_ranked_slot *right = middle;
    while (left < middle && right < end) {
        bool takes_left = left->rank < right->rank;
        *to++ = *(takes_left ? left : right);
        left += takes_left;
        right += !takes_left;
    }
    memcpy(to, left < middle ? left : right, (size_t)(middle - left + (end - right)) * sizeof *to);
}

static size_t lesser(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* There is room for as many again. Returns the half that is sorted. */
static const ntl_ranked_slot *sort(ntl_ranked_slot *items, size_t count)
{
    ntl_ranked_slot *from = items + count;
    for (size_t first = 0; first < count; first += RUN) {
        sort_run(items + first, lesser(count - first, RUN), from + first);
    }
    for (size_t length = RUN; length < count; length *= 2) {
        ntl_ranked_slot *to = from == items ? items + count : items;
        for (size_t first = 0; first < count; first += 2 * length) {
            merge(from + first, from + lesser(first + length, count),
                  from + lesser(first + 2 * length, count), to + first);
        }
        from = to;
    }
    return from;
}

const ntl_ranked_slot *ntl_points_within(ntl_context *context, ntl_point_tree *tree,
                                         const ntl_area *area, const ntl_selection *selection,
                                         size_t *count)
{
    static const ntl_ranked_slot none;
    tree_search search = {context, tree, selection, .bit = ntl_selection_bit(tree, selection)};
    *count = area->is_box ? collect(&search, *area, true) : collect(&search, *area, false);
    ntl_storage_of(context)->indexes->work += search.work;
    return *count == SIZE_MAX ? NULL : *count ? sort(tree->found, *count) : &none;
}

NTL_INLINE_ALWAYS bool is_nearer(ntl_candidate a, ntl_candidate b)
{
    return a.distance < b.distance || (a.distance == b.distance && a.rank < b.rank);
}

/* Whether it would be among those found so far. */
NTL_INLINE_ALWAYS bool is_near_enough(const ntl_nearest_points *nearest, ntl_candidate candidate)
{
    return nearest->count < nearest->wanted
               ? candidate.distance <= nearest->radius
               : is_nearer(candidate, nearest->found[nearest->count - 1]);
}

NTL_INLINE_ALWAYS bool offer(const ntl_context *context, ntl_nearest_points *nearest,
                             const ntl_point *point)
{
    ntl_candidate candidate = {sqrtf(squared_distance(nearest->center, point->at)), point->slot,
                               point->rank};
    if (!is_near_enough(nearest, candidate) || !is_nearer(nearest->after, candidate) ||
        point->slot == nearest->left_out || !ntl_held_alive(context, point->slot)) {
        return true;
    }
    const ntl_selection *selection = nearest->selection;
    if (!ntl_held_is_selected(context, point->slot, selection->items, selection->count)) {
        return false;
    }
    nearest->count += nearest->count < nearest->wanted;
    size_t place = nearest->count - 1;
    for (; place && is_nearer(candidate, nearest->found[place - 1]); place--) {
        nearest->found[place] = nearest->found[place - 1];
    }
    nearest->found[place] = candidate;
    return true;
}

bool ntl_nearest_offer(const ntl_context *context, ntl_nearest_points *nearest,
                       const ntl_point *point)
{
    return offer(context, nearest, point);
}

/* Nothing under the node comes before this. */
static ntl_candidate best_under(const ntl_point_tree *tree, uint32_t node, const float *center)
{
    return (ntl_candidate){sqrtf(least_squared(center, &tree->nodes[node].bounds)), node,
                           tree->details[node].least_rank};
}

static void search_nearest(tree_search *search, ntl_nearest_points *nearest, ntl_candidate best)
{
    const ntl_point_tree *tree = search->tree;
    const ntl_point_node *node = &tree->nodes[best.slot];
    search->work++;
    if (!is_near_enough(nearest, best) ||
        (best.distance < nearest->after.distance &&
         most_distance(nearest->center, &node->bounds) < nearest->after.distance) ||
        !may_have_selected(search, best.slot)) {
        return;
    }
    if (node->children) {
        ntl_candidate lower = best_under(tree, node->children, nearest->center);
        ntl_candidate upper = best_under(tree, node->children + 1, nearest->center);
        bool starts_low = is_nearer(lower, upper);
        search_nearest(search, nearest, starts_low ? lower : upper);
        search_nearest(search, nearest, starts_low ? upper : lower);
        return;
    }
    const ntl_point_leaf *leaf = &tree->leaves[node->leaf];
    search->work += leaf->count;
    for (uint32_t i = 0; i < leaf->count; i++) {
        if (!offer(search->context, nearest, &leaf->points[i])) {
            note_rejection(search);
        }
    }
}

void ntl_points_nearest(ntl_context *context, ntl_point_tree *tree, ntl_nearest_points *nearest)
{
    tree_search search = {context, tree, nearest->selection,
                          .bit = ntl_selection_bit(tree, nearest->selection)};
    if (!has_nan(nearest->center)) {
        search_nearest(&search, nearest, best_under(tree, 0, nearest->center));
    }
    ntl_storage_of(context)->indexes->work += search.work;
}
