/* Follows .include and .extern from each root file, and parses the Lua on the way. */
#include "characters.h"
#include "loader.h"
#include "lua_syntax.h"
#include "mod_paths.h"
#include "ntl_lexer.h"
#include "path.h"

#include <string.h>

/* Where a path leads that `namer` holds. The location has no identity if there is no such file. */
static struct location search(struct loader *loader, const struct source *namer, const char *path)
{
    struct arena *arena = loader->arena;
    /* Outputs hold no absolute path, so such a file goes by its last part. */
    const char *name = path_is_absolute(path) ? path_file_name(path) : path;
    const char *beside = path_join(arena, path_directory(arena, namer->path), path);
    struct location location = loader_locate(
        loader, beside,
        path_is_absolute(path)
            ? name
            : path_normalize(arena, path_join(arena, path_directory(arena, namer->name), name)));
    const char *game = loader_game_folder(loader);
    if (!location.identity && game) {
        location = loader_locate(loader, path_join(arena, game, path), path_normalize(arena, name));
    }
    for (size_t i = 0; !location.identity && i < loader->include_directories.count; i++) {
        location =
            loader_locate(loader, path_join(arena, loader->include_directories.items[i], path),
                          path_normalize(arena, name));
    }
    location.path = location.identity ? location.path : beside;
    return location;
}

static const struct source *find_source(struct loader *loader, const struct directive *directive)
{
    const char *path = path_with_slashes(loader->arena, directive->name.text);
    struct location location = search(loader, directive->file->source, path);
    if (location.identity) {
        const struct source *source = loader_read(loader, location, directive->name.span);
        if (source) {
            ARRAY_PUSH(loader->arena, &loader->project->links,
                       (struct file_link){directive->name.span, source});
        }
        return source;
    }
    struct diagnostic *error = diagnose(loader->diagnostics, DIAGNOSTIC_FILE, directive->name.span,
                                        "cannot find '%s'", directive->name.text);
    const char *lookalike = describe_lookalike(loader->arena, path, strlen(path));
    if (lookalike) {
        diagnostic_hint(error, "the path holds a %s", lookalike);
    } else {
        diagnostic_hint(error, "looked for '%s', then in any -I folders and among NTL's own files",
                        location.path);
    }
    return NULL;
}

static void parse_chunk(struct loader *loader, struct directive *directive,
                        enum lua_chunk_kind kind)
{
    /* Where an unclosed body ends is a guess, and its own error has been reported. */
    struct diagnostics discarded = {.arena = loader->arena};
    struct lua_function *chunk = lua_parse_or_mend_chunk(
        directive->is_unclosed ? &discarded : loader->diagnostics, directive->lua, kind);
    if (chunk) {
        chunk->is_mended |= directive->is_unclosed;
        ARRAY_PUSH(loader->arena, &loader->chunks, chunk);
    }
    directive->chunk = chunk;
}

static bool is_joined(const struct directive *handler)
{
    bool is_found = false;
    for (size_t i = 0; i < handler->block.directives.count; i++) {
        is_found |= handler->block.directives.items[i]->kind == DIRECTIVE_ON;
    }
    return is_found;
}

/* `owner` is the directive that holds this one, or NULL. */
static void parse_lua(struct loader *loader, struct directive *directive,
                      const struct directive *owner)
{
    for (size_t i = 0; i < directive->block.directives.count; i++) {
        parse_lua(loader, directive->block.directives.items[i], directive);
    }
    if (directive->kind == DIRECTIVE_EXTERN) {
        const struct source *script = find_source(loader, directive);
        directive->lua = (struct span){script, 0, script ? script->length : 0};
    }
    bool is_handler = owner && owner->kind == DIRECTIVE_HANDLER;
    if (directive->lua.source && is_handler && is_joined(owner)) {
        ARRAY_PUSH(loader->arena, &loader->joined_bodies, directive);
    } else if (directive->lua.source) {
        parse_chunk(loader, directive, is_handler ? LUA_CHUNK_HANDLER : LUA_CHUNK_PLAIN);
    }
}

/* Once all files of a root are read, since a declaration in any of them may hide `receiver`. */
static void parse_joined_bodies(struct loader *loader)
{
    const directive_list *all = &loader->project->directives;
    bool is_hidden = false;
    for (size_t i = 0; loader->joined_bodies.count && i < all->count; i++) {
        const struct directive *directive = all->items[i];
        bool declares = directive->kind >= DIRECTIVE_CONST && directive->kind <= DIRECTIVE_LIBRARY;
        is_hidden |= declares && directive->name.text && !strcmp(directive->name.text, "receiver");
    }
    for (size_t i = 0; i < loader->joined_bodies.count; i++) {
        parse_chunk(loader, loader->joined_bodies.items[i],
                    is_hidden ? LUA_CHUNK_HANDLER : LUA_CHUNK_JOINED);
    }
    loader->joined_bodies.count = 0;
}

static void load_file(struct loader *loader, const struct source *source,
                      const struct syntax_file *includer, int depth);

static void load_include(struct loader *loader, const struct directive *include, int depth)
{
    const struct source *source = find_source(loader, include);
    if (source && map_get(&loader->parsed_paths, source->path)) {
        return;
    }
    if (source && depth < MAX_INCLUDE_DEPTH) {
        load_file(loader, source, include->file, depth + 1);
        return;
    }
    loader->project->is_cut_short = true;
    if (source) {
        diagnose(loader->diagnostics, DIAGNOSTIC_LIMIT, include->name.span,
                 "includes are nested more than %d files deep", MAX_INCLUDE_DEPTH);
    }
}

