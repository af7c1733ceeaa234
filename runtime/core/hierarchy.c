#include "core/hash.h"
#include "core/state.h"
#include "core/values.h"

enum {
    FIRST_BUCKETS = 64
};

/* Links are slots, and zero is none. An entity leaves its node all zero. */
typedef struct node {
    const char *name;
    char *owned_name;
    uint32_t hash;
    uint32_t next_in_bucket;
    uint32_t parent;
    uint32_t first_child;
    uint32_t last_child;
    uint32_t previous;
    uint32_t next;
} node;

static node *node_at(const ntl_context *context, uint32_t slot)
{
    return ntl_pages_at(&context->hierarchy.nodes, slot, sizeof(node));
}

static const node *node_of(const ntl_context *context, ntl_entity entity)
{
    static const node unrelated;
    const ntl_slot *slot = ntl_body_slot(context, entity);
    return slot && (slot->state & NTL_SLOT_RELATED) ? node_at(context, (uint32_t)entity)
                                                    : &unrelated;
}

static ntl_entity handle_or_null(const ntl_context *context, uint32_t slot)
{
    return slot ? ntl_handle_of(context, slot) : 0;
}

static uint32_t hash_name(uint32_t parent, const char *name)
{
    uint64_t hash = ntl_hash_text(ntl_hash(NTL_HASH_START, parent), name);
    return (uint32_t)(hash ^ hash >> 32);
}

static uint32_t *bucket_of(const ntl_hierarchy *hierarchy, uint32_t hash)
{
    return &hierarchy->buckets[hash & (hierarchy->bucket_count - 1)];
}

static void file_name(ntl_context *context, uint32_t slot)
{
    node *child = node_at(context, slot);
    uint32_t *bucket = bucket_of(&context->hierarchy, child->hash);
    child->next_in_bucket = *bucket;
    *bucket = slot;
}

static bool make_room_for_name(ntl_context *context)
{
    ntl_hierarchy *hierarchy = &context->hierarchy;
    uint32_t *old = hierarchy->buckets;
    size_t old_count = hierarchy->bucket_count;
    if (hierarchy->named_count < old_count) {
        return true;
    }
    size_t count = old_count ? 2 * old_count : FIRST_BUCKETS;
    uint32_t *buckets = ntl_allocate_zeroed(&context->allocator, count * sizeof *buckets);
    if (!buckets) {
        return false;
    }
    hierarchy->buckets = buckets;
    hierarchy->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (uint32_t slot = old[i], next; slot; slot = next) {
            next = node_at(context, slot)->next_in_bucket;
            file_name(context, slot);
        }
    }
    NTL_RELEASE_ARRAY(&context->allocator, old, old_count);
    return true;
}

static void drop_name(ntl_context *context, uint32_t slot)
{
    node *child = node_at(context, slot);
    if (!child->name) {
        return;
    }
    uint32_t *link = bucket_of(&context->hierarchy, child->hash);
    while (*link != slot) {
        link = &node_at(context, *link)->next_in_bucket;
    }
    *link = child->next_in_bucket;
    context->hierarchy.named_count--;
    if (child->owned_name) {
        ntl_slab_give(&context->hierarchy.names, child->owned_name);
    }
    child->name = NULL;
    child->owned_name = NULL;
}

bool ntl_context_detach(ntl_context *context, ntl_entity entity)
{
    uint32_t slot = (uint32_t)entity;
    if (!node_of(context, entity)->parent || (context->head.slots[slot].state & NTL_SLOT_PINNED)) {
        return false;
    }
    node *child = node_at(context, slot);
    node *parent = node_at(context, child->parent);
    drop_name(context, slot);
    *(child->previous ? &node_at(context, child->previous)->next : &parent->first_child) =
        child->next;
    *(child->next ? &node_at(context, child->next)->previous : &parent->last_child) =
        child->previous;
    *child = (node){.first_child = child->first_child, .last_child = child->last_child};
    return true;
}

static bool would_cycle(const ntl_context *context, ntl_entity entity, ntl_entity parent)
{
    if (!node_of(context, entity)->first_child) {
        return entity == parent;
    }
    while (parent && parent != entity) {
        parent = ntl_context_parent(context, parent);
    }
    return parent != 0;
}

