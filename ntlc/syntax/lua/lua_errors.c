/* Explains a Lua syntax error. Its cause often lies before the token at which the parser gave up,
 * so the text up to there is read again for clues. */
#include "characters.h"
#include "lua_parser.h"

struct clues {
    ARRAY(struct lua_token) open;   /* Blocks and brackets that have not been closed. */
    struct lua_token previous;      /* The token before the error. */
    struct lua_token first_on_line; /* Of the line that `previous` is on. */
    struct span slashes;            /* The last `//` that a word follows. */
    struct span else_if;            /* The first `else if` on one line. */
    /* An if, elseif, while or for whose `then` or `do` has not come. */
    bool in_header;
    size_t header_depth;
    bool header_has_brace;
};

static bool on_same_line(struct span left, struct span right)
{
    return left.source && right.source && span_line(left) == span_line(right);
}

static void note_token(struct arena *arena, struct clues *clues, struct lua_token token)
{
    bool starts_line = !on_same_line(clues->previous.span, token.span);
    if (starts_line) {
        clues->first_on_line = token;
    }
    switch (token.kind) {
    case LUA_TOKEN_IF:
        if (clues->previous.kind == LUA_TOKEN_ELSE && !starts_line && !clues->else_if.source) {
            clues->else_if = span_join(clues->previous.span, token.span);
        }
        ARRAY_PUSH(arena, &clues->open, token);
        /* fall through */
    case LUA_TOKEN_ELSEIF:
    case LUA_TOKEN_WHILE:
    case LUA_TOKEN_FOR:
        clues->in_header = true;
        clues->header_depth = clues->open.count;
        break;
    case LUA_TOKEN_DO:
        ARRAY_PUSH(arena, &clues->open, token);
        /* fall through */
    case LUA_TOKEN_THEN:
        clues->in_header = clues->header_has_brace = false;
        break;
    case LUA_TOKEN_OPEN_BRACE:
        clues->header_has_brace |= clues->in_header && clues->header_depth == clues->open.count;
        /* fall through */
    case LUA_TOKEN_FUNCTION:
    case LUA_TOKEN_REPEAT:
    case LUA_TOKEN_OPEN_PARENTHESIS:
    case LUA_TOKEN_OPEN_BRACKET:
        ARRAY_PUSH(arena, &clues->open, token);
        break;
    case LUA_TOKEN_END:
    case LUA_TOKEN_UNTIL:
    case LUA_TOKEN_CLOSE_BRACE:
    case LUA_TOKEN_CLOSE_PARENTHESIS:
    case LUA_TOKEN_CLOSE_BRACKET:
        clues->open.count -= clues->open.count > 0;
        break;
    case LUA_TOKEN_NAME:
        if (clues->previous.kind == LUA_TOKEN_DOUBLE_SLASH) {
            clues->slashes = clues->previous.span;
        }
        break;
    default:
        break;
    }
    clues->previous = token;
}

static struct clues gather_clues(struct lua_parser *parser)
{
    struct clues clues = {0};
    struct span rest = parser->chunk;
    rest.end = parser->token.span.start;
    for (struct lua_token token; (token = lua_next_token(&rest)).kind != LUA_TOKEN_EOF;) {
        note_token(parser->arena, &clues, token);
    }
    return clues;
}

