#include "gateway/adapt.h"

#include "dispatch/faults.h"
#include "gateway/queue.h"
#include "schema/versions.h"
#include "storage/slots.h"
#include "value/slices.h"
#include "value/visit.h"

/* Whether a field beyond the first `kept` bytes has another value than its default. */
static bool sets_beyond(const ntl_schema *schema, const ntl_type *type, const unsigned char *value,
                        size_t kept)
{
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        if (field->offset + field->type->size > kept &&
            !ntl_same_value(schema, field->type, value + field->offset,
                            (const char *)type->defaults + field->offset)) {
            return true;
        }
    }
    return false;
}

/* A stored message cannot be completed where it lies, so it must be the same in both schemas. */
static bool check_stored_message(void *user, const ntl_type *type, void *value)
{
    ntl_gateway *gateway = user;
    ntl_context *context = &gateway->world->context;
    ntl_id id = ((const ntl_message *)value)->id;
    const ntl_type *old = id ? ntl_type_of(gateway->schema, id) : NULL;
    return !old || (ntl_check_kept(gateway->host, context, id, old->size) &&
                    (ntl_message_of(context, id)->size == old->size ||
                     ntl_fail_check(context->error,
                                    "a reload has enlarged %s, so this host cannot give it as a %s",
                                    old->name, type->name)));
}

bool ntl_check_stored_messages(void *gateway, const ntl_type *type, void *value)
{
    return !type->grows || ntl_visit_kind(((ntl_gateway *)gateway)->schema, type, value,
                                          NTL_KIND_MESSAGE, check_stored_message, gateway);
}

/* Fields that the host does not know get their defaults. The message begins at `start`. */
static void *adapt_message(ntl_gateway *gateway, ntl_id id, unsigned char *payload, size_t start)
{
    ntl_world *world = gateway->world;
    ntl_context *context = &world->context;
    const ntl_type *old = ntl_type_of(gateway->schema, id);
    size_t kept = ntl_kept_bytes(gateway->host, id);
    /* A typed call sets only the part that the host was built with. */
    bool sets_more = !kept || sets_beyond(gateway->schema, old, payload + start, kept);
    if ((sets_more && !ntl_check_kept(gateway->host, context, id, old->size)) ||
        !ntl_check_stored_messages(gateway, old, payload + start)) {
        return NULL;
    }
    const ntl_type *type = ntl_type_of(context->schema, id);
    if (kept < type->size) {
        if (!NTL_RESERVE(&context->allocator, world->adapted, world->adapted_capacity,
                         start + type->size)) {
            ntl_refuse_plainly(context, NTL_NO_MEMORY);
            return NULL;
        }
        memcpy(world->adapted + start, type->defaults, type->size);
        payload = memcpy(world->adapted, payload, start + kept);
    }
    bool is_valid = !type->constrained ||
                    ntl_check_value(context->schema, type, payload + start, "", "", context->error);
    return is_valid ? payload : NULL;
}

static bool check_values(ntl_gateway *gateway, const ntl_values_payload *values)
{
    ntl_context *context = &gateway->world->context;
    for (size_t i = 0; i < values->count; i++) {
        const ntl_initializer *given = &values->initializers[i];
        size_t end = given->size ? (size_t)given->offset + given->size : 0;
        ntl_slice slice = {ntl_type_of(gateway->schema, given->component), given->offset,
                           given->size, (void *)given->value};
        if (!ntl_check_kept(gateway->host, context, given->component, end) ||
            !ntl_visit_growing(slice, ntl_check_stored_messages, gateway)) {
            return false;
        }
    }
    return ntl_check_initializers(context->schema, values->initializers, values->count,
                                  context->error);
}

