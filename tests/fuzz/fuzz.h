/* What each fuzz target defines. docs/reliability.md lists the targets and their properties. */
#ifndef NTL_FUZZ_H
#define NTL_FUZZ_H

#include "support/require.h"

#include <stddef.h>
#include <stdint.h>

/* Tries one input, and aborts if a property does not hold. Returns zero. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct bytes {
    const char *start;
    size_t size;
};

/* An input that stands for several files has this byte, ASCII's file separator, between them. */
#define SEPARATOR '\x1C'

/* Takes the bytes before the next separator, or all that are left, from the front of `rest`. */
struct bytes take_part(struct bytes *rest);

#endif
