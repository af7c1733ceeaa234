/* Handles: giving out slots, and taking them back so that no old handle names a new entity. */
#ifndef NTL_CORE_SLOTS_H
#define NTL_CORE_SLOTS_H

#include "core/state.h"

enum {
    NTL_FIRST_GENERATION = 1
};

/* Any thread. A handle whose slot was never used, or zero if none is left. */
ntl_entity ntl_slots_unused(ntl_context *context);

/* Makes sure that the handle's slot exists. False if memory runs out. */
bool ntl_slots_reach(ntl_context *context, ntl_entity entity);

/* ntl_slots_take, once no slot is free. */
ntl_entity ntl_slots_take_fresh(ntl_context *context);

/* A handle from a slot that was used before, or zero. */
static inline ntl_entity ntl_slots_take_free(ntl_context *context)
{
    uint32_t index = context->free_slot;
    if (!index) {
        return 0;
    }
    context->free_slot = context->head.slots[index].location;
    return ntl_handle_of(context, index);
}

/* A handle whose slot exists and is empty; zero, with the context's error set, if there is none. */
static inline ntl_entity ntl_slots_take(ntl_context *context)
{
    return context->free_slot ? ntl_slots_take_free(context) : ntl_slots_take_fresh(context);
}

/* Makes a handle stale for good. A slot that has used its last generation is retired. */
static inline void ntl_slots_give(ntl_context *context, ntl_entity entity)
{
    ntl_slot *slot = &context->head.slots[(uint32_t)entity];
    *slot = (ntl_slot){.generation = (uint32_t)(entity >> 32) + 1, .location = context->free_slot};
    if (slot->generation) {
        context->free_slot = (uint32_t)entity;
    }
}

#endif
