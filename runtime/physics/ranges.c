#include "ranges.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* The sign of a NaN differs between compiled code and the VM, and must not show. */
static double printable(float value)
{
    return isnan(value) ? NAN : value;
}

bool ntl_physics_refuse(Std_PhysicsFault *fault, const char *field, const char *format, ...)
{
    snprintf(fault->Field, sizeof fault->Field, "%s", field);
    size_t used = (size_t)snprintf(fault->Text, sizeof fault->Text, "%s ", fault->Field);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->Text + used, sizeof fault->Text - used, format, arguments);
    va_end(arguments);
    return false;
}

bool ntl_physics_refuse_number(Std_PhysicsFault *fault, const char *field, float value, float low,
                               float high)
{
    return ntl_physics_refuse(fault, field, "is %g, but must be from %g to %g", printable(value),
                              low, high);
}

bool ntl_physics_refuse_vector(Std_PhysicsFault *fault, const char *field, ntl_vec2 value,
                               float low, float high)
{
    return ntl_physics_refuse(fault, field, "is (%g, %g), but x and y must be from %g to %g",
                              printable(value.x), printable(value.y), low, high);
}
