#include "replay/run_action.h"

#include "gateway/queue.h"
#include "replay/logged_code.h"
#include "replay/logged_tree.h"
#include "save/snapshot.h"
#include "storage/slots.h"
#include "tree/encoding.h"

ntl_status ntl_refuse_logged_losses(const ntl_playback *self)
{
    ntl_report_losses(&self->catalog, "playing on would lose data");
    return NTL_WOULD_LOSE;
}

static ntl_status check_decoding(const ntl_playback *self, ntl_reader *contents)
{
    if (self->payload.bytes.failed || self->payload.values.failed || self->scratch.failed) {
        return ntl_refuse_plainly(self->context, NTL_NO_MEMORY);
    }
    if (self->catalog.losses) {
        return ntl_refuse_logged_losses(self);
    }
    return ntl_expect(contents, !ntl_unread(contents)) ? NTL_OK
                                                       : ntl_refuse_decoding(&self->catalog);
}

static ntl_status run_gateway_action(ntl_playback *self, ntl_block *block)
{
    ntl_context *context = self->context;
    ntl_action action = ntl_decode_action(&self->catalog, block, &self->payload);
    ntl_status status = check_decoding(self, &block->contents);
    if (status != NTL_OK) {
        return status;
    }
    if (ntl_block_takes_handle(block->kind)) {
        action.target = ntl_slots_take(context);
        if (!action.target) {
            return NTL_NO_MEMORY;
        }
    }
    ntl_execute(self->gateway, &action, self->payload.bytes.buffer.data);
    return NTL_OK;
}

static ntl_status spawn_tree(ntl_playback *self, ntl_entity parent, const void *bytes, size_t size)
{
    ntl_writer *room = &self->payload.bytes;
    room->buffer.size = 0;
    void *entities = ntl_room(room, (1 + ntl_tree_count(bytes, size)) * sizeof(ntl_entity));
    return entities ? ntl_tree_spawn(self->context, parent, bytes, size, entities)
                    : ntl_refuse_plainly(self->context, NTL_NO_MEMORY);
}

static bool has_growing_fields(const ntl_schema *schema)
{
    bool any = schema->globals->grows;
    for (uint32_t i = 0; i < schema->component_count; i++) {
        any |= schema->components[i].type->grows;
    }
    return any;
}

static ntl_status run_raw_tree(ntl_playback *self, ntl_reader *contents)
{
    /* Whatever the hash says, a file's bytes must not be taken for pointers. */
    if (ntl_get(contents, 8) != ntl_layout_hash(self->context->schema) ||
        has_growing_fields(self->context->schema)) {
        return ntl_refuse(self->context, NTL_MISMATCH,
                          "it is of version 1 and loads a scene, and so plays only on the "
                          "components, globals and prototypes that it was recorded with");
    }
    ntl_entity parent = ntl_decode_entity(&self->catalog, contents);
    /* What the world refused then, it refuses now, and that is no failure of the playback. */
    ntl_status status = spawn_tree(self, parent, contents->at, ntl_unread(contents));
    return status == NTL_NO_MEMORY ? status : NTL_OK;
}

static ntl_status run_tree(ntl_playback *self, ntl_reader *contents)
{
    ntl_entity parent = ntl_decode_entity(&self->catalog, contents);
    ntl_buffer *bytes = &self->scratch.buffer;
    bytes->size = 0;
    ntl_decode_tree(&self->catalog, contents, &self->payload, &self->scratch);
    ntl_status status = check_decoding(self, contents);
    if (status != NTL_OK) {
        return status;
    }
    status = spawn_tree(self, parent, bytes->data, bytes->size);
    if (status == NTL_OK || status == NTL_RUNAWAY) {
        return NTL_OK;
    }
    return status == NTL_NO_MEMORY
               ? status
               : ntl_blame("its scene does not fit this world", self->context->error, NTL_MISMATCH);
}

ntl_status ntl_run_logged_action(ntl_playback *self, ntl_block *block)
{
    ntl_context *context = self->context;
    ntl_reader *contents = &block->contents;
    switch (block->kind) {
    case NTL_BLOCK_LOAD: {
        bool lossy = ntl_get_bool(contents);
        ntl_status status = ntl_snapshot_load(context, contents->at, ntl_unread(contents), lossy);
        self->agreed_tick = context->storage.ticks;
        return status;
    }
    case NTL_BLOCK_RELOAD: {
        ntl_status status = ntl_play_reload(context, *contents);
        return status == NTL_MISMATCH && self->ignore_hashes ? NTL_OK : status;
    }
    case NTL_BLOCK_RAW_TREE:
        return run_raw_tree(self, contents);
    case NTL_BLOCK_TREE:
        return run_tree(self, contents);
    default:
        return run_gateway_action(self, block);
    }
}
