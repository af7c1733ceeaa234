/* The report of --explain: each prototype's pipes in order, and what became of each handler. */
#ifndef NTLC_EXPLAIN_H
#define NTLC_EXPLAIN_H

#include "lower.h"

/* `verdicts` is NULL if nothing was compiled. */
void explain_schema(const struct schema *schema, const struct verdict *verdicts,
                    struct text *output);

#endif
