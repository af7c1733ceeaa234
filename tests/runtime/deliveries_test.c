/* What happens when handlers change the world in the middle of a delivery. */
#include "scene.h"

enum {
    /* Enough to move every table of the world several times. */
    CROWD = 20000
};

static bool is_first_poke(const handling *call)
{
    return is_call(call, Lab_First_id, Lab_Poke_id);
}

static void add_second(const handling *call)
{
    trace(call);
    if (is_first_poke(call)) {
        REQUIRE(Lab_context_add_Second(call->context, call->entity, NULL) == NTL_OK);
        REQUIRE(Lab_context_get_Second(call->context, call->entity));
    }
}

static void an_added_handler_misses_the_message_in_flight(void **state)
{
    scene *stage = *state;
    ntl_entity solo = spawn_solo(stage, 1);
    Lab_add_Third(stage->gateway, solo, NULL);
    watch(stage, add_second);
    poke(stage, solo, 0);
    assert_trail(stage, "Poke:1 Installed:2 Poke:3");
    poke(stage, solo, 0);
    assert_trail(stage, "Poke:1 Poke:2 Poke:3");
}

static void remove_second(const handling *call)
{
    trace(call);
    if (is_first_poke(call)) {
        REQUIRE(Lab_context_remove_Second(call->context, call->entity) == NTL_OK);
        REQUIRE(!Lab_context_get_Second(call->context, call->entity));
    } else if (call->message == NTL_MESSAGE_UNINSTALLED) {
        REQUIRE(Lab_context_get_Second(call->context, call->entity));
        REQUIRE(Lab_context_remove_Second(call->context, call->entity) == NTL_MISSING);
        REQUIRE(Lab_context_add_Needy(call->context, call->entity, NULL) == NTL_INVALID);
    }
}

static void a_removed_handler_is_skipped_and_its_neighbour_is_not(void **state)
{
    scene *stage = *state;
    ntl_entity trio = ntl_spawn(stage->gateway, Lab_Trio_id);
    watch(stage, remove_second);
    poke(stage, trio, 0);
    assert_trail(stage, "Poke:1 Uninstalled:2 Poke:3");
}

static void renew_first_and_second(const handling *call)
{
    trace(call);
    if (is_first_poke(call)) {
        Lab_context_remove_First(call->context, call->entity);
        Lab_context_remove_Second(call->context, call->entity);
        Lab_context_add_First(call->context, call->entity, NULL);
        Lab_context_add_Second(call->context, call->entity, NULL);
        note(call->stage, "old:%d", *call->value);
        *call->value = 99;
    }
}

static void removing_and_adding_again_makes_a_new_instance(void **state)
{
    scene *stage = *state;
    ntl_entity trio = ntl_spawn(stage->gateway, Lab_Trio_id);
    watch(stage, renew_first_and_second);
    /* First with the prototype's own components, then with added ones. */
    for (int round = 0; round < 2; round++) {
        Lab_set_First(stage->gateway, trio, &(Lab_First){.Value = 5});
        poke(stage, trio, 0);
        assert_trail(stage,
                     "Poke:5 Uninstalled:5 Uninstalled:2 Installed:1 Installed:2 old:5 Poke:3");
        assert_int_equal(value_of(stage, trio), 1);
    }
}

static void make_a_crowd(const handling *call)
{
    if (!is_first_poke(call) || call->poke->Amount < CROWD) {
        call->stage->count += call->message == Lab_Poke_id;
        return;
    }
    for (int i = 0; i < call->poke->Amount; i++) {
        ntl_entity other = ntl_context_spawn(call->context, Lab_Solo_id, NULL, 0);
        REQUIRE(Lab_context_add_Record(call->context, other, NULL) == NTL_OK);
        REQUIRE(Lab_context_post_Poke(call->context, other, NULL));
    }
    *call->value += call->poke->Amount;
}

static void grow_by(scene *stage, int32_t crowd)
{
    ntl_entity solo = spawn_solo(stage, 1);
    watch(stage, make_a_crowd);
    Lab_delay_Poke(stage->gateway, solo, &(Lab_Poke){.Amount = crowd}, 0);
    ntl_tick(stage->gateway, 0);
    assert_int_equal(value_of(stage, solo), 1 + crowd);
    assert_int_equal(stage->count, crowd);
}

static void self_and_message_stay_valid_while_the_world_grows(void **state)
{
    grow_by(*state, CROWD);
}

static void self_and_message_stay_valid_through_a_million_spawns_and_posts(void **state)
{
    grow_by(*state, 1000000);
}

