#include "storage/pending.h"

#include "storage/owned.h"
#include "storage/runs.h"

enum {
    FIRST_BUCKETS = 64
};

bool ntl_pending_open(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_posts *posts = &storage->posts;
    for (uint32_t i = 0; i < storage->schema->handler_count; i++) {
        const ntl_handler *handler = &storage->schema->handlers[i];
        posts->visits_parents |=
            handler->visits_parent && handler->message >= NTL_FIRST_DECLARED_MESSAGE;
    }
    for (uint32_t i = 0; i < storage->schema->message_count; i++) {
        posts->may_grow |= storage->schema->messages[i]->grows;
    }
    posts->slabs =
        ntl_allocate_zeroed(&storage->allocator, storage->schema->message_count * sizeof(ntl_slab));
    return posts->slabs && ntl_schedule_open(&posts->schedule, &storage->allocator);
}

static bool grow_buckets(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_posts *posts = &storage->posts;
    ntl_pending **old = posts->buckets;
    size_t old_count = posts->bucket_count;

    size_t count = old_count ? 2 * old_count : FIRST_BUCKETS;
    ntl_pending **buckets = ntl_allocate_zeroed(&storage->allocator, count * sizeof *buckets);
    if (!buckets) {
        return false;
    }
    posts->buckets = buckets;
    posts->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (ntl_pending *pending = old[i], *next; pending; pending = next) {
            next = pending->next_in_bucket;
            ntl_pending_index(posts, pending);
        }
    }
    NTL_RELEASE_ARRAY(&storage->allocator, old, old_count);
    return true;
}

bool ntl_pending_reserve(ntl_context *context, ntl_entity entity, ntl_id message, size_t size,
                         bool is_timer)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_posts *posts = &storage->posts;
    const ntl_allocator *allocator = &storage->allocator;
    ntl_slab *slab = &posts->slabs[message - NTL_FIRST_MESSAGE];
    if ((posts->count == posts->bucket_count && !grow_buckets(context)) ||
        !ntl_schedule_reserve(&posts->schedule, allocator, posts->bucket_count + posts->run_room) ||
        (!slab->free && !ntl_slab_refill(slab, allocator, size)) ||
        (is_timer &&
         !ntl_pages_make(&posts->timers, allocator, (uint32_t)entity, sizeof(ntl_pending *)))) {
        return false;
    }
    posts->room = posts->bucket_count;
    return true;
}

/* What looks ahead among timers finds a bucket for a run too, so there must be some. */
bool ntl_pending_make_run_room(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_posts *posts = &storage->posts;
    size_t room = 2 * posts->run_room + FIRST_BUCKETS;
    if ((!posts->bucket_count && !grow_buckets(context)) ||
        !ntl_schedule_reserve(&posts->schedule, &storage->allocator, posts->bucket_count + room)) {
        return false;
    }
    posts->run_room = room;
    return true;
}

ntl_pending *ntl_pending_find(const ntl_context *context, ntl_timer id)
{
    ntl_storage *storage = ntl_storage_of(context);
    return storage->posts.count ? *ntl_pending_link(&storage->posts, id) : NULL;
}

bool ntl_context_unpost(ntl_context *context, ntl_timer timer)
{
    ntl_pending *pending = ntl_pending_find(context, timer);
    if (pending) {
        ntl_head_of(context)->touched = true;
        ntl_pending_drop(&ntl_storage_of(context)->posts, pending);
    }
    return pending != NULL;
}

void ntl_pending_drop_timers(ntl_context *context, uint32_t slot)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_pending **first = ntl_pages_at(&storage->posts.timers, slot, sizeof *first);
    while (*first) {
        ntl_pending_drop(&storage->posts, *first);
    }
    if (storage->runs) {
        ntl_runs_end_of(context, slot, 0);
    }
}

void ntl_pending_free_value(ntl_posts *posts, ntl_pending *pending)
{
    ntl_context *context =
        (ntl_context *)((char *)posts - offsetof(ntl_storage, posts) - sizeof(ntl_context_head));
    const ntl_type *type = ntl_message_of(context, pending->message);
    if (type->grows) {
        ntl_free_owned(context, type, pending->value);
    }
}

void ntl_pending_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_posts *posts = &storage->posts;
    const ntl_allocator *allocator = &storage->allocator;
    for (size_t i = 0; posts->may_grow && i < posts->bucket_count; i++) {
        for (ntl_pending *pending = posts->buckets[i]; pending; pending = pending->next_in_bucket) {
            ntl_pending_free_value(posts, pending);
        }
    }
    for (uint32_t i = 0; posts->slabs && i < storage->schema->message_count; i++) {
        ntl_slab_release(&posts->slabs[i], allocator);
    }
    NTL_RELEASE_ARRAY(allocator, posts->slabs, storage->schema->message_count);
    ntl_schedule_release(&posts->schedule, allocator);
    NTL_RELEASE_ARRAY(allocator, posts->buckets, posts->bucket_count);
    ntl_pages_release(&posts->timers, allocator, sizeof(ntl_pending *));
}
