#include "dispatch/keeping.h"

#include "dispatch/neighbors.h"
#include "storage/owned.h"
#include "storage/sides.h"

enum {
    FIRST_NUMBERS = 16,
    /* Until it is finished, a reference's class tells how far to search for it. */
    UNPLACED = NTL_OBJECT_LOST + 1,
    UNPLACED_AND_FREE
};

static ntl_keeping *keeping_of(const ntl_context *context)
{
    return &context->storage.runs->keeping;
}

static ntl_kept fail(ntl_context *context, ntl_status status)
{
    keeping_of(context)->failure = status;
    return (ntl_kept){0};
}

ntl_kept ntl_keep_nothing(ntl_context *context, const char *what)
{
    return fail(context, ntl_refuse(context, NTL_INVALID,
                                    "cannot wait: a local that is used afterwards holds %s", what));
}

void *ntl_keep_room(ntl_context *context, size_t size, uint32_t *offset)
{
    ntl_keeping *keeping = keeping_of(context);
    ntl_kept_state *state = &keeping->state;
    size = ntl_round_up(size, sizeof(uint64_t));
    if (keeping->failure) {
        return NULL;
    }
    if (size > INT32_MAX - state->data_size ||
        !NTL_RESERVE(&context->allocator, state->data, keeping->data_capacity,
                     state->data_size + size + 1)) {
        fail(context, ntl_refuse_plainly(context, NTL_NO_MEMORY));
        return NULL;
    }
    *offset = (uint32_t)state->data_size;
    state->data_size += size;
    return memset(state->data + *offset, 0, size);
}

ntl_kept ntl_keep_bytes(ntl_context *context, uint32_t kind, const void *bytes, size_t size)
{
    uint32_t offset = 0;
    void *room = size ? ntl_keep_room(context, size, &offset) : NULL;
    if (room) {
        memcpy(room, bytes, size);
    }
    return (ntl_kept){kind, room ? (uint32_t)size : 0, {offset}};
}

static uint32_t *number_of(const ntl_keeping *keeping, const void *source, const ntl_type *type)
{
    size_t mask = keeping->number_count - 1;
    size_t at = ntl_hash_bits((uintptr_t)source) & mask;
    for (; keeping->numbers[at]; at = (at + 1) & mask) {
        const ntl_kept_object *object = &keeping->state.objects[keeping->numbers[at] - 1];
        if (object->source == source &&
            (type && object->type ? ntl_same_type(type, object->type) : type == object->type)) {
            break;
        }
    }
    return &keeping->numbers[at];
}

static bool make_room_for_object(ntl_context *context)
{
    ntl_keeping *keeping = keeping_of(context);
    ntl_kept_state *state = &keeping->state;
    if (2 * state->object_count >= keeping->number_count) {
        size_t count = keeping->number_count ? 2 * keeping->number_count : FIRST_NUMBERS;
        if (!NTL_RESERVE(&context->allocator, keeping->numbers, keeping->number_capacity, count)) {
            return false;
        }
        memset(keeping->numbers, 0, count * sizeof *keeping->numbers);
        keeping->number_count = count;
        for (uint32_t i = 0; i < state->object_count; i++) {
            *number_of(keeping, state->objects[i].source, state->objects[i].type) = i + 1;
        }
    }
    return NTL_RESERVE(&context->allocator, state->objects, keeping->object_capacity,
                       state->object_count + 1);
}

static ntl_kept keep_object(ntl_context *context, uint32_t kind, ntl_kept_object object)
{
    ntl_keeping *keeping = keeping_of(context);
    if (!make_room_for_object(context)) {
        return fail(context, ntl_refuse_plainly(context, NTL_NO_MEMORY));
    }
    uint32_t *number = number_of(keeping, object.source, object.type);
    if (!*number) {
        keeping->state.objects[keeping->state.object_count++] = object;
        *number = (uint32_t)keeping->state.object_count;
    }
    return (ntl_kept){kind, 0, {*number - 1}};
}

