/* The text is plain data around chunks of code. A chunk holds the bodies of one source file at
 * their own lines, and is loaded under that file's name, so Lua's messages need no translating.
 * runtime/script/script.c is the reader. Above it all are the seal and the description.
 */
#include "script.h"

#include "description.h"
#include "lua_text.h"
#include "order.h"
#include "script_body.h"
#include "script_load.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Changes with the data's form and with what a chunk is given. */
    SCRIPT_FORMAT = 2
};

/* What the runtime calls a chunk with. It shares the first line with whatever is there. */
static const char chunk_prologue[] =
    "local __ntl_handlers, __ntl_tests, __ntl_libraries, __ntl_refuel, __ntl_at, __ntl_proxy, "
    "__ntl_load_id, __ntl_guard, __ntl_settle, __ntl_null, __ntl_math, __ntl_string, __ntl_table, "
    "__ntl_globals, _ENV, __ntl_key, __ntl_vector, __ntl_power, __ntl_operand = ... "
    "local __ntl_fuel = 0 "
    "local function __ntl_spell(x) return x ~= x and 'nan' or x end";

/* For a source that is rewritten to wait: see runtime/script/waiting.c. */
static const char waiting_prologue[] =
    " local __ntl_enter, __ntl_wait, __ntl_await, __ntl_is_waiting, __ntl_keep, __ntl_suspend, "
    "__ntl_restore, __ntl_reply, __ntl_has_passed, __ntl_still_has = select(-1, ...)() "
    "local __ntl_ipairs, __ntl_pairs, __ntl_unset = ipairs, pairs";

struct routine {
    const struct lua_function *chunk;
    enum script_body_kind kind;
    const char *slot; /* Where the chunk puts it. */
    size_t sequence;
    struct preloads preloads;
};

typedef ARRAY(struct routine) body_list;

static void add_body(struct arena *arena, body_list *bodies, const struct lua_function *chunk,
                     enum script_body_kind kind, const char *slot)
{
    struct routine body = {chunk, kind, slot, .sequence = bodies->count};
    ARRAY_PUSH(arena, bodies, body);
}

static int compare_bodies(const void *first, const void *second)
{
    const struct routine *a = first;
    const struct routine *b = second;
    struct span left = a->chunk->span;
    struct span right = b->chunk->span;
    if (left.source != right.source) {
        return left.source->index < right.source->index ? -1 : 1;
    }
    if (left.start != right.start) {
        return left.start < right.start ? -1 : 1;
    }
    return COMPARE(a->sequence, b->sequence);
}

/* What the runtime knows it by. */
static const char *key_of(struct arena *arena, const struct library *library)
{
    return library->is_module ? arena_format(arena, "=%u", (unsigned)library->declaration.index + 1)
                              : library->declaration.name;
}

static void add_libraries(struct arena *arena, const struct schema *schema, body_list *bodies)
{
    for (size_t i = 0; i < schema->libraries.count; i++) {
        const struct library *library = schema->libraries.items[i];
        if (library->chunk && !library->chunk->is_mended) {
            add_body(arena, bodies, library->chunk, SCRIPT_LIBRARY,
                     arena_format(arena, "__ntl_libraries[\"%s\"]", key_of(arena, library)));
        }
    }
}

static void sort_bodies(body_list *bodies)
{
    if (bodies->count) {
        qsort(bodies->items, bodies->count, sizeof *bodies->items, compare_bodies);
    }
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
    add_libraries(arena, schema, &bodies);
    sort_bodies(&bodies);
    return bodies;
}

/* Writes a chunk of as many bodies as follow each other in one file, and returns their number. A
 * script that serves several handlers gets a chunk for each. */
static size_t write_chunk(struct diagnostics *diagnostics, const struct schema *schema,
                          const struct routine *bodies, size_t count, function_list *asked,
                          struct text *output)
{
    const struct source *source = bodies->chunk->span.source;
    struct text code = {.arena = diagnostics->arena};
    text_append(&code, chunk_prologue);
    text_append(&code, source->is_rewritten ? waiting_prologue : "");
    if (asked) {
        text_append(&code, " local " SCRIPT_IS_ASKED " = false");
    }
    const struct lua_function *first = bodies->chunk;
    for (size_t i = 1; first->is_module && i < first->parameters.count; i++) {
        text_print(&code, " local %s = {}", first->parameters.items[i]->name);
    }
    size_t taken = 0;
    for (; taken < count; taken++) {
        const struct routine *body = &bodies[taken];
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
        write_script_body(&code, schema, body->chunk, body->kind, &body->preloads, asked);
    }
    text_append_byte(&code, '\n');
    if (!asked) {
        check_script_loads(diagnostics, &code, bodies->chunk->span);
    }

