#include "armory.h"
#include "storage/indexes.h"
#include "storage/joins.h"
#include "support/journal.h"
#include "support/ledger.h"

#ifdef HAS_SCENES
#include <ntl/scene.h>
#endif

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct armory {
    ntl_world *world;
    ntl_gateway *gateway;
    ledger accounts;
    journal log;
    ntl_entity knight;
    ntl_entity mail;
    ntl_entity mourned;
    ntl_status forwarded;
    uint64_t work;
} armory;

void spy_on_damage(ntl_context *context, ntl_entity entity, Armory_Spy *self,
                   Armory_Damage *message)
{
    (void)message;
    self->Seen =
        Armory_context_get_Spy(context, entity) == self ? ntl_context_receiver(context) : 0;
}

void spy_on_destroyed(ntl_context *context, ntl_entity entity, Armory_Spy *self,
                      const ntl_empty_message *message)
{
    (void)entity, (void)self, (void)message;
    ((armory *)ntl_context_user(context))->mourned = ntl_context_receiver(context);
}

void ride(ntl_context *context, ntl_entity entity, Armory_Rider *self, Armory_Damage *message)
{
    ((armory *)ntl_context_user(context))->forwarded =
        ntl_context_receiver(context) == entity
            ? Armory_context_forward_Damage(context, self->Mount, message)
            : NTL_INVALID;
}

static void write_log(void *user, const ntl_log_entry *entry)
{
    journal_add(&((armory *)user)->log, entry);
}

static void create_world(armory *self)
{
    self->world = ntl_world_create(&(ntl_world_desc){.schema = &Armory_schema,
                                                     .threading = NTL_INLINE,
                                                     .allocator = ledger_allocator(&self->accounts),
                                                     .limits.steps = 1000000,
                                                     .log = write_log,
                                                     .user = self});
    assert_non_null(self->world);
    self->gateway = ntl_world_gateway(self->world);
}

static int open_armory(void **state)
{
    armory *self = *state = calloc(1, sizeof *self);
    assert_non_null(self);
    journal_open(&self->log);
    create_world(self);
    self->knight = ntl_spawn(self->gateway, Armory_Knight_id);
    return 0;
}

static int close_armory(void **state)
{
    armory *self = *state;
    bool is_clean = journal_is_read(&self->log);
    ntl_world_destroy(self->world);
    is_clean &= self->accounts.bytes == 0;
    journal_close(&self->log);
    free(self);
    return is_clean ? 0 : -1;
}

static int32_t points_of(const armory *self, ntl_entity entity)
{
    Armory_Health health = {0};
    assert_int_equal(Armory_read_Health(self->gateway, entity, &health), NTL_OK);
    return health.Points;
}

/* What a blow of 5 costs the entity. */
static int32_t strike(const armory *self, ntl_entity entity)
{
    int32_t before = points_of(self, entity);
    Armory_send_Damage(self->gateway, entity, &(Armory_Damage){5});
    return before - points_of(self, entity);
}

static ntl_entity wear(const armory *self, ntl_entity wearer)
{
    return ntl_spawn_with(self->gateway, Armory_Mail_id, &NTL_FIELD(Armory_Plate, Wearer, wearer),
                          1);
}

static ntl_entity give_child(const armory *self, ntl_entity parent, ntl_id component)
{
    ntl_entity child = ntl_spawn_with(self->gateway, Armory_Entity_id,
                                      &(ntl_initializer){.component = component}, 1);
    ntl_attach(self->gateway, child, parent, NULL);
    return child;
}

static void a_native_handler_gets_the_holder_and_asks_for_the_receiver(void **state)
{
    armory *self = *state;
    Armory_Spy spy = {.Subject = self->knight};
    ntl_entity holder = ntl_spawn(self->gateway, Armory_Entity_id);
    Armory_add_Spy(self->gateway, holder, &spy);
    strike(self, self->knight);
    Armory_read_Spy(self->gateway, holder, &spy);
    assert_int_equal(spy.Seen, self->knight);
    ntl_destroy(self->gateway, self->knight);
    assert_int_equal(self->mourned, self->knight);
}

