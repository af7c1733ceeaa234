/* Events, on their way from the worker to the host: a chain of blocks that the worker appends to
 * and takes back once the host has read them. Neither side ever waits. */
#ifndef NTL_GATEWAY_EVENTS_H
#define NTL_GATEWAY_EVENTS_H

#include "dispatch/context.h"

enum {
    NTL_EVENT_ALIGNMENT = 16,
    /* In place of a message: the record holds another, and then what that one's value points to. */
    NTL_EVENT_ENVELOPE = 1
};

/* The value follows. A notice has no message, and `tick_or_lost` is its count. */
typedef struct ntl_event_record {
    ntl_id message;
    uint32_t size;
    uint64_t tick_or_lost;
} ntl_event_record;

typedef struct ntl_events {
    ntl_context *context;

    /* The worker's. */
    struct ntl_event_block *oldest;
    struct ntl_event_block *newest;
    size_t room;        /* how much of the newest may be filled */
    size_t block_bytes; /* for the next */
    size_t block_count;
    size_t bytes; /* of all of them */
    char apart[NTL_CACHE_LINE];

    /* The host's. The worker may reuse the blocks before this one. */
    _Atomic(struct ntl_event_block *) reading;
    const ntl_schema *schema;
    const unsigned char *read;
    const unsigned char *readable;
    char also_apart[NTL_CACHE_LINE];

    /* Lost since the last notice. Whichever side finds it first makes the notice. */
    _Atomic uint64_t lost;
} ntl_events;

/* Makes a zeroed queue the context's event sink. Release it whether or not this succeeds. */
bool ntl_events_open(ntl_events *events, ntl_context *context);
void ntl_events_release(ntl_events *events);

/* The worker, when the context shows another schema. Later events begin a new block. */
void ntl_events_change_schema(ntl_events *events);

static inline size_t ntl_event_bytes(size_t value_size)
{
    return sizeof(ntl_event_record) + ntl_round_up(value_size, NTL_EVENT_ALIGNMENT);
}

/* Takes a record that is known to be there. */
static inline void ntl_events_read(ntl_events *events, ntl_event *event)
{
    const ntl_event_record *next = (const ntl_event_record *)events->read;
    events->read += ntl_event_bytes(next->size);
    if (NTL_UNLIKELY(next->message == NTL_EVENT_ENVELOPE)) {
        next++;
    }
    if (NTL_UNLIKELY(!next->message)) {
        *event = (ntl_event){.schema = events->schema, .lost = next->tick_or_lost};
    } else {
        *event = (ntl_event){.schema = events->schema,
                             .message = next->message,
                             .size = next->size,
                             .value = next + 1,
                             .tick = next->tick_or_lost};
    }
}

/* ntl_events_take, once all that was known to be there is read. */
bool ntl_events_take_slowly(ntl_events *events, ntl_event *event);

/* The host. */
static inline bool ntl_events_take(ntl_events *events, ntl_event *event)
{
    if (NTL_UNLIKELY(events->read == events->readable)) {
        return ntl_events_take_slowly(events, event);
    }
    ntl_events_read(events, event);
    return true;
}

#endif
