#include "playing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void hear(void *user, const ntl_log_entry *entry)
{
    struct game *game = user;
    if (getenv("NTL_FUZZ_LOG")) {
        puts(entry->summary);
    }
    REQUIRE(!strchr(entry->summary, '\n'));
    game->error_count += entry->level == NTL_LOG_ERROR;
    game->fault_count += entry->level == NTL_LOG_FAULT;
}

static void print(void *user, const char *line, size_t length)
{
    (void)user;
    REQUIRE(length == 0 || line);
}

bool game_try_open(struct game *game, const ntl_schema *schema)
{
    *game = (struct game){0};
    game->world = ntl_world_create(&(ntl_world_desc){
        .schema = schema,
        .threading = NTL_INLINE,
        .allocator = ledger_allocator(&game->accounts),
        .log = hear,
        .print = print,
        .user = game,
        .limits = {.steps = 5000,
                   .lua_bytes = 4 << 20,
                   .post_bytes = 1 << 20,
                   .field_bytes = 1 << 20,
                   .entities = 500},
    });
    game->gateway = ntl_world_gateway(game->world);
    REQUIRE(game->world || (game->error_count + game->fault_count > 0 && !game->accounts.bytes));
    return game->world != NULL;
}

void game_open(struct game *game, const ntl_schema *schema)
{
    REQUIRE(game_try_open(game, schema));
}

void game_close(struct game *game)
{
    ntl_world_destroy(game->world);
    REQUIRE(game->accounts.bytes == 0);
}

uint64_t game_hash(const struct game *game)
{
    uint64_t hash;
    REQUIRE(ntl_state_hash(game->gateway, &hash) == NTL_OK);
    return hash;
}

void require_clean_refusal(const struct game *game, uint64_t hash)
{
    REQUIRE(game->error_count > 0 && *ntl_gateway_error(game->gateway));
    REQUIRE(game_hash(game) == hash);
}

void game_play(const struct game *game)
{
    const ntl_schema *schema = ntl_world_schema(game->world);
    for (uint32_t i = 0; i < schema->message_count; i++) {
        ntl_broadcast(game->gateway, 0, NTL_FIRST_MESSAGE + i, NULL, schema->messages[i]->size);
    }
    ntl_spawn(game->gateway, NTL_FIRST_PROTOTYPE + schema->prototype_count - 1);
    ntl_tick(game->gateway, 0.25);
    ntl_tick(game->gateway, 0.25);
    for (ntl_event event; ntl_poll(game->gateway, &event);) {
        REQUIRE(event.lost > 0 || event.value);
    }
}

void require_saving(const struct game *game)
{
    ntl_buffer save;
    REQUIRE(ntl_save_memory(game->gateway, &save) == NTL_OK);
    REQUIRE(ntl_load_memory(game->gateway, save.data, save.size) == NTL_OK);
    ntl_buffer_free(&save);
}
