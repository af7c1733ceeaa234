#include "shop.h"

#include "first.h"
#include "second.h"

int32_t First_Dice(ntl_context *context)
{
    if (((const stage *)ntl_context_user(context))->weather) {
        ntl_context_fail(context, "the dice fell off the table");
    }
    return 6;
}

int64_t Second_Dice(ntl_context *context)
{
    (void)context;
    return 100;
}

void stock_shop(const stage *self)
{
    ntl_gateway *gateway = self->gateway;
    ntl_entity vase = ntl_spawn(gateway, First_Vase_id);
    ntl_entity twin = ntl_spawn(gateway, First_Vase_id);
    First_Ware ware = {.Price = -300,
                       .Weight = 1.5f,
                       .Stock = 255,
                       .Paint = First_Colour_Blue,
                       .Label = "émail",
                       .Shelf = {3, -4},
                       .Box = {-7, 8},
                       .Marks = {-1, 2},
                       .Trims = {2, {First_Colour_Green, First_Colour_Red}},
                       .Spare = First_Cover_id,
                       .Twin = twin,
                       .Sold = true,
                       .Note = 0.1};
    OK(First_set_Ware(gateway, vase, &ware));
    OK(First_remove_Dust(gateway, twin));
    OK(First_set_global_Gold(gateway, 500));
    OK(First_set_global_Banner(gateway, First_Colour_Green));
    OK(ntl_tick(gateway, 0.5));
    OK(ntl_call(gateway, label, &twin));
    assert_true(First_delay_Ring(gateway, vase, &(First_Ring){2, First_Colour_Red, vase}, 1));
}

static void list(const stage *self, ntl_entity *entities)
{
    size_t count;
    OK(ntl_list_entities(self->gateway, entities, 4, &count));
    assert_int_equal(count, 4);
}

void expect_first_shop(const stage *self)
{
    ntl_entity entities[4];
    list(self, entities);
    OK(ntl_inspect(self->gateway, expect_labels, &entities[1]));
    First_Ware ware;
    OK(First_read_Ware(self->gateway, entities[0], &ware));
    assert_true(ware.Price == -300 && ware.Weight == 1.5f && ware.Stock == 255 && ware.Sold);
    assert_true(ware.Paint == First_Colour_Blue && ware.Twin == entities[1] && ware.Note == 0.1);
    assert_string_equal(ware.Label, "émail");
    assert_int_equal(First_read_Dust(self->gateway, entities[1], &(First_Dust){0}), NTL_MISSING);
    OK(ntl_tick(self->gateway, 1));
    OK(First_read_Ware(self->gateway, entities[0], &ware));
    assert_int_equal(ware.Price, -300 + 2 * 6);
}

static void expect_components(const stage *self, ntl_entity entity, const ntl_id *expected,
                              size_t expected_count)
{
    ntl_id components[8];
    size_t count;
    OK(ntl_list_components(self->gateway, entity, components, 8, &count));
    assert_int_equal(count, expected_count);
    assert_memory_equal(components, expected, count * sizeof *components);
}

static void expect_lid(ntl_context *context, void *data)
{
    const ntl_entity *entities = data;
    assert_int_equal(ntl_context_child(context, entities[2], "Lid"), entities[0]);
    assert_int_equal(ntl_context_families(context, entities[2]),
                     Second_Family_Cheap | Second_Family_Fragile);
}

static void expect_goods(const Second_Goods *goods, ntl_entity twin)
{
    assert_true(goods->Cost == -300 && goods->Weight == 1.5 && goods->Stock == 255 && goods->Sold);
    assert_true(goods->Paint == Second_Hue_Blue && goods->Twin == twin);
    assert_string_equal(goods->Label, "émail");
    assert_true(goods->Shelf.x == 3 && goods->Shelf.y == -4 && goods->Shelf.z == 4);
    assert_true(goods->Box.Across == -7 && goods->Box.Height == 8 && goods->Box.Depth == 9);
    assert_memory_equal(goods->Marks, ((int32_t[]){-1, 2, 7}), sizeof goods->Marks);
    assert_int_equal(goods->Trims.count, 2);
    assert_true(goods->Trims.items[0] == Second_Hue_Lime &&
                goods->Trims.items[1] == Second_Hue_Red);
    assert_int_equal(goods->Spare, Second_Cap_id);
    assert_true(goods->Rating == 5 && goods->Note == 0);
}

void expect_second_shop(const stage *self)
{
    ntl_gateway *gateway = self->gateway;
    ntl_entity entities[4]; /* the lids now come first */
    list(self, entities);
    ntl_entity urn = entities[2];
    Second_Goods goods;
    OK(Second_read_Goods(gateway, urn, &goods));
    expect_goods(&goods, entities[3]);
    OK(ntl_call(gateway, expect_lid, entities));

    /* Tag has left the prototype but not the entities, and now requires Ink. */
    expect_components(self, urn,
                      (ntl_id[]){Second_Goods_id, Second_Insurance_id, Second_Dust_id,
                                 Second_Ink_id, Second_Tag_id},
                      5);
    expect_components(
        self, entities[3],
        (ntl_id[]){Second_Goods_id, Second_Insurance_id, Second_Ink_id, Second_Tag_id}, 4);
    Second_Insurance insurance;
    OK(Second_read_Insurance(gateway, urn, &insurance));
    assert_true(insurance.Premium == 2 * -300 && insurance.Steps == 12);
    for (size_t i = 0; i < 4; i++) {
        Second_Ink ink;
        Second_Tag tag;
        OK(Second_read_Ink(gateway, entities[i], &ink));
        OK(Second_read_Tag(gateway, entities[i], &tag));
        assert_true(ink.Steps == 1 && tag.Number == 4);
    }

    OK(ntl_tick(gateway, 1));
    OK(Second_read_Goods(gateway, urn, &goods));
    assert_true(goods.Cost == -300 + 2 * 100 && goods.Twin == urn);
    const ntl_frame *frame = ntl_latest_frame(gateway);
    const Second_globals *globals = Second_frame_globals(frame);
    assert_true(frame->time == 1.5 && frame->number == 2);
    assert_true(globals->Day == 1 && globals->Coins == 500 && globals->Banner == Second_Hue_Lime);
}
