#include "dispatch/waiting.h"

#include "dispatch/delivery.h"
#include "dispatch/faults.h"
#include "dispatch/keeping.h"
#include "dispatch/runaways.h"
#include "storage/sides.h"

#include <inttypes.h>
#include <ntl/waiting.h>

void ntl_refuse_kept(ntl_context *context)
{
    ntl_refuse(context, NTL_MISMATCH,
               "this run cannot go on: it began in another build, and no longer fits the code");
}

int64_t ntl_body_enter(ntl_context *context, uint64_t function)
{
    ntl_runs *runs = context->storage.runs;
    ntl_kept *heading = runs->heading;
    runs->suspending = NULL;
    if (!heading) {
        return 0;
    }
    if (NTL_UNLIKELY((uint64_t)heading->as.integer != function)) {
        runs->heading = NULL;
        ntl_refuse_kept(context);
        return -1;
    }
    ntl_kept *values = ntl_frame_values(heading);
    runs->next_value = values;
    runs->end_of_values = heading;
    runs->heading = values == runs->going->stack ? NULL : values - 1;
    return heading->kind;
}

static bool begin_wait(ntl_context *context, ntl_id message, bool is_timed, double seconds)
{
    ntl_runs *runs = context->storage.runs;
    if (NTL_UNLIKELY(!ntl_is_duration(seconds))) {
        return ntl_check_seconds("a wait", seconds, context->error);
    }
    runs->suspending = context->head.delivery;
    runs->awaited = message;
    runs->is_timed = is_timed;
    runs->seconds = seconds;
    ntl_keeping_begin(&runs->keeping);
    return true;
}

bool ntl_body_wait(ntl_context *context, double seconds)
{
    return begin_wait(context, 0, true, seconds);
}

bool ntl_body_await(ntl_context *context, ntl_id message, bool is_timed, double seconds)
{
    return begin_wait(context, message, is_timed, seconds);
}

bool ntl_body_is_waiting(const ntl_context *context)
{
    return context->storage.runs->suspending == context->head.delivery;
}

ntl_kept *ntl_body_keep_frame(ntl_context *context, uint64_t function, uint32_t site,
                              uint32_t count)
{
    ntl_keeping *keeping = &context->storage.runs->keeping;
    ntl_kept_state *state = &keeping->state;
    size_t first = state->stack_count;
    if (!NTL_RESERVE(&context->allocator, state->stack, keeping->stack_capacity,
                     first + count + 1)) {
        ntl_refuse_plainly(context, NTL_NO_MEMORY);
        return NULL;
    }
    state->stack_count = first + count + 1;
    state->stack[first + count] = (ntl_kept){site, count, {(int64_t)function}};
    return &state->stack[first];
}

/* The run whose stretch this is, if it has not ended. */
static ntl_waiting_run *own_run(const ntl_context *context)
{
    ntl_waiting_run *run = context->storage.runs->going;
    return run && !context->head.delivery->outer && run->phase == NTL_RUN_GOING ? run : NULL;
}

static bool start_waiting(ntl_context *context, ntl_waiting_run *run)
{
    ntl_runs *runs = context->storage.runs;
    return ntl_run_begin_wait(context, run, runs->awaited, runs->is_timed,
                              context->storage.posts.origin + runs->seconds);
}

NTL_INLINE_NEVER bool suspend_slowly(ntl_context *context)
{
    ntl_runs *runs = context->storage.runs;
    const ntl_delivery *delivery = context->head.delivery;
    const ntl_handler *handler = delivery->step->handler;
    const ntl_kept_state *state = &runs->keeping.state;
    if (!ntl_held_alive(context, delivery->entity) || context->dispatch.shutting_down ||
        !ntl_has_had_since(context, delivery->entity, handler->component, delivery->began)) {
        return true;
    }
    if (own_run(context)) {
        ntl_run_end(context, runs->going);
    }
    if (!ntl_keeping_finish(context)) {
        return false;
    }
    size_t bytes = ntl_run_bytes(state->stack_count, state->object_count, state->data_size);
    if (runs->bytes + bytes > context->limits.waiting_bytes) {
        ntl_kept_release(context, state);
        ntl_refuse(context, NTL_LIMIT,
                   "cannot wait: waiting runs have reached their limit of %" PRIu64 " bytes",
                   context->limits.waiting_bytes);
        return false;
    }
    ntl_waiting_run *run = ntl_run_create(context, delivery->entity,
                                          (uint32_t)(handler - context->storage.shapes.handlers));
    if (!run) {
        ntl_kept_release(context, state);
    }
    if (!run || !start_waiting(context, run)) {
        ntl_refuse_plainly(context, NTL_NO_MEMORY);
        return false;
    }
    return ntl_body_work(context, bytes / sizeof(ntl_kept));
}

