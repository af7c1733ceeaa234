/* Prototypes as data, the selectors that choose among prototypes and entities, and clones. */
#ifndef NTL_PROTOTYPES_H
#define NTL_PROTOTYPES_H

#include <ntl/context.h>
#include <ntl/schema.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NTL_MAX_SELECTORS = 16
};

/* One condition: to have a component, to be or derive from a prototype, or to be in at least one of
 * some families. Of several selectors, all must hold. */
typedef struct ntl_selector {
    ntl_id id;             /* a component or a prototype; or zero, for `families` */
    bool without;          /* the opposite must hold */
    ntl_families families; /* zero unless `id` is */
} ntl_selector;

/* These five are for any thread, as <ntl/schema.h> is. An id of another kind gives nothing. */

/* The prototype that has that name, or else the first that had it; or zero. */
NTL_API ntl_id ntl_find_prototype(const ntl_schema *schema, const char *name);

/* The base at `index` among those that the prototype's declaration lists, or zero past the last. */
NTL_API ntl_id ntl_base_of(const ntl_schema *schema, ntl_id prototype, size_t index);

/* Whether the prototype is `base`, or derives from it through any number of others. */
NTL_API bool ntl_isa(const ntl_schema *schema, ntl_id prototype, ntl_id base);

/* The component as an entity of that prototype begins with it, or NULL if it has none. */
NTL_API const void *ntl_prototype_value(const ntl_schema *schema, ntl_id prototype,
                                        ntl_id component);

/* The next prototype after `previous`, or the first for zero, that the selectors choose; or zero.
 * They come in the order of their declarations, and none is chosen by a selector of itself. */
NTL_API ntl_id ntl_next_prototype(const ntl_schema *schema, ntl_id previous,
                                  const ntl_selector *selectors, size_t count);

/* Thread, ownership and failures of the next three are as in <ntl/context.h>. */

/* ntl_query_begin with selectors. The components that they ask for are the columns, in their order.
 * It does not copy the selectors: keep them for as long as the query is used. */
NTL_API ntl_status ntl_query_select(ntl_query *query, ntl_context *context,
                                    const ntl_selector *selectors, size_t count);

/* ntl_isa for the entity's prototype; false after teardown. */
NTL_API bool ntl_context_isa(const ntl_context *context, ntl_entity entity, ntl_id base);

/* Spawns a copy of an entity that is not torn down, with its components, attributes and live
 * descendants, and without a parent. References within the tree lead to the copies, and transient
 * fields start anew. The initializers are then applied to the root, before any handler runs. */
NTL_API ntl_entity ntl_context_clone(ntl_context *context, ntl_entity original,
                                     const ntl_initializer *initializers, size_t count);

/* The same as an action, which returns its handle at once as ntl_spawn does. Thread and failures
 * are as in <ntl/gateway.h>. Each initializer must set whole fields of its component. If the
 * original is gone by then, that is logged and the handle names nothing. */
NTL_API ntl_entity ntl_clone(ntl_gateway *gateway, ntl_entity original,
                             const ntl_initializer *initializers, size_t count);

#ifdef __cplusplus
}
#endif

#endif
