#include "ntl_layout.h"

#include "lua_layout.h"

#include <string.h>

enum {
    /* Lines with a directive have its token as their family. */
    FAMILY_OF_CHILDREN = -1
};

/* A /// comment that no longer ends the line of what it describes. */
struct stray {
    struct piece *comment;
    struct piece *subject;
};

struct printer {
    struct page page;
    struct piece *first;
    struct piece *next;
    struct piece *subject; /* The latest piece that is described, and its line. */
    size_t subject_line;
    ARRAY(struct stray) strays;
};

/* The file, or a group that is spread over lines. */
struct group {
    size_t indent;
    bool gives_each_a_line;    /* Else items share lines as they were written. */
    const struct piece *entry; /* The directive or item being printed, and its first line. */
    size_t entry_line;
};

static bool is_opening(const struct piece *piece)
{
    return piece->role == ROLE_OPEN_BLOCK || piece->role == ROLE_OPEN_VALUE;
}

static bool is_spaced(const struct printer *printer, const struct piece *piece)
{
    int before = piece == printer->first ? NTL_TOKEN_EOF : piece[-1].kind;
    if (before == NTL_TOKEN_OPEN_PARENTHESIS || before == NTL_TOKEN_OPEN_BRACKET ||
        (before == NTL_TOKEN_MINUS && !piece[-1].is_operator) || before == NTL_TOKEN_UP_TO ||
        before == NTL_TOKEN_OPEN_ANGLE) {
        return false;
    }
    switch (piece->kind) {
    case NTL_TOKEN_COMMA:
    case NTL_TOKEN_SEMICOLON:
    case NTL_TOKEN_CLOSE_PARENTHESIS:
    case NTL_TOKEN_CLOSE_BRACKET:
    case NTL_TOKEN_OPEN_ANGLE:
    case NTL_TOKEN_CLOSE_ANGLE:
        return false;
    case NTL_TOKEN_OPEN_PARENTHESIS:
    case NTL_TOKEN_OPEN_BRACKET:
        return before == NTL_TOKEN_ASSIGN || before == NTL_TOKEN_COMMA ||
               before == NTL_TOKEN_OPEN_BRACE || ntl_token_is_directive(before) ||
               piece[-1].is_operator || piece[-1].role == ROLE_COMMENT;
    default:
        return true;
    }
}

/* The column at which the rest of an entry would end if it went on from `column`, or SIZE_MAX if
 * it has a group that was written on several lines. Gives up beyond `limit`. */
static size_t reach(const struct printer *printer, size_t column, size_t limit)
{
    size_t depth = 0;
    for (const struct piece *piece = printer->next; column <= limit; piece++) {
        if (depth == 0 && piece > printer->next &&
            (piece->starts_entry || piece->is_described || piece->role == ROLE_CLOSE ||
             piece->role == ROLE_COMMENT)) {
            break;
        }
        if (!piece->text || (depth > 0 && piece->breaks > 0) ||
            memchr(piece->text, '\n', piece->length)) {
            return SIZE_MAX;
        }
        column += is_spaced(printer, piece) + page_measure(piece->text, piece->length);
        depth += is_opening(piece);
        depth -= piece->role == ROLE_CLOSE;
    }
    return column;
}

static bool fits(const struct printer *printer)
{
    const struct line *line = page_line(&printer->page);
    bool loses_space =
        line->start == printer->page.text.length && is_spaced(printer, printer->next);
    size_t limit = PAGE_WIDTH + (loses_space ? 1U : 0U);
    return reach(printer, line->width, limit) <= limit;
}

static bool is_empty_group(const struct piece *piece)
{
    return piece->role == ROLE_LUA ? piece->text && piece->length == strlen("{ }")
                                   : piece[1].role == ROLE_CLOSE && !piece[1].is_described;
}

static void print_piece(struct printer *printer)
{
    struct piece *piece = printer->next++;
    if (piece->is_described) {
        printer->subject = piece;
        printer->subject_line = printer->page.lines.count;
    }
    page_write(&printer->page, is_spaced(printer, piece), piece->text, piece->length);
}

static size_t indent_of(const struct group *group, const struct piece *token)
{
    bool goes_on =
        !token->starts_entry && (token->role == ROLE_WORD || token->role == ROLE_OPEN_VALUE);
    return group->indent + (goes_on ? PAGE_INDENT : 0);
}

static void print_comments(struct printer *printer, const struct group *group)
{
    const struct piece *token = printer->next;
    while (token->role == ROLE_COMMENT) {
        token++;
    }
    for (; printer->next < token; printer->next++) {
        struct piece *piece = printer->next;
        if (piece->describes_line && printer->subject_line != printer->page.lines.count) {
            ARRAY_PUSH(printer->page.text.arena, &printer->strays,
                       (struct stray){piece, printer->subject});
        }
        struct comment comment = {piece->span, piece->breaks, piece->text[1] == '/'};
        page_write_comment(&printer->page, comment, is_spaced(printer, piece),
                           indent_of(group, token));
    }
}

