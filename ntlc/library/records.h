/* Values of the model to the bytes that the runtime keeps, and back. */
#ifndef NTLC_RECORDS_H
#define NTLC_RECORDS_H

#include "model.h"

/* Where the items of a list begin. Zero for an array. */
uint32_t items_offset(const struct type *sequence);

/* `bytes` must be zero. */
void value_to_bytes(struct arena *arena, const struct value *value, unsigned char *bytes);

const struct value *value_of_bytes(struct arena *arena, const struct schema *schema,
                                   const struct type *type, const unsigned char *bytes);

#endif
