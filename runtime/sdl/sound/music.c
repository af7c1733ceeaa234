/* The Music components. SDL_mixer decodes one file at a time, so the old one fades out before the
 * new one begins. */

#include "audio.h"

typedef struct track {
    const ntl_lasting_fields *fields; /* NULL if none is to be heard */
    const ntl_sound_file *file;
    ntl_entity entity;
} track;

static bool outranks(const ntl_lasting_fields *one, const ntl_lasting_fields *other)
{
    return one->Priority != other->Priority ? one->Priority > other->Priority
                                            : ntl_lasting_time(one) <= ntl_lasting_time(other);
}

static bool is_over(const ntl_audio *audio, const track *candidate)
{
    const ntl_source *music = &audio->music;
    /* The device's clock is not the world's, so it may outlast its Time. */
    if (music->is_sounding && music->entity == candidate->entity &&
        music->file == candidate->file &&
        !ntl_source_has_jumped(audio, music, ntl_lasting_time(candidate->fields))) {
        return false;
    }
    return ntl_lasting_start(audio, candidate->fields, candidate->file, 1) >=
           candidate->file->seconds;
}

static track choose(ntl_audio *audio, const ntl_frame *frame)
{
    track chosen = {0};
    const ntl_audio_view *view = &audio->declared.tracks;
    for (size_t i = 0; frame && i < ntl_audio_row_count(frame, view); i++) {
        track row = {0};
        row.fields = ntl_audio_row(frame, view, i, &row.entity);
        if (*row.fields->File) {
            row.file = ntl_sound_files_find(&audio->files, audio->app, row.fields->File, true);
        }
        if (row.entity == audio->music.entity) {
            audio->music.fade_out = ntl_sane_fade(row.fields->FadeOut);
        }
        if (row.file && row.fields->Playing && !is_over(audio, &row) &&
            (!chosen.fields || outranks(row.fields, chosen.fields))) {
            chosen = row;
        }
    }
    return chosen;
}

/* Whether what is playing must go to another place in its file. */
static bool must_restart(const ntl_audio *audio, const track *wanted)
{
    const ntl_source *music = &audio->music;
    bool has_jumped = ntl_source_has_jumped(audio, music, ntl_lasting_time(wanted->fields));
    if (wanted->fields->Loop != music->loops) {
        return true;
    }
    if (wanted->entity == music->entity) {
        return has_jumped;
    }
    /* A new entity takes over a loop where it is, as from one level to the next. */
    return !music->loops ||
           (has_jumped && ntl_lasting_start(audio, wanted->fields, wanted->file, 1) > 0);
}

static void remember(ntl_audio *audio, const track *playing)
{
    audio->music = (ntl_source){.file = playing->file,
                                .entity = playing->entity,
                                .time = ntl_lasting_time(playing->fields),
                                .pitch = 1,
                                .fade_out = ntl_sane_fade(playing->fields->FadeOut),
                                .loops = playing->fields->Loop,
                                .is_sounding = Mix_PlayingMusic()};
}

static ntl_gains gains_of(const ntl_audio *audio, const track *wanted)
{
    return ntl_audio_place(audio, wanted->fields->Pan, 0, (ntl_vec2){0});
}

static void begin(ntl_audio *audio, const track *wanted, size_t group)
{
    double start = ntl_lasting_start(audio, wanted->fields, wanted->file, 1);
    SDL_LockMutex(audio->device.lock);
    ntl_levels levels =
        ntl_lasting_begin(audio, wanted->fields, group, gains_of(audio, wanted), start > 0);
    audio->device.mixer.music = levels;
    SDL_UnlockMutex(audio->device.lock);
    if (levels.gate.value == 0) {
        return;
    }
    int loops = wanted->fields->Loop ? -1 : 1;
    /* Not every format can seek. */
    if (Mix_FadeInMusicPos(wanted->file->music, loops, 0, start) != 0) {
        Mix_PlayMusic(wanted->file->music, loops);
    }
    Mix_ResumeMusic();
    remember(audio, wanted);
}

void ntl_audio_halt_music(ntl_audio *audio)
{
    Mix_HaltMusic();
    audio->music = (ntl_source){0};
    audio->music_must_restart = false;
}

static void steer(ntl_audio *audio, const track *wanted, size_t group)
{
    bool is_same = wanted->file == audio->music.file;
    audio->music_must_restart |= is_same && must_restart(audio, wanted);
    bool goes_on = is_same && !audio->music_must_restart;

    ntl_mixer *mixer = &audio->device.mixer;
    SDL_LockMutex(audio->device.lock);
    if (goes_on) {
        ntl_lasting_follow(audio, wanted->fields, group, gains_of(audio, wanted), &mixer->music);
    } else {
        ntl_levels_end(mixer, &mixer->music, is_same ? 0 : audio->music.fade_out);
    }
    bool has_faded = ntl_levels_are_over(&mixer->music);
    bool waits = mixer->music.gate.value == 0 && ntl_levels_are_paused(mixer, &mixer->music);
    SDL_UnlockMutex(audio->device.lock);

    if (goes_on) {
        (waits ? Mix_PauseMusic : Mix_ResumeMusic)();
        remember(audio, wanted);
    } else if (has_faded || !Mix_PlayingMusic()) {
        ntl_audio_halt_music(audio);
    }
}

void ntl_audio_follow_music(ntl_audio *audio, const ntl_frame *frame)
{
    track wanted = choose(audio, frame);
    size_t group = wanted.fields ? ntl_audio_group(audio, wanted.fields->Group) : 0;
    if (audio->music.file) {
        steer(audio, &wanted, group);
    }
    if (!audio->music.file && wanted.fields) {
        begin(audio, &wanted, group);
    }
}
