/* A clone is made in two halves: building the tree, which can fail and be undone unseen, and
 * running its handlers, which may clone further. */
#include "dispatch/clones.h"

#include "dispatch/components.h"
#include "dispatch/delivery.h"
#include "dispatch/entities.h"
#include "dispatch/growing.h"
#include "storage/attributes.h"
#include "storage/sides.h"
#include "storage/slots.h"

typedef struct cloning {
    ntl_context *context;
    ntl_clones *clones;
    size_t root; /* its place in the list, whose rest is its tree */
} cloning;

/* A destroyed child is as good as gone, so it is not copied. */
static ntl_entity first_alive(const ntl_context *context, ntl_entity child)
{
    while (child && !ntl_held_alive(context, child)) {
        child = ntl_context_next_sibling(context, child);
    }
    return child;
}

static ntl_clone_places *make_places(const cloning *self, ntl_entity entity)
{
    return ntl_pages_make(&self->clones->places, &self->context->allocator, (uint32_t)entity,
                          sizeof(ntl_clone_places));
}

static ntl_status join_tree(const cloning *self, size_t place)
{
    const ntl_cloned *made = &self->clones->list[place];
    ntl_clone_places *of_original = make_places(self, made->original);
    ntl_clone_places *of_copy = make_places(self, made->copy);
    if (!of_original || !of_copy) {
        return ntl_refuse_plainly(self->context, NTL_NO_MEMORY);
    }
    of_original->as_original = place;
    of_copy->as_copy = place;
    return ntl_hierarchy_reattach(self->context, made->copy, self->clones->list[made->parent].copy,
                                  ntl_context_name(self->context, made->original));
}

/* Lists an entity with the original's components, which have their first values, and attributes.
 * The list must have room. */
static ntl_status add_copy(const cloning *self, ntl_entity original, size_t parent, ntl_entity copy)
{
    ntl_context *context = self->context;
    ntl_id prototype = ntl_context_prototype(context, original);
    ntl_status status = copy ? ntl_make_entity_as(context, prototype, copy)
                             : ntl_make_entity(context, prototype, &copy);
    if (status != NTL_OK) {
        return status;
    }
    size_t place = self->clones->count++;
    self->clones->list[place] = (ntl_cloned){original, copy, .parent = parent};
    const ntl_slot *slot = ntl_slot_of(context, original);
    if (!ntl_shape_of(context, slot)->is_own) {
        status = ntl_sides_assume_shape(context, copy, slot->state >> NTL_SHAPE_SHIFT);
    }
    const ntl_attribute *attribute;
    for (size_t i = 0;
         status == NTL_OK && (attribute = ntl_context_attribute_at(context, original, i)); i++) {
        status = ntl_attributes_set(context, copy, attribute);
    }
    return status == NTL_OK && place != self->root ? join_tree(self, place) : status;
}

static bool make_room(ntl_context *context, ntl_clones *clones)
{
    return NTL_RESERVE(&context->allocator, clones->list, clones->capacity, clones->count + 1);
}

/* It follows the links, and does not recurse: a chain of children may be of any length. */
static ntl_status add_descendants(const cloning *self)
{
    ntl_context *context = self->context;
    ntl_clones *clones = self->clones;
    for (size_t at = self->root;; at = clones->count - 1) {
        ntl_entity next =
            first_alive(context, ntl_context_first_child(context, clones->list[at].original));
        for (; !next && at != self->root; at = clones->list[at].parent) {
            next =
                first_alive(context, ntl_context_next_sibling(context, clones->list[at].original));
        }
        if (!next) {
            return NTL_OK;
        }
        ntl_status status = make_room(context, clones) ? add_copy(self, next, at, 0)
                                                       : ntl_refuse_plainly(context, NTL_NO_MEMORY);
        if (status != NTL_OK) {
            return status;
        }
    }
}

/* The copy of an entity of the tree; any other is itself. */
static ntl_entity counterpart(const cloning *self, ntl_entity entity)
{
    const ntl_clones *clones = self->clones;
    const ntl_clone_places *places = ntl_clone_places_of(clones, entity);
    size_t place =
        places && entity != clones->list[self->root].original ? places->as_original : self->root;
    return place >= self->root && place < clones->count && clones->list[place].original == entity
               ? clones->list[place].copy
               : entity;
}

