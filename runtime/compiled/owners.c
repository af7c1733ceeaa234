#include "compiled/owners.h"

#include "compiled/heap.h"
#include "storage/blocks.h"
#include "storage/owned.h"
#include "value/value.h"

#include <ntl/compiled_growing.h>

#include <stdlib.h>

enum {
    LEAST_ALLOWANCE = 1024 * 1024,
    /* Garbage may take this part of what is left of limits.field_bytes. */
    SHARE_OF_ROOM = 8
};

void ntl_link_local(ntl_local_owner *owner)
{
    ntl_heap *heap = ntl_heap_of(owner->context);
    owner->escape = heap->escape;
    if (owner->escape) {
        owner->next = heap->locals;
        owner->link = &heap->locals;
        if (owner->next) {
            owner->next->link = &owner->next;
        }
        heap->locals = owner;
    }
}

/* Most are messages whose strings and lists are still on the stack. */
static bool may_own_block(const ntl_type *type, const unsigned char *value)
{
    if (type->kind != NTL_KIND_STRUCT) {
        return true;
    }
    for (const ntl_field *field = type->fields; field < type->fields + type->count; field++) {
        if (field->type->grows && (!ntl_is_growing_kind(field->type) ||
                                   ((const ntl_growing *)(value + field->offset))->capacity)) {
            return true;
        }
    }
    return false;
}

void ntl_release_local(ntl_local_owner *owner)
{
    if (owner->escape) {
        *owner->link = owner->next;
        if (owner->next) {
            owner->next->link = owner->link;
        }
    }
    if (may_own_block(owner->type, owner->value)) {
        ntl_body_release(owner->context, owner->type, owner->value);
    }
    owner->value = NULL;
}

void ntl_end_skipped_locals(ntl_heap *heap)
{
    for (ntl_local_owner *owner = heap->locals; owner && owner->escape == heap->escape;
         owner = owner->next) {
        ntl_release_local(owner);
    }
}

void ntl_pace_owners(ntl_context *context)
{
    const ntl_heap *heap = ntl_heap_of(context);
    const ntl_blocks *blocks = context->storage.blocks;
    uint64_t taken = blocks->taken_bytes - heap->taken_before;
    if (heap->owner_count && !heap->is_pinned &&
        (taken > heap->allowance + LEAST_ALLOWANCE ||
         taken > (blocks->limit - blocks->used_bytes) / SHARE_OF_ROOM) &&
        !ntl_collect(context)) {
        ntl_heap_give_up(context, false);
    }
}

void ntl_adopt(ntl_context *context, const ntl_type *type, void *value)
{
    ntl_heap *heap = ntl_heap_of(context);
    if (!NTL_RESERVE(&context->allocator, heap->owners, heap->owner_capacity,
                     heap->owner_count + 1)) {
        ntl_body_release(context, type, value);
        ntl_heap_give_up(context, false);
    }
    if (!heap->owner_count) {
        heap->taken_before = context->storage.blocks->taken_bytes;
    }
    heap->owners[heap->owner_count++] = (ntl_owner){value, type};
    ntl_pace_owners(context);
}

void *ntl_new_owner(ntl_context *context, const ntl_type *type, size_t extra)
{
    void *value = ntl_allocate_object(context, type->size + extra, false);
    if (type->grows) {
        ntl_adopt(context, type, value);
    }
    return value;
}

void *ntl_copy_to_heap(ntl_context *context, const char *place, const ntl_type *type,
                       const void *value, size_t extra)
{
    void *copy = memcpy(ntl_new_owner(context, type, extra), value, type->size + extra);
    return ntl_body_own(context, place, type, copy) ? copy : NULL;
}

typedef struct listing {
    ntl_context *context;
    const void *owner;
    bool has_failed;
} listing;

static void list_block(void *user, const void *start, size_t size)
{
    listing *job = user;
    ntl_heap *heap = ntl_heap_of(job->context);
    if (NTL_RESERVE(&job->context->allocator, heap->blocks, heap->block_capacity,
                    heap->block_count + 1)) {
        heap->blocks[heap->block_count++] = (ntl_owned_block){(uintptr_t)start, size, job->owner};
    } else {
        job->has_failed = true;
    }
}

static int compare_blocks(const void *first, const void *second)
{
    uintptr_t left = ((const ntl_owned_block *)first)->start;
    uintptr_t right = ((const ntl_owned_block *)second)->start;
    return (left > right) - (left < right);
}

bool ntl_list_owned_blocks(ntl_context *context)
{
    ntl_heap *heap = ntl_heap_of(context);
    listing job = {.context = context};
    heap->block_count = 0;
    for (size_t i = 0; i < heap->owner_count; i++) {
        job.owner = heap->owners[i].value;
        ntl_visit_blocks(context->schema, heap->owners[i].type, job.owner, list_block, &job);
    }
    if (heap->block_count) {
        qsort(heap->blocks, heap->block_count, sizeof *heap->blocks, compare_blocks);
    }
    return !job.has_failed;
}

static void clear_if_within(void *user, const void *start, size_t size)
{
    const void **address = user;
    if ((uintptr_t)*address - (uintptr_t)start < size) {
        *address = NULL;
    }
}

bool ntl_is_in_owned_block(const ntl_context *context, const void *address)
{
    const ntl_heap *heap = ntl_heap_of(context);
    for (size_t i = heap->owner_count; address && i > 0; i--) {
        const ntl_owner *owner = &heap->owners[i - 1];
        ntl_visit_blocks(context->schema, owner->type, owner->value, clear_if_within,
                         (void *)&address);
    }
    return !address;
}

void ntl_filter_owners(ntl_context *context, bool (*keeps)(void *user, const void *value),
                       void *user)
{
    ntl_heap *heap = ntl_heap_of(context);
    size_t kept = 0;
    for (size_t i = 0; i < heap->owner_count; i++) {
        ntl_owner owner = heap->owners[i];
        if (keeps && keeps(user, owner.value)) {
            heap->owners[kept++] = owner;
        } else {
            ntl_body_release(context, owner.type, owner.value);
        }
    }
    heap->owner_count = kept;
    heap->taken_before = context->storage.blocks->taken_bytes;
}
