#include "pieces.h"

#include "lua_layout.h"

#include <string.h>

/* What the tree says of a token, by the offset of its first byte. */
enum mark {
    MARK_ITEM = 1,
    MARK_LAST_OF_DIRECTIVE = 2,
    MARK_MESSAGE = 4, /* The name before the braces of a value. */
};

struct splitter {
    struct arena *arena;
    unsigned char *marks;
    piece_list pieces;
    ARRAY(bool) open_brackets; /* Whether each is a group's. */
    uint32_t offset;           /* Where the latest token or comment ends. */
    size_t breaks;             /* Before tokens that were left out since the last piece. */
    size_t last_token;         /* Among the pieces, counted from 1. */
    size_t first_on_line;      /* Likewise. */
};

static void mark_items(unsigned char *marks, item_list items);

static void mark_value(unsigned char *marks, const struct literal *value)
{
    for (size_t i = 0; i < value->elements.count; i++) {
        marks[value->elements.items[i]->span.start] |= literal_has_operands(value) ? 0 : MARK_ITEM;
        mark_value(marks, value->elements.items[i]);
    }
    marks[value->span.start] |= value->kind == LITERAL_MESSAGE ? MARK_MESSAGE : 0;
    mark_items(marks, value->assignments);
}

static void mark_items(unsigned char *marks, item_list items)
{
    for (size_t i = 0; i < items.count; i++) {
        const struct item *item = items.items[i];
        marks[item->type ? item->type->span.start : item->name.span.start] = MARK_ITEM;
        if (item->value) {
            mark_value(marks, item->value);
        }
        mark_items(marks, item->items);
    }
}

static void mark_block(unsigned char *marks, const struct directive_block *block)
{
    for (size_t i = 0; i < block->directives.count; i++) {
        const struct directive *directive = block->directives.items[i];
        marks[directive->span.end - 1] = MARK_LAST_OF_DIRECTIVE;
        if (directive->value) {
            mark_value(marks, directive->value);
        }
        mark_items(marks, directive->items);
        mark_block(marks, &directive->block);
    }
}

static struct piece take(struct splitter *splitter, int kind, struct span span)
{
    size_t breaks = page_count_breaks(span.source, splitter->offset, span.start);
    struct piece piece = {kind, .span = span, .text = span.source->text + span.start,
                          .length = span.end - span.start,
                          .breaks = breaks > splitter->breaks ? breaks : splitter->breaks};
    splitter->offset = span.end;
    splitter->breaks = 0;
    return piece;
}

/* As the lexer sees it, when it decides what a /// comment describes. */
static bool continues_line(const struct splitter *splitter, struct span span)
{
    if (splitter->last_token == 0) {
        return false;
    }
    uint32_t start = splitter->pieces.items[splitter->last_token - 1].span.start;
    return !memchr(span.source->text + start, '\n', span.start - start);
}

static void add_comment(struct splitter *splitter, struct span span)
{
    const unsigned char *cursor = (const unsigned char *)span.source->text + span.start;
    int kind = ntl_scan(&cursor, (const unsigned char *)span.source->text + span.source->length);
    struct piece piece = take(splitter, kind, span);
    piece.role = ROLE_COMMENT;
    if (kind == NTL_TOKEN_DOC_COMMENT) {
        piece.describes_line = continues_line(splitter, span);
        struct piece *first =
            piece.describes_line ? &splitter->pieces.items[splitter->first_on_line - 1] : &piece;
        first->is_described = piece.describes_line;
        first->breaks += first->breaks == 0;
    }
    piece.breaks += splitter->pieces.count == 0;
    ARRAY_PUSH(splitter->arena, &splitter->pieces, piece);
}

static bool is_item(const struct splitter *splitter, const struct ntl_token *token)
{
    return splitter->marks[token->span.start] & MARK_ITEM;
}

/* A separator stays if a comment belongs to it, which would otherwise pass to another token. */
static bool can_be_left_out(const struct splitter *splitter, const struct ntl_token *token)
{
    bool is_separator = token->kind == NTL_TOKEN_SEMICOLON
                            ? splitter->marks[token->span.start] != MARK_LAST_OF_DIRECTIVE
                            : token->kind == NTL_TOKEN_COMMA &&
                                  (is_item(splitter, token + 1) || ntl_token_closes(token[1].kind));
    const piece_list *pieces = &splitter->pieces;
    const struct piece *comment =
        pieces->count > splitter->last_token ? &pieces->items[pieces->count - 1] : NULL;
    bool follows_comment = comment && !comment->describes_line &&
                           (comment->kind == NTL_TOKEN_DOC_COMMENT || comment->text[1] == '*');
    return is_separator && !token->doc && !follows_comment;
}

/* It goes right after the item before, ahead of any comments. */
static void add_comma(struct splitter *splitter)
{
    piece_list *pieces = &splitter->pieces;
    struct piece last = pieces->items[splitter->last_token - 1];
    if (ntl_token_opens(last.kind) || last.kind == NTL_TOKEN_COMMA ||
        last.kind == NTL_TOKEN_SEMICOLON) {
        return;
    }
    struct piece comma = {NTL_TOKEN_COMMA, .span = last.span, .text = ",", .length = 1};
    ARRAY_PUSH(splitter->arena, pieces, comma);
    struct piece *place = &pieces->items[splitter->last_token++];
    memmove(place + 1, place, (pieces->count - splitter->last_token) * sizeof *place);
    *place = comma;
}

