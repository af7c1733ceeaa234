#include "pages.h"

#ifdef __linux__
#include <stdint.h>
#include <sys/mman.h>

enum {
    PAGE_SIZE = 4096,
    LARGE_PAGE_SIZE = 2 * 1024 * 1024
};

/* The advice covers whole pages around the block, since a mapping that it split could not grow. */
void prefer_large_pages(void *block, size_t size)
{
    if (size >= LARGE_PAGE_SIZE) {
        size_t before = (uintptr_t)block % PAGE_SIZE;
        madvise((char *)block - before, before + size, MADV_HUGEPAGE);
    }
}
#else
void prefer_large_pages(void *block, size_t size)
{
    (void)block;
    (void)size;
}
#endif