static bool may_need_change(const ntl_type *type)
{
    while (ntl_is_sequence(type)) {
        type = type->element;
    }
    return type->kind == NTL_KIND_ENTITY || type->kind == NTL_KIND_MESSAGE ||
           ntl_is_aggregate(type);
}

/* Makes references lead to the copies, and gives transient fields the values of `fresh`. That is
 * NULL within a list, a map or a message, where a struct's own defaults count. */
static void rewrite(const cloning *self, const ntl_type *type, unsigned char *value,
                    const unsigned char *fresh)
{
    if (type->kind == NTL_KIND_ENTITY) {
        *(ntl_entity *)value = counterpart(self, *(ntl_entity *)value);
        return;
    }
    if (!may_need_change(type)) {
        return;
    }
    if (type->kind == NTL_KIND_STRUCT) {
        fresh = fresh ? fresh : type->defaults;
    } else if (type->kind != NTL_KIND_ARRAY) {
        fresh = NULL;
    }
    for (ntl_inner inner = ntl_inner_of(self->context->schema, type, value);
         ntl_next_inner(&inner);) {
        const unsigned char *inner_fresh = fresh ? fresh + (inner.value - value) : NULL;
        if (inner_fresh && inner.field && inner.field->transient) {
            ntl_copy_value(inner.type, inner.value, inner_fresh);
        } else {
            rewrite(self, inner.type, inner.value, inner_fresh);
        }
    }
}

/* What a load would give the component's transient fields, if the parent's prototype has a say. */
static const void *find_override(const cloning *self, const ntl_cloned *made, ntl_id component)
{
    const ntl_context *context = self->context;
    const char *name = ntl_context_name(context, made->copy);
    ntl_id parent = ntl_context_prototype(context, self->clones->list[made->parent].copy);
    const ntl_prototype *prototype = &context->schema->prototypes[parent - NTL_FIRST_PROTOTYPE];
    for (uint32_t i = 0; name && i < prototype->child_count; i++) {
        const ntl_child *child = &prototype->children[i];
        for (uint32_t j = 0; j < child->initializer_count; j++) {
            if (child->initializers[j].component == component && strcmp(child->name, name) == 0 &&
                child->prototype == ntl_context_prototype(context, made->copy)) {
                return child->initializers[j].value;
            }
        }
    }
    return NULL;
}

static const void *fresh_value(const cloning *self, const ntl_cloned *made, ntl_member member)
{
    const ntl_context *context = self->context;
    const void *override = find_override(self, made, member.component);
    return override || member.place == NTL_PLACE_SIDE
               ? override
               : ntl_prototype_value(context->schema, ntl_context_prototype(context, made->copy),
                                     member.component);
}

static ntl_status copy_component(const cloning *self, const ntl_cloned *made, ntl_member member)
{
    ntl_context *context = self->context;
    const ntl_type *type = ntl_component_of(context, member.component)->type;
    const void *from = ntl_held_get(context, made->original, member.component, type->size);
    unsigned char *to = ntl_held_get(context, made->copy, member.component, type->size);
    if (!type->grows) {
        rewrite(self, type, memcpy(to, from, type->size), fresh_value(self, made, member));
        return NTL_OK;
    }
    /* The keys of an owned map cannot be changed in place. */
    ntl_scratch *room = &self->clones->flattened;
    if (!ntl_scratch_reserve(room, &context->allocator,
                             type->size + ntl_outside_bytes(context->schema, type, from))) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    memcpy(room->bytes, from, type->size);
    ntl_flatten(context->schema, type, room->bytes, room->bytes + type->size);
    rewrite(self, type, room->bytes, fresh_value(self, made, member));
    return ntl_body_store(context, type->name, type, to, room->bytes)
               ? NTL_OK
               : ntl_growing_failure(context);
}

static ntl_status copy_values(const cloning *self)
{
    ntl_status status = NTL_OK;
    for (size_t i = self->root; status == NTL_OK && i < self->clones->count; i++) {
        const ntl_cloned *made = &self->clones->list[i];
        const ntl_shape *shape =
            ntl_shape_of(self->context, ntl_slot_of(self->context, made->copy));
        for (uint32_t j = 0; status == NTL_OK && j < shape->member_count; j++) {
            status = copy_component(self, made, shape->members[j]);
        }
    }
    return status;
}

