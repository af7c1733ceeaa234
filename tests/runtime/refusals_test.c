/* Bad input is refused with a reason, and changes nothing. */
#include "scene.h"

#include "broken.h"

#include <ntl/generated.h>

#include <math.h>

#define assert_refused(stage, call, reason)          \
    do {                                             \
        assert_int_equal(call, NTL_INVALID);         \
        assert_logged(stage, NTL_LOG_ERROR, reason); \
    } while (0)

/* For the calls that return a handle, a timer or a world. */
#define assert_none(stage, call, reason)             \
    do {                                             \
        assert_false(call);                          \
        assert_logged(stage, NTL_LOG_ERROR, reason); \
    } while (0)

static void ids_must_be_of_the_right_kind(void **state)
{
    scene *stage = *state;
    ntl_gateway *gateway = stage->gateway;
    ntl_entity solo = spawn_solo(stage, 1);
    watch(stage, trace);
    ntl_id past_messages = NTL_FIRST_MESSAGE + Lab_schema.message_count;
    assert_none(stage, ntl_spawn(gateway, Lab_First_id), "ntl_spawn: First is not a prototype");
    assert_none(stage, ntl_spawn(gateway, 0), "lab has no prototype with the id 0");
    assert_refused(stage, ntl_remove(gateway, solo, Lab_Poke_id), "Poke is not a component");
    assert_refused(stage, ntl_read(gateway, solo, Lab_Solo_id, &solo, 4), "not a component");
    assert_refused(stage, ntl_send(gateway, solo, Lab_First_id, NULL, 4), "First is not a message");
    assert_refused(stage, ntl_post(gateway, solo, past_messages, NULL, 4), "has no message");
    assert_refused(stage, ntl_broadcast(gateway, 0, NTL_MESSAGE_TICK, NULL, 4), "built-in");
    assert_none(stage, ntl_delay(gateway, solo, NTL_MESSAGE_DESTROYED, NULL, 1, 0), "built-in");
    assert_refused(stage, ntl_set_global(gateway, Lab_schema.globals->count, &solo, 4), "no such");
    assert_trail(stage, "");
}

static void sizes_must_match(void **state)
{
    scene *stage = *state;
    ntl_gateway *gateway = stage->gateway;
    ntl_entity solo = spawn_solo(stage, 1);
    uint64_t bytes[8] = {0};
    assert_refused(stage, ntl_send(gateway, solo, Lab_Poke_id, bytes, 4), "has 16 bytes, not 4");
    assert_refused(stage, ntl_read(gateway, solo, Lab_First_id, bytes, 8), "has 4 bytes, not 8");
    assert_refused(stage, ntl_read_globals(gateway, bytes, 1), "bytes, not 1");
    assert_refused(stage, ntl_set_global(gateway, 0, bytes, 8), "has 4 bytes, not 8");
}