static void c_forwards_a_message_and_its_cancel(void **state)
{
    armory *self = *state;
    ntl_entity horse = ntl_spawn(self->gateway, Armory_Knight_id);
    Armory_add_Rider(self->gateway, self->knight, &(Armory_Rider){horse});
    wear(self, horse);
    assert_int_equal(strike(self, self->knight), 3);
    assert_int_equal(self->forwarded, NTL_OK);
    give_child(self, horse, Armory_Ward_id);
    assert_int_equal(strike(self, self->knight), 0);
    assert_int_equal(self->forwarded, NTL_CANCELLED);
    ntl_destroy(self->gateway, horse);
    assert_int_equal(strike(self, self->knight), 5);
    assert_int_equal(self->forwarded, NTL_GONE);
}

static void relink_between_sends(ntl_context *context, void *data)
{
    const armory *self = data;
    Armory_Plate *plate = Armory_context_get_Plate(context, self->mail);
    for (int i = 0; i < 4; i++) {
        plate->Wearer = i % 2 ? 0 : self->knight;
        Armory_context_send_Damage(context, self->knight, &(Armory_Damage){5});
    }
}

static void each_send_sees_what_c_wrote_through_an_earlier_pointer(void **state)
{
    armory *self = *state;
    self->mail = wear(self, 0);
    ntl_call(self->gateway, relink_between_sends, self);
    assert_int_equal(points_of(self, self->knight), 100 - 3 - 5 - 3 - 5);
}

/* One gateway may store a handle while the spawn of it still waits in another. In place of that
 * race, this works out the next handle of a free slot. */
static void a_link_may_come_before_its_receiver(void **state)
{
    armory *self = *state;
    ntl_entity last = wear(self, 0);
    ntl_entity gone = ntl_spawn(self->gateway, Armory_Knight_id);
    ntl_entity next = gone + (UINT64_C(1) << 32);
    ntl_destroy(self->gateway, gone);
    Armory_set_Plate(self->gateway, last, &(Armory_Plate){.Wearer = next});
    assert_int_equal(strike(self, self->knight), 5);
    assert_int_equal(ntl_spawn(self->gateway, Armory_Knight_id), next);
    assert_int_equal(strike(self, next), 3);
}

static void a_reload_moves_a_handler_to_another_link(void **state)
{
    armory *self = *state;
    ntl_entity smith = ntl_spawn(self->gateway, Armory_Knight_id);
    Armory_set_Plate(self->gateway, wear(self, 0), &(Armory_Plate){self->knight, smith});
    give_child(self, smith, Armory_Curse_id);
    assert_int_equal(strike(self, self->knight), 3);
    assert_int_equal(strike(self, smith), 10);
    assert_int_equal(ntl_reload(self->gateway, EDITED_PATH), NTL_OK);
    journal_skip(&self->log);
    assert_int_equal(strike(self, self->knight), 5);
    assert_int_equal(strike(self, smith), 8);
}

static void a_replay_finds_the_links_of_its_first_state(void **state)
{
    armory *self = *state;
    wear(self, self->knight);
    assert_int_equal(ntl_record(self->gateway, "joining.ntlreplay"), NTL_OK);
    give_child(self, self->knight, Armory_Curse_id);
    Armory_delay_Damage(self->gateway, self->knight, &(Armory_Damage){5}, 1);
    ntl_tick(self->gateway, 1);
    assert_int_equal(ntl_record_stop(self->gateway), NTL_OK);
    ntl_world_destroy(self->world);
    create_world(self);
    assert_int_equal(ntl_replay(self->gateway, "joining.ntlreplay", NULL), NTL_OK);
    assert_int_equal(points_of(self, self->knight), 92);
}

#ifdef HAS_SCENES
static void a_scene_makes_links(void **state)
{
    armory *self = *state;
    static const char text[] =
        "{\"Sir\": {\"type\": \"Knight\", \"value\": {\"Doom\": {\"type\": \"Hex\"}, \"Coat\": "
        "{\"type\": \"Mail\", \"value\": {\"Plate\": {\"Wearer\": \"..\"}}}}}}";
    assert_int_equal(strike(self, self->knight), 5);
    ntl_scene *scene;
    assert_int_equal(ntl_scene_load_memory(self->gateway, text, sizeof text - 1, NULL, &scene),
                     NTL_OK);
    assert_int_equal(strike(self, ntl_scene_find(scene, "Sir")), 8);
    ntl_scene_free(scene);
}
#endif

