/* All that the runtime asks of the file system. */

#include "gateway/files.h"

#include "gateway/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATH_BYTES = 4096,
    MOST_LINKS = 40,
    REASON_BYTES = 128,
    FIRST_READ_BYTES = 64 * 1024
};

/* One name for each target, so that what a kill leaves behind is reused by the next write. */
static const char UNFINISHED_SUFFIX[] = ".unfinished";

static ntl_status refuse_file(char *error, const char *verb, const char *path, int code)
{
    char reason[REASON_BYTES] = "unknown error";
    strerror_r(code, reason, sizeof reason);
    return ntl_note(error, NTL_FILE_ERROR, "cannot %s %.800s: %s", verb, path, reason);
}

void ntl_buffer_free(ntl_buffer *buffer)
{
    if (buffer) {
        ntl_release(&buffer->allocator, buffer->data, buffer->capacity);
        *buffer = (ntl_buffer){0};
    }
}

ntl_buffer ntl_gateway_buffer(const ntl_gateway *gateway)
{
    return gateway ? (ntl_buffer){.allocator = gateway->world->context.allocator} : (ntl_buffer){0};
}

void *ntl_buffer_extend(ntl_buffer *buffer, size_t size)
{
    if (!buffer || size >= SIZE_MAX - buffer->size) {
        return NULL;
    }
    size_t needed = buffer->size + size + 1;
    buffer->allocator = ntl_choose_allocator(buffer->allocator);
    if (needed > buffer->capacity &&
        !ntl_grow(&buffer->allocator, &buffer->data, &buffer->capacity, needed, 1)) {
        return NULL;
    }
    void *added = memset((char *)buffer->data + buffer->size, 0, size + 1);
    buffer->size += size;
    return added;
}

/* Reads to the end, since a pipe has no size and a file may grow meanwhile. */
static ntl_status read_all(int file, const char *path, size_t most_bytes, ntl_buffer *buffer,
                           char *error)
{
    struct stat facts = {0};
    size_t expected =
        fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) ? (size_t)facts.st_size : 0;
    if (S_ISCHR(facts.st_mode) || S_ISBLK(facts.st_mode)) {
        return ntl_note(error, NTL_FILE_ERROR, "cannot read %.800s: it is a device", path);
    }
    for (;;) {
        if (expected > most_bytes || buffer->size > most_bytes) {
            return ntl_note(error, NTL_LIMIT, "%.800s is larger than the limit of %zu bytes", path,
                            most_bytes);
        }
        size_t wanted = 2 + (buffer->size <= expected ? expected : buffer->size + FIRST_READ_BYTES);
        if (wanted > buffer->capacity &&
            !ntl_grow(&buffer->allocator, &buffer->data, &buffer->capacity, wanted, 1)) {
            return ntl_note(error, NTL_NO_MEMORY, "out of memory for %.800s", path);
        }
        char *end = (char *)buffer->data + buffer->size;
        ssize_t count = read(file, end, buffer->capacity - 1 - buffer->size);
        if (count == 0) {
            *end = '\0';
            return NTL_OK;
        }
        if (count < 0 && errno != EINTR) {
            return refuse_file(error, "read", path, errno);
        }
        buffer->size += count > 0 ? (size_t)count : 0;
    }
}

ntl_status ntl_read_file(ntl_gateway *gateway, const char *path, size_t most_bytes,
                         ntl_buffer *buffer)
{
    if (!gateway) {
        return NTL_INVALID;
    }
    if (!path || !buffer) {
        return ntl_note(gateway->error, NTL_INVALID, "the path or the buffer is NULL");
    }
    *buffer = (ntl_buffer){.allocator = gateway->world->context.allocator};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return refuse_file(gateway->error, "read", path, errno);
    }
    ntl_status status = read_all(file, path, most_bytes, buffer, gateway->error);
    close(file);
    if (status != NTL_OK) {
        ntl_buffer_free(buffer);
    }
    return status;
}

