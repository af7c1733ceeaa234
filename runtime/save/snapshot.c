/* Writing a world, for a save or to be hashed. */
#include "save/snapshot.h"

#include "save/runs.h"
#include "storage/slots.h"

#include <stdlib.h>

typedef struct snapshot {
    ntl_encoder encoder;
    ntl_context *context;
    ntl_writer *writer;
    ntl_status status;
} snapshot;

static bool is_save(const snapshot *self)
{
    return ntl_has_handles(self->encoder.purpose);
}

/* Better no new save, and a message now, than one that will not load. */
static void put_values(snapshot *self, const ntl_type *type, const void *values, size_t count)
{
    ntl_context *context = self->context;
    for (size_t i = 0; is_save(self) && type->constrained && self->status == NTL_OK && i < count;
         i++) {
        const char *value = (const char *)values + i * type->size;
        if (!(self->encoder.purpose == NTL_FOR_RELOAD
                  ? ntl_check_value(context->schema, type, value, "", "", context->error)
                  : ntl_check_saved_fields(context->schema, type, value, context->error))) {
            self->status = NTL_INVALID;
        }
    }
    ntl_encode(&self->encoder, type, values, count);
}

static void put_globals(snapshot *self)
{
    const ntl_schema *schema = self->context->schema;
    const char *globals = self->context->head.globals;
    if (is_save(self) || !schema->opened || !schema->opened->globals_order) {
        put_values(self, schema->globals, globals, 1);
        return;
    }
    for (uint32_t i = 0; i < schema->globals->count; i++) {
        const ntl_field *field = &schema->globals->fields[schema->opened->globals_order[i]];
        if (!field->transient) {
            ntl_encode(&self->encoder, field->type, globals + field->offset, 1);
        }
    }
}

static void put_slots(snapshot *self)
{
    const ntl_context *context = self->context;
    size_t count = ntl_slots_claimed(context);
    ntl_put(self->writer, (uint64_t)context->storage.posts.host_count, 8);
    ntl_put(self->writer, count, 4);
    unsigned char *room = ntl_room(self->writer, 4 * count);
    for (size_t i = 0; room && i < count; i++) {
        ntl_to_little(room + 4 * i, ntl_slots_spent(context, i), 4);
    }
}

static const ntl_shape *shape_at(const ntl_context *context, const ntl_pool *pool, uint32_t row)
{
    uint32_t location = ntl_pool_location(pool, row);
    const ntl_chunk *chunk = ntl_chunk_at(context, location);
    return ntl_bits_has(chunk->irregular, location & NTL_ROW_MASK)
               ? ntl_shape_of(context,
                              &context->storage.head.slots[chunk->slots[location & NTL_ROW_MASK]])
               : context->storage.shapes.table[pool->shape];
}

static void put_handles(snapshot *self, const ntl_pool *pool, uint32_t first, uint32_t end)
{
    unsigned char *room = ntl_room(self->writer, 8 * (size_t)(end - first));
    for (uint32_t row = first; room && row < end; row++, room += 8) {
        ntl_to_little(room, ntl_entity_at(self->context, pool, row), 8);
    }
}

static void put_run(snapshot *self, const ntl_shape *shape, uint32_t first, uint32_t end)
{
    const ntl_context *context = self->context;
    const ntl_pool *pool = &context->storage.pools[shape->pool];
    uint32_t columns = 0;
    while (columns < shape->member_count && shape->members[columns].place != NTL_PLACE_SIDE) {
        columns++;
    }
    ntl_put(self->writer, end - first, 4);
    ntl_encode_id(&self->encoder, NTL_FIRST_PROTOTYPE + shape->pool);
    ntl_put(self->writer, shape->member_count, 4);
    ntl_put(self->writer, columns, 4);
    for (uint32_t i = 0; i < shape->member_count; i++) {
        ntl_encode_id(&self->encoder, shape->members[i].component);
    }
    if (is_save(self)) {
        put_handles(self, pool, first, end);
    }
    for (uint32_t i = 0; i < shape->member_count; i++) {
        ntl_id component = shape->members[i].component;
        const ntl_type *type = ntl_component_of(context, component)->type;
        for (uint32_t row = first, count; row < end; row += count) {
            count = i < columns ? ntl_pool_span(pool, row, end) : 1;
            ntl_entity entity = ntl_entity_at(context, pool, row);
            put_values(self, type, ntl_held_get(context, entity, component, type->size), count);
        }
    }
}

