#include <ntl/vector.h>

float ntl_vec2_angle(ntl_vec2 a)
{
    return atan2f(a.y, a.x);
}

ntl_vec2 ntl_vec2_rotated(ntl_vec2 a, float angle)
{
    float cosine = cosf(angle);
    float sine = sinf(angle);
    return (ntl_vec2){a.x * cosine - a.y * sine, a.x * sine + a.y * cosine};
}
