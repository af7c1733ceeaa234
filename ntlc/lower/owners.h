/* Temporaries that own blocks of the world's memory: see <ntl/compiled_growing.h>. */
#ifndef NTLC_LOWER_OWNERS_H
#define NTLC_LOWER_OWNERS_H

#include "writer.h"

/* Goes before the memory of a temporary is written. Returns what ends it, or NULL if that is left
 * to the heap or the type is flat. */
const char *begin_temporary(struct writer *writer, const struct type *type, bool is_local);

/* Makes the borrowed value at the address an owned one. */
void own_value(struct writer *writer, const struct type *type, const char *place,
               const char *address);

/* Has the owned value at the address released when the temporary ends. */
void adopt_value(struct writer *writer, const struct type *type, const char *owner,
                 const char *address);

/* Both. One that is local keeps short strings and lists on the stack. */
void finish_temporary(struct writer *writer, const struct type *type, const char *owner,
                      const char *place, const char *address);

/* Whether the value that the constructor at hand makes goes straight to a built-in that copies it,
 * and so may stay a borrowed one. */
bool is_only_copied(const struct writer *writer);

/* Tells the frames of a global that grows, if the instruction at hand stores in it or gives a
 * reference through which something may. */
void note_growing_global(struct writer *writer, const struct record *holder,
                         const struct field *field, const char *lvalue);

#endif
