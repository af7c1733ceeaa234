#include "ranges.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

ntl_physics_numeral ntl_physics_spell(double value)
{
    /* The sign of a NaN differs between compiled code and the VM, and must not show. */
    ntl_physics_numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, "%g", isnan(value) ? (double)NAN : value);
    char *point = numeral.text + strspn(numeral.text, "-0123456789");
    if (isfinite(value) && *point && *point != 'e') {
        const char *fraction = point + strcspn(point, "0123456789");
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
    return numeral;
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
    return ntl_physics_refuse(fault, field, "is %s, but must be from %s to %s",
                              ntl_physics_spell(value).text, ntl_physics_spell(low).text,
                              ntl_physics_spell(high).text);
}

bool ntl_physics_refuse_vector(Std_PhysicsFault *fault, const char *field, ntl_vec2 value,
                               float low, float high)
{
    return ntl_physics_refuse(fault, field, "is (%s, %s), but x and y must be from %s to %s",
                              ntl_physics_spell(value.x).text, ntl_physics_spell(value.y).text,
                              ntl_physics_spell(low).text, ntl_physics_spell(high).text);
}

bool ntl_direction_check(Std_PhysicsFault *fault, const char *field, ntl_vec2 value)
{
    float length = ntl_vec2_length(value);
    return (length >= 1e-6f && length <= 1e9f) ||
           ntl_physics_refuse(fault, field, "is (%s, %s), but must be a direction, such as (0, -1)",
                              ntl_physics_spell(value.x).text, ntl_physics_spell(value.y).text);
}