static void destroy_self(const handling *call)
{
    ntl_context *context = call->context;
    trace(call);
    if (is_first_poke(call)) {
        ntl_timer timer = Lab_context_delay_Poke(context, call->entity, NULL, 0);
        REQUIRE(timer && Lab_context_post_Poke(context, call->entity, NULL));
        REQUIRE(ntl_context_destroy(context, call->entity) == NTL_OK);
        REQUIRE(ntl_context_destroy(context, call->entity) == NTL_GONE);
        REQUIRE(!ntl_context_unpost(context, timer));
    }
    REQUIRE(!ntl_context_alive(context, call->entity) && ntl_context_exists(context, call->entity));
    REQUIRE(Lab_context_get_Third(context, call->entity));
    REQUIRE(Lab_context_send_Poke(context, call->entity, NULL) == NTL_GONE);
    REQUIRE(Lab_context_add_Record(context, call->entity, NULL) == NTL_GONE);
}

static void destroy_takes_effect_at_once_but_the_pipe_finishes(void **state)
{
    scene *stage = *state;
    ntl_entity trio = ntl_spawn(stage->gateway, Lab_Trio_id);
    watch(stage, destroy_self);
    poke(stage, trio, 0);
    ntl_tick(stage->gateway, 1);
    assert_trail(stage,
                 "Poke:1 Poke:2 Poke:3 Destroyed:1 Uninstalled:3 Uninstalled:2 Uninstalled:1");
}

static void destroy_and_post(ntl_context *context, void *data)
{
    scene *stage = data;
    Lab_context_post_Poke(context, stage->cast[3], NULL);
    ntl_context_destroy(context, stage->cast[1]);
    ntl_context_destroy(context, stage->cast[0]);
    Lab_context_send_Poke(context, stage->cast[2], NULL);
    note(stage, "end");
}

static void teardown_waits_for_the_outermost_delivery_and_precedes_posts(void **state)
{
    scene *stage = *state;
    for (int32_t i = 0; i < 4; i++) {
        stage->cast[i] = spawn_solo(stage, i);
    }
    watch(stage, trace);
    on_worker(stage, destroy_and_post);
    assert_trail(stage, "Poke:2 end Destroyed:1 Uninstalled:1 Destroyed:0 Uninstalled:0 Poke:3");
}

static void send_onwards(const handling *call)
{
    int32_t amount = call->poke->Amount;
    note(call->stage, "%d", amount);
    if (amount < 10) {
        Lab_context_send_Poke(call->context, call->entity, &(Lab_Poke){.Amount = amount * 10});
        Lab_context_send_Poke(call->context, call->entity, &(Lab_Poke){.Amount = amount * 11});
        note(call->stage, "%d", call->poke->Amount);
    }
}

static void nested_sends_deliver_each_message_once(void **state)
{
    scene *stage = *state;
    ntl_entity solo = spawn_solo(stage, 1);
    Lab_add_Second(stage->gateway, solo, NULL);
    watch(stage, send_onwards);
    poke(stage, solo, 1);
    assert_trail(stage, "1 10 10 11 11 1 1 10 10 11 11 1");
}

static void meddle_with_the_others(const handling *call)
{
    const ntl_entity *cast = call->stage->cast;
    if (call->poke) {
        note(call->stage, "%d:%d", *call->value, call->poke->Amount++);
    }
    if (is_first_poke(call) && call->entity == cast[0]) {
        ntl_context_destroy(call->context, cast[1]);
        Lab_context_remove_Third(call->context, cast[2]);
        Lab_context_add_Third(call->context, cast[3], NULL);
        ntl_context_spawn(call->context, Lab_Trio_id, NULL, 0);
        ntl_context_spawn(call->context, Lab_Solo_id, &NTL_FIELD(Lab_Third, Value, 30), 1);
    }
}

static void a_broadcast_visits_those_that_existed_and_match_in_their_turn(void **state)
{
    scene *stage = *state;
    for (int32_t i = 0; i < 4; i++) {
        stage->cast[i] = spawn_solo(stage, 10 + i);
        if (i < 3) {
            Lab_add_Third(stage->gateway, stage->cast[i], NULL);
        }
    }
    watch(stage, meddle_with_the_others);
    Lab_broadcast_Poke(stage->gateway, Lab_Family_Green, &(Lab_Poke){.Amount = 5});
    assert_trail(stage, "10:5 3:6 13:5 3:6");
}

