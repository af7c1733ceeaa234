/* The data of an NTL_ACTION_TREE. */
#ifndef NTL_TREE_ACTION_H
#define NTL_TREE_ACTION_H

#include <ntl/files.h>
#include <ntl/tree.h>

typedef struct ntl_tree_action {
    const ntl_tree *tree;
    ntl_buffer bytes; /* the same, encoded */
    ntl_entity *entities;
    ntl_gateway *gateway;
} ntl_tree_action;

/* The worker. Whether the world's schema reads the values as the host's does. Until that is known,
 * none of their pointers may be followed. */
bool ntl_tree_fits_world(ntl_context *context, const ntl_tree_action *given);

#endif
