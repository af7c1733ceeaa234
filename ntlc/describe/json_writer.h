/* Writes JSON. ntlc only writes it here, so it needs no library for that. */
#ifndef NTLC_JSON_WRITER_H
#define NTLC_JSON_WRITER_H

#include "text.h"

/* Start one as `struct json_writer writer = {.output = output}`. */
struct json_writer {
    struct text *output;
    size_t flat_depth; /* Open brackets from the outermost one that stays on one line. */
    bool needs_comma;
    bool is_in_document;
};

enum json_layout {
    SPREAD, /* An item a line, unless it is within a flat one. */
    FLAT,
};

/* In all of these `key` is NULL outside an object. */

/* `bracket` is one of "{[", and then one of "}]". */
void put_open(struct json_writer *writer, const char *key, char bracket, enum json_layout layout);
void put_close(struct json_writer *writer, char bracket);

/* NULL is written as null, and each byte that is not UTF-8 as U+FFFD. */
void put_string(struct json_writer *writer, const char *key, const char *string);
void put_integer(struct json_writer *writer, const char *key, int64_t integer);
void put_boolean(struct json_writer *writer, const char *key, bool boolean);
/* `literal` is already JSON. */
void put_literal(struct json_writer *writer, const char *key, const char *literal);

#endif
