/* The built-in font. Notices must show when a game has no files, and SDL2_ttf brings no font. */
#ifndef NTL_SDL_FONT_H
#define NTL_SDL_FONT_H

#include <ntl/sdl/draw.h>

enum {
    NTL_GLYPH_WIDTH = 5,
    NTL_MARK_HEIGHT = 2,
    /* How far an accent may reach above a line, and beside its letter. */
    NTL_ACCENT_HEADROOM = 3,
    NTL_ACCENT_OVERHANG = 2
};

/* Each row is `width` characters, of which '#' is ink. */
typedef struct ntl_glyph {
    const char *rows[NTL_FONT_HEIGHT];
    int width;
    const char *mark[NTL_MARK_HEIGHT]; /* NULL, or rows of NTL_GLYPH_WIDTH across its middle */
    int mark_top;
} ntl_glyph;

/* A box for any byte that is not printable ASCII. */
ntl_glyph ntl_ascii_glyph(unsigned char character);

/* Of a code point. A box for one that the font lacks. */
ntl_glyph ntl_font_glyph(uint32_t character);
bool ntl_font_has(uint32_t character);

#endif
