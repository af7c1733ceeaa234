#ifndef NTL_SDL_CONTENT_INTERNAL_H
#define NTL_SDL_CONTENT_INTERNAL_H

#include "base/assets.h"
#include "notices.h"
#include "watch.h"

struct ntl_texture {
    ntl_texture *next; /* in its bucket */
    SDL_Texture *handle;
    SDL_Surface *pixels; /* kept because a graphics device can lose its copy */
    int width, height;
    size_t uses;
    bool is_placeholder;
    bool is_asset;
    ntl_watch file;
    char name[];
};

enum {
    NTL_TEXTURE_BUCKETS = 256
};

struct ntl_content {
    SDL_Renderer *renderer;
    ntl_gateway *gateway;
    ntl_notices *notices;
    ntl_asset_folders folders;
    ntl_texture *buckets[NTL_TEXTURE_BUCKETS];
};

/* ntl_content_load for a name that comes from the rules. An empty one gives the checkerboard. */
ntl_texture *ntl_content_load_asset(ntl_content *content, const char *name);

/* Call this before each reading of an asset, to watch the file that has its name now. If it may not
 * be read, this logs why, leaves the watch as it is and returns false. */
bool ntl_content_watch_asset(ntl_content *content, const char *name, ntl_watch *watch);

void ntl_content_close(ntl_content *content);

/* Loads again the textures whose files have changed. */
void ntl_content_refresh(ntl_content *content);

/* Makes every texture again, after a reset of the graphics device. */
void ntl_content_restore(ntl_content *content);

#endif
