/* ntlc --watch. It notes each path that a compilation asks about, found or not, and looks at them
 * again and again. That works on every file system and with every way of saving. It compares
 * contents as well as times, since two saves can share a timestamp. */
#include "command.h"
#include "platform.h"

#include <stdio.h>

enum {
    LOOK_MILLISECONDS = 100,
    /* A save takes steps, between which the file is missing or empty. It is taken to be over when
     * nothing has changed for this long. */
    SETTLE_MILLISECONDS = 40,
    /* A file that never rests must not hold the others up. */
    MAX_SETTLING_LOOKS = 10,
};

/* Zeroed for a file that is not there. */
struct state {
    uint64_t stamp;
    uint64_t contents;
};

struct sighting {
    const char *path;
    bool was_read;
    struct state state;
};

struct watcher {
    struct file_system file_system;
    struct arena *arena; /* Outlasts the compilation, so that a large one is not held while idle. */
    struct command command;
    ARRAY(struct sighting *) sightings;
    struct map sightings_by_path;
    enum exit_status status;
    bool has_changed;
    bool is_abandoned;
};

/* A file that cannot be read differs from an empty one. */
static uint64_t hash_contents(struct file_contents contents)
{
    if (contents.problem) {
        return hash_string(contents.problem);
    }
    uint64_t hash = contents.size;
    for (size_t i = 0; i < contents.size; i++) {
        hash = (hash ^ (unsigned char)contents.bytes[i]) * UINT64_C(0x100000001B3);
    }
    return hash;
}

/* The stamp is taken before the compiler sees the file, so a save in between is not missed. */
static struct sighting *sight(const struct file_system *self, const char *path)
{
    struct watcher *watcher = (struct watcher *)self;
    struct sighting *sighting = map_get(&watcher->sightings_by_path, path);
    if (!sighting) {
        sighting = ARENA_NEW(watcher->arena, struct sighting);
        sighting->path = arena_format(watcher->arena, "%s", path);
        sighting->state.stamp = file_stamp(path);
        map_put(watcher->arena, &watcher->sightings_by_path, sighting->path, sighting);
        ARRAY_PUSH(watcher->arena, &watcher->sightings, sighting);
    }
    return sighting;
}

static const char *identify(const struct file_system *self, struct arena *arena, const char *path)
{
    sight(self, path);
    return disk_file_system.identify(&disk_file_system, arena, path);
}

static struct file_contents read_source(const struct file_system *self, struct arena *arena,
                                        const char *path)
{
    struct sighting *sighting = sight(self, path);
    struct file_contents contents = disk_file_system.read(&disk_file_system, arena, path);
    sighting->was_read = true;
    sighting->state.contents = hash_contents(contents);
    return contents;
}

static void build(struct arena *arena, void *user)
{
    struct watcher *watcher = user;
    watcher->status = run_build(arena, &watcher->command);
}

static void look(struct arena *arena, void *user)
{
    struct watcher *watcher = user;
    for (size_t i = 0; i < watcher->sightings.count; i++) {
        struct sighting *sighting = watcher->sightings.items[i];
        struct state now = {.stamp = file_stamp(sighting->path)};
        if (sighting->was_read) {
            now.contents =
                hash_contents(disk_file_system.read(&disk_file_system, arena, sighting->path));
        }
        watcher->has_changed |=
            now.stamp != sighting->state.stamp || now.contents != sighting->state.contents;
        sighting->state = now;
    }
}

static bool changes_within(struct watcher *watcher, int milliseconds)
{
    watcher->has_changed = false;
    watcher->is_abandoned = !platform_wait_while_stderr_is_read(milliseconds);
    return !watcher->is_abandoned && compiler_run(0, look, watcher) && watcher->has_changed;
}

static void run_round(struct arena *arena, void *user)
{
    struct watcher *watcher = user;
    watcher->arena = arena;
    if (!compiler_run(0, build, watcher)) {
        report_lack_of_memory(&watcher->command);
    }
    if (!watcher->command.reports_json) {
        fprintf(stderr, "ntlc: watching: %s\n",
                watcher->status == STATUS_SUCCESS ? "ok" : "failed");
        fflush(stderr);
    }
    while (!changes_within(watcher, LOOK_MILLISECONDS) && !watcher->is_abandoned) {
    }
    for (int i = 0; i < MAX_SETTLING_LOOKS && changes_within(watcher, SETTLE_MILLISECONDS); i++) {
    }
}

enum exit_status run_watch(const struct command *command)
{
    for (;;) {
        struct watcher watcher = {
            {identify, read_source}, .command = *command, .status = STATUS_ERRORS};
        watcher.command.compiler.file_system = &watcher.file_system;
        if (!compiler_run(0, run_round, &watcher)) {
            report_lack_of_memory(command);
            return STATUS_ERRORS;
        }
        if (watcher.is_abandoned) {
            return STATUS_SUCCESS;
        }
    }
}
