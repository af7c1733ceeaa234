/* A reload is a save and a load in memory, into the next game's storage, so schemas are matched as
 * for any save. All that can fail is done before the world is touched. */
#include "reload/reload.h"

#include "dispatch/action.h"
#include "dispatch/delivery.h"
#include "dispatch/posts.h"
#include "gateway/world.h"
#include "reload/tuning.h"
#include "schema/versions.h"

static void forgive(ntl_stored *stored, const ntl_type *type, bool is_transient)
{
    stored->is_forgiven = is_transient;
    if (stored->move) {
        forgive(&stored->move->value, type, is_transient);
        return;
    }
    const ntl_type *record = type->kind == NTL_KIND_MAP ? type->element : type;
    for (uint32_t i = 0; i < ntl_part_count(stored); i++) {
        const ntl_field *field = record->element ? NULL : &record->fields[i];
        forgive(&stored->parts[i], field ? field->type : record->element,
                is_transient || (field && field->transient));
    }
}

/* No save would have kept them either. */
static void forgive_transient_losses(ntl_catalog *catalog, const ntl_schema *old)
{
    for (uint32_t rank = 0; rank < old->component_count; rank++) {
        forgive(&catalog->components.items[rank],
                ntl_type_of(old, ntl_id_at_rank(old, NTL_FIRST_COMPONENT, rank)), false);
    }
    for (uint32_t i = 0; i < catalog->messages.count; i++) {
        uint32_t rank = NTL_FIRST_DECLARED_MESSAGE - NTL_FIRST_MESSAGE + i;
        forgive(&catalog->messages.items[i],
                ntl_type_of(old, ntl_id_at_rank(old, NTL_FIRST_MESSAGE, rank)), false);
    }
    forgive(&catalog->globals, old->globals, false);
}

static ntl_status copy_world(ntl_restoration *copy, bool lossy)
{
    ntl_catalog *catalog = &copy->catalog;
    ntl_status status = ntl_catalog_read(catalog, copy->context, NTL_FOR_RELOAD, &copy->reader);
    if (status == NTL_OK) {
        forgive_transient_losses(catalog, copy->old->schema);
        status = ntl_restore(copy);
    }
    if (status != NTL_OK) {
        return status;
    }
    if (catalog->losses) {
        ntl_report_losses(catalog,
                          lossy ? "the reload leaves data out" : "the edit would lose data");
        if (!lossy) {
            return NTL_WOULD_LOSE;
        }
    }
    return ntl_declares_the_same(copy->old->schema, copy->context->schema)
               ? NTL_OK
               : ntl_follow_tuning(copy);
}

static ntl_id successor_of(const ntl_context *context, const ntl_catalog *catalog, ntl_id component)
{
    return catalog->components.items[ntl_rank_of(context->schema, component)].target;
}

/* Of two components that become one, the entity loses the later. */
static bool loses_component(const ntl_context *context, const ntl_catalog *catalog,
                            ntl_entity entity, uint32_t index)
{
    ntl_id successor =
        successor_of(context, catalog, ntl_context_component_at(context, entity, index));
    for (uint32_t i = 0; successor && i < index; i++) {
        if (successor_of(context, catalog, ntl_context_component_at(context, entity, i)) ==
            successor) {
            return true;
        }
    }
    return !successor;
}

static void uninstall_dropped(ntl_context *context, const ntl_catalog *catalog, ntl_entity entity)
{
    bool is_dropped = !ntl_body_alive(catalog->context, entity);
    for (uint32_t i = ntl_shape_of(context, ntl_held_slot(context, entity))->member_count; i--;) {
        /* A handler may have taken components away. */
        ntl_id component = ntl_context_component_at(context, entity, i);
        if (component && (is_dropped || loses_component(context, catalog, entity, i))) {
            ntl_renew_budget(context, 0);
            ntl_announce(context, entity, NTL_ROUTE_UNINSTALLED, component);
        }
    }
}

/* The old world is about to go, so what these handlers leave for later is never done. */
static void say_goodbye(ntl_context *context, const ntl_catalog *catalog)
{
    ntl_action_begin(context);
    context->dispatch.shutting_down = context->dispatch.replacing = true;
    for (uint32_t rank = context->schema->prototype_count; rank--;) {
        uint32_t number = ntl_prototype_at_rank(context->schema, rank);
        const ntl_pool *pool = &context->storage.pools[number];
        bool listens = ntl_pool_handles(context, number, NTL_ROUTE_UNINSTALLED);
        for (uint32_t row = listens ? pool->count : 0; row--;) {
            uninstall_dropped(context, catalog, ntl_entity_at(context, pool, row));
        }
    }
    context->dispatch.destroyed_count = 0;
    ntl_posts_drop_undelayed(context);
    ntl_action_end(context);
    context->dispatch.shutting_down = context->dispatch.replacing = false;
}

static void commit(ntl_context *context, ntl_next_game *next, const ntl_restoration *copy,
                   bool drops_any)
{
    if (drops_any) {
        say_goodbye(context, &copy->catalog);
    }
    const ntl_schema *shown = context->shown;
    bool has_new_declarations = !ntl_declares_the_same(shown, next->beside->schema);
    ntl_next_game_start(context, next);
    ntl_action_begin(context);
    ntl_install_arrivals(context, copy);
    ntl_action_end(context);
    if (has_new_declarations && context->storage.ticks) {
        ntl_frames_publish(&ntl_world_of(context)->frames, context);
        ntl_action_end(context);
    }
}

static bool drops_any(const ntl_catalog *catalog)
{
    bool any = false;
    for (uint32_t i = 0; i < catalog->prototype_count; i++) {
        any |= catalog->prototypes[i].losses != 0;
    }
    for (uint32_t i = 0; i < catalog->components.count; i++) {
        any |= !catalog->components.items[i].target || catalog->components.items[i].losses;
    }
    return any;
}

static ntl_status move_world(ntl_context *context, ntl_next_game *next, bool lossy)
{
    ntl_writer bytes = ntl_writer_with(&context->allocator);
    ntl_status status = ntl_snapshot_write(context, &bytes, NTL_FOR_RELOAD);
    if (status == NTL_OK) {
        ntl_restoration copy = {.context = next->beside,
                                .old = context,
                                .reader = ntl_reader_of(bytes.buffer.data, bytes.buffer.size)};
        status = copy_world(&copy, lossy);
        if (status == NTL_OK) {
            commit(context, next, &copy, drops_any(&copy.catalog));
        } else {
            memcpy(context->error, next->beside->error, sizeof context->error);
        }
        ntl_restoration_release(&copy);
    }
    ntl_buffer_free(&bytes.buffer);
    return status;
}

ntl_status ntl_reload_text(ntl_context *context, const ntl_reload_action *asked,
                           ntl_chooser chooser)
{
    ntl_next_game next;
    ntl_status status = ntl_next_game_read(context, asked->text, asked->size, chooser, &next);
    if (status == NTL_OK && next.beside) {
        status = move_world(context, &next, asked->lossy);
    } else if (status == NTL_OK) {
        ntl_next_game_start(context, &next);
    }
    ntl_next_game_close(context, &next);
    return status;
}
