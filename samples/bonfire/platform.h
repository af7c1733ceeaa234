/* All that Bonfire asks of the operating system: a child process, and a folder for its output. */
#ifndef BONFIRE_PLATFORM_H
#define BONFIRE_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is no child. */
typedef struct child {
    long process;
    int errors; /* the reading end of its stderr */
} child;

enum {
    CHILD_IS_QUIET = -1,
    CHILD_HAS_ENDED = -2
};

/* `arguments` ends with NULL. Only this process holds the pipe, so that the child sees it close
 * however this process ends. After a failure, errno says why. */
bool start_child(child *self, const char *const arguments[]);

/* The next byte of its stderr, or one of the two constants. Never waits. */
int read_from_child(const child *self);

/* Ends it and waits for that. */
void stop_child(child *self);

/* Makes a new folder among the temporary files. After a failure, errno says why. */
bool make_scratch_folder(char *path, size_t capacity);

/* Removes it with its files. */
void remove_scratch_folder(const char *path);

#endif
