/* What the host can do through a gateway. */
#include "scene.h"

static void a_spawn_runs_installed_then_children_then_spawned(void **state)
{
    scene *stage = *state;
    watch(stage, trace);
    ntl_entity trio = ntl_spawn(stage->gateway, Lab_Trio_id);
    assert_trail(stage, "Installed:1 Installed:2 Installed:3 Spawned:1");
    ntl_entity nest = ntl_spawn(stage->gateway, Lab_Nest_id);
    assert_trail(stage, "Installed:10 Installed:11 Spawned:11 Installed:12 Spawned:12 Spawned:10");

    assert_ok(ntl_destroy(stage->gateway, trio));
    assert_trail(stage, "Destroyed:1 Uninstalled:3 Uninstalled:2 Uninstalled:1");
    assert_ok(ntl_destroy(stage->gateway, nest));
    assert_trail(stage, "Destroyed:10 Destroyed:12 Uninstalled:12 Destroyed:11 Uninstalled:11 "
                        "Uninstalled:10");
    assert_ok(ntl_destroy(stage->gateway, nest));
    assert_trail(stage, "");
    assert_int_equal(counters_of(stage).entities, 0);
}

static void initial_values_are_set_before_installed(void **state)
{
    scene *stage = *state;
    watch(stage, trace);
    ntl_initializer values[] = {
        NTL_FIELD(Lab_First, Value, 40),
        Lab_init_Third(&(Lab_Third){.Value = 30}),
        NTL_FIELD(Lab_First, Value, 50),
        Lab_init_Needy(NULL),
        NTL_FIELD(Lab_Record, Text, "longest"),
        NTL_FIELD(Lab_Record, Place, {5, 6}),
        NTL_FIELD(Lab_Record, Home.Temper, Lab_Mood_Angry),
    };
    ntl_entity entity = ntl_spawn_with(stage->gateway, Lab_Solo_id, values, COUNT(values));
    assert_trail(stage, "Installed:50 Installed:30 Installed:2 Spawned:50");

    Lab_Record record;
    assert_ok(Lab_read_Record(stage->gateway, entity, &record));
    assert_string_equal(record.Text, "longest");
    assert_true(record.Place.x == 5 && record.Place.y == 6);
    assert_int_equal(record.Temper, Lab_Mood_Angry);
    assert_true(record.Home.X == 1 && record.Home.Temper == Lab_Mood_Angry);
    assert_int_equal(record.Count, 3);
}

static void add_installs_once_and_then_only_sets(void **state)
{
    scene *stage = *state;
    ntl_entity solo = spawn_solo(stage, 1);
    watch(stage, trace);
    assert_ok(Lab_add_Second(stage->gateway, solo, NULL));
    assert_ok(Lab_add_Third(stage->gateway, solo, &(Lab_Third){.Value = 30}));
    assert_trail(stage, "Installed:2 Installed:30");

    assert_ok(Lab_add_Second(stage->gateway, solo, &(Lab_Second){.Value = 20}));
    assert_ok(Lab_add_Third(stage->gateway, solo, NULL));
    poke(stage, solo, 0);
    assert_trail(stage, "Poke:1 Poke:20 Poke:30");
}

static void remove_uninstalls_and_a_new_add_starts_afresh(void **state)
{
    scene *stage = *state;
    ntl_entity trio =
        ntl_spawn_with(stage->gateway, Lab_Trio_id, &NTL_FIELD(Lab_Second, Value, 20), 1);
    watch(stage, trace);
    assert_ok(Lab_remove_Second(stage->gateway, trio));
    assert_ok(Lab_remove_Second(stage->gateway, trio));
    poke(stage, trio, 0);
    assert_trail(stage, "Uninstalled:20 Poke:1 Poke:3");
    assert_int_equal(Lab_read_Second(stage->gateway, trio, &(Lab_Second){0}), NTL_MISSING);

    assert_ok(Lab_add_Second(stage->gateway, trio, NULL));
    ntl_destroy(stage->gateway, trio);
    assert_trail(stage, "Installed:2 Destroyed:1 Uninstalled:2 Uninstalled:3 Uninstalled:1");
}

static void a_required_component_comes_first_and_stays(void **state)
{
    scene *stage = *state;
    ntl_entity blank = ntl_spawn(stage->gateway, Lab_Blank_id);
    watch(stage, trace);
    Lab_add_Needy(stage->gateway, blank, NULL);
    Lab_remove_Second(stage->gateway, blank);
    assert_trail(stage, "Installed:2");
    assert_logged(stage, NTL_LOG_ERROR, "cannot remove Second: it is required by Needy");

    Lab_remove_Needy(stage->gateway, blank);
    Lab_remove_Second(stage->gateway, blank);
    assert_trail(stage, "Uninstalled:2");
}

