/* The maps of std/tilemap.ntl in an app. It is there if ntl::tilemap was built. */
#ifndef NTL_SDL_TILEMAP_H
#define NTL_SDL_TILEMAP_H

#include <ntl/sdl/app.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any thread. For a descriptor's `parts`, after ntl_draw_part. It finds maps in the game's folder
 * and its mods', draws them, and has each read again when its files change. It does nothing for a
 * game that does not include std/tilemap.ntl. */
NTL_API const ntl_app_part *ntl_tilemap_part(void);

#ifdef __cplusplus
}
#endif

#endif
