/* A scene's entities by path. They are numbered from one, and zero is the top of the file. */
#ifndef NTL_SCENE_PATHS_H
#define NTL_SCENE_PATHS_H

#include "arena.h"

#include <ntl/scene.h>

typedef struct scene_entry {
    const char *key;
    uint32_t parent;
} scene_entry;

struct ntl_scene {
    scene_arena arena; /* holds all of the rest, and this struct */
    ntl_buffer entries;
    ntl_entity *entities;
    uint32_t count;
    uint32_t *table; /* of numbers, by parent and key */
    size_t table_size;
};

/* An empty scene, or NULL. */
ntl_scene *ntl_scene_create(const ntl_gateway *gateway);

/* Copies the key. Returns the new number, or zero if memory runs out. */
uint32_t ntl_scene_add(ntl_scene *scene, uint32_t parent, const char *key);

/* Makes the table and the array of entities, after the last ntl_scene_add. */
bool ntl_scene_close(ntl_scene *scene);

static inline const scene_entry *ntl_scene_entry(const ntl_scene *scene, uint32_t number)
{
    return (const scene_entry *)scene->entries.data + (number - 1);
}

/* Whether a path could have this key as one of its steps. */
bool ntl_scene_is_step(const char *key);

/* Follows a path from the top, or from `*number` if its first step is "." or "..". Leaves in
 * `*number` how far it came. Returns NULL at the path's end, or else the step that it cannot take.
 */
const char *ntl_scene_follow(const ntl_scene *scene, const char *path, uint32_t *number);

#endif
