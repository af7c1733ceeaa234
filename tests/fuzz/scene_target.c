/* The input is a scene for camp.ntl; or if it names a Porter, for depot.ntl. */
#include "camp.h"
#include "depot.h"
#include "playing.h"

#include <ntl/scene.h>

#include <string.h>

static uint64_t count_entities(const struct game *game)
{
    ntl_counters counters;
    REQUIRE(ntl_read_counters(game->gateway, &counters) == NTL_OK);
    return counters.entities;
}

static void require_writing(const struct game *game, const ntl_scene *names)
{
    ntl_buffer text;
    ntl_scene_write_desc desc = {.names = names};
    REQUIRE(ntl_scene_write_memory(game->gateway, &text, &desc) == NTL_OK);
    ntl_scene_load_desc check = {.check_only = true};
    REQUIRE(ntl_scene_load_memory(game->gateway, text.data, text.size, &check, NULL) == NTL_OK);
    ntl_buffer_free(&text);
}

static bool names_porter(const uint8_t *data, size_t size)
{
    static const char name[] = "Porter";
    for (size_t at = 0; at + strlen(name) <= size; at++) {
        if (memcmp(data + at, name, strlen(name)) == 0) {
            return true;
        }
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct game game;
    bool is_depot = names_porter(data, size);
    game_open(&game, is_depot ? &Depot_schema : &Camp_schema);
    ntl_entity parent = ntl_spawn(game.gateway, is_depot ? Depot_Store_id : Camp_Tank_id);
    uint64_t hash = game_hash(&game);
    uint64_t count = count_entities(&game);
    ntl_scene *scene;
    ntl_scene_load_desc desc = {.parent = size % 2 ? parent : 0};
    ntl_status status = ntl_scene_load_memory(game.gateway, data, size, &desc, &scene);
    REQUIRE((status == NTL_OK) == (scene != NULL));
    if (status == NTL_OK) {
        require_writing(&game, scene);
        game_play(&game);
        require_saving(&game);
    } else if (status == NTL_RUNAWAY) {
        REQUIRE(count_entities(&game) <= count);
    } else {
        require_clean_refusal(&game, hash);
    }
    ntl_scene_free(scene);
    game_close(&game);
    return 0;
}
