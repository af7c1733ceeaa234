#include "depot.h"
#include "save/bytes.h"
#include "yard.h"

static uint64_t field_bytes(const yard *self)
{
    ntl_counters counters;
    OK(ntl_read_counters(self->gateway, &counters));
    return counters.field_bytes;
}

static void populate(yard *self)
{
    load_depot(self);
    ntl_entry_entity_text notes[] = {{find(self, "Bo"), {2, .bytes = "hi"}}};
    Depot_Relay relay = {.Next = {.id = Depot_Fetch_id}, .Notes = {1, .entries = notes}};
    assert_true(Depot_delay_Relay(self->gateway, find(self, "Al"), &relay, 5));
}

static void a_save_keeps_all_in_any_world(void **state)
{
    yard *self = *state;
    populate(self);
    const char *text = dump(self);
    uint64_t hash = hash_of(self);
    uint64_t bytes = field_bytes(self);
    struct text save = save_of(self);
    for (int i = 0; i < 3; i++) {
        OK(load(self, save, false));
        assert_string_equal(dump(self), text);
        assert_int_equal(hash_of(self), hash);
        assert_int_equal(field_bytes(self), bytes);
        if (i) {
            restart(self, NULL);
        }
    }
}

static void loaded_keys_go_with_their_entities(void **state)
{
    yard *self = *state;
    populate(self);
    OK(ntl_destroy(self->gateway, find(self, "Hall/Box")));
    struct text save = save_of(self);
    OK(ntl_destroy(self->gateway, find(self, "Bo")));
    uint64_t hash = hash_of(self);
    OK(load(self, save, false));
    assert_has(dump(self), "'Opinions':{'Store#1/Keeper':-5,'Porter#2':7,'Porter#1':1}");
    OK(ntl_destroy(self->gateway, find(self, "Bo")));
    assert_has(dump(self), "'Opinions':{'Store#1/Keeper':-5,'Porter#1':1}");
    assert_int_equal(hash_of(self), hash);
}

static uint64_t hash_of_scene(yard *self, const char *opinions, bool has_gap)
{
    restart(self, NULL);
    load_scene(self, arena_format(self->arena,
                                  "{%s 'B': {'type': 'Crate'}, 'A': {'type': 'Porter', 'value': "
                                  "{'Mind': {'Opinions': {%s}}}}}",
                                  has_gap ? "'C': {'type': 'Entity'}," : "", opinions));
    if (has_gap) {
        OK(ntl_destroy(self->gateway, find(self, "C")));
    }
    return hash_of(self);
}

static void the_hash_knows_order_but_no_gaps(void **state)
{
    uint64_t hash = hash_of_scene(*state, "'A': 1, 'B': 2", false);
    assert_int_equal(hash_of_scene(*state, "'A': 1, 'C': 3, 'B': 2", true), hash);
    assert_int_not_equal(hash_of_scene(*state, "'B': 2, 'A': 1", false), hash);
    assert_int_not_equal(hash_of_scene(*state, "'A': 1, 'B': 3", false), hash);
}

static void transients_are_not_saved(void **state)
{
    yard *self = *state;
    load_scene(self, "{'globals': {'Scratch': [5]}, 'A': {'type': 'Porter', 'value': {'Mind': "
                     "{'Cache': [1], 'Orders': [{'type': 'Fetch', 'value': {'Tries': 3}}]}}}}");
    OK(load(self, save_of(self), false));
    Depot_Mind mind;
    OK(Depot_read_Mind(self->gateway, find(self, "A"), &mind));
    assert_int_equal(mind.Cache.count, 0);
    assert_int_equal(((Depot_Fetch *)mind.Orders.items[0].value)->Tries, 0);
    Depot_globals globals;
    OK(ntl_read_globals(self->gateway, &globals, sizeof globals));
    assert_int_equal(globals.Scratch.count, 1);
    assert_int_equal(globals.Scratch.items[0], 5);
}

static void a_load_keeps_to_the_limit(void **state)
{
    yard *self = *state;
    populate(self);
    struct text save = save_of(self);
    uint64_t bytes = field_bytes(self);
    for (uint64_t limit = 64; limit < bytes; limit += 64) {
        self->desc.limits.field_bytes = limit;
        restart(self, NULL);
        uint64_t hash = hash_of(self);
        assert_int_equal(load(self, save, false), NTL_LIMIT);
        assert_has(ntl_gateway_error(self->gateway), "limits.field_bytes");
        assert_int_equal(hash_of(self), hash);
    }
    self->desc.limits.field_bytes = bytes + bytes / 2;
    restart(self, NULL);
    OK(load(self, save, false));
    OK(load(self, save, false));
}

static void a_load_without_memory_changes_nothing(void **state)
{
    yard *self = *state;
    populate(self);
    struct text save = save_of(self);
    size_t granted = 0;
    for (ntl_status status = NTL_NO_MEMORY; status != NTL_OK; granted++) {
        restart(self, NULL);
        uint64_t hash = hash_of(self);
        ledger_refuse(&self->accounts, granted, 1);
        status = load(self, save, false);
        ledger_refuse(&self->accounts, 0, 0);
        assert_true(status == NTL_OK || (status == NTL_NO_MEMORY && hash_of(self) == hash));
    }
    assert_int_in_range(granted, 10, 1000);
    /* The last refusal came after the load, when it published a frame. */
    journal_skip(&self->log);
}

/* Each count becomes a huge one in turn. If that were allocated, the limit would refuse it. */
static void nonsense_is_refused_before_it_takes_memory(void **state)
{
    yard *self = *state;
    populate(self);
    struct text save = save_of(self);
    unsigned char *bytes = (unsigned char *)save.bytes;
    self->desc.limits.field_bytes = 1 << 20;
    restart(self, NULL);
    size_t refused = 0;
    for (size_t at = 20; at < save.length - 8; at++) {
        for (unsigned flip = 1; flip < 64; flip += 31) {
            bytes[at] ^= (unsigned char)flip;
            ntl_to_little(bytes + save.length - 8, ntl_checksum(bytes, save.length - 8), 8);
            ntl_status status = load(self, save, true);
            assert_true(status == NTL_OK || status == NTL_DAMAGED || status == NTL_MISMATCH);
            refused += status != NTL_OK;
            bytes[at] ^= (unsigned char)flip;
        }
    }
    assert_int_in_range(refused, 500, 3 * save.length);
    journal_skip(&self->log);
}

int test_saves(void)
{
    const struct CMUnitTest tests[] = {IN_YARD(a_save_keeps_all_in_any_world),
                                       IN_YARD(loaded_keys_go_with_their_entities),
                                       IN_YARD(the_hash_knows_order_but_no_gaps),
                                       IN_YARD(transients_are_not_saved),
                                       IN_YARD(a_load_keeps_to_the_limit),
                                       IN_YARD(a_load_without_memory_changes_nothing),
                                       IN_YARD(nonsense_is_refused_before_it_takes_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
