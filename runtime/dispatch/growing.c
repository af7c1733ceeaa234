#include "dispatch/growing.h"

enum {
    LEAST_LIST_BYTES = 32
};

ntl_status ntl_growing_failure(const ntl_context *context)
{
    return context->dispatch.runaway ? NTL_RUNAWAY : context->storage.blocks->refusal;
}

bool ntl_refuse_count(ntl_context *context, const char *place, const char *things)
{
    context->storage.blocks->refusal = NTL_LIMIT;
    return ntl_fail_check(context->error, "cannot store more than %d %s in %s",
                          NTL_MAX_GROWING_COUNT, things, place);
}

void ntl_body_release(ntl_context *context, const ntl_type *type, void *value)
{
    if (type->grows) {
        if (ntl_body_holds_parts(context)) {
            ntl_parts_relocate(context, type, value, NULL);
        }
        ntl_free_owned(context, type, value);
    }
}

bool ntl_body_discard(ntl_context *context, const ntl_type *type, void *value)
{
    bool is_kept = false;
    if (ntl_body_holds_parts(context) && !ntl_parts_detach(context, type, value, &is_kept)) {
        return false;
    }
    if (type->grows && is_kept) {
        ntl_disown(type, value);
    } else if (type->grows) {
        ntl_free_owned(context, type, value);
    }
    return true;
}

bool ntl_body_move(ntl_context *context, const ntl_type *type, void *to, void *owned)
{
    if (!ntl_body_discard(context, type, to)) {
        ntl_body_release(context, type, owned);
        return false;
    }
    ntl_copy(to, owned, type->size);
    ntl_body_note_store(context, to, type->size);
    ntl_disown(type, owned);
    return true;
}

void *ntl_copy_to_block(ntl_context *context, const char *place, const ntl_type *type,
                        const void *value)
{
    void *copy = ntl_take_block(context->storage.blocks, type->size);
    if (!copy) {
        ntl_refuse_block(context, place);
        return NULL;
    }
    ntl_copy(copy, value, type->size);
    if (!ntl_body_own(context, place, type, copy)) {
        ntl_give_block(context->storage.blocks, copy, type->size);
        return NULL;
    }
    return copy;
}

void ntl_release_block(ntl_context *context, const ntl_type *type, void *copy)
{
    ntl_body_release(context, type, copy);
    ntl_give_block(context->storage.blocks, copy, type->size);
}

bool ntl_body_store(ntl_context *context, const char *place, const ntl_type *type, void *to,
                    const void *from)
{
    if (to == from) {
        return true;
    }
    void *copy = ntl_copy_to_block(context, place, type, from);
    if (!copy) {
        return false;
    }
    bool is_stored = ntl_body_move(context, type, to, copy);
    ntl_give_block(context->storage.blocks, copy, type->size);
    return is_stored;
}

bool ntl_body_store_text(ntl_context *context, const char *place, ntl_text *to, const char *text,
                         size_t length)
{
    ntl_blocks *blocks = context->storage.blocks;
    if (length > NTL_MAX_GROWING_COUNT) {
        return ntl_refuse_count(context, place, "bytes");
    }
    if (!ntl_check_string(place, NTL_MAX_GROWING_COUNT, text, length, context->error)) {
        blocks->refusal = NTL_INVALID;
        return false;
    }
    ntl_text old = *to;
    uint32_t capacity = length ? (uint32_t)ntl_block_size(length + 1) : 0;
    char *bytes = (char *)old.bytes;
    if (capacity != old.capacity) {
        bytes = capacity ? ntl_take_block(blocks, capacity) : NULL;
    }
    if (capacity && !bytes) {
        ntl_refuse_block(context, place);
        return false;
    }
    if (capacity) {
        memmove(bytes, text, length);
        bytes[length] = '\0';
    }
    if (old.capacity && capacity != old.capacity) {
        ntl_give_block(blocks, (char *)old.bytes, old.capacity);
    }
    *to = (ntl_text){(uint32_t)length, capacity, capacity ? bytes : NULL};
    ntl_body_note_store(context, to, sizeof *to);
    return true;
}

bool ntl_body_reserve(ntl_context *context, const char *place, const ntl_type *type,
                      ntl_growing *list, uint64_t count)
{
    if (count <= list->capacity || count <= list->count) {
        return true;
    }
    if (count > NTL_MAX_GROWING_COUNT) {
        return ntl_refuse_count(context, place, "items");
    }
    ntl_blocks *blocks = context->storage.blocks;
    size_t size = type->element->size;
    uint64_t doubled = (uint64_t)2 * list->capacity;
    uint64_t wanted =
        (count < doubled && doubled <= NTL_MAX_GROWING_COUNT ? doubled : count) * size;
    uint64_t bytes = ntl_block_size(wanted > LEAST_LIST_BYTES ? wanted : LEAST_LIST_BYTES);
    /* The capacity must name the same size of block again. */
    uint32_t capacity = (uint32_t)(bytes / size);
    unsigned char *items = ntl_take_block(blocks, (uint64_t)capacity * size);
    if (!items) {
        ntl_refuse_block(context, place);
        return false;
    }
    if (list->count) {
        if (ntl_body_holds_parts(context)) {
            ntl_parts_move_items(context, type->element, list->items, items, list->count);
        }
        memcpy(items, list->items, list->count * size);
    }
    if (list->capacity) {
        ntl_give_block(blocks, list->items, list->capacity * size);
    }
    list->items = items;
    list->capacity = capacity;
    return true;
}

bool ntl_body_insert_item(ntl_context *context, const char *place, const ntl_type *type, void *list,
                          uint32_t position, void *owned)
{
    const ntl_type *element = type->element;
    if (type->kind == NTL_KIND_GROWING_LIST &&
        !ntl_body_reserve(context, place, type, list, (uint64_t)ntl_item_count(type, list) + 1)) {
        ntl_body_release(context, element, owned);
        return false;
    }
    ntl_copy(ntl_parts_insert_item(context, type, list, position), owned, element->size);
    ntl_disown(element, owned);
    return true;
}

bool ntl_body_remove_item(ntl_context *context, const ntl_type *type, void *list, uint32_t position)
{
    uint32_t count = ntl_item_count(type, list);
    if (!ntl_body_discard(context, type->element, ntl_item_of(type, list, position))) {
        return false;
    }
    ntl_body_shift(context, type, list, position + 1, position, count - position - 1);
    ntl_body_note_items(context, type, list, position, count);
    ntl_remove_item(type, list, position);
    return true;
}

void ntl_body_note_growing_global(ntl_context *context, const void *field)
{
    size_t offset = (uintptr_t)field - (uintptr_t)context->head.globals;
    assert(offset < context->schema->globals->size);
    context->dispatch.grown_globals[offset / sizeof(uint64_t)] = true;
}
