/* Completion outside Lua code. A directive that is being typed seldom parses, so this looks back
 * over the compiler's tokens for the directive that the cursor is in. */
#include "characters.h"
#include "check.h"
#include "completion.h"
#include "containers.h"
#include "ntl_lexer.h"
#include "path.h"
#include "pipes.h"
#include "signatures.h"

#include <string.h>

struct place {
    struct completion *completion;
    const struct ntl_token *first;     /* Of the file. */
    const struct ntl_token *word;      /* At the cursor. */
    const struct ntl_token *directive; /* The last before it, or NULL. */
};

/* The last directive before a token that is in at most `depth` braces, or NULL. */
static const struct ntl_token *directive_before(const struct place *place,
                                                const struct ntl_token *token, uint32_t depth)
{
    while (token-- > place->first) {
        if (ntl_token_is_directive(token->kind) && token->depth <= depth) {
            return token;
        }
    }
    return NULL;
}

/* As content_kind() has it. */
static enum directive_kind content_kind_of(const struct ntl_token *directive)
{
    return directive->kind == NTL_TOKEN_EXTEND ? ntl_token_extended(directive + 1)
                                               : ntl_token_directive(directive);
}

/* The brace, bracket or parenthesis that is open at a token of the directive, or NULL. */
static const struct ntl_token *opener_of(const struct place *place, const struct ntl_token *token)
{
    for (size_t closed = 0; --token > place->directive;) {
        closed += ntl_token_closes(token->kind);
        if (ntl_token_opens(token->kind) && closed-- == 0) {
            return token;
        }
    }
    return NULL;
}

static const char *text_of(const struct place *place, const struct ntl_token *token)
{
    return span_text(place->completion->arena, token->span);
}

static const struct declaration *named_by(const struct place *place, const struct ntl_token *token)
{
    return schema_find(place->completion->schema, text_of(place, token));
}

/* ---- Values */

static const struct type *new_type(const struct place *place, struct type description)
{
    struct type *type = ARENA_NEW(place->completion->arena, struct type);
    *type = description;
    return type;
}

static const struct type *named_type(const struct place *place, const struct ntl_token *name)
{
    const struct declaration *declaration = named_by(place, name);
    if (as_enum(declaration) || as_record(declaration)) {
        return as_enum(declaration) ? as_enum(declaration)->type : as_record(declaration)->type;
    }
    for (enum type_kind kind = 0; (int)kind < SIMPLE_TYPE_COUNT; kind++) {
        const struct type *type = schema_simple_type(place->completion->schema, kind);
        if (equal_ignoring_case(text_of(place, name), type->name)) {
            return type;
        }
    }
    if (equal_ignoring_case(text_of(place, name), "message")) {
        return new_type(place, (struct type){.kind = TYPE_MESSAGE});
    }
    const struct type *families = place->completion->schema->families_type;
    return equal_ignoring_case(text_of(place, name), families->name) ? families : NULL;
}

/* As much of a type as completion needs, or NULL. It moves `next` past it, but not past the word.
 * A map comes out as an array that is indexed by its key, since their values are written alike. */
static const struct type *read_type(const struct place *place, const struct ntl_token **next,
                                    int depth)
{
    const struct type *type = *next < place->word ? named_type(place, (*next)++) : NULL;
    if ((*next)->kind == NTL_TOKEN_OPEN_ANGLE && depth < MAX_TYPE_DEPTH) {
        ++*next;
        const struct type *key = read_type(place, next, depth + 1);
        *next += (*next)->kind == NTL_TOKEN_COMMA;
        const struct type *value = read_type(place, next, depth + 1);
        *next += (*next)->kind == NTL_TOKEN_CLOSE_ANGLE;
        type = new_type(place, (struct type){TYPE_ARRAY, .element = value, .index_enum = key});
    }
    while (*next < place->word && ntl_token_opens((*next)->kind)) {
        const struct ntl_token *opener = *next;
        while (*next < place->word && !ntl_token_closes((*next)++->kind)) {
        }
        const struct enumeration *index = as_enum(named_by(place, opener + 1));
        if (opener->kind == NTL_TOKEN_OPEN_BRACKET) {
            type = new_type(place, (struct type){TYPE_ARRAY, .element = type,
                                                 .index_enum = index ? index->type : NULL});
        }
    }
    return type;
}

