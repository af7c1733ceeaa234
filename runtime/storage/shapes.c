#include "storage/shapes.h"

#include "base/hash.h"
#include "storage/indexes.h"
#include "storage/pipes.h"
#include "storage/runs.h"
#include "storage/sides.h"

#include <assert.h>

enum {
    /* Unused shapes are kept until this many have been made, so that a game that toggles the same
     * components over and over allocates nothing. */
    SWEEP_AFTER = 4096,
    /* A sweep looks at about so many rows in the time that it takes to make a shape. */
    ROWS_PER_SHAPE = 256,
    /* Enough for the few hundred shapes of most games. The rest take a little longer to ask. */
    FULL_TABLE_BYTES = 4 * 1024 * 1024,
    FIRST_BUCKETS = 64,
    FAMILY_BITS = 64,
    MAX_SHAPES = 1 << (32 - NTL_SHAPE_SHIFT)
};

static size_t pool_set_bytes(const ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    size_t sets = 2 * (size_t)storage->route_count + storage->schema->component_count + FAMILY_BITS;
    return sets * storage->shapes.pool_set_words * sizeof(uint64_t);
}

bool ntl_shapes_open(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    const ntl_schema *schema = storage->schema;
    shapes->count = 1;
    shapes->first_hole = 1;
    shapes->sweep_after = SWEEP_AFTER;
    shapes->pool_set_words = ntl_bits_words(schema->prototype_count);
    shapes->pool_sets = ntl_allocate_zeroed(&storage->allocator, pool_set_bytes(context));
    shapes->scratch =
        ntl_allocate(&storage->allocator, schema->component_count * sizeof(ntl_member));
    shapes->unlisted_places =
        ntl_allocate(&storage->allocator, schema->component_count * sizeof(uint32_t));
    for (uint32_t i = 0; shapes->unlisted_places && i < schema->component_count; i++) {
        shapes->unlisted_places[i] = NTL_PLACE_UNLISTED;
    }
    shapes->edges =
        ntl_allocate_zeroed(&storage->allocator, NTL_SHAPE_EDGES * sizeof *shapes->edges);
    return shapes->pool_sets && shapes->scratch && shapes->unlisted_places && shapes->edges &&
           ntl_pipes_open(context);
}

void ntl_shapes_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    const ntl_allocator *allocator = &storage->allocator;
    for (uint32_t i = 1; i < shapes->count; i++) {
        if (shapes->table[i]) {
            ntl_routing_remove_shape(context, i);
            ntl_release(allocator, shapes->table[i], shapes->table[i]->bytes);
        }
    }
    NTL_RELEASE_ARRAY(allocator, shapes->table, shapes->capacity);
    NTL_RELEASE_ARRAY(allocator, shapes->pipe_tables, shapes->pipes_capacity);
    NTL_RELEASE_ARRAY(allocator, storage->head.place_tables, shapes->places_capacity);
    NTL_RELEASE_ARRAY(allocator, storage->head.sparse_places, shapes->sparse_capacity);
    NTL_RELEASE_ARRAY(allocator, storage->head.families, shapes->families_capacity);
    NTL_RELEASE_ARRAY(allocator, shapes->scratch, storage->schema->component_count);
    NTL_RELEASE_ARRAY(allocator, shapes->unlisted_places, storage->schema->component_count);
    NTL_RELEASE_ARRAY(allocator, shapes->buckets, shapes->bucket_count);
    NTL_RELEASE_ARRAY(allocator, shapes->edges, NTL_SHAPE_EDGES);
    ntl_pipes_release(context);
    ntl_release(allocator, shapes->pool_sets, pool_set_bytes(context));
}

static size_t full_table_bytes(const ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    return storage->route_count * sizeof(ntl_step *) +
           storage->schema->component_count * sizeof(uint32_t);
}

static uint32_t sparse_mask(uint32_t count)
{
    uint32_t room = 1;
    while (room < 2 * count) {
        room *= 2;
    }
    return room - 1;
}

static size_t sparse_bytes(uint32_t count)
{
    return sizeof(ntl_sparse) + ((size_t)sparse_mask(count) + 1) * sizeof(ntl_sparse_entry);
}

/* The full table of places follows that of pipes. */
static uint32_t *place_table_of(const ntl_context *context, const ntl_shape *shape)
{
    return shape->pipe_table
               ? (uint32_t *)(shape->pipe_table + ntl_storage_of(context)->route_count)
               : NULL;
}

