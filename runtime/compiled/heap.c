#include "compiled/heap.h"

#include "compiled/owners.h"
#include "dispatch/budget.h"
#include "script/heap.h"
#include "script/script.h"

#include <ntl/compiled.h>

enum {
    /* The garbage of most handlers then stays in the processor's cache. */
    LEAST_ALLOWANCE = 512 * 1024,
    /* Allocation costs steps, or a loop that grows a string would run for days. */
    BYTES_PER_STEP = 256
};

static const uint16_t slow_sizes[NTL_REFERENCE_CLASS - NTL_HEAP_QUICK_CLASSES] = {
    384, 512, 768, 1024, 1536, 2048, 3072, NTL_MOST_PAGED_BYTES};

static _Noreturn void escape(ntl_heap *heap)
{
    ntl_end_skipped_locals(heap);
    longjmp(*heap->escape, 1);
}

void ntl_heap_give_up(ntl_context *context, bool is_capped)
{
    ntl_run_out_of_memory(context, is_capped);
    escape(ntl_heap_of(context));
}

static bool has_room(const ntl_context *context, size_t size)
{
    size_t used = ntl_heap_of(context)->bytes + ntl_script_bytes(context);
    return used <= context->limits.lua_bytes && size <= context->limits.lua_bytes - used;
}

/* Returns whether it has collected. */
static bool collect(ntl_context *context)
{
    if (ntl_heap_of(context)->is_pinned) {
        return false;
    }
    if (!ntl_collect(context)) {
        ntl_heap_give_up(context, false);
    }
    return true;
}

static void hand_out(ntl_context *context, size_t size)
{
    ntl_heap_of(context)->handed_out += size;
    context->head.steps -= (int64_t)(size / BYTES_PER_STEP);
}

static ntl_region *add_region(ntl_context *context, size_t size, size_t before)
{
    ntl_heap *heap = ntl_heap_of(context);
    bool is_capped = !has_room(context, size + before);
    unsigned char *block = !is_capped && NTL_RESERVE(&context->allocator, heap->regions,
                                                     heap->region_capacity, heap->region_count + 1)
                               ? ntl_allocate(&context->allocator, size + before)
                               : NULL;
    if (!block) {
        ntl_heap_give_up(context, is_capped);
    }
    heap->bytes += size + before;
    heap->regions[heap->region_count] = (ntl_region){
        .start = block + before, .size = size, .pages = before ? (ntl_page *)block : NULL};
    return &heap->regions[heap->region_count++];
}

static void *allocate_large(ntl_context *context, size_t size, bool has_pointers)
{
    ntl_heap *heap = ntl_heap_of(context);
    if (heap->handed_out > heap->allowance + LEAST_ALLOWANCE || !has_room(context, size)) {
        if (collect(context) && !has_room(context, size)) {
            ntl_heap_trim(context, 0);
        }
    }
    if (!ntl_body_step(context, 0)) {
        escape(heap);
    }
    ntl_region *region = add_region(context, size, 0);
    region->has_pointers = has_pointers;
    hand_out(context, size);
    return memset(region->start, 0, size);
}

void ntl_heap_discard(ntl_context *context, void *object, size_t size)
{
    /* An object that grows is nearly always a recent one, so only those are searched. */
    enum {
        MOST_LOOKS = 8
    };
    ntl_heap *heap = ntl_heap_of(context);
    size_t count = heap->region_count;
    for (size_t i = count; size > NTL_MOST_PAGED_BYTES && i-- > 0 && count - i <= MOST_LOOKS;) {
        if (heap->regions[i].start == object && !heap->regions[i].pages) {
            heap->handed_out -= size < heap->handed_out ? size : heap->handed_out;
            ntl_region_release(context, &heap->regions[i]);
            heap->regions[i] = heap->regions[--heap->region_count];
            return;
        }
    }
}

static ntl_page *take_free_page(ntl_context *context)
{
    ntl_heap *heap = ntl_heap_of(context);
    if (!heap->free_pages) {
        const ntl_region *segment =
            add_region(context, NTL_SEGMENT_PAGES * NTL_PAGE_BYTES, NTL_SEGMENT_HEADER_BYTES);
        for (size_t i = NTL_SEGMENT_PAGES; i-- > 0;) {
            segment->pages[i] =
                (ntl_page){segment->start + i * NTL_PAGE_BYTES, .next = heap->free_pages};
            heap->free_pages = &segment->pages[i];
        }
    }
    ntl_page *page = heap->free_pages;
    heap->free_pages = page->next;
    return page;
}

