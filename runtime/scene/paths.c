#include "paths.h"

#include <string.h>

ntl_scene *ntl_scene_create(const ntl_gateway *gateway)
{
    scene_arena arena = {.empty = ntl_gateway_buffer(gateway)};
    ntl_scene *scene = ntl_scene_allocate(&arena, sizeof *scene);
    if (scene) {
        *scene = (ntl_scene){.arena = arena, .entries = arena.empty};
    }
    return scene;
}

void ntl_scene_free(ntl_scene *scene)
{
    if (scene) {
        scene_arena arena = scene->arena;
        ntl_buffer_free(&scene->entries);
        ntl_scene_release(&arena);
    }
}

uint32_t ntl_scene_add(ntl_scene *scene, uint32_t parent, const char *key)
{
    scene_entry entry = {ntl_scene_keep(&scene->arena, key, strlen(key) + 1), parent};
    return entry.key && ntl_scene_push(&scene->arena, &scene->entries, &entry, sizeof entry)
               ? ++scene->count
               : 0;
}

/* The table's cell that holds the child, or else the empty one where it belongs. */
static uint32_t *cell_of(const ntl_scene *scene, uint32_t parent, const char *key, size_t length)
{
    uint64_t hash = parent;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ hash >> 29) * UINT64_C(0x9e3779b97f4a7c15) + (unsigned char)key[i];
    }
    for (hash = hash * UINT64_C(0x9e3779b97f4a7c15) >> 32;; hash++) {
        uint32_t *cell = &scene->table[hash % scene->table_size];
        const scene_entry *entry = *cell ? ntl_scene_entry(scene, *cell) : NULL;
        if (!entry || (entry->parent == parent && strncmp(entry->key, key, length) == 0 &&
                       !entry->key[length])) {
            return cell;
        }
    }
}

bool ntl_scene_close(ntl_scene *scene)
{
    scene->table_size = 2 * (size_t)scene->count + 1;
    scene->table = ntl_scene_allocate(&scene->arena, scene->table_size * sizeof *scene->table);
    scene->entities = ntl_scene_allocate(&scene->arena, scene->count * sizeof *scene->entities);
    if (!scene->table || !scene->entities) {
        return false;
    }
    for (uint32_t number = 1; number <= scene->count; number++) {
        const scene_entry *entry = ntl_scene_entry(scene, number);
        *cell_of(scene, entry->parent, entry->key, strlen(entry->key)) = number;
    }
    return true;
}

/* 1 for ".", 2 for "..", and 0 for any other step. */
static size_t count_dots(const char *step)
{
    size_t dots = strspn(step, ".");
    return dots <= 2 && dots == strcspn(step, "/") ? dots : 0;
}

bool ntl_scene_is_step(const char *key)
{
    return *key && !strchr(key, '/') && !count_dots(key);
}

const char *ntl_scene_follow(const ntl_scene *scene, const char *path, uint32_t *number)
{
    *number = count_dots(path) ? *number : 0;
    if (strcmp(path, "/") == 0) {
        return NULL;
    }
    for (const char *step = path + (*path == '/');; step++) {
        size_t length = strcspn(step, "/");
        size_t dots = count_dots(step);
        if (dots == 2 && *number) {
            *number = ntl_scene_entry(scene, *number)->parent;
        } else if (dots != 1) {
            uint32_t child = *cell_of(scene, *number, step, length);
            if (!child) {
                return step;
            }
            *number = child;
        }
        step += length;
        if (!*step) {
            return NULL;
        }
    }
}

ntl_entity ntl_scene_find(const ntl_scene *scene, const char *path)
{
    uint32_t number = 0;
    return scene && path && !ntl_scene_follow(scene, path, &number) && number
               ? scene->entities[number - 1]
               : 0;
}

size_t ntl_scene_count(const ntl_scene *scene)
{
    return scene ? scene->count : 0;
}

ntl_entity ntl_scene_entity_at(const ntl_scene *scene, size_t index)
{
    return index < ntl_scene_count(scene) ? scene->entities[index] : 0;
}
