#include "batch.h"

enum {
    /* The software renderer makes a whole scaled copy of what it turns or clips. */
    LARGEST_COPY = 8192,
    MOST_REPEATS = 65536
};

static const double DEGREES_IN_A_RADIAN = 57.29577951308232;
/* A right angle in a float is a little off. */
static const double NEARLY_ZERO = 1e-5;

/* The edges of a quad before it turns, from its pivot. In a flipped one they are swapped. */
typedef struct edges {
    double left, top, right, bottom;
} edges;

void ntl_batch_open(ntl_batch *batch, ntl_canvas *canvas)
{
    SDL_RendererInfo info = {0};
    SDL_GetRendererInfo(canvas->renderer, &info);
    batch->canvas = canvas;
    batch->uses_copies = info.flags & SDL_RENDERER_SOFTWARE;
    static const int CORNERS[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6 * NTL_BATCH_QUADS; i++) {
        batch->indices[i] = (uint16_t)(i / 6 * 4 + CORNERS[i % 6]);
    }
}

void ntl_batch_finish(ntl_batch *batch)
{
    if (batch->count && !batch->uses_copies) {
        const SDL_Vertex *first = batch->vertices;
        SDL_RenderGeometryRaw(batch->canvas->renderer, batch->texture.handle, &first->position.x,
                              sizeof *first, &first->color, sizeof *first, &first->tex_coord.x,
                              sizeof *first, 4 * batch->count, batch->indices, 6 * batch->count,
                              sizeof *batch->indices);
    }
    batch->count = 0;
}

static void prepare(ntl_batch *batch, const ntl_quad_texture *texture, ntl_blend blend)
{
    if (batch->count && batch->count < NTL_BATCH_QUADS && blend == batch->blend &&
        texture->handle == batch->texture.handle) {
        return;
    }
    ntl_batch_finish(batch);
    batch->batches++;
    batch->texture = *texture;
    batch->blend = blend;
    SDL_SetTextureBlendMode(texture->handle, ntl_blend_mode_of(blend));
    SDL_ScaleMode wanted = texture->is_smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest;
    SDL_ScaleMode present = wanted;
    SDL_GetTextureScaleMode(texture->handle, &present);
    if (present != wanted) {
        SDL_SetTextureScaleMode(texture->handle, wanted);
    }
}

static void copy(ntl_batch *batch, const SDL_Rect *source, const SDL_FPoint *corners,
                 const edges *box, const ntl_spot *spot, bool turns)
{
    SDL_Texture *texture = batch->texture.handle;
    float width = fabsf(corners[1].x - corners[0].x);
    float height = fabsf(corners[3].y - corners[0].y);
    if (turns) {
        width = roundf(hypotf(width, corners[1].y - corners[0].y));
        height = roundf(hypotf(height, corners[3].x - corners[0].x));
    }
    SDL_FRect target = {(corners[0].x + corners[2].x - width) / 2,
                        (corners[0].y + corners[2].y - height) / 2, width, height};
    int flip = (box->right < box->left ? SDL_FLIP_HORIZONTAL : 0) |
               (box->bottom < box->top ? SDL_FLIP_VERTICAL : 0);
    if (width > LARGEST_COPY || height > LARGEST_COPY) {
        return;
    }
    SDL_SetTextureColorMod(texture, spot->color.r, spot->color.g, spot->color.b);
    SDL_SetTextureAlphaMod(texture, spot->color.a);
    if (!turns && !flip) {
        SDL_RenderCopyF(batch->canvas->renderer, texture, source, &target);
        return;
    }
    double degrees = round(fmod(spot->angle * DEGREES_IN_A_RADIAN, 360) * 1000) / 1000;
    SDL_RenderCopyExF(batch->canvas->renderer, texture, source, &target, degrees, NULL,
                      (SDL_RendererFlip)flip);
}

static void add_vertices(ntl_batch *batch, const SDL_Rect *source, const SDL_FPoint *corners,
                         ntl_color color)
{
    float width = (float)batch->texture.width;
    float height = (float)batch->texture.height;
    /* Drawn in a little, so that neither rounding nor a filter reaches a neighbour in the image. */
    bool is_part = source->w < batch->texture.width || source->h < batch->texture.height;
    float inset = is_part && batch->texture.is_smooth ? 0.5F : 1.0F / 256;
    const float u[] = {((float)source->x + inset) / width,
                       ((float)(source->x + source->w) - inset) / width};
    const float v[] = {((float)source->y + inset) / height,
                       ((float)(source->y + source->h) - inset) / height};
    SDL_Vertex *vertices = &batch->vertices[4 * (size_t)batch->count];
    for (int i = 0; i < 4; i++) {
        vertices[i] = (SDL_Vertex){
            corners[i], {color.r, color.g, color.b, color.a}, {u[i == 1 || i == 2], v[i / 2]}};
    }
}

