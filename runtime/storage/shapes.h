/* A shape is a prototype with a list of components in install order. Entities of one shape share
 * their flags, their pipes, and where each component is. Shapes are made when first needed.
 *
 * A shape has sparse tables of its places and pipes, whose size follows its own components. For
 * speed it may have full tables too, whose size follows the schema: a prototype's own shape always
 * does, and the others while a fixed amount of memory lasts. */
#ifndef NTL_STORAGE_SHAPES_H
#define NTL_STORAGE_SHAPES_H

#include <ntl/pipe.h>

typedef struct ntl_member {
    ntl_id component;
    uint32_t place;
} ntl_member;

/* A route is a message's index, except that each wave of Tick has its own: the first and last
 * waves come after all the messages. */
enum {
    NTL_ROUTE_TICK = NTL_MESSAGE_TICK - NTL_FIRST_MESSAGE,
    NTL_ROUTE_SPAWNED = NTL_MESSAGE_SPAWNED - NTL_FIRST_MESSAGE,
    NTL_ROUTE_DESTROYED = NTL_MESSAGE_DESTROYED - NTL_FIRST_MESSAGE,
    NTL_ROUTE_INSTALLED = NTL_MESSAGE_INSTALLED - NTL_FIRST_MESSAGE,
    NTL_ROUTE_UNINSTALLED = NTL_MESSAGE_UNINSTALLED - NTL_FIRST_MESSAGE,
    NTL_EXTRA_ROUTES = 2
};

typedef struct ntl_shape {
    const ntl_step **pipe_table; /* by route, or NULL */
    const struct ntl_shape *own; /* the prototype's, which has the other pipes; NULL in that one */
    ntl_step *steps;             /* one pipe after another */
    ntl_sparse *first_steps;     /* by route, and both counted from one */
    ntl_sparse *places;
    ntl_member *members;
    uint32_t step_count;
    uint32_t member_count;
    uint32_t pool;
    uint32_t rank; /* of the pool, in the order of visits */
    /* The members that handle Installed lie in this range. */
    uint32_t first_installing;
    uint32_t installing_end;

    bool is_own; /* the prototype's, with nothing added or removed */
    bool has_sides;
    bool has_joins;             /* some handler of its components says `.on` */
    bool is_used;               /* only during a sweep */
    bool has_spawn_work;        /* has children, or handles Installed or Spawned */
    bool has_teardown_handlers; /* handles Destroyed or Uninstalled */

    uint32_t next_in_bucket;
    uint64_t hash;
    size_t bytes;
} ntl_shape;

enum {
    NTL_SHAPE_EDGES = 4096
};

enum {
    NTL_SMALL_SIDE_BYTES = 16
};

/* A plain change is to a side pool, needs no other component added or kept, and runs no handler. A
 * plain add is of a small component. */
typedef enum ntl_edge_kind {
    NTL_EDGE_INVOLVED,
    NTL_EDGE_PLAIN_ADD,
    NTL_EDGE_PLAIN_REMOVE
} ntl_edge_kind;

/* A remembered result of adding or removing one component. */
typedef struct ntl_shape_edge {
    uint64_t key;
    uint32_t to;
    uint8_t kind;
    bool flips; /* one of the two shapes is the prototype's own */
    bool changes_families;
    bool needs_care; /* it does so, or the pool has skips */
} ntl_shape_edge;

typedef struct ntl_shapes {
    /* The schema's handlers as they run now. Steps point at these, so that a delivery never has to
     * ask whether there has been a reload. */
    ntl_handler *handlers;
    /* From the layer that runs handlers, which also fills in `handlers` and `finders`. Sets the
     * functions in the steps of a new shape. */
    void (*bind_pipes)(const ntl_context *context, const ntl_shape *shape);
    ntl_shape **table; /* by number, from one; NULL for one that was swept */
    /* Two for each shape, as storage/routing.h says, and then by route. Where a shape has no full
     * table, the steps only lead to its pipes. */
    const ntl_step ***pipe_tables;
    size_t capacity;
    size_t pipes_capacity;
    size_t places_capacity;
    size_t sparse_capacity;
    size_t families_capacity;
    uint32_t count;
    uint32_t first_hole;
    uint32_t made_since_sweep;
    uint32_t sweep_after;
    ntl_member *scratch; /* room for every component */
    uint32_t *buckets;
    size_t bucket_count;
    size_t full_table_bytes; /* of the shapes that are not a prototype's own */

    /* A shape without full tables shares these. */
    uint32_t *unlisted_places;
    const ntl_step **unlisted_pipes;
    ntl_step *finders; /* by route, the step that `unlisted_pipes` leads to */

    /* The latest plan of storage/pipes.h: its routes, and by route the steps of its pipe or zero.
     */
    uint32_t *planned_routes;
    uint32_t *planned_steps;
    uint32_t planned_count;

    ntl_shape_edge *edges; /* NTL_SHAPE_EDGES of them */

    /* Sets of pools by their ranks, which only grow. For each route, those in which some shape
     * handles it; again for each route, those in which a shape does so otherwise than the
     * prototype's own; for each component and then each family, those in which some shape has it.
     */
    uint64_t *pool_sets;
    size_t pool_set_words;
} ntl_shapes;

bool ntl_shapes_open(ntl_context *context);
void ntl_shapes_release(ntl_context *context);

/* Both return a shape's number, or zero if memory runs out. The second adds the component if
 * `shape` lacks it, and otherwise removes it. */
uint32_t ntl_shape_of_pool(ntl_context *context, uint32_t pool);
uint32_t ntl_shape_toggle(ntl_context *context, uint32_t shape, ntl_id component);

/* Frees the shapes that no entity has. Only between deliveries, which hold on to pipes. */
void ntl_shapes_sweep(ntl_context *context);

static inline uint64_t ntl_edge_key(uint32_t shape, ntl_id component)
{
    return (uint64_t)shape << 32 | component;
}

/* Where that result is remembered, if it is. */
static inline ntl_shape_edge *ntl_shape_edge_of(ntl_shapes *shapes, uint32_t shape,
                                                ntl_id component)
{
    return &shapes->edges[(shape * 67 + component) % NTL_SHAPE_EDGES];
}

void ntl_shapes_forget_edges(ntl_shapes *shapes);

/* ntl_shape_pipe, from the sparse tables. */
const ntl_step *ntl_shape_find_pipe(const ntl_shape *shape, uint32_t route);

static inline const ntl_step *ntl_shape_pipe(const ntl_shape *shape, uint32_t route)
{
    return NTL_UNLIKELY(!shape->pipe_table) ? ntl_shape_find_pipe(shape, route)
                                            : shape->pipe_table[route];
}

static inline bool ntl_shape_handles(const ntl_shape *shape, uint32_t route)
{
    return ntl_shape_pipe(shape, route)->function != NULL;
}

static inline uint32_t ntl_shape_place(const ntl_shape *shape, ntl_id component)
{
    return ntl_sparse_at(shape->places, component)->value;
}

#endif
