/* What the drawing calls leave in a screenshot. Smooth shapes are checked by their areas. */
#include "rig.h"

#include <math.h>

#define WHITE ntl_rgb(0xFFFFFF)
#define PI 3.14159265F

static void paint_rects(rig *stage, ntl_canvas *canvas)
{
    (void)stage;
    ntl_draw_rect(canvas, (ntl_rect){0, 0, 8, 8}, ntl_rgb(0x8000C0));
    ntl_draw_rect(canvas, (ntl_rect){2, 0, 2, 8}, ntl_rgba(0x00FF00, 0.5F));
    ntl_draw_rect_outline(canvas, (ntl_rect){10, 0, 8, 8}, 2, ntl_rgba(0xFFFFFF, 0.5F));
    ntl_draw_gradient(canvas, (ntl_rect){20, 0, 4, 5}, ntl_rgb(0xFF0000), ntl_rgb(0x0000FF));
    ntl_canvas_set_blend(canvas, NTL_BLEND_ADD);
    ntl_draw_rect(canvas, (ntl_rect){5, 0, 2, 8}, ntl_rgb(0x102080));
    ntl_canvas_set_camera(canvas, (ntl_vec2){100, -20});
    ntl_canvas_set_clip(canvas, &(ntl_rect){0, 0, 3, RIG_HEIGHT});
    ntl_draw_rect(canvas, (ntl_rect){101, 0, 8, 1}, WHITE);
    ntl_canvas_set_clip(canvas, &(ntl_rect){0});
    ntl_draw_rect(canvas, (ntl_rect){100, 0, 8, 8}, WHITE);
}

static void rectangles_obey_the_blend_the_camera_and_the_clip(void **state)
{
    rig *stage = *state;
    /* The second picture shows that the first left no state behind. */
    rig_shoot(stage, paint_rects);
    rig_shoot(stage, paint_rects);
    assert_pixel(stage, 7, 7, 0x8000C0);
    assert_pixel(stage, 8, 8, 0x000000);
    assert_pixel(stage, 2, 0, 0x408060);
    assert_pixel(stage, 5, 0, 0x9020FF);
    assert_pixel(stage, 10, 0, 0x808080);
    assert_pixel(stage, 16, 4, 0x808080);
    assert_pixel(stage, 12, 2, 0x000000);
    assert_pixel(stage, 20, 0, 0xFF0000);
    assert_pixel(stage, 20, 2, 0x800080);
    assert_pixel(stage, 20, 4, 0x0000FF);
    assert_pixel(stage, 0, 20, 0x000000);
    assert_pixel(stage, 2, 20, 0xFFFFFF);
    assert_pixel(stage, 3, 20, 0x000000);
}

static void paint_shape(rig *stage, ntl_canvas *canvas)
{
    const ntl_vec2 center = {1030.3F, 24.6F};
    const ntl_vec2 notched[] = {{1005, 5}, {1045, 5}, {1025, 20}, {1045, 35}, {1005, 35}};
    ntl_canvas_set_camera(canvas, (ntl_vec2){1000, 0});
    switch (*(const int *)stage->data) {
    case 0:
        ntl_draw_circle(canvas, center, 20, WHITE);
        break;
    case 1:
        ntl_draw_circle_outline(canvas, center, 20, 3, WHITE);
        break;
    case 2:
        ntl_draw_line(canvas, (ntl_vec2){1010, 8}, (ntl_vec2){1050, 38}, 4, WHITE);
        break;
    case 3:
        ntl_draw_line(canvas, (ntl_vec2){-1e6F, 10.5F}, (ntl_vec2){1e6F, 10.5F}, 0.5F, WHITE);
        break;
    case 4:
        ntl_draw_rounded_rect(canvas, (ntl_rect){1004, 4, 40, 30}, 10, WHITE);
        break;
    case 5:
        ntl_draw_polygon(canvas, notched, SDL_arraysize(notched), WHITE);
        break;
    case 6:
        ntl_draw_circle(canvas, (ntl_vec2){1000, 0}, 20, WHITE);
        break;
    default:
        ntl_draw_circle(canvas, center, 1e9F, WHITE);
    }
}

