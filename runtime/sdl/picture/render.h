/* Drawing a list of items. The app's thread. */
#ifndef NTL_SDL_PICTURE_RENDER_H
#define NTL_SDL_PICTURE_RENDER_H

#include "labels.h"

typedef struct ntl_renderer {
    ntl_batch batch;
    ntl_labels labels;
    ntl_texture *white;
} ntl_renderer;

/* From zero. Logs why it fails. Close it either way. */
bool ntl_renderer_open(ntl_renderer *renderer, ntl_canvas *canvas, ntl_content *content);
void ntl_renderer_close(ntl_renderer *renderer);

/* The camera, at that fraction of the list's tick. */
ntl_viewpoint ntl_viewpoint_at(const ntl_item_list *list, float fraction);

/* Where the world's origin lies in the picture, for things of that parallax. */
ntl_vec2 ntl_origin_of(const ntl_item_list *list, ntl_viewpoint view, ntl_vec2 parallax,
                       ntl_vec2 size);

/* The list's images must have been loaded. */
void ntl_render(ntl_renderer *renderer, const ntl_item_list *list, float fraction);

#endif
