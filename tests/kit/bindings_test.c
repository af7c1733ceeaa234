/* Bindings files as players write them, mistakes and all. */
#include "rig.h"

#include "bare.h"

#include <stdio.h>

/* In these texts a backquote stands for a double quote. */
static const char *json(const char *text, char buffer[RIG_TEXT_BYTES])
{
    SDL_strlcpy(buffer, text, RIG_TEXT_BYTES);
    for (char *quote; (quote = strchr(buffer, '`'));) {
        *quote = '"';
    }
    return buffer;
}

static ntl_status parse(rig *stage, const char *text)
{
    char buffer[RIG_TEXT_BYTES];
    return ntl_input_load_bindings_memory(stage->input, json(text, buffer), strlen(text),
                                          "keys.json");
}

static void write_json(const char *path, const char *text)
{
    char buffer[RIG_TEXT_BYTES];
    write_text(path, json(text, buffer));
}

/* What follows begins at line 2, column 1. */
#define IN_PLAY(text) "{`contexts`: {`play`: {\n" text "}}}"

static void expect_jump_on(rig *stage, SDL_Scancode key)
{
    send_key(key, true);
    send_key(key, false);
    rig_turns(stage, 1);
    expect_text(stage->intents, "Jump1");
}

static void expect_refusal(rig *stage, const char *text, ntl_status status, const char *error)
{
    assert_int_equal(parse(stage, text), status);
    assert_memory_equal(stage->log, "keys.json:", strlen("keys.json:"));
    expect_log(stage, error);
    expect_jump_on(stage, SDL_SCANCODE_J);
}

static void a_mistake_is_named_with_its_place_and_the_old_bindings_stay(void **state)
{
    rig *stage = *state;
    assert_int_equal(parse(stage, IN_PLAY("`actions`: {`Jump`: `j`}")), NTL_OK);
    ntl_input_push(stage->input, "play");
    const char *const mistakes[][2] = {
        {IN_PLAY("`actions`: {`Jump`: [`J`, `Spcae`]}"),
         "2:27: error: there is no input named 'Spcae'; did you mean 'Space'?"},
        {IN_PLAY("`actions`: {`Jump`: `LeftShift`}"), "did you mean 'Left Shift'?"},
        {IN_PLAY("`actions`: {`Jump`: `the big one`}"), "names look like 'W'"},
        {IN_PLAY("`comment`: [`é\\`]`, {`a`: null}, 1.5], `actions`: {`Jmup`: `J`}"),
         "2:52: error: the game has no intent named 'Jmup'; did you mean 'Jump'?"},
        {IN_PLAY("`actions`: {`Teleport`: `J`}"), "the choices are Jump, Fire, Move"},
        {IN_PLAY("`actions`: {`Jump`: `a\\n\\u001b[m`}"), "no input named 'a??[m'"},
        {IN_PLAY("`action`: {}"),
         "2:1: error: 'action' means nothing here; did you mean 'actions'?"},
        {IN_PLAY("`actions`: [`J`]"), "2:12: error: expected an object"},
        {IN_PLAY("`actions`: {`Jump`: 1}"), "2:21: error: expected an input's name in quotes"},
        {IN_PLAY("`actions`: {`Jump`: [[`J`]]}"), "2:22: error: expected an input's name"},
        {IN_PLAY("`actions`: {`Jump`: `Pad Left Stick`}"), "has four directions"},
        {IN_PLAY("`actions`: {`Jump`: `Mouse Position`}"), "can only be a whole range"},
        {IN_PLAY("`actions`: {`Jump`: {`up`: `W`}}"), "2:22: error: only a range has directions"},
        {IN_PLAY("`actions`: {`Jump`: {`player`: 2}}"), "2:21: error: a binding has either"},
        {IN_PLAY("`actions`: {`Jump`: {`input`: `J`, `player`: 9}}"), "2:46: error: 'player' is"},
        {IN_PLAY("`states`: {`Fire`: `Wheel Up`}"), "'Wheel Up' cannot be held"},
        {IN_PLAY("`ranges`: {`Move`: {`up`: `W`, `input`: `S`}}"), "a binding has either"},
        {IN_PLAY("`ranges`: {`Aim`: [`Mouse Position`, `Pad Right Stick`]}"),
         "2:38: error: 'Aim' cannot be both"},
        {IN_PLAY("`actions`: {`Jump`: `J`}, `states`: {`Jump`: `K`}"),
         "'Jump' is among the actions above, so it cannot be among the states"},
        {IN_PLAY("`exclusive`: `yes`"), "2:14: error: 'exclusive' is true or false"},
        {IN_PLAY("`actions`: {`Jump`: `Left\xC2\xA0Shift`}"),
         "; it holds a no-break space; did you mean 'Left Shift'?"},
        {"{\r\r\n`dead_zone`: 1}", "3:14: error: 'dead_zone' is a number from 0 to 0.9"},
        {"{`contexts`: {`menu`: {}}}", "the context 'play' is missing, and the game is using it"},
        {"{}", "1:1: error: there is no context"},
        {"[]", "1:1: error: expected an object"},
        {"7", "1:1: error: expected an object"},
        {"{`chords`: {}, `version`: 2}", "1:27: error: this release of NTL knows only version 1"},
        {"{`version`: `1`}", "knows only version 1"},
    };
    const char *const damage[][2] = {
        {IN_PLAY("`actions`: {`Jump`: `J`, `Jump`: `K`}"), "2:26: error: duplicate key \"Jump\""},
        {IN_PLAY("`actions`: {`Jump`: [`J`, ]}"), "2:25: error: JSON allows no trailing comma"},
        {IN_PLAY("`actions`: {`Jump`: [`J` `K`]}"), "2:26: error: a comma is missing before this"},
        {IN_PLAY("`actions`: {`Jump`: “J”}"), "2:21: error: this is a curly quote"},
        {IN_PLAY("`actions`:\xC2\xA0{}"), "2:11: error: this is a no-break space"},
        {IN_PLAY("`comment`: `caf\xE9`"),
         "2:16: error: this is not UTF-8, but perhaps Windows-1252"},
        {"{`dead_zone`: 0,5}", "1:16: error: JSON needs a decimal point, not a comma"},
        {IN_PLAY("// mine\n"), "2:1: error: JSON has no comments"},
        {"", "1:1: error: the file is empty"},
    };
    for (size_t i = 0; i < SDL_arraysize(mistakes); i++) {
        expect_refusal(stage, mistakes[i][0], NTL_MISMATCH, mistakes[i][1]);
    }
    for (size_t i = 0; i < SDL_arraysize(damage); i++) {
        expect_refusal(stage, damage[i][0], NTL_DAMAGED, damage[i][1]);
    }
    assert_int_equal(
        parse(stage, "{`$schema`: `keys.schema.json`, `version`: 1, `contexts`: {`play`: {}}}"),
        NTL_OK);
}

