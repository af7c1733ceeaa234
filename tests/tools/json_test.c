/* Reads ntlc's JSON with Jansson, and compares it with the source and with what C makes of it. */
#include "describe.h"
#include "everything.h"
#include "fixture.h"

#include <jansson.h>

/* Expected values are written with single quotes. */
static void expect(struct arena *arena, const json_t *value, const char *expected)
{
    char *text = arena_copy(arena, expected, strlen(expected));
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    json_t *wanted = json_loads(text, JSON_DECODE_ANY, NULL);
    assert_non_null(wanted);
    if (!json_equal(value, wanted)) {
        fail_msg("%s is not %s", json_dumps(value, JSON_ENCODE_ANY), text);
    }
    json_decref(wanted);
}

/* Follows a path such as "components/Health/fields/0", in which a name picks from an array too. */
static const json_t *at(const json_t *value, const char *path)
{
    char step[64] = {0};
    size_t length = strcspn(path, "/");
    memcpy(step, path, length);
    const json_t *found = json_object_get(value, step);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(value, i), "name"));
        if ((name && strcmp(name, step) == 0) || (length == 1 && (size_t)(*step - '0') == i)) {
            found = json_array_get(value, i);
        }
    }
    if (!found) {
        fail_msg("there is no '%s'", step);
    }
    return path[length] ? at(found, path + length + 1) : found;
}

static json_t *parse(const struct text *text)
{
    json_error_t error;
    json_t *document = json_loads(text_string(text), JSON_REJECT_DUPLICATES, &error);
    if (!document) {
        fail_msg("line %d: %s", error.line, error.text);
    }
    return document;
}

static json_t *describe(struct arena *arena, const char *path, const char *text)
{
    struct compiler_options options = {path, .check_only = true, .emit_json = true};
    if (text) {
        struct memory_files *files = memory_files_create(arena);
        memory_files_add(arena, files, path, text, strlen(text));
        options.file_system = &files->file_system;
    }
    struct compilation compilation = compile(arena, &options);
    if (compilation.diagnostics->error_count > 0) {
        fail_msg("%s", report_of(compilation));
    }
    return parse(&compilation.json);
}

static void compare_layout(const json_t *record, const ntl_type *type)
{
    assert_int_equal(json_integer_value(at(record, "size")), type->size);
    assert_int_equal(json_array_size(at(record, "fields")), type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const json_t *field = json_array_get(at(record, "fields"), i);
        assert_string_equal(json_string_value(at(field, "name")), type->fields[i].name);
        assert_string_equal(json_string_value(at(field, "type/name")), type->fields[i].type->name);
        assert_int_equal(json_integer_value(at(field, "offset")), type->fields[i].offset);
        assert_int_equal(json_integer_value(at(field, "type/size")), type->fields[i].type->size);
    }
}

static void ids_and_layouts_are_those_of_c(void **state)
{
    const ntl_schema *schema = &My_Game_schema;
    json_t *document = describe(*state, EVERYTHING, NULL);
    static const char *const lists[] = {"components", "messages", "prototypes", "views"};
    uint32_t counts[] = {schema->component_count, schema->message_count, schema->prototype_count,
                         schema->view_count};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        assert_int_equal(json_array_size(at(document, lists[i])), counts[i]);
        for (size_t j = 0; j < counts[i]; j++) {
            const json_t *item = json_array_get(at(document, lists[i]), j);
            ntl_id id = ntl_find_id(schema, json_string_value(at(item, "name")));
            assert_int_equal(json_integer_value(at(item, "id")), id);
            if (ntl_type_of(schema, id)) {
                compare_layout(item, ntl_type_of(schema, id));
            }
        }
    }
    for (size_t i = 0; i < schema->struct_count; i++) {
        compare_layout(at(at(document, "structs"), schema->structs[i]->name), schema->structs[i]);
    }
    compare_layout(at(document, "globals"), schema->globals);
    json_decref(document);
}

