/* A load, all or nothing: the saved world is built beside the old one, which goes only once nothing
 * can fail any more. */
#include "dispatch/action.h"
#include "dispatch/delivery.h"
#include "dispatch/waiting.h"
#include "gateway/queue.h"
#include "save/snapshot.h"
#include "storage/sides.h"
#include "storage/slots.h"

#include <ntl/body_growing.h>

enum {
    ROUTE_LOADED = NTL_MESSAGE_LOADED - NTL_FIRST_MESSAGE
};

static void announce_loaded(ntl_context *context, const ntl_pool *pool, uint64_t visit)
{
    for (uint32_t row = 0, end = ntl_pool_end(context, pool, visit); row < end; row++) {
        ntl_entity entity = ntl_entity_at(context, pool, row);
        if (ntl_held_alive(context, entity)) {
            ntl_renew_budget(context, 0);
            ntl_announce(context, entity, ROUTE_LOADED, 0);
        }
    }
}

void ntl_install_arrivals(ntl_context *context, const ntl_restoration *load)
{
    uint64_t began = context->head.changes;
    for (size_t i = 0; i < load->arrival_count; i++) {
        ntl_arrival arrival = load->arrivals[i];
        if (ntl_has_had_since(context, arrival.entity, arrival.component, began)) {
            ntl_renew_budget(context, 0);
            ntl_announce(context, arrival.entity, NTL_ROUTE_INSTALLED, arrival.component);
        }
    }
    ntl_announce_interruptions(context);
    ntl_renew_budget(context, context->storage.entity_count * NTL_STEPS_FOR_POSTS);
}

/* One outermost delivery, so what these handlers spawn is new and gets no Loaded. */
static void run_load_handlers(ntl_context *context, const ntl_restoration *load)
{
    uint64_t visit = ntl_begin_visit(context);
    ntl_install_arrivals(context, load);
    for (uint32_t rank = 0; rank < context->schema->prototype_count; rank++) {
        uint32_t number = ntl_prototype_at_rank(context->schema, rank);
        if (ntl_pool_handles(context, number, ROUTE_LOADED)) {
            announce_loaded(context, &context->storage.pools[number], visit);
        }
    }
    ntl_renew_budget(context, context->storage.entity_count * NTL_STEPS_FOR_POSTS);
}

/* The transient ones are the host's own business, and stay as Uninstalled left them. */
static void set_saved_globals(ntl_context *context, unsigned char *saved)
{
    const ntl_type *type = context->schema->globals;
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        if (!field->transient) {
            ntl_body_move(context, field->type,
                          ntl_context_globals_at(context, field->offset, field->type->size),
                          saved + field->offset);
        }
    }
}

static void commit(ntl_restoration *load, ntl_context *context)
{
    ntl_world *world = ntl_world_of(context);
    ntl_clear_away(context);
    if (load->hooks && load->hooks->beside) {
        load->hooks->take_over(load->hooks->user);
    } else {
        ntl_take_storage(context, load->context);
        set_saved_globals(context, load->context->head.globals);
    }
    ntl_slots_claim_up_to(context, load->slot_count);
    ntl_invalidate_reserved_ids(world);
    ntl_extensions_replace(world, load->library_states);
    load->library_states = NULL;
    if (load->hooks) {
        load->hooks->before_loaded(load->hooks->user);
    }
    ntl_action_begin(context);
    run_load_handlers(context, load);
    ntl_action_end(context);
    if (load->hooks) {
        load->hooks->after_loaded(load->hooks->user);
    }
    ntl_frames_publish(&world->frames, context);
    /* Filling the views began a visit, which the next load of a playback must not find open. */
    ntl_action_end(context);
}

static ntl_status weigh_losses(const ntl_catalog *catalog, bool lossy)
{
    if (catalog->losses) {
        ntl_report_losses(catalog, lossy ? "the load leaves data out" : "loading would lose data");
    }
    return catalog->losses && !lossy ? NTL_WOULD_LOSE : NTL_OK;
}

/* All that can fail, in the context beside the running one. */
static ntl_status prepare(ntl_restoration *load, bool lossy, uint64_t *hash)
{
    ntl_status status =
        ntl_catalog_read(&load->catalog, load->context, NTL_FOR_SAVE, &load->reader);
    status = status == NTL_OK ? ntl_restore(load) : status;
    status = status == NTL_OK ? weigh_losses(&load->catalog, lossy) : status;
    if (status == NTL_OK && load->hooks) {
        ntl_writer scratch = ntl_writer_with(&load->context->allocator);
        status = ntl_snapshot_hash_as(load->context, 1, &scratch, hash);
        ntl_buffer_free(&scratch.buffer);
    }
    return status;
}

ntl_status ntl_snapshot_load(ntl_context *context, const void *body, size_t size, bool lossy)
{
    return ntl_snapshot_load_with(context, body, size, lossy, NULL);
}

ntl_status ntl_snapshot_load_with(ntl_context *context, const void *body, size_t size, bool lossy,
                                  const ntl_load_hooks *hooks)
{
    ntl_context *given = hooks ? hooks->beside : NULL;
    ntl_context *beside = given ? given : ntl_beside_open(context, context->schema);
    if (!beside) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_restoration load = {
        .context = beside, .old = context, .hooks = hooks, .reader = ntl_reader_of(body, size)};
    uint64_t hash = 0;
    ntl_status status = prepare(&load, lossy, &hash);
    memcpy(context->error, beside->error, sizeof context->error);
    if (status == NTL_OK && hooks) {
        status = hooks->approve(hooks->user, hash);
    }
    if (status == NTL_OK) {
        commit(&load, context);
    }
    ntl_restoration_release(&load);
    ntl_beside_close(given ? NULL : beside);
    return status;
}
