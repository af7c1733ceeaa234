/* Fields that grow, as the generated C declares them and as their description is opened. */
#include "fixture.h"
#include "growing.h"

#include <ntl/generated.h>
#include <stdio.h>

ntl_list_uint16 Growing_Survey(ntl_context *context, const ntl_text *name,
                               const ntl_list_double *weights, const ntl_message *cause)
{
    static uint16_t sizes[3];
    (void)context;
    sizes[0] = (uint16_t)name->count;
    sizes[1] = (uint16_t)weights->count;
    sizes[2] = cause->id == Growing_Damage_id;
    return (ntl_list_uint16){.count = 3, .items = sizes};
}

ntl_text Growing_Describe(ntl_context *context, const ntl_map_uint8_Growing_Cell *cells)
{
    (void)context;
    return cells->count ? (ntl_text){.count = 4, .bytes = "some"} : (ntl_text){0};
}

void change_mind(ntl_context *context, ntl_entity entity, Growing_Mind *self,
                 Growing_Relay *message)
{
    ntl_resize_list_Growing_Cell(context, &self->Route, 2);
    ntl_insert_list_Growing_Cell(context, &self->Route, 1, &(Growing_Cell){8, 9});
    ntl_erase_list_Growing_Cell(context, &self->Route, 0);
    ntl_put_map_entity_int32(context, &self->Opinions, entity, 5);
    ntl_put_map_string16_float(context, &self->Skills, "smithing", 3);
    ntl_erase_key_map_string16_float(context, &self->Skills, "digging");
    ntl_insert_list_message(context, &self->Orders, 0, &message->Next);
}

void change_nested(ntl_context *context, ntl_entity entity, Growing_Nested *self,
                   Growing_Relay *message)
{
    (void)entity;
    ntl_insert_list_text(context, &message->Tags, 0, "first");
    ntl_insert_list_string4(context, &self->Words, 0, message->Tags.items[1].bytes);
    ntl_insert_list_array2_int32(context, &self->Pairs, 1, (int32_t[]){3, 4});
    ntl_store_list_int8(context, &self->Jagged.items[1], &self->Jagged.items[0]);
    ntl_store_map_text_int32(context, &self->Widened, &(ntl_map_text_int32){0});
    ntl_status status =
        ntl_put_map_Growing_Slot_string4(context, &self->Marks, Growing_Slot_Hand, "too long");
    ntl_put_map_Growing_Slot_string4(context, &self->Marks, Growing_Slot_Feet,
                                     status == NTL_INVALID ? "no" : "yes");
}

static void assert_text(ntl_text text, const char *expected)
{
    assert_int_equal(text.count, strlen(expected));
    assert_int_equal(text.capacity, 0);
    assert_string_equal(ntl_text_of(&text), expected);
}

static void assert_damage(ntl_message stored, int32_t amount)
{
    assert_int_equal(stored.id, Growing_Damage_id);
    assert_int_equal(((const Growing_Damage *)stored.value)->Amount, amount);
    assert_int_equal(((const Growing_Damage *)stored.value)->Kind, Growing_Element_Ice);
}

static void defaults_are_as_written(void **state)
{
    (void)state;
    const Growing_Mind *mind = &Growing_Mind_default;
    assert_int_equal(mind->Route.count, 3);
    assert_memory_equal(mind->Route.items, ((Growing_Cell[]){{1, 0}, {0, 0}, {1, 4}}), 12);
    assert_memory_equal(&mind->Opinions, &(ntl_growing){0}, sizeof(ntl_growing));
    assert_string_equal(mind->Skills.entries[1].key, "cooking");
    assert_true(*ntl_find_map_string16_float(&mind->Skills, "mining") == 1.5F);
    assert_null(ntl_find_map_string16_float(&mind->Skills, "mine"));
    assert_memory_equal(mind->Armor, ((int32_t[]){1, 0, 3}), sizeof mind->Armor);
    assert_int_equal(ntl_position_Growing_Slot(Growing_Slot_Hat), 0);
    assert_int_equal(ntl_position_Growing_Slot(Growing_Slot_Feet), 2);
    assert_int_equal(ntl_position_Growing_Slot(0), 3);
    assert_text(mind->Diary, "ever onward");
    assert_int_equal(mind->Orders.count, 3);
    assert_damage(mind->Orders.items[0], 3);
    assert_int_equal(mind->Orders.items[1].id, 0);
    const Growing_Relay *relay = mind->Orders.items[2].value;
    assert_damage(relay->Next, 1);
    assert_text(relay->Tags.items[0], "sharp");
}

