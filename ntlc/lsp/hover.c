/* What is under the cursor: its declaration, its doc comment, and how it takes part in the game. */
#include "lower.h"
#include "path.h"
#include "pipes.h"
#include "server.h"
#include "signatures.h"

enum {
    /* A hover is a glance. These keep it from filling the screen. */
    MAX_LISTED_NAMES = 12,
    MAX_LISTED_MEMBERS = 40,
    MAX_LISTED_PIPES = 6,
    MAX_VALUE_LENGTH = 200,
};

struct hover {
    struct server *server;
    struct arena *arena;
    const struct build *build;
    const struct index *index;
    struct text text;
    bool takes_markdown;
};

static void add_paragraph(struct hover *hover, const char *paragraph)
{
    if (paragraph) {
        text_print(&hover->text, "%s%s", hover->text.length ? "\n\n" : "", paragraph);
    }
}

static void add_code(struct hover *hover, const char *language, const char *code)
{
    add_paragraph(hover, arena_format(hover->arena, "```%s\n%s\n```", language, code));
}

static const char *list_text(struct arena *arena, const string_list *names)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; i < names->count && i < MAX_LISTED_NAMES; i++) {
        text_print(&text, "%s`%s`", i ? ", " : "", names->items[i]);
    }
    if (names->count > MAX_LISTED_NAMES) {
        text_print(&text, " and %zu more", names->count - MAX_LISTED_NAMES);
    }
    return text_string(&text);
}

static void add_list(struct hover *hover, const char *lead, const string_list *names)
{
    if (names->count > 0) {
        add_paragraph(hover,
                      arena_format(hover->arena, "%s %s.", lead, list_text(hover->arena, names)));
    }
}

/* The innermost directive that holds a place, or NULL. */
static const struct directive *directive_in(const directive_list *directives,
                                            const struct source *source, uint32_t offset)
{
    for (size_t i = 0; i < directives->count; i++) {
        const struct directive *directive = directives->items[i];
        if (span_touches(directive->span, source, offset) && offset < directive->span.end) {
            const struct directive *inner =
                directive_in(&directive->block.directives, source, offset);
            return inner ? inner : directive;
        }
    }
    return NULL;
}

static const struct directive *directive_at(const struct hover *hover, const struct source *source,
                                            uint32_t offset)
{
    const struct project *project = hover->build->compilation.project;
    for (size_t i = 0; i < project->files.count; i++) {
        if (project->files.items[i]->source == source) {
            return directive_in(&project->files.items[i]->block.directives, source, offset);
        }
    }
    return NULL;
}

/* ---- Handlers */

static const char *mode_of(const struct hover *hover, const struct handler *handler)
{
    if (handler->native_name) {
        return arena_format(hover->arena, "Runs the C function `%s`.", handler->native_name);
    }
    const struct compilation *compilation =
        &build_with_drafts(hover->server, hover->build->root, (draft_list){0}, BUILD_VERDICTS)
             ->compilation;
    /* A file on the disk may have changed since the first build. */
    if (!compilation->verdicts || handler->index >= compilation->schema->handlers.count) {
        return compilation->diagnostics->error_count > 0
                   ? "Whether it compiles to C is known once the errors are fixed."
                   : "Stays in the Lua VM, as every body does with `--no-compile`.";
    }
    const struct verdict *verdict = &compilation->verdicts[handler->index];
    if (verdict->obstacle) {
        return arena_format(hover->arena, "Stays in the Lua VM: %s (%s:%u).", verdict->obstacle,
                            path_file_name(verdict->span.source->path),
                            (unsigned)span_line(verdict->span));
    }
    return verdict->is_batched ? "Compiles to C, and a broadcast runs it in one loop."
                               : "Compiles to C.";
}

static bool has_component(const struct prototype *prototype, const struct record *component)
{
    for (size_t i = 0; i < prototype->components.count; i++) {
        if (prototype->components.items[i].component == component) {
            return true;
        }
    }
    return false;
}

