/* Laying text out in lines, and drawing them. Widths are in the font's own pixels. */

#include "base/unicode.h"
#include "canvas.h"
#include "font.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LARGEST_SCALE = 64,
    LETTER_GAP = 1,
    TAB_WIDTH = 4 * (NTL_GLYPH_WIDTH + LETTER_GAP),
    /* Most text is formatted on the stack. */
    SHORT_TEXT_BYTES = 512
};

typedef struct line {
    const char *start;
    const char *end;
    const char *next; /* NULL after the last line */
    int64_t width;
} line;

static int scale_of(const ntl_text_style *style)
{
    return SDL_clamp(style->scale, 1, LARGEST_SCALE);
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static ntl_glyph glyph_at(const char *text)
{
    size_t length = 1;
    while (length < 4 && text[length]) {
        length++;
    }
    uint32_t character;
    return ntl_font_glyph(ntl_utf8_decode(text, length, &character) ? character : 0);
}

/* How far a byte moves the pen on from `x`. The later bytes of a character do not. */
static int64_t advance(const ntl_text_style *style, const char *at, int64_t x)
{
    char byte = *at;
    if (byte == '\r' || (byte & 0xC0) == 0x80) {
        return 0;
    }
    if (byte == '\t') {
        return TAB_WIDTH - x % TAB_WIDTH;
    }
    return LETTER_GAP + (style->monospace ? NTL_GLYPH_WIDTH : glyph_at(at).width);
}

static line first_line(const ntl_text_style *style, const char *text)
{
    double room = style->wrap > 0 ? style->wrap / (float)scale_of(style) : INFINITY;
    line before_blanks = {0};
    int64_t x = 0;
    const char *at = text;
    for (; *at && *at != '\n'; at++) {
        if (is_blank(*at) && at > text && !is_blank(at[-1])) {
            before_blanks = (line){text, at, at + strspn(at, " \t"), x};
        }
        int64_t step = advance(style, at, x);
        if (step && x > 0 && !is_blank(*at) && (double)(x + step - LETTER_GAP) > room) {
            return before_blanks.start ? before_blanks : (line){text, at, at, x};
        }
        x += step;
    }
    return (line){text, at, *at ? at + 1 : NULL, x};
}

static double pixels_across(const ntl_text_style *style, const line *row)
{
    return (double)(SDL_max(row->width - LETTER_GAP, 0) * scale_of(style));
}

ntl_vec2 ntl_measure_text(const ntl_text_style *style, const char *text)
{
    const ntl_text_style plain = {0};
    style = style ? style : &plain;
    if (!text || !*text) {
        return (ntl_vec2){0};
    }
    double width = 0;
    double height = NTL_FONT_HEIGHT - NTL_FONT_LINE_HEIGHT;
    for (line row = {.next = text}; row.next; height += NTL_FONT_LINE_HEIGHT) {
        row = first_line(style, row.next);
        width = fmax(width, pixels_across(style, &row));
    }
    return (ntl_vec2){(float)width, (float)(height * scale_of(style))};
}

static void draw_row(ntl_canvas *canvas, ntl_rect_batch *ink, const char *row, int width,
                     SDL_Point start, int scale)
{
    for (int x = 0; x < width; x++) {
        int run = (int)strspn(&row[x], "#");
        if (run) {
            ntl_batch_add(canvas, ink,
                          (SDL_Rect){start.x + x * scale, start.y, run * scale, scale});
            x += run;
        }
    }
}

static void draw_glyph(ntl_canvas *canvas, ntl_rect_batch *ink, const ntl_glyph *glyph,
                       SDL_Point corner, int scale)
{
    for (int y = 0; y < NTL_FONT_HEIGHT; y++) {
        SDL_Point start = {corner.x, corner.y + y * scale};
        draw_row(canvas, ink, glyph->rows[y], glyph->width, start, scale);
    }
    int left = corner.x - (NTL_GLYPH_WIDTH - glyph->width + 1) / 2 * scale;
    for (int y = 0; glyph->mark[0] && y < NTL_MARK_HEIGHT; y++) {
        SDL_Point start = {left, corner.y + (glyph->mark_top + y) * scale};
        draw_row(canvas, ink, glyph->mark[y], NTL_GLYPH_WIDTH, start, scale);
    }
}

static void draw_line(ntl_canvas *canvas, ntl_rect_batch *ink, const ntl_text_style *style,
                      const line *row, SDL_Point corner)
{
    int scale = scale_of(style);
    int64_t x = 0;
    for (const char *at = row->start; at < row->end && corner.x + x * scale < canvas->width; at++) {
        int64_t step = advance(style, at, x);
        if (step && !is_blank(*at)) {
            ntl_glyph glyph = glyph_at(at);
            int64_t centered = x + (step - LETTER_GAP - glyph.width) / 2;
            draw_glyph(canvas, ink, &glyph, (SDL_Point){corner.x + (int)centered * scale, corner.y},
                       scale);
        }
        x += step;
    }
}

static void draw_lines(ntl_canvas *canvas, const ntl_text_style *style, const char *text,
                       ntl_vec2 position, ntl_color color)
{
    ntl_rect_batch ink = {.color = color};
    double share = style->align == NTL_ALIGN_CENTER ? 0.5 : style->align == NTL_ALIGN_RIGHT;
    int top = ntl_snap((double)position.y - canvas->camera.y);
    for (line row = {.next = text}; row.next && top < canvas->height;) {
        row = first_line(style, row.next);
        double left = (double)position.x - canvas->camera.x - share * pixels_across(style, &row);
        draw_line(canvas, &ink, style, &row, (SDL_Point){ntl_snap(left), top});
        top += NTL_FONT_LINE_HEIGHT * scale_of(style);
    }
    ntl_batch_flush(canvas, &ink);
}

ntl_vec2 ntl_draw_text(ntl_canvas *canvas, ntl_vec2 position, const ntl_text_style *style,
                       const char *format, ...)
{
    const ntl_text_style plain = {0};
    style = style ? style : &plain;
    char short_text[SHORT_TEXT_BYTES] = "";
    va_list arguments;
    va_start(arguments, format);
    int length = format ? vsnprintf(short_text, sizeof short_text, format, arguments) : 0;
    va_end(arguments);
    char *long_text = length >= SHORT_TEXT_BYTES ? malloc((size_t)length + 1) : NULL;
    if (long_text) {
        va_start(arguments, format);
        vsnprintf(long_text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    const char *text = long_text ? long_text : short_text;

    if (style->shadow.a) {
        float drop = (float)scale_of(style);
        draw_lines(canvas, style, text, (ntl_vec2){position.x + drop, position.y + drop},
                   style->shadow);
    }
    draw_lines(canvas, style, text, position, ntl_color_or(style->color, NTL_WHITE));
    ntl_vec2 size = ntl_measure_text(style, text);
    free(long_text);
    return size;
}
