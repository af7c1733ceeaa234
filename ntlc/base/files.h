/* All that the compiler asks of the operating system. */
#ifndef NTLC_FILES_H
#define NTLC_FILES_H

#include "diagnostics.h"

struct file_contents {
    const char *bytes;
    size_t size;
    const char *problem; /* Why it could not be read, or NULL. */
};

/* Where sources come from. An editor's unsaved text or a fuzzer's input can stand in for the disk:
 * make this the first member of a struct that holds it. */
struct file_system {
    /* Returns a string that is the same for every path to one file, or NULL if there is no file. */
    const char *(*identify)(const struct file_system *self, struct arena *arena, const char *path);
    /* Refuses a file larger than SOURCE_MAX_SIZE. */
    struct file_contents (*read)(const struct file_system *self, struct arena *arena,
                                 const char *path);
};

extern const struct file_system disk_file_system;

struct output_file {
    const char *path;
    const char *bytes;
    size_t size;
};

typedef ARRAY(struct output_file) output_list;

/* Writes the files that would change and creates their folders. None is replaced until all have
 * been written in full. Returns false after reporting a failure. */
bool files_write(struct diagnostics *diagnostics, output_list outputs);

/* Replaces a file that the user wrote, at once and durably. It keeps its permissions, and a
 * symbolic link stays one. Returns false after reporting a failure. */
bool file_rewrite(struct diagnostics *diagnostics, struct output_file output);

/* Refuses more than SOURCE_MAX_SIZE. */
struct file_contents read_standard_input(struct arena *arena);

/* A number that changes when the file is written or replaced, as far as its timestamp shows. Zero
 * if there is no file. */
uint64_t file_stamp(const char *path);

/* Waits. Returns false, at once, if stderr is a pipe or a terminal that has been closed. */
bool wait_while_stderr_is_read(int milliseconds);

/* The absolute path of the running program, with links resolved, or NULL if it is unknown. */
const char *program_path(struct arena *arena);

/* Whether stderr is a terminal whose user wants color. */
bool terminal_wants_color(void);

#endif
