#include "replay/player.h"

#include "dispatch/action.h"
#include "dispatch/functions.h"
#include "gateway/world.h"
#include "replay/logged_code.h"
#include "replay/record.h"
#include "replay/run_action.h"
#include "save/snapshot.h"

#include <inttypes.h>

static ntl_block take_block(ntl_playback *self)
{
    ntl_block block = self->next;
    self->next = ntl_block_take(&self->log);
    return block;
}

/* The log names an entity by its place among those of its prototype. */
static ntl_status check_prototypes(const ntl_catalog *catalog)
{
    const ntl_stored_prototype *all = catalog->prototypes;
    const ntl_prototype *running = catalog->context->schema->prototypes;
    for (uint32_t i = 0; i < catalog->prototype_count; i++) {
        bool is_renamed = all[i].id && running[all[i].id - NTL_FIRST_PROTOTYPE].former_names;
        for (uint32_t j = 0; is_renamed && j < i; j++) {
            if (all[j].id == all[i].id) {
                return ntl_refuse(catalog->context, NTL_MISMATCH,
                                  "it cannot tell its entities apart: %.200s and %.200s are one "
                                  "prototype now",
                                  all[j].name, all[i].name);
            }
        }
    }
    return NTL_OK;
}

static ntl_status match_schema(ntl_playback *self, ntl_context *context)
{
    ntl_reader schema = self->schema;
    ntl_catalog_release(&self->catalog);
    ntl_status status = ntl_state_player_match(&self->states, context, schema);
    status =
        status == NTL_OK ? ntl_catalog_read(&self->catalog, context, NTL_FOR_LOG, &schema) : status;
    self->matched_revision = status == NTL_OK ? context->revision : UINT64_MAX;
    return status == NTL_OK ? check_prototypes(&self->catalog) : status;
}

/* After a reload, which may be the log's or the host's. The log has its new schema after the
 * outcome. */
static ntl_status follow_schemas(ntl_playback *self)
{
    if (self->next.state == NTL_BLOCK_IS_WHOLE && self->next.kind == NTL_BLOCK_SCHEMA) {
        self->schema = take_block(self).contents;
    } else if (self->matched_revision == self->context->revision) {
        return NTL_OK;
    }
    return match_schema(self, self->context);
}

static bool take_outcome(ntl_reader *outcome, ntl_outcome_kind kind)
{
    return ntl_unread(outcome) && *outcome->at == kind && ntl_take(outcome, 1);
}

static ntl_status stray(ntl_playback *self, uint32_t function)
{
    self->strayed = true;
    return ntl_refuse(self->context, NTL_FAILED, "the replay log has no result of globals.%s here",
                      self->context->schema->functions[function].name);
}

static ntl_status answer_call(ntl_context *context, uint32_t function, const void *arguments,
                              void *result)
{
    ntl_playback *self = context->hooks.interceptor;
    ntl_reader *outcome = &self->outcome;
    if (self->matched_revision != context->revision && follow_schemas(self) != NTL_OK) {
        return stray(self, function);
    }
    ntl_stored *stored = !self->strayed && take_outcome(outcome, NTL_OUTCOME_CALL)
                             ? ntl_get_stored(outcome, &self->catalog.functions)
                             : NULL;
    if (!stored || stored->target != function) {
        return stray(self, function);
    }
    /* One that acted on the world must do so again. Its result is still the recorded one. */
    bool runs_away = ntl_get_bool(outcome) &&
                     ntl_function_run(context, function, arguments, result) == NTL_RUNAWAY;
    const char *failure = take_outcome(outcome, NTL_OUTCOME_FAILURE) ? ntl_get_text(outcome) : NULL;
    if (runs_away || failure) {
        return runs_away ? NTL_RUNAWAY : ntl_refuse(context, NTL_FAILED, "%s", failure);
    }
    if (!take_outcome(outcome, NTL_OUTCOME_RESULT)) {
        return stray(self, function);
    }
    if (context->schema->functions[function].result) {
        ntl_reset_value(stored->type, result);
        ntl_decode(&self->catalog, outcome, stored, result, 1);
    } else {
        ntl_skip(outcome, stored, 1);
    }
    return NTL_OK;
}

static ntl_status diverge(const ntl_playback *self, const char *how)
{
    uint64_t tick = self->context->storage.ticks;
    if (tick > self->agreed_tick + 1) {
        return ntl_refuse(self->context, NTL_DIVERGED,
                          "the world differs from the recording somewhere after tick %" PRIu64
                          ": %s tick %" PRIu64,
                          self->agreed_tick, how, tick);
    }
    return ntl_refuse(self->context, NTL_DIVERGED,
                      "the world differs from the recording %s tick %" PRIu64, how, tick);
}

