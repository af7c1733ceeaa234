/* Explains an NTL syntax error, and finds where parsing can go on. */
#include "characters.h"
#include "lua_syntax.h"
#include "ntl_parser.h"
#include "suggestion.h"

/* A file with more is not NTL at all, and describing each of its bytes would take gigabytes. */
enum {
    MAX_SYNTAX_ERRORS = 1000
};

static void offer_directives(struct diagnostic *error, const char *written)
{
    struct suggestion suggestion = suggestion_start(error, written);
    for (int i = 0; i < DIRECTIVE_KIND_COUNT; i++) {
        suggestion_offer(&suggestion, directive_spelling((enum directive_kind)i));
    }
    suggestion_offer(&suggestion, ".was");
    suggestion_offer(&suggestion, ".transient");
}

static const char *hint_for_string(struct span string)
{
    return hint_for_unfinished_string(string.source->text + string.start,
                                      string.end - string.start);
}

/* A string that a curly quote was meant to end takes the brace on its line with it. */
static bool report_swallowed_brace(struct ntl_parser *parser, struct span body)
{
    const char *text = body.source->text;
    for (struct span rest = body; rest.start < rest.end;) {
        struct span token = lua_next_span(&rest);
        char quote = text[token.start];
        if ((quote == '"' || quote == '\'') && text[token.end - 1] != quote &&
            hint_for_string(token)) {
            diagnose(parser->diagnostics, DIAGNOSTIC_LUA_SYNTAX, token, "unfinished string")->hint =
                hint_for_string(token);
            return true;
        }
    }
    return false;
}

static void report_unclosed(struct ntl_parser *parser, struct span body)
{
    if (report_swallowed_brace(parser, body)) {
        return;
    }
    body.end = body.start + 1;
    diagnose(parser->diagnostics, DIAGNOSTIC_SYNTAX, body, "this body has no closing '}'")->hint =
        "braces in Lua strings and comments do not count, so look for an unclosed quote, a '--' "
        "before the brace, or an unclosed table";
}

void ntl_take_unclosed(struct ntl_parser *parser, struct directive *directive, struct span body)
{
    report_unclosed(parser, body);
    directive->lua = (struct span){body.source, body.start + 1, body.end};
    directive->is_unclosed = true;
}

/* Returns false if the token is sound, and only out of place. */
static bool report_bad_token(struct ntl_parser *parser, const struct ntl_token *token)
{
    struct diagnostics *diagnostics = parser->diagnostics;
    struct span span = token->span;
    const char *text = span.source->text + span.start;
    struct span opening = {span.source, span.start, span.start + 1};
    switch (token->kind) {
    case NTL_TOKEN_UNKNOWN_DIRECTIVE:
        offer_directives(diagnose(diagnostics, DIAGNOSTIC_UNKNOWN_DIRECTIVE, span,
                                  "unknown directive %s", span_quote(parser->arena, span)),
                         span_text(parser->arena, span));
        return true;
    case NTL_TOKEN_STRAY: {
        bool is_ascii = (unsigned char)*text < 0x80;
        struct diagnostic *error = diagnose(
            diagnostics, is_ascii ? DIAGNOSTIC_SYNTAX : DIAGNOSTIC_ENCODING, span, "unexpected %s",
            describe_character(parser->arena, text, span.end - span.start));
        error->hint = !is_ascii       ? "outside strings and comments, NTL is ASCII"
                      : *text == '\'' ? "a string takes double quotes"
                      : *text == '#'  ? "a comment starts with '//'"
                                      : NULL;
        return true;
    }
    case NTL_TOKEN_MALFORMED_NUMBER:
        diagnose(diagnostics, DIAGNOSTIC_SYNTAX, span, "malformed number %s",
                 span_quote(parser->arena, span));
        return true;
    case NTL_TOKEN_UNFINISHED_STRING:
        diagnose(diagnostics, DIAGNOSTIC_SYNTAX, span, "this string does not end on its line")
            ->hint = hint_for_string(span);
        return true;
    case NTL_TOKEN_UNFINISHED_COMMENT:
        diagnose(diagnostics, DIAGNOSTIC_SYNTAX, opening, "this comment is never closed");
        return true;
    case NTL_TOKEN_UNFINISHED_LUA:
        report_unclosed(parser, span);
        return true;
    default:
        return false;
    }
}

