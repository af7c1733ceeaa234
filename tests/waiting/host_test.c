/* Waiting runs as a host sees them: its calls, memory, hashes, replays, traces and damage. */
#include "save/bytes.h"
#include "theater.h"

#include <stdio.h>

static uint32_t line_of(const theater *self, const char *piece)
{
    uint32_t line = 1;
    for (const char *letter = strstr(self->source, piece); letter > self->source; letter--) {
        line += letter[-1] == '\n';
    }
    return line;
}

typedef struct listing {
    ntl_entity entity;
    size_t count;
    size_t stopped[3];
    ntl_run_info runs[3];
} listing;

static void list_and_stop(ntl_context *context, void *data)
{
    listing *list = data;
    list->count = ntl_context_runs(context, list->entity, list->runs, 2);
    list->stopped[0] = ntl_context_stop(context, list->entity, Scenes_Reply_id);
    list->stopped[1] = ntl_context_stop(context, list->entity, Scenes_Greet_id);
    list->stopped[2] = ntl_context_stop(context, list->entity, 0);
}

static void runs_are_listed_and_stopped(void **state)
{
    theater *self = *state;
    greet(self);
    ntl_tick(self->gateway, 1);
    Scenes_send_Greet(self->gateway, self->elder, &Scenes_Greet_default);
    Scenes_add_Walker(self->gateway, self->elder, NULL);
    listing list = {.entity = self->elder};
    assert_ok(ntl_call(self->gateway, list_and_stop, &list));

    assert_int_equal(list.count, 3);
    assert_int_equal(list.runs[0].component, Scenes_Elder_id);
    assert_int_equal(list.runs[0].message, Scenes_Greet_id);
    assert_int_equal(list.runs[0].awaited, Scenes_Reply_id);
    assert_true(list.runs[0].due == 11);
    assert_int_equal(list.runs[0].line, line_of(self, "await(Reply, 10)"));
    assert_int_equal(list.runs[1].awaited, 0);
    assert_int_equal(list.runs[1].depth, 2);
    assert_string_equal(list.runs[1].file, "scenes.ntl");
    assert_int_equal(list.runs[1].line, line_of(self, "wait(1)"));
    assert_int_equal(list.runs[1].handler_line, line_of(self, "Talk.say(Talk"));
    assert_int_equal(list.runs[2].component, 0);
    assert_memory_equal(list.stopped, ((size_t[]){0, 2, 1}), sizeof list.stopped);
    assert_int_equal(count_runs(self), 0);
}

/* Each turn has every kind of wait, wake and end. */
static void play_turn(theater *self)
{
    const ntl_schema *schema = self->desc.schema;
    ntl_entity elder = ntl_spawn(self->gateway, ntl_find_id(schema, "Host"));
    ntl_entity guest = ntl_spawn(self->gateway, ntl_find_id(schema, "Guest"));
    Scenes_send_Greet(self->gateway, elder, &Scenes_Greet_default);
    ntl_tick(self->gateway, 1);
    Scenes_send_Greet(self->gateway, elder, &Scenes_Greet_default);
    ntl_broadcast(self->gateway, 0, ntl_find_id(schema, "Reply"), &Scenes_Reply_default,
                  sizeof(Scenes_Reply));
    self->elder = elder;
    ntl_destroy(self->gateway, guest);
}

static void a_warm_world_allocates_nothing(void **state)
{
    theater *self = *state;
    size_t requests = 0;
    for (int turn = 0; turn < 20000; turn++) {
        requests = turn == 10000 ? self->accounts.requests : requests;
        play_turn(self);
        ntl_destroy(self->gateway, self->elder);
    }
    assert_int_equal(self->accounts.requests, requests);
    assert_int_equal(count_runs(self), 0);
}

static void a_wait_past_the_limit_is_an_error(void **state)
{
    theater *self = *state;
    self->desc.limits.waiting_bytes = 4096;
    restart(self, &Scenes_schema);
    while (self->log.written == 0) {
        greet(self);
    }
    const journal_entry *fault = journal_take(&self->log, NTL_LOG_FAULT, "limit of 4096 bytes");
    assert_non_null(fault);
    assert_int_equal(fault->line, line_of(self, "Talk.say(Talk"));
    size_t count = count_runs(self);
    assert_int_in_range(count, 2, 20);
    ntl_tick(self->gateway, 1);
    ntl_tick(self->gateway, 10);
    greet(self);
    assert_int_equal(count_runs(self), 1);
}