bool ntl_body_suspend(ntl_context *context)
{
    ntl_runs *runs = context->storage.runs;
    const ntl_kept_state *state = &runs->keeping.state;
    ntl_waiting_run *run = own_run(context);
    runs->suspending = NULL;
    /* Most stretches leave as many plain values as they found, and so need no other record. */
    if (NTL_UNLIKELY(
            !run || run->stack_count != state->stack_count || runs->keeping.failure ||
            (state->object_count | state->data_size | run->object_count | run->data_size))) {
        return suspend_slowly(context);
    }
    for (size_t i = 0; i < state->stack_count; i++) {
        run->stack[i] = state->stack[i];
    }
    if (run->reply) {
        ntl_run_drop_reply(context, run);
    }
    runs->going = NULL;
    if (NTL_UNLIKELY(!start_waiting(context, run))) {
        ntl_refuse_plainly(context, NTL_NO_MEMORY);
        return false;
    }
    return true;
}

const void *ntl_body_reply(const ntl_context *context, ntl_id *message)
{
    const ntl_waiting_run *run = context->storage.runs->going;
    *message = run->awaited;
    return run->reply;
}

bool ntl_body_reply_has_passed(const ntl_context *context)
{
    const ntl_waiting_run *run = context->storage.runs->going;
    return run->reply && run->has_passed;
}

/* As a pipe of one handler, so that a trace and the watch on runaways see it. */
NTL_INLINE_NEVER void resume_watched(ntl_context *context, ntl_entity entity,
                                     const ntl_handler *handler)
{
    const ntl_slot *slot = ntl_held_slot(context, entity);
    ntl_handler_function *wrapper = ntl_runaways_wrapper(context, handler);
    const ntl_step pipe[2] = {
        {.function = wrapper ? wrapper : ntl_runner_of(context, handler),
         .place = ntl_place_in(context, slot->state >> NTL_SHAPE_SHIFT, handler->component),
         .size = ntl_component_of(context, handler->component)->type->size,
         .handler = handler}};
    (context->hooks.trace ? context->hooks.trace->resume : ntl_walk_pipe)(
        context, entity, pipe, context->storage.runs->no_message, slot->location);
}

static void run_stretch(ntl_context *context, ntl_entity entity, uint32_t index)
{
    const ntl_handler *handler = &context->storage.shapes.handlers[index];
    if (NTL_UNLIKELY(context->hooks.trace || context->dispatch.handler_states[index] ||
                     !handler->function)) {
        resume_watched(context, entity, handler);
        return;
    }
    const ntl_step pipe[2] = {{.function = handler->function, .handler = handler}};
    void *message = context->storage.runs->no_message;
    ntl_delivery delivery;
    ntl_delivery_begin(context, &delivery, entity, message);
    delivery.step = pipe;
    handler->function(context, entity,
                      ntl_held_get(context, entity, handler->component,
                                   ntl_component_of(context, handler->component)->type->size),
                      message);
    if (ntl_delivery_is_disturbed(context, &delivery)) {
        ntl_delivery_finish(context);
    } else {
        ntl_delivery_end(context, &delivery);
    }
}

void ntl_run_resume(ntl_context *context, ntl_waiting_run *run)
{
    ntl_runs *runs = context->storage.runs;
    ntl_run_unschedule(context, run);
    run->phase = NTL_RUN_GOING;
    runs->going = run;
    runs->heading = &run->stack[run->stack_count - 1];
    runs->has_made_objects = false;
    if (ntl_body_step(context, 0)) {
        run_stretch(context, run->entity, run->handler);
    }
    runs->heading = NULL;
    if (runs->going) {
        runs->going = NULL;
        if (run->phase == NTL_RUN_GOING) {
            ntl_run_end(context, run);
        }
        ntl_run_end(context, run);
    }
}

void ntl_runs_wake(ntl_context *context, ntl_entity entity, ntl_id message, const void *value,
                   bool has_passed, int64_t since)
{
    /* The list has the latest first, so each goes in before the one that was found before it. */
    ntl_link *later = &context->dispatch.undelayed;
    for (ntl_waiting_run *run = ntl_first_run(context, entity), *next; run; run = next) {
        next = run->next;
        if (run->awaited != message || run->phase != NTL_RUN_WAITING ||
            run->waiter.serial > since) {
            continue;
        }
        if (ntl_run_take_reply(context, run, value) != NTL_OK) {
            ntl_report_refusal(context, NTL_LOG_ERROR, "await", entity);
            ntl_run_end(context, run);
            continue;
        }
        ntl_run_unschedule(context, run);
        run->phase = NTL_RUN_WOKEN;
        run->has_passed = has_passed;
        ntl_list_append(later, &run->waiter);
        later = &run->waiter.link;
        context->head.unsettled = true;
    }
}

