/* Adds voices to the music that SDL_mixer has decoded. Its own channels are not used: they have no
 * pitch, clip as they are added, and fade in 128 steps by the wall clock.
 *
 * Thread: the app's and the device's, each under the device's lock. */
#ifndef NTL_SDL_SOUND_MIXER_H
#define NTL_SDL_SOUND_MIXER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NTL_MOST_ONE_OFFS = 32,
    NTL_MOST_SOURCES = 32,
    /* As many again may be fading out. */
    NTL_VOICES = 2 * (NTL_MOST_ONE_OFFS + NTL_MOST_SOURCES),
    NTL_MOST_GROUPS = 32,
    NTL_MASTER_GROUP = 0
};

/* A value on its way to a target, by `step` in each frame. */
typedef struct ntl_ramp {
    float value, target, step;
} ntl_ramp;

typedef struct ntl_gains {
    float left, right;
} ntl_gains;

/* What a voice and the music have in common. */
typedef struct ntl_levels {
    ntl_ramp volume, left, right;
    ntl_ramp gate; /* goes to 0 while it is held or its group is paused */
    size_t group;
    bool is_held;
    bool is_ending;
} ntl_levels;

typedef struct ntl_voice {
    const int16_t *samples; /* left and right in turn; NULL in a free voice */
    uint32_t frames;
    uint64_t position, step; /* in frames, with 32 bits of fraction */
    uint64_t serial;         /* rises with each start */
    ntl_levels levels;
    bool loops;
    bool is_one_off;
    uint8_t turns_waited; /* by a one-off sound that was asked for in a paused group */
} ntl_voice;

typedef struct ntl_mixer_group {
    ntl_ramp volume;
    bool is_paused;
} ntl_mixer_group;

typedef struct ntl_mixer {
    int rate;
    ntl_voice voices[NTL_VOICES];
    ntl_levels music;
    ntl_mixer_group groups[NTL_MOST_GROUPS];
    uint64_t starts;
    float one_off_limit, total_limit; /* gains that keep the sum in range */
} ntl_mixer;

void ntl_mixer_open(ntl_mixer *mixer, int rate);

/* `stream` comes with the music in it, and leaves with everything. */
void ntl_mixer_run(ntl_mixer *mixer, int16_t *stream, size_t frames);

/* A new target takes `seconds`, or the few milliseconds that avoid a click. */
void ntl_ramp_to(const ntl_mixer *mixer, ntl_ramp *ramp, float target, float seconds);

/* With `is_cut` it begins in the middle of its file, and so must not begin at once. */
ntl_levels ntl_levels_begin(const ntl_mixer *mixer, size_t group, float volume, ntl_gains gains,
                            float fade, bool is_cut);
void ntl_levels_aim(const ntl_mixer *mixer, ntl_levels *levels, ntl_gains gains);

/* A second call can only hasten the end. */
void ntl_levels_end(const ntl_mixer *mixer, ntl_levels *levels, float seconds);
bool ntl_levels_are_over(const ntl_levels *levels);
bool ntl_levels_are_paused(const ntl_mixer *mixer, const ntl_levels *levels);

/* A free voice, or else the quietest that is ending, with these samples and a new serial. */
ntl_voice *ntl_mixer_take_voice(ntl_mixer *mixer, const int16_t *samples, uint32_t frames);
void ntl_voice_set_pitch(ntl_voice *voice, float pitch);

/* Frees at once the voices that play these. */
void ntl_mixer_forget(ntl_mixer *mixer, const int16_t *samples);

#endif
