/* Sounds that play once. However many are asked for, a few begin: equal ones in a tick are heard
 * as one, and a file that is played very often makes room among its own voices. */

#include "audio.h"

#include <math.h>

enum {
    MOST_STARTS_OF_FILE_IN_TICK = 4,
    MOST_VOICES_OF_FILE = 8,
    /* An event may come before the frame that shows its group resumed. */
    MOST_TURNS_TO_WAIT = 3
};

static bool is_playing_one_off(const ntl_voice *voice)
{
    return voice->samples && voice->is_one_off && !voice->levels.is_ending;
}

static size_t count_voices(ntl_voice *const *voices, size_t count, const int16_t *samples)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += voices[i]->samples == samples;
    }
    return found;
}

/* Ends the oldest voice of this file if it has its share, or else of the file that has most. */
static void make_room(ntl_mixer *mixer, const int16_t *samples)
{
    ntl_voice *playing[NTL_VOICES];
    size_t count = 0;
    for (ntl_voice *voice = mixer->voices; voice < mixer->voices + NTL_VOICES; voice++) {
        if (is_playing_one_off(voice)) {
            playing[count++] = voice;
        }
    }
    bool has_share = count_voices(playing, count, samples) >= MOST_VOICES_OF_FILE;
    if (!has_share && count < NTL_MOST_ONE_OFFS) {
        return;
    }
    ntl_voice *ended = NULL;
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        if (has_share && playing[i]->samples != samples) {
            continue;
        }
        size_t alike = count_voices(playing, count, playing[i]->samples);
        if (!ended || alike > most || (alike == most && playing[i]->serial < ended->serial)) {
            ended = playing[i];
            most = alike;
        }
    }
    if (ended) {
        ntl_levels_end(mixer, &ended->levels, 0);
    }
}

static void begin(ntl_audio *audio, ntl_start start, float fade)
{
    ntl_mixer *mixer = &audio->device.mixer;
    SDL_LockMutex(audio->device.lock);
    make_room(mixer, start.file->samples);
    ntl_voice *voice = ntl_mixer_take_voice(mixer, start.file->samples, start.file->frames);
    ntl_voice_set_pitch(voice, start.pitch);
    voice->levels = ntl_levels_begin(mixer, start.group, 1, start.gains, fade, false);
    if (ntl_levels_are_paused(mixer, &voice->levels)) {
        voice->levels.gate = (ntl_ramp){0};
    }
    voice->is_one_off = true;
    start.voice = (ntl_voice_handle){voice, voice->serial};
    SDL_UnlockMutex(audio->device.lock);
    audio->starts[audio->start_count++] = start;
}

/* Each side is as loud as in the loudest of them. */
static void merge(ntl_audio *audio, ntl_start *start, ntl_gains gains)
{
    if (gains.left <= start->gains.left && gains.right <= start->gains.right) {
        return;
    }
    start->gains.left = fmaxf(start->gains.left, gains.left);
    start->gains.right = fmaxf(start->gains.right, gains.right);
    SDL_LockMutex(audio->device.lock);
    ntl_voice *voice = ntl_voice_of(start->voice);
    if (voice) {
        ntl_levels_aim(&audio->device.mixer, &voice->levels, start->gains);
    }
    SDL_UnlockMutex(audio->device.lock);
}

void ntl_audio_start(ntl_audio *audio, const char *name, const ntl_play_fields *fields,
                     uint64_t tick)
{
    const ntl_sound_file *file = ntl_sound_files_find(&audio->files, audio->app, name, false);
    float volume = ntl_sane_volume(fields->Volume);
    ntl_gains gains = ntl_audio_place(audio, fields->Pan, fields->Range, fields->Position);
    gains = (ntl_gains){gains.left * volume, gains.right * volume};
    if (!file || gains.left + gains.right == 0) {
        return;
    }
    if (tick != audio->tick) {
        audio->tick = tick;
        audio->start_count = 0;
    }
    ntl_start start = {.file = file,
                       .group = ntl_audio_group(audio, fields->Group),
                       .pitch = ntl_sane_pitch(fields->Pitch),
                       .gains = gains};
    size_t of_file = 0;
    for (ntl_start *other = audio->starts; other < audio->starts + audio->start_count; other++) {
        if (other->file == file && other->group == start.group && other->pitch == start.pitch) {
            merge(audio, other, gains);
            return;
        }
        of_file += other->file == file;
    }
    if (of_file < MOST_STARTS_OF_FILE_IN_TICK && audio->start_count < NTL_MOST_STARTS_IN_TICK) {
        begin(audio, start, ntl_sane_fade(fields->FadeIn));
    }
}

void ntl_audio_stop(ntl_audio *audio, const ntl_stop_fields *fields)
{
    const char *name = fields->File;
    const ntl_sound_file *file =
        *name ? ntl_sound_files_find(&audio->files, audio->app, name, false) : NULL;
    if (*name && !file) {
        return;
    }
    size_t group = ntl_audio_group(audio, fields->Group);
    ntl_mixer *mixer = &audio->device.mixer;
    SDL_LockMutex(audio->device.lock);
    for (ntl_voice *voice = mixer->voices; voice < mixer->voices + NTL_VOICES; voice++) {
        if (voice->samples && voice->is_one_off && (!file || voice->samples == file->samples) &&
            (group == NTL_MASTER_GROUP || voice->levels.group == group)) {
            ntl_levels_end(mixer, &voice->levels, ntl_sane_fade(fields->FadeOut));
        }
    }
    /* What has been stopped may begin again in the same tick. */
    size_t kept = 0;
    for (size_t i = 0; i < audio->start_count; i++) {
        const ntl_voice *voice = ntl_voice_of(audio->starts[i].voice);
        if (voice && !voice->levels.is_ending) {
            audio->starts[kept++] = audio->starts[i];
        }
    }
    audio->start_count = kept;
    SDL_UnlockMutex(audio->device.lock);
}

void ntl_audio_end_turn(ntl_audio *audio)
{
    /* In a pause, all events have the same tick. */
    audio->start_count = 0;
    ntl_mixer *mixer = &audio->device.mixer;
    SDL_LockMutex(audio->device.lock);
    for (ntl_voice *voice = mixer->voices; voice < mixer->voices + NTL_VOICES; voice++) {
        if (is_playing_one_off(voice) && voice->position == 0 && voice->levels.gate.value == 0 &&
            ntl_levels_are_paused(mixer, &voice->levels) &&
            ++voice->turns_waited > MOST_TURNS_TO_WAIT) {
            voice->samples = NULL;
        }
    }
    SDL_UnlockMutex(audio->device.lock);
}
