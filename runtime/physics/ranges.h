/* The values that Box2D can compute with, and the words for one that it cannot. */
#ifndef NTL_PHYSICS_RANGES_H
#define NTL_PHYSICS_RANGES_H

#include "definitions.h"

/* In meters. Further out, a float's steps are wider than Box2D's tolerance of 5 mm. */
#define NTL_PHYSICS_FARTHEST 5e4f
#define NTL_PHYSICS_SMALLEST 1e-3f
#define NTL_PHYSICS_SHORTEST_SIDE 1e-2f
#define NTL_PHYSICS_LARGEST 1e4f
/* Keeps the products of speeds, forces and masses within a float. */
#define NTL_PHYSICS_STRONGEST 1e9f
#define NTL_PHYSICS_FASTEST 1e6f

typedef struct ntl_physics_numeral {
    char text[32];
} ntl_physics_numeral;

/* As %g, with a decimal point in any locale. Pass `.text` straight to a call. */
ntl_physics_numeral ntl_physics_spell(double value);

/* These fill in `fault` and return false. */
bool ntl_physics_refuse(Std_PhysicsFault *fault, const char *field, const char *format, ...)
    NTL_PRINTF(3, 4);
bool ntl_physics_refuse_number(Std_PhysicsFault *fault, const char *field, float value, float low,
                               float high);
bool ntl_physics_refuse_vector(Std_PhysicsFault *fault, const char *field, ntl_vec2 value,
                               float low, float high);

/* Whether it can be made to have a length of 1. */
bool ntl_direction_check(Std_PhysicsFault *fault, const char *field, ntl_vec2 value);

/* NaN is within nothing. */
static inline bool ntl_number_within(Std_PhysicsFault *fault, const char *field, float value,
                                     float low, float high)
{
    return (value >= low && value <= high) ||
           ntl_physics_refuse_number(fault, field, value, low, high);
}

static inline bool ntl_vector_within(Std_PhysicsFault *fault, const char *field, ntl_vec2 value,
                                     float low, float high)
{
    return (value.x >= low && value.x <= high && value.y >= low && value.y <= high) ||
           ntl_physics_refuse_vector(fault, field, value, low, high);
}

#endif
