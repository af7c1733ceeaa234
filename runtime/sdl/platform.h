/* What the kit asks of the operating system that SDL does not offer. */
#ifndef NTL_SDL_PLATFORM_H
#define NTL_SDL_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>

/* A number that changes whenever the file does; zero while there is none. */
uint64_t ntl_file_stamp(const char *path);

/* `name` as seen from `folder`, which may be NULL. The caller frees it. NULL without memory. */
char *ntl_path_from(const char *folder, const char *name);

#endif