static void shapes_have_their_true_areas(void **state)
{
    rig *stage = *state;
    const float areas[] = {PI * 400,         PI * (400 - 289),      50 * 4 + PI * 4,
                           RIG_WIDTH / 2.0F, 1200 - (4 - PI) * 100, 1200 - 300,
                           PI * 100,         RIG_WIDTH * RIG_HEIGHT};
    for (int i = 0; i < (int)SDL_arraysize(areas); i++) {
        stage->data = &i;
        rig_shoot(stage, paint_shape);
        assert_float_equal((float)lit_area(stage), areas[i], (areas[i] / 100));
    }
    stage->paint = NULL;
    stage->data = NULL;
}

static const ntl_texture *make_quarters(rig *stage)
{
    const ntl_color pixels[] = {ntl_rgb(0xFF0000), ntl_rgb(0x00FF00), ntl_rgb(0x0000FF), WHITE};
    return ntl_content_create(stage->content, "quarters", 2, 2, pixels);
}

static void paint_sprite(rig *stage, ntl_canvas *canvas)
{
    ntl_canvas_set_camera(canvas, (ntl_vec2){-4, -4});
    ntl_draw_sprite(canvas, ntl_content_find(stage->content, "quarters"), (ntl_vec2){20, 20},
                    stage->data);
}

static void sprites_scale_flip_turn_and_tint(void **state)
{
    rig *stage = *state;
    assert_non_null(make_quarters(stage));
    const struct {
        ntl_sprite sprite;
        uint32_t top_left, top_right, bottom_left;
    } cases[] = {
        {{.scale = 8}, 0xFF0000, 0x00FF00, 0x0000FF},
        {{.scale = 8, .flip_x = true}, 0x00FF00, 0xFF0000, 0xFFFFFF},
        {{.scale = 8, .flip_y = true}, 0x0000FF, 0xFFFFFF, 0xFF0000},
        {{.scale = 8, .rotation = PI / 2}, 0x0000FF, 0xFF0000, 0xFFFFFF},
        {{.scale = 8, .tint = ntl_rgba(0x80FF00, 0.5F)}, 0x400000, 0x008000, 0x000000},
        {{.scale = 8, .tint = ntl_rgba(0x000000, 0)}, 0x000000, 0x000000, 0x000000},
        {{.region = {1, 0, 1, 2}, .size = {16, 16}}, 0x00FF00, 0x00FF00, 0xFFFFFF},
        /* Regions that overhang the texture, or miss it. */
        {{.region = {1, 0, 2, 2}, .scale = 8}, 0x00FF00, 0x000000, 0xFFFFFF},
        {{.region = {1, 0, 2, 2}, .scale = 8, .flip_x = true}, 0x000000, 0x00FF00, 0x000000},
        {{.region = {0, -1, 2, 2}, .scale = 8}, 0x000000, 0x000000, 0xFF0000},
        {{.region = {-1, 0, 2, 2}, .scale = 8, .rotation = PI / 2}, 0x000000, 0x000000, 0x0000FF},
        {{.region = {2, 0, 2, 2}, .scale = 8}, 0x000000, 0x000000, 0x000000},
        {{.scale = 8, .pivot = {0.5F, 0.5F}}, 0xFFFFFF, 0x000000, 0x000000},
        {{.scale = 8, .pivot = {0.5F, 0.5F}, .rotation = PI / 2}, 0x000000, 0xFFFFFF, 0x000000},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        stage->data = &cases[i].sprite;
        rig_shoot(stage, paint_sprite);
        assert_pixel(stage, 20, 20, cases[i].top_left);
        assert_pixel(stage, 28, 20, cases[i].top_right);
        assert_pixel(stage, 20, 28, cases[i].bottom_left);
    }
}

