/* Which components an entity has, in install order. */
#ifndef NTL_SCENE_LAYOUT_H
#define NTL_SCENE_LAYOUT_H

#include "vocabulary.h"

typedef struct scene_layout {
    ntl_id *components; /* with room for all of the schema's */
    uint32_t count;
} scene_layout;

/* False if memory runs out. */
bool ntl_scene_layout_open(scene_layout *layout, scene_arena *arena, const ntl_schema *schema);

/* As a spawn leaves it. `declared` is the one of its parent's `.children` that it is, or NULL. */
void ntl_scene_layout_reset(scene_layout *layout, const ntl_schema *schema, ntl_id prototype,
                            const ntl_child *declared);

/* Its position from one, or zero. */
uint32_t ntl_scene_layout_find(const scene_layout *layout, ntl_id component);

/* Appends what the component requires and then itself, as far as they are missing. */
void ntl_scene_layout_add(scene_layout *layout, const ntl_schema *schema, ntl_id component);

/* False if it was not there. */
bool ntl_scene_layout_remove(scene_layout *layout, ntl_id component);

#endif
