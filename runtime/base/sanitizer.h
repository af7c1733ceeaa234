/* Shows AddressSanitizer which of the memory that the runtime keeps for later is free. */
#ifndef NTL_BASE_SANITIZER_H
#define NTL_BASE_SANITIZER_H

#if defined(__has_feature)
#if __has_feature(address_sanitizer) && !defined(__SANITIZE_ADDRESS__)
#define __SANITIZE_ADDRESS__ 1 /* NOLINT(bugprone-reserved-identifier) */
#endif
#endif

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define NTL_HAS_POISON 1
#define NTL_POISON(memory, size) ASAN_POISON_MEMORY_REGION(memory, size)
#define NTL_UNPOISON(memory, size) ASAN_UNPOISON_MEMORY_REGION(memory, size)
#else
#define NTL_HAS_POISON 0
#define NTL_POISON(memory, size) ((void)0)
#define NTL_UNPOISON(memory, size) ((void)0)
#endif

#endif
