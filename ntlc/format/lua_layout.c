#include "lua_layout.h"

#include "lua_lexer.h"

#include <string.h>

/* Items that start further right than this would leave those below them no room. */
enum {
    MAX_ALIGNED_COLUMN = 60
};

/* A block or a pair of brackets that is open. */
struct scope {
    size_t outer; /* The indentation of what closes it. */
    size_t inner;
    bool is_bracket;
    bool is_aligned; /* Its lines start below its first item. */
    bool in_heading; /* Between `if` and `then`, or a loop's keyword and `do`. */
};

/* What a token is where it stands. */
enum part {
    PART_OTHER,
    PART_OPERAND, /* It can end an expression. */
    PART_BINARY,
    PART_PREFIX, /* A unary operator, or what opens an attribute or a label. */
    PART_SUFFIX, /* What closes an attribute or a label. */
};

struct writer {
    struct page *page;
    ARRAY(struct scope) scopes;
    size_t margin; /* What a scope that opens now is indented from. */
    struct lua_token previous;
    enum part previous_part;
    bool follows_comment;
    bool has_started;
    bool in_local_names;
    bool in_function_heading;
    bool in_label;
};

static struct scope *innermost(const struct writer *writer)
{
    return &writer->scopes.items[writer->scopes.count - 1];
}

static enum part part_of(const struct writer *writer, int kind)
{
    switch (kind) {
    case LUA_TOKEN_NAME:
    case LUA_TOKEN_NUMBER:
    case LUA_TOKEN_STRING:
    case LUA_TOKEN_NIL:
    case LUA_TOKEN_TRUE:
    case LUA_TOKEN_FALSE:
    case LUA_TOKEN_ELLIPSIS:
    case LUA_TOKEN_END:
    case LUA_TOKEN_CLOSE_BRACKET:
    case LUA_TOKEN_CLOSE_BRACE:
        return PART_OPERAND;
    case LUA_TOKEN_CLOSE_PARENTHESIS:
        return writer->in_function_heading ? PART_OTHER : PART_OPERAND;
    case LUA_TOKEN_HASH:
        return PART_PREFIX;
    case LUA_TOKEN_MINUS:
    case LUA_TOKEN_TILDE:
        return writer->previous_part == PART_OPERAND ? PART_BINARY : PART_PREFIX;
    case LUA_TOKEN_LESS:
        return writer->in_local_names ? PART_PREFIX : PART_BINARY;
    case LUA_TOKEN_GREATER:
        return writer->in_local_names ? PART_SUFFIX : PART_BINARY;
    case LUA_TOKEN_DOUBLE_COLON:
        return writer->in_label ? PART_SUFFIX : PART_PREFIX;
    case LUA_TOKEN_AND:
    case LUA_TOKEN_OR:
    case LUA_TOKEN_PLUS:
    case LUA_TOKEN_STAR:
    case LUA_TOKEN_SLASH:
    case LUA_TOKEN_DOUBLE_SLASH:
    case LUA_TOKEN_PERCENT:
    case LUA_TOKEN_CARET:
    case LUA_TOKEN_AMPERSAND:
    case LUA_TOKEN_BAR:
    case LUA_TOKEN_SHIFT_LEFT:
    case LUA_TOKEN_SHIFT_RIGHT:
    case LUA_TOKEN_EQUAL:
    case LUA_TOKEN_NOT_EQUAL:
    case LUA_TOKEN_LESS_EQUAL:
    case LUA_TOKEN_GREATER_EQUAL:
    case LUA_TOKEN_CONCATENATE:
    case LUA_TOKEN_ASSIGN:
        return PART_BINARY;
    default:
        return PART_OTHER;
    }
}

static bool is_member_access(int kind)
{
    return kind == LUA_TOKEN_DOT || kind == LUA_TOKEN_COLON;
}

static bool opens_bracket(int kind)
{
    return kind == LUA_TOKEN_OPEN_PARENTHESIS || kind == LUA_TOKEN_OPEN_BRACKET ||
           kind == LUA_TOKEN_OPEN_BRACE;
}

