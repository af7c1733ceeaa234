/* The values that exist before any handler runs: declarations, built-ins and what libraries hold.
 */
#ifndef NTLC_ANALYSIS_CONSTANTS_H
#define NTLC_ANALYSIS_CONSTANTS_H

#include "facts.h"

/* The chunk is translated when it is first asked for. */
const struct ir_function *ir_of(struct analysis *analysis, const struct lua_function *function);

struct value_type type_of_name(struct analysis *analysis, const char *name);
struct value_type type_of_builtin(struct analysis *analysis, const char *name);

/* Empty unless there is such a built-in. */
struct value_type type_of_member(struct analysis *analysis, const char *prefix, const char *name);

struct value_type type_of_library(struct analysis *analysis, const struct library *library);
struct value_type type_of_record_name(struct analysis *analysis, const struct record *record);
struct value_type type_of_global(struct analysis *analysis, const char *name);
struct value_type type_of_frozen(struct analysis *analysis, const struct frozen *value);

/* What the table holds under a constant key; NULL if the key is not one that this can tell. */
const struct frozen *find_frozen_entry(struct analysis *analysis, const struct frozen_table *table,
                                       struct value_type key);

#endif