static void paint_shade(rig *stage, ntl_canvas *canvas)
{
    ntl_texture *map = ntl_content_create(stage->content, "map", 1, 1, (ntl_color[]){WHITE});
    ntl_draw_rect(canvas, (ntl_rect){0, 0, RIG_WIDTH, RIG_HEIGHT}, ntl_rgb(0x80C0FF));
    ntl_canvas_set_blend(canvas, NTL_BLEND_MULTIPLY);
    ntl_draw_rect(canvas, (ntl_rect){0, 0, 8, 8}, ntl_rgba(0xFF0000, 0.5F));
    ntl_draw_sprite(canvas, map, (ntl_vec2){12, 4}, &(ntl_sprite){.scale = 8});
    assert_int_equal(ntl_texture_update(map, (ntl_color[]){ntl_rgb(0xFF8000)}), NTL_OK);
    ntl_draw_sprite(canvas, map, (ntl_vec2){20, 4}, &(ntl_sprite){.scale = 8});
}

static void a_light_map_multiplies_and_can_be_updated(void **state)
{
    rig *stage = *state;
    rig_shoot(stage, paint_shade);
    assert_pixel(stage, 4, 4, 0x806080);
    assert_pixel(stage, 12, 4, 0x80C0FF);
    assert_pixel(stage, 20, 4, 0x806000);
}

static void paint_glow(rig *stage, ntl_canvas *canvas)
{
    (void)stage;
    ntl_draw_rect(canvas, (ntl_rect){0, 0, RIG_WIDTH, RIG_HEIGHT}, ntl_rgb(0x000040));
    ntl_draw_glow(canvas, (ntl_vec2){24, 24}, 20, ntl_rgb(0xFF0000));
}

static void a_glow_adds_light_that_falls_off(void **state)
{
    rig *stage = *state;
    rig_shoot(stage, paint_glow);
    assert_pixel(stage, 24, 24, 0xFC0040);
    for (int x = 25; x < 40; x++) {
        assert_true(pixel_at(stage, x, 24) < pixel_at(stage, x - 1, 24));
    }
    assert_pixel(stage, 43, 24, 0x000040);
}

typedef struct row {
    ntl_entity entity;
    ntl_color color;
    ntl_vec2 position;
} row;

static void paint_points(rig *stage, ntl_canvas *canvas)
{
    (void)stage;
    const row rows[] = {
        {0, ntl_rgb(0x60C010), {0.9F, 0.9F}},
        {0, ntl_rgb(0x60C010), {0, 0}},
        {0, ntl_rgba(0xFF0000, 0.5F), {63.9F, 47.9F}},
        {0, WHITE, {-0.1F, 5}},
        {0, WHITE, {64, 5}},
        {0, WHITE, {5, 48}},
    };
    ntl_points points = {.count = SDL_arraysize(rows),
                         .positions = &rows->position,
                         .position_stride = sizeof *rows,
                         .colors = &rows->color,
                         .color_stride = sizeof *rows};
    ntl_canvas_set_blend(canvas, NTL_BLEND_ADD);
    ntl_draw_points(canvas, &points);

    const row paint[] = {{0, ntl_rgb(0xFF0000), {1, 1}}, {0, ntl_rgba(0x0000FF, 0.5F), {2, 1}}};
    ntl_canvas_set_blend(canvas, NTL_BLEND_ALPHA);
    ntl_canvas_set_camera(canvas, (ntl_vec2){1, -20});
    points.count = SDL_arraysize(paint);
    points.positions = &paint->position;
    points.colors = &paint->color;
    points.size = 3;
    ntl_draw_points(canvas, &points);
}

static void points_add_up_or_paint_over_and_stop_at_the_edges(void **state)
{
    rig *stage = *state;
    rig_shoot(stage, paint_points);
    assert_pixel(stage, 0, 0, 0xC0FF20);
    assert_pixel(stage, 63, 47, 0x800000);
    assert_pixel(stage, 0, 5, 0x000000);
    assert_pixel(stage, 0, 6, 0x000000);
    assert_pixel(stage, 63, 4, 0x000000);
    assert_pixel(stage, 1, 22, 0x800080);
    assert_pixel(stage, 2, 20, 0x000080);
    assert_pixel(stage, 63, 20, 0x000000);
}

