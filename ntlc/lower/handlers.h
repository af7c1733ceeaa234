/* Handlers as the runtime calls them: one entity at a time, and where possible in batches. */
#ifndef NTLC_HANDLERS_H
#define NTLC_HANDLERS_H

#include "writer.h"

/* One handler on its way to C. */
struct job {
    const struct handler *handler;
    struct function_instance *body; /* NULL unless it is compiled. */
    struct function_instance *row;  /* Or NULL. */
    const char *name;
    size_t part;
    bool is_called_by_other_part; /* By a fused pipe of another part. */
    struct text initializers;     /* Of its ntl_handler. */
    struct verdict verdict;

    /* What a fused pipe of the unit at hand can be made of. */
    const char *step;        /* Its function's name. */
    const char *speculative; /* Likewise, or NULL. The code is written only if a pipe needs it. */
    const char *speculative_code;
    const struct behavior *speculative_behavior;
    bool writes_component;
    bool writes_message;
};

/* The functions that a unit gives to the table of handlers. */
struct entry_points {
    struct text code;
    struct text *prototypes; /* NULL if that table is in the same file. */
};

/* Whether it is worth analyzing as a row of a batch too: see add_handler. */
bool may_have_row(const struct unit *unit, const struct handler *handler,
                  const struct function_instance *body);

/* Goes before the definition of one of them. `c_type` is the runtime's typedef of such functions.
 */
void declare_entry_point(struct entry_points *output, const char *c_type, const char *name);

/* These need the job's instances to be written. The first is for any unit whose pipes hold the
 * handler, the second for its own unit, and the third for one that calls it there. */
void write_step(struct unit *unit, struct job *job, struct text *output);
void write_handler(struct unit *unit, struct job *job, struct entry_points *output);
void declare_step_of_other_part(struct job *job, struct text *output);

#endif
