/* Which release this is. docs/compatibility.md says what stays the same from one to the next. */
#ifndef NTL_VERSION_H
#define NTL_VERSION_H

#include <ntl/types.h>

#define NTL_VERSION_MAJOR 1
#define NTL_VERSION_MINOR 0
#define NTL_VERSION_PATCH 0

/* A later release has a greater number: #if NTL_VERSION >= NTL_VERSION_OF(1, 2, 0) */
#define NTL_VERSION_OF(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define NTL_VERSION NTL_VERSION_OF(NTL_VERSION_MAJOR, NTL_VERSION_MINOR, NTL_VERSION_PATCH)

#ifdef __cplusplus
extern "C" {
#endif

/* Any thread. The NTL_VERSION of the library that is running. */
NTL_API uint32_t ntl_version(void);

#ifdef __cplusplus
}
#endif

#endif
