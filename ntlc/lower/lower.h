/* Translates handlers from Lua to C. It never rejects: a body that C could not run exactly as the
 * VM does stays in the VM, with the reason. */
#ifndef NTLC_LOWER_H
#define NTLC_LOWER_H

#include "emit.h"
#include "infer.h"

/* What became of one handler's body. */
struct verdict {
    const char *obstacle; /* Why it stays in the VM, or NULL if it is compiled or native. */
    struct span span;     /* Where the obstacle is. */
    bool is_batched;      /* A broadcast runs it in a loop over whole columns. */
};

struct lowered_schema {
    struct compiled_code code;
    const struct verdict *verdicts; /* As the schema's handlers. */
};

/* The schema and its Lua must be free of errors. The result lives in `arena`. */
struct lowered_schema lower_schema(struct arena *arena, struct inference *inference);

/* Instead of that: looks for obstacles in just the handlers that say `.compiled`. The other
 * verdicts are zero, and no code is kept. */
const struct verdict *lower_required(struct arena *arena, struct inference *inference);

#endif
