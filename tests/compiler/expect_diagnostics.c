/* Compiles one file of diagnostics/ and compares what is reported with the comments in it, and in
 * the files that it names. Any other error or warning fails the test. Comments start with // in
 * NTL and with -- in Lua:
 *
 *     .field flaot Speed;
 *     //     ^ error[unknown-type]: part of the message
 *     //       hint: part of the hint
 *
 * `^` points at a column of the last line of code, and `<-` at its first column. `warning[name]:`
 * and `note:` work like `error[name]:`. Without an arrow, a comment that ends a line of code
 * matches any column of that line. */
#include "characters.h"
#include "compiler.h"

#include <stdio.h>
#include <string.h>

struct expectation {
    const struct source *source;
    struct position position; /* Column zero is any. */
    const char *label;        /* "error[name]", "warning[name]" or "note". */
    const char *text;
    const char *hint;
    bool is_met;
};

struct run {
    struct arena *arena;
    const char *path;
    ARRAY(struct expectation) expectations;
    bool has_failed;
};

static const char *find_label(const char *comment)
{
    const char *label = comment + 2 + strspn(comment + 2, " ^<-");
    bool is_label = starts_with(label, "error[") || starts_with(label, "warning[") ||
                    starts_with(label, "note: ") || starts_with(label, "hint: ");
    return is_label && strstr(label, ": ") ? label : NULL;
}

static void read_expectations(struct run *run, const struct source *source)
{
    uint32_t code_line = 0;
    for (uint32_t number = 1; number <= source->line_starts.count; number++) {
        const char *line = span_text(run->arena, source_line_span(source, number));
        const char *comment = line;
        while (*comment && !((starts_with(comment, "//") || starts_with(comment, "--")) &&
                             find_label(comment))) {
            comment++;
        }
        if (!*comment || comment > line + strspn(line, " ")) {
            code_line = number;
        }
        if (!*comment) {
            continue;
        }
        const char *label = find_label(comment);
        const char *colon = strstr(label, ": ");
        if (starts_with(label, "hint") && run->expectations.count > 0) {
            run->expectations.items[run->expectations.count - 1].hint = colon + 2;
            continue;
        }
        uint32_t column = label[-2] == '^' ? (uint32_t)(label - line) - 1 : label[-3] == '<';
        ARRAY_PUSH(run->arena, &run->expectations,
                   (struct expectation){source,
                                        {code_line, column},
                                        arena_copy(run->arena, label, (size_t)(colon - label)),
                                        colon + 2,
                                        NULL,
                                        false});
    }
}

static bool meet(struct run *run, struct span span, const char *label, const char *message,
                 const char *hint)
{
    struct position position = source_position(span.source, span.start);
    for (size_t i = 0; i < run->expectations.count; i++) {
        struct expectation *expected = &run->expectations.items[i];
        if (!expected->is_met && expected->source == span.source &&
            expected->position.line == position.line &&
            (expected->position.column == 0 || expected->position.column == position.column) &&
            strcmp(expected->label, label) == 0 && strstr(message, expected->text) &&
            (!expected->hint || (hint && strstr(hint, expected->hint)))) {
            expected->is_met = true;
            return true;
        }
    }
    return false;
}

static void compare(struct arena *arena, void *user)
{
    struct run *run = user;
    run->arena = arena;
    struct compilation result = compile(arena, &(struct compiler_options){.input_path = run->path});
    struct diagnostics *diagnostics = result.diagnostics;
    for (size_t i = 0; i < result.sources.count; i++) {
        read_expectations(run, result.sources.items[i]);
    }
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        const struct diagnostic *found = diagnostics->list.items[i];
        const char *label =
            arena_format(arena, "%s[%s]", found->severity == SEVERITY_ERROR ? "error" : "warning",
                         diagnostic_name(found->code));
        if (!found->span.source || !meet(run, found->span, label, found->message, found->hint)) {
            printf("not expected: %s: %s\n", label, found->message);
            run->has_failed = true;
        }
        for (size_t j = 0; j < found->notes.count; j++) {
            meet(run, found->notes.items[j].span, "note", found->notes.items[j].message, NULL);
        }
    }
    for (size_t i = 0; i < run->expectations.count; i++) {
        const struct expectation *expected = &run->expectations.items[i];
        if (!expected->is_met) {
            printf("%s:%u:%u: not reported: %s: %s\n", expected->source->path,
                   (unsigned)expected->position.line, (unsigned)expected->position.column,
                   expected->label, expected->text);
            run->has_failed = true;
        }
    }
    if (run->has_failed) {
        struct text report = {.arena = arena};
        diagnostics_render(diagnostics, false, &report);
        printf("\nntlc said:\n%s", text_string(&report));
    }
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 2) {
        fputs("usage: expect_diagnostics FILE.ntl\n", stderr);
        return 2;
    }
    struct run run = {.path = arguments[1]};
    return compiler_run(0, compare, &run) && !run.has_failed ? 0 : 1;
}
