/* Prototypes as data, selectors and clones: from C, through reloads, and short of memory. */
#include "session.h"

#include <stdio.h>

static void probe_with(session *run, const char *expressions)
{
    edit(run, "Costs[3]", expressions);
    restart_without_c(run);
}

static const char *probe(session *run)
{
    send_named(run, run->goblin, "Probe");
    return take_printed(run);
}

static void an_edited_value_is_read_at_once_by_the_same_code(void **state)
{
    session *run = *state;
    probe_with(run, "Ghost.Health.Points, entity:prototype().Health.Points");
    assert_string_equal(probe(run), "50\t100");
    edit(run, "Points = 50", "Points = 60");
    edit(run, "StartingPoints = 100", "StartingPoints = 70");
    assert_int_equal(reload(run).changed_handlers, 0);
    assert_string_equal(probe(run), "60\t70");
}

static void a_component_that_comes_or_goes_changes_the_code_that_names_it(void **state)
{
    session *run = *state;
    probe_with(run, "Knight.Curse ~= nil");
    assert_string_equal(probe(run), "false");
    edit(run, "{ Armor, Health }", "{ Armor, Health, Motion }");
    assert_int_equal(reload(run).changed_handlers, 0);
    edit(run, "{ Armor, Health, Motion }", "{ Armor, Health, Curse }");
    assert_int_equal(reload(run).changed_handlers, 1);
    assert_string_equal(probe(run), "true");
}

static void what_a_library_made_of_prototypes_follows_them(void **state)
{
    session *run = *state;
    append_source(run, ".library Sum { .body { local sum = 0 for p in prototypes(Health) do "
                       "sum = sum + p.Health.Points end return { sum, Ghost.Health } } }");
    probe_with(run, "Sum[1], Sum[2].Points");
    assert_string_equal(probe(run), "250\t50");
    edit(run, "Points = 50", "Points = 5");
    assert_int_equal(reload(run).changed_handlers, 1);
    assert_string_equal(probe(run), "205\t5");
}

static void bases_names_and_order_are_those_of_the_present_text(void **state)
{
    session *run = *state;
    append_source(run, ".library List { .body { return function(...) local text = '' "
                       "for p in prototypes(...) do text = text .. p:name() .. '.' end "
                       "return text end } }");
    probe_with(run, "List(), List(Knight), entity:isa(Knight), each(Knight)(), prototype('Ghost')");
    assert_string_equal(probe(run), "Goblin.Ghost.Knight.Entity.\t\tfalse\tnil\tGhost");
    edit(run, ".entity Goblin {", ".entity Squire : Knight; .entity Goblin : Squire {");
    edit(run, ".entity Ghost", ".entity Spirit .was Ghost");
    reload(run);
    assert_string_equal(probe(run), "Squire.Goblin.Spirit.Knight.Entity.\tSquire.Goblin.\ttrue\t"
                                    "entity(Goblin)\tSpirit");
    edit(run, ".entity Squire : Knight; .entity Goblin : Squire {", ".entity Goblin {");
    edit(run, "'Ghost'", "'Squire (removed)'");
    reload(run);
    assert_string_equal(probe(run), "Goblin.Spirit.Knight.Entity.\t\tfalse\tnil\tnil");
}

static void reflection_tells_the_same(void **state)
{
    session *run = *state;
    append_source(run, ".entity Lich .was Wight : Ghost, Knight { .flags Friend; }");
    reload(run);
    const ntl_schema *schema = ntl_gateway_schema(run->gateway);
    ntl_id lich = ntl_find_prototype(schema, "Wight");
    assert_string_equal(ntl_name_of(schema, lich), "Lich");
    assert_int_equal(ntl_find_prototype(schema, "Health"), 0);
    assert_int_equal(ntl_find_prototype(schema, NULL), 0);
    assert_int_equal(ntl_base_of(schema, lich, 0), Rules_Ghost_id);
    assert_int_equal(ntl_base_of(schema, lich, 1), Rules_Knight_id);
    assert_int_equal(ntl_base_of(schema, lich, 3), 0);
    assert_int_equal(ntl_base_of(schema, Rules_Health_id, 0), 0);
    assert_true(ntl_isa(schema, lich, Rules_Knight_id) && ntl_isa(schema, lich, lich));
    assert_false(ntl_isa(schema, Rules_Knight_id, lich) || ntl_isa(schema, lich, 0));
    assert_false(ntl_isa(schema, Rules_Health_id, Rules_Health_id));
    const Rules_Health *health = ntl_prototype_value(schema, lich, Rules_Health_id);
    assert_int_equal(health->Points, 50);
    assert_null(ntl_prototype_value(schema, lich, Rules_Motion_id));

    const ntl_selector armored[] = {{.id = Rules_Armor_id},
                                    {.without = true, .families = Rules_Family_Enemy}};
    assert_int_equal(ntl_next_prototype(schema, 0, armored, 2), Rules_Knight_id);
    assert_int_equal(ntl_next_prototype(schema, Rules_Knight_id, armored, 2), lich);
    assert_int_equal(ntl_next_prototype(schema, lich, armored, 2), 0);
    assert_int_equal(ntl_next_prototype(schema, Rules_Health_id, NULL, 0), 0);
}

