/* Dispatch calls these in the place of its own functions while a trace is on, so the generated code
 * and the paths that it takes otherwise hold nothing of tracing. */
#include "trace/tracer.h"

#include "dispatch/routed.h"
#include "dispatch/waiting.h"
#include "trace/abridge.h"
#include "trace/changes.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SENDERS_SHARE = 8,
    /* Beyond this, a handler that is nested in others of huge components is not compared. */
    SPARE_COPY_BYTES = 1024 * 1024,
    /* For what the values that grow point to. */
    OUTSIDE_COPY_BYTES = 4 * NTL_MAX_COMPARED_BYTES
};

/* A handler that is running. These live on the C stack. */
typedef struct ntl_handler_call {
    struct ntl_handler_call *outer;
    ntl_actor actor;
    ntl_handler_times *times;
    uint16_t depth; /* of what it does */
    const ntl_type *types[2];
    const void *values[2]; /* the message, and self */
    unsigned char *copies; /* both, as last seen; NULL if there was no room */
    uint64_t nested;       /* the time in its deliveries */
} ntl_handler_call;

/* A delivery that is being recorded. */
typedef struct begun_delivery {
    uint64_t position;
    uint64_t began;
} begun_delivery;

static ntl_tracer *tracer_of(const ntl_context *context)
{
    return (ntl_tracer *)context->hooks.trace;
}

static uint64_t read_clock(const ntl_tracer *tracer)
{
    return tracer->desc.clock(tracer->desc.user) - tracer->started;
}

static ntl_actor actor_of_entity(const ntl_context *context, ntl_entity entity)
{
    return (ntl_actor){.entity = entity,
                       .prototype = ntl_context_prototype(context, entity),
                       .handler = NTL_ACTOR_UNKNOWN};
}

/* The handler at work, even if it is suspended. NULL if it is the host's turn. */
static ntl_handler_call *current_call(const ntl_tracer *tracer)
{
    return tracer->call ? tracer->call : tracer->suspended;
}

/* A record of what the innermost handler does now. */
static ntl_trace_record new_record(const ntl_tracer *tracer, ntl_trace_kind kind, uint64_t time)
{
    uint16_t depth = tracer->call ? tracer->call->depth : 0;
    return (ntl_trace_record){.kind = (uint16_t)kind, .depth = depth, .time = time};
}

static uint64_t add(ntl_tracer *tracer, const ntl_trace_record *record, const void *payload,
                    size_t size)
{
    uint64_t position;
    size = size < NTL_MAX_TRACED_BYTES ? size : NTL_MAX_TRACED_BYTES;
    memcpy(ntl_payload_of(ntl_trace_ring_add(&tracer->records, record, size, &position)), payload,
           size);
    return position;
}

static uint64_t add_message(ntl_tracer *tracer, const ntl_trace_record *record, const void *value)
{
    const ntl_type *type = ntl_type_of(tracer->schema, record->as.message.id);
    uint64_t position;
    ntl_trace_record *added =
        ntl_trace_ring_add(&tracer->records, record, ntl_abridged_room(type), &position);
    ntl_trace_ring_trim(&tracer->records, added,
                        ntl_abridge(tracer->schema, type, value, ntl_payload_of(added)));
    return position;
}

static size_t room_for_values(const ntl_handler_call *call)
{
    return ntl_compared_room(call->types[0]) + ntl_compared_room(call->types[1]);
}

/* Those of the innermost handler, which are the last of the copies. */
static void copy_values(ntl_tracer *tracer)
{
    const ntl_handler_call *call = tracer->call;
    if (!call->copies) {
        return;
    }
    unsigned char *outside = call->copies + room_for_values(call);
    for (int i = 0; i < 2; i++) {
        outside = ntl_copy_to_compare(tracer->schema, call->types[i], call->values[i],
                                      call->copies + (i ? ntl_compared_room(call->types[0]) : 0),
                                      outside, tracer->copies + tracer->copies_capacity);
    }
    tracer->copies_used = (size_t)(outside - tracer->copies);
}

static void note_changes(ntl_tracer *tracer, uint64_t time)
{
    const ntl_handler_call *call = tracer->call;
    for (int i = 0; i < 2 && call->copies; i++) {
        ntl_trace_record change = new_record(tracer, NTL_TRACED_CHANGE, time);
        change.as.change.owner = call->types[i];
        change.as.change.is_of_self = i == 1;
        ntl_record_changes(tracer->schema, &tracer->records, change,
                           call->copies + (i ? ntl_compared_room(call->types[0]) : 0),
                           call->values[i]);
    }
    copy_values(tracer);
}

