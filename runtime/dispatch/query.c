/* Visiting the entities that some selectors choose, for `each`, host functions and views. */

#include "dispatch/budget.h"
#include "storage/indexes.h"
#include "storage/selectors.h"
#include "storage/skips.h"

#include <ntl/body_growing.h>
#include <ntl/context.h>

/* The value of `rank` before the first. */
#define BEFORE_FIRST UINT32_MAX

/* Makes it one that visits nothing. */
static void clear(ntl_query *query, ntl_context *context)
{
    query->count = 0;
    query->context = context;
    query->component_count = 0;
    query->selectors = NULL;
    query->rank = context->schema->prototype_count;
    query->row = 0;
    query->end = 0;
    query->has_single_rows = false;
}

static void add_column(ntl_query *query, ntl_id component)
{
    const ntl_context *context = query->context;
    query->components[query->component_count++] = component;
    /* The host's C would step through such a column by the size that it was built with. */
    if (context->schema->opened && ntl_component_of(context, component)->type->built_size) {
        query->has_single_rows = true;
    }
}

static void start(ntl_query *query)
{
    query->rank = BEFORE_FIRST;
    query->context->head.touched = true;
    query->visit = ntl_begin_visit(query->context);
}

ntl_status ntl_query_begin(ntl_query *query, ntl_context *context, const ntl_id *components,
                           size_t count)
{
    clear(query, context);
    if (count > NTL_MAX_QUERY_COMPONENTS || (count && !components)) {
        return ntl_refuse(context, NTL_INVALID, "a query takes up to %d components",
                          NTL_MAX_QUERY_COMPONENTS);
    }
    for (size_t i = 0; i < count; i++) {
        if (!ntl_check_id(context->schema, components[i], NTL_FIRST_COMPONENT, context->error)) {
            return NTL_INVALID;
        }
        add_column(query, components[i]);
    }
    start(query);
    return NTL_OK;
}

_Static_assert((int)NTL_MAX_SELECTORS <= (int)NTL_MAX_QUERY_COMPONENTS, "each may be a column");

void ntl_body_select(ntl_query *query, ntl_context *context, const ntl_selector *selectors,
                     size_t count)
{
    clear(query, context);
    for (size_t i = 0; i < count; i++) {
        if (selectors[i].id - NTL_FIRST_COMPONENT < NTL_FIRST_COMPONENT && !selectors[i].without) {
            add_column(query, selectors[i].id);
        } else {
            query->selectors = selectors;
            query->selector_count = count;
        }
    }
    start(query);
}

ntl_status ntl_query_select(ntl_query *query, ntl_context *context, const ntl_selector *selectors,
                            size_t count)
{
    if (!ntl_check_selectors(context->schema, selectors, count, context->error)) {
        clear(query, context);
        return NTL_INVALID;
    }
    ntl_body_select(query, context, selectors, count);
    return NTL_OK;
}

/* The rank of the first pool from `rank` on that may hold all of the components. */
static uint32_t next_candidate(const ntl_query *query, uint32_t rank)
{
    const ntl_context *context = query->context;
    if (query->selectors) {
        return ntl_next_selected_pool(context, rank, query->selectors, query->selector_count);
    }
    uint32_t end = context->schema->prototype_count;
    for (uint32_t agreed = 0, i = 0; agreed < query->component_count && rank < end;
         i = (i + 1) % query->component_count) {
        uint32_t next = ntl_bits_next(ntl_pools_holding(context, query->components[i]), rank, end);
        agreed = next == rank ? agreed + 1 : 1;
        rank = next;
    }
    return rank;
}

/* One of the components that the shape lacks, or zero. */
NTL_INLINE_ALWAYS ntl_id first_lacking(const ntl_query *query, uint32_t shape)
{
    const uint32_t *places = query->context->storage.head.place_tables[shape];
    for (uint32_t i = 0; i < query->component_count; i++) {
        uint32_t place = places[query->components[i] - NTL_FIRST_COMPONENT];
        if (NTL_UNLIKELY(!place || place == NTL_PLACE_UNLISTED) &&
            !ntl_place_in(query->context, shape, query->components[i])) {
            return query->components[i];
        }
    }
    return 0;
}

/* One of the selectors that the shape does not meet, or NULL. Its pool has met the prototypes. */
NTL_INLINE_NEVER const ntl_selector *first_unmet(const ntl_query *query, uint32_t shape)
{
    for (size_t i = 0; i < query->selector_count; i++) {
        const ntl_selector *selector = &query->selectors[i];
        if (selector->id < NTL_FIRST_MESSAGE && !ntl_shape_meets(query->context, shape, selector)) {
            return selector;
        }
    }
    return NULL;
}

NTL_INLINE_ALWAYS bool matches(const ntl_query *query, uint32_t shape)
{
    return query->selectors ? !first_unmet(query, shape) : !first_lacking(query, shape);
}

/* For a shape that does not match. */
static ntl_trait missing_trait(const ntl_query *query, uint32_t shape)
{
    if (!query->selectors) {
        return (ntl_trait){NTL_HAS_COMPONENT, first_lacking(query, shape)};
    }
    const ntl_selector *unmet = first_unmet(query, shape);
    if (unmet->id) {
        return (ntl_trait){unmet->without ? NTL_LACKS_COMPONENT : NTL_HAS_COMPONENT, unmet->id};
    }
    return (ntl_trait){unmet->without ? NTL_LACKS_FAMILIES : NTL_HAS_ANY_FAMILY, unmet->families};
}

