/* Running a schema's `.test` blocks. */
#ifndef NTL_TEST_H
#define NTL_TEST_H

#include <ntl/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any thread. Runs desc->schema->tests[index] in a fresh world made from `desc`, and destroys that.
 * Returns NTL_FAILED if the test raised an error or any handler faulted, which the log has heard
 * of by then; NTL_INVALID if there is no such test or the world could not be made. */
NTL_API ntl_status ntl_run_test(const ntl_world_desc *desc, size_t index);

/* Any thread. The whole of a test program: runs the tests of `count` schemas and prints a line for
 * each to stdout. `--help` lists the options. Returns the exit status: 0 if all passed, 1 if any
 * failed or none ran, 2 for a wrong call. */
NTL_API int ntl_test_main(const ntl_schema *const *schemas, size_t count, int argument_count,
                          char **arguments);

#ifdef __cplusplus
}
#endif

#endif
