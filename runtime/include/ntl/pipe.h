/* How a pipe runs. The runtime walks any pipe with these, and ntlc writes them out around the
 * handlers of a pipe that it knows in advance, which the C compiler then makes into one function.
 * Games do not include this. */
#ifndef NTL_PIPE_H
#define NTL_PIPE_H

#include <ntl/body.h>

/* One handler of a pipe. A pipe ends in a step without a function. */
typedef struct ntl_step {
    ntl_pipe_function *run; /* in a pipe's first step: what runs all of it */
    ntl_handler_function *function;
    uint32_t place;
    uint32_t size;
    const ntl_handler *handler;
} ntl_step;

/* A pipe that is running. These live on the C stack. */
typedef struct ntl_delivery {
    struct ntl_delivery *outer;
    const ntl_step *step;
    ntl_entity entity;
    void *message;
    /* While the context's `changes` is still this, every component is where it was and nothing has
     * been cancelled. */
    uint64_t began;
    bool cancelled;
} ntl_delivery;

enum {
    /* The place of a step whose component is another entity's. */
    NTL_PLACE_JOINED = NTL_PLACE_UNLISTED
};

/* A pipe with such steps. Its `entity` is that of the handler that is running. */
typedef struct ntl_joined_delivery {
    ntl_delivery delivery;
    ntl_entity receiver;
} ntl_joined_delivery;

/* The entity whose pipe the running handler is in. */
NTL_INLINE_ALWAYS ntl_entity ntl_delivery_receiver(const ntl_context *context)
{
    const ntl_delivery *delivery = ((const ntl_context_head *)context)->delivery;
    return delivery->step->place == NTL_PLACE_JOINED
               ? ((const ntl_joined_delivery *)delivery)->receiver
               : delivery->entity;
}

NTL_INLINE_ALWAYS void ntl_delivery_begin(ntl_context *context, ntl_delivery *delivery,
                                          ntl_entity entity, void *message)
{
    ntl_context_head *head = (ntl_context_head *)context;
    delivery->outer = head->delivery;
    delivery->entity = entity;
    delivery->message = message;
    delivery->began = head->changes;
    delivery->cancelled = false;
    head->delivery = delivery;
    head->nesting++;
}

NTL_INLINE_ALWAYS unsigned char *ntl_delivery_chunk(const ntl_context *context, uint32_t location)
{
    return ntl_body_storage(context)->chunks[location >> NTL_ROW_BITS];
}

/* For a step whose component, of `size` bytes, is a column. */
NTL_INLINE_ALWAYS void *ntl_step_self(const ntl_step *step, unsigned char *chunk, uint32_t location,
                                      size_t size)
{
    return chunk + step->place + (location & NTL_ROW_MASK) * size;
}

/* Moves on to such a step, and returns its `self`. */
NTL_INLINE_ALWAYS void *ntl_delivery_enter(ntl_delivery *delivery, const ntl_step *step,
                                           unsigned char *chunk, uint32_t location, size_t size)
{
    delivery->step = step;
    return ntl_step_self(step, chunk, location, size);
}

NTL_INLINE_ALWAYS bool ntl_delivery_is_disturbed(const ntl_context *context,
                                                 const ntl_delivery *delivery)
{
    return NTL_UNLIKELY(((const ntl_context_head *)context)->changes != delivery->began);
}

NTL_INLINE_ALWAYS ntl_status ntl_delivery_end(ntl_context *context, const ntl_delivery *delivery)
{
    ntl_context_head *head = (ntl_context_head *)context;
    head->nesting--;
    head->delivery = delivery->outer;
    return NTL_OK;
}

/* The message that a pipe of Tick gets. A fused one goes on through the rows that follow, for as
 * long as they have the same shape, and so saves each of them a delivery of its own. */
typedef struct ntl_tick_run {
    ntl_tick_message message;
    /* In the chunk's column of slots: the latest row that has had the message, and the end. */
    const uint32_t *latest;
    const uint32_t *end;
} ntl_tick_run;

/* What the rows of a run have in common. */
NTL_INLINE_ALWAYS uint32_t ntl_tick_shape_key(const ntl_context *context, ntl_entity entity)
{
    return ntl_held_slot(context, entity)->state & (UINT32_MAX << NTL_SHAPE_SHIFT | NTL_SLOT_ALIVE);
}

/* Moves on to the next row and its entity, unless that is not for this pipe. */
NTL_INLINE_ALWAYS bool ntl_tick_next(const ntl_context *context, ntl_tick_run *run,
                                     uint32_t shape_key, ntl_entity *entity)
{
    const uint32_t *next = run->latest + 1;
    if (NTL_UNLIKELY(next == run->end || ((const ntl_context_head *)context)->steps < 0 ||
                     ntl_tick_shape_key(context, *next) != shape_key)) {
        return false;
    }
    run->latest = next;
    *entity = (ntl_entity)ntl_held_slot(context, *next)->generation << 32 | *next;
    return true;
}

/* The ntl_pipe_function for any pipe. */
NTL_API ntl_status ntl_walk_pipe(ntl_context *context, ntl_entity entity, const ntl_step *pipe,
                                 void *message, uint32_t location);

/* A handler with `.on`. */
typedef struct ntl_join {
    ntl_step step;
    ntl_joined_function *run;
    uint32_t order;
    uint32_t route;
    struct ntl_index *index; /* of its field; NULL for `parent` */
} ntl_join;

/* Such a handler of one holder. A last step, without a handler, goes on to the receiver's pipe. */
typedef struct ntl_joined_step {
    const ntl_join *join;
    ntl_entity holder;
    union {
        void *self;
        uint64_t rank; /* while the steps are being sorted */
    };
} ntl_joined_step;

/* The ntl_joined_function for any step. A speculative one needs no record of the delivery: it works
 * on copies and jumps to the next step's function, or comes here if it fails or it is not its turn.
 */
NTL_API ntl_status ntl_walk_joined(ntl_context *context, ntl_entity receiver,
                                   const ntl_joined_step *step, void *message, const ntl_step *own,
                                   uint32_t own_order);

/* Runs the rest of the innermost delivery, looking again at the entity before each handler, and
 * ends it. */
NTL_API ntl_status ntl_delivery_finish(ntl_context *context);

#endif
