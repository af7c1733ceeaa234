/* Finding a map's files, reading them, and noticing that they have changed. */
#include "base/assets.h"
#include "base/stamp.h"
#include "state.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

ntl_status ntl_tilemap_set_folder(ntl_context *context, const char *folder)
{
    ntl_tiled_state *state = ntl_tiled_state_of(context);
    if (state) {
        state->folder = folder;
    }
    return state ? NTL_OK : NTL_NO_MEMORY;
}

/* To free. NULL for what leads out of the game's folder. */
static char *locate(const ntl_tiled_state *state, const char *name)
{
    const ntl_asset_folders folders = {state->folder, state->schema->mods,
                                       state->schema->mod_count};
    const char *refusal;
    return ntl_find_asset(&folders, name, &refusal);
}

static int read_path(const char *path, size_t most_bytes, char **bytes, size_t *size)
{
    ntl_file_facts facts;
    int code = path ? ntl_path_examine(path, &facts) : EACCES;
    if (code) {
        return code;
    }
    /* A pipe would keep the world waiting. */
    if (facts.kind != NTL_FILE_KIND_PLAIN) {
        return facts.kind == NTL_FILE_KIND_FOLDER ? EISDIR : EINVAL;
    }
    ntl_file file;
    code = facts.size > most_bytes ? EFBIG : ntl_file_open(path, &file);
    if (code) {
        return code;
    }
    char *data = malloc((size_t)facts.size + 1);
    size_t used = 0;
    code = data ? 0 : ENOMEM;
    for (size_t count = 1; !code && count && used < facts.size; used += count) {
        code = ntl_file_read(file, data + used, (size_t)facts.size - used, &count);
    }
    ntl_file_close(file);
    if (code) {
        free(data);
        return code;
    }
    *bytes = data;
    *size = used;
    return 0;
}

int ntl_tiled_read_file(void *user, const char *name, size_t most_bytes, char **bytes, size_t *size)
{
    char *path = locate(user, name);
    int code = read_path(path, most_bytes, bytes, size);
    free(path);
    return code;
}

static ntl_tiled_watched *watched_file(ntl_tiled_state *state, const char *name)
{
    ntl_tiled_watched *file = state->watched;
    while (file && strcmp(file->name, name) != 0) {
        file = file->next;
    }
    size_t size = strlen(name) + 1;
    if (!file && (file = calloc(1, sizeof *file + size))) {
        memcpy(file->name, name, size);
        /* No file has an even stamp but zero. */
        file->stamp = 2;
        file->read_stamp = 4;
        file->next = state->watched;
        state->watched = file;
    }
    return file;
}

static bool has_changed(ntl_tiled_state *state, const Std_MapSource *source)
{
    ntl_tiled_watched *file = watched_file(state, ntl_text_of(&source->File));
    if (!file) {
        return false;
    }
    if (file->look != state->looks) {
        char *path = locate(state, file->name);
        uint64_t stamp = path ? ntl_file_stamp(path) : 0;
        /* An editor may still be writing, so two looks have to agree. */
        if (stamp == file->stamp && stamp != file->read_stamp) {
            char *bytes = NULL;
            size_t size = 0;
            int code = read_path(path, NTL_TILEMAP_MAX_FILE_BYTES, &bytes, &size);
            file->digest = code ? 0 : ntl_tiled_digest(bytes, size);
            file->read_stamp = stamp;
            free(bytes);
        }
        free(path);
        file->stamp = stamp;
        file->look = state->looks;
    }
    return file->stamp == file->read_stamp && file->digest != source->Digest;
}

ntl_entity ntl_tilemap_find_outdated(ntl_context *context)
{
    ntl_tiled_state *state = ntl_tiled_state_of(context);
    if (!state || state->mismatch) {
        return 0;
    }
    state->looks++;
    ntl_query query;
    ntl_query_begin(&query, context, &state->ids.map, 1);
    for (ntl_entity entity; (entity = ntl_query_next(&query));) {
        const Std_TileMap *map = query.columns[0];
        for (size_t i = 0; i < map->Sources.count; i++) {
            if (has_changed(state, &map->Sources.items[i])) {
                return entity;
            }
        }
    }
    return 0;
}