static void paint_given_points(rig *stage, ntl_canvas *canvas)
{
    ntl_draw_points(canvas, stage->data);
}

static void paint_given_lights(rig *stage, ntl_canvas *canvas)
{
    ntl_canvas_set_blend(canvas, NTL_BLEND_ADD);
    ntl_draw_points(canvas, stage->data);
}

static void round_points_leave_a_fading_trail(void **state)
{
    rig *stage = *state;
    for (int is_light = 0; is_light < 2; is_light++) {
        ntl_vec2 place = {10, 10};
        stage->data = &(ntl_points){1, &place, .size = 12, .round = true, .afterglow = 0.5F};
        rig_shoot(stage, is_light ? paint_given_lights : paint_given_points);
        assert_float_equal((float)lit_area(stage), (PI * 36), 2);
        place.x = 40;
        rig_shoot(stage, stage->paint);
        assert_pixel(stage, 10, 10, 0x7F7F7F);
        rig_turns(stage, 7);
        rig_shoot(stage, stage->paint);
        assert_int_equal(pixel_at(stage, 10, 10), 0);
    }
    stage->data = NULL;
}

static void paint_nonsense(rig *stage, ntl_canvas *canvas)
{
    const ntl_texture *texture = make_quarters(stage);
    const float numbers[] = {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 1e10F};
    for (size_t i = 0; i < SDL_arraysize(numbers); i++) {
        float odd = numbers[i];
        ntl_vec2 far = {odd, odd};
        ntl_draw_rect(canvas, (ntl_rect){odd, odd, 5, 5}, WHITE);
        ntl_draw_rect_outline(canvas, (ntl_rect){odd, 0, 5, 5}, odd, WHITE);
        ntl_draw_gradient(canvas, (ntl_rect){0, odd, 5, 5}, WHITE, WHITE);
        ntl_draw_rounded_rect(canvas, (ntl_rect){odd, odd, 5, 5}, odd, WHITE);
        ntl_draw_line(canvas, far, far, 2, WHITE);
        ntl_draw_circle(canvas, far, 5, WHITE);
        ntl_draw_circle_outline(canvas, (ntl_vec2){5, 5}, -fabsf(odd), odd, WHITE);
        ntl_draw_polygon(canvas, (ntl_vec2[]){far, far, far}, 3, WHITE);
        ntl_draw_glow(canvas, far, odd, WHITE);
        ntl_draw_sprite(canvas, texture, far, &(ntl_sprite){.rotation = odd, .pivot = far});
        ntl_draw_sprite(canvas, texture, (ntl_vec2){5, 5}, &(ntl_sprite){.scale = odd});
        ntl_draw_points(canvas, &(ntl_points){1, &far, .size = 1000, .afterglow = odd});
        ntl_draw_text(canvas, far, &(ntl_text_style){.scale = INT32_MAX, .wrap = odd}, "far away");
    }
    ntl_draw_rect(canvas, (ntl_rect){9, 9, -5, -5}, WHITE);
    ntl_draw_sprite(canvas, NULL, (ntl_vec2){5, 5}, NULL);
    ntl_draw_polygon(canvas, NULL, 0, WHITE);
    ntl_draw_points(canvas, &(ntl_points){.count = 5});
}

static void nonsense_draws_nothing(void **state)
{
    rig *stage = *state;
    rig_shoot(stage, paint_nonsense);
    assert_true(lit_area(stage) == 0);
}

int test_drawing(void)
{
    const struct CMUnitTest tests[] = {
        STARTED(rectangles_obey_the_blend_the_camera_and_the_clip),
        STARTED(shapes_have_their_true_areas),
        STARTED(sprites_scale_flip_turn_and_tint),
        STARTED(a_light_map_multiplies_and_can_be_updated),
        STARTED(a_glow_adds_light_that_falls_off),
        STARTED(points_add_up_or_paint_over_and_stop_at_the_edges),
        STARTED(round_points_leave_a_fading_trail),
        STARTED(nonsense_draws_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
