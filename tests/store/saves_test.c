/* What a save keeps, and what a load does to the world that was there. */
#include "hive.h"
#include "stage.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

static void load(const stage *self, const ntl_buffer *save)
{
    OK(ntl_load_memory(self->gateway, save->data, save->size));
}

static void a_random_run_resumed_at_a_random_tick_equals_the_unbroken_one(void **state)
{
    (void)state;
    enum {
        TURNS = 120
    };
    for (uint64_t seed = 1; seed <= 12; seed++) {
        uint64_t dice = seed;
        uint32_t pause = draw(&dice, TURNS);
        stage *unbroken = stage_open((ntl_world_desc){.seed = seed});
        stage *resumed = stage_open_threaded((ntl_world_desc){.seed = 999});
        populate(unbroken);
        for (uint32_t turn = 0; turn < pause; turn++) {
            play_turn(unbroken, seed + turn, false);
        }
        /* Half of the loads go over a world with a past of its own. */
        for (uint32_t turn = 0; turn < seed % 2 * 40; turn++) {
            play_turn(resumed, turn, false);
        }
        ntl_buffer save = save_of(unbroken);
        load(resumed, &save);
        digest_events(unbroken, 0);
        digest_events(resumed, 0);
        for (uint32_t turn = pause; turn < TURNS; turn++) {
            uint64_t before = hash_of(unbroken);
            assert_int_equal(hash_of(resumed), before);
            play_turn(unbroken, seed + turn, false);
            play_turn(resumed, seed + turn, false);
            assert_int_not_equal(hash_of(unbroken), before);
            assert_int_equal(digest_events(resumed, 1), digest_events(unbroken, 1));
        }
        ntl_buffer_free(&save);
        stage_close(unbroken);
        stage_close(resumed);
    }
}

static void check_relations(ntl_context *context, void *data)
{
    const ntl_entity *entities = data;
    ntl_entity maid = ntl_context_child(context, entities[0], "Maid");
    ntl_entity post = ntl_context_next_sibling(context, maid);
    assert_int_equal(ntl_context_first_child(context, entities[0]), maid);
    assert_int_equal(ntl_context_child(context, entities[0], "Post"), post);
    assert_int_equal(ntl_context_next_sibling(context, post), entities[1]);
    assert_int_equal(ntl_context_child(context, entities[0], "pet"), entities[1]);
    assert_int_equal(ntl_context_attribute(context, entities[0], "Count")->as.integer, INT64_MIN);
    assert_true(ntl_context_attribute(context, entities[0], "Ratio")->as.real == -0.25);
    assert_string_equal(ntl_context_attribute(context, entities[0], "Title")->as.string,
                        "première");
    assert_true(ntl_context_attribute(context, entities[0], "Wild")->as.boolean);
}

static void find_queen(ntl_context *context, void *data)
{
    ntl_query query;
    OK(ntl_query_begin(&query, context, (ntl_id[]){Hive_Shield_id}, 1));
    *(ntl_entity *)data = ntl_query_next(&query);
}

