#include "yard.h"

/* The log of a delivery of Go to a handler with that body, read once the values have gone. */
static const char *trace(yard *self, const char *body)
{
    restart(self, arena_format(
                      self->arena,
                      ".enum Slot { Head, Feet }"
                      ".message Note { .field string(..) Text; .field message Inner; }"
                      ".message Go { .field map<string(8), int8[..]> Plan = { \"a\" = [1] }; }"
                      ".component Box { .field int32[..] Dice = [1, 2, 3]; .field string(..) Diary;"
                      "  .field map<int8, int8> Likes = { 1 = 10, 2 = 20 }; .field int8[Slot] Worn;"
                      "  .field message Order; .handler Go { .body { %s } } }"
                      ".entity Shed { .components { Box } }",
                      body));
    load_scene(self, "{'A': {'type': 'Shed'}}");
    OK(ntl_trace_start(self->gateway, &(ntl_trace_desc){.bytes = 1}));
    send_named(self, find(self, "A"), "Go");
    OK(ntl_destroy(self->gateway, find(self, "A")));
    load_scene(self, "{'B': {'type': 'Shed', 'value': {'Box': {'Dice': [9], 'Diary': 'other'}}}}");
    ntl_buffer text;
    OK(ntl_trace_write_memory(self->gateway, &text, NTL_TRACE_LOG, NULL));
    const char *log = arena_copy(self->arena, text.data, text.size);
    ntl_buffer_free(&text);
    return log;
}

static void changes_name_the_item_or_the_key(void **state)
{
    static const char *const cases[][2] = {
        {"self.Dice[2] = 7", "self.Dice[2]: 2 -> 7"},
        {"table.insert(self.Dice, 1, 7)", "inserts self.Dice[1]: 7"},
        {"table.remove(self.Dice, 2)", "removes self.Dice[2]: 2"},
        {"self.Diary = 'dear'", "self.Diary: \"\" -> \"dear\""},
        {"self.Likes[2] = 5", "self.Likes[2]: 20 -> 5"},
        {"self.Likes[1] = nil", "self.Likes[1]: 10 -> nil"},
        {"self.Likes[-4] = 1", "self.Likes[-4]: nil -> 1"},
        {"self.Likes[1] = nil; self.Likes[1] = 10",
         "self.Likes: {[1] = 10, [2] = 20} -> {[2] = 20, [1] = 10}"},
        {"self.Worn[Slot.Feet] = 2", "self.Worn[Slot.Feet]: 0 -> 2"},
        {"self.Order = Note { Text = 'x' }", "self.Order: nil -> Note {Text = \"x\", Inner = nil}"},
        {"msg.Plan.a[2] = 4", "msg.Plan[\"a\"]: [1] -> [1, 4]"},
        {"emit(Note { Inner = Go })",
         "emits Note {Text = \"\", Inner = Go {Plan = {[\"a\"] = [1]}}}"}};
    yard *self = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *log = trace(self, cases[i][0]);
        assert_has(log, "Go {Plan = {[\"a\"] = [1]}} to Shed");
        assert_string_equal(strstr(log, " us)\n"),
                            arena_format(self->arena, " us)\n      %s\n", cases[i][1]));
    }
}

static void long_values_are_cut(void **state)
{
    yard *self = *state;
    assert_has(trace(self, "for i = 1, 99 do self.Dice[i] = -i end"),
               "inserts self.Dice[16]: -16\n      self has more changes\n");
    assert_has(trace(self, "for i = 1, 99 do msg.Plan.a[i] = i end"), "15, 16, 83 more]\n");
    assert_has(trace(self, "self.Diary = ('€'):rep(100)"), "€€\" and 45 more bytes\n");
    const char *log = trace(self, "local long = ('x'):rep(999)\n"
                                  "for i = 1, 20 do\n"
                                  "self.Order = Note { Text = long, Inner = self.Order } end");
    assert_has(log, "Inner = Note {...}}");
}

static void a_huge_value_is_only_said_to_change(void **state)
{
    const char *log = trace(*state, "for i = 1, 99999 do self.Dice[i] = i end\n"
                                    "emit(Note) self.Diary = 'a' emit(Note) self.Dice[5] = 0");
    assert_has(log, "      self.Diary: \"\" -> \"a\"\n"
                    "      emits Note {Text = \"\", Inner = nil}\n"
                    "      self.Dice changes\n");
    assert_null(strstr(log, "changes\n      self.Diary"));
}

int test_traces(void)
{
    const struct CMUnitTest tests[] = {IN_YARD(changes_name_the_item_or_the_key),
                                       IN_YARD(long_values_are_cut),
                                       IN_YARD(a_huge_value_is_only_said_to_change)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