ntl_kept ntl_keep_table(ntl_context *context, const void *table, const void *note)
{
    return keep_object(context, NTL_TABLE,
                       (ntl_kept_object){NTL_OBJECT_TABLE, .source = table, .made_as = note});
}

ntl_kept ntl_keep_reference(ntl_context *context, const ntl_kept_reference *reference)
{
    uint8_t origin = reference->is_read_only ? NTL_KEPT_READ_ONLY : NTL_KEPT_WRITABLE;
    bool is_free = reference->is_free || reference->is_initializer;
    return keep_object(context, NTL_REFERENCE,
                       (ntl_kept_object){is_free ? UNPLACED_AND_FREE : UNPLACED,
                                         reference->is_initializer ? NTL_KEPT_INITIALIZER : origin,
                                         reference->id, .type = reference->type,
                                         .holder = reference->entity,
                                         .source = reference->address});
}

/* A search for one reference. */
typedef struct search {
    ntl_context *context;
    ntl_kept_object *object;
    uint32_t depth;
    ntl_kept path[2 * NTL_MAX_MESSAGE_DEPTH + 64];
} search;

static bool is_within(const void *address, const void *start, size_t size)
{
    return (uintptr_t)address - (uintptr_t)start < size;
}

static ntl_kept keep_key(ntl_context *context, const ntl_type *type, const void *key)
{
    ntl_map_key found = ntl_key_at(type, key);
    return found.text ? ntl_keep_bytes(context, NTL_STRING, found.text, found.bits)
                      : (ntl_kept){type->kind == NTL_KIND_ENTITY      ? NTL_ENTITY
                                   : type->kind == NTL_KIND_PROTOTYPE ? NTL_PROTOTYPE
                                                                      : NTL_INTEGER,
                                   0,
                                   {(int64_t)found.bits}};
}

static bool may_hold(const ntl_type *whole, const ntl_type *part);

static bool may_hold_within(const ntl_type *whole, const ntl_type *part)
{
    if (whole->kind == NTL_KIND_MESSAGE) {
        return true;
    }
    for (uint32_t i = 0; whole->kind == NTL_KIND_STRUCT && i < whole->count; i++) {
        if (may_hold(whole->fields[i].type, part)) {
            return true;
        }
    }
    return whole->element && may_hold(whole->element, part);
}

static bool may_hold(const ntl_type *whole, const ntl_type *part)
{
    return ntl_same_type(whole, part) || may_hold_within(whole, part);
}

static bool add_step(search *self, ntl_kept step)
{
    if (self->depth == sizeof self->path / sizeof *self->path) {
        return false;
    }
    self->path[self->depth++] = step;
    return true;
}

static bool find_in(search *self, const ntl_type *type, const void *value);

/* Among items that do not grow, the address tells the position. */
static bool find_in_flat_items(search *self, const ntl_type *type, const void *value)
{
    size_t size = type->element->size;
    uint32_t count = ntl_item_count(type, value);
    const unsigned char *first = count ? ntl_item_of(type, value, 0) : NULL;
    if (!first || !is_within(self->object->source, first, count * size)) {
        return false;
    }
    size_t position = ((uintptr_t)self->object->source - (uintptr_t)first) / size;
    return find_in(self, type->element, first + position * size) &&
           add_step(self, (ntl_kept){NTL_KEPT_ITEM, (uint32_t)position, {0}});
}

