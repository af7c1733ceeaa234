/* What a flawed scene is told. Each case also shows that nothing was spawned. */
#include "stage.h"

#include <stdio.h>

typedef struct flaw {
    const char *text;
    const char *error;
} flaw;

static const flaw syntax_flaws[] = {
    {"", "1:1: the file is empty; a scene without entities is {}"},
    {" \r\n", "1:1: the file is empty; a scene without entities is {}"},
    {"// level one\n{}", "1:1: JSON has no comments; remove it, or give an entity a \"comment\" "
                         "beside its \"type\""},
    {"{\r\n 'A': 1/* one */}", "2:8: JSON has no comments; remove it, or give an entity a "
                               "\"comment\" beside its \"type\""},
    {"{}\r# end", "2:1: JSON has no comments; remove it, or give an entity a \"comment\" beside "
                  "its \"type\""},
    {"{'\xC3\xA9': {'type': 'Gun'},\n}", "1:22: JSON allows no trailing comma; remove it"},
    {"{'A': [1, 2, ]}", "1:12: JSON allows no trailing comma; remove it"},
    {"{'A': {},\n 'B': {},\n 'A': {}}",
     "3:2: duplicate key \"A\"; rename or remove one of the two"},
    {"{'A': {}\n 'B': {}}", "2:2: a comma is missing before this"},
    {"{'A': [1 2]}", "1:10: a comma is missing before this"},
    {"{'A' {}}", "1:6: a colon is missing before this"},
    {"{A: {}}", "1:2: a key needs double quotes"},
    {"{`A`: {}}", "1:2: JSON needs plain double quotes"},
    {"{\xE2\x80\x9C\x41\xE2\x80\x9D: {}}",
     "1:2: this is a curly quote; JSON needs plain double quotes"},
    {"{'A': \xE2\x80\x9EGun\xE2\x80\x9C}",
     "1:7: this is a curly quote; JSON needs plain double quotes"},
    {"{'A': \xE2\x80\x98Gun\xE2\x80\x99}",
     "1:7: this is a curly quote; JSON needs plain double quotes"},
    {"{'A': 'Gun\xE2\x80\x9D,\n}", "1:11: this is a curly quote; JSON needs plain double quotes"},
    {"{'A\xE2\x80\x9D: {'type': 'Gun'}}",
     "1:4: this is a curly quote; JSON needs plain double quotes"},
    {"{'A': '\xE2\x80\x9CHo\xE2\x80\x9D' 'B': 1}", "1:14: a comma is missing before this"},
    {"{'A': 'Jo\xE2\x80\x99s\n}",
     "1:7: this string does not end on its line; a line break is written \\n"},
    {"{'A':\xC2\xA0{}}", "1:6: this is a no-break space; retype or remove it"},
    {"{\xE2\x80\x8B}", "1:2: this is an invisible character; retype or remove it"},
    {"{'A': 'a\tb'}", "1:7: this string holds a tab, which is written \\t"},
    {"{\n<<<<<<< HEAD\n}", "2:1: this is an unresolved merge conflict"},
    {"{'A': 3,7}", "1:8: JSON needs a decimal point, not a comma"},
    {"{'A': .5}", "1:7: JSON writes numbers as 5, -0.5 or 1e3"},
    {"{'A': 1.5f}", "1:7: JSON writes numbers as 5, -0.5 or 1e3"},
    {"{'A': [1, \xE2\x88\x92\x35]}", "1:11: JSON writes numbers as 5, -0.5 or 1e3"},
    {"{'A': True}", "1:7: JSON's words are true, false and null, in small letters"},
    {"{'A': Gun}", "1:7: a name or a string needs double quotes"},
    {"{'A': NaN}", "1:7: JSON has no such number; write \"inf\", \"-inf\" or \"nan\", in quotes"},
    {"{'A': [-Infinity]}",
     "1:8: JSON has no such number; write \"inf\", \"-inf\" or \"nan\", in quotes"},
    {"{'A': 18446744073709551615}", "1:7: this number is too large for JSON; write a uint64 in "
                                    "quotes, and a float with an exponent or as \"inf\""},
    {"{'A': 'art\\hero.png'}",
     "1:7: this string has an escape that JSON lacks; a backslash is written \\\\"},
    {"{'A': 'one\r\ntwo'}",
     "1:7: this string does not end on its line; a line break is written \\n"},
    {"{'A': '\\u0000'}", "1:7: a string cannot hold \\u0000"},
    {"{'A': 'caf\xE9'}",
     "1:11: this is not UTF-8, but perhaps Windows-1252; save the file as UTF-8"},
    {"{'A': {'type': 'Gun'},\n 'B': {'value': {}",
     "2:7: the file ends before this bracket is closed"},
    {"{'A': 'Gu", "1:7: the file ends inside this string"},
    {"{}\n}", "2:1: this comes after the outermost value has ended; check the brackets before it"},
};

