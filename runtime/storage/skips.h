/* What searches have learned about a chunk's rows. Finding that a row lacks a trait takes a look at
 * its slot, so the answer is kept in a bit, and the next search passes over 64 such rows at once.
 * The bits only save time: without memory for them, a search finds the same. */
#ifndef NTL_STORAGE_SKIPS_H
#define NTL_STORAGE_SKIPS_H

#include "storage/storage.h"

/* What a search asks of a shape. Removing a component can give it only the last two. */
typedef enum ntl_trait_kind {
    NTL_HAS_COMPONENT,
    NTL_HANDLES_ROUTE,
    NTL_HAS_ANY_FAMILY,
    NTL_LACKS_COMPONENT,
    NTL_LACKS_FAMILIES
} ntl_trait_kind;

typedef struct ntl_trait {
    ntl_trait_kind kind;
    uint64_t value;
} ntl_trait;

typedef struct ntl_skips {
    struct ntl_lacking_rows *sets; /* one for each trait, the latest used first */
    bool has_changes;
    uint64_t changed[]; /* the rows that every set has yet to forget */
} ntl_skips;

/* The first of the chunk's rows from `row` that has the trait, alive or not; or `end`. */
uint32_t ntl_skip_to(ntl_context *context, ntl_chunk *chunk, uint32_t row, uint32_t end,
                     ntl_trait trait);

/* For a row that gains a component, or that a live entity makes irregular by coming or changing.
 * What is known of a regular row is never used. */
NTL_INLINE_ALWAYS void ntl_skips_forget(const ntl_context *context, uint32_t location)
{
    ntl_skips *skips = ntl_chunk_at(context, location)->skips;
    if (skips) {
        ntl_bits_add(skips->changed, location & NTL_ROW_MASK);
        skips->has_changes = true;
    }
}

void ntl_skips_release(ntl_context *context, const ntl_chunk *chunk);

#endif