static void every_usual_encoding_is_read(void **state)
{
    rig *stage = *state;
    char buffer[RIG_TEXT_BYTES];
    const char *marked =
        json("\xEF\xBB\xBF{`contexts`:\r\n{`été`: {`actions`: {`Hop`: `K`}}}}", buffer);
    const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    for (size_t i = 0; i < 2 * SDL_arraysize(encodings); i++) {
        const char *text = marked + (i % 2 ? 3 : 0);
        char *bytes = SDL_iconv_string(encodings[i / 2], "UTF-8", text, strlen(text) + 1);
        write_bytes("mes clés.json", bytes, i < 2 ? strlen(text) : 2 * SDL_utf8strlen(text));
        SDL_free(bytes);
        assert_int_equal(ntl_input_load_bindings(stage->input, "mes clés.json"), NTL_OK);
        assert_int_equal(ntl_input_push(stage->input, "été"), NTL_OK);
        expect_jump_on(stage, SDL_SCANCODE_K);
        ntl_input_pop(stage->input);
    }
}

static void what_is_no_bindings_file_is_refused(void **state)
{
    rig *stage = *state;
    assert_int_equal(ntl_input_load_bindings(stage->input, "absent.json"), NTL_FILE_ERROR);
    expect_log(stage, "cannot read absent.json");
    assert_int_equal(ntl_input_load_bindings_memory(stage->input, "\x89PNG\0\0", 6, "image"),
                     NTL_DAMAGED);
    expect_log(stage, ": error: this is a zero byte");

    assert_int_equal(ntl_input_load_bindings_memory(stage->input, "```json\n{}", 10, "pasted"),
                     NTL_DAMAGED);
    expect_log(stage, "pasted:1:1: error: this is Markdown's fence");

    char text[RIG_TEXT_BYTES];
    json("{`contexts`: {`0`: {}", text);
    for (int i = 1; i <= 64; i++) {
        note(text, ", \"%d\": {}", i);
    }
    note(text, "}}");
    assert_int_equal(parse(stage, text), NTL_LIMIT);
    expect_log(stage, "the limit is 64 contexts");
}

