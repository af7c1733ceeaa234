/* Setting one of the globals: the host's call, and the worker's side of it. */
#include "gateway/globals.h"

#include "dispatch/growing.h"
#include "gateway/enqueue.h"
#include "gateway/refusals.h"

#include <stdio.h>

enum {
    PLACE_BYTES = 256
};

static bool is_text(const ntl_type *type)
{
    return type->kind == NTL_KIND_STRING || type->kind == NTL_KIND_GROWING_STRING;
}

static bool is_list(const ntl_type *type)
{
    return type->kind == NTL_KIND_LIST || type->kind == NTL_KIND_GROWING_LIST;
}

static bool check_global(const ntl_schema *schema, const ntl_field *field, const void *value,
                         size_t size, char *error)
{
    const ntl_type *type = field->type;
    uint32_t capacity = ntl_is_growing_kind(type) ? NTL_MAX_GROWING_COUNT : type->count;
    if (schema->opened && !ntl_check_not_removed(field->name, error)) {
        return false;
    }
    if (is_text(type)) {
        char place[PLACE_BYTES];
        snprintf(place, sizeof place, "globals.%s", field->name);
        return ntl_check_string(place, capacity, value, size, error);
    }
    if (!is_list(type)) {
        return ntl_check_size(type, size, error) &&
               ntl_check_value(schema, type, value, "globals", field->name, error);
    }
    size_t item_size = type->element->size;
    if (size % item_size || size / item_size > capacity) {
        snprintf(error, NTL_ERROR_BYTES, "cannot store %zu bytes in globals.%s: its type is %s",
                 size, field->name, type->name);
        return false;
    }
    for (size_t at = 0; type->element->constrained && at < size; at += item_size) {
        if (!ntl_check_value(schema, type->element, (const unsigned char *)value + at, "globals",
                             field->name, error)) {
            return false;
        }
    }
    return true;
}

static size_t outside_bytes(const ntl_schema *schema, const ntl_type *type, const void *value,
                            size_t size)
{
    if (type->kind != NTL_KIND_LIST) {
        return ntl_outside_bytes(schema, type, value);
    }
    size_t bytes = 0;
    for (size_t at = 0; type->grows && at < size; at += type->element->size) {
        bytes += ntl_outside_bytes(schema, type->element, (const char *)value + at);
    }
    return bytes;
}

ntl_status ntl_set_global(ntl_gateway *gateway, uint32_t field, const void *value, size_t size)
{
    ntl_status status = ntl_admit(gateway, __func__);
    if (status != NTL_OK) {
        return status;
    }
    const ntl_schema *schema = gateway->schema;
    if (field >= schema->globals->count || (size && !value)) {
        return ntl_reject(gateway, __func__, "there is no such field, or the value is NULL");
    }
    value = value ? value : "";
    if (!check_global(schema, &schema->globals->fields[field], value, size, gateway->error)) {
        return ntl_refuse_call(gateway, __func__, NTL_INVALID);
    }
    const ntl_type *type = schema->globals->fields[field].type;
    ntl_growing items = {(uint32_t)(is_list(type) ? size / type->element->size : size), 0,
                         (void *)value};
    if (ntl_is_growing_kind(type) && (is_text(type) || is_list(type))) {
        value = &items;
        size = sizeof items;
    }
    size_t used =
        type->grows ? type->size : type->items_offset + size + (type->kind == NTL_KIND_STRING);
    ntl_action action = {.kind = NTL_ACTION_SET_GLOBAL, .id = field};
    unsigned char *payload =
        ntl_queue_begin(gateway, action, used + outside_bytes(schema, type, value, size));
    if (!payload) {
        return ntl_refuse_call(gateway, __func__, NTL_NO_MEMORY);
    }
    memset(payload, 0, used);
    memcpy(payload + type->items_offset, value, size);
    if (type->kind == NTL_KIND_LIST) {
        memcpy(payload, &items.count, sizeof items.count);
    }
    ntl_flatten(schema, type, payload, payload + used);
    return ntl_queue_commit(gateway);
}

/* A list or a string may fill little of its room. */
static size_t bytes_in_use(const ntl_type *type, const void *value)
{
    if (type->kind == NTL_KIND_STRING) {
        const char *end = memchr(value, 0, type->size);
        return end ? (size_t)(end - (const char *)value) + 1 : type->size;
    }
    if (type->kind != NTL_KIND_LIST) {
        return type->size;
    }
    size_t count = *(const uint32_t *)value;
    return count <= type->count ? type->items_offset + count * type->element->size : type->size;
}

ntl_status ntl_store_global(ntl_context *context, const ntl_field *field, const void *value)
{
    const ntl_type *type = field->type;
    unsigned char *place = (unsigned char *)context->head.globals + field->offset;
    if (type->grows) {
        context->head.touched = true;
        ntl_body_note_growing_global(context, place);
        return ntl_body_store(context, field->name, type, place, value)
                   ? NTL_OK
                   : ntl_growing_failure(context);
    }
    size_t before = bytes_in_use(type, place);
    size_t after = bytes_in_use(type, value);
    size_t changed = before > after ? before : after;
    memcpy(ntl_context_globals_at(context, field->offset, changed), value, after);
    memset(place + after, 0, changed - after);
    return NTL_OK;
}
