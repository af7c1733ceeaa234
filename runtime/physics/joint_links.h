/* From the components of std/joints.ntl to the engine's joints. A link stands for one component.
 *
 * It outlasts its entity until the next step, since only a step may change what collides. */
#ifndef NTL_PHYSICS_JOINT_LINKS_H
#define NTL_PHYSICS_JOINT_LINKS_H

#include "definitions.h"
#include "engine.h"

struct ntl_space;
struct ntl_space_body;

typedef struct ntl_joint_link {
    ntl_joint joint;
    struct ntl_space_body *holder; /* NULL once it has left */
    ntl_entity other;              /* the other end, as the latest step found it */
    bool refused;                  /* the holder has been told of a bad field */
    struct ntl_joint_link *older, *newer;
} ntl_joint_link;

/* In the order in which the engine made their joints, on which its results depend. */
typedef struct ntl_joint_links {
    ntl_joint_link *oldest, *newest;
    size_t count;
} ntl_joint_links;

/* Makes the newest link. `holder` may be NULL. NULL if memory runs out. */
ntl_joint_link *ntl_joint_links_append(ntl_joint_links *links, struct ntl_space_body *holder,
                                       ntl_joint_kind kind);

/* Brings all joints up to date with their fields, once the bodies are. */
void ntl_joint_links_update(ntl_context *context, struct ntl_space *space);

/* Once no body is left. */
void ntl_joint_links_clear(ntl_joint_links *links);

#endif
