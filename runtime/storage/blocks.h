/* The memory of values that grow. A freed block is kept for the next of its size, so a warm world
 * asks its allocator for nothing. A context and those beside it share one of these. */
#ifndef NTL_STORAGE_BLOCKS_H
#define NTL_STORAGE_BLOCKS_H

#include "base/memory.h"

enum {
    /* Two to each power of two. */
    NTL_BLOCK_CLASSES = 128
};

typedef struct ntl_blocks {
    ntl_allocator allocator;
    size_t limit;
    size_t used_bytes;
    size_t spare_bytes;    /* of the large blocks that are free */
    uint64_t taken_bytes;  /* ever, for which a handler pays in steps */
    uint64_t dropped_keys; /* ever, since their entities were gone */
    bool was_at_limit;     /* why the latest request failed */
    ntl_status refusal;    /* why the latest change of a value did */
    ntl_slab classes[NTL_BLOCK_CLASSES];
    /* By slot, the first of the entries that have that entity as their key: see maps.h. */
    ntl_pages keys;
} ntl_blocks;

/* The size of the block that a request gets. Any size between the two names the same block. */
uint64_t ntl_block_size(uint64_t bytes);

/* Aligned to eight bytes, and uninitialized. NULL past the limit, or if memory runs out. */
void *ntl_take_block(ntl_blocks *blocks, uint64_t bytes);
void ntl_give_block(ntl_blocks *blocks, void *block, size_t bytes);

/* NULL if memory runs out. */
ntl_blocks *ntl_blocks_open(ntl_allocator allocator, size_t limit);

/* Once every block is given back. NULL is ignored. */
void ntl_blocks_close(ntl_blocks *blocks);

#endif
