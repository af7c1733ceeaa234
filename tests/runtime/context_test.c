/* The powers of native handlers and host functions. */
#include "scene.h"

enum {
    /* More rows than one chunk holds. */
    CROWD = 9000
};

static void use_every_power(const handling *call)
{
    ntl_context *context = call->context;
    if (!call->poke || call->component != Lab_Second_id) {
        return;
    }
    REQUIRE(ntl_context_schema(context) == &Lab_schema && ntl_context_now(context) == 0.5);
    REQUIRE(ntl_context_prototype(context, call->entity) == Lab_Trio_id);
    REQUIRE(ntl_context_families(context, call->entity) == (Lab_Family_Blue | Lab_Family_Green));
    REQUIRE(ntl_context_component_at(context, call->entity, 2) == Lab_Third_id);
    REQUIRE(ntl_context_component_at(context, call->entity, 3) == 0);
    REQUIRE(ntl_context_get(context, call->entity, Lab_Second_id) == call->value);

    ntl_entity abacus =
        ntl_context_spawn(context, Lab_Abacus_id, &NTL_FIELD(Lab_Counter, Total, 5), 1);
    REQUIRE(Lab_context_send_Poke(context, abacus, &(Lab_Poke){.Amount = 10}) == NTL_OK);
    REQUIRE(Lab_context_broadcast_Rich(context, 0, NULL) == NTL_OK);
    REQUIRE(Lab_context_post_Poke(context, abacus, &(Lab_Poke){.Amount = 100}));
    REQUIRE(Lab_context_delay_Poke(context, abacus, &(Lab_Poke){.Amount = 1000}, 1));
    const Lab_Counter *counter = Lab_context_get_Counter(context, abacus);
    REQUIRE(counter && counter->Total == 16);
    REQUIRE(Lab_context_emit_Said(context, NULL) == NTL_OK);
    ntl_context_print(context, "printed, but not this", 7);
    Lab_context_globals(context)->Beats = 77;
    call->stage->cast[0] = abacus;
}

static void a_native_handler_can_do_what_a_body_can(void **state)
{
    scene *stage = *state;
    ntl_entity trio = ntl_spawn(stage->gateway, Lab_Trio_id);
    ntl_tick(stage->gateway, 0.5);
    watch(stage, use_every_power);
    poke(stage, trio, 0);
    assert_trail(stage, "printed");
    assert_int_equal(total_of(stage, stage->cast[0]), 116);
    ntl_tick(stage->gateway, 1);
    assert_int_equal(total_of(stage, stage->cast[0]), 1116);
    assert_int_equal(Lab_frame_globals(ntl_latest_frame(stage->gateway))->Beats, 77);

    ntl_event event;
    assert_true(ntl_poll(stage->gateway, &event));
    assert_memory_equal(Lab_as_Said(&event), &Lab_Said_default, sizeof(Lab_Said));
}

static void append_digit_or_cancel(const handling *call)
{
    if (call->poke->Other) {
        /* Only the innermost pipe is cancelled. */
        Lab_Poke inner = {.Amount = 4};
        REQUIRE(Lab_context_send_Poke(call->context, call->poke->Other, &inner) == NTL_CANCELLED);
    }
    call->poke->Amount = call->poke->Amount * 10 + *call->value;
    if (call->poke->Amount == 412) {
        ntl_context_cancel(call->context);
    }
}

static void send_three_ways(ntl_context *context, void *data)
{
    ntl_entity trio = ((scene *)data)->cast[0];
    ntl_context_cancel(context);
    Lab_Poke message = {.Amount = 5};
    REQUIRE(Lab_context_send_Poke(context, trio, &message) == NTL_OK && message.Amount == 5123);
    message = (Lab_Poke){.Amount = 4};
    REQUIRE(Lab_context_send_Poke(context, trio, &message) == NTL_CANCELLED);
    REQUIRE(message.Amount == 412);
    message = (Lab_Poke){.Amount = 6, .Other = trio};
    REQUIRE(Lab_context_send_Poke(context, trio, &message) == NTL_OK && message.Amount == 6123);
    REQUIRE(Lab_context_send_Poke(context, trio, NULL) == NTL_OK && Lab_Poke_default.Amount == 1);
}

