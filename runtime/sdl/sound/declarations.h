/* The declarations of std/audio.ntl as C reads them. A game may have added fields after these. */
#ifndef NTL_SDL_SOUND_DECLARATIONS_H
#define NTL_SDL_SOUND_DECLARATIONS_H

#include <ntl/gateway.h>
#include <ntl/schema.h>

enum {
    NTL_SOUND_NAME_BYTES = 96,
    NTL_GROUP_NAME_BYTES = 32
};

typedef struct ntl_play_fields {
    char File[NTL_SOUND_NAME_BYTES], Group[NTL_GROUP_NAME_BYTES];
    float Volume, Pan, Pitch, FadeIn, Range;
    ntl_vec2 Position;
} ntl_play_fields;

typedef struct ntl_stop_fields {
    char File[NTL_SOUND_NAME_BYTES], Group[NTL_GROUP_NAME_BYTES];
    float FadeOut;
} ntl_stop_fields;

/* What Sound and Music begin with. Its size is a multiple of 8, so nothing pads its end. */
typedef struct ntl_lasting_fields {
    double Time;
    char File[NTL_SOUND_NAME_BYTES], Group[NTL_GROUP_NAME_BYTES];
    float Volume, Pan, FadeIn, FadeOut;
    bool Loop, Playing, Pausable;
    char Started[NTL_SOUND_NAME_BYTES];
    /* Then Sound has a float and Music an integer. */
    union {
        float Pitch;
        int32_t Priority;
    };
} ntl_lasting_fields;

typedef struct ntl_sound_fields {
    ntl_lasting_fields lasting;
    float Range;
    ntl_vec2 Position;
} ntl_sound_fields;

typedef struct ntl_group_fields {
    char Name[NTL_GROUP_NAME_BYTES];
    float Volume, Fade;
    bool Paused;
} ntl_group_fields;

/* The first column of a view. */
typedef struct ntl_audio_view {
    size_t index, row_size, offset;
} ntl_audio_view;

typedef struct ntl_audio_declarations {
    bool are_there;
    ntl_id play, stop, preload;
    ntl_audio_view sounds, tracks, groups, listeners;
} ntl_audio_declarations;

/* Returns NULL, or the name of one that differs from what the kit knows. A schema without
 * std/audio.ntl is no mistake. */
const char *ntl_find_audio_declarations(const ntl_schema *schema, ntl_audio_declarations *found);

static inline size_t ntl_audio_row_count(const ntl_frame *frame, const ntl_audio_view *view)
{
    return frame->views[view->index].count;
}

/* The component of a row. `entity` may be NULL. */
const void *ntl_audio_row(const ntl_frame *frame, const ntl_audio_view *view, size_t row,
                          ntl_entity *entity);

#endif
