/* The fields that `referrers`, `within`, `within_box` and `nearest` are asked about. */
#ifndef NTLC_DIAGNOSE_SEARCHES_H
#define NTLC_DIAGNOSE_SEARCHES_H

#include "builtins.h"
#include "checker.h"

/* Whether the member of that object is the name of a field, which is then marked as indexed. */
bool check_field_name(struct checker *checker, struct value_type object, const char *name,
                      struct span span);

/* For `Health.Points` as an argument of `call`. Returns whether that is a search which can take no
 * such field, and has been reported. */
bool check_unsearchable(struct checker *checker, const struct lua_expression *call,
                        const struct lua_expression *argument);

/* Whether it is known to be the name of a field. */
bool is_field_name(const struct checker *checker, struct value_type value);

/* Checks that the arguments of one of the four suit its field. */
void check_search(struct checker *checker, const struct builtin *builtin,
                  const struct lua_expression *call);

#endif
