/* The memory of fields that grow, as Lua uses it. It is built with and without compiled handlers.
 */
#include "cap.h"
#include "fields.h"
#include "support/journal.h"
#include "support/ledger.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    MEBIBYTE = 1024 * 1024,
    LIMIT_MEBIBYTES = 8,
    WARMING_SENDS = 200,
    /* More than there are frames, so that each is up to date. */
    SETTLING_TICKS = 4
};

typedef struct stage {
    journal log;
    ledger accounts;
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_entity office;
} stage;

static void keep_entry(void *user, const ntl_log_entry *entry)
{
    journal_add(user, entry);
}

static void create_world(stage *on)
{
    on->world = ntl_world_create(
        &(ntl_world_desc){.schema = &Fields_schema,
                          .threading = NTL_INLINE,
                          .allocator = ledger_allocator(&on->accounts),
                          .log = keep_entry,
                          .user = &on->log,
                          .limits = {.field_bytes = (uint64_t)LIMIT_MEBIBYTES * MEBIBYTE}});
    assert_non_null(on->world);
    on->gateway = ntl_world_gateway(on->world);
    on->office = ntl_spawn(on->gateway, Fields_Office_id);
}

static int open_stage(void **state)
{
    stage *on = *state = calloc(1, sizeof *on);
    assert_non_null(on);
    renew_caps();
    journal_open(&on->log);
    create_world(on);
    return 0;
}

static int close_stage(void **state)
{
    stage *on = *state;
    ntl_world_destroy(on->world);
    bool is_clean = journal_is_read(&on->log) && on->accounts.bytes == 0;
    journal_close(&on->log);
    free(on);
    return !is_clean;
}

#define SEND(on, name, ...) \
    ntl_send((on)->gateway, (on)->office, name##_id, &(name){__VA_ARGS__}, sizeof(name))

static uint32_t pages_of(stage *on)
{
    Fields_Clerk clerk;
    assert_int_equal(ntl_read(on->gateway, on->office, Fields_Clerk_id, &clerk, sizeof clerk),
                     NTL_OK);
    return clerk.Pages.count;
}

static void the_limit_is_a_fault_and_what_is_freed_counts_no_more(void **state)
{
    stage *on = *state;
    SEND(on, Fields_Fill, .Mebibytes = LIMIT_MEBIBYTES - 1);
    assert_true(journal_is_read(&on->log));
    SEND(on, Fields_Fill, .Mebibytes = 1);
    assert_non_null(journal_take(&on->log, NTL_LOG_FAULT, "limits.field_bytes"));
    assert_int_equal(pages_of(on), LIMIT_MEBIBYTES - 1);
    ntl_send(on->gateway, on->office, Fields_Empty_id, NULL, sizeof(Fields_Empty));
    SEND(on, Fields_Fill, .Mebibytes = LIMIT_MEBIBYTES - 1);
    assert_int_equal(pages_of(on), LIMIT_MEBIBYTES - 1);
}

static void a_far_index_is_refused_before_memory_is_taken(void **state)
{
    stage *on = *state;
    SEND(on, Fields_Stretch, .Items = 1 << 30);
    assert_non_null(journal_take(&on->log, NTL_LOG_FAULT, "limits.field_bytes"));
    SEND(on, Fields_Stretch, .Items = (1 << 30) + 1);
    assert_non_null(journal_take(&on->log, NTL_LOG_FAULT, "more than 1073741824 items"));
    assert_true(on->accounts.bytes < (size_t)LIMIT_MEBIBYTES * MEBIBYTE);
}

static void work(stage *on)
{
    SEND(on, Fields_Work, .Note = {.Count = 1});
}

static void many_deliveries_leave_no_garbage(void **state)
{
    stage *on = *state;
    for (int i = 0; i < WARMING_SENDS; i++) {
        work(on);
    }
    size_t warm = on->accounts.bytes;
    for (int i = 0; i < 5 * WARMING_SENDS; i++) {
        work(on);
    }
    assert_true(on->accounts.bytes < warm + MEBIBYTE);
}

static void no_refusal_of_memory_loses_any(void **state)
{
    stage *on = *state;
    size_t refusing_runs = 0;
    for (size_t granted = 0, refusals = SIZE_MAX; refusals != on->accounts.refusals; granted += 3) {
        refusals = on->accounts.refusals;
        ledger_refuse(&on->accounts, granted, 3);
        work(on);
        ledger_refuse(&on->accounts, 0, 0);
        refusing_runs += refusals != on->accounts.refusals;
        ntl_world_destroy(on->world);
        assert_int_equal(on->accounts.bytes, 0);
        journal_skip(&on->log);
        create_world(on);
    }
    assert_true(refusing_runs > 1);
}

/* A frame copies only the globals that it has heard of. */
static const Fields_globals *globals_after(stage *on, int32_t way)
{
    for (int i = 0; i < SETTLING_TICKS; i++) {
        ntl_tick(on->gateway, 0);
        ntl_latest_frame(on->gateway);
    }
    SEND(on, Fields_Bump, .Way = way);
    ntl_tick(on->gateway, 0);
    return ntl_latest_frame(on->gateway)->globals;
}

static void a_frame_has_each_store_in_a_global(void **state)
{
    assert_int_equal(globals_after(*state, 0)->Notes.items[0].Count, 1);
    assert_int_equal(globals_after(*state, 1)->Notes.items[0].Marks.count, 1);
    assert_int_equal((int)globals_after(*state, 2)->Places.entries[0].value.x, 7);
    assert_string_equal(ntl_text_of(&globals_after(*state, 3)->Title), "a");
    assert_int_equal(((const Fields_Bump *)globals_after(*state, 4)->Order.value)->Way, 9);
}

#define STAGED(test) cmocka_unit_test_setup_teardown(test, open_stage, close_stage)

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(the_limit_is_a_fault_and_what_is_freed_counts_no_more),
        STAGED(a_far_index_is_refused_before_memory_is_taken),
        STAGED(many_deliveries_leave_no_garbage),
        STAGED(no_refusal_of_memory_loses_any),
        STAGED(a_frame_has_each_store_in_a_global),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
