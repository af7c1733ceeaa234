/* Joins the sounds to an app. */

#include "audio.h"

#include <ntl/sdl/audio.h>

static bool open_part(ntl_app *app, void *state)
{
    ntl_audio *audio = state;
    audio->app = app;
    ntl_audio_group(audio, "master");
    return true;
}

static void adopt(ntl_app *app, void *state, const ntl_schema *schema)
{
    ntl_audio *audio = state;
    const char *differing = ntl_find_audio_declarations(schema, &audio->declared);
    if (differing) {
        ntl_app_log(app, NTL_LOG_ERROR,
                    "playing without sound: %s is not that of this release's std/audio.ntl",
                    differing);
    }
    if (audio->declared.are_there) {
        ntl_sound_device_open(&audio->device, app);
    }
}

static void take_frame(ntl_app *app, void *state, const ntl_frame *frame)
{
    ntl_audio *audio = state;
    if (!audio->device.is_open) {
        return;
    }
    audio->is_paused = ntl_app_is_paused(app);
    const ntl_frame *rows = audio->declared.are_there ? frame : NULL;
    ntl_audio_follow_listeners(audio, rows);
    ntl_audio_follow_groups(audio, rows);
    ntl_audio_end_turn(audio);
    ntl_audio_follow_sounds(audio, rows);
    ntl_audio_follow_music(audio, rows);
}

static void take_event(ntl_app *app, void *state, const ntl_event *event)
{
    ntl_audio *audio = state;
    if (!audio->device.is_open || !audio->declared.are_there) {
        return;
    }
    if (event->message == audio->declared.play) {
        const ntl_play_fields *fields = event->value;
        ntl_audio_start(audio, fields->File, fields, event->tick);
    } else if (event->message == audio->declared.stop) {
        ntl_audio_stop(audio, event->value);
    } else if (event->message == audio->declared.preload) {
        ntl_sound_files_find(&audio->files, app, event->value, false);
    }
}

/* The next frame begins its components again, where they were. */
static void release(void *state, const ntl_sound_file *file)
{
    ntl_audio *audio = state;
    if (audio->music.file == file) {
        ntl_audio_halt_music(audio);
    }
    for (size_t i = 0; i < NTL_MOST_SOURCES; i++) {
        if (audio->sources[i].file == file) {
            audio->sources[i] = (ntl_source){0};
        }
    }
    SDL_LockMutex(audio->device.lock);
    ntl_mixer_forget(&audio->device.mixer, file->samples);
    SDL_UnlockMutex(audio->device.lock);
}

static void refresh(ntl_app *app, void *state)
{
    ntl_audio *audio = state;
    ntl_sound_files_refresh(&audio->files, app, release, audio);
}

static void close_part(ntl_app *app, void *state)
{
    (void)app;
    ntl_audio *audio = state;
    ntl_sound_device_stop(&audio->device);
    ntl_sound_files_close(&audio->files);
    ntl_sound_device_close(&audio->device);
}

const ntl_app_part *ntl_audio_part(void)
{
    static const ntl_app_part part = {.size = sizeof(ntl_audio),
                                      .open = open_part,
                                      .adopt = adopt,
                                      .frame = take_frame,
                                      .event = take_event,
                                      .refresh = refresh,
                                      .close = close_part};
    return &part;
}

ntl_status ntl_audio_play(ntl_app *app, const char *name, float volume, float pan, float pitch)
{
    ntl_audio *audio = ntl_app_part_state(app, ntl_audio_part());
    if (!audio || !name) {
        ntl_app_log(app, NTL_LOG_ERROR, "cannot play a sound: %s",
                    audio ? "its name is NULL" : "`parts` lacks ntl_audio_part()");
        return NTL_INVALID;
    }
    if (ntl_sound_device_open(&audio->device, app)) {
        const ntl_play_fields fields = {
            .Group = "sounds", .Volume = volume, .Pan = pan, .Pitch = pitch};
        ntl_audio_start(audio, name, &fields, audio->tick);
    }
    return NTL_OK;
}
