/* Finding the objects that are still in use. Pages are swept as they are allocated from. */
#include "compiled/collector.h"
#include "compiled/owners.h"

#include "base/sanitizer.h"

#include <stdlib.h>

enum {
    /* A collection follows once so many times what is in use has been handed out. */
    GROWTH = 3,
    /* A large object is searched piece by piece, which keeps the list of work short. */
    PIECE_BYTES = 2048
};

typedef struct marker {
    ntl_context *context;
    ntl_heap *heap;
    uintptr_t low;
    uintptr_t span;
    uintptr_t blocks_low; /* the same two, for the blocks of owners */
    uintptr_t blocks_span;
    ntl_region *latest;
    size_t count; /* of heap->unsearched */
    size_t live_bytes;
    bool has_failed;
} marker;

static int compare_regions(const void *first, const void *second)
{
    uintptr_t left = (uintptr_t)((const ntl_region *)first)->start;
    uintptr_t right = (uintptr_t)((const ntl_region *)second)->start;
    return (left > right) - (left < right);
}

NTL_INLINE_ALWAYS ntl_region *find_region(marker *self, uintptr_t address)
{
    if (address - (uintptr_t)self->latest->start < self->latest->size) {
        return self->latest;
    }
    ntl_region *region = self->heap->regions;
    for (size_t count = self->heap->region_count; count > 1; count -= count / 2) {
        region += (uintptr_t)region[count / 2].start <= address ? count / 2 : 0;
    }
    if (address - (uintptr_t)region->start >= region->size) {
        return NULL;
    }
    return self->latest = region;
}

NTL_INLINE_ALWAYS void add_work(marker *self, const unsigned char *start, size_t size)
{
    ntl_heap *heap = self->heap;
    if (NTL_RESERVE(&self->context->allocator, heap->unsearched, heap->unsearched_capacity,
                    self->count + 1)) {
        NTL_PREFETCH(start);
        heap->unsearched[self->count++] = (ntl_extent){start, size};
    } else {
        self->has_failed = true;
    }
}

/* False if there is no such object. */
NTL_INLINE_ALWAYS bool locate(const ntl_region *segment, uintptr_t address, ntl_page **page,
                              uint32_t *index)
{
    size_t offset = address - (uintptr_t)segment->start;
    *page = &segment->pages[offset / NTL_PAGE_BYTES];
    *index = (uint32_t)((uint64_t)(offset % NTL_PAGE_BYTES) * (*page)->inverse >> 32);
    return *index < (*page)->count;
}

/* A pointer into a block keeps the object that owns it. */
NTL_INLINE_NEVER uintptr_t owner_of(const ntl_heap *heap, uintptr_t address)
{
    const ntl_owned_block *block = heap->blocks;
    for (size_t count = heap->block_count; count > 1; count -= count / 2) {
        block += block[count / 2].start <= address ? count / 2 : 0;
    }
    return address - block->start < block->size ? (uintptr_t)block->owner : address;
}

NTL_INLINE_ALWAYS void mark(marker *self, uintptr_t address)
{
    if (NTL_UNLIKELY(address - self->blocks_low < self->blocks_span)) {
        address = owner_of(self->heap, address);
    }
    ntl_region *region = address - self->low < self->span ? find_region(self, address) : NULL;
    ntl_page *page;
    uint32_t index;
    if (region && !region->pages) {
        if (!region->is_marked && region->has_pointers) {
            add_work(self, region->start, region->size);
        }
        region->is_marked = true;
    } else if (region && locate(region, address, &page, &index) &&
               !(page->marks[index / 64] >> index % 64 & 1)) {
        page->marks[index / 64] |= UINT64_C(1) << index % 64;
        page->marked++;
        if (page->has_pointers) {
            add_work(self, page->start + (size_t)index * page->size,
                     page->size_class == NTL_REFERENCE_CLASS ? sizeof(void *) : page->size);
        }
    }
}

static void search_objects(marker *self)
{
    while (self->count > 0) {
        ntl_extent extent = self->heap->unsearched[--self->count];
        if (extent.size > PIECE_BYTES) {
            add_work(self, extent.start + PIECE_BYTES, extent.size - PIECE_BYTES);
            extent.size = PIECE_BYTES;
        }
        for (size_t i = extent.size / sizeof(uintptr_t); i-- > 0;) {
            uintptr_t word;
            memcpy(&word, extent.start + i * sizeof word, sizeof word);
            mark(self, word);
        }
    }
}

/* Inlined into search_frames, it would leave AddressSanitizer's marks on the stack. */
NTL_INLINE_NEVER void mark_apart(marker *self, uintptr_t address)
{
    mark(self, address);
}

/* It reads the padding between variables, and words that were never written. */
__attribute__((no_sanitize_address, no_sanitize_thread, noinline)) static void
search_frames(marker *self, const void *start, const void *end, bool is_real)
{
    for (const volatile uintptr_t *word = start; (const void *)word < end; word++) {
        mark_apart(self, *word);
#ifdef __SANITIZE_ADDRESS__
        /* AddressSanitizer may keep a function's variables elsewhere. */
        void *first;
        void *last;
        if (is_real && __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), (void *)*word,
                                                    &first, &last)) {
            search_frames(self, first, last, false);
        }
#endif
    }
    (void)is_real;
}

/* Its caller has put the registers on the stack. */
NTL_INLINE_NEVER void search_stack(marker *self)
{
    search_frames(self, __builtin_frame_address(0), self->heap->stack_base, true);
}

