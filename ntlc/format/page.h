/* Formatted text as a list of lines, so that neighbours can be aligned once all are known. */
#ifndef NTLC_PAGE_H
#define NTLC_PAGE_H

#include "source.h"
#include "text.h"

enum {
    PAGE_WIDTH = 100,
    PAGE_INDENT = 4,
};

/* Places in a line that are aligned with those of the lines around it. */
enum stop {
    STOP_COLON,
    STOP_BRACE,
    STOP_COUNT,
};

struct line {
    size_t indent;
    size_t start; /* Of its text in the page's. It ends where the next line's starts. */
    size_t width; /* The column after it, without `remark`. */
    bool follows_blank;
    bool has_code;    /* And not only comments. */
    bool opens_block; /* So no blank line follows it. */
    int family;       /* Only lines of one family share stops. Zero for none. */
    struct line_stop {
        size_t offset; /* In the page's text. Zero if the line lacks this stop. */
        size_t column;
        size_t padding;
    } stops[STOP_COUNT];
    struct span remark; /* The line comment that follows its code, or goes on from the one above. */
    size_t remark_column;
};

/* Start one as `struct page page = {.text = {.arena = arena}}`. */
struct page {
    struct text text;
    ARRAY(struct line) lines;
    bool wants_blank; /* Before the next line. */
};

struct comment {
    struct span span;
    size_t breaks; /* Line feeds before it. */
    bool ends_line;
};

/* The characters in UTF-8 text. */
size_t page_measure(const char *bytes, size_t length);
size_t page_count_breaks(const struct source *source, uint32_t start, uint32_t end);

/* The line being written. Starting another makes the pointer invalid. */
struct line *page_line(const struct page *page);
void page_start_line(struct page *page, size_t indent, bool follows_blank);

/* Adds code as it is, line feeds included. No space is put at the start of a line. */
void page_write(struct page *page, bool is_spaced, const char *bytes, size_t length);

/* Adds a comment to the line, or on a new one at `indent` if it had its own. */
void page_write_comment(struct page *page, struct comment comment, bool is_spaced, size_t indent);

/* Aligns what is written next. */
void page_mark_stop(struct page *page, int family, enum stop stop);

/* Puts blank lines around all from line `first` on, together with the comments just above it. */
void page_set_apart(struct page *page, size_t first);

/* Returns false if the text grows beyond `limit` bytes. */
bool page_render(struct page *page, size_t limit, struct text *output);

#endif
