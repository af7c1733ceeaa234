/* Fields that grow, from C: what is copied, how long it lasts, and that nothing is left. */
#include "depot.h"
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

#define TEXT(literal) ((ntl_text){.count = sizeof(literal) - 1, .bytes = (literal)})

static scene *open_depot(void **state)
{
    scene *stage = *state;
    stage->desc.schema = &Depot_schema;
    restart(stage);
    return stage;
}

static const ntl_type *shelf_field(const char *name)
{
    return ntl_find_field(ntl_type_of(&Depot_schema, Depot_Shelf_id), name)->type;
}

Depot_Crate Depot_Relabel(ntl_context *context, const Depot_Crate *old)
{
    (void)context;
    return (Depot_Crate){.Label = TEXT("relabelled"), .Weights = old->Weights};
}

void depot_reckon(ntl_context *context, ntl_entity entity, Depot_Shelf *self, Depot_Reckon *message)
{
    (void)entity;
    (void)message;
    for (uint32_t i = 0; i < self->Counts.count; i++) {
        note(ntl_context_user(context), "%s=%d", self->Counts.entries[i].key.bytes,
             (int)self->Counts.entries[i].value);
    }
}

static Depot_Shelf shelf_of(scene *stage, ntl_entity entity)
{
    Depot_Shelf shelf;
    assert_ok(Depot_read_Shelf(stage->gateway, entity, &shelf));
    return shelf;
}

static ntl_status send_order(scene *stage, ntl_entity entity, uint32_t weight_count)
{
    int32_t *weights = calloc(weight_count, sizeof *weights);
    char label[] = "tea";
    REQUIRE(weights);
    weights[weight_count - 1] = 5;
    Depot_Crate crate = {.Label = {.count = 3, .bytes = label},
                         .Weights = {.count = weight_count, .items = weights}};
    Depot_Order order = {.Crates = {.count = 1, .items = &crate},
                         .Note = TEXT("urgent"),
                         .Then = {.id = Depot_Ping_id, .value = &(Depot_Ping){8}}};
    ntl_status status = Depot_send_Order(stage->gateway, entity, &order);
    label[0] = 'X';
    free(weights);
    return status;
}

static void what_a_host_sends_is_copied_in_and_out(void **state)
{
    scene *stage = open_depot(state);
    /* The second is larger than the gateway's queue, and than a block of events. */
    const uint32_t counts[] = {2, 400000};
    for (size_t i = 0; i < COUNT(counts); i++) {
        ntl_entity store = ntl_spawn(stage->gateway, Depot_Store_id);
        assert_ok(send_order(stage, store, counts[i]));
        Depot_Shelf shelf = shelf_of(stage, store);
        ntl_destroy(stage->gateway, store);
        ntl_flush(stage->gateway);

        assert_int_equal(shelf.Crates.count, 2);
        assert_string_equal(shelf.Crates.items[0].Label.bytes, "first");
        assert_string_equal(shelf.Crates.items[1].Label.bytes, "tea");
        assert_int_equal(shelf.Crates.items[1].Weights.items[counts[i] - 1], 5);
        assert_int_equal(shelf.Latest.id, Depot_Ping_id);
        assert_int_equal(((Depot_Ping *)shelf.Latest.value)->Count, 8);

        ntl_event event;
        assert_true(ntl_poll(stage->gateway, &event));
        assert_int_equal(event.size, sizeof(Depot_Order));
        assert_string_equal(Depot_as_Order(&event)->Note.bytes, "urgent, taken");
        assert_int_equal(Depot_as_Order(&event)->Crates.items->Weights.count, counts[i]);
        assert_false(ntl_poll(stage->gateway, &event));
    }
}