static bool is_timer(const ntl_pending *pending)
{
    return pending->link_of_entity != NULL;
}

static void note_post(ntl_context *context, const ntl_pending *pending, uint64_t time)
{
    ntl_tracer *tracer = tracer_of(context);
    ntl_trace_record post = new_record(tracer, NTL_TRACED_POST, time);
    post.actor = actor_of_entity(context, pending->entity);
    post.as.message.id = pending->message;
    post.as.message.route = is_timer(pending) ? NTL_ROUTE_TIMER : NTL_ROUTE_POST;
    post.as.message.post = pending->id;
    post.as.message.seconds =
        is_timer(pending) ? pending->waiter.due - context->storage.posts.origin : 0;
    if (tracer->call) {
        add_message(tracer, &post, pending->value);
    }
    ntl_senders_add(&tracer->senders, (ntl_sender){pending->id, current_call(tracer)->actor});
}

/* Records what the innermost handler has done since the last look. Posts are numbered in order, so
 * the new numbers are its own. */
static void record_effects(ntl_context *context, uint64_t time)
{
    ntl_tracer *tracer = tracer_of(context);
    if (tracer->hooks.has_new_storage && !context->dispatch.replacing) {
        tracer->hooks.has_new_storage = false;
        ntl_senders_forget(&tracer->senders, context->storage.posts.serial);
    }
    if (tracer->call) {
        note_changes(tracer, time);
    }
    while (current_call(tracer) && tracer->latest_post < context->storage.posts.serial) {
        const ntl_pending *pending = ntl_pending_find(context, ++tracer->latest_post);
        if (pending) {
            note_post(context, pending, time);
        }
    }
    tracer->latest_post = context->storage.posts.serial;
}

/* An outermost send is of a post if the message lies in one. */
static void identify_post(ntl_context *context, const void *value, ntl_trace_record *delivery)
{
    const ntl_slab *slab =
        &context->storage.posts.slabs[delivery->as.message.id - NTL_FIRST_MESSAGE];
    if (!ntl_slab_holds(slab, value)) {
        return;
    }
    const ntl_pending *pending =
        (const ntl_pending *)((const char *)value - offsetof(ntl_pending, value));
    delivery->as.message.route = is_timer(pending) ? NTL_ROUTE_TIMER : NTL_ROUTE_POST;
    if (pending->id < NTL_FIRST_HOST_TIMER) {
        ntl_actor sender = ntl_senders_find(&tracer_of(context)->senders, pending->id);
        delivery->as.message.sender = sender;
        delivery->as.message.post = sender.handler < NTL_ACTOR_LIBRARY ? pending->id : 0;
    }
}

static begun_delivery begin_delivery(ntl_context *context, ntl_route route, ntl_entity entity,
                                     ntl_id message, const void *value)
{
    ntl_tracer *tracer = tracer_of(context);
    uint64_t time = read_clock(tracer);
    record_effects(context, time);
    ntl_trace_record delivery = new_record(tracer, NTL_TRACED_DELIVERY, time);
    delivery.actor = actor_of_entity(context, entity);
    delivery.as.message.id = message;
    delivery.as.message.route =
        (uint8_t)(message < NTL_FIRST_DECLARED_MESSAGE && route != NTL_ROUTE_RESUMED
                      ? NTL_ROUTE_WORLD
                      : route);
    delivery.as.message.sender =
        current_call(tracer) ? current_call(tracer)->actor : (ntl_actor){.handler = NTL_ACTOR_HOST};
    delivery.as.message.revision = (uint16_t)context->revision;
    delivery.as.message.tick = context->storage.ticks;
    delivery.as.message.seconds = context->storage.head.now;
    if (!current_call(tracer) && delivery.as.message.route == NTL_ROUTE_SEND) {
        identify_post(context, value, &delivery);
    }
    tracer->is_wanted |= ntl_filter_matches(&tracer->desc.filter, &delivery);
    return (begun_delivery){add_message(tracer, &delivery, value), time};
}

/* Drops an outermost delivery, but not what the filter has chosen of a library's work in it. */
static void drop(ntl_tracer *tracer, uint64_t position)
{
    ntl_trace_ring *records = &tracer->records;
    if (position < tracer->library_from && tracer->library_from < tracer->library_to) {
        ntl_trace_ring_erase(records, position, tracer->library_from);
        position = tracer->library_to;
    }
    ntl_trace_ring_rewind(records, position);
}

