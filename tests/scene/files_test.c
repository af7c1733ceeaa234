/* Files as people save them, and the limits of a scene. */
#include "stage.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <uchar.h>

static void expect_label(stage *on, const void *data, size_t size)
{
    ntl_scene_free(on->scene);
    assert_int_equal(ntl_scene_load_memory(on->gateway, data, size, NULL, &on->scene), NTL_OK);
    assert_string_equal(Things_of(on, at(on, "\xC3\x89")).Label, "\xE2\x82\xAC\xF0\x9F\x94\xA5");
}

#define LEVEL                                                                                    \
    "\uFEFF{\r\n\t\"\u00C9\": {\"type\": \"Gun\",\r\"value\": {\"Things\": {\"Label\": \"\u20AC" \
    "\U0001F525\"}}}\r\n}"

static void a_bom_any_line_end_and_utf16_are_fine(void **state)
{
    stage *on = *state;
    static const char narrow[] = u8"" LEVEL;
    expect_label(on, narrow, sizeof narrow - 1);

    static const char16_t wide[] = u"" LEVEL;
    unsigned char bytes[sizeof wide - 2];
    for (size_t is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (unsigned char)(wide[i / 2] >> (i % 2 == is_big_endian ? 0 : 8));
        }
        expect_label(on, bytes, sizeof bytes);
        expect_label(on, bytes + 2, sizeof bytes - 2);
    }
}

static void broken_encodings_are_named(void **state)
{
    stage *on = *state;
    static const struct {
        const char *bytes;
        size_t size;
        const char *error;
    } cases[] = {{"\xFF\xFE{\0}", 5, "scene:1:2: the UTF-16 is broken here"},
                 {"\xFF\xFE\n\0\x3D\xD8}\0", 8, "scene:2:1: the UTF-16 is broken here"},
                 {"\xFF\xFE\0\0{\0\0\0", 8, "scene:1:1: this is a zero byte"},
                 {"{}\0", 3, "scene:1:3: this is a zero byte"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(
            ntl_scene_load_memory(on->gateway, cases[i].bytes, cases[i].size, NULL, NULL),
            NTL_DAMAGED);
        assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, cases[i].error));
    }
}

static void a_file_is_written_read_and_named_in_errors(void **state)
{
    stage *on = *state;
    static const char path[] = "ch\xC3\xA2teau fort.json";
    load(on, "{'Keep': {'type': 'Tank'}}");
    assert_int_equal(
        ntl_scene_write(on->gateway, path, &(ntl_scene_write_desc){.names = on->scene}), NTL_OK);
    ntl_scene_free(on->scene);
    assert_int_equal(ntl_scene_load(on->gateway, path, NULL, &on->scene), NTL_OK);
    assert_int_equal(Health_of(on, at(on, "Keep/Turret")).Points, 5);

    assert_int_equal(ntl_write_file(on->gateway, path, "{,", 2), NTL_OK);
    assert_int_equal(ntl_scene_load(on->gateway, path, NULL, NULL), NTL_DAMAGED);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "ch\xC3\xA2teau fort.json:1:2: "));

    assert_int_equal(remove(path), 0);
    assert_int_equal(ntl_scene_load(on->gateway, path, NULL, NULL), NTL_FILE_ERROR);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, path));
    assert_int_equal(ntl_scene_write(on->gateway, "no such folder/a.json", NULL), NTL_FILE_ERROR);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "cannot write no such folder/a.json"));
}

