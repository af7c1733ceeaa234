/* Reading and writing whole files, in an arena and with diagnostics. */
#ifndef NTLC_FILES_H
#define NTLC_FILES_H

#include "base/stamp.h"
#include "diagnostics.h"

struct file_contents {
    const char *bytes;
    size_t size;
    const char *problem; /* Why it could not be read, or NULL. */
    bool is_rewritten;   /* See struct source. */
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

/* An absolute path without its links, dots and doubled slashes. The file need not exist. */
const char *file_real_path(struct arena *arena, const char *path);

/* The names in a folder that do not start with a dot, in order. A folder's ends in a slash. */
string_list folder_list(struct arena *arena, const char *path);

/* Whether stderr is a terminal whose user wants color. */
bool terminal_wants_color(void);

#endif
