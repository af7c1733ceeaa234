/* What a scene makes: entities, components, children, references and globals. */
#include "stage.h"

static void the_flat_form_loads_from_a_file(void **state)
{
    stage *on = *state;
    assert_int_equal(ntl_scene_load(on->gateway, LEVELS "/camp.json", NULL, &on->scene), NTL_OK);
    expect_outline(on, at(on, "Camp"), "Entity[Guard:Goblin(Health Armor Hostile)]");
    ntl_entity guard = at(on, "Camp/Guard");
    assert_int_equal(Health_of(on, guard).Points, 5);
    assert_int_equal(Health_of(on, guard).Most, 100);
    assert_int_equal(Armor_of(on, guard).Rating, 3);
    assert_int_equal(attribute_of(on, guard, "Patrols").kind, NTL_ATTRIBUTE_INTEGER);
    assert_int_equal(attribute_of(on, guard, "Patrols").as.integer, 2);

    assert_int_equal(ntl_scene_load(on->gateway, LEVELS "/camp.json", NULL, NULL), NTL_OK);
    assert_int_equal(count_entities(on), 4);
}

static void the_host_finds_entities_by_path_and_by_index(void **state)
{
    stage *on = *state;
    load(on, "{'B': {'type': 'Gun'}, 'A': {'type': 'Entity', 'value': {'B': {'type': 'Knight'}}}}");
    static const char *const paths[] = {"B", "B/Sight", "A", "A/B"};
    assert_int_equal(ntl_scene_count(on->scene), COUNT(paths));
    for (size_t i = 0; i < COUNT(paths); i++) {
        assert_int_equal(ntl_scene_entity_at(on->scene, i), at(on, paths[i]));
    }
    assert_int_equal(ntl_scene_entity_at(on->scene, COUNT(paths)), 0);
    assert_int_equal(at(on, "/A/B"), at(on, "A/B"));
    static const char *const misses[] = {"", "/", "..", "Sight", "A/", "A//B", "A/B/C", "a", NULL};
    for (size_t i = 0; i < COUNT(misses); i++) {
        assert_int_equal(ntl_scene_find(on->scene, misses[i]), 0);
    }
    assert_int_equal(ntl_scene_find(NULL, "A"), 0);
    assert_int_equal(ntl_scene_count(NULL), 0);

    load(on, "{}");
    assert_non_null(on->scene);
    assert_int_equal(ntl_scene_count(on->scene), 0);
    assert_int_equal(ntl_scene_find(on->scene, "A"), 0);
}

static void components_are_added_and_left_out(void **state)
{
    stage *on = *state;
    load(on, "{'Plain': {'type': 'Entity', 'value': {'Sprite': {}, 'Shield': {'Arc': 10}}},"
             " 'Tame': {'type': 'Goblin', 'value': {'Hostile': null, 'Follow': {}}},"
             " 'Bare': {'type': 'Knight', 'value': {'Armor': null, 'Shield': null}}}");
    expect_outline(on, at(on, "Plain"), "Entity(Sprite Armor Shield)");
    assert_true(Shield_of(on, at(on, "Plain")).Arc == 10);
    expect_outline(on, at(on, "Tame"), "Goblin(Health Armor Follow)");
    expect_outline(on, at(on, "Bare"), "Knight(Health)");
}

static void only_order_changes_the_install_order(void **state)
{
    stage *on = *state;
    load(on, "{'A': {'type': 'Goblin', 'value': {'Hostile': {}, 'Armor': {}, 'Health': {}}},"
             " 'B': {'type': 'Goblin', 'order': ['Sprite', 'Armor'],"
             "       'value': {'Sprite': {}, 'Health': {'Most': 1}}}}");
    expect_outline(on, at(on, "A"), "Goblin(Health Armor Hostile)");
    expect_outline(on, at(on, "B"), "Goblin(Sprite Armor Health Hostile)");
    assert_int_equal(Armor_of(on, at(on, "B")).Rating, 3);
    assert_int_equal(Health_of(on, at(on, "B")).Points, 30);
    assert_int_equal(Health_of(on, at(on, "B")).Most, 1);
}

#define TURRET "Turret:Gun(Health Armor Shield)[Sight:Entity]"
#define DRIVER "Driver:Goblin(Health Armor Hostile)"

static void a_prototypes_children_come_as_in_any_spawn(void **state)
{
    stage *on = *state;
    load(on, "{'T': {'type': 'Tank'}}");
    const ntl_entity tanks[] = {at(on, "T"), ntl_spawn(on->gateway, Camp_Tank_id)};
    for (size_t i = 0; i < COUNT(tanks); i++) {
        expect_outline(on, tanks[i], "Tank(Armor)[" TURRET " " DRIVER " Sprite:Entity]");
    }
    assert_int_equal(Health_of(on, at(on, "T/Turret")).Points, 5);
    assert_int_equal(Health_of(on, at(on, "T/Turret")).Most, 10);
}