/* The Lua for an operator or a word of another language, or NULL. */
static const char *translate(struct arena *arena, struct span span)
{
    static const struct {
        const char *habits;
        const char *hint;
    } translations[] = {
        {"!= !== ", "Lua spells \"not equal\" as '~='"},
        {"=== ", "Lua spells \"equal\" as '=='"},
        {"&& ", "Lua spells it 'and'"},
        {"|| ", "Lua spells it 'or'"},
        {"! ", "Lua spells it 'not'"},
        {"** ", "Lua spells a power as '^'"},
        {"++ ", "Lua has no '++': write 'x = x + 1'"},
        {"? ", "Lua has no '?:': write 'condition and a or b'"},
        {"/* ", "a comment in Lua is '-- text' or '--[[ text ]]'"},
        {"elif elsif ", "Lua spells it 'elseif'"},
        {"endif endfor endwhile fi done ", "every block ends with 'end' in Lua"},
        {"continue ",
         "Lua has no 'continue': write 'goto continue', and '::continue::' at the end of the loop"},
        {"var let const auto int float ", "a variable is declared with 'local' in Lua"},
    };
    const char *text = span.source ? span_text(arena, span) : "";
    for (size_t i = 0; i < COUNT_OF(translations); i++) {
        if (is_among(text, translations[i].habits)) {
            return translations[i].hint;
        }
    }
    return NULL;
}

static const char *hint_for_foreign(struct arena *arena, struct span span)
{
    const char *hint = translate(arena, span);
    if (hint) {
        return hint;
    }
    span.end--;
    const char *operation = span_text(arena, span);
    return arena_format(arena, "Lua has no '%s=': write 'x = x %s y'", operation, operation);
}

/* Looks for a habit from another language around `culprit`. */
static const char *hint_for_habit(struct lua_parser *parser, const struct clues *clues,
                                  struct span culprit)
{
    int kind = parser->token.kind;
    bool may_be_comment = on_same_line(clues->slashes, culprit);
    bool may_end_sentence = parser->token.span.end == parser->token.span.start + 1;
    if (kind == LUA_TOKEN_FOREIGN && !(may_be_comment && may_end_sentence)) {
        return hint_for_foreign(parser->arena, parser->token.span);
    }
    if (kind == LUA_TOKEN_DOUBLE_SLASH || clues->previous.kind == LUA_TOKEN_DOUBLE_SLASH ||
        may_be_comment) {
        return LUA_COMMENT_HINT;
    }
    if (kind == LUA_TOKEN_OPEN_BRACE || clues->header_has_brace) {
        return "Lua has no braces around blocks: write 'if a then ... end', 'while a do ... end' "
               "or 'function f() ... end'";
    }
    if (kind == LUA_TOKEN_OPEN_PARENTHESIS && clues->previous.kind == LUA_TOKEN_FOR) {
        return "a loop in Lua is 'for i = 1, 10 do ... end'";
    }
    if (kind == LUA_TOKEN_ASSIGN && clues->in_header) {
        return "'==' compares";
    }
    if (!on_same_line(clues->first_on_line.span, culprit)) {
        return NULL;
    }
    const char *hint = translate(parser->arena, clues->first_on_line.span);
    return hint ? hint : translate(parser->arena, clues->previous.span);
}

bool lua_expect_call(struct lua_parser *parser, const struct lua_expression *statement)
{
    if (lua_is_multivalued(statement)) {
        return true;
    }
    if (parser->is_trial) {
        parser->filler = LUA_TOKEN_OPEN_PARENTHESIS;
        return false;
    }
    struct span span = statement->span;
    struct diagnostic *error =
        diagnose(parser->diagnostics, DIAGNOSTIC_LUA_SYNTAX, span,
                 "%s is not a statement: expected '=' or a call", span_quote(parser->arena, span));
    struct clues clues = gather_clues(parser);
    error->hint = translate(parser->arena, span);
    if (starts_with(span.source->text + span.end, "--")) {
        error->hint = "'--' starts a comment in Lua: write 'x = x - 1'";
    } else if (!error->hint) {
        error->hint = hint_for_habit(parser, &clues, span);
    }
    return false;
}

static const char *describe_bad_token(struct arena *arena, struct lua_token token)
{
    switch (token.kind) {
    case LUA_TOKEN_MALFORMED_NUMBER:
        return arena_format(arena, "malformed number %s", span_quote(arena, token.span));
    case LUA_TOKEN_UNFINISHED_STRING:
        return "unfinished string";
    case LUA_TOKEN_UNFINISHED_COMMENT:
        return "unfinished comment";
    case LUA_TOKEN_FOREIGN:
        return arena_format(arena, "%s is not Lua", span_quote(arena, token.span));
    case LUA_TOKEN_STRAY:
        return arena_format(arena, "unexpected %s",
                            describe_character(arena, token.span.source->text + token.span.start,
                                               token.span.end - token.span.start));
    default:
        return NULL;
    }
}

