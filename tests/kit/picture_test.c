/* The components of std/draw.ntl, on pixels. A Tile is 8 by 8. */
#include "gallery_rig.h"

#include <ntl/prototypes.h>
#include <ntl/save.h>

static const float RIGHT_ANGLE = 1.5707964F;

/* Of a Tile at 20, 20, in reading order. */
static void expect_quarters(rig *stage, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    rig_shoot(stage, NULL);
    assert_bounds(stage, 16, 16, 8, 8);
    assert_pixel(stage, 17, 17, a);
    assert_pixel(stage, 22, 17, b);
    assert_pixel(stage, 17, 22, c);
    assert_pixel(stage, 22, 22, d);
}

static void a_sprite_is_flipped_turned_tinted_and_cut(void **state)
{
    rig *stage = *state;
    ntl_entity tile = put(stage, Gallery_Tile_id, 20, 20);
    expect_quarters(stage, RED, GREEN, BLUE, WHITE);
    SET(stage, tile, NTL_FIELD(Std_Sprite, FlipX, true));
    expect_quarters(stage, GREEN, RED, WHITE, BLUE);
    SET(stage, tile, NTL_FIELD(Std_Transform, Angle, RIGHT_ANGLE));
    expect_quarters(stage, WHITE, GREEN, BLUE, RED);
    SET(stage, tile, NTL_FIELD(Std_Transform, Angle, 0), NTL_FIELD(Std_Sprite, FlipX, false),
        NTL_FIELD(Std_Sprite, FlipY, true), NTL_FIELD(Std_Sprite, Tint, {1, 0.5F, 1, 0.5F}));
    expect_quarters(stage, 0x000080, 0x804080, 0x800000, 0x004000);

    SET(stage, tile, NTL_FIELD(Std_Sprite, FlipY, false), NTL_FIELD(Std_Sprite, Pivot, {0, 0}),
        NTL_FIELD(Std_Sprite, Region, {1, 0, 5, 1}), NTL_FIELD(Std_Sprite, Offset, {2, 3}));
    rig_shoot(stage, NULL);
    assert_bounds(stage, 22, 23, 4, 4);
    SET(stage, tile, NTL_FIELD(Std_Sprite, Visible, false));
    rig_shoot(stage, NULL);
    assert_bounds(stage, 0, 0, 0, 0);
}

static ntl_entity put_box(rig *stage, float y, ntl_vec4 color)
{
    ntl_entity box = put(stage, Gallery_Figure_id, 20, y);
    SET(stage, box, NTL_FIELD(Std_Shape, Color, color));
    return box;
}

static void expect_middle(rig *stage, uint32_t color)
{
    rig_shoot(stage, NULL);
    assert_pixel(stage, 21, 21, color);
}

static void layers_heights_and_the_screen_decide_the_order(void **state)
{
    rig *stage = *state;
    ntl_entity red = put_box(stage, 22, (ntl_vec4){1, 0, 0, 1});
    ntl_entity green = put_box(stage, 20, (ntl_vec4){0, 1, 0, 1});
    expect_middle(stage, GREEN);
    SET(stage, red, NTL_FIELD(Std_Shape, OrderByY, true));
    SET(stage, green, NTL_FIELD(Std_Shape, OrderByY, true));
    expect_middle(stage, RED);
    SET(stage, green, NTL_FIELD(Std_Shape, Layer, 9));
    expect_middle(stage, GREEN);
    SET(stage, green, NTL_FIELD(Std_Shape, Blend, Std_BlendMode_Add));
    expect_middle(stage, 0xFFFF00);
    SET(stage, green, NTL_FIELD(Std_Shape, Blend, Std_BlendMode_Multiply));
    expect_middle(stage, BLACK);
    SET(stage, red, NTL_FIELD(Std_Shape, OnScreen, true));
    expect_middle(stage, RED);
    SET(stage, red, NTL_FIELD(Std_Shape, Layer, -1));
    SET(stage, green, NTL_FIELD(Std_Shape, Layer, -5), NTL_FIELD(Std_Shape, Blend, 0));
    expect_middle(stage, GREEN);
}

