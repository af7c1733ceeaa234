#include "storage/hierarchy.h"

#include "storage/joins.h"

#include <assert.h>

enum {
    SMALLEST_LIST_BITS = 2
};

static ntl_node *node_at(const ntl_context *context, ntl_entity entity)
{
    return &ntl_storage_of(context)->head.nodes[(uint32_t)entity];
}

static inline const ntl_node *node_of(const ntl_context *context, ntl_entity entity)
{
    static const ntl_node unrelated;
    const ntl_slot *slot = ntl_body_slot(context, entity);
    return slot && (slot->state & NTL_SLOT_RELATED) ? node_at(context, entity) : &unrelated;
}

NTL_INLINE_ALWAYS void remove_from_index(ntl_child_list *list, uint32_t position)
{
    ntl_family_index *index = ntl_family_index_at(list, position);
    uint16_t others = (uint16_t) ~(1U << position % NTL_INDEX_PLACES);
    for (size_t i = 0; i < sizeof index->places / sizeof *index->places; i++) {
        index->places[i] &= others;
    }
}

/* Moves the children to the front of `to`, which may be `from`, without holes. */
static void pack(const ntl_context *context, ntl_child_list *from, ntl_child_list *to)
{
    uint32_t count = 0;
    while (from == to && !from->first && count < from->end && from->children[count]) {
        count++;
    }
    for (uint32_t i = from->first + count; i < from->end; i++) {
        ntl_entity child = from->children[i];
        if (child && i != count) {
            node_at(context, child)->position = count;
        }
        if (count < NTL_DECLARED_CHILDREN) {
            to->declared[count] = i < NTL_DECLARED_CHILDREN ? from->declared[i] : 0;
        }
        to->children[count] = child;
        if (child) {
            remove_from_index(from, i);
            ntl_family_index_add(context, to, count);
        }
        count += child != 0;
    }
    assert(count == from->count);
    to->first = 0;
    to->end = count;
    to->count = count;
}

static size_t index_bytes(uint32_t capacity_bits)
{
    size_t places = ntl_round_up((size_t)1 << capacity_bits, NTL_INDEX_PLACES);
    return places / NTL_INDEX_PLACES * sizeof(ntl_family_index);
}

/* NULL if memory runs out. */
static ntl_child_list *take_list(ntl_context *context, uint32_t bits)
{
    ntl_storage *storage = ntl_storage_of(context);
    size_t index = index_bytes(bits);
    unsigned char *record =
        ntl_slab_take(&storage->hierarchy.lists[bits], &storage->allocator,
                      index + sizeof(ntl_child_list) + (sizeof(ntl_entity) << bits));
    if (!record) {
        return NULL;
    }
    memset(record, 0, index);
    ntl_child_list *fresh = (ntl_child_list *)(record + index);
    *fresh = (ntl_child_list){.capacity_bits = bits};
    return fresh;
}

static void give_list(ntl_context *context, ntl_child_list *old)
{
    ntl_slab_give(&ntl_storage_of(context)->hierarchy.lists[old->capacity_bits],
                  (unsigned char *)old - index_bytes(old->capacity_bits));
}

static bool has_room(const ntl_child_list *list)
{
    return list && list->end < UINT32_C(1) << list->capacity_bits;
}

/* The parent's child list with room for one more, which may be a new one that the parent does not
 * have yet; or NULL. It changes nothing that a caller could see. */
static ntl_child_list *find_room(ntl_context *context, ntl_child_list *old, uint64_t expected)
{
    if (has_room(old)) {
        return old;
    }
    uint32_t bits = SMALLEST_LIST_BITS;
    uint64_t count = old ? old->count + (uint64_t)old->count / 2 + 1 : expected;
    while (count > UINT64_C(1) << bits) {
        bits++;
    }
    return bits < NTL_CHILD_LIST_SIZES ? take_list(context, bits) : NULL;
}

