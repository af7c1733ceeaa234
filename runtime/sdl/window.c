#include "window.h"

#include <ntl/files.h>

#include <SDL_image.h>

static bool refuse(ntl_notices *notices, const char *what)
{
    ntl_complain(notices, NTL_FAILED, "cannot %s: %s", what, SDL_GetError());
    return false;
}

/* The largest that leaves a tenth of the display for its panels and the window's frame. */
static int natural_scale(const ntl_window *window)
{
    SDL_Rect display;
    if (window->headless || SDL_GetDisplayUsableBounds(0, &display) != 0) {
        return 1;
    }
    int scale = SDL_min(display.w * 9 / 10 / window->width, display.h * 9 / 10 / window->height);
    return SDL_max(scale, 1);
}

static bool start_driver(void)
{
    bool had_events = SDL_WasInit(SDL_INIT_EVENTS);
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) == 0) {
        return true;
    }
    /* Some releases of SDL leave running the events that they started for the video. */
    if (!had_events && SDL_WasInit(SDL_INIT_EVENTS)) {
        SDL_QuitSubSystem(SDL_INIT_EVENTS);
    }
    return false;
}

static bool start_video(ntl_window *window, const ntl_app_desc *desc, ntl_notices *notices)
{
    SDL_SetMainReady();
    const char *wanted = SDL_GetHint("SDL_VIDEODRIVER");
    bool is_named = wanted && *wanted;
    window->has_video = start_driver();
    /* Not every SDL falls back by itself to a driver that needs no display. */
    if (!window->has_video && !is_named) {
        /* The older ones offer this driver only to that variable. */
        SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
        window->has_video = start_driver();
        SDL_setenv("SDL_VIDEODRIVER", "", 1);
    }
    if (!window->has_video) {
        return refuse(notices, "start the video driver");
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    window->headless = strcmp(driver, "dummy") == 0 || strcmp(driver, "offscreen") == 0;
    /* The game would run unseen for ever. */
    if (window->headless && !desc->frames && !is_named) {
        ntl_complain(notices, NTL_FAILED,
                     "cannot open a window: there is no display; --frames N runs without one");
        return false;
    }
    /* The kit takes keys, not text, and an input method would swallow some. */
    SDL_StopTextInput();
    return true;
}

static bool make_picture(ntl_window *window, ntl_notices *notices)
{
    window->picture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888,
                                        SDL_TEXTUREACCESS_TARGET, window->width, window->height);
    return window->picture || refuse(notices, "make a picture of that size");
}

