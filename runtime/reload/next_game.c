/* Lua holds no state between actions, so the next game simply has a VM of its own. */
#include "reload/next_game.h"

#include "compiled/heap.h"
#include "dispatch/binding.h"
#include "dispatch/faults.h"
#include "dispatch/runaways.h"
#include "gateway/world.h"
#include "schema/handlers.h"
#include "schema/versions.h"
#include "script/script.h"

static ntl_status begin(ntl_context *context, ntl_chooser chooser, ntl_next_game *next)
{
    *next = (ntl_next_game){ntl_history_of(context), chooser, NULL, {0}, false};
    if (!next->history) {
        return NTL_NO_MEMORY;
    }
    next->history->has_replaced = false;
    next->history->changed_handlers = 0;
    return NTL_OK;
}

static ntl_status prepare(ntl_context *context, const ntl_schema *schema, ntl_next_game *next)
{
    if (schema->digest == context->schema->digest) {
        return NTL_OK;
    }
    next->beside = ntl_beside_open(context, schema);
    if (!next->beside) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_schema_retain(schema);
    if (!ntl_loaded_code_keep(context, &next->history->code, schema, &next->code)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_watchdog *watchdog = &ntl_world_of(context)->watchdog;
    ntl_watchdog_watch(watchdog, next->beside);
    ntl_status status = ntl_script_open_quietly(next->beside);
    ntl_watchdog_watch(watchdog, context);
    return status == NTL_OK ? NTL_OK : ntl_refuse(context, status, "%s", next->beside->error);
}

ntl_status ntl_next_game_read(ntl_context *context, const char *text, size_t size,
                              ntl_chooser chooser, ntl_next_game *next)
{
    ntl_status status = begin(context, chooser, next);
    if (status != NTL_OK) {
        return status;
    }
    const ntl_schema *created = ntl_world_of(context)->created->schema;
    const ntl_schema *previous = next->history->numbering ? next->history->numbering : created;
    const ntl_schema *schema;
    status = ntl_schema_open_next(created, previous, text, size, chooser == NTL_CHOSEN_BY_LOG,
                                  context->allocator, &schema, context->error);
    if (status == NTL_OK) {
        next->gives_out_ids =
            schema->components != created->components || schema->messages != created->messages;
        status = prepare(context, schema, next);
        ntl_schema_release(schema);
    }
    return status;
}

ntl_status ntl_next_game_as_created(ntl_context *context, ntl_next_game *next)
{
    ntl_status status = begin(context, NTL_CHOSEN_BY_LOG, next);
    return status == NTL_OK ? prepare(context, ntl_world_of(context)->created->schema, next)
                            : status;
}

ntl_status ntl_next_game_as_chosen(ntl_context *context, ntl_next_game *next)
{
    /* After a reload the history is there, so this needs no memory. */
    if (!context->revision || !ntl_history_of(context)->chosen) {
        *next = (ntl_next_game){0};
        return NTL_OK;
    }
    ntl_status status = begin(context, NTL_CHOSEN_BY_HOST, next);
    return status == NTL_OK ? prepare(context, next->history->chosen, next) : status;
}

static void hold(const ntl_schema **place, const ntl_schema *schema)
{
    const ntl_schema *old = *place;
    *place = ntl_schema_retain(schema);
    ntl_schema_release(old);
}

static uint32_t count_changed_handlers(const ntl_schema *old, const ntl_schema *schema)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < schema->handler_count; i++) {
        count += !ntl_find_same_handler(old, &schema->handlers[i]);
    }
    return count;
}

static void remember(ntl_context *context, const ntl_next_game *next)
{
    ntl_history *history = next->history;
    const ntl_schema *schema = next->beside->schema;
    history->has_replaced = true;
    history->changed_handlers = count_changed_handlers(context->schema, schema);
    if (next->gives_out_ids) {
        hold(&history->numbering, schema);
    }
    if (next->chooser == NTL_CHOSEN_BY_LOG && !history->chosen) {
        hold(&history->chosen, context->schema);
    }
}

static void take_over(ntl_context *context, ntl_next_game *next)
{
    ntl_world *world = ntl_world_of(context);
    ntl_report_repeats(context);
    ntl_heap_close(context);
    ntl_loaded_code old = next->history->code;
    next->history->code = next->code;
    next->code = old;
    context->hooks.loaded = next->history->code.handlers;
    ntl_script_take_over(context, next->beside);
    ntl_take_over(context, next->beside);
    atomic_store(&world->reloads, ++context->revision);
    if (!ntl_declares_the_same(context->shown, context->schema)) {
        hold(&context->shown, context->schema);
        ntl_events_change_schema(&world->events);
        ntl_frames_change_schema(&world->frames);
    }
    if (context->hooks.trace) {
        context->hooks.trace->follow_reload(context);
    }
}

void ntl_next_game_start(ntl_context *context, ntl_next_game *next)
{
    if (next->beside) {
        remember(context, next);
        take_over(context, next);
    } else if (next->history) {
        ntl_runaways_forget(context);
        ntl_rebind_pipes(context);
    }
    if (next->history && next->chooser == NTL_CHOSEN_BY_HOST) {
        hold(&next->history->chosen, NULL);
    }
}

void ntl_next_game_close(ntl_context *context, ntl_next_game *next)
{
    if (next->beside) {
        const ntl_schema *schema = next->beside->schema;
        ntl_script_close(next->beside);
        ntl_beside_close(next->beside);
        ntl_schema_release(schema);
    }
    /* Last, since a copy that the old VM still kept may have one of this code's types. */
    ntl_loaded_code_release(context, &next->code);
    *next = (ntl_next_game){0};
}
