/* The input is a map, and then the files that it names as .tsx, as .tsj and otherwise. */
#include "fuzz.h"
#include "tilemap_subject.h"

#include <ntl/save.h>
#include <ntl/tilemap.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct bytes files[4];

int fake_read_file(void *user, const char *name, size_t most_bytes, char **bytes, size_t *size);

int fake_read_file(void *user, const char *name, size_t most_bytes, char **bytes, size_t *size)
{
    (void)user;
    REQUIRE(*name != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../"));
    struct bytes file = files[strstr(name, ".tmj")   ? 0
                              : strstr(name, ".tsx") ? 1
                              : strstr(name, ".tsj") ? 2
                                                     : 3];
    if (!file.size || file.size > most_bytes) {
        return ENOENT;
    }
    *bytes = malloc(file.size);
    REQUIRE(*bytes);
    memcpy(*bytes, file.start, file.size);
    *size = file.size;
    return 0;
}

static void hear(void *user, const ntl_log_entry *entry)
{
    (void)user;
    /* Each mistake is put down to a file. */
    REQUIRE(entry->level == NTL_LOG_NOTE || strstr(entry->text, ": "));
    REQUIRE(!strstr(entry->text, "cannot store"));
}

static ntl_vec4 view_of(void *user, const ntl_tilemap_plane *plane)
{
    (void)user;
    (void)plane;
    return (ntl_vec4){-500, -500, 1000, 1000};
}

static void begin(void *user, const ntl_tilemap_plane *plane)
{
    (void)user;
    REQUIRE(isfinite(plane->parallax.x) && isfinite(plane->parallax.y));
}

static void check_quad(void *user, const ntl_tilemap_quad *quad)
{
    (void)user;
    REQUIRE(*quad->image && isfinite(quad->center.x) && isfinite(quad->center.y));
}

static void check_world(ntl_context *context, void *data)
{
    ntl_tilemap_paint(context,
                      &(ntl_tilemap_painter){.view = view_of, .begin = begin, .paint = check_quad});
    const Maps_TerrainShape *terrain =
        ntl_context_peek(context, *(ntl_entity *)data, Maps_TerrainShape_id);
    for (size_t i = 0; terrain && i < terrain->Chains.count; i++) {
        const Maps_TerrainChain *chain = &terrain->Chains.items[i];
        REQUIRE(chain->Points.count >= (chain->Loop ? 3U : 2U));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes rest = {(const char *)data, size};
    for (size_t i = 0; i < 4; i++) {
        files[i] = take_part(&rest);
    }
    ntl_world *world = ntl_world_create(&(ntl_world_desc){
        .schema = &Maps_schema, .threading = NTL_INLINE, .log = hear, .limits.seconds = INFINITY});
    REQUIRE(world);
    ntl_gateway *gateway = ntl_world_gateway(world);
    ntl_entity map = ntl_spawn(gateway, Maps_Level_id);
    ntl_inspect(gateway, check_world, &map);

    /* Reading the same files again changes nothing. */
    uint64_t before = 0;
    uint64_t after = 1;
    REQUIRE(ntl_state_hash(gateway, &before) == NTL_OK);
    ntl_send(gateway, map, Std_ReloadMap_id, NULL, sizeof(Std_ReloadMap));
    REQUIRE(ntl_state_hash(gateway, &after) == NTL_OK && after == before);
    ntl_world_destroy(world);
    return 0;
}
