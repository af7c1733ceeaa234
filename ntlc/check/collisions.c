/* Makes sure that the names which are distinct in NTL are distinct and legal in C and C++. */
#include "c_names.h"
#include "characters.h"
#include "checker.h"

#include <string.h>

enum {
    /* About as many C names come with a component or a message. */
    USUAL_NAME_COUNT = 12
};

/* What a C name stands for: a declaration, or else what the description says. */
struct claim {
    const struct declaration *declaration;
    const char *description;
    struct span span;
};

static const struct claim *claim_of(struct checker *checker, const struct declaration *declaration)
{
    struct claim *claim = ARENA_NEW(checker->arena, struct claim);
    *claim = (struct claim){declaration, .span = declaration->span};
    return claim;
}

static const char *describe(struct checker *checker, const struct claim *claim)
{
    const struct declaration *declaration = claim->declaration;
    return declaration ? arena_format(checker->arena, "%s '%s'",
                                      declaration_kind_name(declaration->kind), declaration->name)
                       : claim->description;
}

static bool claim_name(struct checker *checker, struct map *scope, const char *name,
                       const struct claim *claim)
{
    const struct claim *earlier = map_add(checker->arena, scope, name, (void *)claim);
    if (earlier) {
        diagnostic_note(REPORT(checker, C_NAME, claim->span,
                               "%s and %s both need the name '%s' in C", describe(checker, claim),
                               describe(checker, earlier), name),
                        earlier->span, "%s is here", describe(checker, earlier));
    }
    return !earlier;
}

static bool claim_global(struct checker *checker, struct map *globals, const char *name,
                         const struct claim *claim)
{
    if (is_c_word(name) || is_c_library_name(name) || has_runtime_prefix(name) || *name == '_') {
        REPORT(checker, C_NAME, claim->span,
               "%s would be '%s' in C, which the language or its libraries have taken",
               describe(checker, claim), name);
        return false;
    }
    return claim_name(checker, globals, name, claim);
}

/* One collision is reported for each declaration, since its other names tend to follow. */
static bool claim_declaration(struct checker *checker, struct map *globals,
                              const struct declaration *declaration)
{
    const struct claim *claim = claim_of(checker, declaration);
    enum declaration_kind kind = declaration->kind;
    bool has_own_name =
        kind != DECLARATION_PROTOTYPE && kind != DECLARATION_LIBRARY && kind != DECLARATION_FIELD;
    bool is_free = !has_own_name || claim_global(checker, globals, declaration->c_name, claim);
    for (enum c_role role = 0; is_free && role < C_ROLE_COUNT; role++) {
        is_free = !c_role_applies(role, kind) ||
                  claim_global(checker, globals, c_name(checker->arena, declaration, role), claim);
    }
    return is_free;
}

/* Handlers may share a function if its prototype is the same for each. */
static void claim_natives(struct checker *checker, struct map *globals)
{
    struct map natives = {0};
    for (size_t i = 0; i < checker->schema->handlers.count; i++) {
        struct handler *handler = checker->schema->handlers.items[i];
        if (!handler->native_name) {
            continue;
        }
        const struct handler *earlier = map_get(&natives, handler->native_name);
        if (!earlier) {
            struct claim *claim = ARENA_NEW(checker->arena, struct claim);
            *claim = (struct claim){NULL, "a native handler", handler->native_span};
            claim_global(checker, globals, handler->native_name, claim);
            map_put(checker->arena, &natives, handler->native_name, handler);
        } else if (earlier->component != handler->component ||
                   strcmp(earlier->message->declaration.c_name,
                          handler->message->declaration.c_name) != 0) {
            diagnostic_note(REPORT(checker, C_NAME, handler->native_span,
                                   "'%s' cannot take two kinds of component or message in C",
                                   handler->native_name),
                            earlier->native_span, "it handles '%s' for '%s' here",
                            earlier->message->declaration.name,
                            earlier->component->declaration.name);
        }
    }
}

/* A member may not be named like a macro, nor in C++ like a type that its struct uses. */
static const char *spell_member(struct checker *checker, const struct map *globals,
                                const struct declaration *declaration)
{
    const char *name = declaration->name;
    bool is_taken = is_c_word(name) || has_runtime_prefix(name) || map_get(globals, name) ||
                    (name[0] == '_' && ascii_is_upper(name[1])) ||
                    (declaration->kind == DECLARATION_PARAMETER && strcmp(name, "context") == 0);
    while (is_taken) {
        name = arena_format(checker->arena, "%s_", name);
        is_taken = map_get(globals, name) != NULL;
    }
    return name;
}

