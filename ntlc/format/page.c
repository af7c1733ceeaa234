#include "page.h"

#include <string.h>

enum {
    /* A wider gap parts a name from its block more than the column helps the eye. */
    MAX_PADDING = 10,
    REMARK_GAP = 2,
};

static size_t larger(size_t left, size_t right)
{
    return left > right ? left : right;
}

size_t page_measure(const char *bytes, size_t length)
{
    size_t width = 0;
    for (size_t i = 0; i < length; i++) {
        width += (bytes[i] & 0xC0) != 0x80;
    }
    return width;
}

size_t page_count_breaks(const struct source *source, uint32_t start, uint32_t end)
{
    size_t count = 0;
    for (uint32_t i = start; i < end; i++) {
        count += source->text[i] == '\n';
    }
    return count;
}

struct line *page_line(const struct page *page)
{
    return &page->lines.items[page->lines.count - 1];
}

void page_start_line(struct page *page, size_t indent, bool follows_blank)
{
    bool may_be_blank = page->lines.count > 0 && !page_line(page)->opens_block;
    struct line line = {.indent = indent,
                        .start = page->text.length,
                        .width = indent,
                        .follows_blank = may_be_blank && (follows_blank || page->wants_blank)};
    ARRAY_PUSH(page->text.arena, &page->lines, line);
    page->wants_blank = false;
}

static void append(struct page *page, bool is_spaced, const char *bytes, size_t length)
{
    struct line *line = page_line(page);
    if (is_spaced && page->text.length > line->start) {
        text_append_byte(&page->text, ' ');
        line->width++;
    }
    text_append_bytes(&page->text, bytes, length);
    size_t last_row = length;
    while (last_row > 0 && bytes[last_row - 1] != '\n') {
        last_row--;
    }
    line->width =
        (last_row > 0 ? 0 : line->width) + page_measure(bytes + last_row, length - last_row);
}

void page_write(struct page *page, bool is_spaced, const char *bytes, size_t length)
{
    append(page, is_spaced, bytes, length);
    page_line(page)->has_code = true;
}

static uint32_t column_of(struct span span)
{
    return source_position(span.source, span.start).column - 1;
}

/* Whether the author put it right below the remark of the line above. */
static bool continues_remark(const struct page *page, struct comment comment, size_t indent)
{
    if (!comment.ends_line || comment.breaks != 1 || page->lines.count == 0) {
        return false;
    }
    struct span above = page_line(page)->remark;
    return above.source && column_of(above) == column_of(comment.span) && column_of(above) > indent;
}

void page_write_comment(struct page *page, struct comment comment, bool is_spaced, size_t indent)
{
    struct span span = comment.span;
    const char *text = span.source->text;
    while (comment.ends_line && (text[span.end - 1] == ' ' || text[span.end - 1] == '\t')) {
        span.end--;
    }
    if (continues_remark(page, comment, indent)) {
        struct line line = {indent, page->text.length, .remark = span,
                            .opens_block = page_line(page)->opens_block};
        ARRAY_PUSH(page->text.arena, &page->lines, line);
        return;
    }
    if (comment.breaks > 0) {
        page_start_line(page, indent, comment.breaks > 1);
    }
    if (comment.ends_line && page_line(page)->has_code) {
        page_line(page)->remark = span;
    } else {
        append(page, is_spaced, text + span.start, span.end - span.start);
    }
}

void page_mark_stop(struct page *page, int family, enum stop stop)
{
    struct line *line = page_line(page);
    if (line->stops[stop].offset == 0 && page->text.length > line->start) {
        line->family = family;
        line->stops[stop] = (struct line_stop){page->text.length, line->width, 0};
    }
}

void page_set_apart(struct page *page, size_t first)
{
    struct line *lines = page->lines.items;
    while (first > 0 && !lines[first].follows_blank && !lines[first - 1].has_code &&
           !lines[first - 1].remark.source) {
        first--;
    }
    lines[first].follows_blank = first > 0 && !lines[first - 1].opens_block;
    page->wants_blank = true;
}

