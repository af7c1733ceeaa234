/* `a[b]` and `a[b] = c`. */
#ifndef NTLC_LOWER_MEMBERS_H
#define NTLC_LOWER_MEMBERS_H

#include "writer.h"

void write_get(struct writer *writer);
void write_set(struct writer *writer);
void write_lane(struct writer *writer);

const char *length_code(struct writer *writer, struct operand sequence);
const char *item_code(struct writer *writer, struct operand sequence, const char *index);
const char *place_of(struct value_type reference);

/* What is in a field, as a value for `give`. */
struct operand read_field(struct writer *writer, const struct type *type, const char *lvalue,
                          struct value_type result);

/* The same, and read-only if `whole` is. */
struct operand read_part(struct writer *writer, struct operand whole, const struct type *type,
                         const char *lvalue, struct value_type result);
struct operand read_item(struct writer *writer, struct operand sequence, const char *index,
                         struct value_type result);

#endif
