/* One field's type changes between a save and its load, and likewise in a reload. */
#include "yard.h"

typedef struct change {
    const char *old_type;
    const char *new_type;
    const char *saved;
    const char *loaded;
    const char *loss; /* NULL if there is none */
    const char *old_declarations;
    const char *new_declarations;
} change;

#define SLOTS ".enum Slot { Head, Hand, Feet }"
#define HIT ".message Hit { .field int32 Amount; .field int32[..] Dice; }"

static const change changes[] = {
    {"int8[..4]", "int32[..]", "[1,-2]", .loaded = "[1,-2]"},
    {"int8[3]", "int8[..]", "[1,2,3]", .loaded = "[1,2,3]"},
    {"int32[..]", "int8[..2]", "[1,2]", .loaded = "[1,2]"},
    {"int32[..]", "int32[3]", "[1,2]", .loaded = "[1,2,0]"},
    {"int32[..]", "int32[..2]", "[1,2,3]", .loaded = "[1,2]",
     "Box.Held does not fit in int32[..2] (1 value)"},
    {"int32[..]", "int8[..]", "[1,300]", .loaded = "[1,127]",
     "Box.Held[] does not fit in int8 (1 value)"},
    {"int32[..]", "bool[..]", "[]", .loaded = "[]"},
    {"int32[..]", "bool[..]", "[0]", .loaded = "[]", "Box.Held cannot be converted to bool[..]"},
    {"string(4)", "string(..)", "'abcd'", .loaded = "'abcd'"},
    {"string(..)", "string(4)", "'abcd'", .loaded = "'abcd'"},
    {"string(..)", "string(4)", "'abcé'", .loaded = "'abc'", "Box.Held does not fit in string(4)"},
    {"string(2)[..2][..]", "string(..)[..][..2]", "[['a'],[]]", .loaded = "[['a'],[]]"},
    {"map<int8, int8>", "map<int64, double>", "{'5':1,'-3':2}", .loaded = "{'5':1.0,'-3':2.0}"},
    {"map<int32, int8>", "map<uint8, int8>", "{'255':1,'256':2,'-1':3,'0':4}",
     .loaded = "{'255':1,'0':4}", "Box.Held.key does not fit in uint8 (2 values)"},
    {"map<string(2), int8[2]>", "map<string(..), int8[..]>", "{'b':[1,2],'a':[3,4]}",
     .loaded = "{'b':[1,2],'a':[3,4]}"},
    {"map<string(..), int8>", "map<string(2), int8>", "{'abc':1,'ab':2}", .loaded = "{'ab':2}",
     "Box.Held.key does not fit in string(2) (1 value)"},
    {"map<int8, int32>", "map<int8, int8>", "{'1':999}", .loaded = "{'1':127}",
     "Box.Held[] does not fit"},
    {"map<int8, int8>", "map<entity, int8>", "{}", .loaded = "{}"},
    {"map<int8, int8>", "map<entity, int8>", "{'1':1}", .loaded = "{}",
     "cannot be converted to map<"},
    {"map<Slot, int8>", "map<Slot, int8>", "{'Feet':1,'Head':2}", .loaded = "{'Feet':1,'Top':2}",
     NULL, SLOTS, ".enum Slot { Feet, Top .was Head }"},
    {"map<Slot, int8>", "map<Slot, int8>", "{'Feet':1,'Hand':2,'Head':3}",
     .loaded = "{'Limb':1,'Head':3}", "Box.Held.key does not fit in Slot (1 value)", SLOTS,
     ".enum Slot { Head, Limb .was Hand .was Feet }"},
    {"map<prototype, int8>", "map<prototype, int8>", "{'Bat':1,'Rat':2}", .loaded = "{'Mouse':2}",
     "Box.Held.key does not fit in prototype", ".entity Bat; .entity Rat;",
     ".entity Mouse .was Rat;"},
    {"map<int8, families>", "map<int8, families>", "{'1':['B']}", .loaded = "{'1':['B']}", NULL,
     ".families { A, B }", ".families { B, A }"},
    {"int8[Slot]", "int16[Slot]", "{'Head':1,'Hand':2,'Feet':3}",
     .loaded = "{'Feet':3,'Tail':0,'Top':1,'Hand':2}", NULL, SLOTS,
     ".enum Slot { Feet, Tail, Top .was Head, Hand }"},
    {"int8[Slot]", "int8[Slot]", "{'Head':1,'Hand':2}", .loaded = "{'Hand':2,'Head':1,'Feet':0}",
     NULL, SLOTS, ".enum Slot { Hand, Head, Feet }"},
    {"string(..)[Slot]", "string(..)[Slot]", "{'Feet':'x'}", .loaded = "{'Head':'','Feet':'x'}",
     NULL, SLOTS, ".enum Slot { Head, Feet }"},
    {"int8[Slot]", "int8[Slot]", "{'Hand':2,'Feet':3}", .loaded = "{'Head':0,'Feet':3}",
     "Box.Held has no place for its item Hand (1 value)", SLOTS, ".enum Slot { Head, Feet }"},
    {"int8[Slot]", "int8[Slot]", "{'Feet':3}", .loaded = "{'Head':0,'Limb':3}", NULL, SLOTS,
     ".enum Slot { Head, Limb .was Hand .was Feet }"},
    {"int8[Slot]", "int8[Slot]", "{'Hand':2,'Feet':3}", .loaded = "{'Head':0,'Limb':2}",
     "its item Feet", SLOTS, ".enum Slot { Head, Limb .was Hand .was Feet }"},
    {"int8[2]", "int8[Slot]", "[1,2]", .loaded = "{'Head':1,'Hand':2,'Feet':0}", NULL, "", SLOTS},
    {"int8[Slot]", "int8[..]", "[1,2,3]", .loaded = "[1,2,3]", NULL, SLOTS, ""},
    {"message", "message", "{'type':'Hit','value':{'Amount':4,'Dice':[6]}}",
     .loaded = "{'type':'Blow','value':{'Dice':[6],'Why':'luck','Force':4.0}}", NULL, HIT,
     ".message First; .message Blow .was Hit { .field int8[..1] Dice;"
     ".field string(..) Why = \"luck\"; .field float Force .was Amount; }"},
    {"message[..]", "message[..]", "[null]", .loaded = "[null]", NULL, HIT, ""},
    {"message[..]", "message[..]", "[{'type':'Hit'},{'type':'Miss'}]",
     .loaded = "[null,{'type':'Miss'}]", "message Hit is gone (1 value)", HIT ".message Miss;",
     ".message Miss;"},
    {"message", "message", "{'type':'Hit'}", .loaded = "{'type':'Hit','value':{'Amount':0}}",
     "message Hit.Dice is gone", HIT, ".message Hit { .field int32 Amount; }"},
    {"Cell[..]", "Cell[..]", "[{},{}]", .loaded = "[{'X':[7]},{'X':[7]}]", NULL,
     ".struct Cell { .field int8 Y .transient; }", ".struct Cell { .field int8[..] X = [7]; }"}};

