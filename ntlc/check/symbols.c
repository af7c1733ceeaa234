/* Names: declaring them, finding them, and resolving what they stand for in any order. */
#include "characters.h"
#include "checker.h"
#include "lua_syntax.h"

#include <string.h>

/* A longer cycle is shown by its first steps only. */
enum {
    MAX_CYCLE_NOTES = 8
};

static bool check_name_length(struct checker *checker, struct word name)
{
    bool fits = strlen(name.text) <= MAX_NAME_LENGTH;
    if (!fits) {
        REPORT(checker, LIMIT, name.span, "a name may have at most %d characters", MAX_NAME_LENGTH);
    }
    return fits;
}

struct declaration new_declaration(struct checker *checker, enum declaration_kind kind,
                                   struct word name, const struct directive *directive)
{
    if (check_name_length(checker, name) && starts_with(name.text, "__")) {
        REPORT(checker, RESERVED_NAME, name.span,
               "names that start with two underscores are reserved in C and in Lua");
    }
    const char *prefix = checker->prefixes[directive->file->index];
    bool is_member = kind == DECLARATION_FIELD || kind == DECLARATION_PARAMETER;
    return (struct declaration){
        .kind = kind,
        .name = name.text,
        .c_name = is_member ? name.text : arena_format(checker->arena, "%s_%s", prefix, name.text),
        .prefix = prefix,
        .doc = name.doc,
        .span = name.span,
    };
}

static const char *with_article(struct checker *checker, enum declaration_kind kind)
{
    const char *name = declaration_kind_name(kind);
    return arena_format(checker->arena, "%s %s", *name == 'e' ? "an" : "a", name);
}

const char *other_root(struct checker *checker, struct span earlier, struct span later)
{
    const struct source *home = earlier.source;
    return home->root == later.source->root ? ""
           : home->mod ? arena_format(checker->arena, " in the mod '%s'", home->mod)
                       : " in the game";
}

bool declare_in(struct checker *checker, struct map *scope, struct declaration *declaration)
{
    const struct declaration *earlier = map_get(scope, declaration->name);
    if (!earlier) {
        map_put(checker->arena, scope, declaration->name, declaration);
    } else if (!earlier->span.source) {
        REPORT(checker, RESERVED_NAME, declaration->span, "'%s' is a built-in %s", earlier->name,
               declaration_kind_name(earlier->kind));
    } else {
        diagnostic_note(REPORT(checker, DUPLICATE_NAME, declaration->span,
                               "'%s' is already declared as %s%s", earlier->name,
                               with_article(checker, earlier->kind),
                               other_root(checker, earlier->span, declaration->span)),
                        earlier->span, "the earlier declaration is here");
    }
    return !earlier;
}

static bool is_reserved_for_type(const char *name)
{
    static const char *const reserved[] = {"bool",   "int",       "int8",   "int16",  "int32",
                                           "int64",  "uint8",     "uint16", "uint32", "uint64",
                                           "float",  "double",    "vec2",   "vec3",   "vec4",
                                           "entity", "prototype", "string", "void"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (equal_ignoring_case(name, reserved[i])) {
            return true;
        }
    }
    return false;
}

/* What a top-level name would clash with, or NULL. These lists are closed: a built-in that is added
 * later gives way to a game's own declaration. */
static const char *reserved_meaning(const struct declaration *declaration)
{
    const char *name = declaration->name;
    enum declaration_kind kind = declaration->kind;
    if (lua_is_keyword(name)) {
        return "a keyword of Lua";
    }
    if (is_among(name, "self msg entity cancel broadcast emit spawn each now globals print unpost "
                       "copy vec2 vec3 vec4 Family tick emitted math string table utf8 assert "
                       "error getmetatable ipairs next pairs pcall rawequal rawget rawlen rawset "
                       "select setmetatable tonumber tostring type xpcall _G _ENV _VERSION ")) {
        return "a built-in name in bodies";
    }
    if (kind == DECLARATION_COMPONENT &&
        is_among(name, "send post add remove has destroy alive is prototype parent child children "
                       "attach detach attribute ")) {
        return "a method of entities";
    }
    if ((kind == DECLARATION_STRUCT || kind == DECLARATION_ENUM) && is_reserved_for_type(name)) {
        return "a built-in type, in any letter case";
    }
    if (kind == DECLARATION_CONSTANT &&
        (equal_ignoring_case(name, "true") || equal_ignoring_case(name, "false"))) {
        return "a built-in value, in any letter case";
    }
    return NULL;
}