/* Loads a file with so many bindings, padded with spaces to `size` bytes. */
static ntl_status load_many(rig *stage, size_t count, size_t size)
{
    char *text = test_malloc(size);
    size_t length = strlen(json("{`contexts`: {`play`: {`actions`: {`Jump`: [`J`", text));
    while (--count) {
        length += strlen(json(", `J`", text + length));
    }
    length += strlen(json("]}}}}", text + length));
    memset(text + length, ' ', size - length);
    ntl_status status = ntl_input_load_bindings_memory(stage->input, text, size, "many.json");
    test_free(text);
    return status;
}

static void a_file_may_go_up_to_the_limits(void **state)
{
    rig *stage = *state;
    const size_t mebibyte = (size_t)1024 * 1024;
    assert_int_equal(load_many(stage, 4096, mebibyte), NTL_OK);
    assert_int_equal(load_many(stage, 4097, mebibyte), NTL_LIMIT);
    expect_log(stage, "the limit is 4096 bindings");
    assert_int_equal(load_many(stage, 1, mebibyte + 1), NTL_LIMIT);
    expect_log(stage, "the limit of 1048576 bytes");
}

static void any_damage_is_survived(void **state)
{
    rig *stage = *state;
    const char whole[] = IN_PLAY("`actions`: {`Jump`: [`J`, {`input`: `K`, `player`: 2}]},"
                                 "`ranges`: {`Move`: {`up`: `W`}}, `exclusive`: true");
    for (size_t at = 0; at + 1 < sizeof whole; at++) {
        char text[sizeof whole];
        for (const char *damage = "`\\{]1\xFF"; *damage; damage++) {
            memcpy(text, whole, sizeof whole);
            text[at] = *damage;
            if (parse(stage, text) != NTL_OK) {
                expect_log(stage, ": error: ");
            }
        }
        text[at] = '\0';
        assert_int_equal(parse(stage, text), NTL_DAMAGED);
        expect_log(stage, ": error: ");
    }
}

static void an_edited_file_takes_effect_in_the_running_game(void **state)
{
    rig *stage = *state;
    write_json("keys.json", IN_PLAY("`actions`: {`Jump`: `J`}, `states`: {`Fire`: `F`}"));
    stage->desc.folder = ".";
    stage->desc.bindings = "keys.json";
    rig_start(stage);
    assert_string_equal(ntl_app_path(stage->app, "art/hero.png"), "./art/hero.png");
    assert_string_equal(ntl_app_path(stage->app, "/hero.png"), "/hero.png");
    send_key(SDL_SCANCODE_F, true);
    write_json("keys.json", IN_PLAY("`actions`: {`Jump`: `KK`}"));
    rig_turns(stage, TURNS_TO_NOTICE);
    expect_log(stage, "./keys.json:2:21: error: there is no input named 'KK'");
    expect_text(stage->intents, "+Fire1");

    write_json("keys.json", "{`contexts`: {`first`: {}, `play`: {`actions`: {`Jump`: `K`}}}}");
    rig_turns(stage, TURNS_TO_NOTICE);
    expect_log(stage, "reloaded ./keys.json");
    assert_string_equal(ntl_app_log_line(stage->app, 0, NULL), "reloaded ./keys.json");
    expect_text(stage->intents, "-Fire1");
    expect_jump_on(stage, SDL_SCANCODE_K);

    write_json("keys.json", IN_PLAY(""));
    rig_turns(stage, TURNS_TO_NOTICE);
    expect_log(stage, "the context 'first' is missing");
    expect_jump_on(stage, SDL_SCANCODE_K);
}

static void a_schema_without_the_standard_file_can_still_poll(void **state)
{
    rig *stage = *state;
    stage->desc.world.schema = &Bare_schema;
    stage->desc.input = NULL;
    rig_start(stage);
    assert_int_equal(parse(stage, IN_PLAY("`states`: {`Jump`: `J`}")), NTL_OK);
    ntl_input_push(stage->input, "play");
    send_key(SDL_SCANCODE_J, true);
    rig_turns(stage, 1);
    assert_true(ntl_input_held(stage->input, 1, Bare_Intent_Jump));
}

int test_bindings(void)
{
    const struct CMUnitTest tests[] = {
        STARTED(a_mistake_is_named_with_its_place_and_the_old_bindings_stay),
        STARTED(every_usual_encoding_is_read),
        STARTED(what_is_no_bindings_file_is_refused),
        STARTED(a_file_may_go_up_to_the_limits),
        STARTED(any_damage_is_survived),
        PREPARED(an_edited_file_takes_effect_in_the_running_game),
        PREPARED(a_schema_without_the_standard_file_can_still_poll),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
