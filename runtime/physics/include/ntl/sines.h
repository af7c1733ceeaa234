/* Box2D takes its sines from the C library, and each of those rounds in its own way. Include this
 * in exactly one C file of a program, and its physics gives the same results on every platform.
 *
 * It defines sinf, cosf and sincosf, which the linker then takes in place of the C library's,
 * whether Box2D is static or shared. That holds for the whole program, which is why ntl::physics
 * does not do it unasked. They are within one unit in the last place, and do not set errno.
 *
 * ntl::player has them already, so a program that links it must not include this. */
#ifndef NTL_SINES_H
#define NTL_SINES_H

#include <ntl/vector.h>

#include <math.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define NTL_SINES_EXPORT __attribute__((visibility("default")))
#else
#define NTL_SINES_EXPORT
#endif

/* Compilers call this for a sine and a cosine of one angle. */
NTL_SINES_EXPORT void sincosf(float angle, float *sine, float *cosine);

NTL_SINES_EXPORT void sincosf(float angle, float *sine, float *cosine)
{
    /* Most bodies never turn. */
    ntl_vec2 both = angle == 0 ? (ntl_vec2){1, angle} : ntl_vec2_rotated((ntl_vec2){1, 0}, angle);
    *sine = both.y;
    *cosine = both.x;
}

NTL_SINES_EXPORT float sinf(float angle)
{
    return angle == 0 ? angle : ntl_vec2_rotated((ntl_vec2){1, 0}, angle).y;
}

NTL_SINES_EXPORT float cosf(float angle)
{
    return angle == 0 ? 1 : ntl_vec2_rotated((ntl_vec2){1, 0}, angle).x;
}

#endif
