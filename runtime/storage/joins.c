#include "storage/joins.h"

#include "storage/indexes.h"

#include <stdlib.h>

enum {
    SMALLEST_LIST_BITS = 1
};

static void untidy(ntl_context *context, uint32_t route, uint32_t receiver)
{
    ntl_joined_list *list =
        ntl_joined_list_of(&ntl_storage_of(context)->routing.routers[route], receiver);
    if (list) {
        list->is_tidy = false;
        ntl_head_of(context)->changes++;
    }
}

void ntl_joins_note_break(ntl_context *context, uint32_t receiver)
{
    const ntl_storage *storage = ntl_storage_of(context);
    bool is_marked = receiver < storage->head.slot_count &&
                     (storage->head.slots[receiver].state & NTL_SLOT_ROUTED);
    for (uint32_t i = 0; is_marked && i < storage->joins->route_count; i++) {
        untidy(context, storage->joins->routes[i], receiver);
    }
}

/* A field may hold another entity by now, but its index has not heard of that, and nor has the
 * list. */
static uint32_t listed_target(const ntl_context *context, const ntl_join *join, uint32_t holder)
{
    return (uint32_t)(join->index ? ntl_first_target(&join->index->links, holder)
                                  : ntl_held_parent(context, holder));
}

void ntl_joins_note_change(ntl_context *context, uint32_t holder)
{
    const ntl_shape *shape = ntl_shape_of(context, ntl_slot_of(context, holder));
    for (uint32_t i = 0; shape->has_joins && i < shape->member_count; i++) {
        const ntl_component *component = ntl_component_of(context, shape->members[i].component);
        const ntl_join *joins = &ntl_storage_of(context)->joins->table[component->first_handler];
        for (uint32_t j = 0; j < component->handler_count; j++) {
            if (joins[j].step.handler) {
                untidy(context, joins[j].route, listed_target(context, &joins[j], holder));
            }
        }
    }
}

/* The write may have broken the link of a step whose turn is to come. */
static void note_stale_index(ntl_context *context)
{
    ntl_routing_set_stale(context, true);
    ntl_head_of(context)->changes++;
}

static void note_unlink(ntl_context *context, ntl_entity target)
{
    ntl_joins_note_break(context, (uint32_t)target);
}

static bool note_link(ntl_context *context, const ntl_index *index, ntl_entity holder,
                      ntl_entity target)
{
    (void)index, (void)target;
    ntl_joins_note(context, holder);
    return true;
}

static void follow_index(ntl_context *context, ntl_index *index)
{
    ntl_joins *joins = ntl_storage_of(context)->joins;
    if (!index->on_link) {
        index->on_stale = note_stale_index;
        index->on_link = note_link;
        index->on_unlink = note_unlink;
        joins->indexes[joins->index_count++] = index;
    }
}

static ntl_join open_join(ntl_context *context, const ntl_handler *handler)
{
    ntl_join join = {.step = {.place = NTL_PLACE_JOINED,
                              .size = ntl_component_of(context, handler->component)->type->size},
                     .order = handler->order,
                     .route = handler->message - NTL_FIRST_MESSAGE};
    if (handler->on_component) {
        const ntl_type *type = ntl_component_of(context, handler->on_component)->type;
        const ntl_field *field = ntl_find_field(type, handler->on);
        join.index = ntl_index_of(context, handler->on_component, (uint32_t)(field - type->fields));
        follow_index(context, join.index);
    }
    return join;
}