static void put_entities(snapshot *self)
{
    const ntl_context *context = self->context;
    for (uint32_t rank = 0; rank < context->schema->prototype_count; rank++) {
        const ntl_pool *pool =
            &context->storage.pools[ntl_prototype_at_rank(context->schema, rank)];
        for (uint32_t first = 0, end; first < pool->count; first = end) {
            const ntl_shape *shape = shape_at(context, pool, first);
            end = pool->irregular_chunks ? first + 1 : pool->count;
            while (end < pool->count && shape_at(context, pool, end) == shape) {
                end++;
            }
            put_run(self, shape, first, end);
        }
    }
    ntl_put(self->writer, 0, 4);
}

/* Parents come before their children, so that a reader need not look for cycles. */
static void put_tree(snapshot *self, ntl_entity root)
{
    const ntl_context *context = self->context;
    if (ntl_held_parent(context, root)) {
        return;
    }
    for (ntl_entity entity = ntl_context_first_child(context, root), next; entity; entity = next) {
        const char *name = ntl_context_name(context, entity);
        ntl_encode_entity(&self->encoder, entity);
        ntl_encode_entity(&self->encoder, ntl_held_parent(context, entity));
        ntl_put(self->writer, name != NULL, 1);
        if (name) {
            ntl_put_text(self->writer, name);
        }
        next = ntl_context_first_child(context, entity);
        for (; !next && entity != root; entity = ntl_held_parent(context, entity)) {
            next = ntl_context_next_sibling(context, entity);
        }
    }
}

static void put_attributes(snapshot *self, ntl_entity entity)
{
    static const ntl_type real = {.kind = NTL_KIND_DOUBLE, .size = sizeof(double)};
    const ntl_attribute *attribute;
    for (size_t i = 0; (attribute = ntl_context_attribute_at(self->context, entity, i)); i++) {
        ntl_encode_entity(&self->encoder, entity);
        ntl_put_text(self->writer, attribute->name);
        ntl_put(self->writer, attribute->kind, 1);
        if (attribute->kind == NTL_ATTRIBUTE_INTEGER) {
            ntl_put(self->writer, (uint64_t)attribute->as.integer, 8);
        } else if (attribute->kind == NTL_ATTRIBUTE_FLOAT) {
            ntl_encode(&self->encoder, &real, &attribute->as.real, 1);
        } else if (attribute->kind == NTL_ATTRIBUTE_STRING) {
            ntl_put_text(self->writer, attribute->as.string);
        } else {
            ntl_put(self->writer, attribute->as.boolean, 1);
        }
    }
}

/* Calls `put` for the entities with that flag, if `any` may have it, then ends the list. */
static void put_flagged(snapshot *self, bool any, uint32_t flag,
                        void (*put)(snapshot *, ntl_entity))
{
    const ntl_context *context = self->context;
    for (uint32_t rank = 0; any && rank < context->schema->prototype_count; rank++) {
        const ntl_pool *pool =
            &context->storage.pools[ntl_prototype_at_rank(context->schema, rank)];
        for (uint32_t row = 0; row < pool->count; row++) {
            ntl_entity entity = ntl_entity_at(context, pool, row);
            if (ntl_held_slot(context, entity)->state & flag) {
                put(self, entity);
            }
        }
    }
    ntl_put(self->writer, 0, 8);
}

typedef struct posted {
    int64_t serial;
    const ntl_pending *timer;
} posted;