static const char *pipe_text(const struct hover *hover, const struct prototype *prototype,
                             const struct handler *handler)
{
    struct arena *arena = hover->arena;
    handler_list steps = prototype_handlers(arena, prototype);
    struct text text = {.arena = arena};
    for (size_t i = 0; i < steps.count; i++) {
        const char *name = steps.items[i]->component->declaration.name;
        if (steps.items[i] == handler) {
            name = arena_format(arena, hover->takes_markdown ? "**%s**" : "[%s]", name);
        }
        if (share_pipe(steps.items[i], handler)) {
            text_print(&text, "%s%s", text.length ? " \xE2\x86\x92 " : "", name);
        }
    }
    return text_string(&text);
}

/* Prototypes whose pipes are alike share a line. */
static void add_pipes(struct hover *hover, const struct handler *handler)
{
    struct arena *arena = hover->arena;
    const struct schema *schema = hover->index->schema;
    string_list pipes = {0};
    struct map users_by_pipe = {0};
    for (size_t i = 0; i < schema->prototypes.count; i++) {
        const struct prototype *prototype = schema->prototypes.items[i];
        if (!has_component(prototype, handler->component)) {
            continue;
        }
        const char *pipe = pipe_text(hover, prototype, handler);
        if (!map_add(arena, &users_by_pipe, pipe, ARENA_NEW(arena, string_list))) {
            ARRAY_PUSH(arena, &pipes, pipe);
        }
        string_list *users = map_get(&users_by_pipe, pipe);
        ARRAY_PUSH(arena, users, prototype->declaration.name);
    }
    add_paragraph(hover, pipes.count ? "Its pipes:\n" : "No prototype has this component.");
    for (size_t i = 0; i < pipes.count && i < MAX_LISTED_PIPES; i++) {
        text_print(&hover->text, "\n- %s: %s",
                   list_text(arena, map_get(&users_by_pipe, pipes.items[i])), pipes.items[i]);
    }
    if (pipes.count > MAX_LISTED_PIPES) {
        text_print(&hover->text, "\n- and %zu more", pipes.count - MAX_LISTED_PIPES);
    }
}

static void add_handling(struct hover *hover, const struct handler *handler)
{
    add_code(hover, "ntl",
             arena_format(hover->arena, ".handler %s { %s.state %s; .priority %s; } // of %s",
                          handler->message->declaration.name,
                          handler->on ? arena_format(hover->arena, ".on %s; ", handler->on) : "",
                          state_names[handler->state], priority_names[handler->priority],
                          handler->component->declaration.name));
    add_paragraph(hover, handler->doc);
    add_paragraph(hover, mode_of(hover, handler));
    uint32_t message = handler->message->declaration.index;
    if (handler->on) {
        add_paragraph(hover, handler->on_field
                                 ? "It runs in the pipe of the entity that this field holds."
                                 : "It runs in the pipe of the parent.");
    } else if (message != MESSAGE_INSTALLED && message != MESSAGE_UNINSTALLED) {
        add_pipes(hover, handler);
    }
}

/* ---- Declarations */

/* " = 100" as the declaration writes it, or "". */
static const char *written_value(const struct hover *hover, const struct declaration *declaration)
{
    const struct directive *directive =
        directive_at(hover, declaration->span.source, declaration->span.start);
    if (!directive || !directive->value) {
        return "";
    }
    struct span span = directive->value->span;
    return arena_format(hover->arena, " = %s",
                        span.end - span.start > MAX_VALUE_LENGTH ? "..."
                                                                 : span_text(hover->arena, span));
}

static const char *field_code(const struct hover *hover, const struct field *field,
                              const char *name)
{
    return arena_format(hover->arena, ".field %s %s%s%s;", field->type->name, name,
                        written_value(hover, &field->declaration),
                        field->is_transient ? " .transient" : "");
}

static const char *block_code(struct arena *arena, const char *heading, const string_list *lines)
{
    struct text text = {.arena = arena};
    text_print(&text, "%s%s", heading, lines->count ? "\n{\n" : " { }");
    for (size_t i = 0; i < lines->count && i <= MAX_LISTED_MEMBERS; i++) {
        text_line(&text, "    %s", i < MAX_LISTED_MEMBERS ? lines->items[i] : "// and more");
    }
    text_append(&text, lines->count ? "}" : "");
    return text_string(&text);
}