static void nested_and_large_defaults_are_too(void **state)
{
    (void)state;
    const Growing_Nested *nested = &Growing_Nested_default;
    assert_memory_equal(nested->Wide.items, ((int64_t[]){2, 3, 5}), 24);
    assert_int_equal(nested->Jagged.items[1].count, 0);
    assert_int_equal(nested->Jagged.items[2].count, 2);
    assert_int_equal(*ntl_find_map_text_int32(&nested->Widened, "low"), -1);
    assert_text(
        *ntl_find_map_Growing_Element_text(
            ntl_find_map_int8_map_Growing_Element_text(&nested->Deep, -3), Growing_Element_Fire),
        "hot");
    assert_true((*ntl_find_map_prototype_array2_vec2(&nested->Spots, Growing_Miner_id))[1].y == 4);
    assert_int_equal(*ntl_find_map_uint64_families(&nested->Sides, UINT64_MAX),
                     Growing_Family_Friend);
    assert_int_equal(nested->Lanes[Growing_Element_Ice].items[0].Y, 2);
    assert_damage(nested->Charts.items[0].Orders[19].What, 3);
    assert_damage(Growing_globals_default.Map.Orders[19].What, 3);
    assert_text(Growing_globals_default.Map.Orders[19].Why, "because");
    assert_true(Growing_Weakness[Growing_Element_Ice] == 2);

    const ntl_child *cook = Growing_schema.prototypes[1].children;
    const Growing_Mind *mind = cook->initializers[0].value;
    assert_text(mind->Diary, "soup");
    assert_int_equal(mind->Armor[2], 6);
    assert_int_equal(mind->Route.count, 0);
    assert_string_equal(mind->Skills.entries[0].key, "digging");
}

static void assert_same_type(const ntl_type *a, const ntl_type *b)
{
    assert_int_equal(a == NULL, b == NULL);
    if (!a || !b) {
        return;
    }
    assert_string_equal(a->name, b->name);
    assert_int_equal(a->kind, b->kind);
    assert_int_equal(a->size, b->size);
    assert_int_equal(a->count, b->count);
    assert_int_equal(a->items_offset, b->items_offset);
    assert_int_equal(a->constrained, b->constrained);
    assert_int_equal(a->grows, b->grows);
    assert_int_equal(a->defaults == NULL, b->defaults == NULL);
    assert_same_type(a->element, b->element);
    assert_same_type(a->index, b->index);
    for (uint32_t i = 0; a->members && i < a->count; i++) {
        assert_string_equal(a->members[i].name, b->members[i].name);
        assert_int_equal(a->members[i].value, b->members[i].value);
    }
    for (uint32_t i = 0; a->fields && i < a->count; i++) {
        assert_string_equal(a->fields[i].name, b->fields[i].name);
        assert_int_equal(a->fields[i].offset, b->fields[i].offset);
        assert_int_equal(a->fields[i].families, b->fields[i].families);
        assert_same_type(a->fields[i].type, b->fields[i].type);
    }
}

static void assert_same_value(const ntl_type *type, const void *a, const void *b);

static void assert_same_items(const ntl_type *item, const char *a, const char *b, uint32_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_same_value(item, a + i * item->size, b + i * item->size);
    }
}

