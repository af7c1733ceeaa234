#include "state.h"

#include <ntl/extension.h>

#include <stdlib.h>
#include <string.h>

static bool same_type(const ntl_type *ours, const ntl_type *theirs);

/* Whether each of our fields is where C looks for it. The game may have added more. */
static bool has_fields(const ntl_type *ours, const ntl_type *theirs)
{
    for (uint32_t i = 0; i < ours->count; i++) {
        const ntl_field *own = &ours->fields[i];
        const ntl_field *other = ntl_find_field(theirs, own->name);
        if (!other || other->offset != own->offset || !same_type(own->type, other->type)) {
            return false;
        }
    }
    return true;
}

static bool same_type(const ntl_type *ours, const ntl_type *theirs)
{
    if (ours->kind != theirs->kind || ours->size != theirs->size || ours->count != theirs->count) {
        return false;
    }
    if (ours->kind == NTL_KIND_STRUCT) {
        return has_fields(ours, theirs);
    }
    return !ours->element || same_type(ours->element, theirs->element);
}

static const char *find_mismatch(const ntl_schema *schema, ntl_tiled_ids *ids)
{
    const struct {
        ntl_id reference;
        ntl_id *found;
    } wanted[] = {{Std_TileMap_id, &ids->map},      {Std_Transform_id, &ids->transform},
                  {Std_MapObject_id, &ids->object}, {Std_MapLoaded_id, &ids->loaded},
                  {Std_ReloadMap_id, &ids->reload}, {Std_MapSpawnObjects_id, &ids->spawn}};
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        const ntl_type *ours = ntl_type_of(&NtlTilemap_schema, wanted[i].reference);
        *wanted[i].found = ntl_find_id(schema, ours->name);
        const ntl_type *theirs = ntl_type_of(schema, *wanted[i].found);
        if (!theirs || !has_fields(ours, theirs)) {
            return ours->name;
        }
    }
    for (uint32_t i = 0; i < NtlTilemap_schema.struct_count; i++) {
        const ntl_type *ours = NtlTilemap_schema.structs[i];
        for (uint32_t j = 0; j < schema->struct_count; j++) {
            const ntl_type *theirs = schema->structs[j];
            if (strcmp(ours->name, theirs->name) == 0 && !same_type(ours, theirs)) {
                return ours->name;
            }
        }
    }
    ids->sprite = ntl_find_id(schema, "Sprite");
    return NULL;
}

static void check_schema(ntl_tiled_state *state, const ntl_schema *schema)
{
    state->digest = schema->digest;
    state->mismatch = find_mismatch(schema, &state->ids);
}

static ntl_status open_state(ntl_context *context, void *state)
{
    check_schema(state, ntl_context_schema(context));
    return NTL_OK;
}

static void close_state(ntl_context *context, void *memory)
{
    (void)context;
    ntl_tiled_state *state = memory;
    ntl_tiled_reader_close(&state->reader);
    while (state->watched) {
        ntl_tiled_watched *file = state->watched;
        state->watched = file->next;
        free(file);
    }
}

ntl_tiled_state *ntl_tiled_state_of(ntl_context *context)
{
    static const ntl_extension extension = {
        .size = sizeof(ntl_tiled_state), .open = open_state, .close = close_state};
    ntl_tiled_state *state = ntl_context_extension(context, &extension);
    const ntl_schema *schema = ntl_context_schema(context);
    if (!state) {
        return NULL;
    }
    state->schema = schema;
    if (state->digest != schema->digest) {
        check_schema(state, schema);
    }
    return state;
}

ntl_tiled_state *ntl_tiled_checked_state(ntl_context *context)
{
    ntl_tiled_state *state = ntl_tiled_state_of(context);
    if (!state) {
        ntl_context_fail(context, "maps cannot start: %s", ntl_context_error(context));
    } else if (state->mismatch) {
        ntl_context_fail(context,
                         "%s is not as ntl::tilemap declares it: include the std/tilemap.ntl of "
                         "the library that the game links, and extend none of its structs or enums",
                         state->mismatch);
        return NULL;
    }
    return state;
}