static void spawn_and_broadcast_again(const handling *call)
{
    if (!call->poke) {
        return;
    }
    note(call->stage, "%d:%d", *call->value, call->poke->Amount);
    if (call->poke->Amount == 1) {
        ntl_initializer value = NTL_FIELD(Lab_First, Value, *call->value * 10);
        ntl_context_spawn(call->context, Lab_Solo_id, &value, 1);
        Lab_context_broadcast_Poke(call->context, 0, &(Lab_Poke){.Amount = 2});
        REQUIRE(call->poke->Amount == 1);
    }
}

static void each_nested_broadcast_has_its_own_end(void **state)
{
    scene *stage = *state;
    spawn_solo(stage, 1);
    spawn_solo(stage, 2);
    watch(stage, spawn_and_broadcast_again);
    Lab_broadcast_Poke(stage->gateway, 0, NULL);
    assert_trail(stage, "1:1 1:2 2:2 10:2 2:1 1:2 2:2 10:2 20:2");
}

static void make_a_will(const handling *call)
{
    ntl_context *context = call->context;
    ntl_entity *cast = call->stage->cast;
    trace(call);
    ntl_context_cancel(context);
    if (call->message == NTL_MESSAGE_DESTROYED && *call->value == 10) {
        cast[2] = ntl_context_child(context, call->entity, "Left");
        REQUIRE(ntl_context_alive(context, cast[2]) && ntl_context_detach(context, cast[2]));
        Lab_context_send_Poke(context, cast[2], NULL);
        Lab_context_remove_Second(context, call->entity);
        ntl_context_destroy(context, cast[1]);
    }
}

static void teardown_handlers_may_detach_send_remove_and_destroy(void **state)
{
    scene *stage = *state;
    stage->cast[0] = ntl_spawn(stage->gateway, Lab_Nest_id);
    Lab_add_Second(stage->gateway, stage->cast[0], NULL);
    stage->cast[1] = spawn_solo(stage, 7);
    watch(stage, make_a_will);
    ntl_destroy(stage->gateway, stage->cast[0]);
    assert_trail(stage, "Destroyed:10 Poke:11 Uninstalled:2 Destroyed:12 Uninstalled:12 "
                        "Uninstalled:10 Destroyed:7 Uninstalled:7");
    assert_true(ntl_alive(stage->gateway, stage->cast[2]));
}

static void regret_the_spawn(const handling *call)
{
    trace(call);
    if (is_call(call, Lab_First_id, NTL_MESSAGE_INSTALLED)) {
        Lab_context_remove_Second(call->context, call->entity);
        ntl_context_destroy(call->context, call->entity);
    }
}

static void the_messages_of_a_life_stay_paired(void **state)
{
    scene *stage = *state;
    watch(stage, regret_the_spawn);
    ntl_spawn(stage->gateway, Lab_Trio_id);
    assert_trail(stage,
                 "Installed:1 Installed:3 Spawned:1 Destroyed:1 Uninstalled:3 Uninstalled:1");
}

static void a_chain_of_children_may_be_of_any_length(void **state)
{
    scene *stage = *state;
    ntl_entity root = ntl_spawn(stage->gateway, Lab_Blank_id);
    ntl_entity parent = root;
    for (int i = 0; i < CROWD; i++) {
        ntl_entity child = ntl_spawn(stage->gateway, Lab_Blank_id);
        ntl_attach(stage->gateway, child, parent, "Next");
        parent = child;
    }
    assert_int_equal(counters_of(stage).entities, CROWD + 1);
    ntl_destroy(stage->gateway, root);
    assert_int_equal(counters_of(stage).entities, 0);
}

int test_deliveries(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(an_added_handler_misses_the_message_in_flight),
        BOTH_WAYS(a_removed_handler_is_skipped_and_its_neighbour_is_not),
        BOTH_WAYS(removing_and_adding_again_makes_a_new_instance),
        BOTH_WAYS(self_and_message_stay_valid_while_the_world_grows),
        INLINE(self_and_message_stay_valid_through_a_million_spawns_and_posts),
        BOTH_WAYS(destroy_takes_effect_at_once_but_the_pipe_finishes),
        BOTH_WAYS(teardown_waits_for_the_outermost_delivery_and_precedes_posts),
        BOTH_WAYS(nested_sends_deliver_each_message_once),
        BOTH_WAYS(a_broadcast_visits_those_that_existed_and_match_in_their_turn),
        BOTH_WAYS(each_nested_broadcast_has_its_own_end),
        BOTH_WAYS(teardown_handlers_may_detach_send_remove_and_destroy),
        BOTH_WAYS(the_messages_of_a_life_stay_paired),
        BOTH_WAYS(a_chain_of_children_may_be_of_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