static bool is_marked(void *user, const void *object)
{
    const ntl_region *region = find_region(user, (uintptr_t)object);
    ntl_page *page;
    uint32_t index;
    return !region->pages ? region->is_marked
                          : locate(region, (uintptr_t)object, &page, &index) &&
                                (page->marks[index / 64] >> index % 64 & 1);
}

static bool is_in_use(void *user, const ntl_part_ref *reference)
{
    return is_marked(user, reference);
}

static void find_blocks(marker *self)
{
    const ntl_heap *heap = self->heap;
    self->has_failed = !ntl_list_owned_blocks(self->context);
    if (heap->block_count) {
        const ntl_owned_block *last = &heap->blocks[heap->block_count - 1];
        self->blocks_low = heap->blocks->start;
        self->blocks_span = last->start + last->size - self->blocks_low;
    }
}

/* Listing the blocks of those that stay is work for each collection, as marking is. */
static void release_owners(marker *self)
{
    const ntl_heap *heap = self->heap;
    for (size_t i = 0; i < heap->block_count; i++) {
        self->live_bytes += is_marked(self, heap->blocks[i].owner) ? heap->blocks[i].size : 0;
    }
    ntl_filter_owners(self->context, is_marked, self);
}

static void sort_page(marker *self, ntl_page *page)
{
    ntl_heap *heap = self->heap;
    ntl_page **list = page->marked ? &heap->partial_pages[page->has_pointers][page->size_class]
                                   : &heap->free_pages;
    self->live_bytes += (size_t)page->marked * page->size;
    page->position = 0;
    if (!page->marked) {
        page->size = page->count = 0;
    }
    /* A few holes are not worth the search. */
    if (page->marked <= page->count / 2) {
        page->next = *list;
        *list = page;
    }
}

void ntl_region_release(ntl_context *context, const ntl_region *region)
{
    size_t before = region->pages ? NTL_SEGMENT_HEADER_BYTES : 0;
    ntl_heap_of(context)->bytes -= region->size + before;
    ntl_release(&context->allocator, region->start - before, region->size + before);
}

static void sweep(marker *self)
{
    ntl_heap *heap = self->heap;
    for (size_t i = heap->region_count; i-- > 0;) {
        ntl_region *region = &heap->regions[i];
        for (size_t j = NTL_SEGMENT_PAGES; region->pages && j-- > 0;) {
            sort_page(self, &region->pages[j]);
        }
        if (!region->pages && region->is_marked) {
            self->live_bytes += region->size;
        } else if (!region->pages) {
            ntl_region_release(self->context, region);
            *region = heap->regions[--heap->region_count];
        }
    }
}

static void forget_free_memory(ntl_heap *heap)
{
    memset(heap->head.runs, 0, sizeof heap->head.runs);
    memset(heap->partial_pages, 0, sizeof heap->partial_pages);
    heap->free_pages = NULL;
    for (size_t i = 0; i < heap->region_count; i++) {
        ntl_region *region = &heap->regions[i];
        region->is_marked = false;
        for (size_t j = 0; region->pages && j < NTL_SEGMENT_PAGES; j++) {
            if (region->pages[j].marked) {
                region->pages[j].marked = 0;
                memset(region->pages[j].marks, 0, sizeof region->pages[j].marks);
            }
        }
    }
}

bool ntl_collect(ntl_context *context)
{
    ntl_heap *heap = ntl_heap_of(context);
    if (heap->region_count == 0) {
        return true;
    }
    forget_free_memory(heap);
    qsort(heap->regions, heap->region_count, sizeof *heap->regions, compare_regions);
    const ntl_region *last = &heap->regions[heap->region_count - 1];
    marker self = {context, heap, .low = (uintptr_t)heap->regions->start, .latest = heap->regions};
    self.span = (uintptr_t)last->start + last->size - self.low;
    find_blocks(&self);
    if (heap->stack_base) {
        __builtin_unwind_init();
        search_stack(&self);
        add_work(&self, (const unsigned char *)&heap->roots, sizeof heap->roots);
        search_objects(&self);
    }
    if (self.has_failed) {
        return false;
    }
    ntl_parts_filter(context, &context->parts[NTL_PARTS_OF_COMPILED], is_in_use, &self);
    release_owners(&self);
    sweep(&self);
    heap->handed_out = 0;
    /* Sweeping takes time for each page, so a larger heap is collected less often. */
    heap->allowance = GROWTH * self.live_bytes + heap->bytes / 16;
    return true;
}

void ntl_heap_trim(ntl_context *context, size_t bytes)
{
    ntl_heap *heap = ntl_heap_of(context);
    heap->free_pages = NULL;
    for (size_t i = heap->region_count; i-- > 0;) {
        ntl_region *region = &heap->regions[i];
        size_t free_count = 0;
        for (size_t j = 0; region->pages && j < NTL_SEGMENT_PAGES; j++) {
            free_count += region->pages[j].size == 0;
        }
        if (free_count == NTL_SEGMENT_PAGES && heap->bytes > bytes) {
            ntl_region_release(context, region);
            *region = heap->regions[--heap->region_count];
            continue;
        }
        for (size_t j = 0; free_count > 0 && j < NTL_SEGMENT_PAGES; j++) {
            if (region->pages[j].size == 0) {
                region->pages[j].next = heap->free_pages;
                heap->free_pages = &region->pages[j];
            }
        }
    }
}