/* An empty shape with room for the members in the scratch list, and for their pipes. */
static ntl_shape *allocate_shape(ntl_context *context, const ntl_shape *own, uint32_t member_count)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    ntl_pipe_plan plan = ntl_pipes_plan(context, own, shapes->scratch, member_count);
    bool is_full = !own || shapes->full_table_bytes + full_table_bytes(context) <= FULL_TABLE_BYTES;
    size_t full_bytes = is_full ? full_table_bytes(context) : 0;
    size_t tables_at = sizeof(ntl_shape) + plan.step_count * sizeof(ntl_step);
    size_t members_at = tables_at + full_bytes;
    size_t places_at = members_at + member_count * sizeof(ntl_member);
    size_t first_steps_at = places_at + sparse_bytes(member_count);
    size_t bytes = first_steps_at + sparse_bytes(plan.pipe_count);
    unsigned char *block = ntl_allocate_zeroed(&storage->allocator, bytes);
    if (!block) {
        return NULL;
    }
    ntl_shape *shape = (ntl_shape *)block;
    *shape = (ntl_shape){.pipe_table = is_full ? (const ntl_step **)(block + tables_at) : NULL,
                         .own = own,
                         .steps = (ntl_step *)(shape + 1),
                         .first_steps = (ntl_sparse *)(block + first_steps_at),
                         .places = (ntl_sparse *)(block + places_at),
                         .members = (ntl_member *)(block + members_at),
                         .step_count = plan.step_count,
                         .member_count = member_count,
                         .is_own = !own,
                         .bytes = bytes};
    shape->first_steps->mask = sparse_mask(plan.pipe_count);
    shape->places->mask = sparse_mask(member_count);
    shapes->full_table_bytes += own ? full_bytes : 0;
    return shape;
}

static void free_shape(ntl_context *context, ntl_shape *shape)
{
    ntl_storage *storage = ntl_storage_of(context);
    storage->shapes.full_table_bytes -=
        shape->own && shape->pipe_table ? full_table_bytes(context) : 0;
    ntl_release(&storage->allocator, shape, shape->bytes);
}

/* The first shape of a pool is its prototype's own. */
static ntl_shape *build_shape(ntl_context *context, uint32_t pool, uint32_t member_count)
{
    ntl_storage *storage = ntl_storage_of(context);
    const ntl_member *members = storage->shapes.scratch;
    uint32_t own = storage->pools[pool].shape;
    ntl_shape *shape =
        allocate_shape(context, own ? storage->shapes.table[own] : NULL, member_count);
    if (!shape) {
        return NULL;
    }
    shape->pool = pool;
    shape->rank = ntl_rank_of_prototype(storage->schema, pool);
    uint32_t *place_table = place_table_of(context, shape);
    for (uint32_t i = 0; i < member_count; i++) {
        ntl_member member = shape->members[i] = members[i];
        *ntl_sparse_at(shape->places, member.component) =
            (ntl_sparse_entry){member.component, member.place};
        if (place_table) {
            place_table[member.component - NTL_FIRST_COMPONENT] = member.place;
        }
        shape->has_sides |= member.place == NTL_PLACE_SIDE;
        shape->has_joins |= ntl_side_pool_of(context, member.component)->has_joins;
        ntl_bits_add(ntl_pools_holding(context, member.component), shape->rank);
        if (ntl_is_indexed(context, member.component)) {
            storage->pools[pool].is_indexed = true;
            storage->pools[pool].rows_need_finishing |= !own;
        }
        if (storage->side_pools[member.component - NTL_FIRST_COMPONENT].handles_installed) {
            shape->first_installing = shape->installing_end ? shape->first_installing : i;
            shape->installing_end = i + 1;
        }
    }
    ntl_pipes_build(context, shape);
    shape->has_spawn_work = storage->schema->prototypes[pool].child_count ||
                            shape->installing_end || ntl_shape_handles(shape, NTL_ROUTE_SPAWNED);
    shape->has_teardown_handlers = ntl_shape_handles(shape, NTL_ROUTE_DESTROYED) ||
                                   ntl_shape_handles(shape, NTL_ROUTE_UNINSTALLED);
    return shape;
}

static ntl_families families_of(const ntl_context *context, const ntl_shape *shape)
{
    ntl_families families = ntl_storage_of(context)->schema->prototypes[shape->pool].flags;
    for (uint32_t i = 0; i < shape->member_count; i++) {
        families |= ntl_component_of(context, shape->members[i].component)->flags;
    }
    return families;
}

static void link_shape(ntl_shapes *shapes, uint32_t number)
{
    uint32_t *bucket = &shapes->buckets[shapes->table[number]->hash & (shapes->bucket_count - 1)];
    shapes->table[number]->next_in_bucket = *bucket;
    *bucket = number;
}

