/* Writing a replay log, as the action hook of a world's actions. */
#include "replay/record.h"

#include "base/files.h"
#include "dispatch/action.h"
#include "dispatch/functions.h"
#include "gateway/requests.h"
#include "reload/reload.h"
#include "replay/actions.h"
#include "replay/logged_tree.h"
#include "replay/transients.h"
#include "save/container.h"
#include "save/load_action.h"
#include "save/snapshot.h"
#include "storage/slots.h"
#include "tree/action.h"
#include "tree/encoding.h"

typedef struct recorder {
    ntl_action_hook action_hook;
    ntl_context *context;
    ntl_record_desc desc;
    ntl_stream stream; /* if the descriptor has no `write` */

    ntl_writer pending; /* blocks that are not written yet */
    ntl_writer scratch;
    size_t block;     /* where the open one begins */
    bool has_outcome; /* it is the running action's outcome */
    uint64_t hash;
    bool knows_hash; /* nothing has run since it was taken */
    uint32_t unhashed_ticks;

    ntl_status status;
    char error[NTL_ERROR_BYTES];
} recorder;

static recorder *recorder_of(ntl_context *context)
{
    recorder *self = (recorder *)ntl_world_of(context)->action_hook;
    return self && self->status == NTL_OK ? self : NULL;
}

/* The first failure ends the log, which is whole up to there. The reason is in the context. */
static bool check(recorder *self, ntl_status status)
{
    if (status != NTL_OK && self->status == NTL_OK) {
        self->status = status;
        memcpy(self->error, self->context->error, sizeof self->error);
        if (ntl_world_of(self->context)->action_hook) {
            ntl_log(&self->context->log.logger, NTL_LOG_ERROR, "the recording has ended: %s",
                    self->error);
        }
    }
    return self->status == NTL_OK;
}

static void begin_block(recorder *self, ntl_block_kind kind)
{
    self->block = ntl_block_begin(&self->pending, kind);
}

static void end_block(recorder *self)
{
    if (!ntl_block_end(&self->pending, self->block)) {
        check(self, ntl_refuse(self->context, NTL_LIMIT, "a block of the log is past 4 GiB"));
    }
}

static void flush(recorder *self)
{
    ntl_context *context = self->context;
    ntl_buffer *bytes = &self->pending.buffer;
    if (self->pending.failed) {
        check(self, ntl_refuse_plainly(context, NTL_NO_MEMORY));
    } else if (self->status == NTL_OK && !self->desc.write) {
        check(self, ntl_stream_write(&self->stream, bytes->data, bytes->size, context->error));
    } else if (self->status == NTL_OK &&
               !self->desc.write(self->desc.user, bytes->data, bytes->size)) {
        check(self, ntl_refuse(context, NTL_FILE_ERROR, "the host could not write the log"));
    }
    bytes->size = 0;
}

static uint64_t hash_state(recorder *self)
{
    if (!self->knows_hash) {
        self->knows_hash =
            check(self, ntl_snapshot_hash(self->context, &self->scratch, &self->hash));
    }
    return self->hash;
}

static void put_schema(recorder *self)
{
    begin_block(self, NTL_BLOCK_SCHEMA);
    ntl_encode_schema(&(ntl_encoder){self->context, &self->pending, NTL_FOR_LOG});
    end_block(self);
}

static void put_state(recorder *self)
{
    uint64_t without_libraries;
    check(self, ntl_snapshot_hash_as(self->context, 1, &self->scratch, &without_libraries));
    begin_block(self, NTL_BLOCK_BESIDE_STATE);
    ntl_transients_write(self->context, &self->pending);
    end_block(self);
    begin_block(self, NTL_BLOCK_STATE);
    ntl_put(&self->pending, without_libraries, 8);
    check(self, ntl_snapshot_write(self->context, &self->pending, NTL_FOR_SAVE));
    end_block(self);
}

static void put_outcome(recorder *self, ntl_outcome_kind kind)
{
    if (!self->has_outcome) {
        self->has_outcome = true;
        begin_block(self, NTL_BLOCK_OUTCOME);
    }
    ntl_put(&self->pending, kind, 1);
}

/* What a `.function` cannot act on the world without changing, unless it sets `touched`. */
typedef struct traces {
    int64_t steps;
    uint64_t changes;
    uint64_t destroyed;
    uint64_t random[4];
} traces;

static traces traces_of(const ntl_context *context)
{
    traces found = {
        context->head.steps, context->head.changes, context->dispatch.destroyed_count, {0}};
    memcpy(found.random, context->storage.random, sizeof found.random);
    return found;
}

