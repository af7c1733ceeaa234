#include "report.h"

#include <ntl/extension.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_QUOTE = 80,
    LONGEST_FILE = 240,
    TALLY_BYTES = 48
};

static const char ELLIPSIS[] = "...";

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

scene_quote ntl_scene_quote(const char *text, size_t length)
{
    scene_quote quote = {""};
    size_t kept = 0;
    while (kept < length && kept < LONGEST_QUOTE && text[kept]) {
        kept++;
    }
    bool is_cut = kept < length && text[kept];
    while (is_cut && kept && continues_character(text[kept])) {
        kept--;
    }
    snprintf(quote.text, sizeof quote.text, "%.*s%s", (int)kept, text, is_cut ? ELLIPSIS : "");
    return quote;
}

/* Puts a step before the others, which begin at `*start`. False once they have filled the room. */
static bool prepend(scene_quote *path, size_t *start, const char *separator, const char *step)
{
    scene_quote quote = ntl_scene_quote(step, SIZE_MAX);
    bool fits = strlen(separator) + strlen(quote.text) + strlen(ELLIPSIS) <= *start;
    const char *pieces[] = {fits ? quote.text : ELLIPSIS, fits ? separator : ""};
    for (size_t i = 0; i < 2; i++) {
        size_t length = strlen(pieces[i]);
        *start -= length;
        memcpy(path->text + *start, pieces[i], length);
    }
    return fits;
}

scene_quote ntl_scene_spell_place(const ntl_scene *scene, const scene_place *place)
{
    scene_quote path = {""};
    size_t start = sizeof path.text - 1;
    bool fits = true;
    for (; fits && place->outer; place = place->outer) {
        char index[32];
        snprintf(index, sizeof index, "[%zu]", place->index);
        bool is_first = !place->outer->outer && !place->outer->index;
        const char *separator = place->is_child ? "/" : ".";
        fits = prepend(&path, &start, place->key && !is_first ? separator : "",
                       place->key ? place->key : index);
    }
    for (uint32_t number = fits ? (uint32_t)place->index : 0; fits && number;) {
        const scene_entry *entry = ntl_scene_entry(scene, number);
        number = entry->parent;
        fits = prepend(&path, &start, number ? "/" : "", entry->key);
    }
    memmove(path.text, path.text + start, sizeof path.text - start);
    return path;
}

/* The end of a long path says more than its start. */
static int spell_file(char *line, const char *file)
{
    size_t length = strlen(file);
    const char *shown = file + (length > LONGEST_FILE ? length - LONGEST_FILE : 0);
    while (shown > file && continues_character(*shown)) {
        shown++;
    }
    return snprintf(line, SCENE_LINE_BYTES, "%s%s", shown > file ? ELLIPSIS : "", shown);
}

void ntl_scene_report(scene_report *report, ntl_status status, const char *format, ...)
{
    report->status = report->count ? report->status : status;
    if (report->count++ >= NTL_SCENE_MAX_ERRORS) {
        return;
    }
    char line[SCENE_LINE_BYTES];
    size_t used = (size_t)spell_file(line, report->file);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + used, sizeof line - used, format, arguments);
    va_end(arguments);
    for (char *letter = line; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == 0x7F) {
            *letter = '?';
        }
    }
    ntl_gateway_log(report->gateway, NTL_LOG_ERROR, line);

    used = strlen(report->summary);
    if (report->summarized + 1 == report->count &&
        used + 1 + strlen(line) + TALLY_BYTES < sizeof report->summary) {
        snprintf(report->summary + used, sizeof report->summary - used, "%s%s", used ? "\n" : "",
                 line);
        report->summarized++;
    }
}

ntl_status ntl_scene_conclude(scene_report *report)
{
    if (report->count > NTL_SCENE_MAX_ERRORS) {
        char line[SCENE_LINE_BYTES];
        size_t used = (size_t)spell_file(line, report->file);
        snprintf(line + used, sizeof line - used, ": and %zu more",
                 report->count - NTL_SCENE_MAX_ERRORS);
        ntl_gateway_log(report->gateway, NTL_LOG_ERROR, line);
    }
    if (report->count > report->summarized) {
        size_t used = strlen(report->summary);
        snprintf(report->summary + used, sizeof report->summary - used, "\nand %zu more",
                 report->count - report->summarized);
    }
    return report->count ? ntl_gateway_fail(report->gateway, report->status, report->summary)
                         : NTL_OK;
}

ntl_spelling ntl_scene_guess(const scene_report *report, const char *word, size_t length)
{
    ntl_spelling guess = ntl_spelling_start(word, length);
    guess.distance = report->count < NTL_SCENE_MAX_ERRORS ? guess.distance : 0;
    return guess;
}