static const struct type *type_at(const struct place *place, const struct ntl_token *value,
                                  int depth);

/* The type whose fields or keys are set within a brace, or NULL. */
static const struct type *braced_type(const struct place *place, const struct ntl_token *brace,
                                      int depth)
{
    if (brace[-1].kind != NTL_TOKEN_NAME) {
        return type_at(place, brace, depth + 1);
    }
    const struct record *record = as_record(named_by(place, brace - 1));
    return record ? record->type : NULL;
}

/* The type of the value that starts at a token, or NULL. */
static const struct type *type_at(const struct place *place, const struct ntl_token *value,
                                  int depth)
{
    const struct ntl_token *opener = opener_of(place, value);
    if (!opener || depth > MAX_TYPE_DEPTH) {
        const struct ntl_token *first = place->directive + 1;
        return !opener && value[-1].kind == NTL_TOKEN_ASSIGN ? read_type(place, &first, 0) : NULL;
    }
    if (opener->kind != NTL_TOKEN_OPEN_BRACE) {
        return opener->kind == NTL_TOKEN_OPEN_BRACKET
                   ? item_type_of(type_at(place, opener, depth + 1))
                   : NULL;
    }
    const struct type *whole = braced_type(place, opener, depth);
    if (value[-1].kind != NTL_TOKEN_ASSIGN) {
        return key_type_of(whole);
    }
    const struct field *field =
        whole && whole->record ? record_find_field(whole->record, text_of(place, value - 2)) : NULL;
    return field ? field->type : item_type_of(whole);
}

static bool starts_value(const struct ntl_token *token)
{
    return token[-1].kind == NTL_TOKEN_ASSIGN || ntl_token_is_operator(token[-1].kind);
}

static void complete_value(const struct place *place, bool is_key)
{
    struct completion *completion = place->completion;
    const struct type *type = type_at(place, place->word, 0);
    if (place->word[-1].kind == NTL_TOKEN_BAR || (type && type->is_families)) {
        offer_all(completion, DECLARATION_FAMILY);
    }
    if (type && type->kind == TYPE_PROTOTYPE) {
        offer_all(completion, DECLARATION_PROTOTYPE);
    }
    const struct schema *schema = completion->schema;
    for (size_t i = BUILTIN_MESSAGE_COUNT;
         type && type->kind == TYPE_MESSAGE && i < schema->messages.count; i++) {
        offer_declaration(completion, &schema->messages.items[i]->declaration);
    }
    if (type) {
        bool may_be_null = (type->kind == TYPE_ENTITY || type->kind == TYPE_PROTOTYPE ||
                            type->kind == TYPE_MESSAGE) &&
                           !is_key;
        offer_members(completion, type->enumeration, "");
        offer_words(completion,
                    type->kind == TYPE_BOOL ? "true false "
                    : may_be_null           ? "null "
                                            : "",
                    ITEM_KEYWORD);
    }
    completion->rank = RANK_OTHER;
    offer_all(completion, DECLARATION_CONSTANT);
}

static bool is_assigned(const struct ntl_token *brace, const char *name)
{
    size_t length = strlen(name);
    for (const struct ntl_token *token = brace + 1; token->depth > brace->depth; token++) {
        struct span span = token->span;
        if (token->depth == brace->depth + 1 && token[1].kind == NTL_TOKEN_ASSIGN &&
            span.end - span.start == length &&
            memcmp(span.source->text + span.start, name, length) == 0) {
            return true;
        }
    }
    return false;
}

/* Within the braces, brackets or parentheses of a value. */
static void complete_assignment(const struct place *place, const struct ntl_token *opener)
{
    bool is_key = opener->kind == NTL_TOKEN_OPEN_BRACE && !starts_value(place->word);
    const struct type *whole = is_key ? braced_type(place, opener, 0) : NULL;
    if (!is_key || key_type_of(whole)) {
        complete_value(place, is_key);
        return;
    }
    const struct record *record = whole ? whole->record : NULL;
    for (size_t i = 0; record && i < record->fields.count; i++) {
        if (!is_assigned(opener, record->fields.items[i]->declaration.name)) {
            offer_declaration(place->completion, &record->fields.items[i]->declaration);
        }
    }
}