/* The members of a Tank that is Camp/T, and their errors from that path on. */
static const flaw member_flaws[] = {
    {"'Helth': {}", ".Helth: there is no component 'Helth'; did you mean 'Health'?"},
    {"'Banner': {}", ".Banner: there is no component 'Banner'; a child needs a \"type\""},
    {"'Rating': 3", ".Rating: this is a field; write \"Armor\": {\"Rating\": ...}"},
    {"'Patrols': 2", ".Patrols: there is no component 'Patrols'; an attribute is written "
                     "{\"type\": \"integer\", \"value\": ...}"},
    {"'Driver': {'value': {}}", ".Driver: this needs a \"type\"; an entity is written "
                                "{\"type\": \"Goblin\", \"value\": {...}}"},
    {"'G': {'type': 'Gobiln'}", "/G: there is no prototype 'Gobiln'; did you mean 'Goblin'?"},
    {"'G': {'type': 'Dragon'}", "/G: there is no prototype 'Dragon'; 'Entity' is the empty one"},
    {"'G': {'type': 'Health'}", "/G: 'Health' is a component, not a prototype; put "
                                "\"Health\": {...} in the \"value\" of an Entity"},
    {"'G': {'type': 3}", "/G: \"type\" must be a string, not a number"},
    {"'G': {'type': 'Gun', 'value': []}",
     "/G: an entity's \"value\" must be an object, not an array"},
    {"'G': {'type': 'Gun', 'valeu': {}}",
     "/G: 'valeu' cannot stand beside \"type\"; did you mean 'value'?"},
    {"'G': {'type': 'Gun', 'Health': {}}", "/G: 'Health' cannot stand beside \"type\"; components, "
                                           "children and attributes go in \"value\""},
    {"'G': {'type': 'Gun', 'name': 1}", "/G: \"name\" must be a string or null, not a number"},
    {"'G': {'type': 'Gun'}, 'H': {'type': 'Gun', 'name': 'G'}", "/H: the child 'G' is given twice"},
    {"'Driver': {'type': 'Gun', 'name': 'G'}",
     "/Driver: this is also the path of one of Tank's own children; choose another key"},
    {"'a/b': {'type': 'Gun'}",
     "/a/b: an entity's key is a step of paths, so it cannot be empty, '.' or '..' or hold a '/'; "
     "choose another key, and put this one in \"name\""},
    {"'Drivr': null", ".Drivr: null leaves out a prototype's component or child, and there is no "
                      "'Drivr'; did you mean 'Driver'?"},
    {"'Health': null",
     ".Health: null leaves a component out, but Tank has no Health; to add it, write {}"},
    {"'Sprite': null", ".Sprite: null leaves a component out, but Tank has no Sprite; to leave out "
                       "the child, write {\"type\": null}"},
    {"'Armor': null, 'Shield': {}", ".Armor: Shield requires it; keep it, or leave Shield out too"},
    {"'Health': {}, 'Life': {}", ".Life: the component 'Health' is given twice"},
    {"'G': {'type': 'Gun', 'order': 'Health'}",
     "/G.order: expected an array of components' names, not a string"},
    {"'G': {'type': 'Gun', 'order': ['Helth']}",
     "/G.order[0]: this is not the name of a component that it has; did you mean 'Health'?"},
    {"'G': {'type': 'Gun', 'order': ['Health', 'Life']}", "/G.order[1]: Life is given twice"},
    {"'G': {'type': 'Knight', 'order': ['Shield']}",
     "/G.order[0]: Shield requires Armor, which must come before it"},

    {"'P': {'type': 'int', 'value': 1}",
     ".P: an attribute has no type 'int'; did you mean 'integer'?"},
    {"'P': {'type': 'vec2', 'value': [1, 2]}",
     ".P: an attribute has no type 'vec2'; it is 'integer', 'float', 'string' or 'bool'"},
    {"'P': {'type': 'integer'}", ".P: an attribute needs a \"value\""},
    {"'P': {'type': 'integer', 'value': 1.5}",
     ".P: expected a whole number, not one with a fraction"},
    {"'P': {'type': 'bool', 'value': 1}", ".P: expected true or false, not a number"},
    {"'P': {'type': 'string', 'value': null}", ".P: expected a string, not null"},
    {"'P': {'type': 'bool', 'name': '', 'value': true}", ".P: an attribute needs a name"},
    {"'P': {'type': 'bool', 'value': true}, 'Q': {'type': 'float', 'name': 'P', 'value': 1}",
     ".Q: the attribute 'P' is given twice"},

    {"'Health': 5", ".Health: expected an object, as in {\"Points\": ...}, not a number"},
    {"'Health': {'points': 5}",
     ".Health.points: Health has no field 'points'; did you mean 'Points'?"},
    {"'Health': {'Regen': 5}", ".Health.Regen: Health has no field 'Regen'; it has Points, Most"},
    {"'Hostile': {'a\\nb': 5}", ".Hostile.a?b: Hostile has no field 'a?b'; it has none"},
    {"'Health': {'Hits': 1, 'Points': 2}", ".Health.Hits: this field is also given as 'Points'"},
    {"'Health': {'Points': '5'}",
     ".Health.Points: expected a whole number, not a string; remove the quotes"},
    {"'Numbers': {'I8': 128}", ".Numbers.I8: out of range: int8 holds -128 to 127"},
    {"'Numbers': {'I16': -32769}", ".Numbers.I16: out of range: int16 holds -32768 to 32767"},
    {"'Numbers': {'U32': -1}", ".Numbers.U32: out of range: uint32 holds 0 to 4294967295"},
    {"'Numbers': {'U8': 1e300}", ".Numbers.U8: out of range: uint8 holds 0 to 255"},
    {"'Numbers': {'U64': '18446744073709551616'}",
     ".Numbers.U64: out of range: uint64 holds 0 to 18446744073709551615"},
    {"'Numbers': {'I64': '9223372036854775808'}",
     ".Numbers.I64: out of range: int64 holds -9223372036854775808 to 9223372036854775807"},
    {"'Numbers': {'I64': 9007199254740993.0}", ".Numbers.I64: so large a number may have been "
                                               "rounded; write its digits without a point or an "
                                               "exponent"},
    {"'Numbers': {'Single': '1.5'}",
     ".Numbers.Single: expected a number, not a string; remove the quotes"},
    {"'Numbers': {'Single': '1,5'}", ".Numbers.Single: expected a number, not a string; remove the "
                                     "quotes, and write it as 1234.5, with no comma"},
    {"'Health': {'Points': {'type': 'integer', 'value': 2}}",
     ".Health.Points: expected a whole number, not an object; write the value alone, without a "
     "\"type\""},
    {"'Numbers': {'Double': 'NaN'}",
     ".Numbers.Double: expected a number, \"inf\", \"-inf\" or \"nan\", not a string"},
    {"'Things': {'Flag': 'true'}",
     ".Things.Flag: expected true or false, not a string; remove the quotes"},
    {"'Things': {'Label': '1234567\xC3\xA9'}",
     ".Things.Label: the string has 9 bytes, and there is room for 8"},
    {"'Things': {'Solid': [1, 2]}", ".Things.Solid: a vec3 is 3 numbers, as in [1, 2, 3]"},
    {"'Things': {'Flat': {'x': 1, 'z': 2}}", ".Things.Flat: a vec2 is 2 numbers, as in [1, 2]"},
    {"'Things': {'Flat': [1, null]}", ".Things.Flat[1]: expected a number, not null"},
    {"'Things': {'Kind': 'fire'}",
     ".Things.Kind: Element has no member 'fire'; did you mean 'Fire'?"},
    {"'Things': {'Kind': 'Acid'}",
     ".Things.Kind: Element has no member 'Acid'; it has Physical, Fire, Frost"},
    {"'Things': {'Kind': 7}",
     ".Things.Kind: expected a member of Element by name, such as \"Frost\", not a number"},
    {"'Things': {'Drops': 'Gnu'}",
     ".Things.Drops: there is no prototype 'Gnu'; did you mean 'Gun'?"},
    {"'Things': {'Grid': [[1, 2], [3], [5, 6]]}",
     ".Things.Grid[1]: int16[2] holds exactly 2 items, not 1"},
    {"'Things': {'Bag': [{}, {}, {}, {}, {}]}",
     ".Things.Bag: Slot[..4] holds up to 4 items, not 5"},
    {"'Things': {'Bag': {}}", ".Things.Bag: expected an array, not an object"},
    {"'Things': {'Bag': [{}, {'Count': 256}]}",
     ".Things.Bag[1].Count: out of range: uint8 holds 0 to 255"},

    {"'Follow': {'Leader': 4294967297}",
     ".Follow.Leader: expected an entity's path or null, not a number"},
    {"'Follow': {'Leader': ''}",
     ".Follow.Leader: expected an entity's path or null, not an empty string"},
    {"'Follow': {'Leader': './Turet/Sight'}",
     ".Follow.Leader: the path './Turet/Sight' leads nowhere: Camp/T has no 'Turet'; did you mean "
     "'Turret'?"},
    {"'Follow': {'Leader': 'Driver'}", ".Follow.Leader: the path 'Driver' leads nowhere: the top "
                                       "of the file has no 'Driver'; did you "
                                       "mean 'Camp/T/Driver'?"},
    {"'Driver': null, 'Follow': {'Leader': './Driver'}",
     ".Follow.Leader: the path './Driver' leads nowhere: Camp/T has no 'Driver'"},
    {"'Follow': {'Leader': '../..'}",
     ".Follow.Leader: '../..' is the parent that the scene is loaded under, and it has none"},
    {"'Follow': {'Leader': '../../..'}",
     ".Follow.Leader: the path '../../..' leads nowhere: the top of the file has no '..'"},
};

