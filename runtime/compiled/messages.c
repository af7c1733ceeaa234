/* Messages whose type only the run tells, such as stored ones. */
#include "compiled/convert.h"
#include "compiled/owners.h"
#include "dispatch/growing.h"
#include "value/growing.h"
#include "value/value.h"

#include <ntl/compiled.h>

enum {
    /* Deliveries nest a thousand deep. */
    MOST_STACK_WORDS = 16
};

static ntl_referent referent_of(const ntl_context *context, const ntl_message *stored,
                                bool is_read_only)
{
    const ntl_type *type = ntl_stored_type(context->schema, stored);
    bool is_stored =
        !is_read_only && stored->capacity && type->grows && ntl_type_holds(type, NTL_KIND_MESSAGE);
    return (ntl_referent){type, type->name, .id = stored->id,
                          .is_read_only = is_read_only || is_stored, .is_stored = is_stored};
}

ntl_reference *ntl_hold_message(ntl_context *context, const ntl_message *stored, bool is_read_only)
{
    if (!stored) {
        return NULL;
    }
    ntl_referent referent = referent_of(context, stored, is_read_only);
    return ntl_hold(context, stored->value, &referent);
}

ntl_reference *ntl_lend_message(const ntl_context *context, ntl_reference *room,
                                const ntl_message *stored, bool is_read_only)
{
    if (!stored) {
        return NULL;
    }
    ntl_referent referent = referent_of(context, stored, is_read_only);
    return ntl_lend(room, stored->value, &referent);
}

ntl_message *ntl_message_header_of(ntl_context *context, const ntl_reference *message)
{
    if (!message) {
        return NULL;
    }
    ntl_message *stored = ntl_allocate_object(context, sizeof *stored, true);
    *stored =
        (ntl_message){message->referent.id, message->referent.is_stored, message->part.address};
    return stored;
}

ntl_status ntl_send_for_answer(ntl_context *context, ntl_entity entity, ntl_message message,
                               const ntl_reference **answer)
{
    const ntl_type *type = ntl_stored_type(context->schema, &message);
    message.capacity = 0;
    message.value = ntl_copy_to_heap(context, type->name, type, message.value, 0);
    if (!message.value) {
        return NTL_FAILED;
    }
    ntl_status status = ntl_body_send(context, entity, message.id, message.value);
    *answer = status == NTL_GONE ? NULL : ntl_hold_message(context, &message, false);
    return status;
}

ntl_status ntl_send_copy(ntl_context *context, ntl_entity entity, ntl_message message)
{
    const ntl_type *type = ntl_stored_type(context->schema, &message);
    uint64_t room[MOST_STACK_WORDS];
    bool is_small = type->size <= sizeof room;
    void *copy = is_small ? memcpy(room, message.value, type->size)
                          : ntl_copy_to_block(context, type->name, type, message.value);
    if (!copy || (is_small && type->grows && !ntl_body_own(context, type->name, type, copy))) {
        return NTL_FAILED;
    }
    ntl_status status = ntl_body_send(context, entity, message.id, copy);
    (is_small ? ntl_body_release : ntl_release_block)(context, type, copy);
    return status;
}

ntl_status ntl_forward_held(ntl_context *context, ntl_entity entity, const ntl_reference *message)
{
    /* The collector must find the reference on the stack until the call is over. */
    const ntl_reference *volatile held = message;
    const ntl_type *type = message->part.type;
    void *value = message->referent.is_read_only
                      ? ntl_copy_to_heap(context, type->name, type, message->part.address, 0)
                      : message->part.address;
    ntl_status status =
        value ? ntl_body_forward(context, entity, message->referent.id, value) : NTL_FAILED;
    (void)held;
    return status;
}

ntl_id ntl_declaration_of(const ntl_context *context, ntl_value value)
{
    const ntl_reference *reference = value.as.pointer;
    if (value.kind != NTL_REFERENCE) {
        return value.kind == NTL_DECLARATION ? (ntl_id)value.as.integer : 0;
    }
    const ntl_schema *schema = context->schema;
    const ntl_type *type = reference->part.type;
    for (uint32_t i = 0;
         !reference->referent.id && type->kind == NTL_KIND_STRUCT && i < schema->struct_count;
         i++) {
        if (ntl_same_type(schema->structs[i], type)) {
            return NTL_FIRST_STRUCT + i;
        }
    }
    return reference->referent.id;
}

bool ntl_read_named_field(ntl_context *context, const ntl_reference *message,
                          const ntl_string *name, ntl_value *result)
{
    const ntl_type *type = message->part.type;
    for (const ntl_field *field = type->fields; field < type->fields + type->count; field++) {
        if (strcmp(field->name, name->bytes) == 0) {
            *result = ntl_read_part(context, message, field->name, field->type,
                                    message->part.address + field->offset);
            return true;
        }
    }
    ntl_value arguments[] = {ntl_box_object(NTL_REFERENCE, message),
                             ntl_box_object(NTL_STRING, name)};
    ntl_fail_in_vm(context, "local _1, _2 = ... return _1[_2]", (ntl_values){arguments, 2});
    return false;
}