static void set_changes_all_of_its_fields_or_none(void **state)
{
    scene *stage = *state;
    ntl_entity solo = spawn_solo(stage, 1);
    assert_ok(Lab_set_First(stage->gateway, solo, &(Lab_First){.Value = 5}));
    assert_int_equal(value_of(stage, solo), 5);

    ntl_initializer values[] = {NTL_FIELD(Lab_First, Value, 6), NTL_FIELD(Lab_Second, Value, 7)};
    assert_ok(ntl_set(stage->gateway, solo, values, COUNT(values)));
    assert_logged(stage, NTL_LOG_WARNING, "ntl_set: the entity has no Second");
    assert_int_equal(value_of(stage, solo), 5);
    assert_int_equal(Lab_read_Second(stage->gateway, solo, &(Lab_Second){0}), NTL_MISSING);
}

static void send_and_post_deliver_in_order_and_null_is_the_default(void **state)
{
    scene *stage = *state;
    ntl_entity abacus = ntl_spawn(stage->gateway, Lab_Abacus_id);
    assert_ok(Lab_send_Poke(stage->gateway, abacus, NULL));
    assert_ok(Lab_post_Poke(stage->gateway, abacus, NULL));
    assert_ok(Lab_broadcast_Poke(stage->gateway, 0, NULL));
    assert_int_equal(total_of(stage, abacus), 3);

    Lab_post_Poke(stage->gateway, abacus, &(Lab_Poke){.Amount = 10});
    Lab_set_Counter(stage->gateway, abacus, &(Lab_Counter){.Total = 100});
    assert_int_equal(total_of(stage, abacus), 100);
}

static void a_broadcast_follows_the_flags_of_the_moment(void **state)
{
    scene *stage = *state;
    ntl_entity trio = ntl_spawn(stage->gateway, Lab_Trio_id);
    spawn_solo(stage, 7);
    ntl_entity eighth = spawn_solo(stage, 8);
    watch(stage, trace);
    Lab_broadcast_Poke(stage->gateway, Lab_Family_Red, NULL);
    assert_trail(stage, "Poke:7 Poke:8");
    Lab_broadcast_Poke(stage->gateway, Lab_Family_Red | Lab_Family_Green, NULL);
    assert_trail(stage, "Poke:7 Poke:8 Poke:1 Poke:2 Poke:3");

    Lab_remove_Third(stage->gateway, trio);
    Lab_add_Third(stage->gateway, eighth, &(Lab_Third){.Value = 30});
    Lab_broadcast_Poke(stage->gateway, Lab_Family_Green, NULL);
    assert_trail(stage, "Uninstalled:3 Installed:30 Poke:8 Poke:30");
}

static void children_go_with_their_parent_unless_detached(void **state)
{
    scene *stage = *state;
    ntl_entity parent = spawn_solo(stage, 1);
    ntl_entity named = spawn_solo(stage, 2);
    ntl_entity nameless = spawn_solo(stage, 3);
    ntl_entity freed = spawn_solo(stage, 4);
    assert_ok(ntl_attach(stage->gateway, named, parent, "Arm"));
    assert_ok(ntl_attach(stage->gateway, nameless, named, NULL));
    assert_ok(ntl_attach(stage->gateway, freed, parent, "Arm"));
    assert_logged(stage, NTL_LOG_ERROR, "that name is taken");
    assert_ok(ntl_attach(stage->gateway, parent, nameless, NULL));
    assert_logged(stage, NTL_LOG_ERROR, "cycle");

    assert_ok(ntl_attach(stage->gateway, freed, parent, "Leg"));
    assert_ok(ntl_detach(stage->gateway, freed));
    assert_ok(ntl_detach(stage->gateway, freed));
    ntl_destroy(stage->gateway, parent);
    assert_false(ntl_alive(stage->gateway, named));
    assert_false(ntl_alive(stage->gateway, nameless));
    assert_true(ntl_alive(stage->gateway, freed));
}

static void globals_of_every_kind_reach_the_handlers(void **state)
{
    scene *stage = *state;
    ntl_gateway *gateway = stage->gateway;
    ntl_entity phone = ntl_spawn(gateway, Lab_Phone_id);
    Lab_send_ShowGlobals(gateway, phone, NULL);
    assert_trail(stage, "9.5\tlab\t1\t3\t0");

    const Lab_Mood moods[] = {Lab_Mood_Angry, Lab_Mood_Calm};
    assert_ok(Lab_set_global_Gravity(gateway, 1.25f));
    assert_ok(Lab_set_global_Title(gateway, "seventh"));
    assert_ok(Lab_set_global_Home(gateway, &(Lab_Cell){.X = 8}));
    assert_ok(Lab_set_global_Triple(gateway, (const int16_t[]){4, 5, 6}));
    assert_ok(Lab_set_global_Moods(gateway, moods, COUNT(moods)));
    Lab_send_ShowGlobals(gateway, phone, NULL);
    assert_trail(stage, "1.25\tseventh\t8\t6\t2");

    assert_ok(Lab_set_global_Title(gateway, "x"));
    Lab_globals globals;
    assert_ok(ntl_read_globals(gateway, &globals, sizeof globals));
    assert_string_equal(globals.Title, "x");
    assert_int_equal(globals.Moods.items[0], Lab_Mood_Angry);
}

