/* Completion, in text as unfinished as people leave it while they type. */
#include "client.h"

#include <stdlib.h>

static const char declarations[] =
    ".enum Element { Physical, Fire }\n"
    ".families { Enemy, Friend }\n"
    ".const int32 Limit = 3;\n"
    ".struct Cell { .field int32 Row; .field Element Floor; }\n"
    ".message Damage { .field int32 Amount; .field Element Kind; .field entity Source; .field Cell "
    "Where; }\n"
    ".component Armor {\n/// What a blow loses.\n.field int32 Rating; .field bool Shiny; }\n"
    ".entity Goblin { .components { Armor } }\n"
    ".globals { .field int32 Score; .function void Ring(float volume); }\n"
    ".library Dice { .body { local M = { Sides = { Low = 1 } } function M.roll(n) return n end "
    "return M } }\n";

/* The labels in their order. They must be just these; or start so, if these end in "...". */
struct example {
    const char *text;
    const char *labels;
};

static int compare_items(const void *left, const void *right)
{
    return strcmp(string_at(*(json_t *const *)left, "sortText"),
                  string_at(*(json_t *const *)right, "sortText"));
}

static const char *labels_of(struct client *client, const json_t *items)
{
    size_t count = json_array_size(items);
    json_t **sorted = ARENA_NEW_ARRAY(client->arena, json_t *, count);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = json_array_get(items, i);
    }
    qsort(sorted, count, sizeof *sorted, compare_items);
    struct text labels = {.arena = client->arena};
    for (size_t i = 0; i < count; i++) {
        text_print(&labels, "%s%s", i ? " " : "", string_at(sorted[i], "label"));
    }
    return text_string(&labels);
}

static void check(struct client *client, const char *text, const char *expected)
{
    type_text(client, "game.ntl", text);
    const char *labels = labels_of(client, ask(client, "completion", "{}"));
    const char *dots = strstr(expected, "...");
    if (dots ? strncmp(labels, expected, (size_t)(dots - expected)) != 0
             : strcmp(labels, expected) != 0) {
        fail_msg("in:\n%s\nexpected: %s\nfound: %s", text, expected, labels);
    }
}

static struct client *start(void **state)
{
    struct client *client = *state;
    initialize(client, "{}");
    write_file(client, "parts/declarations.ntl", declarations);
    return client;
}

static const struct example bodies[] = {
    {"self.$", "Points Home Speed Cells"},
    {"self.Po$", "Points Home Speed Cells"},
    {"self.$\nself.Points = 1", "Points Home Speed Cells"},
    {"self.$\nemit(Damage)\nentity:destroy()", "Points Home Speed Cells"},
    {"$\nemit(Damage)\nend", "entity msg self ..."},
    {"self.$ + 1, now() = 2", "Points Home Speed Cells"},
    {"self.$\nlocal x = 1", "Points Home Speed Cells"},
    {"self.Points = self.Points - msg.$", "Amount Kind Source Where"},
    {"if msg.$", "Amount Kind Source Where"},
    {"if msg.Amount > 0 then\nwhile true do\nself.Home.$", "Row Floor"},
    {"self.Cells[1].$", "Row Floor"},
    {"for _, cell in ipairs(self.Cells) do cell.$ end", "Row Floor"},
    {"self.Speed.$", "x y"},
    {"self.Speed:$", "angle cross distance ..."},
    {"entity.$", "Armor Health"},
    {"Goblin.$", "Armor Health"},
    {"Goblin:$", "isa name"},
    {"for p in prototypes(Armor) do\np.Armor.$", "Rating Shiny"},
    {"entity:$", "add alive attach ..."},
    {"local e = msg.Source\ne:$\nemit(Damage)", "add alive attach ..."},
    {"local e = msg.Source\nif e then e.Armor.$ end", "Rating Shiny"},
    {"for e in each(Armor) do\ne.$", "Armor Health"},
    {"local reply = entity:send(Damage)\nprint(reply.$", "Amount Kind Source Where"},
    {"local function hurt(e) e.Armor.$ end", "Rating Shiny"},
    {"local function f(m) return m.$ end\nf(msg)", "Amount Kind Source Where"},
    {"error('never')\nlocal e = spawn(Goblin)\ne.Armor.$", "Rating Shiny"},
    {"self.Points += 1\nif a != b { msg.$", "Amount Kind Source Where"},
    {"print(\"open\nlocal = = )\nself.$", "Points Home Speed Cells"},
    {"Element.$", "Physical Fire"},
    {"entity:is(Family.$)", "Enemy Friend"},
    {"globals.$", "Score Ring"},
    {"Dice.$", "Sides roll"},
    {"Dice.Sides.$", "Low"},
    {"math.$", "abs acos ..."},
    {"emit(Damage { $ })", "Amount Kind Source Where"},
    {"emit(Damage { $", "Amount Kind Source Where"},
    {"entity:send(Damage { Amount = 1, $\nself.Points = 2", "Kind Source Where"},
    {"emit(Damage {\nAmount = 1\n$\nKind = 0 })", "Source Where"},
    {"emit(Damage { Ki$ = 1, Amount = 2 })", "Kind Source Where"},
    {"emit(Damage { Where = { $", "Row Floor"},
    {"spawn(Goblin, Armor { $ })", "Rating Shiny"},
    {"self.Cells = { { Row = 1, $ } }", "Floor"},
    {"table.insert(self.Cells, { $ })", "Row Floor"},
    {"emit(Damage { Kind = $", "Element.Physical Element.Fire ..."},
    {"if msg.Kind == $", "Element.Physical Element.Fire ..."},
    {"spawn($", "Goblin Entity ..."},
    {"entity:has($)", "Armor Health ..."},
    {"entity:send($", "Damage entity ..."},
    {"local a = 1\ndo local gone = 2 end\nfor i = 1, 2 do\nlocal b = $\nlocal later\nend",
     "i a entity msg self Limit ..."},
    {"repeat local done = true until $", "done entity ..."},
    {"local $", ""},
    {"-- self.$\n", ""},
    {"print('self.$')", ""},
};

