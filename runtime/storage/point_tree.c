#include "storage/point_tree.h"

#include "storage/indexes.h"

#include <math.h>

enum {
    /* A new leaf has room to spare, and two become one only well below that, so that points that
     * wander to and fro do not build the same part again and again. */
    NEW_LEAF_POINTS = NTL_LEAF_POINTS * 3 / 4,
    FEWEST_SPLIT_POINTS = NTL_LEAF_POINTS / 2
};

static const ntl_bounds everywhere = {{-INFINITY, -INFINITY, -INFINITY},
                                      {INFINITY, INFINITY, INFINITY}};
static const ntl_bounds nowhere = {{INFINITY, INFINITY, INFINITY},
                                   {-INFINITY, -INFINITY, -INFINITY}};

typedef struct settling {
    ntl_point_tree *tree;
    const ntl_allocator *allocator;
    uint64_t work;
} settling;

static inline void widen(ntl_bounds *bounds, const float *low, const float *high)
{
    for (int i = 0; i < 3; i++) {
        bounds->low[i] = low[i] < bounds->low[i] ? low[i] : bounds->low[i];
        bounds->high[i] = high[i] > bounds->high[i] ? high[i] : bounds->high[i];
    }
}

static ntl_bounds bounds_of(const ntl_point *points, size_t count)
{
    ntl_bounds bounds = nowhere;
    for (size_t i = 0; i < count; i++) {
        widen(&bounds, points[i].at, points[i].at);
    }
    return bounds;
}

static bool is_inside(const ntl_bounds *bounds, const float *at)
{
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        inside &= (at[i] >= bounds->low[i]) & (at[i] <= bounds->high[i]);
    }
    return inside;
}

static void note_change(ntl_point_tree *tree, uint32_t node)
{
    tree->version++;
    for (; !tree->details[node].has_changed; node = tree->details[node].parent) {
        tree->details[node].has_changed = true;
    }
}

static void take_out(ntl_point_tree *tree, uint32_t slot)
{
    uint32_t place = tree->places[slot];
    ntl_point_leaf *leaf = &tree->leaves[place / NTL_LEAF_POINTS];
    const ntl_point *last = &leaf->points[--leaf->count];
    tree->places[last->slot] = place;
    tree->places[slot] = 0;
    leaf->points[place % NTL_LEAF_POINTS] = *last;
    for (uint32_t node = leaf->node; node; node = tree->details[node].parent) {
        tree->details[node].count--;
    }
    tree->details[0].count--;
}

bool ntl_point_tree_set(ntl_context *context, ntl_point_tree *tree, uint32_t slot, const float *at,
                        bool has_moved)
{
    ntl_storage *storage = ntl_storage_of(context);
    if (!NTL_RESERVE_ZEROED(&storage->allocator, tree->places, tree->place_count,
                            storage->head.slot_count)) {
        return false;
    }
    uint32_t place = tree->places[slot];
    if (place) {
        ntl_point_leaf *leaf = &tree->leaves[place / NTL_LEAF_POINTS];
        ntl_point *point = &leaf->points[place % NTL_LEAF_POINTS];
        if (at && !has_moved && point->at[0] == at[0] && point->at[1] == at[1] &&
            point->at[2] == at[2]) {
            return true;
        }
        note_change(tree, leaf->node);
        if (at && is_inside(&leaf->cell, at)) {
            memcpy(point->at, at, sizeof point->at);
            if (has_moved) {
                point->rank = ntl_visit_rank(context, ntl_handle_of(context, slot));
            }
            return true;
        }
        take_out(tree, slot);
    }
    if (!at || !is_inside(&everywhere, at)) {
        return true;
    }
    if (!NTL_RESERVE(&storage->allocator, tree->arrivals, tree->arrival_capacity,
                     tree->arrival_count + 1)) {
        return false;
    }
    tree->version++;
    tree->arrivals[tree->arrival_count++] = (ntl_point){
        {at[0], at[1], at[2]}, slot, ntl_visit_rank(context, ntl_handle_of(context, slot))};
    return true;
}

/* Works out what a node knows of all that is under it. */
static void fit(ntl_point_tree *tree, uint32_t number)
{
    ntl_point_node *node = &tree->nodes[number];
    ntl_node_details *details = &tree->details[number];
    uint64_t least = UINT64_MAX;
    if (node->children) {
        const ntl_point_node *pair = &tree->nodes[node->children];
        const ntl_node_details *both = &tree->details[node->children];
        node->bounds = pair[0].bounds;
        widen(&node->bounds, pair[1].bounds.low, pair[1].bounds.high);
        details->count = both[0].count + both[1].count;
        least = both[0].least_rank < both[1].least_rank ? both[0].least_rank : both[1].least_rank;
    } else {
        const ntl_point_leaf *leaf = &tree->leaves[node->leaf];
        node->bounds = bounds_of(leaf->points, leaf->count);
        details->count = leaf->count;
        for (uint32_t i = 0; i < leaf->count; i++) {
            least = leaf->points[i].rank < least ? leaf->points[i].rank : least;
        }
    }
    details->least_rank = least;
    details->searched = 0;
    details->has_changed = false;
}

