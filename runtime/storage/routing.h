/* Which deliveries take the slow route, on which more happens than the receiver's own pipe.
 *
 * That takes both a slow message and a marked entity. The mark is the flag just below the shape in
 * a slot's state, so a send finds a second table of pipes by the same shift that finds the shape.
 * There a slow message leads to its router, and any other to the entity's own pipe. */
#ifndef NTL_STORAGE_ROUTING_H
#define NTL_STORAGE_ROUTING_H

#include <ntl/pipe.h>

enum {
    NTL_TABLE_SHIFT = NTL_SHAPE_SHIFT - 1,
    NTL_SLOT_ROUTED = 1 << NTL_TABLE_SHIFT
};

/* What stands for the pipe of a slow message. */
typedef struct ntl_router {
    ntl_step step; /* without a `run` unless the message is slow */
    uint32_t route;
    ntl_pages joined; /* by a receiver's slot: its list of storage/joins.h, or NULL */
} ntl_router;

/* It has the rows of a pool's marked entities, and may have others. */
typedef struct ntl_marked_rows {
    uint64_t *bits;
    size_t words;
} ntl_marked_rows;

typedef struct ntl_routing {
    ntl_pipe_function *run; /* for the routers, from the layer that runs handlers */
    /* An entity with any of these in its state cannot be torn down without a look at its links. */
    uint32_t teardown_flags;
    /* Marks may be missing, so every entity has the second table for now. */
    bool is_stale;
    uint64_t news; /* grows with each new mark, and when marks may be missing */

    /* The rest is empty until a message is slow. */
    ntl_router *routers; /* by route */
    const ntl_step **unlisted_pipes;
    /* Takes turns with the shapes' `pipe_tables`, as `is_stale` changes. */
    const ntl_step ***spare_tables;
    size_t spare_capacity;
    ntl_pages marks;        /* by slot, how many */
    ntl_marked_rows *rows;  /* by pool */
    uint64_t *marked_pools; /* by rank; it only grows */
} ntl_routing;

/* Makes a message slow for good. False if memory runs out. */
bool ntl_route_slowly(ntl_context *context, uint32_t route);

/* Gives the routers another `run`. */
void ntl_routing_bind(ntl_context *context, ntl_pipe_function *run);

/* Marks are counted, and a teardown drops those that are left. Some message must be slow. False
 * if memory runs out. */
bool ntl_routing_mark(ntl_context *context, ntl_entity entity);
void ntl_routing_unmark(ntl_context *context, ntl_entity entity);
void ntl_routing_drop(ntl_context *context, ntl_entity entity);

/* For a marked entity whose row is at `location`, or is about to move there from a later one. */
void ntl_routing_follow(ntl_context *context, uint32_t location);

void ntl_routing_set_stale(ntl_context *context, bool is_stale);

/* The first row of the pool from `row` whose entity is marked, or `end`. */
uint32_t ntl_next_marked_row(ntl_context *context, uint32_t pool, uint32_t row, uint32_t end);

/* Gives a new shape both of its tables, of which `own` is the first. False if memory runs out. */
bool ntl_routing_add_shape(ntl_context *context, uint32_t shape, const ntl_step **own);
void ntl_routing_remove_shape(ntl_context *context, uint32_t shape);

/* After the shapes. */
void ntl_routing_release(ntl_context *context);

static inline bool ntl_is_slow_route(const ntl_routing *routing, uint32_t route)
{
    return routing->routers && routing->routers[route].step.run;
}

#endif
