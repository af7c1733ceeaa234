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

void ntl_footing_write(const ntl_engine *engine, const ntl_solid *solid, float seconds,
                       Std_Footing *footing)
{
    /* So that a slope of just MaxSlope is ground, however it rounds. */
    const float rounding = 1e-4f;
    survey found = {.up = footing->Normal};
    if (solid->body) {
        found.up = ntl_vec2_normalized(footing->Up);
        found.least_lean = (float)ntl_math_cos(footing->MaxSlope) - rounding;
        ntl_engine_supports(engine, solid, note_support, &found);
    }
    const ntl_solid *ground = found.ground.solid;
    footing->Ground = ground ? ground->entity : 0;
    footing->Normal = ground ? found.ground.normal : found.up;
    footing->GroundVelocity = found.ground.velocity;
    footing->AirTime = ground ? 0 : footing->AirTime + seconds;
    footing->Wall = found.wall.solid ? found.wall.solid->entity : 0;
    footing->WallNormal = found.wall.normal;
}