static void each_recipient_and_timer_has_its_own_copy(void **state)
{
    scene *stage = open_depot(state);
    ntl_entity store = ntl_spawn(stage->gateway, Depot_Store_id);
    ntl_spawn(stage->gateway, Depot_Store_id);
    Depot_broadcast_Order(stage->gateway, 0, NULL);
    Depot_delay_Order(stage->gateway, store, NULL, 1);
    ntl_unpost(stage->gateway, Depot_delay_Order(stage->gateway, store, NULL, 1));
    Depot_delay_Order(stage->gateway, store, NULL, 100);
    ntl_tick(stage->gateway, 1);
    ntl_flush(stage->gateway);
    size_t count = 0;
    for (ntl_event event; ntl_poll(stage->gateway, &event); count++) {
        assert_string_equal(Depot_as_Order(&event)->Note.bytes, "none, taken");
    }
    assert_int_equal(count, 3);
}

static void initializers_and_children_get_copies(void **state)
{
    scene *stage = open_depot(state);
    ntl_entity store =
        ntl_spawn_with(stage->gateway, Depot_Store_id, &NTL_FIELD(Depot_Tag, Text, TEXT("é")), 1);
    Depot_Shelf shelf = shelf_of(stage, store);
    shelf.Crates.count = 0;
    shelf.Counts.entries[2].key = shelf.Counts.entries[0].key;
    assert_ok(Depot_set_Shelf(stage->gateway, store, &shelf));
    Depot_send_Reckon(stage->gateway, store, NULL);
    assert_trail(stage, "nails=9 screws=2");
    assert_int_equal(shelf_of(stage, store).Crates.count, 0);
    Depot_Tag tag;
    assert_ok(Depot_read_Tag(stage->gateway, store, &tag));
    assert_string_equal(tag.Text.bytes, "é");

    ntl_destroy(stage->gateway, store);
    ntl_spawn(stage->gateway, Depot_Market_id);
    Depot_broadcast_Reckon(stage->gateway, 0, NULL);
    assert_trail(stage, "figs=1");
}

static void c_sees_no_gap_and_a_result_is_copied(void **state)
{
    scene *stage = open_depot(state);
    ntl_entity store = ntl_spawn(stage->gateway, Depot_Store_id);
    Depot_send_Ping(stage->gateway, store, NULL);
    Depot_send_Reckon(stage->gateway, store, NULL);
    assert_trail(stage, "nails=40 bolts=9");
    Depot_Shelf shelf = shelf_of(stage, store);
    assert_string_equal(shelf.Crates.items->Label.bytes, "relabelled");
    assert_int_equal(shelf.Crates.items->Weights.items[0], 7);
    assert_int_equal(*(int32_t *)ntl_map_find(shelf_field("Counts"), &shelf.Counts, "bolts"), 9);
    assert_null(ntl_map_find(shelf_field("Counts"), &shelf.Counts, "screws"));
}

static void rearrange(ntl_context *context, void *data)
{
    scene *stage = data;
    Depot_Shelf *shelf = Depot_context_get_Shelf(context, stage->cast[0]);
    const ntl_type *crates = shelf_field("Crates");
    const ntl_type *counts = shelf_field("Counts");
    for (int32_t i = 0; i < 100; i++) {
        char key[16];
        snprintf(key, sizeof key, "k%d", (int)i);
        REQUIRE(ntl_context_put(context, counts, &shelf->Counts, key, &i) == NTL_OK);
        REQUIRE(i % 50 == 0 ||
                ntl_context_erase_key(context, counts, &shelf->Counts, key) == NTL_OK);
        /* The item lies in the block that this replaces. */
        REQUIRE(ntl_context_insert(context, crates, &shelf->Crates, 0, shelf->Crates.items) ==
                NTL_OK);
    }
    REQUIRE(ntl_context_erase_key(context, counts, &shelf->Counts, "k1") == NTL_MISSING);
    REQUIRE(ntl_context_put(context, counts, &shelf->Counts, "\xff", &(int32_t){0}) == NTL_INVALID);
    REQUIRE(ntl_context_erase(context, crates, &shelf->Crates, 101) == NTL_INVALID);
    REQUIRE(ntl_context_resize(context, counts, &shelf->Counts, 1) == NTL_INVALID);
    REQUIRE(ntl_context_resize(context, crates, &shelf->Crates, 2) == NTL_OK);
    REQUIRE(ntl_context_resize(context, crates, &shelf->Crates, 3) == NTL_OK);
    REQUIRE(ntl_context_erase(context, crates, &shelf->Crates, 0) == NTL_OK);
    ntl_text *label = &shelf->Crates.items->Label;
    REQUIRE(ntl_context_store_text(context, label, label->bytes + 1, 3) == NTL_OK);

    Depot_Order order = Depot_Order_default;
    for (int i = 0; i < 2; i++) {
        REQUIRE(Depot_context_send_Order(context, stage->cast[0], &order) == NTL_OK);
    }
    note(stage, "%s", order.Note.bytes);
    REQUIRE(ntl_context_store_message(context, &shelf->Latest, Depot_Order_id, &order,
                                      sizeof order) == NTL_OK);
}