static enum piece_role role_of(struct splitter *splitter, const struct ntl_token *token)
{
    if (ntl_token_opens(token->kind)) {
        bool is_brace = token->kind == NTL_TOKEN_OPEN_BRACE;
        bool is_group = is_brace || is_item(splitter, token + 1);
        bool is_value = is_item(splitter, token) || token[-1].kind == NTL_TOKEN_ASSIGN ||
                        (splitter->marks[token[-1].span.start] & MARK_MESSAGE);
        ARRAY_PUSH(splitter->arena, &splitter->open_brackets, is_group);
        return !is_group ? ROLE_WORD : is_brace && !is_value ? ROLE_OPEN_BLOCK : ROLE_OPEN_VALUE;
    }
    if (ntl_token_closes(token->kind) && splitter->open_brackets.count > 0) {
        return splitter->open_brackets.items[--splitter->open_brackets.count] ? ROLE_CLOSE
                                                                              : ROLE_WORD;
    }
    return token->kind == NTL_TOKEN_EOF   ? ROLE_CLOSE
           : token->kind == NTL_TOKEN_LUA ? ROLE_LUA
                                          : ROLE_WORD;
}

static void write_lua_on_one_line(struct arena *arena, struct piece *piece)
{
    struct span chunk = {piece->span.source, piece->span.start + 1, piece->span.end - 1};
    bool is_empty = strspn(piece->text + 1, " \t\n\v\f") == piece->length - 2;
    if (!is_empty && memchr(piece->text, '\n', piece->length)) {
        piece->text = NULL;
        return;
    }
    struct page page = {.text = {.arena = arena}};
    text_append(&page.text, is_empty ? "{" : "{ ");
    lay_out_lua(&page, chunk, 0);
    text_append(&page.text, " }");
    piece->text = page.text.bytes;
    piece->length = page.text.length;
}

/* A minus that follows no operand is a sign. */
static bool is_binary_operator(const struct splitter *splitter, const struct ntl_token *token)
{
    if (token->kind != NTL_TOKEN_MINUS) {
        return ntl_token_is_operator(token->kind);
    }
    int before = token[-1].kind;
    return !is_item(splitter, token) &&
           (before == NTL_TOKEN_INTEGER || before == NTL_TOKEN_REAL || before == NTL_TOKEN_STRING ||
            before == NTL_TOKEN_NAME || before == NTL_TOKEN_DOTTED_NAME ||
            before == NTL_TOKEN_CLOSE_PARENTHESIS);
}

static void add_token(struct splitter *splitter, const struct ntl_token *token)
{
    struct piece piece = take(splitter, token->kind, token->span);
    if (can_be_left_out(splitter, token)) {
        splitter->breaks = piece.breaks;
        return;
    }
    piece.role = role_of(splitter, token);
    piece.is_operator = is_binary_operator(splitter, token);
    if (is_item(splitter, token)) {
        piece.starts_entry = true;
        add_comma(splitter);
    } else if (ntl_token_is_directive(token->kind)) {
        piece.starts_entry = true;
        piece.text = directive_spelling(ntl_token_directive(token));
    } else if (token->kind == NTL_TOKEN_WAS || token->kind == NTL_TOKEN_TRANSIENT) {
        piece.text = token->kind == NTL_TOKEN_WAS ? ".was" : ".transient";
    } else if (token->kind == NTL_TOKEN_EXTENDED || token->kind == NTL_TOKEN_EXTENDED_ENUM) {
        piece.text = directive_spelling(ntl_token_extended(token)) + 1;
    } else if (piece.role == ROLE_LUA) {
        write_lua_on_one_line(splitter->arena, &piece);
    }
    piece_list *pieces = &splitter->pieces;
    if (!continues_line(splitter, token->span)) {
        splitter->first_on_line = pieces->count + 1;
    }
    ARRAY_PUSH(splitter->arena, pieces, piece);
    splitter->last_token = pieces->count;
}

piece_list split_into_pieces(struct arena *arena, const struct syntax_file *file)
{
    struct splitter splitter = {arena, .marks = arena_allocate(arena, file->source->length + 1)};
    mark_block(splitter.marks, &file->block);

    struct diagnostics none = {.arena = arena};
    struct syntax_file scanned = {.source = file->source};
    ntl_token_list tokens = ntl_tokenize(&none, &scanned);
    splitter.pieces.capacity = tokens.count + scanned.comments.count;
    splitter.pieces.items = ARENA_NEW_ARRAY(arena, struct piece, splitter.pieces.capacity);
    size_t comment = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        while (comment < scanned.comments.count &&
               scanned.comments.items[comment].start < tokens.items[i].span.start) {
            add_comment(&splitter, scanned.comments.items[comment++]);
        }
        add_token(&splitter, &tokens.items[i]);
    }
    return splitter.pieces;
}
