/* Renaming edits every marked place and no other, or refuses. */
#include "client.h"

static void expect_marked_edits(struct client *client)
{
    json_t *changes = at(ask(client, "rename", "{'newName': 'Renamed'}"), "changes");
    assert_string_equal(client->error ? client->error : "", "");
    string_list places = {0};
    for (void *file = json_object_iter(changes); file;
         file = json_object_iter_next(changes, file)) {
        const json_t *edits = json_object_iter_value(file);
        for (size_t i = 0; i < json_array_size(edits); i++) {
            const json_t *edit = json_array_get(edits, i);
            assert_string_equal(string_at(edit, "newText"), "Renamed");
            ARRAY_PUSH(client->arena, &places,
                       place_text(client, json_object_iter_key(file), at(edit, "range")));
        }
    }
    assert_string_equal(joined(client, places), joined(client, client->marks));
    client->marks.count = 0;
}

static const char without_was[] = "{'initializationOptions': {'renameAddsWas': false}}";

static void a_field_is_renamed_across_includes_scripts_and_roots(void **state)
{
    struct client *client = *state;
    initialize(client, without_was);
    write_file(client, "health.ntl",
               ".component Health { .field int32 @Points .was Hits; .handler Tick { .extern "
               "tick.lua; } }\n"
               ".component Score { .field int32 Points; .handler Tick { .body { self.Points = "
               "entity.Health.@Points } } }\n");
    write_file(client, "editor/tool.ntl",
               ".include ../health.ntl; .entity Dummy { .components { Health { @Points = 1 } } }");
    write_file(client, "game.ntl",
               ".include health.ntl;\n"
               ".entity Goblin { .components { Health { @Points = 3 }, Score { Points = 1 } } }\n"
               ".entity Camp { .children { Guard : Goblin { Health { @Points = 5 } } } }\n"
               ".library Aid { .body { return { heal = function(e) e.Health.@Points = 9 end } } }\n"
               ".test \"Points\" { local e = spawn(Goblin, Health { [\"@Points\"] = 1 })\n"
               "    local own = { Points = 2 } assert(own.Points == e.Health[\"@Points\"]) }\n");
    type_text(client, "tick.lua",
              "-- Points \xF0\x9F\x90\x89\n--[[\xF0\x9F\x90\x89]] self.@Poi$nts = 1\n"
              "if false then local h = self h.@Points = 2 end\n");
    expect_marked_edits(client);
}

