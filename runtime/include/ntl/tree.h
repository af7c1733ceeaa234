/* What levels are made of: free attributes, and whole trees of entities that spawn as one. */
#ifndef NTL_TREE_H
#define NTL_TREE_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NTL_MAX_ATTRIBUTES = 1024, /* of one entity */
    NTL_MAX_ATTRIBUTE_NAME_BYTES = 255,
    NTL_MAX_ATTRIBUTE_STRING_BYTES = 1023
};

/* The numbers are part of the ABI and of stored formats. */
typedef enum ntl_attribute_kind {
    NTL_ATTRIBUTE_NONE,
    NTL_ATTRIBUTE_INTEGER,
    NTL_ATTRIBUTE_FLOAT,
    NTL_ATTRIBUTE_STRING,
    NTL_ATTRIBUTE_BOOL
} ntl_attribute_kind;

/* A named value on one entity, which no schema declares. It lasts until the entity's teardown.
 * The name and a string are UTF-8, and the name is not empty. */
typedef struct ntl_attribute {
    const char *name;
    ntl_attribute_kind kind;
    union {
        int64_t integer;
        double real;
        const char *string;
        bool boolean;
    } as;
} ntl_attribute;

/* Thread, ownership and failures of the next three are as in <ntl/context.h>. An attribute that
 * they return keeps its value until the handler or host function returns, even if it is set. */

/* The entity's attribute of that name, or NULL. */
NTL_API const ntl_attribute *ntl_context_attribute(const ntl_context *context, ntl_entity entity,
                                                   const char *name);

/* Its attribute at `index` in the byte order of their names, or NULL past the last. */
NTL_API const ntl_attribute *ntl_context_attribute_at(const ntl_context *context, ntl_entity entity,
                                                      size_t index);

/* Adds or replaces the attribute of that name; NTL_ATTRIBUTE_NONE removes it. Fails with NTL_GONE
 * after teardown, NTL_INVALID for a bad name or value, NTL_LIMIT or NTL_NO_MEMORY. */
NTL_API ntl_status ntl_context_set_attribute(ntl_context *context, ntl_entity entity,
                                             const ntl_attribute *attribute);

/* Makes the entity field at `offset` in a component name another entity of the same tree. */
typedef struct ntl_tree_reference {
    ntl_id component; /* zero among the globals */
    uint32_t offset;
    uint32_t target; /* a node's number, from one; zero is the tree's parent, or null */
} ntl_tree_reference;

/* What stands for the same target as a value in an initializer. This is the way to refer from
 * within a list, a map or a stored message, where there is no offset. It is no handle. */
static inline ntl_entity ntl_tree_target(uint32_t target)
{
    return ((ntl_entity)target + 1) << 32;
}

/* One entity. Its prototype's `.children` are spawned only if they are nodes too. */
typedef struct ntl_tree_node {
    ntl_id prototype;
    /* Zero at the top of the tree. Its parent is the nearest earlier node of one less. */
    uint32_t depth;
    const char *name; /* as a child; may be NULL */

    /* These apply in the order in which they stand here, and run no handler. */
    const ntl_id *removals; /* components, each before those that it requires */
    const ntl_initializer *initializers;
    const ntl_tree_reference *references;
    const ntl_attribute *attributes;
    uint32_t removal_count;
    uint32_t initializer_count;
    uint32_t reference_count;
    uint32_t attribute_count;
    uint64_t reserved[2]; /* must be zero */
} ntl_tree_node;

/* Zero means the default. A tree stands alone: an entity in an initializer is null or an
 * ntl_tree_target, and never a handle. */
typedef struct ntl_tree {
    ntl_entity parent; /* of the nodes at the top, which without one keep no names */
    const ntl_tree_node *nodes;
    size_t node_count;
    /* For fields of the globals, with a component of zero. */
    const ntl_initializer *globals;
    const ntl_tree_reference *global_references;
    uint32_t global_count;
    uint32_t global_reference_count;
    uint64_t reserved[8]; /* must be zero */
} ntl_tree;

/* The gateway's thread; waits. Spawns a tree as one action, and stores each node's entity in
 * `entities`, which may be NULL. It keeps no pointer.
 *
 * All entities are made, attached and filled in first. Then each runs Installed, its children do
 * the same, and it runs Spawned. Each entity has a whole budget to itself. What the handlers
 * destroy or post is dealt with after the last of them.
 *
 * A failure is logged and is in ntl_gateway_error, and the entities are all zero. After NTL_RUNAWAY
 * they have been destroyed. After any other, no handler has run and the world is as it was:
 * NTL_INVALID, NTL_MISSING or NTL_REQUIRED for a flawed tree or a name that is taken, NTL_GONE for
 * the parent, NTL_LIMIT or NTL_NO_MEMORY. */
NTL_API ntl_status ntl_spawn_tree(ntl_gateway *gateway, const ntl_tree *tree, ntl_entity *entities);

#ifdef __cplusplus
}
#endif

#endif
