#include "replay/transients.h"

#include "dispatch/binding.h"
#include "dispatch/runaways.h"

/* The numbers are stored. */
typedef enum entry_kind {
    ENTRY_GLOBALS = 1,
    ENTRY_COMPONENT,
    ENTRY_TIMER,
    ENTRY_RUNAWAY
} entry_kind;

/* Without a schema, it does not look into stored messages. */
static bool has_transients(const ntl_schema *schema, const ntl_type *type)
{
    for (uint32_t i = 0; type->kind == NTL_KIND_STRUCT && i < type->count; i++) {
        if (type->fields[i].transient || has_transients(schema, type->fields[i].type)) {
            return true;
        }
    }
    for (uint32_t i = 0; schema && type->kind == NTL_KIND_MESSAGE && i < schema->message_count;
         i++) {
        if (has_transients(NULL, schema->messages[i])) {
            return true;
        }
    }
    return type->element && has_transients(schema, type->element);
}

/* A field that C code has left with no value of its type could not be read, and is left out. */
static void put_fields(const ntl_encoder *encoder, const ntl_type *type, const void *value)
{
    char error[NTL_ERROR_BYTES];
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        const char *own = (const char *)value + field->offset;
        if ((field->transient || has_transients(encoder->context->schema, field->type)) &&
            ntl_check_value(encoder->context->schema, field->type, own, "", "", error)) {
            ntl_put(encoder->writer, i + 1, 4);
            ntl_encode(encoder, field->type, own, 1);
        }
    }
    ntl_put(encoder->writer, 0, 4);
}

static void put_entity(const ntl_encoder *encoder, ntl_entity entity, const bool *is_wanted)
{
    const ntl_context *context = encoder->context;
    const ntl_shape *shape = ntl_shape_of(context, ntl_held_slot(context, entity));
    for (uint32_t i = 0; i < shape->member_count; i++) {
        ntl_id component = shape->members[i].component;
        if (is_wanted[component - NTL_FIRST_COMPONENT]) {
            const ntl_type *type = ntl_component_of(context, component)->type;
            ntl_put(encoder->writer, ENTRY_COMPONENT, 1);
            ntl_encode_entity(encoder, entity);
            ntl_encode_id(encoder, component);
            put_fields(encoder, type, ntl_held_get(context, entity, component, type->size));
        }
    }
}

static void put_entities(const ntl_encoder *encoder)
{
    const ntl_context *context = encoder->context;
    const ntl_schema *schema = context->schema;
    size_t bytes = (schema->component_count + (size_t)1) * sizeof(bool);
    bool *is_wanted = ntl_allocate(&context->allocator, bytes);
    if (!is_wanted) {
        encoder->writer->failed = true;
        return;
    }
    bool any = false;
    for (uint32_t i = 0; i < schema->component_count; i++) {
        is_wanted[i] = has_transients(schema, schema->components[i].type);
        any |= is_wanted[i];
    }
    for (uint32_t number = 0; any && number < schema->prototype_count; number++) {
        const ntl_pool *pool = &context->storage.pools[number];
        for (uint32_t row = 0; row < pool->count; row++) {
            put_entity(encoder, ntl_entity_at(context, pool, row), is_wanted);
        }
    }
    ntl_release(&context->allocator, is_wanted, bytes);
}

static void put_timers(const ntl_encoder *encoder)
{
    const ntl_posts *posts = &encoder->context->storage.posts;
    for (size_t i = 0; posts->count && i < posts->bucket_count; i++) {
        for (const ntl_pending *timer = posts->buckets[i]; timer; timer = timer->next_in_bucket) {
            const ntl_type *type = ntl_message_of(encoder->context, timer->message);
            if (has_transients(encoder->context->schema, type)) {
                ntl_put(encoder->writer, ENTRY_TIMER, 1);
                ntl_put(encoder->writer, (uint64_t)timer->id, 8);
                ntl_encode_id(encoder, timer->message);
                put_fields(encoder, type, timer->value);
            }
        }
    }
}

void ntl_transients_write(const ntl_context *context, ntl_writer *writer)
{
    const ntl_schema *schema = context->schema;
    ntl_encoder encoder = {context, writer, NTL_FOR_LOG};
    ntl_put(writer, ENTRY_GLOBALS, 1);
    put_fields(&encoder, schema->globals, context->head.globals);
    put_entities(&encoder);
    put_timers(&encoder);
    for (uint32_t i = 0; i < schema->handler_count; i++) {
        ntl_handler_state state = ntl_handler_state_of(context, i);
        if (state != NTL_HANDLER_NORMAL) {
            ntl_put(writer, ENTRY_RUNAWAY, 1);
            ntl_put(writer, schema->handler_count, 4);
            ntl_put(writer, i, 4);
            ntl_put(writer, state == NTL_HANDLER_OFF, 1);
        }
    }
}

