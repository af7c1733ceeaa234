#include "storage/indexes.h"

#include "storage/addresses.h"
#include "storage/skips.h"

#include <stdio.h>

static bool wants_index(const ntl_field *field)
{
    return field->indexed && (ntl_is_position(field->type) || ntl_holds_links(field->type));
}

/* Counts them, and describes them unless `indexes` is NULL. */
static uint32_t list_indexes(const ntl_schema *schema, ntl_indexes *indexes)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < schema->component_count; i++) {
        const ntl_type *type = schema->components[i].type;
        for (uint32_t j = 0; j < type->count; j++) {
            const ntl_field *field = &type->fields[j];
            if (indexes && wants_index(field)) {
                indexes->items[count] = (ntl_index){.is_stale = true,
                                                    .is_spatial = ntl_is_position(field->type),
                                                    .component = NTL_FIRST_COMPONENT + i,
                                                    .field = j,
                                                    .offset = field->offset,
                                                    .size = field->type->size};
            }
            count += wants_index(field);
        }
        if (indexes) {
            indexes->firsts[i + 1] = count;
        }
    }
    return count;
}

static bool give_name(ntl_context *context, ntl_index *index)
{
    const ntl_type *type = ntl_component_of(context, index->component)->type;
    const char *field = type->fields[index->field].name;
    index->name_length = strlen(type->name) + 1 + strlen(field);
    index->name = ntl_allocate(&ntl_storage_of(context)->allocator, index->name_length + 1);
    return index->name &&
           snprintf(index->name, index->name_length + 1, "%s.%s", type->name, field) > 0;
}

bool ntl_indexes_open(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    const ntl_allocator *allocator = &storage->allocator;
    uint32_t count = list_indexes(storage->schema, NULL);
    if (!count) {
        return true;
    }
    ntl_indexes *indexes = storage->indexes = ntl_allocate_zeroed(allocator, sizeof *indexes);
    if (!indexes) {
        return false;
    }
    indexes->count = count;
    indexes->items = ntl_allocate_zeroed(allocator, count * sizeof(ntl_index));
    indexes->firsts =
        ntl_allocate_zeroed(allocator, (storage->schema->component_count + 1) * sizeof(uint32_t));
    bool is_open = indexes->items && indexes->firsts && list_indexes(storage->schema, indexes);
    for (uint32_t i = 0; is_open && i < count; i++) {
        is_open = give_name(context, &indexes->items[i]);
    }
    return is_open;
}

void ntl_indexes_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    const ntl_allocator *allocator = &storage->allocator;
    ntl_indexes *indexes = storage->indexes;
    if (!indexes) {
        return;
    }
    for (uint32_t i = 0; indexes->items && i < indexes->count; i++) {
        ntl_index *index = &indexes->items[i];
        NTL_RELEASE_ARRAY(allocator, index->name, index->name_length + 1);
        NTL_RELEASE_ARRAY(allocator, index->marks, index->mark_count);
        NTL_RELEASE_ARRAY(allocator, index->written, index->written_capacity);
        ntl_links_release(&index->links, allocator);
        ntl_point_tree_release(&index->tree, allocator);
    }
    ntl_addresses_release(context);
    NTL_RELEASE_ARRAY(allocator, indexes->items, indexes->count);
    NTL_RELEASE_ARRAY(allocator, indexes->firsts, storage->schema->component_count + 1);
    NTL_RELEASE_ARRAY(allocator, indexes->loans, indexes->loan_capacity);
    ntl_release(allocator, indexes, sizeof *indexes);
}

ntl_index *ntl_index_of(const ntl_context *context, ntl_id component, uint32_t field)
{
    const ntl_indexes *indexes = ntl_storage_of(context)->indexes;
    const uint32_t *first = indexes ? &indexes->firsts[component - NTL_FIRST_COMPONENT] : NULL;
    for (uint32_t i = first ? first[0] : 0; first && i < first[1]; i++) {
        if (indexes->items[i].field == field) {
            return &indexes->items[i];
        }
    }
    return NULL;
}

