/* Memory from the world's allocator, which a library reaches through buffers. */
#ifndef NTL_SCENE_ARENA_H
#define NTL_SCENE_ARENA_H

#include <ntl/files.h>

/* Blocks that never move and are freed together. Start one as `{ntl_gateway_buffer(gateway)}`. */
typedef struct scene_arena {
    ntl_buffer empty;
    ntl_buffer chunk; /* begins with the ntl_buffer of the one before */
    size_t used;
    bool has_run_out;
} scene_arena;

/* Zeroed and aligned for any field; NULL if memory runs out. */
void *ntl_scene_allocate(scene_arena *arena, size_t size);

/* NULL if memory runs out. */
void *ntl_scene_keep(scene_arena *arena, const void *bytes, size_t size);

/* Appends to a buffer that serves as an array. If memory runs out, it is the arena that says so. */
bool ntl_scene_push(scene_arena *arena, ntl_buffer *array, const void *item, size_t size);

void ntl_scene_release(scene_arena *arena);

#endif
