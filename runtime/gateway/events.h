/* Events, on their way from the worker to the host: a chain of blocks that the worker appends to
 * and takes back once the host has read them. Neither side ever waits. */
#ifndef NTL_GATEWAY_EVENTS_H
#define NTL_GATEWAY_EVENTS_H

#include "core/state.h"

typedef struct ntl_events {
    ntl_context *context;
    const ntl_schema *schema;
    size_t block_bytes;

    /* The worker's. */
    struct ntl_event_block *oldest;
    struct ntl_event_block *newest;
    size_t blocks_left;
    char apart[NTL_CACHE_LINE];

    /* The host's. The worker may reuse the blocks before this one. */
    _Atomic(struct ntl_event_block *) reading;
    size_t read;
    size_t readable;
    char also_apart[NTL_CACHE_LINE];

    /* Lost since the last notice. Whichever side finds it first makes the notice. */
    _Atomic uint64_t lost;
} ntl_events;

/* Makes a zeroed queue the context's outlet. Release it whether or not this succeeds. */
bool ntl_events_open(ntl_events *events, ntl_context *context);
void ntl_events_release(ntl_events *events);

/* The host. */
bool ntl_events_take(ntl_events *events, ntl_event *event);

#endif