static void every_kind_of_state_comes_back_under_its_handle(void **state)
{
    (void)state;
    stage *first = stage_open((ntl_world_desc){0});
    populate(first);
    ntl_entity queen;
    OK(ntl_call(first->gateway, find_queen, &queen));
    ntl_entity drone = ntl_spawn(first->gateway, Hive_Drone_id);
    OK(ntl_attach(first->gateway, drone, queen, "pet"));
    OK(Hive_add_Venom(first->gateway, drone, NULL));
    OK(Hive_remove_Place(first->gateway, drone));
    OK(Hive_add_Place(first->gateway, drone, &(Hive_Place){.At = {NAN, -0.0f}}));
    OK(ntl_tick(first->gateway, 0));
    Hive_Body body = {.Life = -5,
                      .Age = 0.1,
                      .Stung = true,
                      .Wide = UINT64_MAX - 1,
                      .Feeling = Hive_Mood_Asleep,
                      .Name = "douze octets",
                      .Foe = queen,
                      .Child = Hive_Stone_id,
                      .Cells = {2, {{-128, Hive_Mood_Angry, 1}, {.Depth = 4}}},
                      .Wings = {INFINITY, 3},
                      .Alarm = INT64_MIN,
                      .Cache = 77};
    OK(Hive_set_Body(first->gateway, drone, &body));
    OK(Hive_set_global_Favourite(first->gateway, drone));
    OK(Hive_set_global_Screen(first->gateway, 640));
    ntl_buffer save = save_of(first);
    stage_close(first);

    stage *second = stage_open((ntl_world_desc){0});
    OK(Hive_set_global_Screen(second->gateway, 1920));
    load(second, &save);
    Hive_Body loaded;
    OK(Hive_read_Body(second->gateway, drone, &loaded));
    assert_true(loaded.Life == -5 && loaded.Age == 0.1 && loaded.Stung);
    assert_true(loaded.Wide == UINT64_MAX - 1 && loaded.Feeling == Hive_Mood_Asleep);
    assert_string_equal(loaded.Name, "douze octets");
    assert_true(loaded.Foe == queen && loaded.Child == Hive_Stone_id && loaded.Alarm == INT64_MIN);
    assert_true(loaded.Cells.count == 2 && loaded.Cells.items[1].Depth == 4);
    assert_true(loaded.Cells.items[0].Depth == -128 &&
                loaded.Cells.items[0].Feeling == Hive_Mood_Angry);
    assert_true(loaded.Wings[0] == INFINITY && loaded.Wings[1] == 3);
    assert_int_equal(loaded.Cache, 9);
    assert_int_equal(loaded.Cells.items[0].Scratch, 7);

    ntl_id components[4];
    size_t count;
    OK(ntl_list_components(second->gateway, drone, components, 4, &count));
    assert_int_equal(count, 3);
    assert_memory_equal(components, ((ntl_id[]){Hive_Body_id, Hive_Venom_id, Hive_Place_id}), 12);
    OK(ntl_call(second->gateway, check_relations, (ntl_entity[]){queen, drone}));

    const ntl_frame *frame = ntl_latest_frame(second->gateway);
    assert_int_equal(frame->number, 1);
    assert_int_equal(Hive_frame_globals(frame)->Favourite, drone);
    assert_int_equal(Hive_frame_globals(frame)->Screen, 1920);
    Hive_view_Places(frame, &count);
    assert_int_equal(count, 13);
    ntl_buffer_free(&save);
    stage_close(second);
}

static void a_load_uninstalls_the_old_and_tells_the_new_but_is_no_birth_or_death(void **state)
{
    (void)state;
    stage *self = stage_open((ntl_world_desc){0});
    ntl_spawn(self->gateway, Hive_Queen_id);
    ntl_entity tally = ntl_spawn(self->gateway, Hive_Tally_id);
    ntl_buffer save = save_of(self);
    ntl_spawn(self->gateway, Hive_Stand_id);
    digest_events(self, 0);
    load(self, &save);
    assert_true(self->installed == 2 && self->uninstalled == 2 && self->loaded == 1);
    assert_false(ntl_poll(self->gateway, &(ntl_event){0}));

    /* Loaded cannot be cancelled, and what it spawns was not loaded. */
    Hive_Counter counter;
    OK(Hive_read_Counter(self->gateway, tally, &counter));
    assert_int_equal(counter.Loads, 11);
    assert_int_equal(count_entities(self), 5);
    ntl_buffer_free(&save);
    stage_close(self);
}

enum {
    CHURN = 300
};

/* Spawns and destroys, so that the same slots go through many generations. */
static void churn(ntl_gateway *gateway, ntl_entity *handles)
{
    for (size_t i = 0; i < CHURN; i++) {
        handles[i] = ntl_spawn(gateway, Hive_Stone_id);
        for (size_t back = 0; i % 3 == 2 && back < 3; back++) {
            OK(ntl_destroy(gateway, handles[i - back]));
        }
    }
}

static void expect_no_common_handle(const ntl_entity *old, const ntl_entity *fresh)
{
    for (size_t i = 0; i < (size_t)CHURN * CHURN; i++) {
        assert_int_not_equal(old[i / CHURN], fresh[i % CHURN]);
    }
}

