/* Writes game.c. It has what any edit changes: the handlers' table, lines, the script and digests.
 * The declarations' tables and the compiled handlers are in it too, or in files of their own. */
#include "c_files.h"
#include "declaration_tables.h"

struct source_file {
    struct arena *arena;
    const struct schema *schema;
    const struct compiled_code *code;
    struct text *output;
    struct text tables; /* The initializers of the ntl_schema that name the tables so far. */
};

static void print_handler(struct source_file *file, size_t index)
{
    struct text *output = file->output;
    const struct handler *handler = file->schema->handlers.items[index];
    c_print_comment(output, handler->doc);
    text_open(output, "{");
    text_line(output, ".component = %s,",
              c_name(file->arena, &handler->component->declaration, C_ID));
    text_line(output, ".message = %s,", c_name(file->arena, &handler->message->declaration, C_ID));
    text_line(output, ".order = %d * NTL_ORDERS_PER_STATE + %d,", (int)handler->state,
              (int)handler->priority);
    if (handler->on_field) {
        text_line(output, ".on = \"%s\",\n.on_component = %s,", handler->on_field->declaration.name,
                  c_name(file->arena, &handler->on_component->declaration, C_ID));
    } else if (handler->on) {
        text_line(output, ".on = \"parent\",");
    }
    text_line(output, ".file = %s,", c_quote(file->arena, handler->span.source->name));
    text_line(output, ".line = %u,", (unsigned)span_line(handler->span));
    if (handler->native_name) {
        text_line(output, ".native = \"%s\",\n.function = %s,", handler->native_name,
                  native_adapter_name(file->arena, file->schema, handler));
    } else {
        text_line(output, ".digest = 0x%016jx,", (uintmax_t)handler->digest);
    }
    if (file->code->handler_initializers && file->code->handler_initializers[index]) {
        text_line(output, "%s", file->code->handler_initializers[index]);
    }
    text_close(output, "},");
}

static void print_test(struct source_file *file, size_t index)
{
    const struct test *test = file->schema->tests.items[index];
    text_line(file->output, "{.name = %s, .file = %s, .line = %u},",
              c_quote(file->arena, test->name), c_quote(file->arena, test->span.source->name),
              (unsigned)span_line(test->span));
}

static void print_file(struct source_file *file, size_t index)
{
    text_line(file->output, "%s,", c_quote(file->arena, file->schema->sources.items[index]->name));
}

static void print_mod(struct source_file *file, size_t index)
{
    text_line(file->output, "%s,", c_quote(file->arena, file->schema->mods.items[index]));
}

static void print_body(struct source_file *file, size_t index)
{
    const struct body *body = file->schema->bodies.items[index];
    text_print(file->output, "{0x%016jx, %s, (const uint32_t[]){", (uintmax_t)body->key,
               c_quote(file->arena, body->source->name));
    for (size_t i = 0; i < body->lines.count; i++) {
        text_print(file->output, i % 16 == 15 ? "%u,\n" : "%u,", (unsigned)body->lines.items[i]);
    }
    text_line(file->output, "}, %zu},", body->lines.count);
}

static void print_wait(struct source_file *file, size_t index)
{
    struct wait_node node = file->schema->waits.items[index];
    text_line(file->output, "{0x%jx, 0x%jx, %u, %u},", (uintmax_t)node.key, (uintmax_t)node.bits,
              (unsigned)node.first, (unsigned)node.count);
}

static void print_tables(struct source_file *file)
{
    const struct schema *schema = file->schema;
    const struct {
        const char *singular;
        const char *plural;
        const char *c_type;
        size_t count;
        void (*print_entry)(struct source_file *file, size_t index);
    } tables[] = {
        {"handler", "handlers", "ntl_handler", schema->handlers.count, print_handler},
        {"test", "tests", "ntl_test", schema->tests.count, print_test},
        {"mod", "mods", "char *const", schema->mods.count, print_mod},
        {"file", "files", "char *const", schema->sources.count, print_file},
        {"body", "bodies", "ntl_body", schema->bodies.count, print_body},
        {"wait", "waits", "ntl_wait_node", schema->waits.count, print_wait},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (tables[i].count == 0) {
            continue;
        }
        text_open(file->output, "\nstatic const %s ntlc_%s[] = {", tables[i].c_type,
                  tables[i].plural);
        for (size_t j = 0; j < tables[i].count; j++) {
            tables[i].print_entry(file, j);
        }
        text_close(file->output, "};");
        text_line(&file->tables, ".%s_count = %zu,\n.%s = ntlc_%s,", tables[i].singular,
                  tables[i].count, tables[i].plural, tables[i].plural);
    }
}

