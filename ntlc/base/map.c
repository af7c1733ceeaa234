#include "map.h"

#include <string.h>

struct map_entry {
    const char *key;
    void *value;
    uint64_t hash;
};

/* FNV-1a, folded so that the low bits depend on the high ones. */
uint64_t hash_string(const char *key)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *key; key++) {
        hash = (hash ^ (unsigned char)*key) * 0x100000001b3U;
    }
    return hash ^ (hash >> 32);
}

static struct map_entry *find_entry(const struct map *map, const char *key, uint64_t hash)
{
    for (size_t i = (size_t)hash;; i++) {
        struct map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0)) {
            return entry;
        }
    }
}

static void grow(struct arena *arena, struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity == 0 ? 4 : old.capacity * 2;
    map->entries = ARENA_NEW_ARRAY(arena, struct map_entry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key) {
            *find_entry(map, old.entries[i].key, old.entries[i].hash) = old.entries[i];
        }
    }
}

void *map_get(const struct map *map, const char *key)
{
    return map->count == 0 ? NULL : find_entry(map, key, hash_string(key))->value;
}

void map_put(struct arena *arena, struct map *map, const char *key, void *value)
{
    if (map->count * 4 >= map->capacity * 3) {
        grow(arena, map);
    }
    uint64_t hash = hash_string(key);
    struct map_entry *entry = find_entry(map, key, hash);
    map->count += !entry->key;
    *entry = (struct map_entry){key, value, hash};
}
