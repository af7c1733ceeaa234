/* How loud a sound is, by its group and its place. */

#include "audio.h"

#include <math.h>
#include <string.h>

static const float LOUDEST = 16;
static const float HIGHEST_PITCH = 16;
static const float LONGEST_FADE = 600;

static float clamp(float value, float least, float most, float for_nan)
{
    return isnan(value) ? for_nan : fminf(fmaxf(value, least), most);
}

float ntl_sane_volume(float volume)
{
    return clamp(volume, 0, LOUDEST, 0);
}

float ntl_sane_pitch(float pitch)
{
    return clamp(pitch, 1 / HIGHEST_PITCH, HIGHEST_PITCH, 1);
}

float ntl_sane_fade(float seconds)
{
    return clamp(seconds, 0, LONGEST_FADE, 0);
}

size_t ntl_audio_group(ntl_audio *audio, const char *name)
{
    for (size_t i = 0; i < audio->group_count; i++) {
        if (strcmp(audio->groups[i].name, name) == 0) {
            return i;
        }
    }
    /* The last is kept for all that find no room, so that they cannot turn down the others. */
    if (audio->group_count < NTL_MOST_GROUPS - 1) {
        SDL_strlcpy(audio->groups[audio->group_count].name, name, NTL_GROUP_NAME_BYTES);
        return audio->group_count++;
    }
    if (!audio->has_too_many_groups) {
        ntl_app_log(audio->app, NTL_LOG_ERROR,
                    "there are %d groups of sounds already: '%s' and all later ones act as one",
                    NTL_MOST_GROUPS - 1, name);
    }
    audio->has_too_many_groups = true;
    return NTL_MOST_GROUPS - 1;
}

ntl_gains ntl_audio_place(const ntl_audio *audio, float pan, float range, ntl_vec2 position)
{
    float gain = 1;
    if (range > 0 && audio->listener_count) {
        float nearest = INFINITY;
        float across = 0;
        for (size_t i = 0; i < audio->listener_count; i++) {
            float x = position.x - audio->listeners[i].x;
            float distance = hypotf(x, position.y - audio->listeners[i].y);
            if (distance < nearest) {
                nearest = distance;
                across = x;
            }
        }
        gain = clamp(1 - nearest / range, 0, 1, 0);
        pan += across / range;
    }
    pan = clamp(pan, -1, 1, 0);
    return (ntl_gains){gain * fminf(1 - pan, 1), gain * fminf(1 + pan, 1)};
}

void ntl_audio_follow_listeners(ntl_audio *audio, const ntl_frame *frame)
{
    const ntl_audio_view *view = &audio->declared.listeners;
    size_t count = frame ? ntl_audio_row_count(frame, view) : 0;
    audio->listener_count = SDL_min(count, (size_t)NTL_MOST_LISTENERS);
    for (size_t i = 0; i < audio->listener_count; i++) {
        audio->listeners[i] = *(const ntl_vec2 *)ntl_audio_row(frame, view, i, NULL);
    }
}

typedef struct wanted_group {
    float volume, fade;
    size_t row_count;
    bool is_paused, is_heard;
} wanted_group;

static void note_heard(wanted_group *wanted, const ntl_levels *levels)
{
    wanted[levels->group].is_heard = wanted[NTL_MASTER_GROUP].is_heard = true;
}

static void read_groups(ntl_audio *audio, const ntl_frame *frame, wanted_group *wanted)
{
    for (size_t i = 0; i < NTL_MOST_GROUPS; i++) {
        wanted[i] = (wanted_group){.volume = 1};
    }
    const ntl_audio_view *view = &audio->declared.groups;
    for (size_t i = 0; frame && i < ntl_audio_row_count(frame, view); i++) {
        const ntl_group_fields *fields = ntl_audio_row(frame, view, i, NULL);
        wanted_group *group = &wanted[ntl_audio_group(audio, fields->Name)];
        group->volume *= ntl_sane_volume(fields->Volume);
        group->fade = fmaxf(group->fade, ntl_sane_fade(fields->Fade));
        group->is_paused |= fields->Paused;
        group->row_count++;
    }
}

void ntl_audio_follow_groups(ntl_audio *audio, const ntl_frame *frame)
{
    wanted_group wanted[NTL_MOST_GROUPS];
    read_groups(audio, frame, wanted);

    ntl_mixer *mixer = &audio->device.mixer;
    SDL_LockMutex(audio->device.lock);
    for (size_t i = 0; i < NTL_VOICES; i++) {
        if (mixer->voices[i].samples) {
            note_heard(wanted, &mixer->voices[i].levels);
        }
    }
    if (audio->music.file) {
        note_heard(wanted, &mixer->music);
    }
    for (size_t i = 0; i < NTL_MOST_GROUPS; i++) {
        /* A component that has just gone still says how long the way back takes. */
        bool has_lost_row = wanted[i].row_count < audio->groups[i].row_count;
        float fade = has_lost_row ? audio->groups[i].fade : wanted[i].fade;
        audio->groups[i].fade = wanted[i].fade;
        audio->groups[i].row_count = wanted[i].row_count;

        ntl_mixer_group *group = &mixer->groups[i];
        float target_before = group->volume.target;
        group->is_paused = wanted[i].is_paused;
        ntl_ramp_to(mixer, &group->volume, ntl_sane_volume(wanted[i].volume), fade);
        /* Or the first sound would begin at the old volume. */
        if (fade == 0 && !wanted[i].is_heard && group->volume.target != target_before) {
            group->volume.value = group->volume.target;
        }
    }
    SDL_UnlockMutex(audio->device.lock);
}