static void check_bodies(struct client *client, const char *before, const char *after)
{
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        check(client,
              arena_format(client->arena,
                           ".include parts/declarations.ntl;\n%s.component Health\n{\n"
                           "    .field int32 Points; .field Cell Home; .field vec2 Speed; .field "
                           "Cell[..4] Cells;\n"
                           "    .handler Damage\n    {\n        .body\n        {\n%s%s",
                           before, bodies[i].text, after),
              bodies[i].labels);
    }
}

static void bodies_complete_between_their_braces(void **state)
{
    check_bodies(start(state), "", "\n        }\n    }\n    .handler Tick { .body { } }\n}\n");
}

static void bodies_complete_at_the_end_of_the_file(void **state)
{
    check_bodies(start(state), "", "");
}

static void bodies_complete_without_their_closing_braces(void **state)
{
    check_bodies(start(state), "", "\n    .handler Tick { .body { } }\n}\n");
}

static void bodies_complete_despite_errors_elsewhere(void **state)
{
    check_bodies(start(state),
                 ".struct Bad { .field flaot X; .field = }\n.view V { Nothing }\n.include "
                 "missing.ntl;\n.test \"t\" { if }\n",
                 "\n        }\n    }\n}\n.entity");
}

static void what_grows_completes_in_bodies(void **state)
{
    static const struct example examples[] = {
        {"self.Path[1].$", "Row Floor"},
        {"self.Homes[entity].$", "Row Floor"},
        {"self.Named.first.$", "Row Floor"},
        {"self.Named.$", ""},
        {"for who, home in pairs(self.Homes) do home.$ end", "Row Floor"},
        {"for who in pairs(self.Homes) do who.$ end", "Armor Mind"},
        {"local function f() for who in pairs(self.Homes) do who.Armor.$ end end", "Rating Shiny"},
        {"self.Homes[entity] = { $ }", "Row Floor"},
        {"self.Named = { first = { $ } }", "Row Floor"},
        {"print(self.Best[$])", "Element.Physical Element.Fire ..."},
        {"self.Best = { [$] = 1 }", "Element.Physical Element.Fire ..."},
        {"self.Diary:$", "byte char ..."},
        {"self.Order.$", "Amount Kind Source Where Cured"},
        {"local m = self.Order if typeof(m) == Heal then m.$ end", "Cured"},
    };
    struct client *client = start(state);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        check(client,
              arena_format(client->arena,
                           ".include parts/declarations.ntl; .message Heal { .field int32 Cured; "
                           "}\n.component Mind {\n"
                           ".field Cell[..] Path; .field map<entity, Cell> Homes;\n"
                           ".field map<string(..), Cell> Named; .field int32[Element] Best;\n"
                           ".field string(..) Diary; .field message Order;\n"
                           ".handler Tick { .body {\n%s\n} } }",
                           examples[i].text),
              examples[i].labels);
    }
}