/* A handler's own clone may move the list. An entity that an earlier handler destroyed has its turn
 * too, because Destroyed will run. */
static void run_spawn_handlers(const cloning *self)
{
    ntl_context *context = self->context;
    ntl_clones *clones = self->clones;
    size_t end = clones->count;
    uint64_t since = context->head.changes;
    for (size_t i = self->root; i < end; i++) {
        clones->list[i].waits_since = since;
    }
    for (size_t i = self->root; i < end; i++) {
        clones->list[i].waits_since = 0;
        ntl_components_install_since(context, clones->list[i].copy, since);
        size_t next_parent = i + 1 < end ? clones->list[i + 1].parent : self->root;
        for (size_t done = i; done != next_parent; done = clones->list[done].parent) {
            ntl_announce(context, clones->list[done].copy, NTL_ROUTE_SPAWNED, 0);
        }
    }
    ntl_announce(context, clones->list[self->root].copy, NTL_ROUTE_SPAWNED, 0);
}

static ntl_status prepare(ntl_context *context, ntl_entity original)
{
    if (!ntl_body_slot(context, original)) {
        return ntl_refuse(context, NTL_GONE, "cannot clone an entity that is gone");
    }
    if (!context->dispatch.clones) {
        context->dispatch.clones = ntl_allocate_zeroed(&context->allocator, sizeof(ntl_clones));
    }
    return context->dispatch.clones && make_room(context, context->dispatch.clones)
               ? NTL_OK
               : ntl_refuse_plainly(context, NTL_NO_MEMORY);
}

/* Follows `prepare`. `entity` is the host's handle, or else zero until it has one. */
static ntl_status clone_tree(ntl_context *context, ntl_entity *entity, ntl_entity original,
                             const ntl_initializer *initializers, size_t count)
{
    ntl_clones *clones = context->dispatch.clones;
    const cloning self = {context, clones, clones->count};
    ntl_status status = add_copy(&self, original, self.root, *entity);
    status = status == NTL_OK ? add_descendants(&self) : status;
    status = status == NTL_OK ? copy_values(&self) : status;
    if (status == NTL_OK) {
        *entity = clones->list[self.root].copy;
        status = ntl_components_apply(context, *entity, initializers, count);
    }
    if (status != NTL_OK) {
        while (clones->count > self.root) {
            ntl_unmake_entity(context, clones->list[--clones->count].copy);
        }
        return status;
    }
    run_spawn_handlers(&self);
    clones->count = self.root;
    return context->dispatch.runaway ? ntl_still_running_away(context) : NTL_OK;
}

ntl_entity ntl_body_clone(ntl_context *context, ntl_entity original,
                          const ntl_initializer *initializers, size_t count)
{
    ntl_entity entity = 0;
    return prepare(context, original) == NTL_OK &&
                   clone_tree(context, &entity, original, initializers, count) == NTL_OK
               ? entity
               : 0;
}

ntl_entity ntl_context_clone(ntl_context *context, ntl_entity original,
                             const ntl_initializer *initializers, size_t count)
{
    return ntl_check_initializers(context->schema, initializers, count, context->error)
               ? ntl_body_clone(context, original, initializers, count)
               : 0;
}

ntl_status ntl_clone_as(ntl_context *context, ntl_entity entity, ntl_entity original,
                        const ntl_initializer *initializers, size_t count)
{
    if (!ntl_slots_reach(context, entity)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_status status = prepare(context, original);
    if (status != NTL_OK) {
        ntl_slots_give(context, entity);
        return status;
    }
    return clone_tree(context, &entity, original, initializers, count);
}

void ntl_clones_release(ntl_context *context)
{
    ntl_clones *clones = context->dispatch.clones;
    if (clones) {
        NTL_RELEASE_ARRAY(&context->allocator, clones->list, clones->capacity);
        ntl_pages_release(&clones->places, &context->allocator, sizeof(ntl_clone_places));
        ntl_scratch_release(&clones->flattened, &context->allocator);
        ntl_release(&context->allocator, clones, sizeof *clones);
        context->dispatch.clones = NULL;
    }
}
