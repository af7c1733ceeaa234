#include "arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Large enough that a typical schema takes only a few calls to calloc. */
    BLOCK_SIZE = 256 * 1024,
    /* Larger requests get a block of their own, so that little of a shared one is wasted. */
    LARGE_REQUEST = BLOCK_SIZE / 8,
};

struct arena_block {
    struct arena_block *previous;
    max_align_t bytes[];
};

static _Noreturn void fail(struct arena *arena)
{
    longjmp(*arena->out_of_memory, 1);
}

static char *add_block(struct arena *arena, size_t size)
{
    if (arena->limit != 0 && size > arena->limit - arena->size) {
        fail(arena);
    }
    struct arena_block *block = calloc(1, sizeof(*block) + size);
    if (!block) {
        fail(arena);
    }
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->size += size;
    return (char *)block->bytes;
}

void arena_release(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (struct arena){0};
}

void *arena_allocate(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2) {
        fail(arena);
    }
    const size_t alignment = alignof(max_align_t);
    size = size == 0 ? alignment : (size + alignment - 1) / alignment * alignment;
    if (size > LARGE_REQUEST) {
        return add_block(arena, size);
    }
    if (size > arena->available) {
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->available = BLOCK_SIZE;
    }
    char *memory = arena->next;
    arena->next += size;
    arena->available -= size;
    return memory;
}

void *arena_allocate_array(struct arena *arena, size_t count, size_t size)
{
    if (size != 0 && count > SIZE_MAX / size) {
        fail(arena);
    }
    return arena_allocate(arena, count * size);
}

void *arena_make_room(struct arena *arena, void *items, size_t count, size_t *capacity,
                      size_t item_size)
{
    if (count < *capacity) {
        return items;
    }
    size_t grown = count == 0 ? 2 : count * 2;
    void *moved = arena_allocate_array(arena, grown, item_size);
    if (count > 0) {
        memcpy(moved, items, count * item_size);
    }
    *capacity = grown;
    return moved;
}

char *arena_copy(struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_allocate(arena, length + 1);
    if (length > 0) {
        memcpy(copy, bytes, length);
    }
    return copy;
}

char *arena_format_list(struct arena *arena, const char *format, va_list arguments)
{
    char attempt[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(attempt, sizeof(attempt), format, again);
    va_end(again);
    if (length < 0) {
        fail(arena);
    }
    if ((size_t)length < sizeof(attempt)) {
        return arena_copy(arena, attempt, (size_t)length);
    }
    char *result = arena_allocate(arena, (size_t)length + 1);
    vsnprintf(result, (size_t)length + 1, format, arguments);
    return result;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *result = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return result;
}
