/* The JSON, as Jansson reads it. */
#include "stage.h"

#include <jansson.h>
#include <stdio.h>

static json_t *parse(const char *text)
{
    json_error_t error;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!root) {
        fail_msg("line %d: %s", error.line, error.text);
    }
    return root;
}

static const char *string_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static int64_t number_at(const json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return (int64_t)json_number_value(json_object_get(object, key));
}

static const json_t *find_event(const json_t *root, const char *phase, const char *name)
{
    const json_t *events = json_object_get(root, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (strcmp(string_at(event, "ph"), phase) == 0 &&
            strcmp(string_at(event, "name"), name) == 0) {
            return event;
        }
    }
    fail_msg("there is no event %s of the phase %s", name, phase);
    return NULL;
}

static const char *argument_of(const json_t *event, const char *key)
{
    return string_at(json_object_get(event, "args"), key);
}

static void deliveries_and_handlers_are_nested_slices(void **state)
{
    static const struct {
        const char *name;
        int start;
        int duration;
    } slices[] = {{"Strike", 0, 7},
                  {"Weapon.Strike", 0, 7},
                  {"Damage", 1, 6},
                  {"Armor.Damage", 1, 2},
                  {"Health.Damage", 3, 4}};
    stage *play = *state;
    start(play, (ntl_trace_desc){0});
    strike(play);
    json_t *root = parse(read_trace(play, NTL_TRACE_CHROME, NULL));
    for (size_t i = 0; i < sizeof slices / sizeof *slices; i++) {
        const json_t *slice = find_event(root, "X", slices[i].name);
        assert_int_equal(number_at(slice, "ts"), slices[i].start);
        assert_int_equal(number_at(slice, "dur"), slices[i].duration);
    }
    const json_t *damage = find_event(root, "X", "Damage");
    assert_string_equal(argument_of(damage, "entity"), GOBLIN);
    assert_string_equal(argument_of(damage, "origin"), "sent by Weapon.Strike of " KNIGHT);
    assert_string_equal(argument_of(find_event(root, "X", "Armor.Damage"), "place"),
                        "arena.ntl:48");
    assert_int_equal(number_at(find_event(root, "i", "msg.Amount: 9 -> 7"), "ts"), 3);
    json_decref(root);
}

static void an_arrow_leads_from_a_post_to_its_delivery(void **state)
{
    stage *play = *state;
    start(play, (ntl_trace_desc){0});
    Arena_send_Ignite(play->gateway, play->knight, NULL);
    json_t *root = parse(read_trace(play, NTL_TRACE_CHROME, NULL));
    assert_int_equal(number_at(find_event(root, "s", "post"), "id"),
                     number_at(find_event(root, "f", "post"), "id"));
    assert_string_equal(argument_of(find_event(root, "X", "Damage"), "outcome"), "no handler");
    json_decref(root);
}

static void any_bytes_make_valid_json(void **state)
{
    stage *play = *state;
    ntl_entity shaft = ntl_spawn(play->gateway, Arena_Shaft_id);
    start(play, (ntl_trace_desc){0});
    Arena_send_Rename(play->gateway, shaft, &(Arena_Rename){"\xF0\x9F\x90\x89\"\\\r"});
    Arena_send_Ignite(play->gateway, play->goblin, &(Arena_Ignite){(double)NAN});
    json_t *root = parse(read_trace(play, NTL_TRACE_CHROME, NULL));
    assert_string_equal(argument_of(find_event(root, "M", "process_name"), "name"),
                        Arena_schema.assembly);
    assert_string_equal(argument_of(find_event(root, "X", "Rename"), "message"),
                        "Rename {Name = \"\xF0\x9F\x90\x89\\\"\\\\\\x0D\"}");
    find_event(root, "i", "self.Name: \"new\" -> \"\\xFF\\xC3\\\"\\xED\\xA0\\x80\\xE2\\x82\"");
    find_event(root, "i", "fault: arena.ntl:84: \"\\\\n\\x01\\x80");
    assert_int_equal(journal_skip(&play->log), 1);
    json_decref(root);
}

static void an_empty_and_an_overrun_trace_are_valid_files(void **state)
{
    stage *play = *state;
    const char *path = RUNS_AS " trac\xC3\xA9.json";
    assert_ok(ntl_trace_start(play->gateway, &(ntl_trace_desc){.bytes = 1}));
    json_decref(parse(read_trace(play, NTL_TRACE_CHROME, NULL)));
    for (int i = 0; i < 500; i++) {
        Arena_send_Ignite(play->gateway, play->knight, NULL);
    }
    assert_ok(ntl_trace_write(play->gateway, path, NTL_TRACE_CHROME, NULL));
    json_t *root = json_load_file(path, 0, NULL);
    assert_int_equal(remove(path), 0);
    assert_true(number_at(json_object_get(root, "otherData"), "dropped records") > 0);
    json_decref(root);

    assert_int_equal(ntl_trace_write(play->gateway, "no/such/folder.json", NTL_TRACE_CHROME, NULL),
                     NTL_FILE_ERROR);
    assert_non_null(journal_take(&play->log, NTL_LOG_ERROR, "no/such/folder.json"));
}

int test_chrome(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(deliveries_and_handlers_are_nested_slices),
        STAGED(an_arrow_leads_from_a_post_to_its_delivery),
        STAGED(any_bytes_make_valid_json),
        STAGED(an_empty_and_an_overrun_trace_are_valid_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