static bool closes_scope(int kind)
{
    return kind == LUA_TOKEN_END || kind == LUA_TOKEN_UNTIL ||
           kind == LUA_TOKEN_CLOSE_PARENTHESIS || kind == LUA_TOKEN_CLOSE_BRACKET ||
           kind == LUA_TOKEN_CLOSE_BRACE;
}

/* `else`, and the like. */
static bool divides_scope(const struct writer *writer, int kind)
{
    return kind == LUA_TOKEN_ELSE || kind == LUA_TOKEN_ELSEIF || kind == LUA_TOKEN_THEN ||
           (kind == LUA_TOKEN_DO && innermost(writer)->in_heading);
}

static bool is_long_string(struct lua_token token)
{
    return token.kind == LUA_TOKEN_STRING && token.span.source->text[token.span.start] == '[';
}

static bool needs_space(const struct writer *writer, struct lua_token token, enum part part)
{
    int before = writer->previous.kind;
    if (token.kind == LUA_TOKEN_COMMA || token.kind == LUA_TOKEN_SEMICOLON ||
        token.kind == LUA_TOKEN_CLOSE_PARENTHESIS) {
        return false;
    }
    /* Without the space, `- -` would start a comment and `[ [[` another string. */
    if (writer->follows_comment || (before == LUA_TOKEN_MINUS && token.kind == LUA_TOKEN_MINUS) ||
        (before == LUA_TOKEN_OPEN_BRACKET && is_long_string(token))) {
        return true;
    }
    if (writer->previous_part == PART_PREFIX || part == PART_SUFFIX || is_member_access(before) ||
        is_member_access(token.kind) || before == LUA_TOKEN_OPEN_PARENTHESIS ||
        before == LUA_TOKEN_OPEN_BRACKET) {
        return false;
    }
    switch (token.kind) {
    case LUA_TOKEN_CLOSE_BRACKET:
        return is_long_string(writer->previous);
    case LUA_TOKEN_CLOSE_BRACE:
        return before != LUA_TOKEN_OPEN_BRACE;
    case LUA_TOKEN_OPEN_PARENTHESIS:
    case LUA_TOKEN_OPEN_BRACKET:
        return before == LUA_TOKEN_END ||
               (writer->previous_part != PART_OPERAND && before != LUA_TOKEN_FUNCTION);
    default:
        return true;
    }
}

/* The indentation of a line within the innermost scope, whose next token is of that kind. */
static size_t inner_indent(const struct writer *writer, int kind)
{
    const struct scope *scope = innermost(writer);
    int before = writer->previous.kind;
    bool awaits_more =
        writer->previous_part == PART_BINARY || is_member_access(before) ||
        (before == LUA_TOKEN_COMMA && !scope->is_bracket) || before == LUA_TOKEN_UNTIL ||
        (before == LUA_TOKEN_RETURN && !closes_scope(kind) && !divides_scope(writer, kind));
    bool goes_on = awaits_more || scope->in_heading || is_member_access(kind) ||
                   part_of(writer, kind) == PART_BINARY;
    return scope->inner + (goes_on && !scope->is_aligned ? PAGE_INDENT : 0);
}

static void open_scope(struct writer *writer, bool is_bracket, bool in_heading)
{
    struct scope scope = {writer->margin, writer->margin + PAGE_INDENT, is_bracket,
                          .in_heading = in_heading};
    ARRAY_PUSH(writer->page->text.arena, &writer->scopes, scope);
}

static void follow_scopes(struct writer *writer, int kind)
{
    if (closes_scope(kind)) {
        writer->margin = innermost(writer)->outer;
        writer->scopes.count--;
    } else if (divides_scope(writer, kind)) {
        writer->margin = innermost(writer)->outer;
        innermost(writer)->in_heading = kind == LUA_TOKEN_ELSEIF;
    } else if (kind == LUA_TOKEN_IF || kind == LUA_TOKEN_WHILE || kind == LUA_TOKEN_FOR) {
        open_scope(writer, false, true);
    } else if (kind == LUA_TOKEN_DO || kind == LUA_TOKEN_REPEAT || kind == LUA_TOKEN_FUNCTION ||
               opens_bracket(kind)) {
        open_scope(writer, opens_bracket(kind), false);
    }
}

