/* Drawing a Label. Its text becomes a texture, which is kept for as long as it is shown. */
#ifndef NTL_SDL_PICTURE_LABELS_H
#define NTL_SDL_PICTURE_LABELS_H

#include "batch.h"
#include "fonts.h"

enum {
    NTL_LABEL_BUCKETS = 512
};

/* Start from zero and `fonts.content`. */
typedef struct ntl_labels {
    ntl_fonts fonts;
    struct ntl_kept_text *buckets[NTL_LABEL_BUCKETS];
    uint64_t renderings; /* so far */
} ntl_labels;

void ntl_draw_caption(ntl_labels *labels, ntl_batch *batch, const ntl_item_list *list,
                      const ntl_caption *caption, const ntl_spot *spot);

/* Drops the textures that were last drawn before that picture. */
void ntl_labels_drop(ntl_labels *labels, uint64_t picture);

#endif
