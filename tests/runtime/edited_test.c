/* A host whose C was built with edits/built.ntl, in a world of edits/edited.ntl. */
#include "base/files.h"
#include "built.h"
#include "dispatch/action.h"
#include "dispatch/entities.h"
#include "script/script.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct inn {
    const ntl_schema *between;
    const ntl_schema *schema;
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_entity farmer;
    char printed[64];
    char logged[NTL_ERROR_BYTES];
} inn;

/* The host's struct, and after it what a call that took the wider size would read or overwrite. */
typedef struct guarded_order {
    Inn_Order order;
    int32_t guard;
} guarded_order;

typedef struct guarded_pay {
    Inn_Pay pay;
    int32_t guard;
} guarded_pay;

enum {
    GUARD = 55,
    TIP = 7 /* the default of each added field of that name */
};

static void keep_line(void *user, const char *line, size_t length)
{
    inn *self = user;
    size_t used = strlen(self->printed);
    snprintf(self->printed + used, sizeof self->printed - used, "%.*s", (int)length, line);
}

static void keep_entry(void *user, const ntl_log_entry *entry)
{
    inn *self = user;
    snprintf(self->logged, sizeof self->logged, "%s", entry->text);
}

static int open_inn(void **state)
{
    inn *self = calloc(1, sizeof *self);
    *state = self;
    ntl_schema_desc desc = {.path = EDITS "/between.lua", .built = &Inn_schema};
    if (!self || ntl_schema_open(&desc, &self->between) != NTL_OK) {
        return 1;
    }
    ntl_allocator allocator = self->between->opened->allocator;
    ntl_buffer text = {.allocator = allocator};
    if (ntl_read_whole_file(EDITS "/edited.lua", NTL_MAX_SCRIPT_BYTES, &text, self->logged) ==
        NTL_OK) {
        ntl_schema_open_next(self->between, self->between, text.data, text.size, false, allocator,
                             &self->schema, self->logged);
    }
    ntl_buffer_free(&text);
    if (!self->schema) {
        fprintf(stderr, "%s\n", self->logged);
        return 1;
    }
    self->world = ntl_world_create(&(ntl_world_desc){.schema = self->schema,
                                                     .threading = NTL_INLINE,
                                                     .log = keep_entry,
                                                     .print = keep_line,
                                                     .user = self});
    self->gateway = ntl_world_gateway(self->world);
    self->farmer = ntl_spawn(self->gateway, Inn_Farmer_id);
    return !self->farmer;
}

static int close_inn(void **state)
{
    inn *self = *state;
    ntl_world_destroy(self->world);
    ntl_schema_close(self->schema);
    ntl_schema_close(self->between);
    free(self);
    return 0;
}

/* The farmer's, as the last handler set them. Resets them. */
static int32_t take_coins(const inn *self)
{
    struct {
        Inn_Purse purse;
        int32_t guard[3];
    } read = {.guard = {GUARD, GUARD, GUARD}};
    assert_int_equal(Inn_read_Purse(self->gateway, self->farmer, &read.purse), NTL_OK);
    assert_int_equal(read.guard[0], GUARD);
    ntl_initializer none = {Inn_Purse_id, 0, sizeof(Inn_Purse), &(Inn_Purse){0}};
    assert_int_equal(ntl_set(self->gateway, self->farmer, &none, 1), NTL_OK);
    return read.purse.Coins;
}

static void a_gateway_completes_messages(void **state)
{
    inn *self = *state;
    guarded_order given = {{.Cups = 2}, GUARD};
    const size_t size = sizeof given.order;
    assert_int_equal(ntl_send(self->gateway, self->farmer, Inn_Order_id, &given, size), NTL_OK);
    assert_int_equal(take_coins(self), 200 + TIP);
    assert_int_equal(ntl_broadcast(self->gateway, 0, Inn_Order_id, &given, size), NTL_OK);
    assert_int_equal(take_coins(self), 200 + TIP);
    assert_int_equal(ntl_send(self->gateway, self->farmer, Inn_Order_id, NULL, size), NTL_OK);
    assert_int_equal(take_coins(self), TIP);
    assert_int_equal(ntl_post(self->gateway, self->farmer, Inn_Pay_id, &(guarded_pay){{4}, GUARD},
                              sizeof(Inn_Pay)),
                     NTL_OK);
    assert_int_equal(take_coins(self), 400 + TIP);
    assert_true(ntl_delay(self->gateway, self->farmer, Inn_Order_id, &given, size, 1));
    ntl_tick(self->gateway, 1);
    assert_int_equal(take_coins(self), 200 + TIP);

    int32_t whole[4] = {2, 0, GUARD};
    assert_int_equal(ntl_send(self->gateway, self->farmer, Inn_Order_id, whole,
                              ntl_type_of(self->schema, Inn_Order_id)->size),
                     NTL_OK);
    assert_int_equal(take_coins(self), 200 + GUARD);
    assert_int_equal(ntl_send(self->gateway, self->farmer, Inn_Order_id, &given, size + 1),
                     NTL_INVALID);
    memset(&given.order.Hot, 2, 1);
    assert_int_equal(ntl_send(self->gateway, self->farmer, Inn_Order_id, &given, size),
                     NTL_INVALID);
    assert_non_null(strstr(self->logged, "Order.Hot"));
}

