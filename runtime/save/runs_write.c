/* Writing the waiting runs, for a save or to be hashed. */
#include "save/runs.h"

#include <stdlib.h>

typedef struct run_writer {
    const ntl_schema *schema;
    ntl_encoder encoder;
    ntl_writer *writer;
    ntl_kept_state state;
    /* The types of all references, in the order of their first uses. */
    const ntl_type **types;
    size_t type_count;
    size_t type_capacity;
} run_writer;

/* Compiled code has copies of its own, so they are told apart by their names. */
static size_t index_of_type(const run_writer *self, const ntl_type *type)
{
    size_t index = 0;
    while (index < self->type_count && strcmp(self->types[index]->name, type->name) != 0) {
        index++;
    }
    return index;
}

static bool list_types(run_writer *self, const ntl_waiting_run *run)
{
    ntl_kept_state state = ntl_state_of(run);
    for (size_t i = 0; i < state.object_count; i++) {
        const ntl_type *type = state.objects[i].type;
        if (!type || index_of_type(self, type) < self->type_count) {
            continue;
        }
        if (!NTL_RESERVE(&self->encoder.context->allocator, self->types, self->type_capacity,
                         self->type_count + 1)) {
            return false;
        }
        const ntl_type *own = ntl_find_type(self->schema, type->name);
        self->types[self->type_count++] = own ? own : type;
    }
    return true;
}

static void put_as(const run_writer *self, ntl_kind kind, const void *value, uint32_t size)
{
    ntl_encode(&self->encoder, &(ntl_type){.kind = kind, .size = size}, value, 1);
}

static void put_value(const run_writer *self, ntl_kept value)
{
    ntl_writer *writer = self->writer;
    ntl_id id = (ntl_id)value.as.integer;
    ntl_put(writer, value.kind, 1);
    switch (value.kind) {
    case NTL_INTEGER:
    case NTL_FUNCTION:
    case NTL_KEPT_CONSTANT:
        ntl_put(writer, (uint64_t)value.as.integer, 8);
        break;
    case NTL_FLOAT:
        put_as(self, NTL_KIND_DOUBLE, &value.as.real, sizeof(double));
        break;
    case NTL_STRING:
        ntl_put(writer, value.count, 4);
        ntl_put_bytes(writer, ntl_bytes_of(&self->state, value), value.count);
        break;
    case NTL_ENTITY:
        ntl_encode_entity(&self->encoder, (ntl_entity)value.as.integer);
        break;
    case NTL_PROTOTYPE:
        ntl_encode_id(&self->encoder, id);
        break;
    case NTL_DECLARATION:
        ntl_put_text(writer, ntl_declared_type(self->schema, id)->name);
        break;
    case NTL_REFERENCE:
    case NTL_TABLE:
        ntl_put(writer, (uint64_t)value.as.integer, 4);
        break;
    case NTL_VEC2:
        put_as(self, NTL_KIND_VEC2, &value.as.vec2, sizeof value.as.vec2);
        break;
    case NTL_VEC3:
    case NTL_VEC4:
        put_as(self, value.kind == NTL_VEC3 ? NTL_KIND_VEC3 : NTL_KIND_VEC4,
               ntl_bytes_of(&self->state, value), value.count);
        break;
    case NTL_KEPT_FIELD:
        ntl_put_text(writer, ((const ntl_field *)value.as.pointer)->name);
        break;
    case NTL_KEPT_ITEM:
        ntl_put(writer, value.count, 4);
        break;
    default:
        break;
    }
}

/* The member that a step goes by, or NULL. Its number may be another in the build that loads. */
static const ntl_enum_member *member_of_step(const ntl_type *outer, ntl_kept step)
{
    const ntl_type *keys = outer ? ntl_enum_of_keys(outer) : NULL;
    if (keys && outer->index) {
        return step.count < outer->count ? &outer->members[step.count] : NULL;
    }
    for (uint32_t i = 0; keys && i < keys->count; i++) {
        if (keys->members[i].value == (int32_t)step.as.integer) {
            return &keys->members[i];
        }
    }
    return NULL;
}

