/* The JSON examples of docs/scenes.md load. */
#include "stage.h"

static void every_example_loads(void **state)
{
    static const char fence[] = "```json";
    stage *on = *state;
    assert_int_equal(ntl_read_file(on->gateway, MANUAL, SIZE_MAX, &on->written), NTL_OK);
    size_t count = 0;
    for (const char *start = on->written.data; (start = strstr(start, fence)); count++) {
        start += strlen(fence);
        assert_int_equal(ntl_scene_load_memory(on->gateway, start, strcspn(start, "`"), NULL, NULL),
                         NTL_OK);
    }
    assert_true(count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {STAGED(every_example_loads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