/* Leaves the steps from the last to the first. */
static bool find_in(search *self, const ntl_type *type, const void *value)
{
    const ntl_kept_object *object = self->object;
    if (value == object->source && ntl_same_type(type, object->type)) {
        return true;
    }
    if (type->grows ? !may_hold(type, object->type)
                    : !is_within(object->source, value, type->size)) {
        return false;
    }
    if (ntl_is_sequence(type) && !type->element->grows) {
        return find_in_flat_items(self, type, value);
    }
    uint32_t position = 0;
    for (ntl_inner inner = ntl_inner_of(self->context->schema, type, value); ntl_next_inner(&inner);
         position++) {
        const ntl_field *entry = type->kind == NTL_KIND_MAP ? ntl_value_field(type) : NULL;
        if (!find_in(self, entry ? entry->type : inner.type,
                     inner.value + (entry ? entry->offset : 0))) {
            continue;
        }
        ntl_kept step = entry         ? keep_key(self->context, ntl_key_type(type), inner.value)
                        : inner.field ? (ntl_kept){NTL_KEPT_FIELD, 0, {.pointer = inner.field}}
                        : type->kind == NTL_KIND_MESSAGE
                            ? (ntl_kept){NTL_DECLARATION, 0, {((const ntl_message *)value)->id}}
                            : (ntl_kept){NTL_KEPT_ITEM, position, {0}};
        return add_step(self, step);
    }
    return false;
}

static bool place_in(search *self, const ntl_type *type, const void *value, ntl_kept_class class,
                     uint64_t holder)
{
    ntl_kept_object *object = self->object;
    self->depth = 0;
    if (!find_in(self, type, value)) {
        return false;
    }
    ntl_kept *steps = ntl_keep_room(self->context, self->depth * sizeof *steps, &object->offset);
    for (uint32_t i = 0; steps && i < self->depth; i++) {
        steps[i] = self->path[self->depth - 1 - i];
    }
    object->class = (uint8_t) class;
    object->holder = holder;
    object->count = self->depth;
    object->id = 0;
    if (self->depth && object->origin == NTL_KEPT_WRITABLE) {
        object->origin = NTL_KEPT_PART;
    }
    return true;
}

static bool place_in_component(search *self, ntl_entity entity, ntl_id component)
{
    const ntl_type *type = ntl_component_of(self->context, component)->type;
    const void *value = ntl_held_get(self->context, entity, component, type->size);
    if (!value || !place_in(self, type, value, NTL_OBJECT_IN_COMPONENT, entity)) {
        return false;
    }
    self->object->id = component;
    return true;
}

static bool place_in_entity(search *self, ntl_entity entity)
{
    const ntl_shape *shape = ntl_shape_of(self->context, ntl_held_slot(self->context, entity));
    for (uint32_t i = 0; i < shape->member_count; i++) {
        if (place_in_component(self, entity, shape->members[i].component)) {
            return true;
        }
    }
    return false;
}

/* The entity in whose row the address lies, or zero. */
static ntl_entity find_row(const ntl_context *context, const unsigned char *address)
{
    for (uint32_t i = 0; i < context->schema->prototype_count; i++) {
        const ntl_pool *pool = &context->storage.pools[i];
        for (uint32_t row = 0; row < pool->count; row += ntl_pool_span(pool, row, pool->count)) {
            const unsigned char *chunk =
                context->storage.head.chunks[pool->chunks[row >> pool->row_bits]];
            for (uint32_t j = 0;
                 is_within(address, chunk, pool->chunk_bytes) && j < pool->column_count; j++) {
                const ntl_column *column = &pool->columns[j];
                if (is_within(address, chunk + column->place,
                              (size_t)column->size << pool->row_bits)) {
                    size_t later = (size_t)(address - chunk - column->place) / column->size;
                    return ntl_entity_at(context, pool, row + (uint32_t)later);
                }
            }
        }
    }
    return 0;
}

/* The entity in whose added component the address lies, or zero. */
static ntl_entity find_side(const ntl_context *context, const unsigned char *address)
{
    for (uint32_t i = 0; i < context->schema->component_count; i++) {
        const ntl_side_pool *pool = &context->storage.side_pools[i];
        size_t bytes;
        const unsigned char *first = ntl_slab_block_around(&pool->records, address, &bytes);
        if (first) {
            size_t stride = ntl_round_up(ntl_side_bytes(pool), sizeof(uint64_t));
            const void *side = address - (size_t)(address - first) % stride;
            return ntl_handle_of(context, ((const ntl_side *)side)->slot);
        }
    }
    return 0;
}

