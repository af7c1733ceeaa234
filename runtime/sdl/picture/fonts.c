#include "fonts.h"

#include "base/unicode.h"
#include "sdl/canvas.h"
#include "sdl/font.h"

#include <ntl/files.h>
#include <ntl/gateway.h>

#include <SDL_ttf.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FONT_BYTES = 128 * 1024 * 1024,
    LONGEST_SIDE = 4096,
    FIRST_SIZE = 12
};

struct ntl_font_file {
    ntl_font_file *next;
    ntl_watch file;
    bool is_read;
    ntl_buffer bytes; /* which the font goes on reading */
    TTF_Font *font;
    int size;
    char name[];
};

static void forget(ntl_font_file *file)
{
    if (file->font) {
        TTF_CloseFont(file->font);
    }
    ntl_buffer_free(&file->bytes);
    file->font = NULL;
    file->is_read = false;
}

static void read_font(ntl_fonts *fonts, ntl_font_file *file)
{
    ntl_content *content = fonts->content;
    file->is_read = true;
    if (!ntl_content_watch_asset(content, file->name, &file->file)) {
        return;
    }
    const char *path = file->file.path;
    if (ntl_read_file(content->gateway, path, MOST_FONT_BYTES, &file->bytes) != NTL_OK) {
        ntl_complain(content->notices, NTL_FILE_ERROR, "%s", ntl_gateway_error(content->gateway));
        return;
    }
    fonts->has_ttf = fonts->has_ttf || TTF_Init() == 0;
    size_t size = file->bytes.size;
    SDL_RWops *stream =
        fonts->has_ttf && size ? SDL_RWFromConstMem(file->bytes.data, (int)size) : NULL;
    file->size = FIRST_SIZE;
    file->font = stream ? TTF_OpenFontRW(stream, 1, FIRST_SIZE) : NULL;
    if (!file->font) {
        ntl_complain(content->notices, NTL_DAMAGED, "cannot load the font %s: %s", path,
                     size ? SDL_GetError() : "the file is empty");
    }
}

static ntl_font_file *find_font(ntl_fonts *fonts, const char *name)
{
    ntl_font_file *file = fonts->first;
    while (file && strcmp(file->name, name) != 0) {
        file = file->next;
    }
    if (!file && (file = calloc(1, sizeof *file + strlen(name) + 1))) {
        memcpy(file->name, name, strlen(name) + 1);
        file->next = fonts->first;
        fonts->first = file;
    }
    if (file && !file->is_read) {
        read_font(fonts, file);
    }
    return file && file->font ? file : NULL;
}

static SDL_Surface *too_large(void)
{
    SDL_SetError("it would be more than %d pixels wide or high", LONGEST_SIDE);
    return NULL;
}

static SDL_Surface *render_with_file(ntl_font_file *file, const ntl_text_request *request)
{
    if (file->size != request->size && TTF_SetFontSize(file->font, request->size) != 0) {
        return NULL;
    }
    file->size = request->size;
    /* SDL2_ttf tells the size of wrapped text only by making it, so this is an estimate. */
    int width = 0;
    if (TTF_SizeUTF8(file->font, request->text, &width, NULL) != 0) {
        return NULL;
    }
    int wrap = request->wrap ? SDL_min(request->wrap, LONGEST_SIDE)
                             : (width > LONGEST_SIDE) * LONGEST_SIDE;
    int64_t lines = wrap ? width / SDL_max(wrap, request->size) : 0;
    for (const char *at = request->text; *at; at++) {
        lines += *at == '\n';
    }
    if (lines * TTF_FontLineSkip(file->font) > LONGEST_SIDE) {
        return too_large();
    }
    static const int ALIGNS[] = {TTF_WRAPPED_ALIGN_LEFT, TTF_WRAPPED_ALIGN_CENTER,
                                 TTF_WRAPPED_ALIGN_RIGHT};
    TTF_SetFontWrappedAlign(file->font, ALIGNS[request->align]);
    SDL_Color white = {255, 255, 255, 255};
    return TTF_RenderUTF8_Blended_Wrapped(file->font, request->text, white, (Uint32)wrap);
}

static SDL_Surface *render_built_in(const ntl_text_request *request, int scale)
{
    const ntl_text_style style = {.align = request->align,
                                  .wrap = (float)request->wrap / (float)scale};
    ntl_vec2 size = ntl_measure_text(&style, request->text);
    if (size.x > LONGEST_SIDE || size.y > LONGEST_SIDE) {
        return too_large();
    }
    /* On both sides, for an accent that is wider than its letter. */
    int width = (int)size.x + 2 * NTL_ACCENT_OVERHANG;
    int height = (int)size.y + NTL_ACCENT_HEADROOM;
    SDL_Surface *pixels =
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_ARGB8888);
    SDL_Renderer *renderer = pixels ? SDL_CreateSoftwareRenderer(pixels) : NULL;
    if (!renderer) {
        SDL_FreeSurface(pixels);
        return NULL;
    }
    ntl_canvas canvas = {.renderer = renderer, .width = width, .height = height};
    ntl_vec2 start = {NTL_ACCENT_OVERHANG + size.x * (float)request->align / 2,
                      NTL_ACCENT_HEADROOM};
    ntl_draw_text(&canvas, start, &style, "%s", request->text);
    SDL_RenderFlush(renderer);
    SDL_DestroyRenderer(renderer);
    return pixels;
}

static void warn_of_boxes(ntl_fonts *fonts, const char *text)
{
    for (size_t left = strlen(text), size; left && !fonts->has_warned; left -= size, text += size) {
        uint32_t character;
        size = ntl_utf8_decode(text, left, &character);
        size = size ? size : 1;
        if (size > 1 && !ntl_font_has(character)) {
            fonts->has_warned = true;
            ntl_complain(fonts->content->notices, NTL_MISSING,
                         "the built-in font has no U+%04X: give the Label a Font",
                         (unsigned)character);
        }
    }
}

ntl_text_image ntl_fonts_render(ntl_fonts *fonts, const ntl_text_request *request)
{
    ntl_text_image image = {.scale = 1};
    if (!request->text[strspn(request->text, " \t\r\n")]) {
        return image;
    }
    ntl_font_file *file = request->font[0] ? find_font(fonts, request->font) : NULL;
    if (file) {
        image.pixels = render_with_file(file, request);
    } else {
        image.scale = SDL_max((request->size + NTL_FONT_LINE_HEIGHT / 2) / NTL_FONT_LINE_HEIGHT, 1);
        image.headroom = NTL_ACCENT_HEADROOM;
        image.is_built_in = true;
        image.pixels = render_built_in(request, image.scale);
    }
    if (!image.pixels) {
        ntl_complain(fonts->content->notices, NTL_FAILED, "cannot draw a Label of %u bytes: %s",
                     (unsigned)strlen(request->text), SDL_GetError());
    } else if (!request->font[0]) {
        warn_of_boxes(fonts, request->text);
    }
    return image;
}

bool ntl_fonts_refresh(ntl_fonts *fonts)
{
    bool has_changed = false;
    for (ntl_font_file *file = fonts->first; file; file = file->next) {
        if (ntl_watch_look(&file->file)) {
            ntl_notices_withdraw(fonts->content->notices, file->file.path);
            forget(file);
            has_changed = true;
        }
    }
    return has_changed;
}

void ntl_fonts_close(ntl_fonts *fonts)
{
    while (fonts->first) {
        ntl_font_file *file = fonts->first;
        fonts->first = file->next;
        forget(file);
        ntl_watch_close(&file->file);
        free(file);
    }
    if (fonts->has_ttf) {
        TTF_Quit();
    }
}
