/* Box2D, for C. Everything here is in the game's units. The engine trusts what it is given, so
 * form.c and settings.c check it first. A callback must not call the engine. */
#ifndef NTL_PHYSICS_ENGINE_H
#define NTL_PHYSICS_ENGINE_H

#include "archive.h"
#include "figures.h"

#include <ntl/vector.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What Box2D lets a body do in one step; it slows down one that would do more. */
#define NTL_ENGINE_METERS_PER_STEP 2.0f
#define NTL_ENGINE_RADIANS_PER_STEP 1.57079632679f

/* No step leaves more than these, and a save that holds more is damaged. */
#define NTL_ENGINE_MOST_METERS 2e5f
#define NTL_ENGINE_MOST_RADIANS 1e4f
#define NTL_ENGINE_MOST_SPEED 1e12f

typedef struct ntl_engine ntl_engine;

/* What a body is. To change any of it but the first three, make the body anew. */
typedef struct ntl_form {
    ntl_families families, ignores;
    int32_t group;
    bool moves, dynamic, sensor, fixed_rotation;
    float friction, bounciness;
    ntl_vec2 box_size, box_offset; /* zero without a box */
    float radius;                  /* zero without a circle */
    ntl_vec2 circle_offset;
    float mass;
    ntl_vec2 up; /* of length 1 if it is one-way, and otherwise zero */
    bool part;   /* of another solid's body, which has it at this offset and angle */
    ntl_vec2 offset;
    float angle;
} ntl_form;

/* From a solid's own axes to those of its body. */
static inline ntl_vec2 ntl_form_to_body(const ntl_form *form, ntl_vec2 point)
{
    return form->part ? ntl_vec2_add(form->offset, ntl_vec2_rotated(point, form->angle)) : point;
}

typedef struct ntl_motion {
    ntl_vec2 position, velocity;
    float angle, spin;
} ntl_motion;

/* What acts on a body in the next step. */
typedef struct ntl_drive {
    ntl_vec2 force;
    float torque, damping, spin_damping, gravity_scale;
    bool bullet, can_sleep;
} ntl_drive;

typedef enum ntl_presence {
    NTL_OUTSIDE,
    NTL_WAITING, /* it has a form and a motion for queries to see, and enters in the next step */
    NTL_INSIDE
} ntl_presence;

/* The caller owns it, and keeps it in place while it is in the engine. */
typedef struct ntl_solid {
    ntl_entity entity;
    uint64_t serial; /* counts up from body to body, and decides every order */
    ntl_presence presence;
    ntl_form form;
    ntl_figures figures; /* its further shapes; as the form, they must not change in the engine */
    /* As the engine last took or gave it. A number that the step leaves alone stays exact. */
    ntl_motion motion;
    bool asleep;
    float dropping; /* for so many more seconds at most, it falls through one-way shapes */

    /* The engine's own. */
    struct ntl_solid *host;              /* of a part that is inside */
    struct ntl_solid *parts, *next_part; /* from the newest */
    bool still_dropping;                 /* in this step, only that has let it through */
    void *body;       /* NULL while it is outside, or waits and has not been shown */
    float turns;      /* the whole ones that Box2D's angle lacks */
    bool displaced;   /* it has entered or been teleported since ntl_engine_settle */
    bool refiltered;  /* likewise, it has got another filter */
    ntl_motion start; /* in meters, before the step */
    ntl_vec2 start_facing;
} ntl_solid;

/* The numbers are stored, and are those of JointKind. */
typedef enum ntl_joint_kind {
    NTL_JOINT_DISTANCE,
    NTL_JOINT_HINGE,
    NTL_JOINT_SLIDER,
    NTL_JOINT_WELD,
    NTL_JOINT_KINDS
} ntl_joint_kind;

/* What a kind lacks is zero. */
typedef struct ntl_joint_form {
    ntl_joint_kind kind;
    bool collide, rope, limited;
    ntl_vec2 anchor, other_anchor, axis;
    float rest; /* a distance joint's length, and another's angle */
    float lower, upper;
    float motor_speed, motor_strength;
    float frequency, damping_ratio;
} ntl_joint_form;

bool ntl_joint_form_equal(const ntl_joint_form *a, const ntl_joint_form *b);

/* The caller owns it, and keeps it in place while it is made. It is unmade when either end leaves
 * the engine, and the rest then means nothing. */
typedef struct ntl_joint {
    void *made, *spring;
    ntl_joint_form form;
    ntl_solid *own, *other; /* no parts; the other is NULL for the world */
} ntl_joint;

typedef struct ntl_touch {
    const ntl_solid *first, *second;
    ntl_vec2 point;
    ntl_vec2 normal; /* from the first to the second */
    float speed;
    bool lasting; /* found after the step, not during it */
} ntl_touch;