static void each_kind_of_name_is_renamed(void **state)
{
    static const char *const examples[] = {
        ".component P { .field vec2 @$At; } .component Q { .field vec2 At; }\n"
        ".test \"t\" { local f = P.@At assert(nearest(f, vec2()) == nearest(Q.At, vec2()).P.@At) }",
        ".message M; .component A { .field entity @To; .handler M { .on @$To; .native f; } }\n"
        ".component B { .requires A; .handler M { .on A.@To; .body { print(receiver.A.@To) } } }",
        ".message M; .component @A { .field entity To; }\n"
        ".component B { .requires @A; .handler M { .on @$A.To; .native f; } }",
        ".enum E { A, @$B, C = @B } .enum F { B } .const int32 K = E.@B; .struct S { .field E X = "
        "@B; .field F Y = B; }\n"
        ".test \"t\" { local e = E assert(E.@B == e.@B and F.B) }",
        ".enum @$E { A } .struct S { .field @E[2] X = [@E.A, A]; } .globals { .function @E F(@E "
        "e); } .test \"t\" { assert(@E.A) }",
        ".families { A, @$B } .component C { .flags A | @B; .field uint64 M = Family.@B; } .entity "
        "B { .flags @B; }\n"
        ".test \"t\" { assert(spawn(B):is(Family.@B)) }",
        ".const int32 @N = 2; .struct S { .field int32[..@N] A; .field string(@N) B; .field int32 "
        "C = -@N; }\n"
        ".test \"t\" { assert(@$N) local N = 1 assert(N) }",
        ".const int32 @$N = 2; .const int32[@N * 2 - 3] K = [(1 - @N) * -@N | @N / 2];",
        ".enum E { @$A = 2, B = @A * 2 - -@A } .const E K = @A + 4;",
        ".component @$A { .field int32 X; } .component B { .requires @A; } .view V { @A }\n"
        ".entity P { .components { @A } } .entity Q : P { .without { @A } }\n"
        ".test \"t\" { for e in each(@A) do e:add(@A { X = e.@A.X }) end }\n"
        ".library L { .body { return { f = function(e) return e.@A end } } }",
        ".entity @$P; .entity Q : @P { .children { P : @P } } .const prototype K = @P; .test \"t\" "
        "{ spawn(@P) }",
        ".message @M { .field int32 X; } .component C { .handler @$M { .body { emit(@M { X = 1 }) "
        "emit(msg) } } }",
        ".message M { .field int32 @$X; } .struct S { .field int32 X; }\n"
        ".test \"t\" { assert(emitted(M)[1].@X) for _, m in ipairs(emitted(M)) do assert(m.@X) end "
        "}",
        ".struct S { .field int32 @$X; } .message M { .field S One = { @X = 1 }; .field S[..2] "
        "Many; }\n"
        ".test \"t\" { local m = M { One = { @X = 2 } } m.Many = { { @X = 3 } } "
        "table.insert(m.Many, { @X = m.Many[1].@X }) }",
        ".struct S { .field int32 @$X; } .struct T { .field int32 X; } .test \"t\" { L.f(S {}) }\n"
        ".library L { .body { return { X = 1, f = function(s) return s.@X end } } }",
        ".enum @$E { A } .struct S { .field map<@E, int32[@E]> X = { @E.A = [1] }; }",
        ".enum E { @$A } .struct S { .field map<E, int32[E]> X = { @A = { E.@A = 1 } }; }",
        ".message @$M { .field int32 X; } .const message[..] K = [@M { X = 1 }, @M];",
        ".message M { .field int32 @$X; } .const message K = M { @X = 1 };",
        ".struct S { .field int32 @$X; } .message M { .field map<string(4), S> All; }\n"
        ".test \"t\" { local m = M { All = { X = { @X = 1 } } } m.All.X = { @X = m.All.X.@X }\n"
        "for _, s in pairs(m.All) do print(s.@X) end }",
        ".message M { .field int32 @$X; } .message N { .field int32 X; } .globals { .field message "
        "Latest; }\n"
        ".test \"t\" { local m = globals.Latest if typeof(m) == M then print(m.@X) end }",
        ".globals { .field int32 @$G; } .test \"t\" { globals.@G = 1 }",
        ".globals { .function void @F(); } .test \"t\" { globals.@$F() }",
        ".library @$L { .body { local L = {} return L } } .test \"t\" { assert(@L) }",
        ".library L { .body { local M = {} function M.@f() end function M.g() M.@f() end return M "
        "} }\n"
        ".test \"t\" { local l = L l.@f() L.@$f() }",
        ".library L { .body { local function f() end return { @$f = f } } } .test \"t\" { L.@f() }",
        ".test \"t\" { local @a = 1 do local a = @$a + 1 print(a) end @a = { a = @a } return "
        "function() return @a end }",
        ".test \"t\" { local function f(@$x) for x = 1, @x do print(x) end end f(1) } .struct "
        "Broken { .field flaot X; }",
    };
    struct client *client = *state;
    initialize(client, without_was);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        type_text(client, "game.ntl", examples[i]);
        expect_marked_edits(client);
    }
}

