/* All that the compiler asks of the operating system. posix.c or windows.c provides it.
 *
 * Paths are UTF-8, with slashes. A call that returns false or NULL says why in errno. */
#ifndef NTLC_PLATFORM_H
#define NTLC_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    PLATFORM_PATH_BYTES = 4096,
/* Whether "//server/share/a" names a file of another machine. */
#ifdef _WIN32
    PLATFORM_HAS_SHARES = true
#else
    PLATFORM_HAS_SHARES = false
#endif
};

/* Files */

enum file_kind {
    FILE_KIND_PLAIN,
    FILE_KIND_FOLDER,
    FILE_KIND_OTHER
};

struct file_facts {
    enum file_kind kind;
    uint64_t size;
    /* Together, the same for every path to one file. */
    uint64_t device;
    uint64_t number;
    /* Times, in no given unit. A copy can set the first back, but not the second. */
    uint64_t written;
    uint64_t changed;
};

/* Follows links. */
bool platform_examine(const char *path, struct file_facts *facts);
bool platform_is_read_only(const char *path);

/* Both are binary. The second empties a file that exists. */
FILE *platform_open(const char *path);
FILE *platform_create(const char *path);

void platform_create_folder(const char *path);
void platform_remove(const char *path);

/* Replaces a file at `to` in one step. */
bool platform_rename(const char *from, const char *to);

/* Gives the file at a real path new contents, at once and durably. It keeps its permissions. */
bool platform_rewrite(const char *path, const char *bytes, size_t size);

/* The absolute path of a file that exists, without links, dots or doubled slashes. */
bool platform_real_path(const char *path, char real[PLATFORM_PATH_BYTES]);

struct platform_folder;

struct platform_folder *platform_folder_open(const char *path);
void platform_folder_close(struct platform_folder *folder);

/* The next name, which lasts until the next call, or NULL after the last. */
const char *platform_folder_next(struct platform_folder *folder, bool *is_folder);

/* The process */

/* Returns what `run` does, given the arguments after the program's name, in UTF-8 and ending in
 * NULL. The standard streams then pass bytes as they are. */
int platform_main(int (*run)(char **arguments), int argument_count, char **arguments);

/* The real path of the running program. */
bool platform_program_path(char path[PLATFORM_PATH_BYTES]);
unsigned long platform_process_number(void);

/* Ctrl-C and the like wait until `work` has returned, which it must. */
void platform_run_undisturbed(void (*work)(void *user), void *user);

/* Sets the process up for a long life: a write to a client that has gone then merely fails. */
void platform_prepare_to_serve(void);

/* Asks for large pages where they fit in the block. Faults on small ones would otherwise be a third
 * of the time that a large schema takes. */
void platform_prefer_large_pages(void *block, size_t size);

/* The standard streams, past the buffers of stdio */

/* Waits for some of stdin. Returns zero at its end. */
size_t platform_read_input(char *bytes, size_t capacity);
bool platform_has_input(void);
bool platform_write_output(const char *bytes, size_t size);

/* Whether stderr is a terminal that takes escape sequences. */
bool platform_stderr_is_terminal(void);

/* Waits. Returns false, soon, if stderr is a pipe or a terminal that has been closed. */
bool platform_wait_while_stderr_is_read(int milliseconds);

#endif
