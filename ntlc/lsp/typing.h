/* What a Lua expression is, for an editor. Inference answers where it can. Where it never came, or
 * knows nothing, the way in which the expression is written often still tells. */
#ifndef NTLC_TYPING_H
#define NTLC_TYPING_H

#include "infer.h"

struct typing {
    struct arena *arena;
    const struct schema *schema;
    struct inference *inference;
    struct map instances_by_function;
};

/* What an expression is in each of the ways that its function is called, without repeats. */
struct possibilities {
    ARRAY(struct inferred) types;
    bool is_open; /* Some handler or test also leads here with a value of unknown type. */
};

struct typing *typing_create(struct arena *arena, struct inference *inference);

/* `function` is the one whose body holds the expression. */
struct possibilities possibilities_of(const struct typing *typing,
                                      const struct lua_function *function,
                                      const struct lua_expression *expression);
struct possibilities possibilities_of_local(const struct typing *typing,
                                            const struct lua_local *local);

/* The first of them, or the empty set. */
struct inferred likely_type(const struct typing *typing, const struct lua_function *function,
                            const struct lua_expression *expression);

/* The type of the place that the expression is stored in, or NULL. */
const struct type *destination_of(const struct typing *typing, const struct lua_function *function,
                                  const struct lua_expression *expression);

/* The record whose fields a value has, or NULL. */
const struct record *record_of(struct inferred value);

/* The component, field, function, enum member or family that `object.name` is, or NULL. */
const struct declaration *declared_member(const struct schema *schema, struct inferred object,
                                          const char *name);

/* The built-in function or method that a call is to, or NULL. */
const struct builtin *called_builtin(const struct typing *typing,
                                     const struct lua_function *function,
                                     const struct lua_expression *call);

/* A name that is a built-in in any body, or in a test. */
const struct builtin *global_builtin(const char *name);

#endif
