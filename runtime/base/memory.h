/* The world's allocator, and the three containers that the runtime builds on it. */
#ifndef NTL_BASE_MEMORY_H
#define NTL_BASE_MEMORY_H

#include <ntl/body.h>

#include <string.h>

enum {
    NTL_CACHE_LINE = 64,
    NTL_SMALL_COPY_BYTES = 32 /* the most that ntl_copy moves without a call */
};

/* The C library's allocator, unless `chosen` names another. */
ntl_allocator ntl_choose_allocator(ntl_allocator chosen);

/* Both return NULL if memory runs out. A size of zero counts as one byte. */
void *ntl_allocate(const ntl_allocator *allocator, size_t size);
void *ntl_allocate_zeroed(const ntl_allocator *allocator, size_t size);

/* `size` is what was asked for. NULL is ignored. */
void ntl_release(const ntl_allocator *allocator, void *block, size_t size);

/* Gives an array room for `needed` items; `items` is the address of its pointer. Returns false, and
 * leaves it as it was, if memory runs out. */
bool ntl_grow(const ntl_allocator *allocator, void *items, size_t *capacity, size_t needed,
              size_t item_size);

#define NTL_RESERVE(allocator, items, capacity, needed) \
    ((needed) <= (capacity) || ntl_grow(allocator, &(items), &(capacity), needed, sizeof *(items)))

/* The same, and the new room is zeroed. */
bool ntl_grow_zeroed(const ntl_allocator *allocator, void *items, size_t *capacity, size_t needed,
                     size_t item_size);

#define NTL_RESERVE_ZEROED(allocator, items, capacity, needed) \
    ((needed) <= (capacity) ||                                 \
     ntl_grow_zeroed(allocator, &(items), &(capacity), needed, sizeof *(items)))

#define NTL_RELEASE_ARRAY(allocator, items, capacity) \
    ntl_release(allocator, items, (capacity) * sizeof *(items))

/* Room that is used again and again, aligned for any type. All zero is an empty one. */
typedef struct ntl_scratch {
    unsigned char *bytes;
    size_t capacity;
} ntl_scratch;

static inline bool ntl_scratch_reserve(ntl_scratch *scratch, const ntl_allocator *allocator,
                                       size_t size)
{
    return NTL_RESERVE(allocator, scratch->bytes, scratch->capacity, size ? size : 1);
}

static inline void ntl_scratch_release(ntl_scratch *scratch, const ntl_allocator *allocator)
{
    NTL_RELEASE_ARRAY(allocator, scratch->bytes, scratch->capacity);
}

static inline bool ntl_is_zeroed(const void *block, size_t size)
{
    const unsigned char *bytes = block;
    return !size || (!*bytes && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static inline size_t ntl_round_up(size_t size, size_t power_of_two)
{
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

/* Copies the first and the last `part` bytes, which between them are all. */
NTL_INLINE_ALWAYS void ntl_copy_ends(unsigned char *to, const unsigned char *from, size_t size,
                                     size_t part)
{
    unsigned char first[16];
    unsigned char last[16];
    memcpy(first, from, part);
    memcpy(last, from + size - part, part);
    memcpy(to, first, part);
    memcpy(to + size - part, last, part);
}

/* memmove, without the call for the sizes that most components and messages have. */
NTL_INLINE_ALWAYS void ntl_copy(void *target, const void *source, size_t size)
{
    if (size - 4 <= 4) {
        ntl_copy_ends(target, source, size, 4);
    } else if (size - 8 <= 8) {
        ntl_copy_ends(target, source, size, 8);
    } else if (size - 16 <= 16) {
        ntl_copy_ends(target, source, size, 16);
    } else if (size == 1) {
        *(unsigned char *)target = *(const unsigned char *)source;
    } else if (size > NTL_SMALL_COPY_BYTES) {
        memmove(target, source, size);
    } else if (size) {
        ntl_copy_ends(target, source, size, 2);
    }
}

/* Records of one size that never move, aligned to eight bytes. All zero is an empty slab. */
typedef struct ntl_slab {
    void *free;
    struct ntl_slab_block *blocks;
} ntl_slab;

bool ntl_slab_refill(ntl_slab *slab, const ntl_allocator *allocator, size_t size);
void ntl_slab_release(ntl_slab *slab, const ntl_allocator *allocator);

/* The adjacent records among which the address lies, and their size in all; or NULL. Looks at every
 * block. */
const unsigned char *ntl_slab_block_around(const ntl_slab *slab, const void *address,
                                           size_t *bytes);

static inline bool ntl_slab_holds(const ntl_slab *slab, const void *address)
{
    size_t bytes;
    return ntl_slab_block_around(slab, address, &bytes) != NULL;
}

/* An uninitialized record, or NULL. `size` is the same in every call. */
static inline void *ntl_slab_take(ntl_slab *slab, const ntl_allocator *allocator, size_t size)
{
    if (!slab->free && !ntl_slab_refill(slab, allocator, size)) {
        return NULL;
    }
    void **record = slab->free;
    slab->free = *record;
    return record;
}

/* Overwrites only the record's first pointer. */
static inline void ntl_slab_give(ntl_slab *slab, void *record)
{
    *(void **)record = slab->free;
    slab->free = record;
}

/* The rest of ntl_pages. The first only makes a place for the page's address. */
bool ntl_pages_reach(ntl_pages *pages, const ntl_allocator *allocator, size_t page);
bool ntl_pages_add(ntl_pages *pages, const ntl_allocator *allocator, size_t page, size_t size);

static inline bool ntl_pages_has(const ntl_pages *pages, uint32_t index)
{
    return index / NTL_PAGE_RECORDS < pages->capacity && pages->pages[index / NTL_PAGE_RECORDS];
}

/* The record, with its page made if need be; NULL if memory runs out. */
static inline void *ntl_pages_make(ntl_pages *pages, const ntl_allocator *allocator, uint32_t index,
                                   size_t size)
{
    return ntl_pages_has(pages, index) ||
                   ntl_pages_add(pages, allocator, index / NTL_PAGE_RECORDS, size)
               ? ntl_pages_at(pages, index, size)
               : NULL;
}
void ntl_pages_release(ntl_pages *pages, const ntl_allocator *allocator, size_t size);

#endif