static void initializers_must_lie_within_their_component(void **state)
{
    scene *stage = *state;
    ntl_entity solo = spawn_solo(stage, 1);
    const uint64_t zero = 0;
    const struct {
        ntl_initializer value;
        const char *reason;
    } cases[] = {
        {{Lab_Poke_id, 0, 0, NULL}, "Poke is not a component"},
        {{Lab_First_id, 0, 8, &zero}, "past the end of First"},
        {{Lab_First_id, UINT32_MAX, 4, &zero}, "past the end of First"},
        {{Lab_First_id, 0, 4, NULL}, "a size but no value"},
        {{Lab_Record_id, offsetof(Lab_Record, Text), 2, &zero}, "only a part of Record.Text"},
        {NTL_FIELD(Lab_Record, Temper, 4), "cannot store 4 in Record.Temper"},
        {NTL_FIELD(Lab_Record, Home.Temper, 4), "cannot store 4 in Cell.Temper"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        ntl_initializer values[] = {NTL_FIELD(Lab_First, Value, 2), cases[i].value};
        assert_none(stage, ntl_spawn_with(stage->gateway, Lab_Solo_id, values, 2), cases[i].reason);
        assert_refused(stage, ntl_add(stage->gateway, solo, values, 2), cases[i].reason);
        assert_refused(stage, ntl_set(stage->gateway, solo, values, 2), cases[i].reason);
    }
    assert_refused(stage, ntl_add(stage->gateway, solo, NULL, 1), "the initializers are NULL");
    assert_int_equal(value_of(stage, solo), 1);
    assert_int_equal(counters_of(stage).entities, 1);
}

static void a_message_must_hold_values_of_its_types(void **state)
{
    scene *stage = *state;
    ntl_entity abacus = ntl_spawn(stage->gateway, Lab_Abacus_id);
    struct {
        Lab_Rich message;
        const char *reason;
    } cases[] = {
        {{.Flag = true}, "Rich.Flag"},
        {{.Text = "1234567"}, "Rich.Text"},
        {{.Text = "caf\xE9"}, "Rich.Text"},
        {{.Text = "\xC0\x80"}, "Rich.Text"},
        {{.Text = "\xED\xA0\x80"}, "Rich.Text"},
        {{.Text = "\xC3("}, "Rich.Text"},
        {{.Temper = 1}, "cannot store 1 in Rich.Temper"},
        {{.Kind = Lab_First_id}, "Rich.Kind"},
        {{.Cells = {.count = 3}}, "cannot store 3 items in Rich.Cells"},
        {{.Cells = {2, {{0}, {.Temper = -1}}}}, "Cell.Temper"},
    };
    memset(&cases[0].message.Flag, 2, 1);
    cases[1].message.Text[7] = '8';
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_refused(stage, Lab_send_Rich(stage->gateway, abacus, &cases[i].message),
                       cases[i].reason);
    }
    /* What lies past a list's end is no part of its value. */
    Lab_Rich sound = {true,
                      Lab_Mood_Angry,
                      "\xF0\x9F\x90\x87\xE2\x82\xAC",
                      Lab_Solo_id,
                      {1, {{0}, {.Temper = -1}}}};
    assert_ok(Lab_send_Rich(stage->gateway, abacus, &sound));
    assert_int_equal(total_of(stage, abacus), 1);
}

static void a_global_must_hold_a_value_of_its_type(void **state)
{
    scene *stage = *state;
    ntl_gateway *gateway = stage->gateway;
    const Lab_Mood moods[] = {0, 0, 0, 0, 1};
    assert_refused(stage, Lab_set_global_Title(gateway, "12345678"), "8 bytes in globals.Title");
    assert_refused(stage, Lab_set_global_Title(gateway, "\xFF"), "not UTF-8");
    assert_refused(stage, ntl_set_global(gateway, 1, "a\0b", 3), "a zero byte in globals.Title");
    assert_refused(stage, Lab_set_global_Moods(gateway, moods, 4), "globals.Moods");
    assert_refused(stage, Lab_set_global_Moods(gateway, moods + 3, 2), "not a member of Mood");
    assert_refused(stage, Lab_set_global_Home(gateway, &(Lab_Cell){.Temper = 9}), "Cell.Temper");
    assert_refused(stage, Lab_set_global_Home(gateway, NULL), "NULL");
    Lab_globals globals;
    assert_ok(ntl_read_globals(gateway, &globals, sizeof globals));
    assert_memory_equal(&globals, &Lab_globals_default, sizeof globals);
}

static void a_childs_name_must_fit(void **state)
{
    scene *stage = *state;
    ntl_entity child = spawn_solo(stage, 1);
    ntl_entity parent = spawn_solo(stage, 2);
    char name[257] = {0};
    memset(name, 'n', 256);
    assert_refused(stage, ntl_attach(stage->gateway, child, parent, name), "255 bytes, not 256");
    assert_ok(ntl_attach(stage->gateway, child, parent, name + 1));
}

