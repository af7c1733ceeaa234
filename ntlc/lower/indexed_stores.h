/* Telling the world's indexes of the stores that compiled code makes into their fields. */
#ifndef NTLC_LOWER_INDEXED_STORES_H
#define NTLC_LOWER_INDEXED_STORES_H

#include "writer.h"

/* These go after a store in a field, or in an array, a list or a map of type `holder`. Each writes
 * nothing unless that is or may be indexed. */
void note_indexed_field(struct writer *writer, const struct field *field, const char *lvalue);
void note_indexed_item(struct writer *writer, const struct type *holder, const char *lvalue);

void add_indexed_field(struct arena *arena, struct behavior *behavior, const struct field *field);

/* For code that has worked on copies, or with its notes off: notes each indexed field that it may
 * have stored in, for `count` rows of the component from the pointer `rows`. */
void print_indexed_notes(struct text *output, const struct behavior *behavior,
                         const struct record *component, const char *rows, const char *count);

#endif
