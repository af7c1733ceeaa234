/* The files are looked at again and again, which works on every file system and with every way of
 * saving. Contents are compared as well as times, since two saves can share a timestamp. */
#include "watch.h"

#include "compiler.h"

#include <string.h>
#include <xxhash.h>

enum {
    LOOK_MILLISECONDS = 100,
    /* A save takes steps, between which the file is missing or empty. It is taken to be over when
     * nothing has changed for this long. */
    SETTLE_MILLISECONDS = 40,
    /* A file that never rests must not hold the others up. */
    MAX_SETTLING_LOOKS = 10,
};

struct sighting {
    const char *path;
    bool was_identified;
    bool was_read;
    const char *identity;
    struct file_contents contents;
    /* As of the latest look. */
    uint64_t stamp;
    uint64_t hash; /* Of the contents if they were read, and else whether the file is there. */
};

/* A file that cannot be read differs from an empty one. */
static uint64_t hash_contents(struct file_contents contents)
{
    return contents.problem ? hash_string(contents.problem)
                            : XXH3_64bits(contents.bytes, contents.size);
}

static uint64_t stamp_of(const struct source_watch *watch, const char *path)
{
    return watch->real == &disk_file_system ? ntl_file_stamp(path) : 0;
}

/* The stamp is taken before the compiler sees the file, so a save in between is not missed. */
static struct sighting *sight(struct source_watch *watch, const struct arena *asker,
                              const char *path)
{
    watch->arena.out_of_memory = asker->out_of_memory;
    struct sighting *sighting = map_get(&watch->sightings_by_path, path);
    if (!sighting) {
        sighting = ARENA_NEW(&watch->arena, struct sighting);
        sighting->path = arena_copy(&watch->arena, path, strlen(path));
        sighting->stamp = stamp_of(watch, path);
        map_put(&watch->arena, &watch->sightings_by_path, sighting->path, sighting);
        ARRAY_PUSH(&watch->arena, &watch->sightings, sighting);
    }
    return sighting;
}

/* As from any file system, what the asker gets lies in its own arena, which may outlast the watch.
 */
static const char *copy_text(struct arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text)) : NULL;
}

static const char *identify(const struct file_system *self, struct arena *arena, const char *path)
{
    struct source_watch *watch = (struct source_watch *)self;
    struct sighting *sighting = sight(watch, arena, path);
    if (!sighting->was_identified) {
        sighting->identity = watch->real->identify(watch->real, &watch->arena, sighting->path);
        sighting->was_identified = true;
        sighting->hash = sighting->was_read ? sighting->hash : sighting->identity != NULL;
    }
    return copy_text(arena, sighting->identity);
}

static struct file_contents read_source(const struct file_system *self, struct arena *arena,
                                        const char *path)
{
    struct source_watch *watch = (struct source_watch *)self;
    struct sighting *sighting = sight(watch, arena, path);
    if (!sighting->was_read) {
        sighting->contents = watch->real->read(watch->real, &watch->arena, sighting->path);
        sighting->was_read = true;
        sighting->hash = hash_contents(sighting->contents);
    }
    struct file_contents kept = sighting->contents;
    return (struct file_contents){.bytes =
                                      kept.bytes ? arena_copy(arena, kept.bytes, kept.size) : NULL,
                                  kept.size,
                                  copy_text(arena, kept.problem)};
}

void source_watch_open(struct source_watch *watch, const struct file_system *real)
{
    *watch = (struct source_watch){{identify, read_source}, .real = real};
}

void source_watch_close(struct source_watch *watch)
{
    arena_release(&watch->arena);
}

static void look(struct arena *arena, void *user)
{
    struct source_watch *watch = user;
    const struct file_system *real = watch->real;
    for (size_t i = 0; i < watch->sightings.count; i++) {
        struct sighting *sighting = watch->sightings.items[i];
        uint64_t stamp = stamp_of(watch, sighting->path);
        uint64_t hash = sighting->was_read ? hash_contents(real->read(real, arena, sighting->path))
                                           : real->identify(real, arena, sighting->path) != NULL;
        watch->has_changed |= stamp != sighting->stamp || hash != sighting->hash;
        sighting->stamp = stamp;
        sighting->hash = hash;
    }
}

static bool has_changed(struct source_watch *watch)
{
    watch->has_changed = false;
    compiler_run(0, look, watch);
    return watch->has_changed;
}

bool source_watch_wait(struct source_watch *watch, bool (*pause)(void *user, int milliseconds),
                       void *user)
{
    do {
        if (!pause(user, LOOK_MILLISECONDS)) {
            return false;
        }
    } while (!has_changed(watch));
    for (int i = 0; i < MAX_SETTLING_LOOKS; i++) {
        if (!pause(user, SETTLE_MILLISECONDS)) {
            return false;
        }
        if (!has_changed(watch)) {
            break;
        }
    }
    return true;
}
