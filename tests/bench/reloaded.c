/* The dungeon once every handler has been edited, reloaded and compiled in the background. */
#include "bench.h"
#include "game.h"

#include <ntl/compiler.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_SOURCE_BYTES = 256 * 1024
};

/* It changes a body's text, and nothing that the body does. */
static const char EDIT[] = " do end ";

static const void *read_edited(void *user, const char *path, size_t *size)
{
    (void)user;
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    char *text = bench_allocate(MOST_SOURCE_BYTES, 1);
    char *edited = bench_allocate(MOST_SOURCE_BYTES, 2);
    text[fread(text, 1, MOST_SOURCE_BYTES - 1, file)] = '\0';
    fclose(file);
    char *end = strstr(path, ".lua") ? stpcpy(edited, EDIT) : edited;
    const char *rest = text;
    for (const char *body; (body = strstr(rest, ".body")) && (body = strchr(body, '{'));) {
        end = stpcpy(stpncpy(end, rest, (size_t)(body + 1 - rest)), EDIT);
        rest = body + 1;
    }
    *size = (size_t)(stpcpy(end, rest) - edited);
    free(text);
    return edited;
}

static void release(void *user, const void *bytes)
{
    (void)user;
    free((void *)bytes);
}

static void fail_unless_note(void *user, const ntl_log_entry *entry)
{
    (void)user;
    if (entry->level != NTL_LOG_NOTE) {
        bench_fail("%s", entry->summary);
    }
}

static void expect_in_vm(ntl_gateway *gateway, uint32_t count)
{
    ntl_reload_report report = {0};
    ntl_read_reload_report(gateway, &report);
    if (report.vm_handlers != count) {
        bench_fail("%u handlers are in the VM, not %u", report.vm_handlers, count);
    }
}

static ntl_world *reloaded_world(const char *cache_folder, uint64_t cache_bytes)
{
    ntl_world *world = bench_world_with_log(&Game_schema, NTL_INLINE, fail_unless_note);
    ntl_gateway *gateway = ntl_world_gateway(world);
    const ntl_live_desc desc = {.sources = {.path = BENCH_SOURCES "/rules/game.ntl",
                                            .files = {.read = read_edited, .release = release}},
                                .watch = true,
                                .native = true,
                                .c_compiler = BENCH_C_COMPILER,
                                .cache_folder = cache_folder,
                                .cache_bytes = cache_bytes};
    const struct timespec frame = {.tv_nsec = 10L * 1000 * 1000};
    ntl_live *live;
    ntl_live_open(gateway, &desc, &live);
    while (!ntl_live_poll(live).compiled) {
        nanosleep(&frame, NULL);
    }
    expect_in_vm(gateway, Game_schema.handler_count);
    while (ntl_live_poll(live).is_speeding_up) {
        nanosleep(&frame, NULL);
    }
    expect_in_vm(gateway, 0);
    ntl_live_close(live);
    return world;
}

bench_sample ours_reloaded(bench_load load)
{
    char folder[] = "/tmp/ntl-bench-XXXXXX";
    if (!mkdtemp(folder)) {
        bench_fail("cannot make a folder in /tmp");
    }
    ntl_world *first = reloaded_world(folder, 0);
    /* This one finds its code in the cache, and then leaves that empty. */
    ntl_world *second = reloaded_world(folder, 1);
    char inner[sizeof folder + sizeof "/ntl-code"];
    snprintf(inner, sizeof inner, "%s/ntl-code", folder);
    rmdir(inner);
    rmdir(folder);
    bench_play_dungeon(first, load);
    return bench_play_dungeon(second, load);
}
