/* The functions that the manual's examples declare, with the signatures that it shows. */
#include "keep.h"

#include <stdio.h>

bool Keep_IsWall(ntl_context *context, int32_t x, int32_t y)
{
    (void)context;
    return x == 0 || y == 0;
}

void Keep_PlaySound(ntl_context *context, const char *name, float volume)
{
    (void)context;
    printf("%s at %g\n", name, (double)volume);
}