/* A table's entries, or for a `root` a path. */
static void put_values(const run_writer *self, const ntl_kept_object *object, const ntl_type *root)
{
    ntl_put(self->writer, object->count, 4);
    for (uint32_t i = 0; i < object->count; i++) {
        ntl_kept value = ntl_values_of(&self->state, object)[i];
        const ntl_enum_member *member = member_of_step(root, value);
        if (member) {
            ntl_put(self->writer, NTL_SAVED_MEMBER, 1);
            ntl_put_text(self->writer, member->name);
        } else {
            put_value(self, value);
        }
        root = ntl_type_after_step(self->schema, root, value);
    }
}

static void put_record(const run_writer *self, const ntl_kept_object *object, const ntl_type *type)
{
    const unsigned char *value = self->state.data + object->offset;
    ntl_encode(&self->encoder, type, value, 1);
    if (object->origin != NTL_KEPT_INITIALIZER) {
        return;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        if (value[type->size + i]) {
            ntl_put_text(self->writer, type->fields[i].name);
        }
    }
    ntl_put_text(self->writer, "");
}

static void put_object(const run_writer *self, const ntl_kept_object *object)
{
    ntl_writer *writer = self->writer;
    ntl_put(writer, object->class, 1);
    if (object->class == NTL_OBJECT_LOST) {
        return;
    }
    size_t type = object->type ? index_of_type(self, object->type) : 0;
    if (object->type) {
        ntl_put(writer, object->origin, 1);
        ntl_put(writer, type, 4);
    }
    if (object->class == NTL_OBJECT_RECORD) {
        put_record(self, object, self->types[type]);
        return;
    }
    const ntl_type *root = object->class == NTL_OBJECT_IN_GLOBALS ? self->schema->globals : NULL;
    if (object->class == NTL_OBJECT_IN_COMPONENT) {
        root = ntl_type_of(self->schema, object->id);
        ntl_encode_entity(&self->encoder, object->holder);
        ntl_encode_id(&self->encoder, object->id);
    } else if (object->class == NTL_OBJECT_IN_RECORD) {
        root = self->state.objects[object->holder].type;
        ntl_put(writer, object->holder, 4);
        ntl_put(writer, index_of_type(self, root), 4);
    }
    put_values(self, object, root);
}

/* The names come from the schema, which has each site's locals in the order of their values. */
static void put_frames(const run_writer *self, const ntl_waiting_run *run)
{
    const ntl_wait_node *nodes = self->schema->waits;
    const ntl_wait_node *none = ntl_child_node(nodes, nodes, SIZE_MAX);
    const ntl_wait_node *function = ntl_function_of_handler(self->schema, run->handler);
    for (const ntl_kept *heading = &run->stack[run->stack_count - 1];;) {
        function = function ? function : none;
        const ntl_wait_node *site = ntl_child_node(nodes, function, heading->kind - 1);
        const ntl_wait_node *locals = ntl_child_node(nodes, site, NTL_SITE_LOCALS);
        const ntl_kept *values = ntl_frame_values(heading);
        ntl_put(self->writer, heading->kind, 4);
        ntl_put(self->writer, (uint64_t)heading->as.integer, 8);
        ntl_put(self->writer, function->bits, 8);
        ntl_put(self->writer, heading->count, 4);
        for (uint32_t i = 0; i < heading->count; i++) {
            ntl_put(self->writer, ntl_child_node(nodes, locals, i)->key, 8);
            put_value(self, values[i]);
        }
        if (values == run->stack) {
            break;
        }
        heading = values - 1;
        function = ntl_find_node(nodes, ntl_child_node(nodes, site, NTL_SITE_CALLEES),
                                 (uint64_t)heading->as.integer);
    }
    ntl_put(self->writer, 0, 4);
}

