/* What it costs compiled code to find the entity of a reference that it keeps. */
#include "dispatch/context.h"
#include "places.h"
#include "storage/runs.h"
#include "theater.h"

static void read_searches(ntl_context *context, void *count)
{
    *(uint64_t *)count = context->storage.runs->keeping.world_searches;
}

static uint64_t searches_of_world(theater *self, ntl_id prototype)
{
    uint64_t count = 0;
    restart(self, &Places_schema);
    ntl_spawn(self->gateway, prototype);
    for (int i = 0; i < 3; i++) {
        ntl_tick(self->gateway, 1);
    }
    assert_ok(ntl_call(self->gateway, read_searches, &count));
    return count;
}

static void an_entity_at_hand_needs_no_search_of_the_world(void **state)
{
    theater *self = *state;
    assert_int_equal(searches_of_world(self, Places_Worker_id), 0);
    assert_string_equal(take_printed(self), "Order { Count = 1 }|2 1 2");
}

static void any_other_is_searched_for_once(void **state)
{
    theater *self = *state;
    assert_int_equal(searches_of_world(self, Places_Stranger_id), 1);
    assert_string_equal(take_printed(self), "2");
}

int test_places(void)
{
    const struct CMUnitTest tests[] = {
        IN_THEATER(an_entity_at_hand_needs_no_search_of_the_world),
        IN_THEATER(any_other_is_searched_for_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
