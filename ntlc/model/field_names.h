/* `Transform.Position`, which names a field for `within` and its kin. Its value is that text. */
#ifndef NTLC_FIELD_NAMES_H
#define NTLC_FIELD_NAMES_H

#include "model.h"

/* Whether `referrers` takes a field of that type, and whether the others do. */
bool type_holds_links(const struct type *type);
bool type_is_position(const struct type *type);

/* The field, if `owner` is a component and some search takes that; else NULL. Either may be NULL.
 */
const struct field *searchable_field(const struct declaration *owner, const char *name);

/* The field of a component that text such as "Transform.Position" names, or NULL. */
const struct field *field_of_text(struct arena *arena, const struct schema *schema,
                                  const char *text);

#endif