static void end_delivery(ntl_context *context, begun_delivery begun, ntl_trace_outcome outcome)
{
    ntl_tracer *tracer = tracer_of(context);
    ntl_trace_record *delivery = ntl_trace_ring_find(&tracer->records, begun.position);
    uint64_t duration = read_clock(tracer) - begun.began;
    if (delivery) {
        delivery->duration = duration;
        delivery->as.message.outcome = (uint8_t)outcome;
    }
    if (tracer->call) {
        /* What the delivery did to the sender's own values is not the sender's doing. */
        copy_values(tracer);
        tracer->call->nested += duration;
        return;
    }
    if (!tracer->is_wanted) {
        drop(tracer, begun.position);
    }
    tracer->is_wanted = false;
    if (tracer->suspended) {
        tracer->suspended->nested += duration;
    } else {
        tracer->library_from = tracer->library_to = 0;
    }
}

static ntl_trace_outcome outcome_of(ntl_status status)
{
    return status == NTL_OK          ? NTL_ENDED_HANDLED
           : status == NTL_CANCELLED ? NTL_ENDED_CANCELLED
           : status == NTL_GONE      ? NTL_ENDED_DROPPED
                                     : NTL_ENDED_RUNAWAY;
}

static ntl_status send(ntl_context *context, ntl_entity entity, ntl_id message, void *value)
{
    ntl_route route = context->hooks.trace->is_forwarding ? NTL_ROUTE_FORWARD : NTL_ROUTE_SEND;
    context->hooks.trace->is_forwarding = false;
    begun_delivery begun = begin_delivery(context, route, entity, message, value);
    bool is_handled = ntl_body_alive(context, entity) &&
                      ntl_is_handled(context, entity, message - NTL_FIRST_MESSAGE);
    ntl_status status = ntl_deliver_plainly(context, entity, message, value);
    end_delivery(context, begun,
                 status == NTL_OK && !is_handled ? NTL_ENDED_UNHANDLED : outcome_of(status));
    return status;
}

static ntl_status run_pipe(ntl_context *context, ntl_entity entity, const ntl_step *pipe,
                           void *message, uint32_t location)
{
    begun_delivery begun =
        begin_delivery(context, NTL_ROUTE_BROADCAST, entity, pipe->handler->message, message);
    ntl_status status = ntl_walk_pipe(context, entity, pipe, message, location);
    end_delivery(context, begun, outcome_of(status));
    return status;
}

static ntl_status run_router(ntl_context *context, ntl_entity entity, const ntl_step *pipe,
                             void *message, uint32_t location)
{
    (void)location;
    uint32_t route = ((const ntl_router *)pipe)->route;
    if (!ntl_is_handled(context, entity, route)) {
        return ntl_deliver_routed(context, entity, route, message);
    }
    begun_delivery begun =
        begin_delivery(context, NTL_ROUTE_BROADCAST, entity, NTL_FIRST_MESSAGE + route, message);
    ntl_status status = ntl_deliver_routed(context, entity, route, message);
    end_delivery(context, begun, outcome_of(status));
    return status;
}

static ntl_status resume(ntl_context *context, ntl_entity entity, const ntl_step *pipe,
                         void *message, uint32_t location)
{
    begun_delivery begun =
        begin_delivery(context, NTL_ROUTE_RESUMED, entity, pipe->handler->message, message);
    ntl_status status = ntl_walk_pipe(context, entity, pipe, message, location);
    end_delivery(context, begun, status == NTL_RUNAWAY ? NTL_ENDED_RUNAWAY : NTL_ENDED_HANDLED);
    return status;
}

static void note_emit(void *target, ntl_id message, const void *value, uint32_t size, uint64_t tick)
{
    ntl_context *context = target;
    ntl_tracer *tracer = tracer_of(context);
    ntl_trace_record emit = new_record(tracer, NTL_TRACED_EMIT, read_clock(tracer));
    record_effects(context, emit.time);
    emit.as.message.id = message;
    add_message(tracer, &emit, value);
    tracer->event_sink.emit(tracer->event_sink.target, message, value, size, tick);
}