static uint64_t stopped_clock(void *user)
{
    (void)user;
    return 0;
}

static void a_trace_shows_joined_steps_and_forwards(void **state)
{
    armory *self = *state;
    ntl_entity dummy = ntl_spawn(self->gateway, Armory_Entity_id);
    Armory_add_Rider(self->gateway, self->knight, &(Armory_Rider){dummy});
    wear(self, dummy);
    Armory_add_Bystander(self->gateway, dummy, &(Armory_Bystander){wear(self, 0)});
    ntl_trace_start(self->gateway, &(ntl_trace_desc){.clock = stopped_clock});
    Armory_broadcast_Damage(self->gateway, 0, &(Armory_Damage){5});
    ntl_buffer log;
    assert_int_equal(ntl_trace_write_memory(self->gateway, &log, NTL_TRACE_LOG, NULL), NTL_OK);
    assert_string_equal(
        log.data,
        "tick 0, at 0 s\n"
        "  Damage {Amount = 5} to Knight 0x100000001, broadcast by the host\n"
        "    Rider.Damage (common.ntl:23, native, 0.000 us)\n"
        "      Damage {Amount = 5} to Entity 0x100000002, forwarded by Rider.Damage of Knight "
        "0x100000001\n"
        "        Plate.Damage of Mail 0x100000003, joined by Wearer (armory.ntl:10, compiled, "
        "0.000 us)\n"
        "          msg.Amount: 5 -> 3\n"
        "    Health.Damage (common.ntl:7, compiled, 0.000 us)\n"
        "      self.Points: 100 -> 97\n"
        "  Damage {Amount = 5} to Entity 0x100000002, broadcast by the host\n"
        "    Plate.Damage of Mail 0x100000003, joined by Wearer (armory.ntl:10, compiled, "
        "0.000 us)\n"
        "      msg.Amount: 5 -> 3\n");
    ntl_buffer_free(&log);
}

static void a_fault_names_the_holder(void **state)
{
    armory *self = *state;
    give_child(self, self->knight, Armory_Curse_id);
    ntl_entity mail = wear(self, self->knight);
    Armory_send_Damage(self->gateway, self->knight, &(Armory_Damage){INT32_MIN / 2});
    const journal_entry *fault = journal_take(&self->log, NTL_LOG_FAULT, "Damage.Amount");
    assert_non_null(fault);
    assert_int_equal(fault->entity, mail);
    assert_string_equal(fault->component, "Plate");
    assert_non_null(journal_take(&self->log, NTL_LOG_FAULT, "Health.Points"));
}

static void a_joined_handler_that_keeps_running_away_is_switched_off(void **state)
{
    armory *self = *state;
    give_child(self, self->knight, Armory_Stuck_id);
    strike(self, self->knight);
    strike(self, self->knight);
    assert_non_null(journal_take(&self->log, NTL_LOG_FAULT, "runaway"));
    assert_non_null(journal_take(&self->log, NTL_LOG_ERROR, "Stuck's handler of Damage"));
    assert_int_equal(strike(self, self->knight), 5);
}

static void endless_forwarding_ends_with_a_fault(void **state)
{
    armory *self = *state;
    ntl_entity echo = give_child(self, self->knight, Armory_Echo_id);
    strike(self, self->knight);
    assert_non_null(journal_take(&self->log, NTL_LOG_FAULT, "deep"));
    ntl_destroy(self->gateway, echo);
    assert_int_equal(strike(self, self->knight), 5);
}

static void read_work(ntl_context *context, void *data)
{
    const ntl_storage *storage = ntl_storage_of(context);
    ((armory *)data)->work = storage->joins->work + storage->indexes->work;
}

static uint64_t work_so_far(armory *self)
{
    ntl_call(self->gateway, read_work, self);
    return self->work;
}

