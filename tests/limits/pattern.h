/* Large sources from short patterns. */
#ifndef NTL_LIMITS_PATTERN_H
#define NTL_LIMITS_PATTERN_H

#include "arena.h"

/* `start`, then `count` copies of `step`, `middle`, `count` copies of `closer`, and `end`. In the
 * pieces, `@` is the number of the copy and `#` the next number. */
struct pattern {
    const char *start;
    const char *step;
    const char *middle;
    const char *closer;
    const char *end;
};

const char *expand(struct arena *arena, struct pattern pattern, int count);

#endif
