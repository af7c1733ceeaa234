/* Testing entities against selectors. The answer is the same for all entities of one shape. */
#ifndef NTL_STORAGE_SELECTORS_H
#define NTL_STORAGE_SELECTORS_H

#include "storage/storage.h"

/* For selectors that come from C. Writes why not to `error`. */
bool ntl_check_selectors(const ntl_schema *schema, const ntl_selector *selectors, size_t count,
                         char *error);

static inline bool ntl_shape_meets(const ntl_context *context, uint32_t shape,
                                   const ntl_selector *selector)
{
    const ntl_storage *storage = ntl_storage_of(context);
    ntl_id id = selector->id;
    bool holds;
    if (!id) {
        holds = (storage->head.families[shape] & selector->families) != 0;
    } else if (id < NTL_FIRST_MESSAGE) {
        holds = ntl_place_in(context, shape, id) != NTL_PLACE_ABSENT;
    } else {
        holds =
            ntl_isa(storage->schema, NTL_FIRST_PROTOTYPE + storage->shapes.table[shape]->pool, id);
    }
    return holds != selector->without;
}

static inline bool ntl_shape_is_selected(const ntl_context *context, uint32_t shape,
                                         const ntl_selector *selectors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!ntl_shape_meets(context, shape, &selectors[i])) {
            return false;
        }
    }
    return true;
}

/* For an entity that is not torn down, alive or not. */
static inline bool ntl_held_is_selected(const ntl_context *context, ntl_entity entity,
                                        const ntl_selector *selectors, size_t count)
{
    return ntl_shape_is_selected(context, ntl_held_slot(context, entity)->state >> NTL_SHAPE_SHIFT,
                                 selectors, count);
}

static inline bool ntl_same_selector(const ntl_selector *a, const ntl_selector *b)
{
    return a->id == b->id && a->without == b->without && a->families == b->families;
}

/* The rank of the first pool from `rank` on that may hold an entity which the selectors choose, or
 * the number of pools. Its prototype meets those of them that name one. */
uint32_t ntl_next_selected_pool(const ntl_context *context, uint32_t rank,
                                const ntl_selector *selectors, size_t count);

#endif
