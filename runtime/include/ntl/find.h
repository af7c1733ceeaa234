/* Finding entities by what a field of theirs holds: a link to another entity, or a position.
 *
 * Thread, ownership and failures are as in <ntl/context.h>. An answer reflects every write so far,
 * and has only live entities. A field has an index if the game's Lua names it, as in
 * `Transform.Position`. For any other field, a search reads every entity that has the component. */
#ifndef NTL_FIND_H
#define NTL_FIND_H

#include <ntl/prototypes.h>
#include <ntl/vector.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What to search. Zero is the default of each member but the first. */
typedef struct ntl_search {
    ntl_id component;
    uint32_t offset; /* of the field in it: offsetof(Game_Transform, Position) */
    const ntl_selector *selectors;
    size_t selector_count;
    /* For ntl_context_within and ntl_context_nearest. For a vec2 field, z is not read. */
    ntl_vec3 center;
    /* If not zero, this entity's position is the center, and it is left out of the answer. NTL_GONE
     * or NTL_MISSING if it has none. */
    ntl_entity around;
    uint64_t reserved[2];
} ntl_search;

/* These three write the first `capacity` entities of the answer in visiting order, and set `count`
 * to the number of all. `entities` may be NULL if `capacity` is zero. */

/* Those whose field holds `target`: as its value, an item or a map's key. */
NTL_API ntl_status ntl_context_referrers(ntl_context *context, const ntl_search *search,
                                         ntl_entity target, ntl_entity *entities, size_t capacity,
                                         size_t *count);

/* Those whose vec2 or vec3 is at most `radius` from the center. */
NTL_API ntl_status ntl_context_within(ntl_context *context, const ntl_search *search, double radius,
                                      ntl_entity *entities, size_t capacity, size_t *count);

/* Those whose vec2 or vec3 lies between two corners, edges included. */
NTL_API ntl_status ntl_context_within_box(ntl_context *context, const ntl_search *search,
                                          ntl_vec3 low, ntl_vec3 high, ntl_entity *entities,
                                          size_t capacity, size_t *count);

typedef struct ntl_neighbor {
    ntl_entity entity;
    float distance;
} ntl_neighbor;

/* It may do all that its caller may. */
typedef bool ntl_neighbor_filter(ntl_context *context, ntl_neighbor neighbor, void *user);

/* The nearest that is at most `radius` away, which may be INFINITY. Ties go by visiting order.
 * `accept`, if not NULL, is asked about each in that order until it returns true. If there is none,
 * the status is NTL_OK and the entity zero. */
NTL_API ntl_status ntl_context_nearest(ntl_context *context, const ntl_search *search,
                                       double radius, ntl_neighbor_filter *accept, void *user,
                                       ntl_neighbor *nearest);

#ifdef __cplusplus
}
#endif

#endif
