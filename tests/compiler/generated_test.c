/* Reads back what ntlc wrote for generated/, as a game would. */
#include "everything.h"
#include "second.h"

#include <ntl/generated.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const ntl_schema *const schema = &My_Game_schema;

static const ntl_prototype *prototype_of(ntl_id id)
{
    return &schema->prototypes[id - NTL_FIRST_PROTOTYPE];
}

static void settings_and_constants_reach_c(void **state)
{
    (void)state;
    assert_string_equal(schema->assembly, "entities");
    assert_true(schema->debug);
    assert_string_equal(second_schema.assembly, "second");
    assert_false(second_schema.debug);
    assert_int_equal(My_Game_Family_Flying, 4);
    assert_int_equal(My_Game_Element_Fire, 0);
    assert_int_equal(My_Game_Element_Venom, 6);
    assert_string_equal(My_Game_name_of_Element(My_Game_Element_Frost), "Ice");
    assert_null(My_Game_name_of_Element(1));
    assert_int_equal(1 - My_Game_MinusThree, 4);
    assert_int_equal(My_Game_Least, INT64_MIN);
    assert_int_equal(My_Game_Most, UINT64_MAX);
    assert_true(My_Game_Tenth == 0.1F && My_Game_Tiny > 0 && My_Game_Endless < -1e38F);
    assert_string_equal(My_Game_Odd, "\"?\?/\\\n\303\2511\303\251*/");
    assert_true(My_Game_Corner.X == 9 && My_Game_Corner.Y == 2);
    assert_true(signbit(My_Game_Axes[1].y) && My_Game_Axes[1].z == 1000);
    assert_true(Shared_Parts_Origin.y == 2);
}

static void defaults_reach_c(void **state)
{
    (void)state;
    const My_Game_Kinds *kinds = &My_Game_Kinds_default;
    assert_true(kinds->Bool && kinds->Int8 == -128 && kinds->Int32 == 1000);
    assert_true(kinds->Uint32 == UINT32_MAX && kinds->Float == 16777216 && kinds->Double == 0.1);
    assert_int_equal(sizeof(kinds->Text), 256);
    assert_string_equal(kinds->Full, "four");
    assert_int_equal(kinds->Prototype, My_Game_Orc_id);
    assert_int_equal(kinds->First, My_Game_Element_Physical);
    assert_int_equal(sizeof(kinds->Board.Cells[0]), 2 * sizeof(My_Game_Cell));
    assert_int_equal(kinds->Board.Cells[2][1].X, 1);
    const My_Game_Cell *cell = &kinds->Board.Nested.items[1].items[0];
    assert_true(cell->X == 1 && cell->Y == 5);
    assert_true(kinds->List.count == 2 && kinds->List.items[1] == 3);
    assert_int_equal(kinds->Falses.count, 1);
    assert_int_equal(second_Ping_default.Over.Marks.items[0], 7);
}

static void reflection_describes_the_structs(void **state)
{
    (void)state;
    const ntl_type *kinds = ntl_type_of(schema, My_Game_Kinds_id);
    const ntl_field *cache = ntl_find_field(kinds, "Cache");
    assert_true(cache->transient);
    assert_string_equal(cache->former_names[1], "Note");
    assert_null(cache->former_names[2]);
    const ntl_type *list = ntl_find_field(kinds, "List")->type;
    assert_string_equal(list->name, "int64[..3]");
    assert_true(list->count == 3 && list->items_offset == 8 && list->constrained);
    assert_false(ntl_type_of(schema, My_Game_Health_id)->constrained);
    assert_int_equal(ntl_find_field(ntl_type_of(schema, My_Game_Awkward_id), "errno")->offset,
                     offsetof(My_Game_Awkward, errno_));
    assert_int_equal(ntl_find_id(schema, "Damage"), My_Game_Damage_id);
    assert_int_equal(ntl_find_id(schema, "Bars"), My_Game_Bars_id);
    assert_int_equal(schema->handlers[0].order, 2 * NTL_ORDERS_PER_STATE + 1);
    assert_int_equal(schema->handlers[1].order, NTL_ORDERS_PER_STATE + 3);
    assert_string_equal(schema->tests[0].name, "what?\?! a \"name\"");
}

static void prototypes_are_flattened(void **state)
{
    (void)state;
    const ntl_prototype *orc = prototype_of(My_Game_Orc_id);
    assert_int_equal(orc->flags, My_Game_Family_Enemy | My_Game_Family_Flying | 0x100);
    assert_int_equal(orc->part_count, 2);
    assert_int_equal(orc->parts[0].component, My_Game_Health_id);
    const My_Game_Health *health = orc->parts[0].value;
    assert_true(health->Points == 30 && health->Maximum == 200);

    const ntl_prototype *tank = prototype_of(My_Game_BigTank_id);
    const ntl_id order[] = {My_Game_Health_id, My_Game_Armor_id, My_Game_template_id,
                            My_Game_Shield_id};
    assert_int_equal(tank->part_count, 4);
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(tank->parts[i].component, order[i]);
    }
    assert_int_equal(tank->child_count, 3);
    assert_string_equal(tank->children[1].name, "left ?\?/ gun");
    health = tank->children[0].initializers[0].value;
    assert_true(health->Points == 6 && health->Maximum == 5);
    assert_int_equal(tank->children[0].initializers[1].component, My_Game_Awkward_id);
}

static void typed_calls_reach_the_world(void **state)
{
    (void)state;
    ntl_world *world = ntl_world_create(&(ntl_world_desc){.schema = schema});
    ntl_gateway *gateway = ntl_world_gateway(world);
    ntl_entity goblin = ntl_spawn(gateway, My_Game_Goblin_id);
    My_Game_send_Damage(gateway, goblin, &(My_Game_Damage){.Amount = 12});
    My_Game_set_Armor(gateway, goblin, &(My_Game_Armor){9});
    My_Game_set_global_Level(gateway, "cave");
    My_Game_set_global_Grid(gateway, (const int32_t[3][2]){[2] = {0, 7}});
    My_Game_set_global_Tags(gateway, (const char[][4]){"a", "bcd"}, 2);
    ntl_tick(gateway, 2);

    My_Game_Armor armor;
    assert_int_equal(My_Game_read_Armor(gateway, goblin, &armor), NTL_OK);
    assert_int_equal(armor.Rating, 9);
    const ntl_frame *frame = ntl_latest_frame(gateway);
    size_t count;
    const My_Game_Bars *bars = My_Game_view_Bars(frame, &count);
    assert_int_equal(count, 1);
    assert_int_equal(bars->Health.Points, 30 - 12 + 2);
    assert_string_equal(My_Game_frame_globals(frame)->Level, "cave");
    assert_int_equal(My_Game_frame_globals(frame)->Grid[2][1], 7);
    assert_string_equal(My_Game_frame_globals(frame)->Tags.items[1], "bcd");
    assert_null(second_frame_globals(frame));

    ntl_event event;
    assert_true(ntl_poll(gateway, &event));
    assert_int_equal(My_Game_as_Damage(&event)->Amount, 12);
    assert_null(My_Game_as_Ping(&event));
    /* This has the same id, in another schema. */
    assert_null(second_as_Ping(&event));
    ntl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_and_constants_reach_c),
        cmocka_unit_test(defaults_reach_c),
        cmocka_unit_test(reflection_describes_the_structs),
        cmocka_unit_test(prototypes_are_flattened),
        cmocka_unit_test(typed_calls_reach_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
