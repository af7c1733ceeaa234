#include "core/delivery.h"
#include "core/values.h"

enum {
    FIRST_BUCKETS = 64
};

/* So that sixty ticks of 1/60 reach a timer of one second, however their sum rounds. */
static const double DUE_TOLERANCE = 1e-6;

bool ntl_posts_open(ntl_context *context)
{
    ntl_posts *posts = &context->posts;
    ntl_list_clear(&posts->undelayed);
    ntl_list_clear(&posts->due);
    ntl_schedule_open(&posts->schedule);
    posts->slabs =
        ntl_allocate_zeroed(&context->allocator, context->schema->message_count * sizeof(ntl_slab));
    return posts->slabs != NULL;
}

static ntl_pending *first_of(const ntl_link *list)
{
    return (ntl_pending *)ntl_list_first(list);
}

/* Ids count up, so their low bits spread evenly as they are. */
static ntl_pending **bucket_of(const ntl_posts *posts, ntl_timer id)
{
    return &posts->buckets[(uint64_t)id & (posts->bucket_count - 1)];
}

static ntl_pending **find_link(const ntl_posts *posts, ntl_timer id)
{
    ntl_pending **link = bucket_of(posts, id);
    while (*link && (*link)->id != id) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

static void file_by_id(ntl_posts *posts, ntl_pending *pending)
{
    ntl_pending **bucket = bucket_of(posts, pending->id);
    pending->next_in_bucket = *bucket;
    *bucket = pending;
}

NTL_INLINE_NEVER bool grow_buckets(ntl_context *context)
{
    ntl_posts *posts = &context->posts;
    ntl_pending **old = posts->buckets;
    size_t old_count = posts->bucket_count;

    size_t count = old_count ? 2 * old_count : FIRST_BUCKETS;
    ntl_pending **buckets = ntl_allocate_zeroed(&context->allocator, count * sizeof *buckets);
    if (!buckets) {
        return false;
    }
    posts->buckets = buckets;
    posts->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (ntl_pending *pending = old[i], *next; pending; pending = next) {
            next = pending->next_in_bucket;
            file_by_id(posts, pending);
        }
    }
    NTL_RELEASE_ARRAY(&context->allocator, old, old_count);
    return true;
}

static size_t record_size(const ntl_context *context, ntl_id message)
{
    return sizeof(ntl_pending) + ntl_message_of(context, message)->size;
}

NTL_INLINE_ALWAYS ntl_status check_post(ntl_context *context, ntl_entity entity, ntl_id message)
{
    if (!ntl_charge(context)) {
        return NTL_RUNAWAY;
    }
    if (!ntl_body_alive(context, entity)) {
        context->counters.dropped_messages++;
        return ntl_gone(context);
    }
    if (context->shutting_down) {
        return ntl_refuse_plainly(context, NTL_SHUTTING_DOWN);
    }
    if (context->posts.bytes + record_size(context, message) > context->limits.post_bytes) {
        return ntl_refuse(context, NTL_LIMIT,
                          "cannot post: pending messages have reached their limit of %zu bytes",
                          context->limits.post_bytes);
    }
    return NTL_OK;
}

/* A record that is known by its id but waits nowhere yet, or NULL. */
NTL_INLINE_ALWAYS ntl_pending *create(ntl_context *context, ntl_entity entity, ntl_id message,
                                      const void *value, ntl_timer id)
{
    ntl_posts *posts = &context->posts;
    size_t size = record_size(context, message);
    ntl_slab *slab = &posts->slabs[message - NTL_FIRST_MESSAGE];
    ntl_pending *pending = posts->count < posts->bucket_count || grow_buckets(context)
                               ? ntl_slab_take(slab, &context->allocator, size)
                               : NULL;
    if (!pending) {
        return NULL;
    }
    pending->waiter.serial = ++posts->serial;
    pending->id = id ? id : posts->serial;
    pending->bytes = (uint32_t)size;
    pending->entity = entity;
    pending->message = message;
    pending->link_of_entity = NULL;
    ntl_copy(pending->value, value, size - sizeof *pending);
    file_by_id(posts, pending);
    posts->count++;
    posts->bytes += size;
    return pending;
}

/* After this nothing leads to the record, so its own handler may unpost it or destroy its entity.
 */
static void unlink_pending(ntl_context *context, ntl_pending *pending)
{
    ntl_posts *posts = &context->posts;
    ntl_schedule_remove(&posts->schedule, &pending->waiter);
    *find_link(posts, pending->id) = pending->next_in_bucket;
    if (pending->link_of_entity) {
        *pending->link_of_entity = pending->next_of_entity;
        if (pending->next_of_entity) {
            pending->next_of_entity->link_of_entity = pending->link_of_entity;
        }
        context->counters.timers--;
    }
    posts->count--;
    posts->bytes -= pending->bytes;
}

static void recycle(ntl_context *context, ntl_pending *pending)
{
    ntl_slab_give(&context->posts.slabs[pending->message - NTL_FIRST_MESSAGE], pending);
}

static void drop(ntl_context *context, ntl_pending *pending)
{
    unlink_pending(context, pending);
    recycle(context, pending);
}

static void deliver(ntl_context *context, ntl_pending *pending)
{
    unlink_pending(context, pending);
    ntl_deliver(context, pending->entity, pending->message, pending->value);
    recycle(context, pending);
}