/* Moves past the chunk's `row`. If its shape is to blame, which is otherwise zero, it also moves
 * past those after it that fail in the same way. */
NTL_INLINE_NEVER void pass_over(ntl_query *query, ntl_chunk *chunk, uint32_t row, uint32_t shape)
{
    ntl_context *context = query->context;
    uint32_t next = row + 1;
    if (shape) {
        uint32_t rows = UINT32_C(1) << context->storage.pools[query->pool].row_bits;
        uint32_t end = query->end - chunk->first_row;
        next =
            ntl_skip_to(context, chunk, next, end < rows ? end : rows, missing_trait(query, shape));
    }
    ntl_charge_passing(context, next - row);
    query->row += next - row;
}

static bool enter_next_pool(ntl_query *query)
{
    const ntl_context *context = query->context;
    uint32_t pool_count = context->schema->prototype_count;
    while (query->rank != pool_count) {
        query->rank = next_candidate(query, query->rank + 1);
        if (query->rank == pool_count) {
            break;
        }
        query->pool = ntl_prototype_at_rank(context->schema, query->rank);
        const ntl_pool *pool = &context->storage.pools[query->pool];
        query->row = 0;
        query->end = ntl_pool_end(context, pool, query->visit);
        if (query->end) {
            query->regular_rows_match = matches(query, pool->shape);
            return true;
        }
    }
    query->count = 0;
    query->row = 0;
    query->end = 0;
    return false;
}

/* Moves to the next run of up to `longest` rows, and returns its first entity. */
NTL_INLINE_ALWAYS ntl_entity advance(ntl_query *query, uint32_t longest)
{
    ntl_context *context = query->context;
    while (query->row < query->end || enter_next_pool(query)) {
        const ntl_pool *pool = &context->storage.pools[query->pool];
        uint32_t location = ntl_pool_location(pool, query->row);
        ntl_chunk *chunk = ntl_chunk_at(context, location);
        uint32_t row = location & NTL_ROW_MASK;
        uint32_t count = 1;
        if (ntl_bits_has(chunk->irregular, row)) {
            uint32_t state = context->storage.head.slots[chunk->slots[row]].state;
            bool is_match = matches(query, state >> NTL_SHAPE_SHIFT);
            if (!is_match || !(state & NTL_SLOT_ALIVE)) {
                pass_over(query, chunk, row, is_match ? 0 : state >> NTL_SHAPE_SHIFT);
                continue;
            }
        } else if (longest > 1 || !query->regular_rows_match) {
            uint32_t rows = UINT32_C(1) << pool->row_bits;
            uint32_t end = query->end - chunk->first_row;
            count = ntl_bits_next(chunk->irregular, row, end < rows ? end : rows) - row;
            if (!query->regular_rows_match) {
                ntl_charge_passing(context, count);
                query->row = pool->irregular_chunks ? query->row + count : query->end;
                continue;
            }
        }
        query->row += count;
        query->count = count;
        query->run_slots = &chunk->slots[row];
        return ntl_handle_of(context, chunk->slots[row]);
    }
    return 0;
}

static ntl_entity find_columns(ntl_query *query, ntl_entity entity)
{
    for (uint32_t i = 0; entity && i < query->component_count; i++) {
        ntl_id id = query->components[i];
        const ntl_type *type = ntl_component_of(query->context, id)->type;
        unsigned char *column = ntl_held_get(query->context, entity, id, type->size);
        for (size_t row = 0; NTL_UNLIKELY(type->grows) && row < query->count; row++) {
            ntl_body_show_to_c(query->context, type, column + row * type->size);
        }
        query->columns[i] = column;
    }
    return entity;
}

ntl_entity ntl_body_each(ntl_query *query)
{
    return advance(query, 1);
}

NTL_INLINE_NEVER void lend_columns(const ntl_query *query)
{
    for (uint32_t i = 0; i < query->component_count; i++) {
        ntl_lend(query->context, query->components[i], query->run_slots, query->count);
    }
}

ntl_entity ntl_query_next(ntl_query *query)
{
    ntl_entity entity = find_columns(query, advance(query, 1));
    if (NTL_UNLIKELY(query->context->storage.indexes) && entity) {
        lend_columns(query);
    }
    return entity;
}

bool ntl_query_read_run(ntl_query *query)
{
    return find_columns(query, advance(query, UINT32_MAX)) != 0;
}

bool ntl_query_next_run(ntl_query *query)
{
    if (NTL_UNLIKELY(query->has_single_rows)) {
        return ntl_query_next(query) != 0;
    }
    bool has_run = ntl_query_read_run(query);
    if (NTL_UNLIKELY(query->context->storage.indexes) && has_run) {
        lend_columns(query);
    }
    return has_run;
}

ntl_entity ntl_query_entity(const ntl_query *query, size_t row)
{
    return row < query->count ? ntl_handle_of(query->context, query->run_slots[row]) : 0;
}