/* There are 2^60 paths from the last to the first. */
static void bases_that_share_ancestors_are_searched_once(void **state)
{
    session *run = *state;
    append_source(run, ".entity A0; .entity B0;");
    for (int i = 0; i < 60; i++) {
        append_source(run,
                      arena_format(run->arena, ".entity A%d : A%d, B%d; .entity B%d : B%d, A%d;",
                                   i + 1, i, i, i + 1, i, i));
    }
    probe_with(run, "A60:isa(Goblin), A60:isa(B0), A60:isa(B59), A59:isa(B59)");
    assert_string_equal(probe(run), "false\ttrue\ttrue\tfalse");
}

static void select_in_c(ntl_context *context, void *data)
{
    (void)data;
    ntl_query query;
    ntl_selector selectors[NTL_MAX_SELECTORS + 1] = {
        {Rules_Curse_id, .without = true}, {.id = Rules_Knight_id}, {.id = Rules_Health_id}};
    assert_ok(ntl_query_select(&query, context, selectors, 3));
    assert_true(ntl_query_next_run(&query));
    assert_int_equal(query.count, 2);
    assert_int_equal(((Rules_Health *)query.columns[0])[1].Points, 8);
    assert_false(ntl_query_next_run(&query));

    assert_int_equal(ntl_query_select(&query, context, selectors, COUNT_OF(selectors)),
                     NTL_INVALID);
    assert_int_equal(ntl_query_select(&query, context, NULL, 1), NTL_INVALID);
    selectors[0].families = 1;
    assert_int_equal(ntl_query_select(&query, context, selectors, 1), NTL_INVALID);
    selectors[0] = (ntl_selector){.id = Rules_Damage_id};
    assert_int_equal(ntl_query_select(&query, context, selectors, 1), NTL_INVALID);
    assert_string_equal(ntl_context_error(context), "selector 0 names no component or prototype");
    assert_int_equal(ntl_query_next(&query), 0);
}

static void a_query_in_c_has_columns_for_its_components(void **state)
{
    session *run = *state;
    ntl_spawn(run->gateway, Rules_Knight_id);
    ntl_spawn_with(run->gateway, Rules_Knight_id, &NTL_FIELD(Rules_Health, Points, 8), 1);
    Rules_add_Curse(run->gateway, ntl_spawn(run->gateway, Rules_Knight_id), NULL);
    assert_ok(ntl_call(run->gateway, select_in_c, NULL));
}

static void name_it(ntl_context *context, void *data)
{
    ntl_attribute title = {"title", NTL_ATTRIBUTE_STRING, .as.string = "king"};
    assert_ok(ntl_context_set_attribute(context, *(ntl_entity *)data, &title));
}

