/* The worker's side of each action. */
#include "dispatch/action.h"
#include "dispatch/clones.h"
#include "dispatch/components.h"
#include "dispatch/entities.h"
#include "dispatch/faults.h"
#include "dispatch/posts.h"
#include "gateway/globals.h"
#include "gateway/queue.h"
#include "storage/indexes.h"
#include "storage/owned.h"
#include "storage/slots.h"

/* The host's call has returned, so a failure can only be logged. */
static void log_failure(ntl_context *context, const char *call, ntl_entity entity,
                        ntl_status status)
{
    if (status != NTL_OK && status != NTL_RUNAWAY) {
        bool harmless = status == NTL_GONE || status == NTL_MISSING;
        ntl_report_refusal(context, harmless ? NTL_LOG_WARNING : NTL_LOG_ERROR, call, entity);
    }
}

static void send(ntl_context *context, const ntl_action *action, void *payload)
{
    const ntl_type *type = ntl_message_of(context, action->id);
    ntl_status status = ntl_own(context, type->name, type, payload);
    if (status == NTL_OK) {
        ntl_body_send(context, action->target, action->id, payload);
        ntl_body_release(context, type, payload);
    }
    log_failure(context, "ntl_send", action->target, status);
}

/* False if another thread's load came between the call and now, which would have removed the
 * entity. */
static inline bool use_handle(ntl_gateway *gateway, ntl_entity entity)
{
    if (!ntl_slots_is_reserved(&gateway->world->context, entity)) {
        return false;
    }
    gateway->handles_wanted += entity >> 32 == NTL_FIRST_GENERATION;
    return true;
}

static void spawn(ntl_gateway *gateway, const ntl_action *action,
                  const ntl_initializer *initializers, size_t count)
{
    ntl_context *context = &gateway->world->context;
    if (use_handle(gateway, action->target)) {
        log_failure(context, "ntl_spawn", action->target,
                    ntl_spawn_as(context, action->target, action->id, initializers, count));
    }
}

static ntl_status set(ntl_context *context, ntl_entity entity, const ntl_values_payload *values)
{
    if (!ntl_body_alive(context, entity)) {
        return ntl_gone(context);
    }
    for (size_t i = 0; i < values->count; i++) {
        ntl_id component = values->initializers[i].component;
        if (!ntl_context_peek(context, entity, component)) {
            return ntl_refuse(context, NTL_MISSING, "the entity has no %s",
                              ntl_name_of(context->schema, component));
        }
    }
    return ntl_components_apply(context, entity, values->initializers, values->count);
}

static void delay(ntl_context *context, const ntl_action *action, const ntl_delay_payload *payload)
{
    int64_t count = payload->timer % NTL_TIMERS_PER_GATEWAY + 1;
    context->storage.posts.host_count =
        count > context->storage.posts.host_count ? count : context->storage.posts.host_count;
    /* Another thread's load came between the call and now, and one of its timers has this id. */
    if (ntl_pending_find(context, payload->timer)) {
        return;
    }
    ntl_status status = ntl_posts_delay_as(context, action->target, action->id, payload->value,
                                           payload->seconds, payload->timer);
    log_failure(context, "ntl_delay", action->target, status == NTL_GONE ? NTL_OK : status);
}

void ntl_execute(ntl_gateway *gateway, const ntl_action *action, void *payload)
{
    ntl_context *context = &gateway->world->context;
    ntl_entity entity = action->target;
    const ntl_values_payload *values = payload;
    ntl_status status;
    bool added;
    switch ((ntl_action_kind)action->kind) {
    case NTL_ACTION_SEND:
        send(context, action, payload);
        break;
    case NTL_ACTION_BROADCAST:
        log_failure(context, "ntl_broadcast", 0,
                    ntl_body_broadcast(context, action->target, action->id, payload));
        break;
    case NTL_ACTION_DELAY:
        delay(context, action, payload);
        break;
    case NTL_ACTION_UNPOST:
        ntl_context_unpost(context, (ntl_timer)action->target);
        break;
    case NTL_ACTION_SPAWN:
        spawn(gateway, action, NULL, 0);
        break;
    case NTL_ACTION_SPAWN_WITH:
        spawn(gateway, action, values->initializers, values->count);
        break;
    case NTL_ACTION_CLONE:
        if (use_handle(gateway, entity)) {
            status = ntl_clone_as(context, entity, values->original, values->initializers,
                                  values->count);
            log_failure(context, "ntl_clone", values->original, status);
        }
        break;
    case NTL_ACTION_ADD:
        status = ntl_body_add(context, entity, values->initializers, values->count, &added);
        log_failure(context, "ntl_add", entity, status);
        break;
    case NTL_ACTION_SET:
        log_failure(context, "ntl_set", entity, set(context, entity, values));
        break;
    case NTL_ACTION_REMOVE:
        status = ntl_body_remove(context, entity, action->id);
        log_failure(context, "ntl_remove", entity, status == NTL_MISSING ? NTL_OK : status);
        break;
    case NTL_ACTION_DESTROY:
        ntl_tear_down(context, entity);
        break;
    case NTL_ACTION_ATTACH: {
        const ntl_attach_payload *attach = payload;
        status = ntl_context_attach(context, entity, attach->parent,
                                    attach->named ? attach->name : NULL);
        log_failure(context, "ntl_attach", entity, status);
        break;
    }
    case NTL_ACTION_DETACH:
        ntl_context_detach(context, entity);
        break;
    case NTL_ACTION_SET_GLOBAL:
        status = ntl_store_global(context, &context->schema->globals->fields[action->id], payload);
        log_failure(context, "ntl_set_global", 0, status);
        break;
    case NTL_ACTION_TICK:
        ntl_advance(context, *(const double *)payload);
        ntl_frames_publish(&gateway->world->frames, context);
        break;
    case NTL_ACTION_RUN:
    case NTL_ACTION_LOAD:
    case NTL_ACTION_RELOAD:
    case NTL_ACTION_TREE:
    case NTL_ACTION_ASK: {
        const ntl_run_payload *run = payload;
        context->dispatch.budget.caller = NTL_CALLER_HOST;
        ntl_enter_c(context);
        run->function(context, run->data);
        ntl_end_all_loans(context);
        context->dispatch.budget.caller = NTL_CALLER_RUNTIME;
        ntl_budget_restart_clock(context);
        break;
    }
    case NTL_ACTION_PADDING:
        break;
    }
}
