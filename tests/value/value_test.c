/* runtime/value, on a struct whose fields lie out of order and around a gap. */
#include "base/error.h"
#include "value/check.h"
#include "value/visit.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

typedef struct list {
    uint32_t count;
    int32_t items[3];
} list;

typedef struct bag {
    list Coins;
    int32_t gap;
    char Label[7];
    unsigned char Open;
} bag;

static const ntl_type int32_type = {"int32", .kind = NTL_KIND_INT32, .size = 4};
static const ntl_type bool_type = {"bool", .kind = NTL_KIND_BOOL, .size = 1, .constrained = true};
static const ntl_type label_type = {"string(6)", .kind = NTL_KIND_STRING, .size = 7, .count = 6,
                                    .constrained = true};
static const ntl_type list_type = {
    "int32[..3]",      .kind = NTL_KIND_LIST, .size = sizeof(list),  .count = 3,
    .items_offset = 4, .constrained = true,   .element = &int32_type};
static const ntl_field bag_fields[] = {
    {"Open", .type = &bool_type, .offset = offsetof(bag, Open), .transient = true},
    {"Label", .type = &label_type, .offset = offsetof(bag, Label)},
    {"Coins", .type = &list_type, .offset = offsetof(bag, Coins)}};
static const bag usual = {{2, {5, 6}}, 0, "bag", 1};
static const ntl_type bag_type = {"Bag",
                                  .kind = NTL_KIND_STRUCT,
                                  .size = sizeof(bag),
                                  .count = 3,
                                  .constrained = true,
                                  .fields = bag_fields,
                                  .defaults = &usual};
static const ntl_schema schema = {.globals = &bag_type};

enum {
    NOTE_BYTES = 100
};

static ntl_visit_step note(void *user, const ntl_subvalue *subvalue)
{
    char *end = strchr(user, '\0');
    size_t room = NOTE_BYTES - strlen(user);
    snprintf(end, room, "%s@%u ", subvalue->field ? subvalue->field->name : "item",
             (unsigned)subvalue->offset);
    return NTL_VISIT_INSIDE;
}

static void types_are_the_same_by_name(void **state)
{
    (void)state;
    ntl_type element = int32_type;
    ntl_type copy = list_type;
    copy.element = &element;
    assert_true(ntl_same_type(&copy, &list_type));
    element.kind = NTL_KIND_STRUCT;
    assert_false(ntl_same_type(&copy, &list_type));
    copy = bag_type;
    assert_true(ntl_same_type(&copy, &bag_type));
    copy.name = "Box";
    assert_false(ntl_same_type(&copy, &bag_type));
}

static void only_what_a_handler_can_read_is_compared(void **state)
{
    (void)state;
    bag other;
    ntl_reset_value(&bag_type, &other);
    other.gap = other.Coins.items[2] = 1;
    other.Label[5] = 'x';
    assert_true(ntl_same_value(NULL, &bag_type, &usual, &other));

    other.Coins.items[1] = other.Open = 0;
    assert_false(ntl_same_value(NULL, &bag_type, &usual, &other));
    char seen[NOTE_BYTES] = "";
    assert_true(ntl_visit_differences(NULL, &bag_type, &usual, &other, note, seen));
    other.Coins.count = 1;
    assert_true(ntl_visit_differences(NULL, &bag_type, &usual, &other, note, seen));
    assert_string_equal(seen, "Open@27 item@8 Open@27 Coins@0 ");
}

static void bytes_lead_to_their_fields(void **state)
{
    (void)state;
    char seen[NOTE_BYTES] = "";
    assert_true(ntl_visit_bytes(&bag_type, 10, 11, note, seen));
    assert_string_equal(seen, "Label@20 Coins@0 item@8 item@12 ");
    assert_ptr_equal(ntl_subvalue_at(&bag_type, 26).field, &bag_fields[1]);
    assert_null(ntl_subvalue_at(&bag_type, offsetof(bag, gap)).type);
    assert_null(ntl_subvalue_at(&list_type, 0).type);
    assert_int_equal(ntl_depth_at_start(&bag_type), 2);

    const uint64_t ranks[] = {ntl_rank_in_world(&schema, 0, 0, &bag_type),
                              ntl_rank_in_world(&schema, 0, 27, &bool_type),
                              ntl_rank_in_world(&schema, 0, 20, &label_type),
                              ntl_rank_in_world(&schema, 0, 0, &list_type),
                              ntl_rank_in_world(&schema, 0, 4, &int32_type)};
    for (size_t i = 1; i < sizeof ranks / sizeof *ranks; i++) {
        assert_true(ranks[i - 1] < ranks[i]);
    }
}

static void items_move_and_leave_zeros_behind(void **state)
{
    (void)state;
    list coins = usual.Coins;
    *(int32_t *)ntl_insert_item(&list_type, &coins, 1) = 7;
    assert_memory_equal(&coins, (&(list){3, {5, 7, 6}}), sizeof coins);
    list original = coins;
    ntl_permute_items(&list_type, &coins, &original, (const uint32_t[]){2, 0, 1});
    ntl_remove_item(&list_type, &coins, 1);
    assert_memory_equal(&coins, (&(list){2, {6, 7}}), sizeof coins);
    coins.count = 1000;
    assert_int_equal(ntl_item_count(&list_type, &coins), 3);
}

static void a_check_names_the_field(void **state)
{
    (void)state;
    char error[NTL_ERROR_BYTES];
    bag spoiled = usual;
    spoiled.Open = 2;
    assert_true(ntl_check_saved_fields(&schema, &bag_type, &spoiled, error));
    assert_false(ntl_check_value(&schema, &bag_type, &spoiled, "", "", error));
    assert_string_equal(error, "Bag.Open does not hold a valid bool");

    ntl_initializer given = {.offset = 20, .size = 7, .value = spoiled.Label};
    assert_true(ntl_check_initialized_fields(&schema, &bag_type, &given, error));
    given.size = 6;
    assert_false(ntl_check_initialized_fields(&schema, &bag_type, &given, error));
    assert_string_equal(error, "an initializer covers only a part of Bag.Label");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(types_are_the_same_by_name),
                                       cmocka_unit_test(only_what_a_handler_can_read_is_compared),
                                       cmocka_unit_test(bytes_lead_to_their_fields),
                                       cmocka_unit_test(items_move_and_leave_zeros_behind),
                                       cmocka_unit_test(a_check_names_the_field)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
