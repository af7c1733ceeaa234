/* The types of what a run keeps across a wait, and their descriptions for the runtime. */
#ifndef NTLC_ANALYSIS_KEPT_H
#define NTLC_ANALYSIS_KEPT_H

#include "facts.h"

/* The results of the natives that rewritten functions call: see waiting/rewrite.h. */
void add_waiting_results(struct analysis *analysis, const struct native *native,
                         const struct list_type *arguments, struct list_type *results);

/* A table or a closure of a library, by the first path that leads to it. */
struct kept_constant {
    struct frozen value;
    uint64_t key;
    struct kept_constant *owner; /* NULL for a library itself. */
    char way;                    /* See waiting/tables.c. */
    struct frozen step;
    bool is_needed;
};

typedef ARRAY(struct kept_constant *) kept_constant_list;

/* Each comes after its owner. */
kept_constant_list kept_constants(struct analysis *analysis);

/* What a value of the type may be or hold that cannot be kept, such as "a function"; or NULL. */
const char *unkeepable_part(struct analysis *analysis, struct value_type type);

/* Makes the nodes of <ntl/waiting_nodes.h>. */
struct node_builder {
    struct arena *arena;
    struct analysis *analysis;
    /* These give the bits of such nodes. The second may be NULL. */
    uint64_t (*constant_bits)(struct node_builder *builder, struct kept_constant *constant);
    uint64_t (*layout_bits)(struct node_builder *builder, struct layout *layout, uint32_t node);
    void *user;
    wait_node_list nodes;
    struct map groups; /* The children of each layout's nodes. */
};

/* Gives a node that many empty children, and returns the first. */
uint32_t add_children(struct node_builder *builder, uint32_t parent, size_t count);

void describe_kept_type(struct node_builder *builder, uint32_t node, struct value_type type);

#endif
