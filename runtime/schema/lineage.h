/* What a schema alone tells of its prototypes. <ntl/prototypes.h> has the rest. */
#ifndef NTL_SCHEMA_LINEAGE_H
#define NTL_SCHEMA_LINEAGE_H

#include "schema/opened.h"

static inline bool ntl_is_prototype(const ntl_schema *schema, ntl_id id)
{
    return id - NTL_FIRST_PROTOTYPE < schema->prototype_count;
}

/* ntl_find_prototype, for a name that need not be terminated. */
ntl_id ntl_search_prototypes(const ntl_schema *schema, const char *name, size_t length);

/* Whether ntl_next_prototype would give it. */
bool ntl_prototype_is_selected(const ntl_schema *schema, ntl_id prototype,
                               const ntl_selector *selectors, size_t count);

/* Whether a terminated name is that text, which may hold a zero byte. */
static inline bool ntl_name_is(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && memcmp(name, text, length) == 0;
}

#endif
