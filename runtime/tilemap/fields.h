/* Initializers for components that are known only by name, and from an object's properties. */
#ifndef NTL_TILEMAP_FIELDS_H
#define NTL_TILEMAP_FIELDS_H

#include "contents.h"

/* Give a zeroed one its schema. The first mistake is kept. */
typedef struct ntl_tiled_values {
    const ntl_schema *schema;
    ntl_initializer *initializers; /* it owns their values, but not what those point to */
    size_t count, capacity;
    bool failed;
    char error[512];
} ntl_tiled_values;

void ntl_tiled_values_free(ntl_tiled_values *values);
void ntl_tiled_values_fail(ntl_tiled_values *values, const char *format, ...) NTL_PRINTF(2, 3);

/* The id of a component, and zero for any other name. */
ntl_id ntl_tiled_component(const ntl_schema *schema, const char *name);

/* Names a component, and copies `size` bytes for it. */
void ntl_tiled_put(ntl_tiled_values *values, ntl_id component, size_t offset, const void *value,
                   size_t size);

/* The same by names, for a component of std/. With a NULL `field` it only names it. */
void ntl_tiled_set(ntl_tiled_values *values, const char *component, const char *field,
                   ntl_kind kind, const void *value);

void ntl_tiled_make_static(ntl_tiled_values *values);

/* The object that a property refers to, in the world. */
typedef struct ntl_tiled_target {
    ntl_entity entity; /* zero until it is spawned */
    ntl_vec2 position;
    ntl_list_vec2 points;
} ntl_tiled_target;

typedef struct ntl_tiled_field {
    ntl_id component;
    uint32_t offset;
    const ntl_type *type; /* NULL for a lane of a vector */
    bool families;
} ntl_tiled_field;

/* From a name such as "Health.Points". False, and a mistake, if there is no such field. */
bool ntl_tiled_find_field(ntl_tiled_values *values, const char *path, ntl_tiled_field *field);

/* Whether that field takes this property as the id of an object. */
bool ntl_tiled_refers(const ntl_tiled_field *field, const Std_MapProperty *property);

/* `target` is for a property that refers. What it and the property point to must last. */
void ntl_tiled_convert(ntl_tiled_values *values, const ntl_tiled_field *field,
                       const Std_MapProperty *property, const ntl_tiled_target *target);

#endif
