#include "content.h"

#include <ntl/files.h>
#include <ntl/gateway.h>

#include <SDL_image.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_IMAGE_BYTES = 256 * 1024 * 1024,
    LONGEST_SIDE = 16384,
    PLACEHOLDER_SIDE = 16,
    PLACEHOLDER_SQUARE = 4
};

static size_t bucket_of(const char *name)
{
    size_t hash = 0;
    for (; *name; name++) {
        hash = hash * 31 + (unsigned char)*name;
    }
    return hash % NTL_TEXTURE_BUCKETS;
}

ntl_texture *ntl_content_find(const ntl_content *content, const char *name)
{
    ntl_texture *texture = name ? content->buckets[bucket_of(name)] : NULL;
    while (texture && strcmp(texture->name, name) != 0) {
        texture = texture->next;
    }
    return texture;
}

/* Counts a use of the texture, which has no image yet if it is new. */
static ntl_texture *use(ntl_content *content, const char *name)
{
    ntl_texture *texture = ntl_content_find(content, name);
    if (!texture) {
        size_t size = strlen(name) + 1;
        texture = calloc(1, sizeof *texture + size);
        if (!texture) {
            ntl_complain(content->notices, NTL_NO_MEMORY, "out of memory for %s", name);
            return NULL;
        }
        memcpy(texture->name, name, size);
        texture->next = content->buckets[bucket_of(name)];
        content->buckets[bucket_of(name)] = texture;
    }
    texture->uses++;
    return texture;
}

static void release(ntl_texture *texture)
{
    if (texture->handle) {
        SDL_DestroyTexture(texture->handle);
    }
    SDL_FreeSurface(texture->pixels);
    ntl_watch_close(&texture->file);
    free(texture);
}

/* Frees `surface`, which may be NULL. After a failure the old image stays, and SDL knows why. */
static bool adopt(ntl_content *content, ntl_texture *texture, SDL_Surface *surface)
{
    /* One format for all, so that colour keys become alpha and every texture can fade. */
    SDL_Surface *converted =
        surface ? SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_ARGB8888, 0) : NULL;
    SDL_Texture *handle =
        converted ? SDL_CreateTextureFromSurface(content->renderer, converted) : NULL;
    if (handle) {
        if (texture->handle) {
            SDL_DestroyTexture(texture->handle);
        }
        SDL_FreeSurface(texture->pixels);
        texture->handle = handle;
        texture->pixels = converted;
        texture->width = converted->w;
        texture->height = converted->h;
        texture->is_placeholder = false;
    } else {
        SDL_FreeSurface(converted);
    }
    SDL_FreeSurface(surface);
    return handle != NULL;
}

static SDL_Surface *surface_over(const ntl_color *pixels, int width, int height)
{
    return SDL_CreateRGBSurfaceWithFormatFrom((void *)pixels, width, height, 32,
                                              width * (int)sizeof *pixels, SDL_PIXELFORMAT_RGBA32);
}

static void show_placeholder(ntl_content *content, ntl_texture *texture)
{
    ntl_color pixels[PLACEHOLDER_SIDE * PLACEHOLDER_SIDE];
    for (int i = 0; i < PLACEHOLDER_SIDE * PLACEHOLDER_SIDE; i++) {
        int square =
            i % PLACEHOLDER_SIDE / PLACEHOLDER_SQUARE + i / PLACEHOLDER_SIDE / PLACEHOLDER_SQUARE;
        pixels[i] = ntl_rgb(square % 2 ? 0x200020 : 0xFF00FF);
    }
    adopt(content, texture, surface_over(pixels, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE));
    texture->is_placeholder = true;
}

bool ntl_content_watch_asset(ntl_content *content, const char *name, ntl_watch *watch)
{
    const char *refusal = NULL;
    char *path = ntl_find_asset(&content->folders, name, &refusal);
    ntl_watch found;
    bool is_found = path && ntl_watch_open(&found, NULL, path);
    if (is_found) {
        ntl_watch_close(watch);
        *watch = found;
    } else {
        ntl_complain(content->notices, NTL_FILE_ERROR, "'%s' %s", name,
                     path ? "cannot be watched: out of memory" : refusal);
    }
    free(path);
    return is_found;
}

static bool read_image(ntl_content *content, ntl_texture *texture)
{
    if (texture->is_asset && !ntl_content_watch_asset(content, texture->name, &texture->file)) {
        return false;
    }
    const char *path = texture->file.path;
    ntl_buffer file;
    if (ntl_read_file(content->gateway, path, MOST_IMAGE_BYTES, &file) != NTL_OK) {
        ntl_complain(content->notices, NTL_FILE_ERROR, "%s", ntl_gateway_error(content->gateway));
        return false;
    }
    /* Only TGA cannot be told by its first bytes. */
    const char *extension = strrchr(path, '.');
    SDL_RWops *stream = file.size ? SDL_RWFromConstMem(file.data, (int)file.size) : NULL;
    bool loaded = stream && adopt(content, texture,
                                  IMG_LoadTyped_RW(stream, 1, extension ? extension + 1 : NULL));
    if (!loaded) {
        ntl_complain(content->notices, NTL_DAMAGED, "cannot load the image %s: %s", path,
                     file.size ? SDL_GetError() : "the file is empty");
    }
    ntl_buffer_free(&file);
    return loaded;
}