bool ntl_window_open(ntl_window *window, const ntl_app_desc *desc, ntl_notices *notices)
{
    *window = (ntl_window){.width = desc->width, .height = desc->height};
    if (!start_video(window, desc, notices)) {
        return false;
    }
    int scale = desc->scale ? desc->scale : natural_scale(window);
    Uint32 flags = SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                   (desc->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    window->handle = SDL_CreateWindow(desc->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                      desc->width * scale, desc->height * scale, flags);
    if (!window->handle) {
        return refuse(notices, "open a window");
    }
    Uint32 kind = window->headless ? SDL_RENDERER_SOFTWARE : SDL_RENDERER_PRESENTVSYNC;
    window->renderer = SDL_CreateRenderer(window->handle, -1, kind | SDL_RENDERER_TARGETTEXTURE);
    if (!window->renderer) {
        return refuse(notices, "make a renderer");
    }
    if (!make_picture(window, notices)) {
        return false;
    }
    ntl_window_clear(window, desc->background);
    return true;
}

bool ntl_window_restore(ntl_window *window, ntl_notices *notices)
{
    SDL_SetRenderTarget(window->renderer, NULL);
    SDL_DestroyTexture(window->picture);
    return make_picture(window, notices);
}

bool ntl_window_resize(ntl_window *window, const ntl_app_desc *desc, ntl_notices *notices)
{
    window->width = desc->width;
    window->height = desc->height;
    if (!(SDL_GetWindowFlags(window->handle) & (SDL_WINDOW_FULLSCREEN | SDL_WINDOW_MAXIMIZED))) {
        int scale = desc->scale ? desc->scale : natural_scale(window);
        SDL_SetRenderTarget(window->renderer, NULL);
        SDL_SetWindowSize(window->handle, desc->width * scale, desc->height * scale);
        SDL_SetWindowPosition(window->handle, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
    }
    return ntl_window_restore(window, notices);
}

void ntl_window_close(ntl_window *window)
{
    if (window->renderer) {
        /* SDL would leave the target after it has freed its queue, and leak what that queues. */
        SDL_SetRenderTarget(window->renderer, NULL);
        SDL_DestroyRenderer(window->renderer);
    }
    if (window->handle) {
        SDL_DestroyWindow(window->handle);
    }
    if (window->has_video) {
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    }
    /* The game may have started other parts of SDL, such as sound. */
    if (!SDL_WasInit(SDL_INIT_EVERYTHING)) {
        SDL_Quit();
    }
}

void ntl_window_clear(ntl_window *window, ntl_color color)
{
    SDL_SetRenderTarget(window->renderer, window->picture);
    SDL_SetRenderDrawColor(window->renderer, color.r, color.g, color.b, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(window->renderer);
}

/* Where the picture goes among so many pixels. A window that is too small always gets a fraction.
 */
static SDL_Rect place_picture(const ntl_window *window, int width, int height)
{
    double scale = SDL_min((double)width / window->width, (double)height / window->height);
    scale = scale >= 1 && !window->is_fitted ? SDL_floor(scale) : scale;
    int scaled_width = SDL_max((int)(window->width * scale), 1);
    int scaled_height = SDL_max((int)(window->height * scale), 1);
    return (SDL_Rect){(width - scaled_width) / 2, (height - scaled_height) / 2, scaled_width,
                      scaled_height};
}

void ntl_window_present(ntl_window *window)
{
    SDL_Renderer *renderer = window->renderer;
    SDL_SetRenderTarget(renderer, NULL);
    if (window->headless) {
        return;
    }
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(renderer, &width, &height);
    SDL_Rect place = place_picture(window, width, height);
    bool filters = place.w < window->width || (window->is_smooth && place.w % window->width);
    SDL_SetTextureScaleMode(window->picture, filters ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer);
    SDL_RenderCopy(renderer, window->picture, NULL, &place);
    SDL_RenderPresent(renderer);
}

void ntl_window_set_fullscreen(ntl_window *window, bool fullscreen)
{
    SDL_SetWindowFullscreen(window->handle, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void ntl_window_toggle_fullscreen(ntl_window *window)
{
    bool is_fullscreen = SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
    ntl_window_set_fullscreen(window, !is_fullscreen);
}

ntl_vec2 ntl_window_to_picture(const ntl_window *window, int x, int y)
{
    /* On a dense display the mouse counts in larger units than pixels. */
    SDL_Point units = {0};
    SDL_Point pixels = {0};
    SDL_GetWindowSize(window->handle, &units.x, &units.y);
    SDL_GetRendererOutputSize(window->renderer, &pixels.x, &pixels.y);
    SDL_Rect place = place_picture(window, pixels.x, pixels.y);
    double density = (double)pixels.x / SDL_max(units.x, 1);
    return (ntl_vec2){(float)((x * density - place.x) * window->width / place.w),
                      (float)((y * density - place.y) * window->height / place.h)};
}

static SDL_Surface *read_picture(ntl_window *window)
{
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, window->width, window->height, 24, SDL_PIXELFORMAT_RGB24);
    if (!surface) {
        return NULL;
    }
    SDL_Texture *target = SDL_GetRenderTarget(window->renderer);
    SDL_SetRenderTarget(window->renderer, window->picture);
    if (SDL_RenderReadPixels(window->renderer, NULL, SDL_PIXELFORMAT_RGB24, surface->pixels,
                             surface->pitch) != 0) {
        SDL_FreeSurface(surface);
        surface = NULL;
    }
    SDL_SetRenderTarget(window->renderer, target);
    return surface;
}

ntl_status ntl_window_screenshot(ntl_window *window, const char *path, ntl_gateway *gateway,
                                 ntl_notices *notices)
{
    /* Encoded in memory, so that the file is written whole or not at all. Even noise fits. */
    int capacity = (window->width * 4 + 16) * window->height + 4096;
    void *bytes = malloc((size_t)capacity);
    SDL_RWops *stream = bytes ? SDL_RWFromMem(bytes, capacity) : NULL;
    SDL_Surface *surface = stream ? read_picture(window) : NULL;
    ntl_status status = NTL_OK;
    if (!surface || IMG_SavePNG_RW(surface, stream, 0) != 0) {
        status = ntl_complain(notices, NTL_NO_MEMORY, "cannot take a screenshot: %s",
                              bytes ? SDL_GetError() : "out of memory");
    } else if (ntl_write_file(gateway, path, bytes, (size_t)SDL_RWtell(stream)) != NTL_OK) {
        status = ntl_complain(notices, NTL_FILE_ERROR, "%s", ntl_gateway_error(gateway));
    }
    SDL_FreeSurface(surface);
    if (stream) {
        SDL_RWclose(stream);
    }
    free(bytes);
    return status;
}
