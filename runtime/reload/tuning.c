/* The old starting value goes through the catalog as the live ones did, so that the two can be
 * compared whatever has become of the field's name, type or place. */
#include "reload/tuning.h"

#include "dispatch/growing.h"
#include "value/visit.h"

/* One value that the edit has changed, at any depth of structs. */
typedef struct edit {
    struct edit *next;
    ntl_id component; /* zero for the globals */
    uint32_t offset;
    const ntl_type *type;
    const unsigned char *before;
    const unsigned char *after;
} edit;

/* Where an entity's starting values come from, in one of the two schemas. */
typedef struct origin {
    const ntl_context *context;
    const ntl_prototype *prototype; /* NULL for a component that was added to the entity */
    const ntl_child *child;         /* its declaration in its parent's prototype, if any */
} origin;

/* The edits for one of the old components, in a pool's entities that have the same origins. */
typedef struct plan {
    struct plan *next;
    origin old;
    origin now;
    edit *edits;
} plan;

typedef struct tuner {
    ntl_catalog *catalog;
    const ntl_context *old;
    ntl_writer encoded;
    plan **plans; /* by old component, for the pool at hand */
    bool has_failed;
} tuner;

static void *allocate(tuner *self, size_t size)
{
    void *block = ntl_catalog_allocate(self->catalog, 1, size);
    self->has_failed |= !block;
    return block;
}

static const void *part_of(const ntl_prototype *prototype, ntl_id component)
{
    for (uint32_t i = 0; prototype && i < prototype->part_count; i++) {
        if (prototype->parts[i].component == component) {
            return prototype->parts[i].value;
        }
    }
    return NULL;
}

static bool overrides(const ntl_child *child, ntl_id component)
{
    bool any = false;
    for (uint32_t i = 0; child && i < child->initializer_count; i++) {
        any |= child->initializers[i].component == component;
    }
    return any;
}

static const ntl_type *type_in(const ntl_context *context, ntl_id component)
{
    return component ? ntl_type_of(context->schema, component) : context->schema->globals;
}

/* NULL if memory runs out. */
static const unsigned char *starting_value(tuner *self, const origin *from, ntl_id component)
{
    const ntl_type *type = type_in(from->context, component);
    const void *part = part_of(from->prototype, component);
    if (!from->child || !overrides(from->child, component)) {
        return part ? part : type->defaults;
    }
    unsigned char *value = allocate(self, type->size);
    if (value) {
        ntl_copy_value(type, value, part ? part : type->defaults);
    }
    for (uint32_t i = 0; value && i < from->child->initializer_count; i++) {
        const ntl_initializer *given = &from->child->initializers[i];
        if (given->component == component && given->size) {
            memcpy(value + given->offset, given->value, given->size);
        }
    }
    return value;
}

static void add_differences(tuner *self, edit whole, edit **edits)
{
    const ntl_type *type = whole.type;
    if (ntl_same_value(self->catalog->context->schema, type, whole.before, whole.after)) {
        return;
    }
    if (type->kind != NTL_KIND_STRUCT) {
        edit *own = allocate(self, sizeof *own);
        if (own) {
            *own = whole;
            own->next = *edits;
            *edits = own;
        }
        return;
    }
    for (const ntl_field *field = type->fields; field < type->fields + type->count; field++) {
        add_differences(self,
                        (edit){NULL, whole.component, whole.offset + field->offset, field->type,
                               whole.before + field->offset, whole.after + field->offset},
                        edits);
    }
}

/* `was` is the field's old starting value, and `after` its new component's. */
static void compare_field(tuner *self, const ntl_type *old_type, const void *was,
                          ntl_stored *stored, edit now, edit **edits)
{
    unsigned char *before = allocate(self, now.type->size);
    self->encoded.buffer.size = 0;
    ntl_encode(&(ntl_encoder){self->old, &self->encoded, NTL_FOR_RELOAD}, old_type, was, 1);
    self->has_failed |= self->encoded.failed;
    /* Decoded text points into these. */
    size_t size = self->encoded.buffer.size;
    void *bytes = allocate(self, size);
    if (!self->has_failed) {
        ntl_copy(bytes, self->encoded.buffer.data, size);
        ntl_reader reader = ntl_reader_of(bytes, size);
        ntl_copy_value(now.type, before, now.after);
        ntl_decode(self->catalog, &reader, stored, before, 1);
        self->has_failed |= reader.failed;
        now.before = before;
        add_differences(self, now, edits);
    }
}

/* What its prototype or its parent's no longer declares, an entity keeps as it is. */
static bool is_left_behind(const plan *own, ntl_id old_component, ntl_id component)
{
    bool was_overridden = overrides(own->old.child, old_component);
    if (was_overridden && !own->now.child) {
        return true;
    }
    return (own->old.prototype || was_overridden) && !part_of(own->now.prototype, component) &&
           !overrides(own->now.child, component);
}

