/* A change that the generated C would have to follow is refused, by name. */
#include "session.h"

#define PROBE "    .handler Probe { .state pre; .body { print(Costs[3]) } }\n"
#define DIVIDE "    .handler Divide { .state post; .native refuse_one; }\n"

static const struct {
    const char *old;
    const char *new;
    const char *reason;
} changes[] = {
    {".field int32 Place;", ".field int32 Place; .field bool Fast;",
     "the field Motion.Fast was added"},
    {"Amount; .field Element Kind;", "Amount;", "the field Damage.Kind was removed"},
    {"int32 Place", "int64 Place",
     "the field Motion.Place changed from `int32 = 0` to `int64 = 0`"},
    {"int32 Place;", "int32 Place .transient;",
     "the field Motion.Place changed from `int32 = 0` to `int32 .transient = 0`"},
    {"int32 Place;", "int32 Place .was Spot;",
     "the field Motion.Place changed from `int32 = 0` to `int32 .was Spot = 0`"},
    {"StartingPoints = 100", "StartingPoints = 120",
     "the field Health.Points changed from `int32 = 100` to `int32 = 120`"},
    {".field int32 X = 1; .field Element Kind;", ".field Element Kind; .field int32 X = 1;",
     "the field Cell.Kind now comes before the field Cell.X"},
    {"Gravity = 9.5", "Gravity = 1",
     "the field globals.Gravity changed from `float = 9.5` to `float = 1.0`"},
    {"int32 sides", "float sides",
     "the function globals.Luck changed from `int32 (int32 sides)` to `int32 (float sides)`"},
    {"Physical, Fire", "Physical, Fire, Ice", "the enum member Element.Ice was added"},
    {"Physical, Fire", "Physical, Fire = 4",
     "the enum member Element.Fire changed from `1` to `4`"},
    {"Enemy, Friend", "Friend, Enemy", "the family Friend now comes before the family Enemy"},
    {".message Probe { }", ".message Probe { } .message Wave { }", "the message Wave was added"},
    {".view", ".component Tag { } .view", "the component Tag was added"},
    {".component Curse\n{", ".component Curse { .requires Health;",
     "the component Curse now has `.requires Health`"},
    {PROBE, "", "Voice's handler of Probe was removed"},
    {PROBE, PROBE PROBE, "Voice's handler 2 of Probe was added"},
    {PROBE DIVIDE, DIVIDE PROBE,
     "Voice's handler of Divide now comes before Voice's handler of Probe"},
    {"Probe { .state pre;", "Probe { .state pre; .priority low;",
     "Voice's handler of Probe changed from `.state pre .priority normal` to `.state pre .priority "
     "low`"},
    {".native refuse_one;", ".body { }",
     "Voice's handler of Divide changed from `.state post .priority normal .native refuse_one` to "
     "`.state post .priority normal`"},
    {".view", ".entity Rock { } .view", "the prototype Rock was added"},
    {".flags Enemy;", "", "the prototype Goblin no longer has `.flags Enemy`"},
    {"{ Armor, Health }", "{ Armor, Health, Voice }", "the component Voice of Knight was added"},
    {"{ Armor, Health }", "{ Health, Armor }",
     "the component Health of Knight now comes before the component Armor of Knight"},
    {"Points = 50", "Points = 60",
     "the component Health of Ghost changed from `Points = 50` to `Points = 60`"},
    {"Pet : Goblin", "Pet : Knight",
     "the child \"Pet\" of Ghost changed from `Goblin` to `Knight`"},
    {"Pet : Goblin", "Pet : Goblin { Health { Points = 1 } }",
     "the component Health of the child \"Pet\" of Ghost was added"},
    {"{ Health, Motion }", "{ Health }",
     "the view Sprites changed from `Health Motion` to `Health`"},
};

static void each_change_is_named_and_nothing_else(void **state)
{
    session *run = *state;
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        run->source = run->original;
        edit(run, "Toughness = 2", "Toughness = 7");
        edit(run, changes[i].old, changes[i].new);
        assert_string_equal(refuse(run, NTL_MISMATCH),
                            arena_format(run->arena,
                                         "cannot reload the text: the game needs a rebuild: %s",
                                         changes[i].reason));
    }
    assert_int_equal(wound(run, run->goblin), 8);
    assert_int_equal(report_now(run).revision, 0);
}

static void a_long_list_of_changes_is_cut(void **state)
{
    session *run = *state;
    for (int i = 0; i < 100; i++) {
        edit(run, ".view", arena_format(run->arena, ".message Wave%02d { } .view", i));
    }
    const char *reason = refuse(run, NTL_MISMATCH);
    assert_contains(reason, ": the message Wave00 was added; the message Wave01 was added; ");
    int listed = 0;
    for (const char *rest = reason; (rest = strstr(rest + 1, "was added"));) {
        listed++;
    }
    assert_contains(reason, arena_format(run->arena, "was added; and %d more", 100 - listed));
}

static void another_schema_is_refused(void **state)
{
    session *run = *state;
    edit(run, ".assembly rules", ".assembly menu");
    assert_contains(refuse(run, NTL_MISMATCH),
                    "it is for the assembly \"menu\", not for \"rules\"");
}

static void what_the_world_does_not_depend_on_may_change(void **state)
{
    session *run = *state;
    edit(run, ".namespace Rules;", ".namespace Other; .debug true;");
    edit(run, ".component Armor", "/// Takes the edge off.\n.component Armor");
    edit(run, "Points = StartingPoints", "Points = 100");
    edit(run, "Tick { .compiled;", "Tick {");
    assert_int_equal(reload(run).changed_handlers, 0);
}

int test_rebuilds(void)
{
    const struct CMUnitTest tests[] = {
        THREADED(each_change_is_named_and_nothing_else),
        THREADED(a_long_list_of_changes_is_cut),
        THREADED(another_schema_is_refused),
        THREADED(what_the_world_does_not_depend_on_may_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
