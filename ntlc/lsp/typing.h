/* What a Lua expression is, for an editor. The analysis answers where it can. Where it never came,
 * or knows nothing, the way in which the expression is written often still tells. */
#ifndef NTLC_TYPING_H
#define NTLC_TYPING_H

#include "findings.h"

struct typing {
    struct arena *arena;
    const struct schema *schema;
    const struct findings *findings;
    struct map *namings; /* By function, as they are asked for. */
};

/* What an expression is in each of the ways that its function is called, without repeats. */
struct possibilities {
    ARRAY(struct value_type) types;
    bool is_open; /* Some handler or test also leads here with a value of unknown type. */
};

struct typing *typing_create(struct arena *arena, const struct findings *findings);

/* `function` is the one whose body holds the expression. */
struct possibilities possibilities_of(const struct typing *typing,
                                      const struct lua_function *function,
                                      const struct lua_expression *expression);
struct possibilities possibilities_of_local(const struct typing *typing,
                                            const struct lua_local *local);

/* The first of them, or the empty set. */
struct value_type likely_type(const struct typing *typing, const struct lua_function *function,
                              const struct lua_expression *expression);

/* The type of the place that the expression is stored in, or NULL. */
const struct type *destination_of(const struct typing *typing, const struct lua_function *function,
                                  const struct lua_expression *expression);

/* What tables hold under a name. */
struct value_type entry_of(const struct typing *typing, struct value_type tables, const char *name);

/* The built-in function or method that a call is to, or NULL. */
const struct builtin *called_builtin(const struct typing *typing,
                                     const struct lua_function *function,
                                     const struct lua_expression *call);

/* A name that is a built-in in any body, or in a test. */
const struct builtin *global_builtin(const char *name);

#endif