static void a_child_of_the_same_name_sets_replaces_or_drops_the_prototypes(void **state)
{
    stage *on = *state;
    load(on, "{'T': {'type': 'Tank', 'value': {"
             "  'Flag': {'type': 'Entity'},"
             "  'Turret': {'type': 'Gun', 'value': {'Health': {'Most': 7}}}}},"
             " 'U': {'type': 'Tank', 'value': {'Turret': {'type': 'Knight'}, 'Driver': null}},"
             " 'V': {'type': 'Tank', 'value': {"
             "  'Flag': {'type': 'Entity'}, 'Sprite': {'type': null}, 'Driver': {'type': 'Goblin'},"
             "  'Turret': {'type': 'Gun', 'value': {'Shield': null, 'Sight': null}}}}}");
    expect_outline(on, at(on, "T"), "Tank(Armor)[" TURRET " " DRIVER " Sprite:Entity Flag:Entity]");
    assert_int_equal(Health_of(on, at(on, "T/Turret")).Points, 5);
    assert_int_equal(Health_of(on, at(on, "T/Turret")).Most, 7);
    assert_true(Shield_of(on, at(on, "T/Turret")).Arc == 45);

    expect_outline(on, at(on, "U"),
                   "Tank(Armor)[Turret:Knight(Health Armor Shield) Sprite:Entity]");
    assert_int_equal(Health_of(on, at(on, "U/Turret")).Points, 100);
    expect_outline(on, at(on, "V"), "Tank(Armor)[Flag:Entity " DRIVER " Turret:Gun(Health Armor)]");
}

static void a_name_may_differ_from_its_key(void **state)
{
    stage *on = *state;
    load(on, "{'Health': {'type': 'Entity', 'comment': 'not a component', 'value': {"
             "  'Armor': {'type': 'Entity'},"
             "  'Shield': {'type': 'float', 'value': 1},"
             "  'Awkward': {'type': 'Goblin', 'value': 4},"
             "  'one': {'type': 'Entity', 'name': null},"
             "  'two': {'type': 'Entity', 'name': null},"
             "  'three': {'type': 'Entity', 'name': 'a/b'},"
             "  'km/h': {'type': 'bool', 'value': true},"
             "  'four': {'type': 'string', 'name': 'Armor', 'value': 'thin'}}}}");
    ntl_entity entity = at(on, "Health");
    expect_outline(on, entity, "Entity(Awkward)[Armor:Entity -:Entity -:Entity a/b:Entity]");
    assert_string_equal(Awkward_of(on, entity).type, "Goblin");
    assert_true(attribute_of(on, entity, "Shield").as.real == 1);
    assert_true(attribute_of(on, entity, "km/h").as.boolean);
    assert_string_equal(attribute_of(on, entity, "Armor").as.string, "thin");
    assert_int_not_equal(at(on, "Health/one"), at(on, "Health/two"));
}

static void paths_lead_from_the_top_or_from_here(void **state)
{
    stage *on = *state;
    load(on, "{'Camp': {'type': 'Entity', 'value': {"
             "  'Follow': {'Leader': './B'},"
             "  'A': {'type': 'Entity', 'value': {'Follow': {'Leader': '../B'}}},"
             "  'B': {'type': 'Entity', 'value': {'Follow': {'Leader': 'Last/Turret/Sight'}}},"
             "  'C': {'type': 'Entity', 'value': {'Follow': {'Leader': '.'}}},"
             "  'D': {'type': 'Entity', 'value': {'Follow': {'Leader': '..'}}},"
             "  'E': {'type': 'Entity', 'value': {'Follow': {'Leader': '../../Last'}}},"
             "  'F': {'type': 'Entity', 'value': {'Follow': {'Leader': null}}}}},"
             " 'Last': {'type': 'Tank', 'value': {'Follow': {'Leader': '/Camp/A'}}}}");
    static const char *const links[][2] = {
        {"Camp", "Camp/B"},   {"Camp/A", "Camp/B"}, {"Camp/B", "Last/Turret/Sight"},
        {"Camp/C", "Camp/C"}, {"Camp/D", "Camp"},   {"Camp/E", "Last"},
        {"Last", "Camp/A"}};
    for (size_t i = 0; i < COUNT(links); i++) {
        assert_int_equal(Follow_of(on, at(on, links[i][0])).Leader, at(on, links[i][1]));
    }
    assert_int_equal(Follow_of(on, at(on, "Camp/F")).Leader, 0);
}

