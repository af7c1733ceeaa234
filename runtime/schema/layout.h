/* Where fields lie. A struct is laid out as C would do it, unless the host was built with it. Then
 * the fields that the host knows stay where they are, and new ones follow its old end. */
#ifndef NTL_SCHEMA_LAYOUT_H
#define NTL_SCHEMA_LAYOUT_H

#include "schema/reader.h"

enum {
    NTL_MOST_TYPE_BYTES = 16 * 1024 * 1024,
    NTL_MOST_TYPE_DEPTH = 33
};

/* Every type that the reader makes is one of these. */
typedef struct ntl_laid_type {
    ntl_type type;
    uint32_t alignment;
    uint32_t depth;
} ntl_laid_type;

/* Sets the size and all that follows from the parts, in a string, an array, a list or a map. */
void ntl_lay_out_sequence(ntl_schema_reader *reader, ntl_laid_type *laid);

/* The same for a struct, whose fields get their offsets. `built` and `previous` are the same
 * declaration in those schemas, or NULL. */
void ntl_lay_out_struct(ntl_schema_reader *reader, ntl_laid_type *laid, ntl_field *fields,
                        const ntl_type *built, const ntl_type *previous);

#endif
