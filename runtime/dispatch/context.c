#include "dispatch/context.h"

#include "dispatch/binding.h"
#include "dispatch/budget.h"
#include "dispatch/clones.h"
#include "dispatch/faults.h"
#include "dispatch/rooms.h"
#include "dispatch/routed.h"
#include "storage/maps.h"
#include "storage/owned.h"
#include "storage/random.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

enum {
    MEBIBYTE = 1024 * 1024,
    DEFAULT_SECONDS = 5
};

static ntl_limits with_defaults(ntl_limits limits)
{
    if (limits.seconds == 0) {
        limits.seconds = limits.steps ? (double)INFINITY : DEFAULT_SECONDS;
    }
    limits.lua_bytes = limits.lua_bytes ? limits.lua_bytes : 256 * MEBIBYTE;
    limits.event_bytes = limits.event_bytes ? limits.event_bytes : 64 * MEBIBYTE;
    limits.gateway_bytes = limits.gateway_bytes ? limits.gateway_bytes : MEBIBYTE;
    limits.waiting_bytes = limits.waiting_bytes ? limits.waiting_bytes : 512 * MEBIBYTE;
    limits.post_bytes = limits.post_bytes ? limits.post_bytes : 512 * MEBIBYTE;
    limits.field_bytes = limits.field_bytes ? limits.field_bytes : 1024 * MEBIBYTE;
    /* A load holds two worlds' worth. */
    limits.field_bytes = limits.field_bytes < SIZE_MAX / 2 ? limits.field_bytes : SIZE_MAX / 2;
    limits.entities = limits.entities ? limits.entities : 1 << 24;
    limits.entities = limits.entities < INT32_MAX ? limits.entities : INT32_MAX;
    return limits;
}

static void print_to_stdout(void *user, const char *line, size_t length)
{
    (void)user;
    fwrite(line, 1, length, stdout);
    fputc('\n', stdout);
}

static bool open_dispatch(ntl_context *context)
{
    const ntl_schema *schema = context->schema;
    const ntl_allocator *allocator = &context->allocator;
    ntl_dispatch *dispatch = &context->dispatch;
    ntl_list_clear(&dispatch->undelayed);
    ntl_list_clear(&dispatch->due);
    ntl_budget_open(context);
    dispatch->plain = (ntl_plain_sizes){
        ntl_allocate(allocator, schema->message_count * sizeof(int32_t)), schema->message_count};
    for (uint32_t i = 0; dispatch->plain.sizes && i < schema->message_count; i++) {
        const ntl_type *type = schema->messages[i];
        bool is_plain = NTL_FIRST_MESSAGE + i >= NTL_FIRST_DECLARED_MESSAGE && !type->constrained &&
                        !ntl_is_removed_name(type->name);
        dispatch->plain.sizes[i] = is_plain ? (int32_t)type->size : -1;
    }
    dispatch->handler_states = ntl_allocate_zeroed(allocator, schema->handler_count);
    return dispatch->plain.sizes && ntl_rooms_open(context) && dispatch->handler_states;
}

static size_t growing_words(const ntl_type *globals)
{
    return globals->grows ? globals->size / sizeof(uint64_t) : 0;
}

static bool open_globals(ntl_context *context)
{
    const ntl_type *type = context->schema->globals;
    ntl_context_head *head = &context->head;
    head->globals = ntl_allocate(&context->allocator, type->size);
    if (!head->globals || !ntl_body_own(context, "globals", type,
                                        memcpy(head->globals, type->defaults, type->size))) {
        return false;
    }
    context->dispatch.grown_globals = ntl_allocate_zeroed(&context->allocator, growing_words(type));
    head->watched_bytes = type->size > NTL_SMALL_GLOBALS_BYTES ? type->size : 0;
    head->stored_blocks =
        ntl_allocate_zeroed(&context->allocator, ntl_watched_blocks(context) * sizeof(bool));
    return context->dispatch.grown_globals && head->stored_blocks;
}

/* For a context that has its schema and its settings. */
static bool open_parts(ntl_context *context, _Atomic uint64_t *unused_slot, ntl_blocks *blocks)
{
    context->head.error = context->error;
    context->shown = context->schema;
    context->storage = (ntl_storage){.schema = context->schema,
                                     .allocator = context->allocator,
                                     .blocks = blocks,
                                     .unused_slot = unused_slot,
                                     .shapes.bind_pipes = ntl_bind_pipes,
                                     .routing.run = ntl_run_router};
    if (!blocks || !ntl_storage_open(context) || !open_globals(context) ||
        !open_dispatch(context)) {
        return false;
    }
    ntl_rebind_pipes(context);
    return true;
}

bool ntl_context_open(ntl_context *context, const ntl_world_desc *desc)
{
    context->schema = desc->schema;
    context->allocator = ntl_choose_allocator(desc->allocator);
    context->log.logger = ntl_logger_of(desc);
    context->log.print = desc->print ? desc->print : print_to_stdout;
    context->user = desc->user;
    context->limits = with_defaults(desc->limits);
    context->head.changes = 1;
    atomic_init(&context->unused_slot, 0);
    bool is_open =
        open_parts(context, &context->unused_slot,
                   ntl_blocks_open(context->allocator, (size_t)context->limits.field_bytes));
    ntl_random_seed(context, desc->seed);
    return is_open;
}

