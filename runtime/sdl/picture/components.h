/* The components of std/draw.ntl as C reads them. A game may have added fields after these. */
#ifndef NTL_SDL_PICTURE_COMPONENTS_H
#define NTL_SDL_PICTURE_COMPONENTS_H

#include <ntl/growing.h>

enum {
    NTL_ASSET_NAME_BYTES = 96,
    NTL_CLIP_NAME_BYTES = 32,
    NTL_TITLE_BYTES = 128
};

typedef struct ntl_transform_fields {
    ntl_vec2 Position;
    float Angle;
} ntl_transform_fields;

enum {
    NTL_SCALING_WHOLE,
    NTL_SCALING_FIT
};

typedef struct ntl_window_fields {
    ntl_vec2 Size;
    ntl_vec4 Background;
    int32_t Scaling;
    float TeleportDistance;
    bool Smooth, Fullscreen;
    char Title[NTL_TITLE_BYTES];
} ntl_window_fields;

typedef struct ntl_camera_fields {
    bool Active;
    uint8_t Teleports;
    float Zoom;
    ntl_vec2 Center;
    float Shake;
} ntl_camera_fields;

/* What each of the next four begins with. */
typedef struct ntl_placing {
    bool Visible, OnScreen, OrderByY;
    uint8_t Teleports;
    int32_t Layer;
    ntl_vec2 Offset, Parallax;
    int32_t Blend;
} ntl_placing;

typedef struct ntl_sprite_fields {
    ntl_placing placing;
    bool FlipX, FlipY, RepeatX, RepeatY;
    ntl_vec2 Scale, Pivot;
    ntl_vec4 Region;
    char Image[NTL_ASSET_NAME_BYTES];
    ntl_vec4 Tint;
} ntl_sprite_fields;

enum {
    NTL_SHAPE_BOX,
    NTL_SHAPE_CIRCLE,
    NTL_SHAPE_LINE,
    NTL_SHAPE_POLYGON
};

enum {
    NTL_GRADIENT_NONE,
    NTL_GRADIENT_DOWN,
    NTL_GRADIENT_ACROSS,
    NTL_GRADIENT_OUTWARD
};

typedef struct ntl_shape_fields {
    ntl_placing placing;
    int32_t Kind;
    ntl_vec2 Size, Pivot;
    float Rounding, Radius, Thickness;
    ntl_vec4 Color, EndColor;
    int32_t Gradient;
    ntl_growing Points;
} ntl_shape_fields;

typedef struct ntl_label_fields {
    ntl_placing placing;
    float Size;
    ntl_text Text;
    float Wrap;
    int32_t Align, Anchor;
    ntl_vec4 Color, Shadow;
    char Font[NTL_ASSET_NAME_BYTES];
} ntl_label_fields;

typedef struct ntl_particles_fields {
    ntl_placing placing;
    int32_t Due;
    float Rate;
    int32_t Burst;
    ntl_vec2 Area;
    float Direction, Spread, Speed, Life, Variation;
    ntl_vec2 Gravity;
    float Spin, Size, EndSize;
    ntl_vec4 Color, EndColor;
    char Image[NTL_ASSET_NAME_BYTES];
} ntl_particles_fields;

typedef struct ntl_animation_fields {
    ntl_vec2 FrameSize;
    int32_t Frame;
    char Sheet[NTL_ASSET_NAME_BYTES];
    char Started[NTL_CLIP_NAME_BYTES];
    NTL_ALIGN_POINTER double Time;
    double Length;
} ntl_animation_fields;

typedef struct ntl_picture_ids {
    ntl_id transform, window, camera, sprite, animation, shape, label, particles;
} ntl_picture_ids;

/* Whether the schema includes std/draw.ntl. A game without it may have a Sprite of its own. */
bool ntl_schema_draws(const ntl_schema *schema);

/* Returns NULL, or the name of a component that is missing or differs. */
const char *ntl_find_picture_ids(const ntl_schema *schema, ntl_picture_ids *ids);

#endif
