#include "replay/logged_state.h"

#include "dispatch/binding.h"
#include "dispatch/functions.h"
#include "dispatch/runaways.h"
#include "gateway/globals.h"
#include "replay/transients.h"
#include "save/snapshot.h"
#include "storage/indexes.h"

#include <inttypes.h>

ntl_status ntl_state_player_match(ntl_state_player *player, ntl_context *context, ntl_reader schema)
{
    ntl_catalog_release(&player->catalog);
    ntl_status status = ntl_catalog_read(&player->catalog, context, NTL_FOR_LOG, &schema);
    if (status != NTL_OK) {
        return status;
    }
    const ntl_schema *own = context->schema;
    player->is_self_contained =
        ntl_catalog_allocate(&player->catalog, own->component_count, sizeof(bool));
    if (!player->is_self_contained) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    for (uint32_t i = 0; i < own->component_count; i++) {
        player->is_self_contained[i] = true;
    }
    for (const ntl_handler *handler = own->handlers; handler < own->handlers + own->handler_count;
         handler++) {
        player->is_self_contained[handler->component - NTL_FIRST_COMPONENT] &= !handler->native;
    }
    return NTL_OK;
}

void ntl_state_player_close(ntl_state_player *player)
{
    ntl_catalog_release(&player->catalog);
    ntl_buffer_free(&player->scratch.buffer);
}

static ntl_status read_transients(ntl_state_player *player, ntl_reader transients,
                                  ntl_transients_wanted wanted)
{
    ntl_indexes_forget(player->catalog.context);
    return ntl_transients_read(&player->catalog, transients, wanted, &player->scratch);
}

static ntl_transients_wanted all_for(const ntl_state_player *player)
{
    /* New rules may have mended a handler that ran away. */
    return (ntl_transients_wanted){true, player->is_self_contained, true, !player->ignore_hashes};
}

ntl_status ntl_play_transients(ntl_state_player *player, ntl_reader transients)
{
    ntl_status status = read_transients(player, transients, (ntl_transients_wanted){0});
    return status == NTL_OK ? read_transients(player, transients, all_for(player)) : status;
}

typedef struct loading {
    ntl_state_player *player;
    ntl_context *context;
    const ntl_logged_state *state;
    bool is_first;
    bool is_as_recorded; /* before any handler has run */
    bool is_second_try;
} loading;

static ntl_status approve(void *user, uint64_t hash)
{
    loading *self = user;
    const ntl_logged_state *state = self->state;
    self->is_as_recorded = hash == state->hash;
    if (!self->is_as_recorded && !self->player->ignore_hashes) {
        return ntl_refuse(self->context, NTL_DIVERGED,
                          "the world differs from the recording because the schema has changed; "
                          "set ignore_hashes to play it all the same");
    }
    return NTL_OK;
}

static void start_game(void *user)
{
    const loading *self = user;
    ntl_next_game_start(self->context, self->state->game);
    self->player->catalog.context = self->context;
}

static void reset_transient_globals(ntl_context *context)
{
    const ntl_type *type = context->schema->globals;
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        if (field->transient) {
            /* If there is no memory for it, the next hash tells. */
            ntl_store_global(context, field, (const char *)type->defaults + field->offset);
        }
    }
}

/* Sets the handlers of Loaded that have nothing outside the world to rebuild. */
static void set_loaded_handlers(const loading *self, ntl_handler_state state)
{
    const ntl_schema *schema = self->context->schema;
    for (uint32_t i = 0; i < schema->handler_count; i++) {
        const ntl_handler *handler = &schema->handlers[i];
        if (handler->message == NTL_MESSAGE_LOADED &&
            self->player->is_self_contained[handler->component - NTL_FIRST_COMPONENT]) {
            ntl_handler_set_state(self->context, i, state);
        }
    }
}

/* A component whose Loaded calls C may keep in its transient fields what that hands out. */
static ntl_status note_call(ntl_context *context, uint32_t function, const void *arguments,
                            void *result)
{
    const loading *self = context->hooks.interceptor;
    const ntl_delivery *delivery = context->head.delivery;
    if (delivery && delivery->step) {
        ntl_id component = delivery->step->handler->component;
        self->player->is_self_contained[component - NTL_FIRST_COMPONENT] = false;
    }
    return ntl_function_run(context, function, arguments, result);
}

static void before_loaded(void *user)
{
    loading *self = user;
    ntl_context *context = self->context;
    const ntl_next_game *game = self->state->game;
    if (game && !game->beside) {
        start_game(self);
    }
    if (self->is_first) {
        reset_transient_globals(context);
        ntl_runaways_forget(context);
    }
    if (self->is_second_try) {
        set_loaded_handlers(self, NTL_HANDLER_OFF);
    }
    ntl_rebind_pipes(context);
    read_transients(self->player, self->state->transients,
                    (ntl_transients_wanted){.globals = true});
    context->hooks.intercept = note_call;
    context->hooks.interceptor = self;
}

static void after_loaded(void *user)
{
    const loading *self = user;
    self->context->hooks.intercept = NULL;
    if (self->is_second_try) {
        set_loaded_handlers(self, NTL_HANDLER_NORMAL);
        ntl_rebind_pipes(self->context);
    }
    read_transients(self->player, self->state->transients, all_for(self->player));
}

static ntl_status load(loading *self)
{
    const ntl_reader *save = &self->state->save;
    const ntl_next_game *game = self->is_second_try ? NULL : self->state->game;
    ntl_load_hooks hooks = {
        approve, before_loaded, after_loaded, self, game ? game->beside : NULL, start_game};
    return ntl_snapshot_load_with(self->context, save->at, ntl_unread(save), false, &hooks);
}

/* Whether the handlers of Loaded have changed what is saved, which they never did in the recorded
 * world. Without the memory to tell, it is left to the next tick's hash. */
static bool is_altered(const loading *self)
{
    const ntl_schema *schema = self->context->schema;
    bool any = false;
    for (uint32_t i = 0; i < schema->handler_count; i++) {
        any |= schema->handlers[i].message == NTL_MESSAGE_LOADED;
    }
    ntl_writer *scratch = &self->player->scratch;
    uint64_t hash;
    bool differs = any && self->is_as_recorded &&
                   ntl_snapshot_hash_as(self->context, 1, scratch, &hash) == NTL_OK &&
                   hash != self->state->hash;
    scratch->failed = false;
    return differs;
}

ntl_status ntl_play_state(ntl_state_player *player, ntl_context *context,
                          const ntl_logged_state *state)
{
    loading self = {player, context, state, .is_first = !player->has_state};
    /* Checked first, so that the readings within the load cannot fail. */
    ntl_status status = read_transients(player, state->transients, (ntl_transients_wanted){0});
    status = status == NTL_OK ? load(&self) : status;
    player->has_state |= status == NTL_OK;
    if (status != NTL_OK || !is_altered(&self)) {
        return status;
    }
    self.is_second_try = true;
    status = load(&self);
    if (status == NTL_OK && !player->ignore_hashes && is_altered(&self)) {
        return ntl_refuse(self.context, NTL_DIVERGED,
                          "the world differs from the recording because a Loaded handler that uses "
                          "C changed its state as of tick %" PRIu64,
                          self.context->storage.ticks);
    }
    return status;
}
