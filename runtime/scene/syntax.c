#include "syntax.h"

#include "c_locale.h"

#include <stdio.h>
#include <string.h>

typedef struct source {
    const char *text; /* UTF-8, without a BOM */
    size_t size;
    json_t *value;
    json_error_t error;
} source;

/* Jansson's own line and column take no lone CR for a line's end, and point past the token. */
static void report_at(scene_report *report, ntl_status status, const source *file, size_t offset,
                      const char *text)
{
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < offset; i++) {
        char letter = file->text[i];
        bool ends_line = letter == '\n' ||
                         (letter == '\r' && (i + 1 == file->size || file->text[i + 1] != '\n'));
        line += ends_line;
        column = ends_line ? 1 : column + ((letter & 0xC0) != 0x80);
    }
    ntl_scene_report(report, status, ":%zu:%zu: %s", line, column, text);
}

static bool is_one_of(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

/* Where a token begins, where the one before it does, and where the innermost open bracket is. */
typedef struct landmarks {
    size_t token;
    size_t previous;
    size_t bracket;
    bool is_in_string;
} landmarks;

/* Goes over text that Jansson has accepted, but for the last token. */
static landmarks survey(const source *file, size_t end)
{
    static const char spaces[] = " \t\r\n";
    static const char marks[] = " \t\r\n{}[]:,\"";
    uint32_t open[JSON_PARSER_MAX_DEPTH + 2] = {0};
    size_t depth = 0;
    landmarks found = {0};
    for (size_t at = 0; at < end;) {
        char first = file->text[at++];
        if (is_one_of(first, spaces)) {
            continue;
        }
        found.previous = found.token;
        found.token = at - 1;
        if (first == '"') {
            while (at < end && file->text[at] != '"') {
                at += file->text[at] == '\\' ? 2 : 1;
            }
            found.is_in_string = at++ >= end;
        } else if (is_one_of(first, "{[") && depth <= JSON_PARSER_MAX_DEPTH) {
            open[++depth] = (uint32_t)found.token;
        } else if (is_one_of(first, "}]") && depth) {
            depth--;
        }
        while (!is_one_of(first, marks) && at < end && !is_one_of(file->text[at], marks)) {
            at++;
        }
    }
    found.bracket = open[depth];
    return found;
}

static bool begins_with(const source *file, size_t offset, const char *word)
{
    return strlen(word) <= file->size - offset &&
           memcmp(file->text + offset, word, strlen(word)) == 0;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Any of U+2018 to U+201F, or a guillemet: what word processors make of a quote. */
static bool is_curly_quote(const source *file, size_t at)
{
    return (begins_with(file, at, "\xE2\x80") && at + 2 < file->size &&
            (file->text[at + 2] & 0xF8) == 0x98) ||
           begins_with(file, at, "\xC2\xAB") || begins_with(file, at, "\xC2\xBB");
}

static const char plain_quotes[] = "JSON needs plain double quotes";

/* A curly quote may be the end that a string was meant to have. Moves `found` to the first. */
static bool find_curly_quote(const source *file, landmarks *found, size_t start, size_t end)
{
    static const char apostrophe[] = "\xE2\x80\x99";
    for (size_t at = start; at < end; at++) {
        if (is_curly_quote(file, at) && !begins_with(file, at, apostrophe)) {
            found->token = at;
            return true;
        }
    }
    return false;
}

static const char *explain_string(const source *file, landmarks *found, size_t end)
{
    if (strstr(file->error.text, "escape")) {
        return "this string has an escape that JSON lacks; a backslash is written \\\\";
    }
    if (strstr(file->error.text, "newline") || is_one_of(file->text[end], "\r\n")) {
        return find_curly_quote(file, found, found->token, end)
                   ? plain_quotes
                   : "this string does not end on its line; a line break is written \\n";
    }
    return file->text[end] == '\t' ? "this string holds a tab, which is written \\t" : NULL;
}

/* A word where a value belongs. */
static const char *explain_value(const source *file, size_t at)
{
    static const char no_number[] =
        "JSON has no such number; write \"inf\", \"-inf\" or \"nan\", in quotes";
    static const char no_word[] = "JSON's words are true, false and null, in small letters";
    static const char *const habits[][2] = {
        {"NaN", no_number}, {"nan", no_number}, {"Infinity", no_number}, {"inf", no_number},
        {"True", no_word},  {"TRUE", no_word},  {"False", no_word},      {"FALSE", no_word},
        {"None", no_word},  {"NULL", no_word},  {"nil", no_word}};
    char first = file->text[at];
    for (size_t i = 0; i < sizeof habits / sizeof *habits; i++) {
        if (begins_with(file, at + (first == '-'), habits[i][0])) {
            return habits[i][1];
        }
    }
    if (is_digit(first) || is_one_of(first, "+-.") || begins_with(file, at, "\xE2\x88\x92")) {
        return "JSON writes numbers as 5, -0.5 or 1e3";
    }
    return (first | 0x20) >= 'a' && (first | 0x20) <= 'z' ? "a name or a string needs double quotes"
                                                          : NULL;
}

/* A character that has no place in JSON, wherever it stands. */
static const char *explain_character(const source *file, size_t at)
{
    if (file->text[at] == '\'' || is_curly_quote(file, at)) {
        return plain_quotes;
    }
    if (begins_with(file, at, "\xC2\xA0") || begins_with(file, at, "\xE2\x80\x8B") ||
        begins_with(file, at, "\xEF\xBB\xBF")) {
        return "this is a no-break space or an invisible character; remove it";
    }
    return begins_with(file, at, "<<<<<<<") ? "this is an unresolved merge conflict" : NULL;
}

/* The habits of other languages, and slips. NULL if it is none that is known. May move `found`. */
static const char *explain_token(const source *file, landmarks *found, size_t end)
{
    size_t at = found->token;
    char first = file->text[at];
    char before = file->text[found->previous];
    if (found->is_in_string) {
        return explain_string(file, found, end);
    }
    for (size_t i = at; first != '"' && i < end; i++) {
        if (begins_with(file, i, "//") || begins_with(file, i, "/*") || file->text[i] == '#') {
            found->token = i;
            return "JSON has no comments; remove it, or give an entity a \"comment\" beside its "
                   "\"type\"";
        }
    }
    if (is_one_of(first, "}]") && before == ',') {
        found->token = found->previous;
        return "JSON allows no trailing comma; remove it";
    }
    const char *text = explain_character(file, at);
    if (text) {
        return text;
    }
    if (before == '"' && at && file->text[at - 1] == '"' && first != '"' &&
        find_curly_quote(file, found, found->previous, at)) {
        return plain_quotes;
    }
    if (is_one_of(first, "\"{[-0123456789") && at != found->previous &&
        !is_one_of(before, "{[:,") && strstr(file->error.text, "' expected")) {
        return file->error.text[1] == ':' ? "a colon is missing before this"
                                          : "a comma is missing before this";
    }
    if (json_error_code(&file->error) == json_error_end_of_input_expected) {
        return "this comes after the scene has ended; check the brackets before it";
    }
    if (!strstr(file->error.text, "string or '}' expected")) {
        return is_one_of(before, ":[,") ? explain_value(file, at) : NULL;
    }
    if (is_digit(first) && at >= 2 && file->text[at - 1] == ',' && is_digit(file->text[at - 2])) {
        found->token = found->previous;
        return "JSON needs a decimal point, not a comma";
    }
    return is_one_of(first, "{}[]:,") ? NULL : "a key needs double quotes";
}

static void report_syntax(scene_report *report, const source *file)
{
    size_t end = file->error.position > 0 ? (size_t)file->error.position : 0;
    end = end < file->size ? end : file->size;
    landmarks found = survey(file, end);
    char duplicate[SCENE_LINE_BYTES];
    const char *text = NULL;
    ntl_status status = NTL_DAMAGED;
    switch (*file->error.text ? json_error_code(&file->error) : json_error_out_of_memory) {
    case json_error_out_of_memory:
        ntl_scene_report(report, NTL_NO_MEMORY, ": %s", ntl_status_text(NTL_NO_MEMORY));
        return;
    case json_error_stack_overflow:
        status = NTL_LIMIT;
        text = "the values are nested too deeply";
        break;
    case json_error_invalid_utf8:
        found.token = end;
        text = "this is not UTF-8; save the file as UTF-8";
        break;
    case json_error_premature_end_of_input:
        text = found.is_in_string ? "the file ends inside this string"
                                  : "the file ends before this bracket is closed";
        found.token = found.is_in_string ? found.token : found.bracket;
        if (!end || !is_one_of(file->text[found.token], "\"{[")) {
            found.token = 0;
            text = "the file is empty; a scene without entities is {}";
        }
        break;
    case json_error_duplicate_key:
        snprintf(duplicate, sizeof duplicate, "duplicate key %s; rename or remove one of the two",
                 ntl_scene_quote(file->text + found.token, end - found.token).text);
        text = duplicate;
        break;
    case json_error_numeric_overflow:
        text = "this number is too large for JSON; write a uint64 in quotes, and a float with an "
               "exponent or as \"inf\"";
        break;
    case json_error_null_character:
    case json_error_null_byte_in_key:
        text = "a string cannot hold \\u0000";
        break;
    default:
        text = explain_token(file, &found, end < file->size ? end : file->size - 1);
        break;
    }
    report_at(report, status, file, found.token, text ? text : file->error.text);
}

static void run_jansson(void *data)
{
    source *file = data;
    file->value =
        json_loadb(file->text, file->size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &file->error);
}

static json_t *parse_utf8(scene_report *report, const char *text, size_t size)
{
    source file = {.text = text, .size = size};
    if (begins_with(&file, 0, "\xEF\xBB\xBF")) {
        file.text += 3;
        file.size -= 3;
    }
    const char *zero = memchr(file.text, 0, file.size);
    if (zero) {
        report_at(report, NTL_DAMAGED, &file, (size_t)(zero - file.text),
                  "this is a zero byte, which no text has; save the file as UTF-8");
    } else if (!ntl_scene_in_c_locale(run_jansson, &file) || !file.value) {
        report_syntax(report, &file);
    }
    return file.value;
}

static char *put_utf8(char *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more--) {
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    }
    return out;
}

static uint32_t unit_at(const unsigned char *bytes, bool is_big_endian)
{
    return (uint32_t)bytes[!is_big_endian] << 8 | bytes[is_big_endian];
}

static json_t *parse_utf16(scene_report *report, const unsigned char *bytes, size_t size,
                           bool is_big_endian)
{
    ntl_buffer converted = ntl_gateway_buffer(report->gateway);
    char *text = ntl_buffer_extend(&converted, size / 2 * 3);
    if (!text) {
        ntl_scene_report(report, NTL_NO_MEMORY, ": %s", ntl_status_text(NTL_NO_MEMORY));
        return NULL;
    }
    char *out = text;
    size_t at = 0;
    for (; at + 2 <= size; at += 2) {
        uint32_t code = unit_at(bytes + at, is_big_endian);
        uint32_t low = at + 4 <= size ? unit_at(bytes + at + 2, is_big_endian) : 0;
        if (code >> 10 == 0xD800 >> 10 && low >> 10 == 0xDC00 >> 10) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
            at += 2;
        } else if (code >> 11 == 0xD800 >> 11) {
            break;
        }
        out = put_utf8(out, code);
    }
    json_t *value = NULL;
    source file = {.text = text, .size = (size_t)(out - text)};
    if (at == size) {
        value = parse_utf8(report, file.text, file.size);
    } else {
        report_at(report, NTL_DAMAGED, &file, file.size, "the UTF-16 is broken here");
    }
    ntl_buffer_free(&converted);
    return value;
}

json_t *ntl_scene_parse(scene_report *report, const void *data, size_t size)
{
    /* JSON begins with ASCII, so UTF-16 shows even without a BOM. */
    for (int is_big_endian = 0; size >= 2 && is_big_endian < 2; is_big_endian++) {
        uint32_t first = unit_at(data, is_big_endian);
        if (first == 0xFEFF || (first && first < 0x80)) {
            size_t bom = first == 0xFEFF ? 2 : 0;
            return parse_utf16(report, (const unsigned char *)data + bom, size - bom,
                               is_big_endian);
        }
    }
    return parse_utf8(report, size ? data : "", size);
}
