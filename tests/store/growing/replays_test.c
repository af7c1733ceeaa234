#include "depot.h"
#include "yard.h"

/* Long enough that copying it costs steps. */
ntl_list_Depot_Cell Depot_Survey(ntl_context *context, const ntl_text *diary)
{
    static Depot_Cell cells[100];
    yard *self = ntl_context_user(context);
    cells[0] = (Depot_Cell){(int16_t)diary->count, (int16_t)++self->surveys};
    return (ntl_list_Depot_Cell){COUNT_OF(cells), .items = cells};
}

static bool append(void *log, const void *data, size_t size)
{
    text_append_bytes(log, data, size);
    return true;
}

static void record(yard *self, struct text *log)
{
    *log = (struct text){.arena = self->arena};
    OK(ntl_record_with(self->gateway, &(ntl_record_desc){.write = append, .user = log}));
}

/* In a new world, which is of the same schema unless there is a source. */
static void play(yard *self, const struct text *log, const char *source)
{
    OK(ntl_record_stop(self->gateway));
    restart(self, source);
    ntl_playback *playback;
    ntl_replay_progress progress;
    ntl_playback_desc desc = {
        .data = log->bytes, .size = log->length, .ignore_hashes = source != NULL};
    OK(ntl_playback_open(self->gateway, &desc, &playback));
    ntl_status status = ntl_playback_advance(playback, UINT64_MAX, &progress);
    ntl_playback_close(playback);
    if (status != NTL_OK) {
        fail_msg("%s", ntl_gateway_error(self->gateway));
    }
    assert_true(progress.finished);
}

static void actions_keep_what_they_point_to(void **state)
{
    yard *self = *state;
    ntl_gateway *gateway = self->gateway;
    struct text log;
    OK(ntl_destroy(gateway, ntl_spawn(gateway, Depot_Crate_id)));
    record(self, &log);
    load_depot(self);
    ntl_entity al = find(self, "Al");
    ntl_entity box = find(self, "Hall/Box");
    ntl_entry_entity_text notes[] = {{box, {2, .bytes = "hi"}}, {al, {0}}};
    Depot_Relay relay = {{Depot_Fetch_id, .value = &(Depot_Fetch){.From = al}},
                         {2, .entries = notes}};
    ntl_message order = {Depot_Relay_id, .value = &relay};
    ntl_initializer values[] = {NTL_FIELD(Depot_Mind, Diary, {3, .bytes = "new"}),
                                NTL_FIELD(Depot_Mind, Orders, {1, .items = &order})};
    assert_true(ntl_spawn_with(gateway, Depot_Porter_id, values, 2));
    OK(ntl_add(gateway, find(self, "Hall"), values, 2));
    OK(Depot_send_Relay(gateway, al, &relay));
    OK(ntl_destroy(gateway, box));
    OK(ntl_set(gateway, al, values + 1, 1));
    OK(Depot_broadcast_Relay(gateway, 0, &relay));
    assert_true(Depot_delay_Relay(gateway, al, &relay, 9));
    OK(Depot_set_global_Log(gateway, "closed"));
    OK(ntl_tick(gateway, 1));
    const char *text = dump(self);
    uint64_t hash = hash_of(self);
    play(self, &log, NULL);
    assert_string_equal(dump(self), text);
    assert_int_equal(hash_of(self), hash);
}

static void results_come_from_the_log(void **state)
{
    yard *self = *state;
    struct text log;
    load_depot(self);
    record(self, &log);
    OK(Depot_broadcast_Rest(self->gateway, 0, NULL));
    OK(ntl_tick(self->gateway, 1));
    const char *text = dump(self);
    assert_has(text, "'Route':[{'X':10,'Y':1},{'X':0,'Y':0},");
    play(self, &log, NULL);
    assert_string_equal(dump(self), text);
    assert_int_equal(self->surveys, 3);
}

static void transients_are_there_from_the_start(void **state)
{
    yard *self = *state;
    struct text log;
    load_scene(self, "{'globals': {'Scratch': [5], 'Latest': {'type': 'Fetch', 'value': {'Tries': 3"
                     "}}}, 'A': {'type': 'Porter', 'value': {'Mind': {'Cache': [1, 2]}}}}");
    ntl_entity porter = find(self, "A");
    record(self, &log);
    play(self, &log, NULL);
    Depot_Mind mind;
    OK(Depot_read_Mind(self->gateway, porter, &mind));
    assert_int_equal(mind.Cache.count, 2);
    assert_int_equal(mind.Cache.items[1], 2);
    Depot_globals globals;
    OK(ntl_read_globals(self->gateway, &globals, sizeof globals));
    assert_int_equal(globals.Scratch.count, 1);
    assert_int_equal(((Depot_Fetch *)globals.Latest.value)->Tries, 3);
}

static void a_scenes_references_follow_their_types(void **state)
{
    static const char fixed[] = ".enum Slot { Head, Feet } .globals { .field entity[..2] All; }"
                                ".component Box { .field int8 First; .field entity[..2][..2] Rows;"
                                "  .field entity[Slot] Worn; }";
    static const char grown[] = ".enum Slot { Feet, Head } .globals { .field entity[..] All; }"
                                ".component Box { .field int8 First; .field entity[..][..] Rows;"
                                "  .field entity[Slot] Worn; }";
    yard *self = *state;
    for (int i = 0; i < 2; i++) {
        struct text log;
        restart(self, i ? fixed : grown);
        record(self, &log);
        load_scene(self, "{'globals': {'All': ['B', 'A']}, 'A': {'type': 'Entity', 'value': {'Box':"
                         "{'First': 1, 'Rows': [[], [null, 'B']], 'Worn': {'Head': 'A'}}}},"
                         "'B': {'type': 'Entity'}}");
        play(self, &log, i ? grown : fixed);
        const char *text = dump(self);
        assert_has(text, "'All':['Entity#2','Entity#1']");
        assert_has(text, "'Rows':[[],[null,'Entity#2']]");
        assert_has(text, "'Head':'Entity#1'");
        assert_has(text, "'Feet':null");
    }
}

static void a_scene_may_store_a_message_that_has_gained_fields(void **state)
{
    yard *self = *state;
    struct text log;
    struct file_contents file =
        disk_file_system.read(&disk_file_system, self->arena, HERE "/depot.ntl");
    record(self, &log);
    OK(reload(self,
              arena_format(self->arena, "%.*s.extend message Fetch { .field int64 Haste = 2; }",
                           (int)file.size, file.bytes),
              false));
    load_depot(self);
    const char *text = dump(self);
    assert_has(text, "'Way':[{'X':1,'Y':9}],'Haste':2}");
    play(self, &log, NULL);
    assert_string_equal(dump(self), text);
}

int test_replays(void)
{
    const struct CMUnitTest tests[] = {IN_YARD(actions_keep_what_they_point_to),
                                       IN_YARD(results_come_from_the_log),
                                       IN_YARD(transients_are_there_from_the_start),
                                       IN_YARD(a_scenes_references_follow_their_types),
                                       IN_YARD(a_scene_may_store_a_message_that_has_gained_fields)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