/* ---- Directives */

static void offer_types(struct completion *completion)
{
    for (enum type_kind kind = 0; (int)kind < SIMPLE_TYPE_COUNT; kind++) {
        offer(completion, schema_simple_type(completion->schema, kind)->name, ITEM_KEYWORD, NULL,
              NULL);
    }
    offer_words(completion, "string families map message ", ITEM_KEYWORD);
    offer_all(completion, DECLARATION_ENUM);
    offer_all(completion, DECLARATION_STRUCT);
}

/* No built-in can be extended. */
static void offer_extendable(struct completion *completion, enum declaration_kind kind)
{
    const struct project *project = completion->compilation->project;
    for (size_t i = 0; i < project->directives.count; i++) {
        const char *name = project->directives.items[i]->name.text;
        const struct declaration *declaration = name ? schema_find(completion->schema, name) : NULL;
        if (declaration && declaration->kind == kind && declaration->span.source) {
            offer_declaration(completion, declaration);
        }
    }
}

static void offer_choices(struct completion *completion, const char *const *words)
{
    for (; *words; words++) {
        offer(completion, *words, ITEM_KEYWORD, NULL, NULL);
    }
}

static void offer_directives(const struct place *place)
{
    struct completion *completion = place->completion;
    uint32_t depth = place->word->depth;
    const struct ntl_token *owner =
        depth > 0 ? directive_before(place, place->word, depth - 1) : NULL;
    completion->replaced.start = place->word->span.start;
    for (enum directive_kind kind = 0; kind < DIRECTIVE_KIND_COUNT; kind++) {
        if (owner ? directive_belongs_in(kind, content_kind_of(owner))
                  : directive_depth(kind) == 0) {
            struct manual_entry entry = directive_manual(kind);
            offer(completion, directive_spelling(kind), ITEM_KEYWORD, entry.usage, entry.text);
        }
    }
}

static void offer_folder(struct completion *completion, const char *folder, const char *extension)
{
    string_list names = folder_list(completion->arena, folder);
    for (size_t i = 0; i < names.count; i++) {
        bool is_folder = *path_file_name(names.items[i]) == '\0';
        if (is_folder || has_extension(names.items[i], extension)) {
            offer(completion, names.items[i], is_folder ? ITEM_FOLDER : ITEM_FILE, NULL, NULL);
        }
    }
}

static void complete_path(const struct place *place, const char *extension)
{
    struct completion *completion = place->completion;
    struct arena *arena = completion->arena;
    struct span typed = {completion->source, place->word->span.start, completion->offset};
    typed.start += typed.source->text[typed.start] == '"';
    const char *folder = path_directory(arena, path_with_slashes(arena, span_text(arena, typed)));
    completion->replaced.start = typed.start + (uint32_t)strlen(folder);
    offer_folder(completion,
                 path_join(arena, path_directory(arena, completion->source->path), folder),
                 extension);
    struct compiler_options options = current_options(completion->request->server);
    string_list others = compiler_search_path(arena, &options);
    for (size_t i = 0; i < others.count; i++) {
        offer_folder(completion, path_join(arena, others.items[i], folder), extension);
    }
}

static void offer_entity_fields(struct completion *completion, const struct record *component,
                                const char *prefix)
{
    for (size_t i = 0; component && i < component->fields.count; i++) {
        const struct field *field = component->fields.items[i];
        if (field->type->kind == TYPE_ENTITY) {
            offer(completion,
                  arena_format(completion->arena, "%s%s", prefix, field->declaration.name),
                  ITEM_FIELD, field->type->name, field->declaration.doc);
        }
    }
}

