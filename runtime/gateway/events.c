#include "gateway/events.h"

enum {
    BLOCK_BYTES = 64 * 1024,
    ALIGNMENT = 16
};

/* The value follows. A notice has no message, and `tick_or_lost` is its count. */
typedef struct record {
    ntl_id message;
    uint32_t size;
    uint64_t tick_or_lost;
} record;

typedef struct ntl_event_block {
    _Atomic(struct ntl_event_block *) next;
    _Atomic size_t written;
    max_align_t records[];
} block;

static size_t record_bytes(size_t value_size)
{
    return sizeof(record) + ntl_round_up(value_size, ALIGNMENT);
}

static block *next_block(ntl_events *events)
{
    block *fresh = events->oldest;
    if (fresh && fresh != atomic_load_explicit(&events->reading, memory_order_acquire)) {
        events->oldest = atomic_load_explicit(&fresh->next, memory_order_relaxed);
    } else {
        fresh = events->blocks_left
                    ? ntl_allocate(&events->context->allocator, sizeof(block) + events->block_bytes)
                    : NULL;
        if (!fresh) {
            return NULL;
        }
        events->blocks_left--;
    }
    atomic_init(&fresh->next, NULL);
    atomic_init(&fresh->written, 0);
    return fresh;
}

static void lose(ntl_events *events)
{
    atomic_fetch_add_explicit(&events->lost, 1, memory_order_release);
    if (events->context->counters.lost_events++ == 0) {
        ntl_log(&events->context->logger, NTL_LOG_ERROR,
                "events are being lost: there is no room for more until the host polls");
    }
}

static inline void append(ntl_events *events, record heading, const void *value)
{
    block *newest = events->newest;
    size_t written = atomic_load_explicit(&newest->written, memory_order_relaxed);
    record *added = (record *)((unsigned char *)newest->records + written);
    *added = heading;
    ntl_copy(added + 1, value, heading.size);
    atomic_store_explicit(&newest->written, written + record_bytes(heading.size),
                          memory_order_release);
}

/* With a notice before it, if need be. */
static inline bool has_room(const ntl_events *events, uint32_t size)
{
    size_t written = atomic_load_explicit(&events->newest->written, memory_order_relaxed);
    return written + sizeof(record) + record_bytes(size) <= events->block_bytes;
}

NTL_INLINE_NEVER void emit_slowly(ntl_events *events, ntl_id message, const void *value,
                                  uint32_t size, uint64_t tick)
{
    if (!has_room(events, size)) {
        block *fresh = next_block(events);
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
    append(events, (record){message, size, tick}, value);
}

static void emit(void *target, ntl_id message, const void *value, uint32_t size, uint64_t tick)
{
    ntl_events *events = target;
    if (size <= NTL_SMALL_COPY_BYTES && has_room(events, size) &&
        !atomic_load_explicit(&events->lost, memory_order_relaxed)) {
        append(events, (record){message, size, tick}, value);
    } else {
        emit_slowly(events, message, value, size, tick);
    }
}

bool ntl_events_open(ntl_events *events, ntl_context *context)
{
    size_t largest = sizeof(record) + record_bytes(context->copy_size);
    size_t limit = context->limits.event_bytes;
    events->context = context;
    events->schema = context->schema;
    events->block_bytes = limit / 2 < BLOCK_BYTES ? limit / 2 : BLOCK_BYTES;
    events->block_bytes = events->block_bytes > largest ? events->block_bytes : largest;
    /* The host always holds one block, so the worker needs another. */
    events->blocks_left = limit / events->block_bytes > 2 ? limit / events->block_bytes : 2;
    /* Both are made now, so that a host that keeps up never sees another allocation. */
    block *spare = next_block(events);
    events->newest = spare ? next_block(events) : NULL;
    events->oldest = spare;
    if (spare) {
        atomic_init(&spare->next, events->newest);
    }
    atomic_init(&events->reading, events->newest);
    atomic_init(&events->lost, 0);
    context->outlet = (ntl_outlet){emit, events};
    return events->newest != NULL;
}

void ntl_events_release(ntl_events *events)
{
    for (block *doomed = events->oldest, *next; doomed; doomed = next) {
        next = atomic_load_explicit(&doomed->next, memory_order_relaxed);
        ntl_release(&events->context->allocator, doomed, sizeof(block) + events->block_bytes);
    }
}

/* The block with the next unread record, or NULL. */
static block *find_unread(ntl_events *events)
{
    block *reading = atomic_load_explicit(&events->reading, memory_order_relaxed);
    while (events->read == events->readable) {
        /* In this order: once a block has a successor, its length is final. */
        block *next = atomic_load_explicit(&reading->next, memory_order_acquire);
        events->readable = atomic_load_explicit(&reading->written, memory_order_acquire);
        if (events->read != events->readable) {
            break;
        }
        if (!next) {
            return NULL;
        }
        reading = next;
        events->read = events->readable = 0;
        atomic_store_explicit(&events->reading, reading, memory_order_release);
    }
    return reading;
}

bool ntl_events_take(ntl_events *events, ntl_event *event)
{
    uint64_t lost = atomic_load_explicit(&events->lost, memory_order_acquire);
    const block *reading = find_unread(events);
    *event = (ntl_event){.schema = events->schema};
    if (!reading) {
        event->lost = lost ? atomic_exchange_explicit(&events->lost, 0, memory_order_relaxed) : 0;
        return event->lost != 0;
    }
    const record *next = (const record *)((const unsigned char *)reading->records + events->read);
    events->read += record_bytes(next->size);
    if (next->message) {
        event->message = next->message;
        event->size = next->size;
        event->value = next + 1;
        event->tick = next->tick_or_lost;
    } else {
        event->lost = next->tick_or_lost;
    }
    return true;
}
