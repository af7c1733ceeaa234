/* Maps and arrays by enum. */
#ifndef NTLC_LOWER_MAPS_H
#define NTLC_LOWER_MAPS_H

#include "world.h"

void get_keyed(struct writer *writer, struct operand keyed, struct operand name);
void set_keyed(struct writer *writer, struct operand keyed, struct operand name);

/* The natives that `pairs` and `next` are made of. */
struct operands write_keyed_native(struct writer *writer, const struct native_call *call);

#endif
