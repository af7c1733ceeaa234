#include "store/actions.h"

ntl_block_kind ntl_block_kind_of(const ntl_action *action)
{
    static const uint8_t kinds[NTL_ACTION_PADDING + 1] = {
        [NTL_ACTION_SEND] = NTL_BLOCK_SEND,
        [NTL_ACTION_BROADCAST] = NTL_BLOCK_BROADCAST,
        [NTL_ACTION_DELAY] = NTL_BLOCK_DELAY,
        [NTL_ACTION_UNPOST] = NTL_BLOCK_UNPOST,
        [NTL_ACTION_SPAWN] = NTL_BLOCK_SPAWN,
        [NTL_ACTION_SPAWN_WITH] = NTL_BLOCK_SPAWN,
        [NTL_ACTION_ADD] = NTL_BLOCK_ADD,
        [NTL_ACTION_SET] = NTL_BLOCK_SET,
        [NTL_ACTION_REMOVE] = NTL_BLOCK_REMOVE,
        [NTL_ACTION_DESTROY] = NTL_BLOCK_DESTROY,
        [NTL_ACTION_ATTACH] = NTL_BLOCK_ATTACH,
        [NTL_ACTION_DETACH] = NTL_BLOCK_DETACH,
        [NTL_ACTION_SET_GLOBAL] = NTL_BLOCK_SET_GLOBAL,
        [NTL_ACTION_TICK] = NTL_BLOCK_TICK,
    };
    return (ntl_block_kind)kinds[action->kind];
}

static void put_message(const ntl_encoder *encoder, ntl_id message, const void *value)
{
    ntl_put(encoder->writer, message - NTL_FIRST_DECLARED_MESSAGE, 4);
    ntl_encode(encoder, ntl_message_of(encoder->context, message), value, 1);
}

/* The component as the action's initializers will find it. */
static const void *value_before(const ntl_context *context, const ntl_action *action, ntl_id id)
{
    const ntl_type *type = ntl_component_of(context, id)->type;
    if (action->kind == NTL_ACTION_SPAWN_WITH) {
        const ntl_prototype *prototype =
            &context->schema->prototypes[action->id - NTL_FIRST_PROTOTYPE];
        for (uint32_t i = 0; i < prototype->part_count; i++) {
            if (prototype->parts[i].component == id) {
                return prototype->parts[i].value;
            }
        }
    } else if (ntl_body_slot(context, action->target) &&
               ntl_held_has(context, action->target, id)) {
        return ntl_held_get(context, action->target, id, type->size);
    }
    return type->defaults;
}

/* An initializer is a range of bytes, which means nothing to another layout. What is written is
 * each field that it touches, as the whole action leaves it. */
static void put_initializer(const ntl_encoder *encoder, const ntl_action *action,
                            const ntl_values_payload *values, const ntl_initializer *given,
                            ntl_writer *scratch)
{
    const ntl_type *type = ntl_component_of(encoder->context, given->component)->type;
    scratch->buffer.size = 0;
    unsigned char *after = ntl_room(scratch, type->size);
    if (!after) {
        encoder->writer->failed = true;
        return;
    }
    memcpy(after, value_before(encoder->context, action, given->component), type->size);
    for (const ntl_initializer *other = values->initializers;
         other < values->initializers + values->count; other++) {
        if (other->component == given->component && other->size) {
            memcpy(after + other->offset, other->value, other->size);
        }
    }
    ntl_put(encoder->writer, given->component - NTL_FIRST_COMPONENT, 4);
    for (uint32_t i = 0; given->size && i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        if (field->offset < given->offset + given->size &&
            given->offset < field->offset + field->type->size) {
            ntl_put(encoder->writer, i + 1, 4);
            ntl_encode(encoder, field->type, after + field->offset, 1);
        }
    }
    ntl_put(encoder->writer, 0, 4);
}

static void put_subject(const ntl_encoder *encoder, const ntl_action *action, ntl_block_kind kind)
{
    if (kind == NTL_BLOCK_BROADCAST || kind == NTL_BLOCK_UNPOST) {
        ntl_put(encoder->writer, action->target, 8);
    } else if (kind == NTL_BLOCK_SPAWN) {
        ntl_put(encoder->writer, action->id - NTL_FIRST_PROTOTYPE, 4);
    } else if (kind == NTL_BLOCK_SET_GLOBAL) {
        ntl_put(encoder->writer, action->id, 4);
    } else if (kind != NTL_BLOCK_TICK) {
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
    case NTL_ACTION_ADD:
    case NTL_ACTION_SET:
        for (size_t i = 0; i < values->count; i++) {
            put_initializer(encoder, action, values, &values->initializers[i], scratch);
        }
        break;
    case NTL_ACTION_REMOVE:
        ntl_put(writer, action->id - NTL_FIRST_COMPONENT, 4);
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