static void send_returns_the_message_as_the_pipe_left_it(void **state)
{
    scene *stage = *state;
    stage->cast[0] = ntl_spawn(stage->gateway, Lab_Trio_id);
    watch(stage, append_digit_or_cancel);
    on_worker(stage, send_three_ways);
}

static void add_and_remove(ntl_context *context, void *data)
{
    (void)data;
    ntl_entity blank = ntl_context_spawn(context, Lab_Blank_id, NULL, 0);
    ntl_initializer values[] = {Lab_init_Needy(NULL), NTL_FIELD(Lab_Second, Value, 20)};
    bool added = false;
    REQUIRE(ntl_context_add(context, blank, values, 2, &added) == NTL_OK && added);
    REQUIRE(ntl_context_add(context, blank, values, 2, &added) == NTL_OK && !added);
    REQUIRE(Lab_context_remove_Second(context, blank) == NTL_REQUIRED);
    REQUIRE(Lab_context_remove_Third(context, blank) == NTL_MISSING);
    REQUIRE(Lab_context_remove_Needy(context, blank) == NTL_OK);
    REQUIRE(Lab_context_remove_Second(context, blank) == NTL_OK);
}

static void add_and_remove_say_what_they_did(void **state)
{
    scene *stage = *state;
    watch(stage, trace);
    on_worker(stage, add_and_remove);
    assert_trail(stage, "Installed:20 Uninstalled:20");
}

static void note_children(ntl_context *context, ntl_entity parent)
{
    scene *stage = ntl_context_user(context);
    for (ntl_entity child = ntl_context_first_child(context, parent); child;
         child = ntl_context_next_sibling(context, child)) {
        const Lab_First *first = Lab_context_get_First(context, child);
        REQUIRE(first && ntl_context_parent(context, child) == parent);
        note(stage, "%d", first->Value);
    }
    note(stage, "|");
}

static void rearrange_children(ntl_context *context, void *data)
{
    (void)data;
    ntl_entity nest = ntl_context_spawn(context, Lab_Nest_id, NULL, 0);
    ntl_entity left = ntl_context_child(context, nest, "Left");
    ntl_entity right = ntl_context_child(context, nest, "Right");
    ntl_entity solo = ntl_context_spawn(context, Lab_Solo_id, NULL, 0);
    REQUIRE(!ntl_context_child(context, nest, "Middle") && !ntl_context_child(context, nest, NULL));
    REQUIRE(ntl_context_attach(context, solo, nest, "Left") == NTL_INVALID);
    REQUIRE(ntl_context_attach(context, nest, left, NULL) == NTL_INVALID);
    REQUIRE(ntl_context_attach(context, solo, solo, NULL) == NTL_INVALID);
    note_children(context, nest);

    char name[257] = {0};
    memset(name, 'n', 256);
    REQUIRE(ntl_context_attach(context, left, nest, name) == NTL_INVALID);
    REQUIRE(ntl_context_attach(context, left, nest, name + 1) == NTL_OK);
    name[255] = '\0';
    REQUIRE(ntl_context_child(context, nest, name) == left);
    REQUIRE(!ntl_context_child(context, nest, "Left"));
    note_children(context, nest);

    ntl_context_destroy(context, right);
    REQUIRE(ntl_context_child(context, nest, "Right") == right);
    REQUIRE(ntl_context_attach(context, solo, nest, "Right") == NTL_OK);
    REQUIRE(ntl_context_child(context, nest, "Right") == solo);
    note_children(context, nest);

    REQUIRE(ntl_context_detach(context, left) && !ntl_context_detach(context, left));
    note_children(context, nest);
}

static void children_keep_their_order_and_their_names(void **state)
{
    scene *stage = *state;
    on_worker(stage, rearrange_children);
    assert_trail(stage, "11 12 | 12 11 | 12 11 1 | 12 1 |");
}