/* A tree remembers which selectors its parts match, so any component matters to it. */
bool ntl_indexes_follow_change(const ntl_context *context, const ntl_shape *shape, ntl_id component)
{
    const ntl_indexes *indexes = ntl_storage_of(context)->indexes;
    for (uint32_t i = 0; indexes && i < indexes->count; i++) {
        const ntl_index *index = &indexes->items[i];
        if (index->component == component ||
            (index->is_spatial && ntl_shape_place(shape, index->component))) {
            return true;
        }
    }
    return false;
}

static void make_stale(ntl_context *context, ntl_index *index)
{
    if (!index->is_stale) {
        index->is_stale = true;
        if (index->on_stale) {
            index->on_stale(context);
        }
    }
}

/* This is also the answer to a want of memory, since it cannot fail. */
static void forget(ntl_context *context, ntl_index *index)
{
    index->is_built = false;
    make_stale(context, index);
}

void ntl_indexes_forget(ntl_context *context)
{
    const ntl_indexes *indexes = ntl_storage_of(context)->indexes;
    for (uint32_t i = 0; indexes && i < indexes->count; i++) {
        forget(context, &indexes->items[i]);
    }
}

/* Makes room to mark every slot. */
static bool reach_slots(ntl_storage *storage, ntl_index *index)
{
    size_t count = storage->head.slot_count;
    return NTL_RESERVE(&storage->allocator, index->written, index->written_capacity, count) &&
           NTL_RESERVE_ZEROED(&storage->allocator, index->marks, index->mark_count, count);
}

void ntl_index_note_rows(ntl_context *context, ntl_index *index, const uint32_t *slots,
                         size_t count)
{
    if (!index->is_built || !reach_slots(ntl_storage_of(context), index)) {
        forget(context, index);
        return;
    }
    uint8_t *marks = index->marks;
    uint32_t *next = index->written + index->written_count;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = slots[i];
        if (!(marks[slot] & NTL_MARK_WRITTEN)) {
            marks[slot] |= NTL_MARK_WRITTEN;
            *next++ = slot;
        }
    }
    index->written_count = (size_t)(next - index->written);
    make_stale(context, index);
}

void ntl_indexes_note_move(ntl_context *context, uint32_t slot)
{
    const ntl_storage *storage = ntl_storage_of(context);
    uint32_t shape = storage->head.slots[slot].state >> NTL_SHAPE_SHIFT;
    for (uint32_t i = 0; i < storage->indexes->count; i++) {
        ntl_index *index = &storage->indexes->items[i];
        if (index->is_built && (ntl_place_in(context, shape, index->component) ||
                                (slot < index->mark_count && index->marks[slot]))) {
            ntl_index_note_rows(context, index, &slot, 1);
            if (index->is_built) {
                index->marks[slot] |= NTL_MARK_MOVED;
            }
        }
    }
}

void ntl_lend(ntl_context *context, ntl_id component, const uint32_t *slots, size_t count)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_indexes *indexes = storage->indexes;
    const uint32_t *first = &indexes->firsts[component - NTL_FIRST_COMPONENT];
    for (uint32_t i = first[0]; i < first[1]; i++) {
        ntl_index *index = &indexes->items[i];
        make_stale(context, index);
        if (!reach_slots(storage, index) ||
            !NTL_RESERVE(&storage->allocator, indexes->loans, indexes->loan_capacity,
                         indexes->loan_count + count)) {
            indexes->has_lost_loans = true;
            forget(context, index);
            continue;
        }
        for (size_t j = 0; j < count; j++) {
            if (!(index->marks[slots[j]] & NTL_MARK_LENT)) {
                index->marks[slots[j]] |= NTL_MARK_LENT;
                index->loan_count++;
                indexes->loans[indexes->loan_count++] = (ntl_loan){i, slots[j]};
            }
        }
    }
}

void ntl_end_loans(ntl_context *context)
{
    ntl_indexes *indexes = ntl_storage_of(context)->indexes;
    for (size_t i = indexes->loan_floor; i < indexes->loan_count; i++) {
        const ntl_loan *loan = &indexes->loans[i];
        ntl_index *index = &indexes->items[loan->index];
        index->marks[loan->slot] &= (uint8_t)~NTL_MARK_LENT;
        index->loan_count--;
        ntl_index_note_rows(context, index, &loan->slot, 1);
    }
    indexes->loan_count = indexes->loan_floor;
}

