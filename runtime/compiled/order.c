#include "compiled/order.h"

#include "compiled/heap.h"
#include "schema/opened.h"
#include "storage/sides.h"
#include "value/visit.h"

static uint64_t rank_of_kind(uint64_t kind)
{
    return kind == NTL_FLOAT ? NTL_INTEGER : kind == NTL_FUNCTION ? NTL_TABLE : kind;
}

static bool is_vector_before(ntl_value a, ntl_value b)
{
    float lanes[2][4] = {{0}};
    memcpy(lanes[0], a.kind == NTL_VEC2 ? &a.as.vec2 : a.as.pointer,
           a.kind == NTL_VEC2 ? sizeof a.as.vec2 : sizeof lanes[0]);
    memcpy(lanes[1], b.kind == NTL_VEC2 ? &b.as.vec2 : b.as.pointer,
           b.kind == NTL_VEC2 ? sizeof b.as.vec2 : sizeof lanes[1]);
    return ntl_lanes_are_before(lanes[0], lanes[1], 4);
}

static bool is_within(const void *address, const void *start, size_t size)
{
    return (uintptr_t)address - (uintptr_t)start < size;
}

static bool find_in_rows(const ntl_context *context, ntl_reference *reference)
{
    for (uint32_t i = 0; i < context->schema->prototype_count; i++) {
        const ntl_pool *pool = &context->storage.pools[i];
        for (uint32_t row = 0; row < pool->count; row += ntl_pool_span(pool, row, pool->count)) {
            const unsigned char *chunk =
                context->storage.head.chunks[pool->chunks[row >> pool->row_bits]];
            for (uint32_t j = 0;
                 is_within(reference->located, chunk, pool->chunk_bytes) && j < pool->column_count;
                 j++) {
                const ntl_column *column = &pool->columns[j];
                if (is_within(reference->located, chunk + column->place,
                              (size_t)column->size << pool->row_bits)) {
                    row += (uint32_t)((size_t)(reference->located - chunk - column->place) /
                                      column->size);
                    reference->entity = ntl_entity_at(context, pool, row);
                    reference->component = context->schema->prototypes[i].parts[j].component;
                    return true;
                }
            }
        }
    }
    return false;
}

static void find_among_added(const ntl_context *context, ntl_reference *reference)
{
    for (uint32_t i = 0; i < context->schema->component_count; i++) {
        const ntl_side_pool *pool = &context->storage.side_pools[i];
        uint32_t count = ntl_slab_holds(&pool->records, reference->located)
                             ? (uint32_t)context->storage.head.slot_count
                             : 0;
        for (uint32_t slot = 1; slot < count; slot++) {
            ntl_entity entity = ntl_handle_of(context, slot);
            const void *value =
                ntl_body_entity(context, entity)
                    ? ntl_held_get(context, entity, NTL_FIRST_COMPONENT + i, pool->size)
                    : NULL;
            if (value && is_within(reference->located, value, pool->size)) {
                reference->entity = entity;
                reference->component = NTL_FIRST_COMPONENT + i;
                return;
            }
        }
    }
}

static bool rank_within(const ntl_context *context, ntl_id component, const void *whole,
                        const ntl_reference *reference, uint64_t *rank)
{
    return whole && ntl_rank_of_part(context->schema, component, whole, reference->part.address,
                                     reference->part.type, rank);
}

static void find_in_blocks(const ntl_context *context, ntl_reference *reference)
{
    for (uint32_t i = 0; !reference->entity && i < context->schema->component_count; i++) {
        const ntl_type *type = context->schema->components[i].type;
        ntl_id component = NTL_FIRST_COMPONENT + i;
        for (uint32_t slot = 1; type->grows && slot < context->storage.head.slot_count; slot++) {
            ntl_entity entity = ntl_body_entity(context, ntl_handle_of(context, slot));
            if (entity && rank_within(context, component,
                                      ntl_held_get(context, entity, component, type->size),
                                      reference, &(uint64_t){0})) {
                reference->entity = entity;
                reference->component = component;
                break;
            }
        }
    }
}

static const void *component_of(const ntl_context *context, const ntl_reference *reference)
{
    return ntl_held_get(context, reference->entity, reference->component,
                        ntl_component_of(context, reference->component)->type->size);
}

/* Compiled code keeps only addresses, so this has to search for the entity. The result is cached.
 */
static uint64_t rank_of_whole(const ntl_context *context, ntl_reference *reference)
{
    const unsigned char *address = reference->part.address;
    if (rank_within(context, 0, context->head.globals, reference, &(uint64_t){0})) {
        return 0;
    }
    /* What lies in a block keeps its address as it leaves the world, so that is looked at again. */
    if (reference->entity &&
        !rank_within(context, reference->component, component_of(context, reference), reference,
                     &(uint64_t){0})) {
        reference->located = NULL;
    }
    if ((!reference->referent.is_read_only || reference->referent.is_stored) &&
        reference->located != address) {
        reference->located = address;
        reference->entity = 0;
        if (!find_in_rows(context, reference)) {
            find_among_added(context, reference);
            find_in_blocks(context, reference);
        }
    }
    return reference->entity ? 1 + ntl_visit_rank(context, reference->entity) : UINT64_MAX;
}

static uint64_t position_in_world(const ntl_context *context, const ntl_reference *reference,
                                  bool is_global)
{
    uint64_t rank = 0;
    rank_within(context, is_global ? 0 : reference->component,
                is_global ? context->head.globals : component_of(context, reference), reference,
                &rank);
    return rank;
}

static bool is_reference_before(const ntl_context *context, ntl_reference *a, ntl_reference *b)
{
    uint64_t first = rank_of_whole(context, a);
    uint64_t second = rank_of_whole(context, b);
    if (first != second) {
        return first < second;
    }
    if (first != UINT64_MAX) {
        return position_in_world(context, a, !first) < position_in_world(context, b, !first);
    }
    if (a->serial != b->serial) {
        return a->serial < b->serial;
    }
    return a->part.address != b->part.address
               ? (uintptr_t)a->part.address < (uintptr_t)b->part.address
               : ntl_depth_at_start(a->part.type) > ntl_depth_at_start(b->part.type);
}

bool ntl_key_is_before_slowly(const ntl_context *context, ntl_value a, ntl_value b)
{
    if (rank_of_kind(a.kind) != rank_of_kind(b.kind)) {
        return rank_of_kind(a.kind) < rank_of_kind(b.kind);
    }
    const ntl_object *objects[] = {a.as.pointer, b.as.pointer};
    switch (rank_of_kind(a.kind)) {
    case NTL_INTEGER:
        return ntl_number_less(ntl_unbox_number(a), ntl_unbox_number(b));
    case NTL_ENTITY:
        return ntl_visit_rank(context, (ntl_entity)a.as.integer) <
               ntl_visit_rank(context, (ntl_entity)b.as.integer);
    case NTL_PROTOTYPE:
    case NTL_DECLARATION:
        return ntl_rank_among_all(context->schema, (ntl_id)a.as.integer) <
               ntl_rank_among_all(context->schema, (ntl_id)b.as.integer);
    case NTL_REFERENCE:
        return is_reference_before(context, (ntl_reference *)a.as.pointer,
                                   (ntl_reference *)b.as.pointer);
    case NTL_VEC2:
    case NTL_VEC3:
    case NTL_VEC4:
        return is_vector_before(a, b);
    case NTL_TABLE:
        return objects[0]->serial != objects[1]->serial ? objects[0]->serial < objects[1]->serial
                                                        : objects[0]->index < objects[1]->index;
    default:
        return a.as.integer < b.as.integer;
    }
}