static void set_declared(ntl_child_list *siblings, uint32_t position, uint32_t declared)
{
    if (position < NTL_DECLARED_CHILDREN) {
        siblings->declared[position] = (uint8_t)declared;
    }
}

static const ntl_prototype *prototype_of(const ntl_context *context, ntl_entity entity)
{
    return &ntl_storage_of(context)
                ->schema->prototypes[ntl_shape_of(context, ntl_held_slot(context, entity))->pool];
}

NTL_INLINE_NEVER void leave_fully(ntl_context *context, ntl_entity entity, uint32_t parent)
{
    uint32_t state = ntl_held_slot(context, entity)->state;
    if (state & NTL_SLOT_NAMED) {
        ntl_names_drop(context, (uint32_t)entity);
    }
    if (state & NTL_SLOT_HOLDER) {
        ntl_joins_note_break(context, parent);
    }
}

/* The child list stays, even if it is left empty. */
NTL_INLINE_ALWAYS void leave(ntl_context *context, ntl_entity entity, ntl_child_list *siblings)
{
    ntl_node *child = node_at(context, entity);
    uint32_t position = child->position;
    uint32_t first = siblings->first;
    uint32_t end = siblings->end;
    uint32_t parent = child->parent;
    child->parent = 0;
    child->position = 0;
    siblings->children[position] = 0;
    remove_from_index(siblings, position);
    while (first < end && !siblings->children[end - 1]) {
        end--;
    }
    while (first < end && !siblings->children[first]) {
        first++;
    }
    siblings->first = first;
    siblings->end = end;
    siblings->count--;
    set_declared(siblings, position, 0);
    if (NTL_UNLIKELY(ntl_held_slot(context, entity)->state & (NTL_SLOT_NAMED | NTL_SLOT_HOLDER))) {
        leave_fully(context, entity, parent);
    }
}

void ntl_hierarchy_leave(ntl_context *context, ntl_entity entity)
{
    ntl_node *above = node_at(context, node_at(context, entity)->parent);
    ntl_child_list *siblings = above->list;
    leave(context, entity, siblings);
    if (!siblings->count) {
        give_list(context, siblings);
        above->list = NULL;
    } else if (siblings->count < (siblings->end - siblings->first) / 2) {
        pack(context, siblings, siblings);
    }
}

bool ntl_context_detach(ntl_context *context, ntl_entity entity)
{
    if (!node_of(context, entity)->parent ||
        (ntl_held_slot(context, entity)->state & NTL_SLOT_PINNED)) {
        return false;
    }
    ntl_head_of(context)->touched = true;
    ntl_hierarchy_leave(context, entity);
    return true;
}

static bool would_cycle(const ntl_context *context, ntl_entity entity, ntl_entity parent)
{
    if (!node_of(context, entity)->list) {
        return entity == parent;
    }
    while (parent && parent != entity) {
        parent = ntl_context_parent(context, parent);
    }
    return parent != 0;
}

/* Gives an entity a node unless it has one. The nodes must reach its slot. */
NTL_INLINE_ALWAYS ntl_node *relate(ntl_context *context, ntl_entity entity)
{
    ntl_slot *slot = &ntl_storage_of(context)->head.slots[(uint32_t)entity];
    ntl_node *node = node_at(context, entity);
    if (!(slot->state & NTL_SLOT_RELATED)) {
        slot->state |= NTL_SLOT_RELATED;
        *node = (ntl_node){0};
    }
    return node;
}

/* For an entity that has no parent, and a child list with room. */
NTL_INLINE_ALWAYS void append(ntl_context *context, ntl_entity entity, ntl_entity parent,
                              ntl_child_list *siblings, uint32_t declared)
{
    ntl_node *child = relate(context, entity);
    uint32_t position = siblings->end++;
    child->parent = (uint32_t)parent;
    child->position = position;
    siblings->children[position] = entity;
    siblings->count++;
    ntl_family_index_add(context, siblings, position);
    set_declared(siblings, position, declared);
    if (NTL_UNLIKELY(ntl_storage_of(context)->joins)) {
        ntl_joins_note(context, entity);
    }
}

