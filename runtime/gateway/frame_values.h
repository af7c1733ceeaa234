/* A frame's own copies of what its rows and its globals point to. */
#ifndef NTL_GATEWAY_FRAME_VALUES_H
#define NTL_GATEWAY_FRAME_VALUES_H

#include "gateway/frames.h"

/* Points the growing fields of a view's rows into `outside`. False if memory runs out. */
bool ntl_flatten_rows(ntl_context *context, const ntl_view *view, bool is_built,
                      unsigned char *rows, size_t count, ntl_scratch *outside);

/* Has every frame copy anew the growing globals that may have changed since the last call. */
void ntl_find_grown_globals(ntl_frames *frames, ntl_context *context);

/* Brings a frame's copies of the growing globals up to date. False if memory runs out. */
bool ntl_copy_grown_globals(ntl_frames *frames, ntl_frame_buffer *buffer, ntl_context *context);

/* Puts those copies into the frame's globals, over the plain ones. */
void ntl_show_grown_globals(const ntl_frame_buffer *buffer);

void ntl_release_grown_globals(ntl_frame_buffer *buffer, const ntl_allocator *allocator);

#endif
