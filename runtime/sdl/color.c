#include "canvas.h"

/* NaN counts as nothing. */
static float share_of(float amount)
{
    return amount > 0 ? SDL_min(amount, 1.0F) : 0;
}

static uint8_t between(uint8_t from, uint8_t to, float share)
{
    return (uint8_t)lroundf((float)from + (float)(to - from) * share);
}

/* Invisible black becomes an invisible near-black, which a descriptor does not take for unset. */
static ntl_color never_unset(ntl_color color)
{
    return ntl_color_or(color, (ntl_color){.b = 1});
}

ntl_color ntl_rgb(uint32_t rgb)
{
    return (ntl_color){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
}

ntl_color ntl_rgba(uint32_t rgb, float alpha)
{
    ntl_color color = ntl_rgb(rgb);
    color.a = between(0, 255, share_of(alpha));
    return never_unset(color);
}

ntl_color ntl_color_mix(ntl_color from, ntl_color to, float amount)
{
    float share = share_of(amount);
    return never_unset((ntl_color){between(from.r, to.r, share), between(from.g, to.g, share),
                                   between(from.b, to.b, share), between(from.a, to.a, share)});
}

ntl_color ntl_color_or(ntl_color color, ntl_color otherwise)
{
    return color.r || color.g || color.b || color.a ? color : otherwise;
}
