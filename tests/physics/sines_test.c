/* A program that has <ntl/sines.h>. */
#include "fixture.h"

#include <ntl/math.h>
#include <ntl/sines.h>

static void assert_rounds(float actual, double expected)
{
    float nearest = (float)expected;
    assert_true(actual == nearest || actual == nextafterf(nearest, actual));
}

static void they_are_sines_and_cosines(void **state)
{
    (void)state;
    for (int i = -2000; i <= 2000; i++) {
        const float angles[] = {(float)i / 100, (float)i * 1.57079633f, ldexpf(1.3f, i / 16)};
        for (size_t j = 0; j < sizeof angles / sizeof *angles; j++) {
            assert_rounds(sinf(angles[j]), ntl_math_sin(angles[j]));
            assert_rounds(cosf(angles[j]), ntl_math_cos(angles[j]));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(they_are_sines_and_cosines)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
