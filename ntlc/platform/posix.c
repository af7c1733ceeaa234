#include "platform.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    SMALL_PAGE_BYTES = 4096,
    LARGE_PAGE_BYTES = 2 * 1024 * 1024,
    KEPT_HEAP_BYTES = 128 * 1024 * 1024,
    /* More than the largest block of an arena. */
    LARGEST_HEAP_BLOCK = 24 * 1024 * 1024,
};

_Static_assert(PLATFORM_PATH_BYTES >= PATH_MAX, "realpath needs PATH_MAX bytes");

static const char DRAFT_NAME[] = ".ntlc-XXXXXX";

static uint64_t in_nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

bool platform_examine(const char *path, struct file_facts *facts)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    *facts = (struct file_facts){.kind = S_ISREG(status.st_mode)   ? FILE_KIND_PLAIN
                                         : S_ISDIR(status.st_mode) ? FILE_KIND_FOLDER
                                                                   : FILE_KIND_OTHER,
                                 .size = (uint64_t)status.st_size,
                                 .device = (uint64_t)status.st_dev,
                                 .number = (uint64_t)status.st_ino,
                                 .written = in_nanoseconds(status.st_mtim),
                                 .changed = in_nanoseconds(status.st_ctim)};
    return true;
}

/* Root has access to any file, so the mode counts too. */
bool platform_is_read_only(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (!(status.st_mode & 0222) || access(path, W_OK) != 0);
}

FILE *platform_open(const char *path)
{
    return fopen(path, "rb");
}

FILE *platform_create(const char *path)
{
    return fopen(path, "wb");
}

void platform_create_folder(const char *path)
{
    mkdir(path, 0777);
}

void platform_remove(const char *path)
{
    remove(path);
}

bool platform_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

static bool is_ready(int descriptor, short event, int milliseconds)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = event}, 1, milliseconds) > 0;
}

/* A client may hand over descriptors that do not block. */
static bool should_retry(int descriptor, short event)
{
    return errno == EINTR ||
           (errno == EAGAIN && (is_ready(descriptor, event, -1) || errno == EINTR));
}

static bool write_all(int descriptor, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && !should_retry(descriptor, POLLOUT)) {
            return false;
        }
        bytes += written < 0 ? 0 : written;
        size -= written < 0 ? 0 : (size_t)written;
    }
    return true;
}

static bool fill_draft(int file, const struct stat *original, const char *bytes, size_t size)
{
    if (!write_all(file, bytes, size)) {
        return false;
    }
    /* Only root can give a file away, and some file systems have no owners or modes at all. */
    (void)(fchown(file, original->st_uid, original->st_gid) == 0 ||
           fchown(file, (uid_t)-1, original->st_gid) == 0);
    fchmod(file, original->st_mode & 0777);
    return fsync(file) == 0;
}

bool platform_rewrite(const char *path, const char *bytes, size_t size)
{
    char draft[PLATFORM_PATH_BYTES + sizeof DRAFT_NAME];
    snprintf(draft, sizeof draft, "%.*s/%s", (int)(strrchr(path, '/') - path), path, DRAFT_NAME);
    struct stat original;
    int file = stat(path, &original) == 0 ? mkstemp(draft) : -1;
    if (file < 0) {
        return false;
    }
    int error = fill_draft(file, &original, bytes, size) ? 0 : errno;
    if (close(file) != 0 || error != 0 || rename(draft, path) != 0) {
        error = error != 0 ? error : errno;
        remove(draft);
    }
    errno = error;
    return error == 0;
}

bool platform_real_path(const char *path, char real[PLATFORM_PATH_BYTES])
{
    return realpath(path, real) != NULL;
}

struct platform_folder *platform_folder_open(const char *path)
{
    return (struct platform_folder *)opendir(path);
}

void platform_folder_close(struct platform_folder *folder)
{
    closedir((DIR *)folder);
}

const char *platform_folder_next(struct platform_folder *folder, bool *is_folder)
{
    DIR *directory = (DIR *)folder;
    for (const struct dirent *entry; (entry = readdir(directory)) != NULL;) {
        struct stat status;
        if (fstatat(dirfd(directory), entry->d_name, &status, 0) == 0) {
            *is_folder = S_ISDIR(status.st_mode);
            return entry->d_name;
        }
    }
    return NULL;
}

int platform_main(int (*run)(char **arguments), int argument_count, char **arguments)
{
    return run(arguments + (argument_count > 0));
}

bool platform_program_path(char path[PLATFORM_PATH_BYTES])
{
    return platform_real_path("/proc/self/exe", path);
}

unsigned long platform_process_number(void)
{
    return (unsigned long)getpid();
}

void platform_run_undisturbed(void (*work)(void *user), void *user)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    work(user);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void platform_prepare_to_serve(void)
{
    signal(SIGPIPE, SIG_IGN);
#ifdef __GLIBC__
    /* Each build needs about as much as the last has just freed. */
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
#endif
}

/* The advice covers whole pages around the block, since a mapping that it split could not grow. */
void platform_prefer_large_pages(void *block, size_t size)
{
#ifdef __linux__
    if (size >= LARGE_PAGE_BYTES) {
        size_t before = (uintptr_t)block % SMALL_PAGE_BYTES;
        madvise((char *)block - before, before + size, MADV_HUGEPAGE);
    }
#else
    (void)block;
    (void)size;
#endif
}

size_t platform_read_input(char *bytes, size_t capacity)
{
    ssize_t size;
    do {
        size = read(STDIN_FILENO, bytes, capacity);
    } while (size < 0 && should_retry(STDIN_FILENO, POLLIN));
    return size < 0 ? 0 : (size_t)size;
}

bool platform_has_input(void)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&input, 1, 0) > 0 && (input.revents & POLLIN);
}

bool platform_write_output(const char *bytes, size_t size)
{
    return write_all(STDOUT_FILENO, bytes, size);
}

bool platform_stderr_is_terminal(void)
{
    return isatty(STDERR_FILENO);
}

bool platform_wait_while_stderr_is_read(int milliseconds)
{
    /* With no event asked for, only a hang-up or an error ends the wait. */
    return !is_ready(STDERR_FILENO, 0, milliseconds);
}
