#include "replay/actions.h"

typedef struct decoding {
    ntl_catalog *catalog;
    ntl_reader *reader;
    ntl_payload *payload;
} decoding;

/* Appends a whole value of the running schema to `into`, beginning from the one at `before`. */
static void get_value(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored,
                      const void *before, ntl_writer *into)
{
    void *place = before ? ntl_room(into, stored->type->size) : NULL;
    if (place) {
        memcpy(place, before, stored->type->size);
    }
    if (place || !before) {
        ntl_decode(catalog, reader, stored, place, 1);
    }
}

void ntl_decode_field(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *field,
                      const void *owner, ntl_writer *into)
{
    get_value(catalog, reader, field,
              ntl_is_kept(field) ? (const char *)owner + field->target : NULL, into);
}

static ntl_id get_message(const decoding *self)
{
    ntl_stored *message = ntl_get_stored(self->reader, &self->catalog->messages);
    if (message) {
        get_value(self->catalog, self->reader, message,
                  ntl_is_kept(message) ? message->type->defaults : NULL, &self->payload->bytes);
    }
    return message ? message->target : 0;
}

static double get_seconds(ntl_reader *reader)
{
    double seconds = ntl_get_double(reader);
    return ntl_expect(reader, ntl_is_duration(seconds)) ? seconds : 0;
}

static void get_broadcast(const decoding *self, ntl_action *action)
{
    uint64_t stored = ntl_get(self->reader, 8);
    const char *gone;
    action->target = ntl_convert_families(self->catalog, stored, UINT64_MAX, &gone);
    /* With all of its families gone it reaches nobody, though no families would mean everyone. */
    action->kind = action->target || !stored ? NTL_ACTION_BROADCAST : NTL_ACTION_PADDING;
    action->id = get_message(self);
}

/* NULL if it is gone, unless `follows_moves` and some of its fields are not. */
static ntl_stored *get_component(const decoding *self, bool follows_moves)
{
    ntl_stored *component = ntl_get_stored(self->reader, &self->catalog->components);
    if (component && follows_moves && component->has_moves) {
        return component;
    }
    if (component && !component->target) {
        ntl_lose(self->catalog, &component->losses, 1);
    }
    return component && component->target ? component : NULL;
}

static bool is_lacking(const ntl_context *context, const ntl_recipient *recipient, ntl_id component)
{
    return component && ntl_body_slot(context, recipient->entity) &&
           !ntl_held_has(context, recipient->entity, component);
}

bool ntl_decode_initializers(ntl_catalog *catalog, ntl_reader *reader,
                             const ntl_recipient *recipient, ntl_payload *payload)
{
    const decoding *self = &(decoding){catalog, reader, payload};
    ntl_writer *bytes = &payload->bytes;
    ntl_writer *values = &payload->values;
    bytes->buffer.size = values->buffer.size = 0;
    ntl_put_bytes(bytes, &(ntl_values_payload){0}, sizeof(ntl_values_payload));
    bool lacks_named = false, lacks_any = false;
    for (ntl_stored *component;
         ntl_unread(self->reader) && (component = get_component(self, true));) {
        ntl_initializer given = {.component = component->target};
        lacks_named |= is_lacking(catalog->context, recipient, given.component);
        if (given.component) {
            ntl_put_bytes(bytes, &given, sizeof given);
        }
        for (uint32_t next; (next = ntl_get_below(self->reader, (uint64_t)component->count + 1));) {
            ntl_stored *field = &component->parts[next - 1];
            given.component = field->move ? field->move->component : component->target;
            field = field->move ? &field->move->value : field;
            lacks_any |= is_lacking(catalog->context, recipient, given.component);
            const void *before =
                given.component ? ntl_value_before(catalog->context, recipient, given.component)
                                : NULL;
            size_t start = ntl_round_up(values->buffer.size, sizeof(uint64_t));
            ntl_put_zeros(values, start - values->buffer.size);
            ntl_decode_field(catalog, reader, field, before, values);
            given.offset = field->target;
            given.size = (uint32_t)(values->buffer.size - start);
            ntl_put_bytes(bytes, &given, sizeof given);
        }
    }
    if (bytes->failed || values->failed) {
        return false;
    }
    /* Only now have the values stopped moving. */
    ntl_values_payload *all = bytes->buffer.data;
    all->count = (bytes->buffer.size - sizeof *all) / sizeof *all->initializers;
    for (size_t i = 0, at = 0; i < all->count; i++) {
        all->initializers[i].value = all->initializers[i].size ? ntl_written(values, at) : NULL;
        at += ntl_round_up(all->initializers[i].size, sizeof(uint64_t));
    }
    return lacks_any && !lacks_named;
}

ntl_id ntl_decode_prototype(ntl_catalog *catalog, ntl_reader *reader)
{
    ntl_stored_prototype *prototype = ntl_get_prototype(reader, catalog);
    if (prototype && !prototype->id) {
        ntl_lose(catalog, &prototype->losses, 1);
    }
    return prototype ? prototype->id : 0;
}

