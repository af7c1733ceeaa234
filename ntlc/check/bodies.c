/* What holds code: handlers and libraries. */
#include "characters.h"
#include "checker.h"
#include "pipes.h"

/* A setting of a handler that takes one of a few words. */
struct choice {
    enum directive_kind directive;
    const char *suffix; /* May follow each word. */
    int fallback;
    const char *const *words; /* In the order of their enum, then NULL. */
};

static const struct choice states = {DIRECTIVE_STATE, "", STATE_IMPL, state_names};

static const struct choice priorities = {DIRECTIVE_PRIORITY, "Priority", PRIORITY_NORMAL,
                                         priority_names};

static int check_choice(struct checker *checker, const struct directive_block *block,
                        const struct choice *choice)
{
    const struct directive *directive = find_single(checker, block, choice->directive);
    if (!directive) {
        return choice->fallback;
    }
    struct word name = directive->name;
    struct text all = {.arena = checker->arena};
    for (int i = 0; choice->words[i]; i++) {
        const char *word = choice->words[i];
        if (equal_ignoring_case(name.text, word) ||
            equal_ignoring_case(name.text,
                                arena_format(checker->arena, "%s%s", word, choice->suffix))) {
            return i;
        }
        text_print(&all, "%s%s", i == 0 ? "" : choice->words[i + 1] ? ", " : " or ", word);
    }
    struct diagnostic *error = REPORT(checker, UNKNOWN_NAME, name.span, "unknown %s '%s'",
                                      directive_spelling(choice->directive) + 1, name.text);
    diagnostic_hint(error, "write %s", text_string(&all));
    struct suggestion suggestion = suggestion_start(error, name.text);
    for (int i = 0; choice->words[i]; i++) {
        suggestion_offer(&suggestion, choice->words[i]);
    }
    return choice->fallback;
}

/* The one .body, .extern or .native of a handler or a library, or NULL. */
static const struct directive *find_code(struct checker *checker, const struct directive *owner)
{
    bool is_handler = owner->kind == DIRECTIVE_HANDLER;
    const char *noun = is_handler ? "handler" : "library";
    const char *choices = is_handler ? ".body, .extern or .native" : ".body or .extern";
    const struct directive *code = NULL;
    for (size_t i = 0; i < owner->block.directives.count; i++) {
        const struct directive *directive = owner->block.directives.items[i];
        if (directive->kind != DIRECTIVE_BODY && directive->kind != DIRECTIVE_EXTERN &&
            directive->kind != DIRECTIVE_NATIVE) {
            continue;
        }
        if (code) {
            diagnostic_note(REPORT(checker, DUPLICATE_DIRECTIVE, directive->keyword_span,
                                   "a %s takes only one %s", noun, choices),
                            code->keyword_span, "the first is here");
        } else {
            code = directive;
        }
    }
    if (!code && !owner->block.has_gaps) {
        REPORT(checker, MISSING_BODY, span_join(owner->keyword_span, owner->name.span),
               "this %s needs a %s", noun, choices);
    }
    return code;
}

static void check_handler(struct checker *checker, struct record *component,
                          const struct directive *syntax)
{
    struct symbol *message = find_symbol(checker, syntax->name, DECLARATION_MESSAGE);
    const struct directive *code = find_code(checker, syntax);
    const struct directive *compiled = find_single(checker, &syntax->block, DIRECTIVE_COMPILED);
    struct handler *handler = ARENA_NEW(checker->arena, struct handler);
    *handler = (struct handler){
        .index = (uint32_t)checker->schema->handlers.count,
        .component = component,
        .state = (enum handler_state)check_choice(checker, &syntax->block, &states),
        .priority = (enum handler_priority)check_choice(checker, &syntax->block, &priorities),
        .chunk = code ? code->chunk : NULL,
        .must_compile = compiled != NULL,
        .compiled_span = compiled ? compiled->keyword_span : (struct span){0},
        .doc = syntax->doc,
        .span = span_join(syntax->keyword_span, syntax->name.span),
    };
    if (code && code->kind == DIRECTIVE_NATIVE) {
        handler->native_name = code->name.text;
        handler->native_span = code->name.span;
        if (compiled) {
            REPORT(checker, MISPLACED_DIRECTIVE, compiled->keyword_span,
                   "'.compiled' is about Lua, and this handler is native");
        }
    }
    if (message) {
        handler->message = message->record;
        ARRAY_PUSH(checker->arena, &checker->schema->handlers, handler);
        ARRAY_PUSH(checker->arena, &component->handlers, handler);
        ARRAY_PUSH(checker->arena, &message->record->handlers, handler);
    } else {
        ARRAY_PUSH(checker->arena, &checker->schema->stray_handlers, handler);
    }
    const struct directive *on = find_single(checker, &syntax->block, DIRECTIVE_ON);
    if (on) {
        check_link(checker, handler, on);
    }
}

void check_handlers(struct checker *checker, const struct symbol *component)
{
    for (size_t i = 0; i < symbol_part_count(component); i++) {
        const directive_list *directives = &symbol_part(component, i)->block.directives;
        for (size_t j = 0; j < directives->count; j++) {
            if (directives->items[j]->kind == DIRECTIVE_HANDLER) {
                check_handler(checker, component->record, directives->items[j]);
            }
        }
    }
}

void add_modules(struct checker *checker)
{
    struct schema *schema = checker->schema;
    schema->module_count = checker->project->modules.count;
    for (size_t i = 0; i < schema->module_count; i++) {
        const struct module_file *file = &checker->project->modules.items[i];
        struct library *module = ARENA_NEW(checker->arena, struct library);
        *module = (struct library){
            {DECLARATION_LIBRARY, (uint32_t)i, file->name, .span = {file->source, 0, 0}},
            file->chunk,
            .is_module = true};
        ARRAY_PUSH(checker->arena, &schema->libraries, module);
    }
}

bool define_library(struct checker *checker, struct symbol *symbol)
{
    struct library *library = symbol->library;
    const struct directive *code = find_code(checker, symbol->syntax);
    library->chunk = code ? code->chunk : NULL;
    struct map seen = {0};
    for (size_t i = 0; library->chunk && i < library->chunk->globals.count; i++) {
        const struct lua_expression *name = library->chunk->globals.items[i];
        struct symbol *other = map_get(&checker->symbols_by_name, name->as.name.text);
        if (other && as_library(other->declaration) && !map_get(&seen, name->as.name.text)) {
            map_put(checker->arena, &seen, name->as.name.text, other);
            resolve(checker, other, name->span);
        }
    }
    library->declaration.index = (uint32_t)checker->schema->libraries.count;
    ARRAY_PUSH(checker->arena, &checker->schema->libraries, library);
    return true;
}
