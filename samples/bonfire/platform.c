#include "platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Returns zero or an error number. */
static int spawn(pid_t *process, const char *const arguments[], int errors)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) {
        return error;
    }
    error = posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    if (!error) {
        error =
            posix_spawn(process, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool start_child(child *self, const char *const arguments[])
{
    int ends[2];
    if (pipe(ends) != 0) {
        return false;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    pid_t process;
    int error = spawn(&process, arguments, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        errno = error;
        return false;
    }
    *self = (child){process, ends[0]};
    return true;
}

int read_from_child(const child *self)
{
    unsigned char byte;
    ssize_t count = read(self->errors, &byte, 1);
    if (count == 1) {
        return byte;
    }
    return count < 0 && (errno == EAGAIN || errno == EINTR) ? CHILD_IS_QUIET : CHILD_HAS_ENDED;
}

void stop_child(child *self)
{
    if (self->process) {
        close(self->errors);
        kill((pid_t)self->process, SIGTERM);
        while (waitpid((pid_t)self->process, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    *self = (child){0};
}

bool make_scratch_folder(char *path, size_t capacity)
{
    const char *parent = getenv("TMPDIR");
    int length = snprintf(path, capacity, "%s/bonfire-XXXXXX", parent && *parent ? parent : "/tmp");
    if (length < 0 || (size_t)length >= capacity) {
        errno = ENAMETOOLONG;
        return false;
    }
    return mkdtemp(path) != NULL;
}

void remove_scratch_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (folder) {
        /* This fails for "." and "..", as it should. */
        for (const struct dirent *entry; (entry = readdir(folder));) {
            unlinkat(dirfd(folder), entry->d_name, 0);
        }
        closedir(folder);
    }
    rmdir(path);
}