static void the_camera_moves_and_zooms_all_but_the_screen(void **state)
{
    rig *stage = *state;
    ntl_entity eye = put(stage, Gallery_Eye_id, 1032, 24);
    ntl_entity tile = put(stage, Gallery_Tile_id, 1040, 20);
    rig_shoot(stage, NULL);
    assert_bounds(stage, 36, 16, 8, 8);
    SET(stage, eye, NTL_FIELD(Std_Camera, Zoom, 2));
    rig_shoot(stage, NULL);
    assert_bounds(stage, 40, 8, 16, 16);
    ntl_draw_view view = ntl_draw_read_view(stage->app);
    assert_true(view.zoom == 2 && view.corner.x == 1016 && view.corner.y == 12);

    SET(stage, eye, NTL_FIELD(Std_Camera, Zoom, 1));
    SET(stage, tile, NTL_FIELD(Std_Transform, Position, {520, 20}),
        NTL_FIELD(Std_Sprite, Parallax, {0.5F, 1}));
    rig_shoot(stage, NULL);
    assert_bounds(stage, 16, 16, 8, 8);
    SET(stage, tile, NTL_FIELD(Std_Transform, Position, {-9004, 20}),
        NTL_FIELD(Std_Sprite, RepeatX, true));
    rig_shoot(stage, NULL);
    assert_bounds(stage, 0, 16, 64, 8);
    assert_pixel(stage, 0, 17, GREEN);
    assert_pixel(stage, 4, 17, RED);

    SET(stage, eye, NTL_FIELD(Std_Camera, Shake, 9), NTL_FIELD(Std_Camera, ShakeDecay, 0));
    int moved = 0;
    for (int i = 0; i < 8; i++) {
        rig_shoot(stage, NULL);
        assert_int_in_range(lit_bounds(stage).y, 16 - 9, 16 + 9);
        moved += lit_bounds(stage).y != 16;
    }
    assert_int_in_range(moved, 4, 8);
    SET(stage, tile, NTL_FIELD(Std_Transform, Position, {20, 20}),
        NTL_FIELD(Std_Sprite, RepeatX, false), NTL_FIELD(Std_Sprite, OnScreen, true));
    expect_quarters(stage, RED, GREEN, BLUE, WHITE);
}

static void expect_left_half_way(rig *stage, int left)
{
    shoot_half_way(stage);
    assert_bounds(stage, left, 16, 8, 8);
}

static void motion_is_smoothed_but_no_spawn_teleport_or_load(void **state)
{
    rig *stage = *state;
    ntl_entity runner = put(stage, Gallery_Runner_id, 4, 20);
    SET(stage, runner, NTL_FIELD(Gallery_Mover, Step, {8, 0}));
    expect_left_half_way(stage, 8);
    assert_int_equal(ntl_save(stage->gateway, "runner.save"), NTL_OK);
    expect_left_half_way(stage, 12);
    Gallery_send_Teleport(stage->gateway, runner, &(Gallery_Teleport){{32, 20}});
    expect_left_half_way(stage, 36);
    expect_left_half_way(stage, 40);
    SET(stage, runner, NTL_FIELD(Std_Transform, Position, {-30, 20}));
    rig_turns(stage, 1);
    SET(stage, runner, NTL_FIELD(Std_Transform, Position, {42, 20}));
    expect_left_half_way(stage, 46);
    assert_int_equal(ntl_load(stage->gateway, "runner.save"), NTL_OK);
    expect_left_half_way(stage, 16);
    expect_left_half_way(stage, 20);
}

static void the_camera_and_what_enters_the_view_are_smoothed(void **state)
{
    rig *stage = *state;
    ntl_entity eye = put(stage, Gallery_Eye_id, 32, 24);
    ntl_entity runner = put(stage, Gallery_Runner_id, -20, 20);
    rig_turns(stage, 1);
    SET(stage, runner, NTL_FIELD(Std_Transform, Position, {40, 20}));
    expect_left_half_way(stage, 6);
    SET(stage, eye, NTL_FIELD(Std_Transform, Position, {52, 24}));
    expect_left_half_way(stage, 26);
    Gallery_send_Teleport(stage->gateway, eye, &(Gallery_Teleport){{32, 24}});
    expect_left_half_way(stage, 36);
}

