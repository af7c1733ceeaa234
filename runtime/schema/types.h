/* Reading types. Each is made once, and found again by its name. */
#ifndef NTL_SCHEMA_TYPES_H
#define NTL_SCHEMA_TYPES_H

#include "schema/reader.h"

/* Enters the types that every schema has. */
void ntl_know_simple_types(ntl_schema_reader *reader);

/* Pops a type's name, or a table such as { "int32[..4]", capacity = 4, of = "int32" }. */
const ntl_type *ntl_take_type(ntl_schema_reader *reader);

/* The declaration is at hand. */
const ntl_type *ntl_read_enum(ntl_schema_reader *reader);

/* Likewise for anything with fields. The other two are as for ntl_lay_out_struct. */
ntl_type *ntl_read_record(ntl_schema_reader *reader, const ntl_type *built,
                          const ntl_type *previous);

/* The same declaration is at hand again, once the messages that a default may store are read. */
void ntl_read_defaults(ntl_schema_reader *reader, ntl_type *type, const ntl_type *built);

/* Lets later types name this enum or struct, which the reader has made. */
void ntl_know_type(ntl_schema_reader *reader, const ntl_type *type);

/* A struct without fields, for a built-in message or a declaration that was removed. */
const ntl_type *ntl_empty_record(ntl_schema_reader *reader, const char *name);

#endif
