/* Rewrites a function that may wait as plain Lua, with each token on its own line as before:
 *
 *     local n = 3          local R = enter(key)
 *                          local n = unset if R == 0 then n = 3 end if R == 1 then n = restore(n)
 * end wait(2)              do if R == 0 then wait(2) keep(key, 1, n) suspend() return end if R == 1
 * then R = 0 end end print(n)             print(n)
 *
 * The names have the prefix `__ntl_`. R is the site that the function is on its way back to, or
 * zero. On that way it enters the blocks that hold the site and skips all else, and each local that
 * the site keeps is restored where it is declared. <ntl/body_waiting.h> has the calls.
 *
 * To the compiler `unset` is no value at all, so that skipping a declaration adds no nil to a type.
 */
#ifndef NTLC_WAITING_REWRITE_H
#define NTLC_WAITING_REWRITE_H

#include "plan.h"

/* Fills in the plan's `texts`, and the variables of each site. Reports what it cannot rewrite. */
void rewrite_sources(struct waiting_plan *plan);

/* The rest is shared by the files that do so. */

#define SITE "__ntl_site"

/* What takes the place of the tokens from one offset on. */
struct edit {
    uint32_t end;
    const char *text;
    struct waiting_function *function; /* Whose body begins here, in place of the others. */
};

struct rewriter {
    struct waiting_plan *plan;
    struct arena *arena;
    const struct source *source;
    struct text *output;
    struct edit **edits;  /* By offset. */
    struct edit **bodies; /* Likewise. */
    struct waiting_function *function;
    variable_list scope;            /* In the order in which they are restored. */
    const struct lua_local *closed; /* A <close> local that is in scope, or NULL. */
    uint32_t name_count;
};

/* copying.c */

/* Appends code of ntlc's own, and a space. */
void write_code(struct rewriter *self, const char *format, ...) PRINTF_LIKE(2, 3);
void go_to_line_of(struct rewriter *self, uint32_t offset);
void write_tokens(struct rewriter *self, struct span span);
void replace_tokens(struct rewriter *self, struct span span, const char *text);

/* Notes that the next code is at a place that the new text's analysis is asked about. */
void mark_place(struct rewriter *self, struct map *places, void *what);

/* hoisting.c */

enum {
    ALL_RESULTS = -1
};

/* Declares a local for a value of ntlc's own, and returns its name. */
const char *declare_temporary(struct rewriter *self);

/* Keeps a temporary at the sites that follow `span`, up to `last_site`. */
void keep_temporary(struct rewriter *self, const char *text, const char *name, struct span span,
                    uint32_t last_site);

/* Restores a variable at the sites that keep it, and has it in scope from here on. */
void add_to_scope(struct rewriter *self, struct variable_to_keep variable);

/* Writes the statements that evaluate an expression as far as its last site. Its tokens are then
 * what is left to do. Of a call, `wanted` results are. */
void hoist(struct rewriter *self, const struct lua_expression *expression, int wanted);
void hoist_list(struct rewriter *self, const lua_expression_list *list, int wanted_of_last);

/* rewrite.c */

void write_waiting_body(struct rewriter *outer, struct waiting_function *function);

#endif