static const char *describe_expected(struct arena *arena, const bool *is_expected, bool at_start)
{
    static const struct {
        int kind;
        const char *text;
    } descriptions[] = {
        {NTL_TOKEN_NAME, "a name"},       {NTL_TOKEN_PATH, "a path"},
        {NTL_TOKEN_ASSIGN, "'='"},        {NTL_TOKEN_COLON, "':'"},
        {NTL_TOKEN_OPEN_BRACE, "'{'"},    {NTL_TOKEN_LUA, "'{'"},
        {NTL_TOKEN_COMMA, "','"},         {NTL_TOKEN_BAR, "'|'"},
        {NTL_TOKEN_CLOSE_BRACKET, "']'"}, {NTL_TOKEN_CLOSE_PARENTHESIS, "')'"},
        {NTL_TOKEN_CLOSE_ANGLE, "'>'"},
    };
    if (at_start) {
        return "a directive";
    }
    /* Where a brace may close too, it would be the key of an assignment, which is mostly a name. */
    if (is_expected[NTL_TOKEN_INTEGER] && !is_expected[NTL_TOKEN_CLOSE_BRACE]) {
        return "a value";
    }
    if (is_expected[NTL_TOKEN_EXTENDED]) {
        return "entity, component, message, struct or enum";
    }
    string_list choices = {0};
    for (size_t i = 0; i < COUNT_OF(descriptions); i++) {
        /* Only the rare name of a message would go on with a brace. */
        bool is_rare = descriptions[i].kind == NTL_TOKEN_OPEN_BRACE && is_expected[NTL_TOKEN_BAR];
        if (is_expected[descriptions[i].kind] && !is_rare) {
            ARRAY_PUSH(arena, &choices, descriptions[i].text);
        }
    }
    /* A directive could follow only by way of a missing semicolon. */
    if (is_expected[NTL_TOKEN_FIELD]) {
        ARRAY_PUSH(arena, &choices, "';'");
    } else if (is_expected[NTL_TOKEN_CLOSE_BRACE]) {
        ARRAY_PUSH(arena, &choices, "'}'");
    }
    if (choices.count == 0) {
        return is_expected[NTL_TOKEN_STRING] ? "a name in quotes" : "'('";
    }
    struct text text = {.arena = arena};
    for (size_t i = 0; i < choices.count; i++) {
        text_print(&text, "%s%s",
                   i == 0                  ? ""
                   : i + 1 < choices.count ? ", "
                                           : " or ",
                   choices.items[i]);
    }
    return text_string(&text);
}

static bool follows_directive(const struct ntl_parser *parser, const bool *is_expected)
{
    if (parser->current == 0) {
        return true;
    }
    int previous = parser->tokens.items[parser->current - 1].kind;
    return is_expected[NTL_TOKEN_FIELD] &&
           (previous == NTL_TOKEN_SEMICOLON || previous == NTL_TOKEN_OPEN_BRACE ||
            previous == NTL_TOKEN_CLOSE_BRACE || previous == NTL_TOKEN_LUA);
}

/* Whether the token is a word right between the braces of a directive that takes a body, and not
 * one of that directive's own without its dot. */
static bool looks_like_bare_lua(const struct ntl_parser *parser, const struct ntl_token *token)
{
    if (!ascii_is_word(token->span.source->text[token->span.start]) ||
        is_among(span_text(parser->arena, token->span),
                 "body extern native state priority compiled ")) {
        return false;
    }
    const struct ntl_token *owner = token;
    while (owner > parser->tokens.items &&
           !(owner->depth < token->depth && ntl_token_is_directive(owner->kind))) {
        owner--;
    }
    return owner->depth + 1 == token->depth &&
           (owner->kind == NTL_TOKEN_HANDLER || owner->kind == NTL_TOKEN_LIBRARY);
}

