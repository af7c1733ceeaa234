/* What levels are made of: entities with free attributes. */
#ifndef NTL_TREE_H
#define NTL_TREE_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NTL_MAX_ATTRIBUTES = 1024, /* of one entity */
    NTL_MAX_ATTRIBUTE_NAME_BYTES = 255,
    NTL_MAX_ATTRIBUTE_STRING_BYTES = 1023
};

/* The numbers are part of the ABI and of stored formats. */
typedef enum ntl_attribute_kind {
    NTL_ATTRIBUTE_NONE,
    NTL_ATTRIBUTE_INTEGER,
    NTL_ATTRIBUTE_FLOAT,
    NTL_ATTRIBUTE_STRING,
    NTL_ATTRIBUTE_BOOL
} ntl_attribute_kind;

/* A named value on one entity, which no schema declares. It lasts until the entity's teardown.
 * The name and a string are UTF-8, and the name is not empty. */
typedef struct ntl_attribute {
    const char *name;
    ntl_attribute_kind kind;
    union {
        int64_t integer;
        double real;
        const char *string;
        bool boolean;
    } as;
} ntl_attribute;

/* Thread, ownership and failures of the next three are as in <ntl/context.h>. An attribute that
 * they return keeps its value until the handler or host function returns, even if it is set. */

/* The entity's attribute of that name, or NULL. */
NTL_API const ntl_attribute *ntl_context_attribute(const ntl_context *context, ntl_entity entity,
                                                   const char *name);

/* Its attribute at `index` in the byte order of their names, or NULL past the last. */
NTL_API const ntl_attribute *ntl_context_attribute_at(const ntl_context *context, ntl_entity entity,
                                                      size_t index);

/* Adds or replaces the attribute of that name; NTL_ATTRIBUTE_NONE removes it. Fails with NTL_GONE
 * after teardown, NTL_INVALID for a bad name or value, NTL_LIMIT or NTL_NO_MEMORY. */
NTL_API ntl_status ntl_context_set_attribute(ntl_context *context, ntl_entity entity,
                                             const ntl_attribute *attribute);

/* e:attribute(name), for compiled bodies. */
struct ntl_value;
struct ntl_text;
NTL_API struct ntl_value ntl_body_attribute(const ntl_context *context, ntl_entity entity,
                                            struct ntl_text name);

#ifdef __cplusplus
}
#endif

#endif
