#include "compiler.h"

#include "check.h"
#include "containers.h"
#include "describe.h"
#include "digest.h"
#include "emit.h"
#include "explain.h"
#include "family_fields.h"
#include "held_structs.h"
#include "mods.h"
#include "script.h"
#include "standard.h"
#include "waiting.h"

/* The arena lives in the caller's frame, since a jump leaves changed locals of this one undefined.
 */
static bool run_protected(struct arena *arena, void (*work)(struct arena *arena, void *user),
                          void *user)
{
    jmp_buf out_of_memory;
    arena->out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory) != 0) {
        arena->out_of_memory = NULL;
        return false;
    }
    work(arena, user);
    arena->out_of_memory = NULL;
    return true;
}

bool compiler_run(size_t memory_limit, void (*work)(struct arena *arena, void *user), void *user)
{
    struct arena arena = {.limit =
                              memory_limit ? memory_limit : (size_t)COMPILER_MAX_GIBIBYTES << 30};
    bool has_finished = run_protected(&arena, work, user);
    arena_release(&arena);
    return has_finished;
}

static void check_compiled(struct diagnostics *diagnostics, const struct schema *schema,
                           const struct verdict *verdicts)
{
    for (size_t i = 0; i < schema->handlers.count; i++) {
        const struct handler *handler = schema->handlers.items[i];
        if (handler->must_compile && verdicts[i].obstacle) {
            diagnostic_note(diagnose(diagnostics, DIAGNOSTIC_NOT_COMPILED, verdicts[i].span,
                                     "%s's handler of %s cannot be compiled: %s",
                                     handler->component->declaration.name,
                                     handler->message->declaration.name, verdicts[i].obstacle),
                            handler->compiled_span, "the handler must be compiled");
        }
    }
}

/* Only a library that could not be run here keeps a handler in the VM. */
static bool may_break_promise(const struct schema *schema, const struct frozen_library *libraries)
{
    bool has_obstacle = false;
    for (size_t i = 0; i < schema->libraries.count; i++) {
        has_obstacle |= libraries[i].value.kind == FROZEN_UNKNOWN;
    }
    return has_obstacle;
}

string_list compiler_search_path(struct arena *arena, const struct compiler_options *options)
{
    string_list folders = {0};
    for (size_t i = 0; i < options->include_directories.count; i++) {
        ARRAY_PUSH(arena, &folders, options->include_directories.items[i]);
    }
    const char *standard =
        options->standard_folder ? options->standard_folder : standard_directory(arena);
    if (standard) {
        ARRAY_PUSH(arena, &folders, standard);
    }
    return folders;
}

static const struct schema *with_debug(struct arena *arena, const struct schema *schema)
{
    struct schema *copy = ARENA_NEW(arena, struct schema);
    *copy = *schema;
    copy->is_debug = true;
    return copy;
}

static const bool *find_wanted(struct arena *arena, const struct schema *schema,
                               const struct compiler_options *options)
{
    bool *is_wanted = ARENA_NEW_ARRAY(arena, bool, schema->handlers.count);
    for (size_t i = 0; i < schema->handlers.count; i++) {
        for (size_t j = 0; !is_wanted[i] && j < options->digest_count; j++) {
            is_wanted[i] = schema->handlers.items[i]->digest == options->digests[j];
        }
    }
    return is_wanted;
}

static void emit_c(struct compilation *result, const struct schema *schema,
                   const struct compiler_options *options, const struct script *script,
                   const struct compiled_code *code, const struct pinning *pinning)
{
    if (!options->live) {
        emit_header(schema, &result->header);
    }
    if (!options->live && options->part_count == 0) {
        emit_source(schema, script, code, &result->source);
        return;
    }
    struct c_names *names = list_c_names(result->arena, schema, pinning);
    if (!options->live) {
        emit_main_source(schema, script, code, names, &result->source);
        emit_tables(schema, &result->tables);
    }
    for (size_t i = 0; i == 0 || i < options->part_count; i++) {
        if (!options->live || (code->parts && code->parts[i].definitions)) {
            ARRAY_PUSH(result->arena, &result->parts, (struct text){.arena = result->arena});
            emit_part(schema, code, i, names, &result->parts.items[result->parts.count - 1]);
        }
    }
}

static const struct file_system *files_of(const struct compiler_options *options)
{
    return options->file_system ? options->file_system : &disk_file_system;
}

/* What the outputs are made of. */
struct program {
    const struct schema *schema;
    const struct frozen_library *libraries;
    const struct findings *findings;
};

/* Where handlers wait, that is the text in which they are rewritten. It has the same declarations,
 * and its own warnings are of no use. */
static struct program rewrite_waits(struct diagnostics *diagnostics,
                                    const struct compiler_options *options, struct program written)
{
    struct arena *arena = diagnostics->arena;
    struct waiting_plan *plan = plan_waiting(diagnostics, written.findings);
    if (!plan) {
        return written;
    }
    struct diagnostics *own = ARENA_NEW(arena, struct diagnostics);
    own->arena = arena;
    const struct project *project =
        project_load(own, rewritten_files(plan, files_of(options)), options->input_path,
                     options->mods, compiler_search_path(arena, options));
    struct program program = {.schema = project ? check_project(own, project) : NULL};
    for (size_t i = 0; i < own->list.count; i++) {
        const struct diagnostic *error = own->list.items[i];
        if (error->severity == SEVERITY_ERROR) {
            const struct source *source = error->span.source;
            diagnose(diagnostics, DIAGNOSTIC_CANNOT_WAIT,
                     source ? source_line_span(written.schema->sources.items[source->index],
                                               span_line(error->span))
                            : error->span,
                     "with what it takes to wait, this function passes a limit: %s",
                     error->message);
        }
    }
    if (own->error_count > 0 || !program.schema) {
        return written;
    }
    program.schema = options->debug ? with_debug(arena, program.schema) : program.schema;
    program.libraries = run_libraries(arena, program.schema);
    program.findings = analyze_lua(program.schema, program.libraries, own);
    finish_waiting(plan, program.findings);
    return program;
}

