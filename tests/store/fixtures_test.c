/* A save and a replay log of each version of their formats, which every later release must open.
 * With NTL_WRITE_FIXTURES set, this writes the present version's to the working folder. */
#include "first.h"
#include "second.h"
#include "shop.h"

#include <stdlib.h>

static void write_fixtures(void)
{
    stage *self = stage_open((ntl_world_desc){.schema = &First_schema});
    OK(ntl_record(self->gateway, "new.log"));
    stock_shop(self);
    OK(ntl_save(self->gateway, "new.sav"));
    OK(First_broadcast_Ring(self->gateway, First_Family_Fragile, NULL));
    OK(ntl_tick(self->gateway, 0.25));
    OK(ntl_load(self->gateway, "new.sav"));
    stage_close(self);
}

static void a_save_of_version_1_loads(void **state)
{
    (void)state;
    stage *first = stage_open((ntl_world_desc){.schema = &First_schema});
    OK(ntl_load(first->gateway, FIXTURES "/version1.sav"));
    expect_first_shop(first);
    stage_close(first);

    stage *second = stage_open((ntl_world_desc){.schema = &Second_schema});
    OK(ntl_load(second->gateway, FIXTURES "/version1.sav"));
    expect_second_shop(second);
    stage_close(second);
}

static void a_log_of_version_1_plays_with_all_its_hashes_right(void **state)
{
    (void)state;
    stage *first = stage_open((ntl_world_desc){.schema = &First_schema});
    ntl_replay_progress progress;
    OK(ntl_replay(first->gateway, FIXTURES "/version1.log", &progress));
    assert_true(progress.finished && !progress.cut && progress.actions == 11);
    expect_first_shop(first);
    stage_close(first);
}

static void a_log_plays_on_a_later_schema_with_its_recorded_results(void **state)
{
    (void)state;
    stage *second = stage_open((ntl_world_desc){.schema = &Second_schema});
    ntl_playback *playback;
    ntl_playback_desc desc = {.path = FIXTURES "/version1.log", .ignores_hashes = true};
    OK(ntl_playback_open(second->gateway, &desc, &playback));
    OK(ntl_playback_advance(playback, 2, NULL));
    ntl_entity urn;
    OK(ntl_list_entities(second->gateway, &urn, 1, NULL));
    Second_Goods goods;
    OK(Second_read_Goods(second->gateway, urn, &goods));
    assert_true(goods.Cost == -300 + 6 && goods.Paint == Second_Hue_Blue);
    OK(ntl_playback_advance(playback, 1, NULL));
    ntl_playback_close(playback);
    expect_second_shop(second);
    stage_close(second);
}

int test_fixtures(void)
{
    if (getenv("NTL_WRITE_FIXTURES")) {
        write_fixtures();
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_of_version_1_loads),
        cmocka_unit_test(a_log_of_version_1_plays_with_all_its_hashes_right),
        cmocka_unit_test(a_log_plays_on_a_later_schema_with_its_recorded_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
