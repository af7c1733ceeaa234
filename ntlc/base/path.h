/* Paths as text. Nothing here touches the disk. */
#ifndef NTLC_PATH_H
#define NTLC_PATH_H

#include "arena.h"

/* Turns each backslash into a slash. The other functions know only slashes. */
const char *path_with_slashes(struct arena *arena, const char *path);

bool path_is_absolute(const char *path);

/* "a/b.ntl" has the directory "a/", the file name "b.ntl" and the stem "b". */
const char *path_directory(struct arena *arena, const char *path);
const char *path_file_name(const char *path);
const char *path_stem(struct arena *arena, const char *path);

/* Returns `path` itself if it is absolute or `directory` is empty. */
const char *path_join(struct arena *arena, const char *directory, const char *path);

/* Drops ".", "name/.." and doubled slashes. With symbolic links, that may name another file. */
const char *path_normalize(struct arena *arena, const char *path);

#endif
