#include "labels.h"

#include "base/hash.h"
#include "sdl/font.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SIZE = 512,
    WIDEST_WRAP = 1 << 16,
    /* Points of size for each pixel by which a shadow is moved. */
    SIZE_PER_SHADOW = 16
};

typedef struct ntl_kept_text {
    struct ntl_kept_text *next;
    ntl_text_request request; /* its texts are in `bytes` */
    ntl_text_image image;     /* without its pixels */
    ntl_quad_texture texture;
    uint64_t picture; /* in which it was last wanted */
    char bytes[];
} ntl_kept_text;

static bool is_same(const ntl_text_request *a, const ntl_text_request *b)
{
    return a->size == b->size && a->wrap == b->wrap && a->align == b->align &&
           strcmp(a->text, b->text) == 0 && strcmp(a->font, b->font) == 0;
}

static ntl_kept_text *render(ntl_labels *labels, const ntl_text_request *request)
{
    size_t text_size = strlen(request->text) + 1;
    size_t font_size = strlen(request->font) + 1;
    ntl_kept_text *kept = calloc(1, sizeof *kept + text_size + font_size);
    if (!kept) {
        return NULL;
    }
    kept->request = *request;
    kept->request.text = memcpy(kept->bytes, request->text, text_size);
    kept->request.font = memcpy(kept->bytes + text_size, request->font, font_size);
    labels->renderings++;
    kept->image = ntl_fonts_render(&labels->fonts, request);
    SDL_Surface *pixels = kept->image.pixels;
    if (pixels) {
        ntl_content *content = labels->fonts.content;
        kept->texture = (ntl_quad_texture){
            .handle = SDL_CreateTextureFromSurface(content->renderer, pixels),
            .width = pixels->w,
            .height = pixels->h,
        };
        if (!kept->texture.handle) {
            ntl_complain(content->notices, NTL_NO_MEMORY, "cannot draw a Label: %s",
                         SDL_GetError());
        }
        SDL_FreeSurface(pixels);
        kept->image.pixels = NULL;
    }
    return kept;
}

static ntl_kept_text *find_text(ntl_labels *labels, const ntl_text_request *request)
{
    uint64_t hash = ntl_hash_text(ntl_hash(NTL_HASH_START, (uint64_t)request->size), request->text);
    ntl_kept_text **bucket = &labels->buckets[hash % NTL_LABEL_BUCKETS];
    ntl_kept_text *kept = *bucket;
    while (kept && !is_same(&kept->request, request)) {
        kept = kept->next;
    }
    if (!kept && (kept = render(labels, request))) {
        kept->next = *bucket;
        *bucket = kept;
    }
    return kept;
}

void ntl_draw_caption(ntl_labels *labels, ntl_batch *batch, const ntl_item_list *list,
                      const ntl_caption *caption, const ntl_spot *spot)
{
    const ntl_text_request request = {
        .text = list->bytes + caption->text,
        .font = list->bytes + caption->font,
        .size = SDL_clamp(ntl_snap(caption->size), 1, LARGEST_SIZE),
        .wrap = SDL_clamp(ntl_snap(caption->wrap), 0, WIDEST_WRAP),
        .align = (ntl_align)SDL_clamp(caption->align, NTL_ALIGN_LEFT, NTL_ALIGN_RIGHT),
    };
    ntl_kept_text *kept = find_text(labels, &request);
    if (!kept) {
        return;
    }
    kept->picture = batch->canvas->picture;
    const ntl_text_image *image = &kept->image;
    ntl_quad_texture texture = kept->texture;
    /* A filter would blur text that is drawn pixel for pixel. */
    texture.is_smooth = !image->is_built_in && (spot->angle != 0 || spot->zoom != 1);
    float side = image->is_built_in ? NTL_ACCENT_OVERHANG : 0;
    float scale = (float)image->scale;
    ntl_quad quad = {
        .size = {(float)texture.width - 2 * side, (float)(texture.height - image->headroom)},
        .inset = {-side, (float)-image->headroom},
        .scale = {scale, scale},
        .pivot = {(float)request.align / 2, (float)SDL_clamp(caption->anchor, 0, 2) / 2},
    };
    if (caption->shadow.a) {
        int drop = image->is_built_in ? image->scale : SDL_max(request.size / SIZE_PER_SHADOW, 1);
        ntl_spot shadow = *spot;
        shadow.x += drop * spot->zoom;
        shadow.y += drop * spot->zoom;
        shadow.color = caption->shadow;
        shadow.color.a = (uint8_t)(caption->shadow.a * spot->color.a / 255);
        ntl_batch_quad(batch, &texture, &quad, &shadow);
    }
    ntl_batch_quad(batch, &texture, &quad, spot);
}

void ntl_labels_drop(ntl_labels *labels, uint64_t picture)
{
    for (size_t i = 0; i < NTL_LABEL_BUCKETS; i++) {
        for (ntl_kept_text **link = &labels->buckets[i]; *link;) {
            ntl_kept_text *kept = *link;
            if (kept->picture >= picture) {
                link = &kept->next;
                continue;
            }
            *link = kept->next;
            if (kept->texture.handle) {
                SDL_DestroyTexture(kept->texture.handle);
            }
            free(kept);
        }
    }
}
