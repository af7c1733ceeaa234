/* The part of <ntl/context.h> that checks what C code hands in, and then does as a body would. */
#include "dispatch/delivery.h"
#include "dispatch/growing.h"
#include "dispatch/rooms.h"
#include "storage/attributes.h"
#include "storage/indexes.h"

enum {
    /* A terminal takes minutes for the lines of a whole budget at one step each. */
    PRINT_STEPS = 64
};

void *ntl_context_user(const ntl_context *context)
{
    return context->user;
}

const ntl_schema *ntl_context_schema(const ntl_context *context)
{
    return context->shown;
}

double ntl_context_now(const ntl_context *context)
{
    return context->storage.head.now;
}

void *ntl_context_globals(ntl_context *context)
{
    context->head.touched = true;
    context->dispatch.may_have_stored_globals = true;
    if (context->schema->globals->grows) {
        ntl_show_growing_globals(context, 0, context->schema->globals->size);
    }
    return context->head.globals;
}

void *ntl_context_globals_at(ntl_context *context, size_t offset, size_t size)
{
    size_t all = context->schema->globals->size;
    if (!size || offset > all || size > all - offset) {
        ntl_refuse(context, NTL_INVALID, "the globals have %zu bytes, and so no %zu from byte %zu",
                   all, size, offset);
        return NULL;
    }
    unsigned char *part = (unsigned char *)context->head.globals + offset;
    context->head.touched = true;
    ntl_body_note_store(context, part, size);
    if (context->schema->globals->grows) {
        ntl_show_growing_globals(context, offset, size);
    }
    return part;
}

void ntl_context_print(ntl_context *context, const char *line, size_t length)
{
    context->head.steps -= context->head.nesting ? PRINT_STEPS : 0;
    context->log.print(context->user, line ? line : "", line ? length : 0);
}

const char *ntl_context_error(const ntl_context *context)
{
    return context->error;
}

ntl_entity ntl_context_spawn(ntl_context *context, ntl_id prototype,
                             const ntl_initializer *initializers, size_t count)
{
    const ntl_schema *schema = context->schema;
    if (NTL_UNLIKELY(prototype - NTL_FIRST_PROTOTYPE >= schema->prototype_count)) {
        ntl_check_id(schema, prototype, NTL_FIRST_PROTOTYPE, context->error);
        return 0;
    }
    if (count && !ntl_check_initializers(schema, initializers, count, context->error)) {
        return 0;
    }
    return ntl_body_spawn(context, prototype, initializers, count);
}

NTL_INLINE_NEVER void *get_with_checks(ntl_context *context, ntl_entity entity, ntl_id component)
{
    if (!ntl_check_id(context->schema, component, NTL_FIRST_COMPONENT, context->error) ||
        !ntl_body_slot(context, entity)) {
        return NULL;
    }
    const ntl_type *type = ntl_component_of(context, component)->type;
    void *value = ntl_held_get(context, entity, component, type->size);
    if (value) {
        ntl_body_show_to_c(context, type, value);
    }
    return value;
}

NTL_INLINE_ALWAYS void *get(ntl_context *context, ntl_entity entity, ntl_id component)
{
    uint32_t index = component - NTL_FIRST_COMPONENT;
    const ntl_slot *slot = ntl_body_slot(context, entity);
    context->head.touched = true;
    if (NTL_UNLIKELY(index >= context->schema->component_count || !slot ||
                     ntl_component_of(context, component)->type->grows)) {
        return get_with_checks(context, entity, component);
    }
    /* No entity has a component that a reload removed. */
    uint32_t place = context->storage.head.place_tables[slot->state >> NTL_SHAPE_SHIFT][index];
    if (NTL_UNLIKELY(place <= NTL_PLACE_UNLISTED) && place != NTL_PLACE_SIDE &&
        context->schema->opened) {
        return get_with_checks(context, entity, component);
    }
    return ntl_held_get(context, entity, component,
                        ntl_component_of(context, component)->type->size);
}

NTL_INLINE_NEVER void *get_and_lend(ntl_context *context, ntl_entity entity, ntl_id component)
{
    void *found = get(context, entity, component);
    if (found) {
        ntl_lend(context, component, &(uint32_t){(uint32_t)entity}, 1);
    }
    return found;
}

void *ntl_context_get(ntl_context *context, ntl_entity entity, ntl_id component)
{
    return NTL_UNLIKELY(context->storage.indexes) ? get_and_lend(context, entity, component)
                                                  : get(context, entity, component);
}

const void *ntl_context_peek(ntl_context *context, ntl_entity entity, ntl_id component)
{
    return get(context, entity, component);
}

void ntl_context_done_writing(ntl_context *context)
{
    if (context->storage.indexes) {
        ntl_end_loans(context);
    }
}