size_t ntl_context_stop(ntl_context *context, ntl_entity entity, ntl_id message)
{
    size_t count = 0;
    for (ntl_waiting_run *run = ntl_first_run(context, entity), *next; run; run = next) {
        next = run->next;
        if (run->phase != NTL_RUN_GOING &&
            (!message || context->schema->handlers[run->handler].message == message)) {
            ntl_run_end(context, run);
            context->head.touched = true;
            count++;
        }
    }
    return count;
}

size_t ntl_context_run_count(const ntl_context *context)
{
    const ntl_runs *runs = context->storage.runs;
    return runs ? runs->count - (runs->going && runs->going->phase == NTL_RUN_GOING) : 0;
}

static const char *file_of_site(const ntl_schema *schema, const ntl_wait_node *site)
{
    return site->bits >> 32 < schema->file_count ? schema->files[site->bits >> 32] : "";
}

static ntl_run_info describe_run(const ntl_schema *schema, const ntl_waiting_run *run)
{
    const ntl_handler *handler = &schema->handlers[run->handler];
    ntl_run_info info = {handler->component,     handler->message, run->awaited,
                         .due = run->waiter.due, .file = "",       .handler_file = ""};
    const ntl_wait_node *function = ntl_function_of_handler(schema, run->handler);
    for (const ntl_kept *heading = &run->stack[run->stack_count - 1]; function;) {
        const ntl_wait_node *site = ntl_child_node(schema->waits, function, heading->kind - 1);
        info.file = file_of_site(schema, site);
        info.line = (uint32_t)site->bits;
        if (info.depth++ == 0) {
            info.handler_file = info.file;
            info.handler_line = info.line;
        }
        if (ntl_frame_values(heading) == run->stack) {
            break;
        }
        heading = ntl_frame_values(heading) - 1;
        function =
            ntl_find_node(schema->waits, ntl_child_node(schema->waits, site, NTL_SITE_CALLEES),
                          (uint64_t)heading->as.integer);
    }
    return info;
}

size_t ntl_context_runs(const ntl_context *context, ntl_entity entity, ntl_run_info *runs,
                        size_t capacity)
{
    size_t count = 0;
    for (const ntl_waiting_run *run = ntl_first_run(context, entity); run; run = run->next) {
        count += run->phase != NTL_RUN_GOING;
    }
    int64_t latest = 0;
    for (size_t i = 0; runs && i < count && i < capacity; i++) {
        const ntl_waiting_run *oldest = NULL;
        for (const ntl_waiting_run *run = ntl_first_run(context, entity); run; run = run->next) {
            if (run->phase != NTL_RUN_GOING && run->waiter.serial > latest &&
                (!oldest || run->waiter.serial < oldest->waiter.serial)) {
                oldest = run;
            }
        }
        NTL_ASSUME(oldest != NULL);
        runs[i] = describe_run(context->schema, oldest);
        latest = oldest->waiter.serial;
    }
    return count;
}

ntl_id ntl_interruption_for(const ntl_schema *schema, ntl_id component)
{
    const ntl_component *own = &schema->components[component - NTL_FIRST_COMPONENT];
    ntl_id message =
        schema->wait_count && schema->waits->bits ? ntl_find_id(schema, "Interrupted") : 0;
    for (uint32_t i = 0; i < own->handler_count; i++) {
        if (schema->handlers[own->first_handler + i].message == message) {
            return message;
        }
    }
    return 0;
}

void ntl_announce_interruptions(ntl_context *context)
{
    ntl_runs *runs = context->storage.runs;
    uint64_t began = context->head.changes;
    for (size_t i = 0; runs && i < runs->interruption_count; i++) {
        ntl_interruption told = runs->interruptions[i];
        if (ntl_body_alive(context, told.entity) &&
            ntl_has_had_since(context, told.entity, told.component, began)) {
            ntl_renew_budget(context, 0);
            ntl_announce(context, told.entity,
                         ntl_interruption_for(context->schema, told.component) - NTL_FIRST_MESSAGE,
                         told.component);
        }
    }
    if (runs) {
        runs->interruption_count = 0;
    }
}
