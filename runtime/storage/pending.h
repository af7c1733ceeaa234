/* The records of posts and timers that have yet to be delivered. */
#ifndef NTL_STORAGE_PENDING_H
#define NTL_STORAGE_PENDING_H

#include "storage/schedule.h"

typedef struct ntl_pending {
    ntl_waiter waiter;
    struct ntl_pending *next_in_bucket;
    ntl_timer id;
    ntl_entity entity;
    /* Timers only: the entity's list of them. */
    struct ntl_pending **link_of_entity;
    struct ntl_pending *next_of_entity;
    ntl_id message;
    uint32_t bytes;
    uint64_t value[];
} ntl_pending;

typedef struct ntl_posts {
    struct ntl_pending **buckets; /* by id */
    size_t bucket_count;
    size_t count;
    size_t timer_count; /* the others have no delay */
    size_t room;        /* how many the buckets and the heap can take */
    size_t run_room;    /* how many waiting runs the heap can take besides */
    size_t bytes;
    bool visits_parents; /* a timer may reach a handler with that hint */
    bool may_grow;       /* some message does */
    int64_t serial;
    int64_t host_count; /* no gateway has numbered more timers than this */
    double origin;      /* what a delay counts from: the clock, but see ntl_posts_fire */
    ntl_slab *slabs;    /* by message */
    ntl_pages timers;   /* by slot, the entity's first timer */
    ntl_schedule schedule;
} ntl_posts;

/* The host numbers its own timers, from here up, so that it need not wait for an id. An id holds
 * its gateway's number above a count. */
#define NTL_FIRST_HOST_TIMER (INT64_C(1) << 62)
#define NTL_TIMERS_PER_GATEWAY (INT64_C(1) << 44)

bool ntl_pending_open(ntl_context *context);
void ntl_pending_release(ntl_context *context);

/* Makes sure of the memory for one more record of `size` bytes. */
bool ntl_pending_reserve(ntl_context *context, ntl_entity entity, ntl_id message, size_t size,
                         bool is_timer);

/* NULL if it is not pending. */
ntl_pending *ntl_pending_find(const ntl_context *context, ntl_timer id);

/* Makes `run_room` larger. */
bool ntl_pending_make_run_room(ntl_context *context);

/* And the entity's waiting runs. */
void ntl_pending_drop_timers(ntl_context *context, uint32_t slot);

/* Ids count up, so their low bits spread evenly as they are. */
static inline ntl_pending **ntl_pending_bucket(const ntl_posts *posts, ntl_timer id)
{
    return &posts->buckets[(uint64_t)id & (posts->bucket_count - 1)];
}

static inline ntl_pending **ntl_pending_link(const ntl_posts *posts, ntl_timer id)
{
    ntl_pending **link = ntl_pending_bucket(posts, id);
    while (*link && (*link)->id != id) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

static inline void ntl_pending_index(ntl_posts *posts, ntl_pending *pending)
{
    ntl_pending **bucket = ntl_pending_bucket(posts, pending->id);
    pending->next_in_bucket = *bucket;
    *bucket = pending;
}

/* Takes a reserved record, and lists it by its id. It is in no queue yet, and has no value. An id
 * of zero takes the next. */
NTL_INLINE_ALWAYS ntl_pending *ntl_pending_create(ntl_posts *posts, ntl_entity entity,
                                                  ntl_id message, size_t size, ntl_timer id)
{
    ntl_slab *slab = &posts->slabs[message - NTL_FIRST_MESSAGE];
    ntl_pending *pending = slab->free;
    slab->free = *(void **)pending;
    pending->waiter.serial = ++posts->serial;
    pending->id = id ? id : posts->serial;
    pending->bytes = (uint32_t)size;
    pending->entity = entity;
    pending->message = message;
    ntl_pending_index(posts, pending);
    posts->count++;
    posts->bytes += size;
    return pending;
}

/* Afterwards its own handler may unpost it or destroy its entity without harm. */
NTL_INLINE_ALWAYS void ntl_pending_unlink(ntl_posts *posts, ntl_pending *pending)
{
    ntl_schedule_remove(&posts->schedule, &pending->waiter);
    *ntl_pending_link(posts, pending->id) = pending->next_in_bucket;
    if (pending->link_of_entity) {
        *pending->link_of_entity = pending->next_of_entity;
        if (pending->next_of_entity) {
            pending->next_of_entity->link_of_entity = pending->link_of_entity;
        }
        posts->timer_count--;
    }
    posts->count--;
    posts->bytes -= pending->bytes;
}

void ntl_pending_free_value(ntl_posts *posts, ntl_pending *pending);

static inline void ntl_pending_recycle(ntl_posts *posts, ntl_pending *pending)
{
    if (NTL_UNLIKELY(posts->may_grow)) {
        ntl_pending_free_value(posts, pending);
    }
    ntl_slab_give(&posts->slabs[pending->message - NTL_FIRST_MESSAGE], pending);
}

static inline void ntl_pending_drop(ntl_posts *posts, ntl_pending *pending)
{
    ntl_pending_unlink(posts, pending);
    ntl_pending_recycle(posts, pending);
}

#endif
