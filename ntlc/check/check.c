/* The order of the checker's passes, and the first of them: collecting the declarations. */
#include "checker.h"

#include <string.h>

static void add_builtin_messages(struct checker *checker)
{
    static const char *const names[BUILTIN_MESSAGE_COUNT] = {
        "Tick", "Spawned", "Destroyed", "Installed", "Uninstalled", "Loaded",
    };
    struct arena *arena = checker->arena;
    for (uint32_t i = 0; i < BUILTIN_MESSAGE_COUNT; i++) {
        struct record *message = ARENA_NEW(arena, struct record);
        message->declaration = (struct declaration){
            DECLARATION_MESSAGE, i, names[i],
            .c_name = i == MESSAGE_TICK ? "ntl_tick_message" : "ntl_empty_message",
            .prefix = "ntl"};
        if (i == MESSAGE_TICK) {
            struct field *field = ARENA_NEW(arena, struct field);
            field->declaration =
                (struct declaration){DECLARATION_FIELD, 0, "Dt", "Dt", .prefix = "ntl"};
            field->type = schema_simple_type(checker->schema, TYPE_FLOAT);
            field->default_value = field->type->default_value;
            ARRAY_PUSH(arena, &message->fields, field);
            declare_in(checker, &message->fields_by_name, &field->declaration);
        }
        lay_out_record(checker, message);
        ARRAY_PUSH(arena, &checker->schema->messages, message);
        declare_symbol(checker, &message->declaration, NULL);
    }
}

/* Declared before the game's names, so that none can take its own. */
static struct prototype *declare_empty_prototype(struct checker *checker)
{
    const char *prefix = checker->schema->prefix;
    struct prototype *empty = ARENA_NEW(checker->arena, struct prototype);
    empty->declaration = (struct declaration){
        .kind = DECLARATION_PROTOTYPE,
        .name = "Entity",
        .c_name = arena_format(checker->arena, "%s_Entity", prefix),
        .prefix = prefix,
        .doc = "The built-in empty prototype.",
    };
    empty->tree_size = 1;
    empty->tree_depth = 1;
    declare_symbol(checker, &empty->declaration, NULL);
    return empty;
}

static void declare_families(struct checker *checker, const struct directive *directive)
{
    struct schema *schema = checker->schema;
    for (size_t i = 0; i < directive->items.count; i++) {
        struct word name = directive->items.items[i]->name;
        struct family *family = ARENA_NEW(checker->arena, struct family);
        struct declaration *declaration = &family->declaration;
        *declaration = new_declaration(checker, DECLARATION_FAMILY, name, directive);
        declaration->index = (uint32_t)schema->families.count;
        declaration->c_name =
            arena_format(checker->arena, "%s_Family_%s", declaration->prefix, name.text);
        if (schema->families.count == MAX_FAMILIES && !schema_find_family(schema, name.text)) {
            REPORT(checker, LIMIT, name.span, "a schema can have only %d families", MAX_FAMILIES);
            mark_lost(checker, name.text);
        } else if (declare_in(checker, &schema->families_by_name, declaration)) {
            ARRAY_PUSH(checker->arena, &schema->families, family);
        }
    }
}

static void add_former_family_names(struct checker *checker)
{
    struct map *families = &checker->schema->families_by_name;
    struct map former_names = {0};
    for (size_t i = 0; i < checker->project->directives.count; i++) {
        const struct directive *directive = checker->project->directives.items[i];
        for (size_t j = 0; directive->kind == DIRECTIVE_FAMILIES && j < directive->items.count;
             j++) {
            const struct item *item = directive->items.items[j];
            struct declaration *family = map_get(families, item->name.text);
            if (family) {
                add_former_names(checker, family, item->former_names, families, &former_names);
            }
        }
    }
}

