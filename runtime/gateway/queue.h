/* A gateway's queue: a ring of actions with one writer, the host, and one reader, the worker.
 * Neither takes a lock unless the other sleeps. Beside it runs a ring of spare handles the other
 * way, so that the host can name a new entity at once. */
#ifndef NTL_GATEWAY_QUEUE_H
#define NTL_GATEWAY_QUEUE_H

#include "gateway/world.h"

enum {
    /* The ring's lines pass from one core to the other and back, so each side asks for them this
     * far ahead. The ring is longer by as much. */
    NTL_UNITS_AHEAD = 128
};

typedef enum ntl_host_state {
    NTL_HOST_BUSY,
    NTL_HOST_SPINNING,
    NTL_HOST_ASLEEP
} ntl_host_state;

/* Positions count units and never wrap. Each group of fields has a cache line to itself. */
struct ntl_gateway {
    ntl_world *world;
    ntl_host_schema *host;
    const ntl_schema *schema; /* these two are copies from that */
    ntl_plain_sizes plain;
    ntl_action *ring;
    ntl_entity *handles;
    uint64_t capacity; /* of both rings; a power of two */
    bool threaded;
    uint32_t number;
    _Atomic(ntl_gateway *) next;
    _Atomic uint64_t first_valid_handle; /* the spare handles before this one are void */
    unsigned char *spill;                /* the payload of the one oversize action in the queue */
    char apart_from_host[NTL_CACHE_LINE];

    uint64_t written;
    uint64_t writable; /* an action that ends by here fits without a second look */
    uint64_t spill_needed_until;
    size_t spill_capacity;
    uint64_t handles_known;
    _Atomic uint64_t handles_taken;
    int64_t timer_count;
    uint64_t spinning_waits; /* for tests */
    bool in_use;             /* under the world's lock */
    ntl_scratch answer;      /* what the latest value that was read points to */
    char error[NTL_ERROR_BYTES];

    _Atomic uint64_t published;
    char apart_from_state[2 * NTL_CACHE_LINE];

    _Atomic ntl_host_state host_state;
    char apart_from_worker[NTL_CACHE_LINE];

    _Atomic uint64_t done;
    _Atomic uint64_t handles_given;
    uint64_t handles_wanted; /* how many unused slots the host has had to take */
    char apart_from_neighbours[NTL_CACHE_LINE];
};

/* NULL if memory runs out. */
ntl_gateway *ntl_queue_create(ntl_world *world, uint32_t number);
void ntl_queue_release(ntl_gateway *gateway);

/* The host. A handle for an entity that is yet to spawn, or zero if none is left. */
ntl_entity ntl_queue_take_handle(ntl_gateway *gateway);

/* The worker. Keeps as many used slots in stock as the host has ever needed unused ones, so that a
 * game that spawns and destroys without end comes to need no more. */
void ntl_queue_restock(ntl_gateway *gateway, ntl_context *context);

/* The worker, after a load. Keeps the gateways from handing out a handle or a timer id that the
 * loaded world may have in use. */
void ntl_invalidate_reserved_ids(ntl_world *world);

#endif
