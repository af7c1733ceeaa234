/* Text as a white image: from a font file through SDL2_ttf, or in the built-in font. */
#ifndef NTL_SDL_PICTURE_FONTS_H
#define NTL_SDL_PICTURE_FONTS_H

#include "sdl/content.h"

typedef struct ntl_font_file ntl_font_file;

/* Start from zero and `content`. */
typedef struct ntl_fonts {
    ntl_content *content;
    ntl_font_file *first;
    bool has_ttf;
    bool has_warned; /* of a character that the built-in font lacks */
} ntl_fonts;

typedef struct ntl_text_request {
    const char *text;
    const char *font; /* an asset's name; empty, missing or broken is the built-in font */
    int size, wrap;
    ntl_align align;
} ntl_text_request;

typedef struct ntl_text_image {
    SDL_Surface *pixels; /* the caller's */
    int scale;           /* at which to draw it */
    int headroom;        /* rows above the text's top, for the accents of capitals */
    bool is_built_in;
} ntl_text_image;

/* Without pixels if there is nothing to see, or after a failure, which it logs. */
ntl_text_image ntl_fonts_render(ntl_fonts *fonts, const ntl_text_request *request);

/* Returns whether a file has changed. It is read again at its next use. */
bool ntl_fonts_refresh(ntl_fonts *fonts);

void ntl_fonts_close(ntl_fonts *fonts);

#endif
