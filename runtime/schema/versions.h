/* Comparing two versions of a world's schema. */
#ifndef NTL_SCHEMA_VERSIONS_H
#define NTL_SCHEMA_VERSIONS_H

#include "schema/opened.h"

typedef enum ntl_array_kind {
    NTL_COMPONENTS,
    NTL_MESSAGES,
    NTL_PROTOTYPES,
    NTL_VIEWS,
    NTL_STRUCTS,
    NTL_FUNCTIONS,
    NTL_ARRAY_KINDS
} ntl_array_kind;

/* NULL past the last. */
const char *ntl_name_at(const ntl_schema *schema, ntl_array_kind kind, uint32_t index);

/* The field of an older struct that has this one's name or a former one, or NULL. In all of these,
 * `hint` is the index that is tried first. */
const ntl_field *ntl_find_predecessor(const ntl_type *old, const ntl_field *field, uint32_t hint);
const ntl_field *ntl_find_field_at(const ntl_type *type, uint32_t offset, uint32_t hint);

/* Whether C that was written for `old` reads and writes a value of `type` rightly. */
bool ntl_keeps_layout(const ntl_type *old, const ntl_type *type);

/* Whether both are arrays by an enum whose members have the same items, or neither is by one. */
bool ntl_keeps_positions(const ntl_type *old, const ntl_type *array);

/* As ntl_keeps_layout, but a struct may have more fields beyond the old one's end. */
bool ntl_extends_layout(const ntl_type *old, const ntl_type *type);

/* The field of `type` that an older version of that struct had as `old`, or NULL. */
const ntl_field *ntl_find_successor(const ntl_type *type, const ntl_field *old, uint32_t hint);

/* Whether two schemas of one world differ at most in their handlers, constants and tests. */
bool ntl_declares_the_same(const ntl_schema *first, const ntl_schema *second);

/* Whether any name that `old` has leads to another place now. */
bool ntl_has_renumbered(const ntl_schema *old, const ntl_schema *schema);

#endif
