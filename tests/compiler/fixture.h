/* For tests of the compiler as a library: an arena for each test, and files in memory. */
#ifndef NTL_TESTS_FIXTURE_H
#define NTL_TESTS_FIXTURE_H

#include "compiler.h"

#include <string.h>

#include <cmocka.h>

/* The test's state is a `struct arena *`. */
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, create_arena, destroy_arena)
int create_arena(void **state);
int destroy_arena(void **state);

struct memory_files {
    struct file_system file_system;
    struct map contents;
};

struct memory_files *memory_files_create(struct arena *arena);
void memory_files_add(struct arena *arena, struct memory_files *files, const char *path,
                      const char *bytes, size_t size);

/* These compile "game.ntl". */
struct compilation compile_files(struct arena *arena, const struct memory_files *files);
struct compilation compile_text(struct arena *arena, const char *text);

/* The diagnostics as ntlc would print them. */
const char *report_of(struct compilation compilation);

#define assert_contains(text, part)                            \
    do {                                                       \
        if (!strstr(text, part)) {                             \
            fail_msg("\"%s\" is not in:\n%s", (part), (text)); \
        }                                                      \
    } while (0)

#endif
