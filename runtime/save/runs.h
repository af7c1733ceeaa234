/* The waiting runs in a save: docs/formats.md has the encoding. They come before the timers, and
 * each says how many of those were set before it began to wait. */
#ifndef NTL_SAVE_RUNS_H
#define NTL_SAVE_RUNS_H

#include "save/snapshot.h"
#include "storage/runs.h"
#include "value/growing.h"

ntl_status ntl_runs_write(ntl_context *context, const ntl_encoder *encoder);

/* The runs that have been read, and have yet to take their places among the timers. */
typedef struct ntl_read_runs {
    struct ntl_read_run *items;
    size_t count;
    size_t next;
} ntl_read_runs;

/* Each run is kept, or else ended as the contract of `Interrupted` says. */
ntl_status ntl_runs_read(ntl_restoration *load, ntl_read_runs *read);

/* Starts the waits that began before the timer with that number, from zero, was set. */
ntl_status ntl_runs_schedule(ntl_context *context, ntl_read_runs *read, uint64_t timer);

/* A local of a frame as it was saved. */
typedef struct ntl_saved_local {
    uint64_t name;
    ntl_kept value;
} ntl_saved_local;

typedef struct ntl_saved_frame {
    uint64_t function;
    uint64_t sites; /* their kinds */
    uint32_t site;
    uint32_t local_count;
    size_t first_local;
    const ntl_wait_node *locals_now;
} ntl_saved_frame;

typedef struct ntl_saved_run {
    ntl_saved_frame *frames; /* the handler's first */
    ntl_saved_local *locals;
    size_t frame_count;
    size_t local_count;
    size_t frame_capacity;
    size_t local_capacity;
    const char *misfit; /* why it cannot go on */
    /* Room for checking its tables. */
    uint32_t *queue;
    size_t queue_capacity;
} ntl_saved_run;

/* Whether the handler with that index can go on with a run, whose objects have been gathered. If
 * so, its frames have been too. */
bool ntl_run_fits(ntl_context *context, ntl_saved_run *saved, uint32_t handler, ntl_id awaited);

/* The running schema's type that has that name or had it, or NULL. */
const ntl_type *ntl_find_type(const ntl_schema *schema, const char *name);

/* Its place among its component's handlers for its message that wait. */
uint32_t ntl_waiting_ordinal(const ntl_schema *schema, uint32_t handler);

enum {
    /* A step of a path, in an array by enum or a map whose keys are an enum's members. */
    NTL_SAVED_MEMBER = NTL_KEPT_LOST + 1
};

/* The enum of such an array or map, and otherwise NULL. */
static inline const ntl_type *ntl_enum_of_keys(const ntl_type *type)
{
    return type->kind == NTL_KIND_MAP && ntl_key_type(type)->kind == NTL_KIND_ENUM
               ? ntl_key_type(type)
               : type->index;
}

/* The type that a step of a path leads to, or NULL. */
const ntl_type *ntl_type_after_step(const ntl_schema *schema, const ntl_type *type, ntl_kept step);

#endif
