/* Tagged values as the values of fields, and the reverse, where only the run tells a type. */
#ifndef NTL_COMPILED_CONVERT_H
#define NTL_COMPILED_CONVERT_H

#include <ntl/compiled_growing.h>

/* False if no map of that type can have the value as a key. Text is not checked. */
bool ntl_to_key(const ntl_type *map, ntl_value value, ntl_map_key *key);

/* A field of `whole`; or if `field` is NULL, an item, a key or a value of it. */
ntl_value ntl_read_part(ntl_context *context, const ntl_reference *whole, const char *field,
                        const ntl_type *type, const void *address);

#endif