typedef struct reading {
    ntl_catalog *catalog;
    ntl_reader reader;
    ntl_transients_wanted wanted;
    ntl_writer *scratch;
} reading;

/* NULL unless the entity has the component, and its values are wanted. */
static void *wanted_component(const reading *self, ntl_entity entity, ntl_id id)
{
    const ntl_context *context = self->catalog->context;
    bool is_wanted = entity && id && self->wanted.components &&
                     self->wanted.components[id - NTL_FIRST_COMPONENT] &&
                     ntl_held_has(context, entity, id);
    return is_wanted ? ntl_held_get(context, entity, id, ntl_component_of(context, id)->type->size)
                     : NULL;
}

/* `owner` is NULL for values that are only checked. */
static void get_field(reading *self, ntl_stored *field, void *owner)
{
    void *place = NULL;
    if (ntl_is_kept(field)) {
        self->scratch->buffer.size = 0;
        place = owner ? (unsigned char *)owner + field->target
                      : ntl_room(self->scratch, field->type->size);
    }
    if (place) {
        (owner ? ntl_decode_owned : ntl_decode)(self->catalog, &self->reader, field, place, 1);
        ntl_forget_decoded(self->catalog, 0);
    } else {
        ntl_skip(&self->reader, field, 1);
    }
}

/* `entity` is a component's, whose fields may have moved to another. */
static void get_fields(reading *self, ntl_stored *stored, void *owner, ntl_entity entity)
{
    for (uint32_t next; (next = ntl_get_below(&self->reader, (uint64_t)stored->count + 1));) {
        ntl_stored *field = &stored->parts[next - 1];
        if (field->move) {
            get_field(self, &field->move->value,
                      wanted_component(self, entity, field->move->component));
        } else {
            get_field(self, field, owner);
        }
    }
}

static void get_component(reading *self)
{
    ntl_entity entity = ntl_decode_entity(self->catalog, &self->reader);
    ntl_stored *component = ntl_get_stored(&self->reader, &self->catalog->components);
    if (component) {
        get_fields(self, component, wanted_component(self, entity, component->target), entity);
    }
}

static void get_timer(reading *self)
{
    ntl_timer id = (ntl_timer)ntl_get(&self->reader, 8);
    ntl_stored *message = ntl_get_stored(&self->reader, &self->catalog->messages);
    ntl_pending *timer = self->wanted.timers ? ntl_pending_find(self->catalog->context, id) : NULL;
    if (message) {
        get_fields(self, message, timer && timer->message == message->target ? timer->value : NULL,
                   0);
    }
}

/* Handlers have no names, so this is only for code that has as many. */
static void get_runaway(reading *self)
{
    ntl_context *context = self->catalog->context;
    uint32_t count = (uint32_t)ntl_get(&self->reader, 4);
    uint32_t index = ntl_get_below(&self->reader, count);
    ntl_handler_state state = ntl_get_bool(&self->reader) ? NTL_HANDLER_OFF : NTL_HANDLER_RAN_AWAY;
    if (self->reader.failed || !self->wanted.runaways || count != context->schema->handler_count) {
        return;
    }
    const ntl_handler *handler = &context->storage.shapes.handlers[index];
    if (handler->native || state == ntl_handler_state_of(context, index)) {
        return;
    }
    if (state == NTL_HANDLER_OFF) {
        ntl_handler_switch_off(context, handler);
    } else {
        ntl_handler_set_state(context, index, state);
    }
    ntl_rebind_pipes(context);
}

ntl_status ntl_transients_read(ntl_catalog *catalog, ntl_reader reader,
                               ntl_transients_wanted wanted, ntl_writer *scratch)
{
    ntl_context *context = catalog->context;
    reading self = {catalog, reader, wanted, scratch};
    while (ntl_unread(&self.reader)) {
        switch (ntl_get(&self.reader, 1)) {
        case ENTRY_GLOBALS:
            get_fields(&self, &catalog->globals,
                       wanted.globals ? ntl_context_globals(context) : NULL, 0);
            break;
        case ENTRY_COMPONENT:
            get_component(&self);
            break;
        case ENTRY_TIMER:
            get_timer(&self);
            break;
        case ENTRY_RUNAWAY:
            get_runaway(&self);
            break;
        default:
            ntl_expect(&self.reader, false);
        }
    }
    if (scratch->failed) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    return self.reader.failed ? ntl_refuse_decoding(catalog) : NTL_OK;
}