ntl_status ntl_body_post(ntl_context *context, ntl_entity entity, ntl_id message, const void *value,
                         ntl_timer *timer)
{
    *timer = 0;
    ntl_status status = check_post(context, entity, message);
    if (status != NTL_OK) {
        return status;
    }
    ntl_pending *pending = create(context, entity, message, value, 0);
    if (!pending) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_list_append(&context->posts.undelayed, &pending->waiter);
    context->unsettled = true;
    *timer = pending->id;
    return NTL_OK;
}

ntl_status ntl_posts_delay_as(ntl_context *context, ntl_entity entity, ntl_id message,
                              const void *value, double seconds, ntl_timer timer)
{
    ntl_posts *posts = &context->posts;
    const ntl_allocator *allocator = &context->allocator;
    if (NTL_UNLIKELY(!ntl_is_duration(seconds))) {
        ntl_check_seconds("a delay", seconds, context->error);
        return NTL_INVALID;
    }
    ntl_status status = check_post(context, entity, message);
    if (status != NTL_OK) {
        return status;
    }
    ntl_pending **first =
        ntl_pages_make(&posts->timers, allocator, (uint32_t)entity, sizeof *first);
    ntl_pending *pending = NULL;
    if (first && ntl_schedule_reserve(&posts->schedule, allocator, context->counters.timers + 1)) {
        pending = create(context, entity, message, value, timer);
    }
    if (!pending) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    pending->waiter.due = posts->origin + seconds;
    pending->link_of_entity = first;
    pending->next_of_entity = *first;
    if (*first) {
        (*first)->link_of_entity = &pending->next_of_entity;
    }
    *first = pending;
    context->head.slots[(uint32_t)entity].state |= NTL_SLOT_TIMED;
    context->counters.timers++;
    ntl_schedule_add(&posts->schedule, &pending->waiter);
    return NTL_OK;
}

ntl_status ntl_body_delay(ntl_context *context, ntl_entity entity, ntl_id message,
                          const void *value, double seconds, ntl_timer *timer)
{
    ntl_status status = ntl_posts_delay_as(context, entity, message, value, seconds, 0);
    *timer = status == NTL_OK ? context->posts.serial : 0;
    return status;
}

ntl_pending *ntl_posts_find(const ntl_context *context, ntl_timer id)
{
    return context->posts.count ? *find_link(&context->posts, id) : NULL;
}

bool ntl_context_unpost(ntl_context *context, ntl_timer timer)
{
    ntl_pending *pending = ntl_posts_find(context, timer);
    if (pending) {
        context->touched = true;
        drop(context, pending);
    }
    return pending != NULL;
}

void ntl_posts_deliver_next(ntl_context *context)
{
    deliver(context, first_of(&context->posts.undelayed));
}

void ntl_posts_collect_due(ntl_context *context)
{
    ntl_posts *posts = &context->posts;
    ntl_schedule_take_due(&posts->schedule, context->head.now + DUE_TOLERANCE, &posts->due);
}

/* Timers lie all over memory, but their order is known: while one is delivered, fetch what the next
 * will touch, and the record of the one after that. */
static void look_ahead(const ntl_context *context, const ntl_pending *timer)
{
    const ntl_posts *posts = &context->posts;
    if (timer->waiter.link.next != &posts->due) {
        const ntl_pending *next = (const ntl_pending *)timer->waiter.link.next;
        NTL_PREFETCH(next->waiter.link.next);
        NTL_PREFETCH((const char *)next->waiter.link.next + NTL_CACHE_LINE);
        NTL_PREFETCH(ntl_held_slot(context, next->entity));
        NTL_PREFETCH(bucket_of(posts, next->id));
        NTL_PREFETCH(next->link_of_entity);
    }
}

void ntl_posts_fire_next(ntl_context *context)
{
    ntl_posts *posts = &context->posts;
    ntl_pending *timer = first_of(&posts->due);
    look_ahead(context, timer);
    posts->origin = timer->waiter.due;
    deliver(context, timer);
    posts->origin = context->head.now;
}

void ntl_posts_restore_due(ntl_context *context)
{
    ntl_posts *posts = &context->posts;
    for (ntl_waiter *timer; (timer = ntl_list_first(&posts->due));) {
        ntl_schedule_remove(&posts->schedule, timer);
        ntl_schedule_add(&posts->schedule, timer);
    }
}

void ntl_posts_drop_undelayed(ntl_context *context)
{
    for (ntl_pending *post; (post = first_of(&context->posts.undelayed));) {
        drop(context, post);
    }
}

void ntl_posts_drop_timers(ntl_context *context, uint32_t slot)
{
    ntl_pending **first = ntl_pages_at(&context->posts.timers, slot, sizeof *first);
    while (*first) {
        drop(context, *first);
    }
}

void ntl_posts_release(ntl_context *context)
{
    ntl_posts *posts = &context->posts;
    const ntl_allocator *allocator = &context->allocator;
    for (uint32_t i = 0; posts->slabs && i < context->schema->message_count; i++) {
        ntl_slab_release(&posts->slabs[i], allocator);
    }
    NTL_RELEASE_ARRAY(allocator, posts->slabs, context->schema->message_count);
    ntl_schedule_release(&posts->schedule, allocator);
    NTL_RELEASE_ARRAY(allocator, posts->buckets, posts->bucket_count);
    ntl_pages_release(&posts->timers, allocator, sizeof(ntl_pending *));
}