static const char *source_of(yard *self, const char *declarations, const char *type)
{
    return arena_format(
        self->arena, "%s .component Box { .field %s Held; } .entity Shed { .components { Box } }",
        declarations ? declarations : "", type);
}

static void begin(yard *self, const change *own)
{
    restart(self, source_of(self, own->old_declarations, own->old_type));
    load_scene(self,
               arena_format(self->arena, "{'A': {'type': 'Shed', 'value': {'Box': {'Held': %s}}}}",
                            own->saved));
}

static void expect_status(yard *self, const change *own, ntl_status status)
{
    if (status != (own->loss ? NTL_WOULD_LOSE : NTL_OK)) {
        fail_msg("%s to %s: %s", own->old_type, own->new_type, ntl_gateway_error(self->gateway));
    }
    assert_has(ntl_gateway_error(self->gateway), own->loss ? own->loss : "");
}

static void expect_loaded(yard *self, const change *own)
{
    assert_has(dump(self), arena_format(self->arena, "{'Held':%s}", own->loaded));
    journal_skip(&self->log);
}

static void a_load_keeps_what_fits(void **state)
{
    yard *self = *state;
    for (const change *own = changes; own < changes + COUNT_OF(changes); own++) {
        begin(self, own);
        struct text save = save_of(self);
        restart(self, source_of(self, own->new_declarations, own->new_type));
        expect_status(self, own, load(self, save, false));
        OK(load(self, save, true));
        expect_loaded(self, own);
    }
}

static void so_does_a_reload(void **state)
{
    yard *self = *state;
    for (const change *own = changes; own < changes + COUNT_OF(changes); own++) {
        begin(self, own);
        const char *source = source_of(self, own->new_declarations, own->new_type);
        expect_status(self, own, reload(self, source, false));
        OK(reload(self, source, true));
        expect_loaded(self, own);
    }
}

static void fields_move_and_go(void **state)
{
    yard *self = *state;
    restart(self, ".message Hit { .field map<int8, string(..)> Notes; }"
                  ".component Box { .field message[..] Old; .field map<entity, int8> Likes; }");
    load_scene(self, "{'A': {'type': 'Entity', 'value': {'Box': {'Likes': {'A': 2}, 'Old': "
                     "[{'type': 'Hit', 'value': {'Notes': {'1': 'x'}}}]}}}}");
    struct text save = save_of(self);
    restart(self, ".component Heart { .field map<entity, int32> Loves .was Box.Likes; }");
    OK(load(self, save, true));
    assert_non_null(journal_take(&self->log, NTL_LOG_WARNING, "Box.Old is gone (1 value)"));
    assert_has(dump(self), "'Heart':{'Loves':{'Entity#1':2}}");
}

static void keys_of_dropped_entities_go(void **state)
{
    yard *self = *state;
    restart(self, ".entity Bat; .globals { .field map<entity, int8> Likes; }");
    load_scene(self, "{'globals': {'Likes': {'A': 1, 'B': 2}}, 'A': {'type': 'Bat'},"
                     "'B': {'type': 'Entity'}}");
    struct text save = save_of(self);
    restart(self, ".globals { .field map<entity, int8> Likes; }");
    OK(load(self, save, true));
    journal_skip(&self->log);
    uint64_t hash = hash_of(self);
    restart(self, NULL);
    load_scene(self, "{'globals': {'Likes': {'B': 2}}, 'B': {'type': 'Entity'}}");
    assert_int_equal(hash_of(self), hash);
}

int test_evolution(void)
{
    const struct CMUnitTest tests[] = {IN_YARD(a_load_keeps_what_fits), IN_YARD(so_does_a_reload),
                                       IN_YARD(fields_move_and_go),
                                       IN_YARD(keys_of_dropped_entities_go)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
