/* The canvas's state, and what the renderer draws by itself: rectangles and textures. */

#include "canvas.h"

#include "content.h"

enum {
    FAR_AWAY = 1 << 24,
    /* The software renderer makes a whole scaled copy of what it turns or clips. */
    LARGEST_SPRITE = 8192,
    GLOW_SIDE = 256
};

static const double DEGREES_IN_A_RADIAN = 57.29577951308232;

void ntl_canvas_begin(ntl_canvas *canvas)
{
    canvas->picture++;
    canvas->afterglow_count = 0;
    ntl_canvas_reset(canvas);
}

void ntl_canvas_reset(ntl_canvas *canvas)
{
    ntl_canvas_set_camera(canvas, (ntl_vec2){0});
    ntl_canvas_set_blend(canvas, NTL_BLEND_ALPHA);
    ntl_canvas_set_clip(canvas, NULL);
}

static void drop(SDL_Texture **texture)
{
    if (*texture) {
        SDL_DestroyTexture(*texture);
        *texture = NULL;
    }
}

void ntl_canvas_drop_textures(ntl_canvas *canvas)
{
    drop(&canvas->glow);
    drop(&canvas->plain_sheet.texture);
    for (size_t i = 0; i < NTL_AFTERGLOW_SHEETS; i++) {
        drop(&canvas->afterglow_sheets[i].texture);
    }
}

void ntl_canvas_close(ntl_canvas *canvas)
{
    free(canvas->plain_sheet.pixels);
    for (size_t i = 0; i < NTL_AFTERGLOW_SHEETS; i++) {
        free(canvas->afterglow_sheets[i].pixels);
    }
}

void ntl_canvas_resize(ntl_canvas *canvas, int width, int height)
{
    ntl_canvas_drop_textures(canvas);
    ntl_canvas_close(canvas);
    *canvas = (ntl_canvas){
        .renderer = canvas->renderer, .width = width, .height = height, .picture = canvas->picture};
}

int ntl_snap(double coordinate)
{
    return coordinate > -FAR_AWAY ? (int)floor(SDL_min(coordinate, FAR_AWAY) + 0.5) : -FAR_AWAY;
}

/* The edges snap, not the size, so that rectangles which touch leave no seam. */
static SDL_Rect snap_rect(ntl_rect rect, ntl_vec2 camera)
{
    double x = (double)rect.x - camera.x;
    double y = (double)rect.y - camera.y;
    SDL_Rect snapped = {.x = ntl_snap(x), .y = ntl_snap(y)};
    snapped.w = ntl_snap(x + rect.width) - snapped.x;
    snapped.h = ntl_snap(y + rect.height) - snapped.y;
    return snapped;
}

ntl_vec2 ntl_canvas_size(const ntl_canvas *canvas)
{
    return (ntl_vec2){(float)canvas->width, (float)canvas->height};
}

void ntl_canvas_set_camera(ntl_canvas *canvas, ntl_vec2 camera)
{
    canvas->camera = camera;
}

void ntl_canvas_set_blend(ntl_canvas *canvas, ntl_blend blend)
{
    canvas->blend = blend == NTL_BLEND_ADD || blend == NTL_BLEND_MULTIPLY ? blend : NTL_BLEND_ALPHA;
}

void ntl_canvas_set_clip(ntl_canvas *canvas, const ntl_rect *clip)
{
    SDL_Rect area = clip ? snap_rect(*clip, (ntl_vec2){0}) : (SDL_Rect){0};
    /* To SDL an empty clip may mean none at all. */
    if (SDL_RectEmpty(&area)) {
        area = (SDL_Rect){-1, -1, 1, 1};
    }
    SDL_RenderSetClipRect(canvas->renderer, clip ? &area : NULL);
}

SDL_BlendMode ntl_blend_mode_of(ntl_blend blend)
{
    switch (blend) {
    case NTL_BLEND_ADD:
        return SDL_BLENDMODE_ADD;
    case NTL_BLEND_MULTIPLY:
        /* Not MUL, which brightens unless the alpha has been multiplied into the colour. */
        return SDL_BLENDMODE_MOD;
    default:
        return SDL_BLENDMODE_BLEND;
    }
}