static void a_handle_that_is_not_in_the_save_is_stale_for_good(void **state)
{
    (void)state;
    ntl_entity before[CHURN];
    ntl_entity between[CHURN];
    ntl_entity after[CHURN];
    stage *self = stage_open((ntl_world_desc){0});
    churn(self->gateway, before);
    ntl_entity kept = ntl_spawn(self->gateway, Hive_Stone_id);
    ntl_buffer save = save_of(self);
    OK(ntl_destroy(self->gateway, kept));
    churn(self->gateway, between);
    load(self, &save);
    assert_true(ntl_alive(self->gateway, kept));

    /* What the abandoned future used is remembered by a later save too. */
    ntl_buffer again = save_of(self);
    stage *other = stage_open((ntl_world_desc){0});
    load(other, &again);
    const stage *both[] = {self, other};
    for (size_t i = 0; i < 2; i++) {
        OK(ntl_destroy(both[i]->gateway, kept));
        churn(both[i]->gateway, after);
        expect_no_common_handle(before, after);
        expect_no_common_handle(between, after);
    }
    ntl_buffer_free(&save);
    ntl_buffer_free(&again);
    stage_close(self);
    stage_close(other);
}

static void timer_ids_are_kept_and_no_gateway_gives_one_out_again(void **state)
{
    (void)state;
    stage *first = stage_open((ntl_world_desc){0});
    ntl_entity drone = ntl_spawn(first->gateway, Hive_Drone_id);
    Hive_Body body;
    OK(Hive_read_Body(first->gateway, drone, &body));
    ntl_timer taken_back = Hive_delay_Sting(first->gateway, drone, &(Hive_Sting){.Venom = 1}, 1);
    ntl_timer kept = Hive_delay_Sting(first->gateway, drone, &(Hive_Sting){.Venom = 2}, 1);
    ntl_buffer save = save_of(first);
    stage_close(first);

    stage *second = stage_open((ntl_world_desc){0});
    load(second, &save);
    ntl_timer later = Hive_delay_Sting(second->gateway, drone, &(Hive_Sting){.Venom = 4}, 1);
    assert_true(later != kept && later != taken_back);
    OK(ntl_unpost(second->gateway, taken_back));
    OK(ntl_unpost(second->gateway, body.Alarm));
    OK(ntl_tick(second->gateway, 1));
    for (int32_t life = 10; life >= 6; life -= 4) {
        ntl_event event;
        assert_true(ntl_poll(second->gateway, &event));
        assert_int_equal(Hive_as_Buzz(&event)->Pitch, life);
    }
    ntl_counters counters;
    OK(ntl_read_counters(second->gateway, &counters));
    assert_int_equal(counters.timers, 0);
    ntl_buffer_free(&save);
    stage_close(second);
}

static void a_gateway_that_was_open_across_a_load_spawns_new_entities(void **state)
{
    (void)state;
    stage *self = stage_open((ntl_world_desc){0});
    populate(self);
    uint64_t saved = count_entities(self);
    ntl_buffer save = save_of(self);
    stage_close(self);

    self = stage_open_threaded((ntl_world_desc){0});
    ntl_gateway *other = ntl_gateway_open(self->world);
    ntl_entity handles[CHURN];
    churn(other, handles);
    OK(ntl_flush(other));
    load(self, &save);
    for (size_t i = 0; i < CHURN; i++) {
        handles[i] = ntl_spawn(other, Hive_Stone_id);
        assert_true(ntl_alive(other, handles[i]));
    }
    assert_int_equal(count_entities(self), saved + CHURN);
    ntl_buffer_free(&save);
    stage_close(self);
}

typedef struct flood {
    ntl_gateway *gateway;
    _Atomic bool over;
} flood;

static void *spawn_without_end(void *data)
{
    flood *own = data;
    while (!own->over) {
        ntl_entity stone = ntl_spawn(own->gateway, Hive_Stone_id);
        Hive_delay_Sting(own->gateway, stone, NULL, 5);
        ntl_destroy(own->gateway, stone);
    }
    return NULL;
}