static void send_short(ntl_context *context, void *data)
{
    guarded_pay given = {{3}, GUARD};
    ntl_entity farmer = ((inn *)data)->farmer;
    assert_int_equal(ntl_context_send(context, farmer, Inn_Pay_id, &given, sizeof given.pay),
                     NTL_OK);
    assert_int_equal(given.pay.Coins, 0);
    assert_int_equal(given.guard, GUARD);
}

static void broadcast_short(ntl_context *context, void *data)
{
    (void)data;
    /* It is visited before the farmer, and its handler changes the message. */
    assert_true(ntl_context_spawn(context, Inn_Sailor_id, NULL, 0));
    assert_int_equal(
        ntl_context_broadcast(context, 0, Inn_Pay_id, &(guarded_pay){{3}, GUARD}, sizeof(Inn_Pay)),
        NTL_OK);
}

static void post_short(ntl_context *context, void *data)
{
    assert_true(ntl_context_post(context, ((inn *)data)->farmer, Inn_Pay_id,
                                 &(guarded_pay){{3}, GUARD}, sizeof(Inn_Pay)));
}

static void delay_short(ntl_context *context, void *data)
{
    assert_true(ntl_context_delay(context, ((inn *)data)->farmer, Inn_Pay_id,
                                  &(guarded_pay){{3}, GUARD}, sizeof(Inn_Pay), 1));
}

static void emit_short(ntl_context *context, void *data)
{
    (void)data;
    assert_int_equal(
        ntl_context_emit(context, Inn_Served_id, (int32_t[]){9, GUARD}, sizeof(Inn_Served)),
        NTL_OK);
}

static void a_stored_message_is_never_read_past_its_end(void **state)
{
    inn *self = *state;
    Inn_Promise promise = {{.id = Inn_Pay_id, .value = &(Inn_Pay){4}}};
    assert_int_equal(Inn_send_Promise(self->gateway, self->farmer, &promise), NTL_INVALID);
    assert_non_null(strstr(self->logged, "a Pay in Promise.Later: it has gained fields"));
    promise.Later.value = NULL;
    assert_int_equal(Inn_send_Promise(self->gateway, self->farmer, &promise), NTL_OK);
}

static void a_context_completes_messages(void **state)
{
    inn *self = *state;
    ntl_host_function *const calls[] = {send_short, broadcast_short, post_short, delay_short};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        ntl_call(self->gateway, calls[i], self);
        ntl_tick(self->gateway, 1);
        assert_int_equal(take_coins(self), 300 + TIP);
    }
    ntl_call(self->gateway, emit_short, self);
    ntl_event event;
    assert_true(ntl_poll(self->gateway, &event));
    assert_int_equal(event.size, 2 * sizeof(int32_t));
    assert_memory_equal(event.value, ((int32_t[]){9, TIP}), event.size);
}

static void globals_are_read_in_either_size(void **state)
{
    inn *self = *state;
    int64_t read[2] = {0, GUARD};
    assert_int_equal(ntl_read_globals(self->gateway, read, sizeof(Inn_globals)), NTL_OK);
    assert_memory_equal(read, &(int32_t){3}, sizeof(int32_t));
    assert_int_equal(read[1], GUARD);
    assert_int_equal(ntl_read_globals(self->gateway, read, sizeof read), NTL_OK);
    assert_int_equal(read[1], 50);
    assert_int_equal(ntl_read_globals(self->gateway, read, 12), NTL_INVALID);
}

