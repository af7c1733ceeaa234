/* A string under construction, with indentation and a count of its lines. */
#ifndef NTLC_TEXT_H
#define NTLC_TEXT_H

#include "arena.h"

/* Start one as `struct text text = {.arena = arena}`. */
struct text {
    struct arena *arena;
    char *bytes;
    size_t length;
    size_t capacity;
    size_t line_count; /* Line feeds so far: the next byte lands on line `line_count + 1`. */
    int indentation;   /* Levels of four spaces. Change it freely. */
};

/* Appends bytes as they are, without indentation. */
void text_append_bytes(struct text *text, const char *bytes, size_t length);
void text_append_byte(struct text *text, char byte);

/* These indent each line that they start, unless it is empty. */
void text_append(struct text *text, const char *string);
void text_print(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints, then ends the line. */
void text_line(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints a line and indents those after it. */
void text_open(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes back one level of indentation and prints a line. */
void text_close(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* The text so far, ending in NUL. Appending may change it. */
const char *text_string(const struct text *text);

#endif
