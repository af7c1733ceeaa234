/* Textures by name: loaded once, counted, and loaded again when their files change.
 *
 * Thread: the app's. Ownership: each load or create counts one use, and each unload one less. The
 * app frees what is left at its end. */
#ifndef NTL_SDL_CONTENT_H
#define NTL_SDL_CONTENT_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ntl_content ntl_content;
typedef struct ntl_texture ntl_texture;

/* The alpha is not multiplied into the rest, and 255 is opaque. */
typedef struct ntl_color {
    uint8_t r, g, b, a;
} ntl_color;

/* The texture of that name, from the app's folder unless it is there already: PNG, XPM, SVG or
 * whatever else SDL_image reads. A missing or broken file is logged, and shows as a magenta
 * checkerboard until it is mended. NULL, which draws nothing, only if `name` is or memory runs out.
 */
NTL_API ntl_texture *ntl_content_load(ntl_content *content, const char *name);

/* Makes a texture from a copy of the pixels, row by row from the top. One that already has the name
 * takes the new pixels. Logs why and returns NULL if the size is unfit or memory runs out. */
NTL_API ntl_texture *ntl_content_create(ntl_content *content, const char *name, int32_t width,
                                        int32_t height, const ntl_color *pixels);

/* Gives a texture new pixels of its own size, cheaply enough for every picture. What has been drawn
 * with it stays. Fails with NTL_INVALID for NULL, or NTL_NO_MEMORY. */
NTL_API ntl_status ntl_texture_update(ntl_texture *texture, const ntl_color *pixels);

/* Frees the texture if this was its last use. NULL is ignored. */
NTL_API void ntl_content_unload(ntl_content *content, ntl_texture *texture);

/* The texture of that name if it is loaded, or NULL. Counts no use. */
NTL_API ntl_texture *ntl_content_find(const ntl_content *content, const char *name);

/* In pixels; it may change with the file. Zero for NULL. */
NTL_API ntl_vec2 ntl_texture_size(const ntl_texture *texture);

/* Whether it shows the checkerboard. False for NULL. */
NTL_API bool ntl_texture_is_placeholder(const ntl_texture *texture);

#ifdef __cplusplus
}
#endif

#endif