static void change_gear(armory *self)
{
    ntl_entity mail = wear(self, self->knight);
    ntl_entity hex = give_child(self, self->knight, Armory_Curse_id);
    assert_int_equal(strike(self, self->knight), 8);
    ntl_destroy(self->gateway, mail);
    ntl_destroy(self->gateway, hex);
    assert_int_equal(strike(self, self->knight), 5);
    Armory_set_Health(self->gateway, self->knight, &Armory_Health_default);
}

static void a_send_does_not_look_at_those_that_ignore_it(void **state)
{
    armory *self = *state;
    for (int i = 0; i < 5000; i++) {
        Armory_set_Bystander(self->gateway, give_child(self, self->knight, Armory_Bystander_id),
                             &(Armory_Bystander){self->knight});
    }
    change_gear(self);
    uint64_t before = work_so_far(self);
    change_gear(self);
    assert_int_in_range(work_so_far(self) - before, 1, 20);
}

static void a_warm_world_allocates_nothing(void **state)
{
    armory *self = *state;
    change_gear(self);
    change_gear(self);
    size_t before = self->accounts.requests;
    for (int i = 0; i < 1000; i++) {
        change_gear(self);
    }
    assert_int_equal(self->accounts.requests, before);
}

/* Each send of Other takes in the new link, but nothing ever runs the lists of Damage. */
static void links_that_nobody_uses_do_not_pile_up(void **state)
{
    armory *self = *state;
    ntl_entity mail = wear(self, 0);
    ntl_entity other = ntl_spawn(self->gateway, Armory_Knight_id);
    size_t before = 0;
    for (int i = 0; i < 20000; i++) {
        before = i == 100 ? self->accounts.bytes : before;
        Armory_set_Plate(self->gateway, mail,
                         &(Armory_Plate){.Wearer = i % 2 ? other : self->knight});
        Armory_send_Other(self->gateway, other, NULL);
    }
    assert_int_equal(self->accounts.bytes, before);
}

static void no_link_is_lost_when_memory_runs_out(void **state)
{
    armory *self = *state;
    size_t granted = 0;
    for (bool has_refused = true; has_refused; granted++) {
        ntl_world_destroy(self->world);
        create_world(self);
        ntl_entity knight = ntl_spawn(self->gateway, Armory_Knight_id);
        ntl_entity hex = ntl_spawn(self->gateway, Armory_Hex_id);
        ntl_attach(self->gateway, ntl_spawn(self->gateway, Armory_Entity_id), knight, NULL);
        wear(self, knight);
        wear(self, knight);
        size_t refusals = self->accounts.refusals;
        ledger_refuse(&self->accounts, granted, 1);
        ntl_attach(self->gateway, hex, knight, NULL);
        int32_t loss = strike(self, knight);
        has_refused = self->accounts.refusals != refusals;
        ledger_refuse(&self->accounts, 0, 0);
        if (loss != 6) {
            assert_int_equal(loss, 0);
            assert_non_null(journal_take(&self->log, NTL_LOG_FAULT, "no memory"));
        }
        assert_int_equal(strike(self, knight), 6);
    }
    assert_int_in_range(granted, 6, 100);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_armory, close_armory)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_native_handler_gets_the_holder_and_asks_for_the_receiver),
        TEST(c_forwards_a_message_and_its_cancel),
        TEST(each_send_sees_what_c_wrote_through_an_earlier_pointer),
        TEST(a_link_may_come_before_its_receiver),
        TEST(a_reload_moves_a_handler_to_another_link),
        TEST(a_replay_finds_the_links_of_its_first_state),
#ifdef HAS_SCENES
        TEST(a_scene_makes_links),
#endif
        TEST(a_trace_shows_joined_steps_and_forwards),
        TEST(a_fault_names_the_holder),
        TEST(a_joined_handler_that_keeps_running_away_is_switched_off),
        TEST(endless_forwarding_ends_with_a_fault),
        TEST(a_send_does_not_look_at_those_that_ignore_it),
        TEST(a_warm_world_allocates_nothing),
        TEST(links_that_nobody_uses_do_not_pile_up),
        TEST(no_link_is_lost_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