static void write_token(struct writer *writer, struct lua_token token, size_t breaks)
{
    int kind = token.kind;
    enum part part = part_of(writer, kind);
    bool is_spaced = needs_space(writer, token, part);
    struct scope *scope = innermost(writer);
    if (breaks > 0) {
        bool is_outer = closes_scope(kind) || divides_scope(writer, kind);
        writer->margin = is_outer ? scope->outer : inner_indent(writer, kind);
        page_start_line(writer->page, writer->margin, breaks > 1 && !is_outer);
    } else if (opens_bracket(writer->previous.kind) && !writer->follows_comment &&
               page_line(writer->page)->width < MAX_ALIGNED_COLUMN) {
        scope->inner = page_line(writer->page)->width + is_spaced;
        scope->is_aligned = true;
    }
    page_write(writer->page, is_spaced, token.span.source->text + token.span.start,
               token.span.end - token.span.start);
    follow_scopes(writer, kind);

    bool is_in_names = kind == LUA_TOKEN_NAME || kind == LUA_TOKEN_COMMA ||
                       kind == LUA_TOKEN_LESS || kind == LUA_TOKEN_GREATER;
    writer->in_local_names = kind == LUA_TOKEN_LOCAL || (writer->in_local_names && is_in_names);
    writer->in_function_heading =
        kind == LUA_TOKEN_FUNCTION ||
        (writer->in_function_heading && kind != LUA_TOKEN_CLOSE_PARENTHESIS);
    writer->in_label ^= kind == LUA_TOKEN_DOUBLE_COLON;
    writer->previous = token;
    writer->previous_part = part;
    writer->follows_comment = false;
}

/* The lexer skips comments, but a long one is a long string after its dashes. */
static struct comment read_comment(struct span gap)
{
    const char *text = gap.source->text;
    struct span rest = {gap.source, gap.start + 2, gap.end};
    if (text[rest.start] == '[') {
        struct lua_token token = lua_next_token(&rest);
        if (token.kind == LUA_TOKEN_STRING) {
            return (struct comment){.span = span_join(gap, token.span)};
        }
    }
    const char *end = memchr(text + gap.start, '\n', gap.end - gap.start);
    gap.end = end ? (uint32_t)(end - text) : gap.end;
    return (struct comment){gap, .ends_line = true};
}

static size_t breaks_in(struct writer *writer, const struct source *source, uint32_t start,
                        uint32_t end)
{
    bool is_first = !writer->has_started;
    writer->has_started = true;
    return is_first ? 1 : page_count_breaks(source, start, end);
}

/* Writes the comments from `start` up to a token. Returns where the last one ends. */
static uint32_t write_comments(struct writer *writer, uint32_t start, struct lua_token next)
{
    const struct source *source = next.span.source;
    const char *dash;
    while ((dash = memchr(source->text + start, '-', next.span.start - start))) {
        struct comment comment =
            read_comment((struct span){source, (uint32_t)(dash - source->text), next.span.start});
        comment.breaks = breaks_in(writer, source, start, comment.span.start);
        size_t indent = inner_indent(writer, next.kind);
        bool is_spaced =
            writer->follows_comment || writer->previous.kind != LUA_TOKEN_OPEN_PARENTHESIS;
        page_write_comment(writer->page, comment, is_spaced, indent);
        writer->margin = comment.breaks > 0 ? indent : writer->margin;
        writer->follows_comment = true;
        start = comment.span.end;
    }
    return start;
}

void lay_out_lua(struct page *page, struct span chunk, size_t indent)
{
    struct writer writer = {page, .margin = indent};
    ARRAY_PUSH(page->text.arena, &writer.scopes, (struct scope){.outer = indent, .inner = indent});
    for (;;) {
        uint32_t start = chunk.start;
        struct lua_token token = lua_next_token(&chunk);
        start = write_comments(&writer, start, token);
        if (token.kind == LUA_TOKEN_EOF) {
            return;
        }
        write_token(&writer, token, breaks_in(&writer, chunk.source, start, token.span.start));
    }
}
