/* The handlers that `.on` joins to the pipes of other entities.
 *
 * A receiver has a list for each message that something is joined to it for. Whatever may make a
 * link only notes its holder, and the next slow delivery adds that holder's links to the lists.
 * Whatever may break a link or move its holder marks the list as untidy, and disturbs the
 * deliveries under way. A list is tidied before it is run. */
#ifndef NTL_STORAGE_JOINS_H
#define NTL_STORAGE_JOINS_H

#include "storage/storage.h"

typedef struct ntl_joined_list {
    uint32_t count; /* without the last step, which only a tidy list has */
    uint32_t users; /* the receiver, and each delivery that walks it */
    uint32_t capacity_bits;
    bool is_tidy;
    ntl_joined_step steps[];
} ntl_joined_list;

enum {
    NTL_JOINED_LIST_SIZES = 32
};

typedef struct ntl_joins {
    ntl_join *table;  /* by handler; those without `.on` are zero */
    ntl_join end;     /* of the last step of each list */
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
    uint64_t work; /* the links that were looked up; for tests */
} ntl_joins;

/* The storage has none unless some handler says `.on`. */
bool ntl_joins_open(ntl_context *context);
void ntl_joins_release(ntl_context *context);

/* For an entity that may have gained a parent, a component or a field's link. */
void ntl_joins_note(ntl_context *context, ntl_entity holder);

/* For an NTL_SLOT_HOLDER that is destroyed, or is about to have another row or shape. */
void ntl_joins_note_change(ntl_context *context, uint32_t holder);

/* For the entity in a slot, to which some link may have broken. */
void ntl_joins_note_break(ntl_context *context, uint32_t receiver);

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

NTL_INLINE_ALWAYS void ntl_joined_list_leave(ntl_context *context, ntl_joined_list *list)
{
    if (NTL_UNLIKELY(!--list->users)) {
        ntl_slab_give(&ntl_storage_of(context)->joins->lists[list->capacity_bits], list);
    }
}

#endif