    if (output) {
        text_append(output, "\n{ file = ");
        lua_print_string(output, source->name);
        /* The runtime finds the counts by their text, which a string could have too. */
        if (strlen(source->text) == source->length && !strstr(source->text, "__ntl_fuel")) {
            text_append(output, ", removable_counts = true");
        }
        text_append(output, first->is_module ? ", module = true, code = " : ", code = ");
        lua_print_code(output, &code);
        text_line(output, " },");
    }
    return taken;
}

/* Without an output, it only checks them. */
static void write_chunks(struct diagnostics *diagnostics, const struct schema *schema,
                         struct text *output)
{
    body_list bodies = collect_bodies(diagnostics->arena, schema);
    for (size_t done = 0; done < bodies.count;) {
        done += write_chunk(diagnostics, schema, bodies.items + done, bodies.count - done, NULL,
                            output);
    }
}

void check_script(struct diagnostics *diagnostics, const struct schema *schema)
{
    write_chunks(diagnostics, schema, NULL);
}

static void write_modules(const struct schema *schema, struct text *output)
{
    text_line(output, "modules = {");
    for (size_t i = 0; i < schema->module_count; i++) {
        const struct declaration *module = &schema->libraries.items[i]->declaration;
        text_append(output, "{ ");
        lua_print_string(output, module->name);
        text_append(output, ", ");
        lua_print_string(output, module->span.source->name);
        text_line(output, " },");
    }
    text_line(output, "},");
}

void emit_library_script(const struct schema *schema, function_list *functions, struct text *output)
{
    struct diagnostics unused = {.arena = output->arena};
    body_list bodies = {0};
    add_libraries(output->arena, schema, &bodies);
    sort_bodies(&bodies);
    text_line(output, "return { format = %d, libraries = {},", SCRIPT_FORMAT);
    write_modules(schema, output);
    text_line(output, "chunks = {");
    for (size_t done = 0; done < bodies.count;) {
        done += write_chunk(&unused, schema, bodies.items + done, bodies.count - done, functions,
                            output);
    }
    text_append(output, "} }");
}

static void write_code(struct diagnostics *diagnostics, const struct schema *schema,
                       struct text *output)
{
    text_line(output, "return {\nformat = %d,\nschema = schema,", SCRIPT_FORMAT);
    text_append(output, "libraries = {");
    for (size_t i = 0; i < schema->libraries.count; i++) {
        text_print(output, " \"%s\",", key_of(output->arena, schema->libraries.items[i]));
    }
    text_line(output, " },");
    if (schema->module_count) {
        write_modules(schema, output);
    }

    if (schema->kept_paths) {
        text_print(output, "kept = {\n%s},\n", schema->kept_paths);
    }

    text_line(output, "-- Each chunk has the Lua of one source file, at that file's line numbers.");
    text_line(output, "chunks = {");
    write_chunks(diagnostics, schema, output);
    text_append(output, "} }");
}

/* It has no final newline, so that a file that lacks even one byte is known to be cut short, and
 * yet one that an editor has tidied is whole. */
void emit_script(struct diagnostics *diagnostics, const struct schema *schema,
                 struct script *script)
{
    struct text contents = {.arena = diagnostics->arena};
    text_line(&contents, "local schema = {");
    size_t start = contents.length;
    describe_declarations(schema, &contents);
    script->declarations_digest = hash_string(text_string(&contents) + start);
    text_line(&contents, "declarations = 0x%016jx,", (uintmax_t)script->declarations_digest);
    describe_code(schema, &contents);
    text_line(&contents, "}");
    size_t described = contents.length;
    write_code(diagnostics, schema, &contents);

    /* The seal, which runtime/schema/seal.c checks. */
    script->digest = hash_string(text_string(&contents));
    script->text = (struct text){.arena = diagnostics->arena};
    text_line(&script->text,
              "-- Generated by ntlc. Do not edit. %zu bytes follow, with the checksum %016jx.",
              contents.length, (uintmax_t)script->digest);
    script->code_start = script->text.length + described;
    text_append_bytes(&script->text, text_string(&contents), contents.length);
}