static void declarations_complete(void **state)
{
    static const struct example examples[] = {
        {".$", ".assembly .namespace ..."},
        {".component A { .field int32 X; .ha$ }", ".field .flags .requires .handler"},
        {".component A {\n.handler Tick { .body { } }\n$", ".field .flags .requires .handler"},
        {".component A { .handler Tick { .$",
         ".state .priority .on .body .extern .native .compiled"},
        {".entity A { .components { Armor } .$ }", ".flags .components .without .children"},
        {".component A { .field $", "bool int8 ..."},
        {".component A { .field vec2 At; .field int32 N; .field entity Of; }\n"
         ".test \"t\" { nearest(A.$) }",
         "At Of"},
        {".component A { .field int32 $", ""},
        {".component A { .field Element E = $", "Physical Fire Limit"},
        {".component A { .field families M = $", "Enemy Friend Limit"},
        {".component A { .field uint64 M = Family.Enemy | $", "Enemy Friend Limit"},
        {".component A { .field int32[2 * $", "Limit"},
        {".component A { .field Cell C = { Row = (1 + $", "Limit"},
        {".component A { .field Cell C = { Row = 1 - $", "Limit"},
        {".enum E { A, B = 2 * $ }", "A B Limit"},
        {".component A { .field Cell C = { Row = 1, $ }; }", "Floor"},
        {".component A { .field Cell[2] C = [{ }, { Floor = $", "Physical Fire Limit"},
        {".component A { .field map<$", "bool int8 ..."},
        {".component A { .field map<int32, $", "bool int8 ..."},
        {".component A { .field int32[$", "Element Limit"},
        {".component A { .field bool[Element] X = { $", "Physical Fire Limit"},
        {".component A { .field bool[Element] X = { Fire = $", "true false Limit"},
        {".component A { .field map<prototype, bool> X = { $", "Goblin Entity Limit"},
        {".component A { .field map<string(4), Cell[..]> X = { \"a\" = [{ $", "Row Floor"},
        {".component A { .field message[..] X = [$", "Damage null Limit"},
        {".component A { .field message X = Damage { Kind = $", "Physical Fire Limit"},
        {".component A { .field map<Element, Cell> X; }\n"
         ".entity E { .components { A { X = { Fire = { $ } } } } }",
         "Row Floor"},
        {".component A { .field int32 X = Element.$", "Physical Fire"},
        {".component A { .handler $",
         "Tick Spawned Destroyed Installed Uninstalled Loaded Damage Interrupted"},
        {".component A { .handler Tick { .state $", "pre impl post"},
        {".component B { .field entity To; }\n.component A { .requires B; .field entity Who; "
         ".field int N; .handler Damage { .on $; .body { } } }",
         "parent Who B.To"},
        {".component B { .field entity To; .field int N; }\n.component A { .handler Damage { .on "
         "B.$",
         "To"},
        {".component A { .requires Armor, $ }", "Armor A"},
        {".component A { .flags Enemy | $ }", "Enemy Friend"},
        {".entity A : $", "Goblin Entity"},
        {".entity A { .components { Armor { Rating = 1 }, $", "Armor"},
        {".entity A { .components { Armor { $ Rating = 1 } } }", "Shiny"},
        {".entity A { .components { Armor { Shiny = $ } } }", "true false Limit"},
        {".entity A { .children { Pet : $ } }", "Goblin A Entity"},
        {".entity A { .children { Pet : Goblin { Armor { $", "Rating Shiny"},
        {".view V { $ }", "Armor"},
        {".include parts/$", "declarations.ntl"},
        {".include \"pa$\";", "parts/ std/"},
        {"// .$", ""},
        {".test \"t\" { for _, m in ipairs(emitted(Damage)) do m.$ end }",
         "Amount Kind Source Where"},
        {".library L { .body { local M = {}\nfunction M.f() end\nfunction M.g() M.$ end\nreturn M "
         "} }",
         "f g"},
        {".component A { .field int32 X; .handler Damag { .body { self.$ } } }", "X"},
    };
    struct client *client = start(state);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        check(client,
              arena_format(client->arena, ".include parts/declarations.ntl;\n%s", examples[i].text),
              examples[i].labels);
    }
}

static void a_script_completes_with_types_and_doc_comments(void **state)
{
    struct client *client = start(state);
    write_file(
        client, "game.ntl",
        ".include parts/declarations.ntl; .component A { .handler Damage { .extern hit.lua; } }");
    type_text(client, "hit.lua", "--[[ \xF0\x9F\x90\x89 ]] entity.Armor.@Ra$");
    const json_t *item = at(ask(client, "completion", "{}"), "0");
    assert_string_equal(string_at(item, "textEdit.newText"), "Rating");
    assert_string_equal(place_text(client, uri_of(client, "hit.lua"), at(item, "textEdit.range")),
                        joined(client, client->marks));
    assert_string_equal(string_at(item, "detail"), "int32");
    assert_string_equal(string_at(item, "documentation.value"), "What a blow loses.");

    type_text(client, "hit.lua", "print('a' ..$");
    assert_int_equal(
        json_array_size(
            ask(client, "completion", "{'context': {'triggerKind': 2, 'triggerCharacter': '.'}}")),
        0);

    type_text(client, "game.ntl", ".component A;\n/$");
    const char *slash = "{'context': {'triggerKind': 2, 'triggerCharacter': '/'}}";
    assert_string_equal(labels_of(client, ask(client, "completion", slash)), "");
    type_text(client, "game.ntl", ".include std/$");
    assert_contains(labels_of(client, ask(client, "completion", slash)), "input.ntl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(bodies_complete_between_their_braces),
        CLIENT_TEST(bodies_complete_at_the_end_of_the_file),
        CLIENT_TEST(bodies_complete_without_their_closing_braces),
        CLIENT_TEST(bodies_complete_despite_errors_elsewhere),
        CLIENT_TEST(what_grows_completes_in_bodies),
        CLIENT_TEST(declarations_complete),
        CLIENT_TEST(a_script_completes_with_types_and_doc_comments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
