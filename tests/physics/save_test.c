#include "fixture.h"

#include <string.h>

static const ntl_vec2 zero = {0, 0};

static ntl_buffer save(yard *game)
{
    ntl_buffer saved;
    assert_int_equal(ntl_save_memory(game->gateway, &saved), NTL_OK);
    return saved;
}

static void load(yard *game, const ntl_buffer *saved)
{
    assert_int_equal(ntl_load_memory(game->gateway, saved->data, saved->size), NTL_OK);
    yard_count(game, 0);
}

static void cast_down(ntl_context *context, void *hit)
{
    *(Std_RayHit *)hit = Std_CastRay(context, (ntl_vec2){500, 0}, (ntl_vec2){500, 500}, 0);
}

static void bodies_are_rebuilt_and_fly_on(void **state)
{
    (void)state;
    yard first, second;
    yard_open(&first, (ntl_world_desc){0});
    yard_open(&second, (ntl_world_desc){0});
    ntl_spawn(first.gateway, Yard_Earth_id);
    ntl_entity floor = ntl_spawn(first.gateway, Yard_Floor_id);
    ntl_entity ball = yard_spawn(&first, Yard_Ball_id, zero, (ntl_vec2){50, -200}, 0);
    yard_run(&first, 30);
    ntl_buffer saved = save(&first);

    yard_spawn(&second, Yard_Wall_id, (ntl_vec2){500, 250}, zero, 0);
    yard_run(&second, 30);
    load(&second, &saved);
    Std_RayHit hit;
    ntl_call(second.gateway, cast_down, &hit);
    assert_int_equal(hit.Entity, floor);

    yard_run(&first, 120);
    yard_run(&second, 120);
    assert_near(yard_position(&second, ball).y, 84, 0.7);
    assert_near(yard_position(&second, ball).x, yard_position(&first, ball).x, 0.01);
    ntl_buffer_free(&saved);
    yard_close(&first);
    yard_close(&second);
}

static void a_contact_begins_again(void **state)
{
    (void)state;
    yard game;
    yard_open(&game, (ntl_world_desc){0});
    yard_spawn(&game, Yard_Zone_id, zero, zero, 0);
    ntl_entity ball = yard_spawn(&game, Yard_Ball_id, zero, zero, Yard_Witness_id);
    yard_run(&game, 5);
    ntl_buffer saved = save(&game);
    load(&game, &saved);
    yard_run(&game, 5);
    assert_int_equal(yard_count(&game, Yard_Began_id), 1);
    Yard_Witness witness;
    assert_int_equal(Yard_read_Witness(game.gateway, ball, &witness), NTL_OK);
    assert_int_equal(witness.Touching, 1);
    ntl_buffer_free(&saved);
    yard_close(&game);
}

static void every_load_of_a_save_goes_the_same_way(void **state)
{
    (void)state;
    yard used, fresh;
    yard_open(&used, (ntl_world_desc){0});
    yard_open(&fresh, (ntl_world_desc){.threading = NTL_INLINE});
    yard_fill_pit(&used);
    yard_run(&used, 50);
    ntl_buffer saved = save(&used);
    load(&fresh, &saved);
    yard_run(&fresh, 100);
    uint64_t digest = yard_digest(&fresh);
    for (int detour = 0; detour < 3; detour++) {
        yard_run(&used, detour);
        load(&used, &saved);
        yard_run(&used, 100);
        assert_int_equal(yard_digest(&used), digest);
    }
    ntl_buffer_free(&saved);
    yard_close(&used);
    yard_close(&fresh);
}

typedef struct tape {
    size_t size;
    char bytes[1 << 18];
} tape;

static bool append(void *user, const void *data, size_t size)
{
    tape *log = user;
    if (size > sizeof log->bytes - log->size) {
        return false;
    }
    memcpy(log->bytes + log->size, data, size);
    log->size += size;
    return true;
}

/* Records a second of the game, and plays that in a new world. */
static void assert_replays(yard *game, bool fills_pit)
{
    tape *log = test_calloc(1, sizeof *log);
    assert_int_equal(
        ntl_record_with(game->gateway, &(ntl_record_desc){.write = append, .user = log}), NTL_OK);
    if (fills_pit) {
        yard_fill_pit(game);
    }
    yard_run(game, 60);
    assert_int_equal(ntl_record_stop(game->gateway), NTL_OK);

    yard viewer;
    yard_open(&viewer, (ntl_world_desc){0});
    ntl_playback *playback;
    ntl_replay_progress progress;
    ntl_playback_desc desc = {.data = log->bytes, .size = log->size};
    assert_int_equal(ntl_playback_open(viewer.gateway, &desc, &playback), NTL_OK);
    assert_int_equal(ntl_playback_advance(playback, 1000, &progress), NTL_OK);
    ntl_playback_close(playback);
    assert_int_equal(yard_digest(&viewer), yard_digest(game));
    yard_close(&viewer);
    test_free(log);
}

static void a_recording_from_the_start_or_from_a_load_replays(void **state)
{
    (void)state;
    yard game;
    yard_open(&game, (ntl_world_desc){0});
    assert_replays(&game, true);
    ntl_buffer saved = save(&game);
    load(&game, &saved);
    ntl_buffer_free(&saved);
    assert_replays(&game, false);
    yard_close(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_are_rebuilt_and_fly_on),
        cmocka_unit_test(a_contact_begins_again),
        cmocka_unit_test(every_load_of_a_save_goes_the_same_way),
        cmocka_unit_test(a_recording_from_the_start_or_from_a_load_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
