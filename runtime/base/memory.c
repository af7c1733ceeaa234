#include "base/memory.h"

#include <stdlib.h>

/* A slab's blocks double up to this, so that a rare component costs little and a common one makes
 * few calls. */
enum {
    FIRST_SLAB_BYTES = 1024,
    LARGEST_SLAB_BYTES = 256 * 1024
};

typedef struct ntl_slab_block {
    struct ntl_slab_block *next;
    size_t bytes;
    uint64_t records[];
} ntl_slab_block;

static void *reallocate_with_c(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

ntl_allocator ntl_choose_allocator(ntl_allocator chosen)
{
    return chosen.reallocate ? chosen : (ntl_allocator){.reallocate = reallocate_with_c};
}

void *ntl_allocate(const ntl_allocator *allocator, size_t size)
{
    return allocator->reallocate(allocator->user, NULL, 0, size ? size : 1);
}

void *ntl_allocate_zeroed(const ntl_allocator *allocator, size_t size)
{
    void *block = ntl_allocate(allocator, size);
    return block ? memset(block, 0, size) : NULL;
}

void ntl_release(const ntl_allocator *allocator, void *block, size_t size)
{
    if (block) {
        allocator->reallocate(allocator->user, block, size ? size : 1, 0);
    }
}

bool ntl_grow(const ntl_allocator *allocator, void *items, size_t *capacity, size_t needed,
              size_t item_size)
{
    if (needed > SIZE_MAX / 2 / item_size) {
        return false;
    }
    size_t grown = *capacity ? *capacity : 8;
    while (grown < needed) {
        grown *= 2;
    }
    void *block;
    memcpy(&block, items, sizeof block);
    block = allocator->reallocate(allocator->user, block, *capacity * item_size, grown * item_size);
    if (!block) {
        return false;
    }
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

bool ntl_grow_zeroed(const ntl_allocator *allocator, void *items, size_t *capacity, size_t needed,
                     size_t item_size)
{
    size_t known = *capacity;
    if (!ntl_grow(allocator, items, capacity, needed, item_size)) {
        return false;
    }
    unsigned char *block;
    memcpy(&block, items, sizeof block);
    memset(block + known * item_size, 0, (*capacity - known) * item_size);
    return true;
}

bool ntl_slab_refill(ntl_slab *slab, const ntl_allocator *allocator, size_t size)
{
    size = ntl_round_up(size, sizeof(uint64_t));
    size_t wanted = slab->blocks ? 2 * slab->blocks->bytes : FIRST_SLAB_BYTES;
    size_t count = (wanted < LARGEST_SLAB_BYTES ? wanted : LARGEST_SLAB_BYTES) / size + 1;
    size_t bytes = sizeof(ntl_slab_block) + count * size;
    ntl_slab_block *block = ntl_allocate(allocator, bytes);
    if (!block) {
        return false;
    }
    block->next = slab->blocks;
    block->bytes = bytes;
    slab->blocks = block;
    while (count--) {
        ntl_slab_give(slab, (unsigned char *)block->records + count * size);
    }
    return true;
}

const unsigned char *ntl_slab_block_around(const ntl_slab *slab, const void *address, size_t *bytes)
{
    const ntl_slab_block *block = slab->blocks;
    while (block && (uintptr_t)address - (uintptr_t)block >= block->bytes) {
        block = block->next;
    }
    *bytes = block ? block->bytes - sizeof *block : 0;
    return block ? (const unsigned char *)block->records : NULL;
}

void ntl_slab_release(ntl_slab *slab, const ntl_allocator *allocator)
{
    for (ntl_slab_block *block = slab->blocks, *next; block; block = next) {
        next = block->next;
        ntl_release(allocator, block, block->bytes);
    }
}

bool ntl_pages_reach(ntl_pages *pages, const ntl_allocator *allocator, size_t page)
{
    size_t known = pages->capacity;
    if (!NTL_RESERVE(allocator, pages->pages, pages->capacity, page + 1)) {
        return false;
    }
    for (; known < pages->capacity; known++) {
        pages->pages[known] = NULL;
    }
    return true;
}

bool ntl_pages_add(ntl_pages *pages, const ntl_allocator *allocator, size_t page, size_t size)
{
    if (!ntl_pages_reach(pages, allocator, page)) {
        return false;
    }
    pages->pages[page] = ntl_allocate_zeroed(allocator, NTL_PAGE_RECORDS * size);
    return pages->pages[page] != NULL;
}

void ntl_pages_release(ntl_pages *pages, const ntl_allocator *allocator, size_t size)
{
    for (size_t i = 0; i < pages->capacity; i++) {
        ntl_release(allocator, pages->pages[i], NTL_PAGE_RECORDS * size);
    }
    NTL_RELEASE_ARRAY(allocator, pages->pages, pages->capacity);
}