static void only_what_is_near_the_view_is_copied_and_it_is_one_batch(void **state)
{
    rig *stage = *state;
    for (int i = 0; i < 5000; i++) {
        put(stage, Gallery_Tile_id, i < 8 ? (float)(4 + 8 * i) : (float)(200 + i), 20);
    }
    rig_turns(stage, 2);
    ntl_draw_counts counts = ntl_draw_read_counts(stage->app);
    assert_int_equal(counts.listed, 8);
    assert_int_equal(counts.quads, 8);
    assert_int_equal(counts.batches, 1);

    write_plain_image("large.png", 512, GREEN);
    ntl_entity far = put(stage, Gallery_Tile_id, -1000, 20);
    SET(stage, far, NTL_FIELD(Std_Sprite, Image, "large.png"));
    for (int i = 0; i < 2; i++) {
        rig_shoot(stage, NULL);
        assert_pixel(stage, 23, 40, GREEN);
        assert_pixel(stage, 24, 40, BLACK);
    }
}

static void expect_area(rig *stage, int area)
{
    rig_shoot(stage, NULL);
    assert_int_in_range(lround(lit_area(stage)), area * 97 / 100, area * 103 / 100);
}

static void shapes_have_their_areas(void **state)
{
    rig *stage = *state;
    ntl_entity shape = put(stage, Gallery_Figure_id, 32, 24);
    SET(stage, shape, NTL_FIELD(Std_Shape, Size, {30, 20}));
    expect_area(stage, 600);
    SET(stage, shape, NTL_FIELD(Std_Shape, Thickness, 2));
    expect_area(stage, 600 - 26 * 16);
    SET(stage, shape, NTL_FIELD(Std_Transform, Angle, 0.5F));
    expect_area(stage, 600 - 26 * 16);
    SET(stage, shape, NTL_FIELD(Std_Shape, Thickness, 0), NTL_FIELD(Std_Shape, Rounding, 10));
    expect_area(stage, 200 + 314);
    SET(stage, shape, NTL_FIELD(Std_Shape, Kind, Std_ShapeKind_Circle),
        NTL_FIELD(Std_Shape, Radius, 10));
    expect_area(stage, 314);
    ntl_vec2 points[] = {{0, 0}, {20, 0}, {0, 20}};
    SET(stage, shape, NTL_FIELD(Std_Shape, Kind, Std_ShapeKind_Polygon),
        NTL_FIELD(Std_Shape, Points, {.count = 3, .items = points}));
    expect_area(stage, 200);
    SET(stage, shape, NTL_FIELD(Std_Shape, Kind, Std_ShapeKind_Line),
        NTL_FIELD(Std_Shape, Thickness, 2),
        NTL_FIELD(Std_Shape, Points, {.count = 2, .items = points}));
    expect_area(stage, 43);
}

static void gradients_run_their_way(void **state)
{
    rig *stage = *state;
    ntl_entity shape = put(stage, Gallery_Figure_id, 32, 24);
    SET(stage, shape, NTL_FIELD(Std_Shape, Size, {64, 48}),
        NTL_FIELD(Std_Shape, EndColor, {0, 0, 0, 1}),
        NTL_FIELD(Std_Shape, Gradient, Std_ShapeGradient_Down));
    rig_shoot(stage, NULL);
    assert_pixel(stage, 5, 12, 0xBDBDBD);
    assert_pixel(stage, 60, 36, 0x3D3D3D);
    SET(stage, shape, NTL_FIELD(Std_Shape, Gradient, Std_ShapeGradient_Across));
    rig_shoot(stage, NULL);
    assert_pixel(stage, 16, 40, 0xBDBDBD);
    SET(stage, shape, NTL_FIELD(Std_Shape, Kind, Std_ShapeKind_Circle),
        NTL_FIELD(Std_Shape, Radius, 24),
        NTL_FIELD(Std_Shape, Gradient, Std_ShapeGradient_Outward));
    rig_shoot(stage, NULL);
    assert_int_in_range(pixel_at(stage, 32, 24) >> 16, 240, 255);
    assert_int_in_range(pixel_at(stage, 44, 24) >> 16, 112, 132);
}

