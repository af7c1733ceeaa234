/* What lies between the scanner and the parser: comments, paths, Lua code and unclosed braces. */
#include "ntl_lexer.h"

#include "characters.h"
#include "lua_syntax.h"

#include <string.h>

static const struct {
    const char *spelling;
    uint32_t depth;
} directives[] = {
#define X(kind, spelling, depth) {spelling, depth},
    DIRECTIVES(X)
#undef X
};

#define X(kind, spelling, depth)                                                   \
    _Static_assert(NTL_TOKEN_##kind - NTL_TOKEN_ASSEMBLY == (int)DIRECTIVE_##kind, \
                   "tokens and directives are in the same order");
DIRECTIVES(X)
#undef X

struct lexer {
    struct arena *arena;
    struct diagnostics *diagnostics;
    struct syntax_file *file;
    uint32_t offset;
    ntl_token_list tokens;
    size_t first_on_line; /* Of the line that the last token is on. */
    struct text doc;
    bool trusts_layout; /* Braces do not balance, so indentation has a say in where a body ends. */
};

const char *directive_spelling(enum directive_kind kind)
{
    return directives[kind].spelling;
}

bool ntl_token_is_directive(int kind)
{
    return kind >= NTL_TOKEN_ASSEMBLY && kind < NTL_TOKEN_ASSEMBLY + (int)DIRECTIVE_KIND_COUNT;
}

enum directive_kind ntl_token_directive(const struct ntl_token *token)
{
    return (enum directive_kind)(token->kind - NTL_TOKEN_ASSEMBLY);
}

enum directive_kind ntl_token_extended(const struct ntl_token *token)
{
    static const enum directive_kind kinds[] = {
        DIRECTIVE_ENTITY, DIRECTIVE_COMPONENT, DIRECTIVE_MESSAGE, DIRECTIVE_STRUCT, DIRECTIVE_ENUM};
    char word[sizeof "component"] = {0};
    size_t length = token->span.end - token->span.start;
    memcpy(word, token->span.source->text + token->span.start, length < sizeof word ? length : 0);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (equal_ignoring_case(word, directives[kinds[i]].spelling + 1)) {
            return kinds[i];
        }
    }
    return DIRECTIVE_EXTEND;
}

bool ntl_token_is_operator(int kind)
{
    return kind == NTL_TOKEN_BAR || kind == NTL_TOKEN_PLUS || kind == NTL_TOKEN_MINUS ||
           kind == NTL_TOKEN_TIMES || kind == NTL_TOKEN_DIVIDE;
}

bool ntl_token_opens(int kind)
{
    return kind == NTL_TOKEN_OPEN_BRACE || kind == NTL_TOKEN_OPEN_BRACKET ||
           kind == NTL_TOKEN_OPEN_PARENTHESIS;
}

bool ntl_token_closes(int kind)
{
    return kind == NTL_TOKEN_CLOSE_BRACE || kind == NTL_TOKEN_CLOSE_BRACKET ||
           kind == NTL_TOKEN_CLOSE_PARENTHESIS;
}

uint32_t directive_depth(enum directive_kind kind)
{
    return directives[kind].depth;
}

const char *ntl_token_text(struct arena *arena, const struct ntl_token *token)
{
    struct span span = token->span;
    uint32_t quotes = span.source->text[span.start] == '"';
    return span_text(arena, (struct span){span.source, span.start + quotes, span.end - quotes});
}

static int directive_token(const char *spelling)
{
    char initial = ascii_lower(spelling[1]);
    for (int i = 0; i < DIRECTIVE_KIND_COUNT; i++) {
        if (initial == directives[i].spelling[1] &&
            equal_ignoring_case(spelling, directives[i].spelling)) {
            return NTL_TOKEN_ASSEMBLY + i;
        }
    }
    if (equal_ignoring_case(spelling, ".was")) {
        return NTL_TOKEN_WAS;
    }
    return equal_ignoring_case(spelling, ".transient") ? NTL_TOKEN_TRANSIENT
                                                       : NTL_TOKEN_UNKNOWN_DIRECTIVE;
}

static struct ntl_token scan(struct lexer *lexer, bool is_path)
{
    const struct source *source = lexer->file->source;
    const unsigned char *text = (const unsigned char *)source->text;
    const unsigned char *cursor = text + lexer->offset;
    int kind = (is_path ? ntl_scan_path : ntl_scan)(&cursor, text + source->length);
    struct span span = {source, lexer->offset, (uint32_t)(cursor - text)};
    lexer->offset = span.end;
    return (struct ntl_token){.kind = kind, .span = span};
}

/* The kind of the token that is `distance` back. */
static int kind_before(const struct lexer *lexer, size_t distance)
{
    size_t count = lexer->tokens.count;
    return count >= distance ? lexer->tokens.items[count - distance].kind : NTL_TOKEN_EOF;
}

static bool continues_line(const struct lexer *lexer, struct span span)
{
    size_t count = lexer->tokens.count;
    if (count == 0) {
        return false;
    }
    uint32_t start = lexer->tokens.items[count - 1].span.start;
    return !memchr(span.source->text + start, '\n', span.start - start);
}

