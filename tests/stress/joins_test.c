/* Plays joins.ntl in its two ways, and fails at the first turn that differs. Only the real world
 * is saved, loaded, reloaded and traced. */
#include "joins.h"
#include "support/ledger.h"
#include "support/require.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct game {
    ntl_world *world;
    ntl_gateway *gateway;
    ledger accounts;
    Joins_globals globals;
} game;

void Joins_Rewire(ntl_context *context, ntl_entity holder, ntl_entity target)
{
    Joins_context_get_Quick(context, holder)->To = target;
}

static void forbid_errors(void *user, const ntl_log_entry *entry)
{
    (void)user;
    if (entry->level == NTL_LOG_FAULT || entry->level == NTL_LOG_ERROR) {
        fprintf(stderr, "%s\n", entry->summary);
        abort();
    }
}

static void open_game(game *self, uint64_t seed, bool is_model)
{
    self->world = ntl_world_create(&(ntl_world_desc){.schema = &Joins_schema,
                                                     .threading = NTL_INLINE,
                                                     .seed = seed,
                                                     .allocator = ledger_allocator(&self->accounts),
                                                     .log = forbid_errors});
    REQUIRE(self->world);
    self->gateway = ntl_world_gateway(self->world);
    Joins_set_global_IsModel(self->gateway, is_model);
    ntl_spawn(self->gateway, Joins_Table_id);
}

static void close_game(game *self)
{
    Joins_set_global_Fuel(self->gateway, 0);
    ntl_world_destroy(self->world);
    REQUIRE(self->accounts.bytes == 0);
}

static void read_globals(ntl_context *context, void *data)
{
    *(Joins_globals *)data = *Joins_context_globals(context);
}

static void take_turn(game *self, uint64_t turn)
{
    if (turn % 64 == 0) {
        ntl_spawn(self->gateway, Joins_Clan_id);
    }
    Joins_broadcast_Turn(self->gateway, 0, NULL);
    ntl_tick(self->gateway, 1.0 / 16);
    ntl_call(self->gateway, read_globals, &self->globals);
}

static void interfere(const game *self, uint64_t choice)
{
    ntl_buffer save;
    if (choice < 4) {
        REQUIRE(ntl_save_memory(self->gateway, &save) == NTL_OK);
        REQUIRE(ntl_load_memory(self->gateway, save.data, save.size) == NTL_OK);
        ntl_buffer_free(&save);
    } else if (choice < 6) {
        ntl_reload_desc edit = {.path = choice == 4 ? EDITED_PATH : BUILT_PATH, .lossy = true};
        REQUIRE(ntl_reload_with(self->gateway, &edit) == NTL_OK);
    } else if (choice == 6) {
        REQUIRE(ntl_trace_start(self->gateway, &(ntl_trace_desc){.bytes = 1 << 16}) == NTL_OK);
    } else if (choice < 12) {
        ntl_trace_discard(self->gateway);
    }
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: stress_joins TURNS SEED\n", stderr);
        return 2;
    }
    uint64_t turns = strtoull(arguments[1], NULL, 10);
    uint64_t random = strtoull(arguments[2], NULL, 10);
    game real = {0};
    game model = {0};
    open_game(&real, random, false);
    open_game(&model, random, true);
    uint64_t turn = 0;
    for (; turn < turns && real.globals.History == model.globals.History; turn++) {
        random = random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        interfere(&real, (random >> 33) % 400);
        take_turn(&real, turn);
        take_turn(&model, turn);
    }
    bool agrees = real.globals.History == model.globals.History;
    printf("%s after %" PRIu64 " turns, with %" PRId64 " runs of joined handlers\n",
           agrees ? "the world agrees with the model" : "the world differs from the model", turn,
           model.globals.JoinedRuns);
    close_game(&real);
    close_game(&model);
    return agrees && (uint64_t)model.globals.JoinedRuns > turns ? EXIT_SUCCESS : EXIT_FAILURE;
}
