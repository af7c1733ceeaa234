#include "depot.h"
#include "yard.h"

static void values_and_references_arrive(void **state)
{
    yard *self = *state;
    load_depot(self);
    Depot_Mind mind;
    OK(Depot_read_Mind(self->gateway, find(self, "Al"), &mind));
    assert_int_equal(mind.Route.count, 2);
    assert_int_equal(mind.Route.items[0].Y, 3);
    assert_int_equal(mind.Route.items[1].X, 1);
    assert_int_equal(mind.Opinions.count, 3);
    assert_int_equal(mind.Opinions.entries[0].key, find(self, "Hall/Keeper"));
    assert_int_equal(mind.Opinions.entries[1].value, 7);
    assert_int_equal(mind.Opinions.entries[2].key, find(self, "Al"));
    assert_int_equal(mind.Worn[0], 0);
    assert_int_equal(mind.Worn[2], find(self, "Hall/Box"));
    assert_string_equal(ntl_text_of(&mind.Diary), "dear diary");
    assert_int_equal(mind.Orders.items[0].id, Depot_Fetch_id);
    assert_int_equal(((Depot_Fetch *)mind.Orders.items[0].value)->From, find(self, "Bo"));
    assert_int_equal(mind.Orders.items[1].id, 0);
    OK(Depot_read_Mind(self->gateway, find(self, "Hall/Keeper"), &mind));
    assert_string_equal(ntl_text_of(&mind.Diary), "keys");
}

static void a_written_scene_loads_to_the_same(void **state)
{
    yard *self = *state;
    load_depot(self);
    const char *text = dump(self);
    assert_has(text, "'Owed':{'Porter#2':{'Label':'tea','Carriers':['Porter#1',null]},"
                     "'Porter#1':{'Label':'crate','Carriers':[]}},'Latest':{'type':'Relay','value':"
                     "{'Next':{'type':'Rest'},'Notes':{'Store#1/Box':'up'}}}}");
    assert_has(text, "'Skills':{'singing':0.5,'':2.0},"
                     "'Worn':{'Head':null,'Hand':null,'Feet':'Store#1/Box'}");
    assert_has(text, "'Bins':{'3':{'Hand':'nails','Head':''},'-128':{}},"
                     "'Rules':{'Crate':['Heavy','Fragile'],'Porter':[]}");
    uint64_t hash = hash_of(self);
    restart(self, NULL);
    load_scene(self, text);
    assert_string_equal(dump(self), text);
    assert_int_equal(hash_of(self), hash);
}

static void keys_outside_what_is_written_are_left_out(void **state)
{
    yard *self = *state;
    load_scene(self, "{'Far': {'type': 'Crate'}, 'Top': {'type': 'Crate', 'value': {'Al': {'type':"
                     "'Porter', 'value': {'Mind': {'Opinions': {'Far': 1, '..': 2, '.': 3}}}}}}}");
    ntl_buffer text;
    OK(ntl_scene_write_memory(self->gateway, &text,
                              &(ntl_scene_write_desc){.parent = find(self, "Top")}));
    assert_has(text.data, "\"Opinions\": {\"/\": 2, \"Al\": 3}");
    ntl_scene *under;
    ntl_entity far = find(self, "Far");
    OK(ntl_scene_load_memory(self->gateway, text.data, text.size,
                             &(ntl_scene_load_desc){.parent = far}, &under));
    Depot_Mind mind;
    OK(Depot_read_Mind(self->gateway, ntl_scene_find(under, "Al"), &mind));
    assert_int_equal(mind.Opinions.entries[0].key, far);
    ntl_scene_free(under);
    ntl_buffer_free(&text);
}