static void loads_amid_another_threads_spawns_leave_a_sound_world(void **state)
{
    (void)state;
    stage *self = stage_open_threaded((ntl_world_desc){.limits.gateway_bytes = 4096});
    populate(self);
    ntl_buffer save = save_of(self);
    uint64_t hash = hash_of(self);
    flood other = {.gateway = ntl_gateway_open(self->world)};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, spawn_without_end, &other), 0);
    for (int i = 0; i < 30; i++) {
        load(self, &save);
        ntl_buffer sound = save_of(self);
        load(self, &sound);
        ntl_buffer_free(&sound);
    }
    other.over = true;
    pthread_join(thread, NULL);
    ntl_gateway_close(other.gateway);
    load(self, &save);
    assert_int_equal(hash_of(self), hash);
    ntl_buffer_free(&save);
    stage_close(self);
}

static void the_hash_sees_each_change_but_no_handle(void **state)
{
    (void)state;
    stage *plain = stage_open((ntl_world_desc){0});
    stage *worn = stage_open((ntl_world_desc){0});
    ntl_entity handles[CHURN];
    churn(worn->gateway, handles);
    ntl_entity drones[2];
    for (size_t i = 0; i < 2; i++) {
        ntl_gateway *gateway = (i ? worn : plain)->gateway;
        ntl_entity stone = ntl_spawn(gateway, Hive_Stone_id);
        drones[i] = ntl_spawn_with(gateway, Hive_Drone_id, &NTL_FIELD(Hive_Body, Foe, stone), 1);
        OK(Hive_set_Place(gateway, stone, &(Hive_Place){.At.x = i ? NAN : -NAN}));
        OK(ntl_set(gateway, drones[i], &NTL_FIELD(Hive_Body, Cache, (int32_t)i), 1));
        OK(Hive_set_global_Favourite(gateway, i ? handles[0] : 0));
    }
    assert_int_not_equal(drones[0], drones[1]);
    assert_int_equal(hash_of(plain), hash_of(worn));

    ntl_gateway *gateway = plain->gateway;
    ntl_entity other = ntl_spawn(gateway, Hive_Stone_id);
    uint64_t hashes[8] = {hash_of(plain)};
    OK(ntl_set(gateway, drones[0], &NTL_FIELD(Hive_Body, Foe, other), 1));
    hashes[1] = hash_of(plain);
    OK(ntl_attach(gateway, other, drones[0], NULL));
    hashes[2] = hash_of(plain);
    OK(ntl_attach(gateway, other, drones[0], ""));
    hashes[3] = hash_of(plain);
    OK(Hive_add_Venom(gateway, other, NULL));
    hashes[4] = hash_of(plain);
    Hive_delay_Ask(gateway, other, NULL, 1);
    hashes[5] = hash_of(plain);
    OK(Hive_set_global_Motto(gateway, "play"));
    hashes[6] = hash_of(plain);
    OK(Hive_set_Place(gateway, other, &(Hive_Place){{-0.0f, 0}, {1, 0.5f}}));
    hashes[7] = hash_of(plain);
    for (size_t i = 1; i < 8; i++) {
        assert_int_not_equal(hashes[i], hashes[i - 1]);
    }
    stage_close(plain);
    stage_close(worn);
}

static void pools_of_many_chunks_and_mixed_shapes_come_back(void **state)
{
    (void)state;
    enum {
        COUNT = 20000
    };
    stage *self = stage_open((ntl_world_desc){0});
    for (int i = 0; i < COUNT; i++) {
        ntl_entity stone = ntl_spawn_with(self->gateway, Hive_Stone_id,
                                          &NTL_FIELD(Hive_Place, At, {(float)i, 0}), 1);
        if (i % 9000 < 3) {
            OK(Hive_add_Shield(self->gateway, stone, &(Hive_Shield){i}));
        }
    }
    ntl_buffer save = save_of(self);
    load(self, &save);
    size_t count;
    const Hive_Places *rows = Hive_view_Places(ntl_latest_frame(self->gateway), &count);
    assert_int_equal(count, COUNT);
    for (int i = 0; i < COUNT; i++) {
        Hive_Shield shield = {i};
        assert_true(rows[i].Place.At.x == (float)i);
        assert_int_equal(Hive_read_Shield(self->gateway, rows[i].entity, &shield),
                         i % 9000 < 3 ? NTL_OK : NTL_MISSING);
        assert_int_equal(shield.Left, i);
    }
    ntl_buffer_free(&save);
    stage_close(self);
}

