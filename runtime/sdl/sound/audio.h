/* The state of the audio part, and what its files share. One-off sounds follow events. All else
 * is made to agree with each frame, so it needs no word of a load, a reload or a replay.
 *
 * Thread: the app's. Each call takes the device's lock for itself. */
#ifndef NTL_SDL_SOUND_AUDIO_H
#define NTL_SDL_SOUND_AUDIO_H

#include "declarations.h"
#include "device.h"
#include "files.h"

enum {
    NTL_MOST_LISTENERS = 8,
    NTL_MOST_STARTS_IN_TICK = 16
};

/* A voice, unless it has ended or been taken since. */
typedef struct ntl_voice_handle {
    ntl_voice *voice;
    uint64_t serial;
} ntl_voice_handle;

/* A one-off sound that the latest tick has begun. */
typedef struct ntl_start {
    const ntl_sound_file *file;
    size_t group;
    float pitch;
    ntl_gains gains;
    ntl_voice_handle voice;
} ntl_start;

/* A Sound or Music that is being played, as the latest frame had it. */
typedef struct ntl_source {
    const ntl_sound_file *file; /* NULL if there is none */
    ntl_entity entity;
    double time;
    float pitch, fade_out;
    bool loops;
    bool is_sounding;
    ntl_voice_handle voice; /* of a Sound */
} ntl_source;

typedef struct ntl_sound_group {
    char name[NTL_GROUP_NAME_BYTES];
    size_t row_count; /* of its components in the latest frame */
    float fade;       /* their longest */
} ntl_sound_group;

typedef struct ntl_audio {
    ntl_app *app;
    ntl_sound_device device;
    ntl_sound_files files;
    ntl_audio_declarations declared;
    bool is_paused;

    ntl_sound_group groups[NTL_MOST_GROUPS];
    size_t group_count;
    bool has_too_many_groups;
    ntl_vec2 listeners[NTL_MOST_LISTENERS];
    size_t listener_count;

    ntl_start starts[NTL_MOST_STARTS_IN_TICK];
    size_t start_count;
    uint64_t tick; /* of those */

    ntl_source sources[NTL_MOST_SOURCES];
    ntl_source music;
    bool music_must_restart;
} ntl_audio;

static inline ntl_voice *ntl_voice_of(ntl_voice_handle handle)
{
    ntl_voice *voice = handle.voice;
    return voice && voice->samples && voice->serial == handle.serial ? voice : NULL;
}

/* levels.c. These three bring any number into range, NaN too. */
float ntl_sane_volume(float volume);
float ntl_sane_pitch(float pitch);
float ntl_sane_fade(float seconds);

size_t ntl_audio_group(ntl_audio *audio, const char *name);
ntl_gains ntl_audio_place(const ntl_audio *audio, float pan, float range, ntl_vec2 position);

/* Here and below, a NULL frame has no rows. */
void ntl_audio_follow_groups(ntl_audio *audio, const ntl_frame *frame);
void ntl_audio_follow_listeners(ntl_audio *audio, const ntl_frame *frame);

/* one_offs.c. The fields' own File is not read. */
void ntl_audio_start(ntl_audio *audio, const char *name, const ntl_play_fields *fields,
                     uint64_t tick);
void ntl_audio_stop(ntl_audio *audio, const ntl_stop_fields *fields);
void ntl_audio_end_turn(ntl_audio *audio);

/* sources.c */
void ntl_audio_follow_sounds(ntl_audio *audio, const ntl_frame *frame);

/* The component's Time, or 0 for a file that it has not begun. */
double ntl_lasting_time(const ntl_lasting_fields *fields);

/* Where in the file it begins to be heard: past the end, if it is over. */
double ntl_lasting_start(const ntl_audio *audio, const ntl_lasting_fields *fields,
                         const ntl_sound_file *file, float pitch);

/* Whether ticks alone cannot have brought its Time there. */
bool ntl_source_has_jumped(const ntl_audio *audio, const ntl_source *source, double time);

/* Under the lock. */
ntl_levels ntl_lasting_begin(const ntl_audio *audio, const ntl_lasting_fields *fields, size_t group,
                             ntl_gains gains, bool is_cut);
void ntl_lasting_follow(const ntl_audio *audio, const ntl_lasting_fields *fields, size_t group,
                        ntl_gains gains, ntl_levels *levels);

/* music.c */
void ntl_audio_follow_music(ntl_audio *audio, const ntl_frame *frame);
void ntl_audio_halt_music(ntl_audio *audio);

#endif
