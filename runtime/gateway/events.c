#include "gateway/events.h"

#include "value/growing.h"

enum {
    BLOCK_BYTES = 64 * 1024
};

typedef ntl_event_record record;

typedef struct ntl_event_block {
    _Atomic(struct ntl_event_block *) next;
    _Atomic size_t written;
    size_t capacity;
    const ntl_schema *schema; /* of all its events; the block holds a reference */
    max_align_t records[];
} block;

static void release_block(ntl_events *events, block *old)
{
    events->bytes -= old->capacity;
    events->block_count--;
    ntl_schema_release(old->schema);
    ntl_release(&events->context->allocator, old, sizeof(block) + old->capacity);
}

/* One that the host has read and that is large enough, or NULL. */
static block *take_back_block(ntl_events *events, size_t capacity)
{
    for (block *old;
         (old = events->oldest) != atomic_load_explicit(&events->reading, memory_order_acquire);) {
        events->oldest = atomic_load_explicit(&old->next, memory_order_relaxed);
        if (old->capacity >= capacity) {
            ntl_schema_release(old->schema);
            return old;
        }
        release_block(events, old);
    }
    return NULL;
}

static block *allocate_block(ntl_events *events, size_t capacity)
{
    /* The host always holds one block, so the worker needs another. */
    bool is_allowed = (events->block_count < 2 && capacity == events->block_bytes) ||
                      events->bytes + capacity <= events->context->limits.event_bytes;
    block *fresh =
        is_allowed ? ntl_allocate(&events->context->allocator, sizeof(block) + capacity) : NULL;
    if (fresh) {
        fresh->capacity = capacity;
        events->bytes += fresh->capacity;
        events->block_count++;
    }
    return fresh;
}

static block *next_block(ntl_events *events, size_t least_bytes)
{
    size_t capacity = least_bytes > events->block_bytes ? least_bytes : events->block_bytes;
    block *fresh = take_back_block(events, capacity);
    fresh = fresh ? fresh : allocate_block(events, capacity);
    if (fresh) {
        atomic_init(&fresh->next, NULL);
        atomic_init(&fresh->written, 0);
        fresh->schema = ntl_schema_retain(events->context->shown);
        events->room = fresh->capacity;
    }
    return fresh;
}

static void lose(ntl_events *events)
{
    atomic_fetch_add_explicit(&events->lost, 1, memory_order_release);
    if (events->context->log.lost_events++ == 0) {
        ntl_log(&events->context->log.logger, NTL_LOG_ERROR,
                "events are being lost: there is no room for more until the host polls, and the "
                "limit is %zu bytes",
                events->context->limits.event_bytes);
    }
}

static inline void append(ntl_events *events, record heading, const void *value)
{
    block *newest = events->newest;
    size_t written = atomic_load_explicit(&newest->written, memory_order_relaxed);
    record *added = (record *)((unsigned char *)newest->records + written);
    *added = heading;
    ntl_copy(added + 1, value, heading.size);
    atomic_store_explicit(&newest->written, written + ntl_event_bytes(heading.size),
                          memory_order_release);
}

/* With a notice before it, if need be. */
static inline bool has_room(const ntl_events *events, size_t size)
{
    size_t written = atomic_load_explicit(&events->newest->written, memory_order_relaxed);
    return written + sizeof(record) + ntl_event_bytes(size) <= events->room;
}

static void append_envelope(ntl_events *events, record heading, const void *value, uint32_t size)
{
    const ntl_schema *schema = events->context->schema;
    block *newest = events->newest;
    size_t written = atomic_load_explicit(&newest->written, memory_order_relaxed);
    record *added = (record *)((unsigned char *)newest->records + written);
    added[0] = (record){.message = NTL_EVENT_ENVELOPE, .size = size};
    added[1] = heading;
    unsigned char *copy = memcpy(&added[2], value, heading.size);
    ntl_flatten(schema, ntl_type_of(schema, heading.message), copy, copy + heading.size);
    atomic_store_explicit(&newest->written, written + ntl_event_bytes(size), memory_order_release);
}

