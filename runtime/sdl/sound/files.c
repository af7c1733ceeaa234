#include "files.h"

#include "../app.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FILES = 4096,
    MOST_FILE_BYTES = 256 * 1024 * 1024,
    /* A second takes 192 KB once it is decoded. */
    MOST_SOUND_SECONDS = 600,
    FRAME_BYTES = 2 * sizeof(int16_t)
};

static void close_bytes(ntl_sound_file *file)
{
    if (file->stream) {
        SDL_RWclose(file->stream);
    }
    file->stream = NULL;
    ntl_buffer_free(&file->bytes);
}

static void unload(ntl_sound_file *file)
{
    Mix_FreeChunk(file->chunk);
    Mix_FreeMusic(file->music);
    close_bytes(file);
    file->chunk = NULL;
    file->samples = NULL;
    file->music = NULL;
}

/* These three return NULL, or what is wrong. */
static const char *open_music(ntl_sound_file *file)
{
    file->music = Mix_LoadMUS_RW(file->stream, 0);
    if (!file->music) {
        return Mix_GetError();
    }
    double seconds = Mix_MusicDuration(file->music);
    file->seconds = seconds < 0 ? INFINITY : seconds;
    return file->seconds > 0 ? NULL : "it has no samples";
}

static const char *open_sound(ntl_sound_file *file)
{
    /* A small file can be very long, and only as music does it tell that before it is decoded. */
    bool is_long = !open_music(file) && file->seconds > MOST_SOUND_SECONDS;
    Mix_FreeMusic(file->music);
    file->music = NULL;
    if (is_long) {
        return "only music may be longer than ten minutes";
    }
    SDL_RWseek(file->stream, 0, RW_SEEK_SET);
    file->chunk = Mix_LoadWAV_RW(file->stream, 0);
    if (!file->chunk) {
        return Mix_GetError();
    }
    close_bytes(file);
    int rate = 1;
    Mix_QuerySpec(&rate, NULL, NULL);
    file->samples = (const void *)file->chunk->abuf;
    file->frames = file->chunk->alen / FRAME_BYTES;
    file->seconds = (double)file->frames / rate;
    return file->frames ? NULL : "it has no samples";
}

static const char *open_bytes(ntl_sound_file *file)
{
    if (!file->bytes.size) {
        return "the file is empty";
    }
    file->stream = SDL_RWFromConstMem(file->bytes.data, (int)file->bytes.size);
    if (!file->stream) {
        return "out of memory";
    }
    SDL_ClearError();
    return file->is_music ? open_music(file) : open_sound(file);
}

static void load(ntl_sound_file *file, ntl_app *app)
{
    const char *path = file->watch.path;
    if (ntl_read_file(app->gateway, path, MOST_FILE_BYTES, &file->bytes) != NTL_OK) {
        ntl_app_log(app, NTL_LOG_ERROR, "%s", ntl_gateway_error(app->gateway));
        return;
    }
    const char *flaw = open_bytes(file);
    if (flaw) {
        ntl_app_log(app, NTL_LOG_ERROR, "cannot load the %s %s: %s",
                    file->is_music ? "music" : "sound", path, *flaw ? flaw : "it is damaged");
        unload(file);
    }
}

static ntl_sound_file *add(ntl_sound_files *files, ntl_app *app, const char *name, bool is_music)
{
    size_t size = strlen(name) + 1;
    ntl_sound_file *file = files->count < MOST_FILES ? calloc(1, sizeof *file + size) : NULL;
    if (!file) {
        if (!files->is_full) {
            ntl_app_log(app, NTL_LOG_ERROR, "no room for %s after %u sound files", name,
                        (unsigned)files->count);
        }
        files->is_full = true;
        return NULL;
    }
    files->count++;
    memcpy(file->name, name, size);
    file->is_music = is_music;
    const char *path = ntl_app_asset(app, name);
    if (path && ntl_watch_open(&file->watch, NULL, path)) {
        load(file, app);
    } else if (path) {
        ntl_app_log(app, NTL_LOG_ERROR, "out of memory for %s", name);
    }
    return file;
}

static size_t bucket_of(const char *name)
{
    size_t hash = 0;
    for (; *name; name++) {
        hash = hash * 31 + (unsigned char)*name;
    }
    return hash % NTL_SOUND_BUCKETS;
}

const ntl_sound_file *ntl_sound_files_find(ntl_sound_files *files, ntl_app *app, const char *name,
                                           bool is_music)
{
    ntl_sound_file **link = &files->buckets[bucket_of(name)];
    while (*link && ((*link)->is_music != is_music || strcmp((*link)->name, name) != 0)) {
        link = &(*link)->next;
    }
    if (!*link) {
        *link = add(files, app, name, is_music);
    }
    return *link && ((*link)->chunk || (*link)->music) ? *link : NULL;
}

void ntl_sound_files_refresh(ntl_sound_files *files, ntl_app *app,
                             void (*release)(void *user, const ntl_sound_file *file), void *user)
{
    for (size_t i = 0; i < NTL_SOUND_BUCKETS; i++) {
        for (ntl_sound_file *file = files->buckets[i]; file; file = file->next) {
            if (ntl_watch_look(&file->watch)) {
                ntl_notices_withdraw(&app->notices, file->watch.path);
                release(user, file);
                unload(file);
                load(file, app);
            }
        }
    }
}

void ntl_sound_files_close(ntl_sound_files *files)
{
    for (size_t i = 0; i < NTL_SOUND_BUCKETS; i++) {
        while (files->buckets[i]) {
            ntl_sound_file *file = files->buckets[i];
            files->buckets[i] = file->next;
            unload(file);
            ntl_watch_close(&file->watch);
            free(file);
        }
    }
}
