/* Storing values in the fields of components, messages and structs. */
#ifndef NTLC_LOWER_STORES_H
#define NTLC_LOWER_STORES_H

#include "writer.h"

/* `source` is the value's instruction if it may be an unbuilt table, or NULL. */
struct stored {
    struct operand operand;
    const struct ir_value *source;
};

/* Whatever holds a part follows it, which it could not do into the copies of a speculative pipe. So
 * that fails if anything is held. Returns false in speculative code. */
bool may_move_parts(struct writer *writer);

/* Stores wholly or not at all. The second is for memory that nothing refers to yet, and leaves
 * a borrowed value there. */
void store_field(struct writer *writer, const struct type *type, const char *place,
                 const char *lvalue, struct stored value);
void fill_field(struct writer *writer, const struct type *type, const char *place,
                const char *lvalue, struct stored value);

/* Tells the frames of a store in a part of a `holder`, if that may lie in large globals. */
void note_store(struct writer *writer, const struct type *holder, const char *lvalue);
struct stored stored_operand(const struct writer *writer, size_t index);

/* A pointer to a value of the type that is ready to be copied. */
const char *stage_value(struct writer *writer, const struct type *type, const char *place,
                        struct stored value);
/* The same as an owned value, which the next statement must use up. */
const char *stage_owned(struct writer *writer, const struct type *type, const char *place,
                        struct stored value);
/* A number as that integer type or enum. Adds to the condition on which it does not fit. */
const char *checked_integer(struct writer *writer, const struct type *type, struct operand number,
                            struct text *misfit);
const char *new_record(struct writer *writer, const struct type *type, bool is_local);
struct operand construct_record(struct writer *writer, const struct record *record,
                                const struct stored *table, struct value_type type);

#endif