void ntl_batch_flush(ntl_canvas *canvas, ntl_rect_batch *batch)
{
    ntl_color color = batch->color;
    if (batch->count && color.a) {
        if (canvas->blend == NTL_BLEND_MULTIPLY) {
            color = ntl_color_mix(NTL_WHITE, color, (float)color.a / 255);
            color.a = 255;
        }
        bool covers = color.a == 255 && canvas->blend == NTL_BLEND_ALPHA;
        SDL_SetRenderDrawBlendMode(canvas->renderer,
                                   covers ? SDL_BLENDMODE_NONE : ntl_blend_mode_of(canvas->blend));
        SDL_SetRenderDrawColor(canvas->renderer, color.r, color.g, color.b, color.a);
        SDL_RenderFillRects(canvas->renderer, batch->rects, batch->count);
    }
    batch->count = 0;
}

void ntl_batch_add(ntl_canvas *canvas, ntl_rect_batch *batch, SDL_Rect rect)
{
    SDL_Rect whole = {0, 0, canvas->width, canvas->height};
    if (SDL_IntersectRect(&rect, &whole, &batch->rects[batch->count]) &&
        ++batch->count == NTL_BATCH_RECTS) {
        ntl_batch_flush(canvas, batch);
    }
}

static void fill(ntl_canvas *canvas, const SDL_Rect *rects, size_t count, ntl_color color)
{
    ntl_rect_batch batch;
    batch.color = color;
    batch.count = 0;
    for (size_t i = 0; i < count; i++) {
        ntl_batch_add(canvas, &batch, rects[i]);
    }
    ntl_batch_flush(canvas, &batch);
}

void ntl_draw_rect(ntl_canvas *canvas, ntl_rect rect, ntl_color color)
{
    SDL_Rect area = snap_rect(rect, canvas->camera);
    fill(canvas, &area, 1, color);
}

void ntl_draw_rect_outline(ntl_canvas *canvas, ntl_rect rect, float thickness, ntl_color color)
{
    SDL_Rect area = snap_rect(rect, canvas->camera);
    int edge = ntl_snap(thickness);
    if (edge < 1) {
        return;
    }
    if (2 * edge >= SDL_min(area.w, area.h)) {
        fill(canvas, &area, 1, color);
        return;
    }
    const SDL_Rect sides[] = {
        {area.x, area.y, area.w, edge},
        {area.x, area.y + area.h - edge, area.w, edge},
        {area.x, area.y + edge, edge, area.h - 2 * edge},
        {area.x + area.w - edge, area.y + edge, edge, area.h - 2 * edge},
    };
    fill(canvas, sides, SDL_arraysize(sides), color);
}

void ntl_draw_gradient(ntl_canvas *canvas, ntl_rect rect, ntl_color top, ntl_color bottom)
{
    SDL_Rect area = snap_rect(rect, canvas->camera);
    int end = SDL_min(area.y + area.h, canvas->height);
    for (int y = SDL_max(area.y, 0); y < end; y++) {
        float share = (float)(y - area.y) / (float)SDL_max(area.h - 1, 1);
        fill(canvas, &(SDL_Rect){area.x, y, area.w, 1}, 1, ntl_color_mix(top, bottom, share));
    }
}

static void tint(SDL_Texture *texture, ntl_color color, SDL_BlendMode mode)
{
    SDL_SetTextureColorMod(texture, color.r, color.g, color.b);
    SDL_SetTextureAlphaMod(texture, color.a);
    SDL_SetTextureBlendMode(texture, mode);
}

/* Whether `area`, grown by `margin` on each side, is worth handing to the renderer. */
static bool is_drawable(const ntl_canvas *canvas, SDL_Rect area, int margin)
{
    return area.w > 0 && area.h > 0 && area.w <= LARGEST_SPRITE && area.h <= LARGEST_SPRITE &&
           area.x - margin < canvas->width && area.x + area.w + margin > 0 &&
           area.y - margin < canvas->height && area.y + area.h + margin > 0;
}

/* Along one axis, shrinks a sprite's place on the canvas to the part of its region that is inside
 * the texture, which SDL would stretch over all of it. Returns how far the place's start moved. */
static int trim(int *start, int *length, int region_start, int region_length, int side,
                bool flipped)
{
    double scale = (double)*length / region_length;
    int before = ntl_snap(scale * SDL_max(-region_start, 0));
    int after = ntl_snap(scale * SDL_max(region_start + region_length - side, 0));
    int moved = flipped ? after : before;
    *start += moved;
    *length -= before + after;
    return moved;
}

