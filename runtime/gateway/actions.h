/* Actions as they lie in a gateway's queue, and running them. */
#ifndef NTL_GATEWAY_ACTIONS_H
#define NTL_GATEWAY_ACTIONS_H

#include <ntl/ntl.h>

typedef enum ntl_action_kind {
    NTL_ACTION_SEND,      /* payload: the message */
    NTL_ACTION_BROADCAST, /* payload: the message; target: the families */
    NTL_ACTION_DELAY,     /* payload: ntl_delay_payload */
    NTL_ACTION_UNPOST,    /* target: the timer */
    NTL_ACTION_SPAWN,
    NTL_ACTION_SPAWN_WITH, /* payload: ntl_values_payload */
    NTL_ACTION_CLONE,      /* payload: ntl_values_payload */
    NTL_ACTION_ADD,        /* payload: ntl_values_payload */
    NTL_ACTION_SET,        /* payload: ntl_values_payload */
    NTL_ACTION_REMOVE,
    NTL_ACTION_DESTROY,
    NTL_ACTION_ATTACH, /* payload: ntl_attach_payload */
    NTL_ACTION_DETACH,
    NTL_ACTION_SET_GLOBAL, /* payload: the field, or of a flat one the part in use; id: its index */
    NTL_ACTION_TICK,       /* payload: the seconds */
    NTL_ACTION_RUN,        /* payload: ntl_run_payload */
    NTL_ACTION_ASK,        /* the same, but the runtime's own, which no replay records */
    /* These three are like that too, but a replay records them. The data is an ntl_request_call. */
    NTL_ACTION_LOAD,
    NTL_ACTION_RELOAD,
    NTL_ACTION_TREE,
    NTL_ACTION_PADDING /* fills the end of the ring */
} ntl_action_kind;

/* What a value that grows points to follows it in the payload, and it is borrowed.
 *
 * Actions and payloads start at multiples of this, which suits any type. */
enum {
    NTL_ACTION_UNIT = 16,
    NTL_MAX_ACTION_UNITS = UINT16_MAX
};

typedef struct ntl_action {
    uint8_t kind;
    bool oversize;  /* the payload is in the gateway's spill buffer, not after the action */
    uint16_t units; /* its length in the ring */
    ntl_id id;
    uint64_t target; /* the entity, unless the kind says otherwise */
} ntl_action;

typedef struct ntl_delay_payload {
    double seconds;
    ntl_timer timer;
    uint64_t value[];
} ntl_delay_payload;

/* The values that the initializers point to follow them. */
typedef struct ntl_values_payload {
    size_t count;
    ntl_entity original; /* of a clone */
    ntl_initializer initializers[];
} ntl_values_payload;

typedef struct ntl_attach_payload {
    ntl_entity parent;
    bool named;
    char name[];
} ntl_attach_payload;

typedef struct ntl_run_payload {
    ntl_host_function *function;
    void *data; /* the caller's own, or `copy` */
    max_align_t copy[];
} ntl_run_payload;

/* The worker. Runs one action, without beginning or ending it, and logs what goes wrong. */
void ntl_execute(ntl_gateway *gateway, const ntl_action *action, void *payload);

#endif