void declare_symbol(struct checker *checker, struct declaration *declaration,
                    const struct directive *syntax)
{
    struct symbol *symbol = ARENA_NEW(checker->arena, struct symbol);
    symbol->declaration = declaration;
    symbol->syntax = syntax;
    symbol->chain_length = 1;
    symbol->state = syntax ? SYMBOL_WAITING : SYMBOL_RESOLVED;
    ARRAY_PUSH(checker->arena, &checker->symbols, symbol);

    const char *meaning = reserved_meaning(declaration);
    if (meaning) {
        REPORT(checker, RESERVED_NAME, declaration->span, "'%s' cannot name %s: it is %s",
               declaration->name, with_article(checker, declaration->kind), meaning);
        mark_lost(checker, declaration->name);
    } else if (declare_in(checker, &checker->schema->names, declaration)) {
        map_put(checker->arena, &checker->symbols_by_name, declaration->name, symbol);
    } else {
        mark_lost(checker, declaration->name);
        map_put(checker->arena, &checker->schema->doubled_names, declaration->name, checker);
    }
}

bool is_first_mention(struct checker *checker, struct map *seen, const struct word *name)
{
    const struct word *earlier = map_get(seen, name->text);
    if (earlier) {
        diagnostic_note(
            REPORT(checker, DUPLICATE_NAME, name->span, "'%s' is given twice", name->text),
            earlier->span, "the first is here");
        return false;
    }
    map_put(checker->arena, seen, name->text, (void *)name);
    return true;
}

void add_former_names(struct checker *checker, struct declaration *declaration, word_list names,
                      const struct map *current, struct map *former)
{
    for (size_t i = 0; i < names.count; i++) {
        const struct word *name = &names.items[i];
        const struct declaration *holder = map_get(current, name->text);
        if (strchr(name->text, '.')) { /* moves.c checks it. */
            ARRAY_PUSH(checker->arena, &declaration->former_names, name->text);
            continue;
        }
        if (!check_name_length(checker, *name)) {
            continue;
        }
        if (holder && holder->kind == declaration->kind) {
            diagnostic_note(REPORT(checker, DUPLICATE_NAME, name->span,
                                   "'%s' is still in use, so it cannot be a former name",
                                   name->text),
                            holder->span, "it is declared here");
        } else if (is_first_mention(checker, former, name)) {
            ARRAY_PUSH(checker->arena, &declaration->former_names, name->text);
        }
    }
}

void mark_lost(struct checker *checker, const char *name)
{
    map_put(checker->arena, &checker->schema->lost_names, name, checker);
}

void note_use(struct checker *checker, struct span span, const struct declaration *declaration)
{
    span.start = span.end - (uint32_t)strlen(declaration->name);
    ARRAY_PUSH(checker->arena, &checker->schema->uses, (struct name_use){span, declaration});
    if (!is_visible_at(declaration, span)) {
        diagnostic_note(REPORT(checker, UNKNOWN_NAME, span, NOT_VISIBLE_FORMAT, declaration->name,
                               declaration->span.source->mod),
                        declaration->span, "it is declared here");
    }
}

void offer_symbols(const struct checker *checker, struct suggestion *suggestion,
                   enum declaration_kind kind)
{
    for (size_t i = 0; suggestion->is_wanted && i < checker->symbols.count; i++) {
        if (checker->symbols.items[i]->declaration->kind == kind) {
            suggestion_offer(suggestion, checker->symbols.items[i]->declaration->name);
        }
    }
}

