/* The sounds and music of std/audio.ntl. Name the part in the descriptor:
 *
 *     ntl_app_desc desc = {.world.schema = &Game_schema, .parts = {ntl_audio_part()}};
 *
 * It takes SDL_mixer for itself, once the schema includes that file or C plays a sound.
 *
 * Thread: the app's. */
#ifndef NTL_SDL_AUDIO_H
#define NTL_SDL_AUDIO_H

#include <ntl/sdl/part.h>

#ifdef __cplusplus
extern "C" {
#endif

NTL_API const ntl_app_part *ntl_audio_part(void);

/* As Audio.play, for a sound that the rules know nothing of. A file that cannot be played is
 * logged once. Fails with NTL_INVALID if `name` is NULL or the app lacks the part. */
NTL_API ntl_status ntl_audio_play(ntl_app *app, const char *name, float volume, float pan,
                                  float pitch);

#ifdef __cplusplus
}
#endif

#endif