/* A comment may hold any bytes, but documentation is text. */
static void append_doc_line(struct text *doc, struct span comment)
{
    const char *text = comment.source->text;
    size_t start = comment.start + sizeof("///") - 1;
    size_t end = comment.end;
    start += text[start] == ' ';
    while (end > start && (text[end - 1] == ' ' || text[end - 1] == '\t')) {
        end--;
    }
    if (doc->length > 0) {
        text_append_byte(doc, '\n');
    }
    while (start < end) {
        uint32_t code_point;
        size_t size = ntl_utf8_decode(text + start, end - start, &code_point);
        utf8_append(doc, size == 0 ? 0xFFFD : code_point < ' ' ? ' ' : code_point);
        start += size == 0 ? 1 : size;
    }
}

/* A /// comment describes what follows it, or the line that it ends. */
static void add_doc_comment(struct lexer *lexer, struct span comment)
{
    if (!continues_line(lexer, comment)) {
        append_doc_line(&lexer->doc, comment);
        return;
    }
    struct ntl_token *first = &lexer->tokens.items[lexer->first_on_line];
    struct text doc = {.arena = lexer->arena};
    text_append(&doc, first->doc ? first->doc : "");
    append_doc_line(&doc, comment);
    first->doc = doc.bytes;
}

static uint32_t indentation_at(const struct source *source, uint32_t offset)
{
    struct span line = source_line_span(source, source_line(source, offset));
    return (uint32_t)strspn(source->text + line.start, " \t");
}

static bool starts_line(const struct source *source, uint32_t offset)
{
    while (offset > 0 && (source->text[offset - 1] == ' ' || source->text[offset - 1] == '\t')) {
        offset--;
    }
    return offset == 0 || source->text[offset - 1] == '\n';
}

static bool is_directive_at(struct lexer *lexer, uint32_t offset)
{
    lexer->offset = offset;
    struct ntl_token token = scan(lexer, false);
    return token.kind == NTL_TOKEN_UNKNOWN_DIRECTIVE &&
           ntl_token_is_directive(directive_token(span_text(lexer->arena, token.span)));
}

/* A body has run past its end at a line that starts with a directive, or with a brace further left
 * than the line that opened it. It then ends at the last brace that lines up with that, if any. */
static void end_body_by_layout(struct lexer *lexer, struct ntl_token *body)
{
    const struct source *source = body->span.source;
    uint32_t indentation = indentation_at(source, body->span.start);
    uint32_t aligned_end = 0;
    struct span rest = {source, body->span.end, source->length};
    struct span token;
    for (size_t depth = 1; (token = lua_next_span(&rest)).start < source->length;) {
        char first = source->text[token.start];
        if ((first == '}' || first == '.') && starts_line(source, token.start)) {
            uint32_t own = indentation_at(source, token.start);
            if (first == '}' ? own < indentation : is_directive_at(lexer, token.start)) {
                break;
            }
            aligned_end = first == '}' && own == indentation ? token.end : aligned_end;
        }
        depth += first == '{';
        depth -= first == '}';
        if (depth == 0) {
            aligned_end = token.end;
            break;
        }
    }
    body->kind = aligned_end ? NTL_TOKEN_LUA : NTL_TOKEN_UNFINISHED_LUA;
    body->span.end = aligned_end ? aligned_end : token.start;
}

static void read_body(struct lexer *lexer, struct ntl_token *body)
{
    const struct source *source = lexer->file->source;
    if (lexer->trusts_layout) {
        end_body_by_layout(lexer, body);
    } else {
        uint32_t brace = lua_find_closing_brace(source, body->span.end);
        body->kind = brace == source->length ? NTL_TOKEN_UNFINISHED_LUA : NTL_TOKEN_LUA;
        body->span.end = brace + (brace < source->length);
    }
    lexer->offset = body->span.end;
    lexer->file->is_cut_short |=
        body->kind == NTL_TOKEN_UNFINISHED_LUA && body->span.end == source->length;
}

static struct ntl_token next_token(struct lexer *lexer)
{
    struct ntl_token token = scan(lexer, false);
    while (token.kind == NTL_TOKEN_BLANK || token.kind == NTL_TOKEN_COMMENT ||
           token.kind == NTL_TOKEN_DOC_COMMENT) {
        if (token.kind != NTL_TOKEN_BLANK) {
            ARRAY_PUSH(lexer->arena, &lexer->file->comments, token.span);
        }
        if (token.kind == NTL_TOKEN_DOC_COMMENT) {
            add_doc_comment(lexer, token.span);
        }
        token = scan(lexer, false);
    }

