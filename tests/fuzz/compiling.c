#include "compiling.h"

#include "describe.h"
#include "encoding.h"
#include "formatter.h"
#include "outputs.h"

#include <jansson.h>
#include <lauxlib.h>

#include <stdlib.h>
#include <string.h>

enum {
    MEMORY_LIMIT = 512 * 1024 * 1024
};

struct project_files {
    struct file_system file_system;
    const struct project_text *text;
};

static bool is_standard(const char *path)
{
    static const char folder[] = DEFINITIONS "/std/";
    return strncmp(path, folder, sizeof folder - 1) == 0 && !strchr(path + sizeof folder - 1, '/');
}

static const struct bytes *find_text(const struct file_system *self, const char *path)
{
    const struct project_text *text = ((const struct project_files *)self)->text;
    const char *extension = strrchr(path, '.');
    if (!extension || strstr(path, "std/")) {
        return NULL;
    }
    if (strcmp(extension, ".ntl") == 0) {
        return strcmp(path, "game.ntl") == 0 ? &text->root : &text->include;
    }
    if (strcmp(extension, ".lua") == 0) {
        return strcmp(path, "library.lua") == 0 ? &text->library : &text->script;
    }
    return NULL;
}

static const char *identify(const struct file_system *self, struct arena *arena, const char *path)
{
    if (is_standard(path)) {
        return disk_file_system.identify(&disk_file_system, arena, path);
    }
    return find_text(self, path) ? path : NULL;
}

static struct file_contents read_file(const struct file_system *self, struct arena *arena,
                                      const char *path)
{
    if (is_standard(path)) {
        return disk_file_system.read(&disk_file_system, arena, path);
    }
    const struct bytes *text = find_text(self, path);
    return text ? (struct file_contents){.bytes = text->start, text->size, NULL}
                : (struct file_contents){.problem = "there is no such file"};
}

static void require_json(const struct text *text)
{
    /* Jansson's integers are signed, and a uint64 may be larger. */
    json_t *value =
        json_loadb(text_string(text), text->length,
                   JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    REQUIRE(value);
    json_decref(value);
}

static void require_lua(const struct text *text)
{
    lua_State *lua = luaL_newstate();
    REQUIRE(luaL_loadbufferx(lua, text_string(text), text->length, "=", "t") == LUA_OK);
    lua_close(lua);
}

static void require_within_file(struct span span)
{
    REQUIRE(!span.source || (span.start <= span.end && span.end <= span.source->length));
}

static void check_diagnostics(struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        const struct diagnostic *diagnostic = diagnostics->list.items[i];
        require_within_file(diagnostic->span);
        for (size_t j = 0; j < diagnostic->notes.count; j++) {
            require_within_file(diagnostic->notes.items[j].span);
        }
    }
    struct text report = {.arena = diagnostics->arena};
    diagnostics_render(diagnostics, false, &report);
    /* A source must not be able to command the terminal that shows its errors. */
    REQUIRE(!memchr(text_string(&report), '\x1B', report.length));
    struct text json = {.arena = diagnostics->arena};
    describe_diagnostics(diagnostics, &json);
    require_json(&json);
}

static void keep_outputs(const struct compilation *compilation, const char *parent)
{
    char *folder = arena_format(compilation->arena, "%s/XXXXXX", parent);
    REQUIRE(mkdtemp(folder));
    write_outputs(compilation, &(struct output_options){.directory = folder});
    REQUIRE(compilation->diagnostics->error_count == 0);
}

/* Rejected texts would crowd a corpus, and few of their mutants reach the C. So while C is wanted,
 * libFuzzer is told that they have covered nothing. */
static void forget_coverage(void)
{
#ifdef NTL_FUZZING
    extern unsigned char first_counter[] __asm__("__start___sancov_cntrs");
    extern unsigned char past_counters[] __asm__("__stop___sancov_cntrs");
    memset(first_counter, 0, (uintptr_t)past_counters - (uintptr_t)first_counter);
#endif
}

void check_compiling(struct arena *arena, const struct project_text *text)
{
    struct project_files files = {{.identify = identify, .read = read_file}, text};
    struct compiler_options options = {"game.ntl", .file_system = &files.file_system,
                                       .explain = true, .emit_json = true, .emit_dot = true};
    ARRAY_PUSH(arena, &options.include_directories, DEFINITIONS);
    /* Where the root has no use for the second file, that is a mod. */
    if (text->include.size > 0 &&
        !strstr(arena_copy(arena, text->root.start, text->root.size), ".include")) {
        ARRAY_PUSH(arena, &options.mods, "mods/fuzzed/mod.ntl");
        options.leaves_out_broken_mods = true;
    }
    struct compilation compilation = compile(arena, &options);
    check_diagnostics(compilation.diagnostics);
    const char *folder = getenv("NTL_FUZZ_OUTPUT");
    if (compilation.diagnostics->error_count > 0) {
        if (folder) {
            forget_coverage();
        }
        return;
    }
    require_json(&compilation.json);
    require_lua(&compilation.script);
    if (folder) {
        keep_outputs(&compilation, folder);
    }
}

void check_formatting(struct arena *arena, struct bytes text)
{
    const char *problem;
    const struct source *source = source_create(arena, "game.ntl", text.start, text.size, &problem);
    if (!source) {
        return;
    }
    struct diagnostics diagnostics = {.arena = arena};
    struct text once = format_source(&diagnostics, source);
    REQUIRE(!once.bytes == (diagnostics.error_count > 0));
    if (!once.bytes) {
        return;
    }
    struct text encoded = encode_like(&once, text.start, text.size);
    REQUIRE(confirm_formatting(&diagnostics, source, &encoded));
    source = source_create(arena, "game.ntl", once.bytes, once.length, &problem);
    REQUIRE(source);
    struct text twice = format_source(&diagnostics, source);
    REQUIRE(twice.bytes);
    REQUIRE(twice.length == once.length && memcmp(twice.bytes, once.bytes, once.length) == 0);
}

void run_with_arena(void (*check)(struct arena *arena, void *input), const uint8_t *data,
                    size_t size)
{
    REQUIRE(compiler_run(MEMORY_LIMIT, check, &(struct bytes){(const char *)data, size}));
}
