/* What the drawing calls share. */
#ifndef NTL_SDL_CANVAS_H
#define NTL_SDL_CANVAS_H

#include <ntl/sdl/draw.h>

#include <SDL.h>
#include <math.h>

#define NTL_WHITE ((ntl_color){255, 255, 255, 255})

enum {
    NTL_AFTERGLOW_SHEETS = 4,
    NTL_BATCH_RECTS = 64
};

/* An image of the canvas's size on which the processor plots points. Made at its first use. */
typedef struct ntl_sheet {
    uint32_t *pixels; /* 0xAARRGGBB */
    SDL_Texture *texture;
    uint64_t picture; /* in which it was last drawn */
    ntl_blend blend;
} ntl_sheet;

struct ntl_canvas {
    SDL_Renderer *renderer;
    int width, height;
    uint64_t picture; /* counts them */
    ntl_vec2 camera;
    ntl_blend blend;
    SDL_Texture *glow;
    ntl_sheet plain_sheet;
    ntl_sheet afterglow_sheets[NTL_AFTERGLOW_SHEETS];
    size_t afterglow_count; /* in this picture */
};

/* Rectangles of one colour that go to the renderer together. */
typedef struct ntl_rect_batch {
    ntl_color color;
    int count;
    SDL_Rect rects[NTL_BATCH_RECTS];
} ntl_rect_batch;

void ntl_canvas_begin(ntl_canvas *canvas);
/* Puts the camera, the blend and the clip back. */
void ntl_canvas_reset(ntl_canvas *canvas);
/* Drops its textures, each of which is made again at its next use. */
void ntl_canvas_drop_textures(ntl_canvas *canvas);
void ntl_canvas_resize(ntl_canvas *canvas, int width, int height);
/* Frees what the renderer does not own. */
void ntl_canvas_close(ntl_canvas *canvas);

/* The nearest whole pixel. NaN and the very distant land far off the canvas, but within an int. */
int ntl_snap(double coordinate);

void ntl_batch_add(ntl_canvas *canvas, ntl_rect_batch *batch, SDL_Rect rect);
void ntl_batch_flush(ntl_canvas *canvas, ntl_rect_batch *batch);

SDL_BlendMode ntl_blend_mode_of(ntl_blend blend);

/* Lines from point to point, with round ends and joints, that cover no pixel twice. */
void ntl_draw_path(ntl_canvas *canvas, const ntl_vec2 *points, size_t count, bool is_closed,
                   float thickness, ntl_color color);

/* `otherwise` for the colour of all zeros. */
ntl_color ntl_color_or(ntl_color color, ntl_color otherwise);

#endif