/* What may follow `.on`. */
static void offer_links(const struct place *place)
{
    struct completion *completion = place->completion;
    const struct ntl_token *owner = directive_before(place, place->directive, 0);
    const struct ntl_token *name = owner ? owner + (owner->kind == NTL_TOKEN_EXTEND ? 2 : 1) : NULL;
    const struct record *component = name ? as_record(named_by(place, name)) : NULL;
    offer_words(completion, "parent ", ITEM_KEYWORD);
    offer_entity_fields(completion, component, "");
    for (size_t i = 0; component && i < component->requirements.count; i++) {
        const struct record *other = component->requirements.items[i];
        offer_entity_fields(completion, other,
                            arena_format(completion->arena, "%s.", other->declaration.name));
    }
}

/* `Element.` or `Family.`, or a component's name after `.on`. */
static void complete_dotted(const struct place *place)
{
    struct completion *completion = place->completion;
    const char *text = text_of(place, place->word);
    const char *scope = arena_copy(completion->arena, text, strcspn(text, "."));
    if (place->word > place->first && place->word[-1].kind == NTL_TOKEN_ON) {
        offer_entity_fields(completion, as_record(schema_find(completion->schema, scope)), "");
    } else if (strcmp(scope, "Family") == 0) {
        offer_all(completion, DECLARATION_FAMILY);
    }
    offer_members(completion, as_enum(schema_find(completion->schema, scope)), "");
}

/* Whether no `=` stands between the directive and the word. */
static bool is_before_value(const struct place *place)
{
    const struct ntl_token *token = place->directive;
    while (token < place->word && token->kind != NTL_TOKEN_ASSIGN) {
        token++;
    }
    return token == place->word;
}

static void complete_argument(const struct place *place)
{
    struct completion *completion = place->completion;
    const struct ntl_token *opener = opener_of(place, place->word);
    int previous = place->word[-1].kind;
    bool is_first = place->word == place->directive + 1;
    uint32_t depth = place->word->depth - place->directive->depth;
    enum directive_kind kind = ntl_token_directive(place->directive);
    switch (kind) {
    case DIRECTIVE_CONST:
    case DIRECTIVE_FIELD:
        if (is_first || (is_before_value(place) &&
                         (previous == NTL_TOKEN_OPEN_ANGLE || previous == NTL_TOKEN_COMMA))) {
            offer_types(completion);
        } else if (opener) {
            if (previous == NTL_TOKEN_OPEN_BRACKET && is_before_value(place)) {
                offer_all(completion, DECLARATION_ENUM);
            }
            complete_assignment(place, opener);
        } else if (starts_value(place->word)) {
            complete_value(place, false);
        }
        break;
    case DIRECTIVE_FUNCTION:
        offer_words(completion, is_first ? "void " : "", ITEM_KEYWORD);
        if (is_first || previous == NTL_TOKEN_OPEN_PARENTHESIS ||
            previous == NTL_TOKEN_OPEN_ANGLE || previous == NTL_TOKEN_COMMA) {
            offer_types(completion);
        }
        break;
    case DIRECTIVE_COMPONENTS:
    case DIRECTIVE_CHILDREN:
        if (opener && depth > (kind == DIRECTIVE_CHILDREN ? 2 : 1)) {
            complete_assignment(place, opener);
        } else if (depth == (kind == DIRECTIVE_CHILDREN ? 2 : 1)) {
            offer_all(completion, DECLARATION_COMPONENT);
        } else if (previous == NTL_TOKEN_COLON) {
            offer_all(completion, DECLARATION_PROTOTYPE);
        }
        break;
    case DIRECTIVE_ENTITY:
        if (previous == NTL_TOKEN_COLON || previous == NTL_TOKEN_COMMA) {
            offer_all(completion, DECLARATION_PROTOTYPE);
        }
        break;
    case DIRECTIVE_EXTEND:
        if (is_first) {
            offer_words(completion, "entity component message struct enum ", ITEM_KEYWORD);
        } else if (previous == NTL_TOKEN_EXTENDED || previous == NTL_TOKEN_EXTENDED_ENUM) {
            offer_extendable(completion,
                             extended_declaration_kind(content_kind_of(place->directive)));
        }
        break;
    case DIRECTIVE_REQUIRES:
    case DIRECTIVE_WITHOUT:
    case DIRECTIVE_VIEW:
        if (kind == DIRECTIVE_REQUIRES || opener) {
            offer_all(completion, DECLARATION_COMPONENT);
        }
        break;
    case DIRECTIVE_HANDLER:
        if (is_first) {
            offer_all(completion, DECLARATION_MESSAGE);
            if (!schema_find(completion->schema, "Interrupted")) {
                offer_words(completion, "Interrupted ", ITEM_KEYWORD);
            }
        }
        break;
    case DIRECTIVE_ENUM:
        if (opener && (starts_value(place->word) || opener->kind == NTL_TOKEN_OPEN_PARENTHESIS)) {
            offer_members(completion, as_enum(named_by(place, place->directive + 1)), "");
            offer_all(completion, DECLARATION_CONSTANT);
        }
        break;
    case DIRECTIVE_FLAGS:
        offer_all(completion, DECLARATION_FAMILY);
        break;
    case DIRECTIVE_STATE:
    case DIRECTIVE_PRIORITY:
        offer_choices(completion, kind == DIRECTIVE_STATE ? state_names : priority_names);
        break;
    case DIRECTIVE_ON:
        if (is_first) {
            offer_links(place);
        }
        break;
    case DIRECTIVE_DEBUG:
        offer_words(completion, "true false ", ITEM_KEYWORD);
        break;
    default:
        break;
    }
}