void ntl_draw_sprite(ntl_canvas *canvas, const ntl_texture *texture, ntl_vec2 position,
                     const ntl_sprite *sprite)
{
    const ntl_sprite plain = {0};
    sprite = sprite ? sprite : &plain;
    if (!texture || !texture->handle || !isfinite(sprite->rotation)) {
        return;
    }
    SDL_Rect whole = {0, 0, texture->width, texture->height};
    bool has_region = sprite->region.width != 0 || sprite->region.height != 0;
    SDL_Rect region = has_region ? snap_rect(sprite->region, (ntl_vec2){0}) : whole;

    double scale = sprite->scale != 0 ? sprite->scale : 1;
    bool has_size = sprite->size.x != 0 || sprite->size.y != 0;
    SDL_Rect area = {.w = ntl_snap(scale * (has_size ? sprite->size.x : (float)region.w)),
                     .h = ntl_snap(scale * (has_size ? sprite->size.y : (float)region.h))};
    SDL_FPoint pivot = {(float)area.w * (0.5F + sprite->pivot.x),
                        (float)area.h * (0.5F + sprite->pivot.y)};
    area.x = ntl_snap((double)position.x - canvas->camera.x - pivot.x);
    area.y = ntl_snap((double)position.y - canvas->camera.y - pivot.y);

    /* The region was meant for the real image, and may lie outside the placeholder. */
    SDL_Rect source = whole;
    if (has_region && !texture->is_placeholder) {
        if (!SDL_IntersectRect(&region, &whole, &source)) {
            return;
        }
        pivot.x -= (float)trim(&area.x, &area.w, region.x, region.w, whole.w, sprite->flip_x);
        pivot.y -= (float)trim(&area.y, &area.h, region.y, region.h, whole.h, sprite->flip_y);
    }

    bool turns = sprite->rotation != 0;
    int sweep = turns ? area.w + area.h + ntl_snap(2 * hypotf(pivot.x, pivot.y)) : 0;
    if (!is_drawable(canvas, area, sweep)) {
        return;
    }
    tint(texture->handle, ntl_color_or(sprite->tint, NTL_WHITE), ntl_blend_mode_of(canvas->blend));
    if (!turns && !sprite->flip_x && !sprite->flip_y) {
        SDL_RenderCopy(canvas->renderer, texture->handle, &source, &area);
        return;
    }
    int flip =
        (sprite->flip_x ? SDL_FLIP_HORIZONTAL : 0) | (sprite->flip_y ? SDL_FLIP_VERTICAL : 0);
    SDL_FRect target = {(float)area.x, (float)area.y, (float)area.w, (float)area.h};
    /* A right angle in a float is a little off, and would be resampled like any other. */
    double degrees = round(fmod(sprite->rotation * DEGREES_IN_A_RADIAN, 360) * 1000) / 1000;
    SDL_RenderCopyExF(canvas->renderer, texture->handle, &source, &target, degrees, &pivot,
                      (SDL_RendererFlip)flip);
}

static SDL_Texture *make_glow(SDL_Renderer *renderer)
{
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, GLOW_SIDE, GLOW_SIDE, 32, SDL_PIXELFORMAT_ARGB8888);
    if (!surface) {
        return NULL;
    }
    for (int y = 0; y < GLOW_SIDE; y++) {
        uint32_t *row = (uint32_t *)surface->pixels + y * surface->pitch / 4;
        for (int x = 0; x < GLOW_SIDE; x++) {
            double distance = hypot(2 * x + 1 - GLOW_SIDE, 2 * y + 1 - GLOW_SIDE) / GLOW_SIDE;
            double rest = fmax(1 - distance * distance, 0);
            double light = rest * rest / (1 + 6 * distance * distance);
            row[x] = (uint32_t)lround(255 * light) << 24 | 0xFFFFFF;
        }
    }
    SDL_Texture *texture = SDL_CreateTextureFromSurface(renderer, surface);
    SDL_FreeSurface(surface);
    return texture;
}

void ntl_draw_glow(ntl_canvas *canvas, ntl_vec2 center, float radius, ntl_color color)
{
    ntl_rect square = {center.x - radius, center.y - radius, 2 * radius, 2 * radius};
    SDL_Rect area = snap_rect(square, canvas->camera);
    if (!color.a || !is_drawable(canvas, area, 0)) {
        return;
    }
    if (!canvas->glow) {
        canvas->glow = make_glow(canvas->renderer);
    }
    if (canvas->glow) {
        tint(canvas->glow, color, SDL_BLENDMODE_ADD);
        SDL_RenderCopy(canvas->renderer, canvas->glow, NULL, &area);
    }
}
