/* How the swarm looks. */
#ifndef SWARM_PICTURE_H
#define SWARM_PICTURE_H

#include "swarm.h"

#include <ntl/sdl.h>

enum {
    TRIBES = Swarm_Tribe_Violet + 1,
    FIRE_STEPS = 16,
    SPEED_STEPS = 16
};

/* All zero is a new one. */
typedef struct picture {
    ntl_color palette[TRIBES][FIRE_STEPS][SPEED_STEPS];
    ntl_color *colors; /* one for each mote */
    size_t capacity;
} picture;

void picture_close(picture *self);

void picture_draw(picture *self, ntl_app *app, ntl_canvas *canvas, const ntl_frame *frame);

#endif
