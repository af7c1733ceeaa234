/* All that the runtime and ntlc ask of the file system. Paths are UTF-8, and those that come back
 * have forward slashes. A call that returns an int returns zero, or a value of errno. */
#ifndef NTL_PLATFORM_FILES_H
#define NTL_PLATFORM_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What stands between the parts of a path. */
#ifdef _WIN32
#define NTL_PATH_SEPARATORS "/\\"
#else
#define NTL_PATH_SEPARATORS "/"
#endif

/* A replacement is written under its target's name with this added. One name for each target, so
 * that what a kill leaves behind is reused by the next write. */
#define NTL_UNFINISHED_SUFFIX ".unfinished"

enum {
    NTL_PATH_BYTES = 4096
};

/* A descriptor, or on Windows a handle. */
typedef intptr_t ntl_file;
typedef struct ntl_folder ntl_folder;

typedef enum ntl_file_kind {
    NTL_FILE_KIND_OTHER, /* such as a pipe */
    NTL_FILE_KIND_PLAIN,
    NTL_FILE_KIND_FOLDER,
    NTL_FILE_KIND_DEVICE
} ntl_file_kind;

typedef struct ntl_file_facts {
    ntl_file_kind kind;
    uint64_t size;
    /* Together, the same for every path to one file. */
    uint64_t device;
    uint64_t number;
    /* Times, in no given unit. A copy or an archive can set the first back, but not the second. */
    uint64_t written;
    uint64_t changed;
} ntl_file_facts;

/* Whether the path means the same in every folder. */
bool ntl_path_is_absolute(const char *path);

/* Follows links. */
int ntl_path_examine(const char *path, ntl_file_facts *facts);
bool ntl_path_is_read_only(const char *path);

/* Whether anything has that name, even a link that leads nowhere. */
bool ntl_path_is_taken(const char *path);

/* The absolute path of a file that exists, without links, dots or doubled slashes. */
int ntl_path_resolve(const char *path, char real[NTL_PATH_BYTES]);

/* Likewise for the running program. */
int ntl_path_of_program(char real[NTL_PATH_BYTES]);

/* Replaces a file at `to` in one step. */
int ntl_path_rename(const char *from, const char *to);
void ntl_path_remove(const char *path);

void ntl_folder_create(const char *path);

/* Makes it the working folder. */
int ntl_folder_enter(const char *path);

/* NULL on failure. */
ntl_folder *ntl_folder_open(const char *path);
void ntl_folder_close(ntl_folder *folder);

/* The next name, which lasts until the next call, or NULL after the last. */
const char *ntl_folder_next(ntl_folder *folder, bool *is_folder);

/* All zero if they are unknown. */
ntl_file_facts ntl_file_examine(ntl_file file);

int ntl_file_open(const char *path, ntl_file *file);

/* Empties a file that exists. */
int ntl_file_create(const char *path, ntl_file *file);

/* Opens what exists already, to write at its end. */
int ntl_file_append(const char *path, ntl_file *file);

/* A file system may report a failed write only here. */
int ntl_file_close(ntl_file file);

/* Waits for some bytes. `count` is zero at the end. */
int ntl_file_read(ntl_file file, void *data, size_t capacity, size_t *count);

int ntl_file_write(ntl_file file, const void *data, size_t size);

/* Waits until all that was written is on the disk, if the file has one. */
int ntl_file_sync(ntl_file file);

/* Writes a whole file atomically and durably, and keeps its permissions. Follows links. Two writers
 * of one path take turns. */
int ntl_file_replace(const char *path, const void *data, size_t size);

/* Leaves `text` as it is if the code is unknown. */
void ntl_file_explain(int code, char *text, size_t capacity);

#endif
