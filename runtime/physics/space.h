/* A world's physics: its bodies, and the engine that they are in. The fields of the components are
 * the truth, so any body, or the whole engine, can be made again from them at any time.
 *
 * A new body enters the engine in the next step. Until then it costs the engine nothing to place or
 * to destroy. */
#ifndef NTL_PHYSICS_SPACE_H
#define NTL_PHYSICS_SPACE_H

#include "contacts.h"
#include "form.h"
#include "joint_links.h"

typedef struct ntl_space_body {
    ntl_solid solid;
    struct ntl_space_body *older, *newer, *next_in_bucket;
    ntl_joint_link *links[NTL_JOINT_KINDS];
    ntl_body_fields fields; /* as the step has read them */
    bool alive;             /* likewise; if not, they mean nothing */
    bool hurried;           /* the game has set its speed since the last step */
    bool refused;           /* its entity has been told of a bad field */
} ntl_space_body;

typedef struct ntl_space {
    uint64_t digest; /* of the schema that these two were found in; a reload replaces it */
    ntl_physics_ids ids;
    const char *mismatch; /* a declaration that is not as the library knows it */

    Std_PhysicsWorld settings; /* the latest that were good */
    bool settings_refused;
    ntl_engine *engine; /* NULL while there are no bodies */

    ntl_space_body *oldest, *newest;
    ntl_space_body *unshown; /* from this one on, queries may not see those that wait */
    ntl_space_body **buckets;
    size_t bucket_count; /* a power of two */
    size_t count;
    uint64_t serial;

    ntl_contacts contacts;
    ntl_joint_links links;

    ntl_physics_ids used; /* of the running step */
    ntl_figures gathered; /* room for those of one entity */

    /* The step that a tick has asked for: see step.c. */
    ntl_entity carrier;
    ntl_timer post;
    double asked_at;
    float seconds;
    bool requeued;
    bool stepping;
} ntl_space;

/* NULL after a failure, which is a fault of the running handler. */
ntl_space *ntl_space_of(ntl_context *context);

/* Looks at the world's schema again if it is another. False if it does not fit the library. */
bool ntl_space_follow_schema(ntl_context *context, ntl_space *space);

/* Forgets the bodies whose entities have lost their RigidBody without a word to the library. */
void ntl_space_drop_strays(ntl_context *context, ntl_space *space);

ntl_space_body *ntl_space_find(const ntl_space *space, ntl_entity entity);

/* Makes the newest body, which is outside the engine. NULL if memory runs out. */
ntl_space_body *ntl_space_append(ntl_space *space, ntl_entity entity, uint64_t serial);

/* Gives the entity a body, unless it has one. A lack of memory is a fault. */
void ntl_space_install(ntl_context *context, ntl_space *space, ntl_entity entity);
void ntl_space_uninstall(ntl_space *space, ntl_entity entity);

/* Brings a whole body up to date with its `fields`. One with a bad field leaves the engine, and
 * this returns false with the reason. `older` is as for ntl_engine_add. */
bool ntl_space_update(ntl_context *context, ntl_space *space, ntl_space_body *body,
                      const ntl_solid *older, Std_PhysicsFault *fault);

/* Gives the solid that form, and the figures of its fields. It stays inside if it has them already,
 * and is otherwise left waiting. With a bad figure it is left outside, and this returns false with
 * the reason. A lack of memory also leaves it outside, and is a fault. */
bool ntl_space_take_form(ntl_context *context, ntl_space *space, ntl_space_body *body,
                         const ntl_form *form, Std_PhysicsFault *fault);

/* The engine for a query, with the waiting bodies shown in it. NULL if there is none. */
ntl_engine *ntl_space_search(ntl_space *space);

/* Unless there is one. False if memory runs out. */
bool ntl_space_open_engine(ntl_space *space);

/* Takes all bodies out of the engine, and closes it. Their next updates make another. */
void ntl_space_close_engine(ntl_space *space);

/* Forgets the past if no body is left, so that a save need hold nothing. */
void ntl_space_tidy(ntl_space *space);

/* Between steps. Forgets all bodies, and the past. */
void ntl_space_clear(ntl_space *space);

/* Posts the fault to its entity. No game code runs meanwhile, and the log names that entity. */
void ntl_space_report(ntl_context *context, const ntl_space *space, ntl_entity entity,
                      Std_PhysicsFault *fault);

#endif
