/* Physics in a world that is opened from its .lua file alone, and through reloads. */
#include "fixture.h"

#include <ntl/physics.h>
#include <ntl/reload.h>
#include <ntl/test.h>

static const ntl_schema *open_game(const char *path)
{
    ntl_schema_desc desc = {.path = path};
    desc.natives = ntl_physics_natives(&desc.native_count);
    const ntl_schema *schema;
    assert_int_equal(ntl_schema_open(&desc, &schema), NTL_OK);
    return schema;
}

static const ntl_schema *open_wide(void)
{
    return open_game(DESCRIBED "wide.lua");
}

static void run_tests_of(const ntl_schema *schema)
{
    assert_true(schema->test_count > 0);
    for (uint32_t i = 0; i < schema->test_count; i++) {
        assert_int_equal(ntl_run_test(&(ntl_world_desc){.schema = schema}, i), NTL_OK);
    }
    ntl_schema_close(schema);
}

static void the_natives_are_all_that_it_needs(void **state)
{
    (void)state;
    run_tests_of(open_wide());
    run_tests_of(open_game(DESCRIBED "wide_joined.lua"));
}

static void count_line(void *user, ntl_vec2 from, ntl_vec2 to, uint32_t rgb)
{
    (void)rgb;
    assert_near(ntl_vec2_distance(from, to), 32, 0.001);
    ++*(int *)user;
}

static void a_drawing_is_found_in_wider_rows(void **state)
{
    (void)state;
    const ntl_schema *schema = open_wide();
    yard game;
    yard_open(&game, (ntl_world_desc){.schema = schema});
    ntl_spawn(game.gateway, ntl_find_id(schema, "Lens"));
    ntl_spawn(game.gateway, ntl_find_id(schema, "Lens"));
    ntl_spawn(game.gateway, ntl_find_id(schema, "Crate"));
    yard_run(&game, 1);
    int lines = 0;
    assert_int_equal(ntl_physics_draw(ntl_latest_frame(game.gateway), count_line, &lines), NTL_OK);
    assert_int_equal(lines, 2 * 4);
    yard_close(&game);
    ntl_schema_close(schema);
}

/* The host's C stays as it was built, while the rows of its bodies grow. */
static void a_reload_that_adds_fields_changes_no_step(void **state)
{
    (void)state;
    uint64_t digests[2];
    for (int reloads = 0; reloads < 2; reloads++) {
        yard game;
        yard_open(&game, (ntl_world_desc){0});
        yard_fill_pit(&game);
        ntl_spawn(game.gateway, Yard_Swing_id);
        yard_spawn(&game, Yard_Hammer_id, (ntl_vec2){-40, -400}, (ntl_vec2){0, 0}, 0);
        yard_spawn(&game, Yard_Shelf_id, (ntl_vec2){0, -200}, (ntl_vec2){0, 0}, 0);
        yard_run(&game, 70);
        if (reloads) {
            assert_int_equal(ntl_reload(game.gateway, DESCRIBED "yard_edited.lua"), NTL_OK);
        }
        yard_run(&game, 110);
        digests[reloads] = yard_digest(&game);
        yard_close(&game);
    }
    assert_int_equal(digests[1], digests[0]);
}

static void look_at_bodies(ntl_context *context, void *sleepers)
{
    ntl_id body = ntl_find_id(ntl_context_schema(context), "RigidBody");
    ntl_query query;
    ntl_query_begin(&query, context, &body, 1);
    while (ntl_query_next(&query)) {
        *(int *)sleepers += ((const Std_RigidBody *)query.columns[0])->Asleep;
    }
}

static void renumbered_families_wake_nobody(void **state)
{
    (void)state;
    const ntl_schema *schema = open_wide();
    yard game;
    yard_open(&game, (ntl_world_desc){.schema = schema});
    ntl_spawn(game.gateway, ntl_find_id(schema, "Haunt"));
    yard_run(&game, 120);
    assert_int_equal(yard_count(&game, ntl_find_id(schema, "Began")), 2);
    assert_int_equal(ntl_reload(game.gateway, DESCRIBED "wide_renumbered.lua"), NTL_OK);
    yard_run(&game, 1);
    int sleepers = 0;
    ntl_call(game.gateway, look_at_bodies, &sleepers);
    assert_int_equal(sleepers, 2);
    assert_false(ntl_poll(game.gateway, &(ntl_event){0}));
    yard_close(&game);
    ntl_schema_close(schema);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_natives_are_all_that_it_needs),
        cmocka_unit_test(a_drawing_is_found_in_wider_rows),
        cmocka_unit_test(a_reload_that_adds_fields_changes_no_step),
        cmocka_unit_test(renumbered_families_wake_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
