/* Recording a world's deliveries: who sent each, which handlers ran and for how long, and what they
 * changed. It needs a schema with `.debug true`, and changes no result.
 *
 * Thread: the gateway's. All of these wait, as in <ntl/gateway.h>.
 * Ownership: a call copies what it is given. The trace belongs to the world.
 * Failures: the log and ntl_gateway_error say why, and the trace stays as it was. */
#ifndef NTL_TRACE_H
#define NTL_TRACE_H

#include <ntl/files.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Chooses the outermost deliveries that are, or lead at once to, a delivery of this message to this
 * entity. Zero stands for any. */
typedef struct ntl_trace_filter {
    ntl_entity entity;
    ntl_id message;
    uint64_t reserved[4];
} ntl_trace_filter;

/* Zero means the default, so start from a zeroed one. */
typedef struct ntl_trace_desc {
    /* Room for records, of which the oldest give way; 16 MiB, and at least 64 KiB. */
    size_t bytes;
    ntl_trace_filter filter; /* what is kept */
    /* Nanoseconds, never going back. Called on the worker. Default: the system's steady clock. */
    uint64_t (*clock)(void *user);
    void *user;
    uint64_t reserved[8];
} ntl_trace_desc;

typedef enum ntl_trace_format {
    NTL_TRACE_LOG,   /* indented text */
    NTL_TRACE_TIMES, /* a table of the time in each handler; no filter applies to it */
    NTL_TRACE_CHROME /* Chrome trace JSON, for Perfetto */
} ntl_trace_format;

/* Begins a trace, in the place of any earlier one, and takes all the memory that it will need.
 * `desc` may be NULL. Fails with NTL_NO_MEMORY, or with NTL_INVALID if the schema lacks `.debug`.
 */
NTL_API ntl_status ntl_trace_start(ntl_gateway *gateway, const ntl_trace_desc *desc);

/* Ends the recording, and keeps it for reading. Harmless without one. */
NTL_API ntl_status ntl_trace_stop(ntl_gateway *gateway);

/* Forgets the records so far, and goes on. The times and the makers of posts stay. Harmless without
 * a trace. */
NTL_API ntl_status ntl_trace_clear(ntl_gateway *gateway);

/* Ends the recording, and frees it. Harmless without one. */
NTL_API ntl_status ntl_trace_discard(ntl_gateway *gateway);

/* Writes the trace so far, as UTF-8 and as ntl_write_file does. `filter` may be NULL. Fails with
 * NTL_FILE_ERROR, NTL_NO_MEMORY, or NTL_INVALID if there is no trace. */
NTL_API ntl_status ntl_trace_write(ntl_gateway *gateway, const char *path, ntl_trace_format format,
                                   const ntl_trace_filter *filter);

/* The same, to a new buffer with a zero byte after its end, which a failure leaves empty. */
NTL_API ntl_status ntl_trace_write_memory(ntl_gateway *gateway, ntl_buffer *buffer,
                                          ntl_trace_format format, const ntl_trace_filter *filter);

#ifdef __cplusplus
}
#endif

#endif
