/* Writing and reading the numbers and text of saves and replay logs: little-endian, unaligned, with
 * text ended by a zero byte. A failure sticks, so callers look once, at the end. */
#ifndef NTL_SAVE_BYTES_H
#define NTL_SAVE_BYTES_H

#include "base/memory.h"

static inline bool ntl_is_little_endian(void)
{
    const uint16_t one = 1;
    return *(const unsigned char *)&one;
}

NTL_INLINE_ALWAYS uint64_t ntl_from_little(const unsigned char *bytes, size_t width)
{
    uint64_t value = 0;
    if (ntl_is_little_endian()) {
        memcpy(&value, bytes, width);
        return value;
    }
    while (width--) {
        value = value << 8 | bytes[width];
    }
    return value;
}

NTL_INLINE_ALWAYS void ntl_to_little(unsigned char *bytes, uint64_t value, size_t width)
{
    if (ntl_is_little_endian()) {
        memcpy(bytes, &value, width);
        return;
    }
    for (size_t i = 0; i < width; i++) {
        bytes[i] = (unsigned char)(value >> 8 * i);
    }
}

/* The bits of a number in memory, of 1, 2, 4 or 8 bytes. */
NTL_INLINE_ALWAYS uint64_t ntl_peek(const void *place, size_t width)
{
    uint64_t value = 0;
    memcpy((unsigned char *)&value + (ntl_is_little_endian() ? 0 : 8 - width), place, width);
    return value;
}

NTL_INLINE_ALWAYS void ntl_poke(void *place, uint64_t value, size_t width)
{
    memcpy(place, (unsigned char *)&value + (ntl_is_little_endian() ? 0 : 8 - width), width);
}

typedef struct ntl_writer {
    ntl_buffer buffer;
    bool failed; /* memory ran out */
} ntl_writer;

static inline ntl_writer ntl_writer_with(const ntl_allocator *allocator)
{
    return (ntl_writer){.buffer.allocator = *allocator};
}

static inline unsigned char *ntl_written(const ntl_writer *writer, size_t offset)
{
    return (unsigned char *)writer->buffer.data + offset;
}

/* Room for `size` more bytes, which is not zero, or NULL. */
NTL_INLINE_ALWAYS unsigned char *ntl_room(ntl_writer *writer, size_t size)
{
    ntl_buffer *buffer = &writer->buffer;
    if (NTL_UNLIKELY(size > buffer->capacity - buffer->size) &&
        (writer->failed ||
         !ntl_grow(&buffer->allocator, &buffer->data, &buffer->capacity, buffer->size + size, 1))) {
        writer->failed = true;
        return NULL;
    }
    buffer->size += size;
    return ntl_written(writer, buffer->size - size);
}

NTL_INLINE_ALWAYS void ntl_put(ntl_writer *writer, uint64_t value, size_t width)
{
    unsigned char *room = ntl_room(writer, width);
    if (room) {
        ntl_to_little(room, value, width);
    }
}

static inline void ntl_put_bytes(ntl_writer *writer, const void *bytes, size_t size)
{
    unsigned char *room = size ? ntl_room(writer, size) : NULL;
    if (room) {
        ntl_copy(room, bytes, size);
    }
}

static inline void ntl_put_zeros(ntl_writer *writer, size_t size)
{
    unsigned char *room = size ? ntl_room(writer, size) : NULL;
    if (room) {
        memset(room, 0, size);
    }
}

static inline void ntl_put_text(ntl_writer *writer, const char *text)
{
    ntl_put_bytes(writer, text, strlen(text) + 1);
}

static inline void ntl_put_double(ntl_writer *writer, double value)
{
    ntl_put(writer, ntl_peek(&value, 8), 8);
}

typedef struct ntl_reader {
    const unsigned char *at;
    const unsigned char *end;
    bool failed; /* the bytes ran out, or made no sense; all that is read then is zero */
} ntl_reader;

static inline ntl_reader ntl_reader_of(const void *bytes, size_t size)
{
    return (ntl_reader){bytes, (const unsigned char *)bytes + size, false};
}

static inline size_t ntl_unread(const ntl_reader *reader)
{
    return (size_t)(reader->end - reader->at);
}

/* Fails the reader unless the condition holds. Returns whether all is still well. */
NTL_INLINE_ALWAYS bool ntl_expect(ntl_reader *reader, bool condition)
{
    if (NTL_UNLIKELY(!condition)) {
        reader->at = reader->end;
        reader->failed = true;
    }
    return !reader->failed;
}

/* The next `size` bytes, or NULL. */
NTL_INLINE_ALWAYS const unsigned char *ntl_take(ntl_reader *reader, uint64_t size)
{
    if (!ntl_expect(reader, size <= ntl_unread(reader))) {
        return NULL;
    }
    reader->at += size;
    return reader->at - size;
}

NTL_INLINE_ALWAYS uint64_t ntl_get(ntl_reader *reader, size_t width)
{
    const unsigned char *bytes = ntl_take(reader, width);
    return bytes ? ntl_from_little(bytes, width) : 0;
}

/* A 32-bit number below `end`. */
static inline uint32_t ntl_get_below(ntl_reader *reader, uint64_t end)
{
    uint32_t value = (uint32_t)ntl_get(reader, 4);
    return ntl_expect(reader, value < end) ? value : 0;
}

/* A count of things of at least `least_bytes` each, so that no count outgrows the file. */
static inline uint32_t ntl_get_count(ntl_reader *reader, size_t least_bytes)
{
    return ntl_get_below(reader, ntl_unread(reader) / least_bytes + 1);
}

static inline bool ntl_get_bool(ntl_reader *reader)
{
    uint64_t value = ntl_get(reader, 1);
    return ntl_expect(reader, value <= 1) && value;
}

static inline double ntl_get_double(ntl_reader *reader)
{
    double value;
    ntl_poke(&value, ntl_get(reader, 8), 8);
    return value;
}

/* Points into the bytes. */
static inline const char *ntl_get_text(ntl_reader *reader)
{
    const unsigned char *end = reader->failed ? NULL : memchr(reader->at, 0, ntl_unread(reader));
    if (!end) {
        ntl_expect(reader, false);
        return "";
    }
    const char *text = (const char *)reader->at;
    reader->at = end + 1;
    return text;
}

/* XXH64 with a seed of zero, so that any tool can check a file. */
uint64_t ntl_checksum(const void *bytes, size_t size);

#endif