static void share_field_marks(const struct record *written, const struct record *rewritten)
{
    for (size_t i = 0; i < written->fields.count; i++) {
        rewritten->fields.items[i]->holds_families = written->fields.items[i]->holds_families;
        for (const struct type *from = written->fields.items[i]->type,
                               *to = rewritten->fields.items[i]->type;
             from->element; from = item_type_of(from), to = item_type_of(to)) {
            if (is_map(from)) {
                share_field_marks(from->element->record, to->element->record);
            }
        }
        rewritten->fields.items[i]->is_indexed |= written->fields.items[i]->is_indexed;
    }
}

/* These are found by the checks, which see only the text as it was written. */
static void share_marks(const struct schema *written, const struct schema *rewritten)
{
    for (size_t i = 0; i < written->structs.count; i++) {
        share_field_marks(written->structs.items[i], rewritten->structs.items[i]);
    }
    for (size_t i = 0; i < written->messages.count; i++) {
        share_field_marks(written->messages.items[i], rewritten->messages.items[i]);
    }
    for (size_t i = 0; i < written->components.count; i++) {
        share_field_marks(written->components.items[i], rewritten->components.items[i]);
    }
    share_field_marks(written->globals, rewritten->globals);
}

static struct compilation compile_roots(struct arena *arena, const struct compiler_options *options)
{
    struct diagnostics *diagnostics = ARENA_NEW(arena, struct diagnostics);
    *diagnostics = (struct diagnostics){arena, .options = options->warnings};
    struct compilation result = {arena,
                                 diagnostics,
                                 .header = {.arena = arena},
                                 .source = {.arena = arena},
                                 .script = {.arena = arena},
                                 .tables = {.arena = arena},
                                 .explanation = {.arena = arena},
                                 .json = {.arena = arena},
                                 .dot = {.arena = arena},
                                 .ir = {.arena = arena}};

    const struct project *project =
        project_load(diagnostics, files_of(options), options->input_path, options->mods,
                     compiler_search_path(arena, options));
    if (!project) {
        return result;
    }
    result.project = project;
    result.sources = project->sources;
    result.schema = check_project(diagnostics, project);
    if (!result.schema) {
        return result;
    }
    if (options->built && options->mods.count > 0) {
        check_held_structs(diagnostics, result.schema, options->built);
    }
    if (options->debug) {
        result.schema = with_debug(arena, result.schema);
    }
    const struct frozen_library *libraries = run_libraries(arena, result.schema);
    result.findings = diagnose_lua(result.schema, libraries, diagnostics);
    struct program program = {result.schema, libraries, result.findings};
    if (diagnostics->error_count == 0) {
        program = rewrite_waits(diagnostics, options, program);
    }
    if (diagnostics->error_count > 0) {
        return result;
    }
    /* Translating takes as long as all the rest, and only `.compiled` makes errors of it. */
    bool makes_c = !options->check_only && !options->script_only;
    bool needs_verdicts = makes_c || options->wants_verdicts || options->explain ||
                          options->emit_json || options->emit_ir ||
                          may_break_promise(program.schema, program.libraries);
    bool makes_script = !options->check_only && !options->live;
    if (options->emit_json || makes_script) {
        mark_family_fields(arena, result.findings);
    }
    share_marks(result.schema, program.schema);
    struct script script = {0};
    if (needs_verdicts || !options->check_only) {
        list_bodies(arena, (struct schema *)program.schema);
        digest_handlers(arena, (struct schema *)program.schema, program.libraries);
        for (size_t i = 0; i < program.schema->handlers.count; i++) {
            result.schema->handlers.items[i]->digest = program.schema->handlers.items[i]->digest;
        }
    }
    if (makes_script) {
        emit_script(diagnostics, program.schema, &script);
        result.script = script.text;
    } else if (!options->skips_script && !options->live) {
        check_script(diagnostics, program.schema);
    }
    const struct pinning *pinning =
        options->live ? pin_schema(arena, program.schema, options->live) : NULL;
    struct lowered_schema lowered = {0};
    if (!options->no_compile && !program.findings->compiled) {
        result.verdicts = ARENA_NEW_ARRAY(arena, struct verdict, program.schema->handlers.count);
    } else if (!options->no_compile && needs_verdicts) {
        lowered = lower_schema(arena, program.schema, program.findings->compiled,
                               program.findings->handlers,
                               &(struct lowering_options){
                                   options->explain, options->emit_ir ? &result.ir : NULL,
                                   options->part_count, options->omits_lines, pinning,
                                   pinning ? find_wanted(arena, program.schema, options) : NULL});
        result.verdicts = lowered.verdicts;
        check_compiled(diagnostics, program.schema, lowered.verdicts);
    }
    if (options->explain) {
        explain_schema(result.schema, result.verdicts, &result.explanation);
    }
    if (diagnostics->error_count > 0) {
        return result;
    }
    if (options->emit_json) {
        describe_schema(result.findings, result.verdicts, &result.json);
    }
    if (options->emit_dot) {
        describe_graph(result.findings, &result.dot);
    }
    if (makes_c) {
        emit_c(&result, program.schema, options, &script, &lowered.code, pinning);
    }
    return result;
}

struct compilation compile(struct arena *arena, const struct compiler_options *options)
{
    return options->mods.count > 0 ? compile_with_mods(arena, options, compile_roots)
                                   : compile_roots(arena, options);
}
