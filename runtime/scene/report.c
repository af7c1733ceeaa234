#include "report.h"

#include <ntl/extension.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_GUESS = 64,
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

static size_t least(size_t first, size_t second)
{
    return first < second ? first : second;
}

static bool is_alike(char first, char second)
{
    return first == second ||
           ((first ^ second) == 0x20 && (first | 0x20) >= 'a' && (first | 0x20) <= 'z');
}

/* The fewest letters to add, drop, change or swap with a neighbour, whatever their case. */
static size_t distance_between(const char *word, size_t length, const char *other, size_t width)
{
    unsigned char cost[LONGEST_GUESS + 1][LONGEST_GUESS + 1];
    size_t best = 0;
    for (size_t i = 0; i <= length; i++) {
        for (size_t j = 0; j <= width; j++) {
            best = i + j;
            if (i && j) {
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (size_t)!is_alike(word[i - 1], other[j - 1]));
            }
            if (i > 1 && j > 1 && is_alike(word[i - 1], other[j - 2]) &&
                is_alike(word[i - 2], other[j - 1])) {
                best = least(best, cost[i - 2][j - 2] + (size_t)1);
            }
            cost[i][j] = (unsigned char)best;
        }
    }
    return best;
}

scene_guess ntl_scene_guess(const scene_report *report, const char *word, size_t length)
{
    length = length == SIZE_MAX ? strlen(word) : length;
    bool is_wanted = length <= LONGEST_GUESS && report->count < NTL_SCENE_MAX_ERRORS;
    return (scene_guess){word, length, is_wanted ? (length + 4) / 3 : 0, NULL};
}

void ntl_scene_offer(scene_guess *guess, const char *candidate)
{
    size_t width = guess->distance ? strlen(candidate) : SIZE_MAX;
    if (width > LONGEST_GUESS ||
        width + guess->length - 2 * least(width, guess->length) >= guess->distance) {
        return;
    }
    size_t distance = distance_between(guess->word, guess->length, candidate, width);
    if (distance < guess->distance) {
        guess->distance = distance;
        guess->best = candidate;
    }
}

scene_quote ntl_scene_suggest(const scene_guess *guess, const char *otherwise)
{
    scene_quote hint;
    if (guess->best) {
        snprintf(hint.text, sizeof hint.text, "; did you mean '%s'?", guess->best);
    } else {
        snprintf(hint.text, sizeof hint.text, "%s", otherwise);
    }
    return hint;
}