static void count_runs(ntl_context *context, void *data)
{
    (void)data;
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Inn_Seat_id, Inn_Purse_id}, 2);
    for (int row = 0; row < 2; row++) {
        assert_true(ntl_query_next_run(&query));
        assert_int_equal(query.count, 1);
        assert_int_equal(((Inn_Purse *)query.columns[1])->Coins, 1);
    }
    assert_false(ntl_query_next_run(&query));

    ntl_query_begin(&query, context, (ntl_id[]){Inn_Seat_id}, 1);
    assert_true(ntl_query_next_run(&query));
    assert_int_equal(query.count, 2);
}

static void a_wider_component_comes_in_runs_of_one(void **state)
{
    inn *self = *state;
    ntl_spawn(self->gateway, Inn_Farmer_id);
    assert_int_equal(ntl_call(self->gateway, count_runs, NULL), NTL_OK);
}

static void views_keep_their_rows(void **state)
{
    inn *self = *state;
    ntl_entity second = ntl_spawn(self->gateway, Inn_Farmer_id);
    ntl_tick(self->gateway, 1);
    const ntl_frame *frame = ntl_latest_frame(self->gateway);

    ntl_frame_view guests = frame->views[Inn_Guests_id - NTL_FIRST_VIEW];
    assert_int_equal(guests.count, 2);
    const Inn_Guests *rows = guests.rows;
    assert_int_equal(rows[1].entity, second);
    assert_int_equal(rows[1].Purse.Coins, 1);
    assert_int_equal(rows[1].Seat.Number, 3);

    /* Each row is an entity, the coins and the debt. */
    ntl_frame_view purses = frame->views[ntl_find_id(self->schema, "Purses") - NTL_FIRST_VIEW];
    assert_int_equal(purses.count, 2);
    assert_int_equal(((const int64_t *)purses.rows)[5], -1);

    assert_int_equal(frame->views[ntl_find_id(self->between, "Seats") - NTL_FIRST_VIEW].count, 0);
}

static void expect_removed(const char *reason, const char *name)
{
    char wanted[64];
    snprintf(wanted, sizeof wanted, "%s is gone: a reload removed it", name);
    if (!strstr(reason, wanted)) {
        fail_msg("\"%s\" is not in \"%s\"", wanted, reason);
    }
}

#define EXPECT_REFUSED(is_refused, name) \
    do {                                 \
        assert_true(is_refused);         \
        expect_removed(REASON, name);    \
    } while (0)

static void use_removed(ntl_context *context, void *data)
{
#define REASON ntl_context_error(context)
    ntl_entity farmer = ((inn *)data)->farmer;
    Inn_Brawl brawl = {0};
    ntl_initializer bruise = {.component = Inn_Bruise_id};
    size_t size = ntl_type_of(ntl_context_schema(context), Inn_Brawl_id)->size;
    ntl_query query;
    EXPECT_REFUSED(!ntl_context_get(context, farmer, Inn_Bruise_id), "Bruise");
    EXPECT_REFUSED(!ntl_context_spawn(context, Inn_Rogue_id, NULL, 0), "Rogue");
    EXPECT_REFUSED(ntl_context_add(context, farmer, &bruise, 1, NULL) == NTL_INVALID, "Bruise");
    EXPECT_REFUSED(ntl_context_send(context, farmer, Inn_Brawl_id, &brawl, size) == NTL_INVALID,
                   "Brawl");
    EXPECT_REFUSED(ntl_context_remove(context, farmer, Inn_Bruise_id) == NTL_INVALID, "Bruise");
    EXPECT_REFUSED(ntl_context_broadcast(context, 0, Inn_Brawl_id, &brawl, size) == NTL_INVALID,
                   "Brawl");
    EXPECT_REFUSED(ntl_query_begin(&query, context, &bruise.component, 1) == NTL_INVALID, "Bruise");
    EXPECT_REFUSED(!ntl_context_post(context, farmer, Inn_Brawl_id, &brawl, size), "Brawl");
    EXPECT_REFUSED(!ntl_context_spawn(context, Inn_Farmer_id, &bruise, 1), "Bruise");
    EXPECT_REFUSED(ntl_context_emit(context, Inn_Brawl_id, &brawl, size) == NTL_INVALID, "Brawl");
#undef REASON
}

