/* What the files that fill a list of items share. All of it is the worker's. */
#ifndef NTL_SDL_PICTURE_GATHERING_H
#define NTL_SDL_PICTURE_GATHERING_H

#include "gather.h"
#include "sheets.h"
#include "tracks.h"

#include <math.h>

enum {
    NTL_MOST_GATHER_SOURCES = 4
};

typedef struct ntl_gather_entry {
    ntl_gather_source *add;
    void *user;
} ntl_gather_entry;

typedef struct ntl_gather_sources {
    ntl_gather_entry items[NTL_MOST_GATHER_SOURCES];
    size_t count;
} ntl_gather_sources;

typedef struct ntl_particle ntl_particle;

/* A rectangle by its middle and half of its size. */
typedef struct ntl_area {
    ntl_vec2 middle, half;
} ntl_area;

struct ntl_gather {
    ntl_images images;
    ntl_sheets *sheets;
    ntl_notices *notices;
    const ntl_gather_sources *sources;

    /* An address alone could be a later schema's. */
    const ntl_schema *schema;
    uint64_t digest;
    bool has_ids;
    ntl_picture_ids ids;

    /* Of this tick. */
    ntl_context *context;
    ntl_item_list *list;
    ntl_vec2 size;
    double now;
    float seconds; /* zero unless it follows on the last */
    float teleport_distance;
    ntl_area world_area; /* for things without parallax */

    /* What the next tick starts from. */
    ntl_tracks tracks;
    ntl_entity camera;
    uint8_t camera_teleports;
    ntl_viewpoint viewpoint;
    ntl_particle *particles;
    size_t particle_count, particle_capacity;
};

/* Fills the list, for a picture of that size unless the world has a Window. `seconds` is the length
 * of the tick that has just run, or zero if none has. */
void ntl_gather_run(ntl_gather *gather, ntl_context *context, ntl_item_list *list, ntl_vec2 size,
                    double seconds);
void ntl_gather_free(ntl_gather *gather);

/* The view, with room for what moves into it. */
ntl_area ntl_gather_area(const ntl_gather *gather, const ntl_placing *placing);

/* Whether something may show that reaches so far from its placing's offset. False for NaN. */
static inline bool ntl_gather_sees(const ntl_gather *gather, const ntl_placing *placing,
                                   const ntl_transform_fields *transform, ntl_vec2 reach)
{
    bool is_plain = !placing->OnScreen && placing->Parallax.x == 1 && placing->Parallax.y == 1;
    ntl_area area = is_plain ? gather->world_area : ntl_gather_area(gather, placing);
    float offset = fabsf(placing->Offset.x) + fabsf(placing->Offset.y);
    return fabsf(transform->Position.x - area.middle.x) <= area.half.x + reach.x + offset &&
           fabsf(transform->Position.y - area.middle.y) <= area.half.y + reach.y + offset;
}

/* An item that stands still. */
ntl_item ntl_item_at(const ntl_placing *placing, const ntl_transform_fields *transform);

/* The entities with a component and a Transform, in runs. A game may have enlarged both. */
typedef struct ntl_rows {
    ntl_query query;
    size_t own_size, transform_size;
} ntl_rows;

void ntl_rows_begin(ntl_rows *rows, const ntl_gather *gather, ntl_id component);

static inline const void *ntl_row_own(const ntl_rows *rows, size_t row)
{
    return (const char *)rows->query.columns[0] + row * rows->own_size;
}

static inline const ntl_transform_fields *ntl_row_transform(const ntl_rows *rows, size_t row)
{
    return (const void *)((const char *)rows->query.columns[1] + row * rows->transform_size);
}

/* From 0 up to 1, and moves `state` on. The world's generator is not for pictures. */
float ntl_picture_random(uint64_t *state);

/* listing.c */
void ntl_gather_shapes(ntl_gather *gather);
void ntl_gather_sprites(ntl_gather *gather);
void ntl_gather_labels(ntl_gather *gather);

/* particles.c */
void ntl_gather_particles(ntl_gather *gather);

#endif