/* For a value that is written as in Lua, or NULL. The token is not the first. */
static const char *hint_at_value(const struct ntl_parser *parser, const struct ntl_token *token,
                                 const bool *is_expected)
{
    bool ends_item = token->kind == NTL_TOKEN_COMMA || token->kind == NTL_TOKEN_CLOSE_BRACE;
    if (ends_item && is_expected[NTL_TOKEN_ASSIGN] && token[-1].kind != NTL_TOKEN_NAME) {
        return "an array or a list goes in brackets, as in '[1, 2]'";
    }
    if (token->kind == NTL_TOKEN_OPEN_BRACKET && is_expected[NTL_TOKEN_CLOSE_BRACE] &&
        is_expected[NTL_TOKEN_STRING]) {
        return "a key has no brackets, as in '{ \"iron\" = 1 }'";
    }
    if (token->kind == NTL_TOKEN_OPEN_PARENTHESIS && token[-1].kind == NTL_TOKEN_NAME &&
        is_among(span_text(parser->arena, token[-1].span), "vec2 vec3 vec4 ")) {
        return "outside Lua code, a vector is only its lanes, as in '(1, 2)'";
    }
    return NULL;
}

void ntl_report_unexpected(struct ntl_parser *parser, const bool *is_expected)
{
    const struct ntl_token *token = &parser->tokens.items[parser->current];
    bool is_inserted = token->kind == NTL_TOKEN_CLOSE_BRACE && token->span.start == token->span.end;
    if (is_inserted || report_bad_token(parser, token)) {
        return;
    }
    struct arena *arena = parser->arena;
    bool at_start = follows_directive(parser, is_expected);
    const char *found =
        token->kind == NTL_TOKEN_EOF ? "the end of the file" : span_quote(arena, token->span);
    struct diagnostic *error =
        diagnose(parser->diagnostics, DIAGNOSTIC_SYNTAX, token->span, "expected %s, found %s",
                 describe_expected(arena, is_expected, at_start), found);
    if (at_start && looks_like_bare_lua(parser, token)) {
        error->hint = "Lua goes inside '.body { ... }'";
    } else if (at_start && token->kind == NTL_TOKEN_NAME) {
        offer_directives(error, span_text(arena, token->span));
    } else if (token->kind == NTL_TOKEN_WAS) {
        error->hint = "'.was' goes right after the name of a field, component, message, prototype, "
                      "family or enum member";
    } else if (token->kind == NTL_TOKEN_LUA_COMMENT) {
        error->hint = "outside Lua code, a comment starts with '//'";
    } else if (token->kind == NTL_TOKEN_OPEN_BRACKET && is_expected[NTL_TOKEN_TRANSIENT]) {
        error->hint = "the brackets belong to the type, as in '.field int32[4] Slots;'";
    } else if (!at_start) {
        error->hint = hint_at_value(parser, token, is_expected);
    }
}

void ntl_report_missing_semicolon(struct ntl_parser *parser, struct span place)
{
    diagnose(parser->diagnostics, DIAGNOSTIC_SYNTAX, place, "expected ';'");
}

static bool can_resume_at(const struct ntl_parser *parser, size_t index)
{
    const struct ntl_token *token = &parser->tokens.items[index];
    if (token->kind == NTL_TOKEN_EOF || token->depth != parser->depth) {
        return token->kind == NTL_TOKEN_EOF;
    }
    if (ntl_token_is_directive(token->kind) ||
        (token->kind == NTL_TOKEN_CLOSE_BRACE && parser->depth > 0)) {
        return true;
    }
    /* The next directive may be broken too, and deserves an error of its own. */
    if (index == parser->current) {
        return false;
    }
    int previous = token[-1].kind;
    return previous == NTL_TOKEN_SEMICOLON ||
           (previous == NTL_TOKEN_CLOSE_BRACE &&
            (token->kind == NTL_TOKEN_NAME || token->kind == NTL_TOKEN_UNKNOWN_DIRECTIVE));
}

bool ntl_skip_directive(struct ntl_parser *parser, struct span broken)
{
    const struct ntl_token *tokens = parser->tokens.items;
    size_t first = parser->current;
    while (first > 0 && tokens[first - 1].span.start >= broken.start) {
        first--;
    }
    parser->next = parser->current;
    while (!can_resume_at(parser, parser->next)) {
        parser->next++;
    }
    /* Whatever the skipped text declared must not be reported as unknown where it is used. */
    for (size_t i = first; i < parser->next; i++) {
        parser->file->is_cut_short |= tokens[i].kind == NTL_TOKEN_INCLUDE;
        if (tokens[i].kind == NTL_TOKEN_NAME) {
            ARRAY_PUSH(parser->arena, &parser->file->lost_names,
                       span_text(parser->arena, tokens[i].span));
        }
    }
    return parser->diagnostics->error_count < MAX_SYNTAX_ERRORS;
}
