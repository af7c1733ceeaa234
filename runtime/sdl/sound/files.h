/* Sound files by name. Each is read at its first use and when it changes, and kept to the end. */
#ifndef NTL_SDL_SOUND_FILES_H
#define NTL_SDL_SOUND_FILES_H

#include "../watch.h"

#include <ntl/files.h>
#include <ntl/sdl/app.h>

#include <SDL_mixer.h>

enum {
    NTL_SOUND_BUCKETS = 256
};

typedef struct ntl_sound_file {
    struct ntl_sound_file *next;
    ntl_watch watch;
    bool is_music;
    double seconds; /* infinite if the format does not tell */

    /* A sound is decoded whole, in the device's format. */
    Mix_Chunk *chunk;
    const int16_t *samples;
    uint32_t frames;

    /* Music is decoded from its bytes as it plays. */
    Mix_Music *music;
    ntl_buffer bytes;
    SDL_RWops *stream; /* ours, since SDL_mixer does not close it after every failure */

    char name[];
} ntl_sound_file;

typedef struct ntl_sound_files {
    ntl_sound_file *buckets[NTL_SOUND_BUCKETS];
    size_t count;
    bool is_full;
} ntl_sound_files;

/* NULL for one that cannot be played, which is logged the first time. The device must be open. */
const ntl_sound_file *ntl_sound_files_find(ntl_sound_files *files, ntl_app *app, const char *name,
                                           bool is_music);

/* Reads again those that have changed, each after `release` has stopped all that plays it. */
void ntl_sound_files_refresh(ntl_sound_files *files, ntl_app *app,
                             void (*release)(void *user, const ntl_sound_file *file), void *user);

void ntl_sound_files_close(ntl_sound_files *files);

#endif
