#include "footing.h"

#include <ntl/math.h>

#include <math.h>

typedef struct choice {
    const ntl_solid *solid;
    ntl_vec2 normal, velocity;
    float score;
} choice;

typedef struct survey {
    ntl_vec2 up;
    float least_lean; /* the cosine of the steepest ground */
    choice ground, wall;
} survey;

static void consider(choice *best, choice offer)
{
    if (!best->solid || offer.score > best->score ||
        (offer.score == best->score && offer.solid->serial < best->solid->serial)) {
        *best = offer;
    }
}

/* The flattest ground counts, and the most upright wall. */
static void note_support(void *user, const ntl_solid *solid, ntl_vec2 normal, ntl_vec2 velocity)
{
    survey *found = user;
    float lean = ntl_vec2_dot(normal, found->up);
    if (lean >= found->least_lean) {
        consider(&found->ground, (choice){solid, normal, velocity, lean});
    } else if (lean > -found->least_lean) {
        consider(&found->wall, (choice){solid, normal, velocity, -fabsf(lean)});
    }
}

/* It went into the step upwards, and away from the ground. */
static bool has_jumped(const ntl_body_fields *fields, ntl_vec2 up, float units_per_meter)
{
    float least = 0.5f * units_per_meter;
    ntl_vec2 own = ntl_vec2_subtract(fields->body->Velocity, fields->footing->GroundVelocity);
    return ntl_vec2_dot(own, up) > least && ntl_vec2_dot(own, fields->footing->Normal) > least;
}

static void snap(ntl_engine *engine, ntl_solid *solid, float reach, survey *found)
{
    survey below = {.up = found->up, .least_lean = found->least_lean};
    float gap = ntl_engine_look_down(engine, solid, below.up, reach, note_support, &below);
    if (!below.ground.solid) {
        return;
    }
    found->ground = below.ground;
    ntl_motion motion = solid->motion;
    float rise = ntl_vec2_dot(ntl_vec2_subtract(motion.velocity, below.ground.velocity), below.up);
    motion.position = ntl_vec2_subtract(motion.position, ntl_vec2_scale(below.up, gap));
    motion.velocity = ntl_vec2_subtract(motion.velocity, ntl_vec2_scale(below.up, fmaxf(rise, 0)));
    ntl_engine_move(engine, solid, &motion);
    for (ntl_solid *part = solid->parts; part; part = part->next_part) {
        ntl_engine_place_part(engine, part);
    }
}

void ntl_footing_write(ntl_context *context, ntl_engine *engine, ntl_solid *solid,
                       const ntl_body_fields *fields, float seconds, float units_per_meter)
{
    Std_Footing *footing = fields->footing;
    /* So that a slope of just MaxSlope is ground, however it rounds. */
    const float rounding = 1e-4f;
    survey found = {.up = footing->Normal};
    if (solid->body) {
        found.up = ntl_vec2_normalized(footing->Up);
        found.least_lean = (float)ntl_math_cos(footing->MaxSlope) - rounding;
        ntl_engine_supports(engine, solid, note_support, &found);
    }
    if (solid->body && !found.ground.solid && footing->Snap > 0 && solid->form.dynamic &&
        !solid->host && solid->dropping == 0 && ntl_context_alive(context, footing->Ground) &&
        !has_jumped(fields, found.up, units_per_meter)) {
        snap(engine, solid, footing->Snap, &found);
    }
    const ntl_solid *ground = found.ground.solid;
    footing->Ground = ground ? ground->entity : 0;
    footing->Normal = ground ? found.ground.normal : found.up;
    footing->GroundVelocity = found.ground.velocity;
    footing->AirTime = ground ? 0 : footing->AirTime + seconds;
    footing->Wall = found.wall.solid ? found.wall.solid->entity : 0;
    footing->WallNormal = found.wall.normal;
}
