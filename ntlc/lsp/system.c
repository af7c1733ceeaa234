#include "system.h"

#include "path.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    KEPT_HEAP_BYTES = 128 * 1024 * 1024,
    /* More than the largest block of an arena. */
    LARGEST_HEAP_BLOCK = 24 * 1024 * 1024,
};

void system_start(void)
{
    signal(SIGPIPE, SIG_IGN);
#ifdef __GLIBC__
    /* Each build needs about as much as the last has just freed. */
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
#endif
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

size_t system_read(char *bytes, size_t capacity)
{
    ssize_t size;
    do {
        size = read(STDIN_FILENO, bytes, capacity);
    } while (size < 0 && should_retry(STDIN_FILENO, POLLIN));
    return size < 0 ? 0 : (size_t)size;
}

bool system_has_input(void)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&input, 1, 0) > 0 && (input.revents & POLLIN);
}

bool system_write(const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(STDOUT_FILENO, bytes, size);
        if (written < 0 && !should_retry(STDOUT_FILENO, POLLOUT)) {
            return false;
        }
        bytes += written < 0 ? 0 : written;
        size -= written < 0 ? 0 : (size_t)written;
    }
    return true;
}

const char *system_real_path(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real)) {
        return arena_copy(arena, real, strlen(real));
    }
    if (realpath(path_directory(arena, path), real)) {
        return path_join(arena, arena_copy(arena, real, strlen(real)), path_file_name(path));
    }
    return arena_format(arena, "%s%s", *path == '/' ? "/" : "", path_normalize(arena, path));
}

uint64_t system_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
    const uint64_t parts[] = {(uint64_t)status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
    uint64_t stamp = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        stamp = stamp * UINT64_C(0x100000001B3) + parts[i];
    }
    return stamp << 1 | 1;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void read_names(struct arena *arena, DIR *directory, string_list *names)
{
    for (const struct dirent *entry; (entry = readdir(directory)) != NULL;) {
        struct stat status;
        if (entry->d_name[0] != '.' && fstatat(dirfd(directory), entry->d_name, &status, 0) == 0) {
            ARRAY_PUSH(
                arena, names,
                arena_format(arena, "%s%s", entry->d_name, S_ISDIR(status.st_mode) ? "/" : ""));
        }
    }
}

/* Closes the folder also if memory runs out. */
static void read_and_close(struct arena *arena, DIR *directory, string_list *names)
{
    jmp_buf *outer = arena->out_of_memory;
    jmp_buf inner;
    arena->out_of_memory = &inner;
    if (setjmp(inner) != 0) {
        arena->out_of_memory = outer;
        closedir(directory);
        longjmp(*outer, 1);
    }
    read_names(arena, directory, names);
    arena->out_of_memory = outer;
    closedir(directory);
}

string_list system_list(struct arena *arena, const char *folder)
{
    string_list names = {0};
    DIR *directory = opendir(folder);
    if (directory) {
        read_and_close(arena, directory, &names);
    }
    if (names.count > 1) {
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    }
    return names;
}
