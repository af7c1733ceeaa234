#include "replay/actions.h"

ntl_block_kind ntl_block_kind_of(const ntl_action *action)
{
    static const uint8_t kinds[NTL_ACTION_PADDING + 1] = {
        [NTL_ACTION_SEND] = NTL_BLOCK_SEND,       [NTL_ACTION_BROADCAST] = NTL_BLOCK_BROADCAST,
        [NTL_ACTION_DELAY] = NTL_BLOCK_DELAY,     [NTL_ACTION_UNPOST] = NTL_BLOCK_UNPOST,
        [NTL_ACTION_SPAWN] = NTL_BLOCK_SPAWN,     [NTL_ACTION_SPAWN_WITH] = NTL_BLOCK_SPAWN,
        [NTL_ACTION_CLONE] = NTL_BLOCK_CLONE,     [NTL_ACTION_ADD] = NTL_BLOCK_ADD,
        [NTL_ACTION_SET] = NTL_BLOCK_SET,         [NTL_ACTION_REMOVE] = NTL_BLOCK_REMOVE,
        [NTL_ACTION_DESTROY] = NTL_BLOCK_DESTROY, [NTL_ACTION_ATTACH] = NTL_BLOCK_ATTACH,
        [NTL_ACTION_DETACH] = NTL_BLOCK_DETACH,   [NTL_ACTION_SET_GLOBAL] = NTL_BLOCK_SET_GLOBAL,
        [NTL_ACTION_TICK] = NTL_BLOCK_TICK,
    };
    return (ntl_block_kind)kinds[action->kind];
}

static void put_message(const ntl_encoder *encoder, ntl_id message, const void *value)
{
    ntl_encode_id(encoder, message);
    ntl_encode(encoder, ntl_message_of(encoder->context, message), value, 1);
}

const void *ntl_value_before(const ntl_context *context, const ntl_recipient *recipient,
                             ntl_id component)
{
    const ntl_type *type = ntl_component_of(context, component)->type;
    const void *value = NULL;
    if (recipient->prototype) {
        value = ntl_prototype_value(context->schema, recipient->prototype, component);
    } else if (ntl_body_slot(context, recipient->entity) &&
               ntl_held_has(context, recipient->entity, component)) {
        value = ntl_held_get(context, recipient->entity, component, type->size);
    }
    for (size_t i = 0; i < recipient->removal_count; i++) {
        value = recipient->removals[i] == component ? NULL : value;
    }
    return value ? value : type->defaults;
}

/* An initializer is a range of bytes, which means nothing to another layout. What is written is
 * each field of the first one's component that any touches, as they all leave it. */
static void put_component(const ntl_encoder *encoder, const ntl_recipient *recipient,
                          const ntl_initializer *first, const ntl_initializer *end,
                          ntl_writer *scratch)
{
    ntl_id component = first->component;
    const ntl_type *type = ntl_component_of(encoder->context, component)->type;
    scratch->buffer.size = 0;
    unsigned char *after = ntl_room(scratch, type->size);
    if (!after) {
        encoder->writer->failed = true;
        return;
    }
    memcpy(after, ntl_value_before(encoder->context, recipient, component), type->size);
    for (const ntl_initializer *given = first; given < end; given++) {
        if (given->component == component && given->size) {
            memcpy(after + given->offset, given->value, given->size);
        }
    }
    ntl_encode_id(encoder, component);
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        bool is_touched = false;
        for (const ntl_initializer *given = first; given < end && !is_touched; given++) {
            is_touched = given->component == component && given->size &&
                         field->offset < given->offset + given->size &&
                         given->offset < field->offset + field->type->size;
        }
        if (is_touched) {
            ntl_put(encoder->writer, i + 1, 4);
            ntl_encode(encoder, field->type, after + field->offset, 1);
        }
    }
    ntl_put(encoder->writer, 0, 4);
}

void ntl_encode_initializers(const ntl_encoder *encoder, const ntl_recipient *recipient,
                             const ntl_initializer *initializers, size_t count, ntl_writer *scratch)
{
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (initializers[first].component != initializers[i].component) {
            first++;
        }
        if (first == i) {
            put_component(encoder, recipient, &initializers[i], initializers + count, scratch);
        }
    }
}

static void put_subject(const ntl_encoder *encoder, const ntl_action *action, ntl_block_kind kind)
{
    if (kind == NTL_BLOCK_BROADCAST || kind == NTL_BLOCK_UNPOST) {
        ntl_put(encoder->writer, action->target, 8);
    } else if (kind == NTL_BLOCK_SPAWN) {
        ntl_encode_id(encoder, action->id);
    } else if (kind == NTL_BLOCK_SET_GLOBAL) {
        ntl_put(encoder->writer, action->id, 4);
    } else if (kind != NTL_BLOCK_TICK && kind != NTL_BLOCK_CLONE) {
        ntl_encode_entity(encoder, action->target);
    }
}

void ntl_encode_action(const ntl_encoder *encoder, const ntl_action *action, const void *payload,
                       ntl_writer *scratch)
{
    ntl_writer *writer = encoder->writer;
    const ntl_delay_payload *delay = payload;
    const ntl_values_payload *values = payload;
    const ntl_attach_payload *attach = payload;
    put_subject(encoder, action, ntl_block_kind_of(action));
    switch (action->kind) {
    case NTL_ACTION_SEND:
    case NTL_ACTION_BROADCAST:
        put_message(encoder, action->id, payload);
        break;
    case NTL_ACTION_DELAY:
        ntl_put_double(writer, delay->seconds);
        ntl_put(writer, (uint64_t)delay->timer, 8);
        put_message(encoder, action->id, delay->value);
        break;
    case NTL_ACTION_SPAWN_WITH:
        ntl_encode_initializers(encoder, &(ntl_recipient){.prototype = action->id},
                                values->initializers, values->count, scratch);
        break;
    case NTL_ACTION_CLONE:
        ntl_encode_entity(encoder, values->original);
        ntl_encode_initializers(encoder, &(ntl_recipient){.entity = values->original},
                                values->initializers, values->count, scratch);
        break;
    case NTL_ACTION_ADD:
    case NTL_ACTION_SET:
        ntl_encode_initializers(encoder, &(ntl_recipient){.entity = action->target},
                                values->initializers, values->count, scratch);
        break;
    case NTL_ACTION_REMOVE:
        ntl_encode_id(encoder, action->id);
        break;
    case NTL_ACTION_ATTACH:
        ntl_encode_entity(encoder, attach->parent);
        if (attach->named) {
            ntl_put_text(writer, attach->name);
        }
        break;
    case NTL_ACTION_SET_GLOBAL:
        ntl_encode(encoder, encoder->context->schema->globals->fields[action->id].type, payload, 1);
        break;
    case NTL_ACTION_TICK:
        ntl_put_double(writer, *(const double *)payload);
        break;
    default:
        break;
    }
}