static void time_must_be_finite_and_never_run_backwards(void **state)
{
    scene *stage = *state;
    ntl_entity solo = spawn_solo(stage, 1);
    const double seconds[] = {-0.5, NAN, INFINITY};
    const char *const reasons[] = {"seconds, not -0.5", "seconds, not nan", "seconds, not inf"};
    for (size_t i = 0; i < COUNT(seconds); i++) {
        assert_refused(stage, ntl_tick(stage->gateway, seconds[i]), reasons[i]);
        assert_none(stage, Lab_delay_Poke(stage->gateway, solo, NULL, seconds[i]), reasons[i]);
    }
    assert_int_equal(counters_of(stage).ticks + counters_of(stage).timers, 0);
}

static void do_nothing(ntl_context *context, void *data)
{
    (void)context;
    (void)data;
}

static void null_pointers_are_refused(void **state)
{
    scene *stage = *state;
    ntl_gateway *gateway = stage->gateway;
    ntl_entity solo = spawn_solo(stage, 1);
    assert_refused(stage, Lab_read_First(gateway, solo, NULL), "NULL");
    assert_string_equal(ntl_gateway_error(gateway), "the result is NULL");
    assert_refused(stage, ntl_read_prototype(gateway, solo, NULL), "NULL");
    assert_refused(stage, ntl_read_counters(gateway, NULL), "NULL");
    assert_refused(stage, ntl_list_entities(gateway, NULL, 1, &(size_t){0}), "NULL");
    assert_refused(stage, ntl_call(gateway, NULL, NULL), "NULL");
    assert_refused(stage, ntl_run(gateway, do_nothing, NULL, 1), "NULL");
    assert_false(ntl_poll(gateway, NULL));

    /* So a game that missed a failed ntl_world_create still does not crash. */
    assert_null(ntl_world_gateway(NULL));
    assert_null(ntl_world_schema(NULL));
    assert_null(ntl_gateway_open(NULL));
    assert_null(ntl_latest_frame(NULL));
    assert_false(ntl_spawn(NULL, Lab_Solo_id) || ntl_alive(NULL, solo));
    assert_false(ntl_poll(NULL, &(ntl_event){0}));
    assert_int_equal(Lab_send_Poke(NULL, solo, NULL), NTL_INVALID);
    assert_int_equal(ntl_tick(NULL, 0), NTL_INVALID);
    assert_int_equal(ntl_flush(NULL), NTL_INVALID);
    ntl_world_destroy(NULL);
}

static bool blames(const ntl_context *context, const char *reason)
{
    return strstr(ntl_context_error(context), reason) != NULL;
}

static void misuse_the_context(ntl_context *context, void *data)
{
    ntl_entity solo = ((scene *)data)->cast[0];
    Lab_Rich unsound = {.Temper = 1};
    ntl_initializer temper = NTL_FIELD(Lab_Record, Temper, 4);
    bool added = true;
    REQUIRE(!ntl_context_spawn(context, Lab_First_id, NULL, 0) && blames(context, "a prototype"));
    REQUIRE(!ntl_context_spawn(context, Lab_Solo_id, &temper, 1) && blames(context, "Temper"));
    REQUIRE(!ntl_context_get(context, solo, Lab_Poke_id) && blames(context, "a component"));
    REQUIRE(ntl_context_add(context, solo, &temper, 1, &added) == NTL_INVALID && !added);
    REQUIRE(ntl_context_remove(context, solo, 0) == NTL_INVALID);
    REQUIRE(ntl_context_send(context, solo, Lab_Poke_id, NULL, 1) == NTL_INVALID);
    REQUIRE(ntl_context_send(context, solo, NTL_MESSAGE_TICK, NULL, 4) == NTL_INVALID);
    REQUIRE(Lab_context_send_Rich(context, solo, &unsound) == NTL_INVALID);
    REQUIRE(Lab_context_broadcast_Rich(context, 0, &unsound) == NTL_INVALID);
    REQUIRE(Lab_context_emit_Rich(context, &unsound) == NTL_INVALID);
    REQUIRE(!Lab_context_post_Rich(context, solo, &unsound));
    REQUIRE(!Lab_context_delay_Rich(context, solo, &unsound, 0) && blames(context, "Rich.Temper"));
    REQUIRE(!Lab_context_delay_Poke(context, solo, NULL, -1) && blames(context, "seconds"));

    ntl_query query;
    ntl_id components[NTL_MAX_QUERY_COMPONENTS + 1];
    for (size_t i = 0; i < COUNT(components); i++) {
        components[i] = Lab_First_id;
    }
    REQUIRE(ntl_query_begin(&query, context, components, COUNT(components)) == NTL_INVALID);
    REQUIRE(!ntl_query_next(&query));
    REQUIRE(ntl_query_begin(&query, context, (ntl_id[]){Lab_Solo_id}, 1) == NTL_INVALID);
    REQUIRE(!ntl_query_next_run(&query));
    REQUIRE(ntl_query_begin(&query, context, components, NTL_MAX_QUERY_COMPONENTS) == NTL_OK);
    REQUIRE(ntl_query_next(&query) == solo);
}