bool ntl_joins_open(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    const ntl_schema *schema = storage->schema;
    uint32_t first = 0;
    while (first < schema->handler_count && !schema->handlers[first].on) {
        first++;
    }
    if (first == schema->handler_count) {
        return true;
    }
    ntl_joins *joins = storage->joins = ntl_allocate_zeroed(&storage->allocator, sizeof *joins);
    if (!joins) {
        return false;
    }
    joins->table =
        ntl_allocate_zeroed(&storage->allocator, schema->handler_count * sizeof(ntl_join));
    joins->routes = ntl_allocate(&storage->allocator, storage->route_count * sizeof(uint32_t));
    joins->indexes = (ntl_index **)ntl_allocate(&storage->allocator,
                                                schema->handler_count * sizeof(ntl_index *));
    bool is_open = joins->table && joins->routes && joins->indexes;
    for (uint32_t i = first; is_open && i < schema->handler_count; i++) {
        if (!schema->handlers[i].on) {
            continue;
        }
        ntl_join *join = &joins->table[i];
        *join = open_join(context, &schema->handlers[i]);
        join->step.handler = &storage->shapes.handlers[i];
        if (!ntl_is_slow_route(&storage->routing, join->route)) {
            joins->routes[joins->route_count++] = join->route;
            is_open = ntl_route_slowly(context, join->route);
        }
    }
    if (is_open) {
        ntl_routing_set_stale(context, true);
    }
    return is_open;
}

void ntl_joins_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    const ntl_allocator *allocator = &storage->allocator;
    ntl_joins *joins = storage->joins;
    if (!joins) {
        return;
    }
    for (size_t i = 0; i < NTL_JOINED_LIST_SIZES; i++) {
        ntl_slab_release(&joins->lists[i], allocator);
    }
    ntl_pages_release(&joins->is_noted, allocator, sizeof(bool));
    NTL_RELEASE_ARRAY(allocator, joins->noted, joins->noted_capacity);
    ntl_release(allocator, (void *)joins->indexes,
                storage->schema->handler_count * sizeof(ntl_index *));
    NTL_RELEASE_ARRAY(allocator, joins->routes, storage->route_count);
    NTL_RELEASE_ARRAY(allocator, joins->table, storage->schema->handler_count);
    ntl_release(allocator, joins, sizeof *joins);
}

ntl_entity ntl_join_target(const ntl_context *context, const ntl_join *join, ntl_entity holder)
{
    ntl_storage_of(context)->joins->work++;
    if (!ntl_held_has(context, holder, join->step.handler->component)) {
        return 0;
    }
    const ntl_index *index = join->index;
    if (!index) {
        return ntl_held_parent(context, holder);
    }
    const char *component = ntl_held_get(context, holder, index->component,
                                         ntl_component_of(context, index->component)->type->size);
    return component ? *(const ntl_entity *)(const void *)(component + index->offset) : 0;
}

static ntl_joined_list **place_of(const ntl_router *router, ntl_entity receiver)
{
    return (ntl_joined_list **)ntl_pages_at(&router->joined, (uint32_t)receiver, sizeof(void *));
}

/* Puts a copy with room for so many in the place of a list, which may be NULL. */
static bool replace(ntl_context *context, ntl_joined_list **place, uint32_t capacity_bits)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_joined_list *copy =
        capacity_bits < NTL_JOINED_LIST_SIZES
            ? ntl_slab_take(&storage->joins->lists[capacity_bits], &storage->allocator,
                            sizeof *copy + (sizeof(ntl_joined_step) << capacity_bits))
            : NULL;
    if (!copy) {
        return false;
    }
    copy->count = *place ? (*place)->count : 0;
    copy->users = 1;
    copy->capacity_bits = capacity_bits;
    copy->is_tidy = false;
    if (*place) {
        memcpy(copy->steps, (*place)->steps, copy->count * sizeof *copy->steps);
        ntl_joined_list_leave(context, *place);
    }
    *place = copy;
    return true;
}

/* A delivery keeps the list that it began with. */
static bool make_private(ntl_context *context, ntl_joined_list **place)
{
    return (*place)->users == 1 || replace(context, place, (*place)->capacity_bits);
}

