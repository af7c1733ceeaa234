#include "arena.h"

#include <string.h>

enum {
    ALIGNMENT = sizeof(uint64_t),
    FIRST_CHUNK_BYTES = 4096,
    LARGEST_CHUNK_BYTES = 1024 * 1024
};

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static bool add_chunk(scene_arena *arena, size_t size)
{
    size_t header = aligned(sizeof(ntl_buffer));
    /* A buffer keeps a byte after its end, with which these are powers of two. */
    size_t usual = arena->chunk.size ? 2 * arena->chunk.size + 1 : FIRST_CHUNK_BYTES - 1;
    usual = usual < LARGEST_CHUNK_BYTES ? usual : LARGEST_CHUNK_BYTES - 1;
    ntl_buffer chunk = arena->empty;
    ntl_buffer *earlier = ntl_buffer_extend(&chunk, header + size > usual ? header + size : usual);
    if (!earlier) {
        arena->has_run_out = true;
        return false;
    }
    *earlier = arena->chunk;
    arena->chunk = chunk;
    arena->used = header;
    return true;
}

void *ntl_scene_allocate(scene_arena *arena, size_t size)
{
    size = aligned(size ? size : 1);
    if (size > arena->chunk.size - arena->used && !add_chunk(arena, size)) {
        return NULL;
    }
    arena->used += size;
    return (char *)arena->chunk.data + arena->used - size;
}

void *ntl_scene_keep(scene_arena *arena, const void *bytes, size_t size)
{
    void *kept = ntl_scene_allocate(arena, size);
    return kept && size ? memcpy(kept, bytes, size) : kept;
}

bool ntl_scene_push(scene_arena *arena, ntl_buffer *array, const void *item, size_t size)
{
    void *room = ntl_buffer_extend(array, size);
    if (room) {
        memcpy(room, item, size);
    }
    arena->has_run_out |= !room;
    return room != NULL;
}

void ntl_scene_release(scene_arena *arena)
{
    while (arena->chunk.data) {
        ntl_buffer chunk = arena->chunk;
        arena->chunk = *(const ntl_buffer *)chunk.data;
        ntl_buffer_free(&chunk);
    }
    arena->used = 0;
}
