/* Reads the types that the analysis has found in the schema's Lua, and reports what cannot be
 * right. It works out no type itself. */
#ifndef NTLC_FINDINGS_H
#define NTLC_FINDINGS_H

#include "diagnostics.h"
#include "values.h"

/* What was found of one function, for editors. */
struct checked_function {
    instance_list instances;
    /* By an expression's index: the type of the field, item or parameter that it is stored in. */
    const struct type **destinations;
};

struct findings {
    const struct schema *schema;
    struct analysis *compiled; /* Of the handlers. NULL after errors, or if none has Lua. */
    struct function_instance **handlers; /* Their instances in it, or NULL for a native one. */
    struct analysis *lenient;            /* Of all the rest. NULL if there is no Lua at all. */
    struct map functions;
};

/* Analyzes every handler, library and test. The result lives in the diagnostics' arena. */
struct findings *diagnose_lua(const struct schema *schema, const struct frozen_library *libraries,
                              struct diagnostics *diagnostics);

/* The same without the checks, for a text that ntlc has made of one that passed them. */
struct findings *analyze_lua(const struct schema *schema, const struct frozen_library *libraries,
                             struct diagnostics *diagnostics);

/* NULL for a function that nothing leads to. */
const struct checked_function *find_checked(const struct findings *findings,
                                            const struct lua_function *function);

/* Whether a handler or a test leads there, and not only the check of a library. */
bool is_used(const struct function_instance *instance);

/* The instruction that can run after `value`, or for NULL the first one; NULL at the end. */
const struct ir_value *next_reached(const struct function_instance *instance,
                                    const struct ir_value *value);

/* The instances that an instance's own instructions call, those of the prelude too. */
instance_list callees_of(struct arena *arena, const struct function_instance *instance);

#endif
