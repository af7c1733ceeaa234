#include "fixture.h"

#include "stale.h"

#include <ntl/physics.h>

#include <math.h>

enum {
    AWAKE = 0xFFFFFF,
    ASLEEP = 0x909090,
    STATIC = 0x60E060,
    SENSOR = 0xFFD840,
    CONTACT = 0xFF4040,
    JOINT = 0xFF80FF
};

static const ntl_vec2 zero = {0, 0};

/* The lines of one color. */
typedef struct sketch {
    uint32_t rgb;
    int lines;
    ntl_vec2 least, most;
} sketch;

static void note_line(void *user, ntl_vec2 from, ntl_vec2 to, uint32_t rgb)
{
    sketch *seen = user;
    if (rgb == seen->rgb) {
        seen->lines++;
        seen->least.x = fminf(seen->least.x, fminf(from.x, to.x));
        seen->least.y = fminf(seen->least.y, fminf(from.y, to.y));
        seen->most.x = fmaxf(seen->most.x, fmaxf(from.x, to.x));
        seen->most.y = fmaxf(seen->most.y, fmaxf(from.y, to.y));
    }
}

static sketch draw(yard *game, uint32_t rgb)
{
    sketch seen = {rgb, 0, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    assert_int_equal(ntl_physics_draw(ntl_latest_frame(game->gateway), note_line, &seen), NTL_OK);
    return seen;
}

static void assert_spans(sketch seen, ntl_vec2 least, ntl_vec2 most)
{
    assert_near(ntl_vec2_distance(seen.least, least), 0, 0.01);
    assert_near(ntl_vec2_distance(seen.most, most), 0, 0.01);
}

static void shapes_are_drawn_where_they_are_while_it_is_asked_for(void **state)
{
    (void)state;
    yard game;
    yard_open(&game, (ntl_world_desc){0});
    ntl_initializer turned[] = {NTL_FIELD(Std_Transform, Angle, 1.57079633f),
                                NTL_FIELD(Std_BoxShape, Offset, {500, 0})};
    ntl_spawn_with(game.gateway, Yard_Wall_id, turned, 2);
    yard_spawn(&game, Yard_Ball_id, zero, (ntl_vec2){60, 0}, 0);
    yard_spawn(&game, Yard_Zone_id, (ntl_vec2){30, 0}, zero, 0);
    yard_run(&game, 1);
    assert_int_equal(draw(&game, STATIC).lines, 0);

    ntl_entity lens = ntl_spawn(game.gateway, Yard_Lens_id);
    yard_run(&game, 1);
    assert_int_equal(draw(&game, STATIC).lines, 4);
    assert_spans(draw(&game, STATIC), (ntl_vec2){-200, 484}, (ntl_vec2){200, 516});
    assert_spans(draw(&game, AWAKE), (ntl_vec2){-14, -16}, (ntl_vec2){18, 16});
    assert_spans(draw(&game, SENSOR), (ntl_vec2){14, -16}, (ntl_vec2){46, 16});
    assert_int_equal(draw(&game, CONTACT).lines, 2);

    ntl_destroy(game.gateway, lens);
    yard_run(&game, 1);
    assert_int_equal(draw(&game, STATIC).lines, 0);
    yard_close(&game);
}

static void chains_capsules_parts_and_joints_are_drawn(void **state)
{
    (void)state;
    yard game;
    yard_open(&game, (ntl_world_desc){0});
    ntl_spawn(game.gateway, Yard_Lens_id);
    yard_spawn(&game, Yard_Shelf_id, (ntl_vec2){0, 300}, zero, 0);
    yard_spawn(&game, Yard_Hero_id, (ntl_vec2){-50, 100}, zero, Std_Sensor_id);
    yard_spawn(&game, Yard_Hammer_id, (ntl_vec2){200, 100}, zero, 0);
    ntl_spawn(game.gateway, Yard_Swing_id);
    yard_run(&game, 1);
    /* Two sides, and the stroke that shows where they face. */
    assert_int_equal(draw(&game, STATIC).lines, 3);
    assert_spans(draw(&game, STATIC), (ntl_vec2){-100, 296}, (ntl_vec2){100, 300});
    assert_spans(draw(&game, SENSOR), (ntl_vec2){-58, 84}, (ntl_vec2){-42, 116});
    assert_spans(draw(&game, AWAKE), (ntl_vec2){84, -16}, (ntl_vec2){280, 116});
    assert_spans(draw(&game, JOINT), (ntl_vec2){-2, -2}, (ntl_vec2){102, 2});
    yard_close(&game);
}

static void a_region_picks_from_more_than_fit(void **state)
{
    (void)state;
    yard game;
    yard_open(&game, (ntl_world_desc){0});
    for (int i = 0; i < 2100; i++) {
        yard_spawn(&game, Yard_Wall_id, (ntl_vec2){(float)i * 500, 0}, zero, 0);
    }
    ntl_entity lens = ntl_spawn(game.gateway, Yard_Lens_id);
    yard_run(&game, 1);
    size_t count;
    const Std_PhysicsDrawing *rows =
        Std_view_PhysicsDrawing(ntl_latest_frame(game.gateway), &count);
    assert_int_equal(rows[0].PhysicsDebug.Omitted, 2100 - 2048);
    assert_int_equal(draw(&game, STATIC).lines, 4 * 2048);

    ntl_initializer region[] = {NTL_FIELD(Std_PhysicsDebug, From, {2098 * 500 + 10, 0}),
                                NTL_FIELD(Std_PhysicsDebug, To, {2200 * 500, 10})};
    ntl_set(game.gateway, lens, region, 2);
    yard_run(&game, 1);
    assert_int_equal(draw(&game, STATIC).lines, 4 * 2);
    yard_close(&game);
}

static void drawing_goes_on_while_the_worker_runs(void **state)
{
    (void)state;
    yard game;
    yard_open(&game, (ntl_world_desc){0});
    yard_fill_pit(&game);
    ntl_spawn(game.gateway, Yard_Lens_id);
    yard_run(&game, 1);
    for (int i = 0; i < 200; i++) {
        ntl_tick(game.gateway, 1.0 / 60);
        assert_int_equal(draw(&game, STATIC).lines, 3 * 4);
    }
    yard_close(&game);
}

static void a_sleeper_has_its_own_color(void **state)
{
    (void)state;
    yard game;
    yard_open(&game, (ntl_world_desc){0});
    yard_spawn(&game, Yard_Crate_id, zero, zero, Std_PhysicsDebug_id);
    yard_run(&game, 60);
    assert_int_equal(draw(&game, ASLEEP).lines, 4);
    yard_close(&game);
}

static void a_wrong_call_is_refused(void **state)
{
    (void)state;
    yard game;
    yard_open(&game, (ntl_world_desc){.schema = &Stale_schema});
    const ntl_frame *frame = ntl_latest_frame(game.gateway);
    assert_int_equal(ntl_physics_draw(frame, note_line, NULL), NTL_MISMATCH);
    assert_int_equal(ntl_physics_draw(frame, NULL, NULL), NTL_INVALID);
    assert_int_equal(ntl_physics_draw(NULL, note_line, NULL), NTL_INVALID);
    yard_close(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_drawn_where_they_are_while_it_is_asked_for),
        cmocka_unit_test(chains_capsules_parts_and_joints_are_drawn),
        cmocka_unit_test(a_region_picks_from_more_than_fit),
        cmocka_unit_test(drawing_goes_on_while_the_worker_runs),
        cmocka_unit_test(a_sleeper_has_its_own_color),
        cmocka_unit_test(a_wrong_call_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
