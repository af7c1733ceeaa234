/* What the host sees of each tick. */
#include "scene.h"

static const ntl_frame *frame_after_tick(scene *stage, double seconds)
{
    assert_ok(ntl_tick(stage->gateway, seconds));
    ntl_flush(stage->gateway);
    return ntl_latest_frame(stage->gateway);
}

static void frame_zero_is_empty_whatever_has_happened(void **state)
{
    scene *stage = *state;
    ntl_spawn(stage->gateway, Lab_Trio_id);
    Lab_set_global_Gravity(stage->gateway, 1);
    ntl_flush(stage->gateway);
    const ntl_frame *frame = ntl_latest_frame(stage->gateway);
    size_t count = 1;
    Lab_view_Pairs(frame, &count);
    assert_int_equal(count, 0);
    assert_int_equal(frame->number, 0);
    assert_true(Lab_frame_globals(frame)->Gravity == 9.5f);
}

static void a_view_holds_those_with_all_its_components_in_visiting_order(void **state)
{
    scene *stage = *state;
    ntl_entity whole = ntl_spawn(stage->gateway, Lab_Trio_id);
    ntl_entity thinned = ntl_spawn(stage->gateway, Lab_Trio_id);
    ntl_entity extended = spawn_solo(stage, 10);
    spawn_solo(stage, 11);
    Lab_remove_Second(stage->gateway, thinned);
    Lab_add_Second(stage->gateway, extended, &(Lab_Second){.Value = 20});

    size_t count;
    const Lab_Pairs *rows = Lab_view_Pairs(frame_after_tick(stage, 1), &count);
    assert_int_equal(count, 2);
    REQUIRE(rows);
    assert_true(rows[0].entity == extended && rows[0].First.Value == 10);
    assert_int_equal(rows[0].Second.Value, 20);
    assert_true(rows[1].entity == whole && rows[1].First.Value == 1);
    assert_int_equal(rows[1].Second.Value, 2);

    ntl_destroy(stage->gateway, whole);
    ntl_destroy(stage->gateway, extended);
    Lab_view_Pairs(frame_after_tick(stage, 1), &count);
    assert_int_equal(count, 0);
}

static void a_tick_of_no_length_makes_a_frame_too(void **state)
{
    scene *stage = *state;
    ntl_spawn(stage->gateway, Lab_Watch_id);
    frame_after_tick(stage, 1.5);
    const ntl_frame *frame = frame_after_tick(stage, 0);
    assert_int_equal(frame->number, 2);
    assert_true(frame->time == 1.5);
    assert_int_equal(Lab_frame_globals(frame)->Beats, 2);
}

/* Every Watch was there from the start, so all of a frame must agree with its number. */
static void a_frame_can_be_published_without_a_tick(void **state)
{
    scene *stage = *state;
    frame_after_tick(stage, 1.5);
    ntl_spawn(stage->gateway, Lab_Trio_id);
    Lab_set_global_Gravity(stage->gateway, 1);
    assert_ok(ntl_publish_frame(stage->gateway));
    ntl_flush(stage->gateway);
    const ntl_frame *frame = ntl_latest_frame(stage->gateway);
    size_t count = 0;
    Lab_view_Pairs(frame, &count);
    assert_int_equal(count, 1);
    assert_int_equal(frame->number, 1);
    assert_true(frame->time == 1.5);
    assert_true(Lab_frame_globals(frame)->Gravity == 1);
}

static void assert_whole(const ntl_frame *frame, size_t watches)
{
    size_t count;
    const Lab_Clocks *rows = Lab_view_Clocks(frame, &count);
    assert_int_equal(count, frame->number ? watches : 0);
    assert_int_equal(Lab_frame_globals(frame)->Beats, frame->number * watches);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(rows[i].Clock.Ticks, frame->number);
    }
}

static void a_frame_stays_as_it_is_until_the_host_asks_again(void **state)
{
    scene *stage = *state;
    ntl_spawn(stage->gateway, Lab_Watch_id);
    const ntl_frame *held = frame_after_tick(stage, 1);
    for (int i = 0; i < 10; i++) {
        for (int j = 0; j < 20; j++) {
            ntl_spawn(stage->gateway, Lab_Watch_id);
        }
        ntl_tick(stage->gateway, 1);
    }
    ntl_flush(stage->gateway);
    assert_int_equal(held->number, 1);
    assert_whole(held, 1);
    assert_int_equal(ntl_latest_frame(stage->gateway)->number, 11);
    assert_int_equal(ntl_latest_frame(stage->gateway)->number, 11);
}

static void asking_for_a_frame_never_waits(void **state)
{
    scene *stage = *state;
    ntl_tick(stage->gateway, 1);
    block_worker(stage);
    ntl_tick(stage->gateway, 1);
    assert_int_equal(ntl_latest_frame(stage->gateway)->number, 1);
}

static void frames_are_whole_while_the_worker_runs_ahead(void **state)
{
    enum {
        WATCHES = 20,
        TICKS = 1000
    };
    scene *stage = *state;
    for (int i = 0; i < WATCHES; i++) {
        ntl_spawn(stage->gateway, Lab_Watch_id);
    }
    for (int i = 0; i < TICKS; i++) {
        ntl_tick(stage->gateway, 1);
    }
    for (uint64_t seen = 0; seen < TICKS;) {
        const ntl_frame *frame = ntl_latest_frame(stage->gateway);
        assert_true(frame->number >= seen);
        assert_whole(frame, WATCHES);
        seen = frame->number;
    }
}

int test_frames(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(frame_zero_is_empty_whatever_has_happened),
        BOTH_WAYS(a_view_holds_those_with_all_its_components_in_visiting_order),
        BOTH_WAYS(a_tick_of_no_length_makes_a_frame_too),
        BOTH_WAYS(a_frame_can_be_published_without_a_tick),
        BOTH_WAYS(a_frame_stays_as_it_is_until_the_host_asks_again),
        THREADED(asking_for_a_frame_never_waits),
        THREADED(frames_are_whole_while_the_worker_runs_ahead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
