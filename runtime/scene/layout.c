#include "layout.h"

#include <string.h>

bool ntl_scene_layout_open(scene_layout *layout, scene_arena *arena, const ntl_schema *schema)
{
    *layout = (scene_layout){
        .components = ntl_scene_allocate(arena, schema->component_count * sizeof(ntl_id))};
    return layout->components != NULL;
}

void ntl_scene_layout_reset(scene_layout *layout, const ntl_schema *schema, ntl_id prototype,
                            const ntl_child *declared)
{
    const ntl_prototype *own = ntl_scene_prototype(schema, prototype);
    for (layout->count = 0; layout->count < own->part_count; layout->count++) {
        layout->components[layout->count] = own->parts[layout->count].component;
    }
    for (uint32_t i = 0; declared && i < declared->initializer_count; i++) {
        ntl_scene_layout_add(layout, schema, declared->initializers[i].component);
    }
}

uint32_t ntl_scene_layout_find(const scene_layout *layout, ntl_id component)
{
    uint32_t position = layout->count;
    while (position && layout->components[position - 1] != component) {
        position--;
    }
    return position;
}

void ntl_scene_layout_add(scene_layout *layout, const ntl_schema *schema, ntl_id component)
{
    const ntl_component *own = &schema->components[component - NTL_FIRST_COMPONENT];
    for (uint32_t i = 0; i <= own->requirement_count; i++) {
        ntl_id next = i < own->requirement_count ? own->requirements[i] : component;
        if (!ntl_scene_layout_find(layout, next)) {
            layout->components[layout->count++] = next;
        }
    }
}

bool ntl_scene_layout_remove(scene_layout *layout, ntl_id component)
{
    uint32_t position = ntl_scene_layout_find(layout, component);
    if (position) {
        memmove(&layout->components[position - 1], &layout->components[position],
                (layout->count-- - position) * sizeof(ntl_id));
    }
    return position != 0;
}
