/* The Sound components. The loudest have voices, and any other finds its place in the file by its
 * Time when it gets one. So does one that a load has brought. */

#include "audio.h"

#include <math.h>
#include <string.h>

/* One that has a voice counts as this much louder, so that two do not take turns. */
static const float KEEPING_BONUS = 1.25F;

typedef struct choice {
    const ntl_sound_fields *fields;
    const ntl_sound_file *file;
    ntl_entity entity;
    ntl_source *source; /* if it has one already */
    ntl_gains gains;
    size_t group;
    float loudness;
} choice;

/* The loudest comes first. */
typedef struct choices {
    choice items[NTL_MOST_SOURCES];
    size_t count;
} choices;

/* The most time that ticks put between two frames that the app sees. */
static double longest_gap(const ntl_audio *audio)
{
    return 0.1 + 8 / ntl_app_descriptor(audio->app)->tick_rate;
}

double ntl_lasting_time(const ntl_lasting_fields *fields)
{
    bool has_begun = isfinite(fields->Time) && strcmp(fields->File, fields->Started) == 0;
    return has_begun ? fields->Time : 0;
}

double ntl_lasting_start(const ntl_audio *audio, const ntl_lasting_fields *fields,
                         const ntl_sound_file *file, float pitch)
{
    double time = ntl_lasting_time(fields);
    /* A new one has had a few ticks before the app sees it, and must not lose its beginning. */
    if (time <= longest_gap(audio) * pitch) {
        return 0;
    }
    return fields->Loop ? fmod(time, file->seconds) : time;
}

bool ntl_source_has_jumped(const ntl_audio *audio, const ntl_source *source, double time)
{
    return time < source->time || time > source->time + longest_gap(audio) * source->pitch;
}

ntl_levels ntl_lasting_begin(const ntl_audio *audio, const ntl_lasting_fields *fields, size_t group,
                             ntl_gains gains, bool is_cut)
{
    const ntl_mixer *mixer = &audio->device.mixer;
    ntl_levels levels = ntl_levels_begin(mixer, group, ntl_sane_volume(fields->Volume), gains,
                                         ntl_sane_fade(fields->FadeIn), is_cut);
    levels.is_held = audio->is_paused && fields->Pausable;
    if (ntl_levels_are_paused(mixer, &levels)) {
        levels.gate = (ntl_ramp){0};
    }
    return levels;
}

void ntl_lasting_follow(const ntl_audio *audio, const ntl_lasting_fields *fields, size_t group,
                        ntl_gains gains, ntl_levels *levels)
{
    const ntl_mixer *mixer = &audio->device.mixer;
    float volume = ntl_sane_volume(fields->Volume);
    float fade = volume > levels->volume.value ? fields->FadeIn : fields->FadeOut;
    ntl_ramp_to(mixer, &levels->volume, volume, ntl_sane_fade(fade));
    ntl_levels_aim(mixer, levels, gains);
    levels->group = group;
    levels->is_held = audio->is_paused && fields->Pausable;
    levels->is_ending = false;
}

static ntl_source *source_of(ntl_audio *audio, ntl_entity entity)
{
    for (size_t i = 0; i < NTL_MOST_SOURCES; i++) {
        if (audio->sources[i].entity == entity && audio->sources[i].file) {
            return &audio->sources[i];
        }
    }
    return NULL;
}

static void rank(choices *chosen, const choice *candidate)
{
    size_t at = chosen->count;
    for (; at > 0 && chosen->items[at - 1].loudness < candidate->loudness; at--) {
        if (at < NTL_MOST_SOURCES) {
            chosen->items[at] = chosen->items[at - 1];
        }
    }
    if (at < NTL_MOST_SOURCES) {
        chosen->items[at] = *candidate;
        chosen->count += chosen->count < NTL_MOST_SOURCES;
    }
}