static bool starts_line(const struct printer *printer, const struct group *group)
{
    const struct piece *piece = printer->next;
    if (piece == printer->first || piece->is_described ||
        (piece->breaks > 0 && piece[-1].role == ROLE_COMMENT)) {
        return true;
    }
    if (!piece->starts_entry) {
        return piece->breaks > 0 &&
               (piece->is_operator || piece[-1].is_operator ||
                (piece[-1].kind == NTL_TOKEN_COMMA && piece->role == ROLE_WORD));
    }
    if (!page_line(&printer->page)->has_code) {
        return false;
    }
    return piece->breaks > 0 || ntl_token_is_directive(piece->kind) || group->gives_each_a_line ||
           !group->entry || group->entry_line + 1 < printer->page.lines.count || !fits(printer);
}

static void print_entries(struct printer *printer, struct group group);

static bool was_on_one_line(const struct piece *piece)
{
    for (size_t depth = 1; depth > 0;) {
        if ((++piece)->breaks > 0) {
            return false;
        }
        depth += is_opening(piece);
        depth -= piece->role == ROLE_CLOSE;
    }
    return true;
}

static void print_spread(struct printer *printer, const struct group *outer)
{
    struct page *page = &printer->page;
    struct piece *opening = printer->next;
    if (opening->role != ROLE_OPEN_VALUE && page_line(page)->has_code) {
        page_start_line(page, outer->indent, false);
    }
    size_t indent = page_line(page)->indent;
    if (opening->role == ROLE_LUA) {
        struct span span = opening->span;
        printer->next++;
        printer->subject = opening->is_described ? opening : printer->subject;
        printer->subject_line = 0;
        page_write(page, true, "{", 1);
        page_line(page)->opens_block = true;
        lay_out_lua(page, (struct span){span.source, span.start + 1, span.end - 1},
                    indent + PAGE_INDENT);
        page_start_line(page, indent, false);
        page_write(page, false, "}", 1);
        return;
    }
    print_piece(printer);
    page_line(page)->opens_block = true;
    bool is_array = opening->kind == NTL_TOKEN_OPEN_BRACKET && !is_opening(opening + 1);
    print_entries(printer,
                  (struct group){indent + PAGE_INDENT,
                                 .gives_each_a_line = !is_array && was_on_one_line(opening)});
    page->wants_blank = false;
    page_start_line(page, indent, false);
    print_piece(printer);
}

static void print_on_one_line(struct printer *printer, const struct group *group)
{
    int kind = group->entry->kind;
    bool is_child = page_line(&printer->page)->family == FAMILY_OF_CHILDREN;
    if (printer->next->role == ROLE_OPEN_BLOCK && (is_child || ntl_token_is_directive(kind))) {
        page_mark_stop(&printer->page, is_child ? FAMILY_OF_CHILDREN : kind, STOP_BRACE);
    }
    size_t depth = 0;
    do {
        depth += is_opening(printer->next);
        depth -= printer->next->role == ROLE_CLOSE;
        print_piece(printer);
    } while (depth > 0);
}

static void print_group(struct printer *printer, const struct group *group)
{
    if (is_empty_group(printer->next) || fits(printer)) {
        print_on_one_line(printer, group);
        return;
    }
    print_spread(printer, group);
    if (group->indent == 0 || group->entry->kind == NTL_TOKEN_HANDLER) {
        page_set_apart(&printer->page, group->entry_line);
    }
}

/* Prints up to the piece that closes the group. */
static void print_entries(struct printer *printer, struct group group)
{
    struct page *page = &printer->page;
    for (print_comments(printer, &group); printer->next->role != ROLE_CLOSE;
         print_comments(printer, &group)) {
        const struct piece *piece = printer->next;
        if (starts_line(printer, &group)) {
            page_start_line(page, indent_of(&group, piece),
                            piece->starts_entry && piece->breaks > 1);
        }
        if (piece->starts_entry) {
            group.entry = piece;
            group.entry_line = page->lines.count - 1;
        }
        /* Only a semicolon that a comment holds in place can come before the first entry. */
        if (piece->role == ROLE_WORD || !group.entry) {
            if (piece->kind == NTL_TOKEN_COLON && group.entry &&
                !ntl_token_is_directive(group.entry->kind)) {
                page_mark_stop(page, FAMILY_OF_CHILDREN, STOP_COLON);
            }
            print_piece(printer);
        } else {
            print_group(printer, &group);
        }
    }
}

static struct printer print_file(struct arena *arena, piece_list pieces)
{
    struct printer printer = {
        {.text = {.arena = arena}}, .first = pieces.items, .next = pieces.items};
    print_entries(&printer, (struct group){0});
    return printer;
}

static void move_above_subject(struct stray stray)
{
    struct piece comment = *stray.comment;
    comment.describes_line = false;
    comment.breaks = stray.subject->breaks;
    stray.subject->breaks = 1;
    stray.subject->is_described = false;
    memmove(stray.subject + 1, stray.subject,
            (size_t)(stray.comment - stray.subject) * sizeof comment);
    *stray.subject = comment;
}

struct page lay_out_ntl(struct arena *arena, piece_list pieces)
{
    struct printer printer = print_file(arena, pieces);
    for (size_t i = 0; i < printer.strays.count; i++) {
        move_above_subject(printer.strays.items[i]);
    }
    return printer.strays.count == 0 ? printer.page : print_file(arena, pieces).page;
}
