#include "studio.h"

#include <ntl/compiler.h>
#include <ntl/description.h>
#include <ntl/reload.h>

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PIPE_BYTES = 4096,
    SHORTEST_FADE_FRAMES = 512
};

/* A new file takes the place of the old, so the change shows however coarse the disk's clock is. */
void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen("new", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(rename("new", path), 0);
}

void write_wave(const char *path, int rate, int frames, int first, int end)
{
    size_t size = 44 + 2 * (size_t)frames;
    void *bytes = test_malloc(size);
    SDL_RWops *out = SDL_RWFromMem(bytes, (int)size);
    SDL_RWwrite(out, "RIFF", 4, 1);
    SDL_WriteLE32(out, (Uint32)size - 8);
    SDL_RWwrite(out, "WAVEfmt ", 8, 1);
    const Uint32 format[] = {16, 1 | 1 << 16, (Uint32)rate, 2 * (Uint32)rate, 2 | 16 << 16};
    for (size_t i = 0; i < SDL_arraysize(format); i++) {
        SDL_WriteLE32(out, format[i]);
    }
    SDL_RWwrite(out, "data", 4, 1);
    SDL_WriteLE32(out, 2 * (Uint32)frames);
    for (int i = 0; i < frames; i++) {
        SDL_WriteLE16(out, (Uint16)(first + (int64_t)(end - first) * i / frames));
    }
    SDL_RWclose(out);
    write_bytes(path, bytes, size);
    test_free(bytes);
}

static void keep_log(void *user, const ntl_log_entry *entry)
{
    studio *room = user;
    SDL_LockMutex(room->log_lock);
    SDL_strlcat(room->log, entry->summary, sizeof room->log);
    SDL_strlcat(room->log, "\n", sizeof room->log);
    room->log_lines++;
    SDL_UnlockMutex(room->log_lock);
}

void expect_log(studio *room, int lines, const char *part)
{
    if (room->log_lines != lines || !strstr(room->log, part)) {
        fail_msg("the log is not %d lines with \"%s\":\n%s", lines, part, room->log);
    }
    room->log[0] = '\0';
    room->log_lines = 0;
}

int studio_open(void **state)
{
    studio *room = *state = calloc(1, sizeof *room);
    if (!room) {
        return 1;
    }
    room->log_lock = SDL_CreateMutex();
    room->desc = (ntl_app_desc){.width = 8,
                                .height = 8,
                                .world = {.log = keep_log, .user = room},
                                .frames = UINT64_MAX,
                                .hide_log = true,
                                .parts = {ntl_audio_part()}};
    SDL_setenv("SDL_AUDIODRIVER", "disk", 1);
    write_wave("flat.wav", RATE, FLAT_FRAMES, FLAT, FLAT);
    write_wave("short.wav", RATE, SHORT_FRAMES, FLAT, FLAT);
    write_wave("clock.wav", RATE, 3 * RATE, 0, 3 * CLOCK_SECOND);
    return 0;
}

int studio_close(void **state)
{
    studio *room = *state;
    if (room->app) {
        stop_app(room);
    }
    int status = room->log_lines;
    if (status) {
        print_error("unread in the log: %s\n", room->log);
    }
    SDL_DestroyMutex(room->log_lock);
    free(room);
    return status;
}

static const ntl_compilation *compile(const studio *room, const char *declarations,
                                      const char *steps)
{
    char text[4096];
    SDL_snprintf(text, sizeof text,
                 "%s\n.include std/audio.ntl;\n.message Step { .field int32 N; }\n"
                 ".component Script { .handler Step { .body { local n = msg.N\n%s\n} } }\n"
                 ".entity Main { .components { Script } }\n",
                 declarations, steps);
    write_bytes("rules.ntl", text, strlen(text));
    const ntl_compilation *made = NULL;
    const char *const mods[] = {room->mod, NULL};
    const ntl_compile_desc sources = {.path = "rules.ntl", .mods = mods};
    if (ntl_compile(&sources, &made) != NTL_OK) {
        fail_msg("%s", made ? made->report : "out of memory");
    }
    return made;
}

static bool spawn_main(ntl_app *app, void *user)
{
    (void)user;
    ntl_id main = ntl_find_id(ntl_app_descriptor(app)->world.schema, "Main");
    return ntl_spawn(ntl_app_gateway(app), main) != 0;
}

void start(studio *room, const char *steps)
{
    const ntl_compilation *made = compile(room, "", steps);
    const ntl_schema_desc script = {.data = made->script, .size = made->script_size};
    assert_int_equal(ntl_schema_open(&script, &room->desc.world.schema), NTL_OK);
    ntl_compilation_free(made);

    unlink("speaker");
    assert_int_equal(mkfifo("speaker", 0600), 0);
    room->speaker = open("speaker", O_RDONLY | O_NONBLOCK);
    if (fcntl(room->speaker, F_SETPIPE_SZ, PIPE_BYTES) != PIPE_BYTES) {
        skip();
    }
    assert_int_equal(fcntl(room->speaker, F_SETFL, 0), 0);

    room->desc.initialize = spawn_main;
    room->app = ntl_app_create(&room->desc);
    if (!room->app) {
        fail_msg("%s", room->log);
    }
}

void stop_app(studio *room)
{
    close(room->speaker);
    int status = ntl_app_destroy(room->app);
    room->app = NULL;
    ntl_schema_close(room->desc.world.schema);
    assert_int_equal(status, 0);
}

void reload(studio *room, const char *declarations, const char *steps)
{
    const ntl_compilation *made = compile(room, declarations, steps);
    ntl_status status =
        ntl_reload_memory(ntl_app_gateway(room->app), made->script, made->script_size);
    ntl_compilation_free(made);
    assert_int_equal(status, NTL_OK);
}

void turns(studio *room, int count)
{
    for (int i = 0; i < count; i++) {
        assert_true(ntl_app_turn(room->app));
    }
}

void step(studio *room, int number)
{
    ntl_gateway *gateway = ntl_app_gateway(room->app);
    ntl_id message = ntl_find_id(ntl_gateway_schema(gateway), "Step");
    int32_t value = number;
    assert_int_equal(ntl_broadcast(gateway, 0, message, &value, sizeof value), NTL_OK);
    turns(room, 1);
}

stereo listen_to(studio *room, int frames)
{
    assert_int_in_range(frames, 1, SDL_arraysize(room->heard));
    size_t size = (size_t)frames * sizeof(stereo);
    for (size_t done = 0; done < size;) {
        ssize_t got = read(room->speaker, (char *)room->heard + done, size - done);
        assert_true(got > 0);
        done += (size_t)got;
    }
    return room->heard[frames - 1];
}

stereo settle(studio *room)
{
    return listen_to(room, DELAY + SHORTEST_FADE_FRAMES);
}

int count_sounding(const studio *room, int frames)
{
    int count = 0;
    for (int i = 0; i < frames; i++) {
        count += room->heard[i].left || room->heard[i].right;
    }
    return count;
}