typedef struct ntl_engine_step {
    float seconds;
    ntl_vec2 gravity;
    int32_t velocity_iterations, position_iterations;
    /* Hears of each touch that begins in the step, then of each that holds at its end. */
    void (*touched)(void *user, const ntl_touch *touch);
    void *user;
} ntl_engine_step;

typedef void ntl_ray_callback(void *user, const ntl_solid *solid, ntl_vec2 normal, float fraction);
typedef void ntl_overlap_callback(void *user, const ntl_solid *solid);
typedef void ntl_support_callback(void *user, const ntl_solid *solid, ntl_vec2 normal,
                                  ntl_vec2 velocity);

/* NULL if memory runs out. The threshold is in meters a second. */
ntl_engine *ntl_engine_open(float units_per_meter, float bounce_threshold);

/* Every solid must have been removed. */
void ntl_engine_close(ntl_engine *engine);

/* Lets queries see the solid if it is waiting. That changes no later step, provided that it is
 * removed before the next. */
void ntl_engine_show(ntl_engine *engine, ntl_solid *solid);

/* Makes the body from `form` and `motion`. `older` is the next older one that is inside, or NULL.
 */
void ntl_engine_add(ntl_engine *engine, ntl_solid *solid, const ntl_solid *older);

/* Makes a waiting part's shapes on the body of a solid that is inside. */
void ntl_engine_attach(ntl_engine *engine, ntl_solid *part, ntl_solid *host);

/* Gives a part the `motion` and `asleep` that follow from its host's. */
void ntl_engine_place_part(const ntl_engine *engine, ntl_solid *part);

/* Harmless if it is outside. Its parts leave with it. */
void ntl_engine_remove(ntl_engine *engine, ntl_solid *solid);

void ntl_engine_move(ntl_engine *engine, ntl_solid *solid, const ntl_motion *motion);

/* Takes the families, the ignored ones and the group of `form`. Where no pair gains or loses a
 * contact by that, nothing wakes or moves otherwise. */
void ntl_engine_refilter(ntl_engine *engine, ntl_solid *solid, const ntl_form *form);

/* Makes or changes a joint between two solids that are inside, of which one is dynamic. Returns
 * whether it is new. Unjoining is harmless if it is not made. */
bool ntl_engine_join(ntl_engine *engine, ntl_joint *joint, const ntl_joint_form *form,
                     ntl_solid *own, ntl_solid *other);
void ntl_engine_unjoin(ntl_engine *engine, ntl_joint *joint);

/* Must follow the adding, attaching, moving, refiltering, joining and unjoining of solids, before a
 * step or a save. It wakes their neighbors, and finds their contacts. */
void ntl_engine_settle(ntl_engine *engine);

/* Only straight before a step, which uses up the force. */
void ntl_engine_drive(ntl_engine *engine, ntl_solid *solid, const ntl_drive *drive);

/* Afterwards every solid has its new `motion` and `asleep`. */
void ntl_engine_advance(ntl_engine *engine, const ntl_engine_step *step);

/* Lets its body fall through the one-way shapes that it stands on. */
void ntl_engine_drop(ntl_solid *solid);

/* Reports what the body of a solid that is inside still touches after the step, with the normal
 * towards it and the other's velocity there. */
void ntl_engine_supports(const ntl_engine *engine, const ntl_solid *solid,
                         ntl_support_callback *found, void *user);

/* How far its body could go against `up` before it met something, which is reported in the same
 * way. If there is nothing within `reach`, nothing is reported. */
float ntl_engine_look_down(const ntl_engine *engine, const ntl_solid *solid, ntl_vec2 up,
                           float reach, ntl_support_callback *found, void *user);

/* These report what they meet, sensors too, in no useful order. A ray may meet a body twice. */
void ntl_engine_cast(ntl_engine *engine, ntl_vec2 from, ntl_vec2 to, ntl_ray_callback *hit,
                     void *user);
/* With a size it is a box, and otherwise a circle. */
void ntl_engine_overlap(ntl_engine *engine, ntl_vec2 center, ntl_vec2 size, float radius,
                        ntl_overlap_callback *found, void *user);

/* A load first makes the solids that were inside, from the oldest: those with no `host`, and then
 * the parts. That wakes nothing and finds no contacts. */
void ntl_engine_restore(ntl_engine *engine, ntl_solid *solid, ntl_solid *host);

/* Save or restore all that the engine remembers: first of each solid that is inside and no part,
 * then of each joint that is made, from the oldest, and then the rest. A restored joint needs its
 * form and its ends, and is made. */
typedef ntl_solid *ntl_solid_finder(void *user, ntl_entity entity);
void ntl_engine_transfer_body(ntl_engine *engine, ntl_archive *archive, ntl_solid *solid);
void ntl_engine_transfer_joint(ntl_engine *engine, ntl_archive *archive, ntl_joint *joint);
void ntl_engine_transfer_world(ntl_engine *engine, ntl_archive *archive, ntl_solid_finder *find,
                               void *user);

#ifdef __cplusplus
}
#endif

#endif