struct expectation {
    const char *text;
    int kind;
    bool closes;
};

/* Of all that could come next, the one thing most worth naming. */
static const struct expectation *choose_expectation(const bool *is_expected)
{
    static const struct expectation choices[] = {
        {"'then'", LUA_TOKEN_THEN, false},
        {"'=' or 'in'", LUA_TOKEN_IN, false},
        {"')'", LUA_TOKEN_CLOSE_PARENTHESIS, true},
        {"']'", LUA_TOKEN_CLOSE_BRACKET, true},
        {"',' or '}'", LUA_TOKEN_CLOSE_BRACE, true},
        {"'end'", LUA_TOKEN_END, true},
        {"'until'", LUA_TOKEN_UNTIL, true},
        {NULL, LUA_TOKEN_EOF, false},
        {"'do'", LUA_TOKEN_DO, false},
        {"an expression", LUA_TOKEN_NIL, false},
        {"a name", LUA_TOKEN_NAME, false},
        {"'='", LUA_TOKEN_ASSIGN, false},
        {"'('", LUA_TOKEN_OPEN_PARENTHESIS, false},
        {"'::'", LUA_TOKEN_DOUBLE_COLON, false},
        {"'>'", LUA_TOKEN_GREATER, false},
        {"','", LUA_TOKEN_COMMA, false},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (is_expected[choices[i].kind]) {
            return choices[i].text ? &choices[i] : NULL;
        }
    }
    return NULL;
}

void lua_report_unexpected(struct lua_parser *parser, const bool *is_expected)
{
    struct arena *arena = parser->arena;
    struct lua_token token = parser->token;
    const struct expectation *expected = choose_expectation(is_expected);
    if (parser->is_trial) {
        /* An empty name is an expression of which nothing is known. */
        if (expected) {
            parser->filler = expected->kind == LUA_TOKEN_NIL ? LUA_TOKEN_NAME : expected->kind;
        }
        return;
    }
    const char *message = describe_bad_token(arena, token);
    bool is_at_end = token.kind == LUA_TOKEN_EOF;
    /* In the middle of a block, another statement would do as well as its `end`. */
    if (message || (is_expected[LUA_TOKEN_LOCAL] && !is_at_end)) {
        expected = NULL;
    }
    if (!message) {
        const char *found = is_at_end ? "the end of the Lua code" : span_quote(arena, token.span);
        message = expected ? arena_format(arena, "expected %s before %s", expected->text, found)
                           : arena_format(arena, "unexpected %s", found);
    }

    struct diagnostic *error =
        diagnose(parser->diagnostics, DIAGNOSTIC_LUA_SYNTAX, token.span, "%s", message);
    struct clues clues = gather_clues(parser);
    error->hint = token.kind == LUA_TOKEN_UNFINISHED_STRING
                      ? hint_for_unfinished_string(token.span.source->text + token.span.start,
                                                   token.span.end - token.span.start)
                      : NULL;
    error->hint = error->hint ? error->hint : hint_for_habit(parser, &clues, token.span);
    if (!expected || !expected->closes || clues.open.count == 0) {
        return;
    }
    struct span opener = clues.open.items[clues.open.count - 1].span;
    if (expected->kind == LUA_TOKEN_END && clues.else_if.source) {
        error->hint = "Lua spells it 'elseif', as one word";
        diagnostic_note(error, clues.else_if,
                        "this starts a second 'if', which needs its own 'end'");
    } else if (!on_same_line(opener, token.span)) {
        diagnostic_note(error, opener, "to close this %s", span_quote(arena, opener));
    }
}
