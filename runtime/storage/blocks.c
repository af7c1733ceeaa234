#include "storage/blocks.h"

#include "base/sanitizer.h"

#include <assert.h>

enum {
    SMALLEST_BYTES = 16,
    /* Larger blocks come from the allocator one by one, and so can go back to it. */
    LARGEST_SLAB_BYTES = 4096
};

static unsigned class_of(uint64_t bytes)
{
    uint64_t last = bytes > SMALLEST_BYTES ? bytes - 1 : SMALLEST_BYTES - 1;
    unsigned top = 63 - (unsigned)__builtin_clzll(last);
    return 2 * top + (unsigned)(last >> (top - 1) & 1);
}

static uint64_t size_of(unsigned size_class)
{
    return (uint64_t)(3 + size_class % 2) << size_class / 2 >> 1;
}

uint64_t ntl_block_size(uint64_t bytes)
{
    return size_of(class_of(bytes));
}

static void release_spares(ntl_blocks *blocks)
{
    for (unsigned i = class_of(LARGEST_SLAB_BYTES) + 1; blocks->spare_bytes; i++) {
        for (void **block; (block = blocks->classes[i].free);) {
            size_t size = (size_t)size_of(i);
            NTL_UNPOISON(block, size);
            blocks->classes[i].free = *block;
            blocks->spare_bytes -= size;
            ntl_release(&blocks->allocator, block, size);
        }
    }
}

NTL_INLINE_NEVER bool refill(ntl_blocks *blocks, ntl_slab *slab, size_t size)
{
    if (size <= LARGEST_SLAB_BYTES) {
        return ntl_slab_refill(slab, &blocks->allocator, size);
    }
    if (blocks->spare_bytes > blocks->limit - blocks->used_bytes - size) {
        release_spares(blocks);
    }
    void *block = ntl_allocate(&blocks->allocator, size);
    if (block) {
        ntl_slab_give(slab, block);
        blocks->spare_bytes += size;
    }
    return block != NULL;
}

void *ntl_take_block(ntl_blocks *blocks, uint64_t bytes)
{
    unsigned size_class = class_of(bytes);
    blocks->was_at_limit = blocks->used_bytes + size_of(size_class) > blocks->limit;
    size_t size = (size_t)size_of(size_class);
    ntl_slab *slab = &blocks->classes[size_class];
    if (blocks->was_at_limit || (!slab->free && !refill(blocks, slab, size))) {
        return NULL;
    }
    void **block = slab->free;
    NTL_UNPOISON(block, size);
    slab->free = *block;
    blocks->used_bytes += size;
    blocks->taken_bytes += size;
    blocks->spare_bytes -= size > LARGEST_SLAB_BYTES ? size : 0;
    return block;
}

void ntl_give_block(ntl_blocks *blocks, void *block, size_t bytes)
{
    unsigned size_class = class_of(bytes);
    size_t size = (size_t)size_of(size_class);
    assert(size <= blocks->used_bytes);
    ntl_slab_give(&blocks->classes[size_class], block);
    NTL_POISON((void **)block + 1, size - sizeof(void *));
    blocks->used_bytes -= size;
    blocks->spare_bytes += size > LARGEST_SLAB_BYTES ? size : 0;
}

ntl_blocks *ntl_blocks_open(ntl_allocator allocator, size_t limit)
{
    ntl_blocks *blocks = ntl_allocate(&allocator, sizeof *blocks);
    if (blocks) {
        *blocks = (ntl_blocks){.allocator = allocator, .limit = limit};
    }
    return blocks;
}

void ntl_blocks_close(ntl_blocks *blocks)
{
    if (!blocks) {
        return;
    }
    assert(!blocks->used_bytes);
    ntl_allocator allocator = blocks->allocator;
    release_spares(blocks);
    for (unsigned i = 0; i <= class_of(LARGEST_SLAB_BYTES); i++) {
#if NTL_HAS_POISON
        for (void **block = blocks->classes[i].free; block; block = *block) {
            NTL_UNPOISON(block, (size_t)size_of(i));
        }
#endif
        ntl_slab_release(&blocks->classes[i], &allocator);
    }
    ntl_pages_release(&blocks->keys, &allocator, sizeof(void *));
    ntl_release(&allocator, blocks, sizeof *blocks);
}
