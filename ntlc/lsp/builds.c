/* Runs the compiler on the open documents, and keeps what it found until a file changes. */
#include "characters.h"
#include "server.h"

#include <string.h>

static const char *real_path(const struct server *server, struct arena *arena, const char *path)
{
    const struct document *document = find_document(server, path);
    return document ? arena_copy(arena, path, strlen(path)) : file_real_path(arena, path);
}

static const char *identify(const struct file_system *self, struct arena *arena, const char *path)
{
    const struct overlay *overlay = (const struct overlay *)self;
    const char *real = real_path(overlay->server, arena, path);
    uint64_t stamp = current_stamp(overlay->server, real);
    if (overlay->build) {
        ARRAY_PUSH(arena, &overlay->build->dependencies, (struct dependency){path, stamp});
    }
    return stamp ? real : NULL;
}

static struct file_contents read_file(const struct file_system *self, struct arena *arena,
                                      const char *path)
{
    const struct overlay *overlay = (const struct overlay *)self;
    const char *real = real_path(overlay->server, arena, path);
    for (size_t i = 0; i < overlay->drafts.count; i++) {
        const struct draft *draft = &overlay->drafts.items[i];
        if (strcmp(draft->path, real) == 0) {
            return (struct file_contents){
                .bytes = text_string(&draft->text), draft->text.length, NULL};
        }
    }
    const struct document *document = find_document(overlay->server, real);
    if (!document) {
        return disk_file_system.read(&disk_file_system, arena, path);
    }
    if (document->length > SOURCE_MAX_SIZE) {
        return (struct file_contents){
            .problem =
                arena_format(arena, "it is larger than the limit of %d bytes", SOURCE_MAX_SIZE)};
    }
    if (!starts_with(document->text, "\xEF\xBB\xBF")) {
        return (struct file_contents){.bytes = document->text, document->length, NULL};
    }
    /* A client that sends a byte order mark counts it as a column. */
    char *text = arena_copy(arena, document->text + 2, document->length - 2);
    text[0] = ' ';
    return (struct file_contents){.bytes = text, document->length - 2, NULL};
}

struct overlay overlay_of(const struct server *server)
{
    return (struct overlay){{identify, read_file}, .server = server};
}

struct compiler_options current_options(struct server *server)
{
    struct compiler_options options = {.warnings = server->options->warnings,
                                       .check_only = true,
                                       .skips_script = true,
                                       .no_compile = server->options->no_compile};
    const string_list *given = &server->options->include_directories;
    for (size_t i = 0; i < given->count; i++) {
        ARRAY_PUSH(&server->scratch, &options.include_directories, given->items[i]);
    }
    for (size_t i = 0; i < json_array_size(server->include_directories); i++) {
        ARRAY_PUSH(&server->scratch, &options.include_directories,
                   json_string_value(json_array_get(server->include_directories, i)));
    }
    return options;
}

static struct build *run_build(struct server *server, struct arena *arena, const char *root,
                               draft_list drafts, enum build_goal goal)
{
    struct build *build = ARENA_NEW(arena, struct build);
    build->root = arena_copy(arena, root, strlen(root));
    struct overlay overlay = overlay_of(server);
    overlay.drafts = drafts;
    overlay.build = build;
    struct compiler_options options = current_options(server);
    options.input_path = build->root;
    options.file_system = &overlay.file_system;
    options.mods = mods_of_game(arena, &overlay.file_system, build->root);
    options.skips_blame = true;
    options.no_compile |= goal == BUILD_NAMES;
    options.wants_verdicts = goal == BUILD_VERDICTS;
    build->compilation = compile(arena, &options);
    return build;
}

struct build *build_with_drafts(struct server *server, const char *root, draft_list drafts,
                                enum build_goal goal)
{
    return run_build(server, &server->scratch, root, drafts, goal);
}

static bool is_fresh(struct server *server, const struct build *build)
{
    for (size_t i = 0; i < build->dependencies.count; i++) {
        struct dependency dependency = build->dependencies.items[i];
        const char *path = real_path(server, &server->scratch, dependency.path);
        if (current_stamp(server, path) != dependency.stamp) {
            return false;
        }
    }
    return true;
}

static void release_slot(struct server *server, size_t slot)
{
    arena_release(&server->slots[slot].arena);
    server->slots[slot].build = NULL;
}

void release_builds(struct server *server)
{
    for (size_t i = 0; i < MAX_BUILDS; i++) {
        release_slot(server, i);
    }
}

static struct build *find_build(const struct server *server, const char *root)
{
    for (size_t i = 0; i < MAX_BUILDS; i++) {
        if (server->slots[i].build && strcmp(server->slots[i].build->root, root) == 0) {
            return server->slots[i].build;
        }
    }
    return NULL;
}

void update_builds(struct server *server)
{
    /* The roots of the document that changed last come first, should there be too many. */
    string_list roots = {0};
    struct map wanted = {0};
    for (const struct document *open = server->documents; open; open = open->next) {
        string_list own = find_roots(server, open->path);
        for (size_t i = 0; i < own.count && roots.count < MAX_BUILDS; i++) {
            if (!map_add(&server->scratch, &wanted, own.items[i], server)) {
                ARRAY_PUSH(&server->scratch, &roots, own.items[i]);
            }
        }
    }
    for (size_t i = 0; i < MAX_BUILDS; i++) {
        const struct build *build = server->slots[i].build;
        if (build && !(map_get(&wanted, build->root) && is_fresh(server, build))) {
            release_slot(server, i);
            server->has_changes = true;
        }
    }
    for (size_t i = 0, slot = 0; i < roots.count; i++) {
        if (find_build(server, roots.items[i])) {
            continue;
        }
        while (server->slots[slot].build) {
            slot++;
        }
        struct arena *arena = &server->slots[slot].arena;
        *arena = (struct arena){.limit = MEMORY_LIMIT, .out_of_memory = &server->out_of_memory};
        server->slots[slot].build =
            run_build(server, arena, roots.items[i], (draft_list){0}, BUILD_DIAGNOSTICS);
        server->has_changes = true;
    }
}

build_list current_builds(struct server *server)
{
    build_list builds = {0};
    for (size_t i = 0; i < MAX_BUILDS; i++) {
        if (server->slots[i].build) {
            ARRAY_PUSH(&server->scratch, &builds, server->slots[i].build);
        }
    }
    return builds;
}

struct build *build_of_root(struct server *server, const char *root)
{
    struct build *build = find_build(server, root);
    return build ? build : build_with_drafts(server, root, (draft_list){0}, BUILD_DIAGNOSTICS);
}

build_list builds_reaching(struct server *server, const char *path)
{
    string_list roots = find_roots(server, path);
    build_list builds = {0};
    for (size_t i = 0; i < roots.count; i++) {
        struct build *build = build_of_root(server, roots.items[i]);
        ARRAY_PUSH(&server->scratch, &builds, build);
    }
    return builds;
}

const struct source *build_source(const struct build *build, const char *path)
{
    const source_list *sources = &build->compilation.sources;
    for (size_t i = 0; i < sources->count; i++) {
        if (strcmp(sources->items[i]->identity, path) == 0) {
            return sources->items[i];
        }
    }
    return NULL;
}

const struct index *build_index(struct build *build)
{
    if (!build->index) {
        build->index = index_compilation(&build->compilation, (struct span){0});
    }
    return build->index;
}
