/* Nothing here allocates while a file is open, since running out of memory would leak it. */
#include "files.h"

#include <errno.h>
#include <limits.h>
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
        return (struct file_contents){
            .problem = arena_format(arena, "it is larger than the limit of %zu bytes", limit)};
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
    if (problem) {
        diagnose(diagnostics, DIAGNOSTIC_FILE, (struct span){0}, "cannot write '%s': %s",
                 failed_path, problem);
    }
    return !problem;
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
