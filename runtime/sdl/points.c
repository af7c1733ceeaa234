/* Dots in bulk. A renderer's call for each would cost more than the dot, so they are plotted on a
 * sheet in memory, which is then drawn as one texture. */

#include "canvas.h"

enum {
    LARGEST_DOT = 16,
    /* Coverage and fading are in 256ths. */
    WHOLE = 256
};

static const uint32_t OPAQUE = 0xFF000000;
static const uint32_t RED_AND_BLUE = 0x00FF00FF;
static const uint32_t GREEN = 0x0000FF00;

typedef struct dot {
    int size;
    uint32_t coverage[LARGEST_DOT][LARGEST_DOT];
} dot;

static void shape_dot(dot *shape, const ntl_points *points)
{
    int size = SDL_clamp(points->size, 1, LARGEST_DOT);
    shape->size = size;
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            double inside = (size + 1 - hypot(2 * x + 1 - size, 2 * y + 1 - size)) / 2;
            shape->coverage[y][x] =
                points->round ? (uint32_t)(SDL_clamp(inside, 0, 1) * WHOLE) : WHOLE;
        }
    }
}

static uint32_t dimmed(uint32_t rgb, uint32_t share)
{
    return ((rgb & RED_AND_BLUE) * share >> 8 & RED_AND_BLUE) |
           ((rgb & GREEN) * share >> 8 & GREEN);
}

/* Adds three channels at once. A carry out of one becomes all ones in it. */
static uint32_t lit(uint32_t pixel, uint32_t rgb, uint32_t alpha)
{
    uint32_t light = dimmed(rgb, alpha + (alpha >> 7));
    uint32_t outer = (pixel & RED_AND_BLUE) + (light & RED_AND_BLUE);
    uint32_t middle = (pixel & GREEN) + (light & GREEN);
    uint32_t carries = (outer & 0x01000100) | (middle & 0x00010000);
    return OPAQUE | (outer & RED_AND_BLUE) | (middle & GREEN) | (carries - (carries >> 8));
}

static uint32_t painted(uint32_t pixel, uint32_t rgb, uint32_t alpha)
{
    uint32_t below = (pixel >> 24) * (255 - alpha) / 255;
    if (!below) {
        return alpha << 24 | rgb;
    }
    uint32_t share = alpha * WHOLE / (alpha + below);
    return (alpha + below) << 24 | (dimmed(rgb, share) + dimmed(pixel, WHOLE - share));
}

static uint32_t blended(ntl_blend blend, uint32_t pixel, uint32_t rgb, uint32_t alpha)
{
    return blend == NTL_BLEND_ADD ? lit(pixel, rgb, alpha) : painted(pixel, rgb, alpha);
}

static void plot(const ntl_canvas *canvas, uint32_t *pixels, const ntl_points *points)
{
    dot shape;
    shape_dot(&shape, points);
    const int size = shape.size;
    const int width = canvas->width;
    const int height = canvas->height;
    const ntl_blend blend = canvas->blend;
    /* Moved by a whole dot, all that shows is positive, where a cast rounds down. */
    const float shift = (float)size - (float)(size - 1) / 2;
    const ntl_vec2 offset = {shift - canvas->camera.x, shift - canvas->camera.y};
    const ntl_vec2 limit = {(float)(width + size), (float)(height + size)};

    const ntl_color uniform = ntl_color_or(points->color, NTL_WHITE);
    const char *colors = (const char *)(points->colors ? points->colors : &uniform);
    const char *positions = (const char *)points->positions;
    size_t color_stride = points->color_stride ? points->color_stride : sizeof(ntl_color);
    color_stride = points->colors ? color_stride : 0;
    size_t position_stride = points->position_stride ? points->position_stride : sizeof(ntl_vec2);

    for (size_t i = 0, count = points->count; i < count; i++) {
        ntl_vec2 place;
        memcpy(&place, positions + i * position_stride, sizeof place);
        place = (ntl_vec2){place.x + offset.x, place.y + offset.y};
        if (!(place.x >= 1 && place.x < limit.x && place.y >= 1 && place.y < limit.y)) {
            continue;
        }
        ntl_color color;
        memcpy(&color, colors + i * color_stride, sizeof color);
        uint32_t rgb = (uint32_t)(color.r << 16 | color.g << 8 | color.b);
        int left = (int)place.x - size;
        int top = (int)place.y - size;
        if (size == 1) {
            uint32_t *pixel = &pixels[top * width + left];
            *pixel = blended(blend, *pixel, rgb, color.a);
            continue;
        }
        for (int y = SDL_max(top, 0); y < SDL_min(top + size, height); y++) {
            for (int x = SDL_max(left, 0); x < SDL_min(left + size, width); x++) {
                uint32_t *pixel = &pixels[y * width + x];
                uint32_t alpha = color.a * shape.coverage[y - top][x - left] / WHOLE;
                *pixel = blended(blend, *pixel, rgb, alpha);
            }
        }
    }
}

/* Light loses its brightness, and paint its opacity. */
static void fade(uint32_t *pixels, size_t count, ntl_blend blend, uint32_t share)
{
    if (!share) {
        memset(pixels, 0, count * sizeof *pixels);
    } else if (blend == NTL_BLEND_ADD) {
        for (size_t i = 0; i < count; i++) {
            pixels[i] = OPAQUE | dimmed(pixels[i], share);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            pixels[i] = ((pixels[i] >> 8 & 0xFF0000) * share & OPAQUE) | (pixels[i] & ~OPAQUE);
        }
    }
}

static bool prepare(const ntl_canvas *canvas, ntl_sheet *sheet, float afterglow)
{
    size_t count = (size_t)canvas->width * (size_t)canvas->height;
    if (!sheet->pixels) {
        sheet->pixels = calloc(count, sizeof *sheet->pixels);
    }
    if (!sheet->texture) {
        sheet->texture =
            SDL_CreateTexture(canvas->renderer, SDL_PIXELFORMAT_ARGB8888,
                              SDL_TEXTUREACCESS_STREAMING, canvas->width, canvas->height);
    }
    if (!sheet->pixels || !sheet->texture) {
        return false;
    }
    bool continues = sheet->picture + 1 == canvas->picture && sheet->blend == canvas->blend;
    fade(sheet->pixels, count, canvas->blend,
         continues ? (uint32_t)fminf(afterglow * WHOLE, WHOLE - 1) : 0);
    sheet->picture = canvas->picture;
    sheet->blend = canvas->blend;
    return true;
}

void ntl_draw_points(ntl_canvas *canvas, const ntl_points *points)
{
    if (!points || (points->count && !points->positions)) {
        return;
    }
    bool lingers = points->afterglow > 0 && canvas->afterglow_count < NTL_AFTERGLOW_SHEETS;
    ntl_sheet *sheet =
        lingers ? &canvas->afterglow_sheets[canvas->afterglow_count++] : &canvas->plain_sheet;
    if ((!lingers && !points->count) || !prepare(canvas, sheet, lingers ? points->afterglow : 0)) {
        return;
    }
    plot(canvas, sheet->pixels, points);
    SDL_UpdateTexture(sheet->texture, NULL, sheet->pixels,
                      canvas->width * (int)sizeof *sheet->pixels);
    SDL_SetTextureBlendMode(sheet->texture, canvas->blend == NTL_BLEND_ADD ? SDL_BLENDMODE_ADD
                                                                           : SDL_BLENDMODE_BLEND);
    SDL_RenderCopy(canvas->renderer, sheet->texture, NULL, NULL);
}
