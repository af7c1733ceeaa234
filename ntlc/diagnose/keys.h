/* The keys of maps and of arrays by enum. */
#ifndef NTLC_DIAGNOSE_KEYS_H
#define NTLC_DIAGNOSE_KEYS_H

#include "checker.h"

/* For `keyed[key]` or `keyed.name`, whose two sides have been checked. */
void check_key(struct checker *checker, struct value_type keyed,
               const struct lua_expression *access);

/* For a table that is written out, and stored in such a type. */
void check_keyed_table(struct checker *checker, const struct type *type, const char *place,
                       const struct lua_expression *table);

/* Returns false if it has reported a built-in that needs items that count from one. */
bool check_numbered(struct checker *checker, const struct builtin *builtin,
                    const struct lua_expression *call);

#endif
