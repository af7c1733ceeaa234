/* Draws a frame of the game. It only reads the frame, so the worker ticks meanwhile. */
#ifndef PONG_PICTURE_H
#define PONG_PICTURE_H

#include "pong.h"

#include <ntl/sdl.h>

enum {
    WIDTH = 640,
    HEIGHT = 360,
    WHITE = 0xFFFFFF,
    VIOLET = 0x9A8CFF,
    NIGHT = 0x060614
};

typedef struct art {
    ntl_texture *court, *logo, *digits;
} art;

static inline uint32_t color_of(int32_t side)
{
    return side == Pong_Side_Left ? 0x2EE6FF : 0xFF4FA3;
}

/* What is on the court. */
void draw_court(ntl_canvas *canvas, const art *images, const ntl_frame *frame);

/* The score, the hints and the menu. `time` drives their animation. */
void draw_board(ntl_canvas *canvas, const art *images, const ntl_frame *frame, double time);

#endif