static const char *declaration_code(const struct hover *hover, const struct meaning *meaning)
{
    struct arena *arena = hover->arena;
    const struct declaration *declaration = meaning->declaration;
    const char *name = qualified_name(arena, hover->index->schema, meaning);
    const char *detail = declaration_detail(arena, declaration);
    const struct host_function *function = (const struct host_function *)declaration;
    const struct record *record = declaration->kind == DECLARATION_GLOBALS
                                      ? hover->index->schema->globals
                                      : as_record(declaration);
    const struct enumeration *enumeration = as_enum(declaration);
    string_list lines = {0};
    for (size_t i = 0; record && i < record->fields.count && i <= MAX_LISTED_MEMBERS; i++) {
        const struct field *field = record->fields.items[i];
        ARRAY_PUSH(arena, &lines, field_code(hover, field, field->declaration.name));
    }
    for (size_t i = 0; enumeration && i < enumeration->members.count; i++) {
        const struct enum_member *member = enumeration->members.items[i];
        ARRAY_PUSH(arena, &lines,
                   arena_format(arena, "%s = %d,", member->declaration.name, (int)member->value));
    }
    switch (declaration->kind) {
    case DECLARATION_CONSTANT:
        return arena_format(arena, ".const %s %s%s;", detail, name,
                            written_value(hover, declaration));
    case DECLARATION_FIELD:
        return field_code(hover, (const struct field *)declaration, name);
    case DECLARATION_FUNCTION:
        return arena_format(arena, ".function %s %s%s;",
                            function->result ? function->result->name : "void", name,
                            host_parameters(arena, function));
    case DECLARATION_PARAMETER:
        return arena_format(arena, "%s %s", detail, name);
    case DECLARATION_ENUM_MEMBER:
        return arena_format(arena, "%s = %d", name,
                            (int)((const struct enum_member *)declaration)->value);
    case DECLARATION_FAMILY:
        return arena_format(arena, "%s = 0x%jX", name, (uintmax_t)1 << declaration->index);
    case DECLARATION_PROTOTYPE:
        return arena_format(arena, ".entity %s", name);
    case DECLARATION_GLOBALS:
        return block_code(arena, ".globals", &lines);
    default:
        detail = arena_format(arena, ".%s %s", detail, name);
        return record || enumeration ? block_code(arena, detail, &lines) : detail;
    }
}

static void add_traffic(struct hover *hover, const struct record *message)
{
    string_list handlers = {0};
    string_list senders = {0};
    string_list emitters = {0};
    for (size_t i = 0; i < message->handlers.count; i++) {
        add_once(hover->arena, &handlers, message->handlers.items[i]->component->declaration.name);
    }
    for (size_t i = 0; i < hover->index->mentions.count; i++) {
        const struct mention *mention = hover->index->mentions.items[i];
        const struct surroundings *around = &mention->around;
        if (mention->meaning.declaration == &message->declaration && around->parameter == 'm' &&
            !around->is_in_test) {
            add_once(hover->arena, around->callee->id == BUILTIN_EMIT ? &emitters : &senders,
                     around->owner);
        }
    }
    add_list(hover, "Handled by", &handlers);
    add_list(hover, "Sent by", &senders);
    add_list(hover, "Emitted by", &emitters);
}

static void add_extensions(struct hover *hover, const struct declaration *declaration)
{
    const struct schema *schema = hover->index->schema;
    string_list places = {0};
    for (size_t i = 0; i < schema->extensions.count; i++) {
        struct span span = schema->extensions.items[i]->span;
        if (schema->extensions.items[i]->declaration == declaration) {
            ARRAY_PUSH(
                hover->arena, &places,
                arena_format(hover->arena, "%s:%u", span.source->name, (unsigned)span_line(span)));
        }
    }
    add_list(hover, "Extended at", &places);
}