static void declare_test(struct checker *checker, const struct directive *directive,
                         struct map *tests_by_name)
{
    struct test *test = ARENA_NEW(checker->arena, struct test);
    *test = (struct test){(uint32_t)checker->schema->tests.count, directive->value->text,
                          directive->chunk, directive->value->span};
    const struct test *earlier = map_get(tests_by_name, test->name);
    if (earlier) {
        diagnostic_note(REPORT(checker, DUPLICATE_NAME, test->span,
                               "there is already a test named '%s'%s", test->name,
                               other_root(checker, earlier->span, test->span)),
                        earlier->span, "it is here");
    }
    if (strlen(test->name) > MAX_NAME_LENGTH) {
        REPORT(checker, LIMIT, test->span, "a test's name may have at most %d bytes",
               MAX_NAME_LENGTH);
    }
    map_put(checker->arena, tests_by_name, test->name, test);
    ARRAY_PUSH(checker->arena, &checker->schema->tests, test);
}

/* `size` is that of the struct that starts with the declaration. */
static void *declare(struct checker *checker, const struct directive *directive,
                     enum declaration_kind kind, size_t size, size_t index)
{
    struct declaration *declaration = arena_allocate(checker->arena, size);
    *declaration = new_declaration(checker, kind, directive->name, directive);
    declaration->index = (uint32_t)index;
    declaration->doc = directive->doc;
    declare_symbol(checker, declaration, directive);
    return declaration;
}

#define DECLARE_IN_LIST(kind, list)  \
    ARRAY_PUSH(checker->arena, list, \
               declare(checker, directive, kind, sizeof(**(list)->items), (list)->count))

/* Declares the directives from `first` up to `end`. */
static void declare_range(struct checker *checker, size_t first, size_t end,
                          struct map *tests_by_name)
{
    struct schema *schema = checker->schema;
    for (size_t i = first; i < end; i++) {
        const struct directive *directive = checker->project->directives.items[i];
        switch (directive->kind) {
        case DIRECTIVE_CONST:
            DECLARE_IN_LIST(DECLARATION_CONSTANT, &schema->constants);
            break;
        case DIRECTIVE_ENUM:
            DECLARE_IN_LIST(DECLARATION_ENUM, &schema->enums);
            break;
        case DIRECTIVE_MESSAGE:
            DECLARE_IN_LIST(DECLARATION_MESSAGE, &schema->messages);
            break;
        case DIRECTIVE_COMPONENT:
            DECLARE_IN_LIST(DECLARATION_COMPONENT, &schema->components);
            break;
        case DIRECTIVE_ENTITY:
            DECLARE_IN_LIST(DECLARATION_PROTOTYPE, &schema->prototypes);
            break;
        case DIRECTIVE_VIEW:
            DECLARE_IN_LIST(DECLARATION_VIEW, &schema->views);
            break;
        /* These two join their lists once they are defined, and so after what they depend on. */
        case DIRECTIVE_STRUCT:
            declare(checker, directive, DECLARATION_STRUCT, sizeof(struct record), 0);
            break;
        case DIRECTIVE_LIBRARY:
            declare(checker, directive, DECLARATION_LIBRARY, sizeof(struct library), 0);
            break;
        case DIRECTIVE_FAMILIES:
            declare_families(checker, directive);
            break;
        case DIRECTIVE_TEST:
            declare_test(checker, directive, tests_by_name);
            break;
        default:
            break;
        }
    }
}

/* The empty prototype follows the game's, so those are numbered and visited as they are written.
 * The mods' come after it, so that no mod changes an id. */
static void declare_all(struct checker *checker, struct prototype *empty)
{
    const directive_list *directives = &checker->project->directives;
    size_t game_count = 0;
    while (game_count < directives->count && !directives->items[game_count]->file->source->mod) {
        game_count++;
    }
    struct map tests_by_name = {0};
    declare_range(checker, 0, game_count, &tests_by_name);
    empty->declaration.index = (uint32_t)checker->schema->prototypes.count;
    ARRAY_PUSH(checker->arena, &checker->schema->prototypes, empty);
    declare_range(checker, game_count, directives->count, &tests_by_name);
}

