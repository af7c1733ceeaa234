/* What maps, arrays by enum and `typeof` give. */
#ifndef NTLC_ANALYSIS_KEYED_H
#define NTLC_ANALYSIS_KEYED_H

#include "natives.h"

/* Whether an array by enum surely has an item for the key. */
bool is_member_of(const struct type *array, struct value_type key);

/* `keyed[key]`. It is empty if that always fails. */
struct value_type type_under(struct value_type keyed, struct value_type key);

/* The result of `c.is_keyed`, `c.entry_key` or `c.entry_value`. */
struct value_type type_of_keyed_native(enum native_id id, struct value_type keyed);

/* The field of that name in a stored message, if all the messages that have one agree on it: in its
 * type, and for a reference in the rest too. Otherwise NULL. `owner` becomes one of them. */
const struct field *field_of_any_message(const struct schema *schema, const char *name,
                                         const struct record **owner);

/* `typeof(value)`. */
struct value_type type_of_typeof(struct analysis *analysis, struct value_type value);

/* What is left of the value where `typeof` has given that record. */
struct value_type narrow_to_record(struct value_type value, const struct record *record);

#endif