static void consider(ntl_audio *audio, choices *chosen, ntl_entity entity,
                     const ntl_sound_fields *fields)
{
    const ntl_lasting_fields *lasting = &fields->lasting;
    const ntl_sound_file *file =
        *lasting->File ? ntl_sound_files_find(&audio->files, audio->app, lasting->File, false)
                       : NULL;
    float pitch = ntl_sane_pitch(lasting->Pitch);
    ntl_source *source = source_of(audio, entity);
    if (source) {
        source->fade_out = ntl_sane_fade(lasting->FadeOut);
        source->pitch = fmaxf(source->pitch, pitch);
        if (source->file != file ||
            ntl_source_has_jumped(audio, source, ntl_lasting_time(lasting)) ||
            (lasting->Loop && !source->is_sounding)) {
            source = NULL;
        }
    }
    if (!file || !lasting->Playing) {
        return;
    }
    /* The device's clock is not the world's, so a sound may outlast its Time. */
    if (!lasting->Loop && !(source && source->is_sounding) &&
        ntl_lasting_start(audio, lasting, file, pitch) >= file->seconds) {
        return;
    }
    ntl_gains gains = ntl_audio_place(audio, lasting->Pan, fields->Range, fields->Position);
    float loudness = ntl_sane_volume(lasting->Volume) * fmaxf(gains.left, gains.right);
    if (loudness > 0 || source) {
        rank(chosen, &(choice){.fields = fields,
                               .file = file,
                               .entity = entity,
                               .source = source,
                               .gains = gains,
                               .loudness = source ? loudness * KEEPING_BONUS : loudness});
    }
}

static ntl_voice_handle begin(ntl_audio *audio, const choice *chosen, float pitch)
{
    const ntl_lasting_fields *lasting = &chosen->fields->lasting;
    const ntl_sound_file *file = chosen->file;
    double start = ntl_lasting_start(audio, lasting, file, pitch) / file->seconds * file->frames;
    ntl_voice *voice = ntl_mixer_take_voice(&audio->device.mixer, file->samples, file->frames);
    voice->position = (uint64_t)fmin(start, file->frames - 1) << 32;
    voice->levels = ntl_lasting_begin(audio, lasting, chosen->group, chosen->gains, start > 0);
    return (ntl_voice_handle){voice, voice->serial};
}

static ntl_source play(ntl_audio *audio, const choice *chosen)
{
    const ntl_lasting_fields *lasting = &chosen->fields->lasting;
    float pitch = ntl_sane_pitch(lasting->Pitch);
    ntl_voice_handle handle = chosen->source ? chosen->source->voice : begin(audio, chosen, pitch);
    ntl_voice *voice = ntl_voice_of(handle);
    if (voice) {
        ntl_lasting_follow(audio, lasting, chosen->group, chosen->gains, &voice->levels);
        ntl_voice_set_pitch(voice, pitch);
        voice->loops = lasting->Loop;
    }
    return (ntl_source){.file = chosen->file,
                        .entity = chosen->entity,
                        .time = ntl_lasting_time(lasting),
                        .pitch = pitch,
                        .fade_out = ntl_sane_fade(lasting->FadeOut),
                        .is_sounding = voice != NULL,
                        .voice = handle};
}

void ntl_audio_follow_sounds(ntl_audio *audio, const ntl_frame *frame)
{
    choices chosen = {0};
    const ntl_audio_view *view = &audio->declared.sounds;
    for (size_t i = 0; frame && i < ntl_audio_row_count(frame, view); i++) {
        ntl_entity entity;
        const ntl_sound_fields *fields = ntl_audio_row(frame, view, i, &entity);
        consider(audio, &chosen, entity, fields);
    }
    bool is_kept[NTL_MOST_SOURCES] = {0};
    for (choice *item = chosen.items; item < chosen.items + chosen.count; item++) {
        item->group = ntl_audio_group(audio, item->fields->lasting.Group);
        if (item->source) {
            is_kept[item->source - audio->sources] = true;
        }
    }

    ntl_source playing[NTL_MOST_SOURCES] = {0};
    SDL_LockMutex(audio->device.lock);
    for (size_t i = 0; i < NTL_MOST_SOURCES; i++) {
        ntl_voice *voice = is_kept[i] ? NULL : ntl_voice_of(audio->sources[i].voice);
        if (voice) {
            ntl_levels_end(&audio->device.mixer, &voice->levels, audio->sources[i].fade_out);
        }
    }
    for (size_t i = 0; i < chosen.count; i++) {
        playing[i] = play(audio, &chosen.items[i]);
    }
    SDL_UnlockMutex(audio->device.lock);
    memcpy(audio->sources, playing, sizeof playing);
}