/* The first object from `index` on whose mark is so, or the page's count. */
static uint32_t find_mark(const ntl_page *page, uint32_t index, bool is_marked)
{
    for (; index < page->count; index = (index | 63) + 1) {
        uint64_t found =
            (is_marked ? page->marks[index / 64] : ~page->marks[index / 64]) >> index % 64;
        if (found) {
            index += (uint32_t)__builtin_ctzll(found);
            break;
        }
    }
    return index < page->count ? index : page->count;
}

/* Makes the run the page's next objects that the last collection did not mark. */
static bool take_run(ntl_context *context, ntl_page *page, ntl_free_run *run)
{
    uint32_t first = find_mark(page, page->position, false);
    uint32_t end = page->marked ? find_mark(page, first, true) : page->count;
    page->position = end;
    size_t size = (size_t)(end - first) * page->size;
    *run = (ntl_free_run){page->start + (size_t)first * page->size,
                          page->start + (size_t)end * page->size};
    memset(run->next, 0, size);
    hand_out(context, size);
    return size > 0;
}

static void refill(ntl_context *context, size_t size_class, uint32_t size, bool has_pointers)
{
    ntl_heap *heap = ntl_heap_of(context);
    ntl_page **partial = &heap->partial_pages[has_pointers][size_class];
    bool is_tight =
        !*partial && !heap->free_pages &&
        !has_room(context, NTL_SEGMENT_PAGES * NTL_PAGE_BYTES + NTL_SEGMENT_HEADER_BYTES);
    if (heap->handed_out > heap->allowance + LEAST_ALLOWANCE || is_tight) {
        collect(context);
    }
    ntl_free_run *run = &heap->head.runs[has_pointers][size_class];
    while (*partial) {
        if (take_run(context, *partial, run)) {
            return;
        }
        *partial = (*partial)->next;
    }
    ntl_page *page = take_free_page(context);
    *page = (ntl_page){page->start,
                       .size = size,
                       .inverse = UINT32_MAX / size + 1,
                       .count = NTL_PAGE_BYTES / size,
                       .size_class = (uint8_t)size_class,
                       .has_pointers = has_pointers};
    take_run(context, page, run);
}

static void *take_object(ntl_context *context, size_t size_class, uint32_t size, bool has_pointers)
{
    ntl_free_run *run = &context->head.heap->runs[has_pointers][size_class];
    if (run->next == run->end) {
        refill(context, size_class, size, has_pointers);
    }
    void *object = run->next;
    run->next += size;
    return object;
}

void *ntl_allocate_slowly(ntl_context *context, size_t size, bool has_pointers)
{
    if (size > NTL_MOST_PAGED_BYTES) {
        return allocate_large(context, size, has_pointers);
    }
    size_t size_class =
        size <= 2 * NTL_HEAP_GRAIN ? 2 : (size + NTL_HEAP_GRAIN - 1) / NTL_HEAP_GRAIN;
    uint32_t rounded = (uint32_t)size_class * NTL_HEAP_GRAIN;
    if (size > NTL_HEAP_MOST_QUICK_BYTES) {
        size_class = NTL_HEAP_QUICK_CLASSES;
        while ((rounded = slow_sizes[size_class - NTL_HEAP_QUICK_CLASSES]) < size) {
            size_class++;
        }
    }
    return take_object(context, size_class, rounded, has_pointers);
}

ntl_reference *ntl_allocate_reference(ntl_context *context)
{
    return take_object(context, NTL_REFERENCE_CLASS, sizeof(ntl_reference), true);
}

void ntl_heap_close(ntl_context *context)
{
    ntl_heap *heap = ntl_heap_of(context);
    if (!heap) {
        return;
    }
    for (size_t i = 0; i < heap->region_count; i++) {
        ntl_region_release(context, &heap->regions[i]);
    }
    NTL_RELEASE_ARRAY(&context->allocator, heap->regions, heap->region_capacity);
    NTL_RELEASE_ARRAY(&context->allocator, heap->unsearched, heap->unsearched_capacity);
    NTL_RELEASE_ARRAY(&context->allocator, heap->owners, heap->owner_capacity);
    NTL_RELEASE_ARRAY(&context->allocator, heap->blocks, heap->block_capacity);
    for (size_t i = 0; i < heap->index_capacity; i++) {
        ntl_release(&context->allocator, heap->indexes[i].words,
                    ((size_t)heap->indexes[i].mask + 1) * sizeof(uint32_t));
    }
    NTL_RELEASE_ARRAY(&context->allocator, heap->indexes, heap->index_capacity);
    ntl_release(&context->allocator, heap, sizeof *heap);
    context->head.heap = NULL;
}
