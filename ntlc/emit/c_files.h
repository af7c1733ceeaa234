/* What the emitters of the header and of the source share. */
#ifndef NTLC_C_FILES_H
#define NTLC_C_FILES_H

#include "c_names.h"
#include "c_text.h"
#include "emit.h"

/* header.c */
void print_banner(struct text *output, const struct schema *schema);
void print_list_typedef(struct text *output, const struct type *list);
/* Gives the symbol of a declaration's object the name that it is linked by, if that differs. */
void print_shared_symbol(struct text *output, const struct schema *schema,
                         const struct declaration *declaration, const char *symbol);

/* growing_header.c */
/* Of a list that grows, a map or a map's entry. */
void print_growing_typedef(struct text *output, const struct type *type);
/* The typed calls of the first two, and the pointer to the ntl_type that they pass on. */
void print_growing_calls(struct text *output, const struct schema *schema, const struct type *type);
const char *exported_type_name(struct arena *arena, const struct schema *schema,
                               const struct type *type);
/* From a member to its place in an array by its enum. */
void print_position_function(struct text *output, const struct type *array);

/* part_file.c */
#define BEGIN_BODIES "#include <ntl/compiled.h>\n#include <ntl/pipe.h>\n\nNTL_BEGIN_BODIES\n"
void print_abi_check(struct text *output);
/* After BEGIN_BODIES, which it ends. */
void print_compiled_part(struct text *output, const struct compiled_code *code,
                         const struct compiled_part *part, const char *file_name);

/* calls.c: the typed calls of a component, a message, a view or the globals. */
void print_calls(struct text *output, const struct schema *schema,
                 const struct declaration *declaration);
/* The prototypes of what the game defines. */
void print_function_prototype(struct text *output, const struct host_function *function);
void print_native_prototype(struct text *output, const struct handler *handler);

/* type_tables.c */
/* That of the globals is the only one that other files see, under `globals_name` unless it is NULL.
 */
void print_type_tables(struct text *output, const struct schema *schema, const char *globals_name);
/* For each type, whether some bit patterns are no value of it. */
const bool *find_constrained_types(struct arena *arena, const struct schema *schema);
/* One type's table, without what only saves and reloads ask for. */
void print_bare_type_table(struct text *output, const struct type *type,
                           const bool *is_constrained);
void print_arguments_struct(struct text *output, const struct host_function *function);
/* The name of a type's ntl_type, and its address. */
const char *type_object(struct arena *arena, const struct type *type);
const char *type_address(struct arena *arena, const struct type *type);
void print_former_family_names(struct text *output, const struct schema *schema);
/* Prints the `.former_names` initializer, between `before` and `after`, if there are any. */
void print_former_names(struct text *output, const struct declaration *declaration,
                        const char *before, const char *after);

#endif