static bool place_in_neighbor(void *self, ntl_entity entity)
{
    return place_in_entity(self, entity);
}

/* Compiled code keeps only addresses. One in a component tells its entity, and most others lie in a
 * temporary or in an entity that the handler had at hand. The rest take a look at each entity, for
 * the components that could have it. */
static bool place_anywhere(search *self)
{
    ntl_context *context = self->context;
    ntl_keeping *keeping = keeping_of(context);
    ntl_entity entity = find_row(context, self->object->source);
    entity = entity ? entity : find_side(context, self->object->source);
    if (entity) {
        return ntl_body_slot(context, entity) && place_in_entity(self, entity);
    }
    if (keeping->is_in_temporary && keeping->is_in_temporary(context, self->object->source)) {
        return false;
    }
    if (ntl_any_neighbor(context, place_in_neighbor, self)) {
        return true;
    }
    keeping->world_searches++;
    /* A table's references tend to go from one entity to the next. */
    size_t first = (uint32_t)keeping->latest_found;
    size_t count = context->storage.head.slot_count - 1;
    for (uint32_t i = 0; i < context->schema->component_count; i++) {
        const ntl_type *type = context->schema->components[i].type;
        bool may_have = type->grows && may_hold(type, self->object->type);
        for (size_t later = 0; may_have && later < count; later++) {
            uint32_t slot = (uint32_t)(1 + (first + later) % count);
            entity = ntl_body_entity(context, ntl_handle_of(context, slot));
            if (entity && place_in_component(self, entity, NTL_FIRST_COMPONENT + i)) {
                keeping->latest_found = entity;
                return true;
            }
        }
    }
    return false;
}

static bool place_in_world(search *self)
{
    ntl_context *context = self->context;
    const ntl_delivery *delivery = context->head.delivery;
    ntl_entity known = self->object->holder;
    self->depth = 0;
    if (!known && find_in(self, ntl_message_of(context, delivery->step->handler->message),
                          delivery->message)) {
        return false;
    }
    return place_in_entity(self, known ? known : delivery->entity) ||
           place_in(self, context->schema->globals, context->head.globals, NTL_OBJECT_IN_GLOBALS,
                    0) ||
           (!known && place_anywhere(self));
}

static bool is_unplaced(const ntl_kept_object *object)
{
    return object->class >= UNPLACED;
}

/* Whether it is the outermost of the kept records that hold `self`'s. */
static bool place_in_record(search *self, const ntl_kept_state *state, const uint32_t *records,
                            size_t count)
{
    const ntl_kept_object *outermost = self->object;
    for (size_t i = 0; i < count; i++) {
        const ntl_kept_object *other = &state->objects[records[i]];
        search inner;
        inner.context = self->context;
        inner.object = (ntl_kept_object *)outermost;
        inner.depth = 0;
        if (other != outermost && find_in(&inner, other->type, other->source)) {
            outermost = other;
        }
    }
    return outermost != self->object &&
           place_in(self, outermost->type, outermost->source, NTL_OBJECT_IN_RECORD,
                    (uint64_t)(outermost - state->objects));
}

static bool has_parts(const ntl_type *type)
{
    bool any = type->grows || (type->element && ntl_is_aggregate(type->element));
    for (uint32_t i = 0; type->kind == NTL_KIND_STRUCT && i < type->count; i++) {
        any |= ntl_is_aggregate(type->fields[i].type);
    }
    return any;
}

/* A kept part of a kept record stays a part of it. The table of numbers has done its job, and
 * lists the records that have any. */
