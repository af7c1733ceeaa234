#include "images.h"

#include "base/hash.h"
#include "sdl/content.h"

#include <stdlib.h>
#include <string.h>

ntl_image *ntl_images_find(ntl_images *images, const char *name)
{
    if (images->latest && strcmp(images->latest->name, name) == 0) {
        return images->latest;
    }
    ntl_image **bucket = &images->buckets[ntl_hash_text(NTL_HASH_START, name) % NTL_IMAGE_BUCKETS];
    ntl_image *image = *bucket;
    while (image && strcmp(image->name, name) != 0) {
        image = image->next;
    }
    if (!image) {
        size_t size = strlen(name) + 1;
        image = calloc(1, sizeof *image + size);
        if (!image) {
            return NULL;
        }
        memcpy(image->name, name, size);
        image->next = *bucket;
        *bucket = image;
    }
    return images->latest = image;
}

static void measure(ntl_image *image)
{
    ntl_vec2 size = ntl_texture_size(image->texture);
    uint32_t width = (uint32_t)SDL_clamp(size.x, 1, UINT16_MAX);
    uint32_t height = (uint32_t)SDL_clamp(size.y, 1, UINT16_MAX);
    atomic_store_explicit(&image->size, width << 16 | height, memory_order_relaxed);
}

const ntl_texture *ntl_images_load(ntl_images *images, ntl_image *image, ntl_content *content)
{
    if (!image->is_loaded) {
        image->is_loaded = true;
        image->texture = ntl_content_load_asset(content, image->name);
        image->next_loaded = images->loaded;
        images->loaded = image;
        measure(image);
    }
    return image->texture;
}

void ntl_images_measure(ntl_images *images)
{
    for (ntl_image *image = images->loaded; image; image = image->next_loaded) {
        measure(image);
    }
}

void ntl_images_free(ntl_images *images)
{
    for (size_t i = 0; i < NTL_IMAGE_BUCKETS; i++) {
        while (images->buckets[i]) {
            ntl_image *image = images->buckets[i];
            images->buckets[i] = image->next;
            free(image);
        }
    }
}
