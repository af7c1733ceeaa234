/* Every type of field and attribute, at the ends of its range. */
#include "stage.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static ntl_entity load_value(stage *on, const char *members)
{
    char text[1024];
    snprintf(text, sizeof text, "{'E': {'type': 'Entity', 'value': {%s}}, 'F': {'type': 'Gun'}}",
             members);
    load(on, text);
    return at(on, "E");
}

static Camp_Numbers load_numbers(stage *on, const char *fields)
{
    char members[512];
    snprintf(members, sizeof members, "'Numbers': {%s}", fields);
    return Numbers_of(on, load_value(on, members));
}

static void integers_reach_both_ends(void **state)
{
    Camp_Numbers low = load_numbers(*state, "'I8': -128, 'I16': -32768, 'I32': -2147483648,"
                                            "'I64': -9223372036854775808, 'U8': -0, 'U64': '0'");
    assert_true(low.I8 == INT8_MIN && low.I16 == INT16_MIN && low.I32 == INT32_MIN);
    assert_true(low.I64 == INT64_MIN && low.U8 == 0 && low.U64 == 0);

    Camp_Numbers high = load_numbers(
        *state, "'I8': 127, 'I16': 32767, 'I32': 2147483647, 'I64': 9223372036854775807,"
                "'U8': 255, 'U16': 65535, 'U32': 4294967295, 'U64': '18446744073709551615'");
    assert_true(high.I8 == INT8_MAX && high.I16 == INT16_MAX && high.I32 == INT32_MAX);
    assert_true(high.U8 == UINT8_MAX && high.U16 == UINT16_MAX && high.U32 == UINT32_MAX);
    assert_true(high.I64 == INT64_MAX && high.U64 == UINT64_MAX);

    assert_true(load_numbers(*state, "'I64': '-9223372036854775808'").I64 == INT64_MIN);
    assert_true(load_numbers(*state, "'U64': 9007199254740993").U64 == (UINT64_C(1) << 53) + 1);
}

static void a_whole_number_may_have_a_point_or_an_exponent(void **state)
{
    Camp_Numbers numbers =
        load_numbers(*state, "'I8': -5.0, 'I32': 1e3, 'U8': -0.0, 'I64': 9007199254740991.0");
    assert_true(numbers.I8 == -5 && numbers.I32 == 1000 && numbers.U8 == 0);
    assert_true(numbers.I64 == (INT64_C(1) << 53) - 1);
}

static void floats_round_and_have_words_for_what_json_lacks(void **state)
{
    Camp_Numbers numbers = load_numbers(*state, "'Single': 0.1, 'Double': 0.1");
    assert_true(numbers.Single == 0.1f && numbers.Double == 0.1);
    numbers = load_numbers(*state, "'Single': 3, 'Double': -0.0");
    assert_true(numbers.Single == 3 && numbers.Double == 0 && signbit(numbers.Double));
    numbers = load_numbers(*state, "'Single': 1e39, 'Double': '-inf'");
    assert_true(numbers.Single > FLT_MAX && numbers.Double < -DBL_MAX);
    numbers = load_numbers(*state, "'Single': 'nan', 'Double': 'inf'");
    assert_true(isnan(numbers.Single) && numbers.Double > DBL_MAX);
}

static void plain_fields_take_their_natural_form(void **state)
{
    stage *on = *state;
    Camp_Things things = Things_of(
        on, load_value(on, "'Things': {'Flag': true, 'Label': '\\u00e9\\n', 'Flat': [1, 2.5],"
                           "'Solid': {'z': 3, 'y': 2, 'x': 1}, 'Color': [1, 0, 0.5, 'inf'],"
                           "'Kind': 'Frost', 'Drops': 'Entity'}"));
    assert_true(things.Flag);
    assert_memory_equal(things.Label, "\xC3\xA9\n\0\0\0\0\0", sizeof things.Label);
    assert_true(things.Flat.x == 1 && things.Flat.y == 2.5f);
    assert_true(things.Solid.x == 1 && things.Solid.y == 2 && things.Solid.z == 3);
    assert_true(things.Color.z == 0.5f && things.Color.w > FLT_MAX);
    assert_int_equal(things.Kind, 7);
    assert_int_equal(things.Drops, Camp_Entity_id);
    assert_int_equal(things.Hand.Count, 9);

    things = Things_of(on, load_value(on, "'Things': {'Label': '12345678', 'Drops': null}"));
    assert_string_equal(things.Label, "12345678");
    assert_int_equal(things.Drops, 0);
}

static void structs_arrays_and_lists_are_replaced_whole(void **state)
{
    stage *on = *state;
    Camp_Things things = Things_of(
        on, load_value(on, "'Things': {'Hand': {'Giver': 'F'}, 'Grid': [[1, 2], [3, 4], [5, 6]],"
                           "'Bag': [{}, {'Holds': 'Tank', 'Count': 2, 'Giver': 'F/Sight'}],"
                           "'Friends': ['F', null, '.']}"));
    assert_true(things.Hand.Holds == 0 && things.Hand.Count == 1);
    assert_int_equal(things.Hand.Giver, at(on, "F"));
    assert_memory_equal(things.Grid, ((int16_t[]){1, 2, 3, 4, 5, 6}), sizeof things.Grid);
    assert_int_equal(things.Bag.count, 2);
    assert_true(things.Bag.items[0].Count == 1 && things.Bag.items[0].Giver == 0);
    assert_true(things.Bag.items[1].Holds == Camp_Tank_id && things.Bag.items[1].Count == 2);
    assert_int_equal(things.Bag.items[1].Giver, at(on, "F/Sight"));
    assert_int_equal(things.Friends.count, 3);
    assert_memory_equal(things.Friends.items, ((ntl_entity[]){at(on, "F"), 0, at(on, "E")}),
                        sizeof things.Friends.items);

    assert_int_equal(Things_of(on, load_value(on, "'Things': {'Bag': []}")).Bag.count, 0);
}

static void attributes_keep_their_kind(void **state)
{
    stage *on = *state;
    ntl_entity entity = load_value(
        on, "'i': {'type': 'integer', 'value': 5.0}, 'f': {'type': 'float', 'value': 5},"
            "'s': {'type': 'string', 'value': ''}, 'b': {'type': 'bool', 'value': false},"
            "'least': {'type': 'integer', 'value': '-9223372036854775808'},"
            "'tenth': {'type': 'float', 'value': 0.1}, 'far': {'type': 'float', 'value': 'inf'}");
    ntl_attribute found = attribute_of(on, entity, "i");
    assert_true(found.kind == NTL_ATTRIBUTE_INTEGER && found.as.integer == 5);
    found = attribute_of(on, entity, "f");
    assert_true(found.kind == NTL_ATTRIBUTE_FLOAT && found.as.real == 5);
    found = attribute_of(on, entity, "s");
    assert_true(found.kind == NTL_ATTRIBUTE_STRING && !*found.as.string);
    found = attribute_of(on, entity, "b");
    assert_true(found.kind == NTL_ATTRIBUTE_BOOL && !found.as.boolean);
    assert_true(attribute_of(on, entity, "least").as.integer == INT64_MIN);
    assert_true(attribute_of(on, entity, "tenth").as.real == 0.1);
    assert_true(attribute_of(on, entity, "far").as.real > DBL_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(integers_reach_both_ends),
        STAGED(a_whole_number_may_have_a_point_or_an_exponent),
        STAGED(floats_round_and_have_words_for_what_json_lacks),
        STAGED(plain_fields_take_their_natural_form),
        STAGED(structs_arrays_and_lists_are_replaced_whole),
        STAGED(attributes_keep_their_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
