/* What a point tree remembers of selectors that few of its entities meet, so that a search passes
 * over the parts that have none. This only saves time: without it, a search finds the same. */
#ifndef NTL_STORAGE_POINT_SELECTIONS_H
#define NTL_STORAGE_POINT_SELECTIONS_H

#include "storage/point_tree.h"

enum {
    /* A search that has turned down so many entities is worth remembering. */
    NTL_PATIENT_REJECTIONS = 64
};

/* The bit that stands for the selection, or zero if it is not remembered. */
uint64_t ntl_selection_bit(ntl_point_tree *tree, const ntl_selection *selection);

/* Gives it a bit, perhaps that of the one which was used longest ago. Zero if memory runs out. */
uint64_t ntl_remember_selection(ntl_context *context, ntl_point_tree *tree,
                                const ntl_selection *selection);

/* Whether any entity under the node is selected, alive or not. */
bool ntl_node_has_selected(const ntl_context *context, ntl_point_tree *tree, uint32_t node,
                           const ntl_selection *selection, uint64_t bit);

#endif
