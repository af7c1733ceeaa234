#include "describe.h"
#include "json_writer.h"

enum {
    DIAGNOSTICS_FORMAT_VERSION = 1,
    /* Of errors, and of warnings. Finding a column takes as long as its line is. */
    MAX_LISTED = 1000,
};

static void put_place(struct json_writer *writer, struct span span)
{
    static const char *const keys[] = {"line", "column", "end_line", "end_column"};
    put_string(writer, "file", span.source ? span.source->path : NULL);
    struct position start =
        span.source ? source_position(span.source, span.start) : (struct position){0};
    struct position end = span.source ? source_position(span.source, span.end) : start;
    uint32_t numbers[] = {start.line, start.column, end.line, end.column};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        put_integer(writer, keys[i], numbers[i]);
    }
}

static void put_diagnostic(struct json_writer *writer, const struct diagnostic *diagnostic)
{
    put_open(writer, NULL, '{', FLAT);
    put_string(writer, "severity", diagnostic->severity == SEVERITY_ERROR ? "error" : "warning");
    put_string(writer, "code", diagnostic_name(diagnostic->code));
    put_string(writer, "message", diagnostic->message);
    put_place(writer, diagnostic->span);
    put_string(writer, "hint", diagnostic->hint);
    put_open(writer, "notes", '[', FLAT);
    for (size_t i = 0; i < diagnostic->notes.count; i++) {
        put_open(writer, NULL, '{', FLAT);
        put_string(writer, "message", diagnostic->notes.items[i].message);
        put_place(writer, diagnostic->notes.items[i].span);
        put_close(writer, '}');
    }
    put_close(writer, ']');
    put_close(writer, '}');
}

void describe_diagnostics(struct diagnostics *diagnostics, struct text *output)
{
    struct json_writer writer = {.output = output};
    size_t listed[SEVERITY_ERROR + 1] = {0};
    diagnostics_sort(diagnostics);
    put_open(&writer, NULL, '{', FLAT);
    put_string(&writer, "format", "ntl-diagnostics");
    put_integer(&writer, "version", DIAGNOSTICS_FORMAT_VERSION);
    put_integer(&writer, "errors", (int64_t)diagnostics->error_count);
    put_integer(&writer, "warnings", (int64_t)diagnostics->warning_count);
    put_open(&writer, "diagnostics", '[', FLAT);
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        if (listed[diagnostics->list.items[i]->severity]++ < MAX_LISTED) {
            put_diagnostic(&writer, diagnostics->list.items[i]);
        }
    }
    put_close(&writer, ']');
    put_close(&writer, '}');
    text_append(output, "\n");
}