static void loading_again_and_again_does_not_make_the_world_grow(void **state)
{
    (void)state;
    stage *self = stage_open((ntl_world_desc){0});
    populate(self);
    ntl_buffer save = save_of(self);
    size_t sizes[2];
    for (int round = 0; round < 60; round++) {
        OK(ntl_load_memory(self->gateway, save.data, save.size));
        for (int i = 0; i < 10; i++) {
            ntl_spawn(self->gateway, Hive_Stone_id);
        }
        ntl_buffer later = save_of(self);
        sizes[round > 30] = later.size;
        ntl_buffer_free(&later);
    }
    assert_int_equal(sizes[1], sizes[0]);
    ntl_buffer_free(&save);
    stage_close(self);
}

static void spoil(ntl_context *context, void *data)
{
    Hive_context_get_Body(context, *(ntl_entity *)data)->Feeling = 3;
}

static void a_save_that_could_not_be_loaded_is_refused(void **state)
{
    (void)state;
    stage *self = stage_open((ntl_world_desc){0});
    ntl_entity drone = ntl_spawn(self->gateway, Hive_Drone_id);
    OK(ntl_call(self->gateway, spoil, &drone));
    ntl_buffer buffer;
    expect_refusal(self, ntl_save_memory(self->gateway, &buffer), NTL_INVALID, "Body.Feeling");
    assert_null(buffer.data);
    stage_close(self);
}

static void save_from_inside(ntl_context *context, void *data)
{
    ntl_gateway *gateway = ((stage *)ntl_context_user(context))->gateway;
    *(ntl_status *)data = ntl_save(gateway, "inside.sav");
}

static void wrong_calls_are_refused(void **state)
{
    (void)state;
    stage *self = stage_open_threaded((ntl_world_desc){0});
    ntl_gateway *gateway = self->gateway;
    assert_int_equal(ntl_save(NULL, "a.sav"), NTL_INVALID);
    assert_int_equal(ntl_load(NULL, "a.sav"), NTL_INVALID);
    assert_int_equal(ntl_state_hash(NULL, &(uint64_t){0}), NTL_INVALID);
    expect_refusal(self, ntl_save(gateway, NULL), NTL_INVALID, "NULL");
    expect_refusal(self, ntl_save_memory(gateway, NULL), NTL_INVALID, "NULL");
    expect_refusal(self, ntl_state_hash(gateway, NULL), NTL_INVALID, "NULL");
    expect_refusal(self, ntl_load(gateway, NULL), NTL_INVALID, "either a path or bytes");
    expect_refusal(self, ntl_load_with(gateway, NULL), NTL_INVALID, "NULL");
    expect_refusal(self, ntl_load_with(gateway, &(ntl_load_desc){.path = "a", .reserved[7] = 1}),
                   NTL_INVALID, "not zeroed");
    ntl_status status;
    OK(ntl_call(gateway, save_from_inside, &status));
    assert_int_equal(status, NTL_WRONG_THREAD);
    assert_non_null(journal_take(&self->log, NTL_LOG_ERROR, "ntl_save: called from inside"));
    stage_close(self);
}

int test_saves(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_random_run_resumed_at_a_random_tick_equals_the_unbroken_one),
        cmocka_unit_test(every_kind_of_state_comes_back_under_its_handle),
        cmocka_unit_test(a_load_uninstalls_the_old_and_tells_the_new_but_is_no_birth_or_death),
        cmocka_unit_test(a_handle_that_is_not_in_the_save_is_stale_for_good),
        cmocka_unit_test(timer_ids_are_kept_and_no_gateway_gives_one_out_again),
        cmocka_unit_test(a_gateway_that_was_open_across_a_load_spawns_new_entities),
        cmocka_unit_test(loads_amid_another_threads_spawns_leave_a_sound_world),
        cmocka_unit_test(the_hash_sees_each_change_but_no_handle),
        cmocka_unit_test(pools_of_many_chunks_and_mixed_shapes_come_back),
        cmocka_unit_test(loading_again_and_again_does_not_make_the_world_grow),
        cmocka_unit_test(a_save_that_could_not_be_loaded_is_refused),
        cmocka_unit_test(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