static void draw_numbers(ntl_context *context, void *data)
{
    (void)data;
    int seen[3] = {0};
    bool negative = false;
    bool large = false;
    for (int i = 0; i < 300; i++) {
        double fraction = ntl_context_random(context);
        int64_t die = ntl_context_random_between(context, -1, 1);
        int64_t wide = ntl_context_random_between(context, INT64_MIN, INT64_MAX);
        REQUIRE(fraction >= 0 && fraction < 1 && die >= -1 && die <= 1);
        seen[die + 1]++;
        negative |= wide < INT32_MIN;
        large |= wide > INT32_MAX;
    }
    REQUIRE(seen[0] > 60 && seen[1] > 60 && seen[2] > 60 && negative && large);
    REQUIRE(ntl_context_random_between(context, 7, 7) == 7);
    REQUIRE(ntl_context_random_between(context, 7, 3) == 7);
}

static void random_numbers_cover_their_range(void **state)
{
    on_worker(*state, draw_numbers);
}

static void add_second_to_first(ntl_context *context, void *data)
{
    scene *stage = data;
    ntl_query query;
    REQUIRE(ntl_query_begin(&query, context, (ntl_id[]){Lab_Second_id, Lab_First_id}, 2) == NTL_OK);
    int runs = 0;
    for (; ntl_query_next_run(&query); runs++) {
        const Lab_Second *second = query.columns[0];
        Lab_First *first = query.columns[1];
        for (size_t i = 0; i < query.count; i++) {
            REQUIRE(Lab_context_get_First(context, ntl_query_entity(&query, i)) == &first[i]);
            first[i].Value += second[i].Value;
        }
        REQUIRE(!ntl_query_entity(&query, query.count));
        stage->count += (int64_t)query.count;
    }
    REQUIRE(runs < 10 && !ntl_query_next_run(&query));
}

static void a_query_hands_out_columns_in_long_runs(void **state)
{
    scene *stage = *state;
    ntl_entity trios[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        trios[i] = ntl_spawn(stage->gateway, Lab_Trio_id);
    }
    ntl_entity plain = spawn_solo(stage, 7);
    ntl_entity extended = spawn_solo(stage, 8);
    Lab_add_Second(stage->gateway, extended, &(Lab_Second){.Value = 20});
    Lab_remove_Second(stage->gateway, trios[100]);
    Lab_add_Record(stage->gateway, trios[200], NULL);
    on_worker(stage, add_second_to_first);

    assert_int_equal(stage->count, CROWD);
    assert_int_equal(value_of(stage, plain), 7);
    assert_int_equal(value_of(stage, extended), 28);
    assert_int_equal(value_of(stage, trios[100]), 1);
    const size_t samples[] = {0, 99, 101, 200, 8191, 8192, CROWD - 1};
    for (size_t i = 0; i < COUNT(samples); i++) {
        assert_int_equal(value_of(stage, trios[samples[i]]), 3);
    }
}

static void meddle_while_visiting(ntl_context *context, void *data)
{
    scene *stage = data;
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Lab_First_id}, 1);
    for (ntl_entity entity; (entity = ntl_query_next(&query));) {
        note(stage, "%d", ((const Lab_First *)query.columns[0])->Value);
        ntl_context_spawn(context, Lab_Solo_id, NULL, 0);
        ntl_context_spawn(context, Lab_Trio_id, NULL, 0);
        if (entity == stage->cast[0]) {
            ntl_context_destroy(context, stage->cast[1]);
            Lab_context_remove_First(context, stage->cast[2]);
            Lab_context_add_First(context, stage->cast[3], &(Lab_First){.Value = 13});
        }
    }
}

static void a_query_visits_those_that_existed_and_match_in_their_turn(void **state)
{
    scene *stage = *state;
    for (int32_t i = 0; i < 3; i++) {
        stage->cast[i] = spawn_solo(stage, 10 + i);
    }
    stage->cast[3] = ntl_spawn(stage->gateway, Lab_Blank_id);
    on_worker(stage, meddle_while_visiting);
    assert_trail(stage, "10 13");
}

int test_context(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_native_handler_can_do_what_a_body_can),
        BOTH_WAYS(send_returns_the_message_as_the_pipe_left_it),
        BOTH_WAYS(add_and_remove_say_what_they_did),
        BOTH_WAYS(children_keep_their_order_and_their_names),
        BOTH_WAYS(random_numbers_cover_their_range),
        BOTH_WAYS(a_query_hands_out_columns_in_long_runs),
        BOTH_WAYS(a_query_visits_those_that_existed_and_match_in_their_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
