#include "platform/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40
};

_Static_assert(NTL_PATH_BYTES >= PATH_MAX, "realpath needs PATH_MAX bytes");

bool ntl_path_is_absolute(const char *path)
{
    return *path == '/';
}

static uint64_t in_nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static ntl_file_facts facts_from(const struct stat *status)
{
    mode_t mode = status->st_mode;
    return (ntl_file_facts){.kind = S_ISREG(mode)                    ? NTL_FILE_KIND_PLAIN
                                    : S_ISDIR(mode)                  ? NTL_FILE_KIND_FOLDER
                                    : S_ISCHR(mode) || S_ISBLK(mode) ? NTL_FILE_KIND_DEVICE
                                                                     : NTL_FILE_KIND_OTHER,
                            .size = (uint64_t)status->st_size,
                            .device = (uint64_t)status->st_dev,
                            .number = (uint64_t)status->st_ino,
                            .written = in_nanoseconds(status->st_mtim),
                            .changed = in_nanoseconds(status->st_ctim)};
}

int ntl_path_examine(const char *path, ntl_file_facts *facts)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return errno;
    }
    *facts = facts_from(&status);
    return 0;
}

/* Root has access to any file, so the mode counts too. */
bool ntl_path_is_read_only(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (!(status.st_mode & 0222) || access(path, W_OK) != 0);
}

bool ntl_path_is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

int ntl_path_resolve(const char *path, char real[NTL_PATH_BYTES])
{
    return realpath(path, real) ? 0 : errno;
}

int ntl_path_of_program(char real[NTL_PATH_BYTES])
{
    return ntl_path_resolve("/proc/self/exe", real);
}

int ntl_path_rename(const char *from, const char *to)
{
    return rename(from, to) == 0 ? 0 : errno;
}

void ntl_path_remove(const char *path)
{
    remove(path);
}

void ntl_folder_create(const char *path)
{
    mkdir(path, 0777);
}

int ntl_folder_enter(const char *path)
{
    return chdir(path) == 0 ? 0 : errno;
}

ntl_folder *ntl_folder_open(const char *path)
{
    return (ntl_folder *)opendir(path);
}

void ntl_folder_close(ntl_folder *folder)
{
    closedir((DIR *)folder);
}

const char *ntl_folder_next(ntl_folder *folder, bool *is_folder)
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

ntl_file_facts ntl_file_examine(ntl_file file)
{
    struct stat status;
    return fstat((int)file, &status) == 0 ? facts_from(&status) : (ntl_file_facts){0};
}

int ntl_file_open(const char *path, ntl_file *file)
{
    *file = open(path, O_RDONLY | O_CLOEXEC);
    return *file < 0 ? errno : 0;
}

int ntl_file_create(const char *path, ntl_file *file)
{
    *file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return *file < 0 ? errno : 0;
}

int ntl_file_append(const char *path, ntl_file *file)
{
    *file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return *file < 0 ? errno : 0;
}

int ntl_file_close(ntl_file file)
{
    return close((int)file) == 0 ? 0 : errno;
}

/* A standard stream that another program has handed over may be one that does not block. */
static bool should_retry(ntl_file file, short event)
{
    struct pollfd wanted = {.fd = (int)file, .events = event};
    return errno == EINTR || (errno == EAGAIN && (poll(&wanted, 1, -1) > 0 || errno == EINTR));
}

int ntl_file_read(ntl_file file, void *data, size_t capacity, size_t *count)
{
    ssize_t result;
    do {
        result = read((int)file, data, capacity);
    } while (result < 0 && should_retry(file, POLLIN));
    *count = result < 0 ? 0 : (size_t)result;
    return result < 0 ? errno : 0;
}

int ntl_file_write(ntl_file file, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write((int)file, (const char *)data + done, size - done);
        if (count < 0 && !should_retry(file, POLLOUT)) {
            return errno;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

int ntl_file_sync(ntl_file file)
{
    return fsync((int)file) == 0 || errno == EINVAL ? 0 : errno;
}

/* Two writers of one path take turns. The one that waited may find that the other has renamed the
 * file that it locked, and starts over. */
static int open_unfinished(const char *path)
{
    for (;;) {
        int file = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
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

/* Puts in the NTL_PATH_BYTES at `target` what the path leads to, which need not exist yet. Returns
 * zero or an error's code. */
static int follow_links(const char *path, char *target)
{
    char next[NTL_PATH_BYTES];
    size_t folder_length = 0;
    for (int links = 0; links <= MOST_LINKS; links++, path = next) {
        size_t length = strlen(path);
        if (!length || folder_length + length >= NTL_PATH_BYTES - 1) {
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

int ntl_file_replace(const char *path, const void *data, size_t size)
{
    char target[NTL_PATH_BYTES];
    int code = follow_links(path, target);
    if (code) {
        return code;
    }
    char unfinished[NTL_PATH_BYTES + sizeof NTL_UNFINISHED_SUFFIX];
    snprintf(unfinished, sizeof unfinished, "%s" NTL_UNFINISHED_SUFFIX, target);
    int file = open_unfinished(unfinished);
    if (file < 0) {
        return errno;
    }
    struct stat old;
    if (stat(target, &old) == 0) {
        /* Only root can give a file away, and some file systems have no owners or modes at all. */
        (void)(fchown(file, old.st_uid, old.st_gid) == 0 ||
               fchown(file, (uid_t)-1, old.st_gid) == 0);
        fchmod(file, old.st_mode & 0777);
    }
    code = ftruncate(file, 0) == 0 ? ntl_file_write(file, data, size) : errno;
    if (!code && (fsync(file) != 0 || rename(unfinished, target) != 0)) {
        code = errno;
    }
    if (code) {
        unlink(unfinished);
    }
    close(file);
    if (!code) {
        sync_folder_of(unfinished);
    }
    return code;
}

void ntl_file_explain(int code, char *text, size_t capacity)
{
    strerror_r(code, text, capacity);
}
