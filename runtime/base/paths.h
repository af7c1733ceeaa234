/* Where a game's files are. */
#ifndef NTL_BASE_PATHS_H
#define NTL_BASE_PATHS_H

/* `name` as seen from `folder`, which may be NULL. The caller frees it. NULL without memory. */
char *ntl_path_from(const char *folder, const char *name);

#endif
