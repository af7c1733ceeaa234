/* The sound device, which calls the mixer on a thread of SDL's. */
#ifndef NTL_SDL_SOUND_DEVICE_H
#define NTL_SDL_SOUND_DEVICE_H

#include "mixer.h"

#include <ntl/sdl/app.h>

#include <SDL.h>

typedef struct ntl_sound_device {
    /* For the mixer. Call nothing of SDL_mixer's under it: the device takes that lock first. */
    SDL_mutex *lock;
    ntl_mixer mixer;
    bool was_tried;
    bool is_open;
} ntl_sound_device;

/* Tries only once. Without a device it opens one that makes no sound, so that files are still
 * checked, and returns false only if that fails too. */
bool ntl_sound_device_open(ntl_sound_device *device, ntl_app *app);

/* The mixer is not called again, and SDL_mixer's files can still be freed. */
void ntl_sound_device_stop(ntl_sound_device *device);
void ntl_sound_device_close(ntl_sound_device *device);

#endif
