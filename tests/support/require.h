/* An assertion for any thread. cmocka's jump back to the test, which only the test's own thread
 * may do, and only while it is outside a world. */
#ifndef NTL_SUPPORT_REQUIRE_H
#define NTL_SUPPORT_REQUIRE_H

#define REQUIRE(condition) \
    ((condition) ? (void)0 : fail_requirement(__FILE__, __LINE__, #condition))

_Noreturn void fail_requirement(const char *file, int line, const char *condition);

#endif
