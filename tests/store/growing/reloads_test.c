#include "yard.h"

static const char *tuned(yard *self, int number)
{
    return arena_format(self->arena,
                        ".message Hit { .field int8 Amount; }"
                        ".component Box { .field int8[..] Dice = [%d];"
                        "  .field map<string(..), int8> Skills = { \"a\" = %d };"
                        "  .field message Order = Hit { Amount = %d }; }"
                        ".entity Shed { .components { Box } }"
                        ".globals { .field string(..) Motto = \"take %d\"; }",
                        number, number, number, number);
}

static void values_follow_their_defaults(void **state)
{
    yard *self = *state;
    restart(self, tuned(self, 1));
    load_scene(self, "{'A': {'type': 'Shed'}, 'B': {'type': 'Shed', 'value': {'Box': {"
                     "'Dice': [1, 1], 'Skills': {'b': 1}, 'Order': null}}}}");
    OK(reload(self, tuned(self, 2), false));
    const char *text = dump(self);
    assert_has(text, "'Motto':'take 2'");
    assert_has(text, "{'Dice':[2],'Skills':{'a':2},'Order':{'type':'Hit','value':{'Amount':2}}}");
    assert_has(text, "{'Dice':[1,1],'Skills':{'b':1},'Order':null}");
}

static void transients_stay_and_may_be_lost(void **state)
{
    yard *self = *state;
    restart(self, ".message Hit; .message Miss { .field int32 Tries .transient; }"
                  ".globals { .field map<int32, int32> Seen .transient;"
                  "  .field message Last .transient; .field message Next; }");
    load_scene(self, "{'globals': {'Seen': {'1': 2, '300': 1}, 'Last': {'type': 'Hit'},"
                     "'Next': {'type': 'Miss'}}}");
    OK(reload(self,
              ".message Miss; .globals { .field map<int8, int8> Seen;"
              "  .field message Last; .field message Next; }",
              false));
    assert_has(dump(self), "{'Seen':{'1':2},'Last':null,'Next':{'type':'Miss'}}");
}

static void keys_outlast_a_reload_and_a_refused_one(void **state)
{
    yard *self = *state;
    restart(self, ".globals { .field map<entity, int32> Likes; }");
    load_scene(self, "{'globals': {'Likes': {'B': 300, 'A': 1}}, 'A': {'type': 'Entity'},"
                     "'B': {'type': 'Entity'}}");
    assert_int_equal(reload(self, ".globals { .field map<entity, int8> Likes; }", false),
                     NTL_WOULD_LOSE);
    journal_skip(&self->log);
    OK(reload(self, ".globals { .field map<entity, int64> Likes; }", false));
    assert_has(dump(self), "{'Entity#2':300,'Entity#1':1}");
    OK(ntl_destroy(self->gateway, find(self, "B")));
    assert_has(dump(self), "'Likes':{'Entity#1':1}");
}

int test_reloads(void)
{
    const struct CMUnitTest tests[] = {IN_YARD(values_follow_their_defaults),
                                       IN_YARD(transients_stay_and_may_be_lost),
                                       IN_YARD(keys_outlast_a_reload_and_a_refused_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