static const flaw top_flaws[] = {
    {"{'Globals': {'Gravity': 1}}", "Globals: this needs a \"type\"; did you mean 'globals'?"},
    {"[]", "a scene is an object of named entities, not an array"},
    {"{'Health': {'Points': 1}}", "Health: this needs a \"type\"; an entity is written "
                                  "{\"type\": \"Entity\", \"value\": {...}}"},
    {"{'P': {'type': 'bool', 'value': true}}",
     "P: an attribute belongs in an entity's \"value\", not at the top"},
    {"{'globals': {'Gravty': 1}}",
     "globals.Gravty: globals has no field 'Gravty'; did you mean 'Gravity'?"},
};

static void syntax_errors_have_a_line_a_column_and_a_cause(void **state)
{
    for (size_t i = 0; i < COUNT(syntax_flaws); i++) {
        char error[512];
        snprintf(error, sizeof error, "scene:%s", syntax_flaws[i].error);
        refuse(*state, syntax_flaws[i].text, NTL_DAMAGED, error);
    }
}

static void other_errors_have_the_path_to_the_value(void **state)
{
    char text[512];
    char error[512];
    for (size_t i = 0; i < COUNT(member_flaws); i++) {
        snprintf(text, sizeof text,
                 "{'Camp': {'type': 'Watcher', 'value': {'T': {'type': 'Tank', 'value': {%s}}}}}",
                 member_flaws[i].text);
        snprintf(error, sizeof error, "scene: Camp/T%s", member_flaws[i].error);
        refuse(*state, text, NTL_MISMATCH, error);
    }
    for (size_t i = 0; i < COUNT(top_flaws); i++) {
        snprintf(error, sizeof error, "scene: %s", top_flaws[i].error);
        refuse(*state, top_flaws[i].text, NTL_MISMATCH, error);
    }
    expect_printed(*state, "");
}

