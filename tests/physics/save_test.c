#include "fixture.h"

#include "save/bytes.h"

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

static void a_contact_lasts_through_a_load_and_then_ends(void **state)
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
    assert_int_equal(yard_count(&game, Yard_Began_id), 0);
    Yard_Witness witness;
    assert_int_equal(Yard_read_Witness(game.gateway, ball, &witness), NTL_OK);
    assert_int_equal(witness.Touching, 1);

    load(&game, &saved);
    Std_set_Transform(game.gateway, ball, &(Std_Transform){.Position = {0, -500}});
    yard_run(&game, 1);
    assert_int_equal(yard_count(&game, Yard_Ended_id), 1);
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

static uint64_t hash_of(yard *game)
{
    uint64_t hash;
    assert_int_equal(ntl_state_hash(game->gateway, &hash), NTL_OK);
    return hash;
}

static uint32_t draw(uint64_t *state, uint32_t end)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 33) % end;
}

static void open_fair(yard *game, int32_t show, uint64_t seed)
{
    yard_open(game, (ntl_world_desc){.threading = NTL_INLINE, .seed = seed});
    Yard_send_Open(game->gateway, ntl_spawn(game->gateway, Yard_Fair_id), &(Yard_Open){show});
}

/* Some ticks are empty, and some have several steps. */
static void run_tick(yard *game, int number)
{
    double seconds = number % 31 == 0 ? 0 : number % 17 == 0 ? 0.05 : 1.0 / 60;
    assert_int_equal(ntl_tick(game->gateway, seconds), NTL_OK);
    yard_count(game, 0);
}

enum {
    SHOWS = Yard_Show_Extremes + 1,
    TICKS = 500,
    FOLLOWED_TICKS = 40
};

/* One world is never saved, one is saved now and then, one is replaced by each of those saves for
 * good, and one loads each in the midst of something else. */
static void compare_runs(int32_t show, uint64_t seed)
{
    yard unbroken, saving, chained, loading;
    uint64_t hashes[TICKS + FOLLOWED_TICKS];
    open_fair(&unbroken, show, seed);
    for (int tick = 0; tick < TICKS + FOLLOWED_TICKS; tick++) {
        hashes[tick] = hash_of(&unbroken);
        run_tick(&unbroken, tick);
    }
    open_fair(&saving, show, seed);
    open_fair(&chained, show, seed);
    open_fair(&loading, (show + 1) % SHOWS, seed + 1);
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick == 0 || draw(&seed, 30) == 0) {
            ntl_buffer saved = save(&saving);
            load(&chained, &saved);
            load(&loading, &saved);
            ntl_buffer_free(&saved);
            for (int later = tick; later < tick + FOLLOWED_TICKS; later++) {
                assert_int_equal(hash_of(&loading), hashes[later]);
                run_tick(&loading, later);
            }
        }
        assert_int_equal(hash_of(&saving), hashes[tick]);
        assert_int_equal(hash_of(&chained), hashes[tick]);
        run_tick(&saving, tick);
        run_tick(&chained, tick);
    }
    yard_close(&unbroken);
    yard_close(&saving);
    yard_close(&chained);
    yard_close(&loading);
}

static void a_loaded_run_is_the_unbroken_one_bit_for_bit(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SHOWS; seed++) {
        compare_runs((int32_t)(seed % SHOWS), seed);
    }
}

static void a_stack_falls_asleep_and_stays_so_though_every_tick_is_loaded(void **state)
{
    (void)state;
    yard game;
    yard_open(&game, (ntl_world_desc){.threading = NTL_INLINE});
    ntl_spawn(game.gateway, Yard_Earth_id);
    ntl_spawn(game.gateway, Yard_Floor_id);
    ntl_entity top = 0;
    for (int level = 0; level < 6; level++) {
        top =
            yard_spawn(&game, Yard_Crate_id, (ntl_vec2){0, 83.5f - 32.5f * (float)level}, zero, 0);
    }
    ntl_vec2 rest = zero;
    for (int tick = 0; tick < 200; tick++) {
        yard_run(&game, 1);
        ntl_buffer saved = save(&game);
        load(&game, &saved);
        ntl_buffer_free(&saved);
        Std_RigidBody body;
        assert_int_equal(Std_read_RigidBody(game.gateway, top, &body), NTL_OK);
        rest = tick == 150 ? yard_position(&game, top) : rest;
        assert_true(tick < 150 || (body.Asleep && ntl_vec2_equal(yard_position(&game, top), rest)));
    }
    yard_close(&game);
}