static ntl_status hook_call(ntl_context *context, uint32_t function, const void *arguments,
                            void *result)
{
    recorder *self = context->hooks.interceptor;
    ntl_writer *writer = &self->pending;
    put_outcome(self, NTL_OUTCOME_CALL);
    ntl_put(writer, function, 4);
    size_t acted_at = writer->buffer.size;
    ntl_put(writer, false, 1);

    bool touched = context->head.touched;
    context->head.touched = false;
    traces before = traces_of(context);
    ntl_status status = ntl_function_run(context, function, arguments, result);
    traces after = traces_of(context);
    if (!writer->failed) {
        *ntl_written(writer, acted_at) =
            context->head.touched || memcmp(&before, &after, sizeof after) != 0;
    }
    context->head.touched |= touched;

    const ntl_type *type = context->schema->functions[function].result;
    put_outcome(self, status == NTL_OK ? NTL_OUTCOME_RESULT : NTL_OUTCOME_FAILURE);
    if (status != NTL_OK) {
        ntl_put_text(writer, context->error);
    } else if (type) {
        ntl_encode(&(ntl_encoder){context, writer, NTL_FOR_LOG}, type, result, 1);
    }
    return status;
}

/* Ends the action's block. It is written now, so that the log holds the action that crashes. */
static void begin_action(recorder *self)
{
    end_block(self);
    flush(self);
    self->knows_hash = false;
    self->context->hooks.intercept = hook_call;
    self->context->hooks.interceptor = self;
}

static void end_action(recorder *self, bool is_tick)
{
    ntl_action_end(self->context);
    self->context->hooks.intercept = NULL;
    if (is_tick && ++self->unhashed_ticks >= self->desc.hash_interval) {
        self->unhashed_ticks = 0;
        put_outcome(self, NTL_OUTCOME_HASH);
        ntl_put(&self->pending, hash_state(self), 8);
    } else if (is_tick && !self->has_outcome) {
        begin_block(self, NTL_BLOCK_OUTCOME);
    }
    if (is_tick || self->has_outcome) {
        self->has_outcome = false;
        end_block(self);
        flush(self);
    }
}

static uint64_t hash_transients(recorder *self)
{
    ntl_writer *scratch = &self->scratch;
    scratch->buffer.size = 0;
    ntl_transients_write(self->context, scratch);
    if (scratch->failed) {
        check(self, ntl_refuse_plainly(self->context, NTL_NO_MEMORY));
        return 0;
    }
    return ntl_checksum(scratch->buffer.data, scratch->buffer.size);
}

/* A C function cannot be stored, but the world that it leaves can. */
static void hook_host_function(recorder *self, ntl_gateway *gateway, const ntl_action *action,
                               void *payload)
{
    uint64_t before = hash_state(self);
    uint64_t transients_before = hash_transients(self);
    ntl_execute(gateway, action, payload);
    ntl_action_end(self->context);
    self->knows_hash = false;
    if (hash_state(self) != before) {
        put_state(self);
        flush(self);
    } else if (hash_transients(self) != transients_before) {
        begin_block(self, NTL_BLOCK_TRANSIENTS);
        ntl_put_bytes(&self->pending, self->scratch.buffer.data, self->scratch.buffer.size);
        end_block(self);
        flush(self);
    }
}

/* A flawed tree cannot be put by name, nor a parent that is gone by place. Neither spawns anything.
 */
static bool put_tree(recorder *self, const ntl_tree_action *action)
{
    ntl_context *context = self->context;
    const ntl_tree *tree = action->tree;
    if (!ntl_tree_fits_world(context, action) ||
        ntl_tree_check(context->schema, action->bytes.data, action->bytes.size, &(bool){false},
                       context->error) != NTL_OK ||
        (tree->parent && !ntl_body_alive(context, tree->parent))) {
        return false;
    }
    ntl_encoder encoder = {context, &self->pending, NTL_FOR_LOG};
    begin_block(self, NTL_BLOCK_TREE);
    ntl_encode_entity(&encoder, tree->parent);
    ntl_encode_tree(&encoder, tree, &self->scratch);
    return true;
}

/* Begins the block of a load, a reload or a tree. False if it needs none. */
static bool put_awaited(recorder *self, ntl_action_kind kind, const void *data)
{
    if (kind == NTL_ACTION_LOAD) {
        const ntl_load_action *load = data;
        begin_block(self, NTL_BLOCK_LOAD);
        ntl_put(&self->pending, load->lossy, 1);
        ntl_put_bytes(&self->pending, load->body, load->size);
    } else if (kind == NTL_ACTION_RELOAD) {
        const ntl_reload_action *reload = data;
        begin_block(self, NTL_BLOCK_RELOAD);
        ntl_put_bytes(&self->pending, reload->text, reload->size);
    }
    return kind != NTL_ACTION_TREE || put_tree(self, data);
}

/* One that fails has changed nothing, so a playback leaves it out. */
static void record_awaited(recorder *self, ntl_gateway *gateway, const ntl_action *action,
                           void *payload)
{
    const ntl_request_call *call = ((const ntl_run_payload *)payload)->data;
    uint64_t revision = self->context->revision;
    bool is_logged = put_awaited(self, action->kind, call->data);
    if (is_logged) {
        begin_action(self);
    }
    ntl_execute(gateway, action, payload);
    if (is_logged && call->status != NTL_OK && call->status != NTL_RUNAWAY) {
        put_outcome(self, NTL_OUTCOME_REFUSAL);
    }
    if (is_logged) {
        end_action(self, false);
    }
    if (self->context->revision != revision) {
        put_schema(self);
        flush(self);
    }
}