/* The table of joins is in the order of their declarations. */
static int compare_turns(const void *first, const void *second)
{
    const ntl_joined_step *left = first;
    const ntl_joined_step *right = second;
    if (left->join->order != right->join->order) {
        return left->join->order < right->join->order ? -1 : 1;
    }
    if (left->join != right->join) {
        return left->join > right->join ? -1 : 1;
    }
    return (left->rank > right->rank) - (left->rank < right->rank);
}

/* Drops the links that are broken, and sorts the rest. One may be there twice. */
static void sort_links(const ntl_context *context, ntl_joined_list *list, ntl_entity receiver)
{
    uint32_t count = 0;
    bool is_sorted = true;
    for (uint32_t i = 0; i < list->count; i++) {
        ntl_joined_step step = list->steps[i];
        if (ntl_body_alive(context, step.holder) &&
            ntl_join_target(context, step.join, step.holder) == receiver) {
            step.rank = ntl_visit_rank(context, step.holder);
            is_sorted &= !count || compare_turns(&list->steps[count - 1], &step) <= 0;
            list->steps[count++] = step;
        }
    }
    list->count = count;
    if (!is_sorted) {
        qsort(list->steps, count, sizeof *list->steps, compare_turns);
    }
}

static void rebuild(const ntl_context *context, ntl_joined_list *list, ntl_entity receiver)
{
    sort_links(context, list, receiver);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        ntl_joined_step step = list->steps[i];
        if (!count || list->steps[count - 1].join != step.join ||
            list->steps[count - 1].holder != step.holder) {
            step.self = ntl_held_get(context, step.holder, step.join->step.handler->component,
                                     step.join->step.size);
            list->steps[count++] = step;
        }
    }
    list->steps[count] = (ntl_joined_step){.join = &ntl_storage_of(context)->joins->end};
    list->count = count;
    list->is_tidy = true;
}

bool ntl_joins_tidy(ntl_context *context, const ntl_router *router, ntl_entity receiver)
{
    ntl_joined_list **place = place_of(router, receiver);
    if ((*place)->is_tidy) {
        return true;
    }
    if (!make_private(context, place)) {
        return false;
    }
    rebuild(context, *place, receiver);
    if (!(*place)->count) {
        ntl_joined_list_leave(context, *place);
        *place = NULL;
        ntl_routing_unmark(context, receiver);
    }
    return true;
}

static bool begin_list(ntl_context *context, ntl_joined_list **place, ntl_entity receiver)
{
    if (!ntl_routing_mark(context, receiver)) {
        return false;
    }
    if (!replace(context, place, SMALLEST_LIST_BITS)) {
        ntl_routing_unmark(context, receiver);
    }
    return *place != NULL;
}

/* Broken links give way first, so that a list that is never run does not keep growing. */
static bool make_room(ntl_context *context, ntl_joined_list **place, ntl_entity receiver)
{
    if (!make_private(context, place)) {
        return false;
    }
    ntl_joined_list *list = *place;
    uint32_t capacity = UINT32_C(1) << list->capacity_bits;
    if (list->count + 1 < capacity) {
        return true;
    }
    rebuild(context, list, receiver);
    return list->count < capacity / 2 || replace(context, place, list->capacity_bits + 1);
}

static bool add_link(ntl_context *context, const ntl_join *join, ntl_entity holder)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_entity receiver = ntl_join_target(context, join, holder);
    if (!ntl_body_slot(context, receiver)) {
        return true;
    }
    ntl_joined_list **place =
        (ntl_joined_list **)ntl_pages_make(&storage->routing.routers[join->route].joined,
                                           &storage->allocator, (uint32_t)receiver, sizeof(void *));
    if (!place || !(*place ? make_room : begin_list)(context, place, receiver)) {
        return false;
    }
    (*place)->steps[(*place)->count++] = (ntl_joined_step){.join = join, .holder = holder};
    (*place)->is_tidy = false;
    ntl_slot_of(context, holder)->state |= NTL_SLOT_HOLDER;
    storage->pools[ntl_shape_of(context, ntl_slot_of(context, holder))->pool].has_links = true;
    return true;
}