ntl_context *ntl_beside_open(const ntl_context *running, const ntl_schema *schema)
{
    ntl_context *beside = ntl_allocate_zeroed(&running->allocator, sizeof *beside);
    if (!beside) {
        return NULL;
    }
    beside->schema = schema;
    beside->allocator = running->allocator;
    beside->log = (ntl_logging){.logger = running->log.logger, .print = running->log.print};
    beside->user = running->user;
    beside->limits = running->limits;
    beside->head.changes = running->head.changes;
    beside->head.stack_floor = running->head.stack_floor;
    beside->head.epoch = running->head.epoch;
    beside->dispatch.budget.stack_floor = running->dispatch.budget.stack_floor;
    beside->hooks = (ntl_hooks){.run_script = running->hooks.run_script,
                                .run_script_ticks = running->hooks.run_script_ticks,
                                .interrupter = running->hooks.interrupter};
    ntl_blocks *blocks = running->storage.blocks;
    blocks->limit = (size_t)running->limits.field_bytes + blocks->used_bytes;
    if (open_parts(beside, running->storage.unused_slot, blocks)) {
        beside->storage.is_being_filled = true;
        return beside;
    }
    ntl_beside_close(beside);
    return NULL;
}

#define SWAP(type, member)                \
    do {                                  \
        type held = context->member;      \
        context->member = beside->member; \
        beside->member = held;            \
    } while (0)

static uint64_t greater(uint64_t first, uint64_t second)
{
    return first > second ? first : second;
}

void ntl_take_storage(ntl_context *context, ntl_context *beside)
{
    assert(!context->head.nesting && !context->dispatch.destroyed_count);
    assert(!ntl_list_first(&context->dispatch.undelayed) &&
           !ntl_list_first(&context->dispatch.due));
    SWAP(ntl_storage, storage);
    context->storage.is_being_filled = false;
    ntl_drop_absent_keys(context);
    memset(context->dispatch.grown_globals, true, growing_words(context->schema->globals));
    context->head.changes = greater(context->head.changes, beside->head.changes);
    context->head.epoch = greater(context->head.epoch, beside->head.epoch) + 1;
    context->head.unsettled |= beside->head.unsettled;
    if (context->hooks.trace) {
        context->hooks.trace->has_new_storage = true;
    }
    ntl_rebind_pipes(context);
}

void ntl_take_over(ntl_context *context, ntl_context *beside)
{
    SWAP(const ntl_schema *, schema);
    SWAP(void *, head.globals);
    SWAP(size_t, head.watched_bytes);
    SWAP(bool *, head.stored_blocks);
    SWAP(bool *, dispatch.grown_globals);
    SWAP(ntl_plain_sizes, dispatch.plain);
    SWAP(ntl_rooms, dispatch.rooms);
    SWAP(uint8_t *, dispatch.handler_states);
    context->dispatch.may_have_stored_globals = true;
    ntl_take_storage(context, beside);
}

static void release_parts(ntl_context *context)
{
    const ntl_allocator *allocator = &context->allocator;
    ntl_report_repeats(context);
    ntl_parts_release(context);
    ntl_storage_release(context);
    NTL_RELEASE_ARRAY(allocator, context->dispatch.snapshots, context->dispatch.snapshot_capacity);
    for (size_t i = 0; i < context->dispatch.answer_capacity; i++) {
        ntl_scratch_release(&context->dispatch.answers[i], allocator);
    }
    NTL_RELEASE_ARRAY(allocator, context->dispatch.answers, context->dispatch.answer_capacity);
    NTL_RELEASE_ARRAY(allocator, context->dispatch.destroyed, context->dispatch.destroyed_capacity);
    if (context->head.globals) {
        ntl_free_owned(context, context->schema->globals, context->head.globals);
    }
    ntl_release(allocator, context->dispatch.grown_globals,
                growing_words(context->schema->globals));
    ntl_release(allocator, context->head.globals, context->schema->globals->size);
    NTL_RELEASE_ARRAY(allocator, context->head.stored_blocks, ntl_watched_blocks(context));
    NTL_RELEASE_ARRAY(allocator, context->dispatch.plain.sizes, context->dispatch.plain.count);
    ntl_rooms_release(context);
    NTL_RELEASE_ARRAY(allocator, context->dispatch.handler_states, context->schema->handler_count);
}

void ntl_beside_close(ntl_context *beside)
{
    if (beside) {
        assert(!beside->hooks.script);
        ntl_allocator allocator = beside->allocator;
        release_parts(beside);
        beside->storage.blocks->limit = (size_t)beside->limits.field_bytes;
        ntl_release(&allocator, beside, sizeof *beside);
    }
}

void ntl_context_release(ntl_context *context)
{
    ntl_clones_release(context);
    release_parts(context);
    ntl_blocks_close(context->storage.blocks);
}