static void hook_action(ntl_action_hook *action_hook, ntl_gateway *gateway,
                        const ntl_action *action, void *payload)
{
    ntl_context *context = &gateway->world->context;
    recorder *self = (recorder *)action_hook;
    ntl_block_kind kind = ntl_block_kind_of(action);
    if (self->status == NTL_OK && action->kind == NTL_ACTION_RUN) {
        hook_host_function(self, gateway, action, payload);
        return;
    }
    if (self->status == NTL_OK && action->kind >= NTL_ACTION_LOAD &&
        action->kind <= NTL_ACTION_TREE) {
        record_awaited(self, gateway, action, payload);
        return;
    }
    if (self->status == NTL_OK && kind &&
        (!ntl_block_takes_handle(kind) || ntl_slots_is_reserved(context, action->target))) {
        begin_block(self, kind);
        ntl_encode_action(&(ntl_encoder){context, &self->pending, NTL_FOR_LOG}, action, payload,
                          &self->scratch);
        begin_action(self);
    }
    /* A request may stop the recording and free `self`. */
    ntl_execute(gateway, action, payload);
    if (context->hooks.intercept) {
        end_action(self, kind == NTL_BLOCK_TICK);
    }
}

bool ntl_is_recording(ntl_context *context)
{
    return recorder_of(context) != NULL;
}

/* Frees the recorder, and returns its status with the reason in the context. */
static ntl_status dismiss(recorder *self)
{
    ntl_context *context = self->context;
    check(self, ntl_stream_close(&self->stream, context->error));
    ntl_status status = self->status;
    memcpy(context->error, self->error, sizeof self->error);
    ntl_world_of(context)->action_hook = NULL;
    ntl_buffer_free(&self->pending.buffer);
    ntl_buffer_free(&self->scratch.buffer);
    ntl_release(&context->allocator, self, sizeof *self);
    return status;
}

static ntl_status stop(ntl_context *context, void *unused)
{
    (void)unused;
    recorder *self = recorder_of(context);
    if (self) {
        begin_block(self, NTL_BLOCK_END);
        ntl_put(&self->pending, hash_state(self), 8);
        end_block(self);
        flush(self);
    }
    ntl_action_hook *action_hook = ntl_world_of(context)->action_hook;
    return action_hook ? dismiss((recorder *)action_hook) : NTL_OK;
}

static void leave(ntl_action_hook *action_hook)
{
    stop(((recorder *)action_hook)->context, NULL);
}

static ntl_status start(ntl_context *context, void *data)
{
    const ntl_record_desc *desc = data;
    if (ntl_is_recording(context)) {
        return ntl_refuse(context, NTL_INVALID, "the world is being recorded already");
    }
    if (!desc->path == !desc->write) {
        return ntl_refuse(context, NTL_INVALID,
                          "it needs either a path or a function to write with");
    }
    stop(context, NULL); /* one that failed, and has logged why */
    recorder *self = ntl_allocate(&context->allocator, sizeof *self);
    if (!self) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    *self = (recorder){.action_hook = {hook_action, leave},
                       .context = context,
                       .desc = *desc,
                       .pending = ntl_writer_with(&context->allocator),
                       .scratch = ntl_writer_with(&context->allocator)};
    ntl_put_heading(&self->pending, NTL_CONTAINER_LOG);
    put_schema(self);
    const ntl_schema *schema = context->schema;
    if (schema->digest != ntl_world_of(context)->created->schema->digest) {
        begin_block(self, NTL_BLOCK_RELOAD);
        ntl_put_bytes(&self->pending, schema->opened->text, schema->opened->text_size);
        end_block(self);
    }
    put_state(self);
    if (desc->path && self->status == NTL_OK && !self->pending.failed) {
        ntl_buffer *head = &self->pending.buffer;
        check(self,
              ntl_stream_open(&self->stream, desc->path, head->data, head->size, context->error));
        head->size = 0;
    } else {
        flush(self);
    }
    if (self->status != NTL_OK) {
        return dismiss(self);
    }
    ntl_world_of(context)->action_hook = &self->action_hook;
    return NTL_OK;
}

ntl_status ntl_record(ntl_gateway *gateway, const char *path)
{
    return ntl_request(gateway, __func__, start, &(ntl_record_desc){.path = path});
}

ntl_status ntl_record_with(ntl_gateway *gateway, const ntl_record_desc *desc)
{
    ntl_status status = NTL_ADMIT_DESC(gateway, __func__, desc);
    return status == NTL_OK ? ntl_request(gateway, __func__, start, (void *)desc) : status;
}

ntl_status ntl_record_stop(ntl_gateway *gateway)
{
    return ntl_request(gateway, __func__, stop, NULL);
}
