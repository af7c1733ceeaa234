/* Quads that have one texture and one blend go to the renderer together. */
#ifndef NTL_SDL_PICTURE_BATCH_H
#define NTL_SDL_PICTURE_BATCH_H

#include "items.h"
#include "sdl/canvas.h"

enum {
    NTL_BATCH_QUADS = 2048
};

/* Where an item lies in the picture. */
typedef struct ntl_spot {
    double x, y;
    double zoom;
    double angle;
    ntl_color color;
    ntl_blend blend;
} ntl_spot;

typedef struct ntl_quad_texture {
    SDL_Texture *handle;
    int width, height;
    bool is_stretched; /* over any region, which was meant for another image */
    bool is_smooth;    /* filtered, and not put on whole pixels */
} ntl_quad_texture;

typedef struct ntl_batch {
    ntl_canvas *canvas;
    /* SDL's software renderer copies a rectangle faster and more exactly than two triangles. */
    bool uses_copies;
    ntl_quad_texture texture;
    ntl_blend blend;
    int count;
    uint64_t quads, batches; /* in this picture */
    SDL_Vertex vertices[4 * NTL_BATCH_QUADS];
    uint16_t indices[6 * NTL_BATCH_QUADS];
} ntl_batch;

void ntl_batch_open(ntl_batch *batch, ntl_canvas *canvas);

/* Leaves out what is off the canvas. The quad's `image` is not looked at. */
void ntl_batch_quad(ntl_batch *batch, const ntl_quad_texture *texture, const ntl_quad *quad,
                    const ntl_spot *spot);

/* Call this before drawing in any other way, and at the end. */
void ntl_batch_finish(ntl_batch *batch);

#endif