static ntl_id get_delay(const decoding *self)
{
    ntl_delay_payload delay;
    delay.seconds = get_seconds(self->reader);
    delay.timer = (ntl_timer)ntl_get(self->reader, 8);
    ntl_expect(self->reader, delay.timer >= NTL_FIRST_HOST_TIMER);
    ntl_put_bytes(&self->payload->bytes, &delay, sizeof delay);
    return get_message(self);
}

static void get_attachment(const decoding *self)
{
    ntl_attach_payload attach = {.parent = ntl_decode_entity(self->catalog, self->reader)};
    attach.named = ntl_unread(self->reader) != 0;
    ntl_put_bytes(&self->payload->bytes, &attach, offsetof(ntl_attach_payload, name));
    ntl_put_text(&self->payload->bytes, attach.named ? ntl_get_text(self->reader) : "");
}

/* Returns the field's index. */
static uint32_t get_global(const decoding *self)
{
    const ntl_stored *globals = &self->catalog->globals;
    ntl_stored *field =
        ntl_get_stored(self->reader, &(ntl_stored_list){globals->parts, globals->count});
    uint32_t index = 0;
    if (field) {
        ntl_decode_field(self->catalog, self->reader, field, self->catalog->context->head.globals,
                         &self->payload->bytes);
        while (field->type && globals->type->fields[index].offset != field->target) {
            index++;
        }
    }
    return index;
}

static void get_clone(const decoding *self)
{
    ntl_entity original = ntl_decode_entity(self->catalog, self->reader);
    ntl_decode_initializers(self->catalog, self->reader, &(ntl_recipient){.entity = original},
                            self->payload);
    if (!self->payload->bytes.failed) {
        ((ntl_values_payload *)self->payload->bytes.buffer.data)->original = original;
    }
}

static void get_aimed_action(const decoding *self, ntl_block_kind kind, ntl_action *action)
{
    action->target = ntl_decode_entity(self->catalog, self->reader);
    switch (kind) {
    case NTL_BLOCK_SEND:
        action->kind = NTL_ACTION_SEND;
        action->id = get_message(self);
        break;
    case NTL_BLOCK_DELAY:
        action->kind = NTL_ACTION_DELAY;
        action->id = get_delay(self);
        break;
    case NTL_BLOCK_ADD:
    case NTL_BLOCK_SET: {
        bool must_add = ntl_decode_initializers(
            self->catalog, self->reader, &(ntl_recipient){.entity = action->target}, self->payload);
        action->kind = kind == NTL_BLOCK_ADD || must_add ? NTL_ACTION_ADD : NTL_ACTION_SET;
        break;
    }
    case NTL_BLOCK_REMOVE: {
        const ntl_stored *component = get_component(self, false);
        action->kind = NTL_ACTION_REMOVE;
        action->id = component ? component->target : 0;
        break;
    }
    case NTL_BLOCK_ATTACH:
        action->kind = NTL_ACTION_ATTACH;
        get_attachment(self);
        break;
    default:
        action->kind = kind == NTL_BLOCK_DESTROY ? NTL_ACTION_DESTROY : NTL_ACTION_DETACH;
        ntl_expect(self->reader, kind == NTL_BLOCK_DESTROY || kind == NTL_BLOCK_DETACH);
    }
}

ntl_action ntl_decode_action(ntl_catalog *catalog, ntl_block *block, ntl_payload *payload)
{
    decoding self = {catalog, &block->contents, payload};
    ntl_action action = {0};
    payload->bytes.buffer.size = 0;
    payload->values.buffer.size = 0;
    switch (block->kind) {
    case NTL_BLOCK_TICK:
        action.kind = NTL_ACTION_TICK;
        ntl_put_bytes(&payload->bytes, &(double){get_seconds(self.reader)}, sizeof(double));
        break;
    case NTL_BLOCK_BROADCAST:
        get_broadcast(&self, &action);
        break;
    case NTL_BLOCK_UNPOST:
        action.kind = NTL_ACTION_UNPOST;
        action.target = ntl_get(self.reader, 8);
        break;
    case NTL_BLOCK_SPAWN:
        action.kind = NTL_ACTION_SPAWN_WITH;
        action.id = ntl_decode_prototype(catalog, self.reader);
        ntl_decode_initializers(catalog, self.reader, &(ntl_recipient){.prototype = action.id},
                                payload);
        break;
    case NTL_BLOCK_CLONE:
        action.kind = NTL_ACTION_CLONE;
        get_clone(&self);
        break;
    case NTL_BLOCK_SET_GLOBAL:
        action.kind = NTL_ACTION_SET_GLOBAL;
        action.id = get_global(&self);
        break;
    default:
        get_aimed_action(&self, block->kind, &action);
    }
    return action;
}
