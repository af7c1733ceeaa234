/* Where entities live: a pool for each prototype, cut into chunks with a column for each component.
 * Rows are dense. They are added at any time but leave only in teardown, between deliveries, so a
 * pointer into a chunk holds for as long as a handler runs. */
#ifndef NTL_STORAGE_POOLS_H
#define NTL_STORAGE_POOLS_H

#include <ntl/body.h>

typedef struct ntl_chunk {
    void *block;             /* the allocation that this is aligned in */
    struct ntl_skips *skips; /* NULL until a search has passed over many of its rows */
    uint32_t pool;
    uint32_t first_row; /* in the pool */
    /* The rows whose entity is destroyed or no longer has its prototype's shape. Loops run over
     * the others without looking at their slots. */
    uint64_t irregular_count;
    uint64_t irregular[(1 << NTL_ROW_BITS) / 64];
    uint32_t slots[]; /* each row's slot; the columns follow */
} ntl_chunk;

enum {
    NTL_SMALL_COLUMN_BYTES = 16
};

typedef struct ntl_column {
    uint32_t place;
    uint32_t size;
    const void *initial;
    /* The same if it is small. A new row is its pool's last, so all of this can be written there,
     * and over the unused rows beyond, without a look at the size. */
    unsigned char padded[NTL_SMALL_COLUMN_BYTES];
} ntl_column;

typedef struct ntl_pool {
    uint32_t count;
    uint32_t capacity;
    uint32_t row_bits; /* a chunk has 1 << row_bits rows */
    uint32_t shape;    /* the prototype's own; zero until the first spawn */
    uint32_t column_count;
    uint32_t irregular_chunks; /* how many have an irregular row */
    bool rows_need_finishing;  /* see ntl_row_finish */
    bool is_indexed;           /* some shape of it has had a component with an indexed field */
    bool has_links;            /* some row has been NTL_SLOT_ROUTED or NTL_SLOT_HOLDER */
    bool grows;                /* some column does */
    bool has_skips;            /* in some chunk */
    bool skips_await_removals; /* some are for a trait that a removal can give */
    ntl_families families;     /* all that any of its shapes has had */

    ntl_column *columns; /* as the prototype's parts */
    uint32_t *chunks;    /* numbers in the context's table */
    size_t chunk_capacity;
    size_t chunk_bytes;
    /* The latest visit for which this pool's end is marked, and that mark. */
    uint64_t marked_visit;
    size_t latest_mark;
} ntl_pool;

/* Where a pool ended when it first grew after some visit began. With these, beginning a visit
 * costs nothing however many pools there are, and needs no end. */
typedef struct ntl_mark {
    uint64_t visit;
    size_t earlier; /* of the same pool, counted from one */
    uint32_t pool;
    uint32_t count;
} ntl_mark;

/* Gives the pool room for one more row, and marks its end for the visits under way. */
ntl_status ntl_pool_prepare(ntl_context *context, uint32_t number);

/* Removes an irregular row, filling the hole with the pool's last. */
void ntl_pool_remove(ntl_context *context, uint32_t location);

/* How many of the pool's rows existed when the visit began. */
uint32_t ntl_pool_end(const ntl_context *context, const ntl_pool *pool, uint64_t visit);

/* A number that orders entities as a broadcast visits them; UINT64_MAX after teardown. */
uint64_t ntl_visit_rank(const ntl_context *context, ntl_entity entity);

/* Forgets all visits. Only between deliveries. */
void ntl_pools_forget_visits(ntl_context *context);

void ntl_pools_release(ntl_context *context);

static inline uint32_t ntl_pool_location(const ntl_pool *pool, uint32_t row)
{
    return pool->chunks[row >> pool->row_bits] << NTL_ROW_BITS |
           (row & ((UINT32_C(1) << pool->row_bits) - 1));
}

/* How many of the rows from `row` to `end` lie together in its chunk. */
static inline uint32_t ntl_pool_span(const ntl_pool *pool, uint32_t row, uint32_t end)
{
    uint32_t next_chunk = ((row >> pool->row_bits) + 1) << pool->row_bits;
    return (end < next_chunk ? end : next_chunk) - row;
}

#endif