static void put_run(run_writer *self, const ntl_waiting_run *run, uint64_t earlier_timers)
{
    const ntl_schema *schema = self->schema;
    const ntl_handler *handler = &schema->handlers[run->handler];
    ntl_writer *writer = self->writer;
    self->state = ntl_state_of(run);
    ntl_encode_entity(&self->encoder, run->entity);
    ntl_encode_id(&self->encoder, handler->component);
    ntl_put(writer, ntl_rank_of(schema, handler->message), 4);
    ntl_put(writer, ntl_waiting_ordinal(schema, run->handler), 4);
    ntl_put(writer, run->awaited ? ntl_rank_of(schema, run->awaited) : 0, 4);
    ntl_put_double(writer, run->is_timed ? run->waiter.due : -1);
    ntl_put(writer, earlier_timers, 8);
    ntl_put(writer, run->object_count, 4);
    for (uint32_t i = 0; i < run->object_count; i++) {
        put_object(self, &self->state.objects[i]);
    }
    put_frames(self, run);
}

/* A run, or for NULL a timer. */
typedef struct posted {
    int64_t serial;
    const ntl_waiting_run *run;
} posted;

static int compare_posted(const void *first, const void *second)
{
    int64_t a = ((const posted *)first)->serial;
    int64_t b = ((const posted *)second)->serial;
    return (a > b) - (a < b);
}

static void list_in_order(const ntl_context *context, posted *order)
{
    const ntl_posts *posts = &context->storage.posts;
    size_t count = 0;
    for (size_t i = 0; i < posts->bucket_count; i++) {
        for (const ntl_pending *timer = posts->buckets[i]; timer; timer = timer->next_in_bucket) {
            order[count++] = (posted){timer->waiter.serial, NULL};
        }
    }
    for (uint32_t slot = 1; slot < context->storage.head.slot_count; slot++) {
        for (const ntl_waiting_run *run = ntl_first_run(context, ntl_handle_of(context, slot)); run;
             run = run->next) {
            order[count++] = (posted){run->waiter.serial, run};
        }
    }
    qsort(order, count, sizeof *order, compare_posted);
}

static bool put_all(run_writer *self, const posted *order, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (order[i].run && !list_types(self, order[i].run)) {
            return false;
        }
    }
    bool is_hash = self->encoder.purpose == NTL_FOR_HASH;
    ntl_put(self->writer, self->type_count, 4);
    for (size_t i = 0; i < self->type_count; i++) {
        ntl_put_text(self->writer, self->types[i]->name);
        if (!is_hash) {
            ntl_encode_type(&self->encoder, self->types[i], false);
        }
    }
    for (size_t i = 0, timers = 0; i < count; i++) {
        if (order[i].run) {
            put_run(self, order[i].run, timers);
        } else {
            timers++;
        }
    }
    return true;
}

ntl_status ntl_runs_write(ntl_context *context, const ntl_encoder *encoder)
{
    size_t count = context->storage.runs ? context->storage.runs->count : 0;
    if (count || encoder->purpose != NTL_FOR_HASH) {
        ntl_put(encoder->writer, count, 4);
    }
    if (!count) {
        return NTL_OK;
    }
    run_writer self = {context->schema, *encoder, .writer = encoder->writer};
    /* A local's record is no field, and is kept whole. */
    self.encoder.purpose = encoder->purpose == NTL_FOR_SAVE ? NTL_FOR_RELOAD : encoder->purpose;
    count += context->storage.posts.count;
    posted *order = ntl_allocate(&context->allocator, count * sizeof *order);
    if (order) {
        list_in_order(context, order);
    }
    bool is_written = order && put_all(&self, order, count);
    NTL_RELEASE_ARRAY(&context->allocator, order, count);
    NTL_RELEASE_ARRAY(&context->allocator, self.types, self.type_capacity);
    return is_written ? NTL_OK : ntl_refuse_plainly(context, NTL_NO_MEMORY);
}