static int compare_posted(const void *first, const void *second)
{
    int64_t a = ((const posted *)first)->serial;
    int64_t b = ((const posted *)second)->serial;
    return (a > b) - (a < b);
}

/* Between deliveries, all that is pending is a timer. */
static void put_timers(snapshot *self)
{
    const ntl_context *context = self->context;
    const ntl_posts *posts = &context->storage.posts;
    ntl_put(self->writer, posts->count, 8);
    if (!posts->count) {
        return;
    }
    posted *order = ntl_allocate(&context->allocator, posts->count * sizeof *order);
    if (!order) {
        self->writer->failed = true;
        return;
    }
    for (size_t i = 0, count = 0; i < posts->bucket_count; i++) {
        for (const ntl_pending *timer = posts->buckets[i]; timer; timer = timer->next_in_bucket) {
            order[count++] = (posted){timer->waiter.serial, timer};
        }
    }
    qsort(order, posts->count, sizeof *order, compare_posted);
    for (size_t i = 0; i < posts->count; i++) {
        const ntl_pending *timer = order[i].timer;
        /* Like a handle, a host's id tells more about its gateway than about the world. */
        bool has_id = is_save(self) || timer->id < NTL_FIRST_HOST_TIMER;
        ntl_put(self->writer, has_id ? (uint64_t)timer->id : 0, 8);
        ntl_put_double(self->writer, timer->waiter.due);
        ntl_encode_entity(&self->encoder, timer->entity);
        ntl_encode_id(&self->encoder, timer->message);
        put_values(self, ntl_message_of(context, timer->message), timer->value, 1);
    }
    NTL_RELEASE_ARRAY(&context->allocator, order, posts->count);
}

static ntl_status put_world(ntl_context *context, ntl_writer *writer, ntl_purpose purpose,
                            uint32_t version)
{
    snapshot self = {{context, writer, purpose}, context, writer, NTL_OK};
    ntl_put_double(writer, context->storage.head.now);
    ntl_put(writer, context->storage.ticks, 8);
    for (size_t i = 0; i < sizeof context->storage.random / sizeof *context->storage.random; i++) {
        ntl_put(writer, context->storage.random[i], 8);
    }
    ntl_put(writer, (uint64_t)context->storage.posts.serial, 8);
    if (purpose == NTL_FOR_SAVE) {
        put_slots(&self);
    }
    put_globals(&self);
    put_entities(&self);
    put_flagged(&self, context->storage.head.nodes, NTL_SLOT_RELATED, put_tree);
    put_flagged(&self, context->storage.attributes, NTL_SLOT_ATTRIBUTED, put_attributes);
    ntl_status status = ntl_runs_write(context, &self.encoder);
    self.status = self.status == NTL_OK ? status : self.status;
    put_timers(&self);
    if (version > 1 && purpose != NTL_FOR_RELOAD) {
        ntl_library_states_write(context, &self.encoder);
    }
    return writer->failed ? ntl_refuse_plainly(context, NTL_NO_MEMORY) : self.status;
}

ntl_status ntl_snapshot_write(ntl_context *context, ntl_writer *writer, ntl_purpose purpose)
{
    ntl_encode_schema(&(ntl_encoder){context, writer, purpose});
    return put_world(context, writer, purpose, NTL_SCHEMA_VERSION);
}

ntl_status ntl_snapshot_hash(ntl_context *context, ntl_writer *scratch, uint64_t *hash)
{
    return ntl_snapshot_hash_as(context, NTL_SCHEMA_VERSION, scratch, hash);
}

ntl_status ntl_snapshot_hash_as(ntl_context *context, uint32_t version, ntl_writer *scratch,
                                uint64_t *hash)
{
    scratch->buffer.size = 0;
    scratch->failed = false;
    ntl_status status = put_world(context, scratch, NTL_FOR_HASH, version);
    *hash = status == NTL_OK ? ntl_checksum(scratch->buffer.data, scratch->buffer.size) : 0;
    return status;
}
