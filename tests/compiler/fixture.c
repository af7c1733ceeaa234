#include "fixture.h"

#include <stdlib.h>

int create_arena(void **state)
{
    *state = calloc(1, sizeof(struct arena));
    return *state ? 0 : -1;
}

int destroy_arena(void **state)
{
    arena_release(*state);
    free(*state);
    return 0;
}

static const struct file_contents *find(const struct file_system *self, const char *path)
{
    return map_get(&((const struct memory_files *)self)->contents, path);
}

static const char *identify(const struct file_system *self, struct arena *arena, const char *path)
{
    (void)arena;
    return find(self, path) ? path : NULL;
}

static struct file_contents read_file(const struct file_system *self, struct arena *arena,
                                      const char *path)
{
    (void)arena;
    const struct file_contents *contents = find(self, path);
    return contents ? *contents : (struct file_contents){.problem = "there is no such file"};
}

struct memory_files *memory_files_create(struct arena *arena)
{
    struct memory_files *files = ARENA_NEW(arena, struct memory_files);
    files->file_system = (struct file_system){identify, read_file};
    return files;
}

void memory_files_add(struct arena *arena, struct memory_files *files, const char *path,
                      const char *bytes, size_t size)
{
    struct file_contents *contents = ARENA_NEW(arena, struct file_contents);
    *contents = (struct file_contents){.bytes = bytes, size, NULL};
    map_put(arena, &files->contents, path, contents);
}

struct compilation compile_files(struct arena *arena, const struct memory_files *files)
{
    return compile(arena,
                   &(struct compiler_options){"game.ntl", .file_system = &files->file_system});
}

struct compilation compile_text(struct arena *arena, const char *text)
{
    struct memory_files *files = memory_files_create(arena);
    memory_files_add(arena, files, "game.ntl", text, strlen(text));
    return compile_files(arena, files);
}

const char *report_of(struct compilation compilation)
{
    struct text report = {.arena = compilation.arena};
    diagnostics_render(compilation.diagnostics, false, &report);
    return text_string(&report);
}