static void fill_leaf(ntl_point_tree *tree, uint32_t node, const ntl_point *points, size_t count)
{
    uint32_t number = tree->nodes[node].leaf;
    ntl_point_leaf *leaf = &tree->leaves[number];
    for (size_t i = 0; i < count; i++) {
        tree->places[points[i].slot] = number * NTL_LEAF_POINTS + leaf->count;
        leaf->points[leaf->count++] = points[i];
    }
    fit(tree, node);
}

/* This and the next return zero if memory runs out. */
static uint32_t take_leaf(const settling *self)
{
    ntl_point_tree *tree = self->tree;
    uint32_t number = tree->free_leaf;
    if (number) {
        tree->free_leaf = tree->leaves[number].node;
        return number;
    }
    return tree->leaf_count < UINT32_MAX / NTL_LEAF_POINTS &&
                   NTL_RESERVE(self->allocator, tree->leaves, tree->leaf_capacity,
                               (size_t)tree->leaf_count + 2)
               ? ++tree->leaf_count
               : 0;
}

static bool add_nodes(const settling *self)
{
    ntl_point_tree *tree = self->tree;
    size_t count = (size_t)tree->node_count + 2;
    if (!NTL_RESERVE(self->allocator, tree->nodes, tree->node_capacity, count) ||
        !NTL_RESERVE(self->allocator, tree->details, tree->details_capacity, count)) {
        return false;
    }
    memset(&tree->details[tree->node_count], 0, 2 * sizeof *tree->details);
    tree->node_count += 2;
    return true;
}

static uint32_t take_pair(const settling *self)
{
    ntl_point_tree *tree = self->tree;
    uint32_t number = tree->free_pair;
    if (number) {
        tree->free_pair = tree->details[number].parent;
        return number;
    }
    return add_nodes(self) ? tree->node_count - 2 : 0;
}

static inline bool is_before(const ntl_point *point, int axis, float split, uint64_t split_rank)
{
    return (point->at[axis] < split) | ((point->at[axis] == split) & (point->rank < split_rank));
}

/* Moves those before the split to the front, and counts them. It has no branch to mispredict. */
static size_t partition(ntl_point *points, size_t count, int axis, float split, uint64_t split_rank)
{
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        ntl_point point = points[i];
        bool goes_first = is_before(&points[i], axis, split, split_rank);
        points[i] = points[before];
        points[before] = point;
        before += goes_first;
    }
    return before;
}

/* Puts the point at `wanted` that sorting would, with those before it in front. */
static void select_point(ntl_point *points, size_t count, size_t wanted, int axis)
{
    for (uint64_t draw = count; count > 1;) {
        draw = draw * UINT64_C(6364136223846793005) + 1;
        ntl_point *chosen = &points[(draw >> 32) * count >> 32];
        ntl_point pivot = *chosen;
        *chosen = points[count - 1];
        size_t before = partition(points, count - 1, axis, pivot.at[axis], pivot.rank);
        points[count - 1] = points[before];
        points[before] = pivot;
        if (wanted <= before) {
            count = wanted == before ? 0 : before;
        } else {
            points += before + 1;
            count -= before + 1;
            wanted -= before + 1;
        }
    }
}

static uint8_t widest_axis(const ntl_bounds *bounds)
{
    uint8_t widest = 0;
    float most = 0;
    for (uint8_t i = 0; i < 3; i++) {
        if (bounds->high[i] - bounds->low[i] > most) {
            most = bounds->high[i] - bounds->low[i];
            widest = i;
        }
    }
    return widest;
}

static ntl_bounds half_of(ntl_bounds cell, const ntl_node_details *details, bool is_upper)
{
    float *edge = is_upper ? &cell.low[details->axis] : &cell.high[details->axis];
    *edge = details->split;
    return cell;
}

static bool build(settling *self, uint32_t node, ntl_bounds cell, ntl_point *points, size_t count)
{
    ntl_point_tree *tree = self->tree;
    self->work += count;
    if (count <= NEW_LEAF_POINTS) {
        uint32_t number = take_leaf(self);
        if (number) {
            tree->nodes[node] = (ntl_point_node){.leaf = number};
            tree->leaves[number].count = 0;
            tree->leaves[number].node = node;
            tree->leaves[number].cell = cell;
            fill_leaf(tree, node, points, count);
        }
        return number != 0;
    }
    uint32_t pair = take_pair(self);
    if (!pair) {
        return false;
    }
    ntl_bounds bounds = bounds_of(points, count);
    size_t half = count / 2;
    ntl_node_details *details = &tree->details[node];
    details->axis = widest_axis(&bounds);
    select_point(points, count, half, details->axis);
    details->split = points[half].at[details->axis];
    details->split_rank = points[half].rank;
    tree->nodes[node].children = pair;
    tree->details[pair].parent = tree->details[pair + 1].parent = node;
    ntl_bounds upper = half_of(cell, details, true);
    if (!build(self, pair, half_of(cell, details, false), points, half) ||
        !build(self, pair + 1, upper, points + half, count - half)) {
        return false;
    }
    fit(tree, node);
    return true;
}