static bool add_links(ntl_context *context, uint32_t index)
{
    const ntl_storage *storage = ntl_storage_of(context);
    const ntl_slot *slot = &storage->head.slots[index];
    const ntl_shape *shape = slot->state & NTL_SLOT_ALIVE ? ntl_shape_of(context, slot) : NULL;
    for (uint32_t i = 0; shape && shape->has_joins && i < shape->member_count; i++) {
        const ntl_component *component = ntl_component_of(context, shape->members[i].component);
        for (uint32_t j = 0; j < component->handler_count; j++) {
            const ntl_join *join = &storage->joins->table[component->first_handler + j];
            if (join->step.handler && !add_link(context, join, ntl_handle_of(context, index))) {
                return false;
            }
        }
    }
    return true;
}

void ntl_joins_note(ntl_context *context, ntl_entity holder)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_joins *joins = storage->joins;
    if (!ntl_shape_of(context, ntl_slot_of(context, holder))->has_joins) {
        return;
    }
    ntl_routing_set_stale(context, true);
    bool *is_noted =
        ntl_pages_make(&joins->is_noted, &storage->allocator, (uint32_t)holder, sizeof(bool));
    if (is_noted && *is_noted) {
        return;
    }
    if (is_noted && NTL_RESERVE(&storage->allocator, joins->noted, joins->noted_capacity,
                                joins->noted_count + 1)) {
        joins->noted[joins->noted_count++] = (uint32_t)holder;
        *is_noted = true;
    } else {
        joins->has_lost_notes = true;
    }
}

void ntl_joins_note_referrers(ntl_context *context, ntl_entity receiver)
{
    const ntl_joins *joins = ntl_storage_of(context)->joins;
    for (uint32_t i = 0; i < joins->index_count; i++) {
        ntl_links *links = &joins->indexes[i]->links;
        for (const ntl_link_edge *edge =
                 joins->indexes[i]->is_built ? ntl_first_referrer(links, receiver) : NULL;
             edge; edge = ntl_next_referrer(links, edge)) {
            if (ntl_body_alive(context, edge->holder)) {
                ntl_joins_note(context, edge->holder);
            }
        }
    }
}

bool ntl_joins_update(ntl_context *context)
{
    const ntl_storage *storage = ntl_storage_of(context);
    ntl_joins *joins = storage->joins;
    bool stays_stale = false; /* while C has a pointer to a link */
    for (uint32_t i = 0; i < joins->index_count; i++) {
        if (!ntl_index_update(context, joins->indexes[i])) {
            return false;
        }
        stays_stale |= joins->indexes[i]->is_stale;
    }
    for (uint32_t index = 1; joins->has_lost_notes && index < storage->head.slot_count; index++) {
        if (!add_links(context, index)) {
            return false;
        }
    }
    joins->has_lost_notes = false;
    for (size_t i = 0; i < joins->noted_count; i++) {
        if (!add_links(context, joins->noted[i])) {
            return false;
        }
    }
    while (joins->noted_count) {
        uint32_t index = joins->noted[--joins->noted_count];
        *(bool *)ntl_pages_at(&joins->is_noted, index, sizeof(bool)) = false;
    }
    ntl_routing_set_stale(context, stays_stale);
    return true;
}

void ntl_joins_drop(ntl_context *context, ntl_entity receiver)
{
    const ntl_storage *storage = ntl_storage_of(context);
    for (uint32_t i = 0; storage->joins && i < storage->joins->route_count; i++) {
        const ntl_router *router = &storage->routing.routers[storage->joins->routes[i]];
        ntl_joined_list *list = ntl_joined_list_of(router, receiver);
        if (list) {
            ntl_joined_list_leave(context, list);
            *place_of(router, receiver) = NULL;
        }
    }
}
