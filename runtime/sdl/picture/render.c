#include "render.h"

#include "figures.h"

enum {
    /* A label that blinks keeps its texture. */
    PICTURES_TO_KEEP_TEXT = 60
};

static const double FULL_TURN = 6.283185307179586;

bool ntl_renderer_open(ntl_renderer *renderer, ntl_canvas *canvas, ntl_content *content)
{
    ntl_batch_open(&renderer->batch, canvas);
    renderer->labels.fonts.content = content;
    /* No asset's name has a colon. */
    renderer->white = ntl_content_create(content, ":white", 1, 1, &NTL_WHITE);
    return renderer->white != NULL;
}

void ntl_renderer_close(ntl_renderer *renderer)
{
    ntl_labels_drop(&renderer->labels, UINT64_MAX);
    ntl_fonts_close(&renderer->labels.fonts);
}

/* Exact at the end, and for what stands still. */
static double between(float from, float to, float fraction)
{
    return to + ((double)from - to) * (1 - fraction);
}

ntl_viewpoint ntl_viewpoint_at(const ntl_item_list *list, float fraction)
{
    return (ntl_viewpoint){{(float)between(list->from.center.x, list->to.center.x, fraction),
                            (float)between(list->from.center.y, list->to.center.y, fraction)},
                           (float)between(list->from.zoom, list->to.zoom, fraction)};
}

static bool is_smooth(const ntl_item_list *list)
{
    return list->has_window && list->window.Smooth;
}

ntl_vec2 ntl_origin_of(const ntl_item_list *list, ntl_viewpoint view, ntl_vec2 parallax,
                       ntl_vec2 size)
{
    ntl_vec2 center = ntl_parallax_center(view.center, parallax, size);
    ntl_vec2 origin = {size.x / 2 - center.x * view.zoom, size.y / 2 - center.y * view.zoom};
    /* On a whole pixel, all that stands still moves across the picture together. Halves go the
     * other way than an item's, so that what the camera follows does not tremble. */
    return is_smooth(list) ? origin : (ntl_vec2){ceilf(origin.x - 0.5F), ceilf(origin.y - 0.5F)};
}

static ntl_spot spot_of(const ntl_item *item, ntl_vec2 origin, float zoom, float fraction)
{
    double angle = item->to.angle;
    if (item->from.angle != item->to.angle && isfinite(item->from.angle)) {
        angle += remainder(item->from.angle - angle, FULL_TURN) * (1 - fraction);
    }
    return (ntl_spot){
        .x = origin.x + between(item->from.position.x, item->to.position.x, fraction) * zoom,
        .y = origin.y + between(item->from.position.y, item->to.position.y, fraction) * zoom,
        .zoom = zoom,
        .angle = angle,
        .color = item->color,
        .blend = item->blend,
    };
}

static ntl_quad_texture texture_of(const ntl_texture *texture, bool smooth)
{
    return texture ? (ntl_quad_texture){texture->handle, texture->width, texture->height,
                                        texture->is_placeholder, smooth}
                   : (ntl_quad_texture){0};
}

void ntl_render(ntl_renderer *renderer, const ntl_item_list *list, float fraction)
{
    ntl_batch *batch = &renderer->batch;
    batch->quads = batch->batches = 0;
    ntl_vec2 size = ntl_canvas_size(batch->canvas);
    ntl_viewpoint view = ntl_viewpoint_at(list, fraction);
    ntl_vec2 parallax = {1, 1};
    ntl_vec2 origin = ntl_origin_of(list, view, parallax, size);
    const ntl_quad_texture white = texture_of(renderer->white, is_smooth(list));
    for (size_t i = 0; i < list->count; i++) {
        const ntl_item *item = &list->items[list->keys[i].index];
        if (item->parallax.x != parallax.x || item->parallax.y != parallax.y) {
            parallax = item->parallax;
            origin = ntl_origin_of(list, view, parallax, size);
        }
        ntl_spot spot = item->on_screen ? spot_of(item, (ntl_vec2){0}, 1, fraction)
                                        : spot_of(item, origin, view.zoom, fraction);
        if (item->kind == NTL_ITEM_FIGURE) {
            const void *points = list->bytes + item->figure.points;
            ntl_draw_figure(batch, &white, &item->figure, points, &spot);
        } else if (item->kind == NTL_ITEM_CAPTION) {
            ntl_draw_caption(&renderer->labels, batch, list, &item->caption, &spot);
        } else {
            const ntl_image *image = item->quad.image;
            ntl_quad_texture texture = image ? texture_of(image->texture, is_smooth(list)) : white;
            ntl_batch_quad(batch, &texture, &item->quad, &spot);
        }
    }
    ntl_batch_finish(batch);
    uint64_t picture = batch->canvas->picture;
    ntl_labels_drop(&renderer->labels, picture - SDL_min(picture, PICTURES_TO_KEEP_TEXT));
}