static bool write_all(int file, const unsigned char *data, size_t size)
{
    while (size) {
        ssize_t count = write(file, data, size);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        data += count > 0 ? count : 0;
        size -= count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* Two writers of one path take turns. The one that waited may find that the other has renamed the
 * file that it locked, and starts over. */
static int open_unfinished(const char *path)
{
    for (;;) {
        int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
        if (file < 0) {
            return file;
        }
        int locking = flock(file, LOCK_EX);
        while (locking != 0 && errno == EINTR) {
            locking = flock(file, LOCK_EX);
        }
        struct stat held;
        struct stat named;
        if (locking != 0 || fstat(file, &held) != 0 ||
            (stat(path, &named) == 0 && named.st_ino == held.st_ino)) {
            return file;
        }
        close(file);
    }
}

/* A rename outlasts a power cut only once its folder is on the disk. Not every file system can be
 * asked, and the file is whole either way. */
static void sync_folder_of(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash) {
        slash[1] = '\0';
    }
    int folder = open(slash ? path : ".", O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/* Puts in the PATH_BYTES at `target` what the path leads to, which need not exist yet. Returns zero
 * or an error's code. */
static int follow_links(const char *path, char *target)
{
    char next[PATH_BYTES];
    size_t folder_length = 0;
    for (int links = 0; links <= MOST_LINKS; links++, path = next) {
        size_t length = strlen(path);
        if (!length || folder_length + length >= PATH_BYTES - 1) {
            return length ? ENAMETOOLONG : ENOENT;
        }
        memcpy(target + folder_length, path, length + 1);
        ssize_t count = readlink(target, next, sizeof next - 1);
        if (count < 0) {
            return 0;
        }
        next[count] = '\0';
        const char *slash = strrchr(target, '/');
        folder_length = slash && *next != '/' ? (size_t)(slash + 1 - target) : 0;
    }
    return ELOOP;
}

/* Why the file must not be replaced, or NULL. A rename would not mind that it is read-only. */
static const char *find_obstacle(const struct stat *facts)
{
    if (!S_ISREG(facts->st_mode)) {
        return S_ISDIR(facts->st_mode) ? "a folder" : "not a regular file";
    }
    return facts->st_mode & S_IWUSR ? NULL : "read-only";
}

ntl_status ntl_write_file(ntl_gateway *gateway, const char *path, const void *data, size_t size)
{
    if (!gateway) {
        return NTL_INVALID;
    }
    if (!path || (size && !data)) {
        return ntl_note(gateway->error, NTL_INVALID, "the path or the data is NULL");
    }
    char target[PATH_BYTES];
    int code = follow_links(path, target);
    if (code) {
        return refuse_file(gateway->error, "write", path, code);
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    const char *obstacle = exists ? find_obstacle(&old) : NULL;
    if (obstacle) {
        return ntl_note(gateway->error, NTL_FILE_ERROR, "cannot write %.800s: it is %s", path,
                        obstacle);
    }
    char unfinished[PATH_BYTES + sizeof UNFINISHED_SUFFIX];
    snprintf(unfinished, sizeof unfinished, "%s%s", target, UNFINISHED_SUFFIX);
    int file = open_unfinished(unfinished);
    if (file < 0) {
        return refuse_file(gateway->error, "write", path, errno);
    }
    if (exists) {
        fchmod(file, old.st_mode & 0777);
    }
    bool written = ftruncate(file, 0) == 0 && write_all(file, data, size) && fsync(file) == 0 &&
                   rename(unfinished, target) == 0;
    code = errno;
    if (!written) {
        unlink(unfinished);
    }
    close(file);
    if (!written) {
        return refuse_file(gateway->error, "write", path, code);
    }
    sync_folder_of(unfinished);
    return NTL_OK;
}

ntl_status ntl_stream_open(ntl_stream *stream, const char *path, char *error)
{
    snprintf(stream->path, sizeof stream->path, "%s", path);
    stream->file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    stream->is_open = stream->file >= 0;
    return stream->is_open ? NTL_OK : refuse_file(error, "write", path, errno);
}

ntl_status ntl_stream_write(ntl_stream *stream, const void *data, size_t size, char *error)
{
    return write_all(stream->file, data, size) ? NTL_OK
                                               : refuse_file(error, "write", stream->path, errno);
}

ntl_status ntl_stream_close(ntl_stream *stream, char *error)
{
    if (!stream->is_open) {
        return NTL_OK;
    }
    /* A pipe has no disk to wait for. */
    bool synced = fsync(stream->file) == 0 || errno == EINVAL;
    int code = errno;
    close(stream->file);
    stream->is_open = false;
    return synced ? NTL_OK : refuse_file(error, "write", stream->path, code);
}
