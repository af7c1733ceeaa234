/* Whole files and blocks of bytes, for the calls that store and restore a world.
 *
 * Thread: the gateway's. Memory comes from its world's allocator.
 * Failures: ntl_gateway_error names the path and the cause. Nothing is logged. */
#ifndef NTL_FILES_H
#define NTL_FILES_H

#include <ntl/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Bytes that the caller owns. They may outlive the world. All zero is an empty buffer. */
typedef struct ntl_buffer {
    void *data;
    size_t size;

    /* The rest is private. */
    size_t capacity;
    ntl_allocator allocator;
} ntl_buffer;

/* Any thread. Frees the bytes and leaves the buffer empty. NULL is ignored. */
NTL_API void ntl_buffer_free(ntl_buffer *buffer);

/* An empty buffer that will grow with the world's allocator. */
NTL_API ntl_buffer ntl_gateway_buffer(const ntl_gateway *gateway);

/* Any thread. Appends `size` zero bytes, with one more after the end, and returns the first; the
 * data may move. Returns NULL, and leaves the buffer as it was, if memory runs out. */
NTL_API void *ntl_buffer_extend(ntl_buffer *buffer, size_t size);

/* Reads a file into a new buffer, with a zero byte after its end. Fails with NTL_FILE_ERROR,
 * NTL_NO_MEMORY, or NTL_LIMIT past `most_bytes`, and then leaves the buffer empty. */
NTL_API ntl_status ntl_read_file(ntl_gateway *gateway, const char *path, size_t most_bytes,
                                 ntl_buffer *buffer);

/* Replaces a file atomically and durably: after a failure, a kill or a power cut, it is whole,
 * either as it was or as it is meant to be. Follows links. Fails with NTL_FILE_ERROR, also for a
 * file that is read-only. */
NTL_API ntl_status ntl_write_file(ntl_gateway *gateway, const char *path, const void *data,
                                  size_t size);

#ifdef __cplusplus
}
#endif

#endif