static void the_context_refuses_without_logging(void **state)
{
    scene *stage = *state;
    stage->cast[0] = spawn_solo(stage, 1);
    watch(stage, trace);
    on_worker(stage, misuse_the_context);
    assert_trail(stage, "");
    assert_false(ntl_poll(stage->gateway, &(ntl_event){0}));
    assert_int_equal(counters_of(stage).timers, 0);
}

/* A game that was built against an earlier release hands in structs of these sizes. */
#if UINTPTR_MAX == UINT64_MAX
_Static_assert(sizeof(ntl_world_desc) == 304, "new fields must come out of the reserved ones");
_Static_assert(sizeof(ntl_event) == 64 && sizeof(ntl_counters) == 128, "likewise");
#endif

static void a_descriptor_is_checked(void **state)
{
    scene *stage = *state;
    ntl_world_desc desc = stage->desc;
    desc.schema = NULL;
    assert_none(stage, ntl_world_create(&desc), "names no schema");
    desc = stage->desc;
    desc.threading = (ntl_threading)2;
    assert_none(stage, ntl_world_create(&desc), "threading must be");
    desc = stage->desc;
    desc.reserved[COUNT(desc.reserved) - 1] = 1;
    assert_none(stage, ntl_world_create(&desc), "a reserved field");
    desc = stage->desc;
    desc.limits.reserved[0] = 1;
    assert_none(stage, ntl_world_create(&desc), "a reserved field");
    desc = stage->desc;
    desc.limits.lua_bytes = 100;
    assert_none(stage, ntl_world_create(&desc), "limits.lua_bytes is too small");
    assert_null(ntl_world_create(NULL));
}

static void a_schema_from_another_release_is_refused(void **state)
{
    scene *stage = *state;
    ntl_world_desc desc = stage->desc;
    desc.schema = &(ntl_schema){.abi_version = NTL_ABI_VERSION + 1};
    assert_none(stage, ntl_world_create(&desc), "generated for ABI version");
}

static void a_library_that_fails_leaves_no_world(void **state)
{
    scene *stage = *state;
    ntl_world_desc desc = stage->desc;
    desc.schema = &Broken_schema;
    assert_null(ntl_world_create(&desc));
    const journal_entry *entry = take_entry(stage, NTL_LOG_FAULT, "the fuse has blown");
    REQUIRE(entry);
    assert_int_equal(entry->line, line_of("broken.ntl", "error("));
}

int test_refusals(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(ids_must_be_of_the_right_kind),
        BOTH_WAYS(sizes_must_match),
        BOTH_WAYS(initializers_must_lie_within_their_component),
        BOTH_WAYS(a_message_must_hold_values_of_its_types),
        BOTH_WAYS(a_global_must_hold_a_value_of_its_type),
        BOTH_WAYS(a_childs_name_must_fit),
        BOTH_WAYS(time_must_be_finite_and_never_run_backwards),
        BOTH_WAYS(null_pointers_are_refused),
        BOTH_WAYS(the_context_refuses_without_logging),
        THREADED(a_descriptor_is_checked),
        THREADED(a_schema_from_another_release_is_refused),
        BOTH_WAYS(a_library_that_fails_leaves_no_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