static void assert_same_value(const ntl_type *type, const void *a, const void *b)
{
    const ntl_growing *first = a;
    const ntl_growing *second = b;
    if (type->kind >= NTL_KIND_LIST) {
        assert_memory_equal(a, b, sizeof(uint32_t));
    }
    if (type->kind == NTL_KIND_STRUCT) {
        for (const ntl_field *field = type->fields; field < type->fields + type->count; field++) {
            assert_same_items(field->type, (const char *)a + field->offset,
                              (const char *)b + field->offset, 1);
        }
    } else if (type->kind == NTL_KIND_ARRAY || type->kind == NTL_KIND_LIST) {
        assert_same_items(type->element, (const char *)a + type->items_offset,
                          (const char *)b + type->items_offset, type->count);
    } else if (type->kind == NTL_KIND_GROWING_STRING) {
        assert_string_equal(ntl_text_of(a), ntl_text_of(b));
    } else if (type->kind == NTL_KIND_MESSAGE) {
        assert_same_items(ntl_type_of(&Growing_schema, first->count), first->items, second->items,
                          first->count != 0);
    } else if (type->grows) {
        assert_same_items(type->element, first->items, second->items, first->count);
    } else {
        assert_memory_equal(a, b, type->size);
    }
}

static void assert_same_record(const ntl_type *a, const ntl_type *b)
{
    assert_same_type(a, b);
    assert_same_value(a, a->defaults, b->defaults);
}

static void assert_same_schema(const ntl_schema *opened)
{
    const ntl_schema *built = &Growing_schema;
    assert_same_record(built->globals, opened->globals);
    for (uint32_t i = 0; i < built->struct_count; i++) {
        assert_same_record(built->structs[i], opened->structs[i]);
    }
    for (uint32_t i = 0; i < built->message_count; i++) {
        assert_same_record(built->messages[i], opened->messages[i]);
    }
    for (uint32_t i = 0; i < built->component_count; i++) {
        assert_same_record(built->components[i].type, opened->components[i].type);
        assert_same_value(built->components[i].type, built->prototypes[0].parts[i].value,
                          opened->prototypes[0].parts[i].value);
    }
    for (uint32_t i = 0; i < built->constant_count; i++) {
        assert_same_type(built->constants[i].type, opened->constants[i].type);
        assert_same_value(built->constants[i].type, built->constants[i].value,
                          opened->constants[i].value);
    }
    for (uint32_t i = 0; i < built->function_count; i++) {
        assert_same_type(built->functions[i].arguments, opened->functions[i].arguments);
        assert_same_type(built->functions[i].result, opened->functions[i].result);
    }
    assert_same_value(built->components[0].type, built->prototypes[1].children->initializers->value,
                      opened->prototypes[1].children->initializers->value);
    assert_int_equal(built->views[0].row_size, opened->views[0].row_size);
}

static void the_description_gives_the_same_tables(void **state)
{
    (void)state;
    const ntl_native natives[] = {
        {"change_mind", .handler = Growing_schema.handlers[0].function},
        {"change_nested", .handler = Growing_schema.handlers[1].function},
        {"Survey", .function = Growing_schema.functions[0].call},
        {"Describe", .function = Growing_schema.functions[1].call},
    };
    for (int is_built = 0; is_built <= 1; is_built++) {
        const ntl_schema *opened;
        assert_int_equal(
            ntl_schema_open(&(ntl_schema_desc){.path = GENERATED_PATH,
                                               .built = is_built ? &Growing_schema : NULL,
                                               .natives = natives,
                                               .native_count = COUNT_OF(natives)},
                            &opened),
            NTL_OK);
        assert_same_schema(opened);
        ntl_schema_close(opened);
    }
}

static void keep_text(void *user, const ntl_log_entry *entry)
{
    text_append(user, entry->text);
}