static void what_was_removed_is_refused(void **state)
{
#define REASON ntl_gateway_error(gateway)
    inn *self = *state;
    ntl_gateway *gateway = self->gateway;
    Inn_Bruise bruise;
    EXPECT_REFUSED(!ntl_spawn(gateway, Inn_Rogue_id), "Rogue");
    EXPECT_REFUSED(Inn_send_Brawl(gateway, self->farmer, &(Inn_Brawl){0}) == NTL_INVALID, "Brawl");
    EXPECT_REFUSED(Inn_read_Bruise(gateway, self->farmer, &bruise) == NTL_INVALID, "Bruise");
    EXPECT_REFUSED(ntl_set_global(gateway, 1, &(int32_t){0}, sizeof(int32_t)) == NTL_INVALID,
                   "Rats");
    EXPECT_REFUSED(ntl_remove(gateway, self->farmer, Inn_Bruise_id) == NTL_INVALID, "Bruise");
    assert_int_equal(ntl_call(gateway, use_removed, self), NTL_OK);
#undef REASON
}

static void expect_printed(inn *self, const char *text)
{
    assert_string_equal(self->printed, text);
    self->printed[0] = '\0';
}

/* By their ids, the farmer would come first and the monk last. */
static void prototypes_are_visited_as_declared(void **state)
{
    inn *self = *state;
    ntl_entity monk = ntl_spawn(self->gateway, ntl_find_id(self->schema, "Monk"));
    ntl_entity sailor = ntl_spawn(self->gateway, Inn_Sailor_id);
    ntl_tick(self->gateway, 1);
    expect_printed(self, "123");
    ntl_broadcast(self->gateway, 0, Inn_Pay_id, NULL, sizeof(Inn_Pay));
    expect_printed(self, "123");

    ntl_entity listed[3];
    assert_int_equal(ntl_list_entities(self->gateway, listed, 3, NULL), NTL_OK);
    assert_memory_equal(listed, ((ntl_entity[]){monk, sailor, self->farmer}), sizeof listed);
    ntl_frame_view guests = ntl_latest_frame(self->gateway)->views[Inn_Guests_id - NTL_FIRST_VIEW];
    assert_int_equal(guests.count, 3);
    for (size_t i = 0; i < guests.count; i++) {
        assert_int_equal(((const Inn_Guests *)guests.rows)[i].entity, listed[i]);
    }

    ntl_world_destroy(self->world);
    self->world = NULL;
    expect_printed(self, "321");
}

/* Counts the bytes in use by the sizes that it is told, so a part that is freed by the wrong schema
 * shows. */
static void *count_bytes(void *user, void *block, size_t old_size, size_t new_size)
{
    *(size_t *)user += new_size - old_size;
    if (!new_size) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

static void a_context_takes_over_another_schema(void **state)
{
    const inn *self = *state;
    size_t bytes = 0;
    ntl_context running = {0};
    assert_true(ntl_context_open(
        &running, &(ntl_world_desc){.schema = &Inn_schema, .allocator = {count_bytes, &bytes}}));
    assert_true(ntl_script_open(&running));
    ntl_entity rogue = ntl_context_spawn(&running, Inn_Rogue_id, NULL, 0);
    ntl_action_end(&running);

    ntl_context *beside = ntl_beside_open(&running, self->schema);
    assert_non_null(beside);
    assert_true(ntl_script_open(beside));
    ntl_entity farmer;
    assert_int_equal(ntl_make_entity(beside, Inn_Farmer_id, &farmer), NTL_OK);
    assert_true(ntl_context_alive(&running, rogue));
    ntl_script_take_over(&running, beside);
    ntl_take_over(&running, beside);
    ntl_script_close(beside);
    ntl_beside_close(beside);

    ntl_action_begin(&running);
    assert_false(ntl_context_exists(&running, rogue));
    assert_int_equal(ntl_context_send(&running, farmer, Inn_Order_id, &(Inn_Order){.Cups = 2},
                                      sizeof(Inn_Order)),
                     NTL_OK);
    assert_int_equal(((Inn_Purse *)ntl_context_get(&running, farmer, Inn_Purse_id))->Coins,
                     200 + TIP);
    assert_int_equal(((int64_t *)ntl_context_globals(&running))[1], 50);
    ntl_action_end(&running);
    ntl_script_close(&running);
    ntl_context_release(&running);
    assert_int_equal(bytes, 0);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_inn, close_inn)
    const struct CMUnitTest tests[] = {
        TEST(a_gateway_completes_messages),
        TEST(a_context_completes_messages),
        TEST(a_stored_message_is_never_read_past_its_end),
        TEST(globals_are_read_in_either_size),
        TEST(a_wider_component_comes_in_runs_of_one),
        TEST(views_keep_their_rows),
        TEST(what_was_removed_is_refused),
        TEST(prototypes_are_visited_as_declared),
        TEST(a_context_takes_over_another_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
