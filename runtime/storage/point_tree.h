/* The index of a vector field: a k-d tree whose leaves hold a few points each. It is split at
 * medians, so no scale, clump or outlier suits it better than another, and a part that loses its
 * balance is built again. A vec2 has a third lane of zero. A point with a NaN is left out, since no
 * question can find it. */
#ifndef NTL_STORAGE_POINT_TREE_H
#define NTL_STORAGE_POINT_TREE_H

#include "storage/storage.h"

enum {
    NTL_LEAF_POINTS = 32,
    /* No child has more than three quarters of its parent's points, of which there are under 2^31.
     */
    NTL_MOST_TREE_DEPTH = 80
};

typedef struct ntl_point {
    float at[3];
    uint32_t slot;
    uint64_t rank; /* in the visiting order */
} ntl_point;

typedef struct ntl_ranked_slot {
    uint64_t rank;
    uint64_t slot;
} ntl_ranked_slot;

typedef struct ntl_bounds {
    float low[3];
    float high[3];
} ntl_bounds;

/* What every search reads of a node. The root is node zero, and two children are adjacent. */
typedef struct ntl_point_node {
    ntl_bounds bounds; /* just around its points */
    uint32_t children; /* the first; zero in a leaf */
    uint32_t leaf;
} ntl_point_node;

/* The rest of it. */
typedef struct ntl_node_details {
    uint64_t least_rank;
    /* A bit for each of the tree's remembered selections: whether a search has looked for it under
     * this node since the latest change there, and whether it found any. */
    uint64_t searched;
    uint64_t matched;
    uint64_t split_rank; /* decides for the points that lie on the split */
    float split;
    uint32_t count;
    uint32_t parent; /* in a free pair, the next one */
    uint8_t axis;
    bool has_changed;
} ntl_node_details;

typedef struct ntl_point_leaf {
    uint32_t count;
    uint32_t node;   /* in a free one, the next */
    ntl_bounds cell; /* where the splits above it send points here */
    ntl_point points[NTL_LEAF_POINTS];
} ntl_point_leaf;

typedef struct ntl_point_tree {
    ntl_point_node *nodes;
    ntl_node_details *details;
    ntl_point_leaf *leaves; /* from one */
    uint32_t *places;       /* by slot: leaf * NTL_LEAF_POINTS + position, or zero */
    ntl_point *arrivals;    /* those that wait for a leaf */
    ntl_point *gathered;    /* those of a part that is being built */
    ntl_ranked_slot *found; /* by the latest search */
    size_t found_capacity;
    size_t node_capacity;
    size_t details_capacity;
    size_t leaf_capacity;
    size_t place_count;
    size_t arrival_count;
    size_t arrival_capacity;
    size_t gathered_capacity;
    uint32_t node_count; /* zero until it is first settled */
    uint32_t leaf_count;
    uint32_t free_pair;
    uint32_t free_leaf;
    uint64_t version;                             /* grows with each change */
    struct ntl_remembered_selections *remembered; /* NULL until a search needs it */
    size_t remembered_bytes;
} ntl_point_tree;

static inline bool ntl_is_position(const ntl_type *type)
{
    return type->kind == NTL_KIND_VEC2 || type->kind == NTL_KIND_VEC3;
}

/* For a field of `size` bytes, which is a vec2 or a vec3. */
static inline void ntl_read_position(float at[3], const void *field, size_t size)
{
    const float *lanes = field;
    at[0] = lanes[0];
    at[1] = lanes[1];
    at[2] = size == sizeof(ntl_vec3) ? lanes[2] : 0;
}

/* Gives the entity in the slot that position, or none for NULL. `has_moved` tells that the slot may
 * have another entity, rank or shape. Settle the tree before the next search, and before the same
 * slot is set again. After either has run out of memory and returned false, clear it. */
bool ntl_point_tree_set(ntl_context *context, ntl_point_tree *tree, uint32_t slot, const float *at,
                        bool has_moved);
bool ntl_point_tree_settle(ntl_context *context, ntl_point_tree *tree);

void ntl_point_tree_clear(ntl_point_tree *tree);
void ntl_point_tree_release(ntl_point_tree *tree, const ntl_allocator *allocator);

#endif
