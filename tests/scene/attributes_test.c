/* Attributes from C. tests/language/attributes.ntl reads them from Lua. */
#include "stage.h"
#include "support/require.h"

#include <stdio.h>

static ntl_attribute integer(const char *name, int64_t value)
{
    return (ntl_attribute){name, NTL_ATTRIBUTE_INTEGER, {.integer = value}};
}

static ntl_attribute string(const char *name, const char *value)
{
    return (ntl_attribute){name, NTL_ATTRIBUTE_STRING, {.string = value}};
}

static void print_names(ntl_context *context, void *entity)
{
    const ntl_attribute *own;
    for (size_t i = 0; (own = ntl_context_attribute_at(context, *(ntl_entity *)entity, i)); i++) {
        ntl_context_print(context, own->name, strlen(own->name));
    }
}

static void they_are_set_replaced_removed_and_listed_by_name(void **state)
{
    stage *on = *state;
    ntl_entity entity = ntl_spawn(on->gateway, Camp_Goblin_id);
    static const char *const names[] = {"b", "\xC3\xA9", "ab", "Z", "a", "abc"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_int_equal(set_attribute(on, entity, integer(names[i], (int64_t)i)), NTL_OK);
    }
    assert_int_equal(set_attribute(on, entity, string("ab", "text")), NTL_OK);
    assert_int_equal(set_attribute(on, entity, (ntl_attribute){.name = "b"}), NTL_OK);
    assert_int_equal(set_attribute(on, entity, (ntl_attribute){.name = "absent"}), NTL_OK);
    Camp_add_Sprite(on->gateway, entity, NULL);

    ntl_call(on->gateway, print_names, &entity);
    expect_printed(on, "Z\na\nab\nabc\n\xC3\xA9\n");
    assert_string_equal(attribute_of(on, entity, "ab").as.string, "text");
    assert_int_equal(attribute_of(on, entity, "abc").as.integer, 5);
    assert_int_equal(attribute_of(on, entity, "b").kind, NTL_ATTRIBUTE_NONE);
    assert_int_equal(attribute_of(on, entity, NULL).kind, NTL_ATTRIBUTE_NONE);
}

static void a_bad_one_changes_nothing(void **state)
{
    stage *on = *state;
    ntl_entity entity = ntl_spawn(on->gateway, Camp_Entity_id);
    char text[NTL_MAX_ATTRIBUTE_STRING_BYTES + 2] = "";
    memset(text, 'x', sizeof text - 1);
    const char *end = text + sizeof text - 1;
    const ntl_attribute bad[] = {
        integer(NULL, 1),   integer("", 1),
        integer("\xFF", 1), integer(end - NTL_MAX_ATTRIBUTE_NAME_BYTES - 1, 1),
        string("a", NULL),  string("a", "\xC3"),
        string("a", text),  {"a", (ntl_attribute_kind)5, {0}}};
    assert_int_equal(set_attribute(on, entity, integer("a", 7)), NTL_OK);
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_int_equal(set_attribute(on, entity, bad[i]), NTL_INVALID);
    }
    assert_int_equal(attribute_of(on, entity, "a").as.integer, 7);
    assert_int_equal(
        set_attribute(on, entity, string(end - NTL_MAX_ATTRIBUTE_NAME_BYTES, text + 1)), NTL_OK);

    for (int i = 2; i <= NTL_MAX_ATTRIBUTES; i++) {
        snprintf(text, sizeof text, "%d", i);
        assert_int_equal(set_attribute(on, entity, integer(text, i)),
                         i < NTL_MAX_ATTRIBUTES ? NTL_OK : NTL_LIMIT);
    }
    assert_int_equal(set_attribute(on, entity, integer("a", 8)), NTL_OK);
    ntl_destroy(on->gateway, entity);
    assert_int_equal(set_attribute(on, entity, integer("a", 9)), NTL_GONE);
}

static void churn(ntl_context *context, void *data)
{
    (void)data;
    ntl_entity entity = ntl_context_spawn(context, Camp_Entity_id, NULL, 0);
    REQUIRE(!ntl_context_attribute_at(context, entity, 0));
    ntl_attribute title = string("Title", "first");
    REQUIRE(ntl_context_set_attribute(context, entity, &title) == NTL_OK);
    const ntl_attribute *first = ntl_context_attribute(context, entity, "Title");
    title.as.string = "later";
    for (int i = 0; i < 3; i++) {
        REQUIRE(ntl_context_set_attribute(context, entity, &title) == NTL_OK);
    }
    ntl_context_destroy(context, entity);
    REQUIRE(strcmp(first->as.string, "first") == 0);
    REQUIRE(strcmp(ntl_context_attribute(context, entity, "Title")->as.string, "later") == 0);
}

static void old_values_outlast_the_call_and_are_then_freed(void **state)
{
    stage *on = *state;
    ntl_call(on->gateway, churn, NULL);
    size_t warm = on->accounts.bytes;
    for (int i = 0; i < 100; i++) {
        ntl_call(on->gateway, churn, NULL);
    }
    assert_int_equal(on->accounts.bytes, warm);
}

static void running_out_of_memory_keeps_the_old_value(void **state)
{
    stage *on = *state;
    ntl_entity entity = ntl_spawn(on->gateway, Camp_Entity_id);
    ntl_flush(on->gateway);
    for (int64_t value = 1; value <= 2; value++) {
        size_t failures = 0;
        for (ntl_status status = NTL_NO_MEMORY; status != NTL_OK; failures += status != NTL_OK) {
            assert_int_equal(status, NTL_NO_MEMORY);
            assert_int_equal(attribute_of(on, entity, "a").as.integer, value - 1);
            ledger_refuse(&on->accounts, failures > 0, SIZE_MAX);
            status = set_attribute(on, entity, integer("a", value));
            ledger_refuse(&on->accounts, 0, 0);
        }
        assert_true(failures > 0);
        assert_int_equal(attribute_of(on, entity, "a").as.integer, value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(they_are_set_replaced_removed_and_listed_by_name),
        STAGED(a_bad_one_changes_nothing),
        STAGED(old_values_outlast_the_call_and_are_then_freed),
        STAGED(running_out_of_memory_keeps_the_old_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