static void particles_fly_outlive_their_emitter_and_end(void **state)
{
    rig *stage = *state;
    ntl_entity sparks = put(stage, Gallery_Sparks_id, 10, 20);
    SET(stage, sparks, NTL_FIELD(Std_Particles, Burst, 1), NTL_FIELD(Std_Particles, Once, true),
        NTL_FIELD(Std_Particles, Life, 0.6F), NTL_FIELD(Std_Particles, Gravity, {0, 80}));
    rig_turns(stage, 30);
    rig_shoot(stage, NULL);
    assert_false(ntl_alive(stage->gateway, sparks));
    assert_bounds(stage, 39, 29, 2, 2);
    rig_turns(stage, 7);
    assert_int_equal(ntl_draw_read_counts(stage->app).listed, 0);

    sparks = put(stage, Gallery_Sparks_id, 10, 20);
    SET(stage, sparks, NTL_FIELD(Std_Particles, Burst, INT32_MAX));
    rig_turns(stage, 1);
    assert_int_equal(ntl_draw_read_counts(stage->app).listed, 65536);
}

static void a_window_sets_the_size_and_the_background(void **state)
{
    rig *stage = *state;
    ntl_spawn(stage->gateway, Gallery_Screen_id);
    put(stage, Gallery_Eye_id, 100, 100);
    put(stage, Gallery_Tile_id, 100, 100);
    rig_shoot(stage, NULL);
    assert_int_equal(stage->picture->w, 32);
    assert_int_equal(stage->picture->h, 20);
    assert_pixel(stage, 0, 0, BLUE);
    assert_pixel(stage, 12, 6, RED);
    assert_pixel(stage, 19, 13, WHITE);
}

static void a_paused_app_shows_changes_and_holds_its_particles(void **state)
{
    rig *stage = *state;
    ntl_entity sparks = put(stage, Gallery_Sparks_id, 10, 20);
    SET(stage, sparks, NTL_FIELD(Std_Particles, Burst, 1));
    rig_turns(stage, 1);
    ntl_app_set_paused(stage->app, true);
    rig_turns(stage, 9);
    put(stage, Gallery_Tile_id, 20, 20);
    rig_shoot(stage, NULL);
    assert_bounds(stage, 9, 16, 15, 8);
    assert_int_equal(ntl_draw_read_counts(stage->app).listed, 2);
}

static void in_real_time_nothing_moves_backwards(void **state)
{
    rig *stage = *state;
    stage->desc.frames = 0;
    stage->desc.tick_rate = 25;
    rig_start(stage);
    ntl_entity eye = put(stage, Gallery_Eye_id, 32, 24);
    SET(stage, eye, NTL_FIELD(Gallery_Mover, Step, {30, 0}));
    for (float left = 0; left < 200;) {
        rig_turns(stage, 1);
        float next = ntl_draw_read_view(stage->app).corner.x;
        assert_true(next >= left);
        left = next;
    }
}

static void paint_under(ntl_app *app, void *user, ntl_canvas *canvas, const ntl_frame *frame)
{
    (void)app;
    (void)user;
    (void)frame;
    ntl_draw_rect(canvas, (ntl_rect){0, 0, RIG_WIDTH, RIG_HEIGHT}, ntl_rgb(0x808080));
}

static void paint_over(rig *stage, ntl_canvas *canvas)
{
    (void)stage;
    ntl_draw_rect(canvas, (ntl_rect){20, 20, 9, 9}, ntl_rgb(0xFFFF00));
}

static void a_host_draws_under_and_over(void **state)
{
    rig *stage = *state;
    stage->desc.draw_under = paint_under;
    stage->desc.world.threading = NTL_INLINE;
    rig_start(stage);
    put(stage, Gallery_Tile_id, 20, 20);
    rig_shoot(stage, paint_over);
    assert_pixel(stage, 0, 0, 0x808080);
    assert_pixel(stage, 17, 17, RED);
    assert_pixel(stage, 22, 22, 0xFFFF00);
}

static void a_game_without_the_components_is_left_alone(void **state)
{
    rig *stage = *state;
    stage->desc.parts[0] = ntl_draw_part();
    rig_start(stage);
    rig_shoot(stage, NULL);
    assert_bounds(stage, 0, 0, 0, 0);
    assert_true(ntl_draw_read_view(stage->app).zoom == 1);
}