/* Aligns the longest run of lines that starts at `lines` and stays on the page. Returns its length.
 */
static size_t align_stop(struct line *lines, size_t count, enum stop stop)
{
    size_t leftmost = SIZE_MAX;
    size_t rightmost = 0;
    size_t longest_rest = 0;
    size_t target = 0;
    size_t length = 0;
    for (; length < count; length++) {
        const struct line *line = &lines[length];
        size_t column = line->stops[stop].column;
        if (line->stops[stop].offset == 0 || line->family != lines->family ||
            line->indent != lines->indent || (length > 0 && line->follows_blank) ||
            line->width < column) {
            break;
        }
        leftmost = column < leftmost ? column : leftmost;
        rightmost = larger(rightmost, column);
        longest_rest = larger(longest_rest, line->width - column);
        if (rightmost - leftmost > MAX_PADDING || rightmost + longest_rest > PAGE_WIDTH) {
            break;
        }
        target = rightmost;
    }
    for (size_t i = 0; i < length; i++) {
        size_t padding = lines[i].stops[stop].padding = target - lines[i].stops[stop].column;
        lines[i].width += padding;
        for (size_t later = stop + 1; later < STOP_COUNT; later++) {
            lines[i].stops[later].column += padding;
        }
    }
    return larger(length, 1);
}

static size_t remark_width(const struct line *line)
{
    struct span remark = line->remark;
    return page_measure(remark.source->text + remark.start, remark.end - remark.start);
}

/* Remarks stand on a tab stop, so that a small edit seldom moves a whole column of them. */
static size_t align_remarks(struct line *lines, size_t count)
{
    if (!lines->remark.source) {
        return 1;
    }
    size_t column = 0;
    size_t longest = 0;
    size_t target = lines->width + 1;
    size_t length = 0;
    for (; length < count; length++) {
        const struct line *line = &lines[length];
        if (!line->remark.source || (length > 0 && line->has_code &&
                                     (line->follows_blank || line->indent != lines->indent))) {
            break;
        }
        column = larger(column,
                        (line->width + REMARK_GAP + PAGE_INDENT - 1) / PAGE_INDENT * PAGE_INDENT);
        longest = larger(longest, remark_width(line));
        if (column + longest <= PAGE_WIDTH) {
            target = column;
        } else if (length > 0 && line->has_code) {
            break;
        }
    }
    for (size_t i = 0; i < length; i++) {
        lines[i].remark_column = lines[i].has_code ? target : larger(target, lines[i].indent);
    }
    return length;
}

static void pad(struct text *output, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_append_byte(output, ' ');
    }
}

static void render_line(const struct page *page, const struct line *line, size_t end,
                        struct text *output)
{
    const char *text = text_string(&page->text);
    size_t start = line->start;
    if (line->follows_blank) {
        text_append_byte(output, '\n');
    }
    pad(output, start < end ? line->indent : 0);
    for (size_t i = 0; i < STOP_COUNT; i++) {
        if (line->stops[i].padding > 0) {
            text_append_bytes(output, text + start, line->stops[i].offset - start);
            pad(output, line->stops[i].padding);
            start = line->stops[i].offset;
        }
    }
    text_append_bytes(output, text + start, end - start);
    if (line->remark.source) {
        pad(output, line->remark_column - line->width);
        text_append_bytes(output, line->remark.source->text + line->remark.start,
                          line->remark.end - line->remark.start);
    }
    text_append_byte(output, '\n');
}

bool page_render(struct page *page, size_t limit, struct text *output)
{
    struct line *lines = page->lines.items;
    size_t count = page->lines.count;
    for (enum stop stop = 0; stop < STOP_COUNT; stop++) {
        for (size_t i = 0; i < count;) {
            i += align_stop(lines + i, count - i, stop);
        }
    }
    for (size_t i = 0; i < count;) {
        i += align_remarks(lines + i, count - i);
    }
    for (size_t i = 0; i < count && output->length <= limit; i++) {
        render_line(page, &lines[i], i + 1 < count ? lines[i + 1].start : page->text.length,
                    output);
    }
    return output->length <= limit;
}