static bool grow_buckets(ntl_shapes *shapes, const ntl_allocator *allocator)
{
    size_t count = shapes->bucket_count ? 2 * shapes->bucket_count : FIRST_BUCKETS;
    uint32_t *buckets = ntl_allocate_zeroed(allocator, count * sizeof *buckets);
    if (!buckets) {
        return false;
    }
    NTL_RELEASE_ARRAY(allocator, shapes->buckets, shapes->bucket_count);
    shapes->buckets = buckets;
    shapes->bucket_count = count;
    for (uint32_t number = 1; number < shapes->count; number++) {
        if (shapes->table[number]) {
            link_shape(shapes, number);
        }
    }
    return true;
}

static bool reserve_number(ntl_context *context, uint32_t number)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    ntl_storage_head *head = &storage->head;
    const ntl_allocator *allocator = &storage->allocator;
    return number < MAX_SHAPES &&
           NTL_RESERVE(allocator, shapes->table, shapes->capacity, number + 1) &&
           NTL_RESERVE(allocator, shapes->pipe_tables, shapes->pipes_capacity, 2 * number + 2) &&
           NTL_RESERVE(allocator, head->place_tables, shapes->places_capacity, number + 1) &&
           NTL_RESERVE(allocator, head->sparse_places, shapes->sparse_capacity, number + 1) &&
           NTL_RESERVE(allocator, head->families, shapes->families_capacity, number + 1) &&
           (2 * (size_t)number < shapes->bucket_count || grow_buckets(shapes, allocator));
}

/* The shape whose members are in the scratch list. */
static uint32_t intern(ntl_context *context, uint32_t pool, uint32_t member_count)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    uint64_t hash = ntl_hash(NTL_HASH_START, pool);
    for (uint32_t i = 0; i < member_count; i++) {
        hash = ntl_hash(hash, shapes->scratch[i].component + shapes->scratch[i].place);
    }
    hash ^= hash >> 32;
    uint32_t first = shapes->bucket_count ? shapes->buckets[hash & (shapes->bucket_count - 1)] : 0;
    for (uint32_t number = first; number; number = shapes->table[number]->next_in_bucket) {
        const ntl_shape *shape = shapes->table[number];
        if (shape->hash == hash && shape->pool == pool && shape->member_count == member_count &&
            memcmp(shape->members, shapes->scratch, member_count * sizeof(ntl_member)) == 0) {
            return number;
        }
    }

    while (shapes->first_hole < shapes->count && shapes->table[shapes->first_hole]) {
        shapes->first_hole++;
    }
    uint32_t number = shapes->first_hole;
    ntl_shape *shape =
        reserve_number(context, number) ? build_shape(context, pool, member_count) : NULL;
    if (!shape) {
        return 0;
    }
    if (!ntl_routing_add_shape(context, number,
                               shape->pipe_table ? shape->pipe_table : shapes->unlisted_pipes)) {
        free_shape(context, shape);
        return 0;
    }
    shape->hash = hash;
    shapes->table[number] = shape;
    storage->head.place_tables[number] =
        shape->pipe_table ? place_table_of(context, shape) : shapes->unlisted_places;
    storage->head.sparse_places[number] = shape->places;
    storage->head.families[number] = families_of(context, shape);
    storage->pools[pool].families |= storage->head.families[number];
    for (ntl_families rest = storage->head.families[number]; rest; rest &= rest - 1) {
        ntl_bits_add(ntl_pools_in_family(context, (uint32_t)__builtin_ctzll(rest)), shape->rank);
    }
    link_shape(shapes, number);
    shapes->count += number == shapes->count;
    shapes->made_since_sweep++;
    ntl_head_of(context)->unsettled = true;
    return number;
}

uint32_t ntl_shape_of_pool(ntl_context *context, uint32_t pool)
{
    ntl_storage *storage = ntl_storage_of(context);
    const ntl_prototype *prototype = &storage->schema->prototypes[pool];
    for (uint32_t i = 0; i < prototype->part_count; i++) {
        storage->shapes.scratch[i] =
            (ntl_member){prototype->parts[i].component, storage->pools[pool].columns[i].place};
    }
    return intern(context, pool, prototype->part_count);
}

static bool handles(const ntl_shape *shape, uint32_t route, ntl_id component)
{
    const ntl_step *step = ntl_shape_pipe(shape, route);
    while (step->function && step->handler->component != component) {
        step++;
    }
    return step->function != NULL;
}