static void a_decimal_comma_changes_nothing(void **state)
{
    stage *on = *state;
    if (!setlocale(LC_ALL, "de_DE")) {
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    load(on, "{'K': {'type': 'Knight', 'value': {'Shield': {'Arc': 22.5}}}}");
    assert_true(Shield_of(on, at(on, "K")).Arc == 22.5f);
    assert_non_null(strstr(write_out(on, NULL), "{\"Arc\": 22.5}"));
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

/* Every text is in a block of its exact size, for a sanitizer to watch. */
static void a_cut_or_mistyped_file_fails_cleanly(void **state)
{
    stage *on = *state;
    load(on, "{'T': {'type': 'Gun', 'value': {'Things': {'Friends': ['./Sight'], 'Label': '\\n'},"
             "      'P': {'type': 'float', 'name': '#', 'value': 1e-7}}}}");
    const char *whole = write_out(on, NULL);
    size_t size = on->written.size - 1;
    const ntl_scene_load_desc check = {.check_only = true};
    for (size_t i = 1; i < size; i++) {
        char *text = malloc(i);
        assert_non_null(text);
        assert_int_equal(ntl_scene_load_memory(on->gateway, memcpy(text, whole, i), i, NULL, NULL),
                         NTL_DAMAGED);
        assert_int_equal(journal_skip(&on->log), 1);
        free(text);

        text = malloc(size);
        assert_non_null(text);
        for (const char *slip = "\"\\/,}[7x\xC3"; *slip; slip++) {
            memcpy(text, whole, size);
            text[i] = *slip;
            ntl_status status = ntl_scene_load_memory(on->gateway, text, size, &check, NULL);
            assert_true(status == NTL_OK || status == NTL_DAMAGED || status == NTL_MISMATCH);
            assert_int_equal(journal_skip(&on->log) > 0, status != NTL_OK);
        }
        free(text);
    }
    assert_int_equal(count_entities(on), 2);
}

/* Loads `count` openings, in which %d is the count so far, then the middle and as many closings. */
static ntl_status load_repeated(stage *on, const char *start, const char *opening, int count,
                                const char *middle, const char *closing, const char *end)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    fputs(start, stream);
    for (int i = 0; i < count; i++) {
        fprintf(stream, opening, i);
    }
    fputs(middle, stream);
    for (int i = 0; i < count; i++) {
        fputs(closing, stream);
    }
    fputs(end, stream);
    fclose(stream);
    ntl_status status = try_load(on, text, NULL);
    free(text);
    return status;
}

static ntl_status load_chain(stage *on, int depth, const char *innermost)
{
    return load_repeated(on, "{", "'E%d': {'type': 'Entity', 'value': {", depth, innermost, "}}",
                         "}");
}

static void depth_has_a_limit(void **state)
{
    stage *on = *state;
    assert_int_equal(load_chain(on, NTL_SCENE_MAX_DEPTH + 1, ""), NTL_LIMIT);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "E511: a scene has up to 512 levels"));
    assert_int_equal(load_chain(on, 100000, ""), NTL_LIMIT);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "the values are nested too deeply"));
    assert_int_equal(load_chain(on, NTL_SCENE_MAX_DEPTH, "'Health': {'Most': null}"), NTL_MISMATCH);
    assert_non_null(strstr(ntl_gateway_error(on->gateway), "scene: .../E"));
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "/E511.Health.Most: expected"));

    assert_int_equal(load_chain(on, NTL_SCENE_MAX_DEPTH, "'Follow': {'Leader': '.'}"), NTL_OK);
    const char *text = write_out(on, NULL);
    assert_int_equal(ntl_scene_load_memory(on->gateway, text, strlen(text), NULL, NULL), NTL_OK);
    assert_int_equal(count_entities(on), 2 * NTL_SCENE_MAX_DEPTH);

    ntl_attach(on->gateway, at(on, "E0"), ntl_spawn(on->gateway, Camp_Entity_id), NULL);
    assert_int_equal(ntl_scene_write_memory(on->gateway, &(ntl_buffer){0}, NULL), NTL_LIMIT);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "more levels than a scene may have"));
}

static void names_strings_attributes_and_bytes_have_limits(void **state)
{
    stage *on = *state;
    for (int over = 0; over < 2; over++) {
        ntl_status expected = over ? NTL_MISMATCH : NTL_OK;
        static const char start[] = "{'E': {'type': 'Entity', 'value': {";
        assert_int_equal(load_repeated(on, "{'E': {'type': 'Entity', 'value': {'", "x", 255 + over,
                                       "': {'type': 'Gun'}", "", "}}}"),
                         expected);
        assert_int_equal(load_repeated(on, start, "'a%d': {'type': 'bool', 'value': true},",
                                       NTL_MAX_ATTRIBUTES + over, "'Armor': {}", "", "}}}"),
                         expected);
        assert_int_equal(load_repeated(on, start, "", NTL_MAX_ATTRIBUTE_STRING_BYTES + over,
                                       "'s': {'type': 'string', 'value': '", "x", "'}}}}"),
                         expected);
    }
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "xx...: a name has up to 255 bytes"));
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "up to 1024 attributes, not 1025"));
    assert_non_null(
        journal_take(&on->log, NTL_LOG_ERROR, "1024 bytes, and there is room for 1023"));

    assert_int_equal(ntl_scene_load_memory(on->gateway, "", NTL_SCENE_MAX_BYTES + 1, NULL, NULL),
                     NTL_LIMIT);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "a scene has up to 268435456 bytes"));
}

static void a_large_level_loads(void **state)
{
    enum {
        TANKS = 10000
    };
    stage *on = *state;
    assert_int_equal(load_repeated(on, "{",
                                   "'T%d': {'type': 'Tank', 'value': {'Follow': {'Leader': 'Z'}}},",
                                   TANKS, "'Z': {'type': 'Entity'}", "", "}"),
                     NTL_OK);
    assert_int_equal(count_entities(on), 5 * TANKS + 1);
    assert_int_equal(Follow_of(on, at(on, "T9999")).Leader, at(on, "Z"));
    assert_int_equal(Health_of(on, at(on, "T5000/Turret")).Points, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(a_bom_any_line_end_and_utf16_are_fine),
        STAGED(broken_encodings_are_named),
        STAGED(a_file_is_written_read_and_named_in_errors),
        STAGED(a_decimal_comma_changes_nothing),
        cmocka_unit_test_setup_teardown(a_cut_or_mistyped_file_fails_cleanly, open_inline, shut),
        STAGED(depth_has_a_limit),
        STAGED(names_strings_attributes_and_bytes_have_limits),
        cmocka_unit_test_setup_teardown(a_large_level_loads, open_threaded, shut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
