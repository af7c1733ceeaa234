#include "declarations.h"

#include <string.h>

typedef struct known_field {
    const char *name; /* NULL after the last */
    ntl_kind kind;
    size_t offset, size;
} known_field;

#define FIELD(type, name, kind)                                                  \
    {                                                                            \
#name, NTL_KIND_##kind, offsetof(type, name), sizeof((type *)NULL)->name \
    }

#define LASTING_FIELDS                                                                       \
    FIELD(ntl_lasting_fields, Time, DOUBLE), FIELD(ntl_lasting_fields, File, STRING),        \
        FIELD(ntl_lasting_fields, Group, STRING), FIELD(ntl_lasting_fields, Volume, FLOAT),  \
        FIELD(ntl_lasting_fields, Pan, FLOAT), FIELD(ntl_lasting_fields, FadeIn, FLOAT),     \
        FIELD(ntl_lasting_fields, FadeOut, FLOAT), FIELD(ntl_lasting_fields, Loop, BOOL),    \
        FIELD(ntl_lasting_fields, Playing, BOOL), FIELD(ntl_lasting_fields, Pausable, BOOL), \
        FIELD(ntl_lasting_fields, Started, STRING)

static const known_field PLAY[] = {
    FIELD(ntl_play_fields, File, STRING),
    FIELD(ntl_play_fields, Group, STRING),
    FIELD(ntl_play_fields, Volume, FLOAT),
    FIELD(ntl_play_fields, Pan, FLOAT),
    FIELD(ntl_play_fields, Pitch, FLOAT),
    FIELD(ntl_play_fields, FadeIn, FLOAT),
    FIELD(ntl_play_fields, Range, FLOAT),
    FIELD(ntl_play_fields, Position, VEC2),
    {0},
};

static const known_field STOP[] = {
    FIELD(ntl_stop_fields, File, STRING),
    FIELD(ntl_stop_fields, Group, STRING),
    FIELD(ntl_stop_fields, FadeOut, FLOAT),
    {0},
};

static const known_field PRELOAD[] = {{"File", NTL_KIND_STRING, 0, NTL_SOUND_NAME_BYTES}, {0}};

static const known_field SOUND[] = {
    LASTING_FIELDS,
    FIELD(ntl_lasting_fields, Pitch, FLOAT),
    FIELD(ntl_sound_fields, Range, FLOAT),
    FIELD(ntl_sound_fields, Position, VEC2),
    {0},
};

static const known_field MUSIC[] = {
    LASTING_FIELDS,
    FIELD(ntl_lasting_fields, Priority, INT32),
    {0},
};

static const known_field GROUP[] = {
    FIELD(ntl_group_fields, Name, STRING),
    FIELD(ntl_group_fields, Volume, FLOAT),
    FIELD(ntl_group_fields, Fade, FLOAT),
    FIELD(ntl_group_fields, Paused, BOOL),
    {0},
};

static const known_field TRANSFORM[] = {{"Position", NTL_KIND_VEC2, 0, sizeof(ntl_vec2)}, {0}};

static bool has_fields(const ntl_type *type, const known_field *known)
{
    for (; type && known->name; known++) {
        const ntl_field *field = ntl_find_field(type, known->name);
        if (!field || field->type->kind != known->kind || field->offset != known->offset ||
            field->type->size != known->size) {
            return false;
        }
    }
    return type != NULL;
}

static bool find_message(const ntl_schema *schema, const char *name, const known_field *known,
                         ntl_id *id)
{
    *id = ntl_find_id(schema, name);
    return has_fields(ntl_type_of(schema, *id), known);
}

static const ntl_view *view_named(const ntl_schema *schema, const char *name)
{
    for (uint32_t i = 0; i < schema->view_count; i++) {
        /* One that a reload has removed stays, without columns. */
        const ntl_view *view = &schema->views[i];
        if (view->column_count && strcmp(view->name, name) == 0) {
            return view;
        }
    }
    return NULL;
}

static bool find_view(const ntl_schema *schema, const char *name, const known_field *known,
                      ntl_audio_view *found)
{
    const ntl_view *view = view_named(schema, name);
    if (!view) {
        return false;
    }
    *found =
        (ntl_audio_view){(size_t)(view - schema->views), view->row_size, view->columns[0].offset};
    return has_fields(ntl_type_of(schema, view->columns[0].component), known);
}

static const char *find_all(const ntl_schema *schema, ntl_audio_declarations *found)
{
    return !find_message(schema, "PlaySound", PLAY, &found->play)               ? "PlaySound"
           : !find_message(schema, "StopSounds", STOP, &found->stop)            ? "StopSounds"
           : !find_message(schema, "PreloadSound", PRELOAD, &found->preload)    ? "PreloadSound"
           : !find_view(schema, "AudioSounds", SOUND, &found->sounds)           ? "Sound"
           : !find_view(schema, "AudioTracks", MUSIC, &found->tracks)           ? "Music"
           : !find_view(schema, "AudioGroups", GROUP, &found->groups)           ? "SoundGroup"
           : !find_view(schema, "AudioListeners", TRANSFORM, &found->listeners) ? "Transform"
                                                                                : NULL;
}

const char *ntl_find_audio_declarations(const ntl_schema *schema, ntl_audio_declarations *found)
{
    *found = (ntl_audio_declarations){0};
    if (!view_named(schema, "AudioSounds") || !view_named(schema, "AudioTracks")) {
        return NULL;
    }
    const char *differing = find_all(schema, found);
    found->are_there = !differing;
    return differing;
}

const void *ntl_audio_row(const ntl_frame *frame, const ntl_audio_view *view, size_t row,
                          ntl_entity *entity)
{
    const char *start = (const char *)frame->views[view->index].rows + row * view->row_size;
    if (entity) {
        memcpy(entity, start, sizeof *entity);
    }
    return start + view->offset;
}