static void mistakes_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"'Mind': {'Route': {}}", "A.Mind.Route: expected an array, not an object"},
        {"'Mind': {'Route': [{}, {'Z': 1}]}", "A.Mind.Route[1].Z: Cell has no field 'Z'"},
        {"'Mind': {'Diary': 5}", "A.Mind.Diary: expected a string, not a number"},
        {"'Mind': {'Opinions': [1]}", "A.Mind.Opinions: expected an object, not an array"},
        {"'Mind': {'Opinions': {'B': 1}}", "A.Mind.Opinions.B: the path 'B' leads nowhere"},
        {"'Mind': {'Opinions': {'': 1}}", "not an empty string"},
        {"'Mind': {'Opinions': {'A': 1, '/A': 2}}", "Opinions./A: this key is also given as 'A'"},
        {"'Mind': {'Skills': {'seventeen letters': 1}}", "has 17 bytes, and there is room for 16"},
        {"'Mind': {'Worn': {'Haed': null}}", "Slot has no member 'Haed'; did you mean 'Head'?"},
        {"'Mind': {'Worn': 1}", "A.Mind.Worn: expected an object, as in {\"Head\": ...}"},
        {"'Mind': {'Worn': [null]}", "holds exactly 3 items, not 1"},
        {"'Mind': {'Orders': ['Rest']}", "A.Mind.Orders[0]: expected null or a message, as in"},
        {"'Mind': {'Orders': [{'type': 'Fetch', 'From': null}]}", "expected null or a message"},
        {"'Mind': {'Orders': [{'type': 'Fetsh'}]}", "no message 'Fetsh'; did you mean 'Fetch'?"},
        {"'Mind': {'Orders': [{'type': 'Tick'}]}", "the game declares no message 'Tick'"},
        {"'Shelf': {'Bins': {'128': {}}}", "Bins.128: out of range: int8 holds -128 to 127"},
        {"'Shelf': {'Bins': {'1.5': {}}}", "expected a key that is a whole number"},
        {"'Shelf': {'Bins': {'1': {}, '01': {}}}", "this key is also given as '1'"},
        {"'Shelf': {'Rules': {'Crat': []}}", "no prototype 'Crat'; did you mean 'Crate'?"}};
    yard *self = *state;
    uint64_t hash = hash_of(self);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *json =
            arena_format(self->arena, "{'A': {'type': 'Porter', 'value': {%s}}}", cases[i][0]);
        assert_int_equal(try_scene(self, json), NTL_MISMATCH);
        assert_has(ntl_gateway_error(self->gateway), cases[i][1]);
        assert_int_equal(journal_skip(&self->log), 1);
    }
    assert_int_equal(hash_of(self), hash);
}

static void messages_nest_up_to_the_limit(void **state)
{
    yard *self = *state;
    const char *message = "null";
    for (int depth = 1; depth <= 33; depth++) {
        message = arena_format(self->arena, "{'type': 'Relay', 'value': {'Next': %s}}", message);
        assert_int_equal(
            try_scene(self, arena_format(self->arena, "{'globals': {'Latest': %s}}", message)),
            depth <= 32 ? NTL_OK : NTL_MISMATCH);
    }
    assert_non_null(journal_take(&self->log, NTL_LOG_ERROR, "messages lie up to 32 deep"));
    uint64_t hash = hash_of(self);
    OK(load(self, save_of(self), false));
    assert_int_equal(hash_of(self), hash);
}

static void a_scene_that_fails_changes_nothing(void **state)
{
    yard *self = *state;
    struct file_contents file =
        disk_file_system.read(&disk_file_system, self->arena, HERE "/depot.json");
    size_t granted = 0;
    for (ntl_status status = NTL_NO_MEMORY; status != NTL_OK; granted++) {
        restart(self, NULL);
        uint64_t hash = hash_of(self);
        ledger_refuse(&self->accounts, granted, 1);
        status = ntl_scene_load_memory(self->gateway, file.bytes, file.size, NULL, NULL);
        ledger_refuse(&self->accounts, 0, 0);
        assert_true(status == NTL_OK || (status == NTL_NO_MEMORY && hash_of(self) == hash));
    }
    assert_int_in_range(granted, 10, 1000);
}

static void a_tree_takes_targets_and_no_handles(void **state)
{
    yard *self = *state;
    ntl_entity keys[] = {ntl_spawn(self->gateway, Depot_Crate_id), ntl_tree_target(2),
                         ntl_tree_target(1)};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        ntl_entry_entity_int32 entry = {keys[i], 4};
        ntl_tree_node node = {Depot_Porter_id,
                              .initializers =
                                  &NTL_FIELD(Depot_Mind, Opinions, {.count = 1, .entries = &entry}),
                              .initializer_count = 1};
        ntl_entity made;
        ntl_status status =
            ntl_spawn_tree(self->gateway, &(ntl_tree){.nodes = &node, .node_count = 1}, &made);
        if (i < 2) {
            assert_int_equal(status, NTL_INVALID);
            assert_non_null(journal_take(&self->log, NTL_LOG_ERROR, "holds a handle"));
        } else {
            Depot_Mind mind;
            OK(Depot_read_Mind(self->gateway, made, &mind));
            assert_int_equal(mind.Opinions.entries[0].key, made);
        }
    }
}

int test_scenes(void)
{
    const struct CMUnitTest tests[] = {IN_YARD(values_and_references_arrive),
                                       IN_YARD(a_written_scene_loads_to_the_same),
                                       IN_YARD(keys_outside_what_is_written_are_left_out),
                                       IN_YARD(mistakes_are_named),
                                       IN_YARD(messages_nest_up_to_the_limit),
                                       IN_YARD(a_scene_that_fails_changes_nothing),
                                       IN_YARD(a_tree_takes_targets_and_no_handles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