static void the_worker_changes_them_through_calls(void **state)
{
    scene *stage = open_depot(state);
    stage->cast[0] = ntl_spawn(stage->gateway, Depot_Store_id);
    on_worker(stage, rearrange);
    Depot_send_Reckon(stage->gateway, stage->cast[0], NULL);
    assert_trail(stage, "none, taken, taken nails=40 screws=2 bolts=9 k0=0 k50=50");
    Depot_Shelf shelf = shelf_of(stage, stage->cast[0]);
    assert_int_equal(shelf.Crates.count, 2);
    assert_string_equal(shelf.Crates.items[0].Label.bytes, "irs");
    assert_string_equal(shelf.Crates.items[1].Label.bytes, "");
    assert_string_equal(((Depot_Order *)shelf.Latest.value)->Note.bytes, "none, taken, taken");
}

static const Depot_globals *tick_globals(scene *stage)
{
    ntl_tick(stage->gateway, 1);
    ntl_flush(stage->gateway);
    return Depot_frame_globals(ntl_latest_frame(stage->gateway));
}

static void a_frame_keeps_its_own_copies(void **state)
{
    scene *stage = open_depot(state);
    assert_int_equal(Depot_frame_globals(ntl_latest_frame(stage->gateway))->Prices.items[1], 2);
    ntl_entity store = ntl_spawn(stage->gateway, Depot_Store_id);
    ntl_entity debtor = ntl_spawn(stage->gateway, Depot_Entity_id);
    Depot_send_Lend(stage->gateway, store, &(Depot_Lend){debtor, 4});
    Depot_send_Lend(stage->gateway, store, &(Depot_Lend){store, 6});
    Depot_set_global_Prices(stage->gateway, (int32_t[]){5, 6, 7}, 3);
    Depot_set_global_Motto(stage->gateway, "Thrift");
    for (int i = 0; i < 4; i++) {
        const Depot_globals *globals = tick_globals(stage);
        assert_int_equal(globals->Prices.items[2], 7);
        assert_string_equal(globals->Motto.bytes, "Thrift");
        assert_int_equal(globals->Debts.count, 2);
    }
    ntl_destroy(stage->gateway, debtor);
    const Depot_globals *globals = tick_globals(stage);
    size_t count;
    const Depot_Shelves *rows = Depot_view_Shelves(ntl_latest_frame(stage->gateway), &count);
    ntl_destroy(stage->gateway, store);
    for (int i = 0; i < 4; i++) {
        ntl_tick(stage->gateway, 1);
    }
    ntl_flush(stage->gateway);
    assert_int_equal(globals->Debts.count, 1);
    assert_int_equal(globals->Debts.entries->value, 6);
    assert_int_equal(count, 1);
    assert_string_equal(rows->Shelf.Counts.entries[2].key.bytes, "bolts");
    assert_int_equal(tick_globals(stage)->Debts.count, 0);
}