/* Frees all that is under the node, and returns the end of its points. */
static ntl_point *gather(ntl_point_tree *tree, uint32_t node, ntl_point *points)
{
    uint32_t pair = tree->nodes[node].children;
    if (pair) {
        points = gather(tree, pair + 1, gather(tree, pair, points));
        tree->details[pair].parent = tree->free_pair;
        tree->free_pair = pair;
        return points;
    }
    ntl_point_leaf *leaf = &tree->leaves[tree->nodes[node].leaf];
    leaf->node = tree->free_leaf;
    tree->free_leaf = tree->nodes[node].leaf;
    memcpy(points, leaf->points, leaf->count * sizeof *points);
    return points + leaf->count;
}

static bool rebuild(settling *self, uint32_t node, ntl_bounds cell, const ntl_point *arrivals,
                    size_t count)
{
    ntl_point_tree *tree = self->tree;
    size_t total = tree->details[node].count + count;
    if (!NTL_RESERVE(self->allocator, tree->gathered, tree->gathered_capacity, total + 1)) {
        return false;
    }
    memcpy(gather(tree, node, tree->gathered), arrivals, count * sizeof *arrivals);
    return build(self, node, cell, tree->gathered, total);
}

/* Gives a node its arrivals, and mends what has changed under it. */
static bool settle(settling *self, uint32_t node, const ntl_bounds *cell, ntl_point *arrivals,
                   size_t count)
{
    ntl_point_tree *tree = self->tree;
    const ntl_node_details *details = &tree->details[node];
    uint32_t pair = tree->nodes[node].children;
    size_t total = details->count + count;
    self->work += 1 + count;
    if (!pair) {
        if (total > NTL_LEAF_POINTS) {
            return rebuild(self, node, *cell, arrivals, count);
        }
        fill_leaf(tree, node, arrivals, count);
        return true;
    }
    size_t before = partition(arrivals, count, details->axis, details->split, details->split_rank);
    size_t lower = tree->details[pair].count + before;
    if (total < FEWEST_SPLIT_POINTS || lower < total / 4 || total - lower < total / 4) {
        return rebuild(self, node, *cell, arrivals, count);
    }
    for (uint32_t side = 0; side < 2; side++) {
        size_t share = side ? count - before : before;
        if (share || tree->details[pair + side].has_changed) {
            ntl_bounds half = half_of(*cell, &tree->details[node], side);
            if (!settle(self, pair + side, &half, side ? arrivals + before : arrivals, share)) {
                return false;
            }
        }
    }
    fit(tree, node);
    return true;
}

bool ntl_point_tree_settle(ntl_context *context, ntl_point_tree *tree)
{
    ntl_storage *storage = ntl_storage_of(context);
    settling self = {tree, &storage->allocator, 0};
    size_t count = tree->arrival_count;
    tree->arrival_count = 0;
    bool is_settled = NTL_RESERVE(self.allocator, tree->arrivals, tree->arrival_capacity, 1);
    if (is_settled && !tree->node_count) {
        is_settled = add_nodes(&self) && build(&self, 0, everywhere, tree->arrivals, count);
    } else if (is_settled && (count || tree->details[0].has_changed)) {
        is_settled = settle(&self, 0, &everywhere, tree->arrivals, count);
    }
    storage->indexes->work += self.work;
    return is_settled;
}

void ntl_point_tree_clear(ntl_point_tree *tree)
{
    if (tree->places) {
        memset(tree->places, 0, tree->place_count * sizeof *tree->places);
    }
    tree->node_count = tree->leaf_count = tree->free_pair = tree->free_leaf = 0;
    tree->arrival_count = 0;
    tree->version++;
}

void ntl_point_tree_release(ntl_point_tree *tree, const ntl_allocator *allocator)
{
    NTL_RELEASE_ARRAY(allocator, tree->nodes, tree->node_capacity);
    NTL_RELEASE_ARRAY(allocator, tree->details, tree->details_capacity);
    NTL_RELEASE_ARRAY(allocator, tree->leaves, tree->leaf_capacity);
    NTL_RELEASE_ARRAY(allocator, tree->places, tree->place_count);
    NTL_RELEASE_ARRAY(allocator, tree->arrivals, tree->arrival_capacity);
    NTL_RELEASE_ARRAY(allocator, tree->gathered, tree->gathered_capacity);
    NTL_RELEASE_ARRAY(allocator, tree->found, tree->found_capacity);
    ntl_release(allocator, tree->remembered, tree->remembered_bytes);
}