static void numbers_that_make_no_sense_do_no_harm(void **state)
{
    rig *stage = *state;
    ntl_entity eye = put(stage, Gallery_Eye_id, 32, 24);
    ntl_entity thing = put(stage, Gallery_Flipbook_id, 20, 20);
    const ntl_initializer more[] = {NTL_FIELD(Std_Shape, Gradient, Std_ShapeGradient_Down),
                                    NTL_FIELD(Std_Label, Text, {.count = 2, .bytes = "hi"}),
                                    NTL_FIELD(Std_Particles, Rate, 60)};
    assert_int_equal(ntl_add(stage->gateway, thing, more, SDL_arraysize(more)), NTL_OK);
    const float odd[] = {NAN, INFINITY, -INFINITY, 1e30F, -1, 1e-30F, 0};
    for (size_t i = 0; i < SDL_arraysize(odd); i++) {
        float x = odd[i];
        const ntl_initializer each[] = {NTL_FIELD(Std_Transform, Position, {x, 20}),
                                        NTL_FIELD(Std_Transform, Angle, x),
                                        NTL_FIELD(Std_Sprite, Scale, {x, x}),
                                        NTL_FIELD(Std_Sprite, Region, {x, x, x, x}),
                                        NTL_FIELD(Std_Sprite, Parallax, {x, x}),
                                        NTL_FIELD(Std_Sprite, Tint, {x, x, x, x}),
                                        NTL_FIELD(Std_Animation, FrameSize, {x, x}),
                                        NTL_FIELD(Std_Shape, Size, {x, x}),
                                        NTL_FIELD(Std_Shape, Rounding, x),
                                        NTL_FIELD(Std_Shape, Thickness, x),
                                        NTL_FIELD(Std_Label, Size, x),
                                        NTL_FIELD(Std_Label, Wrap, x),
                                        NTL_FIELD(Std_Particles, Life, x),
                                        NTL_FIELD(Std_Particles, Size, x)};
        for (size_t j = 0; j < SDL_arraysize(each); j++) {
            ntl_entity spoiled = ntl_clone(stage->gateway, thing, NULL, 0);
            SET(stage, spoiled, each[j], NTL_FIELD(Std_Sprite, RepeatX, j % 2));
            rig_turns(stage, 1);
            ntl_destroy(stage->gateway, spoiled);
        }
        SET(stage, eye, NTL_FIELD(Std_Camera, Zoom, x));
        rig_turns(stage, 1);
        SET(stage, eye, NTL_FIELD(Std_Camera, Zoom, 1));
    }
    ntl_entity tile = put(stage, Gallery_Tile_id, 50, 40);
    SET(stage, tile, NTL_FIELD(Std_Sprite, Layer, 1));
    rig_shoot(stage, NULL);
    assert_pixel(stage, 47, 37, RED);
}

int test_picture(void)
{
    const struct CMUnitTest tests[] = {
        IN_GALLERY(a_sprite_is_flipped_turned_tinted_and_cut),
        IN_GALLERY(layers_heights_and_the_screen_decide_the_order),
        IN_GALLERY(the_camera_moves_and_zooms_all_but_the_screen),
        IN_GALLERY(motion_is_smoothed_but_no_spawn_teleport_or_load),
        IN_GALLERY(the_camera_and_what_enters_the_view_are_smoothed),
        IN_GALLERY(only_what_is_near_the_view_is_copied_and_it_is_one_batch),
        IN_GALLERY(shapes_have_their_areas),
        IN_GALLERY(gradients_run_their_way),
        IN_GALLERY(particles_fly_outlive_their_emitter_and_end),
        IN_GALLERY(a_window_sets_the_size_and_the_background),
        IN_GALLERY(a_paused_app_shows_changes_and_holds_its_particles),
        BEFORE_GALLERY(in_real_time_nothing_moves_backwards),
        BEFORE_GALLERY(a_host_draws_under_and_over),
        PREPARED(a_game_without_the_components_is_left_alone),
        IN_GALLERY(numbers_that_make_no_sense_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