NTL_INLINE_NEVER ntl_status accept_slowly(ntl_context *context, ntl_id message, const void **value,
                                          size_t size)
{
    if (!ntl_check_message(context->schema, message, *value, size, context->error)) {
        return NTL_INVALID;
    }
    const ntl_type *type = ntl_message_of(context, message);
    if (!*value) {
        *value = type->defaults;
    } else if (size < type->size) {
        /* Only a native handler of a runaway chain gets so deep, and there is no room for it. */
        if (context->head.nesting > NTL_MAX_NESTING) {
            return ntl_still_running_away(context);
        }
        void *room = ntl_message_room(context);
        if (!room) {
            return NTL_NO_MEMORY;
        }
        *value = ntl_complete_message(room, type, *value, size);
    }
    return NTL_OK;
}

/* Checks a message, and points `value` at a whole one, which lasts until the next delivery. */
NTL_INLINE_ALWAYS ntl_status accept(ntl_context *context, ntl_id message, const void **value,
                                    size_t size)
{
    if (*value && ntl_is_plain_message(context->dispatch.plain, message, size)) {
        return NTL_OK;
    }
    const void *whole = *value;
    ntl_status status = accept_slowly(context, message, &whole, size);
    *value = whole;
    return status;
}

NTL_INLINE_NEVER ntl_status send_with_checks(ntl_context *context, ntl_entity entity,
                                             ntl_id message, void *value, size_t size,
                                             ntl_send_function *deliver)
{
    if (!ntl_is_plain_message(context->dispatch.plain, message, size) &&
        !ntl_check_message(context->schema, message, value, size, context->error)) {
        return NTL_INVALID;
    }
    const ntl_type *type = ntl_message_of(context, message);
    if (type->grows) {
        return ntl_send_growing(context, entity, message, value, size, deliver);
    }
    if (value && size == type->size) {
        return deliver(context, entity, message, value);
    }
    if (context->dispatch.runaway) {
        return ntl_still_running_away(context);
    }
    void *room = ntl_message_room(context);
    if (!room) {
        return NTL_NO_MEMORY;
    }
    ntl_status status =
        deliver(context, entity, message, ntl_complete_message(room, type, value, size));
    if (value) {
        memcpy(value, room, size);
    }
    return status;
}

ntl_status ntl_context_send(ntl_context *context, ntl_entity entity, ntl_id message, void *value,
                            size_t size)
{
    if (NTL_UNLIKELY(!value || !ntl_is_plain_message(context->dispatch.plain, message, size))) {
        return send_with_checks(context, entity, message, value, size, ntl_body_send);
    }
    return ntl_deliver(context, entity, message, value);
}

ntl_status ntl_context_forward(ntl_context *context, ntl_entity entity, ntl_id message, void *value,
                               size_t size)
{
    return send_with_checks(context, entity, message, value, size, ntl_body_forward);
}

ntl_status ntl_context_broadcast(ntl_context *context, ntl_families families, ntl_id message,
                                 const void *value, size_t size)
{
    if (!ntl_is_plain_message(context->dispatch.plain, message, size) &&
        !ntl_check_message(context->schema, message, value, size, context->error)) {
        return NTL_INVALID;
    }
    const ntl_type *type = ntl_message_of(context, message);
    if (!value || size == type->size) {
        return ntl_body_broadcast(context, families, message, value ? value : type->defaults);
    }
    /* The broadcast needs this level's room for each entity's copy. */
    void *whole = ntl_allocate(&context->allocator, type->size);
    if (!whole) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_status status = ntl_body_broadcast(context, families, message,
                                           ntl_complete_message(whole, type, value, size));
    ntl_release(&context->allocator, whole, type->size);
    return status;
}

ntl_timer ntl_context_post(ntl_context *context, ntl_entity entity, ntl_id message,
                           const void *value, size_t size)
{
    ntl_timer timer = 0;
    if (accept(context, message, &value, size) == NTL_OK) {
        ntl_body_post(context, entity, message, value, &timer);
    }
    return timer;
}

ntl_timer ntl_context_delay(ntl_context *context, ntl_entity entity, ntl_id message,
                            const void *value, size_t size, double seconds)
{
    ntl_timer timer = 0;
    if (accept(context, message, &value, size) == NTL_OK) {
        ntl_body_delay(context, entity, message, value, seconds, &timer);
    }
    return timer;
}

ntl_status ntl_context_emit(ntl_context *context, ntl_id message, const void *value, size_t size)
{
    ntl_status status = accept(context, message, &value, size);
    if (status == NTL_OK) {
        context->head.touched = true;
        ntl_body_emit(context, message, value);
    }
    return status;
}

ntl_status ntl_context_set_attribute(ntl_context *context, ntl_entity entity,
                                     const ntl_attribute *attribute)
{
    return ntl_check_attribute(attribute, context->error)
               ? ntl_attributes_set(context, entity, attribute)
               : NTL_INVALID;
}