static void independent_errors_come_together_and_others_not_at_all(void **state)
{
    stage *on = *state;
    assert_int_equal(
        try_load(
            on,
            "{'globals': {'Gravity': 0},"
            " 'A': {'type': 'Tnak', 'order': ['Armor'], 'value': {"
            "   'Armor': null, 'Driver': null, 'Health': {'Points': true, 'Most': 0.5}}},"
            " 'B': {'type': 'Gun', 'value': {'Things': {'Friends': ['A', 'A/Turret', 'Cave']}}}}",
            NULL),
        NTL_MISMATCH);
    assert_string_equal(ntl_gateway_error(on->gateway),
                        "scene: A: there is no prototype 'Tnak'; did you mean 'Tank'?\n"
                        "scene: A.Health.Points: expected a whole number, not true\n"
                        "scene: A.Health.Most: expected a whole number, not one with a fraction\n"
                        "scene: B.Things.Friends[2]: the path 'Cave' leads nowhere: the top of the "
                        "file has no 'Cave'");
    assert_int_equal(journal_skip(&on->log), 4);
    assert_true(globals_of(on).Gravity == Camp_globals_default.Gravity);
}

static void a_flood_of_errors_is_counted(void **state)
{
    stage *on = *state;
    char text[4096] = "{'Last': {'type': 'Gun'}";
    for (int i = 0; i <= NTL_SCENE_MAX_ERRORS + 7; i++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used,
                 i < NTL_SCENE_MAX_ERRORS + 7 ? ", 'E%d': {'type': 'Gnu'}" : "}", i);
    }
    assert_int_equal(try_load(on, text, NULL), NTL_MISMATCH);
    for (int i = 0; i < NTL_SCENE_MAX_ERRORS; i++) {
        assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "did you mean 'Gun'?"));
    }
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "scene: and 7 more"));

    int shown = 0;
    const char *last = ntl_gateway_error(on->gateway);
    for (; strchr(last, '\n'); last = strchr(last, '\n') + 1) {
        shown++;
    }
    snprintf(text, sizeof text, "and %d more", NTL_SCENE_MAX_ERRORS + 7 - shown);
    assert_true(shown > 0);
    assert_string_equal(last, text);
}