static void declarations_are_as_written(void **state)
{
    static const char *const cases[][2] = {
        {"format", "'ntl-schema'"},
        {"version", "1"},
        {"assembly", "'entities'"},
        {"c_name", "'My_Game_schema'"},
        {"debug", "true"},
        {"files", "['everything.ntl', 'common.ntl']"},
        {"constants/Least/value", "'-9223372036854775808'"},
        {"constants/Most/value", "'18446744073709551615'"},
        {"constants/Tenth/value", "0.1"},
        {"constants/Endless/value", "'-inf'"},
        {"constants/Favorite/value", "'Orc'"},
        {"constants/Odd/value", "'\\\"?\?/\\\\\\né1é*/'"},
        {"constants/Corner/value", "{'X': 9, 'Y': 2.0}"},
        {"constants/Axes/value", "[[0.0, 0.0, 0.0], [0.0, -0.0, 1000.0]]"},
        {"constants/Primes/type",
         "{'kind': 'list', 'name': 'int16[..3]', 'size': 12, 'alignment': 4, 'length': 3,"
         " 'element': {'kind': 'int16', 'name': 'int16', 'size': 2, 'alignment': 2}}"},
        {"enums/Element/members/Ice/was", "['Cold']"},
        {"enums/Element/members/Venom/value", "6"},
        {"enums/Side/location", "{'file': 'common.ntl', 'line': 4}"},
        {"families/Flying/bit", "2"},
        {"messages/Tick/location", "null"},
        {"messages/Damage/fields/Kind/default", "'Fire'"},
        {"components/Kinds/fields/Cache/transient", "true"},
        {"components/Kinds/fields/Entity/default", "null"},
        {"components/Kinds/fields/Uint32/default", "4294967295"},
        {"components/Awkward/fields/class/c_name", "'class_'"},
        {"components/Health/fields/Points/doc", "'Zero is dead.'"},
        {"components/Health/flags", "[1]"},
        {"components/Shield/requires", "['Health', 'Armor', 'template']"},
        {"handlers/0/state", "'post'"},
        {"handlers/0/priority", "'superhigh'"},
        {"handlers/0/native", "'on_damage'"},
        {"handlers/0/runs", "'native'"},
        {"prototypes/Tough/flags", "[2, 8]"},
        {"prototypes/Orc/bases", "['Goblin', 'Tough']"},
        {"prototypes/Orc/components",
         "[{'component': 'Health', 'values': {'Points': 30, 'Maximum': 200}},"
         " {'component': 'Armor', 'values': {'Rating': 5}}]"},
        {"prototypes/Goblin/pipes/Damage", "[1, 0]"},
        {"prototypes/Tank/children/1",
         "{'name': 'left ?\?/ gun', 'prototype': 'Orc', 'components': []}"},
        {"globals/functions/Beep/result", "null"},
        {"globals/functions/Describe/parameters/new/type/kind", "'struct'"},
        {"libraries/0/name", "'Base'"},
        {"views/Bars/components", "['Health', 'template']"},
        {"tests/0/name", "'what?\?! a \\\"name\\\"'"},
    };
    json_t *document = describe(*state, EVERYTHING, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(*state, at(document, cases[i][0]), cases[i][1]);
    }
    json_decref(document);
}

static void what_grows_is_described(void **state)
{
    static const char *const cases[][2] = {
        {"constants/Ranks/type",
         "{'kind': 'map', 'name': 'map<string(..), int8[..]>', 'size': 16, 'alignment': 8,"
         " 'key': {'kind': 'growing_string', 'name': 'string(..)', 'size': 16, 'alignment': 8},"
         " 'value': {'kind': 'growing_list', 'name': 'int8[..]', 'size': 16, 'alignment': 8,"
         " 'element': {'kind': 'int8', 'name': 'int8', 'size': 1, 'alignment': 1}},"
         " 'value_offset': 16, 'entry_size': 32}"},
        {"constants/Ranks/value", "[{'key': 'b', 'value': [1]}, {'key': 'a', 'value': []}]"},
        {"constants/Orders/type/index/name", "'Slot'"},
        {"constants/Orders/type/members", "['Head', 'Hand']"},
        {"constants/Orders/type/element/kind", "'message'"},
        {"constants/Orders/value", "[null, {'Hit': {'Amount': 3}}]"},
    };
    json_t *document =
        describe(*state, "game.ntl",
                 ".enum Slot { Head, Hat = Head, Hand } .message Hit { .field int32 Amount; }\n"
                 ".const map<string(..), int8[..]> Ranks = { \"b\" = [1], \"a\" = [] };\n"
                 ".const message[Slot] Orders = { Hand = Hit { Amount = 3 } };");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(*state, at(document, cases[i][0]), cases[i][1]);
    }
    json_decref(document);
}

static void a_joined_handler_names_its_link(void **state)
{
    static const char *const cases[][2] = {
        {"handlers/0/on", "'parent'"},
        {"handlers/1/on", "'Plate.Wearer'"},
        {"handlers/2/on", "null"},
        {"prototypes/Mail/pipes", "{'Hit': [2]}"},
    };
    json_t *document =
        describe(*state, "game.ntl",
                 ".message Hit; .entity Mail { .components { Plate } }\n"
                 ".component Plate { .field entity Wearer;\n"
                 ".handler Hit { .on parent; .native a; }\n"
                 ".handler Hit { .on Wearer; .native b; } .handler Hit { .native c; } }");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(*state, at(document, cases[i][0]), cases[i][1]);
    }
    json_decref(document);
}