/* Whether the word still belongs to the directive before it, and not to its block or what follows.
 */
static bool is_argument(const struct place *place)
{
    const struct ntl_token *directive = place->directive;
    if (!directive) {
        return false;
    }
    bool has_block = false;
    for (enum directive_kind kind = 0; kind < DIRECTIVE_KIND_COUNT; kind++) {
        has_block |= directive_belongs_in(kind, content_kind_of(directive));
    }
    for (const struct ntl_token *token = directive + 1; token < place->word; token++) {
        bool is_outside = token->depth == directive->depth;
        if (token->kind == NTL_TOKEN_LUA || (is_outside && token->kind == NTL_TOKEN_SEMICOLON) ||
            (has_block && token->kind == NTL_TOKEN_OPEN_BRACE) ||
            (token->kind == NTL_TOKEN_CLOSE_BRACE && token->depth <= directive->depth + 1 &&
             opener_of(place, token + 1) == NULL)) {
            return false;
        }
    }
    return true;
}

static bool is_ntl(const struct completion *completion)
{
    const struct project *project = completion->compilation->project;
    for (size_t i = 0; i < project->files.count; i++) {
        if (project->files.items[i]->source == completion->source) {
            return true;
        }
    }
    return false;
}

void complete_ntl(struct completion *completion)
{
    if (!is_ntl(completion)) {
        return;
    }
    struct diagnostics discarded = {.arena = completion->arena};
    ntl_token_list tokens =
        ntl_tokenize(&discarded, &(struct syntax_file){.source = completion->source});
    struct place place = {completion, tokens.items, .word = tokens.items};
    while (place.word->kind != NTL_TOKEN_EOF && place.word->span.end <= completion->offset) {
        place.word++;
    }
    if (place.word->span.start > completion->offset) {
        return;
    }
    place.directive = directive_before(&place, place.word, UINT32_MAX);
    int kind = place.word->kind;
    int previous = place.word > place.first ? place.word[-1].kind : NTL_TOKEN_EOF;
    if (previous == NTL_TOKEN_INCLUDE || previous == NTL_TOKEN_EXTERN) {
        complete_path(&place, previous == NTL_TOKEN_INCLUDE ? ".ntl" : ".lua");
    } else if (kind == NTL_TOKEN_DOTTED_NAME) {
        complete_dotted(&place);
    } else if (kind == NTL_TOKEN_NAME && is_argument(&place)) {
        complete_argument(&place);
    } else if (kind == NTL_TOKEN_UNKNOWN_DIRECTIVE ||
               (kind == NTL_TOKEN_NAME && !completion->is_triggered)) {
        offer_directives(&place);
        if (kind == NTL_TOKEN_UNKNOWN_DIRECTIVE && is_argument(&place)) {
            offer_words(completion,
                        ntl_token_directive(place.directive) == DIRECTIVE_FIELD ? ".was .transient "
                                                                                : ".was ",
                        ITEM_KEYWORD);
        }
    }
}