static void no_failure_of_the_allocator_leaks(void **state)
{
    theater *self = *state;
    for (size_t granted = 0; granted == 0 || self->accounts.refusals; granted++) {
        ntl_buffer save = {0};
        restart(self, &Scenes_schema);
        self->accounts.refusals = 0;
        ledger_refuse(&self->accounts, granted, 1);
        play_turn(self);
        if (ntl_save_memory(self->gateway, &save) == NTL_OK) {
            ntl_load_memory(self->gateway, save.data, save.size);
        }
        ntl_tick(self->gateway, 1);
        ledger_refuse(&self->accounts, 0, 0);
        ntl_buffer_free(&save);
        journal_skip(&self->log);
    }
    assert_string_equal(take_printed(self), "hello|rain false 3 Potion calm 2 2|hello");
}

static void the_hash_knows_runs_and_not_back_ends(void **state)
{
    theater *self = *state;
    uint64_t hashes[2];
    for (size_t i = 0; i < 2; i++) {
        restart(self, i ? open_edited(self) : &Scenes_schema);
        play_turn(self);
        hashes[i] = hash_of(self);
    }
    assert_int_equal(hashes[0], hashes[1]);
    edit(self, "\"calm\"", "\"cold\"");
    restart(self, open_edited(self));
    play_turn(self);
    assert_int_not_equal(hash_of(self), hashes[0]);
}

static void a_recording_that_begins_in_a_wait_replays(void **state)
{
    static const char path[] = "waiting.ntlreplay";
    theater *self = *state;
    greet(self);
    assert_ok(ntl_record(self->gateway, path));
    play_turn(self);
    listing list = {.entity = self->elder};
    assert_ok(ntl_call(self->gateway, list_and_stop, &list));
    play_turn(self);
    assert_ok(ntl_record_stop(self->gateway));
    uint64_t hash = hash_of(self);
    const char *printed = take_printed(self);

    restart(self, open_edited(self));
    assert_ok(ntl_replay(self->gateway, path, NULL));
    assert_int_equal(hash_of(self), hash);
    assert_string_equal(take_printed(self), printed);
    remove(path);
}

static void a_later_stretch_is_traced(void **state)
{
    theater *self = *state;
    ntl_buffer text = {0};
    greet(self);
    ntl_spawn(self->gateway, Scenes_Guest_id);
    assert_ok(ntl_trace_start(self->gateway, &(ntl_trace_desc){0}));
    ntl_tick(self->gateway, 1);
    Scenes_send_Reply(self->gateway, self->elder, &Scenes_Reply_default);
    assert_ok(ntl_trace_write_memory(self->gateway, &text, NTL_TRACE_LOG, NULL));
    const char *log = arena_copy(self->arena, text.data, text.size);
    ntl_buffer_free(&text);
    assert_non_null(strstr(log, "Installed to Guest"));
    assert_non_null(strstr(log, "Greet to Host"));
    assert_non_null(strstr(log, "going on after a wait"));
    assert_non_null(strstr(log, "Visits"));
    assert_null(strstr(log, "from the world"));
}

/* Each is refused, or is a world whose runs go on or end with an error. */
static void nonsense_with_a_right_checksum_does_no_harm(void **state)
{
    theater *self = *state;
    ntl_buffer save = {0};
    greet(self);
    ntl_spawn(self->gateway, Scenes_Guest_id);
    assert_ok(ntl_save_memory(self->gateway, &save));
    unsigned char *bytes = save.data;
    size_t refused = 0;
    for (size_t in_vm = 0; in_vm < 2; in_vm++) {
        self->desc.limits.steps = 100000;
        restart(self, in_vm ? open_edited(self) : &Scenes_schema);
        for (size_t at = 0; at < 4 * (save.size - 8); at++) {
            unsigned char old = bytes[at / 4];
            bytes[at / 4] = (unsigned char[]){old + 1, old - 1, old ^ 0x80, old ^ 4}[at % 4];
            ntl_to_little(bytes + save.size - 8, ntl_checksum(bytes, save.size - 8), 8);
            refused +=
                ntl_load_with(self->gateway,
                              &(ntl_load_desc){.data = bytes, .size = save.size, .lossy = true}) !=
                NTL_OK;
            ntl_tick(self->gateway, 1);
            hash_of(self);
            ntl_tick(self->gateway, 10);
            journal_skip(&self->log);
            bytes[at / 4] = old;
        }
    }
    assert_int_in_range(refused, 1, 8 * save.size);
    ntl_buffer_free(&save);
    restart(self, &Scenes_schema);
    journal_skip(&self->log);
}

int test_host(void)
{
    const struct CMUnitTest tests[] = {
        IN_THEATER(runs_are_listed_and_stopped),
        IN_THEATER(a_warm_world_allocates_nothing),
        IN_THEATER(a_wait_past_the_limit_is_an_error),
        IN_THEATER(no_failure_of_the_allocator_leaks),
        IN_THEATER(the_hash_knows_runs_and_not_back_ends),
        IN_THEATER(a_recording_that_begins_in_a_wait_replays),
        IN_THEATER(a_later_stretch_is_traced),
        IN_THEATER(nonsense_with_a_right_checksum_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