static void find_edits(tuner *self, plan *own, ntl_id old_component, ntl_stored *stored)
{
    const ntl_type *old_type = type_in(self->old, old_component);
    const unsigned char *was = starting_value(self, &own->old, old_component);
    for (uint32_t i = 0; i < old_type->count && !self->has_failed; i++) {
        ntl_move *move = stored->parts[i].move;
        ntl_stored *value = move ? &move->value : &stored->parts[i];
        ntl_id component = move ? move->component : stored->target;
        if (!ntl_is_kept(value) || is_left_behind(own, old_component, component)) {
            continue;
        }
        const ntl_field *field =
            ntl_subvalue_at(type_in(own->now.context, component), value->target).field;
        const unsigned char *after =
            field->stored ? NULL : starting_value(self, &own->now, component);
        if (after) {
            compare_field(
                self, old_type->fields[i].type, was + old_type->fields[i].offset, value,
                (edit){NULL, component, field->offset, field->type, NULL, after + field->offset},
                &own->edits);
        }
    }
}

static void apply(tuner *self, ntl_entity entity, const edit *edits)
{
    ntl_context *context = self->catalog->context;
    for (const edit *own = edits; own; own = own->next) {
        /* No index has been built yet, so none needs to hear of the store. */
        unsigned char *owner = own->component
                                   ? (void *)ntl_context_peek(context, entity, own->component)
                                   : context->head.globals;
        if (!owner ||
            !ntl_same_value(context->schema, own->type, owner + own->offset, own->before)) {
            continue;
        }
        if (!own->type->grows) {
            ntl_copy_value(own->type, owner + own->offset, own->after);
        } else if (!ntl_body_store(context, "a field", own->type, owner + own->offset,
                                   own->after)) {
            self->catalog->refusal = ntl_growing_failure(context);
            self->has_failed = true;
        }
    }
}

static const ntl_prototype *prototype_of(const ntl_context *context, ntl_entity entity)
{
    return &context->schema
                ->prototypes[ntl_shape_of(context, ntl_held_slot(context, entity))->pool];
}

static origin origin_of(const ntl_context *context, ntl_entity entity)
{
    origin found = {context, prototype_of(context, entity), NULL};
    const char *name = ntl_context_name(context, entity);
    if (!name) {
        return found;
    }
    const ntl_prototype *parent = prototype_of(context, ntl_held_parent(context, entity));
    for (uint32_t i = 0; i < parent->child_count && !found.child; i++) {
        const ntl_child *child = &parent->children[i];
        if (child->prototype == ntl_context_prototype(context, entity) &&
            strcmp(child->name, name) == 0) {
            found.child = child;
        }
    }
    return found;
}

static const edit *edits_for(tuner *self, ntl_id component, origin old, origin now)
{
    plan **plans = &self->plans[component - NTL_FIRST_COMPONENT];
    for (const plan *own = *plans; own; own = own->next) {
        if (own->old.prototype == old.prototype && own->old.child == old.child &&
            own->now.child == now.child) {
            return own->edits;
        }
    }
    plan *own = allocate(self, sizeof *own);
    if (!own) {
        return NULL;
    }
    *own = (plan){*plans, old, now, NULL};
    *plans = own;
    find_edits(self, own, component,
               &self->catalog->components.items[ntl_rank_of(self->old->schema, component)]);
    return own->edits;
}

static void tune_entity(tuner *self, ntl_entity entity)
{
    ntl_context *context = self->catalog->context;
    origin old_origin = origin_of(self->old, entity);
    origin now_origin = origin_of(context, entity);
    const ntl_shape *shape = ntl_shape_of(self->old, ntl_held_slot(self->old, entity));
    for (uint32_t i = 0; i < shape->member_count; i++) {
        ntl_id component = shape->members[i].component;
        origin old = old_origin;
        origin now = now_origin;
        /* An added one goes by its defaults, unless the prototype gains it in this edit. */
        if (shape->members[i].place == NTL_PLACE_SIDE) {
            now.prototype = part_of(old.prototype, component) ? NULL : now.prototype;
            old.prototype = NULL;
        }
        apply(self, entity, edits_for(self, component, old, now));
    }
}

ntl_status ntl_follow_tuning(ntl_restoration *copy)
{
    const ntl_context *old = copy->old;
    tuner self = {&copy->catalog, old, ntl_writer_with(&old->allocator), NULL, false};
    plan globals = {.old.context = old, .now.context = copy->context};
    find_edits(&self, &globals, 0, &copy->catalog.globals);
    apply(&self, 0, globals.edits);

    size_t plans_bytes = old->schema->component_count * sizeof(plan *);
    self.plans = allocate(&self, plans_bytes);
    for (uint32_t number = 0; number < old->schema->prototype_count && !self.has_failed; number++) {
        const ntl_pool *pool = &old->storage.pools[number];
        if (pool->count) {
            memset((void *)self.plans, 0, plans_bytes);
        }
        for (uint32_t row = 0; row < pool->count && !self.has_failed; row++) {
            ntl_entity entity = ntl_entity_at(old, pool, row);
            if (ntl_body_alive(copy->context, entity)) {
                tune_entity(&self, entity);
            }
        }
    }
    ntl_buffer_free(&self.encoded.buffer);
    if (copy->catalog.refusal) {
        return ntl_refuse_decoding(&copy->catalog);
    }
    return self.has_failed ? ntl_refuse_plainly(copy->context, NTL_NO_MEMORY) : NTL_OK;
}
