/* The order in which an entity's handlers run, as far as it is known at build time. */
#ifndef NTLC_PIPES_H
#define NTLC_PIPES_H

#include "model.h"

/* The handlers of a prototype's components but for those with `.on`: by message, and for each in
 * the order of its pipe. */
handler_list prototype_handlers(struct arena *arena, const struct prototype *prototype);

/* The same with the handlers that the prototype's children join to it by `.on parent`. */
struct pipe_step {
    struct handler *handler;
    const struct child *child; /* NULL for one of its own. */
};

typedef ARRAY(struct pipe_step) pipe_step_list;

pipe_step_list prototype_steps(struct arena *arena, const struct prototype *prototype);

/* Whether one delivery runs both. Each wave of Tick is a delivery of its own. */
bool share_pipe(const struct handler *first, const struct handler *second);

/* As NTL spells them, in the order of their enums, and then NULL. */
extern const char *const state_names[];
extern const char *const priority_names[];

#endif