    int previous = kind_before(lexer, 1);
    if (previous == NTL_TOKEN_ASSEMBLY || previous == NTL_TOKEN_INCLUDE ||
        previous == NTL_TOKEN_EXTERN) {
        lexer->offset = token.span.start;
        token = scan(lexer, true);
    } else if (token.kind == NTL_TOKEN_UNKNOWN_DIRECTIVE) {
        token.kind = directive_token(span_text(lexer->arena, token.span));
    } else if (previous == NTL_TOKEN_EXTEND && ntl_token_extended(&token) != DIRECTIVE_EXTEND) {
        token.kind = ntl_token_extended(&token) == DIRECTIVE_ENUM ? NTL_TOKEN_EXTENDED_ENUM
                                                                  : NTL_TOKEN_EXTENDED;
    } else if (token.kind == NTL_TOKEN_OPEN_BRACE &&
               (previous == NTL_TOKEN_BODY || previous == NTL_TOKEN_TEST ||
                kind_before(lexer, 2) == NTL_TOKEN_TEST)) {
        read_body(lexer, &token);
    }
    lexer->file->is_cut_short |= token.kind == NTL_TOKEN_UNFINISHED_COMMENT;
    token.doc = lexer->doc.bytes;
    lexer->doc = (struct text){.arena = lexer->arena};
    return token;
}

static size_t count_unclosed(const ntl_token_list *tokens)
{
    size_t depth = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        depth += tokens->items[i].kind == NTL_TOKEN_OPEN_BRACE;
        depth -= tokens->items[i].kind == NTL_TOKEN_CLOSE_BRACE && depth > 0;
    }
    return depth;
}

static bool needs_brace(struct ntl_token token, size_t depth, size_t missing)
{
    if (ntl_token_is_directive(token.kind)) {
        return missing > 0 && depth > directive_depth(ntl_token_directive(&token));
    }
    /* The parser can recover only if every block is closed. */
    return token.kind == NTL_TOKEN_EOF;
}

/* A missing brace most likely belongs before the first directive that is nested too deeply. Putting
 * it there lets the rest of the file be checked. */
static ntl_token_list balance_braces(struct lexer *lexer)
{
    size_t missing = count_unclosed(&lexer->tokens);
    /* With nothing to insert, each token goes back to its own place. */
    ntl_token_list balanced = missing == 0 ? lexer->tokens : (ntl_token_list){0};
    balanced.count = 0;
    ARRAY(struct span) open = {0};
    for (size_t i = 0; i < lexer->tokens.count; i++) {
        struct ntl_token token = lexer->tokens.items[i];
        bool is_end = token.kind == NTL_TOKEN_EOF;
        bool is_reported = (is_end && lexer->file->is_cut_short) ||
                           (i > 0 && lexer->tokens.items[i - 1].kind == NTL_TOKEN_UNFINISHED_LUA);
        for (; open.count > 0 && needs_brace(token, open.count, missing); is_reported = true) {
            missing -= missing > 0;
            struct span place = span_after(lexer->tokens.items[i - 1].span);
            struct ntl_token brace = {NTL_TOKEN_CLOSE_BRACE, (uint32_t)open.count--, place, NULL};
            ARRAY_PUSH(lexer->arena, &balanced, brace);
            if (!is_reported) {
                struct diagnostic *error =
                    diagnose(lexer->diagnostics, DIAGNOSTIC_SYNTAX, is_end ? place : token.span,
                             "expected '}' before %s",
                             is_end ? "the end of the file" : span_quote(lexer->arena, token.span));
                diagnostic_note(error, open.items[open.count], "to close this '{'");
            }
        }
        token.depth = (uint32_t)open.count;
        ARRAY_PUSH(lexer->arena, &balanced, token);
        if (token.kind == NTL_TOKEN_OPEN_BRACE) {
            ARRAY_PUSH(lexer->arena, &open, token.span);
        }
        open.count -= token.kind == NTL_TOKEN_CLOSE_BRACE && open.count > 0;
    }
    return balanced;
}

/* Tokens take much memory and nothing points at them yet, so they leave no old copies behind. */
static void add_token(struct lexer *lexer, struct ntl_token token)
{
    ntl_token_list *tokens = &lexer->tokens;
    if (tokens->count == tokens->capacity) {
        tokens->capacity = tokens->count * 2 + 1;
        tokens->items = arena_enlarge(lexer->arena, tokens->items, tokens->count * sizeof(token),
                                      tokens->capacity * sizeof(token));
    }
    tokens->items[tokens->count++] = token;
}

static void read_tokens(struct lexer *lexer)
{
    struct ntl_token token;
    do {
        token = next_token(lexer);
        if (!continues_line(lexer, token.span)) {
            lexer->first_on_line = lexer->tokens.count;
        }
        add_token(lexer, token);
    } while (token.kind != NTL_TOKEN_EOF);
}

ntl_token_list ntl_tokenize(struct diagnostics *diagnostics, struct syntax_file *file)
{
    struct arena *arena = diagnostics->arena;
    const struct lexer start = {arena, diagnostics, file, .doc = {.arena = arena}};
    struct lexer lexer = start;
    read_tokens(&lexer);
    if (file->is_cut_short || count_unclosed(&lexer.tokens) > 0) {
        file->is_cut_short = false;
        file->comments.count = 0;
        lexer = start;
        lexer.trusts_layout = true;
        read_tokens(&lexer);
    }
    return balance_braces(&lexer);
}
