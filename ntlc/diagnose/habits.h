/* Lua that looks right to someone who knows other engines, and cannot do what was meant. */
#ifndef NTLC_DIAGNOSE_HABITS_H
#define NTLC_DIAGNOSE_HABITS_H

#include "checker.h"

/* Whether a checked expression is a call such as `each(Health)`, which gives only an iterator. */
bool is_search_loop(const struct checker *checker, const struct lua_expression *expression);

/* For the operand of `#`, `ipairs` or `pairs`. Returns false if it has been reported. */
bool check_not_search_loop(struct checker *checker, const struct lua_expression *expression);

/* For a whole condition, or the operand of `not`: `if flags & Family.Enemy then`. */
void check_tested_bits(struct checker *checker, const struct lua_expression *tested);

/* For `order == Damage` and `type(order) == Damage`. */
void check_compared_name(struct checker *checker, const struct lua_expression *value,
                         const struct lua_expression *name);

#endif