static void note_fault(ntl_context *context, const ntl_log_entry *entry)
{
    ntl_tracer *tracer = tracer_of(context);
    if (current_call(tracer)) {
        char text[2 * NTL_ERROR_BYTES];
        ntl_trace_record fault = new_record(tracer, NTL_TRACED_FAULT, read_clock(tracer));
        fault.depth = current_call(tracer)->depth;
        record_effects(context, fault.time);
        snprintf(text, sizeof text, "%s:%" PRIu32 ": %s", entry->file, entry->line, entry->text);
        add(tracer, &fault, text, strlen(text) + 1);
    }
}

static void enter(ntl_context *context, ntl_handler_call *call)
{
    ntl_tracer *tracer = tracer_of(context);
    if (room_for_values(call) <= tracer->copies_capacity - tracer->copies_used) {
        call->copies = tracer->copies + tracer->copies_used;
    }
    if (!call->outer) {
        tracer->event_sink = context->hooks.event_sink;
        context->hooks.event_sink = (ntl_event_sink){note_emit, context};
    }
    tracer->call = call;
    copy_values(tracer);
    call->times->running++;
}

static void leave(ntl_context *context, const ntl_handler_call *call, uint64_t duration)
{
    ntl_tracer *tracer = tracer_of(context);
    ntl_handler_times *times = call->times;
    times->calls++;
    times->own += duration - call->nested;
    times->total += --times->running ? 0 : duration;
    times->longest = duration > times->longest ? duration : times->longest;
    if (call->copies) {
        tracer->copies_used = (size_t)(call->copies - tracer->copies);
    }
    if (!call->outer) {
        context->hooks.event_sink = tracer->event_sink;
    }
    tracer->call = call->outer;
}

/* The messages of an entity's life, which cannot be cancelled. */
static bool is_lifecycle_message(ntl_id message)
{
    return message >= NTL_MESSAGE_SPAWNED && message <= NTL_MESSAGE_LOADED;
}

static void watch_handler(ntl_context *context, ntl_entity entity, void *self, void *message)
{
    ntl_tracer *tracer = tracer_of(context);
    const ntl_delivery *delivery = context->head.delivery;
    const ntl_handler *handler = delivery->step->handler;
    ntl_trace_record run = new_record(tracer, NTL_TRACED_HANDLER, 0);
    run.depth++;
    run.actor = actor_of_entity(context, entity);
    run.actor.handler = (uint32_t)(handler - context->storage.shapes.handlers);
    run.as.in_vm = !handler->function;
    uint64_t position = add(tracer, &run, "", 0);
    ntl_handler_call call = {.outer = tracer->call,
                             .actor = run.actor,
                             .times = &tracer->times[2 * run.actor.handler + run.as.in_vm],
                             .depth = (uint16_t)(run.depth + 1),
                             .types = {ntl_type_of(context->shown, handler->message),
                                       ntl_type_of(context->shown, handler->component)},
                             .values = {message, self}};
    enter(context, &call);

    uint64_t began = read_clock(tracer);
    (handler->function ? handler->function : context->hooks.run_script)(context, entity, self,
                                                                        message);
    uint64_t ended = read_clock(tracer);

    record_effects(context, ended);
    if (delivery->cancelled && !is_lifecycle_message(handler->message)) {
        ntl_trace_record cancel = new_record(tracer, NTL_TRACED_CANCEL, ended);
        add(tracer, &cancel, "", 0);
    }
    ntl_trace_record *kept = ntl_trace_ring_find(&tracer->records, position);
    if (kept) {
        kept->time = began;
        kept->duration = ended - began;
    }
    leave(context, &call, ended - began);
}

/* A message of an entity's life is a delivery to each handler, and passes no other hook. */
static void run_handler(ntl_context *context, ntl_entity entity, void *self, void *message)
{
    ntl_id id = context->head.delivery->step->handler->message;
    bool is_interruption =
        context->schema->wait_count &&
        id ==
            ntl_interruption_for(context->schema, context->head.delivery->step->handler->component);
    if (!(is_lifecycle_message(id) || is_interruption) || ntl_is_resumed(context)) {
        watch_handler(context, entity, self, message);
        return;
    }
    begun_delivery begun =
        begin_delivery(context, NTL_ROUTE_WORLD, ntl_delivery_receiver(context), id, message);
    watch_handler(context, entity, self, message);
    end_delivery(context, begun, context->dispatch.runaway ? NTL_ENDED_RUNAWAY : NTL_ENDED_HANDLED);
}

/* With the handler suspended, each delivery of the library's is an outermost one, which a filter
 * chooses by itself. */
