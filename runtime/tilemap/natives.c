/* The library's C by name, for a world that has no generated C to link it. */
#include "state.h"

Std_MapReading Std_ReadTileMap(ntl_context *context, const char *file)
{
    ntl_tiled_state *state = ntl_tiled_checked_state(context);
    if (!state) {
        return (Std_MapReading){0};
    }
    ntl_tiled_reader_close(&state->reader);
    state->reader = (ntl_tiled_reader){.read = ntl_tiled_read_file, .user = state};
    ntl_tiled_read(&state->reader, file);
    return state->reader.result;
}

static void read_tile_map(ntl_context *context, const void *arguments, void *result)
{
    *(Std_MapReading *)result = Std_ReadTileMap(context, arguments);
}

static void spawn_objects(ntl_context *context, ntl_entity entity, void *self, void *message)
{
    Std_tilemap_spawn_objects(context, entity, self, message);
}

static void trace_outlines(ntl_context *context, ntl_entity entity, void *self, void *message)
{
    Std_tilemap_trace_outlines(context, entity, self, message);
}

const ntl_native *ntl_tilemap_natives(size_t *count)
{
    static const ntl_native natives[] = {
        {.name = "ReadTileMap", .function = read_tile_map},
        {.name = "Std_tilemap_spawn_objects", .handler = spawn_objects},
        {.name = "Std_tilemap_trace_outlines", .handler = trace_outlines}};
    if (count) {
        *count = sizeof natives / sizeof *natives;
    }
    return natives;
}
