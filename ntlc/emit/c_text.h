/* Users' text and values, spelled so that C reads them back unchanged. */
#ifndef NTLC_C_TEXT_H
#define NTLC_C_TEXT_H

#include "model.h"
#include "text.h"

/* C compilers need not take string literals of more than 4095 bytes. */
enum {
    C_MAX_STRING_LENGTH = 4000
};

/* A string literal, quotes included. It may have at most C_MAX_STRING_LENGTH bytes. */
const char *c_quote_bytes(struct arena *arena, const char *bytes, size_t length);
const char *c_quote(struct arena *arena, const char *string);

/* Prints a comment on lines of its own. Does nothing for NULL. */
void c_print_comment(struct text *output, const char *comment);

/* Whether the value is one expression in C: it is no vector, aggregate or very long string. */
bool c_is_expression(const struct value *value);
const char *c_expression(struct arena *arena, const struct value *value);

/* Prints an initializer for any value, on several lines if it is long. One that grows is constant
 * only outside any function. */
void c_print_initializer(struct text *output, const struct value *value);

/* The type as a cast or `sizeof` takes it. */
const char *c_type_name(struct arena *arena, const struct type *type);

/* Prints the address of a constant object with that value, outside any function. */
void c_print_address(struct text *output, const struct value *value);

#endif