void report_wrong_kind(struct checker *checker, struct span span, const struct declaration *found,
                       const char *expected)
{
    if (!map_get(&checker->schema->lost_names, found->name)) {
        diagnostic_note(REPORT(checker, WRONG_KIND, span, "'%s' is %s, not %s", found->name,
                               with_article(checker, found->kind), expected),
                        found->span, "it is declared here");
    }
}

struct symbol *find_symbol(struct checker *checker, struct word name, enum declaration_kind kind)
{
    struct symbol *symbol = map_get(&checker->symbols_by_name, name.text);
    if (symbol && symbol->declaration->kind == kind) {
        note_use(checker, name.span, symbol->declaration);
        return symbol;
    }
    if (symbol) {
        report_wrong_kind(checker, name.span, symbol->declaration, with_article(checker, kind));
    } else if (!schema_may_have_lost(checker->schema, name.text)) {
        struct suggestion suggestion =
            suggestion_start(REPORT(checker, UNKNOWN_NAME, name.span, "unknown %s '%s'",
                                    declaration_kind_name(kind), name.text),
                             name.text);
        offer_symbols(checker, &suggestion, kind);
    }
    return NULL;
}

static void report_cycle(struct checker *checker, const struct symbol *symbol,
                         struct span reference)
{
    const symbol_list *stack = &checker->resolving;
    size_t first = stack->count - 1;
    while (stack->items[first] != symbol) {
        first--;
    }
    struct text path = {.arena = checker->arena};
    bool has_only_structs = true;
    for (size_t i = first; i < stack->count; i++) {
        text_print(&path, "%s -> ", stack->items[i]->declaration->name);
        has_only_structs &= stack->items[i]->declaration->kind == DECLARATION_STRUCT;
    }
    const struct declaration *declaration = symbol->declaration;
    struct diagnostic *error = REPORT(checker, CYCLE, reference, "%s '%s' depends on itself: %s%s",
                                      declaration_kind_name(declaration->kind), declaration->name,
                                      text_string(&path), declaration->name);
    for (size_t i = first + 1; i < stack->count && i <= first + MAX_CYCLE_NOTES; i++) {
        diagnostic_note(error, stack->items[i]->needed_at, "'%s' needs '%s' here",
                        stack->items[i - 1]->declaration->name, stack->items[i]->declaration->name);
    }
    if (declaration->kind == DECLARATION_LIBRARY && first + 1 == stack->count) {
        diagnostic_hint(error, "inside a library, use the local table that it returns");
    } else if (has_only_structs) {
        error->hint = "no struct can contain itself, even in a list or a map: keep all of them in "
                      "one list, and refer to them by position";
    }
}

bool resolve(struct checker *checker, struct symbol *symbol, struct span reference)
{
    if (!symbol) {
        return false;
    }
    symbol_list *stack = &checker->resolving;
    if (symbol->state == SYMBOL_RESOLVING) {
        report_cycle(checker, symbol, reference);
        return false;
    }
    if (stack->count + symbol->chain_length > MAX_DEPENDENCY_CHAIN) {
        REPORT(checker, LIMIT, reference, "more than %d declarations each depend on the next",
               MAX_DEPENDENCY_CHAIN);
        return false;
    }
    if (symbol->state == SYMBOL_WAITING) {
        symbol->state = SYMBOL_RESOLVING;
        symbol->needed_at = reference;
        ARRAY_PUSH(checker->arena, stack, symbol);
        symbol->state = define_symbol(checker, symbol) ? SYMBOL_RESOLVED : SYMBOL_FAILED;
        stack->count--;
    }
    if (symbol->state == SYMBOL_FAILED) {
        return false;
    }
    struct symbol *dependent = stack->count > 0 ? stack->items[stack->count - 1] : NULL;
    if (dependent && dependent->chain_length <= symbol->chain_length) {
        dependent->chain_length = symbol->chain_length + 1;
    }
    return true;
}