static void add_declaration(struct hover *hover, const struct meaning *meaning)
{
    const struct declaration *declaration = meaning->declaration;
    const struct record *record = as_record(declaration);
    const struct prototype *prototype = as_prototype(declaration);
    add_code(hover, "ntl", declaration_code(hover, meaning));
    add_paragraph(hover, declaration_doc(declaration));
    string_list names = {0};
    if (declaration->kind == DECLARATION_MESSAGE) {
        add_traffic(hover, record);
    } else if (record) {
        for (size_t i = 0; i < record->handlers.count; i++) {
            add_once(hover->arena, &names, record->handlers.items[i]->message->declaration.name);
        }
        add_list(hover, "Handles", &names);
    } else if (prototype) {
        for (size_t i = 0; i < prototype->components.count; i++) {
            ARRAY_PUSH(hover->arena, &names,
                       prototype->components.items[i].component->declaration.name);
        }
        add_list(hover, "Has", &names);
    }
    add_extensions(hover, declaration);
}

/* ---- Lua */

static void add_variable(struct hover *hover, const struct mention *mention)
{
    struct arena *arena = hover->arena;
    const struct typing *typing = hover->index->typing;
    const struct meaning *meaning = &mention->meaning;
    const struct lua_local *local = meaning->local;
    const struct library_member *member = meaning->member;
    const char *name = qualified_name(arena, hover->index->schema, meaning);
    const char *lead = local && local->declaration ? "local " : "";
    const struct lua_function *function = local    ? function_of_local(local)
                                          : member ? written_function(member->value)
                                                   : NULL;
    if (function) {
        add_code(
            hover, "lua",
            arena_format(arena, "%sfunction %s%s", lead, name, lua_parameters(arena, function)));
        add_paragraph(hover, comment_above(arena, function->span));
        return;
    }
    struct possibilities types = {0};
    if (local) {
        types = possibilities_of_local(typing, local);
    } else if (member && member->value) {
        types = possibilities_of(typing, member->library->chunk, member->value);
    } else if (mention->expression && mention->site == SITE_MEMBER) {
        types = possibilities_of(typing, mention->around.function, mention->expression);
    }
    if (has_meaning(meaning) || types.types.count > 0) {
        add_code(hover, "lua",
                 arena_format(arena, "%s%s: %s", lead, name,
                              possibilities_text(arena, typing->schema, types)));
    }
    if (local && !local->declaration) {
        add_paragraph(hover, parameter_doc(local));
    } else if (has_meaning(meaning)) {
        add_paragraph(hover, comment_above(arena, meaning->definition));
    }
}

static void add_manual(struct hover *hover, const char *language, struct manual_entry entry)
{
    add_code(hover, language, entry.usage);
    add_paragraph(hover, entry.text);
}

/* Returns the span that the text is about. */
static struct span describe_place(struct hover *hover, const struct source *source, uint32_t offset)
{
    const struct schema *schema = hover->index->schema;
    for (size_t i = 0; schema && i < schema->handlers.count; i++) {
        const struct handler *handler = schema->handlers.items[i];
        if (span_touches(handler->span, source, offset)) {
            add_handling(hover, handler);
            add_paragraph(hover, "---");
            struct meaning message = meaning_of_declaration(&handler->message->declaration);
            add_declaration(hover, &message);
            return handler->span;
        }
    }
    const struct mention *mention = mention_at(hover->index, source, offset);
    const struct directive *directive = directive_at(hover, source, offset);
    if (schema && mention && mention->meaning.declaration) {
        add_declaration(hover, &mention->meaning);
    } else if (mention && mention->meaning.builtin) {
        add_manual(hover, "lua", builtin_manual(hover->arena, mention->meaning.builtin));
    } else if (mention) {
        add_variable(hover, mention);
    } else if (directive && span_touches(directive->keyword_span, source, offset)) {
        add_manual(hover, "ntl", directive_manual(directive->kind));
        return directive->keyword_span;
    }
    return mention ? mention->span : (struct span){0};
}

json_t *on_hover(struct request *request)
{
    struct cursor cursor;
    if (!request_cursor(request, &cursor)) {
        return NULL;
    }
    struct hover hover = {
        request->server,
        request->arena,
        cursor.build,
        build_index(cursor.build),
        {.arena = request->arena},
        client_prefers_markdown(request->server, "textDocument.hover.contentFormat")};
    struct span span = describe_place(&hover, cursor.source, cursor.offset);
    if (hover.text.length == 0) {
        return NULL;
    }
    return json_pack("{so so}", "contents",
                     encode_markup(request->arena, text_string(&hover.text), hover.takes_markdown),
                     "range", encode_range(span));
}
