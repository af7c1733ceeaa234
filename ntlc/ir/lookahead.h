/* What the text of a function tells in advance of translating it. */
#ifndef NTLC_LOOKAHEAD_H
#define NTLC_LOOKAHEAD_H

#include "ir.h"

struct local_uses {
    bool *may_change; /* By local: it is assigned, or may be a vector whose lane is. */
    bool *is_shared;  /* By local: it may change once a closure has it, so it needs a cell. */
    bool has_labels;
};

struct local_uses find_local_uses(struct arena *arena, const struct schema *schema,
                                  const struct lua_function *function);

/* Whether the expression is that global built-in, by its name or by a local's that holds it. */
bool names_builtin(const struct schema *schema, const struct lua_expression *expression,
                   const char *name);

/* The constructor of `{ ... }` or of `setmetatable({ ... }, m)`; NULL for any other expression. */
const struct lua_expression *written_table(const struct schema *schema,
                                           const struct lua_expression *expression);

/* For a target `v.x` whose `v` may be a vector, from 0 for x; otherwise -1. */
int assigned_lane(const struct schema *schema, const struct lua_expression *target);

/* Notes what the statements after `local t = { ... }` give the table before anything else can
 * look at it. `next` is the place of the first of those in the block. */
void find_early_fields(struct arena *arena, const struct schema *schema,
                       const struct lua_local *local, const struct lua_block *block, size_t next,
                       struct ir_table *table);

/* Whether it is declared without any value, not even nil: see waiting/rewrite.h. */
bool is_unset(const struct lua_local *local);

#endif