static void typed_calls_change_fields(void **state)
{
    struct text log = {.arena = *state};
    ntl_world *world = ntl_world_create(&(ntl_world_desc){
        .schema = &Growing_schema, .threading = NTL_INLINE, .log = keep_text, .user = &log});
    ntl_gateway *gateway = ntl_world_gateway(world);
    ntl_entity miner = ntl_spawn(gateway, Growing_Miner_id);
    Growing_send_Relay(
        gateway, miner,
        &(Growing_Relay){{Growing_Damage_id, 0, &(Growing_Damage){7, Growing_Element_Ice}},
                         {1, 0, &(ntl_text){4, 0, "keen"}}});
    Growing_Mind mind;
    assert_int_equal(Growing_read_Mind(gateway, miner, &mind), NTL_OK);
    assert_int_equal(mind.Route.count, 2);
    assert_memory_equal(mind.Route.items, ((Growing_Cell[]){{8, 9}, {1, 0}}), 8);
    assert_int_equal(*ntl_find_map_entity_int32(&mind.Opinions, miner), 5);
    assert_int_equal(mind.Skills.count, 1);
    assert_string_equal(mind.Skills.entries[0].key, "smithing");
    assert_damage(mind.Orders.items[0], 7);

    Growing_Nested nested;
    assert_int_equal(Growing_read_Nested(gateway, miner, &nested), NTL_OK);
    assert_string_equal(nested.Words.items[0], "keen");
    assert_int_equal(nested.Pairs.items[1][1], 4);
    assert_int_equal(nested.Jagged.items[1].items[0], 1);
    assert_int_equal(nested.Widened.count, 0);
    assert_int_equal(nested.Marks.count, 1);
    assert_string_equal(nested.Marks.entries[0].value, "no");

    Growing_set_global_Log(gateway, "day two");
    Growing_set_global_Path(gateway, (Growing_Cell[]){{1, 2}, {3, 4}}, 2);
    Growing_set_global_Seen(gateway, &(ntl_map_int32_bool){1, 0, &(ntl_entry_int32_bool){6, true}});
    Growing_set_global_Latest(gateway, &(ntl_message){.id = Growing_Damage_id});
    assert_int_equal(Growing_set_global_Path(gateway, mind.Route.items, SIZE_MAX / 4 + 2) == NTL_OK,
                     false);
    Growing_globals globals;
    assert_int_equal(ntl_read_globals(gateway, &globals, sizeof globals), NTL_OK);
    assert_text(globals.Log, "day two");
    assert_int_equal(globals.Path.count, 2);
    assert_int_equal(globals.Path.items[1].Y, 4);
    assert_int_equal(globals.Seen.entries[0].key, 6);
    assert_damage(globals.Latest, 1);
    ntl_world_destroy(world);
}

static uint64_t digest_with(struct arena *arena, const char *declarations)
{
    struct compilation compilation =
        compile_text(arena, arena_format(arena,
                                         "%s .component Mind { .field message[E] Orders;\n"
                                         ".handler Tick { .body { print(self.Orders) } } }",
                                         declarations));
    assert_string_equal(report_of(compilation), "");
    return compilation.schema->handlers.items[0]->digest;
}

static void code_depends_on_the_enum_and_on_every_message(void **state)
{
    uint64_t first =
        digest_with(*state, ".enum E { A, B } .message M { .field message X; } .message N;");
    assert_true(
        first ==
        digest_with(*state, ".message N; .enum E { A, B } .message M { .field message X; }"));
    assert_true(
        first !=
        digest_with(*state,
                    ".enum E { B = 1, A = 0 } .message M { .field message X; } .message N;"));
    assert_true(
        first !=
        digest_with(*state, ".enum E { A, B } .message M { .field message Y; } .message N;"));
}

static struct compilation compile_with_mod(struct arena *arena, const char *game, const char *mod,
                                           const ntl_schema *built)
{
    struct memory_files *files = memory_files_create(arena);
    memory_files_add(arena, files, "game.ntl", game, strlen(game));
    memory_files_add(arena, files, "mods/tail/mod.ntl", mod, strlen(mod));
    struct compiler_options options = {"game.ntl", .file_system = &files->file_system,
                                       .built = built};
    ARRAY_PUSH(arena, &options.mods, "mods/tail/mod.ntl");
    return compile(arena, &options);
}

static void a_mod_extends_an_enum_unless_built_c_indexes_by_it(void **state)
{
    static const char game[] =
        ".enum Slot { Head = 2, Hand = 7, Feet = -1 }\n"
        ".const int8[Slot] Sizes = [1, 2, 3]; .const message[2] Two = [null, null];";
    static const char mod[] = ".extend enum Slot { Tail } .const int8[Slot] More = [1, 2, 3, 4];\n"
                              ".struct message; .const message[2] Own = [{ }, { }];";
    struct compilation alone = compile_with_mod(*state, game, mod, NULL);
    assert_string_equal(report_of(alone), "");
    const struct value *sizes = alone.schema->constants.items[0]->value;
    assert_int_equal(sizes->as.aggregate.count, 4);
    assert_int_equal(value_item(sizes, 3)->as.integer, 0);
    assert_contains(report_of(compile_with_mod(*state, game, mod, &Growing_schema)),
                    "a mod cannot add a member to 'Slot', by which the game's C indexes Mind.Worn");
}