static void a_scene_loads_under_a_parent_and_goes_with_it(void **state)
{
    stage *on = *state;
    static const char level[] = "{'A': {'type': 'Entity', 'value': {'Follow': {'Leader': '/'}}},"
                                " 'B': {'type': 'Entity', 'value': {'Follow': {'Leader': '..'}}}}";
    ntl_scene_load_desc under = {.parent = ntl_spawn(on->gateway, Camp_Gun_id)};
    assert_int_equal(try_load(on, level, &under), NTL_OK);
    static const char outline[] = "Gun(Health)[Sight:Entity A:Entity(Follow) B:Entity(Follow)]";
    expect_outline(on, under.parent, outline);
    assert_int_equal(Follow_of(on, at(on, "A")).Leader, under.parent);
    assert_int_equal(Follow_of(on, at(on, "B")).Leader, under.parent);

    assert_int_equal(try_load(on, "{'New': {'type': 'Tank'}, 'Sight': {'type': 'Gun'}}", &under),
                     NTL_INVALID);
    assert_string_equal(ntl_gateway_error(on->gateway),
                        "scene: cannot attach as 'Sight': that name is taken");
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "that name is taken"));
    expect_outline(on, under.parent, outline);
    assert_int_equal(count_entities(on), 4);

    ntl_destroy(on->gateway, under.parent);
    assert_int_equal(try_load(on, level, &under), NTL_GONE);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "the parent is gone"));
    assert_int_equal(count_entities(on), 0);
}

static void globals_are_set_where_they_are_named(void **state)
{
    stage *on = *state;
    Camp_set_global_Gravity(on->gateway, 1);
    load(on, "{'$schema': 'camp.schema.json', 'globals': {'Weather': 'fog', 'Hero': 'Knight'},"
             " 'Knight': {'type': 'Knight'}}");
    Camp_globals globals = globals_of(on);
    assert_true(globals.Gravity == 1);
    assert_string_equal(globals.Weather, "fog");
    assert_int_equal(globals.Hero, at(on, "Knight"));

    load(on, "{'globals': {'type': 'Knight'}}");
    expect_outline(on, at(on, "globals"), "Knight(Health Armor Shield)");
}

static void a_file_may_have_a_comment(void **state)
{
    stage *on = *state;
    load(on, "{'comment': ['Level one.', 'Mind the gap.']}");
    assert_int_equal(count_entities(on), 0);
    load(on, "{'comment': {'type': 'Knight'}}");
    expect_outline(on, at(on, "comment"), "Knight(Health Armor Shield)");
}

static void a_later_version_is_refused_as_such(void **state)
{
    stage *on = *state;
    refuse(on, "{'Gate': {'prefab': 'gate.json'}, 'version': 2}", NTL_MISMATCH,
           "scene: this release of NTL knows only version 1 of scenes");
    load(on, "{'version': 1}");
    assert_int_equal(count_entities(on), 0);
    load(on, "{'version': {'type': 'Knight'}}");
    expect_outline(on, at(on, "version"), "Knight(Health Armor Shield)");
}

static void former_names_still_load(void **state)
{
    stage *on = *state;
    load(on, "{'Old': {'type': 'Gremlin', 'value': {"
             "  'Life': {'Hits': 4}, 'Things': {'Kind': 'Flame', 'Hand': {'Holds': 'Gremlin'}}}}}");
    expect_outline(on, at(on, "Old"), "Goblin(Health Armor Hostile Things)");
    assert_int_equal(Health_of(on, at(on, "Old")).Points, 4);
    assert_int_equal(Things_of(on, at(on, "Old")).Kind, Camp_Element_Fire);
    assert_int_equal(Things_of(on, at(on, "Old")).Hand.Holds, Camp_Goblin_id);
}

static void checking_spawns_nothing(void **state)
{
    stage *on = *state;
    const ntl_scene_load_desc check = {.check_only = true, .name = "draft"};
    assert_int_equal(try_load(on, "{'globals': {'Gravity': 0}, 'W': {'type': 'Watcher'}}", &check),
                     NTL_OK);
    assert_null(on->scene);
    assert_int_equal(try_load(on, "{'W': {'type': 'Wotcher'}}", &check), NTL_MISMATCH);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "draft: W: there is no prototype"));
    assert_int_equal(count_entities(on), 0);
    assert_true(globals_of(on).Gravity == Camp_globals_default.Gravity);
    expect_printed(on, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(the_flat_form_loads_from_a_file),
        STAGED(the_host_finds_entities_by_path_and_by_index),
        STAGED(components_are_added_and_left_out),
        STAGED(only_order_changes_the_install_order),
        STAGED(a_prototypes_children_come_as_in_any_spawn),
        STAGED(a_child_of_the_same_name_sets_replaces_or_drops_the_prototypes),
        STAGED(a_name_may_differ_from_its_key),
        STAGED(paths_lead_from_the_top_or_from_here),
        STAGED(a_scene_loads_under_a_parent_and_goes_with_it),
        STAGED(globals_are_set_where_they_are_named),
        STAGED(a_file_may_have_a_comment),
        STAGED(a_later_version_is_refused_as_such),
        STAGED(former_names_still_load),
        STAGED(checking_spawns_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
