#include "fixture.h"

#include <ntl/scene.h>

#include <string.h>

static const char level[] =
    "{\"Sky\": {\"type\": \"Earth\"},"
    " \"Bob\": {\"type\": \"Hammer\", \"value\": {"
    "   \"Transform\": {\"Position\": [500, 50]}, \"RigidBody\": {\"FixedRotation\": true},"
    "   \"DistanceJoint\": {\"Other\": \"/Land\", \"OtherAnchor\": [500, 0], \"Rope\": true}}},"
    " \"Hero\": {\"type\": \"Hero\"},"
    " \"Land\": {\"type\": \"Rock\", \"value\": {\"TerrainShape\": {\"Chains\":"
    "   [{\"Points\": [[-50, 100], [50, 100]], \"OneWay\": true}]}}}}";

static void a_scene_has_chains_parts_and_joints_to_later_entities(void **state)
{
    (void)state;
    yard game;
    yard_open(&game, (ntl_world_desc){0});
    ntl_scene *scene;
    assert_int_equal(ntl_scene_load_memory(game.gateway, level, strlen(level), NULL, &scene),
                     NTL_OK);
    yard_run(&game, 120);
    Std_Footing footing;
    assert_int_equal(Std_read_Footing(game.gateway, ntl_scene_find(scene, "Hero"), &footing),
                     NTL_OK);
    assert_int_equal(footing.Ground, ntl_scene_find(scene, "Land"));
    ntl_vec2 head = yard_position(&game, ntl_scene_find(scene, "Bob/Head"));
    assert_near(ntl_vec2_distance(head, (ntl_vec2){564, 50}), 0, 0.3);
    ntl_scene_free(scene);
    yard_close(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_has_chains_parts_and_joints_to_later_entities)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
