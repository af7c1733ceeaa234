#include "loader.h"

#include "mod_paths.h"
#include "path.h"

struct location loader_locate(struct loader *loader, const char *path, const char *name)
{
    const struct file_system *file_system = loader->file_system;
    return (struct location){path, name, file_system->identify(file_system, loader->arena, path)};
}

const char *loader_game_folder(const struct loader *loader)
{
    const struct project *project = loader->project;
    return project && project->mods.count
               ? path_directory(loader->arena, project->sources.items[0]->path)
               : NULL;
}

static bool may_name(struct loader *loader, const char *path, struct span reference)
{
    if (loader->allowed_folders.count == 0 ||
        is_within_folders(loader->arena, path, loader->allowed_folders)) {
        return true;
    }
    diagnose(loader->diagnostics, DIAGNOSTIC_MOD_FORBIDDEN, reference, "a mod cannot read '%s'",
             path)
        ->hint = "with links followed, it is outside the mod's folder, the game's and std/";
    return false;
}

const struct source *loader_read(struct loader *loader, struct location location,
                                 struct span reference)
{
    if (!may_name(loader, location.path, reference)) {
        return NULL;
    }
    struct source *source =
        location.identity ? map_get(&loader->sources_by_identity, location.identity) : NULL;
    if (source) {
        return source;
    }
    struct file_contents contents =
        loader->file_system->read(loader->file_system, loader->arena, location.path);
    const char *problem = contents.problem;
    if (!problem) {
        source =
            source_create(loader->arena, location.path, contents.bytes, contents.size, &problem);
    }
    if (!source) {
        diagnose(loader->diagnostics, contents.problem ? DIAGNOSTIC_FILE : DIAGNOSTIC_ENCODING,
                 reference, "cannot read '%s': %s", location.path, problem);
        return NULL;
    }
    source->name = location.name;
    source->is_rewritten = contents.is_rewritten;
    source->identity = location.identity;
    source->index = (uint32_t)loader->project->sources.count;
    source->root = (uint32_t)loader->project->mods.count;
    source->mod = source->root ? loader->project->mods.items[source->root - 1].name : NULL;
    ARRAY_PUSH(loader->arena, &loader->project->sources, source);
    if (location.identity) {
        map_put(loader->arena, &loader->sources_by_identity, location.identity, source);
    }
    return source;
}