/* Applies the edits to a text of one line, and drops its cursor. */
static const char *edited(struct client *client, const char *text, const json_t *edits)
{
    int cursor = (int)strcspn(text, "$");
    text = arena_format(client->arena, "%.*s%s", cursor, text, text + cursor + 1);
    for (size_t i = json_array_size(edits); i-- > 0;) {
        const json_t *edit = json_array_get(edits, i);
        text = arena_format(client->arena, "%.*s%s%s",
                            (int)json_integer_value(at(edit, "range.start.character")), text,
                            string_at(edit, "newText"),
                            text + json_integer_value(at(edit, "range.end.character")));
    }
    return text;
}

static void what_saves_know_by_name_keeps_that_as_a_former_name(void **state)
{
    static const struct {
        const char *before;
        const char *after;
    } examples[] = {
        {".component C { .field int32 $A = 1; } .test \"t\" { print(C { A = 2 }) }",
         ".component C { .field int32 New .was A = 1; } .test \"t\" { print(C { New = 2 }) }"},
        {".globals { .field int32 $A; }", ".globals { .field int32 New .was A; }"},
        {".view V { $A } .component A .was B;", ".view V { New } .component New .was A .was B;"},
        {".message $A { }", ".message New .was A { }"},
        {".entity P; .entity $A : P;", ".entity P; .entity New .was A : P;"},
        {".enum E { $A = 2 B = A }", ".enum E { New .was A = 2 B = New }"},
        {".struct S { .field int32 $A .was B .transient .was New; }",
         ".struct S { .field int32 New .was B .transient .was A; }"},
        {".component $New;", ".component New;"},
        {".struct $A; .const A B = {};", ".struct New; .const New B = {};"},
        {".families { $A, B } .const int32 K = A | B;",
         ".families { New .was A, B } .const int32 K = New | B;"},
    };
    struct client *client = *state;
    initialize(client, "{}");
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        type_text(client, "game.ntl", examples[i].before);
        json_t *changes = at(ask(client, "rename", "{'newName': 'New'}"), "changes");
        assert_string_equal(client->error ? client->error : "", "");
        const json_t *edits = json_object_iter_value(json_object_iter(changes));
        assert_string_equal(edited(client, examples[i].before, edits), examples[i].after);
    }
}

static void a_rename_that_could_do_harm_is_refused(void **state)
{
    static const struct {
        const char *text;
        const char *name;
        const char *reason;
    } examples[] = {
        {".component $A;", "", "not a name"},
        {".component $A;", "9a", "not a name"},
        {".component $A;", "a b", "not a name"},
        {".component $A;", "caf\xC3\xA9", "not a name"},
        {".struct S { .field int32 $A; }", "end", "keyword of Lua"},
        {".component $A;", "spawn", "built-in name"},
        {".component $A;", "send", "method of entities"},
        {".component $A;", "Tick", "built-in"},
        {".component $A; .message B;", "B", "already declared"},
        {".struct S { .field int32 $A; .field int32 B; }", "B", "already declared"},
        {".enum E { X } .struct $S;", "E_X", "in C"},
        {".const int32 $K = 1; .test \"t\" { local k = 2 assert(K < k) }", "k", "is taken"},
        {".test \"t\" { local $a = 1 local b = 2 assert(a < b) }", "b", "is taken"},
        {".test \"t\" { local b = 1 local $a = 2 assert(a > b) }", "b", "is taken"},
        {".test \"t\" { local $a = print a(type(1)) }", "type", "is taken"},
        {".enum E { A } .const int32 $K = 0; .struct S { .field E X = K; }", "A", "is taken"},
        {".library L { .body { return { $f = 1, g = 2 } } }", "g", "is taken"},
        {".component A { .handler $Tick { .native f; } }", "B", "built in"},
        {".component A { .handler Tick { .body { print($self) } } }", "B", "built in"},
        {".test \"t\" { $print() }", "B", "built in"},
        {"// no$thing", "B", "no name here"},
        {".component $A; .test \"t\" { if A }", "B", "fix it first: game.ntl:1"},
        {".component $A; .entity P { .components { A = } }", "B", "fix it first"},
        {".test \"t\" { local $a = 1 if a }", "b", "fix this body first"},
        {".struct S { .field int32 $X; } .struct T { .field int32 X; }\n"
         ".test \"t\" { local function x(v) return v.X end x(S {}) x(T {}) }",
         "Y", "game.ntl:2 the name also means T.X"},
        {".struct S { .field int32 $X; } .struct T { .field int32 X; }\n"
         ".test \"t\" { local function x(v) return v.X end x(S {}) x(({ T {} })[1]) }",
         "Y", "cannot tell whether the 'X' at game.ntl:2"},
        {".message M { .field int32 $X; } .message N { .field int32 X; } .globals { .field message "
         "Latest; }\n"
         ".test \"t\" { print(globals.Latest.X) }",
         "Y", "cannot tell whether the 'X' at game.ntl:2"},
        {".struct S { .field int32 $X; }\n.test \"t\" { local t = { X = 1 } print(S(t)) }", "Y",
         "cannot tell whether the 'X' at game.ntl:2"},
    };
    struct client *client = *state;
    initialize(client, "{}");
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        type_text(client, "game.ntl", examples[i].text);
        ask(client, "rename", arena_format(client->arena, "{'newName': '%s'}", examples[i].name));
        const char *error = client->error ? client->error : examples[i].text;
        assert_contains(error, examples[i].reason);
    }
}

