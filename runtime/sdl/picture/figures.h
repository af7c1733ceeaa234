/* Drawing a Shape. */
#ifndef NTL_SDL_PICTURE_FIGURES_H
#define NTL_SDL_PICTURE_FIGURES_H

#include "batch.h"

/* `white` is a texture of one pixel. */
void ntl_draw_figure(ntl_batch *batch, const ntl_quad_texture *white, const ntl_figure *figure,
                     const ntl_vec2 *points, const ntl_spot *spot);

#endif
