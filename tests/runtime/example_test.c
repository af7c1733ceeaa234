/* The first program that a game's author writes, with every default, and beside another schema. */
#include "game.h"
#include "scene.h"

static void play(ntl_threading threading)
{
    ntl_world *world = ntl_world_create(
        &(ntl_world_desc){.schema = &Game_schema, .seed = 1, .threading = threading});
    ntl_gateway *gateway = ntl_world_gateway(world);

    ntl_entity goblin = ntl_spawn(gateway, Game_Goblin_id);
    Game_Damage hit = Game_Damage_default;
    hit.Amount = 12;
    Game_send_Damage(gateway, goblin, &hit);
    Game_broadcast_Damage(gateway, Game_Family_Enemy, &hit);
    ntl_tick(gateway, 1.0 / 60);
    ntl_flush(gateway);

    Game_Health health;
    assert_ok(Game_read_Health(gateway, goblin, &health));
    assert_int_equal(health.Points, 30 - 2 * (12 - 2));

    Game_broadcast_Damage(gateway, Game_Family_Burnable, &hit);
    assert_true(ntl_alive(gateway, goblin));
    Game_broadcast_Damage(gateway, 0, &hit);
    assert_int_equal(Game_read_Health(gateway, goblin, &health), NTL_GONE);

    int deaths = 0;
    for (ntl_event event; ntl_poll(gateway, &event);) {
        const Game_Died *died = Game_as_Died(&event);
        deaths++;
        assert_true(died && died->Who == goblin);
        assert_null(Game_as_Damage(&event));
    }
    assert_int_equal(deaths, 1);

    assert_ok(ntl_destroy(gateway, goblin));
    ntl_world_destroy(world);
}

static void a_goblin_dies_on_the_worker(void **state)
{
    (void)state;
    play(NTL_THREADED);
}

static void a_goblin_dies_inline(void **state)
{
    (void)state;
    play(NTL_INLINE);
}

static void two_schemas_share_a_program(void **state)
{
    scene *stage = *state;
    ntl_world *dungeon = ntl_world_create(&(ntl_world_desc){.schema = &Game_schema});
    ntl_gateway *gateway = ntl_world_gateway(dungeon);
    ntl_entity goblin = ntl_spawn(gateway, Game_Goblin_id);
    ntl_entity abacus = ntl_spawn(stage->gateway, Lab_Abacus_id);
    Game_send_Damage(gateway, goblin, &(Game_Damage){.Amount = 99});
    poke(stage, abacus, 5);
    assert_false(ntl_alive(gateway, goblin));
    assert_int_equal(total_of(stage, abacus), 5);
    assert_ptr_equal(ntl_world_schema(dungeon), &Game_schema);
    assert_ptr_equal(ntl_world_schema(stage->world), &Lab_schema);

    /* Ids repeat from one schema to the next, so an event must be known by its schema too. */
    ntl_event event;
    assert_true(ntl_poll(gateway, &event));
    assert_non_null(Game_as_Died(&event));
    event.message = Lab_Said_id;
    assert_null(Lab_as_Said(&event));
    assert_false(ntl_poll(stage->gateway, &event));
    ntl_world_destroy(dungeon);
}

int test_example(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_goblin_dies_on_the_worker),
        cmocka_unit_test(a_goblin_dies_inline),
        BOTH_WAYS(two_schemas_share_a_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