static ntl_status compare_hash(ntl_playback *self, ntl_reader *reader, const char *when)
{
    uint64_t recorded = ntl_get(reader, 8);
    uint64_t hash = recorded;
    ntl_status status =
        self->ignore_hashes
            ? NTL_OK
            : ntl_snapshot_hash_as(self->context, self->catalog.version, &self->scratch, &hash);
    if (status != NTL_OK || reader->failed) {
        return status != NTL_OK ? status : ntl_refuse_nonsense(self->context);
    }
    if (hash != recorded) {
        return diverge(self, when);
    }
    self->agreed_tick = self->context->storage.ticks;
    return NTL_OK;
}

/* It is read into the game that the log starts on, which the world gets only with it. */
static ntl_status play_first_state(ntl_playback *self, ntl_logged_state state)
{
    ntl_context *context = self->context;
    ntl_reader rest = {self->next.start, self->log.end, false};
    ntl_next_game game;
    state.game = &game;
    ntl_status status =
        ntl_choose_first_game(context, self->first_code, rest, self->ignore_hashes, &game);
    if (status == NTL_OK) {
        ntl_context *target = game.beside ? game.beside : context;
        status = match_schema(self, target);
        status = status == NTL_OK ? ntl_play_state(&self->states, context, &state) : status;
        if (status != NTL_OK && target != context && *target->error && !self->states.has_state) {
            memcpy(context->error, target->error, sizeof context->error);
        }
    }
    self->catalog.context = self->states.catalog.context = context;
    self->matched_revision = context->revision;
    ntl_next_game_close(context, &game);
    return status;
}

static ntl_status play_state(ntl_playback *self, ntl_reader contents)
{
    ntl_logged_state state = {.save = contents, .transients = self->beside_state};
    state.hash = ntl_get(&state.save, 8);
    self->beside_state = ntl_reader_of("", 0);
    ntl_status status = self->states.has_state
                            ? ntl_play_state(&self->states, self->context, &state)
                            : play_first_state(self, state);
    if (status != NTL_OK) {
        return status;
    }
    self->frame_is_old = false;
    self->agreed_tick = self->context->storage.ticks;
    return NTL_OK;
}

static ntl_status play_action(ntl_playback *self, ntl_block *block)
{
    ntl_context *context = self->context;
    bool is_finished = self->next.state == NTL_BLOCK_IS_WHOLE;
    if (!is_finished && !self->run_unfinished) {
        return NTL_OK;
    }
    self->outcome =
        self->next.kind == NTL_BLOCK_OUTCOME ? take_block(self).contents : ntl_reader_of("", 0);
    self->strayed = false;
    ntl_forget_decoded(&self->catalog, 0);
    context->hooks.intercept = is_finished ? answer_call : NULL;
    context->hooks.interceptor = self;
    ntl_status status = take_outcome(&self->outcome, NTL_OUTCOME_REFUSAL)
                            ? NTL_OK
                            : ntl_run_logged_action(self, block);
    ntl_action_end(context);
    context->hooks.intercept = NULL;
    self->frame_is_old = block->kind != NTL_BLOCK_TICK;
    if (status != NTL_OK) {
        return status;
    }
    self->progress.actions++;
    self->ticks_wanted -= block->kind == NTL_BLOCK_TICK;
    if (self->catalog.losses || self->outcome.failed) {
        return self->catalog.losses ? ntl_refuse_logged_losses(self)
                                    : ntl_refuse_decoding(&self->catalog);
    }
    const char *when = block->kind == NTL_BLOCK_TICK ? "at" : "after";
    if (!self->strayed && take_outcome(&self->outcome, NTL_OUTCOME_HASH)) {
        return compare_hash(self, &self->outcome, when);
    }
    bool agrees = self->ignore_hashes || (!self->strayed && !ntl_unread(&self->outcome));
    return agrees
               ? NTL_OK
               : diverge(self, block->kind == NTL_BLOCK_TICK ? "in its calls of .functions at"
                                                             : "in its calls of .functions after");
}

static ntl_status refuse_damage(const ntl_playback *self, const ntl_block *block)
{
    return ntl_refuse(self->context, NTL_DAMAGED, "it is damaged in the block at byte %td",
                      block->start - (const unsigned char *)self->source.data);
}

