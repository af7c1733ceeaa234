/* The JSON that Aseprite exports beside a sprite sheet, as a hash or as an array. */
#ifndef NTL_SDL_PICTURE_ASEPRITE_H
#define NTL_SDL_PICTURE_ASEPRITE_H

#include <ntl/sdl/draw.h>

enum {
    NTL_ASEPRITE_MOST_BYTES = 16 * 1024 * 1024,
    NTL_ASEPRITE_MOST_FRAMES = 16384,
    NTL_ASEPRITE_MOST_TAGS = 1024,
    NTL_ASEPRITE_LONGEST_SIDE = 16384,
    NTL_ASEPRITE_NAME_BYTES = 256,
    NTL_ASEPRITE_MISTAKE_BYTES = 400
};

typedef struct ntl_aseprite_frame {
    ntl_rect region;
    ntl_vec2 size;      /* before it was trimmed */
    ntl_vec2 inset;     /* of the region in that */
    int32_t start, end; /* in milliseconds from the sheet's first frame */
} ntl_aseprite_frame;

typedef struct ntl_aseprite_tag {
    char name[NTL_ASEPRITE_NAME_BYTES];
    int32_t from, to;
    int32_t repeat; /* zero for ever */
    bool reverses, bounces;
} ntl_aseprite_tag;

/* All zero is an empty one. The last tag has no name, and all frames. */
typedef struct ntl_aseprite {
    char image[NTL_ASEPRITE_NAME_BYTES]; /* from the file's folder */
    ntl_aseprite_frame *frames;
    ntl_aseprite_tag *tags;
    size_t frame_count, tag_count;
} ntl_aseprite;

/* After a failure the sheet is empty, and `mistake` has a line that goes after the file's name. */
bool ntl_aseprite_read(ntl_aseprite *sheet, const void *data, size_t size,
                       char mistake[NTL_ASEPRITE_MISTAKE_BYTES]);
void ntl_aseprite_free(ntl_aseprite *sheet);

/* The first of that name, or NULL. */
const ntl_aseprite_tag *ntl_aseprite_find(const ntl_aseprite *sheet, const char *name);

/* With all of its repeats; or if they have no end, once around. */
double ntl_aseprite_seconds(const ntl_aseprite *sheet, const ntl_aseprite_tag *tag);

/* Any time that is out of range gives the first or the last frame. */
const ntl_aseprite_frame *ntl_aseprite_frame_at(const ntl_aseprite *sheet,
                                                const ntl_aseprite_tag *tag, double seconds);

#endif
