#include "storage/links.h"

#include "storage/indexes.h"
#include "storage/slots.h"
#include "value/growing.h"

/* What lies inside a list that grows has no address in the component, so no store into it could be
 * traced to its entity. */
bool ntl_holds_links(const ntl_type *type)
{
    if (type->kind == NTL_KIND_MAP || type->kind == NTL_KIND_GROWING_LIST) {
        return (type->kind == NTL_KIND_MAP ? ntl_key_type(type) : type->element)->kind ==
               NTL_KIND_ENTITY;
    }
    return type->kind == NTL_KIND_ENTITY ||
           (ntl_is_sequence(type) && ntl_holds_links(type->element));
}

bool ntl_visit_links(const ntl_type *type, const void *value,
                     bool (*visit)(void *user, ntl_entity target), void *user)
{
    if (type->kind == NTL_KIND_ENTITY) {
        return visit(user, *(const ntl_entity *)value);
    }
    /* An entry of a map begins with its key. */
    const ntl_type *item = type->kind == NTL_KIND_MAP ? ntl_key_type(type) : type->element;
    for (ntl_inner inner = ntl_inner_of(NULL, type, value); ntl_next_inner(&inner);) {
        if (!ntl_visit_links(item, inner.value, visit, user)) {
            return false;
        }
    }
    return true;
}

static void drop_held(ntl_context *context, ntl_index *index, uint32_t slot)
{
    ntl_links *links = &index->links;
    for (uint32_t number; (number = links->ends[slot].first_held);) {
        NTL_ASSUME(links->edges != NULL);
        ntl_link_edge *edge = &links->edges[number];
        if (edge->target) {
            *(edge->previous ? &links->edges[edge->previous].next
                             : &links->ends[(uint32_t)edge->target].first_referrer) = edge->next;
            links->edges[edge->next].previous = edge->previous;
            if (index->on_unlink) {
                index->on_unlink(context, edge->target);
            }
        }
        links->ends[slot].first_held = edge->next_of_holder;
        edge->next_of_holder = links->free_edge;
        links->free_edge = number;
    }
}

/* The host may store a handle before it spawns the entity. A slot has one such handle at a time. */
static bool exists_or_will(const ntl_context *context, ntl_entity entity)
{
    const ntl_storage_head *head = ntl_body_storage(context);
    uint32_t slot = (uint32_t)entity;
    uint32_t generation = slot < head->slot_count ? head->slots[slot].generation : 0;
    if (generation) {
        return generation == entity >> 32;
    }
    return entity >> 32 == NTL_FIRST_GENERATION && slot && slot < ntl_slots_claimed(context);
}

typedef struct linking {
    ntl_context *context;
    ntl_index *index;
    ntl_entity holder;
    uint64_t rank;
} linking;

/* Zero if memory runs out. Edge zero is there to be written in place of a neighbor. */
static uint32_t take_edge(ntl_links *links, const ntl_allocator *allocator)
{
    uint32_t number = links->free_edge;
    if (number) {
        links->free_edge = links->edges[number].next_of_holder;
        return number;
    }
    return links->edge_count < UINT32_MAX &&
                   NTL_RESERVE(allocator, links->edges, links->edge_capacity,
                               (size_t)links->edge_count + 2)
               ? ++links->edge_count
               : 0;
}