NTL_INLINE_NEVER void emit_slowly(ntl_events *events, ntl_id message, const void *value,
                                  uint32_t size, uint64_t tick)
{
    const ntl_type *type = ntl_message_of(events->context, message);
    size_t all = type->grows ? sizeof(record) + size +
                                   ntl_outside_bytes(events->context->schema, type, value)
                             : size;
    if (!has_room(events, all)) {
        block *fresh =
            all <= INT32_MAX ? next_block(events, sizeof(record) + ntl_event_bytes(all)) : NULL;
        if (!fresh) {
            lose(events);
            return;
        }
        atomic_store_explicit(&events->newest->next, fresh, memory_order_release);
        events->newest = fresh;
    }
    uint64_t lost = atomic_load_explicit(&events->lost, memory_order_relaxed);
    lost = lost ? atomic_exchange_explicit(&events->lost, 0, memory_order_relaxed) : 0;
    if (lost) {
        append(events, (record){.tick_or_lost = lost}, value);
    }
    if (type->grows) {
        append_envelope(events, (record){message, size, tick}, value, (uint32_t)all);
    } else {
        append(events, (record){message, size, tick}, value);
    }
}

static void emit(void *target, ntl_id message, const void *value, uint32_t size, uint64_t tick)
{
    ntl_events *events = target;
    if (size <= NTL_SMALL_COPY_BYTES && has_room(events, size) &&
        !ntl_message_of(events->context, message)->grows &&
        !atomic_load_explicit(&events->lost, memory_order_relaxed)) {
        append(events, (record){message, size, tick}, value);
    } else {
        emit_slowly(events, message, value, size, tick);
    }
}

void ntl_events_change_schema(ntl_events *events)
{
    size_t largest = sizeof(record) + ntl_event_bytes(events->context->dispatch.rooms.size);
    size_t limit = events->context->limits.event_bytes;
    size_t usual = limit / 2 < BLOCK_BYTES ? limit / 2 : BLOCK_BYTES;
    events->block_bytes = usual > largest ? usual : largest;
    events->room = 0;
}

bool ntl_events_open(ntl_events *events, ntl_context *context)
{
    events->context = context;
    events->schema = context->shown;
    ntl_events_change_schema(events);
    /* Both are made now, so that a host that keeps up never sees another allocation. */
    block *spare = next_block(events, 0);
    events->newest = spare ? next_block(events, 0) : NULL;
    events->oldest = spare;
    if (spare) {
        atomic_init(&spare->next, events->newest);
    }
    atomic_init(&events->reading, events->newest);
    atomic_init(&events->lost, 0);
    if (events->newest) {
        events->read = events->readable = (const unsigned char *)events->newest->records;
    }
    context->hooks.event_sink = (ntl_event_sink){emit, events};
    return events->newest != NULL;
}

void ntl_events_release(ntl_events *events)
{
    for (block *old = events->oldest, *next; old; old = next) {
        next = atomic_load_explicit(&old->next, memory_order_relaxed);
        release_block(events, old);
    }
}

/* Whether there is another record to read. */
static bool find_unread(ntl_events *events)
{
    block *reading = atomic_load_explicit(&events->reading, memory_order_relaxed);
    while (events->read == events->readable) {
        /* In this order: once a block has a successor, its length is final. */
        block *next = atomic_load_explicit(&reading->next, memory_order_acquire);
        events->readable = (const unsigned char *)reading->records +
                           atomic_load_explicit(&reading->written, memory_order_acquire);
        if (events->read != events->readable) {
            break;
        }
        if (!next) {
            return false;
        }
        reading = next;
        events->schema = reading->schema;
        events->read = events->readable = (const unsigned char *)reading->records;
        atomic_store_explicit(&events->reading, reading, memory_order_release);
    }
    return true;
}

bool ntl_events_take_slowly(ntl_events *events, ntl_event *event)
{
    uint64_t lost = atomic_load_explicit(&events->lost, memory_order_acquire);
    if (find_unread(events)) {
        ntl_events_read(events, event);
        return true;
    }
    *event = (ntl_event){.schema = events->schema};
    event->lost = lost ? atomic_exchange_explicit(&events->lost, 0, memory_order_relaxed) : 0;
    return event->lost != 0;
}
