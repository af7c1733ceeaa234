/* Drawing, in logical pixels from the top left corner, with y downwards. Later calls cover earlier
 * ones. Round and slanted edges are smoothed.
 *
 * Thread: the app's, inside its `draw` callback. Nothing keeps a pointer, and nothing fails: what
 * cannot be drawn, such as a shape at NaN, is left out. */
#ifndef NTL_SDL_DRAW_H
#define NTL_SDL_DRAW_H

#include <ntl/sdl/content.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ntl_canvas ntl_canvas;

typedef struct ntl_rect {
    float x, y, width, height;
} ntl_rect;

/* Any thread. From 0xRRGGBB, and an alpha from 0 to 1. In a descriptor the colour of all zeros
 * means the default, so these three never return it: a fade to nothing stays invisible. */
NTL_API ntl_color ntl_rgb(uint32_t rgb);
NTL_API ntl_color ntl_rgba(uint32_t rgb, float alpha);
/* `from` at 0 or less, and `to` at 1 or more. */
NTL_API ntl_color ntl_color_mix(ntl_color from, ntl_color to, float amount);

typedef enum ntl_blend {
    NTL_BLEND_ALPHA, /* paint */
    NTL_BLEND_ADD,   /* light */
    /* Shade: darkens what is there, and white leaves it as it is. A sprite's alpha is ignored, and
     * points are painted. */
    NTL_BLEND_MULTIPLY
} ntl_blend;

/* The app's logical resolution. */
NTL_API ntl_vec2 ntl_canvas_size(const ntl_canvas *canvas);

/* These three hold for the calls that follow, until the end of the picture. The camera is the point
 * that appears at the top left corner. The clip is on the screen, and NULL lifts it. */
NTL_API void ntl_canvas_set_camera(ntl_canvas *canvas, ntl_vec2 camera);
NTL_API void ntl_canvas_set_blend(ntl_canvas *canvas, ntl_blend blend);
NTL_API void ntl_canvas_set_clip(ntl_canvas *canvas, const ntl_rect *clip);

/* Rectangles snap to whole pixels. An outline lies inside its shape. */
NTL_API void ntl_draw_rect(ntl_canvas *canvas, ntl_rect rect, ntl_color color);
NTL_API void ntl_draw_rect_outline(ntl_canvas *canvas, ntl_rect rect, float thickness,
                                   ntl_color color);
NTL_API void ntl_draw_gradient(ntl_canvas *canvas, ntl_rect rect, ntl_color top, ntl_color bottom);
NTL_API void ntl_draw_rounded_rect(ntl_canvas *canvas, ntl_rect rect, float radius,
                                   ntl_color color);

/* With round ends. The middle of a pixel is at .5, so that is where a thin line is sharpest. */
NTL_API void ntl_draw_line(ntl_canvas *canvas, ntl_vec2 from, ntl_vec2 to, float thickness,
                           ntl_color color);
NTL_API void ntl_draw_circle(ntl_canvas *canvas, ntl_vec2 center, float radius, ntl_color color);
NTL_API void ntl_draw_circle_outline(ntl_canvas *canvas, ntl_vec2 center, float radius,
                                     float thickness, ntl_color color);
/* Filled; it need not be convex. */
NTL_API void ntl_draw_polygon(ntl_canvas *canvas, const ntl_vec2 *corners, size_t count,
                              ntl_color color);

/* A soft light that fades to nothing at the radius. It adds, whatever the canvas's blend. */
NTL_API void ntl_draw_glow(ntl_canvas *canvas, ntl_vec2 center, float radius, ntl_color color);

/* Zero means the default. */
typedef struct ntl_sprite {
    ntl_rect region; /* of the texture; all of it */
    ntl_vec2 size;   /* on the canvas; the region's */
    float scale;     /* multiplies the size; 1 */
    ntl_vec2 pivot;  /* from the middle, in sizes: (-0.5, -0.5) is the top left corner */
    float rotation;  /* about the pivot, in radians, clockwise as vec2:angle() is on the screen */
    ntl_color tint;  /* multiplies the pixels; white */
    bool flip_x, flip_y;
    uint64_t reserved[4];
} ntl_sprite;

/* Puts the sprite's pivot at `position`. `sprite` may be NULL. Where its region overhangs the
 * texture, it is transparent. */
NTL_API void ntl_draw_sprite(ntl_canvas *canvas, const ntl_texture *texture, ntl_vec2 position,
                             const ntl_sprite *sprite);

/* Zero means the default. The strides are in bytes, so the arrays can be columns of a view. */
typedef struct ntl_points {
    size_t count;
    const ntl_vec2 *positions;
    size_t position_stride;  /* packed */
    const ntl_color *colors; /* one for each point; without them, all have `color` */
    size_t color_stride;     /* packed */
    ntl_color color;         /* white */
    int32_t size;            /* of each, in pixels, up to 16; 1 */
    bool round;              /* discs in place of squares */
    /* How much of this call's last picture stays, below 1, which leaves trails. Up to four calls in
     * a picture can have one; they are told apart by their order. */
    float afterglow;
    uint64_t reserved[4];
} ntl_points;

/* Draws very many dots at the price of one image of the canvas's size. */
NTL_API void ntl_draw_points(ntl_canvas *canvas, const ntl_points *points);

/* The built-in font at a scale of 1. */
enum {
    NTL_FONT_CAPITAL_HEIGHT = 7,
    NTL_FONT_HEIGHT = 9, /* with the tails of g, j, p, q and y */
    NTL_FONT_LINE_HEIGHT = 11
};

typedef enum ntl_align {
    NTL_ALIGN_LEFT,
    NTL_ALIGN_CENTER,
    NTL_ALIGN_RIGHT
} ntl_align;

/* Zero means the default. */
typedef struct ntl_text_style {
    ntl_color color;  /* white */
    ntl_color shadow; /* none */
    int32_t scale;    /* up to 64; 1 */
    ntl_align align;  /* which part of each line is at the position's x */
    float wrap;       /* the width at which lines break, between words if they can; none */
    bool monospace;
    uint64_t reserved[4];
} ntl_text_style;

/* Draws UTF-8 with the top of its first line at `position`, and returns its size. The font has
 * Latin letters, and shows others as a box. `style` may be NULL. */
NTL_API ntl_vec2 ntl_draw_text(ntl_canvas *canvas, ntl_vec2 position, const ntl_text_style *style,
                               const char *format, ...) NTL_PRINTF(4, 5);

/* Any thread. The size that ntl_draw_text would return. */
NTL_API ntl_vec2 ntl_measure_text(const ntl_text_style *style, const char *text);

#ifdef __cplusplus
}
#endif

#endif