static ntl_status check_attach(ntl_context *context, ntl_entity entity, ntl_entity parent,
                               const char *name)
{
    const ntl_slot *own = ntl_body_slot(context, entity);
    const ntl_slot *parents = ntl_body_slot(context, parent);
    if (!own || (own->state & NTL_SLOT_MOURNED)) {
        return ntl_refuse(context, NTL_GONE, "cannot attach an entity that is gone");
    }
    if (!parents || (parents->state & NTL_SLOT_CLOSED)) {
        return ntl_refuse(context, NTL_GONE, "cannot attach to a parent that is gone");
    }
    if (would_cycle(context, entity, parent)) {
        return ntl_refuse(context, NTL_INVALID,
                          "cannot attach an entity below itself: that would be a cycle");
    }
    if (!ntl_check_child_name(name, context->error)) {
        return NTL_INVALID;
    }
    /* A destroyed child gives up its name, so that it can be replaced at once. */
    ntl_entity holder = ntl_context_child(context, parent, name);
    if (holder != entity && ntl_body_alive(context, holder)) {
        return ntl_refuse(context, NTL_INVALID, "cannot attach as '%s': that name is taken", name);
    }
    return NTL_OK;
}

static ntl_status attach(ntl_context *context, ntl_entity entity, ntl_entity parent,
                         const char *name, bool copy_name)
{
    ntl_status status = check_attach(context, entity, parent, name);
    if (status != NTL_OK) {
        return status;
    }
    ntl_hierarchy *hierarchy = &context->hierarchy;
    const ntl_allocator *allocator = &context->allocator;
    uint32_t slot = (uint32_t)entity;
    node *child = ntl_pages_make(&hierarchy->nodes, allocator, slot, sizeof(node));
    node *above = ntl_pages_make(&hierarchy->nodes, allocator, (uint32_t)parent, sizeof(node));
    if (!child || !above || (name && !make_room_for_name(context))) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    char *owned = NULL;
    if (name && copy_name) {
        owned = ntl_slab_take(&hierarchy->names, allocator, NTL_MAX_NAME_BYTES + 1);
        if (!owned) {
            return ntl_refuse_plainly(context, NTL_NO_MEMORY);
        }
        name = memcpy(owned, name, strlen(name) + 1);
    }

    ntl_context_detach(context, entity);
    ntl_entity holder = ntl_context_child(context, parent, name);
    if (holder) {
        drop_name(context, (uint32_t)holder);
    }
    context->head.slots[slot].state |= NTL_SLOT_RELATED;
    context->head.slots[(uint32_t)parent].state |= NTL_SLOT_RELATED;
    child->parent = (uint32_t)parent;
    child->previous = above->last_child;
    *(child->previous ? &node_at(context, child->previous)->next : &above->first_child) = slot;
    above->last_child = slot;
    if (name) {
        child->name = name;
        child->owned_name = owned;
        child->hash = hash_name(child->parent, name);
        file_name(context, slot);
        hierarchy->named_count++;
    }
    return NTL_OK;
}

ntl_status ntl_context_attach(ntl_context *context, ntl_entity entity, ntl_entity parent,
                              const char *name)
{
    return attach(context, entity, parent, name, true);
}

ntl_status ntl_hierarchy_adopt(ntl_context *context, ntl_entity entity, ntl_entity parent,
                               const char *name)
{
    return attach(context, entity, parent, name, false);
}

ntl_entity ntl_context_child(const ntl_context *context, ntl_entity entity, const char *name)
{
    if (!name || !context->hierarchy.named_count || !node_of(context, entity)->first_child) {
        return 0;
    }
    uint32_t slot = *bucket_of(&context->hierarchy, hash_name((uint32_t)entity, name));
    while (slot) {
        const node *child = node_at(context, slot);
        if (child->parent == (uint32_t)entity && strcmp(child->name, name) == 0) {
            break;
        }
        slot = child->next_in_bucket;
    }
    return handle_or_null(context, slot);
}

ntl_entity ntl_context_parent(const ntl_context *context, ntl_entity entity)
{
    return handle_or_null(context, node_of(context, entity)->parent);
}

ntl_entity ntl_context_first_child(const ntl_context *context, ntl_entity entity)
{
    return handle_or_null(context, node_of(context, entity)->first_child);
}

ntl_entity ntl_hierarchy_last_child(const ntl_context *context, ntl_entity entity)
{
    return handle_or_null(context, node_of(context, entity)->last_child);
}

ntl_entity ntl_context_next_sibling(const ntl_context *context, ntl_entity entity)
{
    return handle_or_null(context, node_of(context, entity)->next);
}

void ntl_hierarchy_release(ntl_context *context)
{
    ntl_hierarchy *hierarchy = &context->hierarchy;
    ntl_pages_release(&hierarchy->nodes, &context->allocator, sizeof(node));
    ntl_slab_release(&hierarchy->names, &context->allocator);
    NTL_RELEASE_ARRAY(&context->allocator, hierarchy->buckets, hierarchy->bucket_count);
}
