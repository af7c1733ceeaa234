/* Turns a scene's JSON into a tree, in two passes: the outline says which entities there are, so
 * that their contents can then refer to any of them. Both go on after an error, to find the rest.
 */
#ifndef NTL_SCENE_READER_H
#define NTL_SCENE_READER_H

#include "layout.h"
#include "report.h"

#include <jansson.h>

typedef enum scene_role {
    SCENE_FLAWED, /* and reported */
    SCENE_COMPONENT,
    SCENE_ATTRIBUTE,
    SCENE_CHILD,
    SCENE_NO_CHILD /* leaves out one of the prototype's */
} scene_role;

/* What one key of an entity's "value" stands for. */
typedef struct scene_member {
    scene_role role;
    uint32_t id; /* a component, a prototype (zero if it is unknown) or an attribute's kind */
    const char *key;
    const char *name; /* in the world; NULL for an unnamed child */
    json_t *json;
} scene_member;

/* What the outline knows of an entity beyond its node. */
typedef struct scene_sketch {
    const scene_member *members;
    size_t member_count;
    const json_t *order;
    const ntl_child *declared; /* the one of its parent's `.children` whose values it takes */
    bool is_unknown;           /* its type was an error, so nothing is missed in it */
} scene_sketch;

typedef struct scene_reader {
    const ntl_schema *schema;
    scene_vocabulary vocabulary;
    scene_report *report;
    scene_arena arena;
    ntl_scene *scene;
    bool has_parent;
    bool is_over_limit;
    uint64_t outside_bytes; /* that the values which grow point to */

    ntl_buffer nodes;
    ntl_buffer sketches;
    json_t *globals;

    /* Of the entity whose contents are being read; its number is zero for the globals. */
    uint32_t number;
    scene_layout layout;
    scene_layout order;
    ntl_buffer initializers;
    ntl_buffer references;
} scene_reader;

static inline ntl_tree_node *ntl_scene_node(const scene_reader *reader, uint32_t number)
{
    return (ntl_tree_node *)reader->nodes.data + (number - 1);
}

static inline scene_sketch *ntl_scene_sketch(const scene_reader *reader, uint32_t number)
{
    return (scene_sketch *)reader->sketches.data + (number - 1);
}

/* Reports an error at a place in the file. */
void ntl_scene_error_at(scene_reader *reader, const scene_place *place, const char *format, ...)
    NTL_PRINTF(3, 4);

/* "a string", "null" and the like. */
const char *ntl_scene_describe(const json_t *value);

/* Offers each name of a kind: `first` is its first id. */
void ntl_scene_offer_all(ntl_spelling *guess, const ntl_schema *schema, ntl_id first);

#endif
