#include "dispatch/posts.h"

#include "dispatch/delivery.h"
#include "dispatch/growing.h"
#include "dispatch/waiting.h"
#include "storage/prefetch.h"

/* So that sixty ticks of 1/60 reach a timer of one second, however their sum rounds. */
static const double DUE_TOLERANCE = 1e-6;

static ntl_pending *first_of(const ntl_link *list)
{
    return (ntl_pending *)ntl_list_first(list);
}

static size_t record_size(const ntl_context *context, ntl_id message)
{
    return sizeof(ntl_pending) + ntl_message_of(context, message)->size;
}

/* Pays for a post and makes room for it, or says why not. */
NTL_INLINE_NEVER ntl_status admit_slowly(ntl_context *context, ntl_entity entity, ntl_id message,
                                         bool is_timer)
{
    ntl_posts *posts = &context->storage.posts;
    size_t size = record_size(context, message);
    if (!ntl_charge(context)) {
        return NTL_RUNAWAY;
    }
    if (!ntl_body_alive(context, entity)) {
        context->dispatch.dropped_messages++;
        return ntl_gone(context);
    }
    if (context->dispatch.shutting_down) {
        return ntl_refuse_plainly(context, NTL_SHUTTING_DOWN);
    }
    if (posts->bytes + size > context->limits.post_bytes) {
        return ntl_refuse(context, NTL_LIMIT,
                          "cannot post: pending messages have reached their limit of %zu bytes",
                          context->limits.post_bytes);
    }
    return ntl_pending_reserve(context, entity, message, size, is_timer)
               ? NTL_OK
               : ntl_refuse_plainly(context, NTL_NO_MEMORY);
}

/* admit_slowly, where all that is left to do is to pay. */
NTL_INLINE_ALWAYS bool admit_quickly(ntl_context *context, ntl_entity entity, ntl_id message,
                                     size_t size)
{
    const ntl_posts *posts = &context->storage.posts;
    return ntl_body_alive(context, entity) && !context->dispatch.shutting_down &&
           posts->count < posts->room && posts->slabs[message - NTL_FIRST_MESSAGE].free &&
           posts->bytes + size <= context->limits.post_bytes && ntl_charge_if_able(context);
}

NTL_INLINE_ALWAYS void deliver(ntl_context *context, ntl_pending *pending)
{
    if (NTL_UNLIKELY(ntl_is_run(pending))) {
        ntl_run_resume(context, (ntl_waiting_run *)pending);
        return;
    }
    ntl_pending_unlink(&context->storage.posts, pending);
    ntl_deliver(context, pending->entity, pending->message, pending->value);
    if (NTL_UNLIKELY(context->storage.posts.may_grow)) {
        ntl_body_release(context, ntl_message_of(context, pending->message), pending->value);
    }
    ntl_pending_recycle(&context->storage.posts, pending);
}

/* For a record that has a plain copy of a message that grows. Takes it back if that fails. */
NTL_INLINE_NEVER ntl_status own_value(ntl_context *context, ntl_timer timer)
{
    ntl_pending *pending = ntl_pending_find(context, timer);
    const ntl_type *type = ntl_message_of(context, pending->message);
    ntl_status status = ntl_own(context, type->name, type, pending->value);
    if (status != NTL_OK) {
        ntl_pending_drop(&context->storage.posts, pending);
    }
    return status;
}

ntl_status ntl_body_post(ntl_context *context, ntl_entity entity, ntl_id message, const void *value,
                         ntl_timer *timer)
{
    size_t size = record_size(context, message);
    ntl_status status = admit_quickly(context, entity, message, size)
                            ? NTL_OK
                            : admit_slowly(context, entity, message, false);
    if (status != NTL_OK) {
        *timer = 0;
        return status;
    }
    ntl_pending *pending = ntl_pending_create(&context->storage.posts, entity, message, size, 0);
    pending->link_of_entity = NULL;
    ntl_list_append(&context->dispatch.undelayed, &pending->waiter);
    context->head.unsettled = true;
    *timer = pending->id;
    ntl_copy(pending->value, value, size - sizeof *pending);
    if (NTL_UNLIKELY(ntl_message_of(context, message)->grows)) {
        status = own_value(context, *timer);
        *timer = status == NTL_OK ? *timer : 0;
    }
    return status;
}

/* For a timer that is admitted. An id of zero takes the next. */
NTL_INLINE_ALWAYS void start_timer(ntl_context *context, ntl_entity entity, ntl_id message,
                                   size_t size, const void *value, double seconds, ntl_timer id)
{
    ntl_posts *posts = &context->storage.posts;
    ntl_pending *pending = ntl_pending_create(&context->storage.posts, entity, message, size, id);
    ntl_pending **first = ntl_pages_at(&posts->timers, (uint32_t)entity, sizeof *first);
    pending->waiter.due = posts->origin + seconds;
    pending->link_of_entity = first;
    pending->next_of_entity = *first;
    if (*first) {
        (*first)->link_of_entity = &pending->next_of_entity;
    }
    *first = pending;
    context->storage.head.slots[(uint32_t)entity].state |= NTL_SLOT_TIMED;
    posts->timer_count++;
    ntl_copy(pending->value, value, size - sizeof *pending);
    ntl_schedule_add(&posts->schedule, &pending->waiter);
}

