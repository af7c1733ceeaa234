#include "storage/skips.h"

enum {
    /* A chunk with fewer irregular rows is quickly searched without help. */
    WORTHWHILE_ROWS = 16,
    /* Masks of families are countless, so a chunk keeps only about so many besides the rest. */
    MOST_MASKS = 64
};

typedef struct ntl_lacking_rows {
    struct ntl_lacking_rows *next;
    ntl_trait trait;
    uint64_t rows[];
} ntl_lacking_rows;

static size_t bytes_of_bits(const ntl_context *context, const ntl_chunk *chunk)
{
    return ntl_bits_words((size_t)1 << ntl_storage_of(context)->pools[chunk->pool].row_bits) *
           sizeof(uint64_t);
}

static bool has_trait(const ntl_context *context, uint32_t shape, ntl_trait trait)
{
    ntl_storage *storage = ntl_storage_of(context);
    switch (trait.kind) {
    case NTL_HAS_COMPONENT:
        return ntl_place_in(context, shape, (ntl_id)trait.value) != NTL_PLACE_ABSENT;
    case NTL_HANDLES_ROUTE:
        return ntl_shape_handles(storage->shapes.table[shape], (uint32_t)trait.value);
    case NTL_LACKS_COMPONENT:
        return ntl_place_in(context, shape, (ntl_id)trait.value) == NTL_PLACE_ABSENT;
    case NTL_LACKS_FAMILIES:
        return (storage->head.families[shape] & trait.value) == 0;
    default:
        return (storage->head.families[shape] & trait.value) != 0;
    }
}

static bool open_skips(ntl_context *context, ntl_chunk *chunk)
{
    ntl_storage *storage = ntl_storage_of(context);
    chunk->skips =
        ntl_allocate_zeroed(&storage->allocator, sizeof(ntl_skips) + bytes_of_bits(context, chunk));
    ntl_pool *pool = &storage->pools[chunk->pool];
    if (chunk->skips && !pool->has_skips) {
        pool->has_skips = true;
        ntl_shapes_forget_edges(&storage->shapes);
    }
    return chunk->skips != NULL;
}

static void forget_changed_rows(ntl_skips *skips, size_t words)
{
    for (size_t i = 0; i < words; i++) {
        for (ntl_lacking_rows *set = skips->sets; skips->changed[i] && set; set = set->next) {
            set->rows[i] &= ~skips->changed[i];
        }
        skips->changed[i] = 0;
    }
    skips->has_changes = false;
}

/* Takes the trait's set out of the list, or else gives an empty one, or NULL. */
static ntl_lacking_rows *take_set(ntl_context *context, const ntl_chunk *chunk, ntl_trait trait)
{
    ntl_storage *storage = ntl_storage_of(context);
    size_t most = 2 * (size_t)storage->schema->component_count + storage->route_count + MOST_MASKS;
    size_t passed = 0;
    for (ntl_lacking_rows **link = &chunk->skips->sets; *link; link = &(*link)->next) {
        ntl_lacking_rows *set = *link;
        bool matches = set->trait.kind == trait.kind && set->trait.value == trait.value;
        if (matches || ++passed == most) {
            *link = set->next;
            if (!matches) {
                memset(set->rows, 0, bytes_of_bits(context, chunk));
            }
            return set;
        }
    }
    return chunk->irregular_count < WORTHWHILE_ROWS
               ? NULL
               : ntl_allocate_zeroed(&storage->allocator,
                                     sizeof(ntl_lacking_rows) + bytes_of_bits(context, chunk));
}

/* The rows that are known to lack the trait, or NULL if none are kept. */
static uint64_t *lacking_rows(ntl_context *context, ntl_chunk *chunk, ntl_trait trait)
{
    if (!chunk->skips &&
        (chunk->irregular_count < WORTHWHILE_ROWS || !open_skips(context, chunk))) {
        return NULL;
    }
    ntl_skips *skips = chunk->skips;
    if (skips->has_changes) {
        forget_changed_rows(skips, bytes_of_bits(context, chunk) / sizeof(uint64_t));
    }
    ntl_lacking_rows *set = take_set(context, chunk, trait);
    if (!set) {
        return NULL;
    }
    /* A plain removal tells the skips nothing, so this pool has none from now on. */
    ntl_pool *pool = &ntl_storage_of(context)->pools[chunk->pool];
    if (trait.kind >= NTL_LACKS_COMPONENT && !pool->skips_await_removals) {
        pool->skips_await_removals = true;
        ntl_shapes_forget_edges(&ntl_storage_of(context)->shapes);
    }
    set->trait = trait;
    set->next = skips->sets;
    skips->sets = set;
    return set->rows;
}

uint32_t ntl_skip_to(ntl_context *context, ntl_chunk *chunk, uint32_t row, uint32_t end,
                     ntl_trait trait)
{
    ntl_storage *storage = ntl_storage_of(context);
    static const uint64_t nothing_known[(1 << NTL_ROW_BITS) / 64];
    uint64_t *lacking = lacking_rows(context, chunk, trait);
    const uint64_t *known = lacking ? lacking : nothing_known;
    uint64_t regular =
        has_trait(context, storage->pools[chunk->pool].shape, trait) ? UINT64_MAX : 0;
    uint64_t wanted = UINT64_MAX << row % 64;
    for (size_t i = row / 64, words = ntl_bits_words(end); i < words; i++, wanted = UINT64_MAX) {
        uint64_t irregular = chunk->irregular[i];
        for (uint64_t left = ((irregular & ~known[i]) | (~irregular & regular)) & wanted; left;
             left &= left - 1) {
            uint32_t found = (uint32_t)i * 64 + (uint32_t)__builtin_ctzll(left);
            if (found >= end) {
                return end;
            }
            uint32_t shape = storage->head.slots[chunk->slots[found]].state >> NTL_SHAPE_SHIFT;
            if (has_trait(context, shape, trait)) {
                return found;
            }
            storage->rows_looked_at++;
            if (lacking) {
                ntl_bits_add(lacking, found);
            }
        }
    }
    return end;
}

void ntl_skips_release(ntl_context *context, const ntl_chunk *chunk)
{
    ntl_storage *storage = ntl_storage_of(context);
    size_t bytes = bytes_of_bits(context, chunk);
    for (ntl_lacking_rows *set = chunk->skips ? chunk->skips->sets : NULL, *next; set; set = next) {
        next = set->next;
        ntl_release(&storage->allocator, set, sizeof *set + bytes);
    }
    ntl_release(&storage->allocator, chunk->skips, sizeof(ntl_skips) + bytes);
}
