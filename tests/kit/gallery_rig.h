/* What the tests of std/draw.ntl share. */
#ifndef NTL_TESTS_GALLERY_RIG_H
#define NTL_TESTS_GALLERY_RIG_H

#include "gallery.h"
#include "rig.h"

enum {
    BLACK = 0x000000,
    RED = 0xFF0000,
    GREEN = 0x00FF00,
    BLUE = 0x0000FF,
    WHITE = 0xFFFFFF
};

/* As rig_prepare and rig_open. They write quarters.xpm: red and green, over blue and white. Each
 * Finished goes into `heard` as "clip@tick". */
int gallery_prepare(void **state);
int gallery_open(void **state);

#define IN_GALLERY(test) cmocka_unit_test_setup_teardown(test, gallery_open, rig_close)
#define BEFORE_GALLERY(test) cmocka_unit_test_setup_teardown(test, gallery_prepare, rig_close)

#define SET(stage, entity, ...)                                                                 \
    assert_int_equal(ntl_set((stage)->gateway, entity, (ntl_initializer[]){__VA_ARGS__},        \
                             sizeof(ntl_initializer[]){__VA_ARGS__} / sizeof(ntl_initializer)), \
                     NTL_OK)

ntl_entity put(rig *stage, ntl_id prototype, float x, float y);
void write_plain_image(const char *path, int side, uint32_t rgb);
void make_folder(const char *path);

/* Runs a turn, and keeps the picture of half way through its tick. */
void shoot_half_way(rig *stage);

/* The smallest rectangle around all that is not black. */
SDL_Rect lit_bounds(const rig *stage);

#define assert_bounds(stage, left, top, width, height)                             \
    do {                                                                           \
        SDL_Rect lit = lit_bounds(stage);                                          \
        if (!SDL_RectEquals(&lit, &(SDL_Rect){left, top, width, height})) {        \
            fail_msg("%d by %d are lit, from %d, %d", lit.w, lit.h, lit.x, lit.y); \
        }                                                                          \
    } while (0)

#endif