static bool add_link(void *user, ntl_entity target)
{
    const linking *self = user;
    ntl_storage *storage = ntl_storage_of(self->context);
    ntl_links *links = &self->index->links;
    storage->indexes->work++;
    if (!exists_or_will(self->context, target)) {
        return true;
    }
    if (!NTL_RESERVE_ZEROED(&storage->allocator, links->ends, links->end_count,
                            (size_t)(uint32_t)target + 1)) {
        return false;
    }
    ntl_link_ends *ends = &links->ends[(uint32_t)target];
    while (ends->first_referrer && links->edges[ends->first_referrer].target != target) {
        ntl_link_edge *outlived = &links->edges[ends->first_referrer];
        outlived->target = 0;
        ends->first_referrer = outlived->next;
    }
    uint32_t next = ends->first_referrer;
    if (next && links->edges[next].holder == self->holder) {
        return true;
    }
    uint32_t number = take_edge(links, &storage->allocator);
    if (!number) {
        return false;
    }
    uint32_t *first_held = &links->ends[(uint32_t)self->holder].first_held;
    links->edges[number] = (ntl_link_edge){self->holder, target, self->rank, next, 0, *first_held};
    links->edges[next].previous = ends->first_referrer = *first_held = number;
    ends->is_unsorted = next && (ends->is_unsorted || links->edges[next].rank < self->rank);
    return !self->index->on_link ||
           self->index->on_link(self->context, self->index, self->holder, target);
}

bool ntl_links_set(ntl_context *context, ntl_index *index, uint32_t slot, const ntl_type *type,
                   const void *value)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_links *links = &index->links;
    if (!NTL_RESERVE_ZEROED(&storage->allocator, links->ends, links->end_count,
                            storage->head.slot_count)) {
        return false;
    }
    ntl_entity holder = ntl_handle_of(context, slot);
    linking self = {context, index, holder, ntl_visit_rank(context, holder)};
    uint32_t first = links->ends[slot].first_held;
    ntl_link_edge *edge =
        first && value && type->kind == NTL_KIND_ENTITY ? &links->edges[first] : NULL;
    if (edge && edge->target && edge->holder == holder &&
        edge->target == *(const ntl_entity *)value) {
        links->ends[(uint32_t)edge->target].is_unsorted |= edge->rank != self.rank;
        edge->rank = self.rank;
        return true;
    }
    drop_held(context, index, slot);
    return !value || ntl_visit_links(type, value, add_link, &self);
}

static uint32_t merge(ntl_link_edge *edges, uint32_t left, uint32_t right)
{
    uint32_t first = 0;
    uint32_t *end = &first;
    while (left && right) {
        uint32_t *least = edges[left].rank < edges[right].rank ? &left : &right;
        *end = *least;
        end = &edges[*least].next;
        *least = *end;
    }
    *end = left ? left : right;
    return first;
}

/* Merges the runs that are in order already, so a few changes to a long list cost one pass. */
void ntl_links_sort(ntl_links *links, ntl_link_ends *ends)
{
    ntl_link_edge *edges = links->edges;
    uint32_t merged[33] = {0}; /* each has twice the runs of the one before, or none */
    size_t levels = 0;
    for (uint32_t rest = ends->first_referrer; rest;) {
        uint32_t run = rest;
        uint32_t last = rest;
        while ((rest = edges[last].next) && edges[last].rank < edges[rest].rank) {
            last = rest;
        }
        edges[last].next = 0;
        size_t level = 0;
        for (; merged[level]; level++) {
            run = merge(edges, merged[level], run);
            merged[level] = 0;
        }
        merged[level] = run;
        levels = level < levels ? levels : level + 1;
    }
    uint32_t first = 0;
    for (size_t level = 0; level < levels; level++) {
        first = merge(edges, merged[level], first);
    }
    for (uint32_t previous = 0, at = first; at; previous = at, at = edges[at].next) {
        edges[at].previous = previous;
    }
    ends->first_referrer = first;
    ends->is_unsorted = false;
}

void ntl_links_clear(ntl_context *context, ntl_index *index)
{
    ntl_links *links = &index->links;
    for (uint32_t slot = 0; index->on_unlink && slot < links->end_count; slot++) {
        drop_held(context, index, slot);
    }
    if (links->ends) {
        memset(links->ends, 0, links->end_count * sizeof *links->ends);
    }
    links->edge_count = links->free_edge = 0;
}

void ntl_links_release(ntl_links *links, const ntl_allocator *allocator)
{
    NTL_RELEASE_ARRAY(allocator, links->ends, links->end_count);
    NTL_RELEASE_ARRAY(allocator, links->edges, links->edge_capacity);
}
