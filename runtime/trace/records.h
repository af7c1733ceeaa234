/* A trace's records, in a ring that drops the oldest. No record depends on another. */
#ifndef NTL_TRACE_RECORDS_H
#define NTL_TRACE_RECORDS_H

#include <ntl/ntl.h>

enum {
    /* Of a longer value, a record keeps only the start. */
    NTL_MAX_TRACED_BYTES = 4096,
    /* The same for all that a value points to, and for each list, map and string in that. */
    NTL_MAX_TRACED_OUTSIDE_BYTES = 2048,
    NTL_MAX_TRACED_ITEMS = 16,
    NTL_MAX_TRACED_TEXT_BYTES = 256
};

/* A value in a payload is abridged: see abridge.h. */
typedef enum ntl_trace_kind {
    NTL_TRACED_PADDING,  /* fills the end of the ring, or the place of an erased record */
    NTL_TRACED_DELIVERY, /* payload: the message as it arrived */
    NTL_TRACED_HANDLER,
    NTL_TRACED_CHANGE, /* payload: an ntl_traced_change */
    NTL_TRACED_MORE_CHANGES,
    NTL_TRACED_POST, /* payload: the message */
    NTL_TRACED_EMIT, /* payload: the message */
    NTL_TRACED_CANCEL,
    NTL_TRACED_FAULT /* payload: its place and text, terminated */
} ntl_trace_kind;

/* How a message came. */
typedef enum ntl_route {
    NTL_ROUTE_SEND,
    NTL_ROUTE_FORWARD,
    NTL_ROUTE_BROADCAST,
    NTL_ROUTE_POST,
    NTL_ROUTE_TIMER,
    NTL_ROUTE_RESUMED, /* a later stretch of a handler that waits; it has no value */
    NTL_ROUTE_WORLD    /* a built-in message */
} ntl_route;

typedef enum ntl_trace_outcome {
    NTL_ENDED_HANDLED,
    NTL_ENDED_UNHANDLED,
    NTL_ENDED_CANCELLED,
    NTL_ENDED_DROPPED,
    NTL_ENDED_RUNAWAY
} ntl_trace_outcome;

/* An entity with its prototype, since it may be gone when the trace is read. */
typedef struct ntl_actor {
    union {
        ntl_entity entity;
        const char *library; /* for NTL_ACTOR_LIBRARY */
    };
    ntl_id prototype;
    uint32_t handler; /* its index, if this is a handler at work on the entity; or one of these */
} ntl_actor;

#define NTL_ACTOR_HOST UINT32_MAX
#define NTL_ACTOR_UNKNOWN (UINT32_MAX - 1)
#define NTL_ACTOR_LIBRARY (UINT32_MAX - 2)

typedef struct ntl_trace_record {
    uint32_t bytes; /* with the payload */
    uint16_t kind;
    uint16_t depth; /* a delivery holds its handlers, and a handler all that it does */
    uint64_t time;
    uint64_t duration;
    ntl_actor actor; /* who receives the message, or the handler that runs */
    union {
        struct {
            ntl_id id;
            uint8_t route;
            uint8_t outcome;
            uint16_t revision; /* of the code, at a delivery; it may wrap */
            ntl_actor sender;
            int64_t post;   /* the post's serial number, if a handler is known to have made it */
            uint64_t tick;  /* of a delivery */
            double seconds; /* the world's clock at a delivery; a post's delay */
        } message;
        struct {
            const ntl_type *owner; /* the component or the message */
            const ntl_type *type;
            uint32_t offset;
            uint32_t position; /* of the item, from one, if only that changed in a `T[..]` */
            bool is_of_self;
        } change;
        bool in_vm;
    } as;
} ntl_trace_record;

/* These point further on in the record. Both values are NULL if they are too long, and one is if
 * an item or an entry came or went. */
typedef struct ntl_traced_change {
    const void *key; /* if only that entry changed in a map */
    const void *before;
    const void *after;
} ntl_traced_change;

static inline void *ntl_payload_of(const ntl_trace_record *record)
{
    return (void *)(record + 1);
}

/* Positions count bytes and never wrap. */
typedef struct ntl_trace_ring {
    unsigned char *ring;
    size_t capacity; /* a multiple of eight */
    uint64_t first;
    uint64_t end;
    uint64_t dropped;
} ntl_trace_ring;

/* Adds a copy of `record` with room for a payload, and stores its position. */
ntl_trace_record *ntl_trace_ring_add(ntl_trace_ring *records, const ntl_trace_record *record,
                                     size_t payload_size, uint64_t *position);

/* Gives back the latest record's room from `end` on. */
void ntl_trace_ring_trim(ntl_trace_ring *records, ntl_trace_record *latest, const void *end);

/* NULL if it has been dropped. */
ntl_trace_record *ntl_trace_ring_find(const ntl_trace_ring *records, uint64_t position);

/* Takes back the record at that position and all later ones. */
void ntl_trace_ring_rewind(ntl_trace_ring *records, uint64_t position);

/* Erases the records from `position` up to `end`, and leaves the later ones. */
void ntl_trace_ring_erase(ntl_trace_ring *records, uint64_t position, uint64_t end);

bool ntl_filter_matches(const ntl_trace_filter *filter, const ntl_trace_record *record);

/* Goes through the records that a filter chooses. Start it with only its first two members. */
typedef struct ntl_trace_reader {
    const ntl_trace_ring *records;
    ntl_trace_filter filter;
    uint64_t position;
    uint64_t chosen_until;
    const ntl_trace_record *outermost; /* the latest outermost delivery that it gave */
    bool follows_reload;               /* the code was reloaded just before it */
} ntl_trace_reader;

/* NULL after the last. `follows_reload` is about the record that it returns. */
const ntl_trace_record *ntl_trace_ring_next(ntl_trace_reader *reader);

#endif
