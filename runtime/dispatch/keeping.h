/* Gathering the values that a run keeps, and finding its references again, for both back ends.
 *
 * They number objects in the same order, so that a world's hash does not tell them apart: a value's
 * own object first, and then the entries of each new table in turn, in the order of their keys.
 * A failure sticks, and is reported when the handler is put aside. */
#ifndef NTL_DISPATCH_KEEPING_H
#define NTL_DISPATCH_KEEPING_H

#include "dispatch/context.h"
#include "storage/runs.h"

static inline void ntl_keeping_begin(ntl_keeping *keeping)
{
    keeping->state.stack_count = keeping->state.object_count = keeping->state.data_size = 0;
    keeping->number_count = keeping->filled = 0;
    keeping->failure = NTL_OK;
}

/* Room in the data, zeroed, and good until the next call here. NULL after a failure. */
void *ntl_keep_room(ntl_context *context, size_t size, uint32_t *offset);

/* For a string, a vec3 or a vec4. */
ntl_kept ntl_keep_bytes(ntl_context *context, uint32_t kind, const void *bytes, size_t size);

/* A new table waits for its entries. `note` is the back end's, and becomes its `made_as`. */
ntl_kept ntl_keep_table(ntl_context *context, const void *table, const void *note);

/* A reference as its back end knows it. Its memory must last until the handler is put aside. */
typedef struct ntl_kept_reference {
    const void *address;
    const ntl_type *type;
    ntl_id id;
    bool is_read_only;
    bool is_initializer;
    bool is_free;      /* it is surely in no component */
    ntl_entity entity; /* that it may belong to, or zero if only a search can tell */
} ntl_kept_reference;

ntl_kept ntl_keep_reference(ntl_context *context, const ntl_kept_reference *reference);

/* Fails with an error that says what cannot be kept, such as "a function". */
NTL_COLD ntl_kept ntl_keep_nothing(ntl_context *context, const char *what);

/* Finds where each reference leads, and copies those that lead to no field. False leaves an error,
 * and nothing to release. */
bool ntl_keeping_finish(ntl_context *context);

/* Where a step leads from a value of `*type`, which becomes the type there; or NULL. */
void *ntl_follow_step(const ntl_context *context, const ntl_kept_state *state, ntl_kept step,
                      const ntl_type **type, void *value);

/* Where a path leads from `root`, which is of `type` and may be NULL; or NULL if that is gone. */
void *ntl_follow_path(const ntl_context *context, const ntl_kept_state *state,
                      const ntl_kept_object *object, const ntl_type *type, void *root);

#endif
