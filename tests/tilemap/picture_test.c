/* A map in the kit, beside maps/level.png. Tiled's tmxrasterizer made that of a copy without the
 * objects that it would outline, and with the template and the sky's repeats written out. */
#include "picture.h"

#include <ntl/sdl/picture.h>
#include <ntl/sdl/tilemap.h>

#include <SDL_image.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static SDL_Surface *load(const char *path)
{
    SDL_Surface *file = IMG_Load(path);
    assert_non_null(file);
    SDL_Surface *pixels = SDL_ConvertSurfaceFormat(file, SDL_PIXELFORMAT_RGBA32, 0);
    SDL_FreeSurface(file);
    assert_non_null(pixels);
    return pixels;
}

static SDL_Surface *draw(bool has_camera)
{
    ntl_app *app = ntl_app_create(&(ntl_app_desc){.world.schema = &Picture_schema,
                                                  .folder = FIXTURES,
                                                  .parts = {ntl_draw_part(), ntl_tilemap_part()},
                                                  .scale = 1,
                                                  .frames = 3,
                                                  .screenshot = "level.png"});
    assert_non_null(app);
    ntl_spawn(ntl_app_gateway(app), Picture_Screen_id);
    ntl_spawn(ntl_app_gateway(app), Picture_Level_id);
    if (has_camera) {
        ntl_spawn(ntl_app_gateway(app), Picture_Eye_id);
    }
    while (ntl_app_turn(app)) {
    }
    assert_int_equal(ntl_app_destroy(app), 0);
    return load("level.png");
}

/* Counts the pixels of `area` in Tiled's picture that ours, `shift` further left, has otherwise. */
static int count_differences(const SDL_Surface *ours, SDL_Rect area, int shift)
{
    SDL_Surface *theirs = load(FIXTURES "/maps/level.png");
    assert_int_equal(ours->w, theirs->w);
    assert_int_equal(ours->h, theirs->h);
    int count = 0;
    for (ptrdiff_t y = area.y; y < area.y + area.h; y++) {
        for (ptrdiff_t x = area.x; x < area.x + area.w; x++) {
            const uint8_t *a = (uint8_t *)ours->pixels + y * ours->pitch + 4 * (x - shift);
            const uint8_t *b = (uint8_t *)theirs->pixels + y * theirs->pitch + 4 * x;
            bool differs = false;
            for (int lane = 0; lane < 3; lane++) {
                /* Ours is over black, and each rounds its own way. */
                differs |= abs(a[lane] - b[lane] * b[3] / 255) > 4;
            }
            count += differs;
        }
    }
    SDL_FreeSurface(theirs);
    return count;
}

static void a_map_looks_as_it_does_in_tiled(void **state)
{
    (void)state;
    SDL_Surface *ours = draw(false);
    assert_int_equal(count_differences(ours, (SDL_Rect){0, 0, 148, 160}, 0), 0);
    assert_int_equal(count_differences(ours, (SDL_Rect){148, 50, 172, 110}, 0), 0);
    /* The edges of a tile that is turned by 30 degrees are sampled otherwise. */
    assert_int_in_range(count_differences(ours, (SDL_Rect){148, 0, 172, 50}, 0), 0, 128);
    SDL_FreeSurface(ours);
}

static void parallax_moves_a_layer_by_its_share(void **state)
{
    (void)state;
    SDL_Surface *ours = draw(true);
    assert_int_equal(count_differences(ours, (SDL_Rect){40, 0, 100, 160}, 40), 0);
    assert_int_equal(count_differences(ours, (SDL_Rect){198, 70, 40, 30}, 10), 0);
    SDL_FreeSurface(ours);
}

int main(void)
{
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_map_looks_as_it_does_in_tiled),
                                       cmocka_unit_test(parallax_moves_a_layer_by_its_share)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