/* A literal for each line. The parentheses tell Clang that no comma was forgotten. */
static void print_script(struct source_file *file, const char *script)
{
    struct text *output = file->output;
    size_t piece_count = 1;
    size_t room = C_MAX_STRING_LENGTH;
    text_open(output, "\nstatic const char *const ntlc_script_pieces[] = {");
    text_append(output, "(");
    do {
        size_t length = 0;
        while (script[length] && length < C_MAX_STRING_LENGTH && script[length++] != '\n') {
        }
        if (length > room) {
            text_append(output, "),\n(");
            piece_count++;
            room = C_MAX_STRING_LENGTH;
        }
        text_print(output, "%s%s", room < C_MAX_STRING_LENGTH ? "\n " : "",
                   c_quote_bytes(file->arena, script, length));
        room -= length;
        script += length;
    } while (*script);
    text_line(output, "),");
    text_close(output, "};");
    text_line(&file->tables, ".script_piece_count = %zu,\n.script_pieces = ntlc_script_pieces,",
              piece_count);
}

static void print_schema(struct source_file *file, const struct script *script, bool is_apart)
{
    const struct schema *schema = file->schema;
    struct arena *arena = file->arena;
    struct text *output = file->output;
    print_script(file, text_string(&script->text) + script->code_start);
    text_open(output, "\nconst ntl_schema %s = {", c_schema_name(arena, schema));
    text_line(output, ".abi_version = %d,", EMITTED_ABI_VERSION);
    text_line(output, ".assembly = %s,", c_quote(arena, schema->assembly));
    text_line(output, ".debug = %s,", schema->is_debug ? "true" : "false");
    text_line(output, ".digest = 0x%016jx,\n.declarations_digest = 0x%016jx,",
              (uintmax_t)script->digest, (uintmax_t)script->declarations_digest);
    print_table_members(output, schema, is_apart);
    text_append(output, text_string(&file->tables));
    text_close(output, "};");
}

void emit_source(const struct schema *schema, const struct script *script,
                 const struct compiled_code *code, struct text *output)
{
    struct arena *arena = output->arena;
    struct source_file file = {arena, schema, code, output, {.arena = arena}};
    bool has_code = code->parts && code->parts->definitions;
    print_banner(output, schema);
    if (has_code) {
        text_line(output, "%s", code->preamble);
    }
    print_declarations(output, schema, false);
    if (has_code) {
        text_line(output, "\n%s", BEGIN_BODIES);
        print_compiled_part(output, code, code->parts, arena_format(arena, "%s.c", schema->stem));
    }
    print_tables(&file);
    print_schema(&file, script, false);
}

void emit_main_source(const struct schema *schema, const struct script *script,
                      const struct compiled_code *code, struct c_names *names, struct text *output)
{
    struct arena *arena = output->arena;
    struct text tables = {.arena = arena};
    struct source_file file = {arena, schema, code, &tables, {.arena = arena}};
    print_tables(&file);
    print_banner(output, schema);
    text_line(output, "#include <ntl/generated.h>\n");
    print_abi_check(output);
    text_line(output, "extern const ntl_schema %s;", c_schema_name(arena, schema));
    declare_tables(output, schema);
    text_append(output, code->prototypes ? code->prototypes : "");
    print_used_names(output, names, (const char *[]){text_string(&tables)}, 1);
    text_append(output, text_string(&tables));
    file.output = output;
    print_schema(&file, script, true);
}

void emit_tables(const struct schema *schema, struct text *output)
{
    print_banner(output, schema);
    print_declarations(output, schema, true);
}
