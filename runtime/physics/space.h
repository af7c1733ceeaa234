/* A world's physics: its bodies, and the engine that they are in. The fields of the components are
 * the truth, so any body, or the whole engine, can be made again from them at any time. */
#ifndef NTL_PHYSICS_SPACE_H
#define NTL_PHYSICS_SPACE_H

#include "contacts.h"
#include "form.h"

typedef struct ntl_space_body {
    ntl_solid solid;
    struct ntl_space_body *older, *newer, *next_in_bucket;
    ntl_body_fields fields; /* as of the latest ntl_space_update */
    bool hurried;           /* the game has set its speed since the last step */
    bool refused;           /* its entity has been told of a bad field */
} ntl_space_body;

typedef struct ntl_space {
    ntl_physics_ids ids;
    const char *mismatch; /* a declaration that is not as the library knows it */

    Std_PhysicsWorld settings; /* the latest that were good */
    bool settings_refused;
    ntl_engine *engine; /* NULL while there are no bodies */

    ntl_space_body *oldest, *newest;
    ntl_space_body **buckets;
    size_t bucket_count; /* a power of two */
    size_t count;
    uint64_t serial;

    ntl_contacts contacts;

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

ntl_space_body *ntl_space_find(const ntl_space *space, ntl_entity entity);

/* Gives the entity a body, unless it has one. A lack of memory is a fault. */
void ntl_space_install(ntl_context *context, ntl_space *space, ntl_entity entity);
void ntl_space_uninstall(ntl_space *space, ntl_entity entity);

/* Brings the engine's body up to date with its fields. One with a bad field leaves the engine, and
 * this returns false with the reason. */
bool ntl_space_update(ntl_context *context, ntl_space *space, ntl_space_body *body,
                      Std_PhysicsFault *fault);

/* Takes all bodies out of the engine, and closes it. Their next updates make another. */
void ntl_space_close_engine(ntl_space *space);

/* Forgets the past if no body is left, so that a loaded game does not depend on it. */
void ntl_space_tidy(ntl_space *space);

/* Posts the fault to its entity. No game code runs meanwhile, and the log names that entity. */
void ntl_space_report(ntl_context *context, const ntl_space *space, ntl_entity entity,
                      const Std_PhysicsFault *fault);

#endif
