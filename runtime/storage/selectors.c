#include "storage/selectors.h"

#include "storage/prototypes.h"
#include "value/check.h"

bool ntl_check_selectors(const ntl_schema *schema, const ntl_selector *selectors, size_t count,
                         char *error)
{
    if (count > NTL_MAX_SELECTORS) {
        return ntl_fail_check(error, "a search takes at most %d selectors", NTL_MAX_SELECTORS);
    }
    if (count && !selectors) {
        return ntl_fail_check(error, "the selectors are NULL");
    }
    for (size_t i = 0; i < count; i++) {
        ntl_id id = selectors[i].id;
        if (id && selectors[i].families) {
            return ntl_fail_check(error, "selector %zu has both an id and families", i);
        }
        if (id && id - NTL_FIRST_COMPONENT >= schema->component_count &&
            id - NTL_FIRST_PROTOTYPE >= schema->prototype_count) {
            return ntl_fail_check(error, "selector %zu names no component or prototype", i);
        }
    }
    return true;
}

static uint32_t next_pool_of_families(const ntl_context *context, uint32_t rank,
                                      ntl_families families)
{
    uint32_t first = ntl_storage_of(context)->schema->prototype_count;
    for (; families; families &= families - 1) {
        const uint64_t *pools = ntl_pools_in_family(context, (uint32_t)__builtin_ctzll(families));
        first = ntl_bits_next(pools, rank, first);
    }
    return first;
}

/* Any pool may have an entity that lacks a component or a family. */
static uint32_t next_pool_for(const ntl_context *context, uint32_t rank,
                              const ntl_selector *selector)
{
    const ntl_schema *schema = ntl_storage_of(context)->schema;
    ntl_id id = selector->id;
    if (id >= NTL_FIRST_PROTOTYPE) {
        rank = selector->without ? rank : ntl_next_descendant(context, id, rank);
        while (rank < schema->prototype_count &&
               ntl_isa(schema, ntl_id_at_rank(schema, NTL_FIRST_PROTOTYPE, rank), id) ==
                   selector->without) {
            rank++;
        }
        return rank;
    }
    return selector->without ? rank
           : id ? ntl_bits_next(ntl_pools_holding(context, id), rank, schema->prototype_count)
                : next_pool_of_families(context, rank, selector->families);
}

uint32_t ntl_next_selected_pool(const ntl_context *context, uint32_t rank,
                                const ntl_selector *selectors, size_t count)
{
    uint32_t end = ntl_storage_of(context)->schema->prototype_count;
    for (size_t agreed = 0, i = 0; agreed < count && rank < end; i = (i + 1) % count) {
        uint32_t next = next_pool_for(context, rank, &selectors[i]);
        agreed = next == rank ? agreed + 1 : 1;
        rank = next;
    }
    return rank;
}