static void what_is_no_value_is_refused(void **state)
{
    scene *stage = open_depot(state);
    ntl_entity store = ntl_spawn(stage->gateway, Depot_Store_id);
    Depot_Order endless = {.Then = {.id = Depot_Order_id, .value = &endless}};
    const struct {
        Depot_Order order;
        const char *reason;
    } cases[] = {
        {{.Crates = {.count = 2}}, "Order.Crates has a count of 2, but points to nothing"},
        {{.Note = TEXT("\xff")}, "Order.Note is not 1 bytes of UTF-8"},
        {{.Then = {.id = NTL_MESSAGE_TICK}}, "Order.Then does not hold a valid message"},
        {endless, "messages lie more than 32 deep"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(Depot_send_Order(stage->gateway, store, &cases[i].order), NTL_INVALID);
        assert_logged(stage, NTL_LOG_ERROR, cases[i].reason);
    }
}

static void the_limit_refuses_and_changes_nothing(void **state)
{
    scene *stage = *state;
    stage->desc.limits.field_bytes = 100000;
    open_depot(state);
    ntl_entity store = ntl_spawn(stage->gateway, Depot_Store_id);
    uint64_t before = counters_of(stage).field_bytes;
    assert_ok(send_order(stage, store, 30000));
    assert_logged(stage, NTL_LOG_ERROR, "limits.field_bytes");
    assert_int_equal(counters_of(stage).field_bytes, before);
    assert_int_equal(shelf_of(stage, store).Crates.count, 1);
}

static void play_round(scene *stage)
{
    ntl_entity market = ntl_spawn(stage->gateway, Depot_Market_id);
    ntl_entity store =
        ntl_spawn_with(stage->gateway, Depot_Store_id, &NTL_FIELD(Depot_Tag, Text, TEXT("a")), 1);
    Depot_send_Lend(stage->gateway, store, &(Depot_Lend){market, 1});
    Depot_set_global_Motto(stage->gateway, "Thrift");
    Depot_delay_Order(stage->gateway, store, NULL, 100);
    Depot_Shelf shelf;
    if (Depot_read_Shelf(stage->gateway, store, &shelf) == NTL_OK) {
        Depot_set_Shelf(stage->gateway, store, &shelf);
    }
    ntl_tick(stage->gateway, 1);
    ntl_latest_frame(stage->gateway);
    ntl_destroy(stage->gateway, market);
    ntl_destroy(stage->gateway, store);
}

static void a_warm_world_has_the_blocks_that_it_needs(void **state)
{
    scene *stage = open_depot(state);
    for (int i = 0; i < 20; i++) {
        play_round(stage);
    }
    size_t bytes = stage->accounts.bytes;
    uint64_t field_bytes = counters_of(stage).field_bytes;
    for (int i = 0; i < 200; i++) {
        play_round(stage);
    }
    assert_int_equal(counters_of(stage).field_bytes, field_bytes);
    /* The Lua VM's garbage comes and goes. */
    assert_true(stage->accounts.bytes <= bytes + counters_of(stage).lua_bytes);
}

static void any_allocation_may_fail(void **state)
{
    scene *stage = open_depot(state);
    size_t granted = 0;
    for (size_t refusals = SIZE_MAX; refusals != stage->accounts.refusals; granted++) {
        refusals = stage->accounts.refusals;
        ledger_refuse(&stage->accounts, granted, 1);
        play_round(stage);
        send_order(stage, ntl_spawn(stage->gateway, Depot_Store_id), 5000);
        ledger_refuse(&stage->accounts, 0, 0);
        journal_skip(&stage->log);
        restart(stage);
    }
    assert_true(granted > 20);
}

int test_growing(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(what_a_host_sends_is_copied_in_and_out),
        BOTH_WAYS(each_recipient_and_timer_has_its_own_copy),
        BOTH_WAYS(initializers_and_children_get_copies),
        INLINE(c_sees_no_gap_and_a_result_is_copied),
        INLINE(the_worker_changes_them_through_calls),
        BOTH_WAYS(a_frame_keeps_its_own_copies),
        INLINE(what_is_no_value_is_refused),
        INLINE(the_limit_refuses_and_changes_nothing),
        INLINE(a_warm_world_has_the_blocks_that_it_needs),
        INLINE(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
