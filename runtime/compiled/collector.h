/* The heap of compiled code: pages of equal objects, and a collector that moves nothing.
 *
 * It takes any word that points into an object for a reference to it. So compiled code keeps no
 * record of its variables, and may point into the middle of a string or a struct. */
#ifndef NTL_COMPILED_COLLECTOR_H
#define NTL_COMPILED_COLLECTOR_H

#include "dispatch/context.h"

#include <ntl/body_text.h>
#include <ntl/compiled_values.h>
#include <setjmp.h>

enum {
    NTL_PAGE_BYTES = 16 * 1024,
    NTL_SEGMENT_PAGES = 16,
    NTL_MOST_PAGED_BYTES = 4096,
    /* References have the last class of pages to themselves. */
    NTL_REFERENCE_CLASS = NTL_HEAP_CLASSES - 1,
    NTL_KEPT_PATTERNS = 64,
    NTL_OPEN_TEXTS = 4
};

typedef struct ntl_page {
    unsigned char *start;
    struct ntl_page *next; /* among the free pages, or those of its size with room */
    uint32_t size;         /* of its objects; zero if it is free */
    uint32_t inverse;      /* 2^32 / size, rounded up */
    uint32_t count;        /* of its objects */
    uint32_t marked;
    uint32_t position; /* how far allocation has got since the last collection */
    uint8_t size_class;
    bool has_pointers;
    uint64_t marks[NTL_PAGE_BYTES / 16 / 64];
} ntl_page;

enum {
    NTL_SEGMENT_HEADER_BYTES = NTL_SEGMENT_PAGES * sizeof(ntl_page)
};

/* A block from the world's allocator: a segment of pages, or one large object. */
typedef struct ntl_region {
    unsigned char *start;
    size_t size;
    ntl_page *pages; /* NULL for a large object. They come before `start` in the same block. */
    bool has_pointers;
    bool is_marked;
} ntl_region;

/* Memory that is yet to be searched for pointers. */
typedef struct ntl_extent {
    const unsigned char *start;
    size_t size;
} ntl_extent;

/* An object that is an owned value: see owners.h. */
typedef struct ntl_owner {
    void *value;
    const ntl_type *type;
} ntl_owner;

typedef struct ntl_owned_block {
    uintptr_t start;
    size_t size;
    const void *owner;
} ntl_owned_block;

/* A constant map has only its entries, so its hash index is kept here. */
typedef struct ntl_constant_index {
    const void *entries; /* NULL in a free one */
    uint32_t *words;     /* each zero, or a position from one */
    uint32_t mask;
    uint32_t count;
} ntl_constant_index;

/* What the collector keeps, besides the stack. */
typedef struct ntl_heap_roots {
    ntl_value error;
    const ntl_string *cached_string; /* of which the VM has a copy */
    struct ntl_deferred *deferred;
    const void **restored;           /* see compiled/kept.c */
    const ntl_object *error_handler; /* of the innermost pcall or xpcall, or NULL */
    struct ntl_kept_pattern *patterns[NTL_KEPT_PATTERNS];
    /* The ends of long strings that have room behind them, so that `s = s .. x` need not copy. */
    struct ntl_open_text {
        char *end;
        size_t room;
    } open_texts[NTL_OPEN_TEXTS];
} ntl_heap_roots;

typedef struct ntl_heap {
    ntl_heap_head head;
    const ntl_program *program;          /* of the innermost handler that uses the heap */
    const struct ntl_delivery *delivery; /* in which that runs */
    jmp_buf *escape;
    const unsigned char *stack_base; /* NULL while no handler uses the heap */
    bool is_pinned;                  /* nothing may be collected just now */
    bool is_resuming;                /* a deferred call, which must not be deferred again */
    uint32_t next_open_text;
    ntl_heap_roots roots;
    ntl_unwinding caught; /* the latest error that was caught */

    ntl_page *partial_pages[2][NTL_HEAP_CLASSES];
    ntl_page *free_pages;
    ntl_region *regions; /* sorted by address during a collection */
    size_t region_count;
    size_t region_capacity;
    size_t bytes;      /* of all regions */
    size_t handed_out; /* since the last collection */
    size_t allowance;  /* for that, before the next */

    ntl_extent *unsearched;
    size_t unsearched_capacity;

    struct ntl_local_owner *locals; /* the latest first */
    ntl_owner *owners;
    size_t owner_count;
    size_t owner_capacity;
    uint64_t taken_before;   /* the world's `taken_bytes` when no owner was garbage */
    ntl_owned_block *blocks; /* of the owners, during a collection */
    size_t block_count;
    size_t block_capacity;

    ntl_constant_index *indexes; /* a hash table */
    size_t index_count;
    size_t index_capacity;
} ntl_heap;

static inline ntl_heap *ntl_heap_of(const ntl_context *context)
{
    return (ntl_heap *)context->head.heap;
}

/* Whether the running handler's layouts are known. One without a heap may be nested in one of
 * another part, whose layouts have other numbers. */
static inline bool ntl_knows_layouts(const ntl_context *context)
{
    const ntl_heap *heap = ntl_heap_of(context);
    return heap && heap->program && heap->delivery == context->head.delivery;
}

/* False if it lacked the memory to look at everything, and so freed nothing. */
bool ntl_collect(ntl_context *context);

/* Frees the segments without objects, for as long as the heap is larger than `bytes`. */
void ntl_heap_trim(ntl_context *context, size_t bytes);

void ntl_region_release(ntl_context *context, const ntl_region *region);

#endif
