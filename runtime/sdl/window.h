/* The window, and the picture of the logical size that is scaled into it. */
#ifndef NTL_SDL_WINDOW_H
#define NTL_SDL_WINDOW_H

#include "notices.h"

#include <ntl/sdl/app.h>

typedef struct ntl_window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *picture;
    int width, height; /* of the picture */
    bool has_video;
    bool headless;
    bool is_fitted; /* the picture is scaled by any number, and not only a whole one */
    bool is_smooth; /* and then filtered */
} ntl_window;

/* Logs why it fails. Close it either way. */
bool ntl_window_open(ntl_window *window, const ntl_app_desc *desc, ntl_notices *notices);
void ntl_window_close(ntl_window *window);

/* After a reset of the graphics device. Logs why it fails. */
bool ntl_window_restore(ntl_window *window, ntl_notices *notices);

/* Takes the descriptor's size for the picture, and a window to suit. Logs why it fails. */
bool ntl_window_resize(ntl_window *window, const ntl_app_desc *desc, ntl_notices *notices);

void ntl_window_clear(ntl_window *window, ntl_color color);
void ntl_window_present(ntl_window *window);
void ntl_window_set_fullscreen(ntl_window *window, bool fullscreen);
void ntl_window_toggle_fullscreen(ntl_window *window);

/* From the coordinates of a mouse event to the picture's. */
ntl_vec2 ntl_window_to_picture(const ntl_window *window, int x, int y);

ntl_status ntl_window_screenshot(ntl_window *window, const char *path, ntl_gateway *gateway,
                                 ntl_notices *notices);

#endif