static void load_from_inside(ntl_context *context, void *data)
{
    stage *on = ntl_context_user(context);
    ntl_status *statuses = data;
    statuses[0] = ntl_scene_load_memory(on->gateway, "{", 1, NULL, NULL);
    statuses[1] = ntl_scene_write_memory(on->gateway, &on->written, NULL);
}

static void wrong_calls_are_refused(void **state)
{
    stage *on = *state;
    assert_int_equal(ntl_scene_load(NULL, "a.json", NULL, &on->scene), NTL_INVALID);
    assert_int_equal(ntl_scene_write(NULL, "a.json", NULL), NTL_INVALID);
    assert_int_equal(ntl_scene_load(on->gateway, NULL, NULL, NULL), NTL_INVALID);
    assert_int_equal(ntl_scene_load_memory(on->gateway, NULL, 2, NULL, NULL), NTL_INVALID);
    assert_int_equal(try_load(on, "{}", &(ntl_scene_load_desc){.reserved[7] = 1}), NTL_INVALID);
    assert_int_equal(ntl_scene_write(on->gateway, NULL, NULL), NTL_INVALID);
    assert_int_equal(ntl_scene_write_memory(on->gateway, NULL, NULL), NTL_INVALID);
    assert_int_equal(ntl_scene_write_memory(on->gateway, &on->written,
                                            &(ntl_scene_write_desc){.reserved[7] = 1}),
                     NTL_INVALID);
    ntl_status statuses[2] = {NTL_OK, NTL_OK};
    ntl_call(on->gateway, load_from_inside, statuses);
    assert_true(statuses[0] == NTL_WRONG_THREAD && statuses[1] == NTL_WRONG_THREAD);
    assert_int_equal(journal_skip(&on->log), 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(syntax_errors_have_a_line_a_column_and_a_cause),
        STAGED(other_errors_have_the_path_to_the_value),
        STAGED(independent_errors_come_together_and_others_not_at_all),
        STAGED(a_flood_of_errors_is_counted),
        STAGED(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