static void place_in_records(search *self)
{
    ntl_keeping *keeping = keeping_of(self->context);
    const ntl_kept_state *state = &keeping->state;
    size_t count = 0;
    for (uint32_t i = 0; i < state->object_count; i++) {
        if (is_unplaced(&state->objects[i]) && has_parts(state->objects[i].type)) {
            keeping->numbers[count++] = i;
        }
    }
    /* A table's records are mostly of one type, which none of them can hold. */
    const ntl_type *asked = NULL;
    bool may_be_part = false;
    for (size_t i = 0; count && i < state->object_count; i++) {
        self->object = &state->objects[i];
        if (!is_unplaced(self->object)) {
            continue;
        }
        if (self->object->type != asked) {
            asked = self->object->type;
            may_be_part = false;
            for (size_t j = 0; !may_be_part && j < count; j++) {
                may_be_part = may_hold_within(state->objects[keeping->numbers[j]].type, asked);
            }
        }
        if (may_be_part) {
            place_in_record(self, state, keeping->numbers, count);
        }
    }
}

static void copy_record(ntl_context *context, ntl_kept_object *object)
{
    const ntl_type *type = object->type;
    size_t size = type->size + (object->origin == NTL_KEPT_INITIALIZER ? type->count : 0);
    void *copy = ntl_keep_room(context, size, &object->offset);
    if (!copy) {
        return;
    }
    memcpy(copy, object->source, size);
    object->class = NTL_OBJECT_RECORD;
    object->holder = 0;
    ntl_status status = type->grows ? ntl_own(context, type->name, type, copy) : NTL_OK;
    if (status != NTL_OK) {
        fail(context, status);
    }
}

bool ntl_keeping_finish(ntl_context *context)
{
    ntl_keeping *keeping = keeping_of(context);
    const ntl_kept_state *state = &keeping->state;
    search self;
    self.context = context;
    for (size_t i = 0; !keeping->failure && i < state->object_count; i++) {
        self.object = &state->objects[i];
        if (self.object->class == UNPLACED) {
            place_in_world(&self);
        }
    }
    if (!keeping->failure && state->object_count > 1) {
        place_in_records(&self);
    }
    for (size_t i = 0; i < state->object_count; i++) {
        if (is_unplaced(&state->objects[i])) {
            copy_record(context, &state->objects[i]);
        }
        state->objects[i].source = state->objects[i].made_as = NULL;
    }
    if (keeping->failure) {
        ntl_kept_release(context, state);
    }
    return !keeping->failure;
}

static void *follow_key(const ntl_kept_state *state, ntl_kept step, const ntl_type **type,
                        void *map)
{
    ntl_map_key key = {.bits = (uint64_t)step.as.integer};
    if (step.kind == NTL_STRING) {
        key = (ntl_map_key){.bits = step.count, .text = ntl_bytes_of(state, step)};
    }
    unsigned char *entry = ntl_map_entry(*type, map, key);
    const ntl_field *field = ntl_value_field(*type);
    *type = field->type;
    return entry ? entry + field->offset : NULL;
}

void *ntl_follow_step(const ntl_context *context, const ntl_kept_state *state, ntl_kept step,
                      const ntl_type **type, void *value)
{
    const ntl_type *outer = *type;
    switch (step.kind) {
    case NTL_KEPT_FIELD:
        *type = ((const ntl_field *)step.as.pointer)->type;
        return (unsigned char *)value + ((const ntl_field *)step.as.pointer)->offset;
    case NTL_KEPT_ITEM:
        *type = outer->element;
        return step.count < ntl_item_count(outer, value) ? ntl_item_of(outer, value, step.count)
                                                         : NULL;
    case NTL_DECLARATION:
        *type = ntl_message_of(context, (ntl_id)step.as.integer);
        return ((const ntl_message *)value)->id == step.as.integer
                   ? (void *)((const ntl_message *)value)->value
                   : NULL;
    default:
        return follow_key(state, step, type, value);
    }
}

void *ntl_follow_path(const ntl_context *context, const ntl_kept_state *state,
                      const ntl_kept_object *object, const ntl_type *type, void *root)
{
    for (uint32_t i = 0; root && i < object->count; i++) {
        root = ntl_follow_step(context, state, ntl_values_of(state, object)[i], &type, root);
    }
    return root;
}
