#include "device.h"

#include "../app.h"

#include <SDL_mixer.h>

enum {
    WANTED_RATE = 48000,
    CHANNELS = 2,
#ifdef __EMSCRIPTEN__
    /* A page mixes between its pictures, and not on a thread. */
    BUFFER_FRAMES = 2048
#else
    BUFFER_FRAMES = 512
#endif
};

static const char DRIVER[] = "SDL_AUDIODRIVER";

static void SDLCALL mix(void *user, Uint8 *stream, int size)
{
    ntl_sound_device *device = user;
    SDL_LockMutex(device->lock);
    ntl_mixer_run(&device->mixer, (void *)stream, (size_t)size / (CHANNELS * sizeof(int16_t)));
    SDL_UnlockMutex(device->lock);
}

/* After a failure `reason` says why. */
static bool open_driver(char *reason, size_t size)
{
    bool has_driver = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (has_driver && Mix_OpenAudioDevice(WANTED_RATE, AUDIO_S16SYS, CHANNELS, BUFFER_FRAMES, NULL,
                                          SDL_AUDIO_ALLOW_FREQUENCY_CHANGE) == 0) {
        return true;
    }
    SDL_strlcpy(reason, SDL_GetError(), size);
    if (has_driver) {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    return false;
}

/* Older releases of SDL take a driver only from the variable. */
static bool open_silence(char *reason, size_t size)
{
    const char *named = SDL_getenv(DRIVER);
    char *before = SDL_strdup(named ? named : "");
    SDL_setenv(DRIVER, "dummy", 1);
    bool is_open = open_driver(reason, size);
    SDL_setenv(DRIVER, before ? before : "", 1);
    SDL_free(before);
    return is_open;
}

bool ntl_sound_device_open(ntl_sound_device *device, ntl_app *app)
{
    if (device->was_tried) {
        return device->is_open;
    }
    device->was_tried = true;
    device->lock = SDL_CreateMutex();
    if (!device->lock) {
        ntl_app_log(app, NTL_LOG_ERROR, "out of memory for sound");
        return false;
    }
    /* A game that is not seen is not heard either, unless a driver was asked for. */
    const char *named = SDL_GetHint(DRIVER);
    char reason[NTL_NOTICE_BYTES];
    if (!app->window.headless || (named && *named)) {
        device->is_open = open_driver(reason, sizeof reason);
        if (!device->is_open) {
            ntl_app_log(app, NTL_LOG_NOTE, "playing without sound: %s", reason);
        }
    }
    device->is_open = device->is_open || open_silence(reason, sizeof reason);
    if (device->is_open) {
        int rate = WANTED_RATE;
        Mix_QuerySpec(&rate, NULL, NULL);
        ntl_mixer_open(&device->mixer, rate);
        Mix_SetPostMix(mix, device);
    }
    return device->is_open;
}

void ntl_sound_device_stop(ntl_sound_device *device)
{
    if (device->is_open) {
        Mix_HaltMusic();
        Mix_SetPostMix(NULL, NULL);
    }
}

void ntl_sound_device_close(ntl_sound_device *device)
{
    if (device->is_open) {
        Mix_CloseAudio();
        Mix_Quit();
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    SDL_DestroyMutex(device->lock);
}
