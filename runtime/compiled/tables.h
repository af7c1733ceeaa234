/* Compiled code's tables: a struct with named fields, an array and a map, as its layout says. */
#ifndef NTL_COMPILED_TABLES_PRIVATE_H
#define NTL_COMPILED_TABLES_PRIVATE_H

#include "compiled/maps.h"

/* A table's members. Each may be NULL, and the last two are written unless it is frozen. */
typedef struct ntl_table_parts {
    const ntl_layout *layout;
    ntl_array *array;
    ntl_map **map;
} ntl_table_parts;

static inline ntl_table_parts ntl_parts_of_table(const ntl_context *context, const void *table)
{
    uint32_t index = ((const ntl_object *)table)->index & ~(uint32_t)NTL_FROZEN;
    const ntl_layout *layout = &ntl_heap_of(context)->program->layouts[index];
    unsigned char *start = (unsigned char *)table;
    NTL_ASSUME(layout->map || !layout->array);
    return (ntl_table_parts){layout, layout->array ? (ntl_array *)(start + layout->array) : NULL,
                             layout->map ? (ntl_map **)(start + layout->map) : NULL};
}

/* For a table that has an array, and so has a map too. */
static inline ntl_table_parts ntl_parts_of_sequence(const ntl_context *context, const void *table)
{
    ntl_table_parts parts = ntl_parts_of_table(context, table);
    NTL_ASSUME(parts.array && parts.map);
    return parts;
}

static inline ntl_value ntl_field_value(const void *table, const ntl_table_field *field)
{
    const void *address = (const unsigned char *)table + field->offset;
    if (field->holds == NTL_INTEGER || field->holds == NTL_FLOAT) {
        ntl_value value = {field->holds, {0}};
        memcpy(&value.as, address, sizeof value.as);
        return value;
    }
    return ntl_item_at(address, 0, field->holds);
}

/* Moves all items to the map for good. */
void ntl_table_drop_array(ntl_context *context, const void *table);

/* Raw. The key is no float that equals an integer. */
ntl_value ntl_table_get(const ntl_context *context, const void *table, ntl_value key);

/* In no particular order. */
void ntl_table_visit(const ntl_context *context, const void *table,
                     void (*visit)(void *user, ntl_value key, ntl_value value), void *user);

/* The __name of its metatable, by which errors call it; or NULL. */
const ntl_string *ntl_table_name(const ntl_context *context, const void *table);

#endif
