#include "storage/point_selections.h"

#include "storage/indexes.h"
#include "storage/selectors.h"

enum {
    MOST_REMEMBERED = 64
};

typedef struct ntl_remembered_selections {
    size_t count;
    uint64_t uses;
    uint64_t last_used[MOST_REMEMBERED];
    ntl_selection items[MOST_REMEMBERED];
} ntl_remembered_selections;

static bool is_same(const ntl_selection *a, const ntl_selection *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = ntl_same_selector(&a->items[i], &b->items[i]);
    }
    return same;
}

uint64_t ntl_selection_bit(ntl_point_tree *tree, const ntl_selection *selection)
{
    ntl_remembered_selections *known = tree->remembered;
    for (size_t i = 0; known && selection->count && i < known->count; i++) {
        if (is_same(&known->items[i], selection)) {
            known->last_used[i] = ++known->uses;
            return UINT64_C(1) << i;
        }
    }
    return 0;
}

uint64_t ntl_remember_selection(ntl_context *context, ntl_point_tree *tree,
                                const ntl_selection *selection)
{
    if (!tree->remembered) {
        tree->remembered_bytes = sizeof *tree->remembered;
        tree->remembered =
            ntl_allocate_zeroed(&ntl_storage_of(context)->allocator, tree->remembered_bytes);
    }
    ntl_remembered_selections *known = tree->remembered;
    if (!known) {
        return 0;
    }
    size_t oldest = 0;
    for (size_t i = 1; i < MOST_REMEMBERED; i++) {
        oldest = known->last_used[i] < known->last_used[oldest] ? i : oldest;
    }
    uint64_t bit = UINT64_C(1) << oldest;
    if (oldest < known->count) {
        for (uint32_t node = 0; node < tree->node_count; node++) {
            tree->details[node].searched &= ~bit;
        }
    } else {
        known->count++;
    }
    known->last_used[oldest] = ++known->uses;
    known->items[oldest].count = selection->count;
    memcpy(known->items[oldest].items, selection->items, selection->count * sizeof(ntl_selector));
    return bit;
}

bool ntl_node_has_selected(const ntl_context *context, ntl_point_tree *tree, uint32_t node,
                           const ntl_selection *selection, uint64_t bit)
{
    ntl_node_details *details = &tree->details[node];
    if (details->searched & bit) {
        return details->matched & bit;
    }
    uint32_t pair = tree->nodes[node].children;
    bool any = pair && (ntl_node_has_selected(context, tree, pair, selection, bit) ||
                        ntl_node_has_selected(context, tree, pair + 1, selection, bit));
    const ntl_point_leaf *leaf = pair ? NULL : &tree->leaves[tree->nodes[node].leaf];
    for (uint32_t i = 0; leaf && !any && i < leaf->count; i++) {
        any =
            ntl_held_is_selected(context, leaf->points[i].slot, selection->items, selection->count);
    }
    ntl_storage_of(context)->indexes->work += leaf ? leaf->count : 1;
    details->searched |= bit;
    details->matched = any ? details->matched | bit : details->matched & ~bit;
    return any;
}