static const char *member_name(struct checker *checker, const struct map *globals,
                               struct map *members, const struct declaration *declaration)
{
    const char *name = spell_member(checker, globals, declaration);
    claim_name(checker, members, name, claim_of(checker, declaration));
    return name;
}

static void name_fields(struct checker *checker, const struct map *globals, struct record *record)
{
    bool has_renamed = false;
    for (size_t i = 0; i < record->fields.count; i++) {
        struct declaration *field = &record->fields.items[i]->declaration;
        field->c_name = spell_member(checker, globals, field);
        has_renamed |= field->c_name != field->name;
    }
    /* The fields' own names are known to differ. */
    struct map members = {0};
    for (size_t i = 0; has_renamed && i < record->fields.count; i++) {
        const struct declaration *field = &record->fields.items[i]->declaration;
        claim_name(checker, &members, field->c_name, claim_of(checker, field));
    }
}

static void name_members(struct checker *checker, const struct map *globals)
{
    struct schema *schema = checker->schema;
    for (size_t i = BUILTIN_MESSAGE_COUNT; i < checker->symbols.count; i++) {
        if (as_record(checker->symbols.items[i]->declaration)) {
            name_fields(checker, globals, checker->symbols.items[i]->record);
        }
    }
    name_fields(checker, globals, schema->globals);
    for (size_t i = 0; i < schema->functions.count; i++) {
        struct map members = {0};
        for (size_t j = 0; j < schema->functions.items[i]->parameters.count; j++) {
            struct declaration *parameter =
                &schema->functions.items[i]->parameters.items[j]->declaration;
            parameter->c_name = member_name(checker, globals, &members, parameter);
        }
    }
    for (size_t i = 0; i < schema->views.count; i++) {
        struct view *view = schema->views.items[i];
        struct map members = {0};
        for (size_t j = 0; j < view->components.count; j++) {
            ARRAY_PUSH(
                checker->arena, &view->member_names,
                member_name(checker, globals, &members, &view->components.items[j]->declaration));
        }
    }
}

/* Underscores in the game's names can make those of two types the same. */
static void check_type_tags(struct checker *checker)
{
    struct map tags = {0};
    for (size_t i = 0; i < checker->schema->types.count; i++) {
        struct type *type = checker->schema->types.items[i];
        const char *tag = type->element && type->grows ? c_type_tag(checker->arena, type) : NULL;
        const struct type *earlier = tag ? map_add(checker->arena, &tags, tag, type) : NULL;
        if (earlier) {
            REPORT(checker, C_NAME, ((struct span){checker->schema->sources.items[0], 0, 0}),
                   "the types %s and %s both need the name '%s' in C", type->name, earlier->name,
                   tag);
        }
    }
}

void check_c_names(struct checker *checker)
{
    struct schema *schema = checker->schema;
    size_t earlier_errors = checker->diagnostics->error_count;
    struct map globals = {0};
    map_reserve(checker->arena, &globals, checker->symbols.count * USUAL_NAME_COUNT);
    const struct claim whole = {.description = "the schema itself"};
    claim_name(checker, &globals, c_schema_name(checker->arena, schema), &whole);
    claim_declaration(checker, &globals, &schema->globals->declaration);

    for (size_t i = BUILTIN_MESSAGE_COUNT; i < checker->symbols.count; i++) {
        const struct declaration *declaration = checker->symbols.items[i]->declaration;
        bool is_declared = schema_find(schema, declaration->name) == declaration;
        const struct enumeration *enumeration = as_enum(declaration);
        if (is_declared && claim_declaration(checker, &globals, declaration) && enumeration) {
            for (size_t j = 0; j < enumeration->members.count; j++) {
                claim_declaration(checker, &globals, &enumeration->members.items[j]->declaration);
            }
        }
    }
    for (size_t i = 0; i < schema->families.count; i++) {
        claim_declaration(checker, &globals, &schema->families.items[i]->declaration);
    }
    for (size_t i = 0; i < schema->globals->fields.count; i++) {
        claim_declaration(checker, &globals, &schema->globals->fields.items[i]->declaration);
    }
    for (size_t i = 0; i < schema->functions.count; i++) {
        claim_declaration(checker, &globals, &schema->functions.items[i]->declaration);
    }
    name_members(checker, &globals);
    if (checker->diagnostics->error_count == earlier_errors) {
        check_type_tags(checker);
    }
    /* A function can share its name with a member, so these come last. */
    claim_natives(checker, &globals);
}
