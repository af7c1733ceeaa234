/* The handlers that `.on` joins to the pipes of other entities.
 *
 * A receiver has a list for each message that something is joined to it for. Whatever may make a
 * link only notes its holder, and the next slow delivery adds that holder's links to the lists.
 * Nothing reports a broken link: a list drops those when it is tidied, before it is run. */
#ifndef NTL_STORAGE_JOINS_H
#define NTL_STORAGE_JOINS_H

#include "storage/storage.h"

/* A handler with `.on`. */
typedef struct ntl_join {
    ntl_step step;
    uint32_t order;
    uint32_t route;
    ntl_id link_component; /* zero for `parent` */
    uint32_t link_size;    /* of that component */
    uint32_t link_offset;
} ntl_join;

/* Such a handler of one holder. */
typedef struct ntl_joined_step {
    const ntl_join *join;
    ntl_entity holder;
    /* The rest is set as the list is tidied. While the holder's slot still has this location and
     * this key, the two addresses hold, unless a component has come or gone during the delivery. */
    uint32_t location;
    uint32_t shape_key;
    union {
        void *self;
        uint64_t rank; /* while the list is sorted */
    };
    const ntl_entity *link; /* NULL for `parent` */
} ntl_joined_step;

typedef struct ntl_joined_list {
    uint64_t version; /* the routing's while the list is tidy */
    uint32_t users;   /* the receiver, and each delivery that runs it */
    uint32_t count;
    uint32_t capacity_bits;
    bool has_new_steps;
    bool has_ties; /* some handler has several holders */
    ntl_joined_step steps[];
} ntl_joined_list;

enum {
    NTL_JOINED_LIST_SIZES = 32
};

typedef struct ntl_joins {
    ntl_join *table;  /* by handler; those without `.on` are zero */
    uint32_t *routes; /* that any of them has */
    uint32_t route_count;
    struct ntl_index **indexes; /* of the fields that any of them names */
    uint32_t index_count;
    uint32_t *noted; /* the slots of holders whose links may be new */
    size_t noted_count;
    size_t noted_capacity;
    ntl_pages is_noted;
    bool has_lost_notes; /* memory ran out, so any entity may be such a holder */
    ntl_slab lists[NTL_JOINED_LIST_SIZES];
} ntl_joins;

/* The storage has none unless some handler says `.on`. */
bool ntl_joins_open(ntl_context *context);
void ntl_joins_release(ntl_context *context);

/* For an entity that may have gained a parent, a component or a field's link. */
void ntl_joins_note(ntl_context *context, ntl_entity holder);

/* For a handle that the host has reserved, and may have stored before this spawn. */
void ntl_joins_note_referrers(ntl_context *context, ntl_entity receiver);

/* Puts all new links into their lists, and marks their receivers. False if memory runs out. */
bool ntl_joins_update(ntl_context *context);

/* Straight after an update. Leaves a list with just the links that hold, in the order of their
 * turns, or removes it if none does. False if memory runs out. */
bool ntl_joins_tidy(ntl_context *context, const ntl_router *router, ntl_entity receiver);

/* For a marked entity that is being freed. */
void ntl_joins_drop(ntl_context *context, ntl_entity receiver);

/* Whom the holder's handler is joined to now. It may be gone, and is zero without the component. */
ntl_entity ntl_join_target(const ntl_context *context, const ntl_join *join, ntl_entity holder);

NTL_INLINE_ALWAYS ntl_joined_list *ntl_joined_list_of(const ntl_router *router, ntl_entity receiver)
{
    return ntl_pages_has(&router->joined, (uint32_t)receiver)
               ? *(ntl_joined_list **)ntl_pages_at(&router->joined, (uint32_t)receiver,
                                                   sizeof(void *))
               : NULL;
}

/* Whether a step of a tidy list is as it was, and its link unbroken. */
NTL_INLINE_ALWAYS bool ntl_joined_step_holds(const ntl_context *context,
                                             const ntl_joined_step *step, ntl_entity receiver)
{
    const ntl_slot *slot = ntl_held_slot(context, step->holder);
    if (slot->generation != step->holder >> 32 || slot->location != step->location ||
        ntl_tick_shape_key(context, step->holder) != step->shape_key) {
        return false;
    }
    return step->link ? *step->link == receiver
                      : ntl_body_storage(context)->nodes[(uint32_t)step->holder].parent ==
                            (uint32_t)receiver;
}

NTL_INLINE_ALWAYS void ntl_joined_list_leave(ntl_context *context, ntl_joined_list *list)
{
    if (NTL_UNLIKELY(!--list->users)) {
        ntl_slab_give(&ntl_storage_of(context)->joins->lists[list->capacity_bits], list);
    }
}

#endif