static bool check_spawn(ntl_gateway *gateway, const ntl_action *action, const void *payload)
{
    ntl_context *context = &gateway->world->context;
    const char *name = ntl_name_of(context->schema, action->id);
    bool fits = action->kind == NTL_ACTION_CLONE || (name && !ntl_is_removed_name(name))
                    ? action->kind == NTL_ACTION_SPAWN || check_values(gateway, payload)
                    : ntl_fail_check(context->error, "a reload has removed %s",
                                     ntl_name_of(gateway->schema, action->id));
    if (!fits && ntl_slots_is_reserved(context, action->target) &&
        ntl_slots_reach(context, action->target)) {
        ntl_slots_give(context, action->target);
    }
    return fits;
}

/* Gives the action the field's present index. */
static bool adapt_global(ntl_gateway *gateway, ntl_action *action, const void *value)
{
    ntl_context *context = &gateway->world->context;
    const ntl_type *globals = context->schema->globals;
    const ntl_field *old = &gateway->schema->globals->fields[action->id];
    const ntl_field *field = ntl_find_successor(globals, old, action->id);
    if (!field || !ntl_keeps_layout(old->type, field->type) ||
        ntl_has_moved_families(gateway->host, old)) {
        return ntl_fail_check(context->error, "a reload has %s globals.%s",
                              field ? "changed the type of" : "removed", old->name);
    }
    action->id = (ntl_id)(field - globals->fields);
    return field->type->kind == NTL_KIND_STRING ||
           (ntl_check_stored_messages(gateway, old->type, (void *)value) &&
            ntl_check_value(context->schema, field->type, value, "globals", field->name,
                            context->error));
}

static bool check_families(ntl_gateway *gateway, ntl_families families)
{
    ntl_families moved = families & gateway->host->moved_families;
    for (uint32_t i = 0; moved; i++, moved >>= 1) {
        if (moved & 1) {
            return ntl_fail_check(gateway->world->context.error,
                                  "a reload has changed the bit of the family %s: call "
                                  "ntl_gateway_schema, and look it up again",
                                  gateway->schema->families[i]);
        }
    }
    return true;
}

static void *adapt(ntl_gateway *gateway, ntl_action *action, void *payload)
{
    switch ((ntl_action_kind)action->kind) {
    case NTL_ACTION_SEND:
        return adapt_message(gateway, action->id, payload, 0);
    case NTL_ACTION_BROADCAST:
        return check_families(gateway, action->target)
                   ? adapt_message(gateway, action->id, payload, 0)
                   : NULL;
    case NTL_ACTION_DELAY:
        return adapt_message(gateway, action->id, payload, sizeof(ntl_delay_payload));
    case NTL_ACTION_SPAWN:
    case NTL_ACTION_SPAWN_WITH:
    case NTL_ACTION_CLONE:
        return check_spawn(gateway, action, payload) ? payload : NULL;
    case NTL_ACTION_ADD:
    case NTL_ACTION_SET:
        return check_values(gateway, payload) ? payload : NULL;
    case NTL_ACTION_REMOVE:
        return ntl_check_kept(gateway->host, &gateway->world->context, action->id, 0) ? payload
                                                                                      : NULL;
    case NTL_ACTION_SET_GLOBAL:
        return adapt_global(gateway, action, payload) ? payload : NULL;
    default:
        return payload;
    }
}

void *ntl_adapt_action(ntl_gateway *gateway, ntl_action *action, void *payload)
{
    static const char *const calls[] = {
        [NTL_ACTION_SEND] = "ntl_send",        [NTL_ACTION_BROADCAST] = "ntl_broadcast",
        [NTL_ACTION_DELAY] = "ntl_delay",      [NTL_ACTION_SPAWN] = "ntl_spawn",
        [NTL_ACTION_SPAWN_WITH] = "ntl_spawn", [NTL_ACTION_CLONE] = "ntl_clone",
        [NTL_ACTION_ADD] = "ntl_add",          [NTL_ACTION_SET] = "ntl_set",
        [NTL_ACTION_REMOVE] = "ntl_remove",    [NTL_ACTION_SET_GLOBAL] = "ntl_set_global"};
    payload = adapt(gateway, action, payload);
    if (!payload) {
        ntl_report_refusal(&gateway->world->context, NTL_LOG_ERROR, calls[action->kind], 0);
    }
    return payload;
}