ntl_texture *ntl_content_load(ntl_content *content, const char *name)
{
    ntl_texture *texture = name ? use(content, name) : NULL;
    if (!texture || texture->uses > 1) {
        return texture;
    }
    if (!ntl_watch_open(&texture->file, content->folders.game, name)) {
        ntl_complain(content->notices, NTL_NO_MEMORY, "out of memory for %s", name);
        ntl_content_unload(content, texture);
        return NULL;
    }
    if (!read_image(content, texture)) {
        show_placeholder(content, texture);
    }
    return texture;
}

ntl_texture *ntl_content_load_asset(ntl_content *content, const char *name)
{
    ntl_texture *texture = use(content, name);
    if (texture && texture->uses == 1) {
        texture->is_asset = true;
        if (!*name || !read_image(content, texture)) {
            show_placeholder(content, texture);
        }
    }
    return texture;
}

ntl_texture *ntl_content_create(ntl_content *content, const char *name, int32_t width,
                                int32_t height, const ntl_color *pixels)
{
    if (!name || !pixels || width < 1 || height < 1 || width > LONGEST_SIDE ||
        height > LONGEST_SIDE) {
        ntl_complain(content->notices, NTL_INVALID,
                     "a texture needs a name, pixels, and sides of 1 to %d", LONGEST_SIDE);
        return NULL;
    }
    ntl_texture *texture = use(content, name);
    if (!texture) {
        return NULL;
    }
    if (!adopt(content, texture, surface_over(pixels, width, height))) {
        ntl_complain(content->notices, NTL_NO_MEMORY, "cannot make the texture %s: %s", name,
                     SDL_GetError());
        ntl_content_unload(content, texture);
        return NULL;
    }
    ntl_watch_close(&texture->file);
    return texture;
}

ntl_status ntl_texture_update(ntl_texture *texture, const ntl_color *pixels)
{
    Uint32 format;
    if (!texture || !pixels || SDL_QueryTexture(texture->handle, &format, NULL, NULL, NULL) != 0) {
        return NTL_INVALID;
    }
    SDL_Surface *given = surface_over(pixels, texture->width, texture->height);
    SDL_Surface *converted = given ? SDL_ConvertSurfaceFormat(given, format, 0) : NULL;
    bool updated = converted && SDL_UpdateTexture(texture->handle, NULL, converted->pixels,
                                                  converted->pitch) == 0;
    SDL_FreeSurface(updated ? texture->pixels : converted);
    texture->pixels = updated ? converted : texture->pixels;
    SDL_FreeSurface(given);
    return updated ? NTL_OK : NTL_NO_MEMORY;
}

void ntl_content_unload(ntl_content *content, ntl_texture *texture)
{
    if (!texture || --texture->uses > 0) {
        return;
    }
    ntl_texture **link = &content->buckets[bucket_of(texture->name)];
    while (*link != texture) {
        link = &(*link)->next;
    }
    *link = texture->next;
    release(texture);
}

void ntl_content_refresh(ntl_content *content)
{
    for (size_t i = 0; i < NTL_TEXTURE_BUCKETS; i++) {
        for (ntl_texture *texture = content->buckets[i]; texture; texture = texture->next) {
            if (!ntl_watch_look(&texture->file)) {
                continue;
            }
            ntl_notices_withdraw(content->notices, texture->file.path);
            if (!read_image(content, texture)) {
                show_placeholder(content, texture);
            }
        }
    }
}

void ntl_content_restore(ntl_content *content)
{
    for (size_t i = 0; i < NTL_TEXTURE_BUCKETS; i++) {
        for (ntl_texture *texture = content->buckets[i]; texture; texture = texture->next) {
            if (!texture->pixels) {
                continue;
            }
            if (texture->handle) {
                SDL_DestroyTexture(texture->handle);
            }
            texture->handle = SDL_CreateTextureFromSurface(content->renderer, texture->pixels);
            if (!texture->handle) {
                ntl_complain(content->notices, NTL_NO_MEMORY, "cannot make the texture %s: %s",
                             texture->name, SDL_GetError());
            }
        }
    }
}

void ntl_content_close(ntl_content *content)
{
    for (size_t i = 0; i < NTL_TEXTURE_BUCKETS; i++) {
        while (content->buckets[i]) {
            ntl_texture *texture = content->buckets[i];
            content->buckets[i] = texture->next;
            release(texture);
        }
    }
}

ntl_vec2 ntl_texture_size(const ntl_texture *texture)
{
    return texture ? (ntl_vec2){(float)texture->width, (float)texture->height} : (ntl_vec2){0};
}

bool ntl_texture_is_placeholder(const ntl_texture *texture)
{
    return texture && texture->is_placeholder;
}