static void a_client_that_can_ask_gets_the_doubtful_edits_to_confirm(void **state)
{
    struct client *client = *state;
    const json_t *result = initialize(
        client, "{'capabilities': {'textDocument': {'rename': {'prepareSupport': true}}, "
                "'workspace': {'workspaceEdit': {'documentChanges': true, "
                "'changeAnnotationSupport': {}}}}}");
    assert_true(json_is_true(at(result, "capabilities.renameProvider.prepareProvider")));
    type_text(client, "game.ntl",
              ".struct S { .field int32 X$; } .struct T { .field int32 X; }\n"
              ".library L { .body { return { f = function(v) return v.X end } } }");
    assert_string_equal(string_at(ask(client, "prepareRename", "{}"), "placeholder"), "X");
    result = ask(client, "rename", "{'newName': 'Y'}");
    const json_t *change = at(result, "documentChanges.0");
    assert_int_equal(json_integer_value(at(change, "textDocument.version")), client->version);
    assert_int_equal(json_array_size(at(change, "edits")), 2);
    assert_null(at(change, "edits.0.annotationId"));
    const json_t *annotation =
        json_object_get(at(result, "changeAnnotations"), string_at(change, "edits.1.annotationId"));
    assert_true(json_is_true(at(annotation, "needsConfirmation")));
}

static void the_standard_files_are_never_edited(void **state)
{
    struct client *client = *state;
    initialize(client, "{}");
    type_text(client, "game.ntl", ".include std/input.ntl; .test \"t\" { assert($IntentFired) }");
    ask(client, "rename", "{'newName': 'Button'}");
    assert_non_null(client->error);
    assert_contains(client->error, "NTL's own files");
    type_text(client, "game.ntl", ".include std/input.ntl; .enum $Intent { Jump }");
    ask(client, "rename", "{'newName': 'Action'}");
    assert_non_null(client->error);
    assert_contains(client->error, "NTL's own files use the name 'Intent', at input.ntl:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(a_field_is_renamed_across_includes_scripts_and_roots),
        CLIENT_TEST(each_kind_of_name_is_renamed),
        CLIENT_TEST(what_saves_know_by_name_keeps_that_as_a_former_name),
        CLIENT_TEST(a_rename_that_could_do_harm_is_refused),
        CLIENT_TEST(a_client_that_can_ask_gets_the_doubtful_edits_to_confirm),
        CLIENT_TEST(the_standard_files_are_never_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