ntl_status ntl_posts_delay_as(ntl_context *context, ntl_entity entity, ntl_id message,
                              const void *value, double seconds, ntl_timer timer)
{
    ntl_status status = ntl_check_seconds("a delay", seconds, context->error)
                            ? admit_slowly(context, entity, message, true)
                            : NTL_INVALID;
    if (status != NTL_OK) {
        return status;
    }
    start_timer(context, entity, message, record_size(context, message), value, seconds, timer);
    return ntl_message_of(context, message)->grows
               ? own_value(context, timer ? timer : context->storage.posts.serial)
               : NTL_OK;
}

NTL_INLINE_NEVER ntl_status delay_slowly(ntl_context *context, ntl_entity entity, ntl_id message,
                                         const void *value, double seconds, ntl_timer *timer)
{
    ntl_status status = ntl_posts_delay_as(context, entity, message, value, seconds, 0);
    *timer = status == NTL_OK ? context->storage.posts.serial : 0;
    return status;
}

ntl_status ntl_body_delay(ntl_context *context, ntl_entity entity, ntl_id message,
                          const void *value, double seconds, ntl_timer *timer)
{
    size_t size = record_size(context, message);
    if (NTL_UNLIKELY(size > sizeof(ntl_pending) + NTL_SMALL_COPY_BYTES ||
                     ntl_message_of(context, message)->grows || !ntl_is_duration(seconds) ||
                     !ntl_pages_has(&context->storage.posts.timers, (uint32_t)entity) ||
                     !admit_quickly(context, entity, message, size))) {
        return delay_slowly(context, entity, message, value, seconds, timer);
    }
    *timer = context->storage.posts.serial + 1;
    start_timer(context, entity, message, size, value, seconds, 0);
    return NTL_OK;
}

void ntl_posts_deliver_next(ntl_context *context)
{
    deliver(context, first_of(&context->dispatch.undelayed));
}

void ntl_posts_collect_due(ntl_context *context)
{
    ntl_posts *posts = &context->storage.posts;
    ntl_schedule_take_due(&posts->schedule, context->storage.head.now + DUE_TOLERANCE,
                          &context->dispatch.due);
}

/* Timers lie all over memory, but their order is known: while one is delivered, fetch what the next
 * few will touch, and the record of the one after those. */
NTL_INLINE_ALWAYS void look_ahead(const ntl_context *context, const ntl_link *timer)
{
    const ntl_posts *posts = &context->storage.posts;
    const ntl_link *first = timer->next;
    const ntl_link *second = first->next;
    const ntl_link *last = second->next;
    if (NTL_UNLIKELY(first == &context->dispatch.due || second == &context->dispatch.due ||
                     last == &context->dispatch.due)) {
        return;
    }
    const ntl_pending *third = (const ntl_pending *)last;
    NTL_PREFETCH(last->next);
    NTL_PREFETCH((const char *)last->next + offsetof(ntl_pending, message));
    NTL_PREFETCH(ntl_pending_bucket(posts, third->id));
    NTL_PREFETCH(third->link_of_entity);
    ntl_prefetch_node(context, (uint32_t)third->entity);
    if (posts->visits_parents) {
        ntl_prefetch_parent(context, (uint32_t)((const ntl_pending *)second)->entity);
        ntl_prefetch_siblings(context, (uint32_t)((const ntl_pending *)first)->entity);
    }
}

void ntl_posts_fire(ntl_context *context, double previous_tick)
{
    ntl_posts *posts = &context->storage.posts;
    do {
        ntl_pending *timer = (ntl_pending *)context->dispatch.due.next;
        look_ahead(context, context->dispatch.due.next);
        double due = ((const ntl_waiter *)timer)->due;
        posts->origin = due > previous_tick ? due : previous_tick;
        deliver(context, timer);
    } while (context->dispatch.due.next != &context->dispatch.due && !context->head.unsettled);
    posts->origin = context->storage.head.now;
}

void ntl_posts_restore_due(ntl_context *context)
{
    ntl_posts *posts = &context->storage.posts;
    for (ntl_waiter *timer; (timer = ntl_list_first(&context->dispatch.due));) {
        ntl_schedule_remove(&posts->schedule, timer);
        ntl_schedule_add(&posts->schedule, timer);
    }
}

void ntl_posts_drop_undelayed(ntl_context *context)
{
    for (ntl_pending *post; (post = first_of(&context->dispatch.undelayed));) {
        if (ntl_is_run(post)) {
            ntl_run_end(context, (ntl_waiting_run *)post);
        } else {
            ntl_pending_drop(&context->storage.posts, post);
        }
    }
}