/* The checksum is made to fit, so that the library itself must notice or survive each change. */
static void spoil_states(int32_t show)
{
    yard game;
    open_fair(&game, show, 5);
    yard_run(&game, 90);
    ntl_buffer saved = save(&game);
    unsigned char *bytes = saved.data;
    static const char name[] = "ntl::physics";
    size_t first = 0;
    while (memcmp(bytes + first, name, sizeof name) != 0) {
        first++;
    }
    first += sizeof name + 8;
    uint32_t size = (uint32_t)ntl_from_little(bytes + first - 8, 8);

    int noticed = 0;
    uint64_t chance = 1;
    for (int round = 0; round < 300; round++) {
        unsigned char *place = bytes + first + draw(&chance, size);
        unsigned char kept = *place;
        *place = (unsigned char)(round % 2 ? draw(&chance, 256) : kept ^ 1u << draw(&chance, 8));
        ntl_to_little(bytes + saved.size - 8, ntl_checksum(bytes, saved.size - 8), 8);
        yard victim;
        yard_open(&victim, (ntl_world_desc){.threading = NTL_INLINE});
        load(&victim, &saved);
        yard_run(&victim, 3);
        noticed += journal_skip(&victim.log) > 0 &&
                   strstr(victim.log.entries[0].text, "physics makes no sense");
        yard_close(&victim);
        *place = kept;
    }
    assert_true(noticed > 15);
    ntl_buffer_free(&saved);
    yard_close(&game);
}

static void a_spoiled_state_never_stops_box2d(void **state)
{
    (void)state;
    spoil_states(Yard_Show_Bullets);
    spoil_states(Yard_Show_Machines);
}

typedef struct tape {
    size_t size;
    char bytes[1 << 22];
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

static void change_a_global(ntl_context *context, void *data)
{
    (void)data;
    Yard_context_globals(context)->Heard++;
}

static void play(yard *viewer, const tape *log, uint64_t *chance)
{
    ntl_playback *playback;
    ntl_replay_progress progress = {0};
    ntl_playback_desc desc = {.data = log->bytes, .size = log->size};
    assert_int_equal(ntl_playback_open(viewer->gateway, &desc, &playback), NTL_OK);
    while (!progress.finished) {
        assert_int_equal(ntl_playback_advance(playback, 1 + draw(chance, 40), &progress), NTL_OK);
        ntl_buffer saved = save(viewer);
        ntl_buffer_free(&saved);
        Std_RayHit hit;
        ntl_call(viewer->gateway, cast_down, &hit);
    }
    ntl_playback_close(playback);
}

static void a_recording_from_any_moment_replays_through_saves_loads_and_calls(void **state)
{
    (void)state;
    tape *log = test_malloc(sizeof *log);
    for (uint64_t seed = 0, chance = 7; seed < SHOWS; seed++) {
        yard game, viewer;
        open_fair(&game, (int32_t)(seed % SHOWS), seed);
        yard_run(&game, seed == 0 ? 0 : (int)draw(&chance, 200));
        log->size = 0;
        ntl_record_desc desc = {.write = append, .user = log};
        assert_int_equal(ntl_record_with(game.gateway, &desc), NTL_OK);
        ntl_buffer saved = save(&game);
        for (int tick = 0; tick < 200; tick++) {
            uint32_t deed = draw(&chance, 50);
            Std_RayHit hit;
            if (deed < 2) {
                ntl_buffer_free(&saved);
                saved = save(&game);
            } else if (deed == 2) {
                load(&game, &saved);
            } else if (deed < 7) {
                ntl_call(game.gateway, deed < 5 ? change_a_global : cast_down, &hit);
            }
            run_tick(&game, tick);
        }
        ntl_buffer_free(&saved);
        assert_int_equal(ntl_record_stop(game.gateway), NTL_OK);

        yard_open(&viewer, (ntl_world_desc){0});
        for (int showing = 0; showing < 2; showing++) {
            play(&viewer, log, &chance);
            assert_int_equal(hash_of(&viewer), hash_of(&game));
        }
        yard_close(&viewer);
        yard_close(&game);
    }
    test_free(log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_are_rebuilt_and_fly_on),
        cmocka_unit_test(a_contact_lasts_through_a_load_and_then_ends),
        cmocka_unit_test(every_load_of_a_save_goes_the_same_way),
        cmocka_unit_test(a_loaded_run_is_the_unbroken_one_bit_for_bit),
        cmocka_unit_test(a_stack_falls_asleep_and_stays_so_though_every_tick_is_loaded),
        cmocka_unit_test(a_spoiled_state_never_stops_box2d),
        cmocka_unit_test(a_recording_from_any_moment_replays_through_saves_loads_and_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
