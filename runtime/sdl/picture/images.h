/* The images that components name. The worker finds them by name and culls by their sizes, and the
 * app's thread loads them. */
#ifndef NTL_SDL_PICTURE_IMAGES_H
#define NTL_SDL_PICTURE_IMAGES_H

#include <ntl/sdl/content.h>

#include <stdatomic.h>

typedef struct ntl_image {
    struct ntl_image *next;        /* the worker's, in its bucket */
    struct ntl_image *next_loaded; /* the app's thread's, as are the next two */
    ntl_texture *texture;
    bool is_loaded;
    _Atomic uint32_t size; /* the width in the upper half; zero until it is loaded */
    char name[];
} ntl_image;

enum {
    NTL_IMAGE_BUCKETS = 512
};

/* All zero is an empty one. */
typedef struct ntl_images {
    ntl_image *buckets[NTL_IMAGE_BUCKETS];
    ntl_image *latest;
    ntl_image *loaded;
} ntl_images;

/* The worker. It lasts as long as `images`. NULL without memory. */
ntl_image *ntl_images_find(ntl_images *images, const char *name);

/* The app's thread. The first loads it if need be, and the second notes sizes that have changed. */
const ntl_texture *ntl_images_load(ntl_images *images, ntl_image *image, ntl_content *content);
void ntl_images_measure(ntl_images *images);

/* Once the worker is done with them. The textures are left to the content. */
void ntl_images_free(ntl_images *images);

#endif