static ntl_status play_block(ntl_playback *self)
{
    ntl_status status = self->states.has_state ? follow_schemas(self) : NTL_OK;
    if (status != NTL_OK) {
        return status;
    }
    ntl_block block = take_block(self);
    ntl_action_begin(self->context);
    if (block.state == NTL_BLOCK_IS_DAMAGED) {
        return refuse_damage(self, &block);
    }
    self->progress.cut = block.state == NTL_BLOCK_IS_CUT;
    self->progress.finished = self->progress.cut || block.kind == NTL_BLOCK_END;
    if (self->progress.cut) {
        return self->states.has_state ? NTL_OK
                                      : ntl_refuse(self->context, NTL_DAMAGED,
                                                   "it is cut short before its first state ends");
    }
    if (block.kind == NTL_BLOCK_STATE) {
        return play_state(self, block.contents);
    }
    if (block.kind == NTL_BLOCK_BESIDE_STATE) {
        self->beside_state = block.contents;
        return NTL_OK;
    }
    if (!self->states.has_state) {
        self->first_code = block.contents;
        self->progress.actions++;
        return block.kind == NTL_BLOCK_RELOAD ? NTL_OK : ntl_refuse_nonsense(self->context);
    }
    if (block.kind == NTL_BLOCK_TRANSIENTS) {
        self->frame_is_old = true;
        return ntl_play_transients(&self->states, block.contents);
    }
    return block.kind == NTL_BLOCK_END ? compare_hash(self, &block.contents, "at its end, after")
                                       : play_action(self, &block);
}

static bool has_more_to_do(const ntl_playback *self)
{
    /* The end is no tick, and a host that has asked for the last tick should hear of it. */
    bool ends = self->next.state == NTL_BLOCK_IS_CUT || self->next.kind == NTL_BLOCK_END;
    return self->status == NTL_OK && !self->progress.finished &&
           (self->ticks_wanted || !self->states.has_state || ends);
}

ntl_status ntl_player_play(ntl_context *context, void *data)
{
    ntl_playback *self = data;
    if (ntl_is_recording(context)) {
        return ntl_refuse(context, NTL_INVALID, "the world is being recorded");
    }
    while (has_more_to_do(self)) {
        self->status = ntl_blame(self->source.path, context->error, play_block(self));
        if (self->status == NTL_DIVERGED) {
            ntl_report_missing_mods(&self->catalog, "the playback differs");
        }
        if (self->status != NTL_OK) {
            memcpy(self->error, context->error, sizeof self->error);
        }
    }
    /* The host should see the world that it may now play on. */
    if (self->frame_is_old) {
        self->frame_is_old = false;
        ntl_action_begin(context);
        ntl_frames_publish(&ntl_world_of(context)->frames, context);
        ntl_action_end(context);
    }
    /* The log's timer ids are in use now. */
    atomic_store(&ntl_world_of(context)->timer_floor, context->storage.posts.host_count);
    self->progress.tick = context->storage.ticks;
    return ntl_refuse(context, self->status, "%s", self->error);
}

static ntl_status read_beginning(ntl_playback *self)
{
    ntl_context *context = self->context;
    const ntl_source *source = &self->source;
    ntl_status status =
        ntl_check_signature(source->data, source->size, NTL_CONTAINER_LOG, context->error);
    if (status == NTL_OK) {
        status = ntl_check_version(source->data, NTL_CONTAINER_LOG, context->error);
    }
    if (status != NTL_OK) {
        return status;
    }
    self->log = ntl_reader_of(source->data, source->size);
    ntl_take(&self->log, NTL_HEADING_BYTES);
    take_block(self);
    ntl_block block = take_block(self);
    if (block.kind != NTL_BLOCK_SCHEMA) {
        return block.state == NTL_BLOCK_IS_CUT ? ntl_refuse(context, NTL_DAMAGED, "it is cut short")
                                               : refuse_damage(self, &block);
    }
    self->schema = block.contents;
    return NTL_OK;
}

ntl_status ntl_player_begin(ntl_context *context, void *data)
{
    ntl_playback *self = data;
    ntl_status status = ntl_blame(self->source.path, context->error, read_beginning(self));
    bool only_opens = !self->ticks_wanted;
    status = status == NTL_OK ? ntl_player_play(context, self) : status;
    atomic_fetch_add(&ntl_world_of(context)->playbacks, self->states.has_state);
    /* A refusal changes nothing, so what went wrong after the state was loaded waits its turn. */
    return only_opens && self->states.has_state ? NTL_OK : status;
}