static void load_file(struct loader *loader, const struct source *source,
                      const struct syntax_file *includer, int depth)
{
    struct project *project = loader->project;
    struct syntax_file *file = ntl_parse(loader->diagnostics, source);
    file->index = project->files.count;
    file->includer = includer;
    project->is_cut_short |= file->is_cut_short;
    ARRAY_PUSH(loader->arena, &project->files, file);
    map_put(loader->arena, &loader->parsed_paths, source->path, file);

    for (size_t i = 0; i < file->block.directives.count; i++) {
        struct directive *directive = file->block.directives.items[i];
        if (directive->kind == DIRECTIVE_INCLUDE) {
            load_include(loader, directive, depth);
        } else {
            parse_lua(loader, directive, NULL);
            ARRAY_PUSH(loader->arena, &project->directives, directive);
        }
    }
}

/* Saves hold the name, so it has to be text and tell the mod from the others. */
static bool check_mod_name(struct loader *loader, const char *name, const char *path)
{
    if (strlen(name) > MAX_MOD_NAME_LENGTH || !ntl_utf8_is_valid(name, strlen(name))) {
        diagnose(loader->diagnostics, DIAGNOSTIC_ENCODING, (struct span){0},
                 "the name of the mod '%s' must be UTF-8 of at most %d bytes", path,
                 MAX_MOD_NAME_LENGTH);
        return false;
    }
    for (size_t i = 0; i + 1 < loader->project->mods.count; i++) {
        if (strcmp(loader->project->mods.items[i].name, name) == 0) {
            diagnose(loader->diagnostics, DIAGNOSTIC_DUPLICATE_NAME, (struct span){0},
                     "cannot add '%s': there is already a mod named '%s'", path, name)
                ->hint = "a mod.ntl goes by the name of its folder, and another file by its own";
            return false;
        }
    }
    return true;
}

static const struct source *read_mod(struct loader *loader, const char *name, const char *path)
{
    const char *source_name = arena_format(loader->arena, "mods/%s/%s", name, path_file_name(path));
    const struct source *source =
        check_mod_name(loader, name, path)
            ? loader_read(loader, loader_locate(loader, path, source_name), (struct span){0})
            : NULL;
    if (source && source->root != loader->project->mods.count) {
        diagnose(loader->diagnostics, DIAGNOSTIC_FILE, (struct span){0},
                 "'%s' cannot be a mod, since %s has already read it", path,
                 source->mod ? "another mod" : "the game");
        return NULL;
    }
    return source;
}

static void load_mod(struct loader *loader, const char *path)
{
    struct arena *arena = loader->arena;
    struct project *project = loader->project;
    const char *name = mod_name(arena, path);
    ARRAY_PUSH(arena, &project->mods, (struct mod){name, NULL});
    loader->allowed_folders =
        mod_folders(arena, project->sources.items[0]->path, path, loader->include_directories);
    size_t earlier = loader->diagnostics->list.count;
    const struct source *source = read_mod(loader, name, path);
    if (source) {
        project->mods.items[project->mods.count - 1].source = source;
        load_file(loader, source, NULL, 0);
        parse_joined_bodies(loader);
        load_modules(loader);
        return;
    }
    project->is_cut_short = true;
    /* These have no place to tell whose they are. */
    for (size_t i = earlier; i < loader->diagnostics->list.count; i++) {
        loader->diagnostics->list.items[i]->mod = name;
        loader->diagnostics->list.items[i]->root = (uint32_t)project->mods.count;
    }
}

struct project *project_load(struct diagnostics *diagnostics, const struct file_system *file_system,
                             const char *root_path, string_list mod_paths,
                             string_list include_directories)
{
    struct arena *arena = diagnostics->arena;
    struct loader loader = {arena, diagnostics, file_system, include_directories,
                            .project = ARENA_NEW(arena, struct project)};
    struct location location = loader_locate(&loader, root_path, path_file_name(root_path));
    const struct source *root = loader_read(&loader, location, (struct span){0});
    if (!root) {
        return NULL;
    }
    load_file(&loader, root, NULL, 0);
    parse_joined_bodies(&loader);
    load_modules(&loader);
    for (size_t i = 0; i < mod_paths.count; i++) {
        load_mod(&loader, mod_paths.items[i]);
    }
    return loader.project;
}

string_list project_named_files(struct arena *arena, const struct file_system *file_system,
                                const struct source *source, string_list include_directories)
{
    struct diagnostics discarded = {.arena = arena};
    struct loader loader = {arena, &discarded, file_system,
                            .include_directories = include_directories};
    string_list identities = {0};
    guess_required_files(&loader, source, &identities);
    const char *extension = strrchr(source->path, '.');
    if (extension && equal_ignoring_case(extension, ".lua")) {
        return identities;
    }
    ntl_token_list tokens = ntl_tokenize(&discarded, &(struct syntax_file){.source = source});
    for (size_t i = 1; i < tokens.count; i++) {
        if (tokens.items[i].kind == NTL_TOKEN_PATH &&
            tokens.items[i - 1].kind != NTL_TOKEN_ASSEMBLY) {
            const char *path = path_with_slashes(arena, ntl_token_text(arena, &tokens.items[i]));
            ARRAY_PUSH(arena, &identities, search(&loader, source, path).identity);
        }
    }
    return identities;
}
