/* The text is plain data around chunks of code. A chunk holds the bodies of one source file at
 * their own lines, and is loaded under that file's name, so Lua's messages need no translating.
 * runtime/script/script.c is the reader. */
#include "script.h"

#include "script_body.h"
#include "script_load.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Changes with the data's form and with what a chunk is given. */
    SCRIPT_FORMAT = 1
};

/* What the runtime calls a chunk with. It shares the first line with whatever is there. */
static const char chunk_prologue[] =
    "local __ntl_handlers, __ntl_tests, __ntl_libraries, __ntl_refuel, __ntl_at, __ntl_lens, "
    "__ntl_era, __ntl_guard, __ntl_settle = ... local __ntl_fuel = 0 "
    "local function __ntl_spell(x) return x ~= x and 'nan' or x end";

struct body {
    const struct lua_function *chunk;
    enum script_body_kind kind;
    const char *slot; /* Where the chunk puts it. */
    size_t sequence;
    struct preloads preloads;
};

typedef ARRAY(struct body) body_list;

static void add_body(struct arena *arena, body_list *bodies, const struct lua_function *chunk,
                     enum script_body_kind kind, const char *slot)
{
    struct body body = {chunk, kind, slot, .sequence = bodies->count};
    ARRAY_PUSH(arena, bodies, body);
}

static int compare_bodies(const void *first, const void *second)
{
    const struct body *a = first;
    const struct body *b = second;
    struct span left = a->chunk->span;
    struct span right = b->chunk->span;
    if (left.source != right.source) {
        return left.source->index < right.source->index ? -1 : 1;
    }
    if (left.start != right.start) {
        return left.start < right.start ? -1 : 1;
    }
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

/* Compiled handlers are here too, for a reload to fall back on. */
static body_list collect_bodies(struct arena *arena, const struct schema *schema)
{
    body_list bodies = {0};
    for (size_t i = 0; i < schema->handlers.count; i++) {
        if (schema->handlers.items[i]->chunk) {
            add_body(arena, &bodies, schema->handlers.items[i]->chunk, SCRIPT_HANDLER,
                     arena_format(arena, "__ntl_handlers[%zu]", i));
            bodies.items[bodies.count - 1].preloads =
                find_preloads(arena, schema, schema->handlers.items[i]);
        }
    }
    for (size_t i = 0; i < schema->tests.count; i++) {
        add_body(arena, &bodies, schema->tests.items[i]->chunk, SCRIPT_TEST,
                 arena_format(arena, "__ntl_tests[%zu]", i));
    }
    for (size_t i = 0; i < schema->libraries.count; i++) {
        const struct library *library = schema->libraries.items[i];
        add_body(arena, &bodies, library->chunk, SCRIPT_LIBRARY,
                 arena_format(arena, "__ntl_libraries[\"%s\"]", library->declaration.name));
    }
    if (bodies.count) {
        qsort(bodies.items, bodies.count, sizeof *bodies.items, compare_bodies);
    }
    return bodies;
}

static bool is_control(char byte)
{
    return (unsigned char)byte < ' ' && byte != '\n' && byte != '\t';
}

static void write_quoted(struct text *output, const char *bytes, size_t length)
{
    text_append_byte(output, '"');
    for (size_t i = 0; i < length; i++) {
        if (is_control(bytes[i])) {
            const char escape[] = {'\\', '0', (char)('0' + bytes[i] / 10),
                                   (char)('0' + bytes[i] % 10)};
            text_append_bytes(output, escape, sizeof escape);
            continue;
        }
        if (bytes[i] == '"' || bytes[i] == '\\' || bytes[i] == '\n') {
            text_append_byte(output, '\\');
        }
        text_append_byte(output, bytes[i]);
    }
    text_append_byte(output, '"');
}

static void write_bracket(struct text *output, char bracket, size_t level)
{
    text_append_byte(output, bracket);
    for (size_t i = 0; i < level; i++) {
        text_append_byte(output, '=');
    }
    text_append_byte(output, bracket);
}

/* In long brackets, unless the code has bytes that only an escape carries safely. */
static void write_code(struct text *output, const struct text *code)
{
    const char *bytes = text_string(code);
    size_t level = 1;
    for (size_t i = 0; i < code->length; i++) {
        if (is_control(bytes[i])) {
            write_quoted(output, bytes, code->length);
            return;
        }
        size_t signs = bytes[i] == ']' ? strspn(bytes + i + 1, "=") : 0;
        level = signs < level ? level : signs + 1;
    }
    write_bracket(output, '[', level);
    text_append_byte(output, '\n');
    text_append_bytes(output, bytes, code->length);
    write_bracket(output, ']', level);
}

/* Writes a chunk of as many bodies as follow each other in one file, and returns their number. A
 * script that serves several handlers gets a chunk for each. */
static size_t write_chunk(struct diagnostics *diagnostics, const struct body *bodies, size_t count,
                          struct text *output)
{
    const struct source *source = bodies->chunk->span.source;
    struct text code = {.arena = diagnostics->arena};
    text_append(&code, chunk_prologue);
    size_t taken = 0;
    for (; taken < count; taken++) {
        const struct body *body = &bodies[taken];
        uint32_t line = span_line(body->chunk->span);
        if (body->chunk->span.source != source || line <= code.line_count) {
            break;
        }
        if (line == code.line_count + 1) {
            text_append_byte(&code, ' ');
        }
        while (code.line_count + 1 < line) {
            text_append_byte(&code, '\n');
        }
        text_print(&code, "%s = ", body->slot);
        write_script_body(&code, body->chunk, body->kind, &body->preloads);
    }
    text_append_byte(&code, '\n');
    check_script_loads(diagnostics, &code, bodies->chunk->span);

    text_append(output, "\n{ file = ");
    write_quoted(output, source->name, strlen(source->name));
    text_append(output, ", code = ");
    write_code(output, &code);
    text_line(output, " },");
    return taken;
}

void emit_script(struct diagnostics *diagnostics, const struct schema *schema, struct text *output)
{
    text_line(output, "-- Generated by ntlc. Do not edit.");
    text_line(output, "-- Each chunk has the Lua of one source file, at that file's line numbers.");
    text_line(output, "return {");
    text_line(output, "format = %d,", SCRIPT_FORMAT);
    text_append(output, "assembly = ");
    write_quoted(output, schema->assembly, strlen(schema->assembly));
    text_append(output, ",\nlibraries = {");
    for (size_t i = 0; i < schema->libraries.count; i++) {
        text_print(output, " \"%s\",", schema->libraries.items[i]->declaration.name);
    }
    text_line(output, " },");

    text_line(output, "chunks = {");
    body_list bodies = collect_bodies(diagnostics->arena, schema);
    for (size_t done = 0; done < bodies.count;) {
        done += write_chunk(diagnostics, bodies.items + done, bodies.count - done, output);
    }
    text_line(output, "} }");
}