static void the_host_clones_and_its_log_plays(void **state)
{
    session *run = *state;
    probe_with(run, "entity:attribute('title'), entity.Health.Points");
    const char *log = "clones.ntlreplay";
    assert_ok(ntl_record(run->gateway, log));
    ntl_entity ghost = spawn_named(run, "Ghost");
    ntl_entity pet = child_of(run, ghost, "Pet");
    assert_ok(ntl_call(run->gateway, name_it, &pet));
    set_value_at(run, pet, "Health.Points", 3);
    ntl_initializer points = {id_of(run, "Health"), 0, sizeof(int32_t), &(int32_t){9}};
    ntl_entity copy = ntl_clone(run->gateway, ghost, &points, 1);
    assert_int_equal(value_at(run, copy, "Health.Points"), 9);
    send_named(run, child_of(run, copy, "Pet"), "Probe");
    assert_string_equal(take_printed(run), "king\t3");

    ntl_entity knight = spawn_named(run, "Knight");
    ntl_destroy(run->gateway, knight);
    assert_int_not_equal(ntl_clone(run->gateway, knight, NULL, 0), 0);
    assert_ok(ntl_record_stop(run->gateway));
    assert_logged(run, NTL_LOG_WARNING, "cannot clone an entity that is gone");
    restart(run);
    assert_ok(ntl_replay(run->gateway, log, NULL));
    assert_logged(run, NTL_LOG_WARNING, "cannot clone an entity that is gone");
    assert_non_null(strstr(take_printed(run), "king\t3"));
    assert_int_equal(remove(log), 0);
}

static void the_host_sets_only_whole_fields(void **state)
{
    session *run = *state;
    ntl_initializer price = {Rules_Motion_id, offsetof(Rules_Motion, Prices), sizeof(int32_t),
                             &(int32_t){1}};
    assert_int_equal(ntl_clone(run->gateway, run->goblin, &price, 1), 0);
    assert_logged(run, NTL_LOG_ERROR, "only a part of a field");
    assert_int_equal(ntl_clone(run->gateway, run->goblin, NULL, 1), 0);
    assert_logged(run, NTL_LOG_ERROR, "ntl_clone");
}

static size_t count_entities(ntl_context *context)
{
    ntl_query query;
    size_t count = 0;
    for (ntl_query_begin(&query, context, NULL, 0); ntl_query_next(&query);) {
        count++;
    }
    return count;
}

static void clone_with_little_memory(ntl_context *context, void *data)
{
    session *run = data;
    ntl_entity ghost = ntl_context_spawn(context, Rules_Ghost_id, NULL, 0);
    ntl_entity pet = ntl_context_child(context, ghost, "Pet");
    name_it(context, &pet);
    ntl_initializer armor = {.component = Rules_Armor_id};
    size_t before = count_entities(context);
    size_t failures = 0;
    for (;; failures++) {
        ledger_refuse(&run->accounts, failures / 4, SIZE_MAX / 2);
        ntl_entity copy = ntl_context_clone(context, ghost, &armor, 1);
        ledger_refuse(&run->accounts, 0, 0);
        assert_int_equal(count_entities(context), before + (copy ? 2 : 0));
        if (copy) {
            break;
        }
        assert_int_in_range(failures, 0, 100);
    }
    assert_int_in_range(failures, 2, 100);
}

static void a_clone_without_memory_leaves_nothing(void **state)
{
    session *run = *state;
    assert_ok(ntl_call(run->gateway, clone_with_little_memory, run));
}

static void a_warm_world_clones_without_new_memory(void **state)
{
    session *run = *state;
    ntl_entity knight = ntl_spawn(run->gateway, Rules_Knight_id);
    ntl_attach(run->gateway, ntl_spawn(run->gateway, Rules_Knight_id), knight, NULL);
    size_t requests = 0;
    for (int i = 0; i < 200; i++) {
        requests = i == 100 ? run->accounts.requests : requests;
        ntl_destroy(run->gateway, ntl_clone(run->gateway, knight, NULL, 0));
    }
    assert_int_equal(run->accounts.requests, requests);
}

int test_prototypes(void)
{
    const struct CMUnitTest tests[] = {
        THREADED(an_edited_value_is_read_at_once_by_the_same_code),
        THREADED(a_component_that_comes_or_goes_changes_the_code_that_names_it),
        THREADED(what_a_library_made_of_prototypes_follows_them),
        THREADED(bases_names_and_order_are_those_of_the_present_text),
        THREADED(reflection_tells_the_same),
        THREADED(bases_that_share_ancestors_are_searched_once),
        INLINE(a_query_in_c_has_columns_for_its_components),
        INLINE(the_host_clones_and_its_log_plays),
        THREADED(the_host_sets_only_whole_fields),
        INLINE(a_clone_without_memory_leaves_nothing),
        INLINE(a_warm_world_clones_without_new_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
