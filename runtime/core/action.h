/* The life of one action: its budget, the end of its outermost delivery, and running away. */
#ifndef NTL_CORE_ACTION_H
#define NTL_CORE_ACTION_H

#include "core/state.h"

/* Ends an outermost delivery: tears down what it destroyed and delivers what it posted. Rows may
 * move, so no handler may be running. */
void ntl_settle(ntl_context *context);

/* Advances the clock, fires the timers that are due and sends Tick, settling before and after
 * each. No handler may be running. */
void ntl_advance(ntl_context *context, double seconds);

/* Destroys every entity, as an action of its own. */
void ntl_shut_down(ntl_context *context);

/* For a load, runs every Uninstalled handler and ends the action. Other entities may be left, to be
 * freed with their storage. */
void ntl_clear_away(ntl_context *context);

/* Makes the action a runaway, unless it is one: calls fail, steps run out, and Lua bodies are not
 * entered, until the outermost delivery ends. Leaves the reason as the context's error, and returns
 * NTL_RUNAWAY. */
NTL_COLD ntl_status ntl_run_away(ntl_context *context, const char *format, ...) NTL_PRINTF(2, 3);

/* What a call returns in an action that is a runaway already. */
NTL_COLD ntl_status ntl_still_running_away(ntl_context *context);

static inline void ntl_action_begin(ntl_context *context)
{
    context->head.steps = (int64_t)context->limits.steps;
    context->runaway_forgiven = false;
}

enum {
    /* What the handlers of a whole level post is delivered afterwards, on one budget to which each
     * entity adds this. */
    NTL_STEPS_FOR_POSTS = 256
};

/* Gives an action that greets many entities a fresh budget, and `extra`, so that no level is too
 * large. A runaway gets none, or one mistake would cost a budget for every entity. */
static inline void ntl_renew_budget(ntl_context *context, uint64_t extra)
{
    if (!context->runaway) {
        uint64_t steps = context->limits.steps + extra;
        context->head.steps = steps < INT64_MAX ? (int64_t)steps : INT64_MAX;
    }
}

static inline void ntl_action_end(ntl_context *context)
{
    if (context->unsettled) {
        ntl_settle(context);
        context->runaway = false;
    }
}

#endif