void ntl_close_loans(ntl_context *context, size_t outer)
{
    ntl_indexes *indexes = ntl_storage_of(context)->indexes;
    ntl_end_loans(context);
    indexes->loan_floor = outer;
    if (!--indexes->depth && indexes->has_lost_loans) {
        indexes->has_lost_loans = false;
        ntl_indexes_forget(context);
    }
}

void ntl_end_all_loans(ntl_context *context)
{
    ntl_indexes *indexes = ntl_storage_of(context)->indexes;
    if (indexes) {
        indexes->loan_floor = 0;
        indexes->depth = 1;
        ntl_close_loans(context, 0);
    }
}

static void note_holders_in(ntl_context *context, ntl_index *index, const ntl_pool *pool)
{
    ntl_trait trait = {NTL_HAS_COMPONENT, index->component};
    for (uint32_t first = 0, count; first < pool->count; first += count) {
        ntl_chunk *chunk = ntl_chunk_at(context, ntl_pool_location(pool, first));
        count = ntl_pool_span(pool, first, pool->count);
        for (uint32_t row = 0; (row = ntl_skip_to(context, chunk, row, count, trait)) < count;
             row++) {
            index->marks[chunk->slots[row]] |= NTL_MARK_WRITTEN | NTL_MARK_MOVED;
            index->written[index->written_count++] = chunk->slots[row];
        }
    }
}

/* Empties the index, and marks all that belong in it. */
static void start_over(ntl_context *context, ntl_index *index)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_links_clear(context, index);
    ntl_point_tree_clear(&index->tree);
    for (size_t slot = 0; slot < index->mark_count; slot++) {
        index->marks[slot] &= NTL_MARK_LENT;
    }
    index->written_count = 0;
    const uint64_t *pools = ntl_pools_holding(context, index->component);
    uint32_t end = storage->schema->prototype_count;
    for (uint32_t rank = ntl_bits_next(pools, 0, end); rank < end;
         rank = ntl_bits_next(pools, rank + 1, end)) {
        note_holders_in(context, index,
                        &storage->pools[ntl_prototype_at_rank(storage->schema, rank)]);
    }
    index->is_built = storage->head.notes_writes = true;
}

static bool read_again(ntl_context *context, ntl_index *index, const ntl_type *type, uint32_t slot)
{
    ntl_storage *storage = ntl_storage_of(context);
    uint8_t marks = index->marks[slot];
    bool has_moved = marks & NTL_MARK_MOVED;
    const unsigned char *component = storage->head.slots[slot].state
                                         ? ntl_held_get(context, slot, index->component, type->size)
                                         : NULL;
    index->marks[slot] = (marks & NTL_MARK_LENT) | (component ? NTL_MARK_MEMBER : 0);
    if (component && has_moved && !ntl_addresses_learn(context, slot, index->component)) {
        return false;
    }
    const unsigned char *value = component ? component + index->offset : NULL;
    if (!index->is_spatial) {
        return ntl_links_set(context, index, slot, type->fields[index->field].type, value);
    }
    float at[3] = {0};
    if (value) {
        ntl_read_position(at, value, index->size);
    }
    return ntl_point_tree_set(context, &index->tree, slot, value ? at : NULL, has_moved);
}

static bool catch_up(ntl_context *context, ntl_index *index)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_indexes *indexes = storage->indexes;
    if (!reach_slots(storage, index)) {
        return false;
    }
    if (!index->is_built || indexes->has_lost_loans) {
        start_over(context, index);
    }
    for (size_t i = 0; index->loan_count && i < indexes->loan_count; i++) {
        if (&indexes->items[indexes->loans[i].index] == index) {
            ntl_index_note_rows(context, index, &indexes->loans[i].slot, 1);
        }
    }
    const ntl_type *type = ntl_component_of(context, index->component)->type;
    for (size_t i = 0; i < index->written_count; i++) {
        if (!read_again(context, index, type, index->written[i])) {
            return false;
        }
    }
    indexes->work += index->written_count;
    index->written_count = 0;
    index->is_stale = index->loan_count || indexes->has_lost_loans;
    return !index->is_spatial || ntl_point_tree_settle(context, &index->tree);
}

bool ntl_index_catch_up(ntl_context *context, ntl_index *index)
{
    if (!catch_up(context, index)) {
        forget(context, index);
    }
    return index->is_built;
}