static bool meets_requirements(const ntl_context *context, const ntl_shape *shape)
{
    for (uint32_t i = 0; i < shape->member_count; i++) {
        const ntl_component *component = ntl_component_of(context, shape->members[i].component);
        for (uint32_t j = 0; j < component->requirement_count; j++) {
            if (!ntl_shape_place(shape, component->requirements[j])) {
                return false;
            }
        }
    }
    return true;
}

static ntl_edge_kind classify(const ntl_context *context, const ntl_shape *from,
                              const ntl_shape *to, ntl_id component)
{
    if (ntl_side_pool_of(context, component)->has_joins || !meets_requirements(context, to) ||
        ntl_indexes_follow_change(context, from, component)) {
        return NTL_EDGE_INVOLVED;
    }
    if (to->member_count > from->member_count) {
        const ntl_side_pool *pool = ntl_side_pool_of(context, component);
        bool is_simple = pool->size <= NTL_SMALL_SIDE_BYTES && !pool->grows;
        return is_simple && !handles(to, NTL_ROUTE_INSTALLED, component) ? NTL_EDGE_PLAIN_ADD
                                                                         : NTL_EDGE_INVOLVED;
    }
    if (ntl_component_waits(ntl_storage_of(context)->schema, component)) {
        return NTL_EDGE_INVOLVED;
    }
    bool was_added = ntl_shape_place(from, component) == NTL_PLACE_SIDE;
    bool is_awaited = ntl_storage_of(context)->pools[from->pool].skips_await_removals;
    return was_added && !is_awaited && !handles(from, NTL_ROUTE_UNINSTALLED, component)
               ? NTL_EDGE_PLAIN_REMOVE
               : NTL_EDGE_INVOLVED;
}

uint32_t ntl_shape_toggle(ntl_context *context, uint32_t shape, ntl_id component)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    ntl_shape_edge *edge = ntl_shape_edge_of(shapes, shape, component);
    if (edge->key == ntl_edge_key(shape, component)) {
        return edge->to;
    }
    const ntl_shape *from = shapes->table[shape];
    uint32_t count = 0;
    for (uint32_t i = 0; i < from->member_count; i++) {
        if (from->members[i].component != component) {
            shapes->scratch[count++] = from->members[i];
        }
    }
    if (count == from->member_count) {
        shapes->scratch[count++] = (ntl_member){component, NTL_PLACE_SIDE};
    }
    uint32_t to = intern(context, from->pool, count);
    if (to) {
        bool changes_families = storage->head.families[shape] != storage->head.families[to];
        *edge = (ntl_shape_edge){ntl_edge_key(shape, component),
                                 to,
                                 (uint8_t)classify(context, from, shapes->table[to], component),
                                 from->is_own || shapes->table[to]->is_own,
                                 changes_families,
                                 changes_families || storage->pools[from->pool].has_skips};
    }
    return to;
}

void ntl_shapes_forget_edges(ntl_shapes *shapes)
{
    memset(shapes->edges, 0, NTL_SHAPE_EDGES * sizeof *shapes->edges);
}

/* Looking for a shape's entities now and then is cheaper than counting them in every add and
 * remove. Returns how many rows it looked at. */
static uint32_t mark_used(const ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    uint32_t rows = 0;
    for (size_t i = 0; i < storage->chunk_count; i++) {
        const ntl_chunk *chunk = (const ntl_chunk *)storage->head.chunks[i];
        for (uint32_t found = 0, row = 0; found < chunk->irregular_count; found++, row++, rows++) {
            row = ntl_bits_next(chunk->irregular, row, 1 << NTL_ROW_BITS);
            ntl_shape_of(context, &storage->head.slots[chunk->slots[row]])->is_used = true;
        }
    }
    return rows;
}

void ntl_shapes_sweep(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_shapes *shapes = &storage->shapes;
    if (shapes->made_since_sweep < shapes->sweep_after) {
        return;
    }
    assert(!ntl_head_of(context)->nesting);
    memset(shapes->buckets, 0, shapes->bucket_count * sizeof *shapes->buckets);
    ntl_shapes_forget_edges(shapes);
    shapes->made_since_sweep = 0;
    shapes->sweep_after = SWEEP_AFTER + mark_used(context) / ROWS_PER_SHAPE;
    shapes->first_hole = 1;
    for (uint32_t number = 1; number < shapes->count; number++) {
        ntl_shape *shape = shapes->table[number];
        if (shape && (shape->is_used || shape->is_own)) {
            shape->is_used = false;
            link_shape(shapes, number);
            shapes->sweep_after++;
        } else if (shape) {
            ntl_routing_remove_shape(context, number);
            free_shape(context, shape);
            shapes->table[number] = NULL;
        }
    }
}