static bool define_constant(struct checker *checker, struct symbol *symbol)
{
    const struct type *type = check_type(checker, symbol->syntax->type);
    const char *subject = arena_format(checker->arena, "constant '%s'", symbol->declaration->name);
    symbol->constant->value =
        type ? check_value(checker, symbol->syntax->value, type, subject) : NULL;
    return symbol->constant->value &&
           add_values(checker, symbol->constant->value, symbol->declaration);
}

bool define_symbol(struct checker *checker, struct symbol *symbol)
{
    if (checker->is_too_large) {
        return false;
    }
    switch (symbol->declaration->kind) {
    case DECLARATION_CONSTANT:
        return define_constant(checker, symbol);
    case DECLARATION_ENUM:
        return define_enum(checker, symbol);
    case DECLARATION_COMPONENT:
        return define_component(checker, symbol);
    case DECLARATION_PROTOTYPE:
        return define_prototype(checker, symbol);
    case DECLARATION_LIBRARY:
        return define_library(checker, symbol);
    case DECLARATION_VIEW:
        return define_view(checker, symbol);
    default:
        return define_record(checker, symbol);
    }
}

/* Returns whether syntax errors took anything. */
static bool collect_lost_names(struct checker *checker)
{
    bool has_losses = checker->project->is_cut_short;
    for (size_t i = 0; i < checker->project->files.count; i++) {
        const string_list *names = &checker->project->files.items[i]->lost_names;
        for (size_t j = 0; j < names->count; j++) {
            mark_lost(checker, names->items[j]);
            has_losses = true;
        }
    }
    return has_losses;
}

static bool has_all_types(const struct checker *checker)
{
    for (size_t i = 0; i < checker->symbols.count; i++) {
        const struct record *record = as_record(checker->symbols.items[i]->declaration);
        if (record && !record->type) {
            return false;
        }
    }
    return checker->schema->globals->type != NULL;
}

const struct schema *check_project(struct diagnostics *diagnostics, const struct project *project)
{
    struct arena *arena = diagnostics->arena;
    struct schema *schema = ARENA_NEW(arena, struct schema);
    struct checker checker = {arena, diagnostics, project, .schema = schema};
    size_t earlier_errors = diagnostics->error_count;
    bool has_losses = collect_lost_names(&checker);
    schema->sources = project->sources;
    for (size_t i = 0; i < project->mods.count; i++) {
        ARRAY_PUSH(arena, &schema->mods, project->mods.items[i].name);
    }
    schema->is_cut_short = project->is_cut_short;

    check_placement(&checker, &project->directives, NULL);
    check_settings(&checker);
    add_simple_types(&checker);
    add_builtin_messages(&checker);
    struct prototype *empty = declare_empty_prototype(&checker);
    size_t builtin_count = checker.symbols.count;
    add_modules(&checker);
    declare_all(&checker, empty);
    add_former_family_names(&checker);
    attach_extensions(&checker);
    size_t declared_count = checker.symbols.count;
    struct record *interrupted = declare_interrupted(&checker);

    struct map former_names[DECLARATION_VIEW + 1] = {{0}};
    for (size_t i = builtin_count; i < declared_count; i++) {
        struct symbol *symbol = checker.symbols.items[i];
        add_former_names(&checker, symbol->declaration, symbol->syntax->former_names,
                         &schema->names, &former_names[symbol->declaration->kind]);
        resolve(&checker, symbol, symbol->declaration->span);
        if (symbol->declaration->kind == DECLARATION_COMPONENT) {
            check_handlers(&checker, symbol);
        }
    }
    if (interrupted) {
        interrupted->declaration.index = (uint32_t)schema->messages.count;
        ARRAY_PUSH(arena, &schema->messages, interrupted);
    }
    define_globals(&checker);
    if (checker.is_too_large) {
        return NULL;
    }
    check_moves(&checker);
    check_c_names(&checker);
    schema->has_errors = has_losses || diagnostics->error_count > earlier_errors;
    return has_all_types(&checker) ? schema : NULL;
}
