/* Nothing here allocates while a file is open, since running out of memory would leak it. */
#include "files.h"

#include "path.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *identify(const struct file_system *self, struct arena *arena, const char *path)
{
    (void)self;
    struct stat status;
    if (stat(path, &status) != 0) {
        return NULL;
    }
    return arena_format(arena, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

static const char *too_large(struct arena *arena, size_t limit)
{
    return arena_format(arena, "it is larger than the limit of %zu bytes", limit);
}

static struct file_contents read_up_to(struct arena *arena, const char *path, size_t limit)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return (struct file_contents){.problem = strerror(errno)};
    }
    if (!S_ISREG(status.st_mode)) {
        return (struct file_contents){
            .problem = S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a plain file"};
    }
    if ((uintmax_t)status.st_size > limit) {
        return (struct file_contents){.problem = too_large(arena, limit)};
    }
    char *bytes = arena_allocate(arena, (size_t)status.st_size + 1);
    FILE *file = fopen(path, "rb");
    if (!file) {
        return (struct file_contents){.problem = strerror(errno)};
    }
    size_t size = fread(bytes, 1, (size_t)status.st_size, file);
    const char *problem = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    return (struct file_contents){bytes, size, problem};
}

static struct file_contents read_source(const struct file_system *self, struct arena *arena,
                                        const char *path)
{
    (void)self;
    return read_up_to(arena, path, SOURCE_MAX_SIZE);
}

const struct file_system disk_file_system = {identify, read_source};

static bool is_unchanged(struct arena *arena, const struct output_file *output)
{
    struct file_contents old = read_up_to(arena, output->path, output->size);
    return old.bytes && !old.problem && old.size == output->size &&
           memcmp(old.bytes, output->bytes, old.size) == 0;
}

/* A failure shows when the file itself is opened. */
static void create_folders_of(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* Ctrl-C and the like wait until the drafts are gone. Returns the mask to put back. */
static sigset_t defer_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static bool report_writing(struct diagnostics *diagnostics, const char *path, const char *problem)
{
    if (problem) {
        diagnose(diagnostics, DIAGNOSTIC_FILE, (struct span){0}, "cannot write '%s': %s", path,
                 problem);
    }
    return !problem;
}

/* Returns a problem or NULL. */
static const char *write_draft(const struct output_file *output, char *draft)
{
    struct stat status;
    if (stat(output->path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a plain file";
    }
    create_folders_of(draft);
    FILE *file = fopen(draft, "wb");
    if (!file) {
        return strerror(errno);
    }
    int error = fwrite(output->bytes, 1, output->size, file) == output->size ? 0 : errno;
    if (fclose(file) != 0 && error == 0) {
        error = errno;
    }
    return error == 0 ? NULL : strerror(error);
}

bool files_write(struct diagnostics *diagnostics, output_list outputs)
{
    char **drafts = ARENA_NEW_ARRAY(diagnostics->arena, char *, outputs.count);
    for (size_t i = 0; i < outputs.count; i++) {
        if (!is_unchanged(diagnostics->arena, &outputs.items[i])) {
            drafts[i] = arena_format(diagnostics->arena, "%s.%ld.tmp", outputs.items[i].path,
                                     (long)getpid());
        }
    }
    const char *problem = NULL;
    const char *failed_path = NULL;
    sigset_t signals = defer_signals();
    for (size_t i = 0; !problem && i < outputs.count; i++) {
        failed_path = outputs.items[i].path;
        problem = drafts[i] ? write_draft(&outputs.items[i], drafts[i]) : NULL;
    }
    for (size_t i = 0; i < outputs.count; i++) {
        if (drafts[i] && !problem && rename(drafts[i], outputs.items[i].path) != 0) {
            failed_path = outputs.items[i].path;
            problem = strerror(errno);
        }
        if (drafts[i] && problem) {
            remove(drafts[i]);
        }
    }
    sigprocmask(SIG_SETMASK, &signals, NULL);
    return report_writing(diagnostics, failed_path, problem);
}

/* Returns false with errno set. */
static bool fill_replacement(int file, const struct stat *original, struct output_file output)
{
    for (size_t done = 0; done < output.size;) {
        ssize_t written = write(file, output.bytes + done, output.size - done);
        if (written < 0) {
            return false;
        }
        done += (size_t)written;
    }
    /* Only root can give a file away, and some file systems have no owners or modes at all. */
    (void)(fchown(file, original->st_uid, original->st_gid) == 0 ||
           fchown(file, (uid_t)-1, original->st_gid) == 0);
    fchmod(file, original->st_mode & 0777);
    return fsync(file) == 0;
}

bool file_rewrite(struct diagnostics *diagnostics, struct output_file output)
{
    struct arena *arena = diagnostics->arena;
    char target[PATH_MAX];
    struct stat status;
    if (!realpath(output.path, target) || stat(target, &status) != 0) {
        return report_writing(diagnostics, output.path, strerror(errno));
    }
    /* Renaming would get past this, and version control often marks a locked file so. */
    if (!(status.st_mode & 0222) || access(target, W_OK) != 0) {
        return report_writing(diagnostics, output.path, "it is read-only");
    }
    char *draft = arena_format(arena, "%s.ntlc-XXXXXX", path_directory(arena, target));
    sigset_t signals = defer_signals();
    int file = mkstemp(draft);
    int error = file >= 0 && fill_replacement(file, &status, output) ? 0 : errno;
    if (file >= 0 && (close(file) != 0 || error != 0 || rename(draft, target) != 0)) {
        error = error != 0 ? error : errno;
        remove(draft);
    }
    sigprocmask(SIG_SETMASK, &signals, NULL);
    return report_writing(diagnostics, output.path, error == 0 ? NULL : strerror(error));
}

struct file_contents read_standard_input(struct arena *arena)
{
    struct text text = {.arena = arena};
    char buffer[BUFSIZ];
    while (text.length <= SOURCE_MAX_SIZE && !feof(stdin) && !ferror(stdin)) {
        text_append_bytes(&text, buffer, fread(buffer, 1, sizeof buffer, stdin));
    }
    const char *problem = text.length > SOURCE_MAX_SIZE ? too_large(arena, SOURCE_MAX_SIZE) : NULL;
    return (struct file_contents){text_string(&text), text.length,
                                  ferror(stdin) ? strerror(errno) : problem};
}

uint64_t file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
    uint64_t nanoseconds =
        (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    return (nanoseconds * 31 + status.st_ino) << 1 | 1;
}

bool wait_while_stderr_is_read(int milliseconds)
{
    /* With no event asked for, only a hang-up or an error ends the wait. */
    struct pollfd output = {.fd = STDERR_FILENO};
    return poll(&output, 1, milliseconds) <= 0;
}

const char *program_path(struct arena *arena)
{
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return length > 0 && length < PATH_MAX ? arena_copy(arena, path, (size_t)length) : NULL;
}

bool terminal_wants_color(void)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(no_color && *no_color) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}