static void run_suspended(ntl_context *context, void (*work)(ntl_context *, void *), void *data)
{
    ntl_tracer *tracer = tracer_of(context);
    bool is_wanted = tracer->is_wanted;
    ntl_event_sink event_sink = context->hooks.event_sink;
    context->hooks.event_sink = tracer->event_sink;
    tracer->suspended = tracer->call;
    tracer->call = NULL;
    tracer->is_wanted = false;
    tracer->library_from = tracer->library_from ? tracer->library_from : tracer->records.end;

    work(context, data);
    record_effects(context, read_clock(tracer));

    tracer->library_to = tracer->records.end;
    tracer->is_wanted = is_wanted;
    tracer->call = tracer->suspended;
    tracer->suspended = NULL;
    context->hooks.event_sink = event_sink;
    copy_values(tracer);
}

static void run_as_library(ntl_context *context, void (*work)(ntl_context *, void *), void *data)
{
    ntl_tracer *tracer = tracer_of(context);
    ntl_handler_call *call = current_call(tracer);
    ntl_actor actor = call->actor;
    record_effects(context, read_clock(tracer));
    call->actor =
        (ntl_actor){.library = context->dispatch.library_work->name, .handler = NTL_ACTOR_LIBRARY};
    /* Under another handler it stays in its place, since that one goes on afterwards. */
    if (call->outer || tracer->suspended) {
        work(context, data);
        record_effects(context, read_clock(tracer));
    } else {
        run_suspended(context, work, data);
    }
    call->actor = actor;
}

static size_t room_for_copies(const ntl_context *context)
{
    const ntl_schema *schema = context->schema;
    size_t largest[2] = {0};
    bool grows = false;
    for (uint32_t i = 0; i < schema->component_count + schema->message_count; i++) {
        bool is_message = i >= schema->component_count;
        const ntl_type *type =
            is_message ? schema->messages[i - schema->component_count] : schema->components[i].type;
        size_t size = ntl_compared_room(type);
        largest[is_message] = size > largest[is_message] ? size : largest[is_message];
        grows |= type->grows;
    }
    size_t pair = largest[0] + largest[1];
    size_t nested = NTL_MAX_NESTING * pair;
    return pair + (nested < SPARE_COPY_BYTES ? nested : SPARE_COPY_BYTES) +
           (grows ? OUTSIDE_COPY_BYTES : 0);
}

ntl_tracer *ntl_tracer_create(ntl_context *context, ntl_trace_desc desc)
{
    size_t row_count = 2 * (size_t)context->schema->handler_count;
    size_t sender_count = desc.bytes / SENDERS_SHARE / sizeof(ntl_sender);
    size_t ring_bytes = (desc.bytes - sender_count * sizeof(ntl_sender)) & ~(sizeof(uint64_t) - 1);
    size_t copy_bytes = room_for_copies(context);
    size_t bytes =
        sizeof(ntl_tracer) + row_count * sizeof(ntl_handler_times) + desc.bytes + copy_bytes;
    ntl_tracer *tracer =
        desc.bytes < SIZE_MAX / 2 ? ntl_allocate(&context->allocator, bytes) : NULL;
    if (!tracer) {
        return NULL;
    }
    ntl_handler_times *times = memset(tracer + 1, 0, row_count * sizeof *times);
    ntl_sender *senders = (ntl_sender *)(times + row_count);
    unsigned char *ring = (unsigned char *)(senders + sender_count);
    *tracer = (ntl_tracer){.hooks = {send, run_pipe, run_handler, note_fault, run_as_library,
                                     .run_router = run_router, .resume = resume},
                           .schema = ntl_schema_retain(context->schema),
                           .shown = ntl_schema_retain(context->shown),
                           .bytes = bytes,
                           .desc = desc,
                           .started = desc.clock(desc.user),
                           .records = {.ring = ring, .capacity = ring_bytes},
                           .times = times,
                           .senders = {.ring = senders,
                                       .capacity = sender_count,
                                       .forgotten = context->storage.posts.serial},
                           .copies = ring + ring_bytes,
                           .copies_capacity = copy_bytes};
    return tracer;
}

void ntl_tracer_release(ntl_context *context, ntl_tracer *tracer)
{
    if (tracer) {
        ntl_schema_release(tracer->schema);
        ntl_schema_release(tracer->shown);
        ntl_release(&context->allocator, tracer, tracer->bytes);
    }
}
