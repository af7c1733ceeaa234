/* What another language has to go on: names, types and offsets. */
#include "scene.h"

static void declarations_are_found_by_name(void **state)
{
    (void)state;
    const struct {
        const char *name;
        ntl_id id;
    } known[] = {{"Record", Lab_Record_id},  {"Poke", Lab_Poke_id},
                 {"Tick", NTL_MESSAGE_TICK}, {"Trio", Lab_Trio_id},
                 {"Pairs", Lab_Pairs_id},    {"Loaded", NTL_MESSAGE_LOADED}};
    for (size_t i = 0; i < COUNT(known); i++) {
        assert_int_equal(ntl_find_id(&Lab_schema, known[i].name), known[i].id);
        assert_string_equal(ntl_name_of(&Lab_schema, known[i].id), known[i].name);
    }
    assert_int_equal(ntl_find_id(&Lab_schema, "record"), 0);
    assert_int_equal(ntl_find_id(&Lab_schema, "Mood"), 0);
    assert_int_equal(ntl_find_id(&Lab_schema, NULL), 0);
    assert_null(ntl_name_of(&Lab_schema, 0));
    assert_null(ntl_name_of(&Lab_schema, NTL_FIRST_COMPONENT + Lab_schema.component_count));
    assert_null(ntl_type_of(&Lab_schema, Lab_Trio_id));
    assert_string_equal(Lab_schema.assembly, "lab");
}

static const ntl_field *field_of(ntl_id id, const char *name)
{
    const ntl_field *field = ntl_find_field(ntl_type_of(&Lab_schema, id), name);
    REQUIRE(field);
    return field;
}

#define assert_field(owner, name, expected_kind)                           \
    do {                                                                   \
        const ntl_field *field = field_of(owner##_id, #name);              \
        assert_int_equal(field->type->kind, expected_kind);                \
        assert_int_equal(field->offset, offsetof(owner, name));            \
        assert_int_equal(field->type->size, sizeof(owner##_default.name)); \
    } while (0)

static void fields_match_the_generated_structs(void **state)
{
    (void)state;
    const ntl_type *record = ntl_type_of(&Lab_schema, Lab_Record_id);
    assert_int_equal(record->size, sizeof(Lab_Record));
    assert_int_equal(record->count, 7);
    assert_memory_equal(record->defaults, &Lab_Record_default, sizeof(Lab_Record));
    assert_field(Lab_Record, Flag, NTL_KIND_BOOL);
    assert_field(Lab_Record, Temper, NTL_KIND_ENUM);
    assert_field(Lab_Record, Text, NTL_KIND_STRING);
    assert_field(Lab_Record, Cells, NTL_KIND_LIST);
    assert_field(Lab_Record, Home, NTL_KIND_STRUCT);
    assert_field(Lab_Record, Place, NTL_KIND_VEC2);
    assert_field(Lab_Record, Count, NTL_KIND_INT32);
    assert_field(Lab_Poke, Other, NTL_KIND_ENTITY);
    assert_field(Lab_Rich, Kind, NTL_KIND_PROTOTYPE);
    assert_field(Lab_Bulk, Bytes, NTL_KIND_ARRAY);

    const ntl_type *cells = field_of(Lab_Record_id, "Cells")->type;
    assert_string_equal(cells->name, "Cell[..2]");
    assert_int_equal(cells->count, 2);
    assert_int_equal(cells->items_offset,
                     offsetof(Lab_Record, Cells.items) - offsetof(Lab_Record, Cells));
    assert_non_null(ntl_find_field(cells->element, "X"));
    assert_null(ntl_find_field(cells, "X"));
    assert_null(ntl_find_field(record, "X"));
    assert_null(ntl_find_field(record, NULL));
    assert_null(ntl_find_field(NULL, "X"));

    const ntl_field *count = field_of(Lab_Record_id, "Count");
    assert_true(count->transient);
    assert_string_equal(count->former_names[0], "Tally");
    assert_null(count->former_names[1]);
}

static void enums_families_constants_and_prototypes_are_described(void **state)
{
    (void)state;
    const ntl_type *mood = field_of(Lab_Record_id, "Temper")->type;
    assert_string_equal(ntl_member_name(mood, 5), "Angry");
    assert_string_equal(Lab_name_of_Mood(Lab_Mood_Calm), "Calm");
    assert_null(ntl_member_name(mood, 1));
    assert_null(ntl_member_name(Lab_schema.globals, 0));

    assert_int_equal(Lab_schema.family_count, 3);
    assert_string_equal(Lab_schema.families[2], "Green");
    assert_int_equal(Lab_Family_Green, 1 << 2);
    assert_string_equal(Lab_schema.constants[0].name, "Answer");
    assert_int_equal(*(const int32_t *)Lab_schema.constants[0].value, 42);
    assert_int_equal(Lab_Answer, 42);

    const ntl_prototype *nest = &Lab_schema.prototypes[Lab_Nest_id - NTL_FIRST_PROTOTYPE];
    assert_int_equal(nest->part_count, 1);
    assert_int_equal(((const Lab_First *)nest->parts[0].value)->Value, 10);
    assert_int_equal(nest->child_count, 2);
    assert_string_equal(nest->children[1].name, "Right");
    assert_int_equal(nest->children[1].prototype, Lab_Solo_id);
}

static void names_are_enough_to_drive_a_world(void **state)
{
    scene *stage = *state;
    const ntl_schema *schema = ntl_world_schema(stage->world);
    ntl_id counter = ntl_find_id(schema, "Counter");
    ntl_id message = ntl_find_id(schema, "Poke");
    const ntl_field *total = field_of(counter, "Total");
    const ntl_type *type = ntl_type_of(schema, message);

    int64_t number = 40;
    ntl_initializer value = {counter, total->offset, total->type->size, &number};
    ntl_entity entity = ntl_spawn_with(stage->gateway, ntl_find_id(schema, "Blank"), &value, 1);
    unsigned char bytes[64];
    memcpy(bytes, type->defaults, type->size);
    memcpy(bytes + field_of(message, "Amount")->offset, &(int32_t){2}, sizeof(int32_t));
    assert_ok(ntl_send(stage->gateway, entity, message, bytes, type->size));
    assert_ok(ntl_read(stage->gateway, entity, counter, bytes, ntl_type_of(schema, counter)->size));
    memcpy(&number, bytes + total->offset, sizeof number);
    assert_int_equal(number, 42);
}

static void every_status_has_a_text(void **state)
{
    (void)state;
    assert_string_equal(ntl_status_text(NTL_GONE), "the entity is gone");
    assert_string_equal(ntl_status_text((ntl_status)(NTL_DIVERGED + 1)), "unknown status");
    for (int status = NTL_OK; status <= NTL_DIVERGED; status++) {
        assert_string_not_equal(ntl_status_text((ntl_status)status), "unknown status");
    }
}

int test_reflection(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declarations_are_found_by_name),
        cmocka_unit_test(fields_match_the_generated_structs),
        cmocka_unit_test(enums_families_constants_and_prototypes_are_described),
        BOTH_WAYS(names_are_enough_to_drive_a_world),
        cmocka_unit_test(every_status_has_a_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