static void sendings_are_followed_through_functions(void **state)
{
    static const char *const cases[][2] = {
        {"entity:send(A) entity:send(A {}) broadcast(B)",
         "[{'message': 'A', 'by': 'send'}, {'message': 'B', 'by': 'broadcast'}]"},
        {"local value = B {} emit(value)", "[{'message': 'B', 'by': 'emit'}]"},
        {"Mail.forward(entity, A)", "[{'message': 'A', 'by': 'post'}]"},
        {"Mail.forward(entity, B)", "[{'message': 'B', 'by': 'post'}]"},
        {"pcall(Mail.ring, entity)", "[{'message': 'A', 'by': 'send'}]"},
        {"pcall(function() emit(A) end)", "[{'message': 'A', 'by': 'emit'}]"},
        {"Mail.steps[math.random(2)]()",
         "[{'message': 'A', 'by': 'emit'}, {'message': 'B', 'by': 'emit'}]"},
        {"emit(now() > 1 and A or B)",
         "[{'message': 'A', 'by': 'emit'}, {'message': 'B', 'by': 'emit'}]"},
        {"for _, other in ipairs({ entity }) do other:send(B) end",
         "[{'message': 'B', 'by': 'send'}]"},
        {"emit(({ A, B })[math.random(2)])", "[{'message': null, 'by': 'emit'}]"},
        {"Mail:send(A)", "[]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = arena_format(
            *state,
            ".message A; .message B;\n"
            ".library Mail { .body { return {\n"
            "    forward = function(to, message) to:post(message) end,\n"
            "    ring = function(to) to:send(A) end,\n"
            "    send = function(_, message) return message end,\n"
            "    steps = { function() emit(A) end, function() emit(B) end } } } }\n"
            ".component C { .handler Tick { .body { %s } }\n"
            "    .handler A { .body { Mail.forward(entity, B) } } .handler B { .body { } } }",
            cases[i][0]);
        json_t *document = describe(*state, "game.ntl", text);
        expect(*state, at(document, "handlers/0/sends"), cases[i][1]);
        json_decref(document);
    }
}

static void what_users_write_stays_text(void **state)
{
    json_t *document = describe(*state, "game.ntl",
                                "/// \", \"name\": \"Other \\\n/// \xFF \xE2\x80\xA8\n"
                                ".const string Text = \"\\27[2J\\t\\r\\127\\u{1F5E1}\";");
    expect(*state, at(document, "constants/Text/doc"),
           "'\\', \\'name\\': \\'Other \\\\\\n\\uFFFD \\u2028'");
    expect(*state, at(document, "constants/Text/value"), "'\\u001B[2J\\t\\r\\u007F\\uD83D\\uDDE1'");
    json_decref(document);
}

static void diagnostics_have_places_hints_and_notes(void **state)
{
    struct compilation compilation =
        compile_text(*state, "/* é */ .message A; .message A;\n"
                             ".component Health; .entity E { .components { Helth } }");
    diagnose(compilation.diagnostics, DIAGNOSTIC_HEADER_NAME, (struct span){0}, "\"\xFF\n\033");
    struct text text = {.arena = *state};
    describe_diagnostics(compilation.diagnostics, &text);
    assert_int_equal(strcspn(text.bytes, "\n\033"), text.length - 1);
    json_t *document = parse(&text);
    static const char *const cases[][2] = {
        {"errors", "2"},
        {"warnings", "1"},
        {"diagnostics/0",
         "{'severity': 'warning', 'code': 'header-name', 'message': '\\'\\uFFFD\\n\\u001B', "
         "'file': null,"
         " 'line': 0, 'column': 0, 'end_line': 0, 'end_column': 0, 'hint': null, 'mod': null,"
         " 'notes': []}"},
        {"diagnostics/1/code", "'duplicate-name'"},
        {"diagnostics/1/file", "'game.ntl'"},
        {"diagnostics/1/column", "30"},
        {"diagnostics/1/notes/0/column", "18"},
        {"diagnostics/2/severity", "'error'"},
        {"diagnostics/2/line", "2"},
        {"diagnostics/2/column", "46"},
        {"diagnostics/2/end_column", "51"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(*state, at(document, cases[i][0]), cases[i][1]);
    }
    assert_contains(json_string_value(at(document, "diagnostics/2/hint")), "'Health'");
    json_decref(document);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(ids_and_layouts_are_those_of_c),
        ARENA_TEST(declarations_are_as_written),
        ARENA_TEST(what_grows_is_described),
        ARENA_TEST(a_joined_handler_names_its_link),
        ARENA_TEST(sendings_are_followed_through_functions),
        ARENA_TEST(what_users_write_stays_text),
        ARENA_TEST(diagnostics_have_places_hints_and_notes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