static void note_number(ntl_context *context, void *data)
{
    REQUIRE((uintptr_t)data % _Alignof(max_align_t) == 0);
    note(ntl_context_user(context), "%d", data ? *(int *)data : -1);
    if (data) {
        ++*(int *)data;
    }
}

static void run_gets_a_copy_and_call_the_original(void **state)
{
    scene *stage = *state;
    _Alignas(max_align_t) int number = 5;
    assert_ok(ntl_run(stage->gateway, note_number, &number, sizeof number));
    assert_ok(ntl_run(stage->gateway, note_number, &number, 0));
    assert_ok(ntl_call(stage->gateway, note_number, &number));
    assert_int_equal(number, 6);
    assert_trail(stage, "5 -1 5");
}

static void entities_are_listed_in_visiting_order(void **state)
{
    scene *stage = *state;
    ntl_entity blank = ntl_spawn(stage->gateway, Lab_Blank_id);
    ntl_entity solos[4];
    for (size_t i = 0; i < COUNT(solos); i++) {
        solos[i] = spawn_solo(stage, 0);
    }
    ntl_destroy(stage->gateway, solos[0]);

    ntl_entity listed[5] = {0};
    size_t count;
    assert_ok(ntl_list_entities(stage->gateway, NULL, 0, &count));
    assert_int_equal(count, 4);
    assert_ok(ntl_list_entities(stage->gateway, listed, 2, &count));
    assert_int_equal(count, 4);
    assert_int_equal(listed[2], 0);
    assert_ok(ntl_list_entities(stage->gateway, listed, COUNT(listed), &count));
    const ntl_entity expected[] = {solos[3], solos[1], solos[2], blank, 0};
    assert_memory_equal(listed, expected, sizeof expected);
}

static void components_are_listed_in_install_order(void **state)
{
    scene *stage = *state;
    ntl_entity trio = ntl_spawn(stage->gateway, Lab_Trio_id);
    Lab_remove_Second(stage->gateway, trio);
    Lab_add_Needy(stage->gateway, trio, NULL);

    ntl_id listed[5] = {0};
    size_t count;
    assert_ok(ntl_list_components(stage->gateway, trio, listed, 1, &count));
    assert_int_equal(count, 4);
    assert_int_equal(listed[1], 0);
    assert_ok(ntl_list_components(stage->gateway, trio, listed, COUNT(listed), &count));
    const ntl_id expected[] = {Lab_First_id, Lab_Third_id, Lab_Second_id, Lab_Needy_id, 0};
    assert_memory_equal(listed, expected, sizeof expected);

    ntl_id prototype;
    assert_ok(ntl_read_prototype(stage->gateway, trio, &prototype));
    assert_int_equal(prototype, Lab_Trio_id);
}

static void a_world_runs_what_is_queued_before_it_ends(void **state)
{
    scene *stage = *state;
    watch(stage, trace);
    ntl_entity seventh = spawn_solo(stage, 7);
    spawn_solo(stage, 8);
    poke(stage, seventh, 0);
    end_world(stage);
    assert_trail(stage, "Installed:7 Spawned:7 Installed:8 Spawned:8 Poke:7 "
                        "Destroyed:8 Uninstalled:8 Destroyed:7 Uninstalled:7");
}

int test_actions(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_spawn_runs_installed_then_children_then_spawned),
        BOTH_WAYS(initial_values_are_set_before_installed),
        BOTH_WAYS(add_installs_once_and_then_only_sets),
        BOTH_WAYS(remove_uninstalls_and_a_new_add_starts_afresh),
        BOTH_WAYS(a_required_component_comes_first_and_stays),
        BOTH_WAYS(set_changes_all_of_its_fields_or_none),
        BOTH_WAYS(send_and_post_deliver_in_order_and_null_is_the_default),
        BOTH_WAYS(a_broadcast_follows_the_flags_of_the_moment),
        BOTH_WAYS(children_go_with_their_parent_unless_detached),
        BOTH_WAYS(globals_of_every_kind_reach_the_handlers),
        BOTH_WAYS(run_gets_a_copy_and_call_the_original),
        BOTH_WAYS(entities_are_listed_in_visiting_order),
        BOTH_WAYS(components_are_listed_in_install_order),
        BOTH_WAYS(a_world_runs_what_is_queued_before_it_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
