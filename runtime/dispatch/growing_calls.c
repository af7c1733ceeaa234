/* <ntl/growing.h>: checks what C code hands in, and then does as a body would. */
#include "dispatch/growing.h"

#include "value/slices.h"

#include <ntl/pipe.h>

static const ntl_type message_type = {.name = "message",
                                      .kind = NTL_KIND_MESSAGE,
                                      .size = sizeof(ntl_message),
                                      .constrained = true,
                                      .grows = true};

static ntl_status outcome(ntl_context *context, bool has_succeeded)
{
    context->head.touched = true;
    return has_succeeded ? NTL_OK : ntl_growing_failure(context);
}

static bool check_target(ntl_context *context, const ntl_type *type, const void *target,
                         ntl_kind kind)
{
    if (!type || !target) {
        return ntl_fail_check(context->error, "the type or the field is NULL");
    }
    return type->kind == kind || ntl_fail_check(context->error, "%s is not a %s", type->name,
                                                kind == NTL_KIND_MAP ? "map" : "list that grows");
}

static bool check_source(ntl_context *context, const ntl_type *type, const void *value)
{
    return value ? ntl_check_value(context->schema, type, value, "", type->name, context->error)
                 : ntl_fail_check(context->error, "the %s to store is NULL", type->name);
}

ntl_status ntl_context_store(ntl_context *context, const ntl_type *type, void *to, const void *from)
{
    if (!check_target(context, type, to, type ? type->kind : NTL_KIND_STRUCT) ||
        !check_source(context, type, from)) {
        return NTL_INVALID;
    }
    return outcome(context, ntl_body_store(context, type->name, type, to, from));
}

ntl_status ntl_context_store_text(ntl_context *context, ntl_text *to, const char *bytes,
                                  size_t length)
{
    if (!to || (length && !bytes)) {
        return ntl_refuse(context, NTL_INVALID, "the string or its text is NULL");
    }
    return outcome(context,
                   ntl_body_store_text(context, "string(..)", to, length ? bytes : "", length));
}

ntl_status ntl_context_store_message(ntl_context *context, ntl_message *to, ntl_id message,
                                     const void *value, size_t size)
{
    if (!message) {
        return ntl_context_store(context, &message_type, to, &(ntl_message){0});
    }
    if (!ntl_check_message(context->schema, message, value, size, context->error)) {
        return NTL_INVALID;
    }
    const ntl_type *type = ntl_message_of(context, message);
    void *whole = ntl_take_block(context->storage.blocks, type->size);
    if (!whole) {
        return ntl_refuse_block(context, message_type.name);
    }
    ntl_message from = {message, type->size, ntl_complete_message(whole, type, value, size)};
    ntl_status status = ntl_context_store(context, &message_type, to, &from);
    ntl_give_block(context->storage.blocks, whole, type->size);
    return status;
}

static bool cut(ntl_context *context, const ntl_type *type, ntl_growing *list, size_t count)
{
    while (list->count > count) {
        if (!ntl_body_remove_item(context, type, list, list->count - 1)) {
            return false;
        }
    }
    return true;
}

ntl_status ntl_context_resize(ntl_context *context, const ntl_type *type, void *list, size_t count)
{
    if (!check_target(context, type, list, NTL_KIND_GROWING_LIST)) {
        return NTL_INVALID;
    }
    ntl_growing *growing = list;
    uint32_t had = growing->count;
    bool fits = ntl_body_reserve(context, type->name, type, growing, count);
    while (fits && growing->count < count) {
        void *item = ntl_item_of(type, list, growing->count++);
        ntl_reset_value(type->element, item);
        fits = ntl_body_own(context, type->name, type->element, item);
    }
    return outcome(context, cut(context, type, growing, fits ? count : had) && fits);
}

static bool check_position(ntl_context *context, const ntl_type *type, const ntl_growing *list,
                           size_t position, size_t end)
{
    return position < end ||
           ntl_fail_check(context->error, "position %zu is out of range for a %s of %zu items",
                          position, type->name, (size_t)list->count);
}

ntl_status ntl_context_insert(ntl_context *context, const ntl_type *type, void *list,
                              size_t position, const void *item)
{
    const ntl_growing *growing = list;
    if (!check_target(context, type, list, NTL_KIND_GROWING_LIST) ||
        !check_position(context, type, growing, position, (size_t)growing->count + 1) ||
        !check_source(context, type->element, item)) {
        return NTL_INVALID;
    }
    void *copy = ntl_copy_to_block(context, type->name, type->element, item);
    if (!copy) {
        return ntl_growing_failure(context);
    }
    bool is_in = ntl_body_insert_item(context, type->name, type, list, (uint32_t)position, copy);
    ntl_release_block(context, type->element, copy);
    return outcome(context, is_in);
}

ntl_status ntl_context_erase(ntl_context *context, const ntl_type *type, void *list,
                             size_t position)
{
    const ntl_growing *growing = list;
    if (!check_target(context, type, list, NTL_KIND_GROWING_LIST) ||
        !check_position(context, type, growing, position, growing->count)) {
        return NTL_INVALID;
    }
    return outcome(context, ntl_body_remove_item(context, type, list, (uint32_t)position));
}