/* Why the host cannot open the game with that piece replaced, or "". */
static const char *objection(struct arena *arena, const char *old, const char *new)
{
    enum {
        MOST_BYTES = 8192
    };
    char *source = arena_allocate(arena, MOST_BYTES);
    FILE *file = fopen(SOURCE_PATH, "rb");
    assert_non_null(file);
    assert_int_in_range(fread(source, 1, MOST_BYTES, file), 1, MOST_BYTES - 1);
    fclose(file);
    const char *piece = strstr(source, old);
    assert_non_null(piece);
    struct compilation compilation =
        compile_text(arena, arena_format(arena, ".assembly growing;\n%.*s%s%s",
                                         (int)(piece - source), source, new, piece + strlen(old)));
    assert_string_equal(report_of(compilation), "");
    const struct text *script = &compilation.script;
    struct text log = {.arena = arena};
    const ntl_schema *opened;
    ntl_status status = ntl_schema_open(&(ntl_schema_desc){.data = script->bytes,
                                                           .size = script->length,
                                                           .built = &Growing_schema,
                                                           .log = keep_text,
                                                           .user = &log},
                                        &opened);
    ntl_schema_close(opened);
    assert_int_equal(status, log.length ? NTL_MISMATCH : NTL_OK);
    const char *reason = strstr(text_string(&log), "needs a rebuild: ");
    return reason ? reason + strlen("needs a rebuild: ") : text_string(&log);
}

static void a_built_host_takes_an_edit_or_names_it(void **state)
{
    static const struct {
        const char *old;
        const char *new;
        const char *reason;
    } edits[] = {
        {"Fire, Ice", "Fire, Ice .was Frost", ""},
        {"Hand = 7", "Hand = 7, Fist = 7", ""},
        {"int16 X = 1", "int16 X = 5", ""},
        {".field int16 Y;", ".field int16 Y; .field int8 Z;",
         "the field Mind.Route holds Cell, whose layout has changed; the field Nested.Lanes holds "
         "Cell, whose layout has changed; the field globals.Path holds Cell, whose layout has "
         "changed; the function globals.Describe has another signature"},
        {"Hand = 7, Feet = -1", "Feet = -1, Hand = 7",
         "the field Mind.Worn has an item for each Slot, which has changed; the field Mind.Armor "
         "has an item for each Slot, which has changed"},
        {"Hand = 7", "Hand = 8",
         "the field Mind.Worn has an item for each Slot, which has changed; the field Mind.Armor "
         "has an item for each Slot, which has changed; the field Nested.Marks holds Slot, whose "
         "members have other numbers now"},
        {"entity[Slot] Worn", "entity[3] Worn",
         "the field Mind.Worn changed from entity[Slot] to entity[3]"},
        {"map<entity, int32>", "map<entity, uint32>",
         "the field Mind.Opinions changed from map<entity, int32> to map<entity, uint32>"},
        {"Cell[..] Path", "Cell[..3] Path",
         "the field globals.Path changed from Cell[..] to Cell[..3]"},
        {".field map<entity, int32> Opinions;", "",
         "the field Mind.Opinions, which grows, was removed"},
        {"Opinions;", "Views .was Opinions; .field int32[..] Added = [1];", ""},
        {".field entity[Slot] Worn;", "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        assert_string_equal(objection(*state, edits[i].old, edits[i].new), edits[i].reason);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_as_written),
        cmocka_unit_test(nested_and_large_defaults_are_too),
        cmocka_unit_test(the_description_gives_the_same_tables),
        ARENA_TEST(typed_calls_change_fields),
        ARENA_TEST(code_depends_on_the_enum_and_on_every_message),
        ARENA_TEST(a_mod_extends_an_enum_unless_built_c_indexes_by_it),
        ARENA_TEST(a_built_host_takes_an_edit_or_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
