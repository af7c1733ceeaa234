/* All that the runtime asks of the file system. Paths are UTF-8. A call that returns an int returns
 * zero, or a value of errno. */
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

typedef intptr_t ntl_file;

typedef enum ntl_file_kind {
    NTL_FILE_KIND_OTHER, /* such as a pipe */
    NTL_FILE_KIND_PLAIN,
    NTL_FILE_KIND_FOLDER,
    NTL_FILE_KIND_DEVICE
} ntl_file_kind;

typedef struct ntl_file_facts {
    ntl_file_kind kind;
    bool is_read_only;
    uint64_t size;
    uint64_t number;  /* differs for a file that has taken another's place */
    uint64_t changed; /* a time that a copy or an unpacked archive does not set back */
} ntl_file_facts;

/* Whether the path means the same in every folder. */
bool ntl_path_is_absolute(const char *path);

/* Follows links. False if there is no such file. */
bool ntl_path_examine(const char *path, ntl_file_facts *facts);

/* All zero if they are unknown. */
ntl_file_facts ntl_file_examine(ntl_file file);

int ntl_file_open(const char *path, ntl_file *file);

/* Opens what exists already, to write at its end. */
int ntl_file_append(const char *path, ntl_file *file);

void ntl_file_close(ntl_file file);

/* Waits for some bytes. `count` is zero at the end. */
int ntl_file_read(ntl_file file, void *data, size_t capacity, size_t *count);

int ntl_file_write(ntl_file file, const void *data, size_t size);

/* Waits until all that was written is on the disk, if the file has one. */
int ntl_file_sync(ntl_file file);

/* Writes a whole file atomically and durably. Follows links. Two writers of one path take turns. */
int ntl_file_replace(const char *path, const void *data, size_t size);

/* Leaves `text` as it is if the code is unknown. */
void ntl_file_explain(int code, char *text, size_t capacity);

#endif