NTL_INLINE_NEVER ntl_status link_slowly(ntl_context *context, ntl_entity entity, ntl_entity parent,
                                        uint32_t declared)
{
    ntl_storage *storage = ntl_storage_of(context);
    uint32_t expected = declared ? prototype_of(context, parent)->child_count : 0;
    ntl_child_list *old = node_of(context, parent)->list;
    ntl_child_list *siblings =
        NTL_RESERVE(&storage->allocator, storage->head.nodes, storage->hierarchy.node_capacity,
                    storage->head.slot_count)
            ? find_room(context, old, expected)
            : NULL;
    if (!siblings) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    if (old && old != siblings) {
        pack(context, old, siblings);
        give_list(context, old);
    }
    relate(context, parent)->list = siblings;
    uint32_t former = relate(context, entity)->parent;
    if (former == (uint32_t)parent) {
        leave(context, entity, siblings);
    } else if (former) {
        ntl_context_detach(context, entity);
    }
    append(context, entity, parent, siblings, declared);
    return NTL_OK;
}

/* Makes an entity the last child of `parent`: one of its `.children`, counted from one, or for zero
 * one without a name. */
NTL_INLINE_ALWAYS ntl_status link_child(ntl_context *context, ntl_entity entity, ntl_entity parent,
                                        uint32_t declared)
{
    const ntl_node *above = ntl_held_node(context, parent);
    if (!above || !has_room(above->list) || ntl_held_node(context, entity) ||
        (uint32_t)entity >= ntl_storage_of(context)->hierarchy.node_capacity) {
        return link_slowly(context, entity, parent, declared);
    }
    append(context, entity, parent, above->list, declared);
    return NTL_OK;
}

