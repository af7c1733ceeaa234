/* Changes of the arrays and lists that fields hold. */
#ifndef NTLC_LOWER_SEQUENCES_H
#define NTLC_LOWER_SEQUENCES_H

#include "world.h"

/* `sequence[key] = value`, `table.insert` and `table.remove`. */
void set_item(struct writer *writer, struct operand sequence, struct operand key);
struct operands write_insert(struct writer *writer, const struct native_call *call);
struct operands write_remove(struct writer *writer, const struct native_call *call);

/* Tells the frames and the indexes that a list or a map has changed. */
void note_count(struct writer *writer, struct operand list);

#endif
