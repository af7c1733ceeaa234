/* An index for each field that is asked about, and the tracking of writes that keeps it right. A
 * write only marks its entity's slot; the next question reads the marked ones again. An index is
 * built by its first question, and hears of no write before that. */
#ifndef NTL_STORAGE_INDEXES_H
#define NTL_STORAGE_INDEXES_H

#include "storage/links.h"
#include "storage/point_tree.h"
#include "storage/storage.h"

/* The marks of a slot. */
enum {
    NTL_MARK_MEMBER = 1,  /* it had the component at the latest update */
    NTL_MARK_WRITTEN = 2, /* it is in the index's `written` */
    NTL_MARK_MOVED = 4,   /* it may have another entity, row or shape */
    NTL_MARK_LENT = 8     /* it is among the `loans` */
};

typedef struct ntl_index {
    bool is_stale; /* an update has work to do */
    bool is_built;
    bool is_spatial;
    ntl_id component;
    uint32_t field; /* its number in the component */
    uint32_t offset;
    uint32_t size;
    char *name; /* as Lua gives it: "Transform.Position" */
    size_t name_length;
    uint8_t *marks; /* by slot */
    size_t mark_count;
    uint32_t *written;
    size_t written_count;
    size_t written_capacity;
    size_t loan_count;
    ntl_links links;
    ntl_point_tree tree;

    /* Both may be NULL. The first is told when `is_stale` is set, and the second of each link that
     * an update makes, whose target exists or is reserved. It returns false if memory runs out. */
    void (*on_stale)(ntl_context *context);
    bool (*on_link)(ntl_context *context, const struct ntl_index *index, ntl_entity holder,
                    ntl_entity target);
    /* May be NULL too. It is told of each link that an update drops, also to build it again. */
    void (*on_unlink)(ntl_context *context, ntl_entity target);
} ntl_index;

/* A component that a running C function has a pointer to. */
typedef struct ntl_loan {
    uint32_t index;
    uint32_t slot;
} ntl_loan;

typedef struct ntl_indexes {
    ntl_index *items; /* in the order of their components */
    uint32_t count;
    uint32_t *firsts; /* by component, and one more: where its indexes begin */

    ntl_loan *loans; /* those of outer functions first */
    size_t loan_count;
    size_t loan_capacity;
    size_t loan_floor;   /* where those of the innermost function begin */
    size_t depth;        /* how many functions are running */
    bool has_lost_loans; /* for want of memory, so while any runs, anything may change */

    struct ntl_known_range *ranges; /* see storage/addresses.h */
    size_t range_count;
    size_t range_capacity;
    size_t latest_range;

    uint64_t work; /* the entities, links and nodes that were looked at; for tests */
} ntl_indexes;

/* The storage has none if its schema indexes no field. */
bool ntl_indexes_open(ntl_context *context);
void ntl_indexes_release(ntl_context *context);

/* NULL if that field is not indexed. */
ntl_index *ntl_index_of(const ntl_context *context, ntl_id component, uint32_t field);

static inline bool ntl_is_indexed(const ntl_context *context, ntl_id component)
{
    const ntl_indexes *indexes = ntl_storage_of(context)->indexes;
    uint32_t number = component - NTL_FIRST_COMPONENT;
    return indexes && indexes->firsts[number] != indexes->firsts[number + 1];
}

/* Whether an index must hear of it when the component joins or leaves an entity of that shape. */
bool ntl_indexes_follow_change(const ntl_context *context, const ntl_shape *shape,
                               ntl_id component);

/* For rows whose field may have another value. */
void ntl_index_note_rows(ntl_context *context, ntl_index *index, const uint32_t *slots,
                         size_t count);

/* For an entity that is new, is about to be freed, or has another row or shape. */
void ntl_indexes_note_move(ntl_context *context, uint32_t slot);

/* For a change of anything at all. */
void ntl_indexes_forget(ntl_context *context);

/* The rest of ntl_index_update. */
bool ntl_index_catch_up(ntl_context *context, ntl_index *index);

/* Call it before each question. False if memory runs out. */
static inline bool ntl_index_update(ntl_context *context, ntl_index *index)
{
    return !index->is_stale || ntl_index_catch_up(context, index);
}

/* C has been given these rows of a component, in a storage that has indexes. */
void ntl_lend(ntl_context *context, ntl_id component, const uint32_t *slots, size_t count);

/* Ends the loans of the innermost function. */
void ntl_end_loans(ntl_context *context);

/* The rest of ntl_leave_c. */
void ntl_close_loans(ntl_context *context, size_t outer);

/* These two go around a call of the game's C. The second takes what the first returned. */
static inline size_t ntl_enter_c(ntl_context *context)
{
    ntl_indexes *indexes = ntl_storage_of(context)->indexes;
    size_t outer = 0;
    if (indexes) {
        outer = indexes->loan_floor;
        indexes->loan_floor = indexes->loan_count;
        indexes->depth++;
    }
    return outer;
}

static inline void ntl_leave_c(ntl_context *context, size_t outer)
{
    if (ntl_storage_of(context)->indexes) {
        ntl_close_loans(context, outer);
    }
}

/* ntl_leave_c for an action's outermost function, which may have replaced the storage. */
void ntl_end_all_loans(ntl_context *context);

#endif