NTL_INLINE_NEVER ntl_status link_named_child(ntl_context *context, ntl_entity entity,
                                             ntl_entity parent, const char *name, bool copies_name)
{
    /* A destroyed child gives up its name, so that it can be replaced at once. */
    ntl_entity holder = ntl_context_child(context, parent, name);
    if (holder != entity && ntl_body_alive(context, holder)) {
        return ntl_refuse(context, NTL_INVALID, "cannot attach as '%s': that name is taken", name);
    }
    if (!ntl_names_reserve(context, (uint32_t)entity, copies_name)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_status status = link_child(context, entity, parent, 0);
    if (status == NTL_OK) {
        if (holder) {
            set_declared(node_at(context, parent)->list, node_at(context, holder)->position, 0);
        }
        ntl_names_give(context, (uint32_t)entity, (uint32_t)parent, name, copies_name);
    }
    return status;
}

/* The name may be one that ntl_context_name gave, whose memory the linking takes back. */
NTL_INLINE_NEVER ntl_status link_under_name(ntl_context *context, ntl_entity entity,
                                            ntl_entity parent, const char *name)
{
    if (!ntl_check_child_name(name, ntl_head_of(context)->error)) {
        return NTL_INVALID;
    }
    char copy[NTL_MAX_NAME_BYTES + 1];
    return link_named_child(context, entity, parent, memcpy(copy, name, strlen(name) + 1), true);
}

ntl_status ntl_context_attach(ntl_context *context, ntl_entity entity, ntl_entity parent,
                              const char *name)
{
    const ntl_slot *own = ntl_body_slot(context, entity);
    const ntl_slot *parents = ntl_body_slot(context, parent);
    if (!own || (own->state & NTL_SLOT_TEARDOWN_BEGUN)) {
        return ntl_refuse(context, NTL_GONE, "cannot attach an entity that is gone");
    }
    if (!parents || (parents->state & NTL_SLOT_CLOSED)) {
        return ntl_refuse(context, NTL_GONE, "cannot attach to a parent that is gone");
    }
    if (would_cycle(context, entity, parent)) {
        return ntl_refuse(context, NTL_INVALID,
                          "cannot attach an entity below itself: that would be a cycle");
    }
    ntl_head_of(context)->touched = true;
    if (!name) {
        return link_child(context, entity, parent, 0);
    }
    return link_under_name(context, entity, parent, name);
}

ntl_status ntl_hierarchy_adopt(ntl_context *context, ntl_entity entity, ntl_entity parent,
                               uint32_t index)
{
    const char *name = prototype_of(context, parent)->children[index].name;
    const ntl_child_list *siblings = node_of(context, parent)->list;
    if (index >= UINT8_MAX || (siblings && (siblings->end >= NTL_DECLARED_CHILDREN ||
                                            (ntl_storage_of(context)->names.count &&
                                             ntl_names_find(context, (uint32_t)parent, name))))) {
        return link_named_child(context, entity, parent, name, false);
    }
    return link_child(context, entity, parent, index + 1);
}

ntl_status ntl_hierarchy_reattach(ntl_context *context, ntl_entity entity, ntl_entity parent,
                                  const char *name)
{
    const ntl_prototype *prototype = prototype_of(context, parent);
    for (uint32_t i = 0; name && i < prototype->child_count; i++) {
        if (strcmp(prototype->children[i].name, name) == 0 &&
            !ntl_context_child(context, parent, name)) {
            return ntl_hierarchy_adopt(context, entity, parent, i);
        }
    }
    return ntl_context_attach(context, entity, parent, name);
}

ntl_entity ntl_context_child(const ntl_context *context, ntl_entity entity, const char *name)
{
    const ntl_child_list *own = node_of(context, entity)->list;
    if (!name || !own) {
        return 0;
    }
    const ntl_child *declared = prototype_of(context, entity)->children;
    for (uint32_t i = own->first; i < own->end && i < NTL_DECLARED_CHILDREN; i++) {
        if (own->declared[i] && strcmp(declared[own->declared[i] - 1].name, name) == 0) {
            return own->children[i];
        }
    }
    uint32_t slot = ntl_names_find(context, (uint32_t)entity, name);
    return slot ? ntl_handle_of(context, slot) : 0;
}

const char *ntl_context_name(const ntl_context *context, ntl_entity entity)
{
    const ntl_node *child = node_of(context, entity);
    if (!child->parent) {
        return NULL;
    }
    if (ntl_held_slot(context, entity)->state & NTL_SLOT_NAMED) {
        return ntl_names_of(context, (uint32_t)entity);
    }
    const ntl_child_list *siblings = node_at(context, child->parent)->list;
    uint32_t declared =
        child->position < NTL_DECLARED_CHILDREN ? siblings->declared[child->position] : 0;
    return declared ? prototype_of(context, child->parent)->children[declared - 1].name : NULL;
}

ntl_entity ntl_context_parent(const ntl_context *context, ntl_entity entity)
{
    return ntl_body_slot(context, entity) ? ntl_held_parent(context, entity) : 0;
}

ntl_entity ntl_context_first_child(const ntl_context *context, ntl_entity entity)
{
    const ntl_child_list *own = node_of(context, entity)->list;
    return own ? own->children[own->first] : 0;
}

ntl_entity ntl_context_next_sibling(const ntl_context *context, ntl_entity entity)
{
    const ntl_node *child = node_of(context, entity);
    const ntl_child_list *siblings = child->parent ? node_at(context, child->parent)->list : NULL;
    for (uint32_t i = child->position + 1; siblings && i < siblings->end; i++) {
        if (siblings->children[i]) {
            return siblings->children[i];
        }
    }
    return 0;
}

void ntl_body_pack(ntl_context *context, ntl_child_list *list)
{
    pack(context, list, list);
}

void ntl_hierarchy_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    NTL_RELEASE_ARRAY(&storage->allocator, storage->head.nodes, storage->hierarchy.node_capacity);
    for (size_t i = 0; i < NTL_CHILD_LIST_SIZES; i++) {
        ntl_slab_release(&storage->hierarchy.lists[i], &storage->allocator);
    }
}