static void add(ntl_batch *batch, const ntl_quad_texture *texture, const SDL_Rect *source,
                const edges *box, const ntl_spot *spot)
{
    bool turns = spot->angle != 0;
    double cosine = turns ? cos(spot->angle) : 1;
    double sine = turns ? sin(spot->angle) : 0;
    bool is_upright = fabs(cosine * sine) < NEARLY_ZERO;
    if (turns && is_upright) {
        cosine = round(cosine);
        sine = round(sine);
    }
    /* The edges snap, not the size, so that quads which touch leave no seam. */
    bool snaps = is_upright && (!texture->is_smooth || batch->uses_copies);
    SDL_FPoint corners[4];
    /* A bit for each side of the canvas that some corner is within. */
    int within = 0;
    for (int i = 0; i < 4; i++) {
        double across = i == 1 || i == 2 ? box->right : box->left;
        double down = i / 2 ? box->bottom : box->top;
        double x = spot->x + across * cosine - down * sine;
        double y = spot->y + across * sine + down * cosine;
        if (!(fabs(x) + fabs(y) < INT32_MAX / 4)) {
            return;
        }
        corners[i] = snaps ? (SDL_FPoint){(float)ntl_snap(x), (float)ntl_snap(y)}
                           : (SDL_FPoint){(float)x, (float)y};
        within |= (x > 0) | (y > 0) << 1 | (x < batch->canvas->width) << 2 |
                  (y < batch->canvas->height) << 3;
    }
    if (within != 0xF ||
        (snaps && (corners[0].x == corners[2].x || corners[0].y == corners[2].y))) {
        return;
    }
    prepare(batch, texture, spot->blend);
    if (batch->uses_copies) {
        copy(batch, source, corners, box, spot, turns);
    } else {
        add_vertices(batch, source, corners, spot->color);
    }
    batch->count++;
    batch->quads++;
}

/* Along one axis, moves `place` back to the first repetition in view, and returns how many are. */
static double count_repeats(double *place, double start, double step, int side)
{
    if (!(step >= 1)) {
        return 0;
    }
    *place -= ceil((*place + start) / step) * step;
    return ceil((side - *place - start) / step);
}

static void repeat(ntl_batch *batch, const ntl_quad_texture *texture, const SDL_Rect *source,
                   const edges *box, ntl_spot first, const ntl_quad *quad, ntl_vec2 step)
{
    const ntl_canvas *canvas = batch->canvas;
    double left = fmin(box->left, box->right);
    double top = fmin(box->top, box->bottom);
    double columns = quad->repeat_x ? count_repeats(&first.x, left, step.x, canvas->width) : 1;
    double rows = quad->repeat_y ? count_repeats(&first.y, top, step.y, canvas->height) : 1;
    if (!(columns >= 1 && rows >= 1 && columns * rows <= MOST_REPEATS)) {
        return;
    }
    ntl_spot spot = first;
    spot.angle = 0;
    for (int row = 0; row < (int)rows; row++) {
        for (int column = 0; column < (int)columns; column++) {
            spot.x = first.x + column * (double)step.x;
            spot.y = first.y + row * (double)step.y;
            add(batch, texture, source, box, &spot);
        }
    }
}

static SDL_Rect region_of(const ntl_quad_texture *texture, const ntl_quad *quad)
{
    SDL_Rect region = {0, 0, texture->width, texture->height};
    const ntl_rect *given = &quad->region;
    if (given->width > 0 && given->height > 0) {
        region = (SDL_Rect){ntl_snap(given->x), ntl_snap(given->y), ntl_snap(given->width),
                            ntl_snap(given->height)};
    }
    if (quad->cell_size.x >= 1 && quad->cell_size.y >= 1) {
        int width = ntl_snap(quad->cell_size.x);
        int height = ntl_snap(quad->cell_size.y);
        int columns = SDL_max(region.w / width, 1);
        int cell = SDL_max(quad->cell, 0);
        int row = cell / columns;
        region = (SDL_Rect){region.x + cell % columns * width,
                            ntl_snap(region.y + (double)row * height), width, height};
    }
    return region;
}

void ntl_batch_quad(ntl_batch *batch, const ntl_quad_texture *texture, const ntl_quad *quad,
                    const ntl_spot *spot)
{
    const SDL_Rect whole = {0, 0, texture->width, texture->height};
    SDL_Rect region = region_of(texture, quad);
    /* Where the region overhangs the texture, it is transparent. */
    SDL_Rect shown = region;
    if (!texture->handle || !spot->color.a ||
        (!texture->is_stretched && !SDL_IntersectRect(&region, &whole, &shown))) {
        return;
    }
    double width = quad->size.x > 0 ? quad->size.x : (double)region.w;
    double height = quad->size.y > 0 ? quad->size.y : (double)region.h;
    double zoom = quad->scale_is_width ? spot->zoom / width : spot->zoom;
    double across = (quad->flip_x ? -zoom : zoom) * quad->scale.x;
    double down = (quad->flip_y ? -zoom : zoom) * quad->scale.y;
    double left = (double)(shown.x - region.x) + quad->inset.x - quad->pivot.x * width;
    double top = (double)(shown.y - region.y) + quad->inset.y - quad->pivot.y * height;
    const edges box = {left * across, top * down, (left + shown.w) * across,
                       (top + shown.h) * down};
    const SDL_Rect *source = texture->is_stretched ? &whole : &shown;
    if (quad->repeat_x || quad->repeat_y) {
        ntl_vec2 step = {(float)fabs(width * across), (float)fabs(height * down)};
        repeat(batch, texture, source, &box, *spot, quad, step);
    } else {
        add(batch, texture, source, &box, spot);
    }
}
