/* Frames, in three buffers: the worker fills one, the host reads one, and they swap theirs for the
 * third. Neither ever waits. */
#ifndef NTL_GATEWAY_FRAMES_H
#define NTL_GATEWAY_FRAMES_H

#include "dispatch/context.h"

enum {
    NTL_FRAME_BUFFERS = 3
};

typedef struct ntl_frame_buffer {
    ntl_frame frame;
    void *globals;
    bool *stale_blocks; /* of large globals: those that have changed since it was filled */
    size_t block_count;
    bool is_current; /* it is laid out for the schema that the context shows */
    ntl_frame_view *views;
    struct ntl_view_storage *storage;
    struct ntl_global_copy *grown; /* by field, if the globals grow */
} ntl_frame_buffer;

typedef struct ntl_frames {
    ntl_frame_buffer buffers[NTL_FRAME_BUFFERS];
    uint64_t dropped_keys; /* as of the latest frame */
    /* Of large globals, for tests. */
    uint64_t compared_bytes;
    uint64_t copied_bytes;
    unsigned newest;
    unsigned filling;
    unsigned shown;
    _Atomic unsigned spare;
} ntl_frames;

/* Fills in zeroed frames. Release them whether or not this succeeds. */
bool ntl_frames_open(ntl_frames *frames, ntl_context *context);
void ntl_frames_release(ntl_frames *frames, ntl_context *context);

/* The worker, when the context shows another schema. Each buffer is renewed before it is filled. */
void ntl_frames_change_schema(ntl_frames *frames);

/* The worker. If memory runs out it logs that, and the previous frame stays the newest. */
void ntl_frames_publish(ntl_frames *frames, ntl_context *context);

/* The host. */
const ntl_frame *ntl_frames_latest(ntl_frames *frames);

#endif