static ntl_map_key key_from_c(const ntl_type *map, const void *key)
{
    ntl_kind kind = ntl_key_type(map)->kind;
    return kind == NTL_KIND_STRING || kind == NTL_KIND_GROWING_STRING
               ? (ntl_map_key){strlen(key), key}
               : ntl_key_at(ntl_key_type(map), key);
}

void *ntl_map_find(const ntl_type *type, const void *map, const void *key)
{
    unsigned char *entry = type && map && key && type->kind == NTL_KIND_MAP
                               ? ntl_map_entry(type, map, key_from_c(type, key))
                               : NULL;
    return entry ? entry + ntl_value_field(type)->offset : NULL;
}

static bool check_key(ntl_context *context, const void *key)
{
    return key || ntl_fail_check(context->error, "the key is NULL");
}

ntl_status ntl_context_put(ntl_context *context, const ntl_type *type, void *map, const void *key,
                           const void *value)
{
    if (!check_target(context, type, map, NTL_KIND_MAP) || !check_key(context, key) ||
        !check_source(context, ntl_value_field(type)->type, value)) {
        return NTL_INVALID;
    }
    const ntl_type *key_type = ntl_key_type(type);
    const ntl_type *value_type = ntl_value_field(type)->type;
    ntl_map_key given = key_from_c(type, key);
    if (!given.text && !check_source(context, key_type, key)) {
        return NTL_INVALID;
    }
    if (key_type->kind == NTL_KIND_PROTOTYPE && !given.bits) {
        return ntl_refuse(context, NTL_INVALID, "a key of %s is null", type->name);
    }
    if (key_type->kind == NTL_KIND_ENTITY && !ntl_body_slot(context, given.bits)) {
        return ntl_refuse_plainly(context, NTL_GONE);
    }
    void *copy = ntl_copy_to_block(context, type->name, value_type, value);
    if (!copy) {
        return ntl_growing_failure(context);
    }
    bool is_in = ntl_body_put(context, type->name, type, map, given, copy) != NULL;
    ntl_release_block(context, value_type, copy);
    return outcome(context, is_in && ntl_close_gaps(context, type, map));
}

ntl_status ntl_context_erase_key(ntl_context *context, const ntl_type *type, void *map,
                                 const void *key)
{
    if (!check_target(context, type, map, NTL_KIND_MAP) || !check_key(context, key)) {
        return NTL_INVALID;
    }
    if (!ntl_map_find(type, map, key)) {
        return ntl_refuse(context, NTL_MISSING, "%s has no such key", type->name);
    }
    return outcome(context, ntl_body_remove_key(context, type, map, key_from_c(type, key)) &&
                                ntl_close_gaps(context, type, map));
}

/* Gives the caller a copy of the message as the pipe left it. */
static bool answer(ntl_context *context, ntl_slice sent, void *value)
{
    ntl_dispatch *dispatch = &context->dispatch;
    size_t level = context->head.nesting;
    size_t known = dispatch->answer_capacity;
    if (!NTL_RESERVE(&context->allocator, dispatch->answers, dispatch->answer_capacity,
                     level + 1)) {
        return false;
    }
    while (known < dispatch->answer_capacity) {
        dispatch->answers[known++] = (ntl_scratch){0};
    }
    ntl_scratch *outside = &dispatch->answers[level];
    if (!ntl_scratch_reserve(outside, &context->allocator,
                             ntl_slice_outside_bytes(context->schema, sent))) {
        return false;
    }
    sent.bytes = memcpy(value, sent.bytes, sent.size);
    ntl_flatten_slice(context->schema, sent, outside->bytes);
    return true;
}

ntl_status ntl_send_growing(ntl_context *context, ntl_entity entity, ntl_id message, void *value,
                            size_t size, ntl_send_function *deliver)
{
    const ntl_type *type = ntl_message_of(context, message);
    const ntl_delivery *delivery = context->head.delivery;
    /* The message that is being handled is the world's already. */
    if (value && delivery && delivery->message == value) {
        ntl_status status = deliver(context, entity, message, value);
        ntl_body_show_to_c(context, type, value);
        return status;
    }
    void *copy = ntl_take_block(context->storage.blocks, type->size);
    if (!copy) {
        return ntl_refuse_block(context, type->name);
    }
    ntl_status status =
        ntl_own(context, type->name, type, ntl_complete_message(copy, type, value, size));
    if (status == NTL_OK) {
        status = deliver(context, entity, message, copy);
    }
    if (value && (status == NTL_OK || status == NTL_CANCELLED) &&
        !answer(context, (ntl_slice){type, 0, size, copy}, value)) {
        status = ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_release_block(context, type, copy);
    return status;
}

void ntl_show_growing_globals(ntl_context *context, size_t offset, size_t size)
{
    const ntl_type *globals = context->schema->globals;
    for (const ntl_field *field = globals->fields; field < globals->fields + globals->count;
         field++) {
        if (field->type->grows && field->offset < offset + size &&
            offset < field->offset + field->type->size) {
            void *value = (char *)context->head.globals + field->offset;
            ntl_body_note_growing_global(context, value);
            ntl_body_show_to_c(context, field->type, value);
        }
    }
}
